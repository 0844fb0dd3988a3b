//! Capturing programs of our own, in `tests/data/capture`, and real ones. The oracle is the program:
//! what it prints with no layer, and its own pixels.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::window::Display;
use crate::{Run, Sandbox, source};

/// A sandbox with the programs built in it, a temporary folder of its own, and a display.
struct Bench {
    sandbox: Sandbox,
    display: Display,
    on_system_driver: bool,
}

impl Bench {
    fn new() -> Self {
        let bench =
            Self { sandbox: Sandbox::new(), display: Display::start(), on_system_driver: false };
        std::fs::create_dir(bench.sandbox.path("tmp")).unwrap();
        bench.compile("scenes.c", "-o scenes -lGL -lEGL -lX11");
        bench
    }

    /// On the system's own driver, since the Mesa 26 of `.ci/run` is built without OpenGL ES.
    fn with_es() -> Self {
        Self { on_system_driver: true, ..Self::new() }
    }

    fn compile(&self, file: &str, arguments: &str) {
        let file = source("tests/data/capture").join(file);
        let run = Run::of(self.program("cc").arg(file).args(arguments.split(' ')));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
    }

    fn program(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.sandbox.path(""));
        command.env("DISPLAY", &self.display.name).env("TMPDIR", self.sandbox.path("tmp"));
        command.env_remove("WAYLAND_DISPLAY");
        if self.on_system_driver {
            for name in
                ["LD_LIBRARY_PATH", "__EGL_VENDOR_LIBRARY_FILENAMES", "MESA_SHADER_CACHE_DIR"]
            {
                command.env_remove(name);
            }
        }
        command
    }

    fn samplescope(&self, arguments: &str) -> Command {
        let samplescope = shlex::try_quote(env!("CARGO_BIN_EXE_samplescope")).unwrap();
        self.program(&format!("{samplescope} {arguments}"))
    }

    fn command(&self, arguments: &str) -> Command {
        self.samplescope(&format!("capture {arguments}"))
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> Run {
        let run = Run::of(&mut self.samplescope(arguments));
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
        run
    }

    #[track_caller]
    fn capture(&self, arguments: &str) -> Run {
        self.ok(&format!("capture --out a.frame {arguments}"))
    }

    /// The message, of a capture that leaves nothing behind.
    #[track_caller]
    fn refused(&self, arguments: &str) -> String {
        let run = Run::of(&mut self.command(&format!("--out none.frame {arguments}")));
        assert_eq!(run.status, Some(2), "{arguments}: {}", run.stderr);
        assert!(!self.sandbox.path("none.frame").exists());
        assert_eq!(self.sandbox.path("tmp").read_dir().unwrap().count(), 0);
        run.stderr
    }

    fn listing(&self) -> Value {
        serde_json::from_str(&self.ok("draws a.frame --format json").stdout).unwrap()
    }

    /// The draws of the last capture, all of which are whole and are replayed exactly.
    #[track_caller]
    fn exact_draws(&self, what: &str) -> Vec<Value> {
        let listing = self.listing();
        for pass in listing["passes"].as_array().unwrap() {
            assert!(
                pass["wrong_pixels"] == 0 || pass["wrong_pixels"].is_null(),
                "{what}: {listing:#}"
            );
        }
        assert_eq!(listing["final_wrong_pixels"], 0, "{what}: {listing:#}");
        let draws = draws_of(&listing);
        assert!(draws.iter().all(|draw| draw["carried"] == "whole"), "{what}: {listing:#}");
        draws
    }

    /// Captures the second of three frames. The program must notice nothing, and the replay must
    /// give the pixels that it read back by itself, in a run with no layer.
    #[track_caller]
    fn scene(&self, words: &str) -> Vec<Value> {
        let alone = Run::of(self.program(&format!("./scenes {words}")).env("PIXELS", "pixels"));
        assert_eq!(alone.stdout.matches("error 0, state").count(), 3, "{words}: {alone:?}");
        let captured = self.capture(&format!("--frame 2 --keep-running -- ./scenes {words}"));
        assert_eq!(captured.stdout, alone.stdout, "{words}");
        let draws = self.exact_draws(words);
        self.ok("render a.frame --view shaded --final --out a.png");
        let (ours, theirs) = (self.sandbox.image("a.png"), self.sandbox.read("pixels"));
        let theirs = image::RgbaImage::from_raw(48, 48, theirs).unwrap();
        assert_eq!(ours.dimensions(), theirs.dimensions());
        assert!(theirs.pixels().any(|pixel| pixel != theirs.get_pixel(0, 0)), "{words} is blank");
        for (x, y, pixel) in ours.enumerate_pixels() {
            let own = theirs.get_pixel(x, 47 - y);
            assert!(
                (0..3).all(|i| pixel[i].abs_diff(own[i]) <= 1),
                "{words} at {x}, {y}: {pixel:?}, not {own:?}"
            );
        }
        draws
    }
}

