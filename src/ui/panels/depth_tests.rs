//! Early tests, which post-depth coverage implies.

use egui::{Checkbox, Ui};

pub fn show(ui: &mut Ui, post_depth: bool, early: &mut bool) {
    let mut on = *early || post_depth;
    let about = "The depth and stencil tests run before the shader. Wholly hidden fragments no \
                 longer run, but the others' masks keep their hidden samples.";
    let tick = ui.add_enabled(!post_depth, Checkbox::new(&mut on, "Early tests"));
    if tick
        .on_hover_text(about)
        .on_disabled_hover_text("Post-depth coverage implies them.")
        .changed()
    {
        *early = on;
    }
}
