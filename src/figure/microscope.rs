//! What a pixel shows from close up: its samples, the triangles' true edges, and its masks.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, pos2, vec2};

use super::{Placement, rgb};
use crate::gpu::{self, Samples};
use crate::render::{Frame, Result, distinct};

/// The least side of a pixel, in points, at which its samples show.
const SAMPLES_FROM: f32 = 22.0;
/// And at which its masks do.
const MASKS_FROM: f32 = 42.0;
const SHADOW: Color32 = Color32::from_black_alpha(190);

pub fn shows_samples(placement: &Placement) -> bool {
    placement.pixel >= SAMPLES_FROM
}

/// A triangle's colour, wherever it is told from others.
pub fn fragment_color(triangle: u32) -> Color32 {
    rgb(distinct(triangle + 1)).lerp_to_gamma(Color32::WHITE, 0.15)
}

/// Where a sample lies in its pixel's square. `position` counts from the lower left.
pub(super) fn place(cell: Rect, [x, y]: [f32; 2]) -> Pos2 {
    cell.lerp_inside([x, 1.0 - y])
}

/// As a share of the pixel's side, small enough for the standard patterns not to touch.
pub(super) fn dot_radius(samples: usize) -> f32 {
    0.17 / (samples.max(4) as f32).sqrt()
}

/// A block of pixels, read back from the GPU.
pub(super) struct Slide {
    /// From the frame's top left.
    rect: gpu::Rect,
    positions: Vec<[f32; 2]>,
    owners: Samples<Option<u32>>,
    masks: Option<Samples<u32>>,
    /// What the picture is made of, where that is more telling than who owns the sample.
    fills: Option<Samples<Color32>>,
    outlines: Vec<(u32, Vec<Pos2>)>,
}

impl Slide {
    pub fn read(frame: &Frame, rect: gpu::Rect) -> Result<Self> {
        let masks = frame.masks(rect.flipped(frame.plan.size[1]))?;
        let samples = frame.plan.samples;
        let values = vec![None; (rect.width * rect.height * samples) as usize];
        let owners = Samples { size: [rect.width, rect.height], samples, values };
        let positions = frame.plan.positions.clone();
        Ok(Self { rect, positions, owners, masks, fills: None, outlines: vec![] })
    }

    pub fn holds(&self, other: gpu::Rect) -> bool {
        let corners = |r: gpu::Rect| ([r.x, r.y], [r.x + r.width, r.y + r.height]);
        let ((min, max), (other_min, other_max)) = (corners(self.rect), corners(other));
        (0..2).all(|k| min[k] <= other_min[k] && other_max[k] <= max[k])
    }

    /// Paints the pixels of `seen`, which it must hold.
    pub fn paint(&self, painter: &Painter, placement: Placement, seen: gpu::Rect) {
        let (columns, rows) = (seen.x..seen.x + seen.width, seen.y..seen.y + seen.height);
        let last = [columns.end - 1, rows.end - 1];
        let area = placement.cell([seen.x, seen.y]).union(placement.cell(last));
        let painter = &painter.with_clip_rect(area);
        let grid = (1.0, Color32::from_black_alpha(110));
        for x in columns.clone() {
            painter.vline(placement.cell([x, 0]).left(), area.y_range(), grid);
        }
        for y in rows.clone() {
            painter.hline(area.x_range(), placement.cell([0, y]).top(), grid);
        }
        self.edges(painter, placement, area);
        for pixel in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            let (cell, [x, y]) = (placement.cell(pixel), pixel);
            let own = [x - self.rect.x, y - self.rect.y];
            if placement.pixel >= MASKS_FROM {
                self.mask_labels(painter, cell, own);
            }
            self.dots(painter, cell, own);
        }
    }

    fn edges(&self, painter: &Painter, placement: Placement, area: Rect) {
        let mut edges = vec![];
        for (triangle, corners) in &self.outlines {
            let next = corners.iter().cycle().skip(1);
            let sides =
                corners.iter().zip(next).map(|(&a, &b)| [a, b].map(|p| placement.to_screen(p)));
            edges.extend(sides.filter_map(|side| Some((*triangle, clip(side, area.expand(4.0))?))));
        }
        let width = (placement.pixel / 45.0).clamp(0.9, 2.0);
        for &(_, ends) in &edges {
            painter.line_segment(ends, (width + 1.4, Color32::from_black_alpha(120)));
        }
        for (triangle, ends) in edges {
            painter.line_segment(ends, (width, fragment_color(triangle)));
        }
    }

    fn dots(&self, painter: &Painter, cell: Rect, [x, y]: [u32; 2]) {
        let radius = cell.width() * dot_radius(self.positions.len());
        for (sample, (&position, owner)) in
            self.positions.iter().zip(self.owners.at(x, y)).enumerate()
        {
            let centre = place(cell, position);
            let fill = self.fills.as_ref().map(|fills| fills.at(x, y)[sample]);
            painter.circle_filled(centre, radius + 0.9, SHADOW);
            match (owner.map(fragment_color), fill) {
                (Some(color), None) => painter.circle_filled(centre, radius, color),
                (rim, fill) => {
                    let rim = rim.unwrap_or(Color32::from_gray(150));
                    let width = (radius * 0.24).max(0.8);
                    painter.circle(centre, radius - width, fill.unwrap_or_default(), (width, rim))
                }
            };
        }
    }

    /// One line for each mask that the pixel holds, in the colour of the fragment that wrote it.
    fn mask_labels(&self, painter: &Painter, cell: Rect, [x, y]: [u32; 2]) {
        let Some(masks) = &self.masks else { return };
        let mut held = vec![];
        for pair in masks.at(x, y).iter().zip(self.owners.at(x, y)) {
            if *pair.0 != 0 && !held.contains(&pair) {
                held.push(pair);
            }
        }
        let digits = self.positions.len().div_ceil(4);
        let size = (cell.width() / (3.6 + digits as f32)).min(15.0);
        let size = size.min(0.62 * cell.height() / held.len() as f32).max(7.5);
        let room = (0.8 * cell.height() / size) as usize;
        let top = cell.center() - vec2(0.0, size * (held.len().min(room) as f32 - 1.0) / 2.0);
        for (line, &(mask, owner)) in held.iter().enumerate().take(room) {
            let text = match held.len() - line {
                left @ 2.. if line + 1 == room => format!("+{left}"),
                _ => format!("0x{mask:0digits$X}"),
            };
            let color =
                owner.map_or(Color32::WHITE, fragment_color).lerp_to_gamma(Color32::WHITE, 0.3);
            let text = painter.layout_no_wrap(text, FontId::monospace(size.floor()), color);
            let centre = top + vec2(0.0, size * line as f32);
            let plate = Rect::from_center_size(centre, vec2(text.size().x + 3.0, size));
            painter.rect_filled(plate, 2, Color32::from_black_alpha(170));
            painter.galley(Align2::CENTER_CENTER.anchor_size(centre, text.size()).min, text, color);
        }
    }
}

/// The part of a line that lies in `area`, by Liang and Barsky's method.
pub(super) fn clip([from, to]: [Pos2; 2], area: Rect) -> Option<[Pos2; 2]> {
    let (mut enter, mut leave, step): (f32, f32, Vec2) = (0.0, 1.0, to - from);
    for k in 0..2 {
        let (low, high) = ((area.min[k] - from[k]) / step[k], (area.max[k] - from[k]) / step[k]);
        (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
    }
    (enter <= leave).then(|| [enter, leave].map(|t| pos2(from.x + step.x * t, from.y + step.y * t)))
}
