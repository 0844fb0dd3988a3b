//! Explaining, changing and diagnosing a captured frame. The oracle is the program,
//! `tests/data/capture/faults.c`, changed in the same way.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::{Value, json};

use crate::{Run, Sandbox, source};

const SIZE: (u32, u32) = (160, 120);

pub fn with_program() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut cc = Command::new("cc");
    cc.arg(source("tests/data/capture/faults.c")).arg("-o").arg(sandbox.path("faults"));
    let run = Run::of(cc.args(["-lEGL", "-lGL", "-lm"]));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    sandbox
}

impl Sandbox {
    pub fn capture_faults(&self, words: &str) {
        self.ok(&format!("capture --frame 1 --out a.frame -- ./faults {words}"));
    }

    pub fn printed(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// How many pixels of `a.png` are over 1/255 off the program's own, when it is given these words.
    fn pixels_off(&self, words: &str) -> usize {
        let mut program = Command::new(self.path("faults"));
        assert!(
            program.args(words.split(' ')).current_dir(self.path("")).status().unwrap().success()
        );
        let theirs = image::RgbaImage::from_raw(SIZE.0, SIZE.1, self.read("pixels")).unwrap();
        let is_off = |(x, y, ours): &(u32, u32, &image::Rgb<u8>)| {
            (0..3).any(|channel| {
                ours[channel].abs_diff(theirs.get_pixel(*x, SIZE.1 - 1 - y)[channel]) > 1
            })
        };
        self.image("a.png").enumerate_pixels().filter(is_off).count()
    }
}

#[test]
fn each_what_if_gives_the_picture_of_the_program_changed_in_that_way() {
    let sandbox = with_program();
    sandbox.write("edit.frag", "#version 450 core\nin vec2 uv; out vec4 color;\nvoid main() { color = vec4(uv, 0.25, 1); }");
    for (captured, flags, changed) in [
        ("wires", "--samples 1", "wires one-sample"),
        ("wires one-sample", "--samples 4", "wires"),
        ("wires", "--set raster.centroid=true --draws 1", "wires centroid"),
        ("wires", "--set raster.shading=per-sample --draws 1", "wires per-sample"),
        ("wires per-sample", "--set capture.per_pixel=true", "wires"),
        ("leaves", "--set raster.alpha=to-coverage", "leaves to-coverage"),
        ("leaves", "--set raster.alpha=sharpened", "leaves sharpened"),
        ("gravel", "--set materials.minification=trilinear", "gravel mipmaps"),
        ("gravel mipmaps", "--set materials.anisotropy=4", "gravel mipmaps anisotropy"),
        ("plain", "--set objects.hidden=[\\\"planted\\\"]", "plain hidden"),
        ("plain", "--fragment-shader edit.frag --draws 1", "plain edited"),
        ("plain no-multisample", "--set capture.multisample=true", "plain"),
        ("sign", "--set capture.depth_offset=-2 --draws 2", "sign offset"),
    ] {
        sandbox.capture_faults(captured);
        sandbox.ok(&format!("render a.frame --view shaded --final {flags} -o a.png"));
        assert_eq!(sandbox.pixels_off(changed), 0, "{captured} with {flags}");
        assert!(sandbox.pixels_off(captured) > 0, "{flags} changes nothing in {captured}");
    }
}

#[test]
fn a_figure_of_an_edited_frame_names_its_shader_or_embeds_it() {
    let sandbox = with_program();
    sandbox.capture_faults("plain");
    sandbox.write("edit.frag", "out vec4 color; void main() { color = vec4(1, 0, 1, 1); }");
    let edited = "render a.frame --view shaded --fragment-shader edit.frag --draws 1";
    sandbox.ok(&format!("{edited} -o named.png"));
    sandbox.ok(&format!("{edited} --embed-shader -o whole.png"));
    std::fs::remove_file(sandbox.path("edit.frag")).unwrap();
    assert!(sandbox.refused("render named.png").contains("edit.frag was not found"));
    sandbox.ok("render whole.png -o again.png");
    assert!(sandbox.image("again.png") == sandbox.image("named.png"));
}

/// The words that plant each fault, those that cure it, and the draws that have it.
const PLANTED: [(&str, &str, &str, &[u32]); 10] = [
    ("extrapolation", "wires", "wires centroid", &[1]),
    ("not-finite", "root bytes", "root bytes guarded", &[1]),
    ("hard-cutout", "leaves", "leaves sharpened", &[1]),
    ("bright-edge", "lamp", "lamp map-first", &[1]),
    ("z-fighting", "sign", "sign offset", &[1, 2]),
    ("crack", "floor", "floor welded", &[1]),
    ("msaa-off", "plain no-multisample", "plain", &[1]),
    ("msaa-off", "plain one-sample multisampled-window", "plain one-sample", &[1]),
    ("no-mipmaps", "gravel", "gravel mipmaps", &[1]),
    ("per-sample-cost", "plain per-sample", "leaves per-sample", &[1]),
];

#[test]
fn each_planted_fault_is_found_on_its_own_draw_and_its_cure_works() {
    let sandbox = with_program();
    for (kind, words, _, draws) in PLANTED {
        sandbox.capture_faults(words);
        let report = sandbox.printed("diagnose a.frame");
        let [found] = &report["findings"].as_array().unwrap()[..] else {
            panic!("{words}: {report:#}")
        };
        assert_eq!((&found["kind"], &found["draws"]), (&json!(kind), &json!(draws)), "{words}");
        assert!(report["replays"].as_u64().unwrap() <= 30);
        let [pixels, left] =
            [&found["pixels"], &found["cure"]["pixels_left"]].map(|n| n.as_u64().unwrap());
        let set = found["cure"]["set"].as_array().unwrap();
        assert_eq!(set.is_empty(), kind == "crack");
        assert!(set.is_empty() || 10 * left <= pixels, "{words}: {found:#}");
        if kind == "extrapolation" {
            assert!(
                found["cure"]["text"].as_str().unwrap().starts_with("declare `fade` `centroid`"),
                "{found:#}"
            );
            let gate = |kind| sandbox.run(&format!("diagnose a.frame --fail-on {kind}")).status;
            assert_eq!([gate(kind), gate("crack")], [Some(1), Some(0)]);
        }
    }
}

#[test]
fn a_blended_cut_out_is_not_told_to_sharpen_its_alpha() {
    let sandbox = with_program();
    let cure = |words| {
        sandbox.capture_faults(words);
        sandbox.printed("diagnose a.frame")["findings"][0]["cure"]["set"][0].clone()
    };
    assert_eq!(cure("leaves"), "raster.alpha=sharpened");
    assert_eq!(cure("leaves blended"), "raster.shading=per-sample");
}

#[test]
fn the_cured_twins_have_no_finding() {
    let sandbox = with_program();
    for (_, _, words, _) in PLANTED {
        sandbox.capture_faults(words);
        assert_eq!(sandbox.printed("diagnose a.frame")["findings"], json!([]), "{words}");
    }
}

#[test]
fn the_inspector_names_the_draw_and_the_input_that_strays() {
    let sandbox = with_program();
    sandbox.capture_faults("wires");
    let at = &sandbox.printed("diagnose a.frame")["findings"][0]["at"];
    let inspect = |flags: &str| {
        sandbox.printed(&format!("inspect a.frame --pixel {},{} {flags}", at[0], at[1]))
    };
    let history = inspect("");
    let (backdrop, wire) = (&history["fragments"][0], &history["fragments"][1]);
    assert_eq!((&backdrop["draw"], &backdrop["outside"]), (&json!(0), &json!([])));
    assert_eq!(backdrop["lost"], json!([{"reason": "overdraw", "mask": wire["owned_mask"]}]));
    assert_eq!((&wire["draw"], &wire["object"]), (&json!(1), &json!("planted")));
    assert_eq!(wire["ranges"]["fade"], json!([[0], [1]]));
    assert!(wire["outside"].as_array().unwrap().contains(&json!("fade")));
    // The program's own formula, from the input that is reported.
    let [fade, red] = [&wire["inputs"]["fade"][0], &wire["color"][0]].map(|n| n.as_f64().unwrap());
    assert!(fade > 1.0 && (red / (0.3 * (2.0 * fade - 2.0).min(6.0).exp()) - 1.0).abs() < 1e-3);
    assert_eq!(inspect("--set raster.centroid=true")["fragments"][1]["outside"], json!([]));
}

#[test]
fn a_frames_masks_are_the_same_with_and_without_the_extension() {
    let sandbox = with_program();
    let without = "--disable-extension GL_ARB_post_depth_coverage --disable-extension GL_EXT_post_depth_coverage";
    let masks = |frame: &str, flags: &str| {
        sandbox.ok(&format!("render {frame} --dump d {flags}"));
        sandbox.read("d/mask.npy")
    };
    for words in ["sign", "leaves"] {
        sandbox.capture_faults(words);
        assert!(masks("a.frame", "") == masks("a.frame", without), "{words}");
    }
    // In this one, earlier draws hide parts of later fragments.
    let native = masks("--scene sparkles", "");
    assert!(native == masks("--scene sparkles", without));
    assert!(native != masks("--scene sparkles", "--post-depth off"));
}

#[test]
fn every_view_explains_a_frame_or_says_why_not() {
    let sandbox = with_program();
    sandbox.capture_faults("wires");
    let heatmaps =
        ["covered", "mask", "bit", "fragments", "removed", "surviving", "invocations", "depth"];
    let heatmaps = heatmaps.map(|show| format!("--set coverage.show={show}"));
    let costs = ["triangle-size", "overshading"]
        .map(|show| format!("--view quality --set quality.show={show}"));
    let others = [
        "--view shaded --size 80x60",
        "--view stencil",
        "--compare samples=1",
        "--grid samples=1,4",
        "--pass 2",
    ];
    for flags in heatmaps.iter().chain(&costs).map(String::as_str).chain(others) {
        sandbox.ok(&format!("render a.frame {flags} -o a.png"));
        let picture = sandbox.image("a.png");
        assert!(picture.pixels().any(|pixel| pixel != picture.get_pixel(0, 0)), "{flags}");
    }
    for (flags, cause) in [
        ("--view deferred", "own materials"),
        ("--pass 9", "there is no pass 9"),
        ("--draws 1,70", "there is no draw 70"),
        ("--draws sky", "not a list of draws"),
    ] {
        assert!(
            sandbox.refused(&format!("render a.frame {flags} -o b.png")).contains(cause),
            "{flags}"
        );
    }
}

/// No file is known to crash the test drivers, so the signal stands in for one that does.
#[test]
fn a_crash_on_a_captured_frame_ends_with_a_message_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(
        "render --scene sparkles --view shaded --sweep samples=1,4 --set size=[2000,2000] -o a.gif",
    );
    let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let (id, catches) = (child.id(), |mask: &str| u64::from_str_radix(mask.trim(), 16).unwrap());
    let is_ready = || {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        assert!(!status.contains("zombie"), "it ended first");
        // Rust itself catches SIGSEGV, but not SIGFPE, the eighth.
        status
            .lines()
            .filter_map(|line| line.strip_prefix("SigCgt:"))
            .any(|mask| catches(mask) & 1 << 7 != 0)
    };
    while !is_ready() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -SEGV {id}")]).status().unwrap().success()
    );
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("crashed with a captured frame open"));
    assert!(!sandbox.path("a.gif").exists());
}
