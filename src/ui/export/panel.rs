//! The export window: what goes into a picture on the left, and a preview of it on the right.

use egui::{
    Align2, Button, Color32, DragValue, FontId, Pos2, Rect, Sense, TextEdit, Ui, Vec2, vec2,
};

use super::parts;
use super::state::Exporter;
use super::tools::Tool;
use crate::figure::FileKind::{Gif, Pdf, Png, Svg};
use crate::settings::{Choice, Figure, Style};
use crate::ui::action::Output;
use crate::ui::dialogs::Dialog;
use crate::ui::lab::Lab;
use crate::ui::{form, theme};

const FORM_WIDTH: f32 = 318.0;
/// What lies above and below the preview.
const AROUND: f32 = 170.0;
const SWEEPS: [&str; 5] =
    ["camera.yaw=0..360", "time=0..6", "compare.wipe=0..1", "post_depth=off,on", "samples=1,4"];

/// What the panel asks of the window.
pub enum Wish {
    Make(Output),
    Ask(Dialog),
}

pub fn show(ui: &mut Ui, export: &mut Exporter, lab: &mut Lab) -> Option<Wish> {
    let room = ui.ctx().content_rect().size() - vec2(FORM_WIDTH + 340.0, AROUND + 150.0);
    let (room, mut wish) = (room.clamp(vec2(460.0, 240.0), vec2(920.0, 680.0)), None);
    export.preview.follow(ui.ctx(), lab, export.saving.screenshot);
    ui.horizontal_top(|ui| {
        let column = egui::Layout::top_down(egui::Align::Min);
        ui.allocate_ui_with_layout(vec2(FORM_WIDTH, room.y + AROUND), column, |ui| {
            form::scrolling(ui, "export", |ui| contents(ui, export, lab, &mut wish));
        });
        ui.vertical(|ui| {
            ui.set_width(room.x);
            tools(ui, export, &mut lab.settings.figure);
            preview(ui, export, room, &mut lab.settings.figure);
            outputs(ui, export, lab, &mut wish);
        });
    });
    wish
}

fn contents(ui: &mut Ui, export: &mut Exporter, lab: &mut Lab, wish: &mut Option<Wish>) {
    let (frame, most, counts) =
        (lab.shown().size.unwrap_or_default(), lab.caps().limits.size, lab.caps().counts());
    let settings = &mut lab.settings;
    let style = form::switch(ui, settings.figure.style);
    settings.figure.style = style;
    form::sentence(ui, style.about());
    form::row(ui, "Frame size", |ui| {
        let mut size = export.size.unwrap_or(frame);
        if form::size(ui, &mut size, most) {
            export.size = Some(size);
        }
        if ui.add(Button::new("As shown").selected(export.size.is_none())).clicked() {
            export.size = export.size.xor(Some(size));
        }
    });
    if export.size.is_some_and(|size| size != frame) {
        form::sentence(ui, "The preview keeps the size on screen.");
    }
    if style != Style::Bare {
        let slider = egui::Slider::new(&mut settings.figure.scale, 1..=64).logarithmic(true);
        form::slide(ui, "Magnified", slider);
    }
    if style != Style::Window {
        parts::crop(ui, &mut settings.figure, frame);
    }
    ui.separator();
    if style == Style::Figure {
        form::section(ui, "Text", |ui| {
            if parts::text(ui, &mut settings.figure) {
                *wish = Some(Wish::Ask(Dialog::FigureFont));
            }
        });
        form::section(ui, "Insets", |ui| parts::insets(ui, settings, frame));
    }
    if style != Style::Window {
        form::section(ui, "Grid", |ui| parts::grid(ui, &mut settings.figure.grid, &counts));
    }
    form::section(ui, "Animation", |ui| {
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
        let row = [
            ("Save animated PNG", Output::Animation(Png), None),
            ("Save GIF", Output::Animation(Gif), None),
        ];
        buttons(ui, &row, wish);
    });
}

/// Taking up a tool makes the export a figure, since only that has what they place.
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

fn outputs(ui: &mut Ui, export: &mut Exporter, lab: &Lab, wish: &mut Option<Wish>) {
    let no_pin = lab.settings.picture.pinned.is_none().then_some("Click a pixel to pin it first.");
    let no_vectors = (lab.settings.figure.style == Style::Window)
        .then_some("The whole window is only ever pixels.");
    let pictures = [
        ("Save PNG", Output::Picture(Png), None),
        ("Save SVG", Output::Picture(Svg), no_vectors),
        ("Save PDF", Output::Picture(Pdf), no_vectors),
        ("Copy picture", Output::Clipboard, None),
    ];
    buttons(ui, &pictures, wish);
    let others = [
        ("Save settings", Output::Settings, None),
        ("Copy command", Output::Command, None),
        ("Pixel as SVG", Output::Pixel, no_pin),
    ];
    buttons(ui, &others, wish);
    export.embedding.tick(ui, &lab.settings);
    let folder = |ui: &mut Ui| ui.weak(format!("In {}", export.folder.display()));
    let change = |ui: &mut Ui| ui.button("Folder…").clicked();
    if egui::Sides::new().shrink_left().truncate().show(ui, folder, change).1 {
        *wish = Some(Wish::Ask(Dialog::ExportFolder));
    }
    form::sentence(
        ui,
        "Each file gets a new number. Drop a PNG, SVG, PDF or settings on the window to get this view back.",
    );
}

/// Each with why it cannot be had, if it cannot.
fn buttons(ui: &mut Ui, row: &[(&str, Output, Option<&str>)], wish: &mut Option<Wish>) {
    ui.columns(row.len(), |columns| {
        for (ui, &(name, output, why_not)) in columns.iter_mut().zip(row) {
            let button = Button::new(name).selected(output == Output::Picture(Png)).truncate();
            let button =
                ui.vertical_centered_justified(|ui| ui.add_enabled(why_not.is_none(), button));
            if button.inner.on_disabled_hover_text(why_not.unwrap_or_default()).clicked() {
                *wish = Some(Wish::Make(output));
            }
        }
    });
}
