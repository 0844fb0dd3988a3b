//! The ID mask: a texture with an ID in each texel, built in or the user's, under their brush.

use std::cell::RefCell;
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use crate::gpu::{Format, Texture, TextureDesc};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Recorder;
use crate::settings::{Stencil, Stroke};

#[derive(Clone)]
struct Ids {
    size: UVec2,
    /// Top row first.
    values: Vec<u8>,
}

/// The last mask made, and what it was made from.
struct IdMask {
    file: Option<PathBuf>,
    unpainted: Ids,
    strokes: Vec<Stroke>,
    texture: Texture,
}

impl Ids {
    /// A rose window: 85 panes in five rings.
    fn built_in() -> Self {
        const RINGS: [(u8, u8); 5] = [(1, 1), (2, 12), (14, 18), (32, 24), (56, 30)];
        let size = UVec2::new(1280, 720);
        let id = |at: Vec2| {
            let from_centre = (at - size.as_vec2() / 2.0) / size.y as f32;
            let angle = from_centre.to_angle();
            let reach = from_centre.length() * (1.0 + 0.06 * (6.0 * angle).cos());
            let (first, panes) = RINGS[((reach * 6.5 + 0.3) as usize).min(RINGS.len() - 1)];
            let turn = (angle / std::f32::consts::TAU + 0.25 * reach).rem_euclid(1.0);
            first + ((turn * f32::from(panes)) as u8).min(panes - 1)
        };
        let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, values: texels.map(|at| id(at.as_vec2() + 0.5)).collect() }
    }

    fn read(path: &std::path::Path) -> Result<Self> {
        let image = crate::scene::read_image(path)
            .map_err(|error| RenderError::Refused(error.to_string()))?;
        Ok(Self {
            size: UVec2::new(image.width, image.height),
            values: image.rgba.into_iter().step_by(4).collect(),
        })
    }

    /// The last stroke goes first, and a texel that has been painted is not looked at again, so
    /// the time goes by the rows that strokes cross rather than by their area.
    fn paint(&mut self, strokes: &[Stroke]) {
        let (size, mut bare) = (self.size.as_vec2(), Bare::new(self.size));
        for stroke in strokes.iter().rev() {
            let points: Vec<_> = stroke.points.iter().map(|&at| Vec2::from(at) * size).collect();
            // Each point is joined to the one before, and the first to itself.
            for (&from, &to) in points.first().into_iter().chain(&points).zip(&points) {
                self.paint_dab(
                    &Dab { from, to, radius: stroke.radius * size.y },
                    stroke.id,
                    &mut bare,
                );
            }
        }
    }

    fn paint_dab(&mut self, dab: &Dab, id: u8, bare: &mut Bare) {
        let low = (dab.from.min(dab.to) - dab.radius).max(Vec2::ZERO).as_uvec2();
        let high = (dab.from.max(dab.to) + dab.radius).ceil().as_uvec2().min(self.size);
        for y in low.y..high.y {
            if bare.next(low.x, y) >= high.x {
                continue;
            }
            let [left, right] = dab.span(y);
            let mut x = bare.next(left.clamp(low.x, high.x), y);
            while x < right.min(high.x) {
                if dab.covers(x, y) {
                    self.values[(y * self.size.x + x) as usize] = id;
                    bare.take(x, y);
                }
                x = bare.next(x + 1, y);
            }
        }
    }
}

/// All within `radius` of a line, in texels.
struct Dab {
    from: Vec2,
    to: Vec2,
    radius: f32,
}

