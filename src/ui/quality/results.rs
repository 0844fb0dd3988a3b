//! A quality report in the left panel.

use egui::{Align, Button, Color32, Grid, Layout, Rect, RichText, Sense, Ui, vec2};

use crate::figure::{shades_chart, tradeoff_chart};
use crate::quality::{self, Assessment, Cost, Score};
use crate::render::{CAUSES, Culprit};
use crate::settings::{Change, CompareMode, Comparison, Quality, QualityShow, Settings, change};
use crate::ui::{form, theme};

const MOST_CULPRITS: usize = 6;

pub fn show(ui: &mut Ui, report: &Assessment, settings: &mut Settings) {
    if !report.summary.is_empty() {
        form::section(ui, "Answer", |ui| {
            for line in &report.summary {
                match report.recipes.iter().find(|recipe| recipe.set_line() == *line) {
                    Some(recipe) if ui.button("Apply").on_hover_text(line).clicked() => {
                        for change in &recipe.score.method.set {
                            change.apply(settings).expect("the recipe was drawn with it");
                        }
                    }
                    Some(_) => {}
                    None => drop(ui.label(line)),
                }
            }
        });
    }
    form::folded(ui, "Causes and methods", false, |ui| details(ui, report, settings));
}

fn details(ui: &mut Ui, report: &Assessment, settings: &mut Settings) {
    if !report.summary.is_empty() && ui.button("Copy as Markdown").clicked() {
        ui.ctx().copy_text(quality::markdown(report));
    }
    form::section(ui, "Causes", |ui| causes(ui, report, &mut settings.quality));
    if !report.results.is_empty() {
        form::section(ui, "Methods", |ui| {
            tradeoff_chart(ui, report);
            methods(ui, report, settings);
            form::sentence(ui, "Lower is better. Click a method to wipe between it and now.");
            report.notes.iter().for_each(|note| form::caution(ui, note));
        });
    }
    if !report.shades_by_distance.is_empty() {
        form::section(ui, "What MSAA costs", |ui| shades_chart(ui, report));
    }
}

fn color_of(cause: usize) -> Color32 {
    let [r, g, b] = CAUSES[cause].1;
    Color32::from_rgb(r, g, b)
}

/// The shares end to end, as parts of `whole`.
fn bar(ui: &Ui, whole: Rect, shares: [f64; 4]) {
    let mut left = whole.left();
    for (cause, share) in shares.into_iter().enumerate() {
        let right = left + whole.width() * share as f32;
        ui.painter().rect_filled(whole.with_min_x(left).with_max_x(right), 0, color_of(cause));
        left = right;
    }
}

fn causes(ui: &mut Ui, report: &Assessment, own: &mut Quality) {
    let shares = report.blame.causes.each();
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    bar(ui, whole, shares);
    ui.horizontal_wrapped(|ui| {
        for (cause, share) in shares.into_iter().enumerate() {
            let text = format!("{} {:.0}%", CAUSES[cause].0, 100.0 * share);
            ui.label(RichText::new(text).color(color_of(cause)));
        }
    });
    if report.truth_samples < Quality::ENOUGH_SAMPLES {
        form::caution(ui, &format!("An estimate, from {} samples a pixel.", report.truth_samples));
    }
    ui.columns(2, |columns| {
        if ranking(&mut columns[0], "Materials", &report.blame.materials, &mut own.material) {
            (own.show, own.object) = (QualityShow::Causes, None);
        }
        if ranking(&mut columns[1], "Objects", &report.blame.objects, &mut own.object) {
            (own.show, own.material) = (QualityShow::Causes, None);
        }
    });
    if (own.material.is_some() || own.object.is_some()) && ui.button("Show all").clicked() {
        (own.material, own.object) = (None, None);
    }
}

/// Says whether the choice has changed.
fn ranking(ui: &mut Ui, title: &str, culprits: &[Culprit], chosen: &mut Option<String>) -> bool {
    let mut changed = false;
    ui.label(RichText::new(title).small().weak());
    ui.spacing_mut().item_spacing.y = 1.0;
    for culprit in culprits.iter().take(MOST_CULPRITS) {
        let selected = chosen.as_ref() == Some(&culprit.name);
        let text = RichText::new(format!("{:.0}% {}", 100.0 * culprit.share, culprit.name));
        let button = ui.add(Button::selectable(selected, text.size(11.5)).truncate());
        let under = button.rect.with_min_y(button.rect.bottom() - 2.0);
        bar(ui, under.with_max_x(ui.max_rect().right()), culprit.causes.each());
        if button.on_hover_text("Click to show its error alone.").clicked() {
            *chosen = (!selected).then(|| culprit.name.clone());
            changed = true;
        }
    }
    changed
}

fn methods(ui: &mut Ui, report: &Assessment, settings: &mut Settings) {
    // Which columns of `score_table` the panel shows. A tooltip has them all.
    let columns = [1, 2, 3, if report.cost == Cost::Time { 7 } else { 5 }];
    let table = quality::score_table(report);
    let right = |ui: &mut Ui, text: RichText| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(text));
    };
    let rows = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = vec2(2.0, 0.0);
        ui.spacing_mut().interact_size.y = 15.0;
        ui.label("");
        for heading in columns.iter().filter_map(|&column| table.header.get(column)) {
            right(ui, RichText::new(heading).small().weak());
        }
        ui.end_row();
        for (score, cells) in report.rows().zip(&table.rows) {
            let color = if score.unbeaten { theme::ACCENT } else { theme::TEXT };
            let name = RichText::new(&score.method.name).size(11.5).color(color);
            let named =
                table.header.iter().zip(cells).skip(1).filter(|(_, cell)| !cell.text.is_empty());
            let figures: Vec<_> =
                named.map(|(name, cell)| format!("{name}: {}", cell.text)).collect();
            let set: Vec<_> = score.method.set.iter().map(Change::to_string).collect();
            let about = [&[form::capitalised(&score.method.about)], &figures[..], &set];
            let button = ui.add(Button::selectable(is_compared(score, settings), name));
            if button.on_hover_text(about.concat().join("\n")).clicked() {
                compare(score, settings);
            }
            for cell in columns.iter().filter_map(|&column| cells.get(column)) {
                right(ui, RichText::new(&cell.text).monospace().size(10.5));
            }
            ui.end_row();
        }
    };
    let grid = Grid::new("methods").striped(true).min_col_width(10.0).min_row_height(15.0);
    grid.spacing([6.0, 1.0]).show(ui, rows);
}

/// A method that is the settings as they stand is set against the truth.
fn side_b(score: &Score) -> (Vec<Change>, &str) {
    match score.method.set.is_empty() {
        true => (vec![change!(quality.show = QualityShow::Truth)], "truth"),
        false => (score.method.set.clone(), &score.method.name),
    }
}

fn is_compared(score: &Score, settings: &Settings) -> bool {
    settings.compare.mode != CompareMode::Off && settings.compare.b == side_b(score).0
}

fn compare(score: &Score, settings: &mut Settings) {
    if is_compared(score, settings) {
        settings.compare = Comparison::default();
        return;
    }
    let (b, label) = side_b(score);
    let (label_a, label_b) = (Some("now".into()), Some(label.into()));
    settings.compare = Comparison { mode: CompareMode::Wipe, b, label_a, label_b, wipe: 0.5 };
    settings.quality.show = QualityShow::Picture;
}
