//! A texture of the right shape for each of the user's samplers and images.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec4};

use super::contents::Contents;
use super::guess;
use super::report::{Binding, BindingKind, Given, ShaderReport, every_element, refused};
use super::sizes::Measured;
use super::stages::Stages;
use super::supply::Supply;
use crate::glsl::as_written;
use crate::gpu::{
    Clear, Dimension, Format, Input, Limits, Opaque, Scalar, SuppliedDesc, Targets, TexelFormat,
    Texture, TextureDesc, Type,
};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{Display, Recorder, Stage};
use crate::settings::{Choice, Content};

/// The side of a cube's face, or of a volume, where nothing else decides.
const SIDE: u32 = 64;
const LAYERS: u32 = 8;

pub struct Samplers<'a> {
    pub contents: Contents<'a>,
    pub given: Given<'a, PathBuf>,
    on_screen: bool,
    /// Shadertoy gives a shader its colours as they are shown.
    wants_encoded: bool,
}

impl<'a> Samplers<'a> {
    pub fn new(frame: &Recorder<'a>, stages: &Stages, on_screen: bool) -> Self {
        let given = Given::new(&frame.settings.shader.textures);
        let wants_encoded =
            stages.is_shadertoy() && stages.display(&frame.settings.shader) == Display::Encoded;
        Self { contents: Contents::new(frame), given, on_screen, wants_encoded }
    }

    pub fn supply(
        &mut self,
        stages: &Stages,
        supply: &mut Supply,
        report: &mut ShaderReport,
    ) -> Result<()> {
        let writes_only_depth =
            stages.interface.outputs.is_empty() && stages.fragment.mentions("gl_FragDepth");
        for (variable, _) in &stages.interface.uniforms {
            let Type::Opaque(kind) = variable.kind else { continue };
            let written = stages.images.get(&variable.name).filter(|(_, is_written)| *is_written);
            // A Vulkan texture and its shadow-sampler twin (see `glsl/vulkan/compared.rs`) must
            // have the same contents.
            let is_compared = stages.interface.uniforms.iter().any(|(other, _)| {
                matches!(other.kind, Type::Opaque(Opaque { is_shadow: true, .. }))
                    && as_written(&other.name) == as_written(&variable.name)
            });
            for element in variable.element_names() {
                let name = as_written(&element);
                let given = self.given.find(&name, None);
                let guess = match guess::content(&name, kind, self.on_screen) {
                    _ if written.is_some() => "black",
                    _ if is_compared => "white",
                    "scene" if writes_only_depth => "scene-depth",
                    guess => guess,
                };
                let value = given.cloned().unwrap_or(guess.into());
                let content = value.to_str().and_then(Content::named);
                let constant = content.and_then(Contents::constant);
                let (input, size) = match (constant, written) {
                    (Some(texel), written) => {
                        self.constant(&name, kind, written.map(|w| w.0), texel, supply)?
                    }
                    _ if written.is_some()
                        || kind.is_shadow
                        || kind.dimension == Dimension::Buffer =>
                    {
                        return Err(refused(
                            &name,
                            variable.kind,
                            &value.to_string_lossy(),
                            "`white` or `black`",
                        ));
                    }
                    _ => self.picture(&name, kind, content, &value, supply)?,
                };
                let is_flat = kind.dimension == Dimension::Plane
                    && kind.scalar == Scalar::Float
                    && !kind.is_image;
                if content == Some(Content::Material) && is_flat {
                    supply.of_material.push((element.clone(), kind));
                }
                let of_the_scene = content.is_some_and(Contents::is_of_the_scene);
                let follows_frame =
                    (of_the_scene || constant.is_some()) && size == self.contents.lab.plan.size;
                supply.reads_the_scene |= of_the_scene;
                supply.sizes.0.push(Measured { sampler: name.clone(), size, follows_frame });
                supply.inputs.push((element, input));
                let listed =
                    if self.given.exactly(&name).is_some() { name } else { every_element(&name) };
                let class = if kind.is_image { BindingKind::Image } else { BindingKind::Sampler };
                report.add(
                    Binding::new(&listed, class, value.display(), given.is_none())
                        .of_type(variable.kind),
                );
            }
        }
        Ok(())
    }

