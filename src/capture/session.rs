//! Runs a command under the capture layer. `layer/control.rs` has the other side of the protocol.
//!
//! Only what a user has just typed may come here: no settings file, figure or frame names a command.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{Capture, CaptureError, processes};

/// Empty where there is no layer.
const LAYER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.so"));
const LAYER_NAME: &str = "samplescope-layer.so";

/// How long a program may go on with empty frames, or with Vulkan alone, before that is an error.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a program has to end by itself, once it is asked to.
const GRACE: Duration = Duration::from_secs(1);
/// How often all of `/proc` is searched for a launcher's children.
const CENSUS: Duration = Duration::from_millis(500);

type Result<T> = std::result::Result<T, CaptureError>;

pub struct Launch {
    /// With its arguments, folder and streams.
    pub command: Command,
    /// The frame to capture, from 1. Without it, none is until [`Session::request`].
    pub frame: Option<u64>,
}

pub enum Progress {
    Waiting,
    /// With its number, which is later than the one asked for if that one drew nothing.
    Captured(Box<Capture>, u64),
    /// The program has ended, and no frame was due.
    Ended,
}

/// Dropping it ends the program.
pub struct Session {
    name: String,
    child: Child,
    status: Option<ExitStatus>,
    /// When processes that outlive the command itself were last found.
    counted: Option<Instant>,
    events: File,
    /// What has been read of the events, and not yet handled.
    unread: VecDeque<u8>,
    seen: Seen,
    /// The first frame that will do, while one is due.
    wanted: Option<u64>,
    /// Whether frame 1 was asked for.
    from_start: bool,
    folder: TempDir,
}

/// What any of the command's processes has reported.
#[derive(Default)]
struct Seen {
    layer: bool,
    context: bool,
    swap: bool,
    /// The most swaps that one had made when it ended.
    swaps: Option<u64>,
    vulkan: Option<Instant>,
    /// When the first frame with no draws was reported, since the request.
    empty_frame: Option<Instant>,
}

fn private_folder() -> io::Result<TempDir> {
    let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let places = [Some(std::env::temp_dir()), runtime, Some("/var/tmp".into())];
    let mut places = places.into_iter().flatten().filter_map(|place| place.canonicalize().ok());
    let place = places.find(|place| processes::can_load_from(place));
    let place =
        place.ok_or(io::Error::other("set TMPDIR to a folder that programs can run from"))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("samplescope-").tempdir_in(place)
}

/// Writes a draft and renames it, so that the layer never reads half a request.
fn write_request(folder: &Path, frame: u64) -> io::Result<()> {
    fs::write(folder.join("draft"), frame.to_string())?;
    fs::rename(folder.join("draft"), folder.join("request"))
}

fn no_folder(why: io::Error) -> CaptureError {
    CaptureError(format!("cannot use a temporary folder for the capture layer: {why}"))
}

impl Session {
    pub fn start(Launch { mut command, frame }: Launch) -> Result<Self> {
        if LAYER.is_empty() {
            return Err(CaptureError(
                "capturing needs Linux with glibc, on x86-64 or ARM64. Here, record the program with \
                 `apitrace trace`, and run `samplescope capture --frame N FILE.trace` on Linux or in \
                 WSL. The .frame file then opens here"
                    .into(),
            ));
        }
        let folder = private_folder().map_err(no_folder)?;
        let events = fs::write(folder.path().join(LAYER_NAME), LAYER)
            .and_then(|()| frame.map_or(Ok(()), |frame| write_request(folder.path(), frame)))
            .and_then(|()| File::create_new(folder.path().join("events")))
            .map_err(no_folder)?;
        // The layer goes after the user's own preloads, since a sanitiser's library insists on being first.
        let mut preload = std::env::var_os("LD_PRELOAD").unwrap_or_default();
        preload.extend((!preload.is_empty()).then(|| OsString::from(":")));
        preload.push(folder.path().join(LAYER_NAME));
        let name = command.get_program().to_string_lossy().into_owned();
        let child = command.env("LD_PRELOAD", preload).spawn();
        let child = child.map_err(|why| CaptureError(format!("cannot start {name}: {why}")))?;
        let (unread, seen) = Default::default();
        Ok(Self {
            name,
            child,
            status: None,
            counted: None,
            events,
            unread,
            seen,
            wanted: frame,
            from_start: frame == Some(1),
            folder,
        })
    }

    /// Asks for the next frame that the program begins, unless one is due already.
    pub fn request(&mut self) -> Result<()> {
        if self.wanted.is_none() {
            write_request(self.folder.path(), 1).map_err(no_folder)?;
            (self.wanted, self.seen.empty_frame) = (Some(1), None);
        }
        Ok(())
    }

