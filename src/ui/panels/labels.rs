//! What the panels call each setting, for the menus that list settings by key.

use crate::settings::{Change, Key, key};
use crate::ui::form;

/// Those whose label is not just the last part of their key.
const LABELS: &[(Key, &str)] = &[
    (key!(post_depth), "Post-depth coverage"),
    (key!(capture.finite), "0 for NaN and infinity"),
    (key!(capture.multisample), "GL_MULTISAMPLE on"),
    (key!(capture.per_pixel), "Shading once a pixel"),
    (key!(capture.presented), "Show the final picture"),
    (key!(coverage.order), "Draw order"),
    (key!(coverage.prepass), "Depth pre-pass"),
    (key!(coverage.cutout_prepass), "Pre-pass for cut-outs"),
    (key!(coverage.stencil_pattern), "Stencil"),
    (key!(coverage.shading), "Invocations"),
    (key!(coverage.invert_coverage), "Invert the coverage"),
    (key!(coverage.centroid), "Centroid interpolation"),
    (key!(coverage.sub_pixel), "Fine pattern"),
    (key!(materials.cutout_mipmaps), "Cut-out mips"),
    (key!(materials.specular_aa), "Specular anti-aliasing"),
    (key!(post.filter), "Post filter"),
    (key!(quality.report), "In figures"),
    (key!(raster.alpha), "Cut-outs"),
    (key!(raster.centroid), "Centroid interpolation"),
    (key!(resolve.filter), "Resolve filter"),
    (key!(second_draw.on), "Test against the buffer"),
    (key!(second_draw.source), "Its source"),
    (key!(second_draw.compare), "Passes if"),
    (key!(shader.blend), "Blending"),
    (key!(shader.cull), "Culling"),
    (key!(shader.depth_compare), "Passes if"),
    (key!(shader.depth_write), "Depth writes"),
    (key!(shader.float32), "32-bit target"),
    (key!(shader.guess), "Guess uniforms by name"),
    (key!(shader.on_depth_fail), "Depth fails"),
    (key!(shader.operation), "On pass"),
    (key!(shader.stencil_compare), "Stencil test"),
    (key!(shader.switches), "Follow the toolbar's switches"),
    (key!(stencil.mark_mixed), "Mark pixels with several IDs"),
    (key!(stencil.source), "IDs from"),
];

pub fn of(key: Key) -> String {
    match LABELS.iter().find(|(own, _)| *own == key) {
        Some((_, label)) => (*label).into(),
        None => form::capitalised(&key.short_name().replace('_', " ")),
    }
}

/// `post_depth=off` as `Post-depth coverage: off`.
pub fn of_change(change: &Change) -> String {
    match change.parts() {
        Ok((key, value)) if value.contains('\n') => format!("{}: its own", of(key)),
        Ok((key, value)) => format!("{}: {value}", of(key)),
        Err(_) => change.to_string(),
    }
}
