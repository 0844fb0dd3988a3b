//! What the panels call each setting, for the menus that list settings by key.

use crate::settings::split_assignment;
use crate::ui::form;

/// Those whose label is not just the last part of their key.
const LABELS: &[(&str, &str)] = &[
    ("post_depth", "Post-depth coverage"),
    ("capture.finite", "0 for NaN and infinity"),
    ("capture.multisample", "GL_MULTISAMPLE on"),
    ("capture.per_pixel", "Shading once a pixel"),
    ("capture.presented", "Show the final picture"),
    ("coverage.order", "Draw order"),
    ("coverage.prepass", "Depth pre-pass"),
    ("coverage.cutout_prepass", "Pre-pass for cut-outs"),
    ("coverage.stencil_pattern", "Stencil"),
    ("coverage.shading", "Invocations"),
    ("coverage.invert_coverage", "Invert the coverage"),
    ("coverage.centroid", "Centroid interpolation"),
    ("coverage.sub_pixel", "Fine pattern"),
    ("materials.cutout_mipmaps", "Cut-out mips"),
    ("materials.specular_aa", "Specular anti-aliasing"),
    ("post.filter", "Post filter"),
    ("quality.report", "In figures"),
    ("raster.alpha", "Cut-outs"),
    ("raster.centroid", "Centroid interpolation"),
    ("resolve.filter", "Resolve filter"),
    ("second_draw.on", "Test against the buffer"),
    ("second_draw.source", "Its source"),
    ("second_draw.compare", "Passes if"),
    ("shader.blend", "Blending"),
    ("shader.cull", "Culling"),
    ("shader.depth_compare", "Passes if"),
    ("shader.depth_write", "Depth writes"),
    ("shader.float32", "32-bit target"),
    ("shader.guess", "Guess uniforms by name"),
    ("shader.on_depth_fail", "Depth fails"),
    ("shader.operation", "On pass"),
    ("shader.stencil_compare", "Stencil test"),
    ("shader.switches", "Follow the toolbar's switches"),
    ("stencil.mark_mixed", "Mark pixels with several IDs"),
    ("stencil.source", "IDs from"),
];

pub fn of(key: &str) -> String {
    match LABELS.iter().find(|(own, _)| *own == key) {
        Some((_, label)) => (*label).into(),
        None => form::capitalised(&key.rsplit('.').take(1).collect::<String>().replace('_', " ")),
    }
}

/// `post_depth=off` as `Post-depth coverage: off`.
pub fn of_change(change: &str) -> String {
    match split_assignment(change) {
        Ok((key, value)) if value.contains('\n') => format!("{}: its own", of(key)),
        Ok((key, value)) => format!("{}: {value}", of(key)),
        Err(_) => change.into(),
    }
}
