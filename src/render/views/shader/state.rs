//! The fixed-function state that the user's shader runs under.

use super::remedies::Remedies;
use crate::gpu::{Blend, DepthTest, Faces, StencilTest};
use crate::render::frame::{GeometryPass, RasterRules, Rate};
use crate::settings::{AlphaRule, Blending, Culling, Settings, Shading, UserShader};

pub fn stencil(own: &UserShader) -> StencilTest {
    StencilTest {
        compare: own.stencil_compare,
        reference: own.reference,
        read_mask: own.read_mask,
        write_mask: own.write_mask,
        on_fail: own.on_fail,
        on_depth_fail: own.on_depth_fail,
        on_pass: own.operation,
    }
}

/// Whether alpha-to-coverage is on. Sharpening is the shader's own business.
pub fn covers(settings: &Settings) -> bool {
    settings.coverage.alpha.uses_coverage()
}

pub fn apply(settings: &Settings, remedies: Remedies, pass: GeometryPass) -> GeometryPass {
    let (own, rules) = (&settings.shader, &settings.coverage);
    let thins = rules.sample_coverage < 1.0 || rules.invert_coverage;
    let raster = RasterRules {
        rate: match rules.shading {
            _ if remedies.per_sample => Rate::AtLeast(1.0),
            _ if remedies.per_pixel => Rate::Pixel,
            Shading::PerPixel => Rate::Pixel,
            Shading::MinRate => Rate::AtLeast(rules.rate),
            Shading::PerSample => Rate::AtLeast(1.0),
        },
        sample_mask: rules.sample_mask,
        coverage: thins.then_some((rules.sample_coverage, rules.invert_coverage)),
        ..RasterRules::default()
    };
    GeometryPass {
        raster,
        alpha: if covers(settings) || remedies.cuts.is_some() {
            AlphaRule::ToCoverage
        } else {
            AlphaRule::Test
        },
        depth: own
            .depth_test
            .then_some(DepthTest { compare: own.depth_compare, write: own.depth_write }),
        stencil: Some(stencil(own)),
        blend: match own.blend {
            Blending::Off => None,
            Blending::Alpha => Some(Blend::ALPHA),
            Blending::Premultiplied => Some(Blend::OVER),
            Blending::Add => Some(Blend::ADD),
        },
        cull: match own.cull {
            Culling::Material => None,
            Culling::Off => Some(Faces::Neither),
            Culling::Back => Some(Faces::Back),
            Culling::Front => Some(Faces::Front),
        },
        ..pass
    }
}
