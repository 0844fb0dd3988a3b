//! Going on the tour and coming back. It leaves the user's settings and shader as it found them.

use egui::Context;

use super::state::App;
use crate::settings::Settings;
use crate::ui::action::Action;
use crate::ui::tour::{self, Tour};

/// Goes to the stop `at`, and starts the tour if it is not on.
pub fn visit(app: &mut App, ctx: &Context, at: usize) {
    let settings = &app.lab.settings;
    if app.tour.at.is_none() {
        let held = app.lab.gate.is_waiting(&settings.shader);
        app.tour = Tour { at: None, before: Some(settings.clone()), held };
    }
    let stop = tour::settings_at(at, settings);
    app.notices.clear();
    app.lab.restore(ctx, stop, &mut app.notices);
    app.tour.at = Some(at);
    (app.playing, app.viewport.flying, app.exporting) = (false, false, false);
}

pub fn leave(app: &mut App, ctx: &Context) {
    let (stop, own) = (app.lab.settings.clone(), own_settings(app));
    if app.lab.gate.is_typed(&stop.shader)
        && stop.shader != own.shader
        && let Some(path) = app.keeper.set_edits_aside(&stop, &mut app.notices)
    {
        let text = "What you typed on the tour is under File, Set aside.";
        app.notices.offer(text, "Open it", Action::Open(path));
    }
    if app.tour.held {
        app.lab.gate.hold(&own.shader);
    }
    (app.tour.at, app.playing) = (None, false);
    app.lab.restore(ctx, own, &mut app.notices);
}

/// The settings as they stand, or on the tour, as they will when it is left.
pub fn own_settings(app: &App) -> Settings {
    let settings = &app.lab.settings;
    match app.tour.at {
        Some(_) => app.tour.before.clone().unwrap_or_else(|| tour::without_words(settings)),
        None => settings.clone(),
    }
}
