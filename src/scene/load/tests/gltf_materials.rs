//! glTF's materials, textures and notes.

use glam::{Vec3, vec2, vec3, vec4};
use serde_json::{Value, json};

use super::fixture::*;
use crate::scene::{Alpha, Material, MinFilter, SampledImage, Wrap, read_image};

const PIXELS: [u8; 8] = [255, 0, 0, 255, 0, 0, 255, 7];

fn embedded() -> Value {
    json!({"uri": data_uri(&png(2, &PIXELS))})
}

fn convert(material: Value) -> Material {
    Gltf::triangle().material(material, embedded()).load().materials.remove(0)
}

#[test]
fn factors_and_alpha_modes_are_read() {
    let material = convert(json!({
        "name": "paint", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25,
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let expected = Material {
        name: "paint".into(),
        base_color: vec4(0.1, 0.2, 0.3, 0.4),
        metallic: 0.5,
        roughness: 1.0,
        emissive: vec3(4.0, 2.0, 0.0),
        alpha: Alpha::Mask(0.25),
        double_sided: true,
        ..Material::default()
    };
    assert_eq!(material, expected);
    assert_eq!(convert(json!({})).alpha, Alpha::Opaque);
    assert_eq!(convert(json!({"alphaMode": "MASK"})).alpha, Alpha::Mask(0.5));
    assert_eq!(convert(json!({"alphaMode": "BLEND"})).alpha, Alpha::Blend);
    assert!(convert(json!({"extensions": {"KHR_materials_unlit": {}}})).unlit);
}

#[test]
fn transmission_is_blended_and_diffuse_colour_is_kept() {
    let glass =
        convert(json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}));
    assert!(glass.alpha == Alpha::Blend && glass.base_color.w < 0.5);
    let old = json!({"diffuseFactor": [1, 0, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75, "specularFactor": [0.04, 0.04, 0.04]});
    let old = convert(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": old}}));
    assert_eq!(
        (old.base_color, old.metallic, old.roughness),
        (vec4(1.0, 0.0, 0.0, 1.0), 0.0, 0.25)
    );
    assert!(old.base_color_texture.is_some());
}

#[test]
fn images_come_from_views_uris_and_files_with_their_samplers() {
    let (mut gltf, file) = (Gltf::triangle(), png(2, &PIXELS));
    let view = gltf.view(&file);
    for image in [json!({"bufferView": view}), embedded(), json!({"uri": "my%20maps/a.png"})] {
        gltf.textured(image).set("/textures/0/sampler", json!(0));
        gltf.set(
            "/samplers",
            json!([{"magFilter": 9728, "minFilter": 9729, "wrapS": 33648, "wrapT": 33071}]),
        );
        let scene = load_files(&[("m.glb", &gltf.glb()), ("my maps/a.png", &file)]).unwrap();
        assert_eq!((scene.images[0].width, &scene.images[0].rgba[..]), (2, &PIXELS[..]));
        assert_eq!(
            scene.textures,
            [SampledImage {
                image: 0,
                wrap: [Wrap::Mirror, Wrap::Clamp],
                nearest: true,
                min_filter: MinFilter::Linear
            }]
        );
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves_and_may_pick_any_set() {
    let mut gltf = Gltf::triangle();
    for set in 0..3 {
        gltf.attribute(&format!("TEXCOORD_{set}"), &[[set as f32; 2]; 3], F32, "VEC2");
    }
    let transform = json!({"offset": [10, 20], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 2});
    let material = json!({"pbrMetallicRoughness": {
        "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
        "metallicRoughnessTexture": {"index": 0, "texCoord": 1},
    }});
    let scene = gltf.material(material, embedded()).load();
    let base = scene.materials[0].base_color_texture.unwrap();
    let metal = scene.materials[0].metallic_roughness_texture.unwrap();
    assert!(base.transform.transform_point2(vec2(1.0, 1.0)).abs_diff_eq(vec2(13.0, 18.0), 1e-5));
    let uv = scene.vertices[0].uv;
    assert_eq!([uv[base.uv_set as usize], uv[metal.uv_set as usize]], [[2.0; 2], [1.0; 2]]);
    assert_eq!(scene.images.len(), 1);
}

#[test]
fn an_unusable_texture_is_a_warning() {
    let material = json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}});
    for (uri, cause) in [
        ("gone.png", "no such file"),
        ("m.glb", "format"),
        ("ftp://localhost/a.png", "never fetched"),
    ] {
        let glb = Gltf::triangle().material(material.clone(), json!({"uri": uri})).glb();
        let scene = load_files(&[("m.glb", &glb)]).unwrap();
        assert!(
            scene.notes[0].contains(uri) && scene.notes[0].contains(cause),
            "{:?}",
            scene.notes
        );
        assert_eq!((scene.materials[0].emissive, scene.textures.len()), (Vec3::ZERO, 0));
    }
    let scene = Gltf::triangle().textured(json!({"uri": data_uri(&png(2, &PIXELS)[..45])})).load();
    assert!(scene.notes[0].contains("image 0"), "{:?}", scene.notes);
}

#[test]
fn all_that_is_left_out_shares_one_note() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({}), embedded());
    gltf.set("/extensionsUsed", json!(["KHR_materials_sheen", "KHR_texture_transform", "X"]));
    let scene = gltf.set("/extensionsRequired", json!(["KHR_materials_sheen"])).load();
    assert_eq!(scene.notes, ["Left out: KHR_materials_sheen, X."]);
    assert_eq!((scene.triangles(), scene.images.len()), (1, 0));
}

