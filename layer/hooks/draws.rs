//! Draws, clears and blits. Each is recorded, and then made as the program asked.

use super::lists::{self, Piece};
use super::{array, hooks};
use crate::control;
use crate::gl::{self, names::*};
use crate::record::{Call, ClearValues};

hooks! {
    glDrawArrays glDrawArraysEXT glDrawElements glDrawRangeElements glDrawRangeElementsEXT
    glDrawElementsBaseVertex glDrawElementsBaseVertexEXT glDrawElementsBaseVertexOES
    glDrawRangeElementsBaseVertex glDrawRangeElementsBaseVertexEXT glDrawRangeElementsBaseVertexOES
    glDrawTransformFeedback glDrawTransformFeedbackStream (mode: u32, a, b, c, d, e, f) |call| {
        draw(NAME, mode, Some(1), call)
    }
    glDrawTransformFeedbackInstanced (mode: u32, a, instances: u32) |call| {
        draw(NAME, mode, Some(instances), call)
    }
    glDrawArraysInstanced glDrawArraysInstancedARB glDrawArraysInstancedEXT glDrawArraysInstancedNV
    glDrawArraysInstancedANGLE glDrawArraysInstancedBaseInstance
    glDrawArraysInstancedBaseInstanceEXT glDrawTransformFeedbackStreamInstanced
    (mode: u32, a, b, instances: u32, c) |call| {
        draw(NAME, mode, Some(instances), call)
    }
    glDrawElementsInstanced glDrawElementsInstancedARB glDrawElementsInstancedEXT
    glDrawElementsInstancedNV glDrawElementsInstancedANGLE glDrawElementsInstancedBaseVertex
    glDrawElementsInstancedBaseVertexEXT glDrawElementsInstancedBaseVertexOES
    glDrawElementsInstancedBaseInstance glDrawElementsInstancedBaseInstanceEXT
    glDrawElementsInstancedBaseVertexBaseInstance glDrawElementsInstancedBaseVertexBaseInstanceEXT
    (mode: u32, a, b, c, instances: u32, d, e) |call| {
        draw(NAME, mode, Some(instances), call)
    }
    glDrawArraysIndirect glDrawElementsIndirect glMultiDrawArrays glMultiDrawArraysEXT
    glMultiDrawElements glMultiDrawElementsEXT glMultiDrawElementsBaseVertex
    glMultiDrawElementsBaseVertexEXT glMultiDrawArraysIndirect glMultiDrawArraysIndirectEXT
    glMultiDrawArraysIndirectAMD glMultiDrawElementsIndirect glMultiDrawElementsIndirectEXT
    glMultiDrawElementsIndirectAMD glMultiDrawArraysIndirectCount glMultiDrawArraysIndirectCountARB
    glMultiDrawElementsIndirectCount glMultiDrawElementsIndirectCountARB
    (mode: u32, a, b, c, d, e) |call| {
        draw(NAME, mode, None, call)
    }
    glRectf glRectd glRecti glRects glRectfv glRectdv glRectiv glRectsv
    (a, b, c, d, x0: f64, y0: f64, x1: f64, y1: f64) |call| {
        draw(NAME, GL_POLYGON, Some(1), call)
    }

    glDrawPixels (width: u32, height: u32, a, b, c) |call| {
        pixels(NAME, width.max(height), call)
    }
    glCopyPixels (x, y, width: u32, height: u32, kind) |call| {
        pixels(NAME, width.max(height), call)
    }
    glBitmap (width: u32, height: u32, x: f32, y: f32, across: f32, up: f32, bits) |call| {
        let offset = if width == 0 { 0 } else { x.abs().max(y.abs()).ceil() as u32 };
        pixels(NAME, width.max(height).saturating_add(offset), call)
    }
    glAccum glEvalMesh1 glEvalMesh2 glDrawMeshTasksNV glDrawMeshTasksIndirectNV
    glMultiDrawMeshTasksIndirectNV glDrawMeshTasksEXT glDrawMeshTasksIndirectEXT
    glMultiDrawMeshTasksIndirectEXT (a, b, c, d, e, value: f64) |call| {
        if !lists::start(Piece::Opaque(NAME)) {
            control::record(|recorder| recorder.opaque(NAME));
        }
        call()
    }

    glClear (mask: u32) |call| {
        if !lists::start(Piece::Clear(mask)) {
            control::record(|recorder| recorder.clear(ClearValues::current(mask)));
        }
        call()
    }
    glClearBufferfv glClearBufferiv glClearBufferuiv (buffer: u32, index: u32, value: *const u32)
    |call| {
        // SAFETY: as the program promises the driver.
        control::record(|recorder| recorder.clear(unsafe { cleared(buffer, index, value) }));
        call()
    }
    glClearNamedFramebufferfv glClearNamedFramebufferiv glClearNamedFramebufferuiv
    (framebuffer: u32, buffer: u32, index: u32, value: *const u32) |call| {
        control::record(|recorder| {
            let _bound = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
            // SAFETY: as the program promises the driver.
            recorder.clear(unsafe { cleared(buffer, index, value) })
        });
        call()
    }
    glClearBufferfi (buffer, index, depth: f32, stencil: u32) |call| {
        control::record(|recorder| recorder.clear(both(depth, stencil)));
        call()
    }
    glClearNamedFramebufferfi (framebuffer: u32, buffer, index, depth: f32, stencil: u32) |call| {
        control::record(|recorder| {
            let _bound = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
            recorder.clear(both(depth, stencil))
        });
        call()
    }

    glBlitFramebuffer glBlitFramebufferEXT glBlitFramebufferNV glBlitFramebufferANGLE
    (a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, mask: u32, filter: u32)
    |call| {
        control::record(|recorder| recorder.blit([a, b, c, d], [e, f, g, h], mask, filter));
        call()
    }
    glBlitNamedFramebuffer (
        from: u32, to: u32, a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32,
        mask: u32, filter: u32
    ) |call| {
        control::record(|recorder| {
            let _from = gl::bind_framebuffer(GL_READ_FRAMEBUFFER, from);
            let _to = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, to);
            recorder.blit([a, b, c, d], [e, f, g, h], mask, filter)
        });
        call()
    }

    glDispatchCompute glDispatchComputeIndirect glDispatchComputeGroupSizeARB (a, b, c, d, e, f)
    |call| {
        control::record(|recorder| recorder.dispatch());
        call()
    }
}

