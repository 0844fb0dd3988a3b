//! The lighting benchmark: every pixel is lit, and 8 to 10% are edges at 640x360 with 4 samples.

use glam::{Vec3, vec3};

use super::shapes;
use super::staging::{at, glossy, matte, metal};
use crate::scene::Scene;

pub fn build() -> Scene {
    let mut scene = Scene::seen_from(vec3(0.0, 0.0, 12.0), Vec3::ZERO, 30.0);
    let materials = [
        glossy("blue", 0x2468c0),
        glossy("orange", 0xf0961e),
        matte("ivory", 0xece4d4),
        glossy("green", 0x16a07c),
        metal("brass", 0xf2c66d),
        glossy("red", 0xd2432f),
        metal("steel", 0xb8c0cc),
    ];
    let (sphere, mut rng) = (shapes::sphere(3), fastrand::Rng::with_seed(5));
    for k in 0..24 {
        let cell = vec3((k % 8) as f32 - 3.5, (k / 8) as f32 - 1.0, 0.0) * vec3(1.05, 1.3, 0.0);
        let centre = cell + (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5) * vec3(0.5, 0.7, 1.0);
        let place = at(centre, 0.62 + 0.35 * rng.f32());
        scene.put(&format!("sphere {}", k + 1), &sphere, &materials[k * 3 % 7], place);
    }
    scene.put_wall(&matte("wall", 0x4a5163), 0.9);
    scene
}
