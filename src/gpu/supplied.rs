//! Textures for the samplers and images of a user's shader, which may be of any shape and format.

use std::fmt;
use std::rc::Rc;

use glow::HasContext;

use super::allocated::Allocated;
use super::types::{Dimension, Opaque, Scalar};

/// A texel format, by the layout qualifier that an image declares it with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelFormat {
    pub name: &'static str,
    pub(super) gl: u32,
    pub bytes: u32,
}

macro_rules! formats {
    ($($bytes:literal: $($name:literal $gl:ident)*;)*) => {
        &[$($(TexelFormat { name: $name, gl: glow::$gl, bytes: $bytes },)*)*]
    };
}

/// Table 8.27 of the OpenGL 4.5 specification.
const FORMATS: &[TexelFormat] = formats! {
    16: "rgba32f" RGBA32F "rgba32i" RGBA32I "rgba32ui" RGBA32UI;
    8: "rgba16f" RGBA16F "rgba16i" RGBA16I "rgba16ui" RGBA16UI "rgba16" RGBA16
        "rgba16_snorm" RGBA16_SNORM "rg32f" RG32F "rg32i" RG32I "rg32ui" RG32UI;
    4: "rgba8" RGBA8 "rgba8i" RGBA8I "rgba8ui" RGBA8UI "rgba8_snorm" RGBA8_SNORM "rg16f" RG16F
        "rg16i" RG16I "rg16ui" RG16UI "rg16" RG16 "rg16_snorm" RG16_SNORM "r32f" R32F "r32i" R32I
        "r32ui" R32UI "r11f_g11f_b10f" R11F_G11F_B10F "rgb10_a2" RGB10_A2 "rgb10_a2ui" RGB10_A2UI;
    2: "rg8" RG8 "rg8i" RG8I "rg8ui" RG8UI "rg8_snorm" RG8_SNORM "r16f" R16F "r16i" R16I
        "r16ui" R16UI "r16" R16 "r16_snorm" R16_SNORM;
    1: "r8" R8 "r8i" R8I "r8ui" R8UI "r8_snorm" R8_SNORM;
};

impl TexelFormat {
    pub const DEPTH: Self = Self { name: "depth", gl: glow::DEPTH_COMPONENT32F, bytes: 4 };
    pub const HALF: Self = Self { name: "rgba16f", gl: glow::RGBA16F, bytes: 8 };

    pub fn named(qualifier: &str) -> Option<Self> {
        FORMATS.iter().copied().find(|format| format.name == qualifier)
    }

    /// Four channels of 32 bits.
    pub fn widest(scalar: Scalar) -> Self {
        FORMATS[scalar as usize % 3]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SuppliedDesc {
    pub kind: Opaque,
    pub format: TexelFormat,
    /// The width, the height, and the slices, layers or faces. A buffer has only a width.
    pub size: [u32; 3],
    pub samples: u32,
}

impl SuppliedDesc {
    pub fn bytes(&self) -> u64 {
        self.size.into_iter().chain([self.samples, self.format.bytes]).map(u64::from).product()
    }
}

/// A shared handle; the texture is deleted with the last one.
#[derive(Clone)]
pub struct Supplied(pub(super) Rc<Allocated<SuppliedDesc>>);

impl fmt::Debug for Supplied {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let SuppliedDesc { kind, format, size: [width, height, depth], .. } = self.0.desc;
        write!(f, "a {} texture, {}, {width}x{height}x{depth}", kind.target().1, format.name)
    }
}

impl Supplied {
    pub(super) fn bind(&self, unit: u32) {
        let Allocated { gl, raw, desc, .. } = &*self.0;
        // SAFETY: the context is current, and the texture is alive.
        unsafe {
            match desc.kind.is_image {
                true => gl.bind_image_texture(
                    unit,
                    Some(*raw),
                    0,
                    true,
                    0,
                    glow::READ_WRITE,
                    desc.format.gl,
                ),
                false => gl.bind_texture_unit(unit, Some(*raw)),
            }
        }
    }

    /// Sets every texel. A depth texture takes the first channel.
    pub fn fill(&self, value: [f32; 4]) {
        let Allocated { gl, raw, desc, buffer } = &*self.0;
        let (layout, kind, words) = match desc.kind.scalar {
            _ if desc.kind.is_shadow => {
                (glow::DEPTH_COMPONENT, glow::FLOAT, value.map(f32::to_bits))
            }
            Scalar::Float => (glow::RGBA, glow::FLOAT, value.map(f32::to_bits)),
            _ => (glow::RGBA_INTEGER, glow::UNSIGNED_INT, value.map(|channel| channel as u32)),
        };
        let texel = words.as_ptr().cast();
        // SAFETY: the context is current, and `words` holds one texel of that layout and kind.
        unsafe {
            match buffer {
                Some(buffer) if value == [0.0; 4] => buffer.zero(buffer.bytes()),
                Some(buffer) => {
                    let (name, bytes) = (buffer.raw().0.get(), desc.bytes() as isize);
                    (gl.extra.clear_buffer)(name, desc.format.gl, 0, bytes, layout, kind, texel);
                }
                None => (gl.extra.clear_texture)(raw.0.get(), 0, layout, kind, texel),
            }
        }
    }

    pub(super) fn set_filter(&self, repeats: bool) {
        let Allocated { gl, raw, desc, .. } = &*self.0;
        if matches!(desc.kind.dimension, Dimension::Buffer | Dimension::Multisample) {
            return;
        }
        let filter = if desc.kind.scalar.is_whole() { glow::NEAREST } else { glow::LINEAR };
        let wrap = if repeats { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
        let compare = if desc.kind.is_shadow { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
        for (name, value) in [
            (glow::TEXTURE_MIN_FILTER, filter),
            (glow::TEXTURE_MAG_FILTER, filter),
            (glow::TEXTURE_WRAP_S, wrap),
            (glow::TEXTURE_WRAP_T, wrap),
            (glow::TEXTURE_COMPARE_MODE, compare),
        ] {
            // SAFETY: the context is current, and the texture is alive.
            unsafe { gl.texture_parameter_i32(*raw, name, value as i32) };
        }
    }
}
