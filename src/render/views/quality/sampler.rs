//! The frames that supersample a picture. Each is the subject with one sample a pixel, shifted in clip
//! space to another point of a lattice.

use std::cell::Cell;

use glam::Vec2;

use crate::gpu::{
    Clear, Compare, DepthTest, Format, Pass, Rect, Samples, State, Targets, Texture, TextureDesc,
};
use crate::render::error::Result;
use crate::render::frame::{Detail, Recorder, Settled};
use crate::render::plan::{Footprint, Plan};
use crate::scene::{Scene, Topology};
use crate::settings::{
    Coverage, Materials, Minification, Quality, Resolve, ResolveFilter, Settings, View, scored,
};

/// Told how many frames are done, and of how many at most. It may stop the work with an error.
pub type OnFrame<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

/// The settings of the picture that is scored. Of a capture, that is what the program presented, unless
/// a pass is chosen.
pub fn picture(settings: &Settings, scene: &Scene) -> Settings {
    let mut picture = scored(settings);
    let presents = scene.capture.as_ref().is_some_and(|own| own.frame.presented.is_some());
    picture.capture.presented |= presents && picture.capture.pass.is_none();
    picture
}

/// The settings of the truth: `scored`, with every choice of sampling or filtering reset.
pub fn content(scored: &Settings, scene: &Scene) -> Settings {
    let Materials { normal_maps, occlusion_maps, .. } = scored.materials;
    // The samples do the filtering: a mipmap would blur the truth, and thin its cut-outs. But a
    // program's mipmaps may hold anything, such as the blurs of an environment.
    let minification =
        if scene.capture.is_some() { Minification::File } else { Minification::NoMipmaps };
    let plain = Settings::default();
    Settings {
        view: if scored.view == View::Shader { View::Shader } else { View::Shaded },
        samples: 1,
        materials: Materials { normal_maps, occlusion_maps, minification, ..plain.materials },
        quality: Quality { samples: scored.quality.samples, ..plain.quality },
        // With one sample, a resolve is a copy, and this is the quickest.
        resolve: Resolve { filter: ResolveFilter::Hardware, ..plain.resolve },
        raster: plain.raster,
        // A user's shader may rely on alpha-to-coverage alone for its cut-outs, so that setting stays.
        coverage: Coverage { alpha: scored.coverage.alpha, ..plain.coverage },
        post: plain.post,
        deferred: plain.deferred,
        visibility: plain.visibility,
        ..scored.clone()
    }
}

pub struct Sampler<'a> {
    of: &'a Recorder<'a>,
    settings: Settings,
    plan: Plan,
    /// Moves every frame, in pixels.
    shift: Vec2,
    /// Each frame has this many pixels across one of the picture's.
    pub grid: u32,
    /// See [`Recorder::settled`]: at the picture's size and, if that is another, at the frames'.
    settled: Vec<Texture>,
    /// Round the wanted pixels, at the picture's size.
    wanted: Cell<Rect>,
    drawn: Cell<u32>,
}

impl<'a> Sampler<'a> {
    /// `settings` are from [`content`]. Call [`Self::want`] before the first frame.
    pub fn new(
        of: &'a Recorder<'a>,
        mut settings: Settings,
        shift: Vec2,
        grid: u32,
    ) -> Result<Self> {
        let size = of.plan.size.map(|side| grid * side);
        settings.size = Some(size);
        let plan = Plan::new(&settings, &of.plan.caps, Footprint { per_sample: 0, per_pixel: 0 })?;
        let mut settled = vec![of.per_pixel(Format::Depth24Stencil8)?];
        if grid > 1 {
            settled.push(of.gpu.target(TextureDesc::target(Format::Depth24Stencil8, size, 1))?);
        }
        let wanted = Rect::whole(of.plan.size).into();
        Ok(Self { of, settings, plan, shift, grid, settled, wanted, drawn: Cell::new(0) })
    }

