//! Going from one scene to another.

use super::fitting::{adapt, check, nearest_count};
use super::state::Lab;
use crate::capture::Capture;
use crate::files::same_scene;
use crate::render::Kept;
use crate::settings::{Settings, UserShader, View};
use crate::ui::loading::{Arrival, Loading};
use crate::ui::names::scene_name;
use crate::ui::notices::Notices;
use crate::ui::shader_files::deleted;
use crate::ui::watch::{Change, Watch};

impl Lab {
    /// Goes to saved settings, once their scene is there.
    pub fn restore(&mut self, ctx: &egui::Context, mut saved: Settings, notices: &mut Notices) {
        adapt(&mut saved, &self.caps, notices);
        if let Err(error) = check(&saved, &self.caps) {
            return notices.fail(error);
        }
        if same_scene(&saved, &self.working) {
            (self.settings, self.loading) = (saved, None);
        } else {
            self.load(ctx, saved, Arrival::View);
        }
    }

    /// Starts to read the scene that `wanted` names.
    pub fn load(&mut self, ctx: &egui::Context, wanted: Settings, arrival: Arrival) {
        let ctx = ctx.clone();
        self.loading = Some(Loading::start(wanted, arrival, move || ctx.request_repaint()));
    }

    /// For a lab that was given the default scene, since the one in its settings is still being read.
    pub fn await_first(&mut self, mut loading: Loading) {
        name_scene(&mut self.working, &Settings::default());
        loading.settings.clone_from(&self.settings);
        self.loading = Some(loading);
    }

    /// Stays with the scene that is there.
    pub fn cancel_load(&mut self) {
        (self.loading, self.placed_in) = (None, None);
        name_scene(&mut self.settings, &self.working);
    }

    /// Reads the scene again if its file or its import settings have changed, and takes in one
    /// that has finished loading.
    pub fn receive(&mut self, ctx: &egui::Context, notices: &mut Notices) {
        if self.working.model.as_ref() != self.model_watch.as_ref().map(|watch| &watch.path) {
            self.model_watch = self.working.model.clone().map(|path| Watch::new(ctx, path));
        }
        let Some(loading) = &mut self.loading else { return self.reload_if_changed(ctx, notices) };
        let (was_uploading, outcome) = (loading.is_uploading(), loading.poll(ctx, &self.easel));
        // Even if the load is cancelled, the easel must be given the old scene back.
        if loading.is_uploading() && !was_uploading {
            self.redraw();
        }
        let Some(outcome) = outcome else { return };
        let Some(Loading { settings, arrival, .. }) = self.loading.take() else { return };
        let was_captured = self.capture().is_some();
        match outcome {
            Ok(scene) => (self.loaded, self.truths) = (scene, Kept::default()),
            Err(why) if arrival == Arrival::First => return self.unopened = Some(why),
            Err(why) => {
                self.cancel_load();
                return notices.fail(why);
            }
        }
        if arrival == Arrival::Reload && same_scene(&settings, &self.working) {
            notices.done(format!("Reloaded {}", scene_name(&settings)));
        }
        if arrival != Arrival::Reload {
            [&mut self.settings, &mut self.working].into_iter().for_each(Settings::forget_scene);
        }
        name_scene(&mut self.working, &settings);
        match arrival {
            Arrival::Scene => name_scene(&mut self.settings, &settings),
            Arrival::View | Arrival::First => self.settings.clone_from(&settings),
            // If the import settings have changed again meanwhile, another reload follows.
            Arrival::Reload => {}
        }
        let capture = self.capture();
        if arrival != Arrival::Reload && (was_captured || capture.is_some()) {
            start_over(&mut self.working, capture.as_deref());
            self.working.samples = nearest_count(&self.caps, self.working.samples);
            self.good = UserShader::default();
            if arrival == Arrival::Scene {
                start_over(&mut self.settings, capture.as_deref());
                match capture {
                    Some(_) => adapt(&mut self.settings, &self.caps, notices),
                    None => self.settings.samples = self.working.samples,
                }
            }
        }
        self.redraw();
        self.scenes += 1;
    }

    fn reload_if_changed(&mut self, ctx: &egui::Context, notices: &mut Notices) {
        let change = self.model_watch.as_ref().and_then(Watch::change);
        if let (Some(Change::Deleted), Some(path)) = (change, &self.working.model) {
            notices.warn(deleted(path, "The scene stays"));
        }
        if change == Some(Change::Saved) || !same_scene(&self.settings, &self.working) {
            self.load(ctx, self.settings.clone(), Arrival::Reload);
        }
    }
}

/// Makes `settings` name the scene that `other` does.
pub(super) fn name_scene(settings: &mut Settings, other: &Settings) {
    settings.scene.clone_from(&other.scene);
    settings.model.clone_from(&other.model);
    settings.import.clone_from(&other.import);
}

/// For going to a frame or leaving one. On a frame most settings are changes to it, so none is
/// carried in or out.
fn start_over(settings: &mut Settings, capture: Option<&Capture>) {
    let Settings { scene, model, import, disabled_extensions, memory_budget_mib, figure, .. } =
        std::mem::take(settings);
    (settings.scene, settings.model, settings.import) = (scene, model, import);
    (settings.disabled_extensions, settings.memory_budget_mib) =
        (disabled_extensions, memory_budget_mib);
    (settings.figure, settings.view) = (figure, View::Shaded);
    if let Some((_, samples)) = capture.and_then(|capture| capture.as_captured(settings)) {
        settings.samples = samples;
    }
}
