//! The window comes back as it was left.
//!
//! A view is written once it has been drawn, so a crash costs a second's work at most, and a view
//! that kills the driver is never the one on disk. Only new shader code is written before it runs,
//! since it is the user's text; until it has finished a frame, it comes back without running.

use std::path::PathBuf;
use std::time::Duration;

use egui::Context;

use super::state::App;
use crate::files::{self, FileError, Opened};
use crate::settings::Settings;
use crate::ui::action::Action;
use crate::ui::gate::Code;
use crate::ui::store::{Remembered, Store};
use crate::ui::tour::{self, Tour};
use crate::ui::undo::Undo;
use crate::ui::{shader_files, welcome};

const INTERVAL: Duration = Duration::from_secs(1);

/// What the window shows first.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// What it showed last, or on a first run, the welcome.
    AsItWasLeft,
    Afresh,
    /// The settings that it was given.
    AsGiven,
}

/// Gives the window its folder, and what was `read` from there.
pub fn resume(
    app: &mut App,
    ctx: &Context,
    store: Option<Store>,
    read: Result<Remembered, FileError>,
    opening: Opening,
) {
    let state = read.unwrap_or_else(|error| {
        app.notices.warn(error);
        Remembered::default()
    });
    (app.keeper.store, app.keeper.state) = (store, state.clone());
    app.keeper.list_files_of(&app.lab.settings);
    app.keeper.state.resuming = false;
    let parsed = state.view.as_deref().map(read_back);
    match (opening, parsed) {
        (Opening::AsItWasLeft, Some(_)) if state.resuming => {
            give_up(app, "The last run ended before your view had been drawn");
        }
        (Opening::AsItWasLeft, Some(Ok(view))) => return put_back(app, ctx, view, &state),
        (_, Some(Err(error))) => {
            give_up(app, &format!("Your last view could not be read ({error})"))
        }
        (_, Some(Ok(view))) if state.code_typed => offer_edits(app, &view),
        (_, Some(Ok(view))) if loses_marks(&view, &app.lab.settings) => {
            give_up(app, "Your last view had brush strokes or a figure");
        }
        _ => {}
    }
    let is_work =
        |text: &mut String| Settings::from_toml(text).map_or(true, |own| tour::is_work(&own));
    if let Some(before) = app.keeper.state.before_tour.take_if(is_work) {
        set_aside(app, &before, "You left your last run during the tour, with work from before it");
    }
    if let Some(at) = app.tour.at.filter(|&at| *tour::stops()[at].figure() == app.lab.settings) {
        app.lab.settings = tour::settings_at(at, &app.lab.settings);
        app.undo = Undo::new(&app.lab.settings);
    }
    if opening != Opening::AsGiven {
        welcome::set_up(&mut app.lab.settings);
        (app.welcoming, app.undo) = (true, Undo::new(&app.lab.settings));
    }
}

fn read_back(view: &str) -> Result<Settings, FileError> {
    Opened::of_kept(view).map(|opened| opened.settings)
}

fn put_back(app: &mut App, ctx: &Context, mut view: Settings, state: &Remembered) {
    app.keeper.state.resuming = true;
    app.keeper.write(&mut app.notices);
    (app.panels_hidden, app.lab.gate.on_request) = (state.panels_hidden, state.run_on_request);
    if !state.code_typed {
        shader_files::reread(&mut view.shader);
    }
    if state.code_typed || state.code_unproven {
        app.lab.gate.hold(&view.shader);
    }
    match state.code_unproven {
        true => app.notices.warn(
            "Your shader is back in the editor. It had not finished a frame, so it waits for Run.",
        ),
        false => app.lab.gate.run(),
    }
    app.tour = Tour::of(&view);
    app.tour.before = state.before_tour.as_deref().and_then(|text| read_back(text).ok());
    app.lab.own_shaders.clone_from(&state.own_shaders);
    app.lab.restore(ctx, view, &mut app.notices);
}

/// Leaves the saved view where the user can still open it.
fn give_up(app: &mut App, why: &str) {
    if let Some(view) = app.keeper.state.view.take() {
        set_aside(app, &view, why);
    }
}

/// Whether `left` had strokes or a figure's parts, drawn by hand, that `next` does not.
fn loses_marks(left: &Settings, next: &Settings) -> bool {
    !next.stencil.strokes.starts_with(&left.stencil.strokes)
        || tour::has_own_figure(left) && left.figure != next.figure
}

fn set_aside(app: &mut App, view: &str, why: &str) {
    let keeper = &mut app.keeper;
    let Some(store) = &keeper.store else { return };
    let path = store.set_aside("last-view", view, view);
    if let Some(path) = keeper.or_warn(path, &mut app.notices) {
        let text = format!("{why}. It is under File, Set aside.");
        app.notices.offer(text, "Open it", Action::Open(path));
    }
}

