//! The window's state and its layout.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::{Context, Panel, Rect, Ui};

use super::capture::Capture;
use super::dialogs::{Dialog, Dialogs, SHADER_ENDINGS};
use super::driver::DriverPanel;
use super::inspector::Inspector;
use super::lab::{self, Lab};
use super::loading::{Arrival, Loading};
use super::measure::{self, Measurement, Measurements};
use super::notices::Notices;
use super::panels::shader::Editor;
use super::panels::stencil::Brush;
use super::panels::{self, Offer};
use super::passes::Passes;
use super::readouts::Readouts;
use super::status_bar::{self, Status};
use super::tool_bar::{self, Windows};
use super::viewport::{self, Viewport};
use super::watch::Watch;
use super::{Action, form, shortcuts, theme, top_bar, tour};
use crate::figure::Side;
use crate::files;
use crate::gpu::Caps;
use crate::render::{self, Detail, RenderError, Renderer};
use crate::settings::{Choice, Settings, View};

pub(super) const LEFT_WIDTH: f32 = 278.0;
pub(super) const EDITOR_WIDTH: f32 = 426.0;
pub(super) const RIGHT_WIDTH: f32 = 304.0;

pub struct App {
    pub lab: Lab,
    pub viewport: Viewport,
    pub windows: Windows,
    /// The stop that the tour is at, while it is on.
    pub tour: Option<usize>,
    pub playing: bool,
    pub quit: bool,
    /// What the panels have asked for in this pass.
    pub actions: Vec<Action>,
    pub notices: Notices,
    pub capture: Capture,
    /// What the driver can do, less the extensions that the settings disable.
    caps: (Vec<String>, Caps),
    readouts: Readouts,
    inspector: Inspector,
    measurements: Measurements,
    editor: Editor,
    brush: Brush,
    passes: Passes,
    driver: DriverPanel,
    dialogs: Dialogs,
    shader_watch: Option<Watch>,
    /// The clock's reading when the animation last advanced.
    played_at: Option<f64>,
    frame_time: Option<Duration>,
    /// What this pass spent reading numbers back, which is no part of the frame's time.
    reading_time: Duration,
    /// The picture that `frame_time` is about.
    timed_serial: u64,
}

impl App {
    /// Refuses settings that this driver cannot draw.
    pub fn new(
        renderer: Rc<Renderer>,
        mut settings: Settings,
        samples_typed: bool,
    ) -> Result<Self, RenderError> {
        let (caps, mut notices) = (renderer.gpu().caps().clone(), Notices::default());
        if !samples_typed {
            lab::adapt(&mut settings, &caps, &mut notices);
        }
        render::plan(&settings, &caps)?;
        Ok(Self {
            tour: tour::stop_of(&settings),
            lab: Lab::new(renderer, settings),
            viewport: Viewport::default(),
            windows: Windows::default(),
            playing: false,
            quit: false,
            actions: vec![],
            notices,
            capture: Capture::default(),
            caps: (vec![], caps),
            readouts: Readouts::default(),
            inspector: Inspector::default(),
            measurements: Measurements::default(),
            editor: Editor::default(),
            brush: Brush::default(),
            passes: Passes::default(),
            driver: DriverPanel::default(),
            dialogs: Dialogs::default(),
            shader_watch: None,
            played_at: None,
            frame_time: None,
            reading_time: Duration::ZERO,
            timed_serial: 0,
        })
    }

    /// Draws the first picture now, and fails where a window would show a message.
    pub fn prepare(&mut self, ctx: &Context) -> Result<(), RenderError> {
        self.lab.draw(ctx, &self.lab.shown(), Detail::Samples)?;
        self.readouts.read(&self.lab);
        Ok(())
    }

    pub fn title(&self) -> String {
        let Settings { view, samples, .. } = &self.lab.settings;
        let scene = panels::scene_name(&self.lab.settings);
        format!("{scene}, {} at {samples}x - samplescope", view.name())
    }

