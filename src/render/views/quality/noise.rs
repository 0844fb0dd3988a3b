//! How far each pixel's mean may still be from the truth, and so where more samples are wanted.
//! All amounts are in 255ths of sRGB.

use glam::{Vec3, Vec4};

use crate::gpu::Samples;

/// A pixel whose samples spread by more than this holds detail, which no backdrop does.
const DETAIL: f32 = 4.0;

/// The error left at an edge after this many lattice samples, whose standard deviation is `spread`.
/// Only the cells that the edge crosses err, so it falls faster than with random samples.
fn edge_error(spread: f32, samples: u32) -> f32 {
    0.5 * spread * (samples as f32).powf(-0.75)
}

/// On a grid, an edge along a row or a column meets only `samples / grid` different places.
fn straight_edge_error(spread: f32, samples: u32, grid: u32) -> f32 {
    2.0 * spread * grid as f32 / samples as f32 / 12f32.sqrt()
}

/// The truth's error at an edge between black and white, with this many samples.
fn goal(samples: u32) -> f32 {
    edge_error(100.0, samples)
}

pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

pub fn encoded(linear: f32) -> f32 {
    255.0 * egui::ecolor::gamma_from_linear(linear)
}

/// Each pixel's 3x3 neighbourhood, folded along the rows and then down the columns.
pub fn around<T: Copy>(image: &Samples<T>, fold: impl Fn([T; 3]) -> T) -> Samples<T> {
    let [width, height] = image.size.map(|side| side as usize);
    let along = |values: &[T], stride: usize, length: usize| -> Vec<T> {
        let folded = |at: usize| {
            let place = at / stride % length;
            let before = if place > 0 { at - stride } else { at };
            let after = if place + 1 < length { at + stride } else { at };
            fold([values[before], values[at], values[after]])
        };
        (0..values.len()).map(folded).collect()
    };
    image.with(along(&along(&image.values, 1, width), width, height))
}

pub fn mean_of_three([a, b, c]: [f32; 3]) -> f32 {
    (a + b + c) / 3.0
}

/// The samples of each pixel so far.
pub struct Means {
    /// The mean colour as it is shown, and the mean of its square.
    pub shown: Samples<Vec4>,
}

impl Means {
    /// The slope of the sRGB encoding at this colour, which turns a small linear change into 255ths.
    fn slope(mean: Vec4) -> f32 {
        const STEP: f32 = 1e-3;
        let level = luminance(mean.truncate());
        (encoded(level + STEP) - encoded(level)) / STEP
    }

    /// The standard deviation of each pixel's samples.
    fn spreads(&self) -> Samples<f32> {
        let spread = |&mean: &Vec4| {
            Self::slope(mean) * ((mean.w - mean.truncate().length_squared()).max(0.0) / 3.0).sqrt()
        };
        self.shown.with(self.shown.values.iter().map(spread))
    }

    pub fn detailed(&self) -> Samples<bool> {
        self.spreads().map(|spread| spread > DETAIL)
    }

    /// Clears `wanted` at the pixels that have converged after `samples` of at most `most`, and
    /// says whether the whole picture has. `halfway` holds the means after half as many samples.
    pub fn settle(
        &self,
        halfway: &Self,
        [samples, most]: [u32; 2],
        grid: u32,
        wanted: &mut [u32],
    ) -> bool {
        let edge_error = |spread, samples| {
            edge_error(spread, samples).max(straight_edge_error(spread, samples, grid))
        };
        // An edge that cuts a corner may have met no sample here yet, but shows in a neighbour.
        let spreads = self.spreads();
        let nearby = around(&spreads, |[a, b, c]| a.max(b).max(c));
        // An edge along the pixel's side may have met no sample in either pixel, but their means differ.
        let levels = self
            .shown
            .with(self.shown.values.iter().map(|mean| [encoded(luminance(mean.truncate())); 2]));
        let ranges =
            around(&levels, |[a, b, c]| [a[0].min(b[0]).min(c[0]), a[1].max(b[1]).max(c[1])]);
        // Detail finer than the lattice gives random error, estimated by how far the mean has moved
        // since `halfway`.
        let moved = |(&now, before): (&Vec4, &Vec4)| {
            Self::slope(now).powi(2) * now.truncate().distance_squared(before.truncate()) / 3.0
        };
        let moves = self.shown.with(self.shown.values.iter().zip(&halfway.shown.values).map(moved));
        let (moves, goal) = (around(&moves, mean_of_three), goal(most));
        let (mut squares, mut detailed, mut left) = (0.0, 0.0, 0);
        for (at, wanted) in wanted.iter_mut().enumerate() {
            let (spread, moved) = (spreads.values[at], moves.values[at].sqrt());
            if *wanted != 0 {
                let [low, high] = ranges.values[at];
                let likely = spread.max(0.5 * nearby.values[at]).max(0.25 * (high - low));
                let error = edge_error(likely, samples).max(moved);
                *wanted = u32::from(error > 0.5 * goal);
                left += *wanted;
            }
            if spread > DETAIL {
                let error = edge_error(spread, samples).max(moved);
                squares += f64::from(if *wanted != 0 { error } else { 0.5 * goal }).powi(2);
                detailed += 1.0;
            }
        }
        left == 0 || squares < detailed * f64::from(goal).powi(2)
    }
}
