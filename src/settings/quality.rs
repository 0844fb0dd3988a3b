//! Anti-aliasing without MSAA, and the view that scores a picture against the truth.

use super::{choice, section};

choice! {
    PostFilter {
        Off = "off": "The resolved picture, as it is.",
        Fxaa = "fxaa": "FXAA 3.11 at its default preset: it blends along the steps that it finds in one picture.",
        Smaa = "smaa": "SMAA 1x at its high preset: it redraws those steps as straight lines, and blurs less.",
        Taa = "taa": "Our implementation of temporal AA: jittered earlier frames, reprojected and clamped.",
    }
}

section! {
    /// A filter on the resolved picture of a lit view.
    Post {
        filter: PostFilter = PostFilter::Off,
        /// How much FXAA softens lone pixels.
        subpixel: f32 = 0.75 => 0.0..=1.0,
        /// The frames, a sixtieth of a second apart, that temporal AA has seen, with this one.
        frames: u32 = 16 => 1..=256,
        /// The least share of a new frame in temporal AA's mean.
        blend: f32 = 0.1 => 0.01..=1.0,
    }
}

choice! {
    QualityShow {
        Causes = "causes": "Where the error is, and whether edges, cut-outs, shading or the resolve cause it.",
        Error = "error": "FLIP: how different from the truth each place looks.",
        Flicker = "flicker": "How much the error changes from frame to frame in slow motion.",
        FastFlicker = "flicker-fast": "The same in fast motion.",
        Picture = "picture": "The picture that is scored: the settings as they stand.",
        Truth = "truth": "Hundreds of samples a pixel, each shaded, and tone-mapped before averaging.",
        TriangleSize = "triangle-size": "The area of each triangle on the screen. Small ones make every pixel an edge.",
        Overshading = "overshading": "Lanes run for each lane that is kept, since a GPU shades whole 2x2 quads.",
    }
}

choice! {
    Technique {
        Forward = "forward": "The picture of the shaded view.",
        Deferred = "deferred": "The lit picture of the deferred view, with its settings.",
        Visibility = "visibility": "The lit picture of the visibility view.",
        Shader = "shader": "The colour that your own shader gives, in the shader view.",
    }
}

choice! {
    QualityReport {
        Off = "off": "The picture alone.",
        Scores = "scores": "With each method's scores and the closing sentences, which are the same each time.",
        Timed = "timed": "With the plot of error against cost and the times too, which differ from run to run.",
    }
}

section! {
    Quality {
        show: QualityShow = QualityShow::Causes,
        /// What draws the picture that is scored.
        technique: Technique = Technique::Forward,
        /// The most samples in a pixel of the truth, rounded up to a multiple of 16.
        samples: u32 = 512 => Quality::FEWEST_SAMPLES..=16384,
        /// The causes are shown on this material alone, by its name.
        material: Option<String> = None,
        /// Or on this object.
        object: Option<String> = None,
        /// What a figure has under its picture.
        report: QualityReport = QualityReport::Scores,
    }
}

impl Quality {
    pub const FEWEST_SAMPLES: u32 = 16;
    /// With fewer, a truth is called an estimate.
    pub const ENOUGH_SAMPLES: u32 = 256;
}

impl QualityShow {
    pub fn needs_truth(self) -> bool {
        matches!(self, Self::Causes | Self::Error | Self::Flicker | Self::FastFlicker | Self::Truth)
    }
}
