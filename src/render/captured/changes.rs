//! What the settings ask to be different from the captured frame.

use glam::Vec2;

use super::loaded::Loaded;
use super::program::Edit;
use super::stage::{Cutting, Rewrite};
use super::surface::Resolve;
use crate::gpu::{Sampler, State, TexelFilter};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Recorder;
use crate::settings::{AlphaRule, Minification, Settings, ShadingRate, Weighting};

/// What is done to each of the chosen draws.
#[derive(Clone, Default, PartialEq)]
pub struct Change {
    pub rewrite: Rewrite,
    per_sample: bool,
    multisample: bool,
    depth_offset: Option<f32>,
    minification: Option<Minification>,
    anisotropy: Option<f32>,
}

impl Change {
    fn of(settings: &Settings) -> Self {
        let (raster, materials, own) = (&settings.raster, &settings.materials, &settings.capture);
        let cutting = match raster.alpha {
            AlphaRule::ToCoverage if settings.samples > 1 => Cutting::ToCoverage,
            AlphaRule::Sharpened if settings.samples > 1 => Cutting::Sharpened,
            _ => Cutting::AsWritten,
        };
        Self {
            rewrite: Rewrite {
                centroid: raster.centroid.then(|| own.centroid_inputs.clone()),
                finite: own.finite,
                per_pixel: own.per_pixel,
                cutting,
            },
            per_sample: raster.shading == ShadingRate::PerSample,
            multisample: own.multisample,
            depth_offset: Some(own.depth_offset).filter(|&offset| offset != 0.0),
            minification: Some(materials.minification).filter(|&own| own != Minification::File),
            anisotropy: (materials.anisotropy > 1).then_some(materials.anisotropy as f32),
        }
    }

    pub fn state(&self, mut state: State) -> State {
        let multisample = &mut state.multisample;
        multisample.off &= !self.multisample;
        multisample.shading = (self.per_sample.then_some(1.0))
            .or(multisample.shading.filter(|_| !self.rewrite.per_pixel));
        let offset = &mut state.rasterizer.polygon_offset;
        *offset = self.depth_offset.map(|by| [by; 2]).or(*offset);
        state
    }

    pub fn wants_mipmaps(&self) -> bool {
        self.minification == Some(Minification::Trilinear)
    }

    /// For a texture of colours that can be filtered.
    pub fn sampler(&self, own: Sampler) -> Sampler {
        let minify = match self.minification {
            Some(Minification::Trilinear) => TexelFilter::LinearLinear,
            Some(Minification::NoMipmaps) => own.magnify,
            Some(Minification::Nearest) => TexelFilter::Nearest,
            _ => own.minify,
        };
        Sampler { minify, anisotropy: self.anisotropy.unwrap_or(own.anisotropy), ..own }
    }
}

pub struct Changes {
    /// The pass that is explained.
    pub pass: usize,
    /// Whether the replay goes on to the presented picture.
    pub presented: bool,
    /// A new size and sample count for the passes in `family`, where they differ from the capture's.
    pub size: Option<[u32; 2]>,
    pub samples: Option<u32>,
    /// By pass: see [`Flow::family`](crate::capture::flow::Flow::family).
    pub family: Vec<bool>,
    /// In the frame's pixels, for the passes that draw the same scene.
    pub shift: Vec2,
    /// Whether each pass draws the same scene: it is the explained pass, or shares its depth buffer.
    pub same_scene: Vec<bool>,
    pub change: Change,
    no_change: Change,
    /// Whether floats are resolved by inverse luminance.
    is_weighted: bool,
    pub edit: Option<Edit>,
    /// For each draw, whether the change and the edit apply to it; `hidden` is indexed in the same way.
    pub chosen: Vec<bool>,
    pub hidden: Vec<bool>,
}

