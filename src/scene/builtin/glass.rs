//! Panes and solids of coloured glass, which cross each other and pass through opaque pillars.
//! They are listed in no order of depth, so unsorted blending gets them wrong.

use glam::{Vec3, vec3};

use super::shapes::{self, between};
use super::staging::{at, color, glossy, matte, metal, posed};
use crate::scene::{Alpha, Material, Scene};

fn glass(name: &str, hex: u32, alpha: f32) -> Material {
    Material {
        base_color: color(hex).extend(alpha),
        alpha: Alpha::Blend,
        double_sided: true,
        ..glossy(&format!("{name} glass"), hex)
    }
}

pub fn build() -> Scene {
    let mut scene = Scene::seen_from(vec3(0.8, 5.0, 11.0), vec3(0.05, 1.3, 0.0), 27.5);
    let centre = vec3(0.0, 1.65, 0.0);
    let (marble, slate) = (matte("marble", 0xe6dccb), glossy("slate", 0x8d95a8));
    for (k, (x, z, height)) in
        [(-1.9, 1.2, 2.6), (2.2, 0.9, 2.4), (-0.9, -1.9, 3.2)].into_iter().enumerate()
    {
        let pillar = between(vec3(x, 0.0, z), vec3(x, height, z), 0.26);
        scene.put(&format!("pillar {}", k + 1), &shapes::prism(6), &marble, pillar);
    }
    scene.put("core", &shapes::icosahedron(), &metal("brass", 0xf2c66d), at(centre, 0.55));
    let beam = between(vec3(-4.5, 0.3, 1.2), vec3(4.3, 2.5, -0.6), 0.1);
    scene.put("beam", &shapes::prism(5), &slate, beam);

    let turn = [28.0, 18.0, 12.0];
    let cube = posed(centre, turn, Vec3::splat(1.95));
    scene.put("cube", &shapes::cube(), &glass("blue", 0x0a5ae6, 0.4), cube);
    let octahedron = posed(centre, turn, Vec3::splat(1.8));
    scene.put("octahedron", &shapes::octahedron(), &glass("magenta", 0xe01478, 0.4), octahedron);
    let gem = posed(vec3(3.2, 1.1, 0.3), [10.0, 20.0, 0.0], Vec3::splat(1.3));
    scene.put("gem", &shapes::icosahedron(), &glass("green", 0x10c890, 0.45), gem);
    let pyramid = posed(vec3(3.0, 0.02, -0.3), [25.0, 0.0, 0.0], vec3(1.4, 3.2, 1.4));
    scene.put("pyramid", &shapes::cone(4), &glass("amber", 0xffa014, 0.4), pyramid);
    let panes = [("red", 0xf02838), ("cyan", 0x14c8e6), ("yellow", 0xffdc28), ("violet", 0x7828e6)];
    for (k, (name, hex)) in panes.into_iter().enumerate() {
        let k = k as f32;
        let position = vec3(-3.1 + 0.15 * k, 1.25, 0.6 - 0.2 * k);
        let pane = posed(position, [-55.0 + 38.0 * k, 0.0, 9.0 * k - 12.0], vec3(2.7, 2.3, 1.0));
        scene.put(&format!("{name} pane"), &shapes::square(), &glass(name, hex, 0.45), pane);
    }
    scene.put_floor(&matte("floor", 0x444b5e), 110.0);
    scene
}
