//! Reads model files into a [`Scene`].
//!
//! A file is never trusted: every index and length is checked, and every count is held against
//! [`limits`] before memory is set aside for it.

/// Fails with a formatted cause unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($cause)+)),
        }
    };
}

mod files;
mod formats;
mod framing;
mod gltf;
mod images;
mod limits;
mod masks;
mod numbers;
mod obj;
mod placement;
mod ply;
mod polygon;
mod runs;
mod stl;
mod subject;
mod words;

pub use formats::{MODEL_EXTENSIONS, advice};

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Image, Scene, tangents};
use crate::settings::Import;

/// How far a load has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub stage: &'static str,
    /// Of the whole load, from 0 to 1.
    pub fraction: f32,
}

/// A file that cannot be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: String,
}

/// The error is a cause: a clause that reads on from the file's name.
type Outcome<T = ()> = Result<T, String>;

/// Loads a glTF, GLB, OBJ, STL or PLY file. What was left out or replaced is in [`Scene::notes`].
pub fn load(path: &Path, import: &Import, progress: &dyn Fn(Progress)) -> Result<Scene, LoadError> {
    read_model(path, import, progress).map_err(|cause| LoadError { path: path.to_owned(), cause })
}

/// Reads a PNG, JPEG, WebP, BMP, TGA or KTX2 file.
pub fn read_image(path: &Path) -> Result<Image, LoadError> {
    files::read(path)
        .and_then(|bytes| images::decode_alone(&bytes, path))
        .map_err(|cause| LoadError { path: path.to_owned(), cause })
}

fn read_model(path: &Path, import: &Import, progress: &dyn Fn(Progress)) -> Outcome<Scene> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let read = match extension.to_str() {
        Some("gltf" | "glb") => gltf::read,
        Some("obj") => obj::read,
        Some("stl") => stl::read,
        Some("ply") => ply::read,
        other => {
            let kinds = || "it is not a .gltf, .glb, .obj, .stl or .ply file".into();
            return Err(other.and_then(advice).unwrap_or_else(kinds));
        }
    };
    let mut report = LoadLog::new(progress);
    report.step("Reading the file", 0.0);
    let mut scene = read(&files::read(path)?, path, import, &mut report)?;
    masks::drop_idle(&mut scene, &mut report);
    tangents::complete(&mut scene);
    framing::stand(&mut scene, import.up);
    framing::frame(&mut scene, import.framing, &mut report);
    report.step("Done", 1.0);
    if scene.triangles() == 0 {
        report.warn("The model has nothing to draw.".into());
    }
    scene.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    scene.notes.extend(report.into_notes());
    Ok(scene)
}

/// What a loader has to say besides the scene.
struct LoadLog<'a> {
    progress: &'a dyn Fn(Progress),
    warnings: Vec<String>,
    left_out: BTreeSet<String>,
}

impl<'p> LoadLog<'p> {
    const MOST_WARNINGS: usize = 12;

    fn new(progress: &'p dyn Fn(Progress)) -> Self {
        Self { progress, warnings: Vec::new(), left_out: BTreeSet::new() }
    }

    fn step(&self, stage: &'static str, fraction: f32) {
        (self.progress)(Progress { stage, fraction });
    }

    fn warn(&mut self, sentence: String) {
        self.warnings.push(sentence);
    }

    /// A text file's text, with a warning if some of it was lost.
    fn text<'a>(&mut self, bytes: &'a [u8], path: &Path) -> Cow<'a, str> {
        let decoded = crate::text::decode(bytes);
        if decoded.had_errors {
            self.warn(format!(
                "{:?} is not UTF-8, so names in it are garbled: files that it names may not be \
                 found, and two materials may be taken for one. Save it as UTF-8.",
                path.file_name().unwrap_or_default()
            ));
        }
        decoded.text
    }

    /// Whether there are any of these lines or points, and they are wanted.
    fn draws(&mut self, what: &str, import: &Import, count: usize) -> bool {
        if count > 0 && !import.lines_and_points {
            self.leave_out(&format!("{what} (`import.lines_and_points` is off)"));
        }
        count > 0 && import.lines_and_points
    }

    /// Names a feature of the file that is not drawn. They all share one note.
    fn leave_out(&mut self, feature: &str) {
        self.left_out.insert(feature.to_owned());
    }

    fn into_notes(self) -> Vec<String> {
        let mut notes = self.warnings;
        if notes.len() > Self::MOST_WARNINGS {
            let rest = notes.drain(Self::MOST_WARNINGS - 1..).count();
            notes.push(format!("There are {rest} more warnings."));
        }
        if !self.left_out.is_empty() {
            notes.push(format!("Left out: {}.", Vec::from_iter(self.left_out).join(", ")));
        }
        notes
    }
}

/// The start of a piece of a file's text, short enough for a message or a label.
fn excerpt(text: &str) -> String {
    text.chars().take(160).collect()
}

/// Includes the byte-order marks that joining files leaves, and DOS's end-of-file mark.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\0')
}

#[cfg(test)]
mod tests;
