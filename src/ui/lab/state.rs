//! The scene, the settings and the last picture, and what the panels ask of them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::fitting::nearest_count;
use crate::capture::Capture;
use crate::figure::{self, Print, Side};
use crate::gpu::{Caps, SameGpu};
use crate::job::{Jobs, Reporter, Running};
use crate::render::{self, Kept, LoadedScene, Renderer};
use crate::scene::Scene;
use crate::settings::{Key, Quality, QualityShow, Settings, UserShader, key};
use crate::ui::easel::{Answer, Drawer, Easel};
use crate::ui::gate::{Code, Gate};
use crate::ui::loading::Loading;
use crate::ui::picture::Picture;
use crate::ui::watch::Watch;
use crate::{files, inspect};

/// Where the window draws, and what.
pub struct Studio {
    pub easel: Easel,
    /// What jobs open their own contexts from.
    pub gpu: SameGpu,
    pub caps: Caps,
    pub scene: LoadedScene,
}

impl Studio {
    /// One that draws on this thread, with a renderer of `scene`.
    pub fn here(renderer: Rc<Renderer>, scene: LoadedScene) -> Self {
        let (gpu, caps) = (SameGpu::new(renderer.gpu(), None), renderer.gpu().caps().clone());
        Self { easel: Easel::here(renderer), gpu, caps, scene }
    }
}

/// A picture that the easel is drawing.
pub(super) struct Drawing {
    pub answer: Answer<render::Result<Picture>>,
    /// What the panels had when it was asked for.
    pub settings: Settings,
    pub size: [u32; 2],
    pub edition: u64,
    pub shader: UserShader,
    pub began: Instant,
}

pub struct Lab {
    /// What the panels edit.
    pub settings: Settings,
    pub easel: Easel,
    pub caps: Caps,
    pub loaded: LoadedScene,
    /// The ground truths (supersampled references) that jobs have worked out for the quality view.
    pub truths: Kept,
    /// The last picture that could be drawn.
    pub picture: Option<Picture>,
    pub(super) drawing: Option<Drawing>,
    /// Whether the easel still has the frames of `picture`.
    pub(super) has_frames: bool,
    /// Counts the pictures, so that what was read from one can tell when it is out of date.
    pub serial: u64,
    /// Counts the scenes likewise.
    pub scenes: u64,
    pub loading: Option<Loading>,
    /// Why the model that the command line named could not be opened.
    pub unopened: Option<String>,
    pub jobs: Jobs,
    pub gate: Gate,
    pub own_shaders: files::OwnShaders,
    /// In a screenshot of the window: the settings that are drawn. The panels get a copy with
    /// the user's paths and shader text taken out.
    pub fixed: Option<Settings>,
    /// The frame's size while the settings name none.
    pub auto_size: [u32; 2],
    /// The frame size at which the pin and the figure's marks were placed. Undo sets it, since that may
    /// not be the size of the last picture.
    pub placed_in: Option<[u32; 2]>,
    /// Whether the scene has changed since the picture was drawn.
    pub(super) stale: bool,
    /// Counts the calls of `redraw`, so that a picture that was begun before one does not pass for new.
    pub(super) edition: u64,
    /// What to fall back to. It always names the scene that is loaded.
    pub(super) working: Settings,
    /// A user's shader that does not compile, and the compiler's message.
    pub(super) broken: Option<(UserShader, String)>,
    /// The last shader that did compile, which runs in place of `broken`.
    pub(super) good: UserShader,
    pub(super) model_watch: Option<Watch>,
    /// The size and the code with which even `working` failed, so that it is not tried again.
    pub(super) hopeless: Option<([u32; 2], Code)>,
}

impl Lab {
    pub fn new(Studio { easel, gpu, caps, scene: loaded }: Studio, settings: Settings) -> Self {
        let Settings { scene, model, import, disabled_extensions, .. } = settings.clone();
        let mut gate = Gate::default();
        gate.admit(&settings.shader);
        let samples = nearest_count(&caps, settings.samples);
        Self {
            working: Settings {
                scene,
                model,
                import,
                disabled_extensions,
                samples,
                ..Settings::default()
            },
            settings,
            gate,
            own_shaders: Default::default(),
            fixed: None,
            model_watch: None,
            jobs: Jobs::new(gpu),
            easel,
            caps,
            loaded,
            truths: Kept::default(),
            picture: None,
            drawing: None,
            has_frames: false,
            serial: 0,
            scenes: 0,
            loading: None,
            unopened: None,
            auto_size: crate::settings::DEFAULT_SIZE,
            placed_in: None,
            stale: false,
            edition: 0,
            broken: None,
            good: UserShader::default(),
            hopeless: None,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.loaded.scene
    }

    /// If the scene is a captured frame.
    pub fn capture(&self) -> Option<Arc<Capture>> {
        self.scene().capture.clone()
    }

    pub fn print(&self) -> Option<&Print> {
        self.picture.as_ref().map(|picture| &picture.print)
    }

    /// Puts a question about the picture on screen, unless the easel has gone on to another.
    pub fn ask<T: Send + 'static>(
        &self,
        ctx: &egui::Context,
        question: impl FnOnce(&mut Drawer) -> T + Send + 'static,
    ) -> Option<Answer<T>> {
        self.can_be_asked().then(|| self.easel.ask(ctx, question))
    }