fn offer_edits(app: &mut App, view: &Settings) {
    if Code::of(&view.shader) != Code::of(&app.lab.settings.shader)
        && let Some(path) = app.keeper.set_edits_aside(view, &mut app.notices)
    {
        let text = "The shader edits from your last run are under File, Set aside.";
        app.notices.offer(text, "Open them", Action::Open(path));
    }
}

/// To be called after each pass has drawn.
pub fn keep_up(app: &mut App, ctx: &Context) {
    if !is_keeping(app) || app.lab.loading.is_some() {
        return;
    }
    let settings = &app.lab.settings;
    let edits = app.lab.gate.is_typed(&settings.shader).then(|| settings.clone());
    let replaced = std::mem::replace(&mut app.keeper.edits, edits);
    if let (Some(replaced), None) = (replaced, &app.keeper.edits) {
        app.keeper.set_edits_aside(&replaced, &mut app.notices);
    }
    if !app.lab.is_proven() {
        return;
    }
    if std::mem::take(&mut app.keeper.state.resuming) {
        let saved =
            app.keeper.state.view.as_deref().and_then(|text| Settings::from_toml(text).ok());
        let cancelled = saved.is_some_and(|saved| saved.model != app.lab.settings.model);
        if app.notices.has_failure() || cancelled {
            give_up(app, "Your last view could not be put back");
            app.tour = Tour::default();
        }
        app.undo = Undo::new(&app.lab.settings);
        return write(app);
    }

    note_switches(app);
    let Settings { time, .. } = app.lab.settings;
    if let Some(kept) = app.keeper.kept.as_mut().filter(|_| app.playing) {
        kept.time = time;
    }
    let same = app.keeper.kept.as_ref() == Some(&app.lab.settings) && app.keeper.is_written();
    if !same && !ctx.input(|input| input.pointer.any_down()) && app.keeper.pace.due(ctx) {
        write(app);
        app.keeper.pace.rest(INTERVAL);
    }
}

/// Nothing is written after a GPU reset, since the current view may have caused it.
fn is_keeping(app: &App) -> bool {
    app.keeper.store.is_some() && !app.lab.easel.was_reset()
}

fn note_switches(app: &mut App) {
    let (state, gate, shader) = (&mut app.keeper.state, &app.lab.gate, &app.lab.settings.shader);
    (state.panels_hidden, state.run_on_request) = (app.panels_hidden, gate.on_request);
    state.code_typed = gate.is_typed(shader) || app.shader_files.has_edits(shader);
    state.own_shaders.clone_from(&app.lab.own_shaders);
    state.code_unproven = gate.is_waiting(shader) || app.lab.is_trying_code();
}

/// Writes the state as it stands, unless the saved view is still on its way back.
pub fn write(app: &mut App) {
    if !is_keeping(app) || app.keeper.state.resuming {
        return;
    }
    note_switches(app);
    let keeper = &mut app.keeper;
    let mut text = |view: &Settings| {
        keeper.or_warn(files::kept_text(view, &app.lab.own_shaders), &mut app.notices)
    };
    // A run that ends on the welcome, with no work done, leaves the next one a first run too.
    let is_kept = |view: &&Settings| !app.welcoming || tour::is_work(view);
    let view = Some(&app.lab.settings).filter(is_kept).and_then(&mut text);
    let before_tour = app.tour.before.as_ref().filter(|_| app.tour.at.is_some()).and_then(text);
    (keeper.state.view, keeper.state.before_tour) = (view, before_tour);
    keeper.kept = Some(app.lab.settings.clone());
    keeper.write(&mut app.notices);
}

/// After a GPU reset. The view may be its cause, so it does not come back unasked. It is set aside
/// or, with no folder for that, saved among the temporary files.
pub fn rescue(app: &App) -> Result<PathBuf, FileError> {
    let view = files::kept_text(&app.lab.settings, &app.lab.own_shaders)?;
    let aside = app.keeper.store.as_ref().and_then(|s| s.set_aside("gpu-reset", &view, &view).ok());
    aside.map_or_else(|| files::write_new(&std::env::temp_dir(), "toml", view.as_bytes()), Ok)
}

/// To be called as the window closes, for whatever reason.
pub fn close(app: &mut App) {
    let was_resuming = app.keeper.state.resuming;
    write(app);
    // A view whose frame may never end is set aside at the next start, instead of drawn.
    let is_stuck = app.lab.is_stuck();
    if is_keeping(app) && (was_resuming || is_stuck) {
        app.keeper.state.resuming = is_stuck;
        app.keeper.write(&mut app.notices);
    }
    if was_resuming {
        return;
    }
    // Another window may yet write its own state over this one.
    if app.lab.gate.is_typed(&app.lab.settings.shader) {
        app.keeper.set_edits_aside(&app.lab.settings, &mut app.notices);
    }
}
