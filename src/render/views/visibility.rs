//! The visibility view: samples store only what was drawn there, and a second pass shades it.

use glam::{UVec2, Vec2};

use crate::gpu::{
    Attribute, AttributeKind, Batch, Blend, Clear, Cull, DrawCommand, Format, Input, Pass,
    Primitive, Shader, Source, State, Stream, Targets, Texture, Work,
};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{
    Count, Drawn, Heat, Keep, Legend, Rate, Recorder, SHADES, Show, Stage, Surfaces, palette,
    swatch,
};
use crate::render::plan::{Footprint, Support};
use crate::render::reads::Reads;
use crate::render::stages::{emit, heatmaps, lights, materials, solids, surfaces};
use crate::scene::Topology;
use crate::settings::{Settings, ShadingRate, VisibilityShow, key, keys};

const SHADE: &str = "visibility/shade.frag";

pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 64, per_pixel: 128 }
}

pub fn reads(reads: &mut Reads) {
    use VisibilityShow::{Fragments, Lit};
    let show = reads.settings.visibility.show;
    reads.always(keys![visibility]);
    solids::reads(reads);
    materials::reads_if_lit(reads, matches!(show, Lit | Fragments));
    reads.shown_if(matches!(show, Lit | Fragments), keys![lights], "the picture is not lit");
    reads.only_for(show, &[Lit, Fragments], key!(visibility.show), keys![exposure]);
    // The halves of a clipped triangle have masks, and so centroids, of their own.
    reads.shown_if(
        reads.settings.raster.centroid,
        keys![post_depth],
        "without masks, fragments are told apart by their triangles",
    );
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    refuse_large_meshes(frame)?;
    lights::switch_on(frame, frame.settings.into())?;
    let surfaces = surfaces::cleared(frame, None, Keep { mask: true, owner: true }, None)?;
    let pass = solids::pass(
        frame,
        &frame.settings.raster,
        "visibility buffer",
        "visibility/store.frag",
        &surfaces,
    )?;
    solids::draw(frame, &frame.settings.raster, pass)?;
    let bytes = Format::Rg32Ui.bytes() + Format::for_mask(frame.plan.samples).bytes();
    frame.counts.add(
        "visibility_bytes_per_sample",
        "Visibility bytes a sample",
        Count::Known(bytes.into()),
    );

    let colors = emit::light_then_resolve(
        frame,
        &surfaces,
        &frame.settings.raster,
        None,
        |frame, emitter| {
            let pass = emitter.attach(shading_pass(
                frame,
                "shade each fragment",
                &surfaces,
                &emitter.resolved,
            )?);
            let pass = frame.counting(by_set(frame, pass)?, &[SHADES])?;
            frame.run(Stage::Lighting, pass)
        },
    )?;
    let show = show(frame, &surfaces)?;
    Ok(Drawn { surfaces, colors, show })
}

fn refuse_large_meshes(frame: &Recorder) -> Result<()> {
    let buffers = [&frame.scene.vertices, &frame.scene.indices, frame.scene.instances(frame.gpu)?];
    let bytes = buffers.iter().map(|buffer| buffer.bytes() as u64).max().unwrap_or(0);
    let most = frame.plan.caps.limits.storage_block_bytes;
    match bytes > most {
        true => Err(RenderError::Refused(format!(
            "the visibility view reads {} MiB of mesh from a shader, and this driver allows {} MiB",
            bytes >> 20,
            most >> 20
        ))),
        false => Ok(()),
    }
}

fn shading_pass(
    frame: &Recorder,
    label: &str,
    surfaces: &Surfaces,
    target: &Texture,
) -> Result<Pass> {
    let masks = surfaces.mask.as_ref().filter(|_| frame.plan.post_depth != Support::Off);
    let rules = solids::rules(&frame.settings.raster, frame.plan.samples);
    let mut pass = frame.screen_pass(label, SHADE, Targets::color(target));
    if frame.settings.raster.shading == ShadingRate::Tagged && frame.plan.samples > 1 {
        let tags = Input::Stencil(surfaces.depth_stencil.clone());
        pass = pass.define("TAG", solids::TAG).input("uTags", tags);
    }
    if let Some(tangents) = &frame.scene.tangents {
        pass = pass.input("Tangents", tangents);
    }
    let has_lines =
        frame.scene.scene.meshes.iter().any(|mesh| mesh.topology != Topology::Triangles);
    Ok(frame
        .sampling
        .give_to(pass)
        .flag_if("LINES_OR_POINTS", has_lines)
        .flag_if("CENTROID", rules.centroid)
        .flag_if("EACH_SAMPLE", rules.rate == Rate::Sample)
        .input("uOwner", surfaces.owner())
        .input("uNames", masks.unwrap_or(surfaces.owner()))
        .input("Instances", frame.scene.instances(frame.gpu)?)
        .input("Indices", &frame.scene.indices)
        .input("Vertices", &frame.scene.vertices))
}

