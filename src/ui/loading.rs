//! A scene being read on another thread, and the card that shows how far it is.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use egui::{Align2, Rect, Ui};

use super::easel::{Answer, Easel};
use super::names::scene_name;
use super::theme;
use crate::files::{self, FileError};
use crate::render::{self, LoadedScene};
use crate::scene::Progress;
use crate::settings::Settings;

/// A load that is quicker than this shows no card.
const PATIENCE: Duration = Duration::from_millis(150);

/// What becomes of the settings once the scene is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// Only the scene changes, and the camera starts afresh.
    Scene,
    /// They are all replaced.
    View,
    /// As `View`, for the model that the command line names. If it is bad, the program ends.
    First,
    /// The same scene is read again, and they all stay.
    Reload,
}

enum LoadNews {
    Progress(Progress),
    Done(Box<Result<LoadedScene, FileError>>),
}

/// Dropping it abandons the load.
pub struct Loading {
    pub settings: Settings,
    pub arrival: Arrival,
    began: Instant,
    progress: Progress,
    reports: Receiver<LoadNews>,
    /// The easel's answer to the upload, which starts once the scene has been read.
    uploading: Option<Answer<render::Result<LoadedScene>>>,
}

/// The scene that the window opens with.
pub enum FirstScene {
    Read(LoadedScene),
    Coming(Box<Loading>),
}

impl FirstScene {
    /// Waits a moment, so that a small model is in the first picture, and a bad one opens no window.
    pub fn of(settings: &Settings) -> Result<Self, FileError> {
        if !settings.model.as_ref().is_some_and(|model| model.exists()) {
            return Ok(Self::Read(files::load_scene(settings, &|_| {})?.into()));
        }
        // There is no window to wake yet. Its card looks again and again.
        let mut loading = Loading::start(settings.clone(), Arrival::First, || {});
        match loading.read(loading.began + PATIENCE) {
            Some(scene) => scene.map(Self::Read),
            None => Ok(Self::Coming(Box::new(loading))),
        }
    }
}

impl Loading {
    /// `wake` is called on the loader's thread, when it is done.
    pub fn start(
        settings: Settings,
        arrival: Arrival,
        wake: impl FnOnce() + Send + 'static,
    ) -> Self {
        let (wanted, (sender, reports)) = (settings.clone(), channel());
        std::thread::spawn(move || {
            let scene =
                files::load_scene(&wanted, &|now| drop(sender.send(LoadNews::Progress(now))));
            sender
                .send(LoadNews::Done(Box::new(scene.map(LoadedScene::from))))
                .map(|()| wake())
                .is_ok()
        });
        let progress = Progress { stage: "starting", fraction: 0.0 };
        Self { settings, arrival, began: Instant::now(), progress, reports, uploading: None }
    }

    /// The scene once it is on the easel, or why it cannot be.
    pub fn poll(
        &mut self,
        ctx: &egui::Context,
        easel: &Easel,
    ) -> Option<Result<LoadedScene, String>> {
        if self.uploading.is_none() {
            let scene = match self.read(Instant::now())? {
                Ok(scene) => scene,
                Err(error) => return Some(Err(error.0)),
            };
            self.progress = Progress { stage: "uploading", fraction: 1.0 };
            self.uploading =
                Some(easel.ask(ctx, |drawer| drawer.use_scene(&scene).map(|()| scene)));
        }
        Some(self.uploading.as_ref()?.poll()?.map_err(|error| error.to_string()))
    }

    pub fn is_uploading(&self) -> bool {
        self.uploading.is_some()
    }

    /// Waits no longer than `until`.
    fn read(&mut self, until: Instant) -> Option<Result<LoadedScene, FileError>> {
        loop {
            match self.reports.recv_timeout(until.saturating_duration_since(Instant::now())) {
                Ok(LoadNews::Progress(progress)) => self.progress = progress,
                Ok(LoadNews::Done(scene)) => return Some(*scene),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => {
                    let name = scene_name(&self.settings);
                    return Some(Err(FileError(format!("the loader stopped in {name}"))));
                }
            }
        }
    }

    /// A saved view replaces any edit made while it loads, so a slow load disables the panels.
    pub fn locks_the_panels(&self) -> bool {
        matches!(self.arrival, Arrival::View | Arrival::First) && self.began.elapsed() > PATIENCE
    }

    /// Says whether the user has cancelled it.
    pub fn show(&self, ui: &Ui, over: Rect) -> bool {
        ui.ctx().request_repaint_after(PATIENCE);
        let card = |ui: &mut Ui| {
            ui.set_width(280.0);
            ui.label(format!("Opening {}", scene_name(&self.settings)));
            ui.add(egui::ProgressBar::new(self.progress.fraction).desired_height(6.0));
            let stage = |ui: &mut Ui| ui.weak(super::form::capitalised(self.progress.stage));
            egui::Sides::new().show(ui, stage, |ui| ui.button("Cancel").clicked()).1
        };
        let area = egui::Area::new(egui::Id::unique("loading")).pivot(Align2::CENTER_CENTER);
        self.began.elapsed() > PATIENCE
            && (area.fixed_pos(over.center()))
                .show(ui.ctx(), |ui| theme::card().inner_margin(12).show(ui, card).inner)
                .inner
    }
}
