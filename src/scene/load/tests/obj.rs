//! OBJ and MTL files, as exporters and editors really leave them.

use glam::{Vec3, vec2, vec3, vec4};

use super::fixture::*;
use crate::scene::{Alpha, Material, Scene, Wrap};
use crate::settings::Import;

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
        "mtllib a.mtl b.mtl\n{CORNERS}o one\nusemtl a\n{face}usemtl b\n{face}{face}g two\n{face}usemtl a\n{face}"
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

#[test]
fn alpha_in_the_colour_map_cuts_out_unless_it_is_all_alike() {
    let alpha = |import: &Import, alphas: [u8; 2]| {
        let image = png(2, alphas.map(|alpha| [9, 9, 9, alpha]).as_flattened());
        let obj = format!("mtllib a.mtl\n{CORNERS}usemtl a\nf 1 2 3\n");
        let files =
            [("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl a\nmap_Kd a.png"), ("a.png", &image)];
        load_as(import, &files).unwrap().materials[0].alpha
    };
    assert_eq!(alpha(&Import::default(), [0, 255]), Alpha::Mask(0.5));
    assert_eq!(alpha(&Import::default(), [250, 255]), Alpha::Opaque);
    assert_eq!(alpha(&Import::default(), [0, 0]), Alpha::Opaque);
}

#[test]
fn a_bump_map_is_read_if_it_holds_normals() {
    let (normals, heights) = (png(1, &[150, 120, 250, 255]), png(1, &[201, 201, 201, 255]));
    for keyword in ["norm", "bump", "map_Bump"] {
        let statement = format!("{keyword} -bm 0.5 b.png");
        let material = painted(&statement, &[("b.png", &normals)]).materials.remove(0);
        assert!(material.normal_texture.is_some() && material.normal_scale == 0.5, "{keyword}");
        let scene = painted(&statement, &[("b.png", &heights)]);
        assert_eq!(scene.materials[0].normal_texture, None);
        assert_eq!(scene.notes, ["Left out: height maps."]);
    }
}

#[test]
fn wholly_clear_materials_never_vanish_in_silence() {
    let all = painted("d 0", &[]);
    assert_eq!((all.materials[0].alpha, all.materials[0].base_color.w), (Alpha::Opaque, 1.0));
    assert!(all.notes[0].contains("Every material"));
    let obj = format!("mtllib a.mtl\n{CORNERS}f 1 2 3\nusemtl ghost\nf 1 2 3\n");
    let some = load_files(&[("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl ghost\nd 0.0")]).unwrap();
    assert!(some.materials[1].is_wholly_clear() && some.notes[0].contains("ghost"));
}

#[test]
fn a_number_that_is_not_finite_costs_only_its_normal_or_coordinate() {
    for word in ["-1.#IND00", "1.#QNAN0", "1.#INF00", "-1.#J", "-nan(ind)", "NaN", "inf"] {
        let values = format!("vn {word} {word} {word} # bad\nvt 0.5 {word}#worse\n");
        let scene = load_obj(&format!("{CORNERS}{values}f 1/1/1 2 3\n"));
        assert_eq!((scene.vertices[0].normal, scene.vertices[0].uv[0]), ([0.0; 3], [0.5, 1.0]));
        let error = load_files(&[("a.obj", format!("v 0 {word} 0\n").as_bytes())]).unwrap_err();
        assert!(error.to_string().contains("not finite"), "{error}");
    }
    assert_eq!(drawn(&load_obj("v 0 0 0\nv 1 0 0.#x\nv 0 1 0\nf 1 2 3\n")), [TRIANGLE]);
}

