//! What reaches the window from outside its panels: keys, files, dialogs and the clock.

use egui::Context;

use super::state::App;
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::shortcuts::{self, Mode};

pub fn take(app: &mut App, ctx: &Context) {
    keys(app, ctx);
    animate(app, ctx);
    app.lab.receive(ctx, &mut app.notices);
    let dropped = ctx.input(|input| input.raw.dropped_files.first().cloned());
    app.actions.extend(dropped.map(|file| Action::Open(file.path().to_owned())));
    match app.dialogs.answer() {
        Some((Dialog::Input, path)) => app.actions.push(Action::Open(path)),
        Some((Dialog::Shader, path)) => app.actions.push(Action::OpenShader(path)),
        Some((Dialog::VertexShader, path)) => app.actions.push(Action::OpenVertexShader(path)),
        Some((Dialog::IncludeFolder, path)) => app.lab.settings.shader.include_dirs.push(path),
        Some((Dialog::Texture(index), path)) => {
            let name =
                app.lab.shader_report().and_then(|r| Some(r.bindings.get(index)?.name.clone()));
            app.lab.settings.shader.textures.extend(name.map(|name| (name, path)));
        }
        Some((Dialog::Mask, path)) => app.lab.settings.stencil.mask_file = Some(path),
        Some((Dialog::Save(document), path)) => app.actions.push(Action::SaveTo(document, path)),
        Some((Dialog::FigureFont, path)) => app.lab.settings.figure.font = Some(path),
        Some((Dialog::Locate, path)) => app.actions.push(Action::Located(path)),
        None => {}
    }
    app.actions.extend(app.export.embedding.ask(ctx));
    if app.shader_files.follow(ctx, &mut app.lab.settings.shader, &mut app.notices) {
        app.lab.redraw();
    }
    app.export.saving.follow(&mut app.notices);
    if !app.exporting {
        app.export.rest();
    }
    let disabled = &app.lab.settings.disabled_extensions;
    if *disabled != app.caps.0 {
        app.caps = (disabled.clone(), app.lab.caps.without(disabled));
    }
}

fn keys(app: &mut App, ctx: &Context) {
    // On the tour, only a stop with the editor has a text field that a click could have missed.
    let has_fields = app.tour.at.is_none() || app.is_editing();
    let writing = app.exporting || app.dialogs.is_open() || app.missed_click && has_fields;
    if writing && shortcuts::has_text(ctx) && !ctx.text_edit_focused() {
        app.notices
            .done("No field has the keyboard. Click one to type, or press Esc for shortcuts.");
    }
    let mode = Mode { flying: app.viewport.flying, editing: app.is_editing(), writing };
    app.actions.extend(shortcuts::pressed(ctx, mode));
    if ctx.input(|input| input.pointer.any_pressed()) {
        (app.missed_click, app.click_closes_menu) = (false, egui::Popup::is_any_open(ctx));
    }
}

/// To be called when every control has been laid out.
pub fn note_missed_click(app: &mut App, ctx: &Context) {
    app.missed_click |= shortcuts::missed_click(ctx) && !app.click_closes_menu;
}

fn animate(app: &mut App, ctx: &Context) {
    const LONGEST_STEP: f64 = 0.25;
    let now = app.playing.then(|| ctx.input(|input| input.time));
    let before = std::mem::replace(&mut app.played_at, now);
    if let (Some(before), Some(now), None) = (before, now, &app.lab.loading) {
        app.lab.settings.time += (now - before).min(LONGEST_STEP) as f32;
        app.undo.amend(&app.lab.settings);
    }
    if app.playing {
        ctx.request_repaint();
    }
}
