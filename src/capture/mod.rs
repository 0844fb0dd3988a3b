//! A frame of another program, as data. No GL.
//!
//! The capture layer includes `state.rs` and `frame.rs` too. It is built without any crate, so they
//! use only `std` and the two macros below, which the layer defines in its own way.

mod check;
mod container;
pub mod flow;
pub mod formats;
pub mod frame;
mod limits;
mod processes;
mod session;
pub mod state;
#[cfg(test)]
mod tests;

pub use container::{is_frame, open};
pub use session::{Launch, Progress, Session};

use crate::settings::{Compare, Settings, StencilOp};

/// A frame with its blobs. Every index in it is in range, and every blob is of the right size.
#[derive(Debug, PartialEq)]
pub struct Capture {
    pub frame: frame::Frame,
    pub blobs: Vec<Vec<u8>>,
    /// Worked out from `frame` when the file is read.
    pub flow: flow::Flow,
}

impl Capture {
    fn new(frame: frame::Frame, blobs: Vec<Vec<u8>>) -> Self {
        Self { flow: flow::Flow::of(&frame), frame, blobs }
    }

    pub fn draw(&self, index: u32) -> Option<&frame::Draw> {
        (index < self.flow.draw_count()).then(|| self.flow.draw(&self.frame, index))
    }

    /// The index of the pass that these settings explain. The frame may have no such pass.
    pub fn pass(&self, settings: &Settings) -> usize {
        settings.capture.pass.map_or(self.flow.main_pass, |pass| pass as usize)
    }

    /// The size and the count that the program gave the picture which these settings show.
    pub fn as_captured(&self, settings: &Settings) -> Option<([u32; 2], u32)> {
        let (frame, pass) = (&self.frame, self.frame.passes.get(self.pass(settings))?);
        let size = match frame.presented.filter(|_| settings.capture.presented) {
            Some(slice) => frame.image_of(&slice).size_at(slice.level),
            None => frame.size_of(pass),
        };
        Some((size, frame.samples_of(pass)))
    }
}

/// A sentence for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct CaptureError(pub String);

/// Declares structures that a `.frame` file holds.
macro_rules! record {
    ($($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name { $($fields)* }
    )*};
}
use record;

/// Declares enumerations that a `.frame` file holds. A variant has one value at most.
macro_rules! variants {
    ($($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variants)* }
    )*};
}
use variants;
