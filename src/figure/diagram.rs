//! One pixel drawn large: the triangles that cross it, and its numbered samples.

use egui::{Align, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2};

use super::marks::Mark;
use super::microscope::{clip, sides};
use super::placement::{dot_radius, extent, place};
use super::theme::{Theme, ink_on};
use super::tints::Tints;
use crate::inspect::{Fragment, History};
use crate::settings::Ground;

/// How much of each neighbouring pixel shows, as a share of a pixel.
const BORDER: f32 = 0.14;

/// `highlighted` is an index into the history's fragments: only that one is then drawn in full.
pub fn pixel_diagram(
    painter: &Painter,
    area: Rect,
    history: &History,
    tints: &Tints,
    highlighted: Option<usize>,
) {
    for mark in diagram(area, history, tints, highlighted, &Theme::on(Ground::Dark)) {
        mark.paint(painter);
    }
}

pub(super) fn diagram(
    area: Rect,
    history: &History,
    tints: &Tints,
    highlighted: Option<usize>,
    theme: &Theme,
) -> Vec<Mark> {
    let area = Rect::from_center_size(area.center(), Vec2::splat(area.size().min_elem()));
    let cell = area.scale_from_center(1.0 / (1.0 + 2.0 * BORDER));
    let chosen = highlighted.and_then(|index| history.fragments.get(index));
    let on_screen =
        |&corner: &[f32; 2]| cell.lerp_inside(Vec2::from(corner) - extent(history.pixel));

    let mut marks = vec![Mark::rect(area, theme.well, Stroke::NONE)];
    let mut edges = vec![];
    for miss in history.opinion.near_misses.iter().filter(|_| chosen.is_none()) {
        let corners: Vec<_> = miss.outline.iter().map(on_screen).collect();
        let stroke = Stroke::new(1.0, theme.ink.weak);
        let lines = sides(&corners).filter_map(|side| clip(side, area));
        edges.extend(lines.map(|ends| Mark::Line { ends, stroke }));
    }
    for fragment in &history.fragments {
        let corners: Vec<_> = fragment.outline.iter().map(on_screen).collect();
        let color = tints.of(fragment.triangle);
        let (fill, edge) = match chosen {
            Some(chosen) if std::ptr::eq(chosen, fragment) => (0.4, 1.0),
            None if fragment.owned_mask != 0 => (0.2, 1.0),
            // A hidden fragment would only muddy the colours of those that can be seen.
            _ => (0.0, 0.4),
        };
        let stroke = Stroke::new(1.6, color.gamma_multiply(edge));
        edges.extend(
            sides(&corners)
                .filter_map(|side| clip(side, area))
                .map(|ends| Mark::Line { ends, stroke }),
        );
        let (corners, fill) = (cut(corners, area), color.gamma_multiply(fill));
        marks.push(Mark::Polygon { corners, fill, stroke: Stroke::NONE });
    }
    let faint = Stroke::new(1.0, theme.ink.weak.gamma_multiply(0.4));
    for corner in [cell.min, cell.max] {
        let across = [area.left(), area.right()].map(|x| Pos2 { x, ..corner });
        let down = [area.top(), area.bottom()].map(|y| Pos2 { y, ..corner });
        marks.extend([across, down].map(|ends| Mark::Line { ends, stroke: faint }));
    }
    marks.push(Mark::rect(cell, Color32::TRANSPARENT, Stroke::new(1.4, theme.ink.weak)));
    marks.append(&mut edges);
    marks.extend(samples(cell, history, tints, chosen, theme));
    marks
}

/// The samples' dots, in their owners' colours. Those that `chosen` covered and lost have its rim.
fn samples(
    cell: Rect,
    history: &History,
    tints: &Tints,
    chosen: Option<&Fragment>,
    theme: &Theme,
) -> Vec<Mark> {
    let radius = (0.8 * cell.width() * dot_radius(history.samples.len())).max(6.5);
    let dots = history.samples.iter().enumerate().flat_map(|(index, sample)| {
        let has = |mask: fn(&Fragment) -> u32| chosen.filter(|f| mask(f) >> index & 1 == 1);
        let color_of = |fragment: &Fragment| tints.of(fragment.triangle);
        let fill = match chosen {
            Some(_) => has(|fragment| fragment.owned_mask).map(color_of),
            None => sample.owner.map(|owner| tints.of(owner)),
        };
        let stroke = match has(|fragment| fragment.raster_mask) {
            _ if fill.is_some() => Stroke::new(1.2, theme.ink.strong),
            Some(fragment) => Stroke::new(2.2, color_of(fragment)),
            None => Stroke::new(1.0, theme.ink.weak),
        };
        let (centre, font) =
            (place(cell, sample.position), FontId::monospace((1.15 * radius).round()));
        let color = fill.map_or(theme.ink.weak, ink_on);
        [
            Mark::Circle { centre, radius, fill: fill.unwrap_or(theme.well), stroke },
            Mark::Text { at: centre, align: Align::Center, text: index.to_string(), font, color },
        ]
    });
    dots.collect()
}

/// The part of a convex polygon that lies in `area`.
fn cut(mut corners: Vec<Pos2>, area: Rect) -> Vec<Pos2> {
    for (axis, limit, way) in
        [(0, area.min, 1.0), (1, area.min, 1.0), (0, area.max, -1.0), (1, area.max, -1.0)]
    {
        let kept = sides(&corners).flat_map(|[from, to]| {
            let [a, b] = [from, to].map(|point| way * (point[axis] - limit[axis]));
            [(a >= 0.0).then_some(from), (a * b < 0.0).then(|| from.lerp(to, a / (a - b)))]
        });
        corners = kept.flatten().collect();
    }
    corners
}
