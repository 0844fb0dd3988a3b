//! The command line: one file for each command.

mod completions;
mod failure;
mod output;
mod settings;

use std::process::ExitCode;
use std::rc::Rc;

use clap::{Parser, Subcommand};

use crate::gpu::Gpu;
use failure::{Failure, Result};
use settings::SettingsArgs;

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  `check` found a failure, or a required feature is missing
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
    device: Device,
    #[command(flatten)]
    window: SettingsArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Print a completion script for a shell
    Completions(completions::Args),
}

/// Where the commands run.
#[derive(Clone, Copy, clap::Args)]
struct Device {
    /// The GPU that a command runs on, from 0 [default: the first with OpenGL 4.5]
    #[arg(long, global = true, value_name = "N", help_heading = "Options")]
    gpu: Option<usize>,
}

impl Device {
    /// A context with no window.
    fn open(self) -> Result<Rc<Gpu>> {
        Ok(Rc::new(Gpu::headless(self.gpu)?))
    }
}

pub fn run() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|failure| {
        output::error(&failure);
        failure.status()
    })
}

fn dispatch(Cli { command, device, window }: Cli) -> Result<ExitCode> {
    let Some(command) = command else {
        return open_window(&window, device);
    };
    if window != SettingsArgs::default() {
        return Err(Failure::input("the input and the settings go after the command's name"));
    }
    match command {
        Command::Completions(args) => completions::run(&args),
    }
}

fn open_window(args: &SettingsArgs, device: Device) -> Result<ExitCode> {
    if device.gpu.is_some() {
        return Err(Failure::input("--gpu is for the commands; the window uses the display's GPU"));
    }
    let _settings = args.resolve()?;
    Err(Failure::Driver("this build has no window".into()))
}
