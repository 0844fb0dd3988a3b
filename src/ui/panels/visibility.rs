//! The visibility view.

use egui::Ui;

use super::offer::Offer;
use crate::settings::Settings;
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    form::choice(ui, "Show", &mut settings.visibility.show);
}

pub fn more(_: &mut Ui, _: &mut Settings, _: &mut Offer) {}
