//! The deferred view: a G-buffer that stores each fragment's mask, lit more than once only where it
//! must be. `fragments.glsl` and `compact.glsl` in `shaders/techniques` have the ideas.

mod compact;
mod gbuffer;
mod methods;
mod pictures;
mod stored;

pub use compact::{Entry, entries_at};

use crate::render::error::Result;
use crate::render::frame::{Count, Detail, Drawn, EDGE_PIXELS, Recorder};
use crate::render::plan::Footprint;
use crate::render::reads::Reads;
use crate::render::stages::{lights, resolve, solids};
use crate::settings::{DeferredShow, EdgeTest, Lighting, Settings, ShadingRate, key, keys};
use stored::Stored;

/// The compact G-buffer's lists are held against the budget as they grow.
pub fn footprint(settings: &Settings) -> Footprint {
    let own = &settings.deferred;
    let compared = matches!(own.show, DeferredShow::Difference | DeferredShow::Missed);
    match own.method() {
        Lighting::Compact if compared => Footprint { per_sample: 104, per_pixel: 128 },
        Lighting::Compact => Footprint { per_sample: 40, per_pixel: 80 },
        _ => Footprint { per_sample: 64, per_pixel: 128 },
    }
}

pub fn reads(reads: &mut Reads) {
    use DeferredShow::{Albedo, Depth, Emissive, First, Material, Normal};
    let own = &reads.settings.deferred;
    reads.always(keys![deferred, post_depth]);
    solids::reads(reads);
    resolve::reads(reads);
    let lit = !matches!(own.show, Albedo | Normal | Material | Emissive | Depth | First);
    let why_not = "it shows the G-buffer";
    reads.shown_if(lit, keys![lights, resolve.filter, resolve.width, resolve.weighting], why_not);
    reads.shown_if(
        lit,
        keys![exposure, post_depth, deferred.lighting, deferred.edge_test],
        why_not,
    );
    let thresholds = keys![deferred.depth_threshold, deferred.normal_threshold];
    let compares = [EdgeTest::Discontinuity, EdgeTest::Merged];
    reads.only_for(own.edge_test, &compares, key!(deferred.edge_test), thresholds);
    let groups =
        !matches!(own.method(), Lighting::PerSample | Lighting::PerPixel | Lighting::ResolveFirst);
    let judged =
        matches!(own.show, DeferredShow::Edges | DeferredShow::Missed | DeferredShow::Mask);
    reads.shown_if(
        groups || judged,
        keys![deferred.edge_test, post_depth],
        "this lighting has no edge test",
    );
    let compact = own.method() == Lighting::Compact;
    let why_not = "the compact G-buffer has an entry for each fragment, and needs no edge test";
    reads.only_if(!compact, &[keys![deferred.edge_test], thresholds].concat(), why_not);
    reads.only_if(
        own.lighting == own.method(),
        keys![deferred.lighting],
        "this picture is of the compact G-buffer",
    );
    reads.only_for(
        own.method(),
        &[Lighting::EdgeStencil],
        key!(deferred.lighting),
        keys![stencil_export],
    );
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    use DeferredShow::{Edges, Listed, Shades, Wasted};
    let (show, method) = (frame.settings.deferred.show, frame.settings.deferred.method());
    if matches!(show, Shades | Wasted | Listed) || show == Edges && method == Lighting::Compact {
        frame.insist_on_counts();
    }
    if frame.settings.raster.shading != ShadingRate::PerPixel && frame.plan.samples > 1 {
        frame.note("The G-buffer is lit at the pixel's centre, so the edges of shadows are not supersampled.");
    }
    lights::switch_on(frame, frame.settings.into())?;
    let (gbuffer, colors) = Stored::draw(frame, method)?;
    if frame.detail > Detail::Bare || show == Edges {
        let edges = gbuffer.edges(frame)?;
        frame.counts.add(EDGE_PIXELS.key, EDGE_PIXELS.label, Count::Sum(edges));
    }
    let show = pictures::show(frame, &gbuffer, &colors)?;
    Ok(Drawn { surfaces: gbuffer.surfaces().clone(), colors, show })
}