    /// The largest `grid` whose square divides `batch`, and whose frames fit. A frame `grid` times as wide
    /// gives many samples for one draw of the geometry. It is 1 except for the lab's materials on triangles,
    /// since a user's shader, a program's mipmaps and a line's width all depend on the pixel's size.
    pub fn finest_grid(of: &Recorder, settings: &Settings, batch: u32) -> u32 {
        const MOST_PIXELS: u64 = 1 << 22;
        const BYTES_A_PIXEL: u64 = 16;
        let is_ours = settings.view == View::Shaded
            && !of.is_captured()
            && of.scene.scene.meshes.iter().all(|mesh| mesh.topology == Topology::Triangles);
        let (plan, [width, height]) = (&of.plan, of.plan.size);
        let spare = (u64::from(plan.budget_mib) << 20)
            .saturating_sub(plan.footprint.bytes(plan.size, plan.samples));
        let fits = |&grid: &u32| {
            batch.is_multiple_of(grid * grid)
                && grid * width.max(height) <= plan.caps.limits.size
                && u64::from(grid * width) * u64::from(grid * height)
                    <= MOST_PIXELS.min(spare / BYTES_A_PIXEL)
        };
        [4, 2].into_iter().find(|grid| is_ours && fits(grid)).unwrap_or(1)
    }

    /// From now on, only the pixels that are not 0 are sampled.
    pub fn want(&self, pixels: &Samples<u32>) -> Result<()> {
        let wanted = self.of.gpu.upload_integers(pixels)?;
        self.wanted.set(pixels.bounds(0));
        for (settled, grid) in self.settled.iter().zip([1, self.grid as i32]) {
            let targets = Targets::new(&[], Some(settled));
            let pass = (self.of.screen_pass("settle", "quality/settle.frag", targets))
                .input("uWanted", &wanted)
                .input("uGrid", grid)
                .clear(Clear::DepthStencil(1.0, 0))
                .state(State::with_depth(DepthTest { compare: Compare::Always, write: true }));
            self.of.gpu.run(&pass)?;
        }
        Ok(())
    }

    /// A screen pass, over the wanted pixels alone.
    pub fn only_wanted(&self, mut pass: Pass) -> Pass {
        pass.targets.depth_stencil = Some(self.settled[0].clone());
        pass.state.depth = Some(DepthTest::read_only(Compare::LessEqual));
        pass
    }

    /// An empty recording of the frame that samples this point of each pixel. Drop it before the
    /// next, which reuses its targets.
    pub fn frame(&self, point: Vec2) -> Result<Recorder<'_>> {
        /// Keeps the driver's queue short, so that progress is true and a cancel is prompt.
        const SAMPLES_QUEUED: u32 = 8;
        if self.drawn.replace(self.drawn.get() + self.grid.pow(2)).is_multiple_of(SAMPLES_QUEUED) {
            self.of.gpu.finish();
            self.of.gpu.check()?;
        }
        // Several samples each sweep their own part of the pixel.
        let shift =
            self.shift * self.grid as f32 + (0.5 - point) / (self.plan.samples as f32).sqrt();
        let plan = self.plan.clone();
        let mut frame = Recorder::new(self.of.stock, &self.settings, plan, Detail::Bare, shift);
        let Rect { x, y, width, height } = self.wanted.get();
        let [x, y, width, height] = [x, y, width, height].map(|n| n * self.grid);
        let wanted = Rect { x, y, width, height };
        let depth = self.settled.last().filter(|_| self.plan.samples == 1);
        frame.settled = depth.map(|depth| Settled { depth: depth.clone(), wanted });
        Ok(frame)
    }
}

/// An extensible rank-1 lattice (Hickernell, Hong, L'Ecuyer and Lemieux, 2000): its first 2^k points
/// are a whole lattice, so a pixel can stop at any of those counts.
pub fn point(number: u32, most: u32) -> Vec2 {
    /// Of the odd steps below 512, this gave random edges the least error from 16 to 512 points.
    const STEP: u32 = 165;
    // The lattice is offset by about a third, which is never near a cell's side however often the
    // cells are halved. `start` is the middle of the smallest cell that holds a third.
    let half_cell = (1 << 31) / most.next_power_of_two();
    let start = (u32::MAX / 3) & !(half_cell - 1) | half_cell;
    let across = number.reverse_bits();
    let place = |turns: u32| turns.wrapping_add(start) as f32 / u32::MAX as f32;
    Vec2::new(place(across), place(across.wrapping_mul(STEP)))
}

#[test]
fn each_power_of_two_has_one_point_in_each_row_and_column() {
    for count in (0..10).map(|power| 1 << power) {
        for axis in [0, 1] {
            let cell = |number| (point(number, 512)[axis] * count as f32) as u32;
            let mut cells: Vec<_> = (0..count).map(cell).collect();
            cells.sort_unstable();
            assert!(cells.into_iter().eq(0..count), "{count}");
        }
    }
}
