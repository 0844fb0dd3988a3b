//! When a frame starts and ends. The command and the layer talk through the layer's own folder:
//!
//! - `request` holds the number of the first frame that will do. The process that finishes such a
//!   frame claims it, by renaming it, so of several processes only one delivers.
//! - `events` gains a line for each thing that the command may want to know.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, Once};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use crate::record::{Recorder, Result};
use crate::{context, gl, hooks, loader, lock};

/// How often a running program looks for a request.
const POLL: Duration = Duration::from_millis(20);

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| loader::own_folder().unwrap_or_default());
static ARMED: AtomicBool = AtomicBool::new(false);
static CONTROL: Mutex<Control> =
    Mutex::new(Control { swaps: 0, wanted: None, polled: None, recorders: Vec::new() });

struct Control {
    swaps: u64,
    wanted: Option<u64>,
    polled: Option<Instant>,
    /// A thread can read back only what its own context drew, so each has a recorder.
    recorders: Vec<(ThreadId, Recorder)>,
}

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = loaded;

unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> i32;
}

extern "C" fn loaded() {
    // A panic is reported to the command, not on the program's standard error.
    std::panic::set_hook(Box::new(|_| ()));
    post("loaded");
    lock(&CONTROL).arm_if_wanted();
    atexit(exiting);
}

pub fn post(event: &str) {
    let line = event.replace('\n', " ") + "\n";
    // With the folder gone, nobody is listening.
    let events = std::fs::File::options().append(true).open(FOLDER.join("events"));
    let _ = events.and_then(|mut file| file.write_all(line.as_bytes()));
}

#[inline]
pub fn armed() -> bool {
    ARMED.load(Relaxed)
}

/// Runs `work` on this thread's recorder, which it starts if need be, if a frame is being captured.
#[inline]
pub fn record(work: impl FnOnce(&mut Recorder) -> Result) {
    if armed() {
        with_recorder(true, work);
    }
}

/// Like [`record`], for a call that matters only once something has been recorded.
#[inline]
pub fn update(work: impl FnOnce(&mut Recorder) -> Result) {
    if armed() {
        with_recorder(false, work);
    }
}

#[cold]
fn with_recorder(start: bool, work: impl FnOnce(&mut Recorder) -> Result) {
    if hooks::lists::is_busy() || context::current().is_none() {
        return;
    }
    let mut control = lock(&CONTROL);
    let mut index = control.own();
    if !armed() || index.is_none() && !start {
        return;
    }
    let outcome = guarded(|| {
        let _quiet = gl::quiet();
        if index.is_none() {
            // Exit handlers run in reverse order, so this one, added after the driver's, runs
            // before it shuts down.
            static AFTER_THE_DRIVERS: Once = Once::new();
            AFTER_THE_DRIVERS.call_once(|| _ = atexit(exiting));
            index = Some(control.recorders.len());
            control.recorders.push((std::thread::current().id(), Recorder::new(&FOLDER)?));
        }
        let recorder = &mut control.recorders[index.unwrap_or_default()].1;
        recorder.enter();
        work(recorder)
    });
    if let Err(why) = outcome {
        control.fail(&why);
    }
}

/// Turns a panic into an error, so that the program goes on.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked").into())
    })
}

/// Ends a frame around `swap`, the program's own call.
pub fn swap<T>(swap: impl FnOnce() -> T) -> T {
    if armed() {
        update(Recorder::present);
        let mut control = lock(&CONTROL);
        let own = control.own();
        control.finish(own);
    }
    let result = swap();
    let mut control = lock(&CONTROL);
    control.swaps += 1;
    if control.swaps == 1 {
        post("swaps");
    }
    control.arm_if_wanted();
    result
}

/// A program that never swaps has one frame, which ends here.
extern "C" fn exiting() {
    // A forked child may find the lock held by a thread that it does not have.
    let Ok(control) = CONTROL.try_lock() else { return };
    let ours = control.recorders.iter().all(|(_, recorder)| recorder.is_of_this_process());
    let swaps = control.swaps;
    drop(control);
    if swaps > 0 {
        post(&format!("ended {swaps}"));
    } else if ours {
        update(Recorder::settle);
        let mut control = lock(&CONTROL);
        let busiest = (0..control.recorders.len()).max_by_key(|&i| control.recorders[i].1.draws());
        if busiest.is_some() {
            control.finish(busiest);
        }
    }
}

fn claim() -> bool {
    std::fs::rename(FOLDER.join("request"), FOLDER.join("claimed")).is_ok()
}

impl Control {
    fn own(&self) -> Option<usize> {
        self.recorders.iter().position(|(thread, _)| *thread == std::thread::current().id())
    }

    fn arm_if_wanted(&mut self) {
        let due = |wanted: Option<u64>| wanted.is_some_and(|frame| frame <= self.swaps + 1);
        if due(self.wanted) || self.polled.is_none_or(|time| time.elapsed() > POLL) {
            let request = std::fs::read_to_string(FOLDER.join("request"));
            self.wanted = request.ok().and_then(|text| text.parse().ok());
            self.polled = Some(Instant::now());
        }
        ARMED.store(due(self.wanted), Relaxed);
    }

    fn finish(&mut self, index: Option<usize>) {
        ARMED.store(false, Relaxed);
        let (number, recorder) = (self.swaps + 1, index.map(|i| self.recorders.swap_remove(i).1));
        let elsewhere = self.recorders.drain(..).map(|(_, recorder)| recorder.draws()).sum();
        let Some(recorder) = recorder.filter(|recorder| recorder.draws() > 0) else {
            return post(&format!("empty {number}"));
        };
        match guarded(|| recorder.finish(elsewhere)) {
            Ok(spool) if claim() => post(&format!("frame {number} {}", spool.hand_over())),
            Ok(_) => {}
            Err(why) => self.fail(&why),
        }
    }

    fn fail(&mut self, why: &str) {
        ARMED.store(false, Relaxed);
        self.recorders.clear();
        if claim() {
            post(&format!("failed {why}"));
        }
    }
}
