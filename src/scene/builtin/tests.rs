use glam::Vec3;

use super::*;
use crate::scene::Alpha;

#[test]
fn every_scene_has_a_camera_and_names() {
    for builtin in ALL {
        let scene = build(builtin.name).unwrap();
        assert_eq!(scene.cameras.len(), 1, "{}", builtin.name);
        assert!(scene.objects.iter().all(|name| !name.is_empty()), "{}", builtin.name);
        assert!(scene.materials.iter().all(|m| !m.name.is_empty()), "{}", builtin.name);
    }
    assert!(build("teapot").is_none());
}

#[test]
fn normals_agree_with_the_winding() {
    for builtin in ALL {
        let scene = build(builtin.name).unwrap();
        for (index, mesh) in scene.meshes.iter().enumerate() {
            let indices =
                &scene.indices[mesh.first_index as usize..][..3 * mesh.triangles as usize];
            for triangle in indices.chunks(3) {
                let corners =
                    [0, 1, 2].map(|k| scene.vertices[(mesh.first_vertex + triangle[k]) as usize]);
                let [a, b, c] = corners.map(|v| Vec3::from(v.position));
                let normal: Vec3 = corners.iter().map(|v| Vec3::from(v.normal)).sum();
                assert!((b - a).cross(c - a).dot(normal) > 0.0, "{} mesh {index}", builtin.name);
            }
        }
    }
}

#[test]
fn closed_shapes_face_outwards_and_have_their_volume() {
    use std::f32::consts::PI;
    for (shape, volume) in [
        (shapes::cube(), 1.0),
        (shapes::octahedron(), 4.0 / 3.0),
        (shapes::sphere(16), 4.0 / 3.0 * PI),
        (shapes::prism(4), 2.0),
        (shapes::cone(4), 2.0 / 3.0),
        (shapes::torus(0.25, 96, 64), 2.0 * PI * PI / 16.0),
    ] {
        let signed: f32 = shape.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((signed / volume - 1.0).abs() < 0.01, "{signed} is not {volume}");
    }
}

#[test]
fn the_showcase_is_small_and_needs_one_state() {
    let scene = build("showcase").unwrap();
    assert!(scene.triangles() <= 6000, "{}", scene.triangles());
    assert!((60..=255).contains(&scene.objects.len()), "{}", scene.objects.len());
    assert!(scene.textures.is_empty());
    assert!(scene.materials.iter().all(|m| m.alpha == Alpha::Opaque && !m.double_sided));
    assert!(scene.instances.iter().all(|i| i.transform.determinant() > 0.0));
}