#[test]
fn a_lone_image_is_read_within_the_same_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, png(1, &PIXELS)).unwrap();
    let image = read_image(file.path()).unwrap();
    assert_eq!((image.width, image.height, &image.rgba[..]), (1, 2, &PIXELS[..]));
    std::fs::write(&file, png(16_385, &[0; 4 * 16_385])).unwrap();
    assert!(read_image(file.path()).unwrap_err().to_string().contains("the limit is 16384"));
}

#[test]
fn normal_and_occlusion_maps_are_read_with_the_files_tangents_or_new_ones() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", &[[0f32, 0.0, 1.0]; 3], F32, "VEC3");
    gltf.attribute("TEXCOORD_2", &[[0f32, 0.0], [0.0, 1.0], [1.0, 0.0]], F32, "VEC2");
    let maps = json!({
        "normalTexture": {"index": 0, "texCoord": 2, "scale": 2},
        "occlusionTexture": {"index": 0, "strength": 0.25},
    });
    let scene = gltf.material(maps, embedded()).load();
    let material = &scene.materials[0];
    assert_eq!((material.normal_scale, material.occlusion_strength), (2.0, 0.25));
    assert!(material.occlusion_texture.is_some() && scene.notes.is_empty());
    // u runs along Y, and v along X, so the image's top is towards -X: a left turn from u.
    assert_eq!(scene.tangents, [[0.0, 1.0, 0.0, 1.0]; 3]);
    gltf.attribute("TANGENT", &[[-2f32, 0.0, 0.0, -1.0]; 3], F32, "VEC4");
    assert_eq!(gltf.load().tangents, [[-1.0, 0.0, 0.0, -1.0]; 3]);
    let scene = gltf.set("/materials/0/normalTexture/index", json!(7)).load();
    assert!(scene.materials[0].normal_texture.is_none() && scene.notes[0].contains("texture 7"));
}

#[test]
fn specular_and_glossiness_become_the_metal_that_reflects_alike() {
    let old = |old: Value| json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": old}});
    let gold = old(
        json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75}),
    );
    let Material { base_color, metallic, roughness, .. } = convert(gold.clone());
    assert!(base_color.abs_diff_eq(vec4(1.0, 0.75, 0.25, 1.0), 1e-4), "{base_color}");
    assert!((metallic - 1.0).abs() < 1e-4 && roughness == 0.25);

    // Base colour 0.5 at metallic 0.5 reflects 0.27, and scatters 0.24 = diffuse x (1 - 0.27).
    let diffuse = 0.24 / 0.73;
    let half = convert(old(
        json!({"diffuseFactor": [diffuse, diffuse, diffuse, 1], "specularFactor": [0.27, 0.27, 0.27]}),
    ));
    assert!(
        (half.metallic - 0.5).abs() < 1e-3 && (half.base_color.x - 0.5).abs() < 1e-3,
        "{half:?}"
    );

    let textured =
        old(json!({"diffuseFactor": [0, 0, 0, 0.5], "specularGlossinessTexture": {"index": 0}}));
    let map = json!({"uri": data_uri(&png(2, &[255, 200, 100, 204, 0, 0, 0, 0]))});
    let scene = Gltf::triangle().material(textured, map).load();
    let [base, finish, ..] = scene.materials[0].textures().map(|used| {
        used.map(|used| scene.images[scene.textures[used.texture as usize].image as usize].texels())
    });
    assert_eq!(base.unwrap(), [[255, 200, 100, 255], [0, 0, 0, 255]]);
    assert_eq!(finish.unwrap(), [[255, 51, 255, 255], [255, 255, 0, 255]]);
    assert_eq!((scene.materials[0].base_color.w, scene.notes.len()), (0.5, 0));
}

#[test]
fn a_ktx2_texture_is_transcoded() {
    let mut gltf = Gltf::triangle();
    let basis = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
    gltf.textured(json!({"uri": data_uri(&ktx2([10, 200, 30, 77]))})).set("/textures", basis);
    let scene = gltf.set("/extensionsRequired", json!(["KHR_texture_basisu"])).load();
    assert_eq!(scene.notes, [""; 0]);
    assert_eq!(scene.images[0].texels(), [[10, 200, 30, 77]; 16]);
}

#[test]
fn a_min_version_past_2_0_is_refused() {
    for (least, read) in
        [("2.0", true), ("1.0", true), ("2.1", false), ("2.10", false), ("3.0", false)]
    {
        let asset = json!({"version": "2.10", "minVersion": least});
        let refusal = Gltf::triangle().set("/asset", asset).try_load().err().map(|e| e.to_string());
        assert_eq!(refusal.is_none(), read, "{least}");
        assert!(refusal.is_none_or(|why| why.contains(&format!("minVersion is {least}"))));
    }
}
