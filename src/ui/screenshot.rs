//! The whole window as a picture, with no window.

use std::rc::Rc;

use egui::{Vec2, vec2};

use super::app::{self, App};
use super::{room, theme};
use crate::figure::Canvas;
use crate::files::png::Bitmap;
use crate::render::{RenderError, Renderer};
use crate::settings::{CompareMode, DEFAULT_SIZE, Settings};

const LEAST: Vec2 = vec2(1280.0, 720.0);

/// A window just large enough to show the frame at `figure.scale`. Above 2, its text grows too,
/// as on a dense display.
pub fn screenshot(renderer: &Rc<Renderer>, settings: &Settings) -> Result<Bitmap, RenderError> {
    let size = settings.size.unwrap_or(DEFAULT_SIZE);
    let density = (settings.figure.scale as f32 / 2.0).max(1.0);
    let across = if settings.compare.mode == CompareMode::SideBySide { 2 } else { 1 };
    let picture = vec2((across * size[0]) as f32, size[1] as f32) * settings.figure.scale as f32;
    let window = (picture / density + room::AROUND).max(LEAST) * density;

    let ctx = egui::Context::default();
    theme::apply(&ctx);
    let mut app = App::new(
        super::lab::Studio::here(renderer.clone(), renderer.loaded()),
        Settings { size: Some(size), ..settings.clone() },
        true,
        screenshot,
    )?;
    // Drawn first, so that a failure is an error rather than a message in the picture.
    app.prepare(&ctx, renderer)?;
    app.lab.fixed = Some(app.lab.shown());
    app.lab.settings = crate::files::for_show(&app.lab.settings)?;
    app.lab.gate.admit(&app.lab.settings.shader);
    app.undo = super::undo::Undo::new(&app.lab.settings);
    Canvas::new(renderer.gpu(), ctx)?.paint([window.x as u32, window.y as u32], density, |ui| {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        app::show(&mut app, ui);
    })
}
