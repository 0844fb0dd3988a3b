//! What a script is a list of.

use super::draw::{ProbeDraw, ProbeTarget, ProbeTargets};
use super::value::ProbeValue;

#[derive(Clone)]
pub enum Instruction {
    /// Colours to 0, depth to 1, and the stencil to this.
    Clear(ProbeTargets, u8),
    Draw(ProbeDraw),
    /// A blit from this to its [resolved](ProbeTarget::resolved) twin.
    Resolve(ProbeTarget),
    /// `glEvaluateDepthValuesARB`, on the targets of the last draw.
    EvaluateDepth,
    Keep(&'static str, ProbeValue),
    Judge(Judgement),
}

#[derive(Clone)]
pub struct Judgement {
    pub what: String,
    pub force: Force,
    pub wanted: Expectation,
    pub observed: ProbeValue,
}

/// What it means if the driver gives something else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    /// The check that the driver draws at all has gone wrong. The probe fails, and ends.
    Witness,
    /// It breaks the specification. The probe fails.
    Required,
    /// It is unusual, but no normative text forbids it. The probe ends, with the status `info`.
    Usual,
}

#[derive(Clone)]
pub enum Expectation {
    /// The result is only noted.
    Anything,
    Exactly(ProbeValue),
    /// As many values, each from its low bound to its high one.
    Between(ProbeValue, ProbeValue),
    /// Of a reading with the same number of values for each pixel of the targets.
    Frame(Vec<FrameValue>),
}

/// A prediction: a pixel's `index`th value lies from `low` to `high`, once the `open` bits, which
/// may go either way, are cleared.
#[derive(Clone, Copy)]
pub struct FrameValue {
    pub pixel: [u32; 2],
    pub index: u32,
    pub open: u32,
    pub low: u32,
    pub high: u32,
}
