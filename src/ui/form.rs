//! The controls that settings panels are made of: a label, a value, and a tooltip.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Layout, Response, RichText, Slider, Ui,
    vec2,
};

use super::theme;
use crate::settings::Choice;

const LABEL_WIDTH: f32 = 84.0;

/// All the space left, scrolling, with room for the bar whether it shows or not. What it holds
/// never widens it, since a wider panel would move the picture under the pointer.
pub fn scrolling(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    let margin = egui::Margin { right: 8, ..egui::Margin::ZERO };
    let (_, room) = ui.allocate_space(ui.available_size());
    egui::ScrollArea::vertical()
        .id_salt(name)
        .auto_shrink(false)
        .content_margin(margin)
        .show(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)), add);
}

/// A heading, and under it what is always in sight.
pub fn section(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    ui.add_space(5.0);
    ui.label(RichText::new(title).color(theme::ACCENT));
    ui.push_id(title, add);
    ui.add_space(2.0);
}

/// A group that starts folded, unless something in it is in use.
pub fn folded(ui: &mut Ui, title: &str, in_use: bool, add: impl FnOnce(&mut Ui)) {
    fold(ui, title, |header| header.default_open(in_use), add);
}

/// A group that is folded or not as `open` says, so that a key can open it too.
pub fn folded_by(ui: &mut Ui, title: &str, open: &mut bool, add: impl FnOnce(&mut Ui)) {
    let shown = Some(*open);
    *open ^= fold(ui, title, |header| header.open(shown), add).clicked();
}

fn fold(
    ui: &mut Ui,
    title: &str,
    set: impl FnOnce(CollapsingHeader) -> CollapsingHeader,
    add: impl FnOnce(&mut Ui),
) -> Response {
    let header = set(CollapsingHeader::new(title).id_salt(title));
    let contents = |ui: &mut Ui| {
        add(ui);
        ui.separator();
    };
    header.show_unindented(ui, contents).header_response
}

/// Small print about the state of things. What a control does belongs in its tooltip.
pub fn sentence(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::DIM)).wrap());
}

/// Small print that the user should not miss.
pub fn caution(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::WARNING)).wrap());
}

/// A label, and controls that take their accessible name from it.
pub fn row<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.label(label);
        });
        ui.name_inputs(label, add)
    };
    ui.push_id(label, |ui| ui.horizontal(line).inner).inner
}

/// A drop-down list as wide as the space left.
pub fn list(ui: &mut Ui, selected: &str, entries: impl FnOnce(&mut Ui)) -> Response {
    let selected = fitted(ui, selected, ui.available_width() - 36.0);
    let list = ComboBox::from_id_salt("list").width(ui.available_width()).truncate();
    list.selected_text(selected).show_ui(ui, entries).response
}

/// A name that loses its middle, if it is wider than `width`.
pub fn fitted(ui: &Ui, name: &str, width: f32) -> String {
    crate::figure::shortened(ui.painter(), name, &egui::TextStyle::Body.resolve(ui.style()), width)
}

/// A label for a user's name of any length, which its tooltip has in full.
pub fn name(ui: &mut Ui, name: &str) -> Response {
    let short = fitted(ui, name, ui.available_width());
    let label = ui.add(egui::Label::new(&short).extend());
    if short == name { label } else { label.on_hover_text(name) }
}

/// One of a few values, under the name that it has in files and flags.
pub fn choice<C: Choice>(ui: &mut Ui, label: &str, value: &mut C) {
    let (name, about) = (value.name(), value.about());
    row(ui, label, |ui| list(ui, name, |ui| options(ui, value))).on_hover_text(about);
}

/// The entries of a list of every value.
fn options<C: Choice>(ui: &mut Ui, value: &mut C) {
    for &option in C::ALL {
        ui.selectable_value(value, option, option.name()).on_hover_text(option.about());
    }
}

