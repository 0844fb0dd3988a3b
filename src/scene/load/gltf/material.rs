//! Converts the materials that are drawn, and asks for just the images that they read.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};

use super::document::Document;
use super::json::{self, AlphaMode, Whole};
use super::{Outcome, Report, excerpt};
use crate::scene::load::images::Images;
use crate::scene::{Alpha, Material, Scene, Texture, TextureUse, Wrap};

/// The alpha of fully transmissive glass, which is blended rather than refracted.
const CLEAR_GLASS: f32 = 0.3;

pub struct Materials<'a> {
    document: &'a Document<'a>,
    materials: Vec<Material>,
    textures: Vec<Texture>,
    images: Images<'a>,
    /// From the file's indices to the scene's.
    known_materials: HashMap<Option<Whole>, (u32, [usize; 2])>,
    known_images: HashMap<Whole, Option<u32>>,
    known_textures: HashMap<Whole, Option<u32>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            materials: Vec::new(),
            textures: Vec::new(),
            images: Images::default(),
            known_materials: HashMap::new(),
            known_images: HashMap::new(),
            known_textures: HashMap::new(),
        }
    }

    /// A material's index in the scene, and the `TEXCOORD` sets that its vertices need.
    pub fn get(&mut self, index: Option<Whole>, report: &mut Report) -> Outcome<(u32, [usize; 2])> {
        if let Some(&known) = self.known_materials.get(&index) {
            return Ok(known);
        }
        let (material, uv_sets) = match index {
            Some(index) => {
                self.convert(index.of(&self.document.root.materials, "material")?, report)?
            }
            None => (Material::default(), [0, 1]),
        };
        let known = (self.materials.len() as u32, uv_sets);
        self.materials.push(material);
        self.known_materials.insert(index, known);
        Ok(known)
    }

    pub fn finish(self, scene: &mut Scene, report: &mut Report) {
        scene.materials = self.materials;
        scene.textures = self.textures;
        scene.images = self.images.decode(report);
    }

    fn convert(
        &mut self,
        json: &json::Material,
        report: &mut Report,
    ) -> Outcome<(Material, [usize; 2])> {
        let (pbr, old) = (&json.pbr_metallic_roughness, &json.extensions.specular_glossiness);
        let unlit = json.extensions.unlit.is_some();
        let infos = [
            old.as_ref().map_or(&pbr.base_color_texture, |old| &old.diffuse_texture).as_ref(),
            pbr.metallic_roughness_texture.as_ref().filter(|_| old.is_none() && !unlit),
            json.emissive_texture.as_ref().filter(|_| json.emissive_factor != [0.0; 3] && !unlit),
        ];
        let uv_sets = choose_uv_sets(infos.iter().flatten().map(|info| uv_set(info)));
        let [base, metal, emissive] = infos.map(|info| match info {
            Some(info) => self.texture_use(info, uv_sets, report),
            None => Ok(None),
        });
        let mut material = Material {
            unlit,
            base_color_texture: base?,
            metallic_roughness_texture: metal?,
            emissive_texture: emissive?,
            ..factors(json, report)
        };
        // Without their textures, these factors would make all of it metal, or all of it glow.
        if infos[1].is_some() && material.metallic_roughness_texture.is_none() {
            material.metallic = 0.0;
        }
        if infos[2].is_some() && material.emissive_texture.is_none() {
            material.emissive = Vec3::ZERO;
        }
        Ok((material, uv_sets))
    }

    fn texture_use(
        &mut self,
        info: &json::TextureInfo,
        uv_sets: [usize; 2],
        report: &mut Report,
    ) -> Outcome<Option<TextureUse>> {
        let Some(slot) = uv_sets.iter().position(|&set| set == uv_set(info)) else {
            report.leave_out("a material's third set of texture coordinates");
            return Ok(None);
        };
        let json::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
        // The rotation is counter-clockwise on an image whose v points down.
        let scale = scale.unwrap_or([1.0; 2]).into();
        let transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
        ensure!(transform.is_finite(), "a transform of texture {} is not finite", info.index);
        let texture = self.texture(info.index, report)?;
        Ok(texture.map(|texture| TextureUse { texture, uv_set: slot as u8, transform }))
    }

    fn texture(&mut self, index: Whole, report: &mut Report) -> Outcome<Option<u32>> {
        if let Some(&known) = self.known_textures.get(&index) {
            return Ok(known);
        }
        let root = &self.document.root;
        let json = index.of(&root.textures, "texture")?;
        let default = json::Sampler::default();
        let sampler =
            json.sampler.map_or(Ok(&default), |index| index.of(&root.samplers, "sampler"))?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode.0 {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let image = match json.source.or(json.extensions.webp.source) {
            Some(source) => self.image(source, report)?,
            None => None,
        };
        let known = image.map(|image| {
            self.textures.push(Texture { image, wrap, nearest: sampler.mag_filter.0 == 9728 });
            self.textures.len() as u32 - 1
        });
        self.known_textures.insert(index, known);
        Ok(known)
    }

    fn image(&mut self, index: Whole, report: &mut Report) -> Outcome<Option<u32>> {
        if let Some(&known) = self.known_images.get(&index) {
            return Ok(known);
        }
        let json = index.of(&self.document.root.images, "image")?;
        let file = json.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
        let name = file.or(json.name.as_deref()).map_or_else(|| format!("image {index}"), excerpt);
        let bytes = match (json.buffer_view, &json.uri) {
            (Some(view), _) => Ok(Cow::Borrowed(self.document.view(view)?)),
            (None, Some(uri)) => self.document.resource(uri).map(Cow::Owned),
            (None, None) => Err("it has no data".into()),
        };
        let encoded = self.images.open(&name, bytes, report)?;
        let known = self.images.want(encoded, None);
        self.known_images.insert(index, known);
        Ok(known)
    }
}

