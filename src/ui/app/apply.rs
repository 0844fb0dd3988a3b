//! The one place where actions are applied.

use std::path::Path;

use egui::Context;

use super::state::{App, Windows};
use super::{framed, save, touring};
use crate::figure::Side;
use crate::files;
use crate::glsl::UserStage;
use crate::scene::Bounds;
use crate::settings::{Comparison, DEFAULT_SIZE, Settings, View};
use crate::ui::action::{Action, Switch};
use crate::ui::dialogs::{SHADER_ENDINGS, VERTEX_ENDINGS};
use crate::ui::easel::{Drawer, received};
use crate::ui::frame::edit;
use crate::ui::gate::Code;
use crate::ui::loading::Arrival;
use crate::ui::names::ends_in;
use crate::ui::orbit::{self, Aim, Rig};
use crate::ui::panels::compare;
use crate::ui::tour::{self, Tour};
use crate::ui::undo::UndoStep;
use crate::ui::{tool_bar, welcome};

pub fn all(app: &mut App, ctx: &Context) {
    for action in std::mem::take(&mut app.actions) {
        apply(app, ctx, action);
    }
    // Whatever the user has done meanwhile comes first.
    app.aiming.take_if(|_| !app.lab.are_still(&app.aimed_from));
    match received(&mut app.aiming) {
        Some(Ok(Ok(aim))) => (app.lab.settings.camera, app.lab.settings.picture) = aim,
        Some(Ok(Err(why_not))) => app.notices.done(why_not),
        Some(Err(error)) => app.notices.fail(error),
        None => {}
    }
}

fn apply(app: &mut App, ctx: &Context, action: Action) {
    if leaves_the_welcome(&action) && std::mem::take(&mut app.welcoming) {
        app.lab.settings.compare = Comparison::default();
    }
    let (capture, settings) = (app.lab.capture(), &mut app.lab.settings);
    match action {
        Action::ResetCamera | Action::Toggle(Switch::Play | Switch::Fly) if capture.is_some() => {
            app.notices.done("A captured frame has no camera and no clock.");
        }
        Action::Ask(dialog) => app.dialogs.ask(ctx, dialog),
        Action::Open(path) if !ends_in(&path, &SHADER_ENDINGS) => open(app, ctx, &path),
        Action::Open(path) if ends_in(&path, &VERTEX_ENDINGS) => {
            open_shader(app, &path, UserStage::Vertex)
        }
        Action::Open(path) | Action::OpenShader(path) => {
            open_shader(app, &path, UserStage::Fragment)
        }
        Action::OpenVertexShader(path) => open_shader(app, &path, UserStage::Vertex),
        Action::Located(path) => super::locate::located(app, ctx, &path),
        Action::SetShader(shader) => settings.shader = *shader,
        Action::ShowScene(name) => {
            let wanted = Settings { scene: name.into(), ..Settings::default() };
            app.lab.load(ctx, wanted, Arrival::Scene);
        }
        Action::ShowView(view) => match crate::render::view_refusal(view, &app.lab.loaded.scene) {
            Some(why) => app.notices.done(why),
            None => settings.view = view,
        },
        Action::NextCount => {
            let higher = app.caps.1.counts().into_iter().find(|&count| count > settings.samples);
            tool_bar::set_count(settings, higher.unwrap_or(1));
        }
        Action::Toggle(switch) => toggle(app, ctx, switch),
        Action::Visit(at) => touring::visit(app, ctx, at),
        Action::StepTour(by) => {
            let to = app.tour.at.and_then(|at| at.checked_add_signed(by));
            if let Some(to) = to.filter(|&to| to < tour::stops().len()) {
                touring::visit(app, ctx, to);
            }
        }
        Action::Zoom(zoom) => app.viewport.zoom(&mut settings.picture, zoom),
        Action::StepPin(step) => app.viewport.step_pin(&mut settings.picture, step),
        Action::ResetCamera => orbit::reset(&mut settings.camera),
        Action::Pivot(side, pixel) => {
            aim(app, ctx, move |drawer, settings| pivot(drawer, settings, side, pixel))
        }
        Action::FrameObject(object) => {
            aim(app, ctx, move |drawer, settings| frame_object(drawer, settings, object))
        }
        Action::Captured(path) => {
            open(app, ctx, &path);
            app.notices.done(format!("Saved the frame as {}", path.display()));
        }
        Action::ShowPass(pass) => framed::show_pass(app, pass),
        Action::EditDraw(draw) => capture.iter().for_each(|own| edit::begin(settings, own, draw)),
        Action::Diagnose => {
            app.findings.start(ctx, &app.lab);
            app.editor.show_state();
            (app.panels_hidden, app.exporting) = (false, false);
        }
        Action::ShowFinding(place) => framed::show_finding(app, place),
        Action::Score => {
            settings.view = View::Quality;
            app.study.start_over(&app.lab);
        }
        Action::Measure(what) => app.measurements.start(what),
        Action::Save(document) => save::at_once(app, ctx, document),
        Action::SaveAs(document) => save::ask_for_name(app, ctx, document),
        Action::SaveTo(document, path) => save::under_name(app, ctx, document, path),
        Action::Copy(what) => save::copy(app, ctx, what),
        Action::Read(page) => {
            app.manual.turn_to(page);
            app.windows.manual = true;
        }
        Action::Undo => step(app, ctx, -1, "There is nothing to undo."),
        Action::Redo => step(app, ctx, 1, "There is nothing to redo."),
        Action::StartAfresh => start_afresh(app, ctx),
        Action::CloseWelcome => {}
        Action::Escape => escape(app, ctx),
        Action::Quit if app.export.saving.is_busy() => {
            app.notices.clear();
            app.quitting = true;
        }
        Action::Quit => app.quit = true,
    }
}

