//! What the user's text may include, and which extension macros it sees.

use std::path::Path;

use crate::glsl::{File, Host, Version, extensions, named_files};
use crate::gpu::Caps;
use crate::settings::Included;

/// The includes that the settings carry. Nothing is read from the disk while drawing.
pub struct Carried<'a> {
    pub includes: &'a [Included],
    pub caps: &'a Caps,
}

impl Host for Carried<'_> {
    fn include(&mut self, name: &str, from: &str) -> Result<File, String> {
        let beside = Included::path_of(Path::new(from).parent().unwrap_or(Path::new("")), name);
        // If several files have this name, prefer the one beside `from`, and then one that is not
        // beside some other file that includes it.
        let is_beside_an_includer = |known: &Included| {
            let others = self
                .includes
                .iter()
                .filter(|other| named_files(&other.text).iter().any(|named| named == name));
            let mut folders = others.filter_map(|other| other.file.parent());
            folders.any(|folder| Included::path_of(folder, name) == known.file)
        };
        let named = self.includes.iter().filter(|known| known.names.iter().any(|n| n == name));
        let found = named.min_by_key(|known| {
            (Included::path_of(&known.file, "") != beside, is_beside_an_includer(known))
        });
        let known = found.ok_or_else(|| {
            format!("the include \"{name}\" was not found. Name its folder with --include-dir")
        })?;
        Ok(File { name: known.file.display().to_string(), text: known.text.as_str().into() })
    }

    fn has_extension(&self, name: &str, version: Option<Version>) -> bool {
        extensions::is_defined(name, version, &self.caps.advertised)
    }
}