/// Every value side by side, for a choice that is switched back and forth.
pub fn switch<C: Choice>(ui: &mut Ui, mut value: C) -> C {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let count = C::ALL.len() as f32;
        let width = ((ui.available_width() - 2.0 * (count - 1.0)) / count).floor();
        for &option in C::ALL {
            let button = Button::new(option.name()).selected(value == option);
            let size = vec2(width, ui.spacing().interact_size.y);
            if ui.add_sized(size, button).on_hover_text(option.about()).clicked() {
                value = option;
            }
        }
    });
    value
}

/// A button as wide as the space left.
pub fn wide(ui: &mut Ui, button: Button) -> Response {
    ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button)
}

pub fn check(ui: &mut Ui, label: &str, value: &mut bool, about: &str) {
    ui.checkbox(value, label).on_hover_text(about);
}

pub fn slider<N: Numeric>(ui: &mut Ui, label: &str, value: &mut N, range: RangeInclusive<N>) {
    slide(ui, label, Slider::new(value, range));
}

/// A slider that leaves alone a value from a file, even one outside its own range.
pub fn slide(ui: &mut Ui, label: &str, slider: Slider) -> Response {
    row(ui, label, |ui| {
        ui.spacing_mut().interact_size.x = 52.0;
        ui.spacing_mut().slider_width = ui.available_width() - 62.0;
        ui.add(slider.clamping(egui::SliderClamping::Edits))
    })
}

/// Eight bits, each a button, and their value in hex.
pub fn byte(ui: &mut Ui, label: &str, value: &mut u8) {
    row(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for bit in (0..8).rev() {
                let set = *value >> bit & 1 == 1;
                let digit = RichText::new(if set { "1" } else { "0" }).monospace();
                let button = ui.add(Button::new(digit).selected(set).corner_radius(2));
                if button.accessible_name(format!("{label} bit {bit}")).clicked() {
                    *value ^= 1 << bit;
                }
            }
        });
        ui.add_space(5.0);
        ui.add(DragValue::new(value).hexadecimal(2, false, true).prefix("0x"));
    });
}

/// A small coloured word, such as "emulated".
pub fn badge(ui: &mut Ui, text: &str, color: egui::Color32) -> Response {
    let text = ui.painter().layout_no_wrap(text.into(), egui::FontId::proportional(11.0), color);
    let (rect, response) =
        ui.allocate_exact_size(text.size() + vec2(10.0, 4.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 4, color.gamma_multiply(0.16));
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, text.text()));
    ui.painter().galley(rect.min + vec2(5.0, 2.0), text, color);
    response
}

/// A name on the left and its value on the right.
pub fn figure(ui: &mut Ui, label: &str, value: &str) {
    egui::Sides::new().height(15.0).shrink_left().truncate().show(
        ui,
        |ui| ui.label(RichText::new(label).color(theme::DIM)),
        |ui| ui.monospace(value),
    );
}

/// `per-sample list` as `Per-sample list`.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A width and a height. Says whether they changed.
pub fn size(ui: &mut Ui, size: &mut [u32; 2], most: u32) -> bool {
    let before = *size;
    for (value, name) in size.iter_mut().zip(["Width", "Height"]) {
        let field = DragValue::new(value).range(1..=most).clamp_existing_to_range(false);
        ui.add(field.update_while_editing(false)).accessible_name(name).on_hover_text(name);
    }
    *size != before
}

/// A line of text that is handed over only when the user has finished typing it.
pub fn typed(ui: &mut Ui, text: &str, hint: &str) -> Option<String> {
    let id = ui.scope_id().with("typed");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut draft = draft.unwrap_or_else(|| text.to_owned());
    let field = egui::TextEdit::singleline(&mut draft).id(id).hint_text(hint);
    let field = ui.add(field.desired_width(ui.available_width()));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (field.lost_focus() && draft != text).then_some(draft)
}

/// Selects the `text` of a field, so that typing replaces it.
pub fn select_all(ctx: &egui::Context, field: egui::Id, text: &str) {
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    let mut state = egui::TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ctx, field);
}
