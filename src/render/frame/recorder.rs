//! A frame under construction: it makes targets and passes, runs them, and keeps them.

use std::rc::Rc;

use glam::{Mat4, UVec2, Vec2};

use super::counts::{Count, Counts, Tally};
use super::finished::Frame;
use super::geometry::GeometryPass;
use super::memory::Memory;
use super::show::{Show, exposure};
use super::step::{Replay, Stage, Step};
use super::subject::{PlacedScene, Subject};
use super::surfaces::{Colors, Surfaces};
use crate::gpu::{
    Clear, Format, Gpu, Input, Pass, Rect, Shader, Shape, Source, Targets, Texture, TextureDesc,
    Work,
};
use crate::render::error::Result;
use crate::render::plan::{Feature, Plan};
use crate::render::scene::{GpuScene, Sampling, camera_inputs};
use crate::scene::camera::Camera;
use crate::settings::Settings;

/// How much a frame keeps besides its picture, which is the same for all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// No counters, unless the picture shows them: for timing, and for a moving camera.
    Bare,
    /// The counts in [`Stats`].
    Counted,
    /// Each sample's colour as well, which the inspector needs.
    Samples,
}

/// What a view has drawn.
pub struct Drawn {
    pub surfaces: Surfaces,
    pub colors: Colors,
    pub show: Show,
}

/// What lasts from frame to frame.
pub struct Stock {
    pub gpu: Rc<Gpu>,
    pub scene: Rc<GpuScene>,
    /// Caches, which may make a frame faster but never change its picture. They are cleared when
    /// the choice of objects changes.
    pub memory: Memory,
    /// Caches like `memory`, but kept when the choice of objects changes.
    pub lasting: Memory,
    /// Draws the view that a recording's settings name, for the stages that need other frames.
    pub draw_view: fn(&mut Recorder) -> Result<Drawn>,
}

/// Where a single-sample frame's picture is not needed.
#[derive(Clone)]
pub struct Settled {
    /// 0 there, and 1 elsewhere. A view may start from it, to save shading.
    pub depth: Texture,
    /// Round all that is needed.
    pub wanted: Rect,
}

pub struct Recorder<'a> {
    pub stock: &'a Stock,
    pub gpu: &'a Gpu,
    /// As it stands at the settings' time.
    pub scene: Rc<GpuScene>,
    pub settings: &'a Settings,
    pub plan: Plan,
    pub camera: Camera,
    /// The picture's offset in pixels, which is already applied to `camera`.
    pub shift: Vec2,
    pub detail: Detail,
    /// Offered to every pass; each takes those that its shader uses.
    pub shared_inputs: Vec<(&'static str, Input)>,
    /// How materials are read: see [`Sampling::give_to`].
    pub sampling: Sampling,
    pub counts: Counts,
    /// For [`Frame::findings`].
    pub findings: Memory,
    /// What each stencil ID stands for, if anything.
    pub id_names: Vec<String>,
    /// A scene in clip space that the geometry passes drew, in place of the user's.
    pub drawn_instead: Option<Rc<GpuScene>>,
    /// What is drawn, if [`Self::subject`] cannot tell that from the scene.
    pub subject: Option<Rc<dyn Subject>>,
    pub settled: Option<Settled>,
    /// Nothing but its picture is looked at, so a view may draw that in a quicker way.
    pub is_scratch: bool,
    /// Asks the shaded view or the shader view for [`Surfaces::owner`].
    pub keeps_owners: bool,
    /// Leaves out the shaders' counters, which can take longer than the shading. Only for the
    /// shaded view and the shader view.
    pub skips_tallies: bool,
    steps: Vec<Step>,
    compared: Vec<Step>,
    emulated: Vec<Feature>,
}

