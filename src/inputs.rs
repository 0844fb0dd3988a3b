//! The files that this run has read, so that no output takes the place of one.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

fn recorded() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    READ.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The way to open any file that a user, or a user's file, names.
pub fn open(path: &Path) -> std::io::Result<File> {
    File::open(path).inspect(|_| record(path))
}

/// For a file that is read in some other way, or later.
pub fn record(path: &Path) {
    recorded().insert(identity(path));
}

pub fn was_read(path: &Path) -> bool {
    recorded().contains(&identity(path))
}

/// The same for every name of one file, which need not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    fn resolved(path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
            Some((folder, name)) => resolved(&Path::new(".").join(folder)).join(name),
            None => path.to_owned(),
        })
    }
    let place = resolved(if path == "-" { Path::new("/dev/stdout") } else { path });
    if cfg!(windows) { place.to_string_lossy().to_lowercase().into() } else { place }
}
