//! Dark slats, each textured with the middle cell of an atlas whose other cells are vivid.
//!
//! Where a slat covers some samples of a pixel but not its centre, centre interpolation carries
//! the texture coordinates out of the cell, and the edge gets a fringe. Centroid interpolation
//! stays inside. The atlas itself hangs in the middle.

use glam::{Affine2, Mat4, Vec2, Vec3, vec3};

use super::shapes::{self, around};
use super::staging::{at, matte};
use crate::scene::{Material, Scene, TextureUse, Wrap};

/// The middle cell spans the middle half of the atlas, so that it is whole in small mip levels.
fn atlas_texel(u: f32, v: f32) -> [u8; 4] {
    match (u, v) {
        (..0.25, _) => [255, 40, 200, 255],
        (0.75.., _) => [0, 230, 255, 255],
        (_, ..0.25) => [255, 225, 0, 255],
        (_, 0.75..) => [255, 110, 0, 255],
        _ => [24, 28, 40, 255],
    }
}

pub fn build() -> Scene {
    const SLATS: u32 = 28;
    let mut scene = Scene::seen_from(vec3(0.0, 0.0, 9.0), Vec3::ZERO, 30.0);
    let unlit = |name, hex, base_color_texture| Material {
        unlit: true,
        double_sided: true,
        base_color_texture,
        ..matte(name, hex)
    };
    let atlas = scene.put_texture(4, Wrap::Clamp, true, atlas_texel);
    scene.put(
        "atlas",
        &shapes::square(),
        &unlit("atlas", 0xffffff, Some(atlas)),
        at(Vec3::ZERO, 0.8),
    );
    let transform =
        Affine2::from_scale_angle_translation(Vec2::splat(0.498), 0.0, Vec2::splat(0.251));
    let cell = unlit("middle cell", 0xffffff, Some(TextureUse { transform, ..atlas }));
    for k in 0..SLATS {
        let point = |turn: f32, radius: f32| {
            let p = around((k as f32 + turn) / SLATS as f32) * radius;
            vec3(1.8 * p.x, -p.z, 0.0)
        };
        let (inner, outer) = (point(0.0, 0.75), point(1.3, 2.15));
        let side = (outer - inner).normalize().cross(Vec3::Z) * (0.03 + 0.06 * (k % 2) as f32);
        let slat = shapes::polygon(&[inner - side, inner + side, outer + side, outer - side]);
        scene.put(&format!("slat {}", k + 1), &slat, &cell, Mat4::IDENTITY);
    }
    scene.put_wall(&unlit("wall", 0x3c4254, None), 0.5);
    scene
}
