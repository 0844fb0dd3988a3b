//! Forward shading of everything but the glass.

use super::{sky, solids, surfaces};
use crate::gpu::{Format, Texture};
use crate::render::error::Result;
use crate::render::frame::{GeometryPass, Keep, Recorder, SHADES, Surfaces};
use crate::settings::{Raster, Tests};

/// The lights must be on. Gives the samples' colour too, with the sky in it.
pub fn opaque(
    frame: &mut Recorder,
    raster: &Raster,
    keep_masks: bool,
) -> Result<(Surfaces, Texture)> {
    let keep = Keep { mask: keep_masks, owner: frame.keeps_owners };
    let surfaces = surfaces::cleared(frame, Some(Format::Rgba16F), keep, None)?;
    let pass = solids::pass(frame, raster, "forward shading", "forward/forward.frag", &surfaces)?;
    let tests = if keep_masks { pass.tests } else { Tests::Early };
    solids::draw(frame, raster, GeometryPass { tests, tallies: vec![SHADES], ..pass })?;
    let color = sky::fill(frame, &surfaces)?;
    Ok((surfaces, color))
}
