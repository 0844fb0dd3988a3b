//! MTL files, and their Phong materials as metallic-roughness ones. Whatever is wrong with an
//! MTL is a warning: the geometry is still worth seeing.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::Vec3;

use super::definition::{Map, MtlDefinition, file_name, uncommented};
use super::statements::statements;
use super::{LoadLog, Outcome};
use crate::scene::load::images::{Encoded, Images};
use crate::scene::load::{excerpt, files};
use crate::scene::{Alpha, Image, Material, SampledImage, Scene, TextureUse};

#[derive(Default)]
pub struct Library {
    files_read: HashSet<String>,
    /// Set once a file is missing, which explains any undefined material.
    incomplete: bool,
    definitions: HashMap<String, MtlDefinition>,
    materials: Vec<Material>,
    textures: Vec<SampledImage>,
    images: Images<'static>,
    known_materials: HashMap<Option<String>, u32>,
    known_images: HashMap<[Option<String>; 2], Option<u32>>,
}

impl Library {
    /// Reads the files of an `mtllib`, which is one name with spaces or several names.
    pub fn read(&mut self, model: &Path, names: &str, report: &mut LoadLog) {
        let names = file_name(names, model);
        let exists = |name: &str| files::locate(model, name).is_ok_and(|path| path.is_file());
        let several = !exists(names) && names.split_whitespace().any(exists);
        for name in if several { names.split_whitespace().collect() } else { vec![names] } {
            if !self.files_read.insert(name.to_owned()) {
                continue;
            }
            match files::locate(model, name).and_then(|path| Ok((files::read(&path)?, path))) {
                Ok((bytes, path)) => self.parse(&report.text(&bytes, &path), &path, report),
                Err(cause) => {
                    self.incomplete = true;
                    report
                        .warn(format!("The materials of {:?} are plain: {cause}.", excerpt(name)));
                }
            }
        }
    }

    fn parse(&mut self, text: &str, path: &Path, report: &mut LoadLog) {
        let mut blocks: Vec<(String, MtlDefinition)> = Vec::new();
        for statement in statements(text) {
            if statement.keyword().eq_ignore_ascii_case("newmtl") {
                blocks.push((statement.rest().to_owned(), MtlDefinition::default()));
            } else if let Some((_, definition)) = blocks.last_mut()
                && let Err(cause) = definition.set(&statement, path, report)
            {
                let file = path.file_name().unwrap_or_default();
                report.warn(format!("Skipped in {file:?}, {}.", statement.blame(&cause)));
            }
        }
        for (name, definition) in blocks.iter().filter(|(name, _)| name.contains('#')) {
            self.definitions.entry(uncommented(name).into()).or_insert(definition.clone());
        }
        self.definitions.extend(blocks);
    }

    /// A material's index in the scene. A plain one is white where the vertices are `colored`.
    pub fn get(&mut self, name: Option<&str>, colored: bool, report: &mut LoadLog) -> Outcome<u32> {
        let key = name.map(str::to_owned);
        if let Some(&known) = self.known_materials.get(&key) {
            return Ok(known);
        }
        let find = |name| self.definitions.get(name);
        let short = name.map(uncommented);
        let definition = name.and_then(find).or_else(|| short.and_then(find)).cloned();
        let name = excerpt(name.unwrap_or_default());
        if key.is_some() && definition.is_none() && !self.incomplete {
            report.warn(format!("Material {name:?} is plain: no MTL file defines it."));
        }
        let material = self.convert(&definition.unwrap_or_default(), colored, report)?;
        self.materials.push(Material { name, ..material });
        self.known_materials.insert(key, self.materials.len() as u32 - 1);
        Ok(self.materials.len() as u32 - 1)
    }

    pub fn finish(self, scene: &mut Scene, report: &mut LoadLog) {
        scene.materials = self.materials;
        scene.textures = self.textures;
        scene.images = self.images.decode(report);
        judge_clearness(scene, report);
        judge_images(scene, report);
    }