fn draws_of(listing: &Value) -> Vec<Value> {
    listing["passes"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|pass| pass["draws"].as_array().unwrap().clone())
        .collect()
}

fn column(draws: &[Value], key: &str) -> Value {
    draws.iter().map(|draw| draw[key].clone()).collect()
}

#[test]
fn each_api_is_captured() {
    let bench = Bench::with_es();
    for words in [
        "glx-core plain",
        "egl-core plain",
        "egl-es3 plain",
        "glx-compatibility old",
        "egl-compatibility old",
        "egl-es2 old",
    ] {
        assert!(!bench.scene(words).is_empty());
    }
}

#[test]
fn each_kind_of_draw_call_has_its_primitives_and_its_name() {
    let bench = Bench::new();
    let draws = bench.scene("glx-core calls");
    assert_eq!(column(&draws, "primitives"), serde_json::json!([2, 3, 1, 4, 2, 3, 2, 20_000]));
    assert_eq!(column(&draws[..3], "name"), serde_json::json!(["world / \"trees\"", "world", ""]));
    assert_eq!(Bench::with_es().scene("egl-es3 calls").len(), 5);
}

#[test]
fn tessellation_geometry_shaders_points_and_pipelines_are_carried() {
    assert_eq!(Bench::new().scene("glx-core stages").len(), 4);
}

#[test]
fn a_chain_of_passes_is_carried() {
    let bench = Bench::new();
    bench.scene("glx-core chain");
    Bench::with_es().scene("egl-es3 chain");
}

#[test]
fn samples_that_earlier_frames_drew_are_stored() {
    let bench = Bench::new();
    bench.scene("glx-core history");
    Bench::with_es().scene("egl-es3 history");
}

#[test]
fn each_kind_of_texture_is_carried() {
    let bench = Bench::new();
    bench.scene("glx-core textures");
    Bench::with_es().scene("egl-es3 textures");
}

#[test]
fn no_side_effect_happens_twice() {
    Bench::new().scene("glx-core storage");
}

#[test]
fn errors_queries_feedback_subroutines_and_binaries_are_as_without_the_layer() {
    assert_eq!(Bench::new().scene("glx-core traps").len(), 6);
}

#[test]
fn fixed_function_draws_and_display_lists_are_whole() {
    assert_eq!(Bench::new().scene("glx-compatibility fixed").len(), 26);
}

#[test]
fn what_is_not_carried_is_listed_with_its_reason() {
    let bench = Bench::new();
    let run = bench.capture("--frame 2 -- ./scenes egl-compatibility uncarried");
    assert!(run.stderr.contains("not carried whole: 2"), "{}", run.stderr);
    let listing = bench.listing();
    let draws = draws_of(&listing);
    assert_eq!(column(&draws, "carried"), serde_json::json!(["whole", "nothing", "geometry"]));
    let reasons = column(&draws, "reason").to_string();
    assert!(reasons.contains("glEvalMesh2") && reasons.contains("stipple"), "{reasons}");
    assert!(listing["final_wrong_pixels"].as_u64().unwrap() >= 64);
}

#[test]
fn each_loader_is_followed_and_frames_count_from_one() {
    let bench = Bench::with_es();
    bench.compile("next.c", "-shared -fPIC -o libnext.so");
    bench.compile("loaders.c", "-o loaders -ldl -L. -lnext -Wl,-rpath,$ORIGIN");
    for (loader, frame) in [("dlsym", 1), ("getproc", 3)] {
        bench.capture(&format!("--frame {frame} -- ./loaders {loader}"));
        assert_eq!(bench.exact_draws(loader).len(), frame);
    }
}

#[test]
fn of_several_processes_the_one_that_draws_is_captured_and_all_are_ended() {
    let bench = Bench::new();
    // The launcher ends at once. `capture` returns only when none of them holds its output open.
    let script =
        "./scenes egl-core clear; ./scenes egl-core plain 2000000000 >/dev/null & sleep 1000 &";
    let run = bench.capture(&format!("--frame 2 -- sh -c '{script}'"));
    assert!(run.stderr.contains("holds the program's shaders and textures"), "{}", run.stderr);
    assert_eq!(bench.exact_draws("a child").len(), 1);
    assert_eq!(bench.listing()["program"], "scenes");
}

