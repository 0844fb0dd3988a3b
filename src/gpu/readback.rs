//! Reading textures back, sample by sample, and making textures of such values.

use bytemuck::Pod;
use glam::UVec2;
use glow::HasContext;

use super::buffer::Buffer;
use super::device::Gpu;
use super::error::Result;
use super::pass::{Input, Pass, Targets, Work};
use super::shader::Shader;
use super::texture::{Filter, Format, Holds, Texture, TextureDesc};
use crate::capture::state::Rect;

/// A value for every sample of a block of pixels. The first row is the top one.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples<T> {
    pub size: [u32; 2],
    pub samples: u32,
    pub values: Vec<T>,
}

impl<T> Samples<T> {
    /// One pixel's samples, counting from the block's top left.
    pub fn at(&self, x: u32, y: u32) -> &[T] {
        let first = (y as usize * self.size[0] as usize + x as usize) * self.samples as usize;
        &self.values[first..][..self.samples as usize]
    }

    #[cfg(test)]
    pub fn pixels(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.samples as usize)
    }

    /// Other values for the same samples.
    pub fn with<U>(&self, values: impl IntoIterator<Item = U>) -> Samples<U> {
        Samples { size: self.size, samples: self.samples, values: values.into_iter().collect() }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Samples<U> {
        let values = self.values.into_iter().map(change).collect();
        Samples { size: self.size, samples: self.samples, values }
    }
}

impl Samples<u32> {
    /// In GL's coordinates: the pixels within `margin` of the box round all that are not 0.
    pub fn bounds(&self, margin: u32) -> Rect {
        let width = self.size[0] * self.samples;
        let places = (0..).zip(&self.values).filter(|(_, value)| **value != 0);
        let pixels = places.map(|(at, _)| UVec2::new(at % width / self.samples, at / width));
        let corners = pixels.map(|at| [at, at + 1]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = corners.unwrap_or_default();
        let (low, high) =
            (low.saturating_sub(UVec2::splat(margin)), (high + margin).min(self.size.into()));
        Rect { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y }
            .flipped(self.size[1])
    }
}

impl Gpu {
    /// The first channel of an integer texture.
    pub fn read_uint(&self, texture: &Texture, rect: Rect) -> Result<Samples<u32>> {
        self.read(texture.into(), rect)
    }

    pub fn read_stencil(&self, texture: &Texture, rect: Rect) -> Result<Samples<u8>> {
        Ok(self.read::<u32>(Input::Stencil(texture.clone()), rect)?.map(|value| value as u8))
    }

    pub fn read_depth(&self, texture: &Texture, rect: Rect) -> Result<Samples<f32>> {
        self.read(texture.into(), rect)
    }

    /// The first `size_of::<T>() / 4` channels of a texture, each as 32 bits.
    pub fn read<T: Pod>(&self, source: Input, rect: Rect) -> Result<Samples<T>> {
        /// A band is in memory twice more on its way.
        const BAND_BYTES: usize = 1 << 21;
        let samples = source.texture().desc().samples();
        let row = (rect.width * samples) as usize;
        let band_rows = ((BAND_BYTES / (row * size_of::<T>())) as u32).clamp(1, rect.height);
        let buffer = self.storage(band_rows as usize * row * size_of::<T>())?;
        let mut values = Vec::with_capacity(row * rect.height as usize);
        for done in (0..rect.height).step_by(band_rows as usize) {
            let height = band_rows.min(rect.height - done);
            let band = Rect { y: rect.y + rect.height - done - height, height, ..rect };
            self.run(&Pass::copy_samples(source.clone(), band, size_of::<T>() / 4, &buffer, 0))?;
            values.append(&mut buffer.read(0..row * height as usize));
        }
        self.check()?;
        Ok(Samples { size: [rect.width, rect.height], samples, values })
    }

    /// A `GL_RGBA32F` texture of one colour a pixel.
    pub fn upload_colors(&self, colors: &Samples<[f32; 3]>) -> Result<Texture> {
        self.upload_values(colors, Format::Rgba32F, [glow::RGB, glow::FLOAT])
    }

