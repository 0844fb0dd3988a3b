//! The transparency view: its method, its tests and its pool of nodes.

use egui::{Slider, Ui};

use super::depth_tests;
use super::offer::Offer;
use crate::settings::{Oit, Settings};
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let oit = &mut settings.transparency;
    form::choice(ui, "Show", &mut oit.show);
    form::choice(ui, "Method", &mut oit.method);
    if oit.method == Oit::List {
        depth_tests::show(ui, settings.post_depth, &mut oit.early_tests);
    }
}

pub fn more(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let oit = &mut settings.transparency;
    if matches!(oit.method, Oit::List | Oit::PerSampleList) {
        let budget = Slider::new(&mut oit.budget_mib, 0.01..=2047.0).logarithmic(true);
        form::slide(ui, "Nodes, MiB", budget.max_decimals(2));
        let about = "Tints the pixels that ran out of nodes, or have too many layers to sort.";
        form::check(ui, "Mark overflow", &mut oit.mark_overflow, about);
    }
}
