//! Help, completions, and arguments that are refused.

use super::{Run, Sandbox};

#[test]
fn help_lists_the_scenes_and_the_presets() {
    let help = Sandbox::new().ok("--help");
    for name in ["showcase", "foliage", "samples", "per-sample-list", "Exit status"] {
        assert!(help.contains(name), "{name} is not in {help}");
    }
}

#[test]
fn completions_know_the_values_of_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Sandbox::new().ok(&format!("completions {shell}")).contains("edge-stencil"));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(Sandbox::new().command("completions bash").stdout(writer));
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.toml", "smaples = 4");
    sandbox.write("text.png", "not a picture");
    sandbox.write("model.fbx", "");
    for (arguments, cause) in [
        ("--size 0x10", "at least 1"),
        ("--size 640", "1280x720"),
        ("--scene shocase", "showcase"),
        ("--lights 5000", "1024"),
        ("--set coverage.show", "KEY=VALUE"),
        ("--set coverage.shwo=mask", "Did you mean `coverage.show`?"),
        ("--compare camera.yaw=3", "both sides share"),
        ("--fragment-shader gone.frag", "gone.frag"),
        ("typo.toml", "Did you mean `samples`?"),
        ("gone.toml", "gone.toml"),
        ("text.png", "not a whole PNG"),
        ("model.fbx", ".glb"),
        ("--samples 8 completions bash", "after the command"),
    ] {
        let message = sandbox.refused(arguments);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
