//! Holds back Ctrl-C, a hang-up and their like while drafts are on the disk, so that none is left.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const ENDING: [i32; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const ENDING: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

struct Signals {
    holds: Mutex<usize>,
    /// Whether a signal ends the program at once, as it would with no handler.
    free: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let (free, received) = (Arc::new(AtomicBool::new(true)), Arc::<AtomicUsize>::default());
    for signal in ENDING.into_iter().filter(|&signal| !is_ignored(signal)) {
        flag::register_usize(signal, received.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, free.clone()))
            .expect("any program may handle these");
    }
    Signals { holds: Mutex::new(0), free, received }
});

/// Whether the signal is ignored, as under `nohup`. A handler would make it fatal again.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// A signal that comes during its life ends the program when the last one is dropped.
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        let mut holds = SIGNALS.holds.lock().expect("nothing panics under it");
        *holds += 1;
        SIGNALS.free.store(false, SeqCst);
        Self(())
    }

    /// Fails once a signal waits, so that a long write is given up.
    pub fn check(&self) -> io::Result<()> {
        match SIGNALS.received.load(SeqCst) {
            0 => Ok(()),
            _ => Err(io::Error::other("interrupted")),
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = SIGNALS.holds.lock().expect("nothing panics under it");
        *holds -= 1;
        SIGNALS.free.store(*holds == 0, SeqCst);
        if let (0, signal @ 1..) = (*holds, SIGNALS.received.load(SeqCst)) {
            // It returns only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