#[test]
fn the_file_holds_no_path_argument_or_environment() {
    let bench = Bench::new();
    let program = bench.sandbox.path("scenes");
    bench.capture(&format!(
        "--frame 1 -- env KEY=hunter2 {} egl-core plain 1 hunter2",
        program.display()
    ));
    let archive = rawzip::ZipArchive::from_slice(bench.sandbox.read("a.frame")).unwrap();
    let mut entries = archive.entries();
    let json = std::iter::from_fn(|| entries.next_entry().unwrap()).nth(1).unwrap().wayfinder();
    let json = flate2::read::DeflateDecoder::new(archive.get_entry(json).unwrap().data());
    let json = std::io::read_to_string(json).unwrap();
    assert!(json.contains("\"scenes\"") && !json.contains("hunter2"), "{json}");
    assert!(!json.contains(program.parent().unwrap().to_str().unwrap()), "{json}");
}

#[test]
fn a_program_that_never_swaps_has_one_frame() {
    let bench = Bench::new();
    bench.capture("--frame 1 -- ./scenes egl-core offscreen");
    assert_eq!(bench.exact_draws("offscreen").len(), 1);
    assert!(bench.refused("--frame 2 -- ./scenes egl-core offscreen").contains("use --frame 1"));
}

#[test]
fn a_capture_that_cannot_be_made_says_why_and_leaves_nothing() {
    let bench = Bench::new();
    bench.sandbox.write(
        "vulkan.c",
        "#include <dlfcn.h>\nint main() { dlsym(0, \"vk_icdGetInstanceProcAddr\"); }",
    );
    bench.sandbox.write("static.c", "int main() {}");
    for line in ["cc vulkan.c -o vulkan -ldl", "cc static.c -o static -static"] {
        assert!(bench.program(line).status().unwrap().success());
    }
    for (arguments, expected) in [
        ("--frame 2 -- ./scenes egl-core crash", "crashed"),
        ("--frame 9 -- ./scenes egl-core plain", "ended after 3 frames"),
        ("--frame 9 --keep-running -- ./scenes egl-core plain", "ended after 3 frames"),
        ("--frame 2 -- ./scenes egl-core clear", "drew nothing"),
        ("--frame 1 -- sh -c 'exit 5'", "status 5"),
        ("--frame 1 -- true", "no OpenGL context"),
        ("--frame 1 -- ./vulkan", "uses Vulkan"),
        ("--frame 1 -- ./static", "was not loaded"),
        ("--frame 1 -- ./missing", "cannot start ./missing"),
        ("--frame 1 scenes", "goes after `--`"),
        ("--frame 0 -- true", "--frame"),
    ] {
        let message = bench.refused(arguments);
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn if_the_layer_fails_the_program_goes_on() {
    let bench = Bench::with_es();
    let program = "env MESA_GLES_VERSION_OVERRIDE=3.0 ./scenes egl-es2 old";
    let run = Run::of(&mut bench.command(&format!("--frame 2 --keep-running -- {program}")));
    assert!(run.status == Some(2) && run.stderr.contains("OpenGL ES 3.1"), "{run:?}");
    assert_eq!(run.stdout, Run::of(&mut bench.program(program)).stdout);
}

#[test]
fn each_enter_captures_a_frame_and_an_interrupt_tidies_up() {
    let bench = Bench::new();
    let mut command = bench.command("-- ./scenes egl-core plain 2000000000");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for name in ["scenes.frame", "scenes-2.frame"] {
        child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        assert!(notes.any(|note| note.contains(name)) && bench.sandbox.path(name).exists());
    }
    assert!(bench.program(&format!("sh -c 'kill {}'", child.id())).status().unwrap().success());
    child.wait().unwrap();
    // The pipe closes only if the program has been ended too.
    notes.for_each(drop);
    assert_eq!(bench.sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn glmark2_is_replayed_exactly() {
    let bench = Bench::with_es();
    for program in ["glmark2", "glmark2-es2"] {
        bench.capture(&format!(
            "--frame 3 -- {program} -s 96x64 -b shadow --visual-config samples=4"
        ));
        assert_eq!(bench.exact_draws(program).len(), 3);
    }
}

#[test]
fn glxgears_is_replayed_exactly_and_so_is_its_trace() {
    let bench = Bench::new();
    bench.capture("--after 0.1 -- glxgears -samples 4 -geometry 96x96");
    assert_eq!(bench.exact_draws("glxgears").len(), 18);
    let traced =
        Run::of(&mut bench.program("apitrace trace --output a.trace ./scenes glx-core plain"));
    assert_eq!(traced.status, Some(0), "{}", traced.stderr);
    bench.capture("--frame 2 a.trace");
    assert_eq!(column(&bench.exact_draws("a trace"), "primitives"), serde_json::json!([5]));
}
