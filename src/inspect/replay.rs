//! Running a frame's passes again, into scratch targets and over a few pixels.

use crate::gpu::{
    Buffer, Clear, Format, Pass, Rect, Samples, Source, State, Targets, Texture, TextureDesc, Work,
};
use crate::render::{Drawing, Frame, Replay, Result, Role, Step};

/// What `oReplay` in `common/record.glsl` holds: a stamp or a triangle plus one, and a mask.
pub type Mark = [u32; 2];

pub struct Scratch<'a> {
    pub frame: &'a Frame,
    pub rect: Rect,
    /// Where the targets keep those pixels, which differs if they are upside down.
    stored: Rect,
    upside_down: bool,
    marks: Texture,
    /// Of the frame's own format, since its precision decides ties.
    depth_stencil: Option<Texture>,
    /// `Invocations` in `common/record.glsl`.
    invocations: Buffer,
    /// `lab_Values` in `inspect/values.glsl`.
    values: Buffer,
}

/// Enough for every trial of a full list of fragments to run twice at each of 32 samples.
const MOST_INVOCATIONS: usize = 1 << 17;
const MOST_VALUES: usize = 1 << 18;
/// Past this many pieces in one pixel, which of them are listed is up to the driver.
const MOST_FOUND: usize = 1 << 16;

/// A fragment that the rasteriser made, before any test. A clipped triangle may make two.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Piece {
    pub triangle: u32,
    pub mask: u32,
    /// Its place among the frame's steps.
    pub step: u32,
    _padding: u32,
}

impl<'a> Scratch<'a> {
    /// The targets are as large as the frame's, so that triangles snap exactly as they did there.
    pub fn new(frame: &'a Frame, rect: Rect) -> Result<Self> {
        let invocations = frame.gpu.pooled_storage(8 * (MOST_INVOCATIONS + 1))?;
        let values = frame.gpu.pooled_storage(4 * (MOST_VALUES + 1))?;
        let reset = Pass::fixed("clear", Targets::default(), Work::Nothing);
        let reset = reset.clear(Clear::Counters(invocations.clone(), 8));
        frame.gpu.run(&reset.clear(Clear::Counters(values.clone(), 4)))?;
        let first = frame.steps.iter().find(|step| !matches!(step.replay, Replay::No));
        let own = first.map(|step| &step.pass.targets);
        let depth = own.and_then(|own| own.depth_stencil.as_ref()).map(|own| own.desc().format);
        let upside_down = own.is_some_and(|own| own.upside_down);
        let scratch = Self {
            stored: if upside_down { rect.flipped(frame.plan.size[1]) } else { rect },
            marks: target(frame, Format::Rg32Ui)?,
            depth_stencil: depth.map(|format| target(frame, format)).transpose()?,
            frame,
            rect,
            upside_down,
            invocations,
            values,
        };
        let blank = Pass::fixed("clear", own.cloned().unwrap_or_default(), Work::Nothing);
        scratch.set_up(&blank.clear(Clear::Colors([0.0; 4]))).map(|()| scratch)
    }

    /// The pixels in question that a pass's own scissor lets through.
    pub fn reach_of(&self, pass: &Pass) -> Rect {
        pass.state.scissor.map_or(self.rect, |own| own.within(self.rect))
    }

    fn retarget(&self, mut pass: Pass, marked: bool) -> Result<Pass> {
        // Alpha-to-coverage needs somewhere for output 0 to go.
        let covers = pass.state.multisample.alpha_to_coverage;
        let color = covers.then(|| target(self.frame, Format::Rgba16F)).transpose()?;
        let is_marked = marked || self.depth_stencil.is_none();
        pass.targets.colors = vec![color, None, None, is_marked.then(|| self.marks.clone())];
        pass.targets.depth_stencil.clone_from(&self.depth_stencil);
        let scissor = Some(self.reach_of(&pass));
        let unmarked = crate::gpu::TargetState { blend: None, mask: [false; 4] };
        let targets = vec![unmarked; if marked { 0 } else { 4 }];
        pass.state = State { scissor, blend: None, targets, ..pass.state };
        Ok(pass)
    }

