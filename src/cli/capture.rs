//! `samplescope capture`

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::{DeviceArgs, Failure, Result, output};
use crate::capture::frame::Carried;
use crate::capture::{Capture, Launch, Progress, Session};
use crate::files::{self, Hold, Kind, Output};

const POLL: Duration = Duration::from_millis(20);
/// After this, it says what it is waiting for.
const QUIET: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(
    after_help = "With neither --frame nor --after, each Enter captures a frame, and the program goes on."
)]
pub struct CaptureArgs {
    /// Capture this frame, counted from 1 by buffer swaps. A program that never swaps has one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frame: Option<u64>,
    /// Capture the first frame that begins after this long
    #[arg(long, value_name = "SECONDS", conflicts_with = "frame", value_parser = seconds)]
    after: Option<Duration>,
    /// Wait for the program to end by itself, rather than ending it after the frame
    #[arg(long)]
    keep_running: bool,
    /// Where to write it [default: the program's name with .frame]
    #[arg(short, long, value_name = "F.frame")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: output::Force,
    /// A file of apitrace's, to be replayed by apitrace
    #[arg(value_name = "F.trace", conflicts_with = "command", required_unless_present = "command")]
    trace: Option<PathBuf>,
    /// The program and its arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "it must be a number of seconds, 0 or more".into())
}

impl CaptureArgs {
    fn command(&self) -> Result<Command> {
        let Some(trace) = &self.trace else {
            crate::inputs::record(Path::new(&self.command[0]));
            let mut command = Command::new(&self.command[0]);
            command.args(&self.command[1..]);
            return Ok(command);
        };
        let name = trace.display();
        if !trace.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("trace")) {
            return Err(Failure::input(format_args!(
                "{name} is no .trace file. A program goes after `--`"
            )));
        }
        if self.frame.is_none() {
            return Err(Failure::input("a trace needs --frame"));
        }
        crate::inputs::open(trace)
            .map_err(|why| Failure::input(format_args!("cannot open {name}: {why}")))?;
        let mut command = Command::new("apitrace");
        command.args(["replay", "--benchmark"]).arg(Path::new(".").join(trace));
        Ok(command)
    }

    /// Later frames of one run are numbered, and replace nothing.
    fn output(&self, is_first: bool) -> Output {
        let source = self.trace.as_deref().unwrap_or_else(|| Path::new(&self.command[0]));
        let named = || {
            Path::new(source.file_stem().unwrap_or("capture".as_ref()))
                .with_added_extension("frame")
        };
        let path = self.out.clone().unwrap_or_else(named);
        let numbered = |number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}.frame"));
            path.with_file_name(name)
        };
        let free = (2..).map(numbered).find(|path| !path.exists()).filter(|_| !is_first);
        self.force.output(free.unwrap_or_else(|| path.clone()), Kind::Frame)
    }
}

pub fn run(args: &CaptureArgs, device: DeviceArgs) -> Result<ExitCode> {
    if device.gpu.is_some() {
        return Err(Failure::input("--gpu is not for `capture`: the program chooses its own GPU"));
    }
    let (mut command, first) = (args.command()?, args.output(true));
    let by_enter = args.frame.is_none() && args.after.is_none();
    files::check_all([&first])?;
    if first.path == Path::new("-") {
        if by_enter || files::is_terminal(&first.path) {
            return Err(Failure::input("`--out -` needs a pipe, and --frame or --after"));
        }
        command.stdout(std::io::stderr());
    }
    if by_enter {
        command.stdin(Stdio::null());
    }
    // Declared first, so that Ctrl-C takes effect only after the session has cleaned up.
    let hold = Hold::new();
    let mut session = Session::start(Launch { command, frame: args.frame })?;
    let enters = by_enter.then(enters);
    let (start, mut after) = (Instant::now(), args.after);
    let (mut due_since, mut has_explained) = (args.frame.map(|_| start), false);
    let (mut written, mut failure) = (0, None);
    while hold.check().is_ok() {
        let is_time = after.take_if(|after| start.elapsed() >= *after).is_some();
        if is_time
            || due_since.is_none()
                && enters.as_ref().is_some_and(|enters| enters.try_recv().is_ok())
        {
            session.request()?;
            due_since = Some(Instant::now());
        }
        let saved = match session.poll() {
            Ok(Progress::Ended) => break,
            Ok(Progress::Waiting) => {
                let is_late = due_since.is_some_and(|since| since.elapsed() > QUIET);
                if let Some(why) = session.obstacle().filter(|_| is_late && !has_explained) {
                    output::note(format_args!("still waiting. So far, {why}"));
                    has_explained = true;
                }
                std::thread::sleep(POLL);
                continue;
            }
            Ok(Progress::Captured(capture, number)) => {
                if !by_enter && !args.keep_running {
                    session.stop();
                }
                if let Some(asked) = args.frame.filter(|&asked| asked != number) {
                    output::note(format_args!(
                        "frame {asked} drew nothing, so this is frame {number}"
                    ));
                }
                save(&capture, number, &args.output(written == 0))
            }
            Err(error) => Err(error.into()),
        };
        due_since = None;
        match saved {
            Ok(()) => written += 1,
            Err(error) if by_enter || args.keep_running => {
                output::error(&error);
                failure = Some(error.status());
            }
            Err(error) => return Err(error),
        }
        if !by_enter && !args.keep_running {
            break;
        }
    }
    match failure {
        _ if written > 0 => Ok(ExitCode::SUCCESS),
        Some(status) => Ok(status),
        None => Err(Failure::input(match session.obstacle() {
            Some(why) => format!("no frame was captured: {why}"),
            None => "the program ended before a frame was asked for".into(),
        })),
    }
}

/// One message for each line of standard input.
fn enters() -> mpsc::Receiver<()> {
    if std::io::stdin().is_terminal() {
        output::note("press Enter here to capture a frame");
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|_| sender.send(()))
    });
    receiver
}

fn save(capture: &Capture, number: u64, file: &Output) -> Result<()> {
    let bytes = capture.pack();
    file.write(&bytes)?;
    let draws: Vec<_> = capture.frame.draws().collect();
    output::note(format_args!(
        "wrote frame {number} to {}: {} {}, {}. It holds the program's shaders and textures, so \
         share it as you would share those",
        file.path.display(),
        draws.len(),
        if draws.len() == 1 { "draw" } else { "draws" },
        indicatif::HumanBytes(bytes.len() as u64),
    ));
    let partial: Vec<_> = draws.iter().filter(|draw| draw.carried != Carried::Whole).collect();
    if let Some(first) = partial.first() {
        let (count, why) = (partial.len(), &first.reason);
        output::note(format_args!(
            "not carried whole: {count} of the draws, the first since {why}. `samplescope draws` lists them"
        ));
    }
    capture.frame.notes.iter().for_each(output::note);
    Ok(())
}
