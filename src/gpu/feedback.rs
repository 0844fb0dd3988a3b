//! Reading what a vertex stage gives, by transform feedback.

use glow::HasContext;

use super::buffer::Buffer;
use super::device::Gpu;
use super::error::Result;
use super::framebuffer::bind_targets;
use super::pass::Pass;
use crate::capture::state::{GlEnum, Primitive};

impl Gpu {
    /// Runs passes with no rasterising, and reads them with one wait. Each draws `vertices` vertices of
    /// one kind of primitive, and has a `uvec4` at `xfb_offset` 0 as all that it feeds back.
    pub fn feed_back(
        &self,
        passes: &[Pass],
        primitive: Primitive,
        vertices: usize,
    ) -> Result<Vec<[u32; 4]>> {
        let each = vertices * size_of::<[u32; 4]>();
        let buffer = self.storage(passes.len() * each)?;
        for (index, pass) in passes.iter().enumerate() {
            self.feed_into(pass, primitive, &buffer, [index * each, each])?;
        }
        self.check().map(|()| buffer.read(0..passes.len() * vertices))
    }

    fn feed_into(
        &self,
        pass: &Pass,
        primitive: Primitive,
        buffer: &Buffer,
        range: [usize; 2],
    ) -> Result<()> {
        let (gl, program, [start, bytes]) =
            (&self.gl, self.program(&pass.shader)?, range.map(|n| n as i32));
        bind_targets(gl, &pass.targets)?;
        program.bind(&pass.inputs)?;
        // SAFETY: the context is current, and GL holds the range and the draws to the buffer's size.
        unsafe {
            gl.bind_buffer_range(
                glow::TRANSFORM_FEEDBACK_BUFFER,
                0,
                Some(buffer.raw()),
                start,
                bytes,
            );
            gl.enable(glow::RASTERIZER_DISCARD);
            gl.begin_transform_feedback(primitive.gl());
            self.launch(pass, program.set_switch(&pass.inputs));
            gl.end_transform_feedback();
            gl.disable(glow::RASTERIZER_DISCARD);
            gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, None);
        }
        Ok(())
    }
}
