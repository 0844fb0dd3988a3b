//! Converts the materials that are drawn, and asks for just the images that they read.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};

use super::document::Document;
use super::glossiness::{self, Glossy, Textured};
use super::json::{self, AlphaMode, Whole};
use super::{LoadLog, Outcome, excerpt};
use crate::scene::load::images::Images;
use crate::scene::{Alpha, Material, MinFilter, SampledImage, Scene, TextureUse, Wrap};

/// The alpha of fully transmissive glass, which is blended rather than refracted.
const CLEAR_GLASS: f32 = 0.3;

pub struct MaterialReader<'a> {
    document: &'a Document<'a>,
    materials: Vec<Material>,
    to_bake: Vec<Textured>,
    textures: Vec<SampledImage>,
    images: Images<'a>,
    /// From the file's indices to the scene's.
    known_materials: HashMap<Option<Whole>, (u32, [usize; 2])>,
    known_images: HashMap<Whole, Option<u32>>,
    known_textures: HashMap<Whole, Option<u32>>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            materials: Vec::new(),
            to_bake: Vec::new(),
            textures: Vec::new(),
            images: Images::default(),
            known_materials: HashMap::new(),
            known_images: HashMap::new(),
            known_textures: HashMap::new(),
        }
    }

    /// A material's index in the scene, and the `TEXCOORD` sets that its vertices need.
    pub fn get(
        &mut self,
        index: Option<Whole>,
        report: &mut LoadLog,
    ) -> Outcome<(u32, [usize; 2])> {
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

    pub fn finish(self, scene: &mut Scene, report: &mut LoadLog) -> Outcome {
        scene.materials = self.materials;
        scene.textures = self.textures;
        scene.images = self.images.decode(report);
        glossiness::bake(scene, &self.to_bake)
    }

    fn convert(
        &mut self,
        json: &json::Material,
        report: &mut LoadLog,
    ) -> Outcome<(Material, [usize; 2])> {
        let (pbr, old) = (&json.pbr_metallic_roughness, &json.extensions.specular_glossiness);
        let unlit = json.extensions.unlit.is_some();
        let infos = [
            old.as_ref().map_or(&pbr.base_color_texture, |old| &old.diffuse_texture).as_ref(),
            pbr.metallic_roughness_texture.as_ref().filter(|_| old.is_none() && !unlit),
            json.emissive_texture.as_ref().filter(|_| json.emissive_factor != [0.0; 3] && !unlit),
        ];
        let details = [&json.normal_texture, &json.occlusion_texture];
        let details = details.map(|info| info.as_ref().filter(|_| !unlit));
        let old = old.as_ref().filter(|_| !unlit);
        let specular = old.and_then(|old| old.specular_glossiness_texture.as_ref());
        let uv_sets = choose_uv_sets(&infos, &[specular, details[0], details[1]]);
        let [base, metal, emissive] = infos.map(|info| match info {
            Some(info) => self.texture_use(info, uv_sets, report),
            None => Ok(None),
        });
        // A broken specular, normal or occlusion map is only a warning: the model is worth seeing without it.
        let [specular, normal, occlusion] = [specular, details[0], details[1]].map(|info| {
            let used = self.texture_use(info?, uv_sets, report);
            used.map_err(|cause| report.warn(format!("A map is left out: {cause}."))).ok()?
        });
        let mut material = Material {
            unlit,
            normal_texture: normal,
            normal_scale: details[0].and_then(|info| info.scale).unwrap_or(1.0).clamp(-1e3, 1e3),
            occlusion_texture: occlusion,
            occlusion_strength: details[1]
                .and_then(|info| info.strength)
                .unwrap_or(1.0)
                .clamp(0.0, 1.0),
            base_color_texture: base?,
            metallic_roughness_texture: metal?,
            emissive_texture: emissive?,
            ..factors(json)
        };
        // Without their textures, these factors would make all of it metal, or all of it glow.
        if infos[1].is_some() && material.metallic_roughness_texture.is_none() {
            material.metallic = 0.0;
        }
        if infos[2].is_some() && material.emissive_texture.is_none() {
            material.emissive = Vec3::ZERO;
        }
        match old {
            Some(old) => self.convert_glossy(&mut material, old, specular, report),
            None if json.extensions.specular_glossiness.is_some() && !unlit => {
                report.leave_out("specular colours");
            }
            None => {}
        }
        add_transmission(&mut material, &json.extensions.transmission, report);
        Ok((material, uv_sets))
    }

    /// Replaces the diffuse colour and glossiness that `material` has with their conversion.
    fn convert_glossy(
        &mut self,
        material: &mut Material,
        json: &json::SpecularGlossiness,
        specular: Option<TextureUse>,
        report: &mut LoadLog,
    ) {
        let (factors, diffuse) = (Glossy::factors(json), material.base_color_texture);
        let alike =
            |(a, b): (TextureUse, TextureUse)| (a.uv_set, a.transform) == (b.uv_set, b.transform);
        let lost = specular.is_none() && json.specular_glossiness_texture.is_some();
        if lost || !diffuse.zip(specular).is_none_or(alike) {
            report.leave_out("specular colours");
        } else if specular.is_some() || (diffuse.is_some() && !factors.is_dielectric()) {
            let maps = [diffuse, specular];
            self.to_bake.push(Textured { material: self.materials.len(), factors, maps });
        } else {
            (material.base_color, material.metallic, material.roughness) = factors.convert();
        }
    }

    fn texture_use(
        &mut self,
        info: &json::TextureInfo,
        uv_sets: [usize; 2],
        report: &mut LoadLog,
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

    fn texture(&mut self, index: Whole, report: &mut LoadLog) -> Outcome<Option<u32>> {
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
        let min_filter = match sampler.min_filter.0 {
            9728 => MinFilter::Nearest,
            9729 => MinFilter::Linear,
            9984 => MinFilter::NearestMipmapNearest,
            9985 => MinFilter::LinearMipmapNearest,
            9986 => MinFilter::NearestMipmapLinear,
            _ => MinFilter::Trilinear,
        };
        let basis = json.extensions.basis.source;
        let image = match json.source.or(json.extensions.webp.source).or(basis) {
            Some(source) => self.image(source, report)?,
            None => None,
        };
        let known = image.map(|image| {
            let nearest = sampler.mag_filter.0 == 9728;
            self.textures.push(SampledImage { image, wrap, nearest, min_filter });
            self.textures.len() as u32 - 1
        });
        self.known_textures.insert(index, known);
        Ok(known)
    }

    fn image(&mut self, index: Whole, report: &mut LoadLog) -> Outcome<Option<u32>> {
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

/// A material without its textures. Of specular and glossiness, it keeps what needs no conversion.
fn factors(json: &json::Material) -> Material {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let unit = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let (color, metallic, roughness) = match &extensions.specular_glossiness {
        None => (pbr.base_color_factor, unit(pbr.metallic_factor), unit(pbr.roughness_factor)),
        Some(old) => {
            let scaled = if old.specular_glossiness_texture.is_some() { 0.4 } else { 1.0 };
            (old.diffuse_factor, 0.0, 1.0 - scaled * unit(old.glossiness_factor))
        }
    };
    let strength = extensions.emissive.emissive_strength.unwrap_or(1.0).clamp(0.0, 1e4);
    Material {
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
    }
}

fn add_transmission(material: &mut Material, json: &json::Transmission, report: &mut LoadLog) {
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
/// The `lesser` maps may claim only the second place, and only if nothing else uses it.
fn choose_uv_sets(
    main: &[Option<&json::TextureInfo>],
    lesser: &[Option<&json::TextureInfo>],
) -> [usize; 2] {
    let [used, lesser] =
        [main, lesser].map(|infos| Vec::from_iter(infos.iter().flatten().map(|info| uv_set(info))));
    let mut sets = [0, 1];
    for &set in &used {
        if let (false, Some(free)) =
            (sets.contains(&set), sets.iter().rposition(|s| !used.contains(s)))
        {
            sets[free] = set;
        }
    }
    if !used.contains(&sets[1]) {
        sets[1] = lesser.into_iter().find(|&set| set != sets[0]).unwrap_or(sets[1]);
    }
    sets
}
