//! The programs that draw a captured draw again: one paints, and one records.

use std::rc::Rc;

use super::layout::Layout;
use super::stage::{Rewrite, Stage, translate};
use crate::capture::frame::Shader as StoredShader;
use crate::glsl::{self, Expanded, File, Host, LOOP_PRELUDE, LineMap, Loops, Version, extensions};
use crate::gpu::{Caps, Compare, Foreign, Gpu, GpuError, Shader};
use crate::settings::{Included, UserShader};

const DESKTOP: &str = "450 core";

/// For a draw whose own shader cannot be had.
const GREY: &str = "out vec4 color; void main() { color = vec4(0.5, 0.5, 0.5, 1.0); }";

pub struct Program {
    pub painting: Shader,
    pub recording: Shader,
    pub stage: Stage,
    pub layout: Layout,
    /// Whether it needs the inputs of a loop budget.
    pub is_guarded: bool,
    pub writes_buffers: bool,
}

/// Whose fragment shader a program has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Text {
    Stored,
    Grey,
    /// The user's edit, with its tokens joined.
    Edited(Rc<str>),
}

#[derive(Clone)]
pub struct Edit {
    pub expanded: Expanded,
    pub text: Text,
}

struct Surroundings<'a> {
    includes: &'a [Included],
    caps: &'a Caps,
}

impl Host for Surroundings<'_> {
    fn include(&mut self, name: &str, _: &str) -> Result<File, String> {
        let known = self.includes.iter().find(|known| known.names.iter().any(|own| own == name));
        let known = known.ok_or_else(|| format!("the include \"{name}\" was not found"))?;
        Ok(File { name: known.file.display().to_string(), text: known.text.as_str().into() })
    }

    fn has_extension(&self, name: &str, version: Option<Version>) -> bool {
        extensions::is_defined(name, version, &self.caps.advertised)
    }
}

impl Edit {
    /// The fragment shader that the settings hold, if they hold one.
    pub fn of(own: &UserShader, caps: &Caps) -> Result<Option<Self>, String> {
        own.check_read().map_err(|error| error.0)?;
        let Some(source) = &own.source else { return Ok(None) };
        let name = own.file.as_ref().map_or("the shader".into(), |file| file.display().to_string());
        let defines: Vec<_> = own.macros().collect();
        let host = &mut Surroundings { includes: &own.includes, caps };
        let expanded = glsl::expand(&File { name, text: source.as_str().into() }, &defines, host)?;
        let words: Vec<_> = expanded.tokens.iter().map(|token| &*token.text).collect();
        Ok(Some(Self { text: Text::Edited(words.join(" ").into()), expanded }))
    }
}

/// All that a program is made from.
pub struct Recipe<'a> {
    pub stored: &'a StoredShader,
    pub name: String,
    pub text: &'a Text,
    pub edit: Option<&'a Edit>,
    pub alpha_test: Option<Compare>,
    pub rewrite: &'a Rewrite,
}

impl Recipe<'_> {
    fn texts(&self, caps: &Caps) -> Result<Vec<Expanded>, String> {
        let expand = |text: &str| {
            let file = File { name: self.name.clone(), text: text.into() };
            glsl::expand(&file, &[], &mut Surroundings { includes: &[], caps })
        };
        // Without a version, the oldest one is meant, and macros such as GL_ES must say so.
        let versioned = |text: &String| match expand(text) {
            Ok(own) if own.version.is_some() => Ok(own),
            _ => expand(&format!(
                "#version {}\n#line 1\n{text}",
                if self.stored.es { 100 } else { 110 }
            )),
        };
        match (self.text, self.edit) {
            (Text::Edited(_), Some(edit)) => Ok(vec![edit.expanded.clone()]),
            (Text::Grey, _) => Ok(vec![expand(GREY)?]),
            _ if self.stored.sources.is_empty() => Ok(vec![expand("void main() {}")?]),
            _ => self.stored.sources.iter().map(versioned).collect(),
        }
    }

    /// The programs stay linked while `owner` lives.
    pub fn build(
        &self,
        gpu: &Gpu,
        caps: &Caps,
        loops: &mut Loops,
        owner: &Rc<()>,
    ) -> Result<Program, String> {
        let (layout, texts) = (Layout::of(self.stored)?, self.texts(caps)?);
        let mut stage_of = |keeps_precision| -> Result<_, String> {
            let mut unit = translate(&texts, caps, keeps_precision)?;
            let prelude =
                if loops.guard(&mut unit.declarations, &unit.files) { LOOP_PRELUDE } else { "" };
            Ok((Stage::new(unit, &self.stored.outputs, self.alpha_test, self.rewrite), prelude))
        };
        let (stage, prelude) = stage_of(false)?;
        if let (Text::Edited(_), Some(name)) = (self.text, stage.missing_input(&layout)) {
            return Err(format!("its vertices were captured without `{name}`"));
        }
        let mut lines = LineMap::default();
        let vertex = Foreign::source(DESKTOP, stage.vertex(&layout, &mut lines), owner);
        let with =
            |fragment| Shader::new(vertex.clone(), Foreign::source(DESKTOP, fragment, owner));
        let recording = with(stage.recording(prelude, &layout, &mut lines));

        // A driver may work `mediump` out in 16 bits, but only in a shader that is compiled as ES.
        let mut as_es = None;
        if texts.iter().any(|text| text.version.is_some_and(|version| version.es)) {
            let has_32 = caps.advertised.contains("GL_ARB_ES3_2_compatibility");
            let source =
                |text| Foreign::source(if has_32 { "320 es" } else { "310 es" }, text, owner);
            let (es, prelude) = stage_of(true)?;
            let (vertex, fragment) =
                (es.vertex(&layout, &mut lines), es.painting(prelude, &mut lines));
            as_es = Some(Shader::new(source(vertex), source(fragment)));
        }
        let painting = (as_es.filter(|shader| gpu.compile(shader).is_ok()))
            .unwrap_or_else(|| with(stage.painting(prelude, &mut lines)));
        gpu.compile(&painting).map_err(|error| match error {
            GpuError::Compile { log, .. } => lines.explain(&log),
            other => other.to_string(),
        })?;
        Ok(Program {
            writes_buffers: stage.unit.may_write_buffers(),
            painting,
            recording,
            stage,
            layout,
            is_guarded: !prelude.is_empty(),
        })
    }
}
