//! The bars, panels and floating windows.

use egui::{Context, Panel, Rect, Ui};

use super::state::{App, Windows};
use crate::figure::Side;
use crate::settings::{Choice, View};
use crate::ui::action::{Action, Measurement, Switch};
use crate::ui::export::panel::{self, Wish};
use crate::ui::lab::Lab;
use crate::ui::loading::Loading;
use crate::ui::panels::{self, Offer};
use crate::ui::status_bar::{self, Status};
use crate::ui::tool_bar::{self, Tools};
use crate::ui::{form, measure, shortcuts, theme, top_bar, tour, welcome};

pub const LEFT_WIDTH: f32 = 278.0;
pub const EDITOR_WIDTH: f32 = 426.0;
pub const RIGHT_WIDTH: f32 = 304.0;

/// Gives the room that is left for the picture.
pub fn around_the_picture(app: &mut App, ui: &mut Ui) -> Rect {
    let bar = Panel::top("top").frame(theme::panel(8, 5)).resizable(false);
    bar.show(ui, |ui| top_bar::show(ui, &mut app.lab.settings, &app.caps.1, &mut app.actions));
    let bar = Panel::bottom("status").frame(theme::panel(10, 3)).resizable(false);
    bar.show(ui, |ui| status(app, ui));
    if !app.panels_hidden && !app.welcoming {
        left(app, ui);
    }
    // Beside the welcome, or both a stop's card and the editor, the inspector waits for a pin.
    let crowded = app.welcoming || app.tour.at.is_some() && app.lab.settings.view == View::Shader;
    if !app.panels_hidden && (!crowded || app.lab.settings.picture.pinned.is_some()) {
        right(app, ui);
    }
    let bar = Panel::top("tools").frame(theme::panel(8, 5)).resizable(false);
    bar.show(ui, |ui| tools(app, ui));
    let card =
        |name| Panel::top(name).frame(theme::panel(12, 8).fill(theme::CARD)).resizable(false);
    if let Some(at) = app.tour.at {
        card("tour").show(ui, |ui| tour::show(ui, at, &mut app.actions));
    } else if app.welcoming {
        card("welcome").show(ui, |ui| welcome::show(ui, &mut app.actions));
    }
    let area = ui.available_rect_before_wrap();
    floating(app, ui.ctx(), area);
    area
}

fn tools(app: &mut App, ui: &mut Ui) {
    let tools = Tools {
        is_on: &|switch| app.is_on(switch),
        offers_passes: app.lab.settings.view != View::Shader,
        undo: &app.undo,
        recent: &app.keeper.state.recent,
        store: app.keeper.store.as_ref(),
    };
    let asked = tool_bar::show(ui, &tools);
    app.actions.extend(asked);
}

fn status(app: &App, ui: &mut Ui) {
    let shot = app.lab.shot.as_ref();
    let status = Status {
        driver: &app.lab.caps().driver,
        size: shot.map_or(app.lab.auto_size, |shot| shot.frame(Side::A).plan.size),
        frame_time: app.frame_time,
        cursor: app.viewport.hovered.map(|at| app.inspector.cursor_text(at)),
        flying: app.is_on(Switch::Fly),
    };
    status_bar::show(ui, &status);
}

fn left(app: &mut App, ui: &mut Ui) {
    let error = app.lab.shader_error().map(str::to_owned);
    let is_locked = app.lab.loading.as_ref().is_some_and(Loading::locks_the_panels);
    let mut offer = Offer {
        caps: &app.caps.1,
        scene: app.lab.renderer.scene(),
        auto_size: app.lab.auto_size,
        recent: &app.keeper.state.recent,
        flying: app.viewport.flying,
        shader: app.lab.shader_report(),
        brush: &mut app.brush,
        gate: &mut app.lab.gate,
        actions: &mut app.actions,
    };
    let (settings, most) = (&mut app.lab.settings, 0.45 * ui.available_width());
    if settings.view == View::Shader {
        let panel = Panel::left("editor").frame(theme::panel(8, 6)).default_size(EDITOR_WIDTH);
        panel.size_range(330.0..=most.max(330.0)).show(ui, |ui| {
            if is_locked {
                ui.disable();
            }
            app.editor.show(ui, settings, &mut offer, error.as_deref(), panels::show);
        });
    } else {
        let panel = Panel::left("left").frame(theme::panel(8, 8)).default_size(LEFT_WIDTH);
        panel.size_range(LEFT_WIDTH..=most.max(LEFT_WIDTH)).show(ui, |ui| {
            if is_locked {
                ui.disable();
            }
            form::scrolling(ui, settings.view.name(), |ui| panels::show(ui, settings, &mut offer));
        });
    }
}

fn right(app: &mut App, ui: &mut Ui) {
    let contents = |ui: &mut Ui| {
        app.study.show(ui, &mut app.lab);
        form::section(ui, "Counts", |ui| {
            app.readouts.figures(ui);
            ui.add_space(3.0);
            measure::button(ui, Measurement::PassTimes, &mut app.actions);
        });
        app.inspector.show(ui, &mut app.lab.settings, &mut app.actions);
    };
    let panel = Panel::right("right").frame(theme::panel(8, 6)).default_size(RIGHT_WIDTH);
    let widths = RIGHT_WIDTH..=(0.4 * ui.available_width()).max(RIGHT_WIDTH);
    panel.size_range(widths).show(ui, |ui| form::scrolling(ui, "right", contents));
}

fn floating(app: &mut App, ctx: &Context, over: Rect) {
    let window = |title| {
        let window = egui::Window::new(title).collapsible(false);
        window.default_pos(over.min + egui::vec2(14.0, 14.0))
    };
    let Windows { export, objects, passes, driver, help } = &mut app.windows;
    let height = (over.height() - 90.0).clamp(200.0, 640.0);
    if let Some(shot) = &app.lab.shot {
        let show = |ui: &mut Ui| app.passes.show(ui, &app.lab.renderer, shot.frame(Side::A));
        window("Shaders and state").open(passes).default_size([900.0, height]).show(ctx, show);
    }
    let show = |ui: &mut Ui| {
        let Lab { settings, renderer, shot, serial, .. } = &mut app.lab;
        let owner = app.inspector.owner(*serial).filter(|_| settings.picture.pinned.is_some());
        let instance = owner
            .zip(shot.as_ref())
            .map(|(owner, shot)| shot.frame(Side::A).scene.item_of(owner).instance);
        let scene = renderer.scene();
        let pinned =
            instance.and_then(|index| Some(scene.instances.get(index as usize)?.object as usize));
        app.object_list.show(ui, &mut settings.objects, scene, pinned, &mut app.actions);
    };
    window("Objects").open(objects).default_size([270.0, height.min(400.0)]).show(ctx, show);
    let disabled = &app.lab.settings.disabled_extensions;
    let show = |ui: &mut Ui| app.driver.show(ui, &app.lab.caps().driver, disabled);
    window("Driver report").open(driver).default_size([660.0, height]).show(ctx, show);
    let show = |ui: &mut Ui| match panel::show(ui, &mut app.export, &mut app.lab) {
        Some(Wish::Make(output)) => app.actions.push(Action::Export(output)),
        Some(Wish::Ask(dialog)) => app.actions.push(Action::Ask(dialog)),
        None => {}
    };
    // It folds away, since it can cover the picture in which a pixel is to be pinned.
    window("Export").open(export).resizable(false).collapsible(true).show(ctx, show);
    if !*export {
        app.export.rest();
    }
    window("Keys and mouse").open(help).resizable(false).show(ctx, shortcuts::help);
    app.measurements.show(ctx, over, &app.lab);
}
