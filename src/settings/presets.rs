//! The tour: the settings files in `assets/presets`, in the order of their numbers.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use super::Settings;

/// A stop on the tour. Its title and its text are those of `settings.figure`.
pub struct Preset {
    /// What `--preset` takes: the file's name without its number.
    pub name: &'static str,
    pub settings: Settings,
}

pub fn all() -> &'static [Preset] {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/presets");
    static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
        let mut files: Vec<_> = FILES.files().collect();
        files.sort_by_key(|file| file.path());
        let parse =
            |file: &'static File| read(file).unwrap_or_else(|| panic!("{file:?} is broken"));
        files.into_iter().map(parse).collect()
    });
    &ALL
}

pub fn find(name: &str) -> Option<&'static Preset> {
    all().iter().find(|preset| preset.name == name)
}

fn read(file: &'static File) -> Option<Preset> {
    let (_number, name) = file.path().file_stem()?.to_str()?.split_once('-')?;
    Some(Preset { name, settings: Settings::from_toml(file.contents_utf8()?).ok()? })
}
