//! The false-colour pictures that several views share.

use super::measure;
use crate::gpu::{Input, Texture};
use crate::render::error::Result;
use crate::render::frame::palette::{self, distinct};
use crate::render::frame::{Heat, Listing, Recorder, swatch};
use crate::settings::Stencil;

/// A count of samples in each pixel: the fewer, the brighter. With none or all, the picture shows through.
pub fn of_samples(title: &str, values: &Texture, samples: u32) -> Heat {
    let partial = (1..samples).map(|n| {
        swatch(n, palette::step(samples - 1 - n, samples - 1), format!("{n} of {samples}"))
    });
    let swatches = [swatch(0, None, "nothing drawn")].into_iter().chain(partial);
    Heat::new(
        title,
        values,
        swatches.chain([swatch(samples, None, format!("all {samples}"))]).collect(),
    )
}

pub fn of_difference(title: &str, values: &Texture) -> Heat {
    let steps =
        [(2, "2 to 3"), (4, "4 to 7"), (8, "8 to 15"), (16, "16 to 31"), (32, "32 or more")];
    let wrong = (0..)
        .zip(steps)
        .map(|(index, (first, label))| swatch(first, palette::step(index, 5), label));
    Heat::new(title, values, [swatch(0, None, "0 or 1")].into_iter().chain(wrong).collect())
        .note("The largest difference of any channel, in 255ths.")
}

/// The stencil buffer, with a colour for each ID but 0. If `isolate` is set, only that ID is coloured.
pub fn stencil(own: &Stencil, depth_stencil: &Texture, name: impl Fn(u8) -> String) -> Heat {
    let Stencil { isolate, mark_mixed, .. } = *own;
    let shown = |id: u8| isolate.map_or(id != 0, |only| only == id);
    let swatches =
        (0..=255).map(|id| swatch(id.into(), shown(id).then(|| distinct(id.into())), name(id)));
    let heat = Heat::new("Stencil IDs", Input::Stencil(depth_stencil.clone()), swatches.collect())
        .listing(Listing::Ids);
    match mark_mixed {
        true => Heat { defines: vec![("MARK_MIXED", 1)], ..heat }
            .note("Counts are of samples. White pixels hold several IDs."),
        false => heat.note("Read from the stencil buffer; counts are of samples."),
    }
}

pub fn covered(frame: &mut Recorder, mask: &Texture) -> Result<Heat> {
    Ok(of_samples(
        "Samples covered",
        &measure::run(frame, "covered", &[("uMask", mask)])?,
        frame.plan.samples,
    ))
}

pub fn mask(frame: &mut Recorder, mask: &Texture) -> Result<Heat> {
    let values = measure::run(frame, "mask_color", &[("uMask", mask)])?;
    let full = (u32::MAX >> (32 - frame.plan.samples)).min(255);
    let swatches = (0..=full).map(|mask| match mask {
        0 => swatch(0, None, "nothing drawn"),
        _ => swatch(mask, (mask != full).then(|| distinct(mask)), format!("{mask:#X}")),
    });
    let heat = Heat::new("gl_SampleMaskIn", &values, swatches.collect());
    Ok(match frame.plan.samples {
        ..=8 => heat.listing(Listing::Present),
        _ => heat
            .keyed([(distinct(1), "one partial mask"), (distinct(2), "another")])
            .note("There are too many masks to list. Equal masks have equal colours."),
    })
}

pub fn fragments(frame: &mut Recorder, owner: &Texture) -> Result<Heat> {
    let values = measure::run(frame, "fragments", &[("uOwner", owner)])?;
    Ok(Heat::of_counts("Fragments in the pixel", &values, 1, frame.plan.samples.min(6)))
}

pub fn depth(frame: &mut Recorder, depth_stencil: &Texture) -> Result<Heat> {
    let values = measure::run(frame, "depth", &[("uDepth", depth_stencil)])?;
    Ok(of_depth(&values, ["near", "middle", "far"].map(String::from)))
}

/// `values` run from 1 to 255, and are 0 where nothing was written.
pub fn of_depth(values: &Texture, labels: [String; 3]) -> Heat {
    let ramp = (1..=255).map(|n| swatch(n, palette::step(255 - n, 255), ""));
    let swatches = [swatch(0, palette::NOTHING, "")].into_iter().chain(ramp).collect();
    let key = [1.0, 0.5, 0.0].map(palette::ramp).into_iter().zip(labels);
    Heat::new("Depth buffer", values, swatches)
        .keyed(key.chain([(palette::NOTHING, "not written".into())]))
}
