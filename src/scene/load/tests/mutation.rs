//! Damages valid files at random. Each must be refused, or give a scene that is safe to draw.

use fastrand::Rng;
use glam::Vec3;
use serde_json::{Value, json};

use super::fixture::*;
use crate::scene::{Scene, load};

/// A small file that uses nearly everything the loader reads.
fn everything() -> Gltf {
    let mut gltf = Gltf::with_positions(&grid().0[..4]);
    gltf.indices(&[0u16, 1, 2, 2, 1, 3], U16).primitive("mode", json!(4));
    let normals = gltf.attribute("NORMAL", &[[0f32, 0.0, 1.0]; 4], F32, "VEC3");
    gltf.attribute("TEXCOORD_0", &[[1u16, 2]; 4], U16, "VEC2");
    gltf.attribute("COLOR_0", &[[0.5f32; 4]; 4], F32, "VEC4");
    gltf.attribute("JOINTS_0", &[[0u8; 4]; 4], U8, "VEC4");
    gltf.attribute("WEIGHTS_0", &[[0.25f32; 4]; 4], F32, "VEC4");
    let bind = gltf.accessor(&[glam::Mat4::IDENTITY], F32, "MAT4");
    let image = gltf.view(&png(2, &[200; 16]));
    gltf.textured(json!({"bufferView": image})).set("/bufferViews/0/byteStride", json!(12));
    gltf.set(
        "/accessors/0/sparse",
        json!({"count": 2, "values": {"bufferView": 2},
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": U16}}),
    );
    gltf.primitive("targets", json!([{"POSITION": normals}]))
        .set("/meshes/0/weights", json!([0.5]));
    gltf.set("/skins", json!([{"joints": [2], "inverseBindMatrices": bind}]));
    gltf.set(
        "/cameras",
        json!([{"perspective": {"yfov": 1, "znear": 0.1, "zfar": 9, "aspectRatio": 1}}]),
    );
    gltf.set("/nodes", json!([
        {"mesh": 0, "children": [1, 2], "translation": [1, 2, 3], "rotation": [0, 0, 0, 1]},
        {"mesh": 0, "skin": 0, "scale": [1, 2, 1]},
        {"mesh": 0, "camera": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
    ]));
    let times = gltf.accessor(&[0f32, 1.0, 2.0, 3.0], F32, "SCALAR");
    let channel =
        |sampler, node, path| json!({"sampler": sampler, "target": {"node": node, "path": path}});
    gltf.set("/animations", json!([{
        "channels": [channel(0, 2, "scale"), channel(1, 1, "weights"), channel(2, 0, "rotation")],
        "samplers": ([normals, times, 6].map(|output| json!({"input": times, "output": output}))),
    }]));
    gltf
}

fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    match rng.u8(..8) {
        0 => bytes.truncate(at + 1),
        1 => bytes.insert(at, *rng.choice(b"-/\\ \n#.e9").unwrap()),
        2 | 3 => bytes[at] = *rng.choice(&[0, 0x7f, 0x80, 0xff]).unwrap(),
        4 | 5 => bytes[at] ^= 1 << rng.u8(..8),
        _ => bytes[at] = rng.u8(..),
    }
}

/// Replaces or removes one value somewhere in the tree.
fn damage_json(value: &mut Value, rng: &mut Rng) {
    const NUMBERS: [f64; 12] =
        [-1.0, 0.5, 255.0, 65536.0, 5121.0, 5125.0, 3e7, 4294967296.0, 2e14, 1e-40, 1e38, 1e300];
    match value {
        Value::Array(items) if !items.is_empty() => match rng.usize(..items.len()) {
            at if rng.u8(..12) == 0 => drop(items.remove(at)),
            at => damage_json(&mut items[at], rng),
        },
        Value::Object(map) if !map.is_empty() => {
            match rng.choice(Vec::from_iter(map.keys().cloned())).unwrap() {
                key if rng.u8(..12) == 0 => drop(map.remove(&key)),
                key => damage_json(&mut map[&key], rng),
            }
        }
        Value::String(_) => {
            *value = json!(rng.choice(["SCALAR", "VEC2", "VEC4", "MAT4", "INDICES", "2"]))
        }
        _ if rng.bool() => *value = json!(rng.u8(..8)),
        _ => *value = json!(rng.choice(NUMBERS)),
    }
}

fn assert_safe_to_draw(scene: &Scene) {
    if let Ok(posed) = scene.posed(&scene.moment(&Default::default(), 1.5).unwrap()) {
        assert!(posed.bounds().radius().is_finite() && posed.indices == scene.indices);
    }
    assert!(drawn(scene).iter().flatten().all(|&p| Vec3::from(p).is_finite()));
    assert!(scene.bounds().radius().is_finite());
    assert!(
        scene.cameras.iter().all(|camera| camera.eye.is_finite() && camera.forward.is_normalized())
    );
    for instance in &scene.instances {
        assert!((instance.object as usize) < scene.objects.len());
        let material = scene.material_of(instance);
        assert!(material.base_color.is_finite() && material.emissive.is_finite());
        for used in [material.base_color_texture, material.emissive_texture].into_iter().flatten() {
            let image = &scene.images[scene.textures[used.texture as usize].image as usize];
            assert!(
                image.rgba.len() == (4 * image.width * image.height) as usize
                    && !image.rgba.is_empty()
            );
        }
    }
}

/// Loads `rounds` sets of files, of which the first is the model. Some must load and some not.
fn survive(rounds: u64, files: impl Fn(&mut Rng) -> Vec<(&'static str, Vec<u8>)>) {
    let folder = tempfile::tempdir().unwrap();
    let mut loaded = 0;
    for seed in 0..rounds {
        let files = files(&mut Rng::with_seed(seed));
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        let outcome = std::panic::catch_unwind(|| {
            load(&folder.path().join(files[0].0), &Default::default(), &|_| {})
                .inspect(assert_safe_to_draw)
                .is_ok()
        });
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} panicked")));
    }
    assert!((rounds / 20..rounds * 19 / 20).contains(&loaded), "{loaded} of {rounds} loaded");
}

#[test]
fn damaged_gltf_never_panics() {
    assert_eq!(everything().load().clips()[0].channels.len(), 3);
    for valid in [everything(), meshopt_grid(), draco_grid()] {
        assert_safe_to_draw(&valid.load());
        survive(1500, |rng| {
            let mut gltf = valid.clone();
            for _ in 0..rng.u8(1..3) {
                if rng.bool() {
                    damage_json(&mut gltf.json, rng)
                } else {
                    damage_bytes(&mut gltf.bin, rng)
                }
            }
            let mut glb = gltf.glb();
            if rng.u8(..10) == 0 {
                damage_bytes(&mut glb, rng);
            }
            vec![("a.glb", glb)]
        });
    }
}

#[test]
fn damaged_obj_never_panics() {
    let obj = "mtllib a.mtl\no é\nv 0 0 0 1 0 0\nv 4 0 0\nv 4 4 1\nv 2 1 0\nv 0 4 0\nvt 0 1\nvn 0 0 1\n\
               usemtl m\nf 1/1/1 2/1/1 3//1 -2/-1 5\ng b\nf 1 2 \\\n3\nl 1 2\n";
    let mtl =
        "newmtl m\nKd 1 0 0\nNs 9\nd 0.5\nmap_Kd -s 1 2 -o 3 a.png\nmap_d a.png\nmap_Ke a.png\n";
    survive(1500, |rng| {
        let mut files =
            vec![("a.obj", obj.into()), ("a.mtl", mtl.into()), ("a.png", png(2, &[99; 16]))];
        for _ in 0..rng.u8(1..5) {
            damage_bytes(&mut files[rng.usize(..3)].1, rng);
        }
        files
    });
}

#[test]
fn damaged_stl_and_ply_never_panic() {
    use super::scans::{PLY, STL, binary_ply, binary_stl};
    let binary = [("a.stl", binary_stl(b"solid a", 1)), ("a.ply", binary_ply("big", "\n"))];
    for (name, valid) in binary.into_iter().chain([("a.stl", STL.into()), ("a.ply", PLY.into())]) {
        survive(600, |rng| {
            let mut bytes = valid.clone();
            // Hardly any damage leaves such a small text file valid.
            if rng.u8(..10) > 0 {
                damage_bytes(&mut bytes, rng);
            }
            vec![(name, bytes)]
        });
    }
}

#[test]
fn a_damaged_ktx2_texture_never_panics() {
    let glb = Gltf::triangle().textured(json!({"uri": "a.ktx2"})).glb();
    let decoded = (0..1500).filter(|&seed| {
        let (mut image, mut rng) = (ktx2([9; 4]), Rng::with_seed(seed));
        damage_bytes(&mut image, &mut rng);
        let scene = load_files(&[("a.glb", &glb), ("a.ktx2", &image)]);
        scene.inspect(assert_safe_to_draw).is_ok_and(|scene| scene.notes.is_empty())
    });
    assert!((100..1400).contains(&decoded.count()));
}