    /// A `GL_R32UI` texture of one integer a pixel.
    pub fn upload_integers(&self, integers: &Samples<u32>) -> Result<Texture> {
        self.upload_values(integers, Format::R32Ui, [glow::RED_INTEGER, glow::UNSIGNED_INT])
    }

    /// `layout` and `kind` must describe a `T`.
    fn upload_values<T: Pod>(
        &self,
        pixels: &Samples<T>,
        format: Format,
        [layout, kind]: [u32; 2],
    ) -> Result<Texture> {
        let [width, height] = pixels.size;
        assert_eq!(pixels.values.len(), width as usize * height as usize);
        let texture = self.target(TextureDesc::target(format, pixels.size, 1))?;
        let rows = pixels.values.rchunks_exact(width as usize).collect::<Vec<_>>().concat();
        let data = glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(&rows)));
        let (raw, [width, height]) = (texture.raw(), pixels.size.map(|n| n as i32));
        // SAFETY: the context is current, and `rows` was checked to fill the unpadded level.
        unsafe {
            self.gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
            self.gl.texture_sub_image_2d(raw, 0, 0, 0, width, height, layout, kind, data);
        }
        Ok(texture)
    }

    /// All of a single-sample `GL_RGBA8` texture, top row first.
    pub fn read_rgba8(&self, texture: &Texture) -> Result<Vec<u8>> {
        let desc = texture.desc();
        let mut bytes = vec![0u8; desc.bytes() as usize];
        let (name, size) = (texture.raw().0.get(), bytes.len().min(i32::MAX as usize) as i32);
        let into = bytes.as_mut_ptr().cast();
        // SAFETY: the context is current, and GL writes no more than `size` bytes.
        unsafe {
            (self.gl.extra.get_texture)(name, 0, glow::RGBA, glow::UNSIGNED_BYTE, size, into)
        };
        self.check()?;
        let mut rows = bytes.chunks_exact_mut(desc.size[0] as usize * 4);
        while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
            low.swap_with_slice(high);
        }
        Ok(bytes)
    }
}

impl Input {
    /// The texture of an input that is known to be one.
    pub fn texture(&self) -> &Texture {
        match self {
            Self::Texture(texture) | Self::Stencil(texture) => texture,
            other => unreachable!("only textures have samples, not {other:?}"),
        }
    }
}

impl Pass {
    /// Copies `channels` words of each sample in `rect`, top row first, into a buffer from word
    /// `offset` on. Many of these can be run before one wait for the buffer.
    pub fn copy_samples(
        source: Input,
        rect: Rect,
        channels: usize,
        into: &Buffer,
        offset: usize,
    ) -> Self {
        let desc = source.texture().desc();
        let integer = desc.format.is_integer() || matches!(source, Input::Stencil(_));
        debug_assert!(desc.filter != Filter::Shadow, "a shadow map needs a shadow sampler");
        let shader = Shader::compute("gpu/copy_samples.comp")
            .define("SAMPLES", desc.samples())
            .flag_if("INTEGER", integer)
            .flag_if("SIGNED", desc.format.holds() == Holds::Int);
        let groups = [rect.width, rect.height].map(|n| n.div_ceil(8));
        Self::new("read back", shader, Targets::default(), Work::Dispatch(groups))
            .input("uSource", source)
            .input("uRect", rect)
            .input("uChannels", channels as i32)
            .input("uOffset", offset as i32)
            .input("Words", into)
    }
}

#[test]
fn bounds_are_counted_from_the_bottom_and_stay_inside() {
    let mut image = Samples { size: [6, 5], samples: 1, values: vec![0; 30] };
    assert!(image.bounds(0).is_empty());
    (image.values[6 + 2], image.values[2 * 6 + 4]) = (1, 7);
    assert_eq!(image.bounds(0), Rect { x: 2, y: 2, width: 3, height: 2 });
    assert_eq!(image.bounds(2), Rect::whole([6, 5]));
}
