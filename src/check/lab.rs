//! What a probe works with: small targets at one sample count, and a record of what it expected
//! and observed.

use std::fmt::Display;

use glam::{Vec2, Vec4, vec2};

use super::report::{Case, Status};
use crate::gpu::{
    Buffer, Clear, Compare, DepthTest, Extension, Format, Gpu, Input, Multisample, Pass, Rect,
    Result, Samples, Shader, Source, StencilTest, Targets, Texture, TextureDesc, Work,
};
use crate::reference::Grid;

/// The width and height of the targets.
pub const SIDE: u32 = 32;
pub const WHOLE: Rect = Rect { x: 0, y: 0, width: SIDE, height: SIDE };
/// The pixel that most probes draw to and read.
pub const WATCHED: Rect = Rect { x: 2, y: 2, width: 1, height: 1 };
/// The most triangles in one draw, by the size of `uCorners`.
pub const MOST_TRIANGLES: usize = 32;
/// Where a probe draws, unless it says otherwise. An occluder is nearer.
pub const DEPTH: f32 = 0.5;

/// Hears of each pass before it runs. Tests change it too, to see the probe fail.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut Pass);

#[derive(Clone, Copy, PartialEq)]
pub enum Occluder {
    Depth,
    Stencil,
}

/// A mask, shown in hex.
#[derive(Clone, Copy, PartialEq)]
pub struct Hex(pub u32);

impl Display for Hex {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:#X}", self.0)
    }
}

/// Each invocation's `gl_SampleMaskIn[0]` and the shader's `detail`, sorted.
pub struct Invocations(pub Vec<[u32; 2]>);

impl Invocations {
    pub fn masks(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|&[mask, _]| mask)
    }

    pub fn union(&self) -> u32 {
        self.masks().fold(0, |all, mask| all | mask)
    }

    pub fn bits(&self) -> u32 {
        self.masks().map(u32::count_ones).sum()
    }

    /// The fragment's mask. A driver may split a fragment among invocations, as supersampled
    /// modes do, so long as no bit is in two.
    pub fn joined(&self) -> String {
        match self.0.len() {
            0 => NOT_RUN.into(),
            _ if self.bits() == self.union().count_ones() => Hex(self.union()).to_string(),
            _ => list(self.masks().map(Hex)),
        }
    }
}

pub const NOT_RUN: &str = "not run";

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The clip-space position of a point in the window.
pub fn corner(place: Vec2, depth: f32) -> Vec4 {
    (place / SIDE as f32).extend(depth).extend(1.0) * 2.0 - 1.0
}

/// Gives a pass these triangles to draw.
pub fn with_triangles(pass: Pass, triangles: &[[Vec4; 3]]) -> Pass {
    let corners: Vec<[f32; 4]> = triangles.as_flattened().iter().map(|&c| c.into()).collect();
    let work = Work::Triangles { vertices: None, range: 0..corners.len() as u32 };
    Pass { work, ..pass.input("uCorners", Input::Vec4(corners)) }
}

/// A triangle that covers all of the watched pixel, and is small enough not to be clipped.
pub fn cover(depth: f32) -> [Vec4; 3] {
    [vec2(1.0, 1.0), vec2(9.0, 1.0), vec2(1.0, 9.0)].map(|place| corner(place, depth))
}

pub struct Lab<'a> {
    pub gpu: &'a Gpu,
    pub samples: u32,
    /// The name under test, for a probe of an extension.
    pub extension: Option<Extension>,
    /// A post-depth extension that works, for probes of how it meets another.
    pub post_depth: Option<Extension>,
    mask_and_id: Texture,
    pub depth_stencil: Texture,
    record: Buffer,
    watcher: Watcher<'a>,
    status: Status,
    expected: Vec<String>,
    observed: Vec<String>,
}

impl<'a> Lab<'a> {
    pub fn new(gpu: &'a Gpu, samples: u32, watcher: Watcher<'a>) -> Result<Self> {
        Ok(Self {
            gpu,
            samples,
            extension: None,
            post_depth: None,
            mask_and_id: target(gpu, Format::Rg32Ui, samples)?,
            depth_stencil: target(gpu, Format::Depth24Stencil8, samples)?,
            record: gpu.storage(MOST_TRIANGLES * (SIDE * SIDE) as usize * size_of::<u32>())?,
            watcher,
            status: Status::Info,
            expected: vec![],
            observed: vec![],
        })
    }

    /// The mask of a covered pixel.
    pub fn full(&self) -> u32 {
        u32::MAX >> (32 - self.samples)
    }

    pub fn target(&self, format: Format) -> Result<Texture> {
        target(self.gpu, format, self.samples)
    }

    pub fn grid(&self) -> Grid {
        let caps = self.gpu.caps();
        let positions = caps.positions[&self.samples].clone();
        Grid { size: [SIDE; 2], subpixel_bits: caps.limits.subpixel_bits, positions }
    }

    /// A draw that covers the watched pixel, with no test and no extension. Its float output is
    /// dropped, since each target adds to a software driver's time to compile.
    pub fn pass(&self) -> Pass {
        let shader =
            Shader::new(Source::File("check/probe.vert"), Source::File("check/probe.frag"));
        let colors = [None, Some(&self.mask_and_id)];
        let targets = Targets::new(&colors, Some(&self.depth_stencil));
        let pass = Pass::new("probe", shader, targets, Work::Nothing)
            .input("uWatched", WATCHED)
            .input("Record", &self.record)
            .input("uAlpha", 1.0)
            .input("uValue", 0)
            .clear(Clear::Buffer(self.record.clone()));
        with_triangles(pass, &[cover(DEPTH)])
    }

