//! How the window's room is shared out. The frame's size follows from the window's alone, so no
//! panel that opens or grows can change which pixel is pinned.

use egui::{Vec2, vec2};

use crate::settings::CompareMode;

pub const MENU_BAR: f32 = 28.0;
pub const TOOL_BAR: f32 = 36.0;
pub const STATUS_BAR: f32 = 26.0;
/// The strip under the picture, for its legend and its notes.
pub const LEGEND: f32 = 64.0;
/// Each of the two side panels, until the user widens it.
pub const SIDE: f32 = 276.0;
/// All that usually lies around the picture.
pub const AROUND: Vec2 = vec2(2.0 * SIDE, MENU_BAR + TOOL_BAR + STATUS_BAR + LEGEND);

pub fn editor_width(window: f32) -> f32 {
    (0.29 * window).clamp(380.0, 520.0).round()
}

pub fn tour_width(window: f32) -> f32 {
    (0.24 * window).clamp(290.0, 380.0).round()
}

/// Half the resolution of the picture's usual room, so that single pixels can be seen. Each is a
/// whole number of the screen's.
pub fn frame_size(window: Vec2, pixels_per_point: f32, mode: CompareMode) -> [u32; 2] {
    let pixel = (2.0 * pixels_per_point).round().max(1.0) / pixels_per_point;
    let size = ((window - AROUND) / pixel / panes(mode)).floor().max(Vec2::splat(16.0));
    [size.x as u32, size.y as u32]
}

/// How many frames lie across the picture, and how many down.
pub fn panes(mode: CompareMode) -> Vec2 {
    vec2(if mode == CompareMode::SideBySide { 2.0 } else { 1.0 }, 1.0)
}