impl<'a> Recorder<'a> {
    /// `shift` moves the picture, in pixels.
    pub fn new(
        stock: &'a Stock,
        settings: &'a Settings,
        mut plan: Plan,
        detail: Detail,
        shift: Vec2,
    ) -> Self {
        let (gpu, size) = (&*stock.gpu, UVec2::from(plan.size).as_vec2());
        let scene = stock.scene.at(gpu, settings).unwrap_or_else(|error| {
            plan.notes.push(format!("The model is at rest: {error}."));
            stock.scene.clone()
        });
        let mut camera = scene.camera(settings, size.x / size.y);
        camera.projection =
            Mat4::from_translation((2.0 * shift / size).extend(0.0)) * camera.projection;
        let mut shared_inputs = camera_inputs(&camera, plan.size, scene.focus);
        let sampling =
            scene.textures.sampling(gpu, &plan.caps, &settings.materials, &mut plan.notes);
        let sampling = sampling.unwrap_or_else(|error| {
            plan.notes.push(format!("The `materials` settings are not applied: {error}."));
            scene.textures.plain()
        });
        shared_inputs.extend([
            ("uExposure", exposure(settings).into()),
            ("uTime", settings.time.into()),
            ("uPositions", Input::Vec2(plan.positions.clone())),
        ]);
        let (counts, findings, id_names, steps, compared, emulated) = Default::default();
        Self {
            stock,
            gpu,
            scene,
            settings,
            plan,
            camera,
            shift,
            detail,
            shared_inputs,
            sampling,
            counts,
            findings,
            id_names,
            drawn_instead: None,
            subject: None,
            settled: None,
            is_scratch: false,
            keeps_owners: false,
            skips_tallies: false,
            steps,
            compared,
            emulated,
        }
    }

    /// Another recording of the same view, with nothing in it yet but the notes so far. It can read
    /// what this one has drawn.
    pub fn another(&self, detail: Detail) -> Self {
        let (plan, shared_inputs) = (self.plan.clone(), self.shared_inputs.clone());
        let (counts, findings, id_names, steps, compared, emulated) = Default::default();
        Self {
            plan,
            detail,
            shared_inputs,
            scene: self.scene.clone(),
            sampling: self.sampling.clone(),
            counts,
            findings,
            id_names,
            drawn_instead: None,
            subject: None,
            settled: None,
            steps,
            compared,
            emulated,
            ..*self
        }
    }

    /// Keeps the steps of a reference recording, so that [`Frame::bytes`] counts its targets too.
    pub fn compared_with(&mut self, other: Recorder) {
        self.compared.extend(other.steps);
    }

    /// Fills this empty recording with the steps and results of `view`, then adds those of
    /// `analysis` as [`Stage::Analysis`].
    pub fn adopt(&mut self, view: Recorder, analysis: Recorder) {
        (self.steps, self.compared, self.emulated) = (view.steps, view.compared, view.emulated);
        (self.counts, self.findings, self.plan) = (view.counts, view.findings, analysis.plan);
        (self.subject, self.drawn_instead) = (view.subject, view.drawn_instead);
        self.counts.append(analysis.counts);
        let aside = |step| Step { stage: Stage::Analysis, replay: Replay::No, ..step };
        self.steps.extend(analysis.steps.into_iter().map(aside));
        let mut seen = std::collections::HashSet::new();
        self.plan.notes.retain(|note| seen.insert(note.clone()));
    }

    /// A target with the frame's size and sample count.
    pub fn per_sample(&self, format: Format) -> Result<Texture> {
        Ok(self.gpu.target(TextureDesc::target(format, self.plan.size, self.plan.samples))?)
    }

    pub fn per_pixel(&self, format: Format) -> Result<Texture> {
        Ok(self.gpu.target(TextureDesc::target(format, self.plan.size, 1))?)
    }

    pub fn layered(&self, format: Format, layers: u32) -> Result<Texture> {
        let plain = TextureDesc::target(format, self.plan.size, 1);
        Ok(self.gpu.target(TextureDesc { shape: Shape::Layers(layers), ..plain })?)
    }

    /// With the user's sample positions, if there are any.
    pub fn placed(&self, mut targets: Targets) -> Targets {
        if self.plan.moved_samples && targets.textures().any(|texture| texture.desc().samples() > 1)
        {
            targets.sample_locations = Some(self.plan.positions.clone());
        }
        targets
    }

    /// Gives a pass what all of the lab's shaders have.
    fn share(&self, pass: Pass) -> Pass {
        let (inputs, targets) = (self.shared_inputs.clone(), self.placed(pass.targets));
        Pass { inputs, targets, ..pass }
            .define("SAMPLES", self.plan.samples)
            .flag_if("OCCLUSION_MAPS", self.sampling.has_occlusion())
    }

    pub fn pass(&self, label: &str, shader: Shader, targets: Targets, work: Work) -> Pass {
        self.share(Pass::new(label, shader, targets, work))
    }

    pub fn screen_pass(&self, label: &str, fragment: &'static str, targets: Targets) -> Pass {
        self.pass(label, Shader::fullscreen(Source::File(fragment)), targets, Work::Fullscreen)
    }

    /// The GPU pass for `geometry`, without its pre-pass and its counters.
    pub fn pass_of(&self, geometry: &GeometryPass) -> Pass {
        geometry.pass(&self.plan.caps, |pass| self.sampling.give_to(self.share(pass)))
    }

