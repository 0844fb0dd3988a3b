//! The bars, the strip under the picture, and the floating windows.

use egui::{Align, Context, Layout, Modal, Panel, Rect, Ui};

use super::sides;
use super::state::{App, Windows};
use crate::figure::Side;
use crate::settings::Choice;
use crate::ui::action::{Action, Switch};
use crate::ui::dialogs::Document;
use crate::ui::menu_bar::{self, Menus};
use crate::ui::status_bar::{self, Status};
use crate::ui::tool_bar::{self, Tools};
use crate::ui::{export, room, shortcuts, theme, tour};

/// Gives the room that is left for the picture: none while a figure is being made.
pub fn around_the_picture(app: &mut App, ui: &mut Ui) -> Option<Rect> {
    let stop = app.tour.at.filter(|_| !app.exporting);
    bar(ui, Panel::top("menus"), room::MENU_BAR, |ui| menus(app, ui));
    if stop.is_none() {
        bar(ui, Panel::top("tools"), room::TOOL_BAR, |ui| tools(app, ui));
    }
    if stop.is_none() || app.notices.news(ui.ctx()).is_some() || app.export.saving.is_busy() {
        bar(ui, Panel::bottom("status"), room::STATUS_BAR, |ui| status(app, ui));
    }
    if app.notices.has_problem() {
        let panel = Panel::bottom("problems").frame(theme::panel(8, 5)).resizable(false);
        panel.show(ui, |ui| app.notices.show_problems(ui, &mut app.actions));
    }
    let between_the_bars = ui.available_rect_before_wrap();
    if app.exporting {
        export::panel::show(ui, &mut app.export, &mut app.lab, &mut app.actions);
    } else if let Some(at) = stop {
        sides::tour(app, ui, at);
        if app.readouts.has_legend(&app.lab.settings) {
            legend(app, ui);
        }
    } else {
        sides::right(app, ui);
        legend(app, ui);
        sides::left(app, ui);
    }
    let area = ui.available_rect_before_wrap();
    floating(app, ui.ctx(), area, between_the_bars);
    (!app.exporting).then_some(area)
}

/// One row, which never wraps.
fn bar(ui: &mut Ui, panel: Panel, height: f32, row: impl FnOnce(&mut Ui)) {
    let panel = panel.frame(theme::panel(8, 0)).exact_size(height).resizable(false);
    panel.show(ui, |ui| ui.horizontal_centered(row));
}

fn menus(app: &mut App, ui: &mut Ui) {
    let mut asked = vec![];
    let state = Menus {
        is_on: &|switch| app.is_on(switch),
        editing: app.is_editing(),
        pinned: app.lab.settings.picture.pinned.is_some(),
        undo: &app.undo,
        recent: &app.keeper.state.recent,
        store: app.keeper.store.as_ref(),
    };
    ui.scope(|ui| menu_bar::show(ui, &state, &mut asked));
    if let Some(at) = app.tour.at {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| tour::steps(ui, at, &mut asked));
    }
    app.actions.extend(asked);
}

fn tools(app: &mut App, ui: &mut Ui) {
    let magnified = app.viewport.shows_samples();
    let tools = Tools {
        caps: &app.caps.1,
        scene: &app.lab.loaded.scene,
        exporting: app.exporting,
        magnified,
    };
    tool_bar::show(ui, &mut app.lab.settings, &tools, &mut app.actions);
}

fn status(app: &mut App, ui: &mut Ui) {
    app.export.saving.show(ui, &mut app.notices);
    let status = Status {
        driver: &app.lab.caps.driver,
        size: app.lab.frame_size().unwrap_or(app.lab.auto_size),
        // A picture of the window is the same on every run.
        frame_time: app
            .lab
            .picture
            .as_ref()
            .filter(|_| app.lab.fixed.is_none())
            .map(|picture| picture.time),
        cursor: app.viewport.hovered.map(|at| app.inspector.cursor_text(at)),
        flying: app.is_on(Switch::Fly),
        hint: if app.exporting {
            ""
        } else if app.lab.capture().is_some() {
            "Wheel to zoom · drag to pan · click to pin a pixel and select its draw"
        } else {
            "Drag to orbit · wheel to zoom · click to pin a pixel"
        },
        news: app.notices.news(ui.ctx()),
    };
    status_bar::show(ui, &status);
}

/// It keeps its height when it is empty, so that the picture stays put from view to view.
fn legend(app: &mut App, ui: &mut Ui) {
    let heights = room::LEGEND..=(0.5 * ui.available_height()).max(room::LEGEND);
    let panel = Panel::bottom("legend").frame(theme::panel(10, 3)).default_size(room::LEGEND);
    panel.resizable(true).size_range(heights).show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        match app.readouts.has_legend(&app.lab.settings) {
            true => app.readouts.legends(ui, &mut app.lab.settings),
            false => drop(ui.weak(app.lab.settings.view.about())),
        }
    });
}

/// They open `over` the picture, and stay within `bounds`.
fn floating(app: &mut App, ctx: &Context, over: Rect, bounds: Rect) {
    let window = |title| {
        let window = egui::Window::new(title).collapsible(false).constrain_to(bounds);
        window.default_pos(over.min + egui::vec2(14.0, 14.0))
    };
    let Windows { passes, driver, keys, manual, capture } = &mut app.windows;
    let height = (bounds.height() - 70.0).clamp(200.0, 640.0);
    if let Some(print) = app.lab.print() {
        let show = |ui: &mut Ui| app.passes.show(ui, &app.lab, &print.side(Side::A).settings);
        window("Shaders and GL calls").open(passes).default_size([860.0, height]).show(ctx, show);
    }
    let disabled = &app.lab.settings.disabled_extensions;
    let show = |ui: &mut Ui| {
        if app.driver.show(ui, &app.lab.caps.driver, disabled) {
            app.actions.push(Action::SaveAs(Document::Reproducer));
        }
    };
    window("Driver report").open(driver).default_size([660.0, height]).show(ctx, show);
    let show = |ui: &mut Ui| app.manual.show(ui);
    window("Manual").open(manual).default_size([840.0, height]).show(ctx, show);
    window("Keys and mouse").open(keys).resizable(false).show(ctx, shortcuts::help);
    let show = |ui: &mut Ui| app.launcher.show(ui, &app.export.folder);
    window("Capture a program").open(capture).resizable(false).show(ctx, show);
    app.measurements.show(ctx, over, bounds, &app.lab);
    if app.quitting {
        wait_to_quit(app, ctx);
    }
}

/// If the export fails, the window stays, to say why.
fn wait_to_quit(app: &mut App, ctx: &Context) {
    if !app.export.saving.is_busy() {
        (app.quit, app.quitting) = (!app.notices.has_failure(), false);
        return;
    }
    Modal::new(egui::Id::unique("quitting")).show(ctx, |ui| {
        ui.label("An export is under way. samplescope will quit when it is saved.");
        ui.horizontal(|ui| {
            app.quitting = !ui.button("Stay").clicked();
            app.quit = ui.button("Quit now, without it").clicked();
        });
    });
}
