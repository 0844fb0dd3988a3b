//! The reader, against files that are cut short, mutated, or made to mislead.

use serde_json::{Value, json};

use super::container::pack;
use super::formats::{Format, Shape};
use super::state::{Sampler, State};
use super::{Capture, open};

/// A textured triangle drawn into 4x4 pixels of four samples, and then resolved.
fn description() -> Value {
    let image = |target, format, samples, transfer| {
        json!({"name": "", "target": target, "format": format, "size": [4, 4, 1], "levels": 1,
            "samples": samples, "sample_positions": [], "is_window": false, "transfer": transfer})
    };
    let slice =
        |image, contents| json!({"image": image, "level": 0, "layer": 0, "contents": contents});
    let (rgba, undefined, stored) = ([0x1908, 0x1401], json!("Undefined"), json!({"Stored": 0}));
    let inputs = json!([
        {"name": "tint", "value": {"Numbers": {"kind": 0x8B50, "words": [0, 0]}}},
        {"name": "map", "value": {"Sampled": {"texture": 0, "sampler": Sampler::default()}}},
        {"name": "Lights", "value": {"Block": 0}},
    ]);
    let draw = json!({"Draw": {"call": "glDrawArrays", "name": "", "carried": "Whole", "reason": "",
        "shader": 0, "state": 0, "alpha_test": null, "primitive": "Triangles", "primitives": 1,
        "primitives_per_instance": 0, "vertices": 1, "inputs": inputs}});
    let blit = json!({"Blit": {"color": slice(0, json!("Continued")), "depth": null, "stencil": null,
        "from": [0, 0, 4, 4], "to": [0, 0, 4, 4], "linear": false, "scissor": null, "unencoded": true}});
    json!({
        "program": "game", "driver": "", "gl_version": "", "notes": [],
        "images": [
            image("Multisample", 0x8058, 4, rgba),
            image("D2", 0x8058, 1, rgba),
            image("Multisample", 0x88F0, 4, [0x84F9, 0x84FA]),
        ],
        "textures": [{"image": 1, "slices": [slice(1, stored.clone())], "levels": [0, 0],
            "generated_mipmaps": false, "swizzle": ["Red", "Green", "Blue", "Alpha"], "reads_stencil": false}],
        "shaders": [{"name": "", "sources": ["void main() {}"], "es": false, "outputs": [],
            "varyings": [{"name": "uv", "kind": 0x8B50, "length": null}]}],
        "states": [State::default()],
        "passes": [
            {"name": "", "colors": [{"before": slice(0, undefined.clone()), "after": 0}],
                "depth_stencil": {"before": slice(2, undefined.clone()), "after": null}, "steps": [draw]},
            {"name": "", "colors": [{"before": slice(1, undefined), "after": 0}],
                "depth_stencil": null, "steps": [blit]},
        ],
        "presented": slice(1, stored),
    })
}

fn blobs() -> Vec<Vec<u8>> {
    vec![vec![7; 4 * 4 * 4], (0..3 * 6 * 4).collect()]
}

fn file_of(description: &Value) -> Vec<u8> {
    pack("1", description.to_string().as_bytes(), &blobs()).unwrap()
}

fn opened(bytes: &[u8]) -> Result<Capture, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    open(file.path()).map_err(|error| error.0)
}

#[test]
fn a_frame_survives_its_file() {
    let capture = opened(&file_of(&description())).unwrap();
    assert_eq!(capture.blobs, blobs());
    assert_eq!(serde_json::to_value(&capture.frame).unwrap(), description());
    assert!(super::is_frame(&capture.pack()));
    assert_eq!(opened(&capture.pack()).unwrap(), capture);
}

#[test]
fn other_files_and_later_versions_are_named() {
    for other in [&b""[..], b"\x89PNG\r\n", b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"] {
        assert!(opened(other).unwrap_err().contains("not a frame"));
    }
    assert!(opened(&pack("2", b"", &[]).unwrap()).unwrap_err().contains("version 2"));
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let whole = file_of(&description());
    for length in (64..whole.len()).step_by(7) {
        let error = opened(&whole[..length]).unwrap_err();
        assert!(error.contains("cut short"), "{length}: {error}");
    }
}