    /// The same, with the extension under test switched on.
    pub fn extended(&self) -> Pass {
        self.extension.into_iter().fold(self.pass(), |pass, name| pass.flag(name.define()))
    }

    /// Switches alpha-to-coverage on, and gives the pass a target for its alpha.
    pub fn with_alpha(&self, mut pass: Pass, alpha: f32) -> Result<Pass> {
        pass.state.multisample.alpha_to_coverage = true;
        pass.targets.colors[0] = Some(self.target(Format::Rgba16F)?);
        Ok(pass.input("uAlpha", alpha))
    }

    /// Starts afresh, with depth 1 and this in the stencil buffer.
    pub fn clear(&mut self, stencil: u8) -> Result<()> {
        let pass = Pass::fixed("clear", self.pass().targets, Work::Nothing);
        self.run(pass.clear(Clear::Colors([0.0; 4])).clear(Clear::DepthStencil(1.0, stencil)))
    }

    /// Starts afresh with these samples hidden, and gives `pass` the test that they fail.
    pub fn hide(&mut self, occluder: Occluder, hidden: u32, mut pass: Pass) -> Result<Pass> {
        self.clear(0)?;
        let mut front = with_triangles(self.pass(), &[cover(DEPTH / 2.0)]);
        front.targets.colors.clear();
        front.label = "occluder".into();
        front.state.multisample = Multisample { mask: Some(hidden), ..Multisample::default() };
        if occluder == Occluder::Depth {
            (front.state.depth, pass.state.depth) = (Some(DepthTest::LESS), Some(DepthTest::LESS));
        } else {
            front.state.stencil = Some(StencilTest::replace(1));
            pass.state.stencil = Some(StencilTest::read_only(Compare::Equal, 0));
        }
        if hidden != 0 {
            self.run(front)?;
        }
        Ok(pass)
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

    pub fn even(&self) -> u32 {
        self.full() & 0x5555_5555
    }

    /// Shows a pass to the watcher, unless the probe has failed: the passes up to there are
    /// the ones that reproduce it.
    pub fn announce(&mut self, mut pass: Pass) -> Pass {
        if self.status != Status::Fail {
            (self.watcher)(&mut pass);
        }
        pass
    }

    pub fn run(&mut self, pass: Pass) -> Result<()> {
        let pass = self.announce(pass);
        self.gpu.run(&pass)
    }

    /// Clears, then runs.
    pub fn run_fresh(&mut self, pass: Pass) -> Result<()> {
        self.clear(0)?;
        self.run(pass)
    }

    /// Runs a pass, and gives its invocations in the watched pixel.
    pub fn draw(&mut self, pass: Pass) -> Result<Invocations> {
        /// Far more than a correct driver runs.
        const MOST: usize = 256;
        self.run(pass.flag("RECORD"))?;
        let words = self.record.read::<u32>(0..1 + 2 * MOST);
        let mut all = words[1..].as_chunks().0.to_vec();
        all.truncate(words[0] as usize);
        all.sort();
        Ok(Invocations(all))
    }

    /// Clears, then draws.
    pub fn draw_fresh(&mut self, pass: Pass) -> Result<Invocations> {
        self.clear(0)?;
        self.draw(pass)
    }

    /// What the last draw recorded under the `SIDE` macro: by triangle, row and column.
    pub fn masks_by_triangle(&self) -> Vec<u32> {
        self.record.read(0..self.record.bytes() / size_of::<u32>())
    }

    /// The mask and the triangle that each sample was last written with.
    pub fn stored(&self, rect: Rect) -> Result<Samples<[u32; 2]>> {
        self.gpu.read((&self.mask_and_id).into(), rect)
    }

    /// The triangle in each sample of the watched pixel, from 1.
    pub fn ids(&self) -> Result<Vec<u32>> {
        Ok(self.stored(WATCHED)?.map(|[_, id]| id).values)
    }

    /// The samples whose colour the probe's draw wrote.
    pub fn written(&self) -> Result<Hex> {
        Ok(mask_of(self.ids()?.iter().map(|&id| id != 0)))
    }

    /// The samples that hold the depth of the probe's draw.
    pub fn depth_written(&self) -> Result<Hex> {
        let depths = self.gpu.read_depth(&self.depth_stencil, WATCHED)?.values;
        Ok(mask_of(depths.iter().map(|depth| (depth - DEPTH).abs() < 0.001)))
    }

    pub fn stencils(&self) -> Result<Vec<u8>> {
        Ok(self.gpu.read_stencil(&self.depth_stencil, WATCHED)?.values)
    }

    /// Records something that the specification requires.
    pub fn expect(&mut self, what: impl Display, expected: impl Display, observed: impl Display) {
        let (expected, observed) = (expected.to_string(), observed.to_string());
        let agrees = expected == observed && self.status != Status::Fail;
        self.status = if agrees { Status::Pass } else { Status::Fail };
        self.expected.push(format!("{what}: {expected}"));
        self.note(what, observed);
    }

    /// Records something that it leaves open.
    pub fn note(&mut self, what: impl Display, observed: impl Display) {
        self.observed.push(format!("{what}: {observed}"));
    }

    pub fn finish(self) -> Case {
        let expected = match self.status {
            Status::Info => "anything".into(),
            _ => self.expected.join("; "),
        };
        let (samples, status) = (self.samples, self.status);
        Case { samples, status, expected, observed: self.observed.join("; ") }
    }
}

fn target(gpu: &Gpu, format: Format, samples: u32) -> Result<Texture> {
    gpu.target(TextureDesc::target(format, [SIDE; 2], samples))
}

fn mask_of(bits: impl Iterator<Item = bool>) -> Hex {
    Hex(bits.enumerate().map(|(sample, set)| u32::from(set) << sample).sum())
}
