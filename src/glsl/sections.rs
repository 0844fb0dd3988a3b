//! Files that hold more than one stage, or GLSL inside something else.

use super::lex::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserStage {
    Vertex,
    Fragment,
}

impl UserStage {
    /// Whether a marker or a macro names this stage: `FRAGMENT_SHADER`, `pixel`, `COMPILING_FS`.
    pub fn is_named_by(self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let own: &[&str] = match self {
            Self::Vertex => &["vertex", "vert", "vs", "vertexshader"],
            Self::Fragment => &["fragment", "frag", "fs", "ps", "pixel", "fragmentshader"],
        };
        let idle = ["", "shader", "stage", "compiling", "compile", "type", "is", "program", "gl"];
        let mut parts = name.split(['_', ' ']).filter(|word| !idle.contains(word));
        parts.next().is_some_and(|word| own.contains(&word)) && parts.next().is_none()
    }
}

/// What a line starts, if it is a marker: piglit's `[fragment shader]`, or an engine's
/// `#type fragment`, `#shader fragment`, `#pragma stage : frag` or `-- Fragment`.
fn marker(line: &str, piglit: bool) -> Option<&str> {
    let line = line.trim();
    if piglit {
        let name = line.strip_prefix('[')?.strip_suffix(']')?;
        return name.starts_with(char::is_alphabetic).then_some(name);
    }
    if let Some(name) = line.strip_prefix("-- ") {
        return name.chars().all(|c| c.is_alphanumeric() || c == '.').then_some(name);
    }
    let starts = ["#type ", "#shader ", "#stage ", "#pragma stage"];
    let name = starts.iter().find_map(|start| line.strip_prefix(start))?;
    Some(name.trim_start_matches([' ', ':', '\t']))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

fn is_piglit(text: &str) -> bool {
    lines(text).any(|line| ["[require]", "[fragment shader]"].contains(&line.trim()))
}

/// One stage of a file that marks its stages, with the other lines left empty, so that all keep
/// their numbers. None if the file has no such mark for the stage.
pub fn section(text: &str, role: UserStage) -> Option<String> {
    let piglit = is_piglit(text);
    let (mut kept, mut inside, mut found) = (String::new(), !piglit, false);
    for line in lines(text) {
        if let Some(name) = marker(line, piglit) {
            inside = role.is_named_by(name);
            found |= inside;
        } else if inside {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    found.then_some(kept)
}

/// The stages that a file marks, besides the two that can be run.
pub fn other_stages(text: &str) -> Vec<&str> {
    let piglit = is_piglit(text);
    let is_other =
        |name: &&str| ["geom", "tess", "comp"].iter().any(|n| name.to_lowercase().starts_with(n));
    lines(text).filter_map(|line| marker(line, piglit)).filter(is_other).collect()
}

/// The names and values that a piglit test sets before it first draws.
pub fn piglit_uniforms(text: &str) -> Vec<(String, String)> {
    let test = lines(text).map(str::trim).skip_while(|line| *line != "[test]");
    let setting = |line: &str| {
        let line = line.split('#').next()?;
        let mut words = line.strip_prefix("uniform ")?.split_whitespace().skip(1);
        Some((words.next()?.to_owned(), words.collect::<Vec<_>>().join(",")))
    };
    test.take_while(|line| !line.starts_with("draw")).filter_map(setting).collect()
}

/// The inside of a C++ raw string that makes up the file, or else all of it.
pub fn unquoted(text: &str) -> String {
    let inside = || {
        let (before, rest) =
            text.split_once("R\"").filter(|(code, _)| words(code).all(|word| word != "main"))?;
        let (delimiter, rest) = rest.split_once('(')?;
        let (body, _) = rest.split_once(&format!("){delimiter}\""))?;
        Some("\n".repeat(before.matches('\n').count()) + body)
    };
    inside().unwrap_or_else(|| text.into())
}
