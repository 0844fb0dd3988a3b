//! Everything that is painted over and around a frame. It is all painted with egui, on the window
//! or on a [`Canvas`] off screen, so a capture shows what the window does.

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
mod keys;
mod legend;
mod marks;
mod microscope;
mod page;
mod placement;
mod plates;
mod scorecard;
mod shot;
mod svg;
mod sweep;
#[cfg(test)]
mod tests;
mod theme;
mod vector;
mod view;

pub use annotations::{Tile, annotate};
pub use canvas::Canvas;
pub use charts::{shades_chart, tradeoff_chart};
pub use command::{command_line, command_line_for};
pub use diagram::pixel_diagram;
pub use export::{Animation, Export, FileKind, Screenshot, Still, notes_of, still};
pub use frames::{Frames, Side};
pub use legend::legend;
pub use microscope::{fragment_color, shows_samples};
pub use placement::Placement;
pub use plates::inset_letter;
pub use shot::{Pane, Shot};
pub use svg::svg;
pub use sweep::Sweep;
pub use view::{saved_view, saved_view_of};

use egui::Color32;

use crate::render::RenderError;

fn refused(why: impl std::fmt::Display) -> RenderError {
    RenderError::Refused(why.to_string())
}

/// 1234567 as 1,234,567.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Black or white, whichever can be read on `ground`.
fn ink_on(ground: Color32) -> Color32 {
    if ground.intensity() > 0.52 { Color32::BLACK } else { Color32::WHITE }
}
