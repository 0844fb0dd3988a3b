//! Shader variants, and the assembly of their text from the files in `shaders/`.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::rc::{Rc, Weak};

use include_dir::{Dir, include_dir};

use crate::glsl::{self, File, Host, Lines, tidy};

const VERSION: &str = "#version 450 core\n";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A path in `shaders/`. Its `#include "path"` lines are expanded, each file once.
    /// Its conditionals are settled before the driver sees it, so they cannot ask for `GL_` macros.
    File(&'static str),
    /// Text that is not in a file, without its `#version` line. It may include files too, and
    /// its uniforms need not all be given.
    Text(Rc<str>),
    /// As `Text`, for a stage of a captured program. Its samplers need not all be given either.
    Foreign(Rc<Foreign>),
}

/// The text of a captured program's stage. Thousands of draws look their program up by it, so it is
/// hashed only once.
#[derive(Debug)]
pub struct Foreign {
    /// What follows `#version`.
    version: &'static str,
    text: Rc<str>,
    hash: u64,
    /// Alive while the captured frame is open, which keeps its programs in the cache.
    owner: Weak<()>,
}

impl Foreign {
    pub fn source(version: &'static str, text: String, owner: &Rc<()>) -> Source {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&text);
        let owner = Rc::downgrade(owner);
        Source::Foreign(Rc::new(Self { version, text: text.into(), hash, owner }))
    }
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        (self.version, &self.text) == (other.version, &other.text)
            && self.owner.ptr_eq(&other.owner)
    }
}

impl Eq for Foreign {}

impl Hash for Foreign {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    Vertex,
    Fragment,
    Compute,
}

/// One variant of a program: its sources, and the macros that every stage is compiled with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    pub stages: Vec<(ShaderStage, Source)>,
    pub defines: BTreeMap<&'static str, String>,
}

impl Shader {
    pub fn new(vertex: Source, fragment: Source) -> Self {
        let stages = vec![(ShaderStage::Vertex, vertex), (ShaderStage::Fragment, fragment)];
        Self { stages, defines: BTreeMap::new() }
    }

    /// For `Work::Fullscreen`.
    pub fn fullscreen(fragment: Source) -> Self {
        Self::new(Source::File("common/fullscreen.vert"), fragment)
    }

    pub fn compute(path: &'static str) -> Self {
        Self { stages: vec![(ShaderStage::Compute, Source::File(path))], defines: BTreeMap::new() }
    }

    pub fn define(mut self, name: &'static str, value: impl ToString) -> Self {
        self.defines.insert(name, value.to_string());
        self
    }

    /// Defines `name` for `#ifdef`.
    pub fn flag(self, name: &'static str) -> Self {
        self.define(name, "")
    }

    pub fn flag_if(self, name: &'static str, on: bool) -> Self {
        if on { self.flag(name) } else { self }
    }

    pub(super) fn is_foreign(&self) -> bool {
        matches!(self.stages.last(), Some((_, Source::Foreign(_))))
    }

    /// Whether it belongs to a captured frame that is still open.
    pub(super) fn is_wanted(&self) -> bool {
        matches!(self.stages.first(), Some((_, Source::Foreign(own))) if own.owner.strong_count() > 0)
    }

    /// The last stage's file.
    pub fn name(&self) -> &'static str {
        match self.stages.last() {
            Some((_, Source::File(path))) => path,
            _ => "the shader",
        }
    }

    /// Exactly what the driver is given for each stage: one text that stands alone, with includes
    /// and conditionals resolved, and comments kept.
    pub fn texts(&self) -> Vec<(ShaderStage, String)> {
        let text = |source| self.resolve(source, &mut Embedded::default());
        self.stages.iter().map(|(stage, source)| (*stage, text(source))).collect()
    }

    /// For a person to take away: see [`tidy`]. Text that is not the lab's is given as it is.
    pub fn tidy_texts(&self) -> Vec<(ShaderStage, String)> {
        let text = |source: &Source| match source {
            Source::Text(_) | Source::Foreign(_) => self.resolve(source, &mut Embedded::default()),
            Source::File(_) => {
                // This macro only works round one driver's fault, so the reader's copy goes without it.
                let mut plain = self.clone();
                plain.defines.remove("SKIPS_EMPTY_BLOCKS");
                let marked =
                    plain.resolve(source, &mut Embedded { marked: true, ..Embedded::default() });
                format!("{VERSION}{}", tidy::tidy(&marked[VERSION.len()..]))
            }
        };
        self.stages.iter().map(|(stage, source)| (*stage, text(source))).collect()
    }

    /// A fault becomes an `#error`, for the compiler to report.
    fn resolve(&self, source: &Source, files: &mut Embedded) -> String {
        let defines: Vec<_> =
            self.defines.iter().map(|(name, value)| format!("{name} {value}")).collect();
        let (text, lines) = match source {
            Source::File(path) => (format!("#include \"{path}\"").into(), Lines::Resolved),
            Source::Text(text) => (text.clone(), Lines::Kept),
            Source::Foreign(own) => (own.text.clone(), Lines::Kept),
        };
        let version = match source {
            Source::Foreign(own) => format!("#version {}\n", own.version),
            _ => VERSION.into(),
        };
        let file = File { name: "the shader".into(), text };
        let body = glsl::resolve(&file, &defines, lines, files);
        format!("{version}{}", body.unwrap_or_else(|fault| format!("#error {fault}\n")))
    }
}

/// The files in `shaders/`, and which of them were asked for.
#[derive(Default)]
struct Embedded {
    asked: BTreeSet<String>,
    /// Whether each is given between the marks that [`tidy`] expects.
    marked: bool,
}

impl Host for Embedded {
    const INCLUDES_ONCE: bool = true;

    fn include(&mut self, name: &str, _: &str) -> Result<File, String> {
        let text = FILES.get_file(name).and_then(|file| file.contents_utf8());
        let text = text.ok_or(format!("there is no {name}"))?;
        self.asked.insert(name.into());
        let text = match self.marked {
            true => format!("{}{name}\n{text}{}\n", tidy::BEGIN, tidy::END).into(),
            false => text.into(),
        };
        Ok(File { name: name.into(), text })
    }
}

/// The files in `shaders/` that are in none of these.
#[cfg(test)]
pub fn unused_files<'a>(shaders: impl Iterator<Item = &'a Shader>) -> Vec<String> {
    let mut used = Embedded::default();
    for shader in shaders {
        shader.stages.iter().for_each(|(_, source)| drop(shader.resolve(source, &mut used)));
    }
    let files = FILES.dirs().flat_map(|folder| folder.files());
    let names = files.map(|file| file.path().display().to_string());
    names.filter(|name| !used.asked.contains(name)).collect()
}
