//! Tests of the renderer, and what they share.

mod chips;
mod compact;
mod cutouts;
mod deferred;
mod fallbacks;
mod lighting;
mod lines;
mod listing;
mod masks;
mod materials;
mod motion;
mod objects;
mod raster;
mod reads;
mod reference;
mod resolve;
mod resources;
mod stencil;
mod textures;
mod transparency;
mod user_feeding;
mod user_habits;
mod user_inputs;
mod user_loops;
mod user_meaning;
mod user_shader;
pub mod variants;
mod visibility;

use glam::{Mat4, Vec3};

use super::{Detail, Frame, Renderer};
use crate::gpu::{self, Extension};
use crate::scene::{Lens, Material, Scene, Vertex, Viewpoint, builtin};
use crate::settings::Settings;

pub fn renderer(scene: Scene) -> Renderer {
    Renderer::new(gpu::for_test(), scene).unwrap()
}

pub fn built_in(name: &str) -> Renderer {
    let settings = Settings { scene: name.into(), ..Settings::default() };
    renderer(crate::files::load_scene(&settings, &|_| ()).unwrap())
}

/// The counts above 1 that this driver has.
pub fn multisampled() -> Vec<u32> {
    gpu::for_test().caps().counts().into_iter().filter(|&count| count > 1).collect()
}

/// Those of them at which a triangle makes one fragment in a pixel, as it does not in NVIDIA's
/// supersampled hybrids.
pub fn plain_counts() -> Vec<u32> {
    let gpu = gpu::for_test();
    multisampled().into_iter().filter(|count| !gpu.caps().hybrids.contains_key(count)).collect()
}

/// Settings from `key=value` words, which may include `without=post-depth` and `without=export`.
pub fn settings(size: [u32; 2], samples: u32, words: &str) -> Settings {
    let mut settings = Settings { size: Some(size), samples, ..Settings::default() };
    for (key, value) in words.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        let lacking = match (key, value) {
            ("without", "post-depth") => Extension::POST_DEPTH,
            ("without", "export") => Extension::STENCIL_EXPORT,
            _ => {
                settings.set_named(key, value).unwrap();
                continue;
            }
        };
        settings.disabled_extensions.extend(lacking.map(|extension| extension.name().to_owned()));
    }
    settings
}

pub fn render(renderer: &Renderer, size: [u32; 2], samples: u32, words: &str) -> Frame {
    let frame = renderer.render(&settings(size, samples, words), Detail::Counted);
    frame.unwrap_or_else(|error| panic!("{samples}x {words}: {error}"))
}

/// How many pixels of two pictures differ by more than `tolerance` 255ths.
pub fn differing(a: &Frame, b: &Frame, tolerance: u8) -> usize {
    crate::render::differing_pixels(&a.pixels().unwrap(), &b.pixels().unwrap(), tolerance)
}

/// A scene laid out in pixels from the frame's lower left, with z as the depth buffer's value.
pub struct Flat(pub Scene);

impl Flat {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let (width, height) = (width as f32, height as f32);
        let camera = Viewpoint {
            lens: Lens::Orthographic { half_height: height / 2.0 },
            aspect: None,
            near: Some(0.0),
            far: Some(1.0),
            ..Viewpoint::looking_at(
                Vec3::new(width, height, 0.0) / 2.0,
                Vec3::new(width, height, -2.0) / 2.0,
                1.0,
            )
        };
        Self(Scene { cameras: vec![camera], ..Scene::default() })
    }

    /// An unlit polygon, as a fan and an object of its own. It is blended if its alpha is below 1.
    pub fn with(mut self, corners: &[[f32; 3]], color: [f32; 4]) -> Self {
        let vertex = |&[x, y, z]: &[f32; 3]| Vertex::new(Vec3::new(x, y, -z), Vec3::Z, [0.0; 2]);
        let vertices: Vec<_> = corners.iter().map(vertex).collect();
        let indices: Vec<_> = (2..corners.len() as u32).flat_map(|k| [0, k - 1, k]).collect();
        let alpha =
            if color[3] < 1.0 { crate::scene::Alpha::Blend } else { crate::scene::Alpha::Opaque };
        let material = Material {
            base_color: color.into(),
            alpha,
            unlit: true,
            double_sided: true,
            ..Material::default()
        };
        let (mesh, material) =
            (self.0.add_mesh(&vertices, &indices), self.0.add_material(material));
        self.0.add_object("polygon", mesh, material, Mat4::IDENTITY);
        self
    }

    /// One triangle that covers all of [`PIXEL`] in a frame of [`SMALL`], with no clipping.
    pub fn with_cover(self, depth: f32, color: [f32; 4]) -> Self {
        self.with(&[[0.0, 0.0, depth], [16.0, 0.0, depth], [0.0, 16.0, depth]], color)
    }

    /// One triangle that covers the part of [`PIXEL`] left of its middle.
    pub fn with_left_half(self, depth: f32, color: [f32; 4]) -> Self {
        self.with(&[[0.0, 4.5, depth], [HALFWAY, 0.0, depth], [HALFWAY, 9.0, depth]], color)
    }

    pub fn renderer(self) -> Renderer {
        renderer(self.0)
    }
}

pub const SMALL: [u32; 2] = [16, 16];
/// From the top left; it is 4,4 from the lower left.
pub const PIXEL: [u32; 2] = [4, 11];
/// Between two columns of any driver's sample grid.
pub const HALFWAY: f32 = 4.48;
pub const WHITE: [f32; 4] = [1.0; 4];

/// The samples that [`Flat::with_left_half`] covers, by the positions that the driver reports.
pub fn left_half(samples: u32) -> u32 {
    let gpu = gpu::for_test();
    (0..)
        .zip(&gpu.caps().positions[&samples])
        .filter(|(_, [x, _])| 4.0 + x < HALFWAY)
        .map(|(s, _)| 1 << s)
        .sum()
}

pub fn full(samples: u32) -> u32 {
    u32::MAX >> (32 - samples)
}

/// Real models, for a test that is ignored unless `SAMPLESCOPE_MODELS` names a folder of them.
pub fn showcase_models() -> impl Iterator<Item = Scene> {
    let paths = crate::scene::sample_models("showcase/").into_iter();
    paths.map(|path| crate::scene::load(&path, &Default::default(), &|_| {}).unwrap())
}
