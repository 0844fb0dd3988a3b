//! The shaded view: forward MSAA.

use crate::render::error::Result;
use crate::render::frame::{Detail, Drawn, Recorder, Show};
use crate::render::plan::Footprint;
use crate::render::reads::Reads;
use crate::render::stages::{forward, glass, lights, resolve, reuse, solids};
use crate::settings::{ResolveFilter, Settings, keys};

pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 28, per_pixel: 40 }
}

pub fn reads(reads: &mut Reads) {
    reads.always(keys![lights, exposure]);
    solids::reads(reads);
    resolve::reads(reads);
    let masked = reads.settings.resolve.filter == ResolveFilter::MaskedBox;
    reads.shown_if(masked, keys![post_depth], "only the `masked-box` resolve reads the masks");
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let needs_masks = frame.settings.resolve.filter == ResolveFilter::MaskedBox;
    lights::switch_on(frame, frame.settings.into())?;
    let keeps_masks = needs_masks || frame.detail > Detail::Bare;
    let draw = |frame: &mut Recorder| {
        let (surfaces, color) = forward::opaque(frame, &frame.settings.raster, keeps_masks)?;
        glass::blend_sorted(frame, &frame.settings.raster, &color, &surfaces)?;
        Ok((surfaces, color))
    };
    let (surfaces, color) = if keeps_masks { draw(frame)? } else { reuse::or_draw(frame, draw)? };
    let colors = resolve::chosen(frame, &frame.settings.resolve, &color, surfaces.mask.as_ref())?;
    Ok(Drawn { surfaces, colors, show: Show::Lit })
}
