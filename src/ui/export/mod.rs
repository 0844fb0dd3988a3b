//! Making a figure or an animation: its settings, its preview, and the jobs that save it.

mod embedding;
pub mod panel;
mod parts;
mod preview;
mod saving;
mod state;
mod tools;

pub use embedding::Holds;
pub use saving::{Outcome, Target, saved};
pub use state::Exporter;
