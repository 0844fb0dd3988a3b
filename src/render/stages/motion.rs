//! Motion vectors, for temporal AA.

use glam::Mat4;

use crate::gpu::{Clear, Compare, DepthTest, Format, Shader, Source, State, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Recorder, Stage};
use crate::render::scene::GpuScene;

/// For each sample of `depth` whose surface has moved since the pose `before`, the step to where it
/// was. `None` if nothing has. `to_clip` has this frame's camera and that one's, without jitter.
pub fn draw(
    frame: &mut Recorder,
    depth: &Texture,
    before: &GpuScene,
    to_clip: [Mat4; 2],
) -> Result<Option<Texture>> {
    let Some(moved) = frame.scene.moved_since(frame.gpu, before)? else { return Ok(None) };
    let motion = frame.per_sample(Format::Rgba16F)?;
    let shader = Shader::new(Source::File("post/motion.vert"), Source::File("post/motion.frag"));
    let targets = Targets::new(&[Some(&motion)], Some(depth));
    // `GL_EQUAL` finds the samples that each surface kept, so cut-outs need no alpha test here.
    let state = State { depth: Some(DepthTest::read_only(Compare::Equal)), ..State::default() };
    let pass = (frame.pass("motion vectors", shader, targets, moved.work()))
        .input("uSteadyToClip", to_clip[0])
        .input("uSteadyToClipBefore", to_clip[1])
        .clear(Clear::Colors([0.0; 4]))
        .state(state);
    frame.run(Stage::Resolve, pass)?;
    Ok(Some(motion))
}
