//! Materials and their textures, after glTF's metallic-roughness model.

use std::sync::LazyLock;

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
    /// In tangent space, with green upwards.
    pub normal_texture: Option<TextureUse>,
    /// Multiplies the normal map's x and y.
    pub normal_scale: f32,
    /// In red, the share of the sky's light that arrives.
    pub occlusion_texture: Option<TextureUse>,
    pub occlusion_strength: f32,
}

impl Material {
    pub fn is_wholly_clear(&self) -> bool {
        self.alpha == Alpha::Blend && self.base_color.w == 0.0
    }

    /// In the order of the slots in `shaders/common/textures.glsl`.
    pub fn textures(&self) -> [Option<TextureUse>; 5] {
        [
            self.base_color_texture,
            self.metallic_roughness_texture,
            self.emissive_texture,
            self.normal_texture,
            self.occlusion_texture,
        ]
    }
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
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// OpenGL's filters for a texture that is drawn smaller than it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MinFilter {
    Nearest,
    Linear,
    NearestMipmapNearest,
    LinearMipmapNearest,
    NearestMipmapLinear,
    #[default]
    Trilinear,
}

impl MinFilter {
    pub fn has_mipmaps(self) -> bool {
        !matches!(self, Self::Nearest | Self::Linear)
    }
}

/// An image and the way it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampledImage {
    pub image: u32,
    pub wrap: [Wrap; 2],
    /// Magnified without filtering.
    pub nearest: bool,
    pub min_filter: MinFilter,
}

impl SampledImage {
    pub fn plain(image: u32) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], nearest: false, min_filter: MinFilter::Trilinear }
    }
}

/// RGBA, eight bits a channel, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Image {
    pub fn texels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        self.texels()[(y * self.width + x) as usize]
    }
}

/// Converts texels between eight-bit sRGB and linear colour. Alpha is linear in both.
pub struct Srgb {
    linear: [f32; 256],
    /// By the square root of the linear value, which spaces the codes nearly evenly.
    codes: [u8; 4096],
}

impl Srgb {
    pub fn tables() -> &'static Self {
        static TABLES: LazyLock<Srgb> = LazyLock::new(|| {
            let at = |code: usize, offset: f32| linear_from_srgb((code as f32 + offset) / 255.0);
            let limits: [f32; 255] = std::array::from_fn(|code| at(code, 0.5).sqrt() * 4095.0);
            Srgb {
                linear: std::array::from_fn(|code| at(code, 0.0)),
                codes: std::array::from_fn(|k| limits.partition_point(|&l| l < k as f32) as u8),
            }
        });
        &TABLES
    }

    pub fn decode(&self, [r, g, b, a]: [u8; 4]) -> Vec4 {
        let linear = |code: u8| self.linear[usize::from(code)];
        Vec4::new(linear(r), linear(g), linear(b), f32::from(a) / 255.0)
    }

    pub fn encode(&self, color: Vec4) -> [u8; 4] {
        let code = |value: f32| self.codes[((value.sqrt() * 4095.0 + 0.5) as usize).min(4095)];
        [code(color.x), code(color.y), code(color.z), (color.w * 255.0 + 0.5) as u8]
    }
}

/// Decodes one sRGB channel, from 0 to 1.
pub fn linear_from_srgb(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
