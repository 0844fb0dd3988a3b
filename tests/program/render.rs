//! `render` and `gallery`, and the files that they write.

use std::io::Cursor;

use super::{Sandbox, source};

const SMALL: &str = "render --scene triangles --size 64x36";
const OLD_PNG: &[u8] = b"\x89PNG\r\n\x1a\nold";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

impl Sandbox {
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A `.npy` file's header, and its values' bytes.
    fn array(&self, name: &str) -> (String, Vec<u8>) {
        let bytes = self.read(name);
        assert_eq!(&bytes[..8], b"\x93NUMPY\x01\x00");
        let end = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
        assert_eq!((end % 64, bytes[end - 1]), (0, b'\n'));
        (String::from_utf8(bytes[10..end].to_vec()).unwrap(), bytes[end..].to_vec())
    }

    /// The text of a PNG's iTXt chunk.
    pub fn chunk(&self, name: &str, keyword: &str) -> String {
        let reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        reader.info().utf8_text.iter().find(|c| c.keyword == keyword).unwrap().get_text().unwrap()
    }
}

#[test]
fn the_picture_the_counts_and_the_buffers_describe_one_frame() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&format!("{SMALL} --out a.png --stats a.json --dump new/dump")), "");
    assert_eq!(sandbox.image("a.png").dimensions(), (64, 36));

    let (header, bytes) = sandbox.array("new/dump/mask.npy");
    assert!(header.contains("'<u4'") && header.contains("(36, 64, 4)"), "{header}");
    let masks: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
    let edges = masks.chunks(4).filter(|pixel| pixel.iter().any(|&mask| mask != 0 && mask != 0xF));
    let stats = sandbox.json("a.json");
    assert_eq!(stats["edge_pixels"], edges.count());
    assert!(stats["edge_pixels"].as_u64() > Some(50) && stats["load_ms"].is_f64(), "{stats}");

    // Row 0 is the top in both: nothing is drawn exactly where the depth is still 1.
    let depths: Vec<f32> = bytemuck::pod_collect_to_vec(&sandbox.array("new/dump/depth.npy").1);
    assert!(masks.iter().map(|&mask| mask == 0).eq(depths.iter().map(|&depth| depth == 1.0)));
    let (header, bytes) = sandbox.array("new/dump/color.npy");
    assert!(header.contains("'<f4'") && header.contains("(36, 64, 3)"), "{header}");
    assert_eq!(bytes.len(), 36 * 64 * 3 * 4);
}

