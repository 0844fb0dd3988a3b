//! Linked lists of glass fragments, and the pool that their nodes come from.

use std::cell::Cell;

use super::layers::Glass;
use crate::gpu::{Buffer, Clear, Format, Rect, Samples, Targets, Texture};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{
    Colors, Count, Detail, GeometryPass, Heat, Listing, RasterRules, Rate, Recorder, Replay,
    SHADES, Stage, Tally, palette, swatch,
};
use crate::render::plan::Feature;
use crate::render::stages::glass::{self, LAYERS};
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
    /// How many lists each pixel has: one, or one for each sample.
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

/// Blends the glass through linked lists. `None` if the pool of nodes was too small: call it again.
pub fn blend(frame: &mut Recorder, glass: &Glass, per_sample: bool) -> Result<Option<Colors>> {
    let count = if per_sample { frame.plan.samples } else { 1 };
    let (heads, dropped) = (frame.layered(Format::R32Ui, count)?, frame.per_pixel(Format::R32Ui)?);
    let append = append_pass(frame, glass, per_sample)
        .input("uHeads", &heads)
        .input("uDropped", &dropped)
        .clear(Clear::Image(heads.clone()))
        .clear(Clear::Image(dropped.clone()));
    let Some(NodePool { nodes, wanted, stored, capacity }) = fill_pool(frame, append)? else {
        return Ok(None);
    };
    let fallback = (wanted > capacity).then(|| glass.accumulate(frame, true)).transpose()?;

    let overflow = frame.per_pixel(Format::R32Ui)?;
    let colors = glass.composite(frame, "transparency/composite.frag", |pass| {
        let pass = fallback.iter().fold(pass, |pass, sums| sums(pass).flag("OUT_OF_NODES"));
        pass.flag_if("PER_SAMPLE", per_sample)
            .define("MAX_LAYERS", MAX_LAYERS)
            .input("uHeads", &heads)
            .input("Nodes", &nodes)
            .input("uDroppedCounts", &dropped)
            .input("uOverflow", &overflow)
            .clear(Clear::Image(overflow.clone()))
    })?;

    let stored = u64::from(stored);
    frame.counts.add("nodes", "Nodes", Count::Known(stored));
    frame.counts.add("node_bytes", "Bytes in nodes", Count::Known(stored * NODE_BYTES));
    if frame.detail > Detail::Bare {
        let saved = Count::Excess(frame.tallied(MASK_BITS), frame.tallied(LAYERS));
        frame.counts.add("nodes_saved", "Nodes saved by masks", saved);
    }
    frame.counts.add(
        "overflow_pixels",
        "Pixels that overflowed",
        Count::AtLeast(overflow.clone(), 1),
    );
    if wanted > capacity {
        frame.note(format!(
                "{wanted} nodes are wanted and the budget holds {capacity}; the pixels with the longest lists use weighted blending."
            ));
    }
    frame.findings.put(Lists { heads, nodes, count, overflow });
    Ok(Some(colors))
}

fn append_pass(frame: &mut Recorder, glass: &Glass, per_sample: bool) -> GeometryPass {
    let depth = &glass.surfaces.depth_stencil;
    let otherwise =
        if frame.settings.transparency.early_tests { Tests::Early } else { Tests::Late };
    // The per-sample lists are the reference, so they rely only on early tests, not on post-depth coverage.
    let tests = if per_sample { Tests::Early } else { frame.plan.tests_or(otherwise) };
    let trims = tests == Tests::PostDepth && frame.plan.emulates_masks();
    if trims {
        frame.emulate(Feature::PostDepth);
    }
    let targets = Targets::new(&[], Some(depth));
    let rate = if per_sample { Rate::SampleFromCentre } else { Rate::Pixel };
    let pass = GeometryPass {
        raster: RasterRules { rate, ..RasterRules::default() },
        tests,
        tallies: vec![SHADES, LAYERS, MASK_BITS],
        ..glass::pass("store glass", "transparency/append.frag", &glass.draws, targets)
    }
    .flag_if("SAMPLE_DEPTH", per_sample);
    if trims { pass.flag_if("TRIM_MASK", true).input("uOpaqueDepth", depth) } else { pass }
}

