//! One pass of the window: take in what has happened, lay the panels out, apply what they ask
//! for, and draw the picture.

mod apply;
mod centre;
mod framed;
mod input;
mod layout;
pub mod locate;
pub mod remember;
mod save;
mod sides;
mod state;
mod touring;

pub use state::App;

pub fn show(app: &mut App, ui: &mut egui::Ui) {
    let ctx = ui.ctx().clone();
    input::take(app, &ctx);
    framed::keep_up(app, &ctx);
    apply::all(app, &ctx);
    let area = layout::around_the_picture(app, ui);
    apply::all(app, &ctx);
    centre::show(app, ui, area);
    input::note_missed_click(app, &ctx);
    remember::keep_up(app, &ctx);
    // What was asked for over the picture waits for the next pass.
    if !app.actions.is_empty() {
        ctx.request_repaint();
    }
}