#[test]
fn with_no_output_named_an_earlier_picture_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("samplescope-001.png", "mine");
    sandbox.ok(SMALL);
    assert!(sandbox.ok(&format!("{SMALL} --stats -")).contains("sample_positions"));
    assert_eq!(sandbox.names_in("."), ["samplescope-001.png", "samplescope-002.png"]);
    assert_eq!(sandbox.read("samplescope-001.png"), b"mine");
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", OLD_PNG);
    sandbox.write("bad.frag", "void main() {\n  nonsense;\n}");
    for (arguments, cause) in [
        ("--out a.png --stats missing/a.json", "no folder missing"),
        ("--out a.png --stats .", "is a folder"),
        ("--stats a.json --dump a.png", "cannot make the folder"),
        ("--out a.png --stats ./a.png", "two outputs"),
        ("--out b.png --dump b.png", "two outputs"),
        ("--stats mask.npy --dump .", "two outputs"),
        ("--out - --stats -", "two outputs"),
        ("--dump -", "standard output"),
        ("--fragment-shader bad.frag --stats bad.frag", "being read"),
        ("--out a.png --samples 3", "has 1, "),
        ("--out a.png --size 100000x100000", "impossible"),
        ("--out a.png --fragment-shader bad.frag", "nonsense"),
        ("--out a.png --style figure --set figure.inset=[64,0]", "outside the frame"),
        ("--out a.png --sweep lights=1,5000", "1024"),
        ("--out a.png --sweep time=0..1 --frames 1", "2 to 1000"),
        ("--out a.png --gpu 99", "no GPU 99"),
        ("--out bad.frag", ".png"),
    ] {
        let message = sandbox.refused(&format!("{SMALL} {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!(sandbox.names_in("."), ["a.png", "bad.frag"]);
        assert_eq!(sandbox.read("a.png"), OLD_PNG);
    }
}

#[test]
fn a_dash_is_standard_output() {
    let sandbox = Sandbox::new();
    let piped = sandbox.command(&format!("{SMALL} --out -")).output().unwrap().stdout;
    assert!(sandbox.refused("gallery -").contains("standard output"));
    assert!(sandbox.names_in(".").is_empty());
    sandbox.ok(&format!("{SMALL} --out a.png"));
    assert!(piped == sandbox.read("a.png"));
}

#[test]
fn a_key_that_is_compared_twice_is_labelled_once() {
    let sandbox = Sandbox::new();
    let figure = |flags: &str| {
        let run = sandbox.run(&format!("{SMALL} --style figure --out a.png {flags}"));
        (sandbox.image("a.png"), run.stderr)
    };
    let (once, _) = figure("--compare samples=1");
    let (twice, note) = figure("--compare samples=4 --compare samples=1");
    assert!(twice == once && note.contains("samples=1 replaces samples=4"), "{note}");
    let saved = "--set compare.mode=side-by-side --set \"compare.b=['samples=4','samples=1']\"";
    assert!(figure(saved).0 == once);
}

#[test]
fn a_sweeps_counts_say_what_they_cover() {
    let run = Sandbox::new().run(&format!("{SMALL} --sweep samples=1,4 --stats - --out a.png"));
    assert!(run.stderr.contains("one frame"), "{run:?}");
}

#[test]
fn a_wide_texture_and_a_high_one_need_no_reducing() {
    let sandbox = Sandbox::new();
    let (mut model, mut materials) = (format!("mtllib a.mtl\nvt 0 0\n{TRIANGLE}"), String::new());
    for (k, (width, height)) in [(8192, 1), (1, 8192)].into_iter().enumerate() {
        image::RgbImage::new(width, height).save(sandbox.path(&format!("{k}.png"))).unwrap();
        model += &format!("usemtl m{k}\nf 1/1 2/1 3/1\n");
        materials += &format!("newmtl m{k}\nmap_Kd {k}.png\n");
    }
    sandbox.write("a.obj", model);
    sandbox.write("a.mtl", materials);
    let run = sandbox.run("render a.obj --size 8x8 --stats -");
    assert!(run.status == Some(0) && !run.stderr.contains("reduced"), "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_driver_without_opengl_4_5_gives_status_3() {
    // Only Mesa can pose as an older driver, so the loader is shown no other.
    let vendors = std::env::var("__EGL_VENDOR_LIBRARY_FILENAMES");
    let mesa = vendors.unwrap_or("/usr/share/glvnd/egl_vendor.d/50_mesa.json".into());
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(SMALL);
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", mesa).env("MESA_GL_VERSION_OVERRIDE", "4.1");
    let run = super::Run::of(&mut command);
    assert_eq!(run.status, Some(3));
    assert!(run.stderr.contains("4.1") && run.stderr.contains("needs OpenGL 4.5"), "{run:?}");
}

#[test]
fn a_png_renders_the_same_pixels_again() {
    let sandbox = Sandbox::new();
    let strokes = "--set 'stencil.strokes=[{id=9,radius=0.2,points=[[0.2,0.2],[0.8,0.7]]}]'";
    for arguments in [
        "--set time=1.37 --set camera.yaw=-12.3 --lights 9 --view deferred".into(),
        format!("--view stencil --set stencil.source=texture {strokes}"),
        "--fragment-shader mine.frag --compare shader.file=other.frag".into(),
        "--style figure --compare samples=1 --set compare.mode=wipe --set figure.inset=[30,17] \
         --set 'figure.title=Größe <&> \"日本\"' --set picture.zoom=1.5"
            .into(),
    ] {
        sandbox
            .write("mine.frag", "\u{feff}out vec4 c;\r\nvoid main() { c = vec4(0.2, 0.9, 0, 1); }");
        sandbox.write("other.frag", "out vec4 c; void main() { c = vec4(1); }");
        sandbox.ok(&format!("{SMALL} {arguments} --embed-shader --out a.png"));
        std::fs::remove_file(sandbox.path("mine.frag")).unwrap();
        std::fs::remove_file(sandbox.path("other.frag")).unwrap();
        sandbox.ok("render a.png --embed-shader --out b.png");
        assert!(sandbox.read("a.png") == sandbox.read("b.png"), "{arguments}");
    }
    let stats: serde_json::Value =
        sandbox.ok("render a.png --samples 1 --stats -").parse().unwrap();
    assert_eq!(stats["samples"], 1, "flags override the input");
    assert!(
        sandbox
            .chunk("a.png", "samplescope driver")
            .starts_with(stats["renderer"].as_str().unwrap())
    );
}

#[test]
fn an_animation_holds_the_pictures_of_its_steps() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SMALL} --sweep camera.yaw=0..60 --frames 3 --delay 250 --out a.png"));
    let mut reader = png::Decoder::new(Cursor::new(sandbox.read("a.png"))).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 3);
    for yaw in [0, 20, 40] {
        let mut frame = vec![0; 64 * 36 * 3];
        reader.next_frame(&mut frame).unwrap();
        assert_eq!(reader.info().frame_control.unwrap().delay_num, 250);
        sandbox.ok(&format!("{SMALL} --set camera.yaw={yaw} --out step.png"));
        assert!(frame == *sandbox.image("step.png"), "at {yaw} degrees");
    }
}

