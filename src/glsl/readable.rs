//! A variant as one text that a person can read and a driver can compile.

use std::collections::HashSet;

use super::lex::{Line, words};
use super::preprocess::{Fate, File, Host, Walk};

/// Whether the first file's own conditionals and unused macros are removed, as those of its includes are.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    Resolved,
    /// They stay as they are, up to its first `#include`, and so keep their numbers.
    Kept,
}

struct KeptLine {
    text: String,
    code: String,
    fate: Fate,
    kept: bool,
}

/// `file` with its includes in place and only the live branches of its conditionals. Comments and
/// macros stay as they were written. The macros that nothing uses are left out, of `defines` too.
pub fn resolve(
    file: &File,
    defines: &[String],
    lines: Lines,
    host: &mut impl Host,
) -> Result<String, String> {
    let given = |define: &String| KeptLine {
        text: format!("#define {define}").trim_end().into(),
        code: define.clone(),
        fate: Fate::Defines(words(define).next().unwrap_or("").into()),
        kept: false,
    };
    let mut pieces: Vec<_> = defines.iter().map(given).collect();
    let mut listen = |line: &Line, depth, fate| {
        let kept = depth == 0 && lines == Lines::Kept;
        pieces.push(match fate {
            Fate::Dropped if !kept => return,
            Fate::Included => KeptLine { text: "".into(), code: "".into(), fate: Fate::Code, kept },
            fate => {
                let fate = if kept { Fate::Code } else { fate };
                KeptLine { text: line.raw.into(), code: line.code.clone(), fate, kept }
            }
        });
    };
    Walk::new(host, Some(&mut listen)).run(file, defines)?;

    let used = used_words(&pieces);
    let mut text = String::new();
    for piece in &pieces {
        let wanted = match &piece.fate {
            Fate::Defines(name) => used.contains(&**name),
            _ => piece.kept || !(piece.text.is_empty() && text.ends_with("\n\n")),
        };
        if wanted {
            text.extend([&piece.text, "\n"]);
        }
    }
    Ok(text)
}

/// The words of the code, and of the macros that it reaches.
fn used_words(pieces: &[KeptLine]) -> HashSet<&str> {
    // Pasting can spell any macro's name.
    let pastes = pieces.iter().any(|piece| piece.code.contains("##"));
    let (mut used, mut left) = (HashSet::new(), pieces.iter().collect::<Vec<_>>());
    loop {
        let is_reached = |piece: &mut &KeptLine| match &piece.fate {
            Fate::Defines(name) => pastes || used.contains(&**name),
            _ => true,
        };
        let reached: Vec<_> = left.extract_if(.., is_reached).collect();
        if reached.is_empty() {
            return used;
        }
        used.extend(reached.into_iter().flat_map(|piece| words(&piece.code)));
    }
}
