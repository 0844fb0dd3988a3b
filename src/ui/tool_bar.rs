//! The row over the picture: files and tools on the left, and time and zoom on the right.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::action::{Action, Output, Switch, Zoom};
use super::dialogs::Dialog;
use super::names::file_name;
use super::store::Store;
use super::undo::Undo;

const ZOOM_WIDTH: f32 = 222.0;

/// What the row shows.
pub struct Tools<'a> {
    pub is_on: &'a dyn Fn(Switch) -> bool,
    /// The shader view shows its code already.
    pub offers_passes: bool,
    pub undo: &'a Undo,
    pub recent: &'a [PathBuf],
    pub store: Option<&'a Store>,
}

pub fn show(ui: &mut Ui, tools: &Tools) -> Vec<Action> {
    let mut actions = vec![];
    ui.spacing_mut().item_spacing.x = 4.0;
    let (from_right, playing) =
        (egui::Layout::right_to_left(egui::Align::Center), (tools.is_on)(Switch::Play));
    let one_row = ui.horizontal_wrapped(|ui| {
        ui.menu_button("File", |ui| file_menu(ui, tools, &mut actions));
        switches(ui, tools, &mut actions);
        let fits = ui.available_size_before_wrap().x >= ZOOM_WIDTH;
        fits.then(|| ui.with_layout(from_right, |ui| zoom(ui, playing, &mut actions)))
    });
    if one_row.inner.is_none() {
        ui.horizontal(|ui| ui.with_layout(from_right, |ui| zoom(ui, playing, &mut actions)));
    }
    actions
}

fn file_menu(ui: &mut Ui, tools: &Tools, actions: &mut Vec<Action>) {
    let entry = |ui: &mut Ui, enabled, name: &str, keys: &str, action| {
        ui.add_enabled(enabled, Button::new(name).shortcut_text(keys)).clicked().then_some(action)
    };
    actions.extend(entry(ui, true, "Open…", "Ctrl+O", Action::Ask(Dialog::Input)));
    files(ui, "Recent", tools.recent, "No file has been opened yet.", actions);
    let set_aside = tools.store.map(Store::views_set_aside).unwrap_or_default();
    let about = "Views with shader edits that were replaced, and views that could not be put back, are kept here.";
    files(ui, "Set aside", &set_aside, about, actions);
    actions.extend(entry(
        ui,
        true,
        "Save the settings",
        "Ctrl+S",
        Action::Export(Output::Settings),
    ));
    ui.separator();
    actions.extend(entry(ui, tools.undo.can_step(-1), "Undo", "Ctrl+Z", Action::Undo));
    actions.extend(entry(ui, tools.undo.can_step(1), "Redo", "Ctrl+Y", Action::Redo));
    actions.extend(entry(ui, true, "Start afresh", "", Action::StartAfresh));
    ui.separator();
    actions.extend(entry(ui, true, "Quit", "Ctrl+Q", Action::Quit));
}

fn files(ui: &mut Ui, title: &str, paths: &[PathBuf], if_none: &str, actions: &mut Vec<Action>) {
    ui.menu_button(title, |ui| {
        if paths.is_empty() {
            ui.set_max_width(220.0);
            super::form::sentence(ui, if_none);
        }
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for path in paths {
                if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                    actions.push(Action::Open(path.clone()));
                }
            }
        });
    });
}

fn switches(ui: &mut Ui, tools: &Tools, actions: &mut Vec<Action>) {
    for (switch, name, about) in [
        (Switch::Tour, "Tour", "A guided tour, from what a sample is (T)"),
        (Switch::Compare, "Compare", "Two settings in one picture (C)"),
        (Switch::Export, "Export", "Pictures, figures, animations and settings"),
        (Switch::Passes, "Show the shader", "The GLSL and GL state in use (G)"),
        (Switch::Driver, "Driver", "What this driver really does"),
        (Switch::Help, "Help", "Keys and mouse (F1)"),
    ] {
        let on = (tools.is_on)(switch);
        let offered = on || switch != Switch::Passes || tools.offers_passes;
        if offered && ui.add(Button::new(name).selected(on)).on_hover_text(about).clicked() {
            actions.push(Action::Toggle(switch));
        }
    }
}

/// From the right.
fn zoom(ui: &mut Ui, playing: bool, actions: &mut Vec<Action>) {
    for (name, about, zoom) in [
        ("To samples", "Zoom in until each pixel shows its samples (Z)", Zoom::Samples),
        ("Fit", "Show the whole frame (F)", Zoom::Fit),
        ("+", "Zoom in (+)", Zoom::In),
        ("−", "Zoom out (-)", Zoom::Out),
    ] {
        if ui.button(name).on_hover_text(about).clicked() {
            actions.push(Action::Zoom(zoom));
        }
    }
    ui.add_space(6.0);
    let play = Button::new(if playing { "Pause" } else { "Play" }).selected(playing);
    let play = ui.add(play.min_size([50.0, 0.0].into()));
    if play.on_hover_text("Animate the camera, lights and patterns (Space)").clicked() {
        actions.push(Action::Toggle(Switch::Play));
    }
}
