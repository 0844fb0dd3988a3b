//! The coverage view's heatmaps, and the rules that shape a mask.

use super::{choice, section};

choice! {
    /// Where a pixel holds several masks, the first three show the one with the fewest bits.
    Heatmap {
        Covered = "covered": "How many samples the pixel's smallest fragment covers.",
        Mask = "mask": "A colour for each value of gl_SampleMaskIn.",
        Bit = "bit": "Whether one chosen bit of the mask is set.",
        Fragments = "fragments": "How many fragments still own a sample of the pixel.",
        Removed = "removed": "The bits that post-depth coverage took out of the raster mask.",
        Surviving = "surviving": "How many samples that fragment still owns, after discard, alpha-to-coverage and overdraw.",
        Invocations = "invocations": "How often the fragment shader ran in the pixel, hidden fragments included.",
        Color = "color": "The colour buffer, with every rule applied.",
        Depth = "depth": "The depth buffer, with every rule applied.",
    }
}

choice! {
    Backdrop {
        Flat = "flat": "The heatmap alone.",
        Simple = "simple": "Over plain shading, which is quick enough for a software driver.",
        Shaded = "shaded": "Over the shaded picture, with its shadows and lights.",
    }
}

choice! {
    Order {
        AsGiven = "as-given": "Objects are drawn in the scene's own order.",
        FrontToBack = "front-to-back": "Near objects go first, so post-depth coverage trims what lies behind them.",
        BackToFront = "back-to-front": "Far objects go first: nothing hides them yet, so their masks stay whole.",
    }
}

choice! {
    StencilPattern {
        Off = "off": "No stencil test.",
        Stripes = "stripes": "Slanted stripes fail the stencil test; post-depth masks show their edges as if they were geometry.",
        OddSamples = "odd-samples": "Every odd sample fails the stencil test, so a full pixel reads 0x5 at 4x, but only with post-depth coverage.",
    }
}

choice! {
    Shading {
        PerPixel = "per-pixel": "One invocation for each fragment sees all the samples that it covers.",
        MinRate = "min-rate": "glMinSampleShading splits a fragment into invocations; each covered bit appears in exactly one.",
        PerSample = "per-sample": "Reading gl_SampleID runs the shader for each sample, and each run sees only its own bit.",
    }
}

choice! {
    AlphaRule {
        Test = "test": "discard keeps or drops the whole fragment, so cut-out edges get no anti-aliasing.",
        ToCoverage = "to-coverage": "Alpha becomes a share of the samples after the shader has run: soft edges, and a dither.",
        Sharpened = "sharpened": "Alpha is rescaled to cross from 0 to 1 in one pixel, which gives crisp, smooth edges.",
        Hashed = "hashed": "discard against noise that is fixed to the surface: grainy, but stacked layers add up, and it needs no MSAA.",
    }
}

impl AlphaRule {
    /// Whether it is alpha-to-coverage of either kind, and not a `discard`.
    pub fn uses_coverage(self) -> bool {
        matches!(self, Self::ToCoverage | Self::Sharpened)
    }

    /// What it comes to where each sample is shaded, or there is only one.
    pub fn for_one_sample(self) -> Self {
        if self.uses_coverage() { Self::Test } else { self }
    }
}

choice! {
    SubPixel {
        Off = "off": "No fine pattern.",
        Once = "once": "A fine pattern evaluated once for each invocation: MSAA does nothing for its moire.",
        Loop = "loop": "One invocation evaluates the pattern at each bit of its mask, as per-sample shading would.",
    }
}

section! {
    /// The coverage view's heatmaps, and the rules that shape a mask.
    Coverage {
        /// Where a pixel holds several masks, the first three show the one with the fewest bits.
        show: Heatmap = Heatmap::Covered,
        /// For the `bit` heatmap.
        bit: u32 = 0 => 0..=31,
        /// What shows through the heatmap where all is as usual.
        backdrop: Backdrop = Backdrop::Simple,
        /// `layout(early_fragment_tests)`, which post-depth coverage implies.
        early_tests: bool = false,
        order: Order = Order::AsGiven,
        /// A depth pre-pass for everything, then `GL_EQUAL`.
        prepass: bool = false,
        /// With early tests, a pre-pass for cut-out materials, which write depth wrongly without.
        cutout_prepass: bool = true,
        stencil_pattern: StencilPattern = StencilPattern::Off,
        shading: Shading = Shading::PerPixel,
        /// For `min-rate` shading.
        rate: f32 = 0.5 => 0.0..=1.0,
        /// `GL_SAMPLE_MASK`.
        sample_mask: Option<u32> = None,
        /// `GL_SAMPLE_COVERAGE`; off at 1, unless inverted.
        sample_coverage: f32 = 1.0 => 0.0..=1.0,
        /// Inverts `GL_SAMPLE_COVERAGE`.
        invert_coverage: bool = false,
        /// Writes `gl_SampleMask[0] = gl_SampleMaskIn[0] & keep`.
        keep: Option<u32> = None,
        alpha: AlphaRule = AlphaRule::Test,
        /// Interpolates inside the covered samples rather than at the pixel's centre.
        centroid: bool = false,
        /// From the pixel's lower left, one for each sample. Empty for the driver's own.
        sample_positions: Vec<[f32; 2]> = vec![] => 0.0..=1.0,
        sub_pixel: SubPixel = SubPixel::Off,
    }
}
