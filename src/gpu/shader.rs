//! Shader variants, and the assembly of their text from the files in `shaders/`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A path in `shaders/`. Its `#include "path"` lines are expanded, each file once.
    File(&'static str),
    /// Text that is not in a file, without its `#version` line. It may include files too, and
    /// its uniforms need not all be given.
    Text(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// One variant of a program: its sources, and the macros that every stage is compiled with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    pub stages: Vec<(Stage, Source)>,
    pub defines: BTreeMap<&'static str, String>,
}

impl Shader {
    pub fn new(vertex: Source, fragment: Source) -> Self {
        let stages = vec![(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
        Self { stages, defines: BTreeMap::new() }
    }

    /// For [`Work::Fullscreen`](super::Work::Fullscreen).
    pub fn fullscreen(fragment: Source) -> Self {
        Self::new(Source::File("common/fullscreen.vert"), fragment)
    }

    pub fn compute(path: &'static str) -> Self {
        Self { stages: vec![(Stage::Compute, Source::File(path))], defines: BTreeMap::new() }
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

    /// The last stage's file.
    pub fn name(&self) -> &'static str {
        match self.stages.last() {
            Some((_, Source::File(path))) => path,
            _ => "the shader",
        }
    }

    /// Exactly what the driver is given for each stage.
    pub fn texts(&self) -> Vec<(Stage, String)> {
        let assemble = |source: &Source| {
            let mut text = String::from("#version 450 core\n");
            for (name, value) in &self.defines {
                let _ = writeln!(text, "{}", format!("#define {name} {value}").trim_end());
            }
            match source {
                Source::File(path) => {
                    expand(&format!("#include \"{path}\""), &mut text, &mut vec![])
                }
                Source::Text(body) => expand(body, &mut text, &mut vec![]),
            }
            text
        };
        self.stages.iter().map(|(stage, source)| (*stage, assemble(source))).collect()
    }
}

/// An include of a file that does not exist stays, for the compiler to refuse.
fn expand(body: &str, text: &mut String, seen: &mut Vec<&'static str>) {
    for line in body.lines() {
        let path = line.strip_prefix("#include \"").and_then(|rest| rest.strip_suffix('"'));
        match path.and_then(|path| FILES.get_file(path)?.contents_utf8()) {
            Some(included) if seen.contains(&included) => {}
            Some(included) => {
                seen.push(included);
                expand(included, text, seen);
            }
            None => text.extend([line, "\n"]),
        }
    }
}

#[cfg(test)]
impl super::Gpu {
    /// The files in `shaders/` that are in no program that this context has linked.
    pub fn unused_shader_files(&self) -> Vec<String> {
        let texts: Vec<_> = self.programs.borrow().keys().flat_map(Shader::texts).collect();
        let files = FILES.dirs().flat_map(|folder| folder.files());
        let is_used = |file: &&include_dir::File| {
            let comment = file.contents_utf8().and_then(|text| text.lines().next()).unwrap_or("");
            comment.starts_with("//") && texts.iter().any(|(_, text)| text.contains(comment))
        };
        files.filter(|file| !is_used(file)).map(|file| file.path().display().to_string()).collect()
    }
}
