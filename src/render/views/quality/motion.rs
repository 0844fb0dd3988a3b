//! The two motions in which flicker is measured. Each ends at the picture that is scored.

use std::time::{Duration, Instant};

use glam::Vec2;

use crate::render::error::Result;
use crate::render::filtered;
use crate::render::frame::{Colors, Recorder};
use crate::render::stages::reuse::Reuse;
use crate::settings::Settings;

/// The camera orbits, which gives parallax, and the picture drifts, so that what lies at the pivot
/// moves too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Slow,
    Fast,
}

impl Motion {
    pub fn name(self) -> &'static str {
        if self == Self::Slow { "slow" } else { "fast" }
    }

    /// Of the orbit, in degrees a second.
    pub fn turn(self) -> f32 {
        if self == Self::Slow { 4.0 } else { 60.0 }
    }

    /// In pixels a frame. It is in step with no sample pattern.
    fn drift(self) -> Vec2 {
        Vec2::new(0.16, 0.11) * self.turn() / Self::Slow.turn()
    }

    /// The settings and the shift of the frame that is this many before the scored one.
    pub(super) fn before(self, scored: &Settings, frames: u32) -> (Settings, Vec2) {
        let mut earlier = filtered::earlier(scored, frames);
        earlier.camera.yaw += (scored.camera.turn - self.turn()) * scored.time;
        earlier.camera.turn = self.turn();
        (earlier, self.drift() * frames as f32)
    }

    /// The motion's last two frames, and the time that one took. `still` is the last, unless that depends on the way to it.
    pub(super) fn last_frames(
        self,
        frame: &Recorder,
        still: &Colors,
    ) -> Result<([Colors; 2], Duration)> {
        let draw = |back: u32, history| {
            let (settings, shift) = self.before(frame.settings, back);
            filtered::follow(frame, &settings, shift, -(back as i32), Option::as_ref(&history))
        };
        let (mut history, frames) = (None, frame.settings.post.frames);
        let has_history = filtered::has_history(frame.settings);
        for back in (2..frames).rev().filter(|_| has_history) {
            (_, history) = draw(back, history)?;
        }
        frame.gpu.finish();
        let (began, saved) = (Instant::now(), Reuse::time_saved(frame.stock));
        let (before, history) = draw(1, history)?;
        frame.gpu.finish();
        let time = began.elapsed() + (Reuse::time_saved(frame.stock) - saved);
        let now =
            if has_history { draw(0, history.filter(|_| frames > 1))?.0 } else { still.clone() };
        Ok(([before, now], time))
    }
}
