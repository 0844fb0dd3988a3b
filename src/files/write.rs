//! Atomic writes: a file is either as it was, or whole. The name `-` is standard output.

use std::fs;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::interrupt::Hold;
use super::{FileError, Result};

/// What a name stands for.
enum Sink {
    /// A file to create or replace, with links followed.
    File(PathBuf),
    /// A pipe or a device, which must be written to and not replaced.
    Stream,
    StandardOutput,
}

impl Sink {
    fn of(path: &Path) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self::StandardOutput);
        }
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || names_folder {
            return Err(io::Error::other("it is a folder, and a file's name is needed"));
        }
        match path.metadata() {
            Ok(old) if !old.is_file() => Ok(Self::Stream),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(_) => path.canonicalize().map(Self::File),
            Err(_) => existing(folder_of(path)).map(|_| Self::File(path.to_owned())),
        }
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn existing(folder: &Path) -> io::Result<&Path> {
    let missing = || io::Error::other(format!("there is no folder {}", folder.display()));
    folder.is_dir().then_some(folder).ok_or_else(missing)
}

/// Made as any new file is, since a temporary file would be private to its owner.
fn draft_in(folder: &Path, parts: &[&[u8]], hold: &Hold) -> io::Result<NamedTempFile> {
    let mut draft = (tempfile::Builder::new().prefix(".samplescope-"))
        .make_in(existing(folder)?, |path| fs::File::create_new(path))?;
    for chunk in parts.iter().flat_map(|part| part.chunks(4 << 20)) {
        hold.check().and_then(|()| draft.write_all(chunk))?;
    }
    draft.as_file().sync_all()?;
    hold.check().map(|()| draft)
}

/// A closed pipe is no error, since `head` closes one on purpose.
fn pour(mut stream: impl Write, parts: &[&[u8]]) -> io::Result<()> {
    match parts.iter().try_for_each(|part| stream.write_all(part)).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Creates the folder and any missing parents.
pub fn create_folder(path: &Path) -> Result<()> {
    let made = match path == "-" {
        true => Err(io::Error::other("`-` is standard output, which cannot hold several files")),
        false => fs::create_dir_all(path),
    };
    made.map_err(|error| FileError(format!("cannot make the folder {}: {error}", path.display())))
}

/// Creates or replaces a file in the window's own folder, or one that its dialog has asked about.
/// A name from the command line is an [`Output`](super::Output).
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_all(&[(path, &[bytes])])
}

/// Writes each file from its parts. None takes its name until all are whole.
pub(super) fn replace_all(files: &[(&Path, &[&[u8]])]) -> Result<()> {
    let mut plain = vec![];
    // Streams go first: one can block for ever, and Ctrl-C must work meanwhile.
    for &(path, parts) in files {
        let poured = Sink::of(path).and_then(|sink| match sink {
            Sink::File(target) => {
                plain.push((path, parts, target));
                Ok(())
            }
            Sink::Stream => pour(fs::File::options().write(true).open(path)?, parts),
            Sink::StandardOutput => pour(io::stdout().lock(), parts),
        });
        poured.map_err(|error| FileError::writing(path, error))?;
    }
    let hold = Hold::new();
    let mut drafts = vec![];
    for (path, parts, target) in plain {
        let draft = draft_in(folder_of(&target), parts, &hold).and_then(|draft| {
            if let Ok(old) = target.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
            }
            Ok(draft)
        });
        drafts.push((path, draft.map_err(|error| FileError::writing(path, error))?, target));
    }
    for (path, draft, target) in drafts {
        draft.persist(target).map_err(|failure| FileError::writing(path, failure.error))?;
    }
    Ok(())
}

/// Fails if writing would, so that long work is not done in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    let tried = Sink::of(path).and_then(|sink| match sink {
        Sink::File(target) => tempfile::tempfile_in(folder_of(&target)).map(drop),
        // Opening a pipe and closing it again would end its reader.
        Sink::Stream | Sink::StandardOutput => Ok(()),
    });
    tried.map_err(|error| FileError::writing(path, error))
}

/// Whether writing to `path` would put bytes on the user's screen.
pub fn is_terminal(path: &Path) -> bool {
    path == "-" && io::stdout().is_terminal()
}

/// Writes the first of `samplescope-001.EXTENSION`, `-002` and so on that is not yet in `folder`.
pub fn write_new(folder: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let hold = Hold::new();
    let attempt = || {
        let mut draft = draft_in(folder, &[bytes], &hold)?;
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
