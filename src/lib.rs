//! An OpenGL lab that shows what happens to every sample of every pixel under MSAA.
//!
//! The product's interface is its command line and its files, so this library exports the
//! program and nothing else.

mod bench;
mod capture;
mod check;
mod cli;
mod diagnose;
mod figure;
mod files;
mod glsl;
mod gpu;
mod inputs;
mod inspect;
mod job;
mod quality;
mod reference;
mod render;
mod scene;
mod settings;
mod table;
mod text;
mod ui;

/// Runs the program with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