#[test]
fn a_comment_may_follow_any_name_and_a_name_may_hold_its_sign() {
    let image = png(1, &[9; 4]);
    for (line, file) in
        [("a.png # wood", "a.png"), ("a #1.png", "a #1.png"), ("a #1.png#x", "a #1.png")]
    {
        let scene = painted(&format!("map_Kd {line}"), &[(file, &image)]);
        assert_eq!((scene.images.len(), scene.notes.len()), (1, 0), "{line}: {:?}", scene.notes);
    }
    let obj = format!("mtllib a.mtl # paints\n{CORNERS}usemtl red # first\nf 1 2 3\n");
    let scene = load_files(&[("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl red # warm\nKd 1 0 0")])
        .unwrap();
    assert_eq!((scene.materials[0].base_color, scene.notes.len()), (vec4(1.0, 0.0, 0.0, 1.0), 0));
}

#[test]
fn a_file_that_is_not_utf_8_is_named_with_what_that_may_cost() {
    let obj = [b"mtllib a.mtl\nusemtl \xe0\n", CORNERS.as_bytes(), b"f 1 2 3\n"].concat();
    let notes =
        load_files(&[("a.obj", &obj), ("a.mtl", b"newmtl \xe0\nnewmtl \xe1")]).unwrap().notes;
    for (note, file) in [(&notes[0], "a.obj"), (&notes[1], "a.mtl")] {
        assert!(
            [file, "not UTF-8", "two materials"].iter().all(|part| note.contains(part)),
            "{note}"
        );
    }
}

#[test]
fn an_alpha_map_is_read_by_its_channel_and_range() {
    let mask = png(1, &[200, 100, 50, 20]);
    for (options, alpha) in [
        ("", 20),
        ("-imfchan r", 200),
        ("-imfchan G", 100),
        ("-imfchan b -mm 0 2", 100),
        ("-mm 1 -1 -imfchan m", 235),
        ("-blendu on -imfchan l", (0.2126 * 200.0 + 0.7152 * 100.0 + 0.0722 * 50.0) as u8),
    ] {
        let scene = painted(&format!("map_d {options} m.png"), &[("m.png", &mask)]);
        assert_eq!((scene.images[0].rgba[3], scene.notes.len()), (alpha, 0), "{options}");
    }
    let scene = painted("map_Kd -mm 0.2 0.5 -t 1 1 m.png\ndecal m.png", &[("m.png", &mask)]);
    assert_eq!(scene.images[0].rgba, [151, 101, 76, 20]);
    assert_eq!(scene.notes, ["Left out: \"decal\" maps, the map option \"-t\"."]);
}

#[test]
fn faces_of_one_smoothing_group_share_their_normals() {
    let ridge = |first: &str, second: &str| {
        let roof = "v -1 -1 0\nv 0 -1 1\nv 1 -1 0\nv -1 1 0\nv 0 1 1\nv 1 1 0";
        let scene = load_obj(&format!("{roof}\ns {first}\nf 1 2 5 4\ns {second}\nf 2 3 6 5\n"));
        Vec3::from(scene.vertices[scene.indices[1] as usize].normal)
    };
    assert!(ridge("1", "1").abs_diff_eq(Vec3::Z, 1e-6) && ridge("on", "1") == ridge("1", "1"));
    assert!(ridge("1", "2").abs_diff_eq(vec3(-1.0, 0.0, 1.0).normalize(), 1e-6));
    assert_eq!([ridge("off", "1"), ridge("0", "0")], [Vec3::ZERO; 2]);
}

#[test]
fn lines_and_points_are_drawn_unless_they_are_turned_off() {
    let obj = format!("{CORNERS}l 1 2 3\np 3\nf 1 2 3\nwhat 1\n");
    let scene = load_obj(&obj);
    assert_eq!(primitives(&scene), [&[0, 1][..], &[1, 2], &[2], &[0, 1, 2]]);
    assert!(scene.notes[0].contains("\"what\" on line"), "{:?}", scene.notes);
    assert_eq!(primitives(&load_obj("v 0 0 0\nv 1 0 0\n")), [[0], [1]]);
    let off = Import { lines_and_points: false, ..Import::default() };
    let scene = load_as(&off, &[("a.obj", obj.as_bytes())]).unwrap();
    assert!(scene.triangles() == 1 && scene.notes[0].contains("`import.lines_and_points`"));
}
