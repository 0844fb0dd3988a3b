//! From the user's settings to a picture: drawn only when they change, and never lost to a failure.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::easel::{Answer, Drawer, Easel};
use super::frame::outline::{self, Outline};
use super::gate::{Code, Gate};
use super::loading::{Arrival, Loading};
use super::names::scene_name;
use super::notices::Notices;
use super::picture::{Order, Picture};
use super::shader_files::deleted;
use super::watch::{Change, Watch};
use crate::figure::{self, Print, Side};
use crate::files::same_scene;
use crate::gpu::{Caps, SameGpu};
use crate::job::{Jobs, Reporter, Running};
use crate::render::{self, Detail, Kept, LoadedScene, RenderError, Renderer};
use crate::scene::Scene;
use crate::settings::{Key, Quality, QualityShow, Settings, UserShader, View, change, key};
use crate::{files, inspect};

/// A frame that takes longer is not waited for, and the last picture is marked as busy meanwhile.
const SLOW_FRAME: Duration = Duration::from_millis(100);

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
struct Drawing {
    answer: Answer<render::Result<Picture>>,
    /// What the panels had when it was asked for.
    settings: Settings,
    size: [u32; 2],
    edition: u64,
    shader: UserShader,
    began: Instant,
}

pub struct Lab {
    /// What the panels edit.
    pub settings: Settings,
    pub easel: Easel,
    pub caps: Caps,
    pub loaded: LoadedScene,
    /// The ground truths (supersampled references) that jobs have worked out for the quality view.
    pub truths: Kept,
    /// The frame's passes and draws, if the scene is a captured frame.
    pub outline: Option<Rc<Outline>>,
    /// The last picture that could be drawn.
    pub picture: Option<Picture>,
    drawing: Option<Drawing>,
    /// Whether the easel still has the frames of `picture`.
    has_frames: bool,
    /// Counts the pictures, so that what was read from one can tell when it is out of date.
    pub serial: u64,
    /// Counts the scenes likewise.
    pub scenes: u64,
    pub loading: Option<Loading>,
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
    stale: bool,
    /// Counts the calls of `redraw`, so that a picture that was begun before one does not pass for new.
    edition: u64,
    /// What to fall back to. It always names the scene that is loaded.
    working: Settings,
    /// A user's shader that does not compile, and the compiler's message.
    broken: Option<(UserShader, String)>,
    /// The last shader that did compile, which runs in place of `broken`.
    good: UserShader,
    model_watch: Option<Watch>,
    /// The size and the code with which even `working` failed, so that it is not tried again.
    hopeless: Option<([u32; 2], Code)>,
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
            outline: Outline::of(&loaded.scene),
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
            auto_size: crate::settings::DEFAULT_SIZE,
            placed_in: None,
            stale: false,
            edition: 0,
            broken: None,
            good: UserShader::default(),
            hopeless: None,
        }
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    pub fn scene(&self) -> &Scene {
        &self.loaded.scene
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

    /// Starts a job on the scene as it is now. The window wakes whenever the job has news.
    pub fn start<T: Send + 'static, P: Send + 'static, E: std::fmt::Display>(
        &self,
        ctx: &egui::Context,
        job: impl FnOnce(&Rc<Renderer>, &Reporter<P>) -> Result<T, E> + Send + 'static,
    ) -> Running<T, P> {
        const SOON: Duration = Duration::from_millis(250);
        let ctx = ctx.clone();
        self.jobs.start(self.loaded.clone(), move || ctx.request_repaint_after(SOON), job)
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
    fn drawable(&self) -> Settings {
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

    /// Whether the picture on screen only stands in for one that is still being made.
    pub fn is_busy(&self) -> bool {
        let is_late = self.drawing.as_ref().is_some_and(|it| it.began.elapsed() >= SLOW_FRAME);
        let is_behind =
            (is_late || self.is_slow() && self.hopeless.is_none()) && self.is_out_of_date();
        self.loading.is_some() || self.unprepared().is_some() || is_behind
    }

    fn is_slow(&self) -> bool {
        self.picture.as_ref().is_some_and(|last| last.time > SLOW_FRAME)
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

    /// Whether a frame has taken so long that it may never end.
    pub fn is_stuck(&self) -> bool {
        self.drawing.as_ref().is_some_and(|it| it.began.elapsed() > Duration::from_secs(3))
    }

    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// Whether the user's code has been handed to the GPU, and has yet to finish a frame.
    pub fn is_trying_code(&self) -> bool {
        let shown = self.print().map(|print| print.side(Side::A).settings.shader.clone());
        let shown = Code::of(&shown.unwrap_or_default());
        self.drawing.as_ref().is_some_and(|it| shown != Code::of(&it.shader))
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
    pub fn shader_report(&self) -> Option<Rc<render::ShaderReport>> {
        self.print()?.side(Side::A).shader.clone().map(Rc::new)
    }

    /// Whether the picture has its counters and each sample's colour.
    pub fn is_detailed(&self) -> bool {
        self.picture.as_ref().is_some_and(|picture| picture.counts.is_some())
    }

    fn is_out_of_date(&self) -> bool {
        self.stale || !self.print().is_some_and(|it| it.is_current(&self.drawable()))
    }

    /// Has the picture drawn if it is out of date or short of `detail`, and says whether a new one
    /// has come.
    pub fn update(&mut self, ctx: &egui::Context, detail: Detail, notices: &mut Notices) -> bool {
        if self.drawing.is_none() {
            let is_enough = self.has_frames && (self.is_detailed() || detail != Detail::Samples);
            if is_enough && !self.is_out_of_date() {
                self.move_marks(None);
                self.note_working(self.settings.clone());
                return false;
            }
            // Nothing is drawn if it has already failed, before the first scene has loaded, or while a
            // new scene is being put on the easel, which an order would swap back for the old one.
            if self.hopeless == Some(self.attempt()) && self.working == self.settings
                || self
                    .loading
                    .as_ref()
                    .is_some_and(|it| self.picture.is_none() || it.is_uploading())
            {
                return false;
            }
            self.drawing = Some(self.order(ctx, self.drawable(), detail));
        }
        let outcome = self.drawing.as_ref().and_then(|drawing| drawing.answer.poll());
        let Some((outcome, drawing)) = outcome.and_then(|it| Some(it).zip(self.drawing.take()))
        else {
            if !self.is_busy() {
                ctx.request_repaint_after(SLOW_FRAME);
            }
            return false;
        };
        self.has_frames = outcome.is_ok();
        match outcome {
            Ok(picture) => {
                self.take(picture, drawing);
                return true;
            }
            Err(RenderError::Shader(message)) if self.shader_error().is_none() => {
                self.broken = Some((drawing.shader, message));
                return self.update(ctx, detail, notices);
            }
            // What failed is no longer wanted.
            Err(_)
                if !self.are_still(&drawing.settings)
                    || (drawing.edition, drawing.size) != (self.edition, self.auto_size) => {}
            Err(error) => self.fall_back(&error, notices),
        }
        ctx.request_repaint();
        false
    }

    fn order(&self, ctx: &egui::Context, settings: Settings, detail: Detail) -> Drawing {
        let (shader, own) = (settings.shader.clone(), ctx.clone());
        let order =
            Order { scene: self.loaded.clone(), truths: self.truths.clone(), settings, detail };
        let answer = self.easel.ask(ctx, move |drawer| order.draw(&own, drawer));
        let answer = if self.is_slow() { answer.unawaited() } else { answer };
        let (settings, began) = (self.settings.clone(), Instant::now());
        Drawing { answer, settings, size: self.auto_size, edition: self.edition, shader, began }
    }

    /// Waits for what is [`Self::shown`], with any truth that it needs.
    pub fn draw_now(&mut self, ctx: &egui::Context) -> render::Result<()> {
        let drawing = self.order(ctx, self.shown(), Detail::Samples);
        let picture = drawing.answer.wait()?;
        self.truths.add(self.easel.ask(ctx, |drawer| drawer.renderer.judge().kept()).wait());
        self.has_frames = true;
        self.take(picture, drawing);
        Ok(())
    }

    fn take(&mut self, picture: Picture, Drawing { mut settings, edition, shader, .. }: Drawing) {
        let same_pin = self.settings.picture == self.working.picture && !self.stale;
        let old = self.frame_size().filter(|_| same_pin);
        let ran_shader =
            picture.print.side(Side::A).settings.view == View::Shader || self.outline.is_some();
        self.picture = Some(picture);
        self.serial += 1;
        if edition != self.edition {
            return;
        }
        if ran_shader {
            self.good = shader;
        }
        let same_marks = (&settings.picture, &settings.figure)
            == (&self.settings.picture, &self.settings.figure);
        self.move_marks(old);
        if same_marks {
            (settings.picture, settings.figure) =
                (self.settings.picture.clone(), self.settings.figure.clone());
        }
        self.note_working(settings);
        self.stale = false;
    }

    fn note_working(&mut self, settings: Settings) {
        let loaded = std::mem::replace(&mut self.working, settings);
        name_scene(&mut self.working, &loaded);
    }

    /// What a picture depends on besides the settings.
    fn attempt(&self) -> ([u32; 2], Code) {
        (self.auto_size, self.gate.admitted().clone())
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

    /// Keeps the pin and a figure's marks on their part of the scene as an automatic size changes.
    fn move_marks(&mut self, last_size: Option<[u32; 2]>) {
        let old = self.placed_in.take_if(|_| self.loading.is_none()).or(last_size);
        if let (Some(old), Some(new), None) = (old, self.frame_size(), self.settings.size)
            && old != new
        {
            let aspect = self.scene().aspect_of(self.settings.camera.index);
            self.settings.follow(old, new, aspect);
        }
    }

    fn fall_back(&mut self, error: &RenderError, notices: &mut Notices) {
        let mut working = self.working.clone();
        // Whatever else goes back, the user's own text stays.
        for (kept, own) in working.shader.stages().into_iter().zip(self.settings.shader.stages()) {
            (*kept.0, *kept.1) = (own.0.clone(), own.1.clone());
        }
        if working == self.settings {
            notices.fail(error);
            (self.working, self.hopeless) = (working, Some(self.attempt()));
        } else {
            let why = error.to_string();
            notices
                .fail(format!("{}. Back to the last working settings.", why.trim_end_matches('.')));
            self.settings = working;
        }
    }

    /// Goes to saved settings, once their scene is there.
    pub fn restore(&mut self, ctx: &egui::Context, mut saved: Settings, notices: &mut Notices) {
        adapt(&mut saved, self.caps(), notices);
        if let Err(error) = check(&saved, self.caps()) {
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
        self.loading = Some(Loading::start(ctx, wanted, arrival));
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
        match outcome {
            Ok(scene) => (self.loaded, self.truths) = (scene, Kept::default()),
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
            Arrival::View => self.settings.clone_from(&settings),
            // If the import settings have changed again meanwhile, another reload follows.
            Arrival::Reload => {}
        }
        let before = std::mem::replace(&mut self.outline, Outline::of(&self.loaded.scene));
        if arrival != Arrival::Reload && (before.is_some() || self.outline.is_some()) {
            outline::start_over(&mut self.working, self.outline.as_deref());
            self.working.samples = nearest_count(self.caps(), self.working.samples);
            self.good = UserShader::default();
            if arrival == Arrival::Scene {
                outline::start_over(&mut self.settings, self.outline.as_deref());
                match self.outline {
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
fn name_scene(settings: &mut Settings, other: &Settings) {
    settings.scene.clone_from(&other.scene);
    settings.model.clone_from(&other.model);
    settings.import.clone_from(&other.import);
}

/// Refuses settings if either side of them cannot be drawn here.
pub fn check(settings: &Settings, caps: &Caps) -> render::Result<()> {
    let b = settings.side_b().map_err(|error| RenderError::Refused(error.0))?;
    b.iter().chain([settings]).try_for_each(|side| render::plan(side, caps).map(drop))
}

/// Of two counts that are equally near, the higher, so that 2x does not turn MSAA off.
pub fn nearest_count(caps: &Caps, wanted: u32) -> u32 {
    let distance = |count: &u32| count.ilog2().abs_diff(wanted.max(1).ilog2());
    caps.counts().into_iter().rev().min_by_key(distance).unwrap_or(1)
}

/// Moves the sample counts in saved settings to the nearest that this driver has.
pub fn adapt(settings: &mut Settings, caps: &Caps, notices: &mut Notices) {
    let mut nearest = |wanted: u32| {
        let count = nearest_count(caps, wanted);
        if count != wanted {
            notices
                .warn(format!("This driver has no {wanted}x, so the view is shown at {count}x."));
        }
        count
    };
    let count = nearest(settings.samples);
    if std::mem::replace(&mut settings.samples, count) != count {
        settings.coverage.sample_positions.clear();
    }
    for change in &mut settings.compare.b {
        if let Ok((key, wanted)) = change.parts()
            && key == key!(samples)
            && let Ok(wanted) = wanted.parse()
        {
            *change = change!(samples = nearest(wanted));
        }
    }
}
