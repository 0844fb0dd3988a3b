//! Keeps repeated slow work to a share of the time, so that the window stays quick on any driver.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Pace {
    not_before: Option<Instant>,
}

impl Pace {
    /// Whether the work may run now. If not, the window wakes when it may.
    pub fn due(&self, ctx: &egui::Context) -> bool {
        let wait = self.not_before.and_then(|at| at.checked_duration_since(Instant::now()));
        wait.map(|wait| ctx.request_repaint_after(wait)).is_none()
    }

    pub fn rest(&mut self, time: Duration) {
        self.not_before = Some(Instant::now() + time);
    }
}
