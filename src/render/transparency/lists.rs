//! Linked lists of glass fragments, and the pool that their nodes come from.

use super::{Glass, LAYERS};
use crate::gpu::{Buffer, Clear, Format, Pass, State, Targets, Texture};
use crate::render::build::{Build, Colors, SHADES, Tally};
use crate::render::display::{Heat, Listing, swatch};
use crate::render::forward::BEHIND_OPAQUE;
use crate::render::stats::Count;
use crate::render::{Detail, Feature, Replay, Result, Stage, palette};
use crate::settings::Tests;

/// The layers of one sample that are sorted. Those behind them are averaged.
const MAX_LAYERS: u32 = 64;
/// `Node` in `transparency/nodes.glsl`, and also the header before the first.
const NODE_BYTES: u64 = 32;

const MASK_BITS: Tally =
    Tally { uniform: "uMaskBits", key: "mask_bits", label: "Samples in the nodes' masks" };

/// A frame's linked lists.
pub struct Lists {
    pub(super) heads: Texture,
    pub(super) nodes: Buffer,
    /// For each pixel.
    pub(super) count: u32,
    /// 1 where a sample has too many layers to sort, and 2 where the pool ran out.
    overflow: Texture,
}

impl Lists {
    pub(super) fn overflow_heat(&self) -> Heat {
        let swatches = vec![
            swatch(0, None, "exact"),
            swatch(1, palette::YELLOW, format!("over {MAX_LAYERS} layers: the rest are averaged")),
            swatch(2, palette::MAGENTA, "out of nodes: weighted blending"),
        ];
        let heat = Heat::new("Overflow", &self.overflow, swatches).listing(Listing::Exceptions);
        Heat { backdrop: glam::Vec2::ONE, defines: vec![("HATCHED", 1)], ..heat }
    }
}

impl Glass {
    pub(super) fn lists(&self, build: &mut Build, per_sample: bool) -> Result<Colors> {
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
            .flag_if("SAMPLE_DEPTH", per_sample)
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
