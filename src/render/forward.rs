//! The shaded view: forward MSAA. Other views borrow its sky, its opaque pass and its glass.

use std::rc::Rc;

use super::build::{Build, Drawn, SHADES};
use super::display::Show;
use super::surfaces::{Keep, Prepass, Surfaces};
use super::transparency::LAYERS;
use super::{Draws, Replay, Result, Stage};
use crate::gpu::{Blend, Compare, DepthTest, Format, State, Targets, Texture};
use crate::settings::{ResolveFilter, Tests};

pub const BEHIND_OPAQUE: DepthTest = DepthTest::read_only(Compare::Less);

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let needs_masks = build.settings.resolve.filter == ResolveFilter::MaskedBox;
    let (surfaces, color) = opaque(build, needs_masks || build.detail > super::Detail::Bare)?;
    sorted_glass(build, &color, &surfaces)?;
    let colors = build.resolve(&color, surfaces.mask.as_ref())?;
    Ok(Drawn { surfaces, colors, show: Show::Lit })
}

/// Lights everything but the glass, and gives the samples' colour too.
pub fn opaque(build: &mut Build, keep_masks: bool) -> Result<(Surfaces, Texture)> {
    build.switch_lights_on()?;
    let draws = build.scene.solid(build.gpu)?;
    let keep = Keep { mask: keep_masks, owner: keep_masks && build.emulates_masks() };
    let mut surfaces = build.surfaces(Some(Format::Rgba16F), keep, None)?;
    let pass = build.surface_pass("forward shading", "forward/forward.frag", &draws, &surfaces);
    let pass = build
        .with_tests(pass, if keep_masks { build.tests_or(Tests::Early) } else { Tests::Early });
    let pass = build.counting(pass, &[SHADES])?;
    build.draw_surfaces(pass, &draws, Prepass::Cutouts)?;
    build.derive_masks(&mut surfaces)?;
    let color = sky(build, &surfaces)?;
    Ok((surfaces, color))
}

/// Fills the rest of the surfaces' colour, and gives it.
pub fn sky(build: &mut Build, surfaces: &Surfaces) -> Result<Texture> {
    let color = surfaces.color().clone();
    let targets = Targets::new(&[Some(&color)], Some(&surfaces.depth_stencil));
    let at_far_plane = State::with_depth(DepthTest::read_only(Compare::LessEqual));
    build.run(
        Stage::Sky,
        build.screen_pass("sky", "forward/sky.frag", targets).state(at_far_plane),
    )?;
    Ok(color)
}

/// Blends the glass as most engines do: object by object, from the back.
pub fn sorted_glass(build: &mut Build, color: &Texture, surfaces: &Surfaces) -> Result<()> {
    let scene = build.scene;
    let mut items =
        scene.nearest_first(scene.items().filter(|item| scene.is_glass(item)), &build.camera);
    if items.is_empty() {
        return Ok(());
    }
    items.reverse();
    blend_glass(build, &scene.draws(build.gpu, items)?, color, surfaces)
}

pub fn blend_glass(
    build: &mut Build,
    draws: &Rc<Draws>,
    color: &Texture,
    surfaces: &Surfaces,
) -> Result<()> {
    let targets = Targets::new(&[Some(color)], Some(&surfaces.depth_stencil));
    let pass = build
        .scene_pass("blend glass", "forward/forward.frag", draws, targets)
        .flag("BLENDED")
        .flag("EARLY_TESTS")
        .state(State { blend: Some(Blend::Over), ..State::with_depth(BEHIND_OPAQUE) });
    let pass = build.counting(pass, &[SHADES, LAYERS])?;
    build.run_step(Stage::Transparency, pass, Replay::Glass(draws.clone()))
}
