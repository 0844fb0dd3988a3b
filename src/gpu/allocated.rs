//! A texture of any target, as users' shaders and captured frames both need.

use std::rc::Rc;

use glow::HasContext;

use super::buffer::Buffer;
use super::context::Gl;
use super::error::Result;

/// In OpenGL's own constants.
pub(super) struct Storage {
    pub target: u32,
    pub format: u32,
    /// The width, the height, and the slices, layers or faces.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    /// What a buffer texture's texels are in.
    pub buffer: Option<Buffer>,
}

pub(super) struct Allocated<Desc> {
    pub gl: Rc<Gl>,
    pub raw: glow::Texture,
    pub desc: Desc,
    pub buffer: Option<Buffer>,
}

impl<Desc> Drop for Allocated<Desc> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and this is the last handle.
        unsafe { self.gl.delete_texture(self.raw) }
    }
}

impl<Desc> Allocated<Desc> {
    /// The caller sets the parameters, and then checks for GL's errors.
    pub fn new(gl: &Rc<Gl>, storage: Storage, desc: Desc) -> Result<Self> {
        let Storage { target, format, size, levels, samples, buffer } = storage;
        let ([w, h, depth], levels, samples) =
            (size.map(|n| n as i32), levels as i32, samples as i32);
        // SAFETY: the context is current, and no call passes a pointer.
        unsafe {
            let raw = gl.create_named_texture(target).map_err(|why| gl.refusal(why))?;
            let (name, extra) = (raw.0.get(), &gl.extra);
            match (target, &buffer) {
                (_, Some(buffer)) => (extra.texture_buffer)(name, format, buffer.raw().0.get()),
                (glow::TEXTURE_1D, _) => (extra.texture_storage_1d)(name, levels, format, w),
                (glow::TEXTURE_1D_ARRAY, _) => gl.texture_storage_2d(raw, levels, format, w, depth),
                (glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_CUBE_MAP, _) => {
                    gl.texture_storage_2d(raw, levels, format, w, h)
                }
                (glow::TEXTURE_2D_MULTISAMPLE, _) => {
                    (extra.texture_storage_multisample)(name, samples, format, w, h, 1)
                }
                (glow::TEXTURE_2D_MULTISAMPLE_ARRAY, _) => {
                    (extra.texture_storage_multisample_3d)(name, samples, format, w, h, depth, 1)
                }
                _ => gl.texture_storage_3d(raw, levels, format, w, h, depth),
            }
            Ok(Allocated { gl: gl.clone(), raw, desc, buffer })
        }
    }
}
