//! The files that this run has read, so that no output takes the place of one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// For each file, whether it was really read.
fn recorded() -> MutexGuard<'static, BTreeMap<PathBuf, bool>> {
    static FILES: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The way to open any file that a user, or a user's file, names.
pub fn open(path: &Path) -> std::io::Result<File> {
    File::open(path).inspect(|_| record(path))
}

/// For a file that is read in some other way.
pub fn record(path: &Path) {
    recorded().insert(identity(path), true);
    LISTED.with_borrow_mut(|list| list.iter_mut().for_each(|list| list.push(path.to_owned())));
}

thread_local! {
    static LISTED: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Also gives the files that `work` read on this thread.
pub fn read_during<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    LISTED.set(Some(vec![]));
    (work(), LISTED.take().unwrap_or_default())
}

pub fn was_read(path: &Path) -> bool {
    recorded().get(&identity(path)) == Some(&true)
}

/// For a file that an input names, whether or not it comes to be read.
pub fn spare(path: &Path) {
    recorded().entry(identity(path)).or_default();
}

pub fn is_spared(path: &Path) -> bool {
    recorded().contains_key(&identity(path))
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
