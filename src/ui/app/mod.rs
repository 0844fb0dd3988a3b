//! The window's state and its layout.

mod actions;

use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::{Context, Panel, Rect, Ui};

use super::capture::Capture;
use super::dialogs::Dialogs;
use super::driver::DriverPanel;
use super::inspector::Inspector;
use super::lab::{self, Lab};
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
use crate::gpu::Caps;
use crate::render::{Detail, RenderError, Renderer};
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
    /// The user's own work, to go back to when the tour is left.
    before_tour: Option<Settings>,
    pub playing: bool,
    /// Whether the picture has the side panels' room too.
    pub panels_hidden: bool,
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
        lab::check(&settings, &caps)?;
        Ok(Self {
            tour: tour::stop_of(&settings),
            lab: Lab::new(renderer, settings),
            viewport: Viewport::default(),
            windows: Windows::default(),
            before_tour: None,
            playing: false,
            panels_hidden: false,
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
        if !self.panels_hidden {
            self.left(ui);
            self.right(ui);
        }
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
        let contents = |ui: &mut Ui| {
            form::section(ui, "Counts", |ui| {
                self.readouts.figures(ui);
                ui.add_space(3.0);
                measure::button(ui, Measurement::PassTimes, &mut self.actions);
            });
            self.inspector.show(ui, &mut self.lab.settings, &mut self.actions);
        };
        let panel = Panel::right("right").frame(theme::panel(8, 6)).default_size(RIGHT_WIDTH);
        let widths = RIGHT_WIDTH..=(0.4 * ui.available_width()).max(RIGHT_WIDTH);
        panel.size_range(widths).show(ui, |ui| form::scrolling(ui, "right", contents));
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
        window("Capture").open(capture).resizable(false).show(ctx, show);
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
}
