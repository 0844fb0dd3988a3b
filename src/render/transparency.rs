//! The transparency view: glass over a forward-shaded scene, blended four ways.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::build::{Build, Colors, Drawn, SHADES, Tally};
use super::display::{Heat, Listing, Show, swatch};
use super::forward::{self, BEHIND_OPAQUE};
use super::stats::Count;
use super::surfaces::Surfaces;
use super::{Detail, Draws, Feature, Frame, Replay, Result, Stage, heatmaps, palette};
use crate::gpu::{Blend, Buffer, Clear, Format, Pass, Shader, State, Targets, Texture, Work};
use crate::settings::{Oit, Tests, TransparencyShow};

/// The layers of one sample that are sorted. Those behind them are averaged.
const MAX_LAYERS: u32 = 64;
/// `Node` in `transparency/nodes.glsl`, and also the header before the first.
const NODE_BYTES: u64 = 32;

pub const LAYERS: Tally =
    Tally { uniform: "uLayers", key: "glass_fragments", label: "Transparent fragments" };
const MASK_BITS: Tally =
    Tally { uniform: "uMaskBits", key: "mask_bits", label: "Samples in the nodes' masks" };

/// A frame's linked lists.
pub struct Lists {
    heads: Texture,
    nodes: Buffer,
    /// For each pixel.
    count: u32,
    /// 1 where a sample has too many layers to sort, and 2 where the pool ran out.
    overflow: Texture,
}

/// The scene's glass, and what it is laid over.
struct Glass {
    draws: Rc<Draws>,
    opaque: Texture,
    surfaces: Surfaces,
}

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let (own, scene) = (&build.settings.transparency, build.scene);
    if own.show == TransparencyShow::Layers {
        build.insist_on_counts();
    }
    if !scene.has_glass() {
        build.note("This scene has no blended material. The built-in scene `glass` has.");
    }
    let (surfaces, opaque) = forward::opaque(build, false)?;
    let draws =
        scene.draws(build.gpu, scene.items().filter(|item| scene.is_glass(item)).collect())?;
    let glass = Glass { draws, opaque, surfaces };

    // First, because unsorted blending paints over the opaque colour.
    let wants_reference = own.show == TransparencyShow::Difference;
    let reference = wants_reference
        .then(|| build.aside(|build| glass.by(build, Oit::PerSampleList)))
        .transpose()?;
    let colors = glass.by(build, own.method)?;
    let show = match (reference, &build.lists) {
        (Some(reference), _) => {
            let values = build.difference(&colors.resolved, &reference.resolved)?;
            Show::Heat(heatmaps::of_difference("Difference from per-sample lists", &values))
        }
        _ if own.show == TransparencyShow::Layers => {
            Show::Heat(Heat::of_counts("Transparent fragments", &build.tallied(LAYERS), 0, 12))
        }
        (None, Some(lists)) if own.mark_overflow => Show::Heat(overflow_heat(&lists.overflow)),
        _ => Show::Lit,
    };
    Ok(Drawn { surfaces: glass.surfaces, colors, show })
}

fn overflow_heat(overflow: &Texture) -> Heat {
    let swatches = vec![
        swatch(0, None, "exact"),
        swatch(1, palette::YELLOW, format!("over {MAX_LAYERS} layers: the rest are averaged")),
        swatch(2, palette::MAGENTA, "out of nodes: weighted blending"),
    ];
    let heat = Heat::new("Overflow", overflow, swatches).listing(Listing::Exceptions);
    Heat { backdrop: glam::Vec2::ONE, defines: vec![("HATCHED", 1)], ..heat }
}

impl Glass {
    fn by(&self, build: &mut Build, method: Oit) -> Result<Colors> {
        match method {
            Oit::Unsorted => {
                forward::blend_glass(build, &self.draws, &self.opaque, &self.surfaces)?;
                build.box_resolve(&self.opaque)
            }
            Oit::Weighted => {
                let sums = self.accumulate(build, Replay::Glass(self.draws.clone()))?;
                self.composite(build, "transparency/composite_weighted.frag", sums)
            }
            Oit::List => self.lists(build, false),
            Oit::PerSampleList => self.lists(build, true),
        }
    }

