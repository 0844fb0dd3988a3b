//! What a probe writes its script with.

use std::fmt::Display;

use super::draw::{DEPTH, DEPTH_STENCIL, ProbeDraw, ProbeTargets, WATCHED, cover};
use super::instruction::{Expectation, Force, Instruction, Judgement};
use super::value::{ProbeValue, ReadFrom, RecordPart};
use crate::gpu::{Compare, DepthTest, Extension, Source, StencilTest};
use crate::reference::SampleGrid;

#[derive(Clone, Copy, PartialEq)]
pub enum Occluder {
    Depth,
    Stencil,
}

pub struct TestRig {
    pub samples: u32,
    pub grid: SampleGrid,
    /// The name under test, for a probe of an extension.
    pub extension: Option<Extension>,
    /// For probes of how post-depth coverage meets another extension.
    pub post_depth: Extension,
    script: Vec<Instruction>,
}

impl TestRig {
    pub fn new(grid: SampleGrid, extension: Option<Extension>, post_depth: Extension) -> Self {
        Self { samples: grid.positions.len() as u32, grid, extension, post_depth, script: vec![] }
    }

    /// The mask of a covered pixel.
    pub fn full(&self) -> u32 {
        u32::MAX >> (32 - self.samples)
    }

    pub fn even(&self) -> u32 {
        self.full() & 0x5555_5555
    }

    /// Sets of samples worth hiding: the low half, the high half, the even ones, and all.
    pub fn hidden_sets(&self) -> Vec<u32> {
        let low = self.full() >> self.samples.div_ceil(2);
        match self.samples {
            1 => vec![0, 1],
            2 => vec![1, 2, 3],
            _ => vec![low, self.full() ^ low, self.even(), self.full()],
        }
    }

    /// A value for each sample.
    pub fn each_sample(&self, value: impl Fn(u32) -> u32) -> Vec<u32> {
        (0..self.samples).map(value).collect()
    }

    /// A plain draw, with the extension under test switched on.
    pub fn extended(&self) -> ProbeDraw {
        self.extension.into_iter().fold(ProbeDraw::plain(), |draw, name| draw.flag(name.define()))
    }

    pub fn add(&mut self, instruction: Instruction) {
        self.script.push(instruction);
    }

    /// Starts afresh, with depth 1 and this in the stencil buffer.
    pub fn clear(&mut self, stencil: u8) {
        self.add(Instruction::Clear(ProbeTargets::USUAL, stencil));
    }

    /// Starts afresh with these samples hidden, and gives `draw` the test that they fail.
    pub fn hide(&mut self, occluder: Occluder, hidden: u32, draw: ProbeDraw) -> ProbeDraw {
        self.clear(0);
        let front = ProbeDraw::plain()
            .label("An occluder")
            .triangles(&[cover(DEPTH / 2.0)])
            .targets(ProbeTargets::only(DEPTH_STENCIL))
            .only_samples(hidden);
        let (front, draw) = match occluder {
            Occluder::Depth => (front.depth(DepthTest::LESS), draw.depth(DepthTest::LESS)),
            Occluder::Stencil => (
                front.stencil(StencilTest::replace(1)),
                draw.stencil(StencilTest::read_only(Compare::Equal, 0)),
            ),
        };
        if hidden != 0 {
            self.run(front);
        }
        draw
    }

    pub fn run(&mut self, draw: ProbeDraw) {
        self.add(Instruction::Draw(draw));
    }

    /// Clears, then runs.
    pub fn run_fresh(&mut self, draw: ProbeDraw) {
        self.clear(0);
        self.run(draw);
    }

    /// Runs a draw, and gives the masks of its invocations in the watched pixel.
    pub fn record(&mut self, draw: ProbeDraw) -> ProbeValue {
        self.run(draw.flag("RECORD"));
        ProbeValue::invocations(RecordPart::Mask)
    }

    /// Clears, then records.
    pub fn record_fresh(&mut self, draw: ProbeDraw) -> ProbeValue {
        self.clear(0);
        self.record(draw)
    }

    /// Reads now, for use after later draws. The name is that of a variable in the reproducer.
    pub fn keep(&mut self, name: &'static str, reading: ProbeValue) -> ProbeValue {
        let kept = ProbeValue { origin: ReadFrom::Kept(name), notation: reading.notation };
        self.add(Instruction::Keep(name, reading));
        kept
    }

    pub fn judge(
        &mut self,
        force: Force,
        what: impl Display,
        wanted: Expectation,
        observed: ProbeValue,
    ) {
        self.add(Instruction::Judge(Judgement { what: what.to_string(), force, wanted, observed }));
    }

    /// Something that the specification requires.
    pub fn expect(
        &mut self,
        what: impl Display,
        expected: impl Into<ProbeValue>,
        observed: ProbeValue,
    ) {
        self.judge(Force::Required, what, Expectation::Exactly(expected.into()), observed);
    }

    pub fn expect_between(
        &mut self,
        what: impl Display,
        [low, high]: [impl Into<ProbeValue>; 2],
        observed: ProbeValue,
    ) {
        self.judge(Force::Required, what, Expectation::Between(low.into(), high.into()), observed);
    }

    /// Records a result that the specification leaves open, without judging it.
    pub fn note(&mut self, what: impl Display, observed: ProbeValue) {
        self.judge(Force::Usual, what, Expectation::Anything, observed);
    }

    /// A script that draws begins by showing that its shader can, or else a driver that draws
    /// nothing would pass wherever nothing is expected.
    pub fn finish(mut self) -> Vec<Instruction> {
        let script = std::mem::take(&mut self.script);
        let mut draws = script.iter().filter_map(|instruction| match instruction {
            Instruction::Draw(draw) if draw.label == ProbeDraw::UNDER_TEST => Some(draw),
            _ => None,
        });
        if let Some(first) = draws.next() {
            let mut witness =
                ProbeDraw::plain().label("First, a sign that the driver draws at all");
            if first.shader.stages[1].1 == Source::File(ProbeDraw::SHADER) {
                (witness.shader, witness.image) = (first.shader.clone(), first.image);
            }
            self.run_fresh(witness);
            let some = Expectation::Between(1.into(), self.samples.into());
            self.judge(Force::Witness, "samples drawn", some, ProbeValue::count_written(WATCHED));
        }
        [self.script, script].concat()
    }
}