    fn convert(
        &mut self,
        mtl: &MtlDefinition,
        colored: bool,
        report: &mut LoadLog,
    ) -> Outcome<Material> {
        let plain = Material::default();
        let base_color_texture = self.texture([&mtl.diffuse_map, &mtl.alpha_map], report)?;
        let emissive_texture = self.texture([&mtl.emissive_map, &None], report)?;
        let normal_texture = self.texture([&mtl.normal_map, &None], report)?;
        let unset = if colored || base_color_texture.is_some() {
            Vec3::ONE
        } else {
            plain.base_color.truncate()
        };
        // Maya writes a black factor beside a map that replaces it.
        let diffuse = mtl.diffuse.filter(|&color| color != Vec3::ZERO || mtl.diffuse_map.is_none());
        let emissive = match (&mtl.emissive_map, emissive_texture) {
            (None, _) => mtl.emissive.unwrap_or_default(),
            (Some(_), None) => Vec3::ZERO,
            (Some(_), Some(_)) => {
                mtl.emissive.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE)
            }
        };
        // MeshLab writes `Tr 1` for opaque.
        let opacity = mtl.dissolve.unwrap_or(if mtl.transparency < 1.0 {
            1.0 - mtl.transparency
        } else {
            1.0
        });
        // The width of a Blinn-Phong lobe, as a perceptual roughness.
        let from_phong = mtl.shininess.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25));
        Ok(Material {
            base_color: diffuse.unwrap_or(unset).extend(opacity).map(|c| c.clamp(0.0, 1.0)),
            metallic: mtl.metallic.clamp(0.0, 1.0),
            roughness: mtl.roughness.or(from_phong).unwrap_or(plain.roughness).clamp(0.0, 1.0),
            emissive: emissive.map(|c| c.clamp(0.0, 1e4)),
            alpha: match (opacity < 1.0, &mtl.alpha_map) {
                (true, _) => Alpha::Blend,
                (false, Some(_)) => Alpha::Mask(0.5),
                (false, None) => Alpha::Opaque,
            },
            double_sided: true,
            base_color_texture,
            emissive_texture,
            normal_texture,
            normal_scale: mtl.normal_map.as_ref().map_or(1.0, |map| map.strength),
            ..plain
        })
    }

    /// One texture from a colour map and an alpha map.
    fn texture(
        &mut self,
        maps: [&Option<Map>; 2],
        report: &mut LoadLog,
    ) -> Outcome<Option<TextureUse>> {
        let Some(map) = maps[0].as_ref().or(maps[1].as_ref()) else { return Ok(None) };
        if maps[1].as_ref().is_some_and(|alpha| alpha.transform != map.transform) {
            report.leave_out("an alpha map's own `-s` and `-o` (it follows the colour map)");
        }
        let key = |map: &Map| format!("{:?} {} {:?}", map.path, map.name, map.reading);
        let key = maps.map(|map| map.as_ref().map(key));
        let image = match self.known_images.get(&key) {
            Some(&known) => known,
            None => {
                let (color, alpha) = (self.open(maps[0], report)?, self.open(maps[1], report)?);
                *self.known_images.entry(key).or_insert(self.images.want(color, alpha))
            }
        };
        Ok(image.map(|image| {
            self.textures.push(SampledImage { wrap: [map.wrap; 2], ..SampledImage::plain(image) });
            TextureUse {
                transform: map.transform,
                ..TextureUse::plain(self.textures.len() as u32 - 1)
            }
        }))
    }

    fn open(
        &mut self,
        map: &Option<Map>,
        report: &mut LoadLog,
    ) -> Outcome<Option<Encoded<'static>>> {
        let Some(map) = map else { return Ok(None) };
        let bytes = map.path.clone().and_then(|path| files::read(&path)).map(Cow::Owned);
        Ok(self.images.open(&map.name, bytes, report)?.map(|file| file.read_as(map.reading)))
    }
}

/// Decides what MTL leaves to the images: whether a colour map cuts out, and whether a bump map
/// holds normals.
fn judge_images(scene: &mut Scene, report: &mut LoadLog) {
    let (mut cuts, mut normals) = (HashMap::new(), HashMap::new());
    for material in &mut scene.materials {
        let holds = |used: TextureUse, known: &mut HashMap<u32, bool>, test: fn(&Image) -> bool| {
            let image = scene.textures[used.texture as usize].image;
            *known.entry(image).or_insert_with(|| test(&scene.images[image as usize]))
        };
        if material.alpha == Alpha::Opaque
            && material.base_color_texture.is_some_and(|map| holds(map, &mut cuts, has_holes))
        {
            material.alpha = Alpha::Mask(0.5);
        }
        if material.normal_texture.take_if(|map| !holds(*map, &mut normals, has_normals)).is_some()
        {
            report.leave_out("height maps");
        }
    }
}

/// Whether some texels are clear, but not all: a wholly clear image has an alpha channel that
/// nobody filled in.
fn has_holes(image: &Image) -> bool {
    let clear = |texel: &[u8; 4]| texel[3] < 128;
    image.texels().iter().any(clear) && !image.texels().iter().all(clear)
}

/// In a normal map, most texels are unit vectors that point outwards. In a grey one, few are.
fn has_normals(image: &Image) -> bool {
    let sample = image.texels().iter().step_by(image.texels().len() / 4099 + 1);
    // Bakers leave what no triangle uses black.
    let sample = Vec::from_iter(sample.filter(|texel| texel[..3] != [0; 3]));
    let is_normal = |&&&[r, g, b, _]: &&&[u8; 4]| {
        let normal = Vec3::new(r.into(), g.into(), b.into()) / 127.5 - 1.0;
        normal.z > 0.0
            && (0.7..1.45).contains(&normal.length())
            && r.abs_diff(b).max(g.abs_diff(b)) > 8
    };
    2 * sample.iter().filter(is_normal).count() > sample.len()
}

/// Some exporters take `d` for transparency, and write `d 0` on everything.
fn judge_clearness(scene: &mut Scene, report: &mut LoadLog) {
    let Some(clear) = scene.materials.iter().find(|material| material.is_wholly_clear()) else {
        return;
    };
    if !scene.materials.iter().all(Material::is_wholly_clear) {
        return report.warn(format!("Material {:?} has `d 0`, so it is wholly clear.", clear.name));
    }
    report.warn(
        "Every material has `d 0`, which is wholly clear; they are drawn solid instead.".into(),
    );
    for material in &mut scene.materials {
        (material.base_color.w, material.alpha) = (1.0, Alpha::Opaque);
    }
}
