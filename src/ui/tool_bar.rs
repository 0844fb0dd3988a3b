//! The row over the picture: the tools on the left, and time and zoom on the right.

use egui::{Button, Ui};

use super::Action;
use super::app::App;
use super::viewport::Zoom;
use crate::settings::{CompareMode, View};

const ZOOM_WIDTH: f32 = 222.0;

/// Which floating windows are open.
#[derive(Default, PartialEq)]
pub struct Windows {
    pub capture: bool,
    pub passes: bool,
    pub driver: bool,
    pub help: bool,
}

fn toggle(ui: &mut Ui, on: bool, name: &str, about: &str) -> bool {
    ui.add(Button::new(name).selected(on)).on_hover_text(about).clicked()
}

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    let one_row = ui.horizontal_wrapped(|ui| {
        tools(ui, app);
        let fits = ui.available_size_before_wrap().x >= ZOOM_WIDTH;
        fits.then(|| ui.with_layout(from_right, |ui| zoom(ui, app)))
    });
    if one_row.inner.is_none() {
        ui.horizontal(|ui| ui.with_layout(from_right, |ui| zoom(ui, app)));
    }
}

fn tools(ui: &mut Ui, app: &mut App) {
    if toggle(ui, app.tour.is_some(), "Tour", "A guided tour, from samples to stencil export (T)") {
        app.actions.push(Action::ToggleTour);
    }
    let settings = &mut app.lab.settings;
    let comparing = settings.compare.mode != CompareMode::Off;
    if toggle(ui, comparing, "Compare", "Two settings in one picture (C)") {
        super::panels::compare::toggle(settings);
    }
    let Windows { capture, passes, driver, help } = &mut app.windows;
    *capture ^= toggle(ui, *capture, "Capture", "Pictures, figures, animations and settings");
    if settings.view != View::Shader || *passes {
        *passes ^= toggle(ui, *passes, "Show the shader", "The GLSL and GL state in use (G)");
    }
    *driver ^= toggle(ui, *driver, "Driver", "What this driver really does");
    *help ^= toggle(ui, *help, "Help", "Keys and mouse (F1)");
}

/// From the right.
fn zoom(ui: &mut Ui, app: &mut App) {
    for (name, about, zoom) in [
        ("To samples", "Zoom in until each pixel shows its samples (Z)", Zoom::Samples),
        ("Fit", "Show the whole frame (F)", Zoom::Fit),
        ("+", "Zoom in (+)", Zoom::In),
        ("−", "Zoom out (-)", Zoom::Out),
    ] {
        if ui.button(name).on_hover_text(about).clicked() {
            app.actions.push(Action::Zoom(zoom));
        }
    }
    ui.add_space(6.0);
    let play = Button::new(if app.playing { "Pause" } else { "Play" }).selected(app.playing);
    let play = ui.add(play.min_size([50.0, 0.0].into()));
    app.playing ^= play.on_hover_text("Animate the camera, lights and patterns (Space)").clicked();
}
