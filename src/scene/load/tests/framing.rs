//! The view that a model opens with.

use glam::{Vec3, Vec3Swizzles, vec3};
use serde_json::json;

use super::fixture::*;
use crate::scene::camera::Orbit;
use crate::scene::{Bounds, Scene};
use crate::settings::{Choice, Import, UpAxis};

const CUBE: Bounds = Bounds { min: vec3(-1.0, 0.0, -1.0), max: vec3(1.0, 2.0, 1.0) };

fn cuboid(bounds: Bounds) -> String {
    let corners = bounds.corners().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).concat();
    corners
        + "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n"
}

/// A level square at y = 0, in `cells` by `cells` quads.
fn ground(width: f32, cells: u32) -> String {
    let quad = |k: u32| {
        let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, z)| {
            let [x, z] =
                [k % cells + x, k / cells + z].map(|c| (c as f32 / cells as f32 - 0.5) * width);
            format!("v {x} 0 {z}\n")
        });
        corners.concat() + "f -4 -3 -2 -1\n"
    };
    (0..cells * cells).map(quad).collect()
}

fn open(import: &Import, obj: &str) -> Scene {
    load_as(import, &[("a.obj", obj.as_bytes())]).unwrap()
}

/// The share of a 16:9 frame's width and height that the first twelve triangles span, which must
/// all be within it and its clip planes.
fn span(scene: &Scene) -> glam::Vec2 {
    let to_clip =
        scene.viewpoint(0).camera(Orbit::STILL, scene.bounds(), 16.0 / 9.0).world_to_clip();
    let corners = drawn(scene).into_iter().take(12).flatten();
    let seen = Bounds::around(corners.map(|p| to_clip.project_point3(p.into())));
    assert!(seen.max.max(-seen.min).max_element() < 1.0, "{seen:?}");
    (seen.max - seen.min).xy() / 2.0
}

#[test]
fn strays_and_grounds_do_not_shrink_the_model() {
    let slab = cuboid(Bounds { min: vec3(-300.0, -0.5, -300.0), max: vec3(300.0, 0.0, 300.0) });
    let sliver = |to: &str| format!("v {to}\nf 7 8 -1\n");
    for extra in [
        sliver("20 0 0"),
        sliver("5000 0 0"),
        sliver("0 -1e9 3"),
        sliver("3e38 3e38 0"),
        sliver("60 0 0") + &sliver("0 0 -9000"),
        "v 900 0 0\nv 901 0 0\nv 900 1 0\nf -3 -2 -1\n".into(),
        ground(40.0, 1),
        ground(2e6, 1),
        ground(2000.0, 30),
        ground(500.0, 9) + &sliver("0 1e5 0"),
        slab,
    ] {
        let obj = cuboid(CUBE) + &extra;
        let (scene, what) = (open(&Import::default(), &obj), &extra[..extra.len().min(60)]);
        assert!(span(&scene).y > 0.85, "{what}: {}", span(&scene));
        assert_eq!(scene.focus, Some(CUBE), "{what}");
        assert!(scene.notes[0].contains("import.framing"), "{what}");
        let whole = open(&boxed(), &obj);
        assert!(whole.focus.is_none() && whole.overview.is_none() && whole.notes.is_empty());
    }
}

#[test]
fn ordinary_models_are_framed_whole() {
    let small = |at: Vec3| cuboid(Bounds { min: at, max: at + 0.02 });
    let knob: String = (0..200).map(|k| small(vec3(1.0, 1.0, k as f32 * 1e-4))).collect();
    let mast = cuboid(Bounds { min: vec3(-0.1, 2.0, -0.1), max: vec3(0.1, 12.0, 0.1) });
    let twin = cuboid(Bounds { min: CUBE.min + 9.0, max: CUBE.max + 9.0 });
    for extra in [String::new(), knob, mast, twin, ground(8.0, 1)] {
        let scene = open(&Import::default(), &(cuboid(CUBE) + &extra));
        assert!(scene.focus.is_none() && scene.notes.is_empty(), "{:?}", scene.notes);
        let to_clip =
            scene.viewpoint(0).camera(Orbit::STILL, scene.bounds(), 16.0 / 9.0).world_to_clip();
        let seen = drawn(&scene).into_iter().flatten().map(|p| to_clip.project_point3(p.into()));
        let seen = Bounds::around(seen);
        assert!((0.85..1.0).contains(&seen.max.max(-seen.min).xy().max_element()), "{seen:?}");
    }
}

#[test]
fn a_surveyed_model_keeps_its_detail_beside_a_vertex_at_the_origin() {
    let far = CUBE.corners().map(|p| p.as_dvec3() * 0.3 + 5e8);
    let far = far.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).concat();
    let faces = cuboid(CUBE).split_at(cuboid(CUBE).find('f').unwrap()).1.to_owned();
    let scene = open(&Import::default(), &format!("{far}{faces}v 0 0 0\nf 7 8 9\n"));
    let focus = scene.focus.unwrap();
    assert!((focus.max - focus.min).abs_diff_eq(Vec3::splat(0.6), 1e-5), "{focus:?}");
}

#[test]
fn the_chosen_axis_points_up_and_nothing_is_mirrored() {
    for &up in UpAxis::ALL {
        let axis = Vec3::AXES[usize::from(up.name().bytes().last().unwrap() - b'x')];
        let tip = axis * if up.name().starts_with('-') { -9.0 } else { 9.0 };
        let obj = cuboid(Bounds::around([tip, 1.0 - axis]));
        let scene = open(&Import { up, ..Import::default() }, &obj);
        assert_eq!((scene.bounds().min.y, scene.bounds().max.y), (0.0, 9.0), "{up:?}");
        assert_eq!(scene.instances[0].transform.determinant(), 1.0);
        assert!(span(&scene).y > 0.85 && span(&scene).x < 0.2);
    }
}

#[test]
fn a_camera_that_sees_nothing_frames_the_model_and_says_so() {
    let half_turn = [0, 1, 0, 0];
    for (node, zfar, sees) in [
        (json!({"translation": [0, 0, 4]}), 9, true),
        (json!({"translation": [0.25, 0.25, 0.02]}), 9, true),
        (json!({"translation": [0, 0, 4], "rotation": half_turn}), 9, false),
        (json!({"translation": [0, 0, -4], "rotation": half_turn}), 9, false),
        (json!({"translation": [0, 0, 4]}), 3, false),
        (json!({"translation": [40, 0, 4]}), 9, false),
        (json!({"translation": [0.8, 0.8, 0.1]}), 9, false),
    ] {
        let mut gltf = Gltf::triangle();
        let camera =
            json!({"name": "hero", "perspective": {"yfov": 1, "znear": 0.01, "zfar": zfar}});
        gltf.set("/scenes", json!([])).set("/cameras", json!([camera])).push("nodes", node.clone());
        let scene = gltf.set("/nodes/1/camera", json!(0)).load();
        let kept = load_as(&boxed(), &[("a.glb", &gltf.glb())]).unwrap().cameras;
        assert_eq!(scene.cameras == kept, sees, "{node}");
        assert_eq!(scene.notes.iter().any(|note| note.contains("\"hero\" sees nothing")), !sees);
        assert!(sees || span(&scene).y > 0.85);
    }
}
