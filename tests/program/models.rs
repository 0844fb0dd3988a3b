//! Users' own models, through the whole program.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Run, Sandbox, source};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SMALL: &str = "--size 96x54 --out out.png --stats out.json";

/// Renders one row of the index.
fn check(folder: &Path, row: &HashMap<&str, &str>) {
    let (sandbox, name) = (Sandbox::new(), row["path"]);
    let run = Run::of(sandbox.command(&format!("render {SMALL}")).arg(folder.join(name)));
    if row["features"].contains("requires-unknown-extension") {
        assert_eq!(run.status, Some(2), "{name}");
        assert!(run.stderr.contains(row["required_extensions"]), "{name}: {}", run.stderr);
        return;
    }
    assert_eq!(run.status, Some(0), "{name}: {}", run.stderr);
    assert_eq!(sandbox.json("out.json")["triangles"].to_string(), row["triangles"], "{name}");
    let edges = sandbox.json("out.json")["edge_pixels"].as_u64().unwrap();
    let is_drawn =
        row["triangles"] != "0" || ["line", "points"].iter().any(|it| row["features"].contains(it));
    assert_eq!(edges > 0, is_drawn, "{name} has {edges} edge pixels");
}

#[test]
#[ignore = "needs SAMPLESCOPE_MODELS"]
fn real_models_open_with_their_triangle_counts() {
    let folder = std::env::var_os("SAMPLESCOPE_MODELS").expect("SAMPLESCOPE_MODELS is set");
    let folder = PathBuf::from(folder).canonicalize().unwrap();
    let index = std::fs::read_to_string(folder.join("INDEX.tsv")).unwrap();
    let (header, rows) = index.split_once('\n').unwrap();
    assert!(!rows.is_empty());
    for row in rows.lines() {
        check(&folder, &header.trim_end().split('\t').zip(row.split('\t')).collect());
    }
}

#[test]
fn a_broken_model_is_refused_with_its_name_and_the_cause() {
    let sandbox = Sandbox::new();
    let cycle = r#"{"asset": {"version": "2.0"}, "nodes": [{"children": [1]}, {"children": [0]}]}"#;
    for (name, contents, cause) in [
        ("cut.glb", "glTF\x02\0\0\0\0\x10\0\0", "truncated"),
        ("pointer.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("loop.gltf", cycle, "cycle"),
        ("cut.stl", "solid a\nfacet normal 0 0 1\n", "truncated"),
        ("cut.ply", "ply\nformat ascii 1.0\n", "truncated"),
        ("car.FBX", "Kaydara", "convert it"),
        ("car.usdz", "PK", "convert it"),
        ("car.blend", "BLENDER", "Export > glTF"),
        ("car.zip", "PK", "Extract"),
        ("index.OBJ", "v 0 0 0\nf 1 1 9\n", "line 2: vertex index 9"),
    ] {
        sandbox.write(name, contents);
        let message = sandbox.refused(&format!("render {name} {SMALL}"));
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(!sandbox.path("out.png").exists());
    }
    assert!(sandbox.refused(&format!("render absent.glb {SMALL}")).contains("absent.glb"));
}

#[test]
fn a_missing_material_file_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", format!("mtllib gone.mtl\nusemtl paint\n{TRIANGLE}"));
    let run = sandbox.run(&format!("render a.obj {SMALL}"));
    assert_eq!(run.status, Some(0));
    assert!(run.stderr.contains("gone.mtl"), "{}", run.stderr);
    assert_eq!(sandbox.json("out.json")["triangles"], 1);
}

#[test]
fn a_model_looks_the_same_at_any_scale_and_place() {
    let sandbox = Sandbox::new();
    let picture = |scale: f64, offset: f64| {
        let corners = [[0, 0, 0], [4, 0, 0], [0, 3, 0], [0, 0, 4], [1, 0, 1], [3, 0, 1], [2, 2, 1]];
        let vertices = corners.map(|p| p.map(|c| f64::from(c) * scale + offset));
        let vertices = vertices.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
        sandbox.write("a.obj", vertices + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 5 6 7\n");
        sandbox.ok(&format!("render a.obj --view shaded {SMALL}"));
        sandbox.image("out.png")
    };
    let expected = picture(1.0, 0.0);
    assert!(HashSet::<_>::from_iter(expected.pixels()).len() > 100);
    for (scale, offset) in
        [(1e-9, 0.0), (1e-4, 0.0), (1e6, 0.0), (1e12, 0.0), (1.0, 150.0), (1.0, 1e9)]
    {
        let found = picture(scale, offset);
        let wrong = found.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 3).count();
        assert!(wrong < expected.len() / 200, "{wrong} differ at scale {scale}, offset {offset}");
    }
}

