//! What goes into a figure on the left, and on the right a preview of the very file.

use egui::{
    Align2, Button, Color32, DragValue, FontId, Panel, Pos2, Rect, Sense, TextEdit, Ui, Vec2, vec2,
};

use super::parts;
use super::state::Exporter;
use super::tools::Tool;
use crate::figure::FileKind::{Pdf, Png, Svg};
use crate::settings::{Choice, Figure, Ground, Style};
use crate::ui::action::{Action, Copied, Switch};
use crate::ui::dialogs::{Dialog, Document};
use crate::ui::lab::Lab;
use crate::ui::{form, panels, theme};

const FORM_WIDTH: f32 = 340.0;
const SWEEPS: [(&str, &str); 5] = [
    ("A whole turn of the camera", "camera.yaw=0..360"),
    ("Time", "time=0..6"),
    ("Wipe", "compare.wipe=0..1"),
    ("Post-depth coverage", "post_depth=off,on"),
    ("Samples", "samples=1,4"),
];

pub fn show(ui: &mut Ui, export: &mut Exporter, lab: &mut Lab, actions: &mut Vec<Action>) {
    export.preview.follow(ui.ctx(), lab, export.saving.screenshot);
    let form = Panel::left("figure").frame(theme::panel(8, 8)).exact_size(FORM_WIDTH);
    form.resizable(false).show(ui, |ui| {
        form::scrolling(ui, "export", |ui| contents(ui, export, lab, actions));
    });
    let figure = &mut lab.settings.figure;
    let row = Panel::bottom("outputs").frame(theme::panel(8, 6)).resizable(false);
    row.show(ui, |ui| ui.horizontal(|ui| outputs(ui, export, figure, actions)));
    let room = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap().shrink(8.0));
    let ui = &mut ui.new_child(room);
    tools(ui, export, figure);
    preview(ui, export, ui.available_size() - vec2(0.0, 20.0), figure);
}

fn contents(ui: &mut Ui, export: &mut Exporter, lab: &mut Lab, actions: &mut Vec<Action>) {
    let frame = lab.shown().size.unwrap_or_default();
    let (settings, caps) = (&mut lab.settings, &lab.caps);
    let style = form::switch(ui, settings.figure.style);
    settings.figure.style = style;
    panels::frame_size(ui, settings, lab.auto_size, caps, &lab.loaded.scene);
    if style != Style::Window {
        parts::crop(ui, &mut settings.figure, frame);
    }
    if style != Style::Bare {
        let slider = egui::Slider::new(&mut settings.figure.scale, 1..=64).logarithmic(true);
        form::slide(ui, "Magnified", slider).on_hover_text("The side of each pixel of the frame");
    }
    export.embedding.tick(ui, settings);
    if style == Style::Figure {
        parts::width(ui, &mut settings.figure.width_mm);
        parts::words(ui, &mut settings.figure);
        ui.separator();
        form::folded(ui, "Ground, font and legend", false, |ui| {
            if parts::look(ui, &mut settings.figure) {
                actions.push(Action::Ask(Dialog::FigureFont));
            }
        });
        form::folded(ui, "Insets", true, |ui| parts::insets(ui, settings, frame));
    }
    if style != Style::Window {
        let grid = &mut settings.figure.grid;
        form::folded(ui, "Grid", !grid.is_empty(), |ui| parts::grid(ui, grid, &caps.counts()));
    }
    form::folded(ui, "Animation", false, |ui| {
        form::row(ui, "Animate", |ui| {
            if let Some(idea) = parts::ideas_menu(ui, &SWEEPS) {
                export.sweep = idea;
            }
            ui.add(TextEdit::singleline(&mut export.sweep).desired_width(f32::INFINITY));
        });
        form::row(ui, "Frames", |ui| {
            ui.add(DragValue::new(&mut export.frames).range(2..=360));
            let delay = DragValue::new(&mut export.delay_ms).range(10..=10_000).suffix(" ms each");
            ui.add(delay).accessible_name("Delay");
        });
        let save = form::wide(ui, Button::new("Save the animation as…"));
        if save.on_hover_text("A name that ends in .gif or .png").clicked() {
            actions.push(Action::SaveAs(Document::Animation));
        }
    });
}

