//! Numbers, names and refusals, as they are written for people.

use egui::{Color32, FontId, Painter};
use unicode_segmentation::UnicodeSegmentation;

use crate::render::RenderError;

pub(super) fn refused(why: impl std::fmt::Display) -> RenderError {
    RenderError::Refused(why.to_string())
}

/// 1234567 as 1,234,567.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// At most `most` letters, the ellipsis among them. It is the middle that goes, since long names
/// tend to differ at their ends.
pub(super) fn abridged(name: &str, most: usize) -> String {
    let letters: Vec<_> = name.graphemes(true).collect();
    if letters.len() <= most {
        return name.into();
    }
    let (start, end) = (most / 2, letters.len() - most.saturating_sub(1) / 2);
    [letters[..start].concat(), letters[end..].concat()].join("…")
}

/// As much of `name` as fits in `width`, on one line.
pub fn shortened(painter: &Painter, name: &str, font: &FontId, width: f32) -> String {
    let measure = |text: &str| painter.layout_no_wrap(text.into(), font.clone(), Color32::WHITE);
    // No letter is narrower than two points, so a very long name need not be measured whole.
    let name = abridged(&name.replace(char::is_control, " "), (width / 2.0).max(1.0) as usize);
    if measure(&name).size().x <= width {
        return name;
    }
    let lengths: Vec<_> = (1..name.graphemes(true).count()).collect();
    let most = lengths.partition_point(|&most| measure(&abridged(&name, most)).size().x <= width);
    abridged(&name, most.max(1))
}
