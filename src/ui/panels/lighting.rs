//! The views that light a scene: shaded, deferred, transparency and visibility.

use egui::{Slider, Ui};

use super::{Offer, depth_tests};
use crate::settings::{EdgeTest, Oit, Resolve, ResolveFilter, Settings, Tests};
use crate::ui::form;
use crate::ui::measure::Measurement;

pub fn deferred(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let deferred = &mut settings.deferred;
    form::section(ui, "Deferred shading", |ui| {
        form::choice(ui, "Show", &mut deferred.show);
        form::choice(ui, "Lighting", &mut deferred.lighting);
        form::choice(ui, "Edge test", &mut deferred.edge_test);
        if deferred.edge_test != EdgeTest::Mask {
            let depth = Slider::new(&mut deferred.depth_threshold, 0.0..=1.0);
            form::slide(ui, "Depth within", depth.logarithmic(true).smallest_positive(1e-4));
            let normal = Slider::new(&mut deferred.normal_threshold, 0.0..=90.0);
            form::slide(ui, "Normal within", normal.suffix("°").max_decimals(1));
        } else if !settings.post_depth {
            form::caution(ui, "Post-depth coverage is off, so these are raster masks.");
        }
        offer.measure_button(ui, Measurement::Tradeoffs);
    });
    resolve(ui, &mut settings.resolve, offer);
}

pub fn resolve(ui: &mut Ui, resolve: &mut Resolve, offer: &mut Offer) {
    use ResolveFilter::{Box, Hardware, MaskedBox};
    form::section(ui, "Resolve", |ui| {
        form::choice(ui, "Filter", &mut resolve.filter);
        if !matches!(resolve.filter, Hardware | Box | MaskedBox) {
            form::slider(ui, "Width", &mut resolve.width, 1.0..=6.0);
        }
        form::choice(ui, "Weighting", &mut resolve.weighting);
        offer.measure_button(ui, Measurement::ResolveErrors);
    });
}

pub fn transparency(ui: &mut Ui, settings: &mut Settings) {
    let oit = &mut settings.transparency;
    form::section(ui, "Transparency", |ui| {
        form::choice(ui, "Show", &mut oit.show);
        form::choice(ui, "Method", &mut oit.method);
        if oit.method == Oit::List {
            let about = match depth_tests::show(ui, &mut settings.post_depth, &mut oit.early_tests)
            {
                Tests::Late => {
                    "The shader stores its node before the depth test, so hidden glass shows through opaque objects."
                }
                Tests::Early => {
                    "Hidden fragments are gone, but masks keep hidden samples: glass bleeds over opaque edges."
                }
                Tests::PostDepth => {
                    "Each node's mask holds only its visible samples: nothing hidden is stored, and nothing bleeds."
                }
            };
            form::sentence(ui, about);
        }
    });
    if matches!(oit.method, Oit::List | Oit::PerSampleList) {
        form::section(ui, "Node pool", |ui| {
            let budget = Slider::new(&mut oit.budget_mib, 0.01..=2047.0).logarithmic(true);
            form::slide(ui, "Budget, MiB", budget.max_decimals(2));
            form::check(
                ui,
                "Mark overflow",
                &mut oit.mark_overflow,
                "Tints the pixels that ran out of nodes, or have too many layers to sort.",
            );
        });
    }
}

pub fn visibility(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    form::section(ui, "Visibility buffer", |ui| {
        form::choice(ui, "Show", &mut settings.visibility.show);
        offer.measure_button(ui, Measurement::ViewCosts);
    });
}
