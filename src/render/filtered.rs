//! A view with its post filter, and the earlier frames that temporal AA needs.

use glam::Vec2;

use super::error::Result;
use super::frame::{Colors, Detail, Drawn, Recorder, Show};
use super::reads::Reads;
use super::stages::post::{TaaHistory, fxaa, smaa, taa};
use crate::gpu::Format;
use crate::settings::{
    DeferredShow, PostFilter, Resolve, ResolveFilter, Settings, ShaderShow, TransparencyShow, View,
    VisibilityShow, key, keys,
};

const FRAMES_A_SECOND: f32 = 60.0;

/// Whether the view is showing its lit picture; `None` for a view that has no such picture.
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
    reads.only_if(lit, keys![post], "the picture is not the lit one");
    reads.only_for(own, &[PostFilter::Fxaa], key!(post.filter), keys![post.subpixel]);
    reads.only_for(own, &[PostFilter::Taa], key!(post.filter), keys![post.frames, post.blend]);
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

/// Draws another frame of a sequence, `number` frames after `frame` (negative for earlier ones) and
/// moved by `shift` pixels. Gives its filtered colour, and the history for the next.
pub fn follow(
    frame: &Recorder,
    settings: &Settings,
    shift: Vec2,
    number: i32,
    history: Option<&TaaHistory>,
) -> Result<(Colors, Option<TaaHistory>)> {
    let jitter = if has_history(settings) { jitter(number) } else { Vec2::ZERO };
    let (plan, mut settings) = (frame.plan.clone(), settings.clone());
    // With one sample, the plain resolve is a copy, and the hardware's is no work at all.
    let is_forward = settings.view == View::Shaded && !frame.is_captured();
    if is_forward && plan.samples == 1 && settings.resolve == Resolve::default() {
        settings.resolve.filter = ResolveFilter::Hardware;
    }
    let mut next = Recorder::new(frame.stock, &settings, plan, Detail::Bare, shift + jitter);
    // The last two frames may be timed.
    next.is_scratch = number < -1;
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
        PostFilter::Fxaa => (fxaa(frame, &drawn.colors, frame.settings.post.subpixel)?, None),
        PostFilter::Smaa => (smaa(frame, &drawn.colors)?, None),
        PostFilter::Taa => taa(frame, &drawn, jitter, frame.settings.post.blend, history)
            .map(|(c, h)| (c, Some(h)))?,
    };
    let show = match drawn.show {
        Show::Plain(_, None) => Show::Lit,
        other => other,
    };
    Ok((Drawn { colors: Colors { resolved, ..drawn.colors }, show, ..drawn }, history))
}
