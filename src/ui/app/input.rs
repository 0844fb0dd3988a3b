//! What reaches the window from outside its panels: keys, files, dialogs and the clock.

use egui::Context;

use super::state::App;
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::shortcuts;

pub fn take(app: &mut App, ctx: &Context) {
    app.actions.extend(shortcuts::pressed(ctx, app.viewport.flying));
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
        Some((Dialog::ExportFolder, path)) => app.export.folder = path,
        Some((Dialog::FigureFont, path)) => app.lab.settings.figure.font = Some(path),
        Some((Dialog::Locate, path)) => app.actions.push(Action::Located(path)),
        None => {}
    }
    app.actions.extend(app.export.embedding.ask(ctx).map(Action::Export));
    if app.shader_files.follow(ctx, &mut app.lab.settings.shader, &mut app.notices) {
        app.lab.redraw();
    }
    app.export.saving.follow(ctx, &mut app.notices);
    let disabled = &app.lab.settings.disabled_extensions;
    if *disabled != app.caps.0 {
        app.caps = (disabled.clone(), app.lab.caps().without(disabled));
    }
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
