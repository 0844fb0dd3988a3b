//! The CPU reference's prediction for a pixel, beside the driver's answer.

use serde::Serialize;

use super::prediction::{Predicted, Script};
use super::{Fragment, MOST_FRAGMENTS, hex};
use crate::gpu::SAMPLE_COUNTS;
use crate::reference::{Bits, DEPTH_TOLERANCE, standard_positions};
use crate::render::{Frame, Replay, Unknown};
use crate::scene::Topology;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Opinion {
    /// One for each of the history's fragments, or `None` where no prediction can be made.
    pub predictions: Vec<Option<Prediction>>,
    /// The pixel at counts that this driver lacks.
    pub other_counts: Vec<PredictedCount>,
    /// Up to [`MOST_FRAGMENTS`] triangles that cross the pixel between its samples.
    pub near_misses: Vec<NearMiss>,
    /// What could not be predicted, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NearMiss {
    pub triangle: u32,
    /// In pixels from the frame's top left.
    #[serde(skip)]
    pub outline: Vec<[f32; 2]>,
}

impl Opinion {
    pub fn about_near_misses(&self) -> Option<String> {
        let subject = match self.near_misses.len() {
            0 => return None,
            1 => "1 triangle crosses".into(),
            MOST_FRAGMENTS => format!("at least {MOST_FRAGMENTS} triangles cross"),
            count => format!("{count} triangles cross"),
        };
        Some(format!("By the CPU reference, {subject} this pixel without hitting a sample."))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prediction {
    pub raster_mask: u32,
    pub post_depth_mask: u32,
    /// The bits that the specification leaves to the driver.
    pub open_mask: u32,
    /// The bits, not open, where the driver gave something else.
    pub disagreeing_mask: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PredictedCount {
    pub samples: u32,
    /// From the pixel's lower left.
    pub positions: Vec<[f32; 2]>,
    /// The triangle that would own each sample.
    pub owners: Vec<Option<u32>>,
}

/// `pixel` counts from the frame's top left.
pub(super) fn of(frame: &Frame, pixel: [u32; 2], fragments: &[Fragment]) -> Opinion {
    let none = |why: &str| Opinion {
        predictions: vec![None; fragments.len()],
        notes: vec![why.into()],
        ..Opinion::default()
    };
    if frame.scene.scene.capture.is_some() {
        return Opinion { predictions: vec![None; fragments.len()], ..Opinion::default() };
    }
    let has = |unknown| {
        let mut passes = frame.steps.iter().map(|step| &step.replay);
        passes.any(|replay| matches!(replay, Replay::Solid(pass) if pass.unknown == Some(unknown)))
    };
    if has(Unknown::Positions) {
        return none(
            "These fragments follow your vertex shader. The CPU reference cannot know its \
             positions, so it makes no prediction.",
        );
    }
    if has(Unknown::State) || !frame.settings.objects.raised.is_empty() {
        return none(
            "The CPU reference makes no prediction under this culling, clear depth, offset or tested export.",
        );
    }
    let is_triangle = |fragment: &Fragment| {
        let (scene, item) = (&frame.scene.scene, frame.scene.item_of(fragment.triangle));
        scene.mesh_of(&scene.instances[item.instance as usize]).topology == Topology::Triangles
    };
    if !fragments.iter().all(is_triangle) {
        return none(
            "A line or a point is drawn here, and the CPU reference knows only triangles.",
        );
    }
    let Some(script) = Script::of(frame, pixel, fragments) else {
        return none("Too many triangles lie near this pixel for the CPU reference.");
    };
    let (mut predicted, _) = script.play(&frame.plan.positions);
    let predictions: Vec<_> = (fragments.iter())
        .map(|fragment| {
            let place = predicted.iter().position(|p| p.triangle == fragment.triangle);
            Some(judge(place.map(|place| predicted.remove(place)), fragment))
        })
        .collect();

    let mut notes = vec![];
    for missed in predicted.iter().filter(|_| fragments.len() < MOST_FRAGMENTS) {
        let (triangle, sure) = (missed.triangle, missed.raster.disagreement(0));
        if sure != 0 {
            notes.push(format!(
                "The driver disagrees with the reference: triangle {triangle} should cover {}, \
                 but made no fragment here.",
                hex(sure, frame.plan.samples)
            ));
        }
    }
    if predictions.iter().flatten().any(|prediction| prediction.open_mask != 0) {
        notes.push(format!(
            "A bit is open within 1/{} pixel of an edge, or where two depths are within \
             {DEPTH_TOLERANCE:.0e} plus their change over that distance.",
            1u64 << frame.plan.caps.limits.subpixel_bits.min(32)
        ));
    }
    notes.extend(script.unknowns.iter().map(|what| {
        format!("The reference cannot predict {what}, so what depends on that is open or a guess.")
    }));

    let lacking = SAMPLE_COUNTS.into_iter().filter(|n| !frame.plan.caps.positions.contains_key(n));
    let other_counts = lacking.filter_map(|samples| {
        let positions = standard_positions(samples)?;
        let owners = script.play(&positions).1.samples.iter().map(|sample| sample.owner).collect();
        Some(PredictedCount { samples, positions, owners })
    });
    // A full list leaves out fragments, which would be taken for misses.
    let most = if fragments.len() < MOST_FRAGMENTS { MOST_FRAGMENTS } else { 0 };
    let hits =
        |id: &u32| predicted.iter().any(|p| p.triangle == *id && p.raster.disagreement(0) != 0);
    let near_misses = (script.near_misses().filter(|(id, _)| !hits(id)).take(most))
        .map(|(triangle, outline)| NearMiss { triangle, outline })
        .collect();
    Opinion { predictions, other_counts: other_counts.collect(), near_misses, notes }
}

/// With nothing `predicted`, the reference is sure that the triangle misses the pixel.
fn judge(predicted: Option<Predicted>, fragment: &Fragment) -> Prediction {
    let [raster, post_depth] = predicted.map_or([Bits::default(); 2], |p| [p.raster, p.post_depth]);
    Prediction {
        raster_mask: raster.value,
        post_depth_mask: post_depth.value,
        open_mask: raster.open | post_depth.open,
        disagreeing_mask: raster.disagreement(fragment.raster_mask)
            | post_depth.disagreement(fragment.post_depth_mask),
    }
}

#[cfg(test)]
mod tests;
