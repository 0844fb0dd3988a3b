//! Four flat triangles: three that cut through each other, and one that only overlaps them.

use glam::{Mat4, Vec3, vec3};

use super::shapes::polygon;
use super::staging::matte;
use crate::scene::{Material, Scene};

pub fn build() -> Scene {
    let mut scene = Scene::seen_from(vec3(0.0, 0.0, 9.0), Vec3::ZERO, 30.0);
    for (name, hex, corners) in [
        ("blue", 0x1f6fc4, [[-3.6, -1.7, 0.8], [3.0, -0.3, -1.0], [-1.7, 2.05, 0.45]]),
        ("orange", 0xe8861a, [[-2.6, -0.5, -1.0], [3.3, -1.75, 0.9], [1.5, 2.1, 0.1]]),
        ("green", 0x12996f, [[-3.9, 1.1, -0.9], [-0.2, -1.8, 1.0], [3.9, 1.3, -0.6]]),
        ("pink", 0xcf5f9c, [[-3.2, -0.3, 1.3], [2.0, -1.75, 1.3], [2.5, -1.0, 1.3]]),
    ] {
        let material = Material { double_sided: true, unlit: true, ..matte(name, hex) };
        let shape = polygon(&corners.map(Vec3::from));
        scene.put(&format!("{name} triangle"), &shape, &material, Mat4::IDENTITY);
    }
    scene
}
