//! The picture: what the pointer does to it, and drawing it.

use egui::{Rect, Ui};

use super::remember;
use super::state::App;
use crate::render::Detail;
use crate::ui::picture::Picture;
use crate::ui::{room, theme};

/// With no `area` the picture is rendered but not painted, so that settings that fail are still caught.
pub fn show(app: &mut App, ui: &mut Ui, area: Option<Rect>) {
    let captured = app.lab.capture().and_then(|capture| capture.as_captured(&app.lab.settings));
    let (ctx, settings) = (ui.ctx().clone(), &mut app.lab.settings);
    let window = ctx.content_rect().size();
    let fitted = room::frame_size(window, ctx.pixels_per_point(), settings.compare.mode);
    app.lab.auto_size = captured.map_or(fitted, |(size, _)| size);
    (app.viewport.fills, app.viewport.hovered) = (app.tour.at.is_some(), None);
    let mut flown = false;
    if let (Some(Picture { print, .. }), Some(area)) = (&app.lab.picture, area) {
        let scene = &app.lab.loaded.scene;
        app.actions.extend(app.viewport.interact(ui, area, settings, print, scene, &app.brush));
        flown = app.viewport.fly(&ctx, settings, print);
    }
    // While a scene loads, the settings lag behind an undo that asked for it, so no step is recorded.
    let settled = app.lab.loading.is_none();
    if settled {
        app.undo.note(&ctx, &app.lab.settings, flown);
    }
    if !app.lab.is_drawing() && app.lab.gate.is_due(&ctx, &app.lab.settings.shader) {
        // New code can hang the GPU, so it is on disk first, marked as not yet run.
        remember::write(app);
        app.lab.gate.admit(&app.lab.settings.shader);
    }

    // In motion, counters and each sample's colour are kept only now and then.
    let moving = app.playing || flown || ctx.input(|i| i.pointer.any_down() || i.is_scrolling());
    let read = !moving || app.readouts.due(&ctx);
    let detail = if read || app.viewport.shows_samples() { Detail::Samples } else { Detail::Bare };
    // While a scene is being read, the settings may name one and the lab hold another.
    app.study.update(&ctx, &mut app.lab, app.keeper.store.as_ref().filter(|_| settled));
    let mut changed = app.lab.update(&ctx, detail, &mut app.notices);
    if settled {
        app.undo.amend(&app.lab.settings);
        if !app.lab.is_drawing() {
            app.undo.drawn_at(app.lab.frame_size());
        }
    }
    let shown = app.lab.shown();
    changed |= app.readouts.read(&app.lab);
    changed |= app.inspector.read(&ctx, &app.lab, &app.viewport, shown.picture.pinned);

    if let Some(area) = area {
        app.viewport.paint(ui, area, &app.lab, &shown, &app.brush);
        if app.lab.is_busy() {
            app.viewport.mark_busy(ui, area, shown.picture.pinned);
        }
    }
    let whole = area.unwrap_or(ctx.content_rect());
    if app.lab.loading.as_ref().is_some_and(|loading| loading.show(ui, whole)) {
        app.lab.cancel_load();
    }
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_stroke(whole, 0, (3.0, theme::ACCENT), egui::StrokeKind::Inside);
    }
    // The side panels were laid out before all this.
    if changed {
        ctx.request_repaint();
    }
}
