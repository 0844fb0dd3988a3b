//! One drawing of the frame, read back.

use std::ops::Range;

use crate::gpu::Rect;
use crate::inspect;
use crate::render::{Frame, Result};

pub type Rgb = [u8; 3];

/// The largest difference of any channel, in 255ths.
pub fn gap(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).max().unwrap_or(0)
}

pub fn luminance([red, green, blue]: [f32; 3]) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// As it is shown. Pixels are numbered by rows, from the top left.
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<Rgb>,
}

impl Picture {
    pub fn of(frame: &Frame) -> Result<Self> {
        let pixels = frame.pixels()?.chunks_exact(4).map(|own| [own[0], own[1], own[2]]).collect();
        Ok(Self { size: frame.plan.size, pixels })
    }

    pub fn place(&self, pixel: usize) -> [u32; 2] {
        [pixel as u32 % self.size[0], pixel as u32 / self.size[0]]
    }

    /// The pixels within `reach` across and down, itself too.
    pub fn around(&self, pixel: usize, reach: u32) -> impl Iterator<Item = usize> + use<> {
        let ([x, y], [width, height]) = (self.place(pixel), self.size);
        let span = move |at: u32, end: u32| at.saturating_sub(reach)..end.min(at + reach + 1);
        span(y, height).flat_map(move |y| span(x, width).map(move |x| (y * width + x) as usize))
    }

    pub fn gap(&self, other: &Self, pixel: usize) -> u32 {
        gap(self.pixels[pixel], other.pixels[pixel])
    }

    /// How far a pixel is from the most unlike of its neighbours.
    pub fn contrast(&self, pixel: usize) -> u32 {
        self.around(pixel, 1)
            .map(|other| gap(self.pixels[pixel], self.pixels[other]))
            .max()
            .unwrap_or(0)
    }

    pub fn turned_over(&self) -> Self {
        let rows = self.pixels.rchunks_exact(self.size[0] as usize);
        Self { size: self.size, pixels: rows.flatten().copied().collect() }
    }
}

/// A frame, and what was read from it.
pub struct Shot {
    pub frame: Frame,
    pub readout: Readout,
}

impl std::ops::Deref for Shot {
    type Target = Readout;

    fn deref(&self) -> &Readout {
        &self.readout
    }
}

/// A picture with its samples, which are numbered pixel by pixel.
pub struct Readout {
    pub picture: Picture,
    pub count: usize,
    /// The primitive that each sample is left with.
    pub owners: Vec<Option<u32>>,
    /// For each pixel, whether its samples' owners had different values of `gl_SampleMaskIn`.
    pub has_unlike_masks: Vec<bool>,
    pub colors: Vec<[f32; 3]>,
}

impl Readout {
    pub fn pixels(&self) -> Range<usize> {
        0..self.picture.pixels.len()
    }

    pub fn samples(&self, pixel: usize) -> Range<usize> {
        pixel * self.count..(pixel + 1) * self.count
    }

    pub fn owners_of(&self, pixel: usize) -> &[Option<u32>] {
        &self.owners[self.samples(pixel)]
    }

    /// Whether its samples have more than one owner.
    pub fn is_edge(&self, pixel: usize) -> bool {
        self.owners_of(pixel).windows(2).any(|two| two[0] != two[1])
    }

    /// The pixels that have another owner among their own samples, or in a neighbour's.
    pub fn unsettled(&self) -> impl Iterator<Item = usize> {
        self.pixels().filter(|&pixel| {
            let first = self.owners[pixel * self.count];
            self.is_edge(pixel)
                || self
                    .picture
                    .around(pixel, 1)
                    .any(|other| self.owners[other * self.count] != first)
        })
    }
}

impl Shot {
    /// `frame` has `Detail::Samples`.
    pub fn of(frame: Frame) -> Result<Self> {
        let (whole, count) = (Rect::whole(frame.plan.size), frame.plan.samples as usize);
        let (owners, masks) = inspect::owners_and_masks(&frame, whole)?;
        let differ = |pixel: &[u32]| pixel.windows(2).any(|two| two[0] != two[1]);
        let has_unlike_masks = { masks }.values.chunks_exact(count).map(differ).collect();
        let colors = frame
            .sample_colors(whole)?
            .map_or_else(|| vec![[0.0; 3]; owners.values.len()], |own| own.values);
        let (picture, owners) = (Picture::of(&frame)?, owners.values);
        Ok(Self { readout: Readout { picture, count, owners, has_unlike_masks, colors }, frame })
    }

    /// One sample's colour, as it would be shown alone.
    pub fn shown(&self, sample: usize) -> Rgb {
        self.frame.shown_color(self.colors[sample])
    }

    /// A pixel of these samples, as it would be shown.
    pub fn resolved(&self, colors: impl Iterator<Item = [f32; 3]>) -> Rgb {
        let sum: glam::Vec3 = colors.map(glam::Vec3::from).sum();
        self.frame.shown_color((sum / self.count as f32).into())
    }

    /// In normalised device coordinates.
    pub fn position(&self, sample: usize) -> glam::DVec2 {
        let ([x, y], [width, height]) =
            (self.picture.place(sample / self.count), self.picture.size);
        let within = glam::Vec2::from(self.frame.plan.positions[sample % self.count]).as_dvec2();
        let pixels = glam::UVec2::new(x, height - 1 - y).as_dvec2() + within;
        2.0 * pixels / glam::UVec2::new(width, height).as_dvec2() - 1.0
    }
}
