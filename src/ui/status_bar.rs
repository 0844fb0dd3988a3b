//! The latest news or the pixel under the pointer, the frame's size and time, and the driver.

use std::time::Duration;

use egui::{RichText, Ui};

use super::{form, theme};
use crate::gpu::Driver;

pub struct Status<'a> {
    pub driver: &'a Driver,
    pub size: [u32; 2],
    pub frame_time: Option<Duration>,
    /// The pixel under the pointer, and anything known about it.
    pub cursor: Option<String>,
    pub flying: bool,
    pub hint: &'a str,
    /// What has just been done, or why keys do nothing.
    pub news: Option<&'a str>,
}

const FLYING: &str =
    "Flying: drag to look · W, A, S, D to move · Q down, E up · Shift is faster · Esc to stop";

pub fn show(ui: &mut Ui, status: &Status) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    let cursor = |ui: &mut Ui| match (status.news, &status.cursor) {
        (Some(news), _) => ui.colored_label(theme::ACCENT, news),
        _ if status.flying => ui.colored_label(theme::ACCENT, FLYING),
        (_, Some(cursor)) => ui.label(cursor),
        (_, None) => ui.weak(status.hint),
    };
    let Driver { vendor, renderer, version, software } = status.driver;
    let facts = |ui: &mut Ui| {
        if *software {
            form::badge(ui, "software", theme::DIM).on_hover_text("This driver draws on the CPU.");
        }
        ui.weak(renderer).on_hover_text(format!("{vendor}\nOpenGL {version}"));
        ui.separator();
        if let Some(time) = status.frame_time {
            ui.label(RichText::new(format!("{:.1} ms", time.as_secs_f64() * 1e3))).on_hover_text(
                "Wall-clock time of the last new picture, with its counters and without the panels.",
            );
            ui.separator();
        }
        ui.weak(format!("{} × {}", status.size[0], status.size[1]));
    };
    egui::Sides::new()
        .height(ui.available_height())
        .shrink_left()
        .truncate()
        .show(ui, cursor, facts);
}
