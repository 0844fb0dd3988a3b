//! Textures that are read without the mipmaps that their distance needs.

use std::collections::BTreeMap;

use super::case::{Case, VISIBLE};
use super::hits::{Group, Hit, Origins};
use super::report::{Finding, Kind};
use crate::render::{Result, is_trilinear};
use crate::settings::{Minification, View, change};

pub fn no_mipmaps(case: &mut Case) -> Result<Vec<Finding>> {
    const LEAST_PIXELS: usize = 32;
    /// At least one of this many of an object's pixels must be noise.
    const COMMON: usize = 50;
    let is_lab = case.pass.is_none() && case.settings.view == View::Shaded;
    if is_lab && is_trilinear(case.renderer().scene(), &case.settings.materials) {
        return Ok(vec![]);
    }
    let (base, trilinear) =
        (case.base.clone(), [change!(materials.minification = Minification::Trilinear)]);
    let (cured, origins) = (case.picture(&trilinear)?, Origins::of(&*base.frame.subject));
    // Slight minification only softens detail. Far past that, the detail is gone from the filtered
    // picture, and what the other has in its place is noise.
    let hit = |pixel: usize| {
        let error = Some(base.picture.gap(&cured, pixel)).filter(|&error| error >= VISIBLE)?;
        let is_noise =
            4 * cured.contrast(pixel) < 3 * error && base.picture.contrast(pixel) >= error;
        Some(Hit::new(pixel, base.owners_of(pixel)[0]?, error))
            .filter(|_| is_noise && !case.is_explained(pixel))
    };
    let hits: Vec<_> = base.pixels().filter_map(hit).collect();
    let mut areas = BTreeMap::<u32, usize>::new();
    for owner in base.owners.iter().step_by(base.count).flatten().filter(|_| !hits.is_empty()) {
        *areas.entry(origins.object(*owner)).or_default() += 1;
    }
    let hits = origins.sift(hits, |object, own| COMMON * own.len() >= areas[&object]);
    let groups = case.groups(Kind::NoMipmaps, &origins, hits, LEAST_PIXELS, 0);
    let finding = |group: &Group| {
        let left =
            group.count(|hit| 2 * cured.contrast(hit.pixel) >= base.picture.contrast(hit.pixel));
        let advice = "call glGenerateMipmap for its textures, and set GL_TEXTURE_MIN_FILTER to GL_LINEAR_MIPMAP_LINEAR.";
        let cure = case.cure(group, &trilinear, left, advice);
        let text = "Many texels fall in each pixel and only a few are read, so the surface is noisy and will shimmer. MSAA cannot help.";
        case.finding(Kind::NoMipmaps, group, text.into(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}