#[test]
fn mutated_bytes_give_an_error_or_the_same_frame() {
    let whole = file_of(&description());
    let (original, mut random) = (opened(&whole).unwrap(), fastrand::Rng::with_seed(23));
    let mut refused = 0;
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..4) {
            let (at, length) = (random.usize(..bytes.len() - 4), random.usize(1..=4));
            let byte = [0, 0xFF, 0x7F, random.u8(..)][random.usize(..4)];
            bytes[at..at + length].fill(byte);
        }
        match opened(&bytes) {
            Ok(capture) => assert_eq!(capture, original),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1500, "{refused}");
}

#[test]
fn a_size_that_the_archive_only_claims_is_refused_before_it_is_read() {
    let mut bytes = file_of(&description());
    let header = (0..bytes.len()).rfind(|&at| bytes[at..].starts_with(b"PK\x01\x02")).unwrap();
    bytes[header + 24..header + 28].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    assert!(opened(&bytes).unwrap_err().contains("over the limit of 2048 MiB"));
}

#[test]
fn each_false_claim_is_refused_with_its_place() {
    let draw = "/passes/0/steps/0/Draw";
    for (pointer, value, expected) in [
        ("/images/2/size".into(), json!([32768, 32768, 1]), "images are over the limit"),
        ("/images/1/size/0".into(), json!(40000), "image 1: it is over the limit"),
        ("/images/1/size/0".into(), json!(5), "blob 0 has 64 bytes, and image 1 needs 80"),
        ("/images/1/levels".into(), json!(4), "cannot have 4 levels"),
        ("/images/1/samples".into(), json!(4), "cannot have 4 samples"),
        ("/images/1/transfer/1".into(), json!(0x1406), "transfer"),
        ("/shaders/0/varyings/0/name".into(), json!("a; while (true)"), "no name in GLSL"),
        ("/shaders/0/varyings/0/length".into(), json!(u32::MAX), "limit of 1024 words"),
        (
            "/textures/0/slices/0/contents".into(),
            json!("Continued"),
            "no earlier pass drew image 1",
        ),
        ("/passes/0/colors/0/after".into(), json!(null), "pass 0: what it left is missing"),
        ("/passes/0/colors/0/before/image".into(), json!(2), "wrong kind"),
        (format!("{draw}/primitives"), json!(u32::MAX), "step 0: its vertices have 72 bytes"),
        (format!("{draw}/state"), json!(1), "there is no state 1"),
        (format!("{draw}/shader"), json!(null), "it has no shader"),
        (format!("{draw}/inputs/0/value/Numbers/words"), json!([0]), "input 0: it has 1 words"),
        (format!("{draw}/inputs/2/value/Block"), json!(2), "there is no blob 2"),
    ] {
        let mut description = description();
        *description.pointer_mut(&pointer).unwrap() = value;
        let error = opened(&file_of(&description)).unwrap_err();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

fn numbers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(at),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, v)| numbers(v, format!("{at}/{i}"), found))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(k, v)| numbers(v, format!("{at}/{k}"), found))
        }
        _ => {}
    }
}

/// The checksum hides these from [`mutated_bytes_give_an_error_or_the_same_frame`].
#[test]
fn what_opens_with_mutated_numbers_can_be_indexed() {
    use super::frame::{Contents, Step};
    let (mut places, mut random, mut count) = (vec![], fastrand::Rng::with_seed(23), 0);
    numbers(&description(), String::new(), &mut places);
    for _ in 0..1500 {
        let mut description = description();
        for _ in 0..random.usize(1..4) {
            let value = [0, 1, 2, 3, 6, 31, 32, 33, 32768, 1 << 31, u32::MAX][random.usize(..11)];
            *description.pointer_mut(random.choice(&places).unwrap()).unwrap() = json!(value);
        }
        let Ok(Capture { frame, blobs, .. }) = opened(&file_of(&description)) else { continue };
        count += 1;
        for slice in
            frame.textures.iter().flat_map(|texture| &texture.slices).chain(&frame.presented)
        {
            let (image, Contents::Stored(blob)) =
                (&frame.images[slice.image as usize], slice.contents)
            else {
                panic!()
            };
            let needed = Format::of(image.format).unwrap().bytes([image.size[0], image.size[1]]);
            assert!(blobs[blob as usize].len() as u64 >= needed);
        }
        let Step::Draw(draw) = &frame.passes[0].steps[0] else { panic!() };
        let words = 4 + Shape::of(frame.shaders[draw.shader.unwrap() as usize].varyings[0].kind)
            .unwrap()
            .words();
        assert_eq!(blobs[draw.vertices as usize].len() as u32, draw.primitives * 3 * words * 4);
        assert!(frame.states.len() > draw.state as usize);
    }
    assert!((50..1200).contains(&count), "{count}");
}
