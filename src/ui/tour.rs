//! The tour: the presets in order, each with its title and text.

use egui::{Button, RichText, Ui};

use super::{Action, form, theme};
use crate::settings::{Settings, View, presets};

/// The stop that these settings came from, going by their title.
pub fn stop_of(settings: &Settings) -> Option<usize> {
    presets::all().iter().position(|stop| stop.settings.figure.title == settings.figure.title)
}

/// A stop's settings, with what a user would not want to lose kept from `current`.
pub fn settings_at(at: usize, current: &Settings) -> Settings {
    let mut stop = presets::all()[at].settings.clone();
    stop.disabled_extensions.clone_from(&current.disabled_extensions);
    if stop.view != View::Shader {
        stop.shader.clone_from(&current.shader);
    }
    stop
}

/// Whether these settings hold a model, a shader or brush strokes, which a stop would replace.
pub fn would_lose_work(settings: &Settings) -> bool {
    let Settings { model, shader, stencil, .. } = settings;
    model.is_some() || shader.source.is_some() || !stencil.strokes.is_empty()
}

/// The view stays, without the stop's words and fixed size.
pub fn leave(settings: &mut Settings) {
    (settings.figure, settings.size) = Default::default();
    (settings.compare.label_a, settings.compare.label_b) = (None, None);
}

pub fn show(ui: &mut Ui, at: usize, actions: &mut Vec<Action>) {
    let stops = presets::all();
    let figure = &stops[at].settings.figure;
    let title = |ui: &mut Ui| ui.label(RichText::new(&figure.title).heading().color(theme::ACCENT));
    let steps = |ui: &mut Ui| {
        let mut to = None;
        if ui.add_enabled(at + 1 < stops.len(), Button::new("Next").selected(true)).clicked() {
            to = Some(at + 1);
        }
        if ui.add_enabled(at > 0, Button::new("Back")).clicked() {
            to = Some(at - 1);
        }
        ui.menu_button(format!("{} of {}", at + 1, stops.len()), |ui| {
            for (index, stop) in stops.iter().enumerate() {
                let title = format!("{}. {}", index + 1, stop.settings.figure.title);
                if ui.selectable_label(index == at, title).clicked() {
                    to = Some(index);
                }
            }
        });
        to
    };
    let to = egui::Sides::new().shrink_left().wrap().show(ui, title, steps).1;
    actions.extend(to.map(Action::Visit));
    ui.label(RichText::new(&figure.caption).size(13.5));
    if at == 0 {
        form::sentence(
            ui,
            "Everything stays adjustable. Page Down and Page Up step through the tour.",
        );
    }
}
