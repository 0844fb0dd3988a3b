//! Whose text a shader is. A saved view can name any file on the reader's disk as its shader, so
//! text that was read for a view alone goes into nothing that is exported or kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::hash;
use super::shader::text_on_disk;
use crate::glsl::named_files;
use crate::inputs::identity;
use crate::settings::Included;

/// The shader files that the user named, or whose text a view's maker is known to have had.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct OwnShaders(BTreeSet<PathBuf>);

/// Each file that has been read as text in this run, with the hash of what it held then.
fn texts_read() -> MutexGuard<'static, BTreeSet<(PathBuf, String)>> {
    static READ: Mutex<BTreeSet<(PathBuf, String)>> = Mutex::new(BTreeSet::new());
    READ.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn record_read(file: &Path, text: &str) {
    texts_read().insert((identity(file), hash::of_text(text)));
}

impl OwnShaders {
    pub fn add(&mut self, file: &Path) {
        // The window's state is TOML, which cannot hold a name that is not Unicode.
        self.0.extend(Some(identity(file)).filter(|file| file.to_str().is_some()));
    }

    /// These files, and those of `includes` that they include, directly or not.
    pub(super) fn reaching<'a>(
        &self,
        includes: impl Iterator<Item = &'a Included> + Clone,
    ) -> Self {
        let (mut all, mut unread) = (self.clone(), Vec::from_iter(self.0.iter().cloned()));
        while let Some(file) = unread.pop() {
            let names = named_files(&text_on_disk(&file).unwrap_or_default());
            let asked = includes.clone().filter(|it| it.names.iter().any(|n| names.contains(n)));
            unread.extend(asked.map(|it| identity(&it.file)).filter(|it| all.0.insert(it.clone())));
        }
        all
    }

    /// Whether the text is of one of these files, was typed, or came inside a view.
    pub(super) fn may_hold(&self, file: Option<&Path>, text: &str) -> bool {
        file.map(identity).is_none_or(|file| {
            self.0.contains(&file) || !texts_read().contains(&(file, hash::of_text(text)))
        })
    }
}
