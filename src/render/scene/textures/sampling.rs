//! The macros and inputs that sample a scene's textures as the settings ask.

use super::{Map, NORMAL, OCCLUSION, SLOTS, Textures};
use crate::capture::state::Wrap as GlWrap;
use crate::gpu::{Caps, Gpu, Input, Pass, Sampler, TexelFilter, Texture};
use crate::render::error::Result;
use crate::scene::{MinFilter, SampledImage, Scene, Wrap};
use crate::settings::{Materials, Minification};

/// What `common/material.glsl` takes.
#[derive(Clone, Default)]
pub struct Sampling {
    /// A bit for each slot that is read.
    slots: u32,
    flags: Vec<&'static str>,
    inputs: Vec<(&'static str, Input)>,
}

impl Sampling {
    pub fn give_to(&self, pass: Pass) -> Pass {
        let pass = self.flags.iter().fold(pass, |pass, flag| pass.flag(flag));
        pass.define("TEXTURES", self.slots).inputs(&self.inputs)
    }

    pub fn has_occlusion(&self) -> bool {
        self.slots & 1 << OCCLUSION != 0
    }
}

pub fn has_anisotropy(caps: &Caps) -> bool {
    let names = ["GL_ARB_texture_filter_anisotropic", "GL_EXT_texture_filter_anisotropic"];
    names.iter().any(|&name| caps.advertised.contains(name))
}

/// Whether the lab's materials already read every texture as `trilinear` would.
pub fn is_trilinear(scene: &Scene, wanted: &Materials) -> bool {
    let filtering = Filtering { minification: wanted.minification, taps: 1, emulated: false };
    scene.textures.iter().all(|&own| filtering.of(own).0.min_filter == MinFilter::Trilinear)
}

/// On a real model, Mesa 22's software filter takes minutes for one small frame. Mesa 26's is quick.
fn has_slow_anisotropy(caps: &Caps) -> bool {
    caps.driver.software && caps.driver.mesa().is_some_and(|major| major < 26)
}

/// See `common/extensions.glsl`.
fn shades_empty_blocks(caps: &Caps) -> bool {
    caps.driver.software
        && caps.driver.mesa() >= Some(26)
        && caps.advertised.contains("GL_ARB_shader_group_vote")
}

pub(super) fn sampler_of(own: SampledImage) -> Sampler {
    let [s, t] = own.wrap.map(|wrap| match wrap {
        Wrap::Repeat => GlWrap::Repeat,
        Wrap::Mirror => GlWrap::Mirror,
        Wrap::Clamp => GlWrap::Edge,
    });
    let minify = match own.min_filter {
        MinFilter::Nearest => TexelFilter::Nearest,
        MinFilter::Linear => TexelFilter::Linear,
        MinFilter::NearestMipmapNearest => TexelFilter::NearestNearest,
        MinFilter::LinearMipmapNearest => TexelFilter::LinearNearest,
        MinFilter::NearestMipmapLinear => TexelFilter::NearestLinear,
        MinFilter::Trilinear => TexelFilter::LinearLinear,
    };
    let magnify = if own.nearest { TexelFilter::Nearest } else { TexelFilter::Linear };
    Sampler { minify, magnify, wrap: [s, t, s], ..Sampler::default() }
}

/// How the settings change each texture's own filter.
#[derive(Clone, Copy)]
struct Filtering {
    minification: Minification,
    /// The most taps for anisotropic filtering. If `emulated`, the shader takes them, not the sampler.
    taps: u32,
    emulated: bool,
}

impl Filtering {
    /// The texture's filter, and its taps.
    fn of(self, own: SampledImage) -> (SampledImage, u32) {
        let min_filter = match self.minification {
            Minification::File if self.taps == 1 || !own.min_filter.has_mipmaps() => own.min_filter,
            Minification::File | Minification::Trilinear => MinFilter::Trilinear,
            Minification::NoMipmaps if !own.nearest => MinFilter::Linear,
            Minification::NoMipmaps | Minification::Nearest => MinFilter::Nearest,
        };
        (SampledImage { min_filter, ..own }, if min_filter.has_mipmaps() { self.taps } else { 1 })
    }
}

impl Textures {
    fn slots(&self) -> u32 {
        let filled =
            self.sets.iter().flat_map(|set| (0..).zip(set).filter(|(_, map)| map.is_some()));
        filled.fold(0, |slots, (slot, _)| slots | 1 << slot)
    }

