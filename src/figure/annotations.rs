//! Arrows, boxes and labels. They are tied to the frame's pixels, so they keep pointing at the
//! same thing in any layout.

use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::placement::Placement;
use crate::settings::{Annotation, AnnotationKind, Pen};

/// A picture or an inset, where it lies on a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub area: Rect,
    pub placement: Placement,
    /// The picture and the inset are numbered as in an [`Annotation`].
    pub picture: u32,
    pub inset: u32,
}

impl Tile {
    /// On a copy of the figure that starts at `origin`, and is `scale` times as large.
    pub fn moved(self, origin: Pos2, scale: f32) -> Self {
        let Placement { origin: own, pixel, size } = self.placement;
        let placement =
            Placement { origin: origin + own.to_vec2() * scale, pixel: pixel * scale, size };
        Self { area: (self.area * scale).translate(origin.to_vec2()), placement, ..self }
    }

    /// Where an annotation's two points are, if it shows here.
    pub fn ends(&self, annotation: &Annotation) -> Option<[Pos2; 2]> {
        let Annotation { kind, from, to, inset, picture, .. } = *annotation;
        let to = if kind == AnnotationKind::Label { from } else { to };
        let ends = [from, to].map(|point| self.placement.to_screen(point.into()));
        let seen = Rect::from_points(&ends).intersects(self.area);
        (seen && inset == self.inset && [0, self.picture].contains(&picture)).then_some(ends)
    }
}

/// Paints an annotation if it shows in `tile`, and says where its text is. A point of the figure
/// is `unit` of the painter's.
pub fn annotate(
    painter: &Painter,
    tile: &Tile,
    annotation: &Annotation,
    unit: f32,
) -> Option<Rect> {
    let [from, to] = tile.ends(annotation)?;
    let painter = &painter.with_clip_rect(tile.area);
    let (ink, edge) = colors(annotation.color);
    // The edge goes down first, and shows on either side of the line.
    let layers = [(edge, 1.0 * unit), (ink, 0.0)];
    let (font, padding) = (FontId::proportional(13.5 * unit), vec2(5.0, 2.0) * unit);
    let room = (tile.area.width() - 4.0 * padding.x).min(260.0 * unit);
    let text = painter.layout(annotation.text.trim().into(), font, ink, room);
    let size = text.size() + 2.0 * padding;
    let centre = match annotation.kind {
        AnnotationKind::Label => from,
        AnnotationKind::Box => {
            let boxed = Rect::from_two_pos(from, to);
            for (color, wider) in layers {
                let stroke = (2.0 * (unit + wider), color);
                painter.rect_stroke(boxed, 0, stroke, StrokeKind::Middle);
            }
            let lift = size.y / 2.0 + 3.0 * unit;
            let above = boxed.top() - lift - size.y / 2.0 >= tile.area.top();
            let y = if above { boxed.top() - lift } else { boxed.bottom() + lift };
            Pos2::new(boxed.left() - 2.0 * unit + size.x / 2.0, y)
        }
        AnnotationKind::Arrow => {
            let way = if from == to { Vec2::X } else { (to - from).normalized() };
            let (neck, across) = (to - way * 10.0 * unit, way.rot90() * 4.5 * unit);
            for (color, wider) in layers {
                let head = vec![to, neck - across, neck + across];
                let shaft = [from - way * wider, neck + way * unit];
                painter.line_segment(shaft, (2.0 * (unit + wider), color));
                painter.add(Shape::convex_polygon(head, color, Stroke::new(2.0 * wider, color)));
            }
            // The plate just touches the tail.
            from - way * (size / 2.0 / way.abs()).min_elem()
        }
    };
    if text.is_empty() {
        return None;
    }
    let inside = tile.area.shrink2(size / 2.0 + Vec2::splat(2.0 * unit));
    let plate = Rect::from_center_size(centre.min(inside.max).max(inside.min), size);
    painter.rect_filled(plate, 3, edge);
    painter.galley(plate.min + padding, text, ink);
    Some(plate)
}

fn colors(pen: Pen) -> (Color32, Color32) {
    let dark = Color32::from_rgb(9, 10, 13);
    match pen {
        Pen::White => (Color32::WHITE, dark),
        Pen::Yellow => (Color32::from_rgb(255, 221, 64), dark),
        Pen::Red => (Color32::from_rgb(255, 92, 80), dark),
        Pen::Cyan => (Color32::from_rgb(86, 220, 255), dark),
        Pen::Black => (dark, Color32::WHITE),
    }
}
