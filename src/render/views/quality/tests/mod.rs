//! Tests of the truth, the scores, the causes and the costs, and the scenes that they share.

mod causes;
mod cost;
mod filters;
mod scores;
mod truth;

use std::sync::Arc;

use super::{Judged, Motion, Truth};
use crate::render::tests::*;
use crate::render::{Detail, Frame, Renderer};
use crate::scene::{Alpha, Image, SampledImage, TextureUse};
use crate::settings::Settings;

const SIZE: [u32; 2] = [48, 48];
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn quality(samples: u32, words: &str) -> Settings {
    settings(SIZE, samples, &format!("view=quality quality.samples=256 {words}"))
}

fn truth_of(renderer: &Renderer, settings: &Settings) -> Arc<Truth> {
    renderer.judge().truth(settings, &|_, _| Ok(())).unwrap()
}

fn score(renderer: &Renderer, samples: u32, words: &str) -> Judged {
    let settings = quality(samples, words);
    let scorer = renderer.judge().scorer(&truth_of(renderer, &settings)).unwrap();
    scorer.still(&settings).unwrap()
}

fn flicker(renderer: &Renderer, samples: u32, words: &str, motion: Motion) -> f64 {
    let settings = quality(samples, words);
    let scorer = renderer.judge().scorer(&truth_of(renderer, &settings)).unwrap();
    scorer.flicker(&settings, &scorer.still(&settings).unwrap(), motion).unwrap().rms
}

/// One triangle behind all of the frame.
pub fn backdrop(color: [f32; 4]) -> Flat {
    Flat::new(SIZE).with(&[[-9.0, -9.0, 0.9], [120.0, -9.0, 0.9], [-9.0, 120.0, 0.9]], color)
}

/// One in each ninth of the frame.
fn random_triangles(seed: u64) -> Vec<[[f32; 3]; 3]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let triangle = |cell: u32| {
        let turn = 6.3 * rng.f32();
        [0.0, 2.1, 4.2].map(|angle: f32| {
            let (y, x) = (turn + angle + rng.f32()).sin_cos();
            let [across, up] = [cell % 3, cell / 3].map(|n| 8.0 + 16.0 * n as f32);
            [across + 7.5 * x, up + 7.5 * y, 0.5]
        })
    };
    (0..9).map(triangle).collect()
}

fn triangles(seed: u64, color: [f32; 4]) -> Flat {
    random_triangles(seed).iter().fold(backdrop(BLACK), |flat, corners| flat.with(corners, color))
}

/// One unlit triangle named "card" over all of the backdrop, with 64x64 texels repeated `repeats` times.
pub fn card(alpha: Alpha, repeats: f32, texel: impl FnMut(u32) -> [u8; 4]) -> Renderer {
    let corners = [[-8.0, -8.0, 0.5], [120.0, -9.0, 0.5], [-9.0, 120.0, 0.5]];
    let mut scene = backdrop([0.0, 0.0, 0.1, 1.0]).with(&corners, WHITE).0;
    for vertex in &mut scene.vertices[3..] {
        let [x, y, _] = vertex.position;
        vertex.uv = [[0.96 * x + 0.28 * y, 0.96 * y - 0.28 * x].map(|v| v * repeats / 48.0); 2];
    }
    scene.images.push(Image {
        width: 64,
        height: 64,
        rgba: (0..64 * 64).flat_map(texel).collect(),
    });
    scene.textures.push(SampledImage::plain(0));
    let material = &mut scene.materials[1];
    (material.alpha, material.name) = (alpha, "card".into());
    material.base_color_texture = Some(TextureUse::plain(0));
    renderer(scene)
}

/// A green disc on clear black, which covers 29% of its texture.
pub fn leaves(repeats: f32) -> Renderer {
    card(Alpha::Mask(0.5), repeats, |texel| {
        let [x, y] = [texel % 64, texel / 64].map(|n| n as f32 - 31.5);
        let inside = std::f32::consts::PI * (x * x + y * y) < 0.29 * 64.0 * 64.0;
        if inside { [0, 255, 0, 255] } else { [0; 4] }
    })
}

fn noise() -> Renderer {
    let mut rng = fastrand::Rng::with_seed(3);
    card(Alpha::Opaque, 1.0, |_| [rng.u8(..), rng.u8(..), rng.u8(..), 255])
}