/// Choosing a tool switches the style to a figure, since only that has annotations and insets.
fn tools(ui: &mut Ui, export: &mut Exporter, figure: &mut Figure) {
    let drafting = &mut export.drafting;
    let tool = form::switch(ui, drafting.tool);
    if tool != drafting.tool {
        (drafting.tool, drafting.chosen, figure.style) = (tool, None, Style::Figure);
    }
    let line = vec2(ui.available_width(), ui.spacing().interact_size.y + 2.0);
    ui.allocate_ui_with_layout(line, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(line);
        match figure.style {
            Style::Figure
                if tool == Tool::Inset && figure.all_insets().len() >= Figure::MOST_INSETS =>
            {
                form::caution(ui, "A figure has no room for more insets.");
            }
            Style::Figure => parts::annotation(ui, drafting, figure),
            _ => form::sentence(ui, "Choose a tool to make this a figure, and mark it up."),
        }
    });
}

fn preview(ui: &mut Ui, export: &mut Exporter, room: Vec2, figure: &mut Figure) {
    let (well, response) = ui.allocate_exact_size(room, Sense::CLICK | Sense::DRAG);
    let (painter, current) = (ui.painter_at(well), export.preview.is_current());
    let name = if current { "Preview" } else { "Preview, updating" };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, name));
    painter.rect_filled(well, 4, theme::WELL);
    let mut remarks = String::new();
    let points = export.preview.made.iter().flatten().next().map(|(_, still)| still.points);
    let area = export.preview.place(&response, points.unwrap_or(room));
    match &export.preview.made {
        Some(Ok((texture, still))) => {
            let unit = area.width() / still.points.x;
            let all = Rect::from_min_size(Pos2::ZERO, Vec2::ONE);
            if figure.transparent && figure.style == Style::Figure {
                chequer(&painter, area, figure.ground);
            }
            painter.image(texture.id(), area, all, Color32::WHITE);
            export.tiles = still.tiles.iter().map(|tile| tile.moved(area.min, unit)).collect();
            export.drafting.show(&painter, &response, &export.tiles, unit, figure);
            remarks = still
                .notes
                .iter()
                .map(|note| form::capitalised(note))
                .collect::<Vec<_>>()
                .join("\n");
        }
        Some(Err(why)) => {
            let inside = egui::UiBuilder::new().max_rect(well.shrink(16.0));
            form::caution(&mut ui.new_child(inside), &form::capitalised(why));
        }
        None => {}
    }
    if !current {
        let text =
            painter.layout_no_wrap("Updating…".into(), FontId::proportional(11.5), theme::TEXT);
        let plate = Align2::RIGHT_TOP.align_size_within_rect(text.size(), well.shrink(8.0));
        painter.rect_filled(plate.expand(4.0), 4, theme::CARD);
        painter.galley(plate.min, text, theme::TEXT);
    }
    // One line, so that nothing moves under the pointer. The rest is in its tooltip.
    let remarks = egui::RichText::new(remarks).small().color(theme::WARNING);
    ui.add(egui::Label::new(remarks).truncate());
}

fn outputs(ui: &mut Ui, export: &mut Exporter, figure: &Figure, actions: &mut Vec<Action>) {
    if figure.style == Style::Window {
        export.kind = Png;
    }
    for kind in [Png, Svg, Pdf] {
        let button = Button::selectable(export.kind == kind, kind.name().to_uppercase());
        let button = ui.add_enabled(kind == Png || figure.style != Style::Window, button);
        let why_not = "The whole window is only ever pixels.";
        if button.on_hover_text(kind.about()).on_disabled_hover_text(why_not).clicked() {
            export.kind = kind;
        }
    }
    if let Some(Ok((_, still))) = &export.preview.made {
        let [width, height] = still.bitmap.size;
        ui.weak(format!("{width} × {height}"));
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let about = "Drop the file on the window to get this view back.";
        let save = ui.add(Button::new("Save as…").selected(true)).on_hover_text(about);
        actions.extend(save.clicked().then_some(Action::SaveAs(Document::Figure)));
        actions.extend(ui.button("Copy").clicked().then_some(Action::Copy(Copied::Picture)));
        actions.extend(ui.button("Close").clicked().then_some(Action::Toggle(Switch::Export)));
    });
}

/// What shows through a transparent figure: squares on which its text can be read.
fn chequer(painter: &egui::Painter, area: Rect, ground: Ground) {
    const SIDE: f32 = 16.0;
    let greys = if ground == Ground::Dark { [34, 50] } else { [255, 228] };
    let (area, painter) = (area.intersect(painter.clip_rect()), painter.with_clip_rect(area));
    let [across, down] = [area.width(), area.height()].map(|side| (side / SIDE).ceil() as usize);
    for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
        let corner = area.min + vec2(x as f32, y as f32) * SIDE;
        let square = Rect::from_min_size(corner, Vec2::splat(SIDE));
        painter.rect_filled(square, 0, Color32::from_gray(greys[(x + y) % 2]));
    }
}
