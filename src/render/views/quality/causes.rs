//! What causes each pixel's error: the edges of triangles, the outlines of cut-outs, shading, or the
//! resolve.
//!
//! Shifted frames give the true mean colour of every triangle that a pixel's samples hold. With those
//! colours in its samples, a pixel is wrong only by its coverage. `quality/split.frag` has the rest.

use std::sync::Arc;

use glam::Vec2;

use super::kept::{Causes, Kept, Truth};
use super::owners;
use super::sampler::{OnFrame, Sampler};
use super::scores::{self, Yardstick};
use crate::gpu::{Clear, Format, Input, Pass, Rect, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Recorder, Stage, Surfaces};
use crate::render::stages::post;

/// They only divide an error that the truth has measured, so few samples will do.
const MOST_SAMPLES: u32 = 32;

/// The causes in the picture that `frame` is for. It records nothing.
pub fn of(frame: &Recorder, truth: &Truth, on_frame: OnFrame) -> Result<Arc<Causes>> {
    let causes = match Kept::of(frame.stock).causes(frame.settings) {
        Some(known) => known,
        None => Arc::new(find(&mut frame.another(Detail::Bare), truth, on_frame)?),
    };
    Kept::keep_causes(frame.stock, &causes);
    Ok(causes)
}

type Inputs = Vec<(&'static str, Input)>;

/// The inputs that say what a frame's samples show, under these names.
fn seen(frame: &mut Recorder, surfaces: &Surfaces, names: [&'static str; 4]) -> Result<Inputs> {
    let panes = owners::panes(frame, surfaces)?;
    let images =
        [surfaces.owner(), &surfaces.depth_stencil].into_iter().chain(panes.iter().flatten());
    Ok(names.into_iter().zip(images.map(Input::from)).collect())
}

/// A pass that includes `quality/seen.glsl`.
fn seeing(pass: Pass, inputs: &Inputs) -> Pass {
    pass.inputs(inputs).flag_if("GLASS", inputs.iter().any(|(name, _)| *name == "uPanes"))
}

/// Gives the inputs of `quality/seen.glsl`, with its sums filled, and the cut-outs' outlines.
fn gather(frame: &mut Recorder, truth: &Truth, on_frame: OnFrame) -> Result<(Inputs, Texture)> {
    let outlines = frame.per_pixel(Format::R32Ui)?;
    let clear = Pass::fixed("clear the outlines", Targets::default(), Work::Nothing);
    frame.run(Stage::Analysis, clear.clear(Clear::Image(outlines.clone())))?;
    let surfaces = owners::unlit(frame)?;
    owners::mark_outlines(frame, &surfaces, &outlines)?;
    let mut inputs = seen(frame, &surfaces, ["uOwner", "uDepth", "uPanes", "uNearestPane"])?;
    inputs.push(("uSums", (&frame.layered(Format::Rgba32F, frame.plan.samples + 2)?).into()));

    let sampler = Sampler::new(frame, truth.of.clone(), Vec2::ZERO)?;
    sampler.want(&truth.scored)?;
    let samples = truth.samples.min(MOST_SAMPLES);
    for number in 0..samples {
        on_frame(number as usize, samples as usize)?;
        let one = &mut sampler.frame(number)?;
        let (surfaces, colors) = owners::lit(one)?;
        owners::mark_outlines(one, &surfaces, &outlines)?;
        let names = ["uFineOwner", "uFineDepth", "uFinePanes", "uFineNearestPane"];
        let add = post::pass_over(frame, "gather", "quality/gather.frag", &colors, Targets::default())
            .inputs(&seen(one, &surfaces, names)?)
            .input("uFirst", number == 0);
        frame.gpu.run(&sampler.only_wanted(seeing(add, &inputs)))?;
    }
    Ok((inputs, outlines))
}

fn find(frame: &mut Recorder, truth: &Truth, on_frame: OnFrame) -> Result<Causes> {
    let (inputs, outlines) = gather(frame, truth, on_frame)?;
    let yardstick = Yardstick::new(frame, truth)?;
    let unfiltered = (frame.stock.draw_view)(&mut frame.another(Detail::Samples))?.colors;
    let filtered = post::has_filter(frame.settings)
        .then(|| post::draw(&mut frame.another(Detail::Bare)))
        .transpose()?
        .map(|drawn| drawn.colors);
    let picture = filtered.as_ref().unwrap_or(&unfiltered);

    let floats = || frame.per_pixel(Format::Rgba32F);
    let [parts, as_shaded, shares] = [floats()?, floats()?, floats()?];
    let [suspects, owners] = [frame.per_pixel(Format::Rgba32Ui)?, frame.per_pixel(Format::Rg32Ui)?];
    let targets = Targets::new(&[&parts, &suspects, &as_shaded].map(Some), None);
    let split = post::pass_over(frame, "split", "quality/split.frag", picture, targets)
        .input("uSamples", unfiltered.samples.as_ref().expect("they were asked for"))
        .input("uUnfiltered", &unfiltered.resolved)
        .input("uScored", &yardstick.scored);
    frame.run(Stage::Analysis, seeing(split, &inputs))?;
    let targets = Targets::new(&[&shares, &owners].map(Some), None);
    let decide = (frame.screen_pass("causes", "quality/causes.frag", targets))
        .input("uParts", &parts)
        .input("uOwners", &suspects)
        .input("uOutlines", &outlines);
    frame.run(Stage::Analysis, decide)?;

    let amounts = |colors: &Colors| amounts(&mut frame.another(Detail::Bare), &yardstick, colors);
    let resolved = amounts(&unfiltered)?;
    let by_resolve = resolves_shares(&resolved, &amounts(&scores::as_shown(&as_shaded))?);
    let whole = filtered.as_ref().map_or(Ok(resolved), amounts)?;
    let shares = frame.gpu.read::<[f32; 3]>((&shares).into(), Rect::whole(frame.plan.size))?;
    let each = shares.values.iter().zip(by_resolve).zip(whole).map(|((shares, resolve), whole)| {
        let [edges, cutouts, shading] = shares.map(|share| share * (1.0 - resolve));
        [edges, cutouts, shading, resolve].map(|share| share * whole)
    });
    Ok(Causes {
        of: frame.settings.clone(),
        amounts: shares.with(each),
        owners: frame.gpu.read((&owners).into(), Rect::whole(frame.plan.size))?,
    })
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

/// The resolve's share of each pixel's error. In all, it has what a perfect resolve of the same
/// samples would remove, and the pixels that would gain share that.
fn resolves_shares(as_resolved: &[f32], perfect: &[f32]) -> Vec<f32> {
    let gains = || as_resolved.iter().zip(perfect).map(|(now, then)| f64::from(now - then));
    let (net, gross) = (gains().sum::<f64>(), gains().map(|gain| gain.max(0.0)).sum::<f64>());
    let share = |(gain, &now): (f64, &f32)| match net > 0.0 && gain > 0.0 {
        true => (gain * net / gross) as f32 / now,
        false => 0.0,
    };
    gains().zip(as_resolved).map(share).collect()
}