#[inline]
fn draw(name: &'static str, mode: u32, instances: Option<u32>, call: impl Fn()) {
    if !lists::start(Piece::Draw(mode)) {
        control::record(|recorder| recorder.draw(&Call { name, mode, instances, run: &call }));
    }
    call();
}

/// Records a bitmap or a rectangle of pixels. A call with a `reach` of 0 only moves the raster position.
fn pixels(name: &'static str, reach: u32, call: impl Fn()) {
    if !lists::start(if reach > 0 { Piece::Pixels(name, reach) } else { Piece::State }) && reach > 0
    {
        control::record(|recorder| recorder.pixels(name, reach, &call));
    }
    call();
}

/// # Safety
/// `value` points to four words for a colour, and otherwise to one.
unsafe fn cleared(buffer: u32, index: u32, value: *const u32) -> ClearValues {
    // SAFETY: the caller's promise.
    let words = unsafe { array(value, if buffer == GL_COLOR { 4 } else { 1 }) };
    ClearValues {
        color: words.try_into().ok().map(|words| (Some(index), words)),
        depth: words.first().filter(|_| buffer == GL_DEPTH).map(|&word| f32::from_bits(word)),
        stencil: words.first().filter(|_| buffer == GL_STENCIL).copied(),
    }
}

fn both(depth: f32, stencil: u32) -> ClearValues {
    ClearValues { color: None, depth: Some(depth), stencil: Some(stencil) }
}
