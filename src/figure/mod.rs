//! Everything that is painted over and around a frame. It is all painted with egui, on the window
//! or on a [`Canvas`] off screen, so an export shows what the window does.

mod annotations;
mod canvas;
mod cell;
mod charts;
mod command;
mod diagram;
mod digits;
mod export;
pub mod fonts;
mod frames;
mod grid;
mod inset_key;
mod keys;
mod legend;
mod marks;
mod microscope;
mod page;
mod placement;
mod plates;
mod print;
mod scorecard;
mod shot;
mod svg;
mod sweep;
#[cfg(test)]
mod tests;
mod theme;
mod tints;
mod vector;
mod view;
mod words;

pub use annotations::{Tile, annotate};
pub use canvas::Canvas;
pub use charts::{shades_chart, tradeoff_chart};
pub use command::{command_line, command_line_for};
pub use diagram::pixel_diagram;
pub use export::{Animation, Export, FileKind, Screenshot, Still, notes_of, still};
pub use frames::{Frames, Side};
pub use legend::legend;
pub use microscope::{Slide, shows_samples};
pub use plates::inset_letter;
pub use print::{Pane, Print, SlideSource};
pub use svg::svg;
pub use sweep::Sweep;
pub use tints::Tints;
pub use view::{saved_view, saved_view_of};
pub use words::{grouped, shortened};
