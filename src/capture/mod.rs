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

use crate::settings::{Compare, StencilOp};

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
