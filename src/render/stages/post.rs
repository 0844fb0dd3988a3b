//! FXAA, SMAA and temporal AA, on a resolved picture.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{Mat4, UVec2, Vec2};

use super::motion;
use crate::gpu::{Format, Pass, Targets, Texture, TextureDesc};
use crate::render::error::Result;
use crate::render::frame::{Colors, Display, Drawn, Recorder, Stage};
use crate::render::scene::{GpuScene, get_or_make};

/// What temporal AA hands to the next frame.
pub struct TaaHistory {
    mean: Texture,
    /// Without the jitter.
    world_to_clip: Mat4,
    pose: Rc<GpuScene>,
    frames: u32,
}

/// A pass whose shader reads `uColor` through `post/display.glsl`.
pub fn pass_over(
    frame: &Recorder,
    label: &str,
    fragment: &'static str,
    colors: &Colors,
    targets: Targets,
) -> Pass {
    let pass = frame.screen_pass(label, fragment, targets);
    (pass.flag_if("TONE_MAP", colors.display == Display::ToneMapped))
        .flag_if("ENCODED", colors.display == Display::Encoded)
        .input("uColor", &colors.resolved)
}

/// The finished eight-bit picture, with FXAA's luma in alpha.
pub fn encoded(frame: &mut Recorder, stage: Stage, colors: &Colors) -> Result<Texture> {
    let picture = frame.per_pixel(Format::Rgba8)?;
    let pass = pass_over(frame, "luma", "post/encode.frag", colors, Targets::color(&picture));
    frame.run(stage, pass)?;
    Ok(picture)
}

pub fn fxaa(frame: &mut Recorder, colors: &Colors, subpixel: f32) -> Result<Texture> {
    let (picture, result) =
        (encoded(frame, Stage::Resolve, colors)?, frame.per_pixel(Format::Rgba16F)?);
    let pass = (pass_over(frame, "FXAA", "post/fxaa.frag", colors, Targets::color(&result)))
        .input("uPicture", &picture)
        .input("uSubpixel", subpixel);
    frame.run(Stage::Resolve, pass)?;
    Ok(result)
}

/// SMAA's areas for every shape of edge, which are worked out once.
struct SmaaTable(Texture);

pub fn smaa(frame: &mut Recorder, colors: &Colors) -> Result<Texture> {
    /// Four times `SMAA_BLOCK`.
    const TABLE_SIZE: [u32; 2] = [132; 2];
    let step = |frame: &Recorder, step: &str, target: &Texture| {
        let label = format!("SMAA's {step}");
        pass_over(frame, &label, "post/smaa.frag", colors, Targets::color(target))
            .define("STEP", step)
    };
    let kept = frame.stock.memory.of::<OnceCell<SmaaTable>>();
    let SmaaTable(table) = get_or_make(&kept, || -> Result<_> {
        let table = frame.gpu.texture(TextureDesc::target(Format::Rgba16F, TABLE_SIZE, 1))?;
        frame.gpu.run(&step(frame, "table", &table))?;
        Ok(SmaaTable(table))
    })?;
    let picture = encoded(frame, Stage::Resolve, colors)?;
    let [edges, weights] = [frame.per_pixel(Format::Rgba8)?, frame.per_pixel(Format::Rgba8)?];
    let result = frame.per_pixel(Format::Rgba16F)?;
    for pass in [
        step(frame, "edges", &edges).input("uPicture", &picture),
        step(frame, "weights", &weights).input("uEdges", &edges).input("uTable", table),
        step(frame, "blend", &result).input("uPicture", &picture).input("uWeights", &weights),
    ] {
        frame.run(Stage::Resolve, pass)?;
    }
    Ok(result)
}

/// `blend` is the least share that this frame has in the mean.
pub fn taa(
    frame: &mut Recorder,
    drawn: &Drawn,
    jitter: Vec2,
    blend: f32,
    history: Option<&TaaHistory>,
) -> Result<(Texture, TaaHistory)> {
    let [result, mean] = [frame.per_pixel(Format::Rgba16F)?, frame.per_pixel(Format::Rgba16F)?];
    let unjitter = -2.0 * jitter / UVec2::from(frame.plan.size).as_vec2();
    let world_to_clip = Mat4::from_translation(unjitter.extend(0.0)) * frame.camera.world_to_clip();
    let (color, frames) = (&drawn.colors.resolved, history.map_or(1, |h| h.frames + 1));
    let previous = history.map_or(world_to_clip, |history| history.world_to_clip);
    let (depth, pose) = (&drawn.surfaces.depth_stencil, frame.scene.clone());
    let before = history.map_or(&pose, |history| &history.pose);
    let motion = motion::draw(frame, depth, before, [world_to_clip, previous])?;
    let targets = Targets::new(&[Some(&result), Some(&mean)], None);
    let pass = (pass_over(frame, "temporal AA", "post/taa.frag", &drawn.colors, targets))
        .flag_if("MOTION_VECTORS", motion.is_some())
        .input("uMotion", motion.as_ref().unwrap_or(color))
        .input("uDepth", depth)
        .input("uHistory", history.map_or(color, |history| &history.mean))
        .input("uToPrevious", (previous.as_dmat4() * world_to_clip.as_dmat4().inverse()).as_mat4())
        .input("uShare", blend.max(1.0 / frames as f32));
    frame.run(Stage::Resolve, pass)?;
    Ok((result, TaaHistory { mean, world_to_clip, pose, frames }))
}
