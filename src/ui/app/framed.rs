//! Where a captured frame, and any scene's findings, meet the rest of the window.

use egui::{Context, Ui};

use super::state::App;
use crate::capture::Capture;
use crate::render;
use crate::settings::Settings;
use crate::ui::frame::what_if;
use crate::ui::{form, lab};

/// To be called before the panels are laid out.
pub fn keep_up(app: &mut App, ctx: &Context) {
    app.launcher.receive(&mut app.windows.capture, &mut app.actions);
    if std::mem::replace(&mut app.framed_scene, app.lab.scenes) != app.lab.scenes {
        (app.findings, app.thumbnails, app.draw_list) = Default::default();
    }
    app.findings.receive();
    if app.lab.capture().is_none() {
        return;
    }
    (app.playing, app.viewport.flying) = (false, false);
    let under_the_pin = app.inspector.pinned_object(&app.lab).map(|draw| draw as u32);
    app.draw_list.follow(app.lab.settings.picture.pinned, under_the_pin);
    // The search waits for the first picture, which tells whether these settings can be drawn.
    if !app.findings.has_begun() && app.tour.at.is_none() && app.lab.is_drawn() {
        app.findings.start(ctx, &app.lab);
    }
}

/// Shows a captured pass at the size and the sample count that the program gave it.
pub fn show_pass(app: &mut App, pass: u32) {
    let Some(capture) = app.lab.capture() else { return };
    let settings = &mut app.lab.settings;
    if capture.pass(settings) == pass as usize {
        return;
    }
    settings.capture.pass = Some(pass).filter(|&pass| pass as usize != capture.flow.main_pass);
    (settings.size, settings.shader.output) = (None, None);
    settings.objects.only.clear();
    app.draw_list.selected = None;
    settings.samples = capture.as_captured(settings).map_or(1, |(_, samples)| samples);
    lab::adapt(settings, &app.caps.1, &mut app.notices);
}

pub fn show_finding(app: &mut App, place: usize) {
    if let Some(finding) = app.findings.visit(place, &mut app.lab) {
        app.draw_list.follow(Some(finding.at), finding.draws.first().copied());
        app.playing = false;
        app.viewport.start_glide();
    }
}

pub fn findings(app: &mut App, ui: &mut Ui) {
    if app.findings.has_begun() {
        let is_outdated = app.findings.is_outdated(&app.lab);
        app.findings.show(ui, is_outdated, &mut app.actions);
        ui.separator();
    }
}

/// The middle of the left panel.
pub fn panel(app: &mut App, ui: &mut Ui, capture: &Capture) {
    let (scene, caps) = (app.lab.loaded.scene.clone(), app.lab.caps.clone());
    let names = &scene.objects;
    let easel = app.lab.can_be_asked().then_some(&app.lab.easel);
    ui.scope(|ui| app.thumbnails.show(ui, easel, capture, &mut app.lab.settings, &mut app.actions));
    ui.separator();
    findings(app, ui);

    let settings = &mut app.lab.settings;
    app.draw_list.show_selected(ui, capture, names, settings, &mut app.actions);
    ui.separator();
    form::folded_by(ui, "Draws", &mut app.object_list.open, |ui| {
        app.draw_list.show(ui, capture, names, settings)
    });
    form::folded(ui, "What if", false, |ui| {
        let before = Settings::clone(settings);
        what_if::show(ui, capture, settings, &render::reads(&before, &app.caps.1, &scene));
    });
    what_if::reminder(ui, capture, settings, |count| lab::nearest_count(&caps, count));
}
