//! The left panel: the scene, and only the settings that matter to this view.

pub mod compare;
mod coverage;
mod depth_tests;
mod lighting;
mod scene;
pub mod shader;
pub mod stencil;

use std::path::Path;

use egui::Ui;

use super::measure::Measurement;
use super::{Action, form};
use crate::gpu::Caps;
use crate::scene::Scene;
use crate::settings::{Choice, CompareMode, Settings, View};

/// What a panel has to work with, besides the settings.
pub struct Offer<'a> {
    /// Without the extensions that the settings disable.
    pub caps: &'a Caps,
    pub scene: &'a Scene,
    /// The frame's size while the settings name none.
    pub auto_size: [u32; 2],
    pub brush: &'a mut stencil::Brush,
    pub actions: &'a mut Vec<Action>,
}

impl Offer<'_> {
    fn measure_button(&mut self, ui: &mut Ui, what: Measurement) {
        super::measure::button(ui, what, self.actions);
    }
}

/// The scene, and the comparison if there is one: what every view's panel starts with.
fn head(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    scene::picker(ui, settings, offer);
    ui.separator();
    if settings.compare.mode != CompareMode::Off {
        form::section(ui, "Compare", |ui| compare::show(ui, settings, offer.caps));
    }
}

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    head(ui, settings, offer);
    ui.push_id(settings.view.name(), |ui| match settings.view {
        View::Shaded => lighting::resolve(ui, &mut settings.resolve, offer),
        View::Coverage => coverage::show(ui, settings, offer),
        View::Deferred => lighting::deferred(ui, settings, offer),
        View::Stencil => stencil::show(ui, settings, offer),
        View::Transparency => lighting::transparency(ui, settings),
        View::Visibility => lighting::visibility(ui, settings, offer),
        View::Shader => shader::settings(ui, settings, offer),
    });
    form::section(ui, "Light and frame", |ui| scene::light_and_frame(ui, settings, offer));
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn scene_name(settings: &Settings) -> String {
    settings.model.as_deref().map_or_else(|| settings.scene.clone(), file_name)
}
