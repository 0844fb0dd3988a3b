//! Opening an INPUT, and finding the files that a saved view names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::frame::FRAME_EXTENSION;
use super::paths::{at_home, for_each_path, named_by};
use super::shader::{read_found_stages, text_on_disk};
use super::side_b::{self, read_side_b};
use super::{FileError, Kind, MAX_VIEW_BYTES, MODEL_EXTENSIONS, OwnShaders, Result};
use super::{hash, png, read_at_most, stamp};
use crate::scene::advice;
use crate::settings::{Import, Settings, UserShader};
use crate::text::{self, Decoded};

/// The table of a saved view that has a hash for each file.
pub(super) const HASHES: &str = "files";

#[derive(Clone, Debug, Default)]
pub struct Opened {
    /// A shader stage whose file is missing has no text here.
    pub settings: Settings,
    hashes: BTreeMap<PathBuf, String>,
    /// The shader files whose text came inside the view.
    embedded: BTreeMap<PathBuf, String>,
    /// Files that stand in for missing ones on the strength of their names alone.
    stand_ins: Vec<PathBuf>,
}

/// A settings file or a figure replaces all the settings. A model takes the place of the scene in
/// `current`, and is not read until [`load_scene`](super::load_scene).
pub fn open(path: &Path, current: &Settings) -> Result<Opened> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is = |kind: Kind| extension.is_empty() && path.is_file() && kind.describes(path);
    let bytes = match extension.as_str() {
        "toml" => read_at_most(path, MAX_VIEW_BYTES)?,
        "png" | "apng" => png::read_settings(path)?.into_bytes(),
        "svg" | "pdf" => stamp::read_settings(path)?,
        model if MODEL_EXTENSIONS.contains(&model) || model == FRAME_EXTENSION => {
            let mut settings = current.clone();
            settings.forget_scene();
            (settings.model, settings.import) = (Some(path.to_owned()), Import::default());
            if model == FRAME_EXTENSION {
                // On a captured frame, each of these would be a change.
                (settings.raster, settings.materials, settings.shader) = Default::default();
            }
            return Ok(Opened { settings, ..Opened::default() });
        }
        _ if is(Kind::Png) => png::read_settings(path)?.into_bytes(),
        _ if is(Kind::Svg) || is(Kind::Pdf) => stamp::read_settings(path)?,
        other => {
            let kinds = "samplescope opens .gltf, .glb, .obj, .stl, .ply, .frame, .toml and its own .png, .svg and .pdf files";
            let kinds = &advice(other).unwrap_or(kinds.into());
            let missing = path.metadata().err().map(|error| format!("{error}; "));
            return Err(FileError::reading(path, missing.unwrap_or_default() + kinds));
        }
    };
    let real = path.canonicalize().ok().filter(|_| path.is_symlink());
    let folder = real.as_deref().unwrap_or(path).parent().unwrap_or(path);
    let mut opened = Opened::parse(&bytes, folder).map_err(|why| FileError::reading(path, why))?;
    for named in opened.named() {
        let ends = ends_of(&named).into_iter().map(|end| folder.join(end));
        opened.choose_for(&named, ends.collect());
    }
    opened.read_shaders()?;
    Ok(opened)
}

/// The path's last four names, its last three and so on, with either system's separator.
fn ends_of(path: &Path) -> Vec<PathBuf> {
    let path = path.to_string_lossy();
    let parts: Vec<_> = path.split(['/', '\\']).collect();
    let is_name = |part: &&&str| !["", ".", ".."].contains(part) && !part.contains(':');
    let most = parts.iter().rev().take_while(is_name).count().min(4);
    (1..=most).rev().map(|count| parts[parts.len() - count..].iter().collect()).collect()
}

fn texts_of(shader: UserShader) -> impl Iterator<Item = (PathBuf, String)> {
    let stages = [shader.file.zip(shader.source), shader.vertex_file.zip(shader.vertex_source)];
    stages.into_iter().flatten().chain(shader.includes.into_iter().map(|it| (it.file, it.text)))
}

impl Opened {
    fn parse(bytes: &[u8], folder: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let Decoded { text, had_errors } = text::decode(bytes);
        let mut table = crate::settings::parse(&text)?;
        let hashes = table.remove(HASHES).map(toml::Value::try_into::<BTreeMap<PathBuf, String>>);
        let hashes = hashes.transpose().map_err(|_| "its `files` is not a table of hashes")?;
        let mut settings = Settings::from_file(table)?;
        if had_errors && settings.to_toml()?.contains(char::REPLACEMENT_CHARACTER) {
            return Err("a value in it is not UTF-8; save the file as UTF-8".into());
        }
        let place = |named: &Path| folder.join(at_home(named));
        for_each_path(&mut settings, |named| *named = place(named));
        let hashes = hashes.into_iter().flatten().map(|(named, hash)| (place(&named), hash));
        let sides = [settings.shader.clone(), side_b::text_of(&settings)];
        let embedded = sides.into_iter().flat_map(texts_of).collect();
        Ok(Self { settings, hashes: hashes.collect(), embedded, stand_ins: vec![] })
    }

