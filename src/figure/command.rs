//! "Copy command": the shell line that renders a picture again.

use std::path::Path;

use toml::Value;

use crate::files;
use crate::settings::{Key, Settings, key};

/// Well inside what any shell takes, and about as much as anyone would paste.
const LONGEST_LINE: usize = 2000;

/// The settings that have a flag of their own.
const FLAGS: [(Key, &str); 8] = [
    (key!(scene), "--scene"),
    (key!(view), "--view"),
    (key!(samples), "--samples"),
    (key!(post_depth), "--post-depth"),
    (key!(stencil_export), "--stencil-export"),
    (key!(lights), "--lights"),
    (key!(deferred.lighting), "--lighting"),
    (key!(transparency.method), "--oit"),
];

/// How arguments are quoted.
#[derive(Clone, Copy)]
pub(super) enum Shell {
    Posix,
    /// What both cmd and PowerShell read alike.
    Windows,
}

const THIS_SHELL: Shell = if cfg!(windows) { Shell::Windows } else { Shell::Posix };

/// `None` where flags cannot say it all: save the settings, and use [`command_line_for`].
pub fn command_line(settings: &Settings) -> Option<String> {
    THIS_SHELL.line(&arguments(settings)?).filter(|line| line.len() <= LONGEST_LINE)
}

/// The line that renders a saved file.
pub fn command_line_for(file: &Path) -> String {
    let name = files::from_home(file).to_string_lossy().into_owned();
    // PowerShell's own quotes hold any name.
    let otherwise = || format!("samplescope render '{}'", name.replace('\'', "''"));
    THIS_SHELL.line(std::slice::from_ref(&name)).unwrap_or_else(otherwise)
}

pub(super) fn arguments(settings: &Settings) -> Option<Vec<String>> {
    let mut settings = files::with_paths_from_home(&files::by_name(settings)?);
    if !settings.stencil.strokes.is_empty() {
        return None;
    }
    let mut words = vec![];
    if let Some(model) = settings.model.take() {
        words.push(model.to_str()?.to_owned());
        settings.scene = Settings::default().scene;
    }
    if let Some([width, height]) = settings.size.take() {
        words.extend(["--size".into(), format!("{width}x{height}")]);
    }
    for (key, value) in settings.changes().ok()? {
        let text = as_typed(&value);
        words.extend(match FLAGS.iter().find(|flag| flag.0 == key) {
            Some((_, flag)) => [flag.to_string(), text],
            None => ["--set".into(), format!("{key}={text}")],
        });
    }
    Some(words)
}

/// A string goes without TOML's quotes, unless it would then be read as something else.
fn as_typed(value: &Value) -> String {
    match value {
        Value::Boolean(on) => if *on { "on" } else { "off" }.into(),
        Value::String(text)
            if !text.is_empty() && text.trim() == text && text.parse::<Value>().is_err() =>
        {
            text.clone()
        }
        other => other.to_string(),
    }
}

impl Shell {
    /// `None` if a word cannot be quoted safely on one line.
    pub(super) fn line(self, words: &[String]) -> Option<String> {
        let quoted = words.iter().map(|word| self.quote(word)).collect::<Option<Vec<_>>>()?;
        Some(format!("samplescope render {}", quoted.join(" ")).trim_end().to_owned())
    }

    fn quote(self, word: &str) -> Option<String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_./=:".contains(c);
        match self {
            _ if word.chars().any(char::is_control) => None,
            _ if word.chars().all(plain) => Some(word.to_owned()),
            Self::Posix => shlex::try_quote(word).ok().map(Into::into),
            // These keep a meaning inside double quotes, in one shell or the other.
            Self::Windows if word.contains(['"', '%', '!', '$', '`', '“', '”', '„']) => None,
            Self::Windows => (!word.ends_with('\\')).then(|| format!("\"{word}\"")),
        }
    }
}
