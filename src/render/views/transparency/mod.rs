//! The transparency view: glass over a forward-shaded scene, blended four ways.

mod layers;
mod listing;
mod lists;

pub use listing::{Node, nodes_at};

use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Drawn, Heat, RasterRules, Recorder, Show};
use crate::render::plan::Footprint;
use crate::render::reads::Reads;
use crate::render::stages::glass::{self, LAYERS};
use crate::render::stages::{forward, heatmaps, lights, measure, resolve, solids};
use crate::settings::{Oit, Settings, TransparencyShow, key, keys};
use layers::Glass;
use lists::Lists;

/// Without the node pools, which have a budget of their own.
pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 64, per_pixel: 128 }
}

pub fn reads(reads: &mut Reads) {
    let (own, post_depth) = (&reads.settings.transparency, reads.settings.post_depth);
    reads.always(keys![lights, exposure, transparency]);
    solids::reads(reads);
    let listed = matches!(own.method, Oit::List | Oit::PerSampleList);
    let pooled = listed || own.show == TransparencyShow::Difference;
    reads.only_if(pooled, keys![transparency.budget_mib], "this method keeps no lists");
    reads.only_if(listed, keys![transparency.mark_overflow], "this method keeps no lists");
    reads.only_for(
        own.show,
        &[TransparencyShow::Lit],
        key!(transparency.show),
        keys![transparency.mark_overflow],
    );
    let tests = keys![post_depth, transparency.early_tests];
    reads.only_for(own.method, &[Oit::List], key!(transparency.method), tests);
    reads.only_if(!post_depth, keys![transparency.early_tests], "post-depth coverage implies it");
    let keys = keys![transparency.method, transparency.budget_mib, transparency.mark_overflow];
    reads.only_if(reads.has_glass(), &[keys, tests].concat(), "the scene has no blended material");
}

/// A frame that outgrows its pool of nodes is drawn again, with a larger one.
pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    if frame.settings.transparency.show == TransparencyShow::Layers {
        frame.insist_on_counts();
    }
    if !frame.scene.has_glass() {
        frame.note("This scene has no blended material. The built-in scene `glass` has.");
    }
    if solids::rules(&frame.settings.raster, frame.plan.samples) != RasterRules::default() {
        frame.note("`raster` rules the solids; glass is shaded as its method says.");
    }
    loop {
        let mut attempt = frame.another(frame.detail);
        if let Some(drawn) = draw_if_it_fits(&mut attempt)? {
            *frame = attempt;
            return Ok(drawn);
        }
    }
}

fn draw_if_it_fits(frame: &mut Recorder) -> Result<Option<Drawn>> {
    let (own, scene) = (&frame.settings.transparency, frame.scene.clone());
    lights::switch_on(frame, frame.settings.into())?;
    let (surfaces, opaque) = forward::opaque(frame, &frame.settings.raster, false)?;
    let draws =
        scene.draws(frame.gpu, scene.items().filter(|item| scene.is_glass(item)).collect())?;
    let glass = Glass { draws, opaque, surfaces };

    // First, because unsorted blending paints over the opaque colour.
    let mut reference = None;
    while own.show == TransparencyShow::Difference && reference.is_none() {
        let mut other = frame.another(Detail::Bare);
        reference = blend(&mut other, &glass, Oit::PerSampleList)?;
        if reference.is_some() {
            frame.compared_with(other);
        }
    }
    let Some(colors) = blend(frame, &glass, own.method)? else { return Ok(None) };
    let show = match (reference, frame.findings.get::<Lists>()) {
        (Some(reference), _) => {
            let values = measure::difference(frame, &colors.resolved, &reference.resolved)?;
            Show::Heat(heatmaps::of_difference("Difference from per-sample lists", &values))
        }
        _ if own.show == TransparencyShow::Layers => {
            Show::Heat(Heat::of_counts("Transparent fragments", &frame.tallied(LAYERS), 0, 12))
        }
        (None, Some(lists)) if own.mark_overflow => Show::Heat(lists.overflow_heat()),
        _ => Show::Lit,
    };
    Ok(Some(Drawn { surfaces: glass.surfaces, colors, show }))
}

/// Nothing, if the pool of nodes was too small and will be larger next time.
fn blend(frame: &mut Recorder, glass: &Glass, method: Oit) -> Result<Option<Colors>> {
    match method {
        Oit::Unsorted => {
            glass::blend(
                frame,
                &glass.draws,
                RasterRules::default(),
                &glass.opaque,
                &glass.surfaces,
            )?;
            resolve::plain(frame, &glass.opaque).map(Some)
        }
        Oit::Weighted => {
            let sums = glass.accumulate(frame, false)?;
            glass.composite(frame, "transparency/composite_weighted.frag", sums).map(Some)
        }
        Oit::List => lists::blend(frame, glass, false),
        Oit::PerSampleList => lists::blend(frame, glass, true),
    }
}