#[test]
fn the_gallery_makes_every_screenshot_within_its_budget() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ok("gallery shots");
    let names = sandbox.names_in("shots");
    assert_eq!(names.len(), std::fs::read_dir(source("screenshots")).unwrap().count());
    assert!(names.len() > std::fs::read_dir(source("assets/presets")).unwrap().count());
    assert_eq!(listed.lines().count(), names.len());
    let mut bytes = 0;
    for name in names {
        assert!(source("screenshots").join(&name).exists(), "screenshots/ lacks {name}");
        let path = format!("shots/{name}");
        if name.ends_with(".svg") {
            assert!(sandbox.read(&path).starts_with(b"<svg"));
            continue;
        }
        let colors: std::collections::HashSet<_> =
            sandbox.image(&path).pixels().step_by(101).copied().collect();
        assert!(colors.len() > 20, "{name} is blank");
        bytes += sandbox.read(&path).len();
    }
    assert!(bytes < 8_000_000, "{bytes} bytes");
}

#[test]
fn a_saved_pin_stays_on_its_triangle_in_a_frame_of_another_shape() {
    let sandbox = Sandbox::new();
    let at_pin = |png: &str| {
        let settings: toml::Table = sandbox.chunk(png, "samplescope settings").parse().unwrap();
        let pin = &settings["picture"]["pinned"];
        let arguments = format!("inspect {png} --pixel {},{} --format json", pin[0], pin[1]);
        let history: serde_json::Value = sandbox.ok(&arguments).parse().unwrap();
        history["samples"][0]["owner"].as_u64()
    };
    for (pin, size) in [("[50,30]", "160x200"), ("[50,30]", "400x90"), ("[110,30]", "400x90")] {
        sandbox.ok(&format!(
            "render --scene triangles --size 160x90 --set picture.pinned={pin} --out a.png"
        ));
        sandbox.ok(&format!("render a.png --size {size} --out b.png"));
        assert!(at_pin("a.png").is_some() && at_pin("a.png") == at_pin("b.png"), "{pin} {size}");
    }
}

#[test]
fn a_setting_with_no_effect_is_listed_and_noted() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(
        "render --scene foliage --size 16x9 --view shaded --compare coverage.alpha=sharpened \
         --oit list --lights 2 --stats s.json",
    );
    let ignored = &sandbox.json("s.json")["ignored"];
    assert_eq!(*ignored, serde_json::json!(["coverage.alpha", "transparency.method"]));
    assert!(run.stderr.contains("`coverage.alpha` has no effect"), "{}", run.stderr);
    assert!(run.stderr.contains("it has `raster.alpha`"), "{}", run.stderr);
}

#[test]
fn measuring_a_frame_does_not_change_its_figure() {
    let sandbox = Sandbox::new();
    let figure = "render --scene triangles --size 64x36 --view shaded --style figure \
         --disable-extension GL_ARB_post_depth_coverage --disable-extension GL_EXT_post_depth_coverage";
    sandbox.ok(&format!("{figure} --out plain.png"));
    sandbox.ok(&format!("{figure} --out measured.png --stats s.json --dump buffers"));
    assert!(sandbox.image("plain.png") == sandbox.image("measured.png"));
    assert_eq!(sandbox.json("s.json")["emulated"][0], "post-depth");
}