    /// Runs a geometry pass after its pre-pass. `role` is a variant of [`Replay`].
    pub fn run_geometry(
        &mut self,
        stage: Stage,
        geometry: GeometryPass,
        role: fn(Rc<GeometryPass>) -> Replay,
    ) -> Result<()> {
        let mut pass = self.pass_of(&geometry);
        if !geometry.tallies.is_empty() {
            pass = self.counting(pass, &geometry.tallies)?;
        }
        if let Some(before) = geometry.before() {
            self.run_geometry(stage, before, Replay::Prepass)?;
        }
        self.run_step(stage, pass, role(Rc::new(geometry)))
    }

    pub fn run(&mut self, stage: Stage, pass: Pass) -> Result<()> {
        self.run_step(stage, pass, Replay::No)
    }

    pub fn run_step(&mut self, stage: Stage, pass: Pass, replay: Replay) -> Result<()> {
        self.gpu.run(&pass)?;
        self.steps.push(Step { pass, stage, replay });
        Ok(())
    }

    /// Adds steps that have already run, and whose targets are as they left them.
    pub fn record(&mut self, steps: &[Step]) {
        self.steps.extend_from_slice(steps);
    }

    /// For a picture that shows a count, and so needs it even in a bare frame.
    pub fn insist_on_counts(&mut self) {
        self.detail = self.detail.max(Detail::Counted);
    }

    /// Sets to zero those of these tallies that are new, unless the frame is bare.
    pub fn start_tallies(&mut self, tallies: &[Tally]) -> Result<()> {
        for tally in tallies {
            if self.detail > Detail::Bare && self.counts.image(tally.key).is_none() {
                let image = self.per_pixel(Format::R32Ui)?;
                let clear = Pass::fixed("clear a counter", Targets::default(), Work::Nothing);
                self.run(Stage::Analysis, clear.clear(Clear::Image(image.clone())))?;
                self.counts.add(tally.key, tally.label, Count::Sum(image));
            }
        }
        Ok(())
    }

    /// Has `pass` add to these tallies, unless the frame is bare. Name all that its shader has.
    pub fn counting(&mut self, pass: Pass, tallies: &[Tally]) -> Result<Pass> {
        if self.detail == Detail::Bare || self.skips_tallies {
            return Ok(pass);
        }
        self.start_tallies(tallies)?;
        let add = |pass: Pass, tally: &Tally| pass.input(tally.uniform, &self.tallied(*tally));
        Ok(tallies.iter().fold(pass, add).flag("COUNT"))
    }

    /// The image of a tally that a pass has already added to.
    pub fn tallied(&self, tally: Tally) -> Texture {
        self.counts.image(tally.key).expect("a picture of a count insists on counts").clone()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn emulate(&mut self, feature: Feature) {
        if !self.emulated.contains(&feature) {
            self.emulated.push(feature);
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.plan.notes.contains(&note) {
            self.plan.notes.push(note);
        }
    }

    pub fn is_captured(&self) -> bool {
        self.scene.scene.capture.is_some()
    }

    /// The primitives that have been drawn.
    pub fn subject(&self) -> Rc<dyn Subject> {
        let is_moved =
            |step: &Step| matches!(&step.replay, Replay::Solid(own) if own.moves_vertices());
        let (scene, to_clip) = match &self.drawn_instead {
            Some(screen) => (screen.clone(), Mat4::IDENTITY),
            None => (self.scene.clone(), self.camera.world_to_clip()),
        };
        let to_clip = Some(to_clip).filter(|_| !self.steps.iter().any(is_moved));
        self.subject.clone().unwrap_or_else(|| Rc::new(PlacedScene { scene, to_clip }))
    }

    pub fn finish(self, Drawn { surfaces, colors, show }: Drawn, picture: Texture) -> Frame {
        Frame {
            gpu: self.stock.gpu.clone(),
            subject: self.subject(),
            scene_to_clip: match self.drawn_instead {
                Some(_) => Mat4::IDENTITY,
                None => self.camera.world_to_clip(),
            },
            scene: self.drawn_instead.unwrap_or(self.scene),
            settings: self.settings.clone(),
            notes: self.plan.notes.clone(),
            plan: self.plan,
            camera: self.camera,
            steps: self.steps,
            compared: self.compared,
            emulated: self.emulated,
            counts: self.counts,
            findings: self.findings,
            id_names: self.id_names,
            picture,
            surfaces,
            colors,
            show,
        }
    }
}
