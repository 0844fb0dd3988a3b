//! The shaded view.

use egui::Ui;

use super::offer::Offer;
use super::resolve;
use crate::settings::Settings;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    resolve::show(ui, &mut settings.resolve);
}

pub fn more(_: &mut Ui, _: &mut Settings, _: &mut Offer) {}
