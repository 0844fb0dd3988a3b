//! The brush that paints stencil IDs.

use crate::settings::{IdSource, Mapping, Settings, View};

/// The brush as it is held. What it has painted is in the settings.
#[derive(Clone, Debug)]
pub struct Brush {
    pub on: bool,
    pub id: u8,
    /// As a share of the mask's height.
    pub radius: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self { on: false, id: 255, radius: 0.04 }
    }
}

impl Brush {
    /// The brush works only on a mask that is mapped to the screen, where the pointer's texel is known.
    pub fn paints(&self, settings: &Settings) -> bool {
        let stencil = &settings.stencil;
        self.on
            && settings.view == View::Stencil
            && (stencil.source, stencil.mapping) == (IdSource::Texture, Mapping::Screen)
    }
}
