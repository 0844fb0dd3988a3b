//! samplescope's own shaders, which a view names as `example:NAME` in place of a file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::{FileError, Result};
use crate::settings::presets;

const PREFIX: &str = "example:";

/// The editor's examples, and the shaders of the tour's stops.
static ALL: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/user/examples");
    let of_editor = FILES.files().filter_map(|file| {
        let name = file.path().file_stem()?.to_str()?.replace('_', "-");
        Some((name, file.contents_utf8()?.to_owned()))
    });
    let of_tour = presets::all().iter().flat_map(|stop| {
        let b = super::side_b::text_of(&stop.settings).source;
        let sides = [("", stop.settings.shader.source.clone()), ("-b", b)];
        sides.into_iter().filter_map(|(side, text)| Some((format!("{}{side}", stop.name), text?)))
    });
    of_editor.chain(of_tour).collect()
});

pub(super) fn is_named_by(file: &Path) -> bool {
    file.to_str().is_some_and(|name| name.starts_with(PREFIX))
}

pub(super) fn name_of(text: &str) -> Option<PathBuf> {
    let (name, _) = ALL.iter().find(|(_, own)| own.lines().eq(text.lines()))?;
    Some(format!("{PREFIX}{name}").into())
}

pub(super) fn text_of(file: &Path) -> Result<String> {
    let found = ALL.iter().find(|(name, _)| *file == *format!("{PREFIX}{name}"));
    found.map(|(_, text)| text.clone()).ok_or_else(|| {
        let names: Vec<_> = ALL.iter().map(|(name, _)| name.as_str()).collect();
        FileError::reading(file, format_args!("the examples are {}", names.join(", ")))
    })
}
