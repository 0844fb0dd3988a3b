//! Whole frames, from the clear to the displayed picture: their time and their memory.

use super::timer::{Contender, race};
use super::views::lit;
use super::{Effort, Group, Row};
use crate::gpu::{Extension, Pass, Source};
use crate::render::{Detail, Renderer, Replay, Result, Stage, differing_pixels, plan};
use crate::settings::{Choice, Lighting, Settings, View};

const WHOLE: [Stage; 6] = [
    Stage::Geometry,
    Stage::Sky,
    Stage::Lighting,
    Stage::Transparency,
    Stage::Resolve,
    Stage::Display,
];

fn deferred(lighting: Lighting, settings: &Settings) -> Settings {
    let mut settings = lit(View::Deferred, settings);
    settings.deferred.lighting = lighting;
    settings
}

/// `reference` is a picture to count its wrong pixels against.
fn contender<'a>(
    renderer: &'a Renderer,
    row: Row,
    settings: &Settings,
    reference: Option<&[u8]>,
) -> Result<Contender<'a>> {
    let stats = renderer.render(settings, Detail::Counted)?.stats()?;
    let bare = renderer.render(settings, Detail::Bare)?;
    let wrong = |reference| bare.pixels().map(|own| differing_pixels(&own, reference, 1) as u64);
    let row = Row {
        shades_per_pixel: Some(bare.per_pixel(stats.shades)),
        wrong_pixels: reference.map(wrong).transpose()?,
        gbuffer_bytes_per_pixel: stats.figure("gbuffer_bytes").map(|bytes| bare.per_pixel(bytes)),
        bytes: Some(bare.bytes()),
        draws: Some(stats.draw_calls.into()),
        ..row
    };
    Ok(Contender::of_stages(renderer.gpu(), row, &bare, &WHOLE))
}

/// The frame's triangles under a shader that does next to nothing.
fn triangles_alone<'a>(renderer: &'a Renderer, settings: &Settings) -> Result<Contender<'a>> {
    const WHITE: &str = "layout(location = 0) out vec4 color; void main() { color = vec4(1.0); }";
    let plain =
        Settings { post_depth: false, raster: Default::default(), ..lit(View::Shaded, settings) };
    let frame = renderer.render(&plain, Detail::Bare)?;
    let passes = frame.steps.iter().filter_map(|step| match &step.replay {
        Replay::Clear(_) => Some(step.pass.clone()),
        Replay::Solid(own) => {
            // Cut-outs are whole, and so need no pre-pass.
            let (shader, work) = (own.shader_with(Source::Text(WHITE.into())), own.draws.work());
            Some(Pass { shader, work, ..step.pass.clone() })
        }
        _ => None,
    });
    let row = Row::new(Group::Frame, "triangles-alone", settings.samples);
    Ok(Contender::of_passes(renderer.gpu(), row, passes.collect(), frame.bytes()))
}

/// Times forward, deferred and visibility frames, relative to a deferred frame with no MSAA. The last row is
/// a floor for exact MSAA: that frame's time, plus what multisampling adds to drawing the bare triangles.
pub fn view_costs(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let multisampled = match settings.deferred.lighting {
        Lighting::Compact => Lighting::Packed,
        chosen => chosen,
    };
    // One sample needs no masks, real or emulated, and no edge test.
    let single = Settings { samples: 1, post_depth: false, ..settings.clone() };
    let frames = [
        ("forward", lit(View::Shaded, settings)),
        ("deferred", deferred(multisampled, settings)),
        ("deferred-compact", deferred(Lighting::Compact, settings)),
        ("visibility", lit(View::Visibility, settings)),
        ("visibility-no-masks", Settings { post_depth: false, ..lit(View::Visibility, settings) }),
        ("deferred-no-msaa", deferred(Lighting::PerPixel, &single)),
    ];
    let picture = |settings: &Settings| renderer.render(settings, Detail::Bare)?.pixels();
    let (lit_apart, forward) =
        (picture(&deferred(Lighting::PerSample, settings))?, picture(&frames[0].1)?);
    let contenders = frames.iter().map(|(name, settings)| {
        let reference = match settings.view {
            View::Deferred => Some(&lit_apart[..]),
            View::Visibility => Some(&forward[..]),
            _ => None,
        };
        contender(renderer, Row::new(Group::Frame, name, settings.samples), settings, reference)
    });
    let bare = [settings, &single].into_iter().map(|own| triangles_alone(renderer, own));
    let mut rows = race(renderer.gpu(), effort, contenders.chain(bare))?;
    let (bare, plain) = (rows.split_off(frames.len()), rows[frames.len() - 1].clone());
    let added = (bare[0].ms - bare[1].ms).max(0.0);
    rows.push(Row {
        ms: plain.ms + added,
        ms_quartiles: plain.ms_quartiles.map(|ms| ms + added),
        rounds: plain.rounds,
        ..Row::new(Group::Frame, "msaa-floor", settings.samples)
    });
    rows.iter_mut().for_each(|row| row.over_no_msaa = Some(row.ms / plain.ms));
    Ok(rows)
}

/// Each kind of G-buffer at each count that the driver has and the memory budget allows.
pub fn memory(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let exact = Settings { post_depth: true, ..settings.clone() };
    let named = |method: Lighting| (method.name(), deferred(method, &exact));
    let mut ways = [Lighting::PerFragment, Lighting::Packed, Lighting::Compact].map(named).to_vec();
    let caps = renderer.gpu().caps();
    if plan(&ways[2].1, caps)?.post_depth.native().is_some() {
        let mut lacking = ways[2].1.clone();
        lacking.disabled_extensions.extend(Extension::POST_DEPTH.map(|name| name.name().into()));
        ways.push(("compact-fallback", lacking));
    }
    let cases = ways.iter().flat_map(|(name, settings)| {
        caps.counts()
            .into_iter()
            .map(move |samples| (name, Settings { samples, ..settings.clone() }))
    });
    let contenders = cases.filter(|(_, case)| plan(case, caps).is_ok()).map(|(name, case)| {
        let row = Row::new(Group::Memory, name, case.samples);
        contender(renderer, Row { case: format!("{}x", case.samples), ..row }, &case, None)
    });
    race(renderer.gpu(), effort, contenders)
}
