//! The colours of a figure, on a light or a dark ground.

use egui::Color32;

use crate::settings::Ground;

/// The colours of text.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub strong: Color32,
    pub weak: Color32,
}

pub(super) struct Theme {
    pub ground: Color32,
    /// What a diagram is drawn on.
    pub well: Color32,
    pub ink: Ink,
    pub warning: Color32,
}

impl Theme {
    pub fn on(ground: Ground) -> Self {
        let [ground, well, strong, weak, warning] = match ground {
            Ground::Light => [[255; 3], [246, 247, 249], [8, 10, 14], [76, 82, 94], [158, 74, 0]],
            Ground::Dark => {
                [[22, 24, 29], [13, 14, 18], [238, 240, 244], [160, 166, 178], [245, 190, 90]]
            }
        }
        .map(rgb);
        Self { ground, well, ink: Ink { strong, weak }, warning }
    }
}

pub(super) fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Black or white, whichever can be read on `ground`.
pub(super) fn ink_on(ground: Color32) -> Color32 {
    if ground.intensity() > 0.52 { Color32::BLACK } else { Color32::WHITE }
}