impl Changes {
    pub fn none(loaded: &Loaded, pass: usize, presented: bool) -> Result<Self> {
        let (passes, draws) = (&loaded.frame().passes, loaded.flow().draw_count() as usize);
        let Some(own) = passes.get(pass) else {
            return Err(RenderError::Refused(format!(
                "there is no pass {pass}: the frame has {}, from 0. `samplescope draws` lists them",
                passes.len()
            )));
        };
        let depth_of =
            |pass: &crate::capture::frame::Pass| pass.depth_stencil.map(|own| own.before.key());
        let same_scene = passes.iter().enumerate();
        let same_scene = same_scene.map(|(at, other)| {
            at == pass || depth_of(own).is_some() && depth_of(own) == depth_of(other)
        });
        Ok(Self {
            pass,
            presented,
            size: None,
            samples: None,
            family: loaded.flow().family(loaded.frame(), pass),
            shift: Vec2::ZERO,
            same_scene: same_scene.collect(),
            change: Change::default(),
            no_change: Change::default(),
            is_weighted: false,
            edit: None,
            chosen: vec![false; draws],
            hidden: vec![false; draws],
        })
    }

    pub fn of(frame: &Recorder, loaded: &Loaded) -> Result<Self> {
        let (settings, flow, plan) = (frame.settings, loaded.flow(), &frame.plan);
        let pass = loaded.capture.pass(settings);
        let mut changes = Self::none(loaded, pass, settings.capture.presented)?;
        let own = &loaded.frame().passes[pass];
        let mut listed =
            settings.capture.listed_draws().map_err(|why| RenderError::Refused(why.0))?;
        if let Some(past) = listed.iter().find(|range| *range.end() >= flow.draw_count()) {
            let (last, count) = (past.end(), flow.draw_count());
            return Err(RenderError::Refused(format!(
                "there is no draw {last}: the frame has {count}, from 0"
            )));
        }
        if listed.is_empty() {
            let passes = (0..changes.same_scene.len()).filter(|&pass| changes.same_scene[pass]);
            let draws = passes.map(|pass| flow.draws_of(pass)).filter(|draws| !draws.is_empty());
            listed.extend(draws.map(|draws| draws.start..=draws.end - 1));
        }
        listed.into_iter().flatten().for_each(|draw| changes.chosen[draw as usize] = true);
        // `objects.only` isolates a draw within its scene, and leaves the later passes their work.
        let shown = settings.objects.shown(&loaded.scene.objects);
        let named =
            crate::settings::objects::among(&settings.objects.hidden, &loaded.scene.objects);
        for (pass, &is_of_scene) in changes.same_scene.iter().enumerate() {
            for draw in flow.draws_of(pass).map(|draw| draw as usize) {
                changes.hidden[draw] = if is_of_scene { !shown[draw] } else { named[draw] };
            }
        }
        Ok(Self {
            size: Some(plan.size)
                .filter(|&size| !changes.presented && size != loaded.frame().size_of(own)),
            samples: Some(plan.samples).filter(|&count| count != loaded.frame().samples_of(own)),
            shift: frame.shift,
            change: Change::of(settings),
            is_weighted: settings.resolve.weighting == Weighting::InverseLuminance,
            edit: Edit::of(&settings.shader, &plan.caps).map_err(RenderError::Shader)?,
            ..changes
        })
    }

    pub fn of_draw(&self, draw: u32) -> &Change {
        if self.chosen[draw as usize] { &self.change } else { &self.no_change }
    }

    /// How samples are averaged where the program's driver did that, with `GL_FRAMEBUFFER_SRGB`
    /// off or on.
    pub fn resolve(&self, unencoded: bool) -> Resolve {
        Resolve { unencoded, is_weighted: self.is_weighted }
    }

    /// Whether a pass is itself asked to be different.
    pub fn touch(&self, loaded: &Loaded, pass: usize) -> bool {
        let alters = self.change != Change::default() || self.edit.is_some();
        let is_touched =
            |draw: u32| self.hidden[draw as usize] || alters && self.chosen[draw as usize];
        self.family[pass] && (self.size.is_some() || self.samples.is_some() || self.is_weighted)
            || self.same_scene[pass] && self.shift != Vec2::ZERO
            || loaded.flow().draws_of(pass).any(is_touched)
    }
}
