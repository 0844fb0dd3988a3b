//! What a pixel shows from close up: its samples, the triangles' true edges, and its masks.

use egui::{Color32, FontId, Painter, Pos2, Rect, Vec2, pos2, vec2};

use super::digits::{Lettering, Spots};
use super::placement::{Placement, dot_radius, place};
use super::theme::rgb;
use super::tints::Tints;
use crate::gpu::{self, Samples};
use crate::inspect::{self, Region, hex};
use crate::render::{Frame, Result, distinct};
use crate::settings::{Digits, Dots};

/// The least side of a pixel, in points, at which its samples show.
const SAMPLES_FROM: f32 = 24.0;
/// The share of a magnified picture that triangles' edges may cover.
const MOST_INK: f32 = 0.08;
const SHADOW: Color32 = Color32::from_black_alpha(190);

pub fn shows_samples(placement: &Placement) -> bool {
    placement.pixel >= SAMPLES_FROM
}

/// A closed polygon's edges.
pub(super) fn sides(corners: &[Pos2]) -> impl Iterator<Item = [Pos2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// A block of pixels, read back from the GPU.
pub struct Slide {
    region: Region,
    dots: Dots,
    positions: Vec<[f32; 2]>,
    tints: Tints,
    /// In a picture of colours or of stencil IDs, what each sample gives to it.
    fills: Option<Samples<Color32>>,
    /// In a picture of stencil IDs, these are written in place of masks.
    ids: Option<Samples<u8>>,
}

impl Slide {
    /// `rect` counts from the frame's top left.
    pub fn read(frame: &Frame, rect: gpu::Rect, dots: Dots) -> Result<Self> {
        let mut region = inspect::region(frame, rect)?;
        let below = region.rect.flipped(frame.plan.size[1]);
        let by_id = dots == Dots::Auto && frame.shows_ids();
        let by_color = dots == Dots::Color || dots == Dots::Auto && frame.shows_colors();
        let ids = if by_id { frame.dump_of(below)?.stencil } else { None };
        let colors = region.colors.take().filter(|_| by_color);
        let colors = colors.map(|colors| colors.map(|color| rgb(frame.shown_color(color))));
        let fills = ids.clone().map(|ids| ids.map(id_color)).or(colors);
        let tints = Tints::new(frame, region.outlines.keys().copied());
        Ok(Self { region, dots, positions: frame.plan.positions.clone(), tints, fills, ids })
    }

    pub fn holds(&self, other: gpu::Rect, dots: Dots) -> bool {
        let corners = |r: gpu::Rect| ([r.x, r.y], [r.x + r.width, r.y + r.height]);
        let ((min, max), (other_min, other_max)) = (corners(self.region.rect), corners(other));
        self.dots == dots && (0..2).all(|k| min[k] <= other_min[k] && other_max[k] <= max[k])
    }

    /// Paints the pixels of `seen`, which it must hold.
    pub(super) fn paint(
        &self,
        painter: &Painter,
        placement: Placement,
        seen: gpu::Rect,
        digits: Digits,
    ) {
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
        let letters =
            if self.ids.is_some() { None } else { Some(self.positions.len().div_ceil(4)) };
        let mut lettering = Lettering::new(digits, placement.pixel, &self.positions, letters);
        for pixel in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            let (cell, [x, y]) = (placement.cell(pixel), pixel);
            let own = [x - self.region.rect.x, y - self.region.rect.y];
            if let Some(lettering) = &mut lettering {
                self.write_labels(painter, cell, own, lettering);
            }
            self.paint_dots(painter, cell, own);
        }
    }

    fn edges(&self, painter: &Painter, placement: Placement, area: Rect) {
        let mut edges = vec![];
        for (&triangle, corners) in &self.region.outlines {
            let corners: Vec<_> =
                corners.iter().map(|&at| placement.to_screen(at.into())).collect();
            let seen = sides(&corners).filter_map(|side| clip(side, area.expand(4.0)));
            edges.extend(seen.map(|ends| (ends, self.owner_color(Some(triangle)))));
        }
        let width = (placement.pixel / 50.0).clamp(0.9, 1.8);
        // On a dense mesh the lines fade and lose their shadows, so that the picture still shows.
        let length: f32 = edges.iter().map(|([from, to], _)| from.distance(*to)).sum();
        let strength = (MOST_INK * area.area() / (length * width)).min(1.0);
        for &(ends, _) in edges.iter().filter(|_| strength == 1.0) {
            painter.line_segment(ends, (width + 1.2, Color32::from_black_alpha(110)));
        }
        for (ends, color) in edges {
            painter.line_segment(ends, (width, color.gamma_multiply(strength)));
        }
    }

    /// Where the samples have colours of their own, a second set of colours would only confuse.
    fn owner_color(&self, owner: Option<u32>) -> Color32 {
        let owner = owner.filter(|_| self.fills.is_none());
        owner.map_or(Color32::from_gray(240), |owner| self.tints.of(owner))
    }

    fn paint_dots(&self, painter: &Painter, cell: Rect, [x, y]: [u32; 2]) {
        let radius = cell.width() * dot_radius(self.positions.len());
        let width = (0.17 * radius).clamp(0.6, 1.3);
        for (sample, owner) in self.region.owners.at(x, y).iter().enumerate() {
            let fill = self.fills.as_ref().map(|fills| fills.at(x, y)[sample]);
            let (fill, rim) = match (fill, owner.map(|owner| self.tints.of(owner))) {
                (Some(fill), Some(_)) if fill.intensity() > 0.82 => (fill, SHADOW),
                (Some(fill), Some(_)) => (fill, Color32::from_gray(240)),
                (None, Some(fill)) => (fill, SHADOW),
                (fill, None) => (fill.unwrap_or_default(), Color32::from_black_alpha(130)),
            };
            let centre = place(cell, self.positions[sample]);
            painter.circle(centre, radius - width / 2.0, fill, (width, rim));
            if fill == Color32::TRANSPARENT || fill.intensity() < 0.15 && owner.is_none() {
                painter.circle_stroke(
                    centre,
                    radius - 1.5 * width,
                    (width, Color32::from_gray(130)),
                );
            }
        }
    }

    /// Each mask that the pixel holds, in the colour of the fragment that wrote it; or each ID.
    fn labels(&self, [x, y]: [u32; 2]) -> Vec<(String, Color32)> {
        let (masks, owners) = (self.region.masks.at(x, y), self.region.owners.at(x, y));
        let ids = self.ids.as_ref().map(|ids| ids.at(x, y));
        let held = |sample: usize| match ids {
            Some(ids) => (ids[sample].into(), None),
            None => (masks[sample], owners[sample]),
        };
        let label = |sample: usize| {
            let text = match ids {
                Some(ids) => ids[sample].to_string(),
                None => hex(masks[sample], masks.len() as u32),
            };
            let fill = self.fills.as_ref().map(|fills| fills.at(x, y)[sample].to_opaque());
            let color = fill.unwrap_or(self.owner_color(owners[sample]));
            (text, color.lerp_to_gamma(Color32::WHITE, (1.0 - color.intensity()) * 0.8))
        };
        let is_new = |&sample: &usize| (0..sample).all(|earlier| held(earlier) != held(sample));
        let drawn = (0..masks.len()).filter(|&sample| ids.is_some() || masks[sample] != 0);
        drawn.filter(is_new).map(label).collect()
    }

    fn write_labels(&self, painter: &Painter, cell: Rect, pixel: [u32; 2], with: &mut Lettering) {
        let labels = self.labels(pixel);
        // Most pixels hold one whole fragment, and should not shout over the rest.
        let [x, y] = pixel;
        let whole = |mask: &u32| mask.count_ones() as usize == self.positions.len();
        let ordinary = labels.len() == 1
            && (self.ids.is_some() || self.region.masks.at(x, y).iter().all(whole));
        let (total, prefixed) = (labels.len(), with.prefixed);
        let Spots { size, centres } = with.spots(total);
        let (size, room) = (*size, centres.len());
        for (line, ((text, color), centre)) in labels.into_iter().zip(centres).enumerate() {
            let text = match total > room && line + 1 == room {
                true => format!("+{}", total - line),
                false if prefixed => text,
                false => text.trim_start_matches("0x").into(),
            };
            let centre = cell.min + centre.to_vec2();
            let color = if ordinary { Color32::from_gray(235) } else { color };
            let text = painter.layout_no_wrap(text, FontId::monospace(size), color);
            let plate = Rect::from_center_size(centre, vec2(text.size().x + 3.0, size));
            painter.rect_filled(
                plate,
                2,
                Color32::from_black_alpha(if ordinary { 105 } else { 220 }),
            );
            painter.galley(centre - text.size() / 2.0, text, color);
        }
    }
}

/// As the stencil view's palette has it, where 0 is no colour.
fn id_color(id: u8) -> Color32 {
    if id == 0 { Color32::TRANSPARENT } else { rgb(distinct(id.into())) }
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
