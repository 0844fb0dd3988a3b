//! What causes each pixel's error: the edges of triangles, the outlines of cut-outs, shading, or the
//! resolve.
//!
//! Shifted frames give the true mean colour of every triangle that a pixel's samples hold. With those
//! colours in its samples, a pixel is wrong only by its coverage. `quality/split.frag` has the rest.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use super::kept::{Causes, Kept, Plane, Truth};
use super::owners::Sight;
use super::sampler::{self, OnFrame, Sampler};
use super::scores::{self, Yardstick};
use super::truth;
use crate::gpu::{Clear, Format, Input, Pass, Rect, Samples, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::filtered;
use crate::render::frame::{Colors, Detail, Origin, Recorder, Subject};
use crate::render::stages::post;
use crate::settings::{Settings, ShadingRate, View};

/// The most samples of a pixel that shifted frames take. They only apportion an error that the truth
/// has measured, so few will do.
const MOST_SAMPLES: u32 = 16;

/// The causes in the picture that `frame` is for. It records nothing.
pub fn of(frame: &Recorder, truth: &Truth, on_frame: OnFrame) -> Result<Arc<Causes>> {
    let causes = match Kept::of(frame.stock).causes(frame.settings) {
        Some(known) => known,
        None => Arc::new(find(frame, truth, on_frame).inspect(|_| frame.gpu.empty_pools())?),
    };
    Kept::keep_causes(frame.stock, &causes);
    Ok(causes)
}

fn recording<'a>(like: &Recorder<'a>, settings: &'a Settings) -> Recorder<'a> {
    Recorder::new(like.stock, settings, like.plan.clone(), Detail::Bare, Vec2::ZERO)
}

/// A captured program's later passes leave no samples, so errors are split before them.
fn before_later_passes(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.capture.presented = false;
    settings
}

fn find(frame: &Recorder, truth: &Truth, on_frame: OnFrame) -> Result<Causes> {
    let of_pass = before_later_passes(frame.settings);
    let split = Split::of(&recording(frame, &of_pass), truth, on_frame)?;
    frame.gpu.empty_pools();
    let yardstick = Yardstick::new(&mut frame.another(Detail::Bare), truth)?;
    let amounts = |colors: &Colors| amounts(&mut frame.another(Detail::Bare), &yardstick, colors);
    let drawn = |settings| amounts(&filtered::draw(&mut recording(frame, settings))?.colors);

    let whole = match frame.settings.capture.presented {
        true => drawn(frame.settings)?,
        false => amounts(&split.picture)?,
    };
    let by_resolve = if frame.settings.capture.presented && frame.plan.samples > 1 {
        // A single-sample frame at each sample's position takes that sample through the later
        // passes unresolved. The mean of those frames is a perfect resolve.
        let mut each_shaded = frame.settings.clone();
        each_shaded.raster.shading = ShadingRate::PerSample;
        let single = Settings { samples: 1, ..frame.settings.clone() };
        let mean =
            frame.gpu.upload_colors(&truth::mean_at(frame, single, &split.places, truth)?)?;
        let shares =
            resolves_shares(&drawn(&each_shaded)?, &amounts(&scores::as_shown(&mean))?, &whole);
        // Shaded once a pixel, samples differ only at edges, so only there is anything resolved.
        let is_each_shaded = each_shaded == *frame.settings;
        let both = shares.into_iter().zip(&split.shares.values);
        both.map(|(share, [edges, ..])| if is_each_shaded { share } else { share * edges })
            .collect()
    } else if frame.settings.capture.presented {
        vec![0.0; whole.len()]
    } else {
        let is_filtered = filtered::has_filter(frame.settings);
        let resolved = if is_filtered { amounts(&split.unfiltered)? } else { whole.clone() };
        resolves_shares(&resolved, &amounts(&scores::as_shown(&split.as_shaded))?, &resolved)
    };
    let each =
        split.shares.values.iter().zip(by_resolve).zip(whole).map(|((shares, resolve), whole)| {
            let [edges, cutouts, shading] = shares.map(|share| share * (1.0 - resolve));
            [edges, cutouts, shading, resolve].map(|share| share * whole)
        });
    let (owners, origins) = origins(split.primitives, &*split.sight.subject);
    Ok(Causes { of: frame.settings.clone(), amounts: split.shares.with(each), owners, origins })
}

/// A picture's error apart from its resolve's.
struct Split {
    /// Of edges, cut-outs and shading.
    shares: Plane,
    /// Each pixel's two primitives to blame, for coverage and for shading, each plus one.
    primitives: Samples<[u32; 2]>,
    sight: Sight,
    picture: Colors,
    /// Before any post filter.
    unfiltered: Colors,
    /// The mean of the samples as each is shown.
    as_shaded: Texture,
    /// Of the samples in a pixel.
    places: Vec<[f32; 2]>,
}

impl Split {
    fn of(frame: &Recorder, truth: &Truth, on_frame: OnFrame) -> Result<Self> {
        let (sight, outlines) = (Sight::of(frame)?, frame.per_pixel(Format::R32Ui)?);
        let clear = Pass::fixed("clear the outlines", Targets::default(), Work::Nothing);
        frame.gpu.run(&clear.clear(Clear::Image(outlines.clone())))?;
        let mut inputs = sight.inputs(frame, ["uOwner", "uDepth", "uPanes", "uNearestPane"])?;
        inputs.push(("uSums", (&frame.layered(Format::Rgba32F, frame.plan.samples + 2)?).into()));
        gather(frame, truth, &inputs, &outlines, on_frame)?;
        frame.gpu.empty_pools();

        // The shaded view of a scene always has its samples, so the sight's frame will do.
        let mut plain = frame.another(Detail::Samples);
        let unfiltered = match frame.settings.view == View::Shaded && !frame.is_captured() {
            true => sight.colors.clone(),
            false => (frame.stock.draw_view)(&mut plain)?.colors,
        };
        let picture = match filtered::has_filter(frame.settings) {
            true => filtered::draw(&mut frame.another(Detail::Bare))?.colors,
            false => unfiltered.clone(),
        };
        let floats = || frame.per_pixel(Format::Rgba32F);
        let [parts, as_shaded, shares] = [floats()?, floats()?, floats()?];
        let [suspects, blamed] =
            [frame.per_pixel(Format::Rgba32Ui)?, frame.per_pixel(Format::Rg32Ui)?];
        let targets = Targets::new(&[&parts, &suspects, &as_shaded].map(Some), None);
        let split = post::pass_over(frame, "split", "quality/split.frag", &picture, targets)
            .inputs(&inputs)
            .input("uSamples", unfiltered.samples.as_ref().expect("they were asked for"))
            .input("uUnfiltered", &unfiltered.resolved)
            .input("uScored", &frame.gpu.upload_integers(&truth.scored)?);
        frame.gpu.run(&sight.describe(split))?;
        let targets = Targets::new(&[&shares, &blamed].map(Some), None);
        let decide = (frame.screen_pass("causes", "quality/causes.frag", targets))
            .input("uParts", &parts)
            .input("uOwners", &suspects)
            .input("uOutlines", &outlines);
        frame.gpu.run(&decide)?;
        let whole = Rect::whole(frame.plan.size);
        let shares = frame.gpu.read((&shares).into(), whole)?;
        let primitives = frame.gpu.read((&blamed).into(), whole)?;
        let places = plain.plan.positions;
        Ok(Self { shares, primitives, sight, picture, unfiltered, as_shaded, places })
    }
}

/// Fills the sums among the `inputs` of `quality/seen.glsl`, and the outlines of `quality/cuts.frag`.
fn gather(
    frame: &Recorder,
    truth: &Truth,
    inputs: &[(&'static str, Input)],
    outlines: &Texture,
    on_frame: OnFrame,
) -> Result<()> {
    let (settings, samples) = (before_later_passes(&truth.of), truth.samples.min(MOST_SAMPLES));
    let grid = Sampler::finest_grid(frame, &settings, samples / 4);
    let (sampler, frames) =
        (Sampler::new(frame, settings, Vec2::ZERO, grid)?, samples / grid.pow(2));
    sampler.want(&truth.scored)?;
    for number in 0..frames {
        on_frame(number as usize, frames as usize)?;
        let one = &mut sampler.frame(sampler::point(number, frames))?;
        let fine = Sight::drawn(one)?;
        // This draws the geometry again, so only half of the frames do it.
        if number < frames / 2 {
            fine.mark_cuts(one, outlines, grid)?;
        }
        let names = ["uFineOwner", "uFineDepth", "uFinePanes", "uFineNearestPane"];
        let add = post::pass_over(
            frame,
            "gather",
            "quality/gather.frag",
            &fine.colors,
            Targets::default(),
        )
        .inputs(inputs)
        .inputs(&fine.inputs(one, names)?)
        .input("uOutlines", outlines)
        .define("GRID", grid)
        .input("uFirst", number == 0);
        frame.gpu.run(&sampler.only_wanted(fine.describe(add)))?;
    }
    Ok(())
}

/// Lists the primitives' distinct origins, and replaces each primitive with its origin's index plus one.
fn origins(
    primitives: Samples<[u32; 2]>,
    subject: &dyn Subject,
) -> (Samples<[u32; 2]>, Vec<Origin>) {
    let (mut origins, mut by_primitive, mut by_origin) = (vec![], HashMap::new(), HashMap::new());
    let mut place = |primitive: u32| match primitive.checked_sub(1).filter(|&id| subject.has(id)) {
        None => 0,
        Some(id) => *by_primitive.entry(id).or_insert_with(|| {
            let origin = subject.origin(id);
            *by_origin.entry((origin.object, origin.material)).or_insert_with(|| {
                origins.push(origin);
                origins.len() as u32
            })
        }),
    };
    (primitives.map(|both| both.map(&mut place)), origins)
}

/// Each pixel's part in a picture's FLIP.
fn amounts(frame: &mut Recorder, yardstick: &Yardstick, colors: &Colors) -> Result<Vec<f32>> {
    const BLAME: &str = "quality/blame.frag";
    let errors = yardstick.errors(frame, colors)?;
    let inputs = |pass: Pass| pass.input("uErrors", &errors).input("uScored", &yardstick.scored);
    let [rates] = scores::run(frame, "blame", BLAME, inputs)?;
    let [amounts] = scores::run(frame, "blame", BLAME, |pass| {
        inputs(pass).flag("COLLECT").input("uRates", &rates)
    })?;
    Ok(frame.gpu.read((&amounts).into(), Rect::whole(frame.plan.size))?.values)
}

/// The share of each pixel's error in `whole` that is due to the resolve. The total is what a perfect resolve
/// of the same samples would remove, and it is divided among the pixels that would improve.
fn resolves_shares(as_resolved: &[f32], perfect: &[f32], whole: &[f32]) -> Vec<f32> {
    let gains = || as_resolved.iter().zip(perfect).map(|(now, then)| f64::from(now - then));
    let (net, gross) = (gains().sum::<f64>(), gains().map(|gain| gain.max(0.0)).sum::<f64>());
    let share = |(gain, &whole): (f64, &f32)| match net > 0.0 && gain > 0.0 {
        true => ((gain * net / gross) as f32 / whole).min(1.0),
        false => 0.0,
    };
    gains().zip(whole).map(share).collect()
}
