//! The command line: one file for each command.

mod bench;
mod capture;
mod check;
mod completions;
mod diagnose;
mod draws;
mod failure;
mod gallery;
mod inspect;
mod output;
mod passes;
mod quality;
mod render;
mod scene;
mod settings;
mod shader;

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::gpu::{self, Gpu};
use crate::render::Renderer;
use crate::settings::{Settings, View};
use crate::ui::{self, GivenFiles, Opening};
use failure::{Failure, Result};
use scene::LazyScene;
use settings::SettingsArgs;

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  `check` found a failure or a required feature is missing, or `diagnose` met --fail-on
  2  bad input or arguments
  3  no usable OpenGL 4.5, or no display";

/// Shows what happens to every sample of every pixel under MSAA
///
/// With no command, it opens the window. The commands need no display.
#[derive(Parser)]
#[command(
    name = "samplescope",
    version,
    max_term_width = 110,
    override_usage = "samplescope [INPUT] [SETTINGS]\n       samplescope <COMMAND> [ARGUMENTS]",
    after_help = EXIT_STATUSES
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    window: SettingsArgs,
    /// Open the window as on a first run, rather than as it was left
    #[arg(long)]
    fresh: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Capture a frame of your own running program, on Linux
    Capture(capture::CaptureArgs),
    /// Write a picture, its counts or its buffers to files
    Render(render::RenderArgs),
    /// List every fragment that touched one pixel, and what became of its samples
    Inspect(inspect::InspectArgs),
    /// List the passes and draws of a captured frame, and hold each pass against the program's pixels
    Draws(draws::DrawsArgs),
    /// Find what is wrong in a captured frame or a model, in which draw, and the cure
    Diagnose(diagnose::DiagnoseArgs),
    /// Print the GL calls and the shaders that draw a picture, to take into your own renderer
    Passes(passes::PassesArgs),
    /// Time the techniques against each other [default: 64 lights on the spheres scene]
    Bench(bench::BenchArgs),
    /// Score every anti-aliasing method against a ground truth, and say what causes the error
    Quality(quality::QualityArgs),
    /// Render every stop on the tour into a folder
    Gallery(gallery::GalleryArgs),
    /// Test what the driver really does with masks, post-depth coverage and stencil export
    Check(check::CheckArgs),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArgs),
}

/// Where the commands run.
#[derive(Clone, Copy, clap::Args)]
struct DeviceArgs {
    /// The GPU that a command runs on, from 0 [default: the first with OpenGL 4.5]
    #[arg(long, global = true, value_name = "N", help_heading = "Driver")]
    gpu: Option<usize>,
}

impl DeviceArgs {
    /// A context with no window.
    fn open(self) -> Result<Rc<Gpu>> {
        let gpu = Gpu::headless(self.gpu)?;
        self.explain(&gpu.caps().driver);
        Ok(Rc::new(gpu))
    }

    /// Says why, if a command runs on the CPU though there is a GPU and nobody chose that.
    fn explain(self, driver: &gpu::Driver) {
        if driver.software && self.gpu.is_none() {
            gpu::passed_over().inspect(|why| output::note(why));
        }
    }

    /// A renderer for the scene that the settings name, and how long that took to load. Settings
    /// that the driver cannot meet are refused first, since a load can be long.
    fn renderer(self, settings: &Settings, scene: LazyScene) -> Result<(Renderer, Duration)> {
        let gpu = self.open()?;
        crate::render::plan(settings, gpu.caps())?;
        for name in &settings.disabled_extensions {
            if gpu.caps().without(std::slice::from_ref(name)) == *gpu.caps() {
                output::note(format_args!("this driver has no extension {name} to disable"));
            }
        }
        let (scene, load_time) = scene.take(settings)?;
        let renderer = Renderer::new(gpu, scene)?;
        // Handing a scene to the driver can add to its notes.
        renderer.scene().notes.iter().for_each(output::note);
        Ok((renderer, load_time))
    }
}

/// What these INPUT and SETTINGS arguments come to.
#[cfg(test)]
pub fn settings_of(words: &[String]) -> Settings {
    let words = ["samplescope"].into_iter().chain(words.iter().map(String::as_str));
    Cli::try_parse_from(words).unwrap().window.resolve().unwrap().0
}

pub fn run() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|failure| {
        output::error(&failure);
        failure.status()
    })
}

fn dispatch(Cli { command, device, window, fresh }: Cli) -> Result<ExitCode> {
    let Some(command) = command else {
        return open_window(&window, device, fresh);
    };
    if window != SettingsArgs::default() {
        return Err(Failure::input("the input and the settings go after the command's name"));
    }
    if fresh {
        return Err(Failure::input("--fresh is for the window; the commands keep no state"));
    }
    match command {
        Command::Capture(args) => capture::run(&args, device),
        Command::Render(args) => render::run(&args, device),
        Command::Inspect(args) => inspect::run(&args, device),
        Command::Draws(args) => draws::run(&args, device),
        Command::Diagnose(args) => diagnose::run(&args, device),
        Command::Passes(args) => passes::run(&args, device),
        Command::Bench(args) => bench::run(&args, device),
        Command::Quality(args) => quality::run(&args, device),
        Command::Gallery(args) => gallery::run(&args, device),
        Command::Check(args) => check::run(args, device),
        Command::Completions(args) => completions::run(&args),
    }
}

fn open_window(args: &SettingsArgs, device: DeviceArgs, fresh: bool) -> Result<ExitCode> {
    if device.gpu.is_some() {
        return Err(Failure::input("--gpu is for the commands; the window uses the display's GPU"));
    }
    let loaded = args.resolve_whole(Settings::default()).and_then(|it| {
        if it.settings.view == View::Shader {
            it.settings.shader.check_read()?;
        }
        let files = GivenFiles { own_shaders: it.own_shaders, notes: it.notes, lost: None };
        Ok((it.scene.first(&it.settings)?, it.settings, files))
    });
    let (scene, settings, files) = match (loaded, &args.input) {
        (Err(failure), Some(input)) if has_lost_files(input) => {
            output::note(failure);
            let files = GivenFiles { lost: Some(input.clone()), ..GivenFiles::default() };
            (ui::FirstScene::of(&Settings::default())?, Settings::default(), files)
        }
        (loaded, _) => loaded?,
    };
    let opening = match fresh {
        _ if *args != SettingsArgs::default() => Opening::AsGiven,
        true => Opening::Afresh,
        false => Opening::AsItWasLeft,
    };
    let (samples_typed, given) = (args.names_samples(), args.keys());
    ui::run(ui::Start { settings, scene, samples_typed, given, opening, files })?;
    Ok(ExitCode::SUCCESS)
}

/// The window then opens all the same, to offer *Locate*.
fn has_lost_files(view: &Path) -> bool {
    view.exists()
        && crate::files::open(view, &Settings::default()).is_ok_and(|it| !it.missing().is_empty())
}
