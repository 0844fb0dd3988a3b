//! The picture: what the pointer does to it, and drawing it.

use std::time::{Duration, Instant};

use egui::{Rect, Ui};

use super::remember;
use super::state::App;
use crate::render::Detail;
use crate::ui::{room, theme};

const SLOW_FRAME: Duration = Duration::from_millis(100);

/// With no `area` it is only drawn, so that settings that fail are still caught.
pub fn show(app: &mut App, ui: &mut Ui, area: Option<Rect>) {
    let (ctx, settings) = (ui.ctx().clone(), &mut app.lab.settings);
    let window = ctx.content_rect().size();
    let captured = app.lab.outline.as_ref().and_then(|outline| outline.as_captured(settings));
    let fitted = room::frame_size(window, ctx.pixels_per_point(), settings.compare.mode);
    app.lab.auto_size = captured.map_or(fitted, |(size, _)| size);
    (app.viewport.fills, app.viewport.hovered) = (app.tour.at.is_some(), None);
    let mut flown = false;
    if let (Some(shot), Some(area)) = (&app.lab.shot, area) {
        let scene = app.lab.renderer.scene();
        app.actions.extend(app.viewport.interact(ui, area, settings, shot, scene, &app.brush));
        flown = app.viewport.fly(&ctx, settings, shot);
    }
    // What is being loaded may be a step that was just undone.
    let settled = app.lab.loading.is_none();
    if settled {
        app.undo.note(&ctx, &app.lab.settings, flown);
    }
    if app.lab.gate.is_due(&ctx, &app.lab.settings.shader) {
        // New code can hang the GPU, so it is on disk first, marked as not yet run.
        remember::write(app);
        app.lab.gate.admit(&app.lab.settings.shader);
    }

    // In motion, counters and each sample's colour are kept only now and then.
    let moving = app.playing || flown || ctx.input(|i| i.pointer.any_down() || i.is_scrolling());
    let read = !moving || app.readouts.due(&ctx);
    let detail = if read || app.viewport.shows_samples() { Detail::Samples } else { Detail::Bare };
    // While a scene is being read, the settings may name one and the renderer hold another.
    app.study.update(&ctx, &app.lab, app.keeper.store.as_ref().filter(|_| settled));
    // Before a slow frame, the panels answer and the last picture is marked as busy.
    let is_slow = app.frame_time.is_some_and(|time| time > SLOW_FRAME);
    app.announcing = !app.announcing
        && is_slow
        && !moving
        && app.lab.is_out_of_date()
        && !app.notices.has_failure()
        && settled;
    if app.announcing {
        ctx.request_repaint();
    }
    let mut changed = !app.announcing && app.lab.update(&ctx, detail, &mut app.notices);
    if changed {
        app.lab.renderer.gpu().finish();
    }
    if settled {
        app.undo.amend(&app.lab.settings);
        app.undo.drawn_at(app.lab.frame_size());
    }
    let (shown, drawn_at) = (app.lab.shown(), Instant::now());
    if read {
        changed |= app.readouts.read(&app.lab);
    }
    changed |= app.inspector.read(&ctx, &app.lab, &app.viewport, shown.picture.pinned);
    app.reading_time = drawn_at.elapsed();

    if let (Some(shot), Some(area)) = (&app.lab.shot, area) {
        app.viewport.paint(ui, area, shot, &shown, &app.brush);
        if app.announcing || app.lab.is_busy() {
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