    /// The shape of `kind` round a picture of this size.
    fn desc(
        &self,
        kind: Opaque,
        format: TexelFormat,
        [width, height]: [u32; 2],
        layers: u32,
    ) -> Result<SuppliedDesc> {
        let plan = &self.contents.lab.plan;
        let layers = if kind.is_array { layers } else { 1 };
        let size = match kind.dimension {
            Dimension::Line => [width, 1, layers],
            Dimension::Plane | Dimension::Rectangle => [width, height, layers],
            Dimension::Multisample => [plan.size[0], plan.size[1], layers],
            Dimension::Volume => [SIDE; 3],
            Dimension::Cube => [SIDE, SIDE, 6 * layers],
            Dimension::Buffer => [
                width.saturating_mul(height).saturating_mul(LAYERS * plan.samples).min(1 << 22),
                1,
                1,
            ],
        };
        // A multisampled texture needs at least two samples, so at 1x it has the lowest count, all alike.
        let least = || plan.caps.counts().into_iter().find(|&count| count >= plan.samples.max(2));
        let samples = match kind.dimension {
            Dimension::Multisample => least().ok_or_else(|| {
                RenderError::Refused("this driver has no multisampled textures".into())
            })?,
            _ => 1,
        };
        let desc = SuppliedDesc { kind, format, size, samples };
        past_a_limit(desc, &plan.caps.limits).map_or(Ok(desc), |why| Err(RenderError::Refused(why)))
    }

    fn constant(
        &self,
        name: &str,
        kind: Opaque,
        own: Option<TexelFormat>,
        texel: [f32; 4],
        supply: &mut Supply,
    ) -> Result<(Input, [u32; 2])> {
        let lab = &self.contents.lab;
        let format = match kind.scalar {
            _ if kind.is_shadow => TexelFormat::DEPTH,
            Scalar::Float if !kind.is_image => TexelFormat::HALF,
            scalar => own.unwrap_or(TexelFormat::widest(scalar)),
        };
        let layers = if own.is_some() { LAYERS.max(lab.plan.samples) } else { 1 };
        let desc = self.desc(kind, format, lab.plan.size, layers)?;
        supply.spend(desc.bytes(), name)?;
        let texture = lab.gpu.supply(desc)?;
        supply.clears.push(Clear::Supplied(texture.clone(), texel));
        Ok((Input::Supplied(texture), [desc.size[0], desc.size[1]]))
    }

