//! The box resolve, fused into a pass that works out colours for groups of samples.

use super::{glass, resolve};
use crate::gpu::{Format, Pass, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Recorder, Stage, Surfaces};
use crate::settings::{Raster, Resolve};

/// Where a pass that includes `common/emit.glsl` puts its colours.
pub struct Emitter {
    pub resolved: Texture,
    layers: Option<Texture>,
}

impl Emitter {
    pub fn attach(&self, pass: Pass) -> Pass {
        match &self.layers {
            Some(layers) => pass.flag("KEEP_SAMPLES").input("uSampleColors", layers),
            None => pass,
        }
    }
}

/// Each sample's colour is kept if `needed`, or for the inspector.
pub fn emitter(frame: &Recorder, needed: bool) -> Result<Emitter> {
    let keep = needed || frame.detail == Detail::Samples;
    let layers = keep.then(|| frame.layered(Format::Rgba16F, frame.plan.samples)).transpose()?;
    Ok(Emitter { resolved: frame.per_pixel(Format::Rgba32F)?, layers })
}

/// The colours that passes have given to `emitter`.
pub fn emitted(frame: &mut Recorder, Emitter { resolved, layers }: Emitter) -> Result<Colors> {
    let Some(layers) = layers else { return Ok(Colors::light(resolved, None)) };
    let samples = frame.per_sample(Format::Rgba16F)?;
    let pass =
        frame.screen_pass("gather the samples", "resolve/gather.frag", Targets::color(&samples));
    frame.run(Stage::Resolve, pass.input("uSampleColors", &layers))?;
    Ok(Colors::light(resolved, Some(samples)))
}

/// Runs `light` for a view that lights after its geometry pass. The box resolve is fused into
/// that lighting, unless there is glass to blend over it, or a `custom` resolve.
pub fn light_then_resolve(
    frame: &mut Recorder,
    surfaces: &Surfaces,
    raster: &Raster,
    custom: Option<&Resolve>,
    light: impl FnOnce(&mut Recorder, &Emitter) -> Result<()>,
) -> Result<Colors> {
    let apart = custom.is_some() || frame.scene.has_glass();
    let emitter = emitter(frame, apart)?;
    light(frame, &emitter)?;
    match emitted(frame, emitter)? {
        Colors { samples: Some(samples), .. } if apart => {
            glass::blend_sorted(frame, raster, &samples, surfaces)?;
            match custom {
                Some(custom) => resolve::chosen(frame, custom, &samples, surfaces.mask.as_ref()),
                None => resolve::plain(frame, &samples),
            }
        }
        fused => Ok(fused),
    }
}