    /// Runs a pass for what it does to depth and stencil. A clear of colours clears the marks.
    pub fn set_up(&self, pass: &Pass) -> Result<()> {
        let mut pass = self.retarget(pass.clone(), matches!(pass.work, Work::Nothing))?;
        pass.shader.defines.remove("COUNT");
        Ok(self.frame.gpu.run(&pass)?)
    }

    /// As [`Self::set_up`], for only the primitives of a step that may touch `rect`.
    pub fn set_up_near(&self, drawing: &dyn Drawing, pass: &Pass) -> Result<()> {
        drawing.near(self.frame, pass, self.rect)?.map_or(Ok(()), |near| self.set_up(&near))
    }

    /// Runs a geometry pass without its side effects. It marks the samples that it writes with
    /// `stamp` or, if that is 0, with their triangle.
    fn mark(&self, mut pass: Pass, stamp: u32, notes_values: bool) -> Result<()> {
        pass.clears.retain(|clear| matches!(clear, Clear::Restore { .. }));
        let pass = self
            .retarget(pass, true)?
            .flag("REPLAY")
            .input("uReplayStamp", stamp)
            .input("uReplayRect", self.stored)
            .input("Invocations", &self.invocations)
            .input("lab_Values", &self.values)
            .input("lab_notes_values", notes_values);
        Ok(self.frame.gpu.run(&pass)?)
    }

    /// Replays every solid surface that comes near, and gives what each sample is left with.
    pub fn final_marks(&self) -> Result<Samples<Mark>> {
        for step in &self.frame.steps {
            match (step.drawing(), &step.replay) {
                (None, Replay::No) | (Some((Role::Glass, _)), _) => {}
                (None, _) => self.set_up(&step.pass)?,
                (Some((Role::Prepass | Role::Unseen, drawing)), _) => {
                    self.set_up_near(drawing, &step.pass)?
                }
                (Some((Role::Solid | Role::Blended, drawing)), _) => {
                    let near = drawing.near(self.frame, &step.pass, self.rect)?;
                    near.map_or(Ok(()), |near| self.mark(near, 0, false))?
                }
            }
        }
        let mut marks: Samples<Mark> = self.frame.gpu.read((&self.marks).into(), self.stored)?;
        if self.upside_down {
            let row = (self.rect.width * marks.samples) as usize;
            marks.values = marks.values.rchunks_exact(row).flatten().copied().collect();
        }
        Ok(marks)
    }

    /// The pieces that the listed steps make in the one pixel, in no order, and how many more there
    /// are. All are drawn before the one wait.
    pub fn find(&self) -> Result<(Vec<Piece>, usize)> {
        let (frame, gpu) = (self.frame, &self.frame.gpu);
        let found = gpu.pooled_storage(size_of::<Piece>() * (MOST_FOUND + 1))?;
        let reset = Pass::fixed("clear", Targets::default(), Work::Nothing);
        gpu.run(&reset.clear(Clear::Counters(found.clone(), size_of::<Piece>())))?;
        let list = |(index, step): (u32, &Step)| {
            let Some((_, drawing)) = step.drawing().filter(|(role, _)| *role != Role::Prepass)
            else {
                return Ok(());
            };
            let Some(mut near) = drawing.near(frame, &step.pass, self.rect)? else { return Ok(()) };
            if let Work::Batches { batches, .. } = &mut near.work {
                batches.iter_mut().for_each(|batch| batch.depth = None);
            }
            let shader = drawing.shader_with(Source::File("inspect/find.frag"));
            let pass = Pass { shader, state: near.state.untested(), clears: vec![], ..near };
            self.set_up(
                &pass.input("Found", &found).input("uRect", self.stored).input("uStep", index),
            )
        };
        gpu.unordered(|| (0..).zip(&frame.steps).try_for_each(list))?;
        let count = found.read::<u32>(0..1)[0] as usize;
        Ok((found.read(1..1 + count.min(MOST_FOUND)), count.saturating_sub(MOST_FOUND)))
    }
}

fn target(frame: &Frame, format: Format) -> Result<Texture> {
    Ok(frame.gpu.target(TextureDesc::target(format, frame.plan.size, frame.plan.samples))?)
}

/// A series of draws to one pixel. What each writes is copied to a buffer, so that all are read
/// with one wait.
pub struct Trials<'a> {
    scratch: &'a Scratch<'a>,
    notes: Buffer,
    count: u32,
}

