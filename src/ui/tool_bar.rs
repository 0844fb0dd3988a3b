//! The row over the picture: the tools on the left, and time and zoom on the right.

use egui::{Button, Ui};

use super::app::App;
use super::{Action, viewport};
use crate::settings::{CompareMode, View};

/// Which floating windows are open.
#[derive(Default, PartialEq)]
pub struct Windows {
    pub capture: bool,
    pub passes: bool,
    pub help: bool,
}

fn toggle(ui: &mut Ui, on: bool, name: &str, about: &str) -> bool {
    ui.add(Button::new(name).selected(on)).on_hover_text(about).clicked()
}

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.horizontal_wrapped(|ui| {
        tools(ui, app);
        const ZOOM_WIDTH: f32 = 236.0;
        if ui.available_size_before_wrap().x < ZOOM_WIDTH {
            ui.end_row();
        }
        ui.add_space((ui.available_size_before_wrap().x - ZOOM_WIDTH).max(0.0));
        zoom(ui, app);
    });
}

fn tools(ui: &mut Ui, app: &mut App) {
    if toggle(ui, app.tour.is_some(), "Tour", "A guided tour, from samples to stencil export (T)") {
        app.toggle_tour();
    }
    let settings = &mut app.lab.settings;
    let comparing = settings.compare.mode != CompareMode::Off;
    if toggle(ui, comparing, "Compare", "Two settings in one picture (C)") {
        super::panels::compare::toggle(settings);
    }
    let Windows { capture, passes, help } = &mut app.windows;
    *capture ^= toggle(ui, *capture, "Capture", "Pictures, figures, animations and settings");
    if settings.view != View::Shader || *passes {
        *passes ^= toggle(ui, *passes, "Show the shader", "The GLSL and GL state in use (G)");
    }
    *help ^= toggle(ui, *help, "Help", "Keys and mouse (F1)");
}

fn zoom(ui: &mut Ui, app: &mut App) {
    let play = Button::new(if app.playing { "Pause" } else { "Play" }).selected(app.playing);
    let play = ui.add(play.min_size([50.0, 0.0].into()));
    app.playing ^= play.on_hover_text("Animate the camera, lights and patterns (Space)").clicked();
    ui.add_space(6.0);
    for (name, about, zoom) in [
        ("−", "Zoom out (-)", viewport::Zoom::Out),
        ("+", "Zoom in (+)", viewport::Zoom::In),
        ("Fit", "Show the whole frame (F)", viewport::Zoom::Fit),
        ("To samples", "Zoom in until each pixel shows its samples (Z)", viewport::Zoom::Samples),
    ] {
        if ui.button(name).on_hover_text(about).clicked() {
            app.actions.push(Action::Zoom(zoom));
        }
    }
}
