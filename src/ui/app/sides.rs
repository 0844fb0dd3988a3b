//! The panels beside the picture: settings on the left and the inspector on the right, or on the
//! tour, one column.

use egui::{Panel, Ui};

use super::framed;
use super::state::App;
use crate::settings::Choice;
use crate::ui::frame::edit;
use crate::ui::inspector::Sheet;
use crate::ui::loading::Loading;
use crate::ui::panels::{self, Offer};
use crate::ui::tour::{self, Part};
use crate::ui::{form, room, theme, welcome};

/// In a window narrower than this, the editor leaves no room for an idle inspector.
const ROOM_FOR_THREE: f32 = 1250.0;

fn side(panel: Panel, width: f32, ui: &Ui) -> Panel {
    let most = (0.45 * ui.ctx().content_rect().width()).max(width);
    panel.frame(theme::panel(8, 8)).default_size(width).size_range(width.min(330.0)..=most)
}

/// Builds an `Offer`. A macro borrows only the fields that it names, so the settings stay free to edit.
macro_rules! offer {
    ($app:ident) => {
        Offer {
            caps: &$app.caps.1,
            scene: &$app.lab.loaded.scene,
            auto_size: $app.lab.auto_size,
            recent: &$app.keeper.state.recent,
            shader: $app.lab.shader_report(),
            pinned_object: $app.inspector.pinned_object(&$app.lab),
            objects: &mut $app.object_list,
            brush: &mut $app.brush,
            gate: &mut $app.lab.gate,
            actions: &mut $app.actions,
        }
    };
}

/// Edits would be lost when the view that is being loaded arrives.
fn lock_while_loading(app: &App, ui: &mut Ui) {
    if app.lab.loading.as_ref().is_some_and(Loading::locks_the_panels) {
        ui.disable();
    }
}

pub fn left(app: &mut App, ui: &mut Ui) {
    let view = app.lab.settings.view;
    if app.panels_hidden {
    } else if app.welcoming {
        let show = |ui: &mut Ui| welcome::show(ui, &mut app.actions);
        side(Panel::left("left"), room::SIDE, ui)
            .show(ui, |ui| form::scrolling(ui, "welcome", show));
    } else if app.is_editing() {
        let width = room::editor_width(ui.ctx().content_rect().width());
        side(Panel::left("editor"), width, ui).show(ui, |ui| editor(app, ui));
    } else {
        side(Panel::left("left"), room::SIDE, ui).show(ui, |ui| {
            lock_while_loading(app, ui);
            // A new frame starts at the top, where its findings are.
            let frame = app.lab.capture().map(|_| format!("frame {}", app.lab.scenes));
            form::scrolling(ui, frame.as_deref().unwrap_or(view.name()), |ui| {
                if let Some(capture) = app.lab.capture() {
                    let mut offer = offer!(app);
                    panels::captured::show(ui, &mut app.lab.settings, &mut offer);
                    framed::panel(app, ui, &capture);
                    let offer = offer!(app);
                    panels::captured::comparison(ui, &mut app.lab.settings, &offer);
                } else {
                    framed::findings(app, ui);
                    let mut offer = offer!(app);
                    panels::show(ui, &mut app.lab.settings, &mut offer);
                }
                ui.separator();
                app.study.show(ui, &mut app.lab);
                form::section(ui, "Counts", |ui| app.readouts.figures(ui));
            });
        });
    }
}

fn editor(app: &mut App, ui: &mut Ui) {
    lock_while_loading(app, ui);
    let error = app.lab.shader_error().map(str::to_owned);
    let is_outdated = app.findings.is_outdated(&app.lab);
    let mut offer = offer!(app);
    let settings = &mut app.lab.settings;
    if offer.scene.capture.is_some() {
        edit::heading(ui, settings);
        if settings.shader.source.is_some() {
            panels::shader::code(ui, &mut settings.shader, false, &mut offer, error.as_deref());
        }
        return;
    }
    app.editor.show(ui, settings, &mut offer, error.as_deref(), |ui, settings, offer| {
        app.findings.show(ui, is_outdated, offer.actions);
        panels::show(ui, settings, offer);
        form::section(ui, "Counts", |ui| app.readouts.figures(ui));
    });
}

pub fn right(app: &mut App, ui: &mut Ui) {
    let crowded = app.is_editing() && ui.available_width() < ROOM_FOR_THREE;
    if app.panels_hidden || crowded && app.lab.settings.picture.pinned.is_none() {
        return;
    }
    let contents = |ui: &mut Ui| app.inspector.show(ui, &mut app.lab.settings.picture.pinned);
    side(Panel::right("right"), room::SIDE, ui)
        .show(ui, |ui| form::scrolling(ui, "right", contents));
}

/// A stop's words, and under them only what they speak of.
pub fn tour(app: &mut App, ui: &mut Ui, at: usize) {
    let width = room::tour_width(ui.ctx().content_rect().width());
    let panel = Panel::right("tour").frame(theme::panel(10, 8)).exact_size(width).resizable(false);
    panel.show(ui, |ui| {
        lock_while_loading(app, ui);
        let stop = &tour::stops()[at];
        if stop.shows.contains(&Part::Editor) {
            tour::words(ui, stop);
            let error = app.lab.shader_error().map(str::to_owned);
            let mut offer = offer!(app);
            let shader = &mut app.lab.settings.shader;
            return panels::shader::code(ui, shader, false, &mut offer, error.as_deref());
        }
        form::scrolling(ui, &stop.preset, |ui| {
            tour::words(ui, stop);
            for &part in &stop.shows {
                match part {
                    Part::Counts => app.readouts.figures(ui),
                    Part::Masks => app.inspector.show_only(ui, Sheet::Masks),
                    Part::EachSample => app.inspector.show_only(ui, Sheet::Samples),
                    Part::Stored => app.inspector.show_only(ui, Sheet::Stored),
                    _ => tour::control(ui, part, &mut app.lab.settings, &app.caps.1),
                }
            }
        });
    });
}
