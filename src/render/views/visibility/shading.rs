//! The passes that shade a visibility buffer. As in the deferred view's `packed` lighting, each pixel
//! shades its first fragment, and lists the others.

use glam::{UVec2, Vec2};

use crate::gpu::{
    Attribute, AttributeKind, Batch, Blend, Cull, DrawCommand, Format, Gpu, Input, Pass, Primitive,
    Shader, Source, State, Stream, Targets, Texture, Work,
};
use crate::render::error::Result;
use crate::render::frame::{Rate, Recorder, SHADES, Stage, Surfaces};
use crate::render::plan::Support;
use crate::render::stages::emit::Emitter;
use crate::render::stages::extras::{self, BySet};
use crate::render::stages::solids;
use crate::scene::Topology;
use crate::settings::ShadingRate;

pub fn shade(frame: &mut Recorder, surfaces: &Surfaces, emitter: &Emitter) -> Result<()> {
    let light = |frame: &mut Recorder, pass: Pass| {
        let pass = emitter.attach(rebuilding(frame, surfaces, pass.flag("VISIBILITY"))?);
        let pass = frame.counting(pass, &[SHADES])?;
        frame.run(Stage::Lighting, pass)
    };
    let resolved = &emitter.resolved;
    if frame.scene.textures.set_count() == 1 {
        return extras::light(frame, resolved, &light).map(drop);
    }
    let firsts = frame.per_pixel(Format::Rg32Ui)?;
    let targets = Targets::new(&[Some(resolved), Some(&firsts)], None);
    let list = frame.screen_pass("list the fragments", "visibility/list.frag", targets);
    let list = emitter.attach(grouping(frame, surfaces, list)?);

    let (seen, boxes): (Vec<_>, Vec<_>) = regions(frame).unzip();
    let shader = Shader::new(
        Source::File("visibility/region.vert"),
        Source::File("visibility/light_first.frag"),
    );
    let (target, work) = (Targets::color(resolved), over(frame.gpu, &seen, &boxes)?);
    let first = (frame.pass("light first fragments", shader, target, work))
        .input("uFirst", &firsts)
        .state(State { blend: Some(Blend::ADD), ..State::default() });
    extras::light_by_set(frame, resolved, BySet { list, first, seen: &seen }, &light)
}

pub fn barycentrics(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Texture> {
    let color = frame.per_pixel(Format::Rgba16F)?;
    let target = Targets::color(&color);
    let pass = frame.screen_pass("barycentrics", "visibility/barycentrics.frag", target);
    frame.run(Stage::Analysis, rebuilding(frame, surfaces, pass)?)?;
    Ok(color)
}

/// Gives a pass what `visibility/groups.glsl` needs.
fn grouping(frame: &Recorder, surfaces: &Surfaces, mut pass: Pass) -> Result<Pass> {
    let masks = surfaces.mask.as_ref().filter(|_| frame.plan.post_depth != Support::Off);
    let rules = solids::rules(&frame.settings.raster, frame.plan.samples);
    if frame.settings.raster.shading == ShadingRate::Tagged && frame.plan.samples > 1 {
        let tags = Input::Stencil(surfaces.depth_stencil.clone());
        pass = pass.define("TAG", solids::TAG).input("uTags", tags);
    }
    Ok(pass
        .flag_if("CENTROID", rules.centroid)
        .flag_if("EACH_SAMPLE", rules.rate == Rate::Sample)
        .input("uOwner", surfaces.owner())
        .input("uNames", masks.unwrap_or(surfaces.owner()))
        .input("Instances", frame.scene.instances(frame.gpu)?))
}

/// The same, and what `visibility/rebuild.glsl` needs.
fn rebuilding(frame: &Recorder, surfaces: &Surfaces, pass: Pass) -> Result<Pass> {
    let mut pass = frame.sampling.give_to(grouping(frame, surfaces, pass)?);
    if let Some(tangents) = &frame.scene.tangents {
        pass = pass.input("Tangents", tangents);
    }
    let has_lines =
        frame.scene.scene.meshes.iter().any(|mesh| mesh.topology != Topology::Triangles);
    Ok(pass
        .flag_if("LINES_OR_POINTS", has_lines)
        .input("Indices", &frame.scene.indices)
        .input("Vertices", &frame.scene.vertices))
}

/// A draw for each set of textures, over its box.
fn over(gpu: &Gpu, sets: &[u32], boxes: &[[Vec2; 2]]) -> Result<Work> {
    let corners = |&[low, high]: &[Vec2; 2]| [low, low.with_x(high.x), low.with_y(high.y), high];
    let corners = Vec::from_iter(boxes.iter().flat_map(corners));
    let commands = Vec::from_iter((0..sets.len() as u32).map(|index| DrawCommand {
        indices: 6,
        instances: 1,
        first_index: 0,
        first_vertex: 4 * index,
        first_instance: 0,
    }));
    let batches = (0..).zip(sets).map(|(index, &set)| Batch {
        commands: index..index + 1,
        primitive: Primitive::Triangles,
        set,
        cull: Cull { back_faces: false, clockwise: false },
        depth: None,
        raised: false,
        after: None,
    });
    let attributes = &[Attribute { kind: AttributeKind::Float, components: 2 }];
    let stream = Stream { buffer: &gpu.buffer(&corners)?, attributes, per_instance: false };
    let vertices = gpu.vertex_array(&[stream], Some(&gpu.buffer(&[0u32, 1, 2, 2, 1, 3])?))?;
    Ok(Work::Batches { vertices, commands: gpu.buffer(&commands)?, batches: batches.collect() })
}

/// Each set of textures that may be in view, with a box in normalised device coordinates round the
/// instances that use it.
fn regions(frame: &Recorder) -> impl Iterator<Item = (u32, [Vec2; 2])> + use<> {
    let (scene, to_clip) = (&frame.scene.scene, frame.camera.world_to_clip());
    let whole = [Vec2::NEG_ONE, Vec2::ONE];
    let margin = 4.0 / UVec2::from(frame.plan.size).as_vec2();
    let mut regions = vec![[Vec2::ONE, Vec2::NEG_ONE]; frame.scene.textures.set_count()];
    for instance in &scene.instances {
        let Some([low, high]) = frame.scene.on_screen(instance, to_clip) else { continue };
        let (low, high) = (low - margin, high + margin);
        let region = &mut regions[frame.scene.textures.set_of(instance.material) as usize];
        *region = [region[0].min(low.max(whole[0])), region[1].max(high.min(whole[1]))];
    }
    (0..).zip(regions).filter(|(_, [low, high])| low.cmplt(*high).all())
}
