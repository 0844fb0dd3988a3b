//! How many samples this driver's alpha-to-coverage keeps, for each alpha.

use crate::gpu::{
    Clear, Format, Gpu, Multisample, Pass, Rect, Shader, Source, State, Targets, TextureDesc, Work,
};
use crate::render::Result;

/// Over a block of pixels. Where the driver dithers, `fewest` and `most` differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlphaStep {
    pub alpha: f32,
    pub mean: f32,
    pub fewest: u32,
    pub most: u32,
}

pub fn alpha_ramp(gpu: &Gpu, samples: u32) -> Result<Vec<AlphaStep>> {
    /// Wider than any dither pattern.
    const BLOCK: u32 = 8;
    const STEPS: u32 = 128;
    let size = [BLOCK * (STEPS + 1), BLOCK];
    let target = gpu.texture(TextureDesc::target(Format::Rgba16F, size, samples))?;
    let shader = Shader::fullscreen(Source::File("coverage/alpha_ramp.frag"));
    let multisample = Multisample { alpha_to_coverage: true, ..Multisample::default() };
    let pass = Pass::new("alpha ramp", shader, Targets::color(&target), Work::Fullscreen)
        .input("uBlock", BLOCK as i32)
        .input("uSteps", STEPS as i32)
        .state(State { multisample, ..State::default() })
        .clear(Clear::Colors([0.0; 4]));
    gpu.run(&pass)?;
    let red = gpu.read::<f32>((&target).into(), Rect::whole(size))?;
    let step = |step| {
        let kept = |k| {
            red.at(step * BLOCK + k % BLOCK, k / BLOCK).iter().filter(|&&red| red > 0.5).count()
                as u32
        };
        let counts = (0..BLOCK * BLOCK).map(kept);
        AlphaStep {
            alpha: step as f32 / STEPS as f32,
            mean: counts.clone().sum::<u32>() as f32 / (BLOCK * BLOCK) as f32,
            fewest: counts.clone().min().unwrap_or(0),
            most: counts.max().unwrap_or(0),
        }
    };
    Ok((0..=STEPS).map(step).collect())
}
