//! The folder in which the window keeps its state from one run to the next. Nothing else reads it.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::files::{self, FileError, OwnShaders};

const STATE: &str = "state.toml";
const SET_ASIDE: &str = "set-aside";
const MOST_OF_A_KIND: usize = 30;
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Remembered {
    /// Set while `view` is being put back. Found set, it means that this killed the last run.
    pub resuming: bool,
    /// The shader in `view` was typed in the window, or is otherwise not what its files hold.
    pub code_typed: bool,
    /// The shader in `view` has not been seen to finish a frame.
    pub code_unproven: bool,
    pub run_on_request: bool,
    pub panels_hidden: bool,
    /// In logical pixels.
    pub window_size: Option<[f64; 2]>,
    pub maximized: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub own_shaders: OwnShaders,
    /// The last view as a settings file's text, so that it goes through the same migrations.
    pub view: Option<String>,
    pub before_tour: Option<String>,
}

impl Remembered {
    pub fn opened(&mut self, path: &Path) {
        // TOML cannot hold a name that is not Unicode.
        if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

#[derive(Clone)]
pub struct Store(pub PathBuf);

impl Store {
    /// `SAMPLESCOPE_STATE`, or the place that the system has for such things.
    pub fn of_user() -> Option<Self> {
        let usual = || {
            let base = etcetera::choose_base_strategy().ok()?;
            Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("samplescope"))
        };
        let named = std::env::var_os("SAMPLESCOPE_STATE").filter(|name| !name.is_empty());
        named.map(PathBuf::from).or_else(usual).map(Self)
    }

    /// A file that is not understood is moved out of the way, and the error says where.
    pub fn read(&self) -> Result<Remembered, FileError> {
        let path = self.0.join(STATE);
        if !path.is_file() {
            return Ok(Remembered::default());
        }
        let parse = |bytes: Vec<u8>| toml::from_str(&crate::text::decode(&bytes).text).ok();
        let read = std::fs::read(&path).ok().and_then(parse);
        read.ok_or_else(|| {
            let aside = path.with_extension("unreadable");
            let kept = std::fs::rename(&path, &aside).map_or(path, |()| aside);
            FileError(format!("the saved state could not be read. It is in {}.", kept.display()))
        })
    }

    pub fn write(&self, state: &Remembered) -> Result<(), FileError> {
        let text = toml::to_string(state).map_err(|error| FileError(error.to_string()))?;
        files::create_folder(&self.0)?;
        files::write(&self.0.join(STATE), text.as_bytes())
    }

    /// Keeps a view that is about to be replaced, as a settings file. One with the same `key`
    /// makes way for it.
    pub fn set_aside(&self, why: &str, key: impl Hash, view: &str) -> Result<PathBuf, FileError> {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let path =
            self.0.join(SET_ASIDE).join(format!("{why}-{:08x}.toml", hasher.finish() as u32));
        self.add(&path, view.as_bytes()).map(|()| path)
    }

    /// Writes a file into a folder that holds only the newest of its kind.
    pub fn add(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let folder = path.parent().unwrap_or(&self.0);
        files::create_folder(folder)?;
        files::write(path, bytes)?;
        let ending = path.extension().unwrap_or_default();
        for old in newest_first(folder, ending).into_iter().skip(MOST_OF_A_KIND) {
            // One that cannot go does no harm.
            let _ = std::fs::remove_file(old);
        }
        Ok(())
    }

    /// Newest first.
    pub fn views_set_aside(&self) -> Vec<PathBuf> {
        newest_first(&self.0.join(SET_ASIDE), "toml".as_ref())
    }
}

fn newest_first(folder: &Path, ending: &OsStr) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension() == Some(ending));
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|m| m.modified()).ok())
    });
    paths
}
