//! Passes that find what each sample shows, for `quality/seen.glsl` and for the costs.

use crate::gpu::{Blend, Clear, Compare, DepthTest, Format, Rect, Samples, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Colors, GeometryPass, Keep, Recorder, Replay, Stage, Surfaces};
use crate::render::stages::{glass, lights, sky, solids, surfaces};
use crate::settings::Tests;

const OWNERS: Keep = Keep { mask: false, owner: true };

/// The solids' triangles, under the user's raster rules.
pub fn unlit(frame: &mut Recorder) -> Result<Surfaces> {
    let surfaces = surfaces::cleared(frame, None, OWNERS, None)?;
    let pass = solids::pass(frame, "owners", "visibility/store.frag", &surfaces)?;
    solids::draw(frame, GeometryPass { tests: Tests::Early, ..pass })?;
    Ok(surfaces)
}

/// With their forward-shaded colours, and the glass over them.
pub fn lit(frame: &mut Recorder) -> Result<(Surfaces, Colors)> {
    lights::switch_on(frame)?;
    let surfaces = surfaces::cleared(frame, Some(Format::Rgba16F), OWNERS, None)?;
    let pass = solids::pass(frame, "forward shading", "forward/forward.frag", &surfaces)?;
    solids::draw(frame, GeometryPass { tests: Tests::Early, ..pass })?;
    let color = sky::fill(frame, &surfaces)?;
    glass::blend_sorted(frame, &color, &surfaces)?;
    Ok((surfaces, Colors::light(color, None)))
}

/// Whether each pixel of a single-sample frame holds anything but the backdrop.
pub fn covered(frame: &mut Recorder) -> Result<Samples<bool>> {
    let (surfaces, whole) = (unlit(frame)?, Rect::whole(frame.plan.size));
    let mut owners = frame.gpu.read_uint(surfaces.owner(), whole)?;
    if let Some([_, nearest]) = panes(frame, &surfaces)? {
        let panes = frame.gpu.read_uint(&nearest, whole)?.values;
        owners.values.iter_mut().zip(panes).for_each(|(owner, pane)| *owner |= pane);
    }
    Ok(owners.map(|owner| owner != 0))
}

/// The two images of `quality/panes.frag`, if the scene has glass.
pub fn panes(frame: &mut Recorder, behind: &Surfaces) -> Result<Option<[Texture; 2]>> {
    let scene = frame.scene.clone();
    let mut items =
        scene.nearest_first(scene.items().filter(|item| scene.is_glass(item)), &frame.camera);
    if items.is_empty() {
        return Ok(None);
    }
    items.reverse();
    let images = [frame.per_sample(Format::Rgba16F)?, frame.per_sample(Format::R32Ui)?];
    let targets = Targets::new(&images.each_ref().map(Some), Some(&behind.depth_stencil));
    let pass = glass::pass("panes", "quality/panes.frag", &scene.draws(frame.gpu, items)?, targets);
    let pass = GeometryPass { blend: Some(Blend::OVER), tallies: vec![], ..pass };
    frame.run_geometry(Stage::Analysis, pass.clear(Clear::Colors([0.0; 4])), Replay::Glass)?;
    Ok(Some(images))
}

/// Adds this frame's cut-outs to `outlines`.
pub fn mark_outlines(
    frame: &mut Recorder,
    drawn: &Surfaces,
    outlines: &Texture,
) -> Result<()> {
    let draws = frame.scene.solid(frame.gpu)?;
    if !draws.has_cutouts() {
        return Ok(());
    }
    let targets = Targets::new(&[], Some(&drawn.depth_stencil));
    let pass = GeometryPass {
        cutouts_only: true,
        tests: Tests::Early,
        depth: Some(DepthTest::read_only(Compare::LessEqual)),
        ..GeometryPass::onto("outlines", "quality/outlines.frag", &draws, targets)
    };
    let pass = pass.input("uOutlines", outlines);
    frame.run_geometry(Stage::Analysis, pass, Replay::Prepass)
}
