//! A frame under construction: it makes passes, runs them, and keeps them.

use super::display::{self, Show};
use super::frame::{Frame, Replay, Stage, Step};
use super::stats::{Count, Counts};
use super::surfaces::Surfaces;
use super::transparency::Lists;
use super::{Detail, Draws, Feature, GpuScene, Plan, Renderer, Result, lighting};
use crate::gpu::{
    Clear, Format, Gpu, Input, Pass, Shader, Shape, Source, Targets, Texture, TextureDesc, Work,
};
use crate::scene::camera::Camera;
use crate::settings::Settings;

/// What a view has drawn.
pub struct Drawn {
    pub surfaces: Surfaces,
    pub colors: Colors,
    pub show: Show,
}

/// A frame's linear colour.
#[derive(Clone)]
pub struct Colors {
    pub resolved: Texture,
    pub samples: Option<Texture>,
}

/// A count that shaders keep for each pixel, in the image that `uniform` names.
#[derive(Clone, Copy)]
pub struct Tally {
    pub uniform: &'static str,
    pub key: &'static str,
    pub label: &'static str,
}

pub const SHADES: Tally =
    Tally { uniform: "uShades", key: "shades", label: "Lighting evaluations" };

pub struct Build<'a> {
    pub renderer: &'a Renderer,
    pub gpu: &'a Gpu,
    pub scene: &'a GpuScene,
    pub settings: &'a Settings,
    pub plan: Plan,
    pub camera: Camera,
    pub detail: Detail,
    /// Offered to every pass; each takes those that its shader uses.
    pub shared_inputs: Vec<(&'static str, Input)>,
    pub counts: Counts,
    pub lists: Option<Lists>,
    steps: Vec<Step>,
    emulated: Vec<Feature>,
}

impl<'a> Build<'a> {
    pub fn new(
        renderer: &'a Renderer,
        settings: &'a Settings,
        plan: Plan,
        camera: Camera,
        detail: Detail,
    ) -> Self {
        let scene = &*renderer.scene;
        let mut shared_inputs = lighting::camera_inputs(&camera, plan.size, scene);
        shared_inputs.extend(scene.textures.inputs.clone());
        shared_inputs.extend([
            ("uExposure", super::display::exposure(settings).into()),
            ("uTime", settings.time.into()),
            ("uPositions", Input::Vec2(plan.positions.clone())),
        ]);
        let (counts, lists, steps, emulated) = Default::default();
        let gpu = &*renderer.gpu;
        Self {
            renderer,
            gpu,
            scene,
            settings,
            plan,
            camera,
            detail,
            shared_inputs,
            counts,
            lists,
            steps,
            emulated,
        }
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

    pub fn pass(&self, label: &str, shader: Shader, targets: Targets, work: Work) -> Pass {
        let mut pass = Pass::new(
            label,
            shader.define("SAMPLES", self.plan.samples),
            self.placed(targets),
            work,
        );
        pass.inputs.clone_from(&self.shared_inputs);
        pass
    }

    pub fn screen_pass(&self, label: &str, fragment: &'static str, targets: Targets) -> Pass {
        self.pass(label, Shader::fullscreen(Source::File(fragment)), targets, Work::Fullscreen)
    }

    /// Any geometry pass of any view.
    pub fn scene_pass(
        &self,
        label: &str,
        fragment: &'static str,
        draws: &Draws,
        targets: Targets,
    ) -> Pass {
        let shader = Shader::new(Source::File("common/scene.vert"), Source::File(fragment))
            .define("TEXTURES", self.scene.textures.slots)
            .flag_if("CUT_OUT", draws.has_cutouts());
        self.pass(label, shader, targets, draws.work())
    }

    pub fn run(&mut self, stage: Stage, pass: Pass) -> Result<()> {
        self.run_step(stage, pass, Replay::No)
    }

    pub fn run_step(&mut self, stage: Stage, pass: Pass, replay: Replay) -> Result<()> {
        self.gpu.run(&pass)?;
        self.steps.push(Step { pass, stage, replay });
        Ok(())
    }

    /// Forgets the last pass. The frame so far runs again, which undoes what that pass counted.
    pub fn take_back(&mut self) -> Result<()> {
        self.steps.pop();
        if self.detail > Detail::Bare {
            self.steps.iter().try_for_each(|step| self.gpu.run(&step.pass))?;
        }
        Ok(())
    }

    /// For a picture that shows a count, and so needs it even in a bare frame.
    pub fn insist_on_counts(&mut self) {
        self.detail = self.detail.max(Detail::Counted);
    }

    /// Has `pass` add to these tallies, unless the frame is bare. Name all that its shader has.
    pub fn counting(&mut self, mut pass: Pass, tallies: &[Tally]) -> Result<Pass> {
        if self.detail == Detail::Bare {
            return Ok(pass);
        }
        for tally in tallies {
            let image = match self.counts.image(tally.key) {
                Some(image) => image.clone(),
                None => {
                    let image = self.per_pixel(Format::R32Ui)?;
                    let clear = Pass::fixed("clear a counter", Targets::default(), Work::Nothing);
                    self.run(Stage::Analysis, clear.clear(Clear::Image(image.clone())))?;
                    self.counts.add(tally.key, tally.label, Count::Sum(image.clone()));
                    image
                }
            };
            pass = pass.input(tally.uniform, &image);
        }
        Ok(pass.flag("COUNT"))
    }

    /// The image of a tally that a pass has already added to.
    pub fn tallied(&self, tally: Tally) -> Texture {
        self.counts.image(tally.key).expect("a picture of a count insists on counts").clone()
    }

    /// Runs something for comparison only: it counts nothing, and is no part of the technique.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (detail, first) = (std::mem::replace(&mut self.detail, Detail::Bare), self.steps.len());
        let (counts, lists) = (std::mem::take(&mut self.counts), self.lists.take());
        let notes = self.plan.notes.len();
        let result = work(self);
        (self.detail, self.counts, self.lists) = (detail, counts, lists);
        self.plan.notes.truncate(notes);
        for step in &mut self.steps[first..] {
            (step.stage, step.replay) = (Stage::Analysis, Replay::No);
            step.pass.label.insert_str(0, "to compare: ");
        }
        result
    }

    pub fn emulate(&mut self, feature: Feature) {
        if !self.emulated.contains(&feature) {
            self.emulated.push(feature);
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.plan.notes.push(note.into());
    }

    pub fn finish(mut self, Drawn { surfaces, colors, show }: Drawn) -> Result<Frame> {
        let counted = self.counts.image(display::EDGE_PIXELS.key).is_some();
        if let Some(mask) =
            surfaces.mask.as_ref().filter(|_| self.detail > Detail::Bare && !counted)
        {
            let edges = self.measure("edge", &[("uMask", mask)])?;
            self.counts.add(
                display::EDGE_PIXELS.key,
                display::EDGE_PIXELS.label,
                Count::Sum(edges),
            );
        }
        let picture = self.present(&colors.resolved, &show)?;
        Ok(Frame {
            gpu: self.renderer.gpu.clone(),
            scene: self.renderer.scene.clone(),
            settings: self.settings.clone(),
            notes: self.plan.notes.clone(),
            plan: self.plan,
            camera: self.camera,
            steps: self.steps,
            emulated: self.emulated,
            counts: self.counts,
            lists: self.lists,
            picture,
            surfaces,
            colors,
            show,
        })
    }
}
