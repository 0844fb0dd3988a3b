//! A frame of another program, as data. No GL.
//!
//! The capture layer includes `state.rs` and `frame.rs` too. It is built without any crate, so they
//! use only `std` and the two macros below, which the layer defines in its own way.

pub mod frame;
pub mod state;

use crate::settings::{Compare, StencilOp};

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
