//! One stage's text, and what the compiler and the lab have to say of it.

use egui::{Key, Modifiers, Panel, RichText, ScrollArea, Ui};

use crate::glsl::UserStage;
use crate::render::{EXAMPLES, stage_name};
use crate::settings::UserShader;
use crate::ui::names::file_name;
use crate::ui::panels::Offer;
use crate::ui::{editor, form, theme};

fn text_of(shader: &UserShader, is_vertex: bool) -> &str {
    let text = if is_vertex { &shader.vertex_source } else { &shader.source };
    text.as_deref().unwrap_or(EXAMPLES[0].source)
}

pub fn show(
    ui: &mut Ui,
    shader: &mut UserShader,
    is_vertex: bool,
    offer: &mut Offer,
    error: Option<&str>,
) {
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter)) {
        offer.gate.run();
    }
    let footer = Panel::bottom("verdict").frame(theme::panel(0, 6)).show_separator_line(false);
    footer.resizable(false).show(ui, |ui| verdict(ui, shader, is_vertex, offer, error));

    let (name, title) = match is_vertex {
        true => (stage_name(shader.vertex_file.as_deref(), UserStage::Vertex), "Vertex shader"),
        false => (stage_name(shader.file.as_deref(), UserStage::Fragment), "Fragment shader"),
    };
    let faults: Vec<_> =
        error.iter().flat_map(|log| log.lines()).filter_map(|line| line_in(&name, line)).collect();
    let mut text = text_of(shader, is_vertex).replace("\r\n", "\n").replace('\r', "\n");
    if editor::show(ui, title, &mut text, &faults).changed() {
        *shader.stages()[usize::from(is_vertex)].1 = Some(text);
        offer.gate.typed(ui.ctx(), shader);
    }
}

fn verdict(
    ui: &mut Ui,
    shader: &UserShader,
    is_vertex: bool,
    offer: &mut Offer,
    error: Option<&str>,
) {
    if let Some(log) = error {
        ScrollArea::vertical().max_height(110.0).min_scrolled_height(110.0).show(ui, |ui| {
            let log = RichText::new(log.trim_end()).monospace().color(theme::ERROR);
            ui.add(egui::Label::new(log).selectable(true).wrap());
        });
        form::caution(ui, "The picture is from the last shader that compiled.");
    } else {
        for remark in offer.shader.iter().flat_map(|report| &report.remarks) {
            form::sentence(ui, remark);
        }
    }
    let file = if is_vertex { &shader.vertex_file } else { &shader.file };
    let name = |ui: &mut Ui| match file {
        Some(file) => form::name(ui, &file_name(file)),
        None => ui.weak("In no file yet"),
    };
    let waits = offer.gate.is_waiting(shader);
    let run = |ui: &mut Ui| waits && ui.add(egui::Button::new("Run").selected(true)).clicked();
    if egui::Sides::new().shrink_left().show(ui, name, run).1 {
        offer.gate.run();
    }
}

/// The line of `file` that a message is about.
pub fn line_in(file: &str, message: &str) -> Option<usize> {
    message.strip_prefix(file)?.strip_prefix(':')?.split(':').next()?.parse().ok()
}
