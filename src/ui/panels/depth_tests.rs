//! Late tests, early tests and post-depth coverage as one switch over two settings.

use egui::Ui;

use crate::settings::Tests;
use crate::ui::form;

/// Post-depth coverage implies early tests, so it wins whatever `early` says.
pub fn show(ui: &mut Ui, post_depth: &mut bool, early: &mut bool) -> Tests {
    let before = match (*post_depth, *early) {
        (true, _) => Tests::PostDepth,
        (false, true) => Tests::Early,
        (false, false) => Tests::Late,
    };
    let after = form::switch(ui, before);
    if after != before {
        (*post_depth, *early) = (after == Tests::PostDepth, after == Tests::Early);
    }
    after
}
