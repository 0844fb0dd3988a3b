//! The colour textures of cut-out materials, a second time, with mipmaps made for them.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::gpu::{Format, Gpu, Texture};
use crate::render::error::Result;
use crate::render::scene::get_or_make;
use crate::scene::{Alpha, Image, Material, mipmaps};
use crate::settings::CutoutMipmaps;

#[derive(Default)]
pub struct Cutouts {
    /// Each one's image, and the alpha at which it is cut.
    wanted: Vec<(u32, f32)>,
    images: HashMap<u32, Image>,
    /// Weighted, and coverage-keeping: made when first asked for.
    remade: [OnceCell<Vec<Texture>>; 2],
}

impl Cutouts {
    /// The place in [`Self::remade`] of a material's base colour, if it is cut out.
    pub fn add(&mut self, material: &Material, index: u32, image: &Image) -> Option<usize> {
        let Alpha::Mask(cutoff) = material.alpha else { return None };
        let own = (index, cutoff / material.base_color.w);
        self.images.entry(index).or_insert_with(|| image.clone());
        self.wanted.iter().position(|&known| known == own).or_else(|| {
            self.wanted.push(own);
            Some(self.wanted.len() - 1)
        })
    }

    /// None for plain mipmaps.
    pub fn remade(&self, gpu: &Gpu, kind: CutoutMipmaps) -> Result<&[Texture]> {
        if kind == CutoutMipmaps::Plain {
            return Ok(&[]);
        }
        let keep_coverage = kind == CutoutMipmaps::KeepCoverage;
        let upload = |&(image, cutoff): &(u32, f32)| {
            let mut levels = mipmaps::weighted(mipmaps::bled(&self.images[&image]));
            if keep_coverage {
                mipmaps::keep_coverage(&mut levels, cutoff);
            }
            let texture = gpu.texture(super::desc(&levels[0], Format::Srgba8))?;
            (0..).zip(&levels).for_each(|(level, image)| texture.write_level(level, &image.rgba));
            gpu.check()?;
            Ok(texture)
        };
        let cell = &self.remade[usize::from(keep_coverage)];
        Ok(get_or_make(cell, || self.wanted.iter().map(upload).collect())?)
    }
}
