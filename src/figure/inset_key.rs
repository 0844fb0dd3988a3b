//! The key to magnified pixels: what their dots, lines and numbers are.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::theme::Ink;

const ROW: f32 = 18.0;

/// What the numbers in the pixels are.
#[derive(Clone, Copy)]
pub(super) enum Numbers {
    /// Masks of this many samples. The key spells a full one as its example.
    Masks(u32),
    Ids,
    None,
}

/// Paints it in as many rows as `width` needs, and returns its height.
pub(super) fn paint(painter: &Painter, numbers: Numbers, at: Pos2, width: f32, ink: Ink) -> f32 {
    let mut next = at;
    let mut entry = |mark_width: f32, text: &str| {
        let room = width - mark_width - 5.0;
        let text = painter.layout(text.into(), FontId::proportional(12.5), ink.strong, room);
        let size = vec2(mark_width + 5.0 + text.size().x, ROW.max(text.size().y));
        if next.x > at.x && next.x + size.x > at.x + width {
            next = Pos2::new(at.x, next.y + ROW);
        }
        let mark = Rect::from_min_size(next, vec2(mark_width, ROW));
        painter.galley(mark.right_top() + vec2(5.0, 1.5), text, ink.strong);
        next += vec2(size.x + 18.0, size.y - ROW);
        mark
    };
    painter.circle(entry(12.0, "a sample").center(), 4.0, ink.weak, (1.0, ink.strong));
    painter.circle_stroke(entry(12.0, "one with no triangle").center(), 4.0, (1.0, ink.weak));
    let line = entry(14.0, "a triangle’s edge").shrink2(vec2(0.0, 4.0));
    painter.line_segment([line.left_bottom(), line.right_top()], (1.5, ink.strong));
    let numbers = match numbers {
        Numbers::Masks(samples) => Some((
            crate::inspect::hex(u32::MAX >> (32 - samples), samples),
            "a fragment’s mask: bit n is sample n",
        )),
        Numbers::Ids => Some(("7".into(), "a stencil ID")),
        Numbers::None => None,
    };
    if let Some((example, about)) = numbers {
        let plate = entry(6.7 * example.len() as f32 + 5.0, about).shrink2(vec2(0.0, 2.0));
        painter.rect_filled(plate, 2, Color32::from_gray(30));
        let font = FontId::monospace(11.0);
        painter.text(plate.center(), Align2::CENTER_CENTER, example, font, Color32::WHITE);
    }
    next.y - at.y + ROW + 8.0
}