impl Dab {
    fn covers(&self, x: u32, y: u32) -> bool {
        let (at, along) = (UVec2::new(x, y).as_vec2() + 0.5 - self.from, self.to - self.from);
        let share = (at.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
        at.distance(along * share) <= self.radius
    }

    /// Columns of a row outside which it covers nothing, with a texel to spare for rounding.
    fn span(&self, y: u32) -> [u32; 2] {
        let (Self { from, to, .. }, row, reach) = (self, y as f32 + 0.5, self.radius + 1.0);
        let level = (to.y - from.y).abs() < 1e-3;
        let x_at =
            |y: f32| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
        let [a, b] = if level { [from.x, to.x] } else { [x_at(row - reach), x_at(row + reach)] };
        let off = (row - row.clamp(from.y.min(to.y), from.y.max(to.y))).abs();
        let half = (reach * reach - off * off).max(0.0).sqrt();
        [(a.min(b) - half) as u32, (a.max(b) + half) as u32 + 1]
    }
}

/// For each texel, a column at or before the next unpainted one in its row: a union-find forest.
/// Each row ends in an extra texel that is never painted.
struct Bare {
    stride: usize,
    columns: Vec<u32>,
}

impl Bare {
    fn new(size: UVec2) -> Self {
        let row: Vec<_> = (0..=size.x).collect();
        Self { stride: row.len(), columns: row.repeat(size.y as usize) }
    }

    fn next(&mut self, mut x: u32, y: u32) -> u32 {
        let row = &mut self.columns[y as usize * self.stride..];
        while row[x as usize] != x {
            row[x as usize] = row[row[x as usize] as usize];
            x = row[x as usize];
        }
        x
    }

    fn take(&mut self, x: u32, y: u32) {
        self.columns[y as usize * self.stride + x as usize] = x + 1;
    }
}

/// Makes `uMaskTexture` available to every later pass. It is `GL_R8`, never filtered.
pub fn offer(frame: &mut Recorder, own: &Stencil) -> Result<()> {
    let kept = frame.stock.memory.of::<RefCell<Option<IdMask>>>();
    let mut kept = kept.borrow_mut();
    let mask = match kept.take().filter(|mask| mask.file == own.mask_file) {
        Some(mask) if mask.strokes == own.strokes => mask,
        other => {
            let unpainted = match (other, &own.mask_file) {
                (Some(mask), _) => mask.unpainted,
                (None, Some(path)) => Ids::read(path)?,
                (None, None) => Ids::built_in(),
            };
            let mut ids = unpainted.clone();
            if !own.strokes.is_empty() {
                ids.paint(&own.strokes);
            }
            let texture = frame
                .gpu
                .upload(TextureDesc::target(Format::R8, ids.size.into(), 1), &ids.values)?;
            IdMask { file: own.mask_file.clone(), unpainted, strokes: own.strokes.clone(), texture }
        }
    };
    frame.shared_inputs.push(("uMaskTexture", (&kept.insert(mask).texture).into()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_texel_has_the_id_of_the_last_stroke_over_it() {
        let (mut rng, size) = (fastrand::Rng::with_seed(2), UVec2::new(48, 30));
        for _ in 0..40 {
            let stroke = |id| {
                let grid = [4.0, 1e4][rng.usize(..2)];
                let (radius, count) = (rng.f32().powi(4), rng.usize(..5));
                let points =
                    (0..count).map(|_| [rng.f32(), rng.f32()].map(|at| (at * grid).round() / grid));
                Stroke { id, radius, points: points.collect() }
            };
            let strokes: Vec<_> = (1..5).map(stroke).collect();
            let mut ids = Ids { size, values: vec![0; size.element_product() as usize] };
            ids.paint(&strokes);
            for (texel, id) in (0..).zip(ids.values) {
                let over = |stroke: &&Stroke| {
                    let at = |index: usize| Vec2::from(stroke.points[index]) * size.as_vec2();
                    let radius = stroke.radius * size.y as f32;
                    let dab = |index: usize| Dab {
                        from: at(index.saturating_sub(1)),
                        to: at(index),
                        radius,
                    };
                    (0..stroke.points.len())
                        .any(|index| dab(index).covers(texel % size.x, texel / size.x))
                };
                assert_eq!(id, strokes.iter().rfind(over).map_or(0, |stroke| stroke.id));
            }
        }
    }
}
