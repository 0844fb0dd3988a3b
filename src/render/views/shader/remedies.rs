//! Applies remedies to the user's shader: the same rewrites that a captured frame's shaders take.

use crate::glsl::Unit;
use crate::settings::{AlphaRule, Settings, ShadingRate};

/// What the remedies ask of the pass, besides their changes to the text.
#[derive(Clone, Copy, Default)]
pub struct Remedies {
    /// The rule by which a `discard` now makes coverage.
    pub cuts: Option<AlphaRule>,
    pub per_sample: bool,
    pub per_pixel: bool,
}

impl Remedies {
    /// Some drivers refuse qualifiers that differ between the stages, so both are changed.
    pub fn apply(
        settings: &Settings,
        vertex: Option<&mut Unit>,
        fragment: &mut Unit,
        remarks: &mut Vec<String>,
    ) -> Self {
        let (raster, per_pixel) = (&settings.raster, settings.capture.per_pixel);
        for (unit, storage) in
            vertex.map(|unit| (unit, "out")).into_iter().chain([(&mut *fragment, "in")])
        {
            if per_pixel {
                unit.drop_sample_qualifiers(storage);
            }
            if raster.centroid {
                unit.make_centroid(storage, &settings.capture.centroid_inputs);
            }
        }
        if per_pixel {
            fragment.shade_once();
        }
        let wants_cuts = raster.alpha.uses_coverage() && settings.samples > 1;
        let cuts = wants_cuts && fragment.reroute_discards(raster.alpha == AlphaRule::ToCoverage);
        for (is_idle, why) in [
            (
                wants_cuts && !cuts,
                "`raster.alpha` finds no `if (alpha < cutoff) discard;` in the shader to turn into coverage.",
            ),
            (
                raster.alpha == AlphaRule::Hashed,
                "`raster.alpha=hashed` is not applied to your shader.",
            ),
            (
                raster.shading == ShadingRate::Tagged,
                "`raster.shading=tagged` is not applied to your shader.",
            ),
        ] {
            remarks.extend(is_idle.then(|| why.into()));
        }
        Self {
            cuts: cuts.then_some(raster.alpha),
            per_sample: raster.shading == ShadingRate::PerSample,
            per_pixel,
        }
    }
}
