//! A saved view arrives: with notes on its changed files, and *Locate* for each missing one.

use std::path::{Path, PathBuf};

use egui::Context;

use super::state::App;
use crate::files::{Opened, OwnShaders};
use crate::settings::View;
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::names::file_name;
use crate::ui::tour::{self, Tour};

/// What the command line learnt of the files that it was given.
#[derive(Default)]
pub struct GivenFiles {
    pub own_shaders: OwnShaders,
    pub notes: Vec<String>,
    /// A view that could not be shown, since one of its files is missing.
    pub lost: Option<PathBuf>,
}

pub fn start(app: &mut App, given: GivenFiles) {
    app.lab.own_shaders = given.own_shaders;
    if !given.notes.is_empty() {
        app.notices.warn(given.notes.join("\n"));
    }
    app.actions.extend(given.lost.map(Action::Open));
}

/// Shows the view, unless its picture is of a file that is missing.
pub fn arrive(app: &mut App, ctx: &Context, opened: Opened) {
    let (missing, mut view) = (opened.missing(), opened.settings.clone());
    let is_of_shader = view.view == View::Shader;
    let mut waits = view.model.as_ref().is_some_and(|model| missing.contains(model))
        || view.side_b().is_err() && !missing.is_empty();
    for (file, source) in view.shader.stages() {
        waits |=
            file.take_if(|_| source.is_none()).is_some() && is_of_shader && !missing.is_empty();
    }
    if !waits {
        app.keeper.list_files_of(&view);
        app.lab.own_shaders = opened.own_shaders();
        let notes = opened.notes(&view);
        if !notes.is_empty() {
            app.notices.warn(notes.join("\n"));
        }
        let at = tour::stop_of(&view);
        let before = at.map(|_| super::touring::own_settings(app));
        (app.tour, app.playing) = (Tour { at, before, held: false }, false);
        app.lab.restore(ctx, view, &mut app.notices);
    }
    if let Some(first) = missing.first() {
        let text = format!("This view needs {}, which was not found.", file_name(first));
        app.notices.offer(text, "Locate…", Action::Ask(Dialog::Locate));
    }
    app.lost = (!missing.is_empty()).then_some(opened);
}

/// The user has pointed at the first missing file.
pub fn located(app: &mut App, ctx: &Context, found: &Path) {
    let Some(mut opened) = app.lost.take() else { return };
    let located = opened.missing().first().map_or(Ok(()), |old| opened.locate(old, found));
    match located {
        Ok(()) => {
            arrive(app, ctx, opened);
            app.lab.own_shaders.add(found);
        }
        Err(error) => app.notices.fail(error),
    }
}