/// How many nodes the last list of each kind needed, as a guess at the next one's.
#[derive(Default)]
struct NodesNeeded([Cell<u32>; 2]);

struct NodePool {
    nodes: Buffer,
    wanted: u32,
    stored: u32,
    capacity: u32,
}

/// Runs `append` with a pool of last frame's size. Nothing, if that was too small: next time it
/// is larger or, at its budget, rationed.
fn fill_pool(frame: &mut Recorder, append: GeometryPass) -> Result<Option<NodePool>> {
    let budget = (f64::from(frame.settings.transparency.budget_mib) * f64::from(1 << 20)) as u64;
    let most = (budget.min(frame.plan.caps.limits.storage_block_bytes) / NODE_BYTES - 1) as u32;
    let kept = frame.stock.memory.of::<NodesNeeded>();
    let needed = &kept.0[usize::from(append.raster.rate != Rate::Pixel)];
    // In steps, so that a moving camera reuses its buffer.
    let roomy = needed.get().saturating_add(needed.get() / 8).max(1);
    let capacity = roomy.div_ceil(1 << 18).saturating_mul(1 << 18).min(most);
    let nodes = frame.gpu.pooled_storage((NODE_BYTES * (u64::from(capacity) + 1)) as usize)?;
    let mut pass = (append.input("Nodes", &nodes).input("uCapacity", capacity))
        .clear(Clear::Counters(nodes.clone(), NODE_BYTES as usize));
    let mut wanted = 0;
    if needed.get() > most {
        let lengths = list_lengths(frame, &pass)?;
        let read = frame.gpu.read_uint(&lengths, Rect::whole(frame.plan.size))?;
        wanted = read.values.iter().fold(0u32, |sum, &length| sum.saturating_add(length));
        if let Some((longest, place)) = last_served(&read, capacity) {
            let rationed = pass.flag_if("RATIONED", true).input("uWanted", &lengths);
            pass = rationed.input("uLongest", longest).input("uLastServed", place);
        }
    }
    frame.run_geometry(Stage::Transparency, pass, Replay::Glass)?;
    let stored = nodes.read::<u32>(0..1)[0];
    if stored > capacity && wanted > 0 {
        return Err(RenderError::Refused(
            "the driver gave the same glass other fragments when it was drawn again".into(),
        ));
    }
    let wanted = wanted.max(stored);
    needed.set(wanted);
    Ok((stored <= capacity).then_some(NodePool { nodes, wanted, stored, capacity }))
}

/// How many nodes each pixel wants: all that it drops from a pool with no room.
fn list_lengths(frame: &mut Recorder, append: &GeometryPass) -> Result<Texture> {
    let lengths = frame.per_pixel(Format::R32Ui)?;
    let pass = GeometryPass { label: "count the nodes".into(), tallies: vec![], ..append.clone() }
        .input("uCapacity", 0u32)
        .input("uDropped", &lengths)
        .clear(Clear::Image(lengths.clone()));
    frame.run_geometry(Stage::Transparency, pass, |_| Replay::No)?;
    Ok(lengths)
}

/// Which fragments get nodes from a pool that runs out is chance, so the pixels to serve are chosen
/// beforehand, shortest list first. Gives the list length and place of the last pixel served;
/// `None` if all fit.
fn last_served(lengths: &Samples<u32>, capacity: u32) -> Option<(u32, u32)> {
    let [width, height] = lengths.size;
    let places = (0..height).rev().flat_map(|y| (0..width).map(move |x| y << 16 | x));
    let mut pixels: Vec<_> =
        lengths.values.iter().copied().zip(places).filter(|p| p.0 > 0).collect();
    pixels.sort_unstable();
    let mut total = 0;
    let first_left_out = pixels.iter().position(|&(length, _)| {
        total += u64::from(length);
        total > capacity.into()
    })?;
    Some(pixels[..first_left_out].last().copied().unwrap_or_default())
}
