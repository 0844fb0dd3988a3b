//! From a colour for each sample to one for each pixel.

use crate::gpu::{Format, Pass, Rect, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::{Colors, Recorder, Stage, Tally};
use crate::render::plan::Support;
use crate::render::reads::Reads;
use crate::settings::{Resolve, ResolveFilter, Weighting, keys};

const FETCHES: Tally =
    Tally { uniform: "uFetches", key: "resolve_fetches", label: "Colours fetched to resolve" };

pub fn reads(reads: &mut Reads) {
    use ResolveFilter::{Box, Hardware, MaskedBox};
    let filter = reads.settings.resolve.filter;
    reads.always(keys![resolve.filter]);
    let has_width = !matches!(filter, Hardware | Box | MaskedBox);
    reads.only_if(has_width, keys![resolve.width], "this filter is a box, one pixel wide");
    reads.only_if(
        filter != Hardware,
        keys![resolve.weighting],
        "the hardware's resolve takes no weights",
    );
}

/// By the user's choice of resolve.
pub fn chosen(
    frame: &mut Recorder,
    wanted: &Resolve,
    samples: &Texture,
    mask: Option<&Texture>,
) -> Result<Colors> {
    let mut resolve = wanted.clone();
    if resolve.filter == ResolveFilter::MaskedBox && frame.scene.has_glass() {
        frame.note("The masks do not describe blended glass, so every sample is fetched.");
        resolve.filter = ResolveFilter::Box;
    } else if resolve.filter == ResolveFilter::MaskedBox && frame.plan.post_depth == Support::Off {
        frame.note("With raster masks, this resolve misses the edges where surfaces cross.");
    }
    if resolve.filter != ResolveFilter::Hardware {
        let pass = resolve_pass(frame, samples, &resolve)?;
        let pass = mask.iter().fold(pass, |pass, &mask| pass.input("uMask", mask));
        let pass = frame.counting(pass, &[FETCHES])?;
        return finish_resolve(frame, pass, samples);
    }
    if resolve.weighting != Weighting::Linear {
        frame.note("The hardware's resolve takes no weights.");
    }
    if frame.plan.samples == 1 {
        return Ok(Colors::light(samples.clone(), Some(samples.clone())));
    }
    let targets = Targets::color(&frame.per_pixel(samples.desc().format)?);
    finish_resolve(frame, Pass::fixed("resolve", targets, Work::Resolve(samples.clone())), samples)
}

/// For the views that are not about resolves.
pub fn plain(frame: &mut Recorder, samples: &Texture) -> Result<Colors> {
    let pass = resolve_pass(frame, samples, &Resolve::default())?;
    finish_resolve(frame, pass, samples)
}

/// The same, for only some pixels of a picture that is otherwise resolved.
pub fn plain_within(
    frame: &mut Recorder,
    samples: &Texture,
    rect: Rect,
    resolved: &Texture,
) -> Result<()> {
    let mut pass = resolve_pass(frame, samples, &Resolve::default())?;
    (pass.targets, pass.state.scissor) = (Targets::color(resolved), Some(rect));
    frame.run(Stage::Resolve, pass)
}

fn resolve_pass(frame: &Recorder, samples: &Texture, resolve: &Resolve) -> Result<Pass> {
    let pass = frame
        .screen_pass(
            "resolve",
            "resolve/resolve.frag",
            Targets::color(&frame.per_pixel(Format::Rgba32F)?),
        )
        .flag_if("TONE_MAP_FIRST", resolve.weighting == Weighting::ToneMapFirst)
        .flag_if("INVERSE_LUMINANCE", resolve.weighting == Weighting::InverseLuminance)
        .input("uSamples", samples)
        .input("uRadius", resolve.width / 2.0);
    Ok(match resolve.filter {
        ResolveFilter::Hardware | ResolveFilter::Box => pass,
        ResolveFilter::MaskedBox => pass.flag("MASKED"),
        ResolveFilter::Tent => pass.define("KERNEL", "tent"),
        ResolveFilter::Gaussian => pass.define("KERNEL", "gaussian"),
        ResolveFilter::BlackmanHarris => pass.define("KERNEL", "blackman_harris"),
        ResolveFilter::BSpline => pass.define("KERNEL", "b_spline"),
        ResolveFilter::CatmullRom => pass.define("KERNEL", "catmull_rom"),
        ResolveFilter::Mitchell => pass.define("KERNEL", "mitchell"),
    })
}

fn finish_resolve(frame: &mut Recorder, pass: Pass, samples: &Texture) -> Result<Colors> {
    let resolved = pass.targets.colors[0].clone().expect("a resolve has a target");
    frame.run(Stage::Resolve, pass)?;
    Ok(Colors::light(resolved, Some(samples.clone())))
}
