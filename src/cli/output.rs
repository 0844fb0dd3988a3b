//! Results go to standard output and messages to standard error. Unlike `println!`, nothing here
//! panics when the reader has gone.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Failure, Result};
use crate::files::{Kind, Output};
use crate::table::terminal_text;

/// For the commands that measure.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Markdown,
}

/// For each command that writes files.
#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Let an output replace a file of another kind. A file that the run reads is never replaced
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn output(self, path: impl Into<PathBuf>, kind: Kind) -> Output {
        Output { path: path.into(), kind, force: self.force }
    }
}

/// Writes `text` and ends its last line. Colours are stripped unless a terminal shows them. A
/// closed pipe is no error, since `head` closes one on purpose.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    let mut out = anstream::stdout().lock();
    match writeln!(out, "{}", text.trim_end_matches('\n')).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::input(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every report's keys are strings")
}

/// A bar on standard error, if that is a terminal. It goes away with its last handle.
pub fn progress(what: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(what)
        .with_finish(ProgressFinish::AndClear)
}

pub fn note(text: impl Display) {
    message("note", AnsiColor::Yellow, text);
}

pub fn error(text: impl Display) {
    message("error", AnsiColor::Red, text);
}

fn message(kind: &str, color: AnsiColor, text: impl Display) {
    let style = color.on_default().bold();
    let text = text.to_string().lines().map(terminal_text).collect::<Vec<_>>().join("\n");
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{style}{kind}:{style:#} {text}");
}
