//! What changes the window's state from outside a panel: keys, files, the clock, and requests.

use std::path::{Path, PathBuf};

use egui::Context;

use super::App;
use crate::figure::Side;
use crate::files;
use crate::settings::{Settings, View};
use crate::ui::dialogs::{Dialog, SHADER_ENDINGS};
use crate::ui::loading::{Arrival, Loading};
use crate::ui::tool_bar::Windows;
use crate::ui::watch::Watch;
use crate::ui::{Action, shortcuts, tour};

impl App {
    pub(super) fn take_input(&mut self, ctx: &Context) {
        shortcuts::handle(ctx, self);
        self.lab.receive(&mut self.notices);
        let dropped = ctx.input(|input| input.raw.dropped_files.first().cloned());
        self.actions.extend(dropped.map(|file| Action::Open(file.path().to_owned())));
        match self.dialogs.answer() {
            Some((Dialog::Input, path)) => self.actions.push(Action::Open(path)),
            Some((Dialog::Shader, path)) => self.open_shader(path),
            Some((Dialog::Mask, path)) => self.lab.settings.stencil.mask_file = Some(path),
            Some((Dialog::CaptureFolder, path)) => self.capture.folder = path,
            None => {}
        }
        self.watch_shader(ctx);
        self.animate(ctx);
        let disabled = &self.lab.settings.disabled_extensions;
        if *disabled != self.caps.0 {
            self.caps = (disabled.clone(), self.lab.caps().without(disabled));
        }
    }

    fn animate(&mut self, ctx: &Context) {
        const LONGEST_STEP: f64 = 0.25;
        let now = self.playing.then(|| ctx.input(|input| input.time));
        if let (Some(before), Some(now)) = (std::mem::replace(&mut self.played_at, now), now) {
            self.lab.settings.time += (now - before).min(LONGEST_STEP) as f32;
        }
        if self.playing {
            ctx.request_repaint();
        }
    }

    fn watch_shader(&mut self, ctx: &Context) {
        let file = self.lab.settings.shader.file.as_ref();
        if file != self.shader_watch.as_ref().map(|watch| &watch.path) {
            self.shader_watch = file.map(|path| Watch::new(ctx, path.clone()));
        }
        if let Some(watch) = self.shader_watch.as_ref().filter(|watch| watch.saved()) {
            match files::read_text(&watch.path) {
                Ok(source) => self.lab.settings.shader.source = Some(source),
                Err(error) => self.notices.fail(error),
            }
        }
    }

    pub(super) fn perform(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Ask(dialog) => self.dialogs.ask(ctx, dialog),
            Action::Open(path) => self.open(ctx, &path),
            Action::ShowScene(name) => {
                let wanted = Settings { scene: name.into(), ..Settings::default() };
                self.lab.loading = Some(Loading::start(ctx, wanted, Arrival::Scene));
            }
            Action::Visit(at) => {
                let stop = tour::settings_at(at, &self.lab.settings);
                self.notices.clear();
                self.lab.restore(ctx, stop, &mut self.notices);
                (self.tour, self.playing) = (Some(at), false);
            }
            Action::ToggleTour => self.toggle_tour(ctx),
            Action::Zoom(zoom) => self.viewport.zoom(&mut self.lab.settings.picture, zoom),
            Action::Measure(what) => self.measurements.start(what),
            Action::Capture(output) => {
                let side = self.viewport.pinned_side.unwrap_or(Side::A);
                self.capture.perform(ctx, output, &self.lab, side, &mut self.notices);
            }
        }
    }

    fn open(&mut self, ctx: &Context, path: &Path) {
        let ending = path.extension().unwrap_or_default();
        let among = |endings: [&str; 3]| endings.iter().any(|own| ending.eq_ignore_ascii_case(own));
        if among(SHADER_ENDINGS) {
            return self.open_shader(path.to_owned());
        }
        self.notices.clear();
        let opened = files::open(path, &self.lab.settings);
        self.before_tour.take_if(|_| opened.is_ok());
        match opened {
            Ok(wanted) if among(files::MODEL_EXTENSIONS) => {
                self.lab.loading = Some(Loading::start(ctx, wanted, Arrival::Scene));
            }
            Ok(saved) => {
                (self.tour, self.playing) = (tour::stop_of(&saved), false);
                self.lab.restore(ctx, saved, &mut self.notices);
            }
            Err(error) => self.notices.fail(error),
        }
    }

    fn open_shader(&mut self, path: PathBuf) {
        match files::read_text(&path) {
            Ok(source) => {
                let Settings { shader, view, .. } = &mut self.lab.settings;
                (shader.source, shader.file, *view) = (Some(source), Some(path), View::Shader);
            }
            Err(error) => self.notices.fail(error),
        }
    }

    fn toggle_tour(&mut self, ctx: &Context) {
        let settings = &mut self.lab.settings;
        if self.tour.take().is_none() {
            self.before_tour = tour::would_lose_work(settings).then(|| settings.clone());
            return self.perform(ctx, Action::Visit(0));
        }
        tour::leave(settings);
        if let Some(own) = self.before_tour.take() {
            self.lab.restore(ctx, own, &mut self.notices);
        }
    }

    /// Closes whatever is open over the picture, or with nothing open, lets go of the pin.
    pub fn escape(&mut self) {
        let open = std::mem::take(&mut self.windows) != Windows::default();
        if !(open | self.measurements.close() | self.notices.clear()) {
            self.lab.settings.picture.pinned = None;
        }
    }
}