/// A draw has one set of textures. So the pass is drawn once for each set that is in view, over
/// the part of the screen where it may be, and the draws are added up.
fn by_set(frame: &Recorder, pass: Pass) -> Result<Pass> {
    let (gpu, sets) = (frame.gpu, frame.scene.textures.set_count() as u32);
    if sets == 1 {
        return Ok(pass);
    }
    let (mut corners, mut commands, mut batches) = (vec![], vec![], vec![]);
    let regions = (0..).zip(regions(frame)).filter(|(_, [low, high])| low.cmplt(*high).all());
    for (index, (set, [low, high])) in (0..).zip(regions) {
        corners.extend([low, low.with_x(high.x), low.with_y(high.y), high]);
        let first_vertex = 4 * index;
        commands.push(DrawCommand {
            indices: 6,
            instances: 1,
            first_index: 0,
            first_vertex,
            first_instance: 0,
        });
        let (primitive, cull) =
            (Primitive::Triangles, Cull { back_faces: false, clockwise: false });
        batches.push(Batch {
            commands: index..index + 1,
            primitive,
            set,
            cull,
            depth: None,
            raised: false,
            wait: false,
        });
    }
    let attributes = &[Attribute { kind: AttributeKind::Float, components: 2 }];
    let stream = Stream { buffer: &gpu.buffer(&corners)?, attributes, per_instance: false };
    let vertices = gpu.vertex_array(&[stream], Some(&gpu.buffer(&[0u32, 1, 2, 2, 1, 3])?))?;
    let work = Work::Batches { vertices, commands: gpu.buffer(&commands)?, batches };
    let stages = Shader::new(Source::File("visibility/region.vert"), Source::File(SHADE)).stages;
    Ok(Pass { shader: Shader { stages, ..pass.shader }, work, ..pass }
        .flag("BY_SET")
        .input("uSet", Input::ByBatch((0..sets).map(Input::Uint).collect()))
        .clear(Clear::Colors([0.0; 4]))
        .state(State { blend: Some(Blend::ADD), ..State::default() }))
}

/// For each set of textures, a box in normalised device coordinates round the instances that use
/// it. Set 0 covers the screen, since its draw paints the sky too.
fn regions(frame: &Recorder) -> Vec<[Vec2; 2]> {
    let (scene, to_clip) = (&frame.scene.scene, frame.camera.world_to_clip());
    let whole = [Vec2::NEG_ONE, Vec2::ONE];
    let margin = 4.0 / UVec2::from(frame.plan.size).as_vec2();
    let mut regions = vec![[Vec2::ONE, Vec2::NEG_ONE]; frame.scene.textures.set_count()];
    regions[0] = whole;
    for instance in &scene.instances {
        let Some([low, high]) = frame.scene.on_screen(instance, to_clip) else { continue };
        let (low, high) = (low - margin, high + margin);
        let region = &mut regions[frame.scene.textures.set_of(instance.material) as usize];
        *region = [region[0].min(low.max(whole[0])), region[1].max(high.min(whole[1]))];
    }
    regions
}

fn show(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Show> {
    let ids = |title: &str, channel| {
        let swatches = (0..256).map(|id| {
            swatch(id, if id == 0 { palette::NOTHING } else { palette::distinct(id) }, "")
        });
        let key = vec![
            (palette::distinct(1), "the first"),
            (palette::distinct(2), "the second"),
            (palette::NOTHING, "nothing drawn"),
        ];
        let heat = Heat::new(title, surfaces.owner(), swatches.collect()).keyed(key);
        Show::Heat(Heat {
            defines: vec![("CYCLE_CHANNEL", channel)],
            ..heat.note("Colours repeat after 255.")
        })
    };
    Ok(match frame.settings.visibility.show {
        VisibilityShow::Lit => Show::Lit,
        VisibilityShow::Triangles => ids("Stored triangle", 0),
        VisibilityShow::Instances => ids("Stored instance", 1),
        VisibilityShow::Fragments => Show::Heat(heatmaps::fragments(frame, surfaces.owner())?),
        VisibilityShow::Barycentrics => {
            let color = frame.per_pixel(Format::Rgba16F)?;
            frame.run(
                Stage::Analysis,
                shading_pass(frame, "barycentrics", surfaces, &color)?.flag("BARYCENTRICS"),
            )?;
            let key =
                [(palette::BLUE, "first corner"), (palette::ORANGE, "second"), ([0; 3], "third")];
            Show::Plain(color, Some(Legend::key("Barycentrics", &key)))
        }
    })
}
