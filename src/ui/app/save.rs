//! Saving and copying: where each kind of document goes, and under what name.

use std::path::{Path, PathBuf};

use egui::Context;

use super::state::App;
use crate::figure::{self, Side};
use crate::files::{self, Sharing};
use crate::inputs::identity;
use crate::render::EXAMPLES;
use crate::settings::Settings;
use crate::ui::action::{Action, Copied};
use crate::ui::dialogs::Document;
use crate::ui::export::{Holds, Outcome, Target, saved};
use crate::ui::names::{ends_in, file_name, scene_name};

fn shader_file(app: &mut App) -> Option<PathBuf> {
    app.lab.settings.shader.stages()[app.editor.stage()].0.clone()
}

pub fn ask_for_name(app: &mut App, ctx: &Context, document: Document) {
    let scene = scene_name(&app.lab.settings);
    let stem = Path::new(&scene).file_stem().unwrap_or_default().to_string_lossy();
    let (folder, own_file) = (app.export.folder.clone(), shader_file(app));
    let suggested = match (document, &app.driver.reproducer) {
        (Document::Shader, _) => {
            let name = ["shader.frag", "shader.vert"][app.editor.stage()];
            own_file.unwrap_or_else(|| folder.join(name))
        }
        (Document::Reproducer, Some(wanted)) => folder.join(format!("{}.c", wanted.probe)),
        (Document::Figure, _) => folder.join(format!("{stem}-figure.{}", app.export.ending())),
        (Document::Pixel, _) => folder.join(format!("{stem}-pixel.svg")),
        _ => folder.join(format!("{stem}.{}", document.endings()[0])),
    };
    app.dialogs.ask_for_name(ctx, document, suggested);
}

/// Saves without a dialog, where that can replace nothing but the shader's own file.
pub fn at_once(app: &mut App, ctx: &Context, document: Document) {
    if document != Document::Shader {
        let numbered = Target::Numbered(app.export.folder.clone(), document.endings()[0]);
        let outcome = write(app, ctx, document, numbered);
        return outcome.unwrap_or_else(|error| app.notices.fail(error));
    }
    match shader_file(app).filter(|file| ends_in(file, document.endings())) {
        Some(file) => under_name(app, ctx, document, file),
        None => ask_for_name(app, ctx, document),
    }
}

pub fn under_name(app: &mut App, ctx: &Context, document: Document, path: PathBuf) {
    let outcome = with_ending(app, document, path).and_then(|path| {
        if document != Document::Shader {
            refuse_an_input(app, &path)?;
            app.export.folder = path.parent().unwrap_or(&path).into();
        }
        write(app, ctx, document, Target::Named(path))
    });
    outcome.unwrap_or_else(|error| app.notices.fail(error));
}

/// A name without an ending gets the usual one. The dialog has not asked about replacing that file.
fn with_ending(app: &App, document: Document, path: PathBuf) -> Outcome<PathBuf> {
    let endings = document.endings();
    if ends_in(&path, endings) {
        return Ok(path);
    } else if path.extension().is_some() {
        let (name, endings) = (file_name(&path), endings.join(", ."));
        return Err(format!("{name} was not saved: the name must end in one of .{endings}").into());
    }
    let path = path.with_extension(match document {
        Document::Figure => app.export.ending(),
        Document::Shader => ["frag", "vert"][app.editor.stage()],
        _ => endings[0],
    });
    match path.exists() {
        true => {
            Err(format!("there is a {} already, so nothing was saved", file_name(&path)).into())
        }
        false => Ok(path),
    }
}

fn refuse_an_input(app: &App, path: &Path) -> Outcome<()> {
    let named = files::named_by(&app.lab.settings);
    let mut inputs = named.iter().chain(&app.lab.scene().files);
    match inputs.any(|input| identity(input) == identity(path)) {
        true => {
            Err(format!("{} was not replaced: this view is made from it", file_name(path)).into())
        }
        false => Ok(()),
    }
}

