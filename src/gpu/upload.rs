//! Making textures, and filling them.
//!
//! A captured frame's bytes are not trusted. They go through a pixel buffer, so the driver itself
//! holds each upload to their length.

use std::rc::Rc;

use glow::HasContext;

use super::allocated::{Allocated, Storage};
use super::device::Gpu;
use super::error::{GpuError, Result};
use super::stored::{Place, Stored, StoredDesc};
use super::supplied::{Supplied, SuppliedDesc};
use super::texture::{Filter, Format, Holds, Shape, Texture, TextureDesc};
use super::types::Dimension;
use crate::capture::state::{GlEnum, TextureTarget};

impl Gpu {
    /// A plain texture of an eight-bit format. The first row of `bytes` is at v = 0.
    pub fn upload(&self, desc: TextureDesc, bytes: &[u8]) -> Result<Texture> {
        let (layout, kind) = match desc.format {
            Format::R8 => (glow::RED, glow::UNSIGNED_BYTE),
            Format::Rgba8 | Format::Srgba8 => (glow::RGBA, glow::UNSIGNED_BYTE),
            other => unreachable!("nothing is uploaded as {}", other.name()),
        };
        assert_eq!(bytes.len() as u64, desc.bytes());
        let texture = self.texture(desc)?;
        let [width, height] = desc.size.map(|n| n as i32);
        let (raw, data) = (texture.raw(), glow::PixelUnpackData::Slice(Some(bytes)));
        // SAFETY: the context is current, and `bytes` was checked to fill the unpadded level.
        unsafe {
            self.gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            self.gl.texture_sub_image_2d(raw, 0, 0, 0, width, height, layout, kind, data);
        }
        if desc.filter == Filter::Mipmaps {
            texture.generate_mipmaps();
        }
        Ok(texture)
    }

    /// Any sized internal format, as the driver describes it.
    pub fn format(&self, internal: u32) -> Result<Format> {
        let ask = |name| {
            let mut answer = [0];
            // SAFETY: the context is current, and glow passes the slice's length.
            unsafe {
                self.gl.get_internal_format_i32_slice(glow::TEXTURE_2D, internal, name, &mut answer)
            };
            answer[0] as u32
        };
        if let Some(known) = Format::ALL.into_iter().find(|known| known.gl() == internal) {
            return Ok(known);
        }
        let [depth, stencil] =
            [glow::INTERNALFORMAT_DEPTH_SIZE, glow::INTERNALFORMAT_STENCIL_SIZE].map(ask);
        // Red's size is followed by those of green, blue, alpha, depth and stencil.
        let bits: u32 = (0..6).map(|part| ask(glow::INTERNALFORMAT_RED_SIZE + part)).sum();
        let holds = match (depth > 0, stencil > 0, ask(glow::INTERNALFORMAT_RED_TYPE)) {
            (true, true, _) => Holds::DepthStencil,
            (true, false, _) => Holds::Depth,
            (false, true, _) => Holds::Stencil,
            (.., glow::FLOAT) => Holds::Float,
            (.., glow::INT) => Holds::Int,
            (.., glow::UNSIGNED_INT) => Holds::Uint,
            _ if ask(glow::COLOR_ENCODING) == glow::SRGB => Holds::Srgb,
            _ => Holds::Fraction,
        };
        let supported = ask(glow::INTERNALFORMAT_SUPPORTED) != 0;
        self.check()?;
        match supported {
            true => Ok(Format::Other { internal, bytes: bits.div_ceil(8), holds }),
            false => Err(GpuError::Limit(format!("this driver has no format {internal:#X}"))),
        }
    }

    /// With undefined contents, unless it is a buffer texture, which holds `texels`.
    pub fn stored(&self, desc: StoredDesc, texels: &[u8]) -> Result<Stored> {
        let StoredDesc { target, format, size, levels, samples, .. } = desc;
        let buffer = (target == TextureTarget::Buffer).then(|| self.buffer(texels)).transpose()?;
        let storage = Storage { target: target.gl(), format, size, levels, samples, buffer };
        let made = Allocated::new(&self.gl, storage, desc)?;
        if made.buffer.is_none() {
            // SAFETY: the context is current, and the texture is alive.
            let set = |name, value: u32| unsafe {
                self.gl.texture_parameter_i32(made.raw, name, value as i32)
            };
            let channels = (glow::TEXTURE_SWIZZLE_R..).zip(desc.swizzle);
            channels.for_each(|(channel, source)| set(channel, source.gl()));
            if desc.reads_stencil {
                set(glow::DEPTH_STENCIL_TEXTURE_MODE, glow::STENCIL_INDEX);
            }
        }
        self.check().map(|()| Stored(Rc::new(made)))
    }

