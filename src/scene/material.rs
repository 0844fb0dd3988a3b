//! Materials and their textures, after glTF's metallic-roughness model.

use glam::{Affine2, Vec3, Vec4};

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut out where alpha is below the given value.
    Mask(f32),
    Blend,
}

/// Colours are linear. Textures and the vertex colour multiply the factors.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub alpha: Alpha,
    pub double_sided: bool,
    /// Shows its base colour as it is, whatever the light.
    pub unlit: bool,
    pub base_color_texture: Option<TextureUse>,
    /// Roughness in green, metallic in blue.
    pub metallic_roughness_texture: Option<TextureUse>,
    pub emissive_texture: Option<TextureUse>,
}

impl Default for Material {
    /// Plain light-grey plastic.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::new(0.7, 0.7, 0.7, 1.0),
            metallic: 0.0,
            roughness: 0.6,
            emissive: Vec3::ZERO,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            base_color_texture: None,
            metallic_roughness_texture: None,
            emissive_texture: None,
        }
    }
}

/// How a material reads one of the scene's textures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureUse {
    pub texture: u32,
    /// 0 or 1: which of the vertex's coordinate sets.
    pub uv_set: u8,
    pub transform: Affine2,
}

impl TextureUse {
    pub fn plain(texture: u32) -> Self {
        Self { texture, uv_set: 0, transform: Affine2::IDENTITY }
    }
}

/// The values are those that `shaders/common/material.glsl` tests for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat = 0,
    Mirror = 1,
    Clamp = 2,
}

/// An image and the way it is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    pub image: u32,
    pub wrap: [Wrap; 2],
    /// Magnified without filtering.
    pub nearest: bool,
}

/// RGBA, eight bits a channel, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

/// Decodes one sRGB channel, from 0 to 1.
pub fn linear_from_srgb(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
