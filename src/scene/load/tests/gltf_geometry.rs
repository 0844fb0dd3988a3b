//! What glTF files draw, and where.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};
use serde_json::json;

use super::fixture::*;
use crate::scene::{Lens, Scene};

const QUARTER_TURN_ABOUT_Z: [f64; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

#[track_caller]
fn assert_draws(scene: &Scene, expected: &[[[f32; 3]; 3]]) {
    let found = drawn(scene);
    let pairs = found.iter().flatten().zip(expected.iter().flatten());
    let close = pairs.into_iter().all(|(&a, &b)| Vec3::from(a).abs_diff_eq(b.into(), 1e-6));
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn every_container_gives_the_same_positions_exactly() {
    let corners = [[0.1, -7.3, 1e-3], [12.7, 0.3, 5.0], [0.0, 1.0 / 3.0, 9.9]];
    let mut gltf = Gltf::with_positions(&corners);
    assert_eq!(drawn(&gltf.load()), [corners]);
    let bin = gltf.bin.clone();
    for uri in [&data_uri(&bin), "a%20b/%E2%9D%A4.bin", "a b/❤.bin", "A B\\❤.BIN", "50%25.bin"]
    {
        let text = [b"\xef\xbb\xbf", &gltf.set("/buffers/0/uri", json!(uri)).text()[..]].concat();
        let scene =
            load_files(&[("m.GLTF", &text), ("a b/❤.bin", &bin), ("50%25.bin", &bin)]).unwrap();
        assert_eq!((drawn(&scene), scene.notes.len()), (vec![corners], 0), "{uri}");
        assert_eq!(scene.vertices[0].normal, [0.0; 3]);
    }
}

#[test]
fn indices_of_every_type_keep_their_order() {
    let expected = [[TRIANGLE[2], TRIANGLE[0], TRIANGLE[1]]];
    assert_draws(&Gltf::triangle().indices(&[2u8, 0, 1], U8).load(), &expected);
    assert_draws(&Gltf::triangle().indices(&[2u16, 0, 1, 2], U16).load(), &expected);
    let mut wide = Gltf::triangle();
    wide.indices(&[2u32, 0, 1], U32).set("/accessors/1/count", json!(3.0));
    assert_draws(&wide.load(), &expected);
}

#[test]
fn strips_and_fans_expand_as_the_specification_says() {
    let indices = |mode: u32| {
        Gltf::with_positions(&grid().0[..5]).primitive("mode", json!(mode)).load().indices
    };
    assert_eq!(indices(5), [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    assert_eq!(indices(6), [1, 2, 0, 2, 3, 0, 3, 4, 0]);
}

#[test]
fn interleaved_quantized_attributes_are_unpacked() {
    let mut gltf = Gltf::triangle();
    let rows = [[-32768i16, 0, 32767, 0, 0x7f00, 0], [0, 32767, 0, 0, 0x0081, 0], [0; 6]];
    let view = gltf.view(&rows);
    gltf.json["bufferViews"][view]["byteStride"] = json!(12);
    for (name, offset, component) in [("POSITION", 0, I16), ("NORMAL", 8, I8)] {
        let accessor = gltf.push(
            "accessors",
            json!({"bufferView": view, "byteOffset": offset,
            "componentType": component, "normalized": true, "type": "VEC3", "count": 3}),
        );
        gltf.primitive(&format!("attributes/{name}"), json!(accessor));
    }
    let colors = gltf.attribute("COLOR_0", &[[255u8, 0, 51]; 3], U8, "VEC3");
    gltf.json["accessors"][colors]["normalized"] = json!(true);
    let scene = gltf.load();
    assert_draws(&scene, &[[[-1.0, 0.0, 1.0], [0.0, 1.0, 0.0], [0.0; 3]]]);
    assert_eq!(
        [scene.vertices[0].normal, scene.vertices[1].normal],
        [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]
    );
    assert_eq!(scene.vertices[2].color, [65535, 0, 13107, 65535]);
}

#[test]
fn sparse_values_replace_data_or_zeros() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (gltf.view(&[1u16]), gltf.view(&[5f32, 6.0, 7.0]));
    gltf.set("/accessors/0/sparse", json!({"count": 1,
        "indices": {"bufferView": indices, "componentType": U16}, "values": {"bufferView": values}}));
    assert_draws(&gltf.load(), &[[TRIANGLE[0], [5.0, 6.0, 7.0], TRIANGLE[2]]]);
    gltf.set("/accessors/0/bufferView", json!(null));
    assert_draws(&gltf.load(), &[[[0.0; 3], [5.0, 6.0, 7.0], [0.0; 3]]]);
}

#[test]
fn compressed_meshes_hold_the_triangles_that_went_in() {
    // Both codecs may rotate a triangle's corners, and Draco reorders the triangles.
    let canonical = |gltf: &Gltf| {
        let mut triangles = Vec::from_iter(drawn(&gltf.load()).into_iter().map(|t| {
            let [a, b, c] = t.map(|p| p.map(f32::to_bits));
            [a, b, c].min([b, c, a]).min([c, a, b])
        }));
        triangles.sort();
        triangles
    };
    let plain = canonical(Gltf::with_positions(&grid().0).indices(&grid().1, U32));
    assert_eq!(plain.len(), 32);
    assert_eq!(canonical(&meshopt_grid()), plain);
    assert_eq!(canonical(&draco_grid()), plain);
}

#[test]
fn nodes_are_drawn_depth_first_and_share_their_mesh() {
    let mut gltf = Gltf::triangle();
    gltf.set("/scenes/0/nodes", json!([2, 0])).set("/nodes", json!([
        {"name": "last", "mesh": 0, "scale": [-1, 1, 1]},
        {"name": "child", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]},
        {"name": "parent", "mesh": 0, "children": [1, 3],
            "translation": [0, 0, 5], "rotation": QUARTER_TURN_ABOUT_Z, "scale": [2, 1, 1]},
        {"name": "hidden", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]));
    let scene = gltf.load();
    assert_eq!(scene.objects, ["parent", "child", "last"]);
    assert_eq!((scene.meshes.len(), scene.materials.len()), (1, 1));
    assert_draws(
        &scene,
        &[
            [[0.0, 0.0, 5.0], [0.0, 2.0, 5.0], [-1.0, 0.0, 5.0]],
            [[0.0, 6.0, 5.0], [0.0, 8.0, 5.0], [-1.0, 6.0, 5.0]],
            [[0.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        ],
    );
}

#[test]
fn a_very_deep_hierarchy_loads() {
    let mut nodes = Vec::from_iter((1..=50_000).map(|next| json!({"children": [next]})));
    nodes.push(json!({"mesh": 0}));
    assert_draws(&Gltf::triangle().set("/nodes", json!(nodes)).load(), &[TRIANGLE]);
}

#[test]
fn the_default_scene_is_shown_or_else_the_first_or_else_every_node() {
    let mut gltf = Gltf::triangle();
    gltf.set("/nodes", json!([{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0}]));
    assert_eq!(gltf.set("/scenes", json!([])).load().objects, ["a", "b"]);
    assert_eq!(gltf.set("/scenes", json!([{"nodes": [0]}, {"nodes": [1]}])).load().objects, ["a"]);
    assert_eq!(gltf.set("/scene", json!(1)).load().objects, ["b"]);
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let mut gltf = Gltf::triangle();
    let moves = gltf.accessor(&[[0f32, 0.0, 1.0], [0.0, 0.0, 2.0]], F32, "VEC3");
    let turns = gltf.accessor(&[[0i8, 0, 0, 127], [0, 0, 127, 0]], I8, "VEC4");
    gltf.json["accessors"][turns]["normalized"] = json!(true);
    let instancing = json!({"attributes": {"TRANSLATION": moves, "ROTATION": turns}});
    gltf.set("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": instancing}));
    assert_draws(
        &gltf.set("/nodes/0/scale", json!([2, 2, 2])).load(),
        &[
            [[0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [0.0, 2.0, 2.0]],
            [[0.0, 0.0, 4.0], [-2.0, 0.0, 4.0], [0.0, -2.0, 4.0]],
        ],
    );
}

#[test]
fn primitives_over_one_vertex_set_share_it() {
    let mut gltf = Gltf::with_positions(&grid().0);
    let halves = [[0u8, 1, 5], [24, 23, 19]].map(|indices| gltf.accessor(&indices, U8, "SCALAR"));
    let primitives =
        halves.map(|indices| json!({"attributes": {"POSITION": 0}, "indices": indices}));
    let scene = gltf.set("/meshes/0/primitives", json!(primitives)).load();
    assert_eq!((scene.vertices.len(), scene.objects.len(), scene.instances.len()), (25, 1, 2));
    assert_eq!(scene.meshes[1].bounds.min, vec3(3.0, 3.0, 0.0));
}

#[test]
fn a_nodes_morph_weights_override_its_meshs() {
    let mut gltf = Gltf::triangle();
    let target = gltf.accessor(&[[0f32, 0.0, 4.0]; 3], F32, "VEC3");
    gltf.primitive("targets", json!([{"POSITION": target}])).set("/meshes/0/weights", json!([0.5]));
    gltf.set("/nodes", json!([{"mesh": 0}, {"mesh": 0, "weights": [0.25]}]))
        .set("/scenes", json!([]));
    assert_draws(&gltf.load(), &[2.0, 1.0].map(|z| TRIANGLE.map(|[x, y, _]| [x, y, z])));
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("JOINTS_0", &[[0u8, 1, 0, 0]; 3], U8, "VEC4");
    gltf.attribute(
        "WEIGHTS_0",
        &[[1f32, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]],
        F32,
        "VEC4",
    );
    let binds = [0.0, -1.0].map(|z| glam::Mat4::from_translation(Vec3::Z * z));
    let binds = gltf.accessor(&binds, F32, "MAT4");
    gltf.set("/skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}])).set(
        "/nodes",
        json!([
            {"mesh": 0, "skin": 0, "translation": [8, 8, 8]},
            {"children": [2], "translation": [1, 0, 0]},
            {"translation": [0, 0, 5]},
        ]),
    );
    assert_draws(&gltf.load(), &[[[1.0, 0.0, 0.0], [2.0, 0.0, 2.0], [1.0, 1.0, 4.0]]]);
}

#[test]
fn cameras_come_through_in_the_files_order() {
    let mut gltf = Gltf::triangle();
    gltf.set("/scenes", json!([])).set(
        "/cameras",
        json!([
            {"perspective": {"yfov": 0.7, "znear": 0.25, "aspectRatio": 1.5}},
            {"orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}},
            {"perspective": {"yfov": 0}},
        ]),
    );
    gltf.push("nodes", json!({"camera": 1}));
    gltf.push("nodes", json!({"camera": 2}));
    gltf.push("nodes", json!({"camera": 0, "translation": [1, 2, 3], "rotation": [0, 1, 0, 0], "scale": [5, 5, 5]}));
    let scene = load_as(&boxed(), &[("a.glb", &gltf.glb())]).unwrap();
    let [first, second] = &scene.cameras[..] else { panic!("{:?}", scene.cameras) };
    assert_eq!((first.eye, first.forward, first.up), (vec3(1.0, 2.0, 3.0), Vec3::Z, Vec3::Y));
    assert_eq!((first.lens, first.aspect), (Lens::Perspective { fov_y: 0.7 }, Some(1.5)));
    assert_eq!((first.near, first.far), (Some(0.25), None));
    assert_eq!((second.lens, second.aspect), (Lens::Orthographic { half_height: 2.0 }, Some(2.0)));
    assert_eq!((second.near, second.far), (Some(0.0), Some(9.0)));
    assert!(scene.notes[0].contains("camera 2"));
}

#[test]
fn a_model_that_faces_away_is_seen_from_its_front() {
    assert!(Gltf::triangle().load().viewpoint(0).eye.z > 0.0);
    assert!(
        Gltf::triangle().set("/nodes/0/scale", json!([-1, 1, 1])).load().viewpoint(0).eye.z > 0.0
    );
    let glb = Gltf::triangle().indices(&[2u8, 1, 0], U8).glb();
    for import in [Default::default(), boxed()] {
        let scene = load_as(&import, &[("a.glb", &glb)]).unwrap();
        assert!(scene.viewpoint(0).eye.z < 0.0 && scene.viewpoint(0).forward.z > 0.0);
        assert!(scene.notes[0].contains("far side"));
    }
}

#[test]
fn a_distant_model_moves_to_the_origin_with_its_camera() {
    let centred = [[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0]]];
    let in_vertices = Gltf::with_positions(&TRIANGLE.map(|[x, y, z]| [x + 4e6, y, z]));
    let mut in_node = Gltf::triangle();
    in_node.set("/nodes/0/translation", json!([3e9, 0, 0]));
    for (mut gltf, x) in [(in_vertices, 4e6), (in_node, 3e9)] {
        gltf.set("/scenes", json!([])).set("/cameras", json!([{"perspective": {"yfov": 1}}]));
        gltf.push("nodes", json!({"camera": 0, "translation": [x + 0.625, 0.5, 2]}));
        let scene = gltf.load();
        assert_draws(&scene, &centred);
        assert!(scene.vertices.iter().all(|v| Vec3::from(v.position).length() <= 1.0));
        assert_eq!(scene.cameras[0].eye, vec3(0.125, 0.0, 2.0));
    }
}

#[test]
fn only_extreme_sizes_are_rescaled() {
    let radius = |size: f64| {
        Gltf::triangle().set("/nodes/0/scale", json!([size, size, size])).load().bounds().radius()
    };
    for size in [1e-3, 1e6] {
        assert!((f64::from(radius(size)) / size - 0.5f64.sqrt()).abs() < 1e-6);
    }
    for size in [1e-30, 1e-7, 1e12, 1e60] {
        assert!((0.7..1.42).contains(&radius(size)), "{size}");
    }
}

#[test]
fn progress_only_rises_and_ends_at_one() {
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(
        &file,
        Gltf::triangle().textured(json!({"uri": data_uri(&png(1, &[9; 4]))})).glb(),
    )
    .unwrap();
    let seen = std::cell::RefCell::new(Vec::new());
    crate::scene::load(file.path(), &Default::default(), &|progress| {
        seen.borrow_mut().push(progress.fraction)
    })
    .unwrap();
    let seen = seen.into_inner();
    assert!(seen.len() >= 4 && seen.is_sorted() && seen.ends_with(&[1.0]), "{seen:?}");
}

#[test]
fn points_and_lines_are_joined_as_the_specification_says() {
    for (mode, expected) in [
        (0, &[&[0][..], &[1], &[2]][..]),
        (1, &[&[0, 1]]),
        (2, &[&[0, 1], &[1, 2], &[2, 0]]),
        (3, &[&[0, 1], &[1, 2]]),
    ] {
        let scene = Gltf::triangle().primitive("mode", json!(mode)).load();
        assert_eq!(primitives(&scene), expected, "mode {mode}");
        assert_eq!(scene.notes, [""; 0]);
    }
}
