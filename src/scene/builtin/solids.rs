//! Solids with large facets, pushed through each other. Their seams lie inside triangles, where
//! a raster mask is full and only a post-depth mask shows an edge.

use glam::{Vec3, vec3};

use super::shapes::{self, between};
use super::staging::{glossy, matte, posed};
use crate::scene::Scene;

pub fn build() -> Scene {
    let mut scene = Scene::seen_from(vec3(0.6, 5.0, 11.0), vec3(0.1, 1.2, 0.0), 27.5);
    let [blue, orange, green, red, ivory] = [
        glossy("blue", 0x2468c0),
        glossy("orange", 0xf0961e),
        glossy("green", 0x16a07c),
        glossy("red", 0xd2432f),
        glossy("ivory", 0xece4d4),
    ];
    let mut put = |name, shape, material, position, degrees, size| {
        scene.put(name, &shape, material, posed(position, degrees, Vec3::splat(size)));
    };
    let (centre, turn) = (vec3(0.0, 1.65, 0.0), [28.0, 18.0, 12.0]);
    put("cube", shapes::cube(), &blue, centre, turn, 2.0);
    put("octahedron", shapes::octahedron(), &orange, centre, turn, 1.85);
    let left = vec3(-3.1, 0.95, 0.3);
    put("icosahedron", shapes::icosahedron(), &green, left, [10.0, 20.0, 0.0], 1.25);
    put("small cube", shapes::cube(), &ivory, left, [35.0, 30.0, 20.0], 1.45);
    let right = vec3(3.2, 0.0, 0.3);
    put(
        "pyramid",
        shapes::lathe(&[(0.55, 0.0), (0.0, 1.0)], 4),
        &red,
        right,
        [20.0, 0.0, 0.0],
        2.9,
    );
    put("ring", shapes::hoop(0.4, 0.22, 8), &ivory, right + Vec3::Y * 1.2, [0.0, 15.0, 24.0], 1.15);
    put("sunken cube", shapes::cube(), &orange, vec3(1.3, 0.15, 2.1), [50.0, 12.0, 14.0], 0.8);
    put("sunken gem", shapes::icosahedron(), &red, vec3(-1.4, 0.15, 2.3), [0.0, 25.0, 10.0], 0.55);
    let beam = between(vec3(-4.3, 1.3, 0.8), vec3(4.3, 2.2, 0.1), 0.17);
    scene.put("beam", &shapes::prism(5), &glossy("violet", 0x7a4fc0), beam);
    scene.put_floor(&matte("floor", 0x596174), 110.0);
    scene
}
