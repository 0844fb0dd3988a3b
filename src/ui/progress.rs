//! How far a job is, and the button that cancels it.

use std::time::Duration;

use egui::{ProgressBar, Sides, Ui};

use super::form;
use crate::job::Running;

/// Says whether the user has cancelled the job, which the caller does by dropping it.
pub fn show<T, P>(ui: &mut Ui, job: &Running<T, P>) -> bool {
    // Once a second and no more, since repainting would slow a job that is timing something.
    ui.ctx().request_repaint_after(Duration::from_secs(1));
    // Even while the job waits, since a bar that came later would move Cancel from under a click.
    ui.add(ProgressBar::new(job.headway.fraction.unwrap_or(0.0)).desired_height(6.0));
    let (doing, seconds) = (form::capitalised(&job.headway.doing), job.elapsed().as_secs());
    let text = |ui: &mut Ui| ui.weak(format!("{doing}… {seconds} s"));
    Sides::new().shrink_left().truncate().show(ui, text, |ui| ui.button("Cancel").clicked()).1
}
