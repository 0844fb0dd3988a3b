//! OBJ and MTL files, as exporters and editors really leave them.

use glam::{Vec3, vec2, vec3, vec4};

use super::fixture::*;
use crate::scene::{Alpha, Material, Scene, Wrap};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn load_obj(text: &str) -> Scene {
    load_files(&[("model.obj", text.as_bytes())]).unwrap()
}

/// A triangle in a material with these statements.
fn painted(statements: &str, others: &[(&str, &[u8])]) -> Scene {
    let obj = format!("mtllib my stuff.mtl\n{CORNERS}usemtl Paint #1\nf 1 2 3\n");
    let mtl = format!("newmtl Paint #1\n{statements}\n");
    load_files(&[&[("a.OBJ", obj.as_bytes()), ("my stuff.mtl", mtl.as_bytes())], others].concat())
        .unwrap()
}

#[test]
fn every_way_of_saving_a_triangle_gives_the_same_one() {
    let clean = format!("{CORNERS}f 1 2 3\n");
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', " \t"),
        clean.replace('\n', "  # note\n\n  "),
        format!("\u{feff}{}", clean.trim_end()),
        format!("{CORNERS}f -3 -2 -1\nv 0 0 0\n"),
        format!("f 1 2 \\\n 3\n{CORNERS}"),
        format!("{CORNERS}f 1/1/1 2// 3/\n"),
        "v +0. 0 0 1\nv 1e0 0 0 1\nv .0 1 0 1\nf 1 2 3\n".to_owned(),
    ] {
        let scene = load_obj(&text);
        assert_eq!((drawn(&scene), scene.notes.len()), (vec![TRIANGLE], 0), "{text:?}");
    }
    let utf16 =
        Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(drawn(&load_files(&[("a.obj", &utf16)]).unwrap()), [TRIANGLE]);
}

#[test]
fn corners_carry_their_attributes_and_are_shared() {
    let scene = load_obj(
        "v 0 0 0 1 0.5 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.25 0.25\nvn 0 0 1\n\
         f 1/1/1 2/1/1 3/1/1 4/1/1\nf 1/1/1 2 3//1\n",
    );
    assert_eq!(scene.indices, [0, 1, 2, 0, 2, 3, 0, 4, 5]);
    let [first, second, .., bare, _] = scene.vertices[..] else { unreachable!() };
    assert_eq!((first.uv[0], first.normal, bare.normal), ([0.25, 0.75], [0.0, 0.0, 1.0], [0.0; 3]));
    assert_eq!((first.color, second.color), ([65535, 14027, 0, 65535], [65535; 4]));
    let bytes = load_obj("v 0 0 0 255 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n");
    assert_eq!(bytes.vertices[0].color, [65535, 0, 0, 65535]);
}

#[test]
fn a_concave_face_is_not_filled_in() {
    let scene = load_obj("v 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 1 0\nf 1 2 3 4\n");
    let areas = drawn(&scene)
        .into_iter()
        .map(|t| t.map(Vec3::from))
        .map(|[a, b, c]| (b - a).cross(c - a).z / 2.0);
    assert_eq!(Vec::from_iter(areas), [0.5, 0.5]);
}

#[test]
fn objects_and_materials_split_the_faces_in_file_order() {
    let face = "f 1 2 3\n";
    let obj = format!(
        "mtllib a.mtl b.mtl\n{CORNERS}o one\nusemtl a\n{face}usemtl b\n{face}{face}g two\n{face}usemtl a\n{face}l 1 2\n"
    );
    let scene =
        load_files(&[("m.obj", obj.as_bytes()), ("a.mtl", b"newmtl a"), ("b.mtl", b"newmtl b")])
            .unwrap();
    let runs = scene
        .instances
        .iter()
        .map(|i| (i.object, &*scene.material_of(i).name, scene.mesh_of(i).triangles));
    assert_eq!(Vec::from_iter(runs), [(0, "a", 1), (0, "b", 2), (1, "b", 1), (1, "a", 1)]);
    assert_eq!(scene.objects, ["one", "two"]);
    assert_eq!(scene.notes, ["Left out: lines."]);
}

#[test]
fn survey_coordinates_keep_their_detail() {
    let scene = load_obj("v 500000000 0 0\nv 500000000.5 0 0\nv 500000000 0.5 0\nf 1 2 3\n");
    assert_eq!(drawn(&scene), [[[-0.25, -0.25, 0.0], [0.25, -0.25, 0.0], [-0.25, 0.25, 0.0]]]);
}

#[test]
fn colours_and_transparency_are_read() {
    let material = |statements| painted(statements, &[]).materials.remove(0);
    let paint = material("Kd 0.1 0.2 0.3\nKe 2\nNs 30\nd 0.25\nTr 0.1");
    assert_eq!(
        (paint.base_color, paint.emissive),
        (vec4(0.1, 0.2, 0.3, 0.25), vec3(2.0, 2.0, 2.0))
    );
    assert_eq!((paint.alpha, paint.roughness, paint.double_sided), (Alpha::Blend, 0.5, true));
    assert_eq!(material("Tr 0.25").base_color.w, 0.75);
    assert_eq!(material("Tr 1").alpha, Alpha::Opaque);
}

#[test]
fn textures_are_found_however_their_path_is_written() {
    let pixels = [1, 2, 3, 255];
    let tga = encode_image(1, &pixels, image::ImageFormat::Tga);
    for path in [
        "my maps/a b.tga",
        "my maps\\a b.tga",
        "\"My Maps\\\\A B.TGA\"",
        "Z:\\art\\my maps\\a b.tga",
    ] {
        let scene = painted(
            &format!("map_Kd -s 2 4 1 -clamp on -bm 1 {path}"),
            &[("my maps/a b.tga", &tga)],
        );
        assert_eq!(
            (&scene.images[0].rgba[..], scene.textures[0].wrap),
            (&pixels[..], [Wrap::Clamp; 2])
        );
        // The image's bottom left corner stays put.
        let transform = scene.materials[0].base_color_texture.unwrap().transform;
        assert_eq!(transform.transform_point2(vec2(0.5, 1.0)), vec2(1.0, 1.0));
    }
}

#[test]
fn an_alpha_map_cuts_out_the_colour_map() {
    let (color, mask) = (png(1, &[9, 8, 7, 255]), png(2, &[0, 0, 0, 255, 255, 255, 255, 255]));
    let scene = painted("map_Kd c.png\nmap_d m.png", &[("c.png", &color), ("m.png", &mask)]);
    assert_eq!(scene.images[0].rgba, [9, 8, 7, 0, 9, 8, 7, 255]);
    assert_eq!(scene.materials[0].alpha, Alpha::Mask(0.5));
}

#[test]
fn missing_materials_and_textures_are_warnings() {
    let no_file = load_obj(&format!("mtllib gone.mtl\nusemtl a\n{CORNERS}f 1 2 3\n"));
    let undefined = load_obj(&format!("usemtl gone\n{CORNERS}f 1 2 3\n"));
    for scene in [no_file, undefined, painted("map_Kd gone.png", &[]), painted("Kd gone", &[])] {
        assert!(matches!(&scene.notes[..], [note] if note.contains("gone")), "{:?}", scene.notes);
        let Material { base_color, base_color_texture, .. } = scene.materials[0];
        assert_eq!((base_color, base_color_texture), (Material::default().base_color, None));
    }
}
