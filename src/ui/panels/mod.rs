//! The left panel: the scene, and only the settings that matter to this view.
//!
//! Each view has a file here, named as in the list of views. Its `show` has the few controls that
//! are always in sight, and its `more` has the rest, which start folded away.

// What the views share.
pub mod captured;
pub mod compare;
pub mod depth_tests;
mod labels;
mod mask_file;
mod objects;
mod offer;
mod remedies;
mod resolve;
mod scene;

mod coverage;
mod deferred;
mod quality;
mod shaded;
pub mod shader;
mod stencil;
mod transparency;
mod visibility;

pub use objects::ObjectList;
pub use offer::Offer;
pub use scene::frame_size;

use egui::Ui;

use super::form;
use crate::render;
use crate::settings::{Choice, CompareMode, Settings, View, views};

macro_rules! dispatch {
    ($($variant:ident in $module:ident = $name:literal: $about:literal,)*) => {
        /// A view's `show` and `more`.
        fn of_view(view: View) -> [fn(&mut Ui, &mut Settings, &mut Offer); 2] {
            match view {
                $(View::$variant => [$module::show, $module::more],)*
            }
        }
    };
}
views!(dispatch);

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let before = settings.clone();
    let reads = render::reads(&before, offer.caps, offer.scene);
    let ([main, more], comparing) = (of_view(before.view), before.compare.mode != CompareMode::Off);
    scene::picker(ui, settings, offer);
    ui.push_id(before.view.name(), |ui| main(ui, settings, offer));
    if comparing {
        ui.separator();
        compare::show(ui, settings, &reads);
    }
    ui.separator();
    form::folded(ui, "More settings", false, |ui| {
        ui.indent("more", |ui| {
            if comparing {
                form::folded(ui, "Comparison", false, |ui| {
                    compare::more(ui, &mut settings.compare)
                });
            }
            ui.push_id(before.view.name(), |ui| more(ui, settings, offer));
            remedies::show(ui, settings, &reads);
        });
    });
    contents(ui, settings, offer);
    form::folded(ui, "Camera, time and light", false, |ui| {
        scene::cameras(ui, settings, offer);
        if !offer.scene.clips().is_empty() {
            scene::clips(ui, settings, offer.scene);
        }
        scene::light_and_frame(ui, settings, offer, &reads);
        if settings.model.is_some() {
            form::section(ui, "Import", |ui| scene::import(ui, &mut settings.import));
        }
    });
}

/// What the picture is made of.
fn contents(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let Offer { objects, scene, pinned_object, actions, .. } = offer;
    let mut open = objects.open;
    form::folded_by(ui, "Objects", &mut open, |ui| {
        objects.show(ui, &mut settings.objects, scene, *pinned_object, actions);
    });
    objects.open = open;
}
