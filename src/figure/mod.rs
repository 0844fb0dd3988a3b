//! Everything that is painted over and around a frame. It is all painted with egui, on the window
//! or on a [`Canvas`] off screen, so a capture shows what the window does.

mod canvas;
mod command;
mod diagram;
mod frames;
mod legend;
mod marks;
mod microscope;
mod page;
mod placement;
mod shot;
mod svg;
mod sweep;
#[cfg(test)]
mod tests;
mod theme;

pub use canvas::Canvas;
pub use command::{command_line, command_line_for};
pub use diagram::pixel_diagram;
pub use frames::{Frames, Side};
pub use legend::legend;
pub use microscope::{fragment_color, shows_samples};
pub use placement::Placement;
pub use shot::{Pane, Shot};
pub use svg::svg;
pub use sweep::Sweep;

use egui::Color32;

use crate::files::png::Bitmap;
use crate::render::{Detail, Renderer, Result};
use crate::settings::{Settings, Style};

/// The bare frame or the figure, as `settings.figure` says. The whole window is for
/// [`ui::capture`](crate::ui::capture).
pub fn capture(renderer: &Renderer, settings: &Settings) -> Result<Bitmap> {
    Frames::render(renderer, settings, detail_for(settings))?.capture()
}

/// The least that a capture needs.
pub fn detail_for(settings: &Settings) -> Detail {
    let magnified = settings.figure.inset.is_some() || settings.picture.zoom > 1.0;
    if magnified && settings.figure.style != Style::Bare { Detail::Samples } else { Detail::Bare }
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
