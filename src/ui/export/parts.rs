//! The controls for a figure's own parts: its text, insets, crop, grid and annotations.

use egui::{Button, DragValue, TextEdit, Ui};

use super::tools::Drafting;
use crate::figure::inset_letter;
use crate::settings::{Change, Choice, Figure, Inset, Pen, Settings};
use crate::ui::form;

pub fn width(ui: &mut Ui, width_mm: &mut Option<f32>) {
    const COLUMN_OF_A_BOOK: f32 = 120.0;
    form::row(ui, "Print width", |ui| {
        let mut fixed = width_mm.is_some();
        let about = "Lays the figure out for print, with type that can be read at that width.";
        if ui
            .add(egui::Checkbox::without_text(&mut fixed))
            .accessible_name("Print width")
            .on_hover_text(about)
            .changed()
        {
            *width_mm = fixed.then_some(COLUMN_OF_A_BOOK);
        }
        if let Some(width) = width_mm {
            let field =
                DragValue::new(width).range(Figure::WIDTHS_MM).max_decimals(1).suffix(" mm");
            ui.add(field.update_while_editing(false)).accessible_name("Millimetres");
        }
    });
}

pub fn words(ui: &mut Ui, figure: &mut Figure) {
    form::row(ui, "Title", |ui| {
        ui.add(TextEdit::singleline(&mut figure.title).desired_width(f32::INFINITY))
    });
    form::row(ui, "Caption", |ui| {
        let field = TextEdit::multiline(&mut figure.caption).desired_rows(2);
        let lines = egui::ScrollArea::vertical().max_height(52.0).min_scrolled_height(52.0);
        lines.show(ui, |ui| ui.add(field.desired_width(f32::INFINITY)));
    });
}

/// Says whether the user wants to choose a font.
pub fn look(ui: &mut Ui, figure: &mut Figure) -> bool {
    form::row(ui, "Ground", |ui| figure.ground = form::switch(ui, figure.ground));
    let about = "No ground is painted. The text still suits a light or a dark one, as chosen.";
    form::check(ui, "Transparent", &mut figure.transparent, about);
    let about =
        "A last line with the frame's size and the driver. What was emulated is always said.";
    form::check(ui, "Name the driver", &mut figure.footer, about);
    let wants_font = form::row(ui, "Font", |ui| {
        if figure.font.is_some() && remove(ui, "Use the built-in font") {
            figure.font = None;
        }
        let name = figure.font.as_ref().and_then(|path| path.file_name());
        let button = Button::new(name.map_or("Built in…".into(), |name| name.to_string_lossy()));
        let about = "A .ttf, .otf or .ttc file, for scripts that the built-in fonts lack.";
        form::wide(ui, button.truncate()).on_hover_text(about).clicked()
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut figure.legend, "Legend");
        ui.add_enabled(figure.legend, egui::Checkbox::new(&mut figure.names, "ID names"))
            .on_hover_text("A legend of stencil IDs names their objects or materials.");
        ui.checkbox(&mut figure.editable_text, "Editable SVG").on_hover_text(
            "An SVG's text is set by its viewer, in the fonts there, and not drawn as outlines.",
        );
    });
    wants_font
}

pub fn insets(ui: &mut Ui, settings: &mut Settings, frame: [u32; 2]) {
    let Settings { figure, picture, .. } = settings;
    let (mut insets, mut removed) = (figure.all_insets(), None);
    for (k, Inset { at, rows }) in insets.iter_mut().enumerate() {
        form::row(ui, &format!("Inset {}", inset_letter(k)), |ui| {
            for ((at, side), name) in at.iter_mut().zip(frame).zip(["X", "Y"]) {
                number(ui, name, at, 0, side.saturating_sub(1));
            }
            let named =
                |rows: f64, _| if rows == 0.0 { "auto".into() } else { format!("{rows} rows") };
            let parsed =
                |text: &str| text.trim_end_matches("rows").replace("auto", "0").trim().parse().ok();
            let rows = DragValue::new(rows)
                .range(0..=256)
                .speed(0.1)
                .custom_formatter(named)
                .custom_parser(parsed);
            ui.add(rows)
                .accessible_name("Rows")
                .on_hover_text("How many pixels high it is. With 0, as many as can be read.");
            removed = removed.or(remove(ui, "Remove the inset").then_some(k));
        });
    }
    if let Some(k) = removed {
        insets.remove(k);
        // Annotations count their insets from 1.
        figure.annotations.retain(|it| it.inset != k as u32 + 1);
        figure.annotations.iter_mut().for_each(|it| it.inset -= u32::from(it.inset > k as u32));
    }
    let (pin, full) = (picture.pinned, insets.len() >= Figure::MOST_INSETS);
    let why_not =
        if full { "A figure has no room for more." } else { "Click a pixel to pin it first." };
    let add = ui.add_enabled(pin.is_some() && !full, Button::new("Add an inset at the pin"));
    let added = add.on_disabled_hover_text(why_not).clicked();
    insets.extend(pin.filter(|_| added).map(|at| Inset { at, rows: 0 }));
    if insets != figure.all_insets() {
        figure.key |= figure.all_insets().is_empty();
        (figure.inset, figure.insets) = (None, insets);
    }
    if !figure.all_insets().is_empty() {
        form::choice(ui, "Masks", &mut picture.digits);
        form::check(ui, "Key", &mut figure.key, "Says what the dots, lines and numbers are.");
    }
}

