//! Framebuffers, which are made once for each set of targets.

use glow::HasContext;

use super::context::{Attachment, Gl};
use super::error::{GpuError, Result};
use super::pass::Targets;
use super::texture::{Holds, Shape, Texture};

pub fn framebuffer(gl: &Gl, targets: &Targets) -> Result<glow::Framebuffer> {
    let attach = |point, texture: &Texture| Attachment {
        point,
        texture: texture.raw(),
        layer: matches!(texture.desc().shape, Shape::Layers(_)).then_some(targets.layer),
    };
    let colors = (glow::COLOR_ATTACHMENT0..).zip(&targets.colors);
    let depth = targets.depth_stencil.iter().map(|texture| match texture.desc().format.holds() {
        Holds::DepthStencil => attach(glow::DEPTH_STENCIL_ATTACHMENT, texture),
        Holds::Stencil => attach(glow::STENCIL_ATTACHMENT, texture),
        _ => attach(glow::DEPTH_ATTACHMENT, texture),
    });
    let key: Vec<_> = (colors.clone())
        .filter_map(|(point, texture)| Some(attach(point, texture.as_ref()?)))
        .chain(depth)
        .collect();
    if let Some(&known) = gl.framebuffers.borrow().get(&key) {
        return Ok(known);
    }
    let outputs: Vec<_> =
        colors.map(|(point, t)| if t.is_some() { point } else { glow::NONE }).collect();
    // SAFETY: the context is current, the textures are alive, and glow passes the slice's length.
    unsafe {
        let raw = gl.create_named_framebuffer().map_err(|why| gl.refusal(why))?;
        for &Attachment { point, texture, layer } in &key {
            match layer {
                Some(n) => {
                    gl.named_framebuffer_texture_layer(Some(raw), point, Some(texture), 0, n as i32)
                }
                None => gl.named_framebuffer_texture(Some(raw), point, Some(texture), 0),
            }
        }
        gl.named_framebuffer_draw_buffers(Some(raw), &outputs);
        gl.named_framebuffer_read_buffer(Some(raw), outputs.first().copied().unwrap_or(glow::NONE));
        let status = gl.check_named_framebuffer_status(Some(raw), glow::FRAMEBUFFER);
        if status != glow::FRAMEBUFFER_COMPLETE {
            gl.delete_framebuffer(raw);
            return Err(GpuError::Driver(format!(
                "cannot draw to {targets:?} (status {status:#x})"
            )));
        }
        gl.framebuffers.borrow_mut().insert(key, raw);
        Ok(raw)
    }
}

/// Binds a framebuffer of `targets`, with the viewport over all of it.
pub fn bind_targets(gl: &Gl, targets: &Targets) -> Result<()> {
    let Some(first) = targets.textures().next() else { return Ok(()) };
    let [width, height] = first.desc().size;
    let raw = framebuffer(gl, targets)?;
    // SAFETY: the context is current, and the framebuffer is alive.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(raw));
        gl.viewport(0, 0, width as i32, height as i32);
    }
    Ok(())
}
