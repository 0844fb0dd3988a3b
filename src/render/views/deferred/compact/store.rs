//! The geometry passes that fill the compact G-buffer.

use std::rc::Rc;

use super::buffer::{CompactBuffer, FirstImage};
use super::room::{HEADER_BYTES, Sizes, Storage};
use crate::gpu::{Clear, Compare, DepthTest, Format, Pass, StencilTest, Targets, Work};
use crate::render::error::Result;
use crate::render::frame::{
    Count, FragmentStage, GeometryPass, Keep, Prepass, RasterRules, Rate, Recorder, Replay, Stage,
    Surfaces,
};
use crate::render::plan::{Feature, Support};
use crate::render::scene::{Draws, Item, cutoff};
use crate::render::stages::{solids, surfaces};
use crate::render::views::deferred::gbuffer::{PACKED_MASK_BITS, count_bytes};
use crate::scene::animation::Moment;
use crate::settings::{AlphaRule, ResolveFilter, Tests};

const EQUAL: DepthTest = DepthTest::read_only(Compare::Equal);

/// `keep` asks for multisampled attachments as well, for the lab to look at. This must be the first
/// thing in its recording, which starts afresh if a list turns out to be too short.
pub fn draw(frame: &mut Recorder, keep: Keep) -> Result<(CompactBuffer, Surfaces)> {
    let native = frame.plan.post_depth.native().is_some();
    let resolves_by_masks = frame.settings.resolve.filter == ResolveFilter::MaskedBox;
    let keep = Keep { mask: keep.mask || resolves_by_masks, ..keep };
    let mut room = Sizes::guess(frame, native && frame.scene.solid(frame.gpu)?.has_cutouts());
    let (buffer, surfaces, wanted) = loop {
        let first = FirstImage::new(frame, frame.plan.samples > PACKED_MASK_BITS)?;
        let buffer = CompactBuffer { first, storage: Storage::new(frame, room.clone())? };
        let triangles = (!native).then_some(Format::R32Ui);
        let surfaces = surfaces::cleared(frame, triangles, keep, None)?;
        clear(frame, &buffer)?;
        match native {
            true => by_coverage(frame, &buffer, &surfaces)?,
            false => by_triangles(frame, &buffer, &surfaces)?,
        }
        let wanted = buffer.storage.wanted();
        match room.refit(frame, &wanted)? {
            None => break (buffer, surfaces, wanted),
            Some(better) => (room, *frame) = (better, frame.another(frame.detail)),
        }
    };

    if !native {
        frame.emulate(Feature::PostDepth);
    }
    if frame.plan.post_depth == Support::Off {
        frame.note(
            "Compact lighting cannot work from raster masks, so with post-depth coverage off it \
             works the masks out from each sample's triangle.",
        );
    }
    let attached = surfaces.color.iter().chain(surfaces.mask.iter().filter(|_| resolves_by_masks));
    let attached: u64 = attached.map(|texture| texture.desc().bytes()).sum();
    count_bytes(frame, buffer.first.bytes() + buffer.storage.bytes() + attached);
    let in_use = Count::Known(wanted.listed() * room.entry_bytes());
    frame.counts.add("list_bytes", "Bytes in use in the lists", in_use);
    frame.findings.put(buffer.clone());
    Ok((buffer, surfaces))
}

fn clear(frame: &mut Recorder, CompactBuffer { first, storage }: &CompactBuffer) -> Result<()> {
    let mut pass = Pass::fixed("clear the compact G-buffer", first.targets(), Work::Nothing)
        .clear(Clear::Colors([0.0; 4]))
        .clear(Clear::Counters(storage.extras.clone(), HEADER_BYTES * storage.room.lists.len()));
    pass.clears.extend(storage.ties.iter().map(|ties| Clear::Counters(ties.clone(), ties.bytes())));
    frame.run(Stage::Geometry, pass)
}

/// Some of the scene's solid draws: all opaque or all cut out, and shaded at one rate.
#[derive(Clone)]
struct DrawGroup {
    draws: Rc<Draws>,
    tagged: bool,
}

/// The cached draw groups of one pose, for frames in which no material is tagged.
struct UsualParts(Vec<DrawGroup>, Moment);

fn parts(frame: &mut Recorder) -> Result<Vec<DrawGroup>> {
    let (gpu, scene, solid) = (frame.gpu, frame.scene.clone(), frame.scene.solid(frame.gpu)?);
    let is_cutout = |item: &Item| {
        cutoff(scene.scene.material_of(&scene.scene.instances[item.instance as usize])).is_some()
    };
    let split = |items: &[Item], tagged| -> Result<Vec<DrawGroup>> {
        let kinds: (Vec<_>, Vec<_>) = items.iter().cloned().partition(is_cutout);
        let draws = |items: Vec<_>| match items.len() == solid.items.len() {
            true => Ok(solid.clone()),
            false => scene.draws(gpu, items),
        };
        let present = [kinds.0, kinds.1].into_iter().filter(|items| !items.is_empty());
        present.map(|items| Ok(DrawGroup { draws: draws(items)?, tagged })).collect()
    };
    if let Some([others, tagged]) = solids::by_need(frame, &frame.settings.raster, &solid.items) {
        return Ok([split(&others, false)?, split(&tagged, true)?].concat());
    }
    let usual = match frame.stock.memory.get::<UsualParts>().filter(|kept| kept.1 == scene.moment) {
        Some(known) => known,
        None => {
            frame.stock.memory.put(UsualParts(split(&solid.items, false)?, scene.moment.clone()))
        }
    };
    Ok(usual.0.clone())
}

