//! One pixel's samples, and what a fragment does to them (OpenGL 4.5, 14.9 and 17.3).

use super::bits::Bit;
use super::{Bits, Cover, StencilRule, passes};
use crate::settings::Compare;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthRule {
    pub compare: Compare,
    pub write: bool,
}

/// When the depth and stencil tests run, and whether the shader's mask shows their result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Late,
    Early,
    PostDepth,
}

/// All that decides a fragment's fate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// What `GL_SAMPLE_MASK` and `GL_SAMPLE_COVERAGE` let through to the shader.
    pub admitted: Bits,
    /// What is left by `discard`, `gl_SampleMask` and alpha-to-coverage.
    pub kept: Bits,
    pub timing: Timing,
    pub stencil: Option<StencilRule>,
    pub depth: Option<DepthRule>,
    /// Whether the fragment becomes the owner of the samples that it writes. False in a depth pre-pass.
    pub color: bool,
}

impl Rules {
    /// Plain opaque drawing with `GL_LESS`.
    pub const OPAQUE: Self = Self {
        admitted: Bits::ALL,
        kept: Bits::ALL,
        timing: Timing::Late,
        stencil: None,
        depth: Some(DepthRule { compare: Compare::Less, write: true }),
        color: true,
    };
}

/// A fragment's masks, stage by stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageMasks {
    /// `gl_SampleMaskIn` without post-depth coverage.
    pub raster: Bits,
    /// `gl_SampleMaskIn` with it.
    pub post_depth: Bits,
    pub written: Bits,
}

/// A depth, and the range in which a correct driver's lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// The triangle that this depth surely came from. Drawn again, it gives exactly the same depth.
    source: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SampleState {
    pub depth: Depth,
    pub stencil: u8,
    pub stencil_open: bool,
    /// The triangle that wrote it last.
    pub owner: Option<u32>,
    /// Other triangles, or the background, that may have written it last instead.
    pub rivals: Vec<Option<u32>>,
    /// The `gl_SampleMaskIn` of the owner's fragment.
    pub mask: Bits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pixel {
    pub samples: Vec<SampleState>,
}

impl Pixel {
    pub fn cleared(samples: usize, depth: f64, stencil: u8) -> Self {
        let sample = SampleState {
            depth: Depth { value: depth, low: depth, high: depth, source: None },
            stencil,
            stencil_open: false,
            owner: None,
            rivals: vec![],
            mask: Bits::default(),
        };
        Self { samples: vec![sample; samples] }
    }

    pub fn draw(&mut self, triangle: u32, coverage: &Cover, rules: &Rules) -> StageMasks {
        let raster = coverage.mask & rules.admitted;
        // Late tests never see what the shader drops; early ones have already written it.
        let tested = if rules.timing == Timing::Late { raster & rules.kept } else { raster };
        let mut passed = Bits::default();
        for (s, (sample, &value)) in self.samples.iter_mut().zip(&coverage.depths).enumerate() {
            let (low, high) = (value - coverage.tolerance, value + coverage.tolerance);
            let depth = Depth { value, low, high, source: Some(triangle) };
            passed.add(s, sample.test(tested.get(s), depth, rules));
        }
        let post_depth = raster & passed;
        let written = post_depth & rules.kept;
        let seen = if rules.timing == Timing::PostDepth { post_depth } else { raster };
        for (s, sample) in self.samples.iter_mut().enumerate().filter(|_| rules.color) {
            let other_half = if coverage.seam { seen.value } else { 0 };
            let mask = Bits { open: (seen.open | other_half) & !(1 << s), ..seen };
            sample.write(written.get(s), triangle, mask);
        }
        StageMasks { raster, post_depth, written }
    }

    /// The samples that a triangle holds now.
    #[cfg(test)]
    pub fn owned_by(&self, triangle: u32) -> Bits {
        let mut owned = Bits::default();
        for (s, sample) in self.samples.iter().enumerate() {
            let value = sample.owner == Some(triangle);
            let contested = value && !sample.rivals.is_empty();
            owned.add(s, Bit { value, open: contested || sample.rivals.contains(&Some(triangle)) });
        }
        owned
    }
}

impl SampleState {
    /// Whether both tests pass. If the sample is `covered`, they also update it.
    fn test(&mut self, covered: Bit, incoming: Depth, rules: &Rules) -> Bit {
        let depth = rules.depth.map_or(Bit::YES, |test| incoming.test(test.compare, self.depth));
        let stencil = rules.stencil.map_or(Bit::YES, |test| Bit {
            value: test.passes(self.stencil),
            open: self.stencil_open && !is_constant(test.compare),
        });
        if let Some(test) = rules.stencil.filter(|_| covered.possible()) {
            self.update_stencil(&test, covered, depth);
        }
        let stored = covered & stencil & depth;
        if stored.possible() && rules.depth.is_some_and(|test| test.write) {
            let (likely, other) =
                if stored.value { (incoming, self.depth) } else { (self.depth, incoming) };
            self.depth = if stored.open { likely.or(other) } else { likely };
        }
        stencil & depth
    }

    /// The new value is open unless every way that things may have gone gives the same one.
    fn update_stencil(&mut self, test: &StencilRule, covered: Bit, depth: Bit) {
        let likely =
            if covered.value { test.update(self.stencil, depth.value) } else { self.stencil };
        let mut before = if self.stencil_open { 0..=255 } else { self.stencil..=self.stencil };
        self.stencil_open = before.any(|stored| {
            test.update(stored, depth.value) != likely
                || depth.open && test.update(stored, !depth.value) != likely
                || covered.open && stored != likely
        });
        self.stencil = likely;
    }

    fn write(&mut self, written: Bit, triangle: u32, mask: Bits) {
        match (written.value, written.open) {
            (false, false) => return,
            (false, true) => return self.rivals.push(Some(triangle)),
            (true, true) => self.rivals.push(self.owner),
            (true, false) => self.rivals.clear(),
        }
        (self.owner, self.mask) = (Some(triangle), mask);
    }
}

impl Depth {
    fn test(self, compare: Compare, stored: Self) -> Bit {
        let overlap = self.low <= stored.high && stored.low <= self.high;
        let open = overlap && self.source != stored.source && !is_constant(compare);
        Bit { value: passes(compare, self.value, stored.value), open }
    }

    /// A depth that is probably `self`, but may be `other`: its range covers both.
    fn or(self, other: Self) -> Self {
        let source = self.source.filter(|_| self.source == other.source);
        Self { low: self.low.min(other.low), high: self.high.max(other.high), source, ..self }
    }
}

fn is_constant(compare: Compare) -> bool {
    matches!(compare, Compare::Never | Compare::Always)
}
