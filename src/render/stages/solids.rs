//! The lit views' pass over everything but the glass, under the user's raster rules.

use super::{materials, surfaces};
use crate::gpu::{Compare, DepthTest, Format, StencilTest};
use crate::render::error::Result;
use crate::render::frame::{
    GeometryPass, Prepass, RasterRules, Rate, Recorder, Replay, Stage, Surfaces,
};
use crate::render::reads::Reads;
use crate::render::scene::{Item, cutoff};
use crate::scene::Material;
use crate::settings::{Raster, ShadingRate, Tests, key, keys};

/// The stencil bit that marks samples for per-sample shading. The other bits are free for the view.
pub const TAG: u8 = 0x80;

pub fn reads(reads: &mut Reads) {
    materials::reads(reads);
    let raster = &reads.settings.raster;
    reads.multisampled_only(keys![raster.centroid, raster.shading, raster.tagged]);
    let cutouts = reads.has(|material| matches!(material.alpha, crate::scene::Alpha::Mask(_)));
    reads.only_if(cutouts, keys![raster.alpha], "nothing in the scene is cut out");
    let per_sample = raster.shading == ShadingRate::PerSample;
    reads.only_if(!per_sample, keys![raster.centroid], "the inputs are taken at each sample");
    let all_tagged = raster.shading == ShadingRate::Tagged && raster.tagged.is_empty();
    if raster.alpha.uses_coverage() {
        reads.multisampled_only(keys![raster.alpha]);
        let why_not = "each sample's own alpha is tested";
        reads.only_if(!per_sample && !all_tagged, keys![raster.alpha], why_not);
    }
    reads.only_for(
        raster.shading,
        &[ShadingRate::Tagged],
        key!(raster.shading),
        keys![raster.tagged],
    );
}

/// The raster rules for these settings, apart from tags. Glass uses them too, and is never tagged.
pub fn rules(raster: &Raster, samples: u32) -> RasterRules {
    let Raster { centroid, shading, .. } = *raster;
    let rate = if shading == ShadingRate::PerSample { Rate::Sample } else { Rate::Pixel };
    match samples {
        1 => RasterRules::default(),
        _ => RasterRules { centroid, shape_at_centre: centroid, rate, ..RasterRules::default() },
    }
}

/// A pass over all the solids, with early tests. Run it with [`draw`].
pub fn pass(
    frame: &Recorder,
    wanted: &Raster,
    label: &str,
    fragment: &'static str,
    surfaces: &Surfaces,
) -> Result<GeometryPass> {
    let draws = frame.scene.solid(frame.gpu)?;
    // GL applies alpha-to-coverage only to a multisampled target, and where each sample is shaded,
    // a plain test of its own alpha is exact.
    let raster = rules(wanted, frame.plan.samples);
    let can_cover = frame.plan.samples > 1 && draws.has_cutouts() && raster.rate == Rate::Pixel;
    let alpha = if can_cover { wanted.alpha } else { wanted.alpha.for_one_sample() };
    Ok(GeometryPass {
        raster,
        tests: frame.plan.tests_or(Tests::Early),
        prepass: Prepass::Cutouts,
        alpha,
        prepass_alpha: alpha.uses_coverage().then(|| frame.per_sample(Format::R8)).transpose()?,
        ..GeometryPass::new(label, fragment, &draws, surfaces)
    })
}

/// With the tagged materials, if there are any, shaded per sample.
pub fn draw(frame: &mut Recorder, raster: &Raster, pass: GeometryPass) -> Result<()> {
    let Some([others, tagged]) = by_need(frame, raster, &pass.draws.items) else {
        return surfaces::draw(frame, pass);
    };
    let mut passes = vec![];
    for (items, tag, rate) in [(others, 0, pass.raster.rate), (tagged, TAG, Rate::Sample)] {
        let own = pass.stencil.unwrap_or(StencilTest::read_only(Compare::Equal, 0));
        let part = GeometryPass {
            label: if tag == 0 { pass.label.clone() } else { format!("{}, tagged", pass.label) },
            draws: frame.scene.draws(frame.gpu, items)?,
            raster: RasterRules { rate, ..pass.raster },
            alpha: if tag == 0 { pass.alpha } else { pass.alpha.for_one_sample() },
            prepass_alpha: pass.prepass_alpha.clone().filter(|_| tag == 0),
            stencil: Some(StencilTest {
                reference: own.reference | tag,
                write_mask: own.write_mask & !TAG,
                ..own
            }),
            ..pass.clone()
        };
        let tagging = GeometryPass {
            label: "depth and tags".into(),
            stencil: Some(StencilTest { write_mask: TAG, ..StencilTest::replace(tag) }),
            ..part.depth_alone()
        };
        frame.run_geometry(Stage::Geometry, tagging, Replay::Prepass)?;
        let depth = Some(DepthTest::read_only(Compare::Equal));
        passes.push(GeometryPass { depth, prepass: Prepass::None, ..part });
    }
    surfaces::draw_all(frame, &mut passes)
}

/// Whether a material's shading or alpha varies within a pixel, which MSAA does not smooth.
fn shimmers(material: &Material) -> bool {
    const GLOSSY: f32 = 0.4;
    let sparkles = material.roughness < GLOSSY || material.normal_texture.is_some();
    cutoff(material).is_some() || !material.unlit && sparkles
}

/// The items that are shaded per pixel, and those that are tagged, if any are.
pub fn by_need(frame: &mut Recorder, raster: &Raster, items: &[Item]) -> Option<[Vec<Item>; 2]> {
    let (Raster { shading, tagged: names, .. }, scene) = (raster, &frame.scene.clone().scene);
    if *shading != ShadingRate::Tagged || frame.plan.samples == 1 {
        return None;
    }
    for name in names.iter().filter(|&name| scene.materials.iter().all(|m| m.name != *name)) {
        frame.note(format!("`raster.tagged` names {name:?}, but the scene has no such material."));
    }
    let (tagged, others): (Vec<_>, _) = items.iter().cloned().partition(|item| {
        let material = scene.material_of(&scene.instances[item.instance as usize]);
        if names.is_empty() { shimmers(material) } else { names.contains(&material.name) }
    });
    if tagged.is_empty() {
        frame.note("No solid material is tagged, so all are shaded per pixel. `raster.tagged` takes their names.");
        return None;
    }
    Some([others, tagged])
}