#[test]
fn a_model_too_long_for_one_draw_keeps_its_triangles_and_their_numbers() {
    // One mesh of 40,000 triangles, placed 13 times. Only the last of each has an area.
    let mut positions = vec![[0f32; 3]; 3 * 40_000];
    positions[3 * 39_999..].copy_from_slice(&[
        [-9.0, -9.0, 0.0],
        [9.0, -9.0, 0.0],
        [0.0, 9.0, 0.0],
    ]);
    let bytes: &[u8] = bytemuck::cast_slice(&positions);
    let nodes = (0..13).map(|k| json!({"mesh": 0, "translation": [0, 0, f64::from(k) / 20.0]}));
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": Vec::from_iter(nodes),
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": positions.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": "a.bin", "byteLength": bytes.len()}],
    });
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", bytes);
    sandbox.write("a.gltf", gltf.to_string());
    let pixel = sandbox.ok("inspect a.gltf --size 32x18 --pixel 16,9 --format json");
    let pixel: Value = serde_json::from_str(&pixel).unwrap();
    let found =
        pixel["fragments"].as_array().unwrap().iter().map(|f| f["triangle"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(found), Vec::from_iter((1..=13).map(|k| k * 40_000 - 1)));
}

#[test]
fn the_benchmarks_scene_has_8_to_10_percent_edge_pixels() {
    let sandbox = Sandbox::new();
    sandbox.ok("render --scene spheres --view deferred --lights 1 --stats out.json");
    let share = sandbox.json("out.json")["edge_pixels"].as_f64().unwrap() / (640.0 * 360.0);
    assert!((0.08..=0.10).contains(&share), "{share}");
}

/// The picture was drawn by the first release. Do not save it again.
#[test]
fn a_view_of_a_model_saved_as_version_1_keeps_its_camera() {
    let sandbox = Sandbox::new();
    let image = |name, texels: &[u8]| {
        let image = image::RgbaImage::from_raw(texels.len() as u32 / 4, 1, texels.into());
        image.unwrap().save(sandbox.path(name)).unwrap();
    };
    // That release took no alpha from a colour map.
    image("leaf.png", &[0, 0, 0, 255, 40, 160, 60, 255]);
    image("bumps.png", &[128, 30, 210, 255]);
    sandbox.write("a.mtl", "newmtl leaf\nmap_Kd leaf.png\nnewmtl ground\nnorm bumps.png\n");
    sandbox.write(
        "a.obj",
        "mtllib a.mtl\nv -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nv -12 0 -12\nv -12 0 12\nv 12 0 12\n\
         v 12 0 -12\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl leaf\nf 1/1 2/2 3/3 4/4\n\
         usemtl ground\nf 5/1 6/2 7/3 8/4\n",
    );
    let view =
        "version = 1\nmodel = 'a.obj'\nview = 'shaded'\nsize = [96, 54]\ncamera.distance = 0.2";
    sandbox.write("a.toml", view);
    let released = image::open(source("tests/data/version-1-model.png")).unwrap().into_rgb8();
    let differing = |more: &str| {
        sandbox.ok(&format!("render a.toml --out out.png {more}"));
        let now = sandbox.image("out.png");
        now.iter().zip(released.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count()
    };
    // Drivers differ a little along edges.
    assert!(differing("") < 300, "{}", differing(""));
    for key in ["import.framing", "materials.normal_maps"] {
        assert!(differing(&format!("--set {key}=")) > 300, "{key}");
    }
}

#[test]
fn a_z_up_model_can_be_stood_up() {
    let sandbox = Sandbox::new();
    sandbox.write("y.obj", "v 0 0 0\nv 1 0 0\nv 0 3 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n");
    sandbox.write("z.obj", "v 0 0 0\nv 1 0 0\nv 0 0 3\nv 0 -1 0\nf 1 2 3\nf 1 3 4\n");
    let [upright, lying, stood] = ["y.obj", "z.obj", "z.obj --up z"].map(|model| {
        sandbox.ok(&format!("render {model} --view shaded {SMALL}"));
        sandbox.image("out.png")
    });
    assert!(stood == upright && lying != upright);
}
