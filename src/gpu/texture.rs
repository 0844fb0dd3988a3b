//! Owned textures.

use std::rc::Rc;

use glow::HasContext;

use super::context::Gl;
use super::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    R8,
    Rgba8,
    Srgba8,
    R16F,
    R32F,
    Rgba16F,
    Rgba32F,
    R8Ui,
    R16Ui,
    R32Ui,
    Rg32Ui,
    Rgba32Ui,
    Depth32F,
    Depth24Stencil8,
    /// One that only a captured program uses: see [`Gpu::format`].
    Other {
        internal: u32,
        bytes: u32,
        holds: Holds,
    },
}

/// What a format's texels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holds {
    /// Normalised integers.
    Fraction,
    Srgb,
    Float,
    Int,
    Uint,
    Depth,
    Stencil,
    DepthStencil,
}

impl Format {
    pub(super) const ALL: [Self; 14] = {
        use Format::*;
        [
            R8,
            Rgba8,
            Srgba8,
            R16F,
            R32F,
            Rgba16F,
            Rgba32F,
            R8Ui,
            R16Ui,
            R32Ui,
            Rg32Ui,
            Rgba32Ui,
            Depth32F,
            Depth24Stencil8,
        ]
    };

    /// The formats that views multisample. A sample count is offered only if all have it.
    pub const MULTISAMPLED: [Self; 8] = [
        Self::R16F,
        Self::Rgba16F,
        Self::R8Ui,
        Self::R16Ui,
        Self::R32Ui,
        Self::Rg32Ui,
        Self::Rgba32Ui,
        Self::Depth24Stencil8,
    ];

    /// The narrowest format that holds a mask of this many samples.
    pub fn for_mask(samples: u32) -> Self {
        match samples {
            ..=8 => Self::R8Ui,
            9..=16 => Self::R16Ui,
            _ => Self::R32Ui,
        }
    }

    /// GL's name for it, its enum, and its bytes per texel.
    fn facts(self) -> (&'static str, u32, u32) {
        match self {
            Self::R8 => ("GL_R8", glow::R8, 1),
            Self::Rgba8 => ("GL_RGBA8", glow::RGBA8, 4),
            Self::Srgba8 => ("GL_SRGB8_ALPHA8", glow::SRGB8_ALPHA8, 4),
            Self::R16F => ("GL_R16F", glow::R16F, 2),
            Self::R32F => ("GL_R32F", glow::R32F, 4),
            Self::Rgba16F => ("GL_RGBA16F", glow::RGBA16F, 8),
            Self::Rgba32F => ("GL_RGBA32F", glow::RGBA32F, 16),
            Self::R8Ui => ("GL_R8UI", glow::R8UI, 1),
            Self::R16Ui => ("GL_R16UI", glow::R16UI, 2),
            Self::R32Ui => ("GL_R32UI", glow::R32UI, 4),
            Self::Rg32Ui => ("GL_RG32UI", glow::RG32UI, 8),
            Self::Rgba32Ui => ("GL_RGBA32UI", glow::RGBA32UI, 16),
            Self::Depth32F => ("GL_DEPTH_COMPONENT32F", glow::DEPTH_COMPONENT32F, 4),
            Self::Depth24Stencil8 => ("GL_DEPTH24_STENCIL8", glow::DEPTH24_STENCIL8, 4),
            Self::Other { internal, bytes, .. } => ("the program's format", internal, bytes),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub(super) fn gl(self) -> u32 {
        self.facts().1
    }

    pub fn bytes(self) -> u32 {
        self.facts().2
    }

    pub fn holds(self) -> Holds {
        match self {
            Self::R8 | Self::Rgba8 => Holds::Fraction,
            Self::Srgba8 => Holds::Srgb,
            Self::R16F | Self::R32F | Self::Rgba16F | Self::Rgba32F => Holds::Float,
            Self::R8Ui | Self::R16Ui | Self::R32Ui | Self::Rg32Ui | Self::Rgba32Ui => Holds::Uint,
            Self::Depth32F => Holds::Depth,
            Self::Depth24Stencil8 => Holds::DepthStencil,
            Self::Other { holds, .. } => holds,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.holds(), Holds::Int | Holds::Uint)
    }

    pub fn has_depth(self) -> bool {
        matches!(self.holds(), Holds::Depth | Holds::DepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self.holds(), Holds::Stencil | Holds::DepthStencil)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Plain,
    Multisample(u32),
    Layers(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    /// Trilinear, with a full chain of mipmaps. Coordinates repeat.
    Mipmaps,
    /// Bilinear depth comparison, for `sampler2DShadow`.
    Shadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    pub format: Format,
    pub size: [u32; 2],
    pub shape: Shape,
    pub filter: Filter,
}

impl TextureDesc {
    /// A render target; a plain 2D texture for one sample.
    pub fn target(format: Format, size: [u32; 2], samples: u32) -> Self {
        let shape = if samples > 1 { Shape::Multisample(samples) } else { Shape::Plain };
        Self { format, size, shape, filter: Filter::Nearest }
    }

    pub fn samples(&self) -> u32 {
        if let Shape::Multisample(samples) = self.shape { samples } else { 1 }
    }

    /// The size of the first level, before any compression or padding by the driver.
    pub fn bytes(&self) -> u64 {
        let depth = match self.shape {
            Shape::Plain => 1,
            Shape::Multisample(n) | Shape::Layers(n) => n,
        };
        [self.size[0], self.size[1], depth, self.format.bytes()].map(u64::from).iter().product()
    }
}

struct OwnedTexture {
    gl: Rc<Gl>,
    raw: glow::Texture,
    desc: TextureDesc,
}

impl Drop for OwnedTexture {
    fn drop(&mut self) {
        let mut framebuffers = self.gl.framebuffers.borrow_mut();
        let using = framebuffers.extract_if(|key, _| key.iter().any(|a| a.texture == self.raw));
        // SAFETY: the context is current, and this is the last handle to each object.
        unsafe {
            using.for_each(|(_, framebuffer)| self.gl.delete_framebuffer(framebuffer));
            self.gl.delete_texture(self.raw);
        }
    }
}

/// A shared handle; the texture is deleted with the last one.
#[derive(Clone)]
pub struct Texture(Rc<OwnedTexture>);

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let TextureDesc { format, size: [width, height], shape, .. } = self.desc();
        write!(f, "{} {width}x{height}", format.name())?;
        match shape {
            Shape::Plain => Ok(()),
            Shape::Multisample(samples) => write!(f, ", {samples} samples"),
            Shape::Layers(layers) => write!(f, ", {layers} layers"),
        }
    }
}

impl Texture {
    pub(super) fn allocate(gl: &Rc<Gl>, desc: TextureDesc) -> Result<Self> {
        let target = match desc.shape {
            Shape::Plain => glow::TEXTURE_2D,
            Shape::Multisample(_) => glow::TEXTURE_2D_MULTISAMPLE,
            Shape::Layers(_) => glow::TEXTURE_2D_ARRAY,
        };
        let ([width, height], format) = (desc.size.map(|n| n as i32), desc.format.gl());
        let levels = match desc.filter {
            Filter::Mipmaps => width.max(height).max(1).ilog2() as i32 + 1,
            _ => 1,
        };
        let (min, mag, wrap) = match desc.filter {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST, glow::CLAMP_TO_EDGE),
            Filter::Mipmaps => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR, glow::REPEAT),
            Filter::Shadow => (glow::LINEAR, glow::LINEAR, glow::CLAMP_TO_EDGE),
        };
        // SAFETY: the context is current, and no call passes a pointer.
        let texture = unsafe {
            let raw = gl.create_named_texture(target).map_err(|why| gl.refusal(why))?;
            match desc.shape {
                Shape::Plain => gl.texture_storage_2d(raw, levels, format, width, height),
                Shape::Layers(n) => {
                    gl.texture_storage_3d(raw, levels, format, width, height, n as i32)
                }
                Shape::Multisample(n) => {
                    (gl.extra.texture_storage_multisample)(
                        raw.0.get(),
                        n as i32,
                        format,
                        width,
                        height,
                        1,
                    );
                }
            }
            let set = |name, value: u32| gl.texture_parameter_i32(raw, name, value as i32);
            if desc.samples() == 1 {
                set(glow::TEXTURE_MIN_FILTER, min);
                set(glow::TEXTURE_MAG_FILTER, mag);
                set(glow::TEXTURE_WRAP_S, wrap);
                set(glow::TEXTURE_WRAP_T, wrap);
            }
            if desc.filter == Filter::Shadow {
                set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            }
            Self(Rc::new(OwnedTexture { gl: gl.clone(), raw, desc }))
        };
        gl.check()?;
        Ok(texture)
    }

