//! Tests of the program from outside: arguments in; files, text and an exit status out.

mod arguments;
mod capture;
mod check;
mod figures;
mod frames;
mod models;
mod outputs;
mod quality;
mod released;
mod render;
mod shader;
mod sharing;
mod text;
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

/// A scratch folder that the program runs in, with no display.
pub struct Sandbox(tempfile::TempDir);

/// What one run gave.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The program with these arguments, split as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_samplescope"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env("SAMPLESCOPE_STATE", self.path(".state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Standard output, of a run that must succeed.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
        run.stdout
    }

    /// The message of a run that must end with the status for bad input.
    #[track_caller]
    fn refused(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{arguments}: {}", run.stderr);
        run.stderr
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn image(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code(), stdout, stderr }
    }
}

/// A file of the repository.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
