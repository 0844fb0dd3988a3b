//! The few of a view's settings that a captured frame reads.

use egui::Ui;

use super::offer::Offer;
use super::{compare, coverage, quality, scene};
use crate::render;
use crate::settings::{CompareMode, Settings, View};
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    scene::picker(ui, settings, offer);
    match settings.view {
        View::Coverage => coverage::show(ui, settings, offer),
        View::Quality => quality::show(ui, settings, offer),
        View::Stencil => {
            let stencil = &mut settings.stencil;
            ui.checkbox(&mut stencil.mark_mixed, "Mark pixels with several IDs");
            stencil.isolate.take_if(|id| ui.button(format!("Stop isolating ID {id}")).clicked());
        }
        View::Shader => form::caution(ui, "Select a draw, and edit its shader from there."),
        _ => {}
    }
}

pub fn comparison(ui: &mut Ui, settings: &mut Settings, offer: &Offer) {
    if settings.compare.mode != CompareMode::Off {
        let before = settings.clone();
        form::folded(ui, "Compared with", false, |ui| {
            compare::show(ui, settings, &render::reads(&before, offer.caps, offer.scene));
            compare::more(ui, &mut settings.compare);
        });
    }
}
