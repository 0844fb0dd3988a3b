//! The samples of a block of pixels, for the microscope.

use std::collections::BTreeMap;

use super::outline::outline;
use super::replay::Scratch;
use crate::gpu::{Rect, Samples};
use crate::render::{Frame, Result};

pub struct Region {
    /// From the frame's top left, and inside the frame.
    pub rect: Rect,
    /// The triangle that each sample holds at the end. Glass owns nothing.
    pub owners: Samples<Option<u32>>,
    /// The `gl_SampleMaskIn` of each sample's owner, or its emulation; 0 where there is none.
    pub masks: Samples<u32>,
    /// Linear, if the frame kept them.
    pub colors: Option<Samples<[f32; 3]>>,
    /// Each owner as a polygon, in pixels from the frame's top left.
    pub outlines: BTreeMap<u32, Vec<[f32; 2]>>,
}

/// `rect` counts from the frame's top left, and is cut down to the frame.
pub fn region(frame: &Frame, rect: Rect) -> Result<Region> {
    let [width, height] = frame.plan.size;
    let (x, y) = (rect.x.min(width - 1), rect.y.min(height - 1));
    let rect = Rect {
        x,
        y,
        width: rect.width.clamp(1, width - x),
        height: rect.height.clamp(1, height - y),
    };
    let from_below = rect.flipped(height);

    let (owners, masks) = owners_and_masks(frame, from_below)?;
    let mut outlines = BTreeMap::new();
    for &owner in owners.values.iter().flatten() {
        outlines.entry(owner).or_insert_with(|| outline(frame, owner, from_below));
    }
    Ok(Region { rect, owners, masks, colors: frame.sample_colors(from_below)?, outlines })
}

/// The primitive that each sample is left with, and its `gl_SampleMaskIn`. `rect` is in GL's
/// coordinates.
pub fn owners_and_masks(frame: &Frame, rect: Rect) -> Result<(Samples<Option<u32>>, Samples<u32>)> {
    let stored = match (frame.recorded_owners(rect)?, frame.masks(rect)?) {
        (Some(owners), Some(masks)) => return Ok((owners, masks)),
        (_, stored) => stored,
    };
    let marks = Scratch::new(frame, rect)?.final_marks()?;
    let owners = marks.clone().map(|[owner, _]| owner.checked_sub(1));
    Ok((owners, stored.unwrap_or_else(|| marks.map(|[_, mask]| mask & frame.full_mask()))))
}
