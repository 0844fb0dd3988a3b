//! Opening and saving users' files, for the command line and the window alike.

pub mod gif;
mod interrupt;
mod kind;
pub mod npy;
mod output;
mod paths;
pub mod png;
mod shader;
pub mod stamp;
mod write;

pub use crate::scene::MODEL_EXTENSIONS;
pub use interrupt::Hold;
pub use kind::Kind;
pub use output::{Output, check_all, write_all};
pub use paths::{PATH_KEYS, named_by, with_absolute_paths};
pub use shader::{add_includes, read_stages, reread_includes};
#[cfg(test)]
pub use write::write_state as write;
pub use write::{check_writable, create_folder, is_terminal, write_new, write_state};

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use crate::scene::{Progress, Scene, advice, builtin, load};
use crate::settings::{Import, Settings};
use crate::text::{self, Decoded};

/// The most that a settings file or a shader may hold.
const MAX_TEXT_BYTES: usize = 8 << 20;

/// A sentence that names the file and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(pub String);

impl FileError {
    fn reading(path: &Path, cause: impl Display) -> Self {
        Self(format!("cannot open {}: {cause}", path.display()))
    }

    fn writing(path: &Path, cause: impl Display) -> Self {
        Self(format!("cannot write {}: {cause}", path.display()))
    }
}

type Result<T, E = FileError> = std::result::Result<T, E>;

/// The settings after opening a file. A TOML file or a capture replaces them all; a model takes the
/// place of the scene in `current`, and is not read until [`load_scene`].
pub fn open(path: &Path, current: &Settings) -> Result<Settings> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let bytes = match extension.as_str() {
        "toml" => read_modest(path)?,
        "png" => png::read_settings(path)?.into_bytes(),
        "svg" | "pdf" => stamp::read_settings(path)?,
        model if MODEL_EXTENSIONS.contains(&model) => {
            let mut settings = current.clone();
            settings.forget_scene();
            (settings.model, settings.import) = (Some(path.to_owned()), Import::default());
            return Ok(settings);
        }
        other => {
            let kinds = "samplescope opens .gltf, .glb, .obj, .stl, .ply, .toml and its own .png, .svg and .pdf files";
            let kinds = &advice(other).unwrap_or(kinds.into());
            let missing = path.metadata().err().map(|error| format!("{error}; "));
            return Err(FileError::reading(path, missing.unwrap_or_default() + kinds));
        }
    };
    let Decoded { text, had_errors } = text::decode(&bytes);
    let mut settings = Settings::from_toml(&text).map_err(|why| FileError::reading(path, why))?;
    if had_errors && settings_text(&settings)?.contains(char::REPLACEMENT_CHARACTER) {
        return Err(FileError::reading(path, "a value in it is not UTF-8; save the file as UTF-8"));
    }
    let folder = path.parent().unwrap_or(path);
    paths::for_each_path(&mut settings, |named| *named = folder.join(&*named));
    read_stages(&mut settings.shader)?;
    Ok(settings)
}

/// The model or the built-in scene that the settings name.
pub fn load_scene(settings: &Settings, progress: &dyn Fn(Progress)) -> Result<Scene> {
    match &settings.model {
        Some(path) if matches!(path.try_exists(), Ok(false)) => Err(FileError(format!(
            "the model {} was not found. If saved settings name it and it has moved, add \
             --set model=PATH, or drop the model on the window",
            path.display()
        ))),
        Some(path) => {
            load(path, &settings.import, progress).map_err(|error| FileError(error.to_string()))
        }
        None => builtin::build(&settings.scene).ok_or_else(|| {
            let names: Vec<_> = builtin::ALL.iter().map(|scene| scene.name).collect();
            let (name, names) = (&settings.scene, names.join(", "));
            FileError(format!("there is no scene `{name}`; the built-in ones are {names}"))
        }),
    }
}

/// Whether [`load_scene`] gives the same for both.
pub fn same_scene(a: &Settings, b: &Settings) -> bool {
    (&a.scene, &a.model, &a.import) == (&b.scene, &b.model, &b.import)
}

/// The settings as TOML, with absolute paths, so that the file opens wherever it is put.
pub fn settings_text(settings: &Settings) -> Result<String> {
    with_absolute_paths(settings).to_toml().map_err(|error| FileError(error.0))
}

/// A text file of modest size, such as a shader. Malformed bytes become U+FFFD, which does no
/// harm in a comment.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&read_modest(path)?).text.into_owned())
}

fn read_modest(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    crate::inputs::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| FileError::reading(path, error))?;
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(FileError::reading(path, format_args!("it is over the limit of {limit} MiB")));
    }
    Ok(bytes)
}
