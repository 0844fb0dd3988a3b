//! Notices when a file is saved. A thread looks at it, and wakes the window only on a change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

/// Dropping it ends the thread.
pub struct Watch {
    pub path: PathBuf,
    saved: Arc<AtomicBool>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    pub fn new(ctx: &egui::Context, path: PathBuf) -> Self {
        let saved = Arc::new(AtomicBool::new(false));
        let (ctx, watched, flag) = (ctx.clone(), path.clone(), Arc::downgrade(&saved));
        let mut known = stamp(&path);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(INTERVAL);
                let Some(flag) = flag.upgrade() else { return };
                // Some editors remove the file for a moment as they save it.
                let now = stamp(&watched).or(known);
                if std::mem::replace(&mut known, now) != now {
                    flag.store(true, Ordering::Relaxed);
                    ctx.request_repaint();
                }
            }
        });
        Self { path, saved }
    }

    /// Whether the file has changed since this was last asked.
    pub fn saved(&self) -> bool {
        self.saved.swap(false, Ordering::Relaxed)
    }
}
