//! Drawing the scene's solid surfaces, with the masks that a view asks for.

use super::post_depth;
use crate::gpu::{Clear, Format, Pass, Targets, Work};
use crate::render::error::Result;
use crate::render::frame::{GeometryPass, Keep, Recorder, Replay, Stage, Surfaces};

/// The clear colour. It shows in a view with no sky, and where depth was written but not colour.
const UNPAINTED: [f32; 4] = [0.035, 0.045, 0.07, 1.0];

/// For the views in which a sample has one owner, and so no place for blending.
pub fn note_solid_glass(frame: &mut Recorder) {
    if frame.scene.has_glass() {
        frame
            .note("This view draws blended materials as solid; the transparency view blends them.");
    }
}

/// New targets, cleared.
pub fn cleared(
    frame: &mut Recorder,
    color: Option<Format>,
    keep: Keep,
    stencil: Option<u8>,
) -> Result<Surfaces> {
    cleared_to(frame, UNPAINTED, color, keep, stencil)
}

pub fn cleared_to(
    frame: &mut Recorder,
    ground: [f32; 4],
    color: Option<Format>,
    keep: Keep,
    stencil: Option<u8>,
) -> Result<Surfaces> {
    let optional =
        |format: Option<Format>| format.map(|format| frame.per_sample(format)).transpose();
    let surfaces = Surfaces {
        color: optional(color)?,
        mask: optional(keep.mask.then_some(Format::for_mask(frame.plan.samples)))?,
        owner: optional(keep.owner.then_some(Format::Rg32Ui))?,
        depth_stencil: frame.per_sample(Format::Depth24Stencil8)?,
        uses_stencil: stencil.is_some(),
    };
    let clear = Pass::fixed("clear", frame.placed(surfaces.targets()), Work::Nothing)
        .clear(Clear::Colors(ground))
        .clear(Clear::DepthStencil(1.0, stencil.unwrap_or(0)));
    frame.run_step(Stage::Geometry, clear, Replay::Clear(stencil.unwrap_or(0)))?;
    if let Some(settled) = frame.settled.clone() {
        let depth = Targets::new(&[], Some(&surfaces.depth_stencil));
        frame.run(Stage::Geometry, Pass::fixed("skip", depth, Work::Resolve(settled.depth)))?;
    }
    Ok(surfaces)
}

pub fn draw(frame: &mut Recorder, pass: GeometryPass) -> Result<()> {
    draw_all(frame, &mut [pass])
}

/// Runs passes that share their targets, in order. Any inputs for emulated post-depth masks are
/// added to `passes`, so the caller can run them again.
pub fn draw_all(frame: &mut Recorder, passes: &mut [GeometryPass]) -> Result<()> {
    post_depth::emulate(frame, passes)?;
    passes
        .iter()
        .try_for_each(|pass| frame.run_geometry(Stage::Geometry, pass.clone(), Replay::Solid))
}
