//! The textures of a captured frame: any target, format and swizzle.

use std::fmt;
use std::rc::Rc;

use glow::HasContext;

use super::allocated::Allocated;
use super::texture::Texture;
use crate::capture::state::{GlEnum, Swizzle, TextureTarget};

#[derive(Clone, Copy, Debug)]
pub struct StoredDesc {
    pub target: TextureTarget,
    /// A sized internal format.
    pub format: u32,
    /// The width, the height, and the slices, layers or faces.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    pub swizzle: [Swizzle; 4],
    pub reads_stencil: bool,
}

/// A shared handle; the texture is deleted with the last one.
#[derive(Clone)]
pub struct Stored(pub(super) Rc<Allocated<StoredDesc>>);

impl fmt::Debug for Stored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let StoredDesc { target, format, size: [width, height, depth], .. } = self.0.desc;
        write!(f, "a {} of format {format:#X}, {width}x{height}x{depth}", target.gl_name())
    }
}

/// One level of one layer.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub level: u32,
    pub layer: u32,
}

impl Stored {
    pub(super) fn raw(&self) -> glow::Texture {
        self.0.raw
    }

    /// `from` must have the place's size, and the texture's format and samples.
    pub(super) fn copy_in(&self, from: &Texture, Place { level, layer }: Place) {
        let Allocated { gl, raw, desc, .. } = &*self.0;
        let source =
            if from.desc().samples() > 1 { glow::TEXTURE_2D_MULTISAMPLE } else { glow::TEXTURE_2D };
        let ([w, h], target) = (from.desc().size.map(|n| n as i32), desc.target.gl());
        let (from, level, z) = (from.raw(), level as i32, layer as i32);
        // SAFETY: the context is current, both textures are alive, and GL checks the regions.
        unsafe {
            gl.copy_image_sub_data(from, source, 0, 0, 0, 0, *raw, target, level, 0, 0, z, w, h, 1)
        }
    }

    pub(super) fn generate_mipmaps(&self) {
        // SAFETY: the context is current.
        unsafe { self.0.gl.generate_texture_mipmap(self.raw()) }
    }
}