pub fn crop(ui: &mut Ui, figure: &mut Figure, [width, height]: [u32; 2]) {
    form::row(ui, "Crop", |ui| {
        let Some([x, y, across, down]) = &mut figure.crop else {
            if ui.button("Whole frame").on_hover_text("Click to crop it by numbers.").clicked() {
                figure.crop = Some([0, 0, width, height]);
            }
            return;
        };
        ui.spacing_mut().item_spacing.x = 2.0;
        number(ui, "Left", x, 0, width.saturating_sub(*across));
        number(ui, "Top", y, 0, height.saturating_sub(*down));
        number(ui, "Crop width", across, 1, width.saturating_sub(*x));
        number(ui, "Crop height", down, 1, height.saturating_sub(*y));
        let shrunk = (*across as f32 / width as f32).max(*down as f32 / height as f32);
        if remove(ui, "Remove the crop") {
            (figure.crop, figure.scale) =
                (None, ((figure.scale as f32 * shrunk).round() as u32).clamp(1, 64));
        }
    });
}

/// `counts` are the sample counts that the driver has.
pub fn grid(ui: &mut Ui, grid: &mut Vec<Change>, counts: &[u32]) {
    let counts: Vec<_> = counts.iter().map(u32::to_string).collect();
    let samples = format!("samples={}", counts.join(","));
    let ideas = [
        ("Samples", &*samples),
        ("Post-depth coverage", "post_depth=off,on"),
        ("View", "view=shaded,coverage"),
        ("Shading", "raster.shading=per-pixel,per-sample"),
        ("Resolve filter", "resolve.filter=box,tent"),
    ];
    for (k, label) in ["Across", "Down"].into_iter().enumerate().take(grid.len() + 1) {
        let old = grid.get(k).map(Change::to_string).unwrap_or_default();
        let new = form::row(ui, label, |ui| {
            let idea = ideas_menu(ui, &ideas);
            form::typed(ui, &old, "KEY=V,V,…").or(idea)
        });
        if let Some(new) = new {
            grid.splice(
                k.min(grid.len())..grid.len().min(k + 1),
                Some(new).filter(|it| !it.trim().is_empty()).map(Change::from),
            );
        }
    }
}

/// Each idea is a label, and the text that it stands for.
pub fn ideas_menu(ui: &mut Ui, ideas: &[(&str, &str)]) -> Option<String> {
    let list = |ui: &mut Ui| {
        let chosen = ideas.iter().filter(|(label, _)| ui.button(*label).clicked()).last();
        chosen.map(|&(_, text)| text.to_owned())
    };
    ui.menu_button("Ideas", list).inner.flatten()
}

/// The chosen annotation's line, or else what the tool in hand does.
pub fn annotation(ui: &mut Ui, drafting: &mut Drafting, figure: &mut Figure) {
    let chosen =
        drafting.chosen.and_then(|(k, picture)| Some((k, picture, figure.annotations.get_mut(k)?)));
    let Some((k, picture, annotation)) = chosen else {
        return form::sentence(ui, drafting.tool.about());
    };
    let field =
        TextEdit::singleline(&mut annotation.text).hint_text("Its text").desired_width(170.0);
    let field = ui.add(field).accessible_name("Annotation text");
    if std::mem::take(&mut drafting.fresh) {
        field.request_focus();
        form::select_all(ui.ctx(), field.id, &annotation.text);
    }
    let pens =
        egui::ComboBox::from_id_salt("pen").width(70.0).selected_text(annotation.color.name());
    let pens = pens.show_ui(ui, |ui| {
        for &pen in Pen::ALL {
            ui.selectable_value(&mut annotation.color, pen, pen.name());
        }
    });
    pens.response.accessible_name("Colour");
    let mut alone = annotation.picture != 0;
    if ui.checkbox(&mut alone, "This picture only").changed() {
        annotation.picture = if alone { picture } else { 0 };
    }
    if ui.button("Delete").clicked() {
        figure.annotations.remove(k);
        drafting.chosen = None;
    }
}

fn number(ui: &mut Ui, name: &str, value: &mut u32, least: u32, most: u32) {
    let field = DragValue::new(value).range(least..=most.max(least)).clamp_existing_to_range(false);
    ui.add(field).accessible_name(name).on_hover_text(name);
}

fn remove(ui: &mut Ui, name: &str) -> bool {
    ui.small_button("×").accessible_name(name).on_hover_text(name).clicked()
}
