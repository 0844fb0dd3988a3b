//! What a stop shows beside its picture, and the buttons that lead from stop to stop.

use egui::containers::menu::MenuButton;
use egui::{Button, RichText, Slider, Ui};

use super::stops::{Part, Stop, chapters, stops};
use crate::gpu::Caps;
use crate::settings::Settings;
use crate::ui::action::{Action, Switch};
use crate::ui::panels::depth_tests;
use crate::ui::{form, theme, tool_bar};

pub fn words(ui: &mut Ui, stop: &Stop) {
    let figure = &stop.figure().figure;
    let size = if ui.available_width() > 320.0 { 14.5 } else { 13.0 };
    ui.label(RichText::new(&figure.title).size(size + 3.5).color(egui::Color32::WHITE));
    ui.label(RichText::new(&figure.caption).size(size));
    ui.add_space(3.0);
    ui.label(RichText::new(format!("Try: {}", stop.to_try)).size(size).color(theme::ACCENT));
    ui.add_space(3.0);
}

/// Nothing, for a part that is no setting.
pub fn control(ui: &mut Ui, part: Part, settings: &mut Settings, caps: &Caps) {
    match part {
        Part::Samples => tool_bar::samples(ui, settings, caps),
        Part::PostDepth => drop(ui.horizontal(|ui| tool_bar::post_depth(ui, settings, caps))),
        Part::EarlyTests => {
            depth_tests::show(ui, settings.post_depth, &mut settings.coverage.early_tests);
        }
        Part::Reference => form::slider(ui, "Reference", &mut settings.shader.reference, 0..=255),
        Part::Lighting => form::choice(ui, "Lighting", &mut settings.deferred.lighting),
        Part::Exposure => {
            let slider = Slider::new(&mut settings.exposure, -6.0..=6.0).max_decimals(1);
            form::slide(ui, "Exposure", slider);
        }
        Part::Alpha => form::choice(ui, "Alpha", &mut settings.coverage.alpha),
        Part::SpecularAa => {
            ui.checkbox(&mut settings.materials.specular_aa, "Specular anti-aliasing");
        }
        Part::Centroid => {
            drop(ui.checkbox(&mut settings.raster.centroid, "Centroid interpolation"))
        }
        Part::Editor | Part::Counts | Part::Masks | Part::EachSample | Part::Stored => {}
    }
}

/// The buttons between stops, right to left. A chapter's last stop has the list of chapters for Next.
pub fn steps(ui: &mut Ui, at: usize, actions: &mut Vec<Action>) {
    let Some((title, own)) = chapters().find(|(_, own)| own.contains(&at)) else { return };
    let onwards = |name| Button::new(name).selected(true).min_size([112.0, 0.0].into());
    if at + 1 == own.end {
        MenuButton::from_button(onwards("More chapters")).ui(ui, |ui| chapter_list(ui, actions));
    } else if ui.add(onwards("Next")).on_hover_text("Page Down").clicked() {
        actions.push(Action::StepTour(1));
    }
    if ui.add_enabled(at > 0, Button::new("Back")).on_hover_text("Page Up").clicked() {
        actions.push(Action::StepTour(-1));
    }
    if ui.button("Leave the tour").on_hover_text("Back to your own settings (T)").clicked() {
        actions.push(Action::Toggle(Switch::Tour));
    }
    ui.menu_button(format!("{title}: {} of {}", at + 1 - own.start, own.len()), |ui| {
        for index in own {
            if ui.selectable_label(index == at, &stops()[index].figure().figure.title).clicked() {
                actions.push(Action::Visit(index));
            }
        }
        ui.separator();
        ui.menu_button("Chapters", |ui| chapter_list(ui, actions));
    });
}

pub fn chapter_list(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (title, own) in chapters() {
        let entry = Button::new(title).shortcut_text(format!("{} stops", own.len()));
        if ui.add(entry).accessible_name(title).clicked() {
            actions.push(Action::Visit(own.start));
        }
    }
}
