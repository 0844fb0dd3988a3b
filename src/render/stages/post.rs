//! FXAA, SMAA and temporal AA, on the resolved picture of whichever view the settings name.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{Mat4, UVec2, Vec2};

use super::motion;
use crate::gpu::{Format, Pass, Targets, Texture, TextureDesc};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Display, Drawn, Recorder, Show, Stage};
use crate::render::reads::Reads;
use crate::render::scene::{GpuScene, get_or_make};
use crate::settings::{
    DeferredShow, PostFilter, Settings, ShaderShow, TransparencyShow, View, VisibilityShow,
};

const FRAMES_A_SECOND: f32 = 60.0;

/// What temporal AA hands to the next frame.
pub struct TaaHistory {
    mean: Texture,
    /// Without the jitter.
    world_to_clip: Mat4,
    pose: Rc<GpuScene>,
    frames: u32,
}

/// Whether a view that can show a lit picture does.
fn shows_light(settings: &Settings) -> Option<bool> {
    match settings.view {
        View::Shaded => Some(true),
        View::Deferred => Some(settings.deferred.show == DeferredShow::Lit),
        View::Visibility => Some(settings.visibility.show == VisibilityShow::Lit),
        View::Transparency => Some(settings.transparency.show == TransparencyShow::Lit),
        View::Shader => Some(matches!(settings.shader.show, ShaderShow::Auto | ShaderShow::Color)),
        _ => None,
    }
}

fn filter(settings: &Settings) -> PostFilter {
    if shows_light(settings) == Some(true) { settings.post.filter } else { PostFilter::Off }
}

pub fn has_filter(settings: &Settings) -> bool {
    filter(settings) != PostFilter::Off
}

/// Whether the picture depends on earlier times.
pub fn has_history(settings: &Settings) -> bool {
    filter(settings) == PostFilter::Taa
}

/// What the filter adds to a view's footprint.
pub fn bytes_per_pixel(settings: &Settings) -> u32 {
    if has_filter(settings) { 3 * Format::Rgba16F.bytes() } else { 0 }
}

pub fn reads(reads: &mut Reads) {
    let Some(lit) = shows_light(reads.settings) else { return };
    let own = reads.settings.post.filter;
    reads.only_if(lit, &["post"], "the picture is not the lit one");
    reads.only_for(own, &[PostFilter::Fxaa], "post.filter", &["post.subpixel"]);
    reads.only_for(own, &[PostFilter::Taa], "post.filter", &["post.frames", "post.blend"]);
}

/// Draws the view, and filters it. Temporal AA first draws it at earlier times.
pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let mut history = None;
    if has_history(frame.settings) {
        for back in (1..frame.settings.post.frames).rev() {
            let earlier = earlier(frame.settings, back);
            (_, history) = follow(frame, &earlier, Vec2::ZERO, -(back as i32), history.as_ref())?;
        }
    }
    Ok(filtered(frame, Vec2::ZERO, history.as_ref())?.0)
}

/// The same settings, this many frames ago.
pub fn earlier(settings: &Settings, frames: u32) -> Settings {
    Settings { time: settings.time - frames as f32 / FRAMES_A_SECOND, ..settings.clone() }
}

/// The colour of the frame `number` after `frame`, moved by `shift` pixels.
pub fn follow(
    frame: &Recorder,
    settings: &Settings,
    shift: Vec2,
    number: i32,
    history: Option<&TaaHistory>,
) -> Result<(Colors, Option<TaaHistory>)> {
    let jitter = if has_history(settings) { jitter(number) } else { Vec2::ZERO };
    let plan = frame.plan.clone();
    let mut next = Recorder::new(frame.stock, settings, plan, Detail::Bare, shift + jitter);
    let (drawn, history) = filtered(&mut next, jitter, history)?;
    Ok((drawn.colors, history))
}

/// Roberts's R2 sequence, which is even over any run of frames. Frame 0 is not moved, so the
/// inspector sees the same samples with and without the filter.
fn jitter(number: i32) -> Vec2 {
    (0.5 + number as f32 * Vec2::new(0.754_877_7, 0.569_840_3)).fract_gl() - 0.5
}

fn filtered(
    frame: &mut Recorder,
    jitter: Vec2,
    history: Option<&TaaHistory>,
) -> Result<(Drawn, Option<TaaHistory>)> {
    let drawn = (frame.stock.draw_view)(frame)?;
    let (resolved, history) = match filter(frame.settings) {
        PostFilter::Off => return Ok((drawn, None)),
        PostFilter::Fxaa => (fxaa(frame, &drawn.colors)?, None),
        PostFilter::Smaa => (smaa(frame, &drawn.colors)?, None),
        PostFilter::Taa => taa(frame, &drawn, jitter, history).map(|(c, h)| (c, Some(h)))?,
    };
    let show = match drawn.show {
        Show::Plain(_, None) => Show::Lit,
        other => other,
    };
    Ok((Drawn { colors: Colors { resolved, ..drawn.colors }, show, ..drawn }, history))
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

fn fxaa(frame: &mut Recorder, colors: &Colors) -> Result<Texture> {
    let (picture, result) =
        (encoded(frame, Stage::Resolve, colors)?, frame.per_pixel(Format::Rgba16F)?);
    let pass = (pass_over(frame, "FXAA", "post/fxaa.frag", colors, Targets::color(&result)))
        .input("uPicture", &picture)
        .input("uSubpixel", frame.settings.post.subpixel);
    frame.run(Stage::Resolve, pass)?;
    Ok(result)
}

/// SMAA's areas for every shape of edge, which are worked out once.
struct SmaaTable(Texture);

fn smaa(frame: &mut Recorder, colors: &Colors) -> Result<Texture> {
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

fn taa(
    frame: &mut Recorder,
    drawn: &Drawn,
    jitter: Vec2,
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
        .input("uShare", frame.settings.post.blend.max(1.0 / frames as f32));
    frame.run(Stage::Resolve, pass)?;
    Ok((result, TaaHistory { mean, world_to_clip, pose, frames }))
}