    /// Sums the glass for weighted blending, and gives a function that hands the sums to a pass.
    fn accumulate(
        &self,
        build: &mut Build,
        replay: Replay,
    ) -> Result<impl Fn(Pass) -> Pass + use<>> {
        let (colors, weights) =
            (build.per_sample(Format::Rgba16F)?, build.per_sample(Format::R16F)?);
        let targets =
            Targets::new(&[Some(&colors), Some(&weights)], Some(&self.surfaces.depth_stencil));
        let mut pass = build
            .scene_pass("weigh glass", "transparency/accumulate.frag", &self.draws, targets)
            .flag("EARLY_TESTS")
            .state(State { blend: Some(Blend::AddAndDim), ..State::with_depth(BEHIND_OPAQUE) })
            .clear(Clear::Colors([0.0, 0.0, 0.0, 1.0]));
        // As the lists' fallback, it would count their fragments a second time.
        if !matches!(replay, Replay::No) {
            pass = build.counting(pass, &[SHADES, LAYERS])?;
        }
        build.run_step(Stage::Transparency, pass, replay)?;
        Ok(move |pass: Pass| pass.input("uAccumulated", &colors).input("uWeights", &weights))
    }

    fn composite(
        &self,
        build: &mut Build,
        fragment: &'static str,
        adjust: impl FnOnce(Pass) -> Pass,
    ) -> Result<Colors> {
        let emitter = build.emitter(false)?;
        let pass = build
            .screen_pass("composite glass", fragment, Targets::color(&emitter.resolved))
            .input("uOpaque", &self.opaque);
        build.run(Stage::Transparency, emitter.attach(adjust(pass)))?;
        build.emitted(emitter)
    }

    fn lists(&self, build: &mut Build, per_sample: bool) -> Result<Colors> {
        let count = if per_sample { build.plan.samples } else { 1 };
        let (heads, dropped) =
            (build.layered(Format::R32Ui, count)?, build.per_pixel(Format::R32Ui)?);
        let append = self
            .append_pass(build, per_sample)
            .input("uHeads", &heads)
            .input("uDropped", &dropped)
            .clear(Clear::Image(heads.clone()))
            .clear(Clear::Image(dropped.clone()));
        let Pool { nodes, wanted, capacity } = self.fill_pool(build, append)?;
        let fallback =
            (wanted > capacity).then(|| self.accumulate(build, Replay::No)).transpose()?;

        let overflow = build.per_pixel(Format::R32Ui)?;
        let colors = self.composite(build, "transparency/composite.frag", |pass| {
            let pass = fallback.iter().fold(pass, |pass, sums| sums(pass).flag("OUT_OF_NODES"));
            pass.flag_if("PER_SAMPLE", per_sample)
                .define("MAX_LAYERS", MAX_LAYERS)
                .input("uHeads", &heads)
                .input("Nodes", &nodes)
                .input("uDroppedCounts", &dropped)
                .input("uOverflow", &overflow)
                .clear(Clear::Image(overflow.clone()))
        })?;

        let stored = u64::from(wanted.min(capacity));
        build.counts.add("nodes", "Nodes", Count::Known(stored));
        build.counts.add("node_bytes", "Bytes in nodes", Count::Known(stored * NODE_BYTES));
        if build.detail > Detail::Bare {
            let saved = Count::Excess(build.tallied(MASK_BITS), build.tallied(LAYERS));
            build.counts.add("nodes_saved", "Nodes saved by masks", saved);
        }
        build.counts.add(
            "overflow_pixels",
            "Pixels that overflowed",
            Count::AtLeast(overflow.clone(), 1),
        );
        if wanted > capacity {
            build.note(format!(
                "{wanted} nodes are wanted and the budget holds {capacity}; pixels that ran out use weighted blending."
            ));
        }
        build.lists = Some(Lists { heads, nodes, count, overflow });
        Ok(colors)
    }

