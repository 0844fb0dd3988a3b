//! The sky, behind everything.

use crate::gpu::{Compare, DepthTest, State, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Recorder, Stage, Surfaces};

/// Fills the rest of the surfaces' colour, and gives it.
pub fn fill(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Texture> {
    let color = surfaces.color().clone();
    let targets = Targets::new(&[Some(&color)], Some(&surfaces.depth_stencil));
    let mut at_far_plane = State::with_depth(DepthTest::read_only(Compare::LessEqual));
    at_far_plane.scissor = frame.settled.as_ref().map(|settled| settled.wanted);
    frame.run(
        Stage::Sky,
        frame.screen_pass("sky", "forward/sky.frag", targets).state(at_far_plane),
    )?;
    Ok(color)
}
