//! The quality view. Its results come under these settings.

use egui::Ui;

use super::offer::Offer;
use super::resolve;
use crate::settings::{Quality, Settings, Technique};
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    form::choice(ui, "Show", &mut settings.quality.show);
}

pub fn more(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let own = &mut settings.quality;
    form::choice(ui, "Technique", &mut own.technique);
    if own.technique == Technique::Deferred {
        form::choice(ui, "Lighting", &mut settings.deferred.lighting);
        form::choice(ui, "Edge test", &mut settings.deferred.edge_test);
    }
    let name = |samples: u32| format!("{samples} samples a pixel");
    form::row(ui, "Truth", |ui| {
        form::list(ui, &name(own.samples), |ui| {
            for samples in (0..5).map(|doublings| Quality::ENOUGH_SAMPLES << doublings) {
                ui.selectable_value(&mut own.samples, samples, name(samples));
            }
        });
    });
    form::choice(ui, "In figures", &mut own.report);
    if matches!(own.technique, Technique::Forward | Technique::Deferred) {
        resolve::show(ui, &mut settings.resolve);
    }
}
