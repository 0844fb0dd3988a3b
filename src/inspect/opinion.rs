//! The CPU reference's prediction for a pixel, beside the driver's answer.

use serde::Serialize;

use super::Fragment;
use crate::render::Frame;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Opinion {
    /// One for each of the history's fragments, or `None` where no prediction can be made.
    pub predictions: Vec<Option<Prediction>>,
    /// The pixel at counts that this driver lacks.
    pub other_counts: Vec<PredictedCount>,
    /// What could not be predicted, and why.
    pub notes: Vec<String>,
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

pub(super) fn of(_frame: &Frame, _pixel: [u32; 2], fragments: &[Fragment]) -> Opinion {
    Opinion { predictions: vec![None; fragments.len()], ..Opinion::default() }
}
