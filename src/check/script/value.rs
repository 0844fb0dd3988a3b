//! A list of numbers that a script will get from the driver, and what it works out from such lists.

use std::ops::Range;

use super::draw::{DEPTH, DEPTH_STENCIL, MASK_AND_ID, ProbeTarget, Square, WATCHED};
use super::measure::{self, Measure};
use crate::gpu::Shader;

/// A place is in 256ths of a pixel.
pub const PLACE: u32 = 256;
/// A depth or a colour has 24 bits.
pub const FRACTION: u32 = 0xFF_FFFF;

#[derive(Clone)]
pub struct ProbeValue {
    pub origin: ReadFrom,
    pub notation: Notation,
}

/// Where a value comes from. It is read only when the script reaches the instruction that uses it.
#[derive(Clone)]
pub enum ReadFrom {
    Given(Vec<u32>),
    /// What was last kept under this name.
    Kept(&'static str),
    /// The last draw's invocations in the watched pixel, in the order of their masks.
    Invocations(RecordPart),
    /// Words of the buffer that the last draw recorded to.
    Record(Range<usize>),
    /// Each sample of each pixel, the bottom row first.
    Samples(ProbeTarget, Aspect, Square),
    /// The place that `GL_SAMPLE_POSITION` gives for each sample of the watched pixel.
    Positions,
    /// The count of the last counted draw.
    SamplesPassed,
    /// 1 if it compiles and links, and else 0.
    Links(Shader),
    Measured(&'static Measure, Vec<ProbeValue>),
}

/// Which of the three words that an invocation records.
#[derive(Clone, Copy)]
pub enum RecordPart {
    Mask,
    SampleId,
    Place,
}

impl RecordPart {
    pub fn words(self) -> Range<usize> {
        match self {
            Self::Mask => 0..1,
            Self::SampleId => 1..2,
            Self::Place => 1..3,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    /// Of an integer texture.
    Channel(usize),
    Stencil,
    /// The depth, or the red of a colour, in units of [`FRACTION`].
    Fraction,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Number,
    Mask,
    /// Fixed point: shown divided by this unit.
    Over(u32),
    Links,
}

impl Notation {
    pub fn show(self, list: &[u32]) -> String {
        let one = |&n: &u32| match self {
            Self::Number => n.to_string(),
            Self::Mask => format!("{n:#X}"),
            Self::Over(unit) => ((f64::from(n) / f64::from(unit) * 1e4).round() / 1e4).to_string(),
            Self::Links => if n == 0 { "refused" } else { "links" }.into(),
        };
        match list {
            [] => "not run".into(),
            _ => list.iter().map(one).collect::<Vec<_>>().join(" "),
        }
    }
}

impl From<Vec<u32>> for ProbeValue {
    fn from(list: Vec<u32>) -> Self {
        Self { origin: ReadFrom::Given(list), notation: Notation::Number }
    }
}

impl From<u32> for ProbeValue {
    fn from(number: u32) -> Self {
        vec![number].into()
    }
}

impl ProbeValue {
    /// The empty list, which is what a shader that never ran records.
    pub fn not_run() -> Self {
        Vec::new().into()
    }

    pub fn invocations(part: RecordPart) -> Self {
        let notation = match part {
            RecordPart::Mask => Notation::Mask,
            RecordPart::SampleId => Notation::Number,
            RecordPart::Place => Notation::Over(PLACE),
        };
        Self { origin: ReadFrom::Invocations(part), notation }
    }

    pub fn record(words: Range<usize>) -> Self {
        Self { origin: ReadFrom::Record(words), notation: Notation::Number }
    }

    pub fn samples(target: ProbeTarget, aspect: Aspect, square: Square) -> Self {
        let notation = match aspect {
            Aspect::Fraction => Notation::Over(FRACTION),
            _ => Notation::Number,
        };
        Self { origin: ReadFrom::Samples(target, aspect, square), notation }
    }

    pub fn positions() -> Self {
        Self { origin: ReadFrom::Positions, notation: Notation::Over(PLACE) }
    }

    pub fn samples_passed() -> Self {
        Self { origin: ReadFrom::SamplesPassed, notation: Notation::Number }
    }

    pub fn links(shader: Shader) -> Self {
        Self { origin: ReadFrom::Links(shader), notation: Notation::Links }
    }

    /// The mask that each sample was last written with.
    pub fn stored_masks(square: Square) -> Self {
        Self::samples(MASK_AND_ID, Aspect::Channel(0), square).shown(Notation::Mask)
    }

    /// The triangle that last wrote each sample, from 1.
    pub fn ids(square: Square) -> Self {
        Self::samples(MASK_AND_ID, Aspect::Channel(1), square)
    }

    pub fn depths(square: Square) -> Self {
        Self::samples(DEPTH_STENCIL, Aspect::Fraction, square)
    }

    pub fn stencils(square: Square) -> Self {
        Self::samples(DEPTH_STENCIL, Aspect::Stencil, square)
    }

    /// How many samples had their colour written.
    pub fn count_written(square: Square) -> Self {
        Self::ids(square).without_zeros().length()
    }

    /// The samples of the watched pixel whose colour was written.
    pub fn written() -> Self {
        Self::ids(WATCHED).samples_within(vec![1, u32::MAX].into())
    }

    /// The samples of the watched pixel that hold the usual depth of a draw.
    pub fn depth_written() -> Self {
        let ends = [DEPTH - 0.001, DEPTH + 0.001].map(|end| (end * FRACTION as f32) as u32);
        Self::depths(WATCHED).samples_within(Self::from(ends.to_vec()))
    }

    pub fn shown(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    fn measured<const N: usize>(self, measure: &'static Measure, others: [Self; N]) -> Self {
        let notation = self.notation;
        let lists = [self].into_iter().chain(others).collect();
        Self { origin: ReadFrom::Measured(measure, lists), notation }
    }

    pub fn all_bits(self) -> Self {
        self.measured(&measure::ALL_BITS, [])
    }

    pub fn bits_set(self) -> Self {
        self.measured(&measure::BITS_SET, []).shown(Notation::Number)
    }

    /// The fragment's mask. A driver may split a fragment among invocations, so long as no bit is
    /// in two. If one is, the masks stay apart.
    pub fn joined(self) -> Self {
        self.measured(&measure::JOINED, [])
    }

    /// All the bits of those masks that have one of these samples.
    pub fn touching(self, samples: u32) -> Self {
        self.measured(&measure::TOUCHING, [samples.into()])
    }

    pub fn length(self) -> Self {
        self.measured(&measure::LENGTH, []).shown(Notation::Number)
    }

    pub fn without_zeros(self) -> Self {
        self.measured(&measure::WITHOUT_ZEROS, [])
    }

    /// One value, if all are the same.
    pub fn collapsed(self) -> Self {
        self.measured(&measure::COLLAPSED, [])
    }

    pub fn first_pair(self) -> Self {
        self.measured(&measure::FIRST_PAIR, [])
    }

    pub fn appended(self, more: Self) -> Self {
        let notation = more.notation;
        self.measured(&measure::APPENDED, [more]).shown(notation)
    }

    pub fn plus(self, term: u32) -> Self {
        self.measured(&measure::PLUS, [term.into()])
    }

    pub fn minus(self, term: impl Into<Self>) -> Self {
        self.measured(&measure::MINUS, [term.into()])
    }

    pub fn times(self, factor: u32) -> Self {
        self.measured(&measure::TIMES, [factor.into()])
    }

    /// What to expect of this reading: `right`, unless it is the other result that is allowed.
    pub fn either(self, right: Self, allowed: Self) -> Self {
        self.measured(&measure::EITHER, [right, allowed])
    }

    /// A mask with bit n set if value n lies between the first and the last of `ends`.
    pub fn samples_within(self, ends: Self) -> Self {
        self.measured(&measure::SAMPLES_WITHIN, [ends]).shown(Notation::Mask)
    }

    pub fn count_within(self, ends: Self) -> Self {
        self.measured(&measure::COUNT_WITHIN, [ends]).shown(Notation::Number)
    }

    pub fn pixels_unlike(self, pixel: Self) -> Self {
        self.measured(&measure::PIXELS_UNLIKE, [pixel]).shown(Notation::Number)
    }

    /// How many samples have the mask of an earlier one in their pixel, but another triangle.
    pub fn shared_masks(self, ids: Self, samples: u32) -> Self {
        self.measured(&measure::SHARED_MASKS, [ids, samples.into()]).shown(Notation::Number)
    }
}
