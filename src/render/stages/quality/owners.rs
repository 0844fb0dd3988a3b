//! Passes that find what each sample shows, for `quality/seen.glsl` and for the costs.

use crate::gpu::{Blend, Clear, Compare, DepthTest, Format, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{GeometryPass, Keep, Recorder, Replay, Stage, Surfaces};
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
pub fn lit(frame: &mut Recorder) -> Result<Surfaces> {
    lights::switch_on(frame)?;
    let surfaces = surfaces::cleared(frame, Some(Format::Rgba16F), OWNERS, None)?;
    let pass = solids::pass(frame, "forward shading", "forward/forward.frag", &surfaces)?;
    solids::draw(frame, GeometryPass { tests: Tests::Early, ..pass })?;
    let color = sky::fill(frame, &surfaces)?;
    glass::blend_sorted(frame, &color, &surfaces)?;
    Ok(surfaces)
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

/// Adds this frame's cut-outs to `outlines`, which has a pixel for `scale` of its own each way.
pub fn mark_outlines(
    frame: &mut Recorder,
    drawn: &Surfaces,
    outlines: &Texture,
    scale: u32,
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
    let pass = pass.input("uOutlines", outlines).input("uScale", scale as i32);
    frame.run_geometry(Stage::Analysis, pass, Replay::Prepass)
}