    /// Whether no other handle exists, so that it can be reused.
    pub(super) fn is_unshared(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    pub fn desc(&self) -> TextureDesc {
        self.0.desc
    }

    /// GL's name for it, for `egui_glow`. Whoever borrows it must not delete it.
    pub fn raw(&self) -> glow::Texture {
        self.0.raw
    }

    pub fn generate_mipmaps(&self) {
        // SAFETY: the context is current.
        unsafe { self.0.gl.generate_texture_mipmap(self.raw()) }
    }

    /// Fills one level of a plain texture of eight-bit RGBA. The first row is at v = 0.
    pub fn write_level(&self, level: u32, bytes: &[u8]) {
        let [width, height] = self.desc().size.map(|side| (side >> level).max(1) as i32);
        assert_eq!(bytes.len(), 4 * width as usize * height as usize);
        let (level, data) = (level as i32, glow::PixelUnpackData::Slice(Some(bytes)));
        let (gl, layout, kind) = (&self.0.gl, glow::RGBA, glow::UNSIGNED_BYTE);
        // SAFETY: the context is current, and `bytes` was checked to fill the unpadded level.
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.texture_sub_image_2d(self.raw(), level, 0, 0, width, height, layout, kind, data);
        }
    }

    /// The texels of a plain texture, not copied, as an array of one layer.
    pub fn as_array(&self) -> Result<Self> {
        let (gl, desc) = (&self.0.gl, TextureDesc { shape: Shape::Layers(1), ..self.desc() });
        let (target, whole) = (glow::TEXTURE_2D_ARRAY, self.raw().0.get());
        // SAFETY: the context is current, and the view's name is new. GL cuts the number of levels
        // down to those that there are.
        let view = unsafe {
            let raw = gl.create_texture().map_err(|why| gl.refusal(why))?;
            (gl.extra.texture_view)(raw.0.get(), target, whole, desc.format.gl(), 0, 32, 0, 1);
            Self(Rc::new(OwnedTexture { gl: gl.clone(), raw, desc }))
        };
        gl.check().map(|()| view)
    }

    /// Only for integer formats.
    pub(super) fn zero(&self) {
        let (format, kind) = (glow::RED_INTEGER, glow::UNSIGNED_INT);
        // SAFETY: the context is current, and null stands for zeros.
        unsafe {
            (self.0.gl.extra.clear_texture)(self.raw().0.get(), 0, format, kind, std::ptr::null())
        }
    }
}