fn leaves_the_welcome(action: &Action) -> bool {
    use Action::{Captured, CloseWelcome, Diagnose, Open, OpenShader, ShowView, Toggle, Visit};
    use Switch::{Compare, Objects, SidePanels, Tour};
    matches!(
        action,
        CloseWelcome
            | Captured(_)
            | Diagnose
            | Open(_)
            | OpenShader(_)
            | ShowView(_)
            | Visit(_)
            | Toggle(Tour | Compare | Objects | SidePanels)
    )
}

fn toggle(app: &mut App, ctx: &Context, switch: Switch) {
    let settings = &mut app.lab.settings;
    let flag = match switch {
        Switch::Compare => return compare::toggle(settings, &app.caps.1, &app.lab.loaded.scene),
        Switch::Tour if app.tour.at.is_some() => return touring::leave(app, ctx),
        Switch::Tour => return touring::visit(app, ctx, 0),
        Switch::PostDepth => &mut settings.post_depth,
        Switch::StencilExport => &mut settings.stencil_export,
        Switch::Legend => &mut settings.figure.legend,
        Switch::SidePanels => &mut app.panels_hidden,
        Switch::Play => &mut app.playing,
        Switch::Fly => &mut app.viewport.flying,
        Switch::Export => &mut app.exporting,
        Switch::Objects => {
            app.editor.show_state();
            app.panels_hidden = false;
            &mut app.object_list.open
        }
        Switch::Passes => &mut app.windows.passes,
        Switch::Driver => &mut app.windows.driver,
        Switch::Capture => &mut app.windows.capture,
        Switch::Keys => &mut app.windows.keys,
    };
    *flag ^= true;
}

fn open(app: &mut App, ctx: &Context, path: &Path) {
    app.notices.clear();
    let own = touring::own_settings(app);
    let opened = match files::open(path, &own) {
        Ok(opened) => opened,
        Err(error) => return app.notices.fail(error),
    };
    app.keeper.state.opened(path);
    if ends_in(path, &files::MODEL_EXTENSIONS) || ends_in(path, &[files::FRAME_EXTENSION]) {
        (app.lab.settings, app.tour) = (own, Tour::default());
        app.lab.load(ctx, opened.settings, Arrival::Scene);
    } else {
        super::locate::arrive(app, ctx, opened);
    }
}

