//! A probe's draw: a [`Pass`](crate::gpu::Pass) that names its targets, and so needs no context.

use glam::{Vec2, Vec4, vec2};

use crate::gpu::{DepthTest, Format, Multisample, Shader, Source, State, StencilTest};

/// The width and height of the targets.
pub const SIDE: u32 = 32;
/// The most triangles in one draw, by the size of `uCorners`.
pub const MOST_TRIANGLES: usize = 32;
/// The size of the buffer that the shader records to: a word for each triangle in each pixel.
pub const RECORD_WORDS: usize = MOST_TRIANGLES * (SIDE * SIDE) as usize;
/// Where a probe draws, unless it says otherwise. An occluder is nearer.
pub const DEPTH: f32 = 0.5;

/// Pixels, from the lower left.
#[derive(Clone, Copy, PartialEq)]
pub struct Square {
    pub x: u32,
    pub y: u32,
    pub side: u32,
}

pub const WHOLE: Square = Square { x: 0, y: 0, side: SIDE };
/// The pixel that most probes draw to and read.
pub const WATCHED: Square = Square { x: 2, y: 2, side: 1 };

/// Names a texture. Within one run of a probe, equal values name the same texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ProbeTarget {
    pub format: Format,
    /// Whether it has one sample, whatever the probe's count.
    pub single: bool,
}

impl ProbeTarget {
    pub const fn of(format: Format) -> Self {
        Self { format, single: false }
    }

    pub const fn resolved(self) -> Self {
        Self { single: true, ..self }
    }
}

pub const MASK_AND_ID: ProbeTarget = ProbeTarget::of(Format::Rg32Ui);
pub const DEPTH_STENCIL: ProbeTarget = ProbeTarget::of(Format::Depth24Stencil8);

#[derive(Clone, Copy, PartialEq)]
pub struct ProbeTargets {
    /// By the shader's output location.
    pub colors: [Option<ProbeTarget>; 2],
    pub depth_stencil: Option<ProbeTarget>,
}

impl ProbeTargets {
    /// The float output is dropped, since each target adds to a software driver's time to compile.
    pub const USUAL: Self =
        Self { colors: [None, Some(MASK_AND_ID)], depth_stencil: Some(DEPTH_STENCIL) };

    pub fn only(target: ProbeTarget) -> Self {
        match target.format {
            Format::Depth24Stencil8 => Self { colors: [None; 2], depth_stencil: Some(target) },
            _ => Self { colors: [Some(target), None], depth_stencil: None },
        }
    }
}

#[derive(Clone)]
pub struct ProbeDraw {
    /// What it is for. That of the draws under test is [`Self::UNDER_TEST`].
    pub label: &'static str,
    pub shader: Shader,
    pub state: State,
    pub targets: ProbeTargets,
    /// In clip space.
    pub triangles: Vec<[Vec4; 3]>,
    /// The shader's `uAlpha`, `uValue` and `uImage`.
    pub alpha: f32,
    pub value: i32,
    pub image: Option<ProbeTarget>,
    /// Where the samples are moved to, by `GL_ARB_sample_locations`.
    pub locations: Option<Vec<[f32; 2]>>,
    /// Whether it runs inside a `GL_SAMPLES_PASSED` query.
    pub counted: bool,
}

impl ProbeDraw {
    pub const UNDER_TEST: &str = "The draw under test";
    pub const SHADER: &str = "check/probe.frag";

    /// It covers the watched pixel, with no test and no extension.
    pub fn plain() -> Self {
        Self::shaded_by(Self::SHADER)
    }

    pub fn shaded_by(fragment: &'static str) -> Self {
        let shader = Shader::new(Source::File("check/probe.vert"), Source::File(fragment))
            .define("SIDE", SIDE)
            .define("WATCHED", format_args!("ivec2({}, {})", WATCHED.x, WATCHED.y));
        Self {
            label: Self::UNDER_TEST,
            shader,
            state: State::default(),
            targets: ProbeTargets::USUAL,
            triangles: vec![cover(DEPTH)],
            alpha: 1.0,
            value: 0,
            image: None,
            locations: None,
            counted: false,
        }
    }

    pub fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub fn flag(self, name: &'static str) -> Self {
        Self { shader: self.shader.flag(name), ..self }
    }

    pub fn define(self, name: &'static str, value: &str) -> Self {
        Self { shader: self.shader.define(name, value), ..self }
    }

    pub fn triangles(self, triangles: &[[Vec4; 3]]) -> Self {
        Self { triangles: triangles.into(), ..self }
    }

    pub fn targets(self, targets: ProbeTargets) -> Self {
        Self { targets, ..self }
    }

    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    pub fn value(self, value: i32) -> Self {
        Self { value, ..self }
    }

    pub fn depth(mut self, test: DepthTest) -> Self {
        self.state.depth = Some(test);
        self
    }

    pub fn stencil(mut self, test: StencilTest) -> Self {
        self.state.stencil = Some(test);
        self
    }

    pub fn multisample(mut self, change: impl FnOnce(&mut Multisample)) -> Self {
        change(&mut self.state.multisample);
        self
    }

    /// Sets `GL_SAMPLE_MASK`.
    pub fn only_samples(self, mask: u32) -> Self {
        self.multisample(|state| state.mask = Some(mask))
    }

    pub fn multisample_off(self) -> Self {
        self.multisample(|state| state.off = true)
    }

    /// Switches alpha-to-coverage on, with a target for the alpha.
    pub fn alpha_to_coverage(mut self, alpha: f32) -> Self {
        self.targets.colors[0] = Some(ProbeTarget::of(Format::Rgba16F));
        self.alpha(alpha).multisample(|state| state.alpha_to_coverage = true)
    }
}

/// The clip-space position of a point in the window.
pub fn corner(place: Vec2, depth: f32) -> Vec4 {
    (place / SIDE as f32).extend(depth).extend(1.0) * 2.0 - 1.0
}

/// A triangle that covers all of the watched pixel, and is small enough not to be clipped.
pub fn cover(depth: f32) -> [Vec4; 3] {
    [vec2(1.0, 1.0), vec2(9.0, 1.0), vec2(1.0, 9.0)].map(|place| corner(place, depth))
}
