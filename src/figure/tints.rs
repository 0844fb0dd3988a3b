//! The colour that tells a triangle from the others, the same in the picture and the inspector.

use std::collections::BTreeMap;

use egui::ecolor::HsvaGamma;
use egui::{Color32, Rgba};

use super::theme::rgb;
use crate::inspect::History;
use crate::render::{Frame, distinct};

#[derive(Default)]
pub struct Tints(BTreeMap<u32, Color32>);

impl Tints {
    pub(super) fn new(frame: &Frame, triangles: impl Iterator<Item = u32>) -> Self {
        let tint = |triangle| (triangle, tint(triangle, plain_color(frame, triangle)));
        Self(triangles.map(tint).collect())
    }

    pub fn of_histories(frame: &Frame, histories: &[History]) -> Self {
        let fragments = histories.iter().flat_map(|history| &history.fragments);
        let counts = histories.iter().flat_map(|history| &history.opinion.other_counts);
        let predicted = counts.flat_map(|count| count.owners.iter().flatten().copied());
        Self::new(frame, fragments.map(|fragment| fragment.triangle).chain(predicted))
    }

    pub fn of(&self, triangle: u32) -> Color32 {
        self.0.get(&triangle).copied().unwrap_or_else(|| tint(triangle, None))
    }
}

/// The colour of a triangle's material, unless that comes from a texture or a captured shader.
fn plain_color(frame: &Frame, triangle: u32) -> Option<Rgba> {
    let origin = Some(frame.subject.origin(triangle)).filter(|it| it.draw.is_none())?;
    let material = frame.scene.scene.materials.get(origin.material as usize)?;
    let [r, g, b, _] = material.base_color.to_array();
    material.base_color_texture.is_none().then(|| Rgba::from_rgb(r, g, b))
}

/// A shade of its own colour, so that a green triangle is green and still unlike its neighbours.
/// One that has no hue gets any.
fn tint(triangle: u32, own: Option<Rgba>) -> Color32 {
    let spread = |ratio: f64| (f64::from(triangle) * ratio).fract() as f32;
    let Some(own) = own.map(HsvaGamma::from).filter(|own| own.s > 0.2) else {
        return rgb(distinct(triangle + 1)).lerp_to_gamma(Color32::WHITE, 0.15);
    };
    let (pale, hue) = (spread(0.618_034), own.h + 0.05 * (spread(0.414_213_6) - 0.5));
    HsvaGamma { h: hue.rem_euclid(1.0), s: 1.0 - 0.5 * pale * pale, v: 0.78 + 0.22 * pale, a: 1.0 }
        .into()
}
