//! The box resolve, fused into a pass that works out colours for groups of samples.

use super::{glass, resolve};
use crate::gpu::{Format, Pass, Rect, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Recorder, Stage, Surfaces};
use crate::settings::{Raster, Resolve};

/// Where a pass that includes `common/emit.glsl` puts its colours.
pub struct Emitter {
    pub resolved: Texture,
    layers: Option<Texture>,
    /// The pixels whose samples go into the layers.
    kept: Rect,
}

impl Emitter {
    pub fn attach(&self, pass: Pass) -> Pass {
        match &self.layers {
            Some(layers) => pass
                .flag("KEEP_SAMPLES")
                .input("uSampleColors", layers)
                .input("uKeptRect", self.kept),
            None => pass,
        }
    }
}

/// Each sample's colour is kept if `needed`, or for the inspector.
pub fn emitter(frame: &Recorder, needed: bool) -> Result<Emitter> {
    let keep = needed || frame.detail == Detail::Samples;
    let layers = keep.then(|| frame.layered(Format::Rgba16F, frame.plan.samples)).transpose()?;
    Ok(Emitter {
        resolved: frame.per_pixel(Format::Rgba32F)?,
        layers,
        kept: Rect::whole(frame.plan.size),
    })
}

/// The colours that passes have given to `emitter`.
pub fn emitted(
    frame: &mut Recorder,
    Emitter { resolved, layers, kept }: Emitter,
) -> Result<Colors> {
    let Some(layers) = layers else { return Ok(Colors::light(resolved, None)) };
    let samples = frame.per_sample(Format::Rgba16F)?;
    let mut pass =
        frame.screen_pass("gather the samples", "resolve/gather.frag", Targets::color(&samples));
    pass.state.scissor = Some(kept).filter(|&kept| kept != Rect::whole(frame.plan.size));
    frame.run(Stage::Resolve, pass.input("uSampleColors", &layers))?;
    Ok(Colors::light(resolved, Some(samples)))
}

/// Runs `light` for a view that lights after its geometry pass. The box resolve is fused into
/// that lighting, except where there is glass to blend over it, or a `custom` resolve.
pub fn light_then_resolve(
    frame: &mut Recorder,
    surfaces: &Surfaces,
    raster: &Raster,
    custom: Option<&Resolve>,
    light: impl FnOnce(&mut Recorder, &Emitter) -> Result<()>,
) -> Result<Colors> {
    let apart = custom.is_some() || frame.scene.has_glass();
    let (mut emitter, glazed) = (emitter(frame, apart)?, glass::reach(frame));
    let keeps_all = custom.is_some() || frame.detail == Detail::Samples;
    if !keeps_all {
        emitter.kept = glazed;
    }
    light(frame, &emitter)?;
    let colors = emitted(frame, emitter)?;
    let Some(samples) = colors.samples.as_ref().filter(|_| apart) else { return Ok(colors) };
    glass::blend_sorted(frame, raster, samples, surfaces)?;
    if let Some(custom) = custom {
        return resolve::chosen(frame, custom, samples, surfaces.mask.as_ref());
    }
    resolve::plain_within(frame, samples, glazed, &colors.resolved)?;
    Ok(Colors { samples: colors.samples.filter(|_| keeps_all), ..colors })
}