fn write(app: &mut App, ctx: &Context, what: Document, to: Target) -> Outcome<()> {
    let again = match &to {
        Target::Numbered(..) => Action::Save(what),
        Target::Named(path) => Action::SaveTo(what, path.clone()),
    };
    let path = match what {
        Document::Figure | Document::Animation => {
            let holds = if to.ending() == "gif" { Holds::Nothing } else { Holds::ItsPicture };
            let Some(sharing) = sharing(app, again, holds) else { return Ok(()) };
            return app.export.start(ctx, &app.lab, what == Document::Animation, to, sharing);
        }
        Document::Settings => {
            let Some(sharing) = sharing(app, again, Holds::TheWholeView) else { return Ok(()) };
            settings(app, to, &sharing)?
        }
        Document::Pixel => {
            let side = app.viewport.pinned_side.unwrap_or(Side::A);
            to.write(app.lab.pixel_as_svg(ctx, side)?.as_bytes())?
        }
        Document::Shader => shader(app, ctx, to)?,
        Document::Reproducer => {
            let wanted = app.driver.reproducer.as_ref().ok_or("no probe was chosen")?;
            to.write(wanted.program.as_bytes())?
        }
    };
    if matches!(what, Document::Settings | Document::Shader) {
        app.keeper.state.opened(&path);
    }
    app.notices.done(saved(&path));
    Ok(())
}

/// `None` while the user is being asked whether to embed their shader.
fn sharing(app: &mut App, again: Action, holds: Holds) -> Option<Sharing> {
    let shown = app.lab.shown();
    let at_stake = if holds == Holds::TheWholeView { &app.lab.settings } else { &shown };
    let embed = app.export.embedding.decide(again, holds, at_stake)?;
    Some(Sharing { folder: app.export.folder.clone(), embed, own: app.lab.own_shaders.clone() })
}

/// With the shader as it was typed, even if it does not compile yet.
fn settings(app: &mut App, to: Target, sharing: &Sharing) -> Outcome<PathBuf> {
    let lab = &app.lab;
    if lab.is_trying_code() {
        return Err(
            "the shader has yet to finish a frame, which tells what it needs; save when it has"
                .into(),
        );
    }
    let settings = Settings { shader: lab.settings.shader.clone(), ..lab.shown() };
    let frames = lab.print().map_or(&[][..], |print| &print.facts);
    let view = figure::saved_view_of(frames, lab.scene(), &settings, sharing)?;
    let path = to.write(view.text.as_bytes())?;
    view.notes.iter().for_each(|note| app.notices.warn(note));
    Ok(path)
}

/// The file keeps its line endings. What it held is set aside, since it may be newer than the text
/// that the editor started from.
fn shader(app: &mut App, ctx: &Context, to: Target) -> Outcome<PathBuf> {
    let (stage, mut view) = (app.editor.stage(), app.lab.settings.clone());
    let old = if let Target::Named(path) = &to { files::read_text(path).ok() } else { None };
    let mut text = view.shader.stages()[stage].1.clone().unwrap_or(EXAMPLES[0].source.into());
    if old.as_ref().is_some_and(|old| old.contains("\r\n")) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if let Some(old) = old.filter(|old| *old != text) {
        *view.shader.stages()[stage].1 = Some(old);
        app.keeper.set_edits_aside(&view, &mut app.notices);
    }
    let path = to.write(text.as_bytes())?;
    app.lab.own_shaders.add(&path);
    let shader = &mut app.lab.settings.shader;
    let was_waiting = app.lab.gate.is_waiting(shader);
    let (file, source) = &mut shader.stages()[stage];
    (**file, **source) = (Some(path.clone()), Some(text));
    if was_waiting {
        app.lab.gate.typed(ctx, shader);
    }
    Ok(path)
}

pub fn copy(app: &mut App, ctx: &Context, what: Copied) {
    match what {
        Copied::Picture => app.export.copy(ctx, &app.lab),
        Copied::Command => copy_command(app, ctx).unwrap_or_else(|error| app.notices.fail(error)),
        Copied::Pixel => {
            let Some(text) = app.inspector.text() else { return };
            ctx.copy_text(text);
            app.notices.done("Copied the pixel's history");
        }
    }
}

/// Where flags cannot say it all, it names a new settings file.
fn copy_command(app: &mut App, ctx: &Context) -> Outcome<()> {
    if let Some(command) = figure::command_line(&app.lab.shown()) {
        ctx.copy_text(command);
        app.notices.done("Copied the command");
    } else if let Some(sharing) = sharing(app, Action::Copy(Copied::Command), Holds::TheWholeView) {
        let file = settings(app, Target::Numbered(sharing.folder.clone(), "toml"), &sharing)?;
        ctx.copy_text(figure::command_line_for(&file));
        app.notices.done(format!("Copied the command. It reads {}, just saved.", file.display()));
    }
    Ok(())
}