fn open_shader(app: &mut App, path: &Path, role: UserStage) {
    let own = touring::own_settings(app);
    let mut shader = own.shader.clone();
    if role == UserStage::Fragment && shader.file.as_deref() != Some(path) {
        shader.forget_text();
    }
    let [fragment, vertex] = shader.stages();
    let (file, source) = if role == UserStage::Vertex { vertex } else { fragment };
    (*file, *source) = (Some(path.into()), None);
    match files::read_stages(&mut shader) {
        Ok(()) => {
            app.lab.settings = Settings { shader, view: View::Shader, ..own };
            (app.tour, app.exporting) = Default::default();
            app.keeper.state.opened(path);
            app.lab.own_shaders.add(path);
        }
        Err(error) => app.notices.fail(error),
    }
}

fn aim(app: &mut App, ctx: &Context, how: impl FnOnce(&Drawer, Settings) -> Aim + Send + 'static) {
    let mut settings = app.lab.settings.clone();
    settings.size.get_or_insert(app.lab.auto_size);
    app.aimed_from = app.lab.settings.clone();
    app.aiming = Some(app.lab.easel.ask(ctx, |drawer| how(drawer, settings)));
}

fn pivot(drawer: &Drawer, settings: Settings, side: Side, pixel: [u32; 2]) -> Aim {
    let (frame, posed) = (drawer.frame(side)?, drawer.renderer.posed(&settings));
    let Some(point) = orbit::point_at(frame, pixel)? else {
        return Ok(Err("There is no surface there to orbit around."));
    };
    let rig = Rig::new(&posed.scene, &settings);
    let Settings { mut camera, mut picture, .. } = settings;
    rig.pivot_on(&mut camera, point);
    (picture.center, picture.pinned) = ([0.5; 2], Some(frame.plan.size.map(|side| side / 2)));
    Ok(Ok((camera, picture)))
}

fn frame_object(drawer: &Drawer, settings: Settings, object: usize) -> Aim {
    let scene = &drawer.renderer.posed(&settings).scene;
    let parts = scene
        .instances
        .iter()
        .filter(|part| part.object as usize == object && scene.mesh_of(part).triangles > 0);
    let bounds = Bounds::around(parts.flat_map(|part| scene.bounds_of(part).corners()));
    if bounds.is_empty() {
        return Ok(Err("That object has no triangles."));
    }
    let (rig, [width, height]) =
        (Rig::new(scene, &settings), settings.size.unwrap_or(DEFAULT_SIZE));
    let Settings { mut camera, mut picture, .. } = settings;
    rig.frame(&mut camera, bounds, width as f32 / height as f32);
    picture.fit();
    picture.pinned = None;
    Ok(Ok((camera, picture)))
}

fn step(app: &mut App, ctx: &Context, by: isize, at_the_end: &str) {
    let Some(UndoStep { settings: wanted, frame_size }) = app.undo.step(by).cloned() else {
        return app.notices.done(at_the_end);
    };
    // Half-typed code comes back this way, and must wait as it did then.
    if Code::of(&wanted.shader) != Code::of(&app.lab.settings.shader) {
        app.lab.gate.typed(ctx, &wanted.shader);
    }
    (app.tour.at, app.playing) = (tour::stop_of(&wanted), false);
    app.welcoming &= wanted.compare.b == app.lab.settings.compare.b;
    app.lab.restore(ctx, wanted, &mut app.notices);
    app.lab.placed_in = frame_size;
}

fn start_afresh(app: &mut App, ctx: &Context) {
    let mut fresh = Settings::default();
    welcome::set_up(&mut fresh);
    app.notices.clear();
    app.lab.restore(ctx, fresh, &mut app.notices);
    (app.tour, app.windows, app.exporting) = Default::default();
    (app.welcoming, app.playing, app.panels_hidden, app.viewport.flying) =
        (true, false, false, false);
    app.notices.done("Started afresh. Ctrl+Z brings your work back.");
}

fn escape(app: &mut App, ctx: &Context) {
    let open = std::mem::take(&mut app.windows) != Windows::default();
    if open | app.measurements.close() | app.notices.clear() | std::mem::take(&mut app.missed_click)
        || std::mem::take(&mut app.exporting)
        || std::mem::take(&mut app.viewport.flying)
    {
        return;
    }
    if app.lab.settings.picture.pinned.take().is_none() {
        apply(app, ctx, Action::CloseWelcome);
    }
}
