//! Clips, against positions worked out by hand from the glTF specification.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::fixture::*;
use crate::scene::Scene;
use crate::settings::{Animation, Import, UpAxis};

/// Adds a clip with one channel, whose keys are at 0 and 2 seconds.
fn animate(gltf: &mut Gltf, target: Value, interpolation: &str, kind: &str, values: &[f32]) {
    let input = gltf.accessor(&[0f32, 2.0], F32, "SCALAR");
    let output = gltf.accessor(values, F32, kind);
    let width = if kind == "SCALAR" { 1 } else { kind[3..].parse().unwrap() };
    gltf.set(&format!("/accessors/{output}/count"), json!(values.len() / width));
    if gltf.json["animations"].is_null() {
        gltf.set("/animations", json!([]));
    }
    let clip = json!({
        "name": target["path"],
        "channels": [{"sampler": 0, "target": target}],
        "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
    });
    gltf.push("animations", clip);
}

fn on(node: u32, path: &str) -> Value {
    json!({"node": node, "path": path})
}

fn at(scene: &Scene, clip: &str, time: f32) -> Scene {
    scene
        .posed(&scene.moment(&Animation { clip: clip.into(), loops: true }, time).unwrap())
        .unwrap()
}

/// Of the corner that is at 1, 0, 0 in the file.
#[track_caller]
fn assert_corner(scene: &Scene, expected: Vec3) {
    let found = Vec3::from(drawn(scene)[0][1]);
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} for {expected}");
}

const QUARTER_TURN: [f32; 8] = [0., 0., 0., 1., 0., 0., -FRAC_1_SQRT_2, -FRAC_1_SQRT_2];
const RISE: [f32; 6] = [0., 0., 0., 0., 4., 0.];

#[test]
fn each_interpolation_gives_the_specifications_value() {
    let (sin, cos) = 22.5f32.to_radians().sin_cos();
    // In, value and out, twice. At a quarter, Hermite's weights are 27/32, 9/64, 5/32 and -3/64.
    let spline = [9., 9., 9., 0., 0., 0., 0., 0., 8., 0., 0., 16., 0., 4., 0., 9., 9., 9.];
    for (path, interpolation, kind, values, expected) in [
        ("translation", "STEP", "VEC3", &RISE[..], Vec3::X),
        ("translation", "LINEAR", "VEC3", &RISE, vec3(1.0, 1.0, 0.0)),
        ("translation", "CUBICSPLINE", "VEC3", &spline, vec3(1.0, 0.625, 2.0 * (1.125 - 0.75))),
        ("rotation", "LINEAR", "VEC4", &QUARTER_TURN, vec3(cos, sin, 0.0)),
        ("scale", "LINEAR", "VEC3", &[1., 1., 1., 5., 1., 1.], vec3(2.0, 0.0, 0.0)),
    ] {
        let mut gltf = Gltf::triangle();
        animate(&mut gltf, on(0, path), interpolation, kind, values);
        assert_corner(&at(&gltf.load(), "", 0.5), expected);
    }
}

#[test]
fn a_clip_is_chosen_by_name_or_number_and_loops_or_holds() {
    let mut gltf = Gltf::triangle();
    animate(&mut gltf, on(0, "translation"), "LINEAR", "VEC3", &RISE);
    animate(&mut gltf, on(0, "rotation"), "LINEAR", "VEC4", &QUARTER_TURN);
    let scene = gltf.load();
    for (clip, y) in [("", 4.0), ("1", 1.0), ("rotation", 1.0), ("all", 5.0), ("none", 0.0)] {
        assert!((drawn(&at(&scene, clip, 2.0))[0][1][1] - y).abs() < 1e-5, "{clip}");
    }
    for (time, loops, y) in
        [(-1.0, true, 0.0), (2.5, true, 1.0), (4.0, true, 4.0), (2.5, false, 4.0)]
    {
        let moment = scene.moment(&Animation { loops, ..Animation::default() }, time).unwrap();
        assert_corner(&scene.posed(&moment).unwrap(), vec3(1.0, y, 0.0));
    }
    assert!(scene.chosen_clips("2").unwrap_err().ends_with("0 \"translation\", 1 \"rotation\""));
}

