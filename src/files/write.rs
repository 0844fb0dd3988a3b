//! Atomic writes: a file is either as it was, or whole.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{FileError, Result};

/// A file that takes its name only at [`Pending::commit`]. If it is dropped, nothing has changed.
pub struct Pending {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    /// A file beside the one that it will replace, and that one's path with links followed.
    Draft(NamedTempFile, PathBuf),
    /// A pipe or a device, which must be written to and not replaced.
    Stream(fs::File),
}

impl Pending {
    /// Holds `parts`, one after the other.
    pub fn new(path: &Path, parts: &[&[u8]]) -> Result<Self> {
        let fill = |mut sink: Sink| {
            let file = match &mut sink {
                Sink::Draft(draft, _) => draft.as_file_mut(),
                Sink::Stream(stream) => stream,
            };
            parts.iter().try_for_each(|part| file.write_all(part)).map(|()| sink)
        };
        let sink =
            Sink::open(path).and_then(fill).map_err(|error| FileError::writing(path, error))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    pub fn commit(self) -> Result<()> {
        let Sink::Draft(draft, target) = self.sink else { return Ok(()) };
        let renamed = draft.as_file().sync_all().and_then(|()| Ok(draft.persist(target)?));
        renamed.map(drop).map_err(|error| FileError::writing(&self.path, error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || names_folder {
            return Err(io::Error::other("it is a folder, and a file's name is needed"));
        }
        match path.metadata() {
            Ok(old) if !old.is_file() => {
                fs::File::options().write(true).open(path).map(Self::Stream)
            }
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(old) => {
                let target = path.canonicalize()?;
                let draft = draft_in(folder_of(&target))?;
                draft.as_file().set_permissions(old.permissions())?;
                Ok(Self::Draft(draft, target))
            }
            Err(_) => Ok(Self::Draft(draft_in(folder_of(path))?, path.to_owned())),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made as any new file is, since a temporary file would be private to its owner.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    tempfile::Builder::new().prefix(".samplescope-").make_in(folder, |p| fs::File::create_new(p))
}

/// With any that it lies in.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| FileError(format!("cannot make the folder {}: {error}", path.display())))
}

/// Creates or replaces a file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Pending::new(path, &[bytes])?.commit()
}

/// Fails if [`write`] would, so that long work is not done in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    // Opening a pipe and closing it again would end its reader.
    let is_stream = path.metadata().is_ok_and(|old| !old.is_file() && !old.is_dir());
    if is_stream { Ok(()) } else { Pending::new(path, &[]).map(drop) }
}

/// Writes the first of `samplescope-001.EXTENSION`, `-002` and so on that is not yet in `folder`.
pub fn write_new(folder: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let attempt = || {
        let mut draft = draft_in(folder)?;
        draft.write_all(bytes)?;
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("samplescope-{number:03}.{extension}"));
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
                Err(other) => return Err(other.error),
            }
        }
    };
    attempt().map_err(|error| FileError(format!("cannot write in {}: {error}", folder.display())))
}