    /// Whether the easel has the scene and the frames that are on screen.
    pub fn can_be_asked(&self) -> bool {
        self.has_frames && !self.stale && self.drawing.is_none()
    }

    /// Starts a job on the scene as it is now, with the truths that are known of its picture. The
    /// window wakes whenever the job has news.
    pub fn start<T: Send + 'static, P: Send + 'static, E: std::fmt::Display>(
        &self,
        ctx: &egui::Context,
        job: impl FnOnce(&Rc<Renderer>, &Reporter<P>) -> Result<T, E> + Send + 'static,
    ) -> Running<T, P> {
        const SOON: Duration = Duration::from_millis(250);
        // The job's context needs the room.
        drop(self.easel.ask(ctx, |drawer| drawer.renderer.gpu().shed()));
        let (ctx, truths) =
            (ctx.clone(), self.truths.clone().only_for(&self.shown(), self.scene()));
        let wake = move || ctx.request_repaint_after(SOON);
        self.jobs.start(self.loaded.clone(), wake, move |renderer, reporter| {
            renderer.judge().keep(truths);
            job(renderer, reporter)
        })
    }

    /// The settings that the picture should have: with a size, and code that may run and that compiles.
    pub fn shown(&self) -> Settings {
        if let Some(fixed) = &self.fixed {
            return fixed.clone();
        }
        let mut shown = self.settings.clone();
        let size = *shown.size.get_or_insert(self.auto_size);
        let inside = |pixel: [u32; 2]| [0, 1].map(|k| pixel[k].min(size[k].saturating_sub(1)));
        shown.picture.pinned = shown.picture.pinned.map(inside);
        shown.figure.inset = shown.figure.inset.map(inside);
        self.gate.admitted().put_in(&mut shown.shader);
        if self.shader_error().is_some() {
            shown.shader.clone_from(&self.good);
        }
        shown
    }

    /// The settings of a side whose ground truth is missing. A job must find it: the easel would stall.
    pub fn unprepared(&self) -> Option<Settings> {
        self.first_unprepared(&self.shown())
    }

    fn first_unprepared(&self, a: &Settings) -> Option<Settings> {
        let b = a.side_b().ok().flatten();
        [a.clone()].into_iter().chain(b).find(|side| !self.truths.serves(side, self.scene()))
    }

    /// What is [`Self::shown`], with a rough truth until a job has brought the full one. Even that
    /// takes many frames, so until a job has brought it too, it is the lit picture.
    pub(super) fn drawable(&self) -> Settings {
        let mut shown = self.shown();
        if self.unprepared().is_some() {
            shown.quality.samples = Quality::FEWEST_SAMPLES;
        }
        if self.first_unprepared(&shown).is_some() {
            shown.quality.show = QualityShow::Picture;
            shown
                .compare
                .b
                .retain(|change| change.key().and_then(Key::table) != Some(key!(quality)));
        }
        shown
    }

    /// Whether the settings have been through the driver, and so are known not to crash it.
    pub fn is_proven(&self) -> bool {
        let is_drawn = self.picture.is_some() && !self.stale;
        (is_drawn || self.hopeless.is_some()) && self.are_still(&self.working)
    }

    /// Whether these are the panels' settings, apart from the clock of a playing animation.
    pub fn are_still(&self, settings: &Settings) -> bool {
        Settings { time: self.settings.time, ..settings.clone() } == self.settings
    }

    /// Whether there is a picture of the scene that is there, and no other is on its way.
    pub fn is_drawn(&self) -> bool {
        self.picture.is_some() && !self.stale && self.loading.is_none() && !self.is_drawing()
    }

    /// Why the shader in the settings does not run.
    pub fn shader_error(&self) -> Option<&str> {
        let ((broken, message), mut admitted) =
            (self.broken.as_ref()?, self.settings.shader.clone());
        self.gate.admitted().put_in(&mut admitted);
        (*broken == admitted).then_some(message)
    }

    /// For when a file has changed that the settings only name.
    pub fn redraw(&mut self) {
        (self.stale, self.hopeless) = (true, None);
        self.edition += 1;
    }

    /// What was found out about the shader in the picture.
    pub fn shader_report(&self) -> Option<Arc<render::ShaderReport>> {
        self.print()?.side(Side::A).shader.clone()
    }

    /// Whether the picture has its counters and each sample's colour.
    pub fn is_detailed(&self) -> bool {
        self.picture.as_ref().is_some_and(|picture| picture.counts.is_some())
    }

    /// The pinned pixel's history, as a drawing.
    pub fn pixel_as_svg(
        &self,
        ctx: &egui::Context,
        side: Side,
    ) -> Result<String, Box<dyn std::error::Error>> {
        let pixel = self.shown().picture.pinned.ok_or("click a pixel to pin it first")?;
        let dress = self.settings.figure.clone();
        let answer = self.ask(ctx, move |drawer| -> render::Result<_> {
            let frame = drawer.frame(side)?;
            Ok(figure::svg(frame, &inspect::pixel(frame, pixel)?, &dress))
        });
        Ok(answer.ok_or("the picture is still being drawn")?.wait()?)
    }

    pub fn frame_size(&self) -> Option<[u32; 2]> {
        self.print().map(|print| print.side(Side::A).size)
    }
}