/// A pass for each [`DrawGroup`], under `GL_EQUAL` and the user's raster rules.
fn storing(
    frame: &mut Recorder,
    CompactBuffer { first, storage }: &CompactBuffer,
    surfaces: &Surfaces,
) -> Result<Vec<GeometryPass>> {
    let surfaces = Surfaces { color: None, ..surfaces.clone() };
    let all = solids::pass(frame, &frame.settings.raster, "", "compact/store.frag", &surfaces)?
        .flag_if("WIDE_MASKS", first.has_wide_masks())
        .input("uFirst", &first.entries)
        .input("uFirstMask", &first.masks)
        .input("Extras", &storage.extras)
        .input("Starts", &storage.starts);
    let pass = |DrawGroup { draws, tagged }| {
        let cutouts = draws.has_cutouts();
        let kind = if cutouts { "cut-outs" } else { "fragments" };
        let rate = if tagged { Rate::Sample } else { all.raster.rate };
        GeometryPass {
            label: format!("store {kind}{}", if tagged { ", tagged" } else { "" }),
            draws,
            raster: RasterRules { rate, ..all.raster },
            depth: Some(EQUAL),
            prepass: Prepass::None,
            alpha: if cutouts { all.alpha } else { AlphaRule::Test },
            prepass_alpha: all.prepass_alpha.clone().filter(|_| cutouts),
            ..all.clone()
        }
    };
    Ok(parts(frame)?.into_iter().map(pass).collect())
}

fn by_coverage(frame: &mut Recorder, buffer: &CompactBuffer, surfaces: &Surfaces) -> Result<()> {
    let (cutouts, opaque): (Vec<_>, Vec<_>) =
        storing(frame, buffer, surfaces)?.into_iter().partition(|pass| pass.draws.has_cutouts());
    for pass in &opaque {
        let prepass = GeometryPass { depth: Some(DepthTest::LESS), ..pass.depth_alone() };
        frame.run_geometry(Stage::Geometry, prepass, Replay::Prepass)?;
    }
    if let Some((ties, room)) = buffer.storage.ties.as_ref().zip(buffer.storage.room.ties) {
        let with_ties = |pass: GeometryPass| pass.input("Ties", ties).input("uTieRoom", room);
        store_cutouts(frame, cutouts.into_iter().map(with_ties).collect())?;
    }
    let stencil = Some(StencilTest::counting(Compare::Equal));
    opaque.into_iter().try_for_each(|pass| surfaces::draw(frame, GeometryPass { stencil, ..pass }))
}

fn store_cutouts(frame: &mut Recorder, passes: Vec<GeometryPass>) -> Result<()> {
    let over = |count| StencilTest::read_only(Compare::Less, count);
    for pass in &passes {
        let prepass = GeometryPass {
            label: "depth pre-pass of cut-outs".into(),
            depth: Some(DepthTest { compare: Compare::LessEqual, write: true }),
            stencil: Some(StencilTest::counting(Compare::Always)),
            ..pass.depth_alone()
        };
        frame.run_geometry(Stage::Geometry, prepass, Replay::Prepass)?;
    }
    // Under alpha-to-coverage, a fragment can pass `GL_EQUAL` at a sample whose stencil count it
    // did not raise, so even a count of 1 may be a tie.
    let covers = passes.iter().any(|pass| pass.alpha.uses_coverage());
    for pass in &passes {
        let keep = GeometryPass {
            label: "keep cut-outs that may tie".into(),
            fragment: FragmentStage::Lab("compact/keep_ties.frag"),
            stencil: Some(over(if covers { 0 } else { 1 })),
            keep: Keep::default(),
            targets: Targets::new(&[], pass.targets.depth_stencil.as_ref()),
            ..pass.clone()
        };
        frame.run_geometry(Stage::Geometry, keep, |_| Replay::No)?;
    }
    passes.into_iter().try_for_each(|pass| {
        let pass = GeometryPass { stencil: covers.then_some(over(0)), ..pass };
        surfaces::draw(frame, pass.flag_if("TIES", true))
    })
}

/// Without post-depth coverage: a fragment's mask is the samples that hold its triangle.
fn by_triangles(frame: &mut Recorder, buffer: &CompactBuffer, surfaces: &Surfaces) -> Result<()> {
    let bare = Surfaces { mask: None, owner: None, ..surfaces.clone() };
    let prepass = solids::pass(
        frame,
        &frame.settings.raster,
        "pre-pass of triangles",
        "compact/owners.frag",
        &bare,
    )?;
    solids::draw(frame, &frame.settings.raster, GeometryPass { tests: Tests::Early, ..prepass })?;
    // In another recording, or its notes on tags would be given twice.
    for pass in storing(&mut frame.another(frame.detail), buffer, surfaces)? {
        let pass = GeometryPass { tests: Tests::Early, ..pass }
            .flag_if("FROM_OWNERS", true)
            .input("uTriangles", surfaces.color());
        frame.run_geometry(Stage::Geometry, pass, |_| Replay::No)?;
    }
    Ok(())
}
