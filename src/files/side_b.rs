//! The shader text that a comparison's side B has of its own, among its `KEY=VALUE` changes.

use toml::Value;

use super::shader::{add_includes, read_found_stages};
use super::{FileError, Result};
use crate::settings::{Change, Key, Settings, UserShader, keys};

const KEYS: &[Key] =
    keys![shader.file, shader.source, shader.vertex_file, shader.vertex_source, shader.includes];

fn is_of_text(change: &Change) -> bool {
    change.key().is_some_and(|key| key.is_among(KEYS))
}

/// Only what side B says itself, whether the comparison is on or not.
pub(super) fn text_of(settings: &Settings) -> UserShader {
    let mut b = Settings::default();
    for change in settings.compare.b.iter().filter(|change| is_of_text(change)) {
        // A change that does not parse is refused, by name, when side B is drawn.
        let _ = change.apply(&mut b);
    }
    b.shader
}

pub(super) fn put(settings: &mut Settings, b: &UserShader) -> Result<()> {
    let table = Value::try_from(b).map_err(|error| FileError(error.to_string()))?;
    let changes = KEYS.iter().filter_map(|&key| {
        let value = table.get(key.short_name())?;
        value.as_array().is_none_or(|list| !list.is_empty()).then(|| Change::new(key, value))
    });
    let all = &mut settings.compare.b;
    let at = all.iter().take_while(|change| !is_of_text(change)).count();
    all.retain(|change| !is_of_text(change));
    all.splice(at..at, changes);
    Ok(())
}

/// Reads the stages that side B names by their files, and what those include.
pub fn read_side_b(settings: &mut Settings) -> Result<()> {
    let (said, a) = (text_of(settings), &settings.shader);
    let mut b = UserShader { include_dirs: a.include_dirs.clone(), ..said.clone() };
    read_found_stages(&mut b)?;
    if (&b.source, &b.vertex_source) == (&said.source, &said.vertex_source)
        && b.includes == said.includes
    {
        return Ok(());
    }
    // It runs with side A's other stage and defines, and so needs their includes too.
    let mut whole = UserShader { includes: b.includes.clone(), ..a.clone() };
    for (whole, (file, source)) in whole.stages().into_iter().zip(b.stages()) {
        if source.is_some() {
            (*whole.0, *whole.1) = (file.clone(), source.clone());
        }
    }
    add_includes(&mut whole)?;
    b.includes = if whole.includes == a.includes { vec![] } else { whole.includes };
    put(settings, &b)
}