    /// What the capture is waiting for, if that is more than the next swap.
    pub fn obstacle(&self) -> Option<String> {
        let (name, seen) = (&self.name, &self.seen);
        Some(match seen {
            _ if !seen.layer => format!(
                "the capture layer was not loaded into {name}, as happens when a program is static, \
                 32-bit or setuid"
            ),
            _ if !seen.context && seen.vulkan.is_some() => {
                format!(
                    "{name} uses Vulkan, and only OpenGL can be captured. See if it has an option for that"
                )
            }
            _ if !seen.context => format!(
                "{name} made no OpenGL context. Vulkan cannot be captured, nor can a program in a \
                 sandbox, or one that hands its work to a copy that was already running"
            ),
            _ if seen.empty_frame.is_some() => {
                format!("{name} drew nothing in the frames that were tried")
            }
            _ if !seen.swap && self.from_start && self.status.is_some() => {
                format!("{name} drew nothing")
            }
            _ if !seen.swap && self.status.is_none() && !self.from_start => format!(
                "{name} has not swapped buffers. If it never does, its one frame needs --frame 1"
            ),
            _ if !seen.swap && self.status.is_none() => {
                format!(
                    "{name} has not swapped buffers. If it never does, its frame ends when it exits"
                )
            }
            _ if !seen.swap => format!(
                "{name} never swapped buffers. Such a program has one frame, which ends when it \
                 exits: use --frame 1"
            ),
            _ => return None,
        })
    }

    /// Does not wait for the program. It takes a moment to read a frame in. After an error that is
    /// not the program's end, the program goes on, and another frame may be requested.
    pub fn poll(&mut self) -> Result<Progress> {
        self.status = self.status.or_else(|| self.child.try_wait().ok().flatten());
        // Asked first, so that the last events of a process that has ended are not missed.
        let is_time =
            self.status.is_some() && self.counted.is_none_or(|time| time.elapsed() > CENSUS);
        let has_ended = is_time && self.family().is_empty();
        if is_time && !has_ended {
            self.counted = Some(Instant::now());
        }
        io::copy(&mut self.events.by_ref(), &mut self.unread).map_err(no_folder)?;
        while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
            let line: Vec<_> = self.unread.drain(..=end).collect();
            if let Some(progress) = self.handle(String::from_utf8_lossy(&line).trim_end())? {
                return Ok(progress);
            }
        }
        let is_vulkan =
            !self.seen.context && self.seen.vulkan.is_some_and(|time| time.elapsed() > PATIENCE);
        match self.status.filter(|_| has_ended) {
            Some(status) if self.wanted.take().is_some() => Err(self.ending(status)),
            Some(_) => Ok(Progress::Ended),
            None if is_vulkan && self.wanted.is_some() => Err(self.give_up()),
            None => Ok(Progress::Waiting),
        }
    }

    fn handle(&mut self, event: &str) -> Result<Option<Progress>> {
        let (kind, rest) = event.split_once(' ').unwrap_or((event, ""));
        let failed = |why: &dyn std::fmt::Display| {
            CaptureError(format!("the frame could not be captured: {why}"))
        };
        match kind {
            "loaded" => self.seen.layer = true,
            "context" => self.seen.context = true,
            "swaps" => self.seen.swap = true,
            "vulkan" => _ = self.seen.vulkan.get_or_insert_with(Instant::now),
            "ended" => self.seen.swaps = self.seen.swaps.max(rest.parse().ok()),
            "empty" if self.wanted.is_some() => {
                let since = self.seen.empty_frame.get_or_insert_with(Instant::now);
                if since.elapsed() > PATIENCE {
                    return Err(self.give_up());
                }
            }
            "failed" => {
                self.wanted = None;
                return Err(failed(&rest));
            }
            "frame" => {
                self.wanted = None;
                let (number, spool) = rest.split_once(' ').unwrap_or_default();
                let spool =
                    self.folder.path().join(Path::new(spool).file_name().unwrap_or_default());
                let capture = Capture::from_spool(&spool);
                // Whatever is left goes with the session's folder.
                let _ = fs::remove_dir_all(spool);
                let capture = capture.map_err(|why| failed(&why))?;
                return Ok(Some(Progress::Captured(
                    Box::new(capture),
                    number.parse().unwrap_or(0),
                )));
            }
            _ => {}
        }
        Ok(None)
    }

    fn give_up(&mut self) -> CaptureError {
        let why = self.obstacle().unwrap_or_default();
        // The layer may have claimed it just now.
        let _ = fs::remove_file(self.folder.path().join("request"));
        self.wanted = None;
        CaptureError(why)
    }

    /// Why the program's end left a request unmet.
    fn ending(&self, status: ExitStatus) -> CaptureError {
        let name = &self.name;
        let when = match self.seen.swaps {
            Some(1) => "after 1 frame".into(),
            Some(swaps) => format!("after {swaps} frames"),
            None => "early".into(),
        };
        CaptureError(match (status.code(), self.obstacle()) {
            (None, _) => {
                format!("{name} crashed or was killed before the frame was captured ({status})")
            }
            (Some(0), Some(why)) => why,
            (Some(code), Some(why)) => {
                format!("{name} ended with status {code}, and no frame was captured: {why}")
            }
            (Some(code), None) => format!(
                "{name} ended {when}, with status {code}, before the frame that was asked for"
            ),
        })
    }

    /// Ends the program, with every process that it has started.
    pub fn stop(&mut self) {
        self.family().into_iter().for_each(|process| processes::end(process, false));
        let start = Instant::now();
        while start.elapsed() < GRACE && !self.family().is_empty() {
            std::thread::sleep(Duration::from_millis(25));
        }
        self.family().into_iter().for_each(|process| processes::end(process, true));
        self.status = self.status.or_else(|| self.child.wait().ok());
    }

    fn family(&self) -> Vec<u32> {
        let root = self.status.is_none().then(|| self.child.id());
        processes::family(root, &self.folder.path().join(LAYER_NAME))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}
