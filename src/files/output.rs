//! The one way to write under a name that a user gave, so that a slip destroys nothing.

use std::path::{Path, PathBuf};

use super::write::{check_writable, replace_all};
use super::{FileError, Kind, Result};
use crate::inputs::{self, identity};

/// It never replaces a file that the run has [read](inputs).
#[derive(Clone, Debug)]
pub struct Output {
    /// `-` is standard output.
    pub path: PathBuf,
    pub kind: Kind,
    /// Whether it may replace a file of another kind.
    pub force: bool,
}

impl Output {
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write_all(&[(self.clone(), vec![bytes])])
    }

    /// The folder that the file will really lie in; for a stream, the current one.
    pub fn folder(&self) -> PathBuf {
        let is_stream = self.path == Path::new("-")
            || self.path.starts_with("/dev") && !self.path.starts_with("/dev/shm");
        let real = self.path.canonicalize().ok().filter(|_| self.path.is_symlink());
        let folder = real.as_deref().unwrap_or(&self.path).parent().filter(|_| !is_stream);
        folder.unwrap_or(Path::new("")).to_owned()
    }

    fn check(&self) -> Result<()> {
        let Self { path, kind, force } = self;
        let old = path.metadata().ok().filter(|old| old.is_file() && path != "-");
        if old.is_some() && inputs::is_spared(path) {
            return Err(FileError::writing(path, "it is one of the files that are being read"));
        }
        check_writable(path)?;
        if old.is_some_and(|old| old.len() > 0) && !force && !kind.describes(path) {
            let kind = kind.name();
            let why = format_args!("a file is there that is not {kind}. --force replaces it");
            return Err(FileError::writing(path, why));
        }
        Ok(())
    }
}

/// Fails if writing these would, as far as is known by now. To be called before long work.
pub fn check_all<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Result<()> {
    let mut taken = vec![];
    for output in outputs {
        let place = identity(&output.path);
        if taken.contains(&place) && place != Path::new("/dev/null") {
            let why = "two outputs go there, and one would be lost";
            return Err(FileError::writing(&output.path, why));
        }
        output.check()?;
        taken.push(place);
    }
    Ok(())
}

/// Writes each file from its parts. None takes its name until all are whole.
pub fn write_all(files: &[(Output, Vec<&[u8]>)]) -> Result<()> {
    check_all(files.iter().map(|(output, _)| output))?;
    replace_all(
        &files.iter().map(|(output, parts)| (&*output.path, &parts[..])).collect::<Vec<_>>(),
    )
}
