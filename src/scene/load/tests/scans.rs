//! STL and PLY files, as scanners and CAD programs write them.

use super::fixture::*;

pub const STL: &str = "solid part one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n\
                       vertex 0 1 0\nendloop\nendfacet\nendsolid part one\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
                       property float z\nproperty float nz\nelement face 1\n\
                       property list uchar int vertex_indices\nend_header\n\
                       0 0 0 1\n1 0 0 1\n0 1 0 1\n3 0 1 2\n";

pub fn binary_stl(header: &[u8], count: u32) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    let facet = [[f32::NAN; 3], TRIANGLE[0], TRIANGLE[1], TRIANGLE[2]];
    [&bytes, &count.to_le_bytes()[..], bytemuck::cast_slice(&facet), b"\n\0"].concat()
}

/// Its first byte of data is a line feed.
pub fn binary_ply(order: &str, line_end: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement vertex 3\nproperty uchar quality\n\
         property double x\nproperty double y\nproperty double z\nelement face 1\n\
         property list uchar uchar vertex_index\nend_header\n"
    );
    let bytes = |c: f32| {
        if order == "big" { f64::from(c).to_be_bytes() } else { f64::from(c).to_le_bytes() }
    };
    let vertices = TRIANGLE.map(|p| [b"\n", p.map(bytes).as_flattened()].concat());
    [header.replace('\n', line_end).as_bytes(), &vertices.concat(), &[3, 0, 1, 2]].concat()
}

#[track_caller]
fn assert_one_triangle(name: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let scene = load_files(&[(name, bytes)]).unwrap_or_else(|error| panic!("{error}: {text:?}"));
    assert_eq!((drawn(&scene), &scene.notes[..]), (vec![TRIANGLE], &[][..]), "{text:?}");
}

