//! Saving and copying: pictures, figures, a pixel's SVG, animations, settings and the command.

mod embedding;
pub mod panel;
mod parts;
mod preview;
mod saving;
mod state;
mod tools;

pub use state::Exporter;
