//! Settings as one word of plain letters, which an SVG or a PDF can carry and give back.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{FileError, MAX_VIEW_BYTES, Result};

const PREFIX: &str = "samplescope-settings:";

/// The stamp must come before anything else in the file that is long, or is the user's text.
pub fn of(settings: &str) -> String {
    format!("{PREFIX}{}", STANDARD.encode(settings))
}

/// The TOML inside a figure that samplescope wrote.
pub(super) fn read_settings(path: &Path) -> Result<Vec<u8>> {
    let mut start = vec![];
    crate::inputs::open(path)
        .and_then(|file| file.take(2 * MAX_VIEW_BYTES as u64).read_to_end(&mut start))
        .map_err(|error| FileError::reading(path, error))?;
    let text = crate::text::decode(&start).text;
    let word = text.split_once(PREFIX).and_then(|(_, rest)| rest.split(['<', ')']).next());
    word.and_then(|word| STANDARD.decode(word.trim()).ok()).ok_or_else(|| {
        let why = "it holds no samplescope settings. Only a figure that samplescope wrote has \
                   them, and editors often strip them";
        FileError::reading(path, why)
    })
}
