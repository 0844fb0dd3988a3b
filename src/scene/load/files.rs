//! Finds and reads a model and the files that it names. Nothing is fetched from a network.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{Outcome, limits};

/// The bytes of an ordinary file that is within the limit and is really there.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let describe = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    };
    let metadata = fs::metadata(path).map_err(describe)?;
    ensure!(metadata.is_file(), "it is not an ordinary file");
    limits::FILE_BYTES.check(metadata.len() as usize)?;
    ensure!(metadata.len() > 0, "the file is empty");
    crate::inputs::record(path);
    let bytes = fs::read(path).map_err(describe)?;
    ensure!(
        !bytes.starts_with(b"version https://git-lfs"),
        "it is a Git LFS pointer, not the file itself; run `git lfs pull`"
    );
    Ok(bytes)
}

/// Where `name` lies, seen from the file that names it. As on Windows, where most models are
/// made, either slash separates folders and letter case does not matter.
pub fn beside(file: &Path, name: &str) -> Outcome<PathBuf> {
    let name = name.replace('\\', "/");
    // Windows opens `//host/share` and `/??/UNC/host/share` over the network.
    let remote = name.contains("://") || name.starts_with("//") || name.starts_with("/??/");
    ensure!(!remote, "it is a network address, and those are never fetched");
    let folder = file.parent().unwrap_or(Path::new(""));
    let exact = folder.join(&name);
    if exact.exists() {
        crate::inputs::spare(&exact);
        return Ok(exact);
    }
    Ok(Path::new(&name).components().try_fold(folder.to_owned(), in_any_case).unwrap_or(exact))
}

fn in_any_case(folder: PathBuf, part: Component) -> Option<PathBuf> {
    if folder.join(part).exists() {
        return Some(folder.join(part));
    }
    let entries = fs::read_dir(Path::new(".").join(&folder)).ok()?;
    let names = entries.flatten().map(|entry| entry.file_name());
    names.filter(|name| name.eq_ignore_ascii_case(part)).min().map(|name| folder.join(name))
}

/// OBJ, MTL and PLY files often keep a path from the artist's machine, so ever shorter ends of the
/// path are tried beside the file too.
pub fn locate(file: &Path, name: &str) -> Outcome<PathBuf> {
    let name = name.trim_matches('"');
    let ends = name.rmatch_indices(['/', '\\']).take(4).map(|(at, _)| &name[at + 1..]);
    let ends = Vec::from_iter(ends).into_iter().rev();
    let mut candidates = std::iter::once(name).chain(ends).flat_map(|name| beside(file, name));
    candidates.find(|path| path.is_file()).map_or_else(|| beside(file, name), Ok)
}