    /// The window's own last view, whose paths are absolute.
    pub fn of_kept(text: &str) -> Result<Self> {
        let parsed = Self::parse(text.as_bytes(), Path::new(""));
        let mut opened = parsed.map_err(|error| FileError(error.to_string()))?;
        opened.read_shaders()?;
        Ok(opened)
    }

    /// The files that the view needs from the disk: all that it names but does not embed.
    fn named(&self) -> Vec<PathBuf> {
        let mut named = named_by(&self.settings);
        named.retain(|path| !self.embedded.contains_key(path));
        named
    }

    /// Takes the file with the saved hash, or else the first that is there.
    fn choose_for(&mut self, named: &Path, others: Vec<PathBuf>) {
        let mut there: Vec<_> = [named.to_owned()].into_iter().chain(others).collect();
        there.retain(|path| path.exists());
        if there.iter().all(|path| crate::inputs::identity(path) == crate::inputs::identity(named))
        {
            return;
        }
        let hash = self.hashes.get(named);
        let same = there.iter().find(|path| hash.is_some_and(|hash| hash::matches(hash, path)));
        let (chosen, is_unproven) = (same.unwrap_or(&there[0]), hash.is_none());
        if chosen != named {
            self.stand_ins.extend(is_unproven.then(|| chosen.clone()));
            self.rename(named, chosen);
        }
    }

    fn rename(&mut self, old: &Path, new: &Path) {
        for_each_path(&mut self.settings, |path| {
            if path == old {
                *path = new.to_owned();
            }
        });
        // A model's textures and a shader's includes are likely to have moved with it.
        let named = named_by(&self.settings);
        let moved = |path: PathBuf| match moved_with(&path, old, new) {
            _ if path == old => new.to_owned(),
            Some(moved) if !named.contains(&path) => moved,
            _ => path,
        };
        let hashes = std::mem::take(&mut self.hashes).into_iter();
        self.hashes = hashes.map(|(path, hash)| (moved(path), hash)).collect();
    }

    fn read_shaders(&mut self) -> Result<()> {
        read_found_stages(&mut self.settings.shader)?;
        read_side_b(&mut self.settings)
    }

    /// The files that it names and that are not there, the model first.
    pub fn missing(&self) -> Vec<PathBuf> {
        let folders = &self.settings.shader.include_dirs;
        self.named().into_iter().filter(|path| !path.exists() && !folders.contains(path)).collect()
    }

    /// Takes `new` for a missing file, and looks for the other missing ones from there.
    pub fn locate(&mut self, old: &Path, new: &Path) -> Result<()> {
        self.rename(old, new);
        for other in self.named().into_iter().filter(|other| !other.exists()) {
            let beside = other.file_name().map(|name| new.with_file_name(name));
            self.choose_for(
                &other,
                moved_with(&other, old, new).into_iter().chain(beside).collect(),
            );
        }
        self.read_shaders()
    }

    /// What has changed since it was saved, of the files that the settings `now` still use.
    pub fn notes(&self, now: &Settings) -> Vec<String> {
        let (then, named) = (named_by(&self.settings), named_by(now));
        let is_of_the_model = |path| !then.contains(path) && now.model == self.settings.model;
        let hashes = self.hashes.iter().filter(|(it, _)| named.contains(it) || is_of_the_model(it));
        let changed = hashes.filter(|(path, hash)| path.is_file() && !hash::matches(hash, path));
        let changed = changed.map(|(path, _)| {
            let outcome = match self.embedded.contains_key(path) {
                true => "the embedded text is used",
                false => "the picture may differ",
            };
            format!("{} has changed since this view was saved, so {outcome}", path.display())
        });
        let stand_ins = self.stand_ins.iter().filter(|path| named.contains(path)).map(|path| {
            format!("{} is used in place of a missing file of that name", path.display())
        });
        changed.chain(stand_ins).collect()
    }

    /// The shader files whose text its maker had.
    pub fn own_shaders(&self) -> OwnShaders {
        let hashed = self.hashes.iter().filter(|(_, hash)| hash::is_of_own_text(hash));
        let hashed = hashed.filter(|(path, hash)| hash::matches(hash, path));
        let embedded = self.embedded.iter();
        let embedded = embedded.filter(|(path, text)| text_on_disk(path).as_ref() == Some(text));
        let mut own = OwnShaders::default();
        hashed.chain(embedded).for_each(|(path, _)| own.add(path));
        own
    }
}

/// Where `path` is if it went along when `old` moved to `new`.
fn moved_with(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    Some(new.parent()?.join(path.strip_prefix(old.parent()?).ok()?)).filter(|moved| moved.exists())
}
