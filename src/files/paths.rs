//! The files that settings name: in their own keys, among side B's changes and in a grid.

use std::path::{Path, PathBuf};

use toml::Value;

use crate::settings::{Change, Key, Settings, keys, split_list};

/// The keys whose value is one file, and that a grid or side B can change.
pub const PATH_KEYS: &[Key] = keys![model, shader.file, shader.vertex_file, stencil.mask_file];
/// Those whose value is a list or a table with files in it.
const HOLDER_KEYS: &[Key] =
    keys![shader.textures, shader.include_dirs, shader.includes, shader, stencil];

/// The files and folders that the settings name.
pub fn named_by(settings: &Settings) -> Vec<PathBuf> {
    let mut named = vec![];
    for_each_path(&mut settings.clone(), |path| named.push(path.clone()));
    named
}

pub(super) fn with_absolute_paths(settings: &Settings) -> Settings {
    mapped(settings, |path| std::path::absolute(path).ok())
}

/// For a command line, which has no folder to count from: from `~`, or else absolute.
pub fn with_paths_from_home(settings: &Settings) -> Settings {
    mapped(settings, |path| Some(from_home(path)))
}

pub fn from_home(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let rest = std::env::home_dir().and_then(|home| Some(path.strip_prefix(home).ok()?.to_owned()));
    rest.map_or(path, |rest| Path::new("~").join(rest))
}

/// With the home folder in place of a leading `~`, which a shell leaves there inside quotes.
pub fn at_home(path: &Path) -> PathBuf {
    let parts = std::env::home_dir().zip(path.strip_prefix("~").ok());
    parts.map_or_else(|| path.to_owned(), |(home, rest)| home.join(rest))
}

/// For a figure's labels.
pub fn with_bare_names(settings: &Settings) -> Settings {
    mapped(settings, |path| path.file_name().map(PathBuf::from))
}

/// A note that is printed on a figure names the settings' files without their folders.
pub fn without_folders(note: &str, settings: &Settings) -> String {
    let mut named = named_by(settings);
    named.sort_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
    let spellings = named.iter().filter_map(|path| path.to_str().zip(path.file_name()?.to_str()));
    spellings.fold(note.to_owned(), |note, (whole, name)| note.replace(whole, name))
}

fn mapped(settings: &Settings, change: impl Fn(&Path) -> Option<PathBuf>) -> Settings {
    let mut settings = settings.clone();
    for_each_path(&mut settings, |path| *path = change(path).unwrap_or_else(|| path.clone()));
    settings
}

pub fn for_each_path(settings: &mut Settings, mut visit: impl FnMut(&mut PathBuf)) {
    let visit = &mut |path: &mut PathBuf| {
        if !super::examples::is_named_by(path) {
            visit(path);
        }
    };
    in_own_keys(settings, visit);
    let changes = settings.compare.b.iter_mut().map(|change| (change, false));
    for (entry, is_list) in changes.chain(settings.figure.grid.iter_mut().map(|axis| (axis, true)))
    {
        let Ok((key, text)) = entry.parts() else { continue };
        let old = if is_list { split_list(text) } else { vec![text.to_owned()] };
        let new = old.iter().map(|value| in_value(key, value, visit).unwrap_or(value.clone()));
        let new: Vec<_> = new.collect();
        if new != old {
            *entry = Change::new(key, new.join(","));
        }
    }
}

fn in_own_keys(settings: &mut Settings, visit: &mut dyn FnMut(&mut PathBuf)) {
    let Settings { model, stencil, shader, figure, .. } = settings;
    let single = [model, &mut stencil.mask_file, &mut figure.font].into_iter().flatten();
    single.chain(shader.paths()).for_each(visit);
}

/// The value's new text, if `visit` changed a path in it.
fn in_value(key: Key, text: &str, visit: &mut dyn FnMut(&mut PathBuf)) -> Option<String> {
    if !PATH_KEYS.contains(&key) && !HOLDER_KEYS.contains(&key) {
        return None;
    }
    let mut old = Settings::default();
    old.set(key, text).ok()?;
    let mut new = old.clone();
    in_own_keys(&mut new, visit);
    let table = Value::try_from(&new).ok().filter(|_| new != old)?;
    Some(match key.name().split('.').try_fold(&table, |table, part| table.get(part))? {
        // Only double quotes keep a comma in a name from splitting a grid's list.
        Value::String(path) => serde_json::Value::from(path.as_str()).to_string(),
        other => other.to_string(),
    })
}