#[test]
fn children_and_cameras_follow_in_a_model_that_is_moved_and_stood_up() {
    let mut gltf = Gltf::with_positions(&TRIANGLE.map(|[x, y, z]| [x + 4096.0, y, z]));
    let nodes = json!([
        {"children": [1, 2]}, {"mesh": 0}, {"camera": 0, "translation": [4096, 0, 3]},
    ]);
    gltf.set("/nodes", nodes).set("/cameras", json!([{"perspective": {"yfov": 1}}]));
    animate(&mut gltf, on(0, "translation"), "LINEAR", "VEC3", &RISE);
    let import = Import { up: UpAxis::Z, ..Import::default() };
    let rest = load_as(&import, &[("a.glb", &gltf.glb())]).unwrap();
    let (posed, step) = (at(&rest, "", 1.0), vec3(0.0, 0.0, -2.0));
    assert_corner(&posed, Vec3::from(drawn(&rest)[0][1]) + step);
    assert!(posed.cameras[0].eye.abs_diff_eq(rest.cameras[0].eye + step, 1e-4));
}

fn skinned(node: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[0f32, 0.0, 1.0]; 3], F32, "VEC3");
    gltf.attribute("TANGENT", &[[1f32, 0.0, 0.0, 1.0]; 3], F32, "VEC4");
    gltf.attribute("JOINTS_0", &[[0u8; 4]; 3], U8, "VEC4");
    gltf.attribute("WEIGHTS_0", &[[1f32, 0.0, 0.0, 0.0]; 3], F32, "VEC4");
    gltf.set("/skins", json!([{"joints": [1]}])).set("/nodes", json!([node, {}]));
    gltf
}

#[test]
fn a_mesh_is_morphed_and_then_skinned_with_its_tangents() {
    let mut gltf = skinned(json!({"mesh": 0, "skin": 0}));
    let stretch = gltf.accessor(&[[0f32; 3], [2.0, 0.0, 0.0], [0.0; 3]], F32, "VEC3");
    gltf.primitive("targets", json!([{"POSITION": stretch}, {"POSITION": stretch}]));
    animate(&mut gltf, on(0, "weights"), "LINEAR", "SCALAR", &[0.0, 0.0, 1.0, 0.5]);
    animate(&mut gltf, on(1, "rotation"), "LINEAR", "VEC4", &QUARTER_TURN);
    let scene = gltf.load();
    assert_corner(&at(&scene, "weights", 1.0), vec3(2.5, 0.0, 0.0));
    let posed = at(&scene, "all", 2.0);
    assert_corner(&posed, vec3(0.0, 4.0, 0.0));
    assert!(glam::Vec4::from(posed.tangents[0]).abs_diff_eq([0.0, 1.0, 0.0, 1.0].into(), 1e-5));
    assert!((posed.bounds().max.y - 4.0).abs() < 1e-5);
}

#[test]
fn a_skinned_nodes_own_transform_changes_nothing() {
    for scale in [[-1, 1, 1], [2, -3, 1], [0, 0, 0]] {
        let scene = skinned(json!({"mesh": 0, "skin": 0, "scale": scale})).load();
        let (transform, tangent) = (scene.instances[0].transform, scene.tangents[0]);
        assert_corner(&scene, Vec3::X);
        assert!(transform.determinant() > 0.0 && tangent[3] == 1.0, "{scale:?}");
        assert!(transform.transform_vector3(Vec3::from_slice(&tangent)).x > 0.0, "{scale:?}");
    }
}

#[test]
fn a_broken_clip_is_left_out_with_a_warning() {
    let mut gltf = Gltf::triangle();
    animate(&mut gltf, on(0, "scale"), "CUBICSPLINE", "VEC3", &RISE);
    let scene = gltf.load();
    assert!(scene.clips().is_empty() && scene.notes[0].contains("2 values for 2 times"));
}
