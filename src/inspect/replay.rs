//! Running a frame's passes again, into scratch targets and over a few pixels.

use crate::gpu::{
    Buffer, Clear, DepthTest, Format, Pass, Rect, Samples, Shader, Source, State, Targets, Texture,
    TextureDesc, Work,
};
use crate::render::{Frame, Result};

/// What `oReplay` in `common/record.glsl` holds: a stamp or a triangle plus one, and a mask.
pub type Mark = [u32; 2];

pub struct Scratch<'a> {
    pub frame: &'a Frame,
    pub rect: Rect,
    marks: Texture,
    depth_stencil: Texture,
}

impl<'a> Scratch<'a> {
    /// The targets are as large as the frame's, so that triangles snap exactly as they did there.
    pub fn new(frame: &'a Frame, rect: Rect) -> Result<Self> {
        Ok(Self {
            marks: target(frame, Format::Rg32Ui)?,
            depth_stencil: target(frame, Format::Depth24Stencil8)?,
            frame,
            rect,
        })
    }

    fn retarget(&self, mut pass: Pass, marked: bool) -> Result<Pass> {
        // Alpha-to-coverage needs somewhere for output 0 to go.
        let covers = pass.state.multisample.alpha_to_coverage;
        let color = covers.then(|| target(self.frame, Format::Rgba16F)).transpose()?;
        pass.targets.colors = vec![color, None, None, marked.then(|| self.marks.clone())];
        pass.targets.depth_stencil = Some(self.depth_stencil.clone());
        pass.state = State { scissor: Some(self.rect), blend: None, ..pass.state };
        Ok(pass)
    }

    /// Runs a pass for what it does to depth and stencil. A clear clears the marks too.
    pub fn set_up(&self, pass: &Pass) -> Result<()> {
        let is_clear = matches!(pass.work, Work::Nothing);
        Ok(self.frame.gpu.run(&self.retarget(pass.clone(), is_clear)?)?)
    }

    /// Runs a geometry pass without its side effects. It marks the samples that it writes with
    /// `stamp` or, if that is 0, with their triangle.
    pub fn mark(&self, mut pass: Pass, stamp: u32) -> Result<()> {
        pass.clears.clear();
        pass.shader.defines.remove("COUNT");
        let pass = self.retarget(pass, true)?.flag("REPLAY").input("uReplayStamp", stamp);
        Ok(self.frame.gpu.run(&pass)?)
    }

    pub fn marks(&self) -> Result<Samples<Mark>> {
        Ok(self.frame.gpu.read((&self.marks).into(), self.rect)?)
    }

    /// The triangle and raster mask of up to `most` of the fragments of `work`, in no order, and
    /// how many there are in all.
    pub fn find(&self, like: &Pass, work: Work, most: usize) -> Result<(Vec<[u32; 2]>, usize)> {
        let found = self.frame.gpu.storage(8 * (most + 1))?;
        let targets = Targets {
            colors: vec![],
            depth_stencil: Some(self.depth_stencil.clone()),
            ..like.targets.clone()
        };
        let pass = Pass::new("find fragments", scene_shader("inspect/find.frag"), targets, work)
            .inputs(&like.inputs)
            .input("Found", &found)
            .input("uRect", self.rect)
            .state(State { scissor: Some(self.rect), ..State::default() })
            .clear(Clear::Counters(found.clone(), 8));
        self.frame.gpu.run(&pass)?;
        let count = found.read::<u32>(0..1)[0] as usize;
        Ok((found.read(1..1 + count.min(most)), count))
    }
}

fn target(frame: &Frame, format: Format) -> Result<Texture> {
    Ok(frame.gpu.target(TextureDesc::target(format, frame.plan.size, frame.plan.samples))?)
}

pub fn scene_shader(fragment: &'static str) -> Shader {
    Shader::new(Source::File("common/scene.vert"), Source::File(fragment))
}

/// A pass that tests as `pass` does, but changes neither depth nor stencil.
pub fn read_only(mut pass: Pass) -> Pass {
    pass.state.depth = pass.state.depth.map(|test| DepthTest::read_only(test.compare));
    pass.state.stencil.iter_mut().for_each(|test| test.write_mask = 0);
    pass
}

/// Draws to one pixel, each noted as it happens, and all read with one wait.
pub struct Trials<'a> {
    scratch: &'a Scratch<'a>,
    notes: Buffer,
    count: u32,
}

/// Names one of the [`Trials`].
#[derive(Clone, Copy)]
pub struct Trial(u32);

pub struct Outcomes(Samples<Mark>);

/// Above every triangle index.
const FIRST_STAMP: u32 = 1 << 31;

impl<'a> Trials<'a> {
    pub fn new(scratch: &'a Scratch, most: usize) -> Result<Self> {
        let notes = scratch
            .frame
            .gpu
            .storage(most * scratch.frame.plan.samples as usize * size_of::<Mark>())?;
        Ok(Self { scratch, notes, count: 0 })
    }

    pub fn run(&mut self, pass: Pass) -> Result<Trial> {
        let Scratch { frame, rect, marks, .. } = self.scratch;
        self.scratch.mark(pass, FIRST_STAMP + self.count)?;
        let offset = 2 * (self.count * frame.plan.samples) as usize;
        frame.gpu.run(&Pass::copy_samples(marks.into(), *rect, 2, &self.notes, offset))?;
        self.count += 1;
        Ok(Trial(self.count - 1))
    }

    /// Those so far.
    pub fn outcomes(&self) -> Outcomes {
        let samples = self.scratch.frame.plan.samples;
        let values = self.notes.read(0..(self.count * samples) as usize);
        Outcomes(Samples { size: [self.count, 1], samples, values })
    }
}

impl Outcomes {
    fn stamped(&self, Trial(index): Trial) -> impl Iterator<Item = (u32, u32)> {
        let marks = (0..).zip(self.0.at(index, 0));
        marks
            .filter(move |(_, [stamp, _])| *stamp == FIRST_STAMP + index)
            .map(|(sample, [_, mask])| (sample, *mask))
    }

    /// The samples that the trial wrote.
    pub fn written(&self, trial: Trial) -> u32 {
        self.stamped(trial).fold(0, |all, (sample, _)| all | 1 << sample)
    }

    /// Its `gl_SampleMaskIn`, with the halves of a clipped triangle merged.
    pub fn mask_in(&self, trial: Trial) -> u32 {
        self.stamped(trial).fold(0, |all, (_, mask)| all | mask)
    }
}