    /// Trilinear, with plain mipmaps, and without normal or occlusion maps.
    pub fn plain(&self) -> Sampling {
        let filtering =
            Filtering { minification: Minification::Trilinear, taps: 1, emulated: false };
        let slots = self.slots() % (1 << NORMAL);
        Sampling { slots, flags: vec![], inputs: self.inputs(filtering, &[]) }
    }

    /// `notes` gets what the driver cannot do as asked.
    pub fn sampling(
        &self,
        gpu: &Gpu,
        caps: &Caps,
        wanted: &Materials,
        notes: &mut Vec<String>,
    ) -> Result<Sampling> {
        let off = u32::from(!wanted.normal_maps) << NORMAL
            | u32::from(!wanted.occlusion_maps) << OCCLUSION;
        let (slots, minification) = (self.slots() & !off, wanted.minification);
        let mipmapped =
            slots != 0 && matches!(minification, Minification::File | Minification::Trilinear);
        let asked = if mipmapped { wanted.anisotropy } else { 1 };
        let taps =
            if asked > 1 && has_anisotropy(caps) { asked.min(gpu.most_anisotropy()) } else { 1 };
        if taps < asked {
            notes.push(match taps {
                1 => "This driver has no anisotropic filtering, so textures are trilinear.".into(),
                _ => format!("This driver's anisotropic filtering stops at {taps} taps."),
            });
        }
        let emulated = taps > 1 && has_slow_anisotropy(caps);
        if emulated {
            notes.push("Anisotropic filtering is emulated: this driver's own is too slow.".into());
        }
        let flags = [
            ("NORMAL_MAPS", slots & 1 << NORMAL != 0),
            ("EMULATED_TAPS", emulated),
            ("SPECULAR_AA", wanted.specular_aa),
            ("SKIPS_EMPTY_BLOCKS", shades_empty_blocks(caps)),
        ];
        let flags = flags.into_iter().filter_map(|(name, on)| on.then_some(name)).collect();
        let cutouts = self.cutouts.remade(gpu, wanted.cutout_mipmaps)?;
        let inputs = self.inputs(Filtering { minification, taps, emulated }, cutouts);
        Ok(Sampling { slots, flags, inputs })
    }

    /// Any `cutouts` take the place of the cut-outs' plain textures.
    fn inputs(&self, filtering: Filtering, cutouts: &[Texture]) -> Vec<(&'static str, Input)> {
        let sampled = |map: &Map| {
            let (filter, taps) = filtering.of(map.own);
            let anisotropy = if filtering.emulated { 1.0 } else { taps as f32 };
            let texture = map.cutout.and_then(|at| cutouts.get(at)).unwrap_or(&map.texture);
            Input::Sampled(texture.clone(), Sampler { anisotropy, ..sampler_of(filter) })
        };
        let place = |map: &Option<Map>| {
            let Some(Map { own, place: [u, v, rest], .. }) = map else { return [[0.0; 4]; 3] };
            [*u, *v, rest.with_w(filtering.of(*own).1 as f32)].map(Into::into)
        };
        let by_set = |input: &dyn Fn(&[Option<Map>; 5]) -> Input| {
            Input::ByBatch(self.sets.iter().map(input).collect())
        };
        // An empty slot is not read, so another set's texture fills it. A stand-in of another format
        // or filter would make some drivers compile the shader again.
        let maps = (0..SLOTS.len()).filter_map(|slot| {
            let any = self.sets.iter().find_map(|set| set[slot].as_ref())?;
            Some((SLOTS[slot].0, by_set(&|set| sampled(set[slot].as_ref().unwrap_or(any)))))
        });
        let uses = by_set(&|set| Input::Vec4(set.iter().flat_map(place).collect()));
        maps.chain([("uTextureUses", uses)]).collect()
    }
}
