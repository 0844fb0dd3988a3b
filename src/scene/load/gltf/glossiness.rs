//! `KHR_materials_pbrSpecularGlossiness` as metallic and roughness, by the conversion that Khronos
//! gives with the extension: metallic is what makes the two models equally bright.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::{Outcome, json};
use crate::scene::load::limits;
use crate::scene::{Image, Material, SampledImage, Scene, Srgb, TextureUse};

/// What a surface that is not metal reflects, head on.
const DIELECTRIC: f32 = 0.04;

/// Linear colours, of the factors or of one texel.
#[derive(Clone, Copy)]
pub struct Glossy {
    /// With alpha.
    diffuse: Vec4,
    /// With glossiness.
    specular: Vec4,
}

impl Glossy {
    pub fn factors(json: &json::SpecularGlossiness) -> Self {
        let unit = |color: Vec4| color.clamp(Vec4::ZERO, Vec4::ONE);
        let specular = Vec3::from(json.specular_factor.unwrap_or([1.0; 3]));
        Self {
            diffuse: unit(json.diffuse_factor.unwrap_or([1.0; 4]).into()),
            specular: unit(specular.extend(json.glossiness_factor.unwrap_or(1.0))),
        }
    }

    /// Whether the diffuse texture can stand for the base colour's as it is.
    pub fn is_dielectric(&self) -> bool {
        brightness(self.specular.truncate()) <= DIELECTRIC
    }

    /// Base colour, metallic and roughness.
    pub fn convert(&self) -> (Vec4, f32, f32) {
        let (diffuse, specular) = (self.diffuse.truncate(), self.specular.truncate());
        let diffuse = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
        // The root of a quadratic, in the form that does not cancel.
        let excess = (brightness(specular) - DIELECTRIC).max(0.0);
        let b = brightness(diffuse) + excess - DIELECTRIC;
        let root = b + (b * b + 4.0 * DIELECTRIC * excess).sqrt();
        let metallic = if self.is_dielectric() { 0.0 } else { (2.0 * excess / root).min(1.0) };
        let as_paint = diffuse / (1.0 - metallic).max(1e-4);
        let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
        let color = as_paint.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE);
        (color.extend(self.diffuse.w), metallic, 1.0 - self.specular.w)
    }
}

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

/// A material that must be converted texel by texel. Its two textures share a coordinate set and a transform.
pub struct Textured {
    pub material: usize,
    pub factors: Glossy,
    /// The diffuse one and the specular one; at least one is there.
    pub maps: [Option<TextureUse>; 2],
}

/// Gives each material a new pair of textures, with all its factors but alpha baked in.
pub fn bake(scene: &mut Scene, materials: &[Textured]) -> Outcome {
    let mut texels: usize = scene.images.iter().map(|image| image.rgba.len() / 4).sum();
    let mut known = HashMap::new();
    for &Textured { material, factors, maps } in materials {
        let Some(used) = maps[0].or(maps[1]) else { continue };
        let images = maps.map(|map| map.map(|map| scene.textures[map.texture as usize].image));
        let key =
            (images, [factors.diffuse, factors.specular].map(|v| v.to_array().map(f32::to_bits)));
        let first = *known.entry(key).or_insert(scene.images.len());
        if first == scene.images.len() {
            let images = images.map(|image| image.map(|image| &scene.images[image as usize]));
            let sizes = images.iter().flatten().map(|image| [image.width, image.height]);
            let size = sizes.fold([1; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
            texels += 2 * size[0] as usize * size[1] as usize;
            limits::TEXELS.check(texels)?;
            let pair = convert_texels(factors, images, size);
            scene.images.extend(pair);
        }
        let [base, finish] = [first, first + 1].map(|image| {
            let sampling = scene.textures[used.texture as usize];
            scene.textures.push(SampledImage { image: image as u32, ..sampling });
            Some(TextureUse { texture: scene.textures.len() as u32 - 1, ..used })
        });
        scene.materials[material] = Material {
            base_color: Vec3::ONE.extend(scene.materials[material].base_color.w),
            metallic: 1.0,
            roughness: 1.0,
            base_color_texture: base,
            metallic_roughness_texture: finish,
            ..scene.materials[material].clone()
        };
    }
    Ok(())
}

fn convert_texels(
    factors: Glossy,
    images: [Option<&Image>; 2],
    [width, height]: [u32; 2],
) -> [Image; 2] {
    let srgb = Srgb::tables();
    let mut made = [(); 2].map(|()| Vec::with_capacity(4 * width as usize * height as usize));
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let [diffuse, specular] = images.map(|image| {
            image.map_or(Vec4::ONE, |image| {
                srgb.decode(image.texel(x * image.width / width, y * image.height / height))
            })
        });
        let texel = Glossy {
            diffuse: diffuse * factors.diffuse.with_w(1.0),
            specular: specular * factors.specular,
        };
        let (color, metallic, roughness) = texel.convert();
        made[0].extend(srgb.encode(color));
        made[1].extend([1.0, roughness, metallic, 1.0].map(|value| (value * 255.0 + 0.5) as u8));
    }
    made.map(|rgba| Image { width, height, rgba })
}