#[test]
fn every_way_of_saving_a_triangle_gives_the_same_one() {
    for (name, clean) in [("a.STL", STL), ("a.ply", PLY)] {
        for text in [
            clean.into(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n\n  "),
            clean.replace(' ', " \t"),
            clean.replace("1 0 0", "+1.E0 .0 0."),
            clean.replace("0 1\n", "0 -1.#IND00\n"),
            clean.replace("0 1\n", "0 nan\n"),
            format!("\u{feff}{}", clean.trim_end()),
        ] {
            assert_one_triangle(name, text.as_bytes());
        }
    }
    for (name, clean) in [("a.stl", STL), ("a.ply", PLY)] {
        let wide = format!("\u{feff}{clean}");
        assert_one_triangle(name, &Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
        assert_one_triangle(name, &Vec::from_iter(wide.encode_utf16().flat_map(u16::to_be_bytes)));
    }
    for (from, to) in [("end", "end "), ("outer loop", "outerloop"), (" normal 0 0 1", "")] {
        assert_one_triangle("a.stl", STL.replace(from, to).as_bytes());
    }
    for (from, to) in [
        ("float nz", "float scalar_Light_(PCV) 2"),
        ("1.0\n", "1.0\nCreated by hand - example.org\n"),
        ("3 0 1 2", "3\n0 1 2"),
        ("element face", "ELEMENT Face"),
    ] {
        assert_one_triangle("a.ply", PLY.replace(from, to).as_bytes());
    }
    let mut mixed = binary_ply("little", "\n");
    mixed.insert(mixed.windows(6).position(|bytes| bytes == b"header").unwrap() + 6, b'\r');
    assert_one_triangle("a.ply", &mixed);
    assert_one_triangle("a.stl", STL.to_uppercase().as_bytes());
    assert_one_triangle("a.stl", STL.replace(" part one", "").as_bytes());
    for header in [&b"made by CAD"[..], b"solid part\n", b"solid \xe9\0"] {
        assert_one_triangle("a.stl", &binary_stl(header, 1));
        assert_one_triangle("a.stl", &[binary_stl(header, 1), vec![0; 7]].concat());
    }
    for (order, line_end) in [("little", "\n"), ("big", "\n"), ("little", "\r\n"), ("big", "\r")] {
        assert_one_triangle("a.ply", &binary_ply(order, line_end));
    }
    assert_one_triangle("a.ply", &[b"ply\ncomment \xe9t\xe9", &PLY.as_bytes()[3..]].concat());
}

#[test]
fn each_solid_of_an_stl_is_an_object_and_they_share_their_vertices() {
    let scene =
        load_files(&[("a.stl", (STL.to_owned() + &STL.replace("one", "Two")).as_bytes())]).unwrap();
    assert_eq!((drawn(&scene), scene.vertices.len()), (vec![TRIANGLE; 2], 3));
    assert_eq!(scene.objects, ["part one", "part Two"]);
}

#[test]
fn a_ply_keeps_its_colours_polygons_textures_and_far_coordinates() {
    let ply = "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 4\n\
               property double x\nproperty double y\nproperty double z\nproperty uchar red\n\
               property uchar green\nproperty uchar blue\nelement face 1\n\
               property list uchar uint vertex_indices\nproperty list uchar float texcoord\n\
               element camera 1\nproperty int focal\nend_header\n500000000 0 0 255 0 128\n\
               500000000.5 0 0 1 1 1\n500000000.5 0.5 0 0 0 0\n500000000 0.5 0 0 0 0\n\
               4 0 1 2 3 8 0.25 0.25 1 0 1 1 0 1\n0\n";
    let scene = load_files(&[("a.ply", ply.as_bytes()), ("skin.png", &png(1, &[9; 4]))]).unwrap();
    assert_eq!(drawn(&scene)[1], [[-0.25, -0.25, 0.0], [0.25, 0.25, 0.0], [-0.25, 0.25, 0.0]]);
    let first = scene.vertices[scene.indices[0] as usize];
    assert_eq!((first.color, first.uv[0]), ([65535, 0, 14146, 65535], [0.25, 0.75]));
    assert!(scene.material_of(&scene.instances[0]).base_color_texture.is_some());
    assert_eq!(scene.notes, ["Left out: the element \"camera\"."]);
    let cloud = PLY.replace("face 1", "face 0");
    assert_eq!(primitives(&load_files(&[("a.ply", cloud.as_bytes())]).unwrap()), [[0], [1], [2]]);
}

#[test]
fn a_plys_strips_and_edges_are_drawn_wherever_they_stand() {
    let ply = "ply\nformat ascii 1.0\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n\
               element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
               element tristrips 1\nproperty list int int vertex_indices\nend_header\n\
               3 0\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n9 0 1 2 3 -1 3 3 2 1\n";
    let scene = load_files(&[("a.ply", ply.as_bytes())]).unwrap();
    assert_eq!(primitives(&scene), [&[0, 1, 2][..], &[2, 1, 3], &[2, 3, 1], &[3, 0]]);
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn an_stl_that_counts_too_few_facets_has_them_all_with_a_note() {
    for count in [0, 1] {
        let once = binary_stl(b"", count);
        let scene = load_files(&[("a.stl", &[&once, &once[84..]].concat())]).unwrap();
        assert!(scene.triangles() == 2 && scene.notes[0].contains("but 2 follow"));
    }
}

#[test]
fn a_binary_stl_has_its_colours_by_either_convention() {
    let (red, green, blue) = ([65535, 0, 0], [0, 65535, 0], [0, 0, 65535]);
    let magics = b"COLOR=\0\xff\0\xff";
    for (header, word, expected) in [
        (&b""[..], 0x801f_u16, blue),
        (b"", 0xfc00, red),
        (magics, 0x001f, red),
        (magics, 0x801f, green),
        (magics, 0, green),
    ] {
        let bytes = [&binary_stl(header, 1)[..132], &word.to_le_bytes()].concat();
        let scene = load_files(&[("a.stl", &bytes)]).unwrap();
        assert_eq!(scene.vertices[0].color[..3], expected, "{word:#x}");
        assert_eq!(scene.materials[0].base_color, glam::Vec4::ONE);
    }
}

#[test]
fn a_broken_file_is_refused_with_the_cause() {
    let text = |text: &str, from: &str, to: &str| text.replacen(from, to, 1).into_bytes();
    let ply = binary_ply("little", "\n");
    for (name, bytes, cause) in [
        ("a.stl", binary_stl(b"solid x", 2), "truncated"),
        ("a.stl", binary_stl(b"", 50_000_001), "the limit is 50000000"),
        ("a.stl", b"hello".into(), "not STL"),
        ("a.stl", STL[..70].into(), "truncated"),
        ("a.stl", text(STL, "vertex 1", "vertex inf"), "not finite"),
        ("a.stl", text(STL, "endloop", "endlop"), "line 7: \"endlop\" is out of place"),
        (
            "a.stl",
            text(STL, "x 1", "x 1,5"),
            "line 5: \"1,5\" is not a number; export with decimal",
        ),
        (
            "a.ply",
            text(PLY, "1 0 0 1", "1,5 0 0 1"),
            "line 12: vertex 1: \"1,5\" is not a number; ex",
        ),
        ("a.ply", text(PLY, "1 0 0 1", "1 0 0"), "line 12 has fewer values"),
        ("a.ply", b"hello".into(), "not PLY"),
        ("a.ply", PLY[..60].into(), "truncated"),
        ("a.ply", ply[..ply.len() - 2].into(), "face 0: the file is truncated"),
        ("a.ply", text(PLY, "vertex 3", "vertex 150000001"), "the limit is 150000000"),
        ("a.ply", text(PLY, "vertex 3", "vertex 9000000"), "truncated"),
        ("a.ply", text(PLY, "float z", "quad z"), "header"),
        ("a.ply", text(PLY, "float z", "float w"), "no `z`"),
        ("a.ply", text(PLY, "1 0 0 1", "nan 0 0 1"), "vertex 1: the position is not finite"),
        ("a.ply", text(PLY, "0 1 2", "0 1 3"), "face 0: vertex index 3 is out of range"),
        ("a.ply", text(PLY, "0 1 2", "0 1 -1"), "index -1 is out of range"),
    ] {
        let message = load_files(&[(name, &bytes)]).map(drop).expect_err(cause).to_string();
        assert!(message.contains(name) && message.contains(cause), "{message:?} lacks {cause:?}");
    }
}
