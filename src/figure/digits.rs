//! Where a magnified pixel's masks are written, so that no sample's dot covers them.

use std::collections::BTreeMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::placement::{dot_radius, place};
use crate::settings::Digits;

/// The least side of a pixel, in points, at which anything is written in it.
pub(super) const FROM: f32 = 35.0;
const SIZES: std::ops::RangeInclusive<u8> = 7..=15;
/// A letter's width in the monospace font, as a share of its size.
const ADVANCE: f32 = 0.61;

/// The side of a pixel, in points, at which two masks can be read between this many samples.
pub(super) fn readable_pixel(samples: u32) -> f32 {
    match samples {
        ..=4 => 44.0,
        5..=8 => 64.0,
        9..=16 => 100.0,
        _ => 170.0,
    }
}

/// The font size of a pixel's labels, and their centres from its top left. Not every label may get one.
#[derive(Clone, Default)]
pub(super) struct Spots {
    pub size: f32,
    pub centres: Vec<Pos2>,
}

/// The same for every pixel in view, since they all have the same samples.
pub(super) struct Lettering {
    /// Whether there is room for `0x`.
    pub prefixed: bool,
    cell: Rect,
    letters: f32,
    /// The centres of the pixel's sample dots, and of its neighbours' that reach into it.
    dots: Vec<Pos2>,
    radius: f32,
    /// Where labels go if they can.
    home: Pos2,
    found: BTreeMap<usize, Spots>,
}

impl Lettering {
    /// For masks of `hex` digits, or else for stencil IDs. `None` if nothing is to be written.
    pub fn new(digits: Digits, side: f32, at: &[[f32; 2]], hex: Option<usize>) -> Option<Self> {
        if digits == Digits::Off || side < FROM {
            return None;
        }
        let (cell, samples) = (Rect::from_min_size(Pos2::ZERO, Vec2::splat(side)), at.len());
        let radius = side * dot_radius(samples);
        let around = (0..9).map(|k| vec2((k % 3 - 1) as f32, (k / 3 - 1) as f32) * side);
        let dots = around.flat_map(|shift| at.iter().map(move |&at| place(cell, at) + shift));
        let mut lettering = Self {
            prefixed: true,
            cell,
            letters: hex.map_or(3, |hex| hex + 2) as f32,
            dots: dots.filter(|&dot| cell.expand(radius).contains(dot)).collect(),
            radius,
            home: cell.lerp_inside([0.5, if samples == 1 { 0.8 } else { 0.5 }]),
            found: BTreeMap::new(),
        };
        if hex > Some(1) && lettering.stacked(2, 12.0).is_none() {
            (lettering.prefixed, lettering.letters) = (false, lettering.letters - 2.0);
        }
        Some(lettering)
    }

    pub fn spots(&mut self, count: usize) -> &Spots {
        if !self.found.contains_key(&count) {
            let spots = (1..=count.min(8)).rev().find_map(|n| self.clear(n));
            self.found.insert(count, spots.unwrap_or_default());
        }
        &self.found[&count]
    }

    /// One above the other if that costs little of their size, and otherwise wherever they fit.
    fn clear(&self, count: usize) -> Option<Spots> {
        let largest = (self.cell.width() / 4.7).max(7.0);
        let mut sizes = SIZES.rev().map(f32::from).filter(|&size| size <= largest);
        let generous = |&size: &f32| size >= (0.75 * largest).min(11.0);
        (sizes.clone().filter(generous).find_map(|size| self.stacked(count, size))).or_else(|| {
            sizes.find_map(|size| self.stacked(count, size).or_else(|| self.scattered(count, size)))
        })
    }

    fn stacked(&self, count: usize, size: f32) -> Option<Spots> {
        let block = self.free(self.plate(size) * vec2(1.0, count as f32), &[])?;
        Some(column(block.center(), count, size))
    }

    fn scattered(&self, count: usize, size: f32) -> Option<Spots> {
        let mut taken = vec![];
        for _ in 0..count {
            taken.push(self.free(self.plate(size), &taken)?);
        }
        Some(Spots { size, centres: taken.iter().map(Rect::center).collect() })
    }

    fn plate(&self, size: f32) -> Vec2 {
        vec2(ADVANCE * size * self.letters + 3.0, size)
    }

    /// The place nearest home where a plate touches no dot and nothing `taken`.
    fn free(&self, size: Vec2, taken: &[Rect]) -> Option<Rect> {
        const STEPS: u32 = 32;
        let is_free = |plate: &Rect| {
            self.cell.contains_rect(*plate)
                && self.dots.iter().all(|&dot| plate.distance_sq_to_pos(dot) >= self.radius.powi(2))
                && !taken.iter().any(|other| other.intersects(*plate))
        };
        let step = self.cell.width() / STEPS as f32;
        let centres =
            (0..STEPS * STEPS).map(|k| pos2((k % STEPS) as f32, (k / STEPS) as f32) * step);
        let away = |plate: &Rect| plate.center().distance_sq(self.home);
        Some(Rect::from_center_size(self.home, size)).filter(is_free).or_else(|| {
            let plates = centres.map(|centre| Rect::from_center_size(centre, size));
            plates.filter(is_free).min_by(|a, b| away(a).total_cmp(&away(b)))
        })
    }
}

fn column(middle: Pos2, count: usize, size: f32) -> Spots {
    let top = middle - vec2(0.0, size * (count as f32 - 1.0) / 2.0);
    Spots { size, centres: (0..count).map(|k| top + vec2(0.0, size * k as f32)).collect() }
}
