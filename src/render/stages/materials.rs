//! When each of the `materials` settings matters, for the views that draw the scene's materials.

use crate::render::reads::Reads;
use crate::render::scene::has_anisotropy;
use crate::scene::{Alpha, Material};
use crate::settings::Minification::{File, Trilinear};
use crate::settings::{Key, key, keys};

pub fn reads(reads: &mut Reads) {
    let (settings, scene) = (reads.settings, reads.scene);
    let mut needs = |keys: &[Key], test: &dyn Fn(&Material) -> bool, why_not| {
        reads.only_if(reads.has(test), keys, why_not);
    };
    let filters = |material: &Material| {
        let used = material.textures().into_iter().flatten();
        used.map(|used| scene.textures[used.texture as usize].min_filter)
    };
    let sampled = keys![materials.minification, materials.anisotropy];
    needs(sampled, &|m| filters(m).next().is_some(), "the scene has no textures");
    needs(keys![materials.normal_maps], &|m| m.normal_texture.is_some(), "the scene has none");
    needs(
        keys![materials.occlusion_maps],
        &|m| m.occlusion_texture.is_some(),
        "the scene has none",
    );
    needs(keys![materials.specular_aa], &|m| !m.unlit, "nothing in the scene is lit");
    needs(
        keys![materials.cutout_mipmaps],
        &|m| matches!(m.alpha, Alpha::Mask(_)) && m.base_color_texture.is_some(),
        "no texture in the scene cuts out",
    );
    let (filter, taps) = (settings.materials.minification, keys![materials.anisotropy]);
    if filter == File && scene.materials.iter().any(|m| filters(m).next().is_some()) {
        let why_not = "the file's filters use no mipmaps";
        needs(taps, &|m| filters(m).any(|filter| filter.has_mipmaps()), why_not);
    }
    reads.only_for(filter, &[File, Trilinear], key!(materials.minification), taps);
    let caps = reads.caps.without(&settings.disabled_extensions);
    reads.only_if(has_anisotropy(&caps), taps, "the driver has no anisotropic filtering");
}

/// For a picture that `lit` says is or is not fully lit. Simple shading still shows normal maps.
pub fn reads_if_lit(reads: &mut Reads, lit: bool) {
    let keys = keys![materials.occlusion_maps, materials.specular_aa];
    reads.shown_if(lit, keys, "the picture is not lit");
}