/// A material without its textures.
fn factors(json: &json::Material, report: &mut Report) -> Material {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let unit = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let (color, metallic, roughness) = match &extensions.specular_glossiness {
        None => (pbr.base_color_factor, unit(pbr.metallic_factor), unit(pbr.roughness_factor)),
        Some(old) => {
            report.leave_out("specular colours");
            let scaled = if old.specular_glossiness_texture.is_some() { 0.4 } else { 1.0 };
            (old.diffuse_factor, 0.0, 1.0 - scaled * unit(old.glossiness_factor))
        }
    };
    let strength = extensions.emissive.emissive_strength.unwrap_or(1.0).clamp(0.0, 1e4);
    let mut material = Material {
        name: excerpt(json.name.as_deref().unwrap_or_default()),
        base_color: Vec4::from(color.unwrap_or([1.0; 4])).clamp(Vec4::ZERO, Vec4::ONE),
        metallic,
        roughness,
        emissive: Vec3::from(json.emissive_factor).clamp(Vec3::ZERO, Vec3::splat(1e4)) * strength,
        alpha: match json.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, 2.0)),
            AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: json.double_sided,
        ..Material::default()
    };
    add_transmission(&mut material, &extensions.transmission, report);
    for (map, name) in
        [(json.normal_texture, "normal maps"), (json.occlusion_texture, "occlusion maps")]
    {
        if map.is_some() {
            report.leave_out(name);
        }
    }
    material
}

fn add_transmission(material: &mut Material, json: &json::Transmission, report: &mut Report) {
    if json.transmission_texture.is_some() {
        report.leave_out("transmission maps");
    } else if json.transmission_factor > 0.0 {
        report.leave_out("refraction");
        let solid = if material.alpha == Alpha::Opaque { 1.0 } else { material.base_color.w };
        material.base_color.w =
            solid * (1.0 - (1.0 - CLEAR_GLASS) * json.transmission_factor.min(1.0));
        material.alpha = Alpha::Blend;
    }
}

fn uv_set(info: &json::TextureInfo) -> usize {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord).0
}

/// A vertex holds two sets. They are 0 and 1, unless a later one is used in place of either.
fn choose_uv_sets(used: impl Iterator<Item = usize>) -> [usize; 2] {
    let used = Vec::from_iter(used);
    let mut sets = [0, 1];
    for &set in &used {
        if let (false, Some(free)) =
            (sets.contains(&set), sets.iter().rposition(|s| !used.contains(s)))
        {
            sets[free] = set;
        }
    }
    sets
}
