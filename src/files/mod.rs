//! Opening and saving users' files, for the command line and the window alike.

mod examples;
mod frame;
pub mod gif;
mod hash;
mod interrupt;
mod kind;
pub mod npy;
mod open;
mod output;
mod own;
mod paths;
pub mod png;
mod relative;
mod save;
mod shader;
mod side_b;
pub mod stamp;
mod write;

pub use crate::scene::MODEL_EXTENSIONS;
pub use frame::{FRAME_EXTENSION, names_a_frame};
pub use interrupt::Hold;
pub use kind::Kind;
pub use open::{Opened, open};
pub use output::{Output, check_all, write_all};
pub use own::OwnShaders;
pub use paths::{
    PATH_KEYS, at_home, for_each_path, from_home, named_by, with_bare_names, with_paths_from_home,
    without_folders,
};
pub use save::{Embed, SavedView, Sharing, Used, by_name, for_show, has_unsaved_text, kept_text};
pub use shader::{add_includes, read_found_stages, read_stages, reread_includes};
pub use side_b::read_side_b;
pub use write::{check_writable, create_folder, is_terminal, write, write_new};

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use crate::scene::{Progress, Scene, builtin, load};
use crate::settings::Settings;
use crate::{inputs, text};

/// The most that a shader or a saved report may hold.
const MAX_TEXT_BYTES: usize = 8 << 20;
/// The most that settings may take, both when they are saved and when they are opened.
const MAX_VIEW_BYTES: usize = 64 << 20;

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

/// What `scene` can name, each with a line on what it is for.
pub fn built_in_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let generated = builtin::ALL.iter().map(|scene| (scene.name, scene.about));
    generated.chain([(frame::SHIPPED, frame::ABOUT_SHIPPED)])
}

/// The model or the built-in scene that the settings name.
pub fn load_scene(settings: &Settings, progress: &dyn Fn(Progress)) -> Result<Scene> {
    match &settings.model {
        Some(path) if matches!(path.try_exists(), Ok(false)) => Err(FileError(format!(
            "the model {} was not found. If saved settings name it and it has moved, add \
             --set model=PATH, or put it beside them",
            path.display()
        ))),
        Some(path) if names_a_frame(settings) => frame::load(path),
        Some(path) => {
            let (scene, files) = inputs::read_during(|| load(path, &settings.import, progress));
            scene
                .map(|scene| Scene { files, ..scene })
                .map_err(|error| FileError(error.to_string()))
        }
        None if names_a_frame(settings) => Ok(frame::shipped()),
        None => builtin::build(&settings.scene).ok_or_else(|| {
            let names: Vec<_> = built_in_scenes().map(|(name, _)| name).collect();
            let (name, names) = (&settings.scene, names.join(", "));
            FileError(format!("there is no scene `{name}`; the built-in ones are {names}"))
        }),
    }
}

/// Whether [`load_scene`] gives the same for both.
pub fn same_scene(a: &Settings, b: &Settings) -> bool {
    (&a.scene, &a.model, &a.import) == (&b.scene, &b.model, &b.import)
}

/// A text file of modest size, such as a shader. Malformed bytes become U+FFFD, which does no
/// harm in a comment.
pub fn read_text(path: &Path) -> Result<String> {
    let text = text::decode(&read_at_most(path, MAX_TEXT_BYTES)?).text.into_owned();
    own::record_read(path, &text);
    Ok(text)
}

fn read_at_most(path: &Path, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Not `inputs::open`, which would let an export hash a file that a view only calls its shader.
    inputs::spare(path);
    std::fs::File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| FileError::reading(path, error))?;
    if bytes.len() > most {
        let limit = most >> 20;
        return Err(FileError::reading(path, format_args!("it is over the limit of {limit} MiB")));
    }
    Ok(bytes)
}