/// Names one of the [`Trials`].
#[derive(Clone, Copy)]
pub struct Trial(u32);

pub struct Outcomes {
    marks: Samples<Mark>,
    /// The stamp and the mask of every invocation.
    invocations: Vec<Mark>,
    /// The entries of `inspect/values.glsl`.
    values: Vec<u32>,
}

/// What a shader notes through `inspect/values.glsl`.
#[derive(Clone, Copy)]
pub enum Noted {
    Inputs,
    Color,
}

/// A *stamp* is the number that a trial marks its samples with. They start above every triangle index.
const FIRST_STAMP: u32 = 1 << 31;

impl<'a> Trials<'a> {
    pub fn new(scratch: &'a Scratch, most: usize) -> Result<Self> {
        let bytes = most * scratch.frame.plan.samples as usize * size_of::<Mark>();
        Ok(Self { scratch, notes: scratch.frame.gpu.storage(bytes)?, count: 0 })
    }

    pub fn run(&mut self, pass: Pass) -> Result<Trial> {
        self.run_noting(pass, false)
    }

    /// With `notes_values`, its shader may note its inputs and its colour.
    pub fn run_noting(&mut self, pass: Pass, notes_values: bool) -> Result<Trial> {
        let Scratch { frame, stored, marks, .. } = self.scratch;
        self.scratch.mark(pass, FIRST_STAMP + self.count, notes_values)?;
        let offset = 2 * (self.count * frame.plan.samples) as usize;
        frame.gpu.run(&Pass::copy_samples(marks.into(), *stored, 2, &self.notes, offset))?;
        self.count += 1;
        Ok(Trial(self.count - 1))
    }

    /// Reads back the outcomes of the trials run so far.
    pub fn outcomes(&self) -> Outcomes {
        let Scratch { frame, invocations, values, .. } = self.scratch;
        let samples = frame.plan.samples;
        let marks = self.notes.read(0..(self.count * samples) as usize);
        let listed =
            |list: &Buffer, most: usize| 1..1 + most.min(list.read::<u32>(0..1)[0] as usize);
        Outcomes {
            marks: Samples { size: [self.count, 1], samples, values: marks },
            invocations: invocations.read(listed(invocations, MOST_INVOCATIONS)),
            values: values.read(listed(values, MOST_VALUES)),
        }
    }
}

impl Outcomes {
    fn stamped(&self, Trial(index): Trial) -> impl Iterator<Item = (u32, u32)> {
        let marks = (0..).zip(self.marks.at(index, 0));
        marks
            .filter(move |(_, [stamp, _])| *stamp == FIRST_STAMP + index)
            .map(|(sample, [_, mask])| (sample, *mask))
    }

    /// The samples that the trial wrote.
    pub fn written(&self, trial: Trial) -> u32 {
        self.stamped(trial).fold(0, |all, (sample, _)| all | 1 << sample)
    }

    /// The `gl_SampleMaskIn` of each of its invocations, whatever they wrote, in rising order.
    pub fn given(&self, Trial(index): Trial) -> Vec<u32> {
        let own = self.invocations.iter().filter(|[stamp, _]| *stamp == FIRST_STAMP + index);
        let mut masks: Vec<_> = own.map(|[_, mask]| *mask).collect();
        masks.sort_unstable();
        masks
    }

    /// Its `gl_SampleMaskIn`, with the halves of a clipped triangle merged.
    pub fn mask_in(&self, trial: Trial) -> u32 {
        self.stamped(trial).fold(0, |all, (_, mask)| all | mask)
    }

    /// The words that each of its invocations noted, in the rising order of their masks.
    pub fn noted(&self, Trial(index): Trial, wanted: Noted) -> Vec<&[u32]> {
        let (mut rest, mut found) = (&self.values[..], vec![]);
        while let &[stamp, mask, kind, count, ref after @ ..] = rest {
            let Some((words, after)) = after.split_at_checked(count as usize) else { break };
            found.extend(
                (stamp == FIRST_STAMP + index && kind == wanted as u32).then_some((mask, words)),
            );
            rest = after;
        }
        found.sort_unstable();
        found.into_iter().map(|(_, words)| words).collect()
    }
}
