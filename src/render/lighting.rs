//! The inputs of `common/camera.glsl` and `common/lighting.glsl`.

use glam::camera::rh::{proj::opengl, view::look_to_mat4};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::build::Build;
use super::geometry::get_or_make;
use super::{GpuScene, Result};
use crate::gpu::{
    Clear, DepthTest, Filter, Format, Input, Shape, State, Targets, Texture, TextureDesc, Work,
};
use crate::scene::camera::Camera;
use crate::scene::{Bounds, lights};
use crate::settings::MAX_LIGHTS;

type Inputs = Vec<(&'static str, Input)>;

/// The sun and the scene stand still, so this is drawn once for a scene, not for each frame.
pub struct Shadow {
    map: Texture,
    world_to_map: Mat4,
}

pub fn camera_inputs(camera: &Camera, size: [u32; 2], scene: &GpuScene) -> Inputs {
    let (projection, to_world) = (camera.projection, camera.view.inverse());
    let perspective = projection.w_axis.w == 0.0;
    let size = UVec2::from(size).as_vec2();
    let zoom = Vec2::new(projection.x_axis.x, projection.y_axis.y);
    let step = 2.0 / (size * zoom);
    let (along, origin) = match perspective {
        true => ((projection.z_axis.truncate().truncate() - 1.0) / zoom, Vec2::ZERO),
        false => (Vec2::ZERO, (-1.0 - projection.w_axis.truncate().truncate()) / zoom),
    };
    let pixel_to_view = Mat4::from_cols(
        Vec4::X * step.x,
        Vec4::Y * step.y,
        along.extend(-1.0).extend(0.0),
        origin.extend(0.0).extend(1.0),
    );
    vec![
        ("uWorldToClip", camera.world_to_clip().into()),
        ("uPixelToWorld", (to_world * pixel_to_view).into()),
        ("uPerspective", f32::from(perspective).into()),
        ("uDepthPlane", (-camera.view.row(2)).into()),
        ("uDepthRange", Vec2::new(camera.near, camera.far).into()),
        ("uFocus", scene.focus.centre().extend(scene.focus.radius()).into()),
        ("uSize", size.into()),
        ("uSunDirection", lights::sun_direction().into()),
    ]
}

impl Build<'_> {
    /// Makes the shadow map and the lights available to every later pass.
    pub fn switch_lights_on(&mut self) -> Result<()> {
        let scene = self.scene;
        let shadow = get_or_make(&scene.shadow, || self.cast_shadow())?;
        let lights = lights::point_lights(self.settings.lights, scene.focus, self.settings.time);
        let block = |field: fn(&lights::PointLight) -> Vec4| {
            let mut values: Vec<_> = lights.iter().map(field).collect();
            values.resize(MAX_LIGHTS as usize, Vec4::ZERO);
            self.gpu.buffer(&values).map(Input::Buffer)
        };
        let inputs = [
            ("uShadow", (&shadow.map).into()),
            ("uWorldToShadow", shadow.world_to_map.into()),
            ("uLightCount", (lights.len() as i32).into()),
            ("LightPlaces", block(|light| light.position.extend(1.0 / light.half_distance))?),
            ("LightColors", block(|light| light.color.extend(0.0))?),
        ];
        self.shared_inputs.extend(inputs);
        Ok(())
    }

    fn cast_shadow(&self) -> Result<Shadow> {
        const SIZE: u32 = 2048;
        let view = look_to_mat4(self.scene.focus.centre(), -lights::sun_direction(), Vec3::Y);
        let seen =
            |bounds: Bounds| Bounds::around(bounds.corners().map(|p| view.transform_point3(p)));
        let slack = 0.01 * self.scene.focus.radius();
        let (low, high) = (seen(self.scene.focus).min - slack, seen(self.scene.focus).max + slack);
        let depths = seen(self.scene.bounds);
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
        let map = self.gpu.texture(desc)?;
        let casters = self.scene.solid(self.gpu)?;
        let mut pass = self
            .scene_pass(
                "shadow map",
                "scene/depth_only.frag",
                &casters,
                Targets::new(&[], Some(&map)),
            )
            .define("SAMPLES", 1)
            .input("uWorldToClip", projection * view)
            .state(State::with_depth(DepthTest::LESS))
            .clear(Clear::Depth(1.0));
        // A wall with one side still blocks the sun from behind.
        if let Work::Batches { batches, .. } = &mut pass.work {
            batches.iter_mut().for_each(|batch| batch.cull.back_faces = false);
        }
        self.gpu.run(&pass)?;
        let to_unit = Mat4::from_translation(Vec3::splat(0.5)) * Mat4::from_scale(Vec3::splat(0.5));
        Ok(Shadow { map, world_to_map: to_unit * projection * view })
    }
}