    /// To be called once a pass that began at `began` is on screen.
    pub fn presented(&mut self, began: Instant) {
        if std::mem::replace(&mut self.timed_serial, self.lab.serial) != self.lab.serial {
            self.frame_time = Some(began.elapsed().saturating_sub(self.reading_time));
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.take_input(&ctx);
        let bar = Panel::top("top").frame(theme::panel(8, 5)).resizable(false);
        bar.show(ui, |ui| top_bar::show(ui, &mut self.lab.settings, &self.caps.1));
        let bar = Panel::bottom("status").frame(theme::panel(10, 3)).resizable(false);
        bar.show(ui, |ui| self.status(ui));
        self.left(ui);
        let right = Panel::right("right").frame(theme::panel(8, 6)).default_size(RIGHT_WIDTH);
        right.size_range(280.0..=(0.4 * ui.available_width()).max(RIGHT_WIDTH)).show(ui, |ui| {
            form::scrolling(ui, "right", |ui| self.right(ui));
        });
        let bar = Panel::top("tools").frame(theme::panel(8, 5)).resizable(false);
        bar.show(ui, |ui| tool_bar::show(ui, self));
        if let Some(at) = self.tour {
            let card = Panel::top("tour").frame(theme::panel(12, 8).fill(theme::CARD));
            card.resizable(false).show(ui, |ui| tour::show(ui, at, &mut self.actions));
        }
        let area = ui.available_rect_before_wrap();
        self.floating(&ctx, area);
        for action in std::mem::take(&mut self.actions) {
            self.perform(&ctx, action);
        }
        self.capture.record(&ctx, &self.lab, &mut self.notices);
        self.centre(ui, area);
    }

    fn take_input(&mut self, ctx: &Context) {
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

    fn status(&self, ui: &mut Ui) {
        let shot = self.lab.shot.as_ref();
        let status = Status {
            driver: &self.lab.caps().driver,
            size: shot.map_or(self.lab.auto_size, |shot| shot.frame(Side::A).plan.size),
            frame_time: self.frame_time,
            cursor: self.viewport.hovered.map(|at| self.inspector.cursor_text(at)),
        };
        status_bar::show(ui, &status);
    }

    fn left(&mut self, ui: &mut Ui) {
        let error = self.lab.shader_error().map(str::to_owned);
        let mut offer = Offer {
            caps: &self.caps.1,
            scene: self.lab.renderer.scene(),
            auto_size: self.lab.auto_size,
            brush: &mut self.brush,
            actions: &mut self.actions,
        };
        let (settings, most) = (&mut self.lab.settings, 0.45 * ui.available_width());
        if settings.view == View::Shader {
            let panel = Panel::left("editor").frame(theme::panel(8, 6)).default_size(EDITOR_WIDTH);
            let editor = |ui: &mut Ui| self.editor.show(ui, settings, &mut offer, error.as_deref());
            panel.size_range(330.0..=most.max(330.0)).show(ui, editor);
        } else {
            let panel = Panel::left("left").frame(theme::panel(8, 8)).default_size(LEFT_WIDTH);
            panel.size_range(LEFT_WIDTH..=most.max(LEFT_WIDTH)).show(ui, |ui| {
                form::scrolling(ui, settings.view.name(), |ui| {
                    panels::show(ui, settings, &mut offer)
                });
            });
        }
    }

    fn right(&mut self, ui: &mut Ui) {
        form::section(ui, "Figures", |ui| {
            self.readouts.figures(ui);
            measure::button(ui, Measurement::PassTimes, &mut self.actions);
        });
        self.inspector.show(ui, &mut self.lab.settings, &mut self.actions);
    }

    fn floating(&mut self, ctx: &Context, over: Rect) {
        let window = |title| {
            let window = egui::Window::new(title).collapsible(false);
            window.default_pos(over.min + egui::vec2(14.0, 14.0))
        };
        let Windows { capture, passes, driver, help } = &mut self.windows;
        let height = (over.height() - 90.0).clamp(200.0, 640.0);
        if let Some(shot) = &self.lab.shot {
            let show = |ui: &mut Ui| self.passes.show(ui, shot.frame(Side::A));
            window("Shaders and state").open(passes).default_size([900.0, height]).show(ctx, show);
        }
        let disabled = &self.lab.settings.disabled_extensions;
        let show = |ui: &mut Ui| self.driver.show(ui, disabled);
        window("Driver report").open(driver).default_size([660.0, height]).show(ctx, show);
        let show = |ui: &mut Ui| self.capture.show(ui, &mut self.lab, &mut self.actions);
        window("Save and copy").open(capture).resizable(false).show(ctx, show);
        window("Keys and mouse").open(help).resizable(false).show(ctx, shortcuts::help);
        self.measurements.show(ctx, over, &self.lab);
    }

    fn centre(&mut self, ui: &mut Ui, whole: Rect) {
        let ctx = ui.ctx().clone();
        let settings = &mut self.lab.settings;
        let (auto_size, filled) =
            viewport::fit(whole, ctx.pixels_per_point(), settings.compare.mode);
        let area = if settings.size.is_some() { whole } else { filled };
        self.lab.auto_size = auto_size;
        if let Some(shot) = &self.lab.shot {
            self.viewport.interact(ui, area, settings, shot, &self.brush);
        }

        // In motion, counters and each sample's colour are kept only now and then.
        let moving = self.playing || ctx.input(|i| i.pointer.any_down() || i.is_scrolling());
        let read = !moving || self.readouts.due(&ctx);
        let detail =
            if read || self.viewport.shows_samples() { Detail::Samples } else { Detail::Bare };
        let mut changed = self.lab.update(&ctx, detail, &mut self.notices);
        if changed {
            self.lab.renderer.gpu().finish();
        }
        let (shown, drawn_at) = (self.lab.shown(), Instant::now());
        if read {
            changed |= self.readouts.read(&self.lab);
        }
        changed |= self.inspector.read(&ctx, &self.lab, &self.viewport, shown.picture.pinned);
        self.reading_time = drawn_at.elapsed();

        if let Some(shot) = &self.lab.shot {
            self.viewport.paint(ui, area, shot, &shown, &self.brush);
        }
        self.readouts.legends(ui, whole, &mut self.lab.settings);
        if self.lab.loading.as_ref().is_some_and(|loading| loading.show(ui, whole)) {
            self.lab.loading = None;
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_stroke(whole, 0, (3.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        self.notices.show(ui, whole);
        // The side panels were laid out before all this.
        if changed {
            ctx.request_repaint();
        }
    }

    fn perform(&mut self, ctx: &Context, action: Action) {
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
        match files::open(path, &self.lab.settings) {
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

    pub fn toggle_tour(&mut self) {
        match self.tour.take() {
            // The view stays, without the stop's words and fixed size.
            Some(_) => (self.lab.settings.figure, self.lab.settings.size) = Default::default(),
            None => self.actions.push(Action::Visit(0)),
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
