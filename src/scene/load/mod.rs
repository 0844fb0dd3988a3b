//! Reads model files into a [`Scene`].

use std::path::{Path, PathBuf};

use super::{Image, Scene};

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

/// Loads a glTF, GLB or OBJ file. What was left out or replaced is in [`Scene::notes`].
pub fn load(path: &Path, progress: &dyn Fn(Progress)) -> Result<Scene, LoadError> {
    progress(Progress { stage: "Reading the file", fraction: 0.0 });
    Err(LoadError { path: path.to_owned(), cause: "no model format is supported yet".to_owned() })
}

/// Reads a PNG, JPEG, WebP, TGA or BMP file.
pub fn read_image(path: &Path) -> Result<Image, LoadError> {
    let error =
        |cause: image::ImageError| LoadError { path: path.to_owned(), cause: cause.to_string() };
    let image = image::open(path).map_err(error)?.into_rgba8();
    Ok(Image { width: image.width(), height: image.height(), rgba: image.into_raw() })
}
