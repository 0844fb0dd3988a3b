//! One pixel's history, and a magnified region's samples.
//!
//! An invocation sees only one kind of mask, and a frame keeps only the last. So the frame's own
//! passes are replayed into scratch targets, scissored to the pixels in question.

mod history;
mod inputs;
mod notation;
mod opinion;
mod outline;
mod prediction;
mod region;
mod replay;
mod rivals;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use history::{Fragment, History, MOST_FRAGMENTS, Reason};
pub use notation::{binary, hex};
pub use opinion::*;
pub use region::{Region, owners_and_masks, region};
pub use rivals::rivals;
pub use trace::pixel;