    fn append_pass(&self, build: &mut Build, per_sample: bool) -> Pass {
        let depth = &self.surfaces.depth_stencil;
        let otherwise =
            if build.settings.transparency.early_tests { Tests::Early } else { Tests::Late };
        // The reference leans on nothing but early tests, which it runs for each sample.
        let tests = if per_sample { Tests::Early } else { build.tests_or(otherwise) };
        let trims = tests == Tests::PostDepth && build.emulates_masks();
        if trims {
            build.emulate(Feature::PostDepth);
        }
        let pass = build
            .scene_pass(
                "store glass",
                "transparency/append.frag",
                &self.draws,
                Targets::new(&[], Some(depth)),
            )
            .flag_if("PER_SAMPLE", per_sample)
            .flag_if("SHADE_AT_CENTRE", per_sample)
            .flag_if("TRIM_MASK", trims)
            .input("uOpaqueDepth", depth)
            .state(State::with_depth(BEHIND_OPAQUE));
        build.with_tests(pass, tests)
    }

    /// Runs `append` with a pool of last frame's size, and again with a larger one if need be.
    fn fill_pool(&self, build: &mut Build, append: Pass) -> Result<Pool> {
        let budget =
            (f64::from(build.settings.transparency.budget_mib) * f64::from(1 << 20)) as u64;
        let most = (budget.min(build.plan.caps.limits.storage_block_bytes) / NODE_BYTES - 1) as u32;
        // In steps, so that a moving camera reuses its buffer.
        let room_for = |nodes: u32| {
            nodes
                .saturating_add(nodes / 8)
                .max(1)
                .div_ceil(1 << 18)
                .saturating_mul(1 << 18)
                .min(most)
        };
        let mut capacity = room_for(build.renderer.nodes_needed.get());
        loop {
            let nodes =
                build.gpu.pooled_storage((NODE_BYTES * (u64::from(capacity) + 1)) as usize)?;
            let pass = (append.clone().input("Nodes", &nodes).input("uCapacity", capacity))
                .clear(Clear::Counters(nodes.clone(), NODE_BYTES as usize));
            let pass = build.counting(pass, &[SHADES, LAYERS, MASK_BITS])?;
            build.run_step(Stage::Transparency, pass, Replay::Glass(self.draws.clone()))?;
            let wanted = nodes.read::<u32>(0..1)[0];
            build.renderer.nodes_needed.set(wanted);
            if wanted <= capacity || capacity == most {
                return Ok(Pool { nodes, wanted, capacity });
            }
            build.take_back()?;
            capacity = room_for(wanted);
        }
    }
}

struct Pool {
    nodes: Buffer,
    wanted: u32,
    capacity: u32,
}

/// One of a pixel's list nodes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Node {
    /// Linear and premultiplied.
    pub color: [f32; 4],
    /// At the pixel's centre; in a per-sample list, at the sample.
    pub depth: f32,
    pub mask: u32,
    pub triangle: u32,
    #[serde(skip)]
    padding: u32,
}

impl Frame {
    /// A pixel's nodes, nearest first, and how many more there are than are listed.
    pub fn nodes_at(&self, pixel: [u32; 2]) -> Result<(Vec<Node>, u32)> {
        const MOST: usize = 1024;
        const HEADER_WORDS: usize = 4;
        let Some(lists) = &self.lists else { return Ok((vec![], 0)) };
        let words = HEADER_WORDS + MOST * size_of::<Node>() / 4;
        let listing = self.gpu.buffer(&vec![0u32; words])?;
        let shader =
            Shader::compute("transparency/list_nodes.comp").define("SAMPLES", self.plan.samples);
        let pass = Pass::new("list nodes", shader, Targets::default(), Work::Dispatch([1, 1]))
            .input("uRect", self.rect_of(pixel)?)
            .input("uLists", lists.count as i32)
            .input("uHeads", &lists.heads)
            .input("Nodes", &lists.nodes)
            .input("Listing", &listing);
        self.gpu.run(&pass)?;
        let words = listing.read::<u32>(0..words);
        let listed = (words[0] as usize).min(MOST);
        let mut nodes = bytemuck::cast_slice::<_, Node>(&words[HEADER_WORDS..])[..listed].to_vec();
        nodes.sort_by(|a, b| a.depth.total_cmp(&b.depth).then(b.triangle.cmp(&a.triangle)));
        Ok((nodes, words[0] - listed as u32))
    }
}
