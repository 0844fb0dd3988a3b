//! The ground truth: hundreds of samples a pixel, each shaded, and tone-mapped before averaging.

use std::sync::Arc;

use glam::Vec2;

use super::fine::Fine;
pub use super::fine::{OnFrame, content};
use super::kept::{Kept, Plane, Truth};
use crate::gpu::{Blend, Clear, Format, Input, Pass, Rect, State, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::Recorder;
use crate::render::stages::{forward, glass};

/// How far the camera pans in each frame of the flicker's measurement, in pixels. It is in step
/// with no sample pattern. `quality/truth.frag` reaches half a pixel.
pub const PAN: Vec2 = Vec2::new(0.16, 0.11);

/// The truth of the picture that `frame` is for. It records nothing.
pub fn of(frame: &Recorder, on_frame: OnFrame) -> Result<Arc<Truth>> {
    let of = content(frame.settings);
    let truth = match Kept::of(frame.stock).truth(&of) {
        Some(known) => known,
        None => {
            let fine = Fine::new(&of, of.quality.samples, &frame.plan.caps)?;
            let [shown, linear, panned] = sum(frame, &fine, on_frame)?;
            Arc::new(Truth { of, samples: fine.samples(), shown, linear, panned })
        }
    };
    Kept::keep_truth(frame.stock, &truth);
    Ok(truth)
}

fn sum(frame: &Recorder, fine: &Fine, on_frame: OnFrame) -> Result<[Plane; 3]> {
    let image = || frame.per_pixel(Format::Rgba32F);
    let sums = [image()?, image()?, image()?];
    let targets = Targets::new(&sums.each_ref().map(Some), None);
    let clear = Pass::fixed("clear the truth", targets.clone(), Work::Nothing);
    frame.gpu.run(&clear.clear(Clear::Colors([0.0; 4])))?;
    fine.each(frame.stock, on_frame, |one, offset| {
        let (surfaces, color) = forward::opaque(one, false)?;
        glass::blend_sorted(one, &color, &surfaces)?;
        let first = |step: f32| (fine.scale as f32 * step * PAN - offset).ceil().to_array();
        let pass = (one.screen_pass("add to the truth", "quality/truth.frag", targets.clone()))
            .define("SCALE", fine.scale)
            .input("uFine", &color)
            .input("uPanned", Input::Vec2([1.0, 2.0, 3.0].map(first).into()))
            .input("uWeight", 1.0 / fine.samples() as f32)
            .state(State { blend: Some(Blend::OVER), ..State::default() });
        Ok(frame.gpu.run(&pass)?)
    })?;
    let read = |sum: &Texture| frame.gpu.read(sum.into(), Rect::whole(frame.plan.size));
    Ok([read(&sums[0])?, read(&sums[1])?, read(&sums[2])?])
}
