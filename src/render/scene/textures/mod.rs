//! A scene's textures on the GPU. Each image is a texture of its own size, read through a sampler
//! object. Materials that read the same textures in the same way share a *set*, and a draw call
//! has one set.

mod cutouts;
mod sampling;

pub use sampling::{Sampling, has_anisotropy, is_trilinear};

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::Vec4;

use crate::gpu::{Filter, Format, Gpu, Input, Shape, Texture, TextureDesc};
use crate::render::error::Result;
use crate::scene::{Image, SampledImage, Scene, TextureUse};
use cutouts::Cutouts;

/// The slots of [`Material::textures`](crate::scene::Material::textures): each one's sampler in
/// `common/textures.glsl`, and its format.
const SLOTS: [(&str, Format); 5] = [
    ("uBaseMap", Format::Srgba8),
    ("uFinishMap", Format::Rgba8),
    ("uEmissiveMap", Format::Srgba8),
    ("uNormalMap", Format::Rgba8),
    ("uOcclusionMap", Format::Rgba8),
];
const NORMAL: usize = 3;
const OCCLUSION: usize = 4;

/// One filled slot.
struct Map {
    texture: Texture,
    own: SampledImage,
    /// `TextureUse` in `common/textures.glsl`, but for its taps.
    place: [Vec4; 3],
    /// Its place among the cut-outs' textures, if it is one.
    cutout: Option<usize>,
}

pub struct Textures {
    /// There is at least one.
    sets: Vec<[Option<Map>; 5]>,
    /// By material.
    set_of: Vec<u32>,
    cutouts: Cutouts,
}

fn desc(image: &Image, format: Format) -> TextureDesc {
    let size = [image.width, image.height];
    TextureDesc { format, size, shape: Shape::Plain, filter: Filter::Mipmaps }
}

fn place(used: TextureUse, strength: f32) -> [Vec4; 3] {
    let row = |row| match (used.transform.matrix2.row(row), used.uv_set) {
        (row, 0) => Vec4::new(row.x, row.y, 0.0, 0.0),
        (row, _) => Vec4::new(0.0, 0.0, row.x, row.y),
    };
    [row(0), row(1), used.transform.translation.extend(strength).extend(0.0)]
}

impl Textures {
    pub fn upload(gpu: &Gpu, scene: &Scene, images: &[Image]) -> Result<Self> {
        let (mut uploaded, mut known) = (HashMap::new(), HashMap::new());
        let (mut sets, mut set_of, mut cutouts) = (vec![], vec![], Cutouts::default());
        for material in &scene.materials {
            let mut set: [Option<Map>; 5] = Default::default();
            for (slot, used) in material.textures().into_iter().enumerate() {
                let Some(used) = used else { continue };
                let (own, format) = (scene.textures[used.texture as usize], SLOTS[slot].1);
                let image = &images[own.image as usize];
                let texture = match uploaded.entry((own.image, format)) {
                    Entry::Occupied(known) => Texture::clone(known.get()),
                    Entry::Vacant(new) => {
                        new.insert(gpu.upload(desc(image, format), &image.rgba)?).clone()
                    }
                };
                let (strength, cutout) = match slot {
                    0 => (1.0, cutouts.add(material, own.image, image)),
                    NORMAL => (material.normal_scale, None),
                    OCCLUSION => (material.occlusion_strength, None),
                    _ => (1.0, None),
                };
                set[slot] = Some(Map { texture, own, place: place(used, strength), cutout });
            }
            let key = |map: &Map| (map.own, bytemuck::cast::<_, [u32; 12]>(map.place), map.cutout);
            let key = set.each_ref().map(|map| map.as_ref().map(key));
            set_of.push(*known.entry(key).or_insert_with(|| {
                sets.push(set);
                sets.len() as u32 - 1
            }));
        }
        if sets.is_empty() {
            sets.push(Default::default());
        }
        Ok(Self { sets, set_of, cutouts })
    }

    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    pub fn set_of(&self, material: u32) -> u32 {
        self.set_of[material as usize]
    }

    /// Each draw's base colour under the file's own sampler, or `otherwise` where it has none.
    pub fn base_colors(&self, as_array: bool, otherwise: &Input) -> Result<Input> {
        let input = |[base, ..]: &[Option<Map>; 5]| {
            let Some(Map { texture, own, .. }) = base else { return Ok(otherwise.clone()) };
            let texture = if as_array { texture.as_array()? } else { texture.clone() };
            Ok(Input::Sampled(texture, sampling::sampler_of(*own)))
        };
        Ok(Input::ByBatch(self.sets.iter().map(input).collect::<Result<_>>()?))
    }
}