    /// `transfer` is the `format` and `type` of the texels; without it, they are compressed.
    pub fn fill_stored(
        &self,
        texture: &Stored,
        place: Place,
        transfer: Option<[u32; 2]>,
        texels: &[u8],
    ) -> Result<()> {
        let StoredDesc { target, format, size, .. } = texture.0.desc;
        let size = [size[0], size[1]].map(|side| side.checked_shr(place.level).unwrap_or(0).max(1));
        let region = Region { texture: texture.raw(), target, place, size };
        self.unpack(region, transfer.ok_or(format), texels)
    }

    /// Fills a plain texture, or one layer of an array.
    pub fn fill(
        &self,
        texture: &Texture,
        layer: u32,
        transfer: [u32; 2],
        texels: &[u8],
    ) -> Result<()> {
        let target = match texture.desc().shape {
            Shape::Layers(_) => TextureTarget::D2Array,
            _ => TextureTarget::D2,
        };
        let (place, size) = (Place { level: 0, layer }, texture.desc().size);
        self.unpack(Region { texture: texture.raw(), target, place, size }, Ok(transfer), texels)
    }

    /// `layout` is a transfer's format and type, or else a compressed format.
    fn unpack(&self, region: Region, layout: Result<[u32; 2], u32>, texels: &[u8]) -> Result<()> {
        use TextureTarget::{D1, D1Array, D2, Rectangle};
        let (gl, buffer, start) = (&self.gl, self.buffer(texels)?, std::ptr::null());
        let (name, extra, bytes) = (region.texture.0.get(), &gl.extra, texels.len() as i32);
        let ([w, h], Place { level, layer }) = (region.size.map(|n| n as i32), region.place);
        let (level, z) = (level as i32, layer as i32);
        // SAFETY: the context is current. With a buffer bound, each pointer is an offset into it,
        // and GL refuses a read past its end.
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(buffer.raw()));
            match (region.target, layout) {
                (D1, Ok([of, kind])) => (extra.texels_1d)(name, level, 0, w, of, kind, start),
                (D1Array | D2 | Rectangle, Ok([of, kind])) => {
                    (extra.texels_2d)(name, level, 0, z, w, h, of, kind, start)
                }
                (_, Ok([of, kind])) => {
                    (extra.texels_3d)(name, level, 0, 0, z, w, h, 1, of, kind, start)
                }
                (D2, Err(of)) => (extra.blocks_2d)(name, level, 0, 0, w, h, of, bytes, start),
                (_, Err(of)) => (extra.blocks_3d)(name, level, 0, 0, z, w, h, 1, of, bytes, start),
            }
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        }
        self.check()
    }

    /// With one level and undefined contents. A buffer is cut down to the driver's limit.
    pub fn supply(&self, mut desc: SuppliedDesc) -> Result<Supplied> {
        let (gl, (target, _), format) = (&self.gl, desc.kind.target(), desc.format.gl);
        let mut buffer = None;
        if desc.kind.dimension == Dimension::Buffer {
            // SAFETY: the context is current, and the name has one value.
            let most = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_BUFFER_SIZE) };
            desc.size[0] = desc.size[0].min(most as u32);
            buffer = Some(self.storage(desc.bytes() as usize)?);
        }
        let SuppliedDesc { size, samples, .. } = desc;
        let storage = Storage { target, format, size, levels: 1, samples, buffer };
        let supplied = Supplied(Rc::new(Allocated::new(&self.gl, storage, desc)?));
        supplied.set_filter(false);
        self.check().map(|()| supplied)
    }

    /// A texture with a copy of `from` in each slice. The two must agree in width, samples and bytes a texel.
    pub fn supply_copy(
        &self,
        desc: SuppliedDesc,
        from: &Texture,
        repeats: bool,
    ) -> Result<Supplied> {
        let supplied = self.supply(desc)?;
        supplied.set_filter(repeats && desc.kind.dimension != Dimension::Rectangle);
        let source = if desc.samples > 1 { glow::TEXTURE_2D_MULTISAMPLE } else { glow::TEXTURE_2D };
        let ([width, height, depth], (target, _)) =
            (desc.size.map(|n| n as i32), desc.kind.target());
        for slice in 0..depth {
            // SAFETY: the context is current, both textures are alive, and GL checks the regions.
            unsafe {
                self.gl.copy_image_sub_data(
                    from.raw(),
                    source,
                    0,
                    0,
                    0,
                    0,
                    supplied.0.raw,
                    target,
                    0,
                    0,
                    0,
                    slice,
                    width,
                    height,
                    1,
                );
            }
        }
        self.check().map(|()| supplied)
    }
}

struct Region {
    texture: glow::Texture,
    target: TextureTarget,
    place: Place,
    size: [u32; 2],
}
