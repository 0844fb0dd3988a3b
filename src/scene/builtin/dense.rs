//! A ribbed trefoil knot of 150,000 triangles, most of them smaller than a pixel at 640x360.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::shapes::{self, around};
use super::staging::{color, glossy, matte, posed};
use crate::scene::Scene;

pub fn build() -> Scene {
    let mut scene = Scene::seen_from(vec3(0.0, 14.0, 8.5), vec3(0.0, 1.45, -0.1), 28.0);
    let knot = shapes::surface(1000, 75, rope).painted(|vertex| {
        let along = 0.5 + 0.5 * (3.0 * TAU * vertex.uv[0][0]).cos();
        color(0x1448c8).lerp(color(0x14c8a0), along * along * (3.0 - 2.0 * along))
    });
    let place = posed(vec3(0.0, 1.6, 0.0), [-22.0, 0.0, 0.0], Vec3::splat(1.15));
    scene.put("knot", &knot, &glossy("enamel", 0xffffff), place);
    scene.put_floor(&matte("floor", 0x596174), 80.0);
    scene
}

fn spine(u: f32) -> Vec3 {
    around(u) + around(-2.0 * u) * 2.0 + Vec3::Y * 0.7 * (3.0 * TAU * u).sin()
}

fn rope(u: f32, v: f32) -> Vec3 {
    let (u, v) = (u.rem_euclid(1.0), v.rem_euclid(1.0));
    let ahead = (spine(u + 0.005) - spine(u - 0.005)).normalize();
    let outward = ahead.cross(Vec3::Y).normalize();
    let radius = 0.5 + 0.045 * (TAU * (7.0 * v + 42.0 * u)).sin();
    let section = around(v) * radius;
    spine(u) + outward * section.x - outward.cross(ahead) * section.z
}
