//! Forward shading of everything but the glass.

use super::{sky, solids, surfaces};
use crate::gpu::{Compare, Format, StencilTest, Texture};
use crate::render::error::Result;
use crate::render::frame::{GeometryPass, Keep, Prepass, Recorder, SHADES, Surfaces};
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
    let mut pass = GeometryPass { tests, tallies: vec![SHADES], ..pass };
    // Where only the colours are needed, a full pre-pass saves shading, unless triangles are so
    // small that drawing them twice costs more. The stencil test gives a depth tie to the first
    // surface, as `GL_LESS` would. That fails for cut-outs, which would claim the sample and
    // then discard.
    let pixels: u32 = frame.plan.size.iter().product();
    let triangles: usize = pass.draws.items.iter().map(|item| item.triangles.len()).sum();
    let is_coarse = frame.plan.samples == 1 && triangles < pixels as usize / 16;
    if (frame.settled.is_some() || frame.is_scratch && is_coarse) && !pass.draws.has_cutouts() {
        (pass.prepass, pass.stencil) =
            (Prepass::Everything, Some(StencilTest::counting(Compare::Equal)));
    }
    solids::draw(frame, raster, pass)?;
    let color = sky::fill(frame, &surfaces)?;
    Ok((surfaces, color))
}
