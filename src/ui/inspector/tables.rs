//! What a pixel holds at the end: its samples, its list nodes, and how other counts would see it.

use egui::{Color32, Grid, Response, Rgba, RichText, Sense, Ui, vec2};

use crate::figure::Tints;
use crate::inspect::{History, PredictedCount, hex};
use crate::ui::{dots, form};

pub fn has_stored(history: &History) -> bool {
    !history.nodes.is_empty() || !history.entries.is_empty()
}

/// What a technique keeps of the pixel in lists of its own.
pub fn stored(ui: &mut Ui, history: &History, tints: &Tints) {
    if !history.nodes.is_empty() {
        nodes(ui, history, tints);
    }
    if !history.entries.is_empty() {
        entries(ui, history);
    }
    if !has_stored(history) {
        form::sentence(ui, "No list holds anything of this pixel.");
    }
}

pub fn details(ui: &mut Ui, history: &History, tints: &Tints) {
    samples(ui, history, tints);
    for output in &history.outputs {
        let title = format!("Output {}: {} {}", output.location, output.type_name, output.name);
        form::section(ui, &title, |ui| {
            for sample in 0..history.samples.len() {
                cell(ui, format!("{sample:<2} {}", output.spelled(sample)));
            }
        });
    }
    let counts = &history.opinion.other_counts;
    if !counts.is_empty() {
        form::section(ui, "Predicted at other counts", |ui| other_counts(ui, counts, tints));
    }
    history
        .opinion
        .about_near_misses()
        .inspect(|it| form::sentence(ui, &format!("{it} See the grey lines.")));
    for note in &history.opinion.notes {
        form::sentence(ui, note);
    }
}

fn table(ui: &mut Ui, headings: &[&str], rows: impl FnOnce(&mut Ui)) {
    let grid = Grid::new(headings).min_col_width(8.0).min_row_height(15.0).spacing([7.0, 1.0]);
    ui.spacing_mut().interact_size.y = 15.0;
    grid.show(ui, |ui| {
        for heading in headings {
            ui.label(RichText::new(*heading).small().weak());
        }
        ui.end_row();
        rows(ui);
    });
}

fn cell(ui: &mut Ui, text: impl ToString) -> Response {
    ui.label(RichText::new(text.to_string()).monospace().size(10.5))
}

fn swatch(ui: &mut Ui, color: impl Into<Color32>, text: impl ToString) -> Response {
    let line = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_filled(rect, 2, color);
        cell(ui, text)
    };
    ui.horizontal(line).inner
}

fn linear(ui: &mut Ui, [r, g, b]: [f32; 3]) {
    let (rect, swatch) = ui.allocate_exact_size(vec2(30.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, Rgba::from_rgb(r, g, b));
    swatch.on_hover_text(format!("Linear {r}, {g}, {b}"));
}

pub fn samples(ui: &mut Ui, history: &History, tints: &Tints) {
    table(ui, &["", "triangle", "depth", "stencil", "colour"], |ui| {
        for (index, sample) in history.samples.iter().enumerate() {
            let [x, y] = sample.position;
            cell(ui, index).on_hover_text(format!("At {x}, {y} from the lower left"));
            match sample.owner {
                Some(owner) => swatch(ui, tints.of(owner), owner),
                None => cell(ui, "-"),
            };
            cell(ui, format!("{:.6}", sample.depth)).on_hover_text(sample.depth.to_string());
            cell(ui, sample.stencil.map_or("-".into(), |id| id.to_string()));
            if let Some(color) = sample.color {
                linear(ui, color);
            }
            ui.end_row();
        }
    });
}

fn entries(ui: &mut Ui, history: &History) {
    table(ui, &["stored in", "mask", "albedo", "view depth"], |ui| {
        for entry in &history.entries {
            let [r, g, b] = entry.albedo;
            cell(ui, entry.place());
            cell(ui, hex(entry.mask, history.samples.len() as u32));
            swatch(ui, Rgba::from_rgb(r, g, b), "").on_hover_text(format!("Linear: {r}, {g}, {b}"));
            cell(ui, format!("{:.4}", entry.view_depth));
            ui.end_row();
        }
    });
}

fn nodes(ui: &mut Ui, history: &History, tints: &Tints) {
    table(ui, &["list node of", "mask", "depth", "alpha"], |ui| {
        for node in &history.nodes {
            let [r, g, b, alpha] = node.color;
            swatch(ui, tints.of(node.triangle), node.triangle);
            cell(ui, hex(node.mask, history.samples.len() as u32));
            cell(ui, format!("{:.6}", node.depth)).on_hover_text(node.depth.to_string());
            let [red, green, blue] = [r, g, b].map(|value| value / alpha.max(1e-3));
            swatch(ui, Rgba::from_rgb(red, green, blue), format!("{alpha:.2}"))
                .on_hover_text(format!("Linear and premultiplied: {r}, {g}, {b}"));
            ui.end_row();
        }
    });
    if history.nodes_left_out > 0 {
        form::caution(ui, &format!("{} more do not fit in this list.", history.nodes_left_out));
    }
}

fn other_counts(ui: &mut Ui, counts: &[PredictedCount], tints: &Tints) {
    ui.horizontal_wrapped(|ui| {
        for count in counts {
            ui.vertical(|ui| {
                dots::owners(
                    ui,
                    &count.positions,
                    count.owners.iter().map(|o| o.map(|owner| tints.of(owner))),
                );
                ui.small(format!("{}x", count.samples));
            });
        }
    });
    form::sentence(
        ui,
        "Not measured: this driver lacks these counts. The CPU reference predicts them, with the standard patterns.",
    );
}
