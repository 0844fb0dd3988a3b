//! How samples become a pixel, in the views that let that be chosen.

use egui::Ui;

use crate::settings::{Resolve, ResolveFilter};
use crate::ui::form;

pub fn show(ui: &mut Ui, resolve: &mut Resolve) {
    use ResolveFilter::{Box, Hardware, MaskedBox};
    form::choice(ui, "Resolve filter", &mut resolve.filter);
    if !matches!(resolve.filter, Hardware | Box | MaskedBox) {
        form::slider(ui, "Width", &mut resolve.width, 1.0..=6.0);
    }
    form::choice(ui, "Weighting", &mut resolve.weighting);
}