    fn picture(
        &mut self,
        name: &str,
        kind: Opaque,
        content: Option<Content>,
        file: &Path,
        supply: &mut Supply,
    ) -> Result<(Input, [u32; 2])> {
        let (is_whole, plan) = (kind.scalar.is_whole(), &self.contents.lab.plan);
        let of_the_scene = content.is_some_and(Contents::is_of_the_scene);
        if of_the_scene {
            supply.spend(
                2 * TextureDesc::target(Format::Rgba32F, plan.size, plan.samples).bytes(),
                name,
            )?;
        }
        let source = match content {
            Some(content) => self.contents.get(content)?,
            None if is_whole || self.wants_encoded || !guess::holds_colors(name) => {
                self.contents.file(file, Format::Rgba8)?
            }
            None => self.contents.file(file, Format::Srgba8)?,
        };
        let from = source.desc();
        // A file's top row is at v = 0, as glTF has it, but on the screen v = 0 is at the bottom.
        let flips = content.is_none() && self.on_screen;
        let is_plain = !(kind.is_image || kind.is_array || is_whole || flips);
        let fits = match kind.dimension {
            Dimension::Plane => !of_the_scene,
            Dimension::Multisample => from.samples() > 1 && !from.format.is_integer(),
            _ => false,
        };
        if is_plain && fits {
            return Ok(((&source).into(), from.size));
        }

        let layers =
            if from.size.iter().all(|&side| side <= 256) && !of_the_scene { LAYERS } else { 1 };
        let desc = self.desc(kind, TexelFormat::widest(kind.scalar), from.size, layers)?;
        supply.spend(2 * desc.bytes(), name)?;
        let lab = &mut self.contents.lab;
        let (format, size) = (
            if is_whole { Format::Rgba32Ui } else { Format::Rgba32F },
            [desc.size[0], desc.size[1]],
        );
        let converted: Texture =
            lab.gpu.texture(TextureDesc::target(format, size, desc.samples))?;
        let scale = UVec2::from(from.size).as_vec2() / UVec2::from(size).as_vec2();
        let mapping = match flips {
            true => Vec4::new(scale.x, -scale.y, 0.0, from.size[1] as f32),
            false => Vec4::new(scale.x, scale.y, 0.0, 0.0),
        };
        let is_count = matches!(content, Some(Content::SceneObject | Content::SceneMask));
        let is_color = matches!(content, Some(Content::Scene | Content::SceneAlbedo));
        let pass =
            (lab.screen_pass("fill a sampler", "user/convert.frag", Targets::color(&converted)))
                .define("SAMPLES", from.samples())
                .flag_if("FROM_INTEGERS", from.format.is_integer())
                .flag_if("TO_INTEGERS", is_whole)
                .flag_if("EACH_SAMPLE", desc.samples > 1 && from.samples() > 1)
                .flag_if("AVERAGE", is_color)
                .flag_if("ENCODE", is_color && self.wants_encoded)
                .input("uSource", &source)
                .input("uMapping", mapping)
                .input("uGain", if is_count { 1.0 } else { 255.0 });
        lab.run(Stage::Analysis, pass)?;
        Ok((Input::Supplied(lab.gpu.supply_copy(desc, &converted, !of_the_scene && !flips)?), size))
    }
}

/// Why the driver cannot make or bind this texture, if a limit says so.
fn past_a_limit(desc: SuppliedDesc, limits: &Limits) -> Option<String> {
    let SuppliedDesc { kind, size: [width, height, _], samples, .. } = desc;
    let is_multisampled = kind.dimension == Dimension::Multisample;
    let side = if kind.dimension == Dimension::Buffer { 0 } else { width.max(height) };
    let checks = [
        (is_multisampled && kind.is_image, samples, limits.image_samples, "GL_MAX_IMAGE_SAMPLES"),
        (
            is_multisampled && kind.scalar.is_whole(),
            samples,
            limits.integer_samples,
            "GL_MAX_INTEGER_SAMPLES",
        ),
        (true, side, limits.size, "GL_MAX_TEXTURE_SIZE"),
    ];
    let (_, needed, most, limit) =
        checks.into_iter().find(|&(applies, needed, most, _)| applies && needed > most)?;
    let instead =
        if is_multisampled && kind.is_image { ". A sampler2DMS can read the samples" } else { "" };
    Some(format!(
        "the shader's {} needs a {limit} of {needed}, and this driver's is {most}{instead}",
        Type::Opaque(kind)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_multisampled_image_is_held_to_its_own_limit() {
        let intel =
            Limits { size: 16384, integer_samples: 16, image_samples: 0, ..Limits::default() };
        let refusal = |is_image, limits| {
            let (scalar, dimension) = (Scalar::Float, Dimension::Multisample);
            let kind = Opaque { is_image, scalar, dimension, is_array: false, is_shadow: false };
            past_a_limit(
                SuppliedDesc { kind, format: TexelFormat::HALF, size: [8, 8, 1], samples: 4 },
                &limits,
            )
        };
        let why = refusal(true, intel).unwrap();
        assert!(
            why.contains("image2DMS needs a GL_MAX_IMAGE_SAMPLES of 4, and this driver's is 0"),
            "{why}"
        );
        assert_eq!(refusal(false, intel), None);
        assert_eq!(refusal(true, Limits { image_samples: 4, ..intel }), None);
    }
}
