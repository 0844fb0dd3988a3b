//! What a saved view records of each file that it names, to tell later whether that has changed.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::shader::text_on_disk;

const BYTES: &str = "sha256:";
const TEXT: &str = "text:";
const OWN_TEXT: &str = "own-text:";

pub(super) fn of_file(path: &Path) -> Option<String> {
    // A pipe or a device might never end.
    let mut file = std::fs::File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let mut hasher = Sha256::new();
    std::io::copy(&mut file, &mut hasher).ok()?;
    Some(format!("{BYTES}{:x}", hasher.finalize()))
}

pub(super) fn of_text(text: &str) -> String {
    labelled(TEXT, text)
}

/// Shows that the view's maker had this text. It cannot be worked out from the other two kinds, so
/// exporting a stranger's view tells them nothing with which to claim a file.
pub(super) fn of_own_text(text: &str) -> String {
    labelled(OWN_TEXT, text)
}

/// Git may change line endings, and that is no change.
fn labelled(label: &str, text: &str) -> String {
    let hasher = Sha256::new_with_prefix(label).chain_update(text.replace("\r\n", "\n"));
    format!("{label}{:x}", hasher.finalize())
}

pub(super) fn is_of_own_text(hash: &str) -> bool {
    hash.starts_with(OWN_TEXT)
}

pub(super) fn matches(hash: &str, path: &Path) -> bool {
    let now = match [TEXT, OWN_TEXT].into_iter().find(|label| hash.starts_with(label)) {
        Some(label) => text_on_disk(path).map(|text| labelled(label, &text)),
        None => of_file(path),
    };
    now.as_deref() == Some(hash)
}
