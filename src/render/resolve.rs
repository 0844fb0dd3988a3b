//! From a colour for each sample to one for each pixel.

use super::build::{Build, Colors, Tally};
use super::surfaces::Surfaces;
use super::{Detail, Result, Stage, Support, forward};
use crate::gpu::{Format, Pass, Targets, Texture, Work};
use crate::settings::{Resolve, ResolveFilter, Weighting};

const FETCHES: Tally =
    Tally { uniform: "uFetches", key: "resolve_fetches", label: "Colours fetched to resolve" };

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

impl Build<'_> {
    /// By the user's choice of resolve.
    pub fn resolve(&mut self, samples: &Texture, mask: Option<&Texture>) -> Result<Colors> {
        let mut resolve = self.settings.resolve.clone();
        if resolve.filter == ResolveFilter::MaskedBox && self.scene.has_glass() {
            self.note("The masks do not describe blended glass, so every sample is fetched.");
            resolve.filter = ResolveFilter::Box;
        } else if resolve.filter == ResolveFilter::MaskedBox && self.plan.post_depth == Support::Off
        {
            self.note("With raster masks, this resolve misses the edges where surfaces cross.");
        }
        if resolve.filter != ResolveFilter::Hardware {
            let pass = self.resolve_pass(samples, &resolve)?;
            let pass = mask.iter().fold(pass, |pass, &mask| pass.input("uMask", mask));
            let pass = self.counting(pass, &[FETCHES])?;
            return self.finish_resolve(pass, samples);
        }
        if resolve.weighting != Weighting::Linear {
            self.note("The hardware's resolve takes no weights.");
        }
        let targets = Targets::color(&self.per_pixel(samples.desc().format)?);
        self.finish_resolve(
            Pass::fixed("resolve", targets, Work::Resolve(samples.clone())),
            samples,
        )
    }

    /// For the views that are not about resolves.
    pub fn box_resolve(&mut self, samples: &Texture) -> Result<Colors> {
        self.finish_resolve(self.resolve_pass(samples, &Resolve::default())?, samples)
    }

    fn resolve_pass(&self, samples: &Texture, resolve: &Resolve) -> Result<Pass> {
        let pass = self
            .screen_pass(
                "resolve",
                "resolve/resolve.frag",
                Targets::color(&self.per_pixel(Format::Rgba32F)?),
            )
            .flag_if("TONE_MAP_FIRST", resolve.weighting == Weighting::ToneMapFirst)
            .flag_if("INVERSE_LUMINANCE", resolve.weighting == Weighting::InverseLuminance)
            .input("uSamples", samples)
            .input("uRadius", resolve.width / 2.0);
        Ok(match resolve.filter {
            ResolveFilter::Hardware | ResolveFilter::Box => pass,
            ResolveFilter::MaskedBox => pass.flag("MASKED"),
            ResolveFilter::Tent => pass.define("KERNEL", "tent"),
            ResolveFilter::Gaussian => pass.define("KERNEL", "gaussian"),
            ResolveFilter::BlackmanHarris => pass.define("KERNEL", "blackman_harris"),
            ResolveFilter::BSpline => pass.define("KERNEL", "b_spline"),
            ResolveFilter::CatmullRom => pass.define("KERNEL", "catmull_rom"),
            ResolveFilter::Mitchell => pass.define("KERNEL", "mitchell"),
        })
    }

    fn finish_resolve(&mut self, pass: Pass, samples: &Texture) -> Result<Colors> {
        let resolved = pass.targets.colors[0].clone().expect("a resolve has a target");
        self.run(Stage::Resolve, pass)?;
        Ok(Colors { resolved, samples: Some(samples.clone()) })
    }

    /// Each sample's colour is kept if `needed`, or for the inspector.
    pub fn emitter(&self, needed: bool) -> Result<Emitter> {
        let keep = needed || self.detail == Detail::Samples;
        let layers = keep.then(|| self.layered(Format::Rgba16F, self.plan.samples)).transpose()?;
        Ok(Emitter { resolved: self.per_pixel(Format::Rgba32F)?, layers })
    }

    /// The colours that passes have given to `emitter`.
    pub fn emitted(&mut self, Emitter { resolved, layers }: Emitter) -> Result<Colors> {
        let Some(layers) = layers else { return Ok(Colors { resolved, samples: None }) };
        let samples = self.per_sample(Format::Rgba16F)?;
        let pass =
            self.screen_pass("gather the samples", "resolve/gather.frag", Targets::color(&samples));
        self.run(Stage::Resolve, pass.input("uSampleColors", &layers))?;
        Ok(Colors { resolved, samples: Some(samples) })
    }

    /// Runs `light` for a view that lights after its geometry pass. The box resolve is fused into
    /// that lighting, unless there is glass to blend over it, or `custom` asks for the user's.
    pub fn light_then_resolve(
        &mut self,
        surfaces: &Surfaces,
        custom: bool,
        light: impl FnOnce(&mut Self, &Emitter) -> Result<()>,
    ) -> Result<Colors> {
        let apart = custom || self.scene.has_glass();
        let emitter = self.emitter(apart)?;
        light(self, &emitter)?;
        match self.emitted(emitter)? {
            Colors { samples: Some(samples), .. } if apart => {
                forward::sorted_glass(self, &samples, surfaces)?;
                if custom {
                    self.resolve(&samples, surfaces.mask.as_ref())
                } else {
                    self.box_resolve(&samples)
                }
            }
            fused => Ok(fused),
        }
    }
}
