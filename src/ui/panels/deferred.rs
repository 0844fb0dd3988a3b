//! The deferred view: how the G-buffer is lit, and how its edges are found.

use egui::{Slider, Ui};

use super::offer::Offer;
use super::resolve;
use crate::settings::{Deferred, EdgeTest, Lighting, Settings};
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let deferred = &mut settings.deferred;
    form::choice(ui, "Show", &mut deferred.show);
    if deferred.method() == deferred.lighting {
        form::choice(ui, "Lighting", &mut deferred.lighting);
    } else {
        form::sentence(ui, "This picture is of the compact G-buffer.");
    }
}

pub fn more(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    if settings.deferred.method() != Lighting::Compact {
        edge_test(ui, &mut settings.deferred, settings.post_depth);
    }
    resolve::show(ui, &mut settings.resolve);
}

fn edge_test(ui: &mut Ui, deferred: &mut Deferred, post_depth: bool) {
    form::choice(ui, "Edge test", &mut deferred.edge_test);
    if deferred.edge_test != EdgeTest::Mask {
        let depth = Slider::new(&mut deferred.depth_threshold, 0.0..=1.0);
        form::slide(ui, "Depth within", depth.logarithmic(true).smallest_positive(1e-4));
        let normal = Slider::new(&mut deferred.normal_threshold, 0.0..=90.0);
        form::slide(ui, "Normal within", normal.suffix("°").max_decimals(1));
    } else if !post_depth {
        form::caution(ui, "Post-depth coverage is off, so these are raster masks.");
    }
}
