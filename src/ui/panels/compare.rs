//! What side B of a comparison changes, and how the two sides are shown.

use egui::containers::menu::MenuButton;
use egui::{Button, Ui};

use super::labels;
use crate::gpu::Caps;
use crate::render::{self, Effect, Reads};
use crate::scene::Scene;
use crate::settings::{Change, CompareMode, Comparison, Key, Settings, change, key};
use crate::ui::form;

pub fn toggle(settings: &mut Settings, caps: &Caps, scene: &Scene) {
    // At first B turns post-depth coverage off, which does nothing to many pictures.
    let shows = settings.post_depth
        && render::reads(settings, caps, scene).effect(key!(post_depth)) == Effect::Picture;
    let compare = &mut settings.compare;
    if !shows && *compare == Comparison::default() {
        let other =
            if settings.samples == 1 { caps.counts().last().copied().unwrap_or(1) } else { 1 };
        compare.b = vec![change!(samples = other)];
    }
    compare.mode = match compare.mode {
        CompareMode::Off => CompareMode::Wipe,
        _ => CompareMode::Off,
    };
}

/// The keys that would change this picture and have few values, each with its other values.
fn suggestions(reads: &Reads) -> Vec<(Key, Vec<String>)> {
    let entries = reads.settings.entries().unwrap_or_default().into_iter();
    let entries =
        entries.filter(|&(key, _)| key.can_compare() && reads.effect(key) == Effect::Picture);
    let with_others = entries.map(|(key, value)| {
        let others: Vec<String> = match value {
            toml::Value::Boolean(on) => vec![if on { "off" } else { "on" }.into()],
            toml::Value::String(own) => {
                key.choices().into_iter().filter(|name| *name != own).map(Into::into).collect()
            }
            _ if key == key!(samples) => {
                let counts = reads.caps.counts().into_iter();
                counts
                    .filter(|&count| count != reads.settings.samples)
                    .map(|count| count.to_string())
                    .collect()
            }
            _ => vec![],
        };
        (key, others)
    });
    with_others.filter(|(_, others)| !others.is_empty()).collect()
}

pub fn show(ui: &mut Ui, settings: &mut Settings, reads: &Reads) {
    let compare = &mut settings.compare;
    form::choice(ui, "Comparison", &mut compare.mode);
    let summary: Vec<_> = compare.b.iter().map(labels::of_change).collect();
    let (summary, before) = (summary.join(", "), compare.b.clone());
    form::row(ui, "Side B has", |ui| {
        let name = form::fitted(ui, &summary, ui.available_width() - 16.0);
        let button = Button::new(name).min_size([ui.available_width(), 0.0].into());
        let (button, _) = MenuButton::from_button(button).ui(ui, |ui| changes(ui, compare, reads));
        button.accessible_name("Side B has").on_hover_text(format!("B is A with {summary}"));
    });
    forget_labels_if_changed(compare, &before);
}

fn changes(ui: &mut Ui, compare: &mut Comparison, reads: &Reads) {
    ui.menu_button("Keep these, and add", |ui| {
        if let Some(change) = pick(ui, reads) {
            compare.b.retain(|other| other.key() != change.key());
            compare.b.push(change);
        }
    });
    ui.separator();
    if let Some(change) = pick(ui, reads) {
        compare.b = vec![change];
    }
}

/// Side B's changes as `--set` takes them, for those that the menu does not offer.
pub fn more(ui: &mut Ui, compare: &mut Comparison) {
    if compare.mode == CompareMode::Wipe {
        form::slide(ui, "Wipe", egui::Slider::new(&mut compare.wipe, 0.0..=1.0).max_decimals(2));
    }
    let (before, mut place) = (compare.b.clone(), 0..);
    compare.b.retain_mut(|change| ui.push_id(place.next(), |ui| edit(ui, change)).inner);
    let added = ui.name_inputs("Another change", |ui| form::typed(ui, "", "KEY=VALUE, for side B"));
    compare.b.extend(added.map(Change::from));
    forget_labels_if_changed(compare, &before);
}

/// Labels from a file would now name the wrong thing.
fn forget_labels_if_changed(compare: &mut Comparison, before: &[Change]) {
    if compare.b != before {
        (compare.label_a, compare.label_b) = (None, None);
    }
}

/// Says whether the change is to be kept.
fn edit(ui: &mut Ui, change: &mut Change) -> bool {
    let line = |ui: &mut Ui| {
        let removed = ui.button("×").accessible_name(format!("Remove {change}")).clicked();
        if let Some(typed) =
            ui.name_inputs("Side B's change", |ui| form::typed(ui, change.as_str(), ""))
        {
            *change = typed.into();
        }
        !removed && !change.as_str().is_empty()
    };
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    ui.horizontal(|ui| ui.with_layout(from_right, line).inner).inner
}

fn pick(ui: &mut Ui, reads: &Reads) -> Option<Change> {
    let mut picked = None;
    let entries = |ui: &mut Ui| {
        for (key, values) in suggestions(reads) {
            ui.menu_button(labels::of(key), |ui| {
                let chosen = values.iter().filter(|value| ui.button(*value).clicked()).last();
                picked = chosen.map(|value| Change::new(key, value)).or(picked.take());
            });
        }
    };
    let height = ui.ctx().content_rect().height() - 120.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, entries);
    picked
}
