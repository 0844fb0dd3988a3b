//! The inputs of `common/lighting.glsl`: the lights, and the sun's shadow.

use glam::camera::rh::{proj::opengl, view::look_to_mat4};
use glam::{Mat4, Vec3, Vec4};

use crate::gpu::{
    Clear, Filter, Format, Input, Primitive, Shape, Targets, Texture, TextureDesc, Work,
};
use crate::render::error::Result;
use crate::render::frame::{GeometryPass, Recorder};
use crate::scene::animation::Moment;
use crate::scene::{Bounds, lights};
use crate::settings::{MAX_LIGHTS, Settings};

/// The point lights, which circle with time.
#[derive(Clone, Copy)]
pub struct Lamps {
    count: u32,
    time: f32,
}

impl From<&Settings> for Lamps {
    fn from(settings: &Settings) -> Self {
        Self { count: settings.lights, time: settings.time }
    }
}

/// The sun stands still, so this is drawn once for a pose, not for each frame.
struct Shadow {
    moment: Moment,
    map: Texture,
    world_to_map: Mat4,
}

/// Makes the shadow map and the lights available to every later pass.
pub fn switch_on(frame: &mut Recorder, lamps: Lamps) -> Result<()> {
    let (scene, memory) = (&frame.scene, &frame.stock.memory);
    let shadow = match memory.get::<Shadow>().filter(|kept| kept.moment == scene.moment) {
        Some(kept) => kept,
        None => memory.put(cast_shadow(frame)?),
    };
    let lights = lights::point_lights(lamps.count, scene.focus, lamps.time);
    let block = |field: fn(&lights::PointLight) -> Vec4| {
        let mut values: Vec<_> = lights.iter().map(field).collect();
        values.resize(MAX_LIGHTS as usize, Vec4::ZERO);
        frame.gpu.buffer(&values).map(Input::Buffer)
    };
    let inputs = [
        ("uShadow", (&shadow.map).into()),
        ("uWorldToShadow", shadow.world_to_map.into()),
        ("uLightCount", (lights.len() as i32).into()),
        ("LightPlaces", block(|light| light.position.extend(1.0 / light.half_distance))?),
        ("LightColors", block(|light| light.color.extend(0.0))?),
    ];
    frame.shared_inputs.extend(inputs);
    Ok(())
}

fn cast_shadow(frame: &Recorder) -> Result<Shadow> {
    const SIZE: u32 = 2048;
    let view = look_to_mat4(frame.scene.focus.centre(), -lights::sun_direction(), Vec3::Y);
    let seen = |bounds: Bounds| Bounds::around(bounds.corners().map(|p| view.transform_point3(p)));
    let slack = 0.01 * frame.scene.focus.radius();
    let (low, high) = (seen(frame.scene.focus).min - slack, seen(frame.scene.focus).max + slack);
    // A huge ground or a stray vertex must not use up the precision of depth.
    let (all, reach) = (seen(frame.scene.bounds), 200.0 * frame.scene.focus.radius());
    let depths = Bounds { min: all.min.max(low - reach), max: all.max.min(high + reach) };
    let projection = opengl::orthographic(
        low.x,
        high.x,
        low.y,
        high.y,
        -depths.max.z - slack,
        -depths.min.z + slack,
    );

    let desc = TextureDesc {
        format: Format::Depth32F,
        size: [SIZE; 2],
        shape: Shape::Plain,
        filter: Filter::Shadow,
    };
    let map = frame.gpu.texture(desc)?;
    let casters = frame.scene.solid(frame.gpu)?;
    let targets = Targets::new(&[], Some(&map));
    // The map serves every frame, whatever its settings.
    let mut frame = frame.another(frame.detail);
    frame.sampling = frame.scene.textures.plain();
    let mut pass = frame
        .pass_of(&GeometryPass::onto("shadow map", "scene/depth_only.frag", &casters, targets))
        .define("SAMPLES", 1)
        .input("uWorldToClip", projection * view)
        .clear(Clear::Depth(1.0));
    // A wall with one side still blocks the sun from behind. Lines and points block nothing.
    if let Work::Batches { batches, .. } = &mut pass.work {
        batches.retain(|batch| batch.primitive == Primitive::Triangles);
        batches.iter_mut().for_each(|batch| batch.cull.back_faces = false);
    }
    frame.gpu.run(&pass)?;
    let to_unit = Mat4::from_translation(Vec3::splat(0.5)) * Mat4::from_scale(Vec3::splat(0.5));
    Ok(Shadow {
        moment: frame.scene.moment.clone(),
        map,
        world_to_map: to_unit * projection * view,
    })
}
