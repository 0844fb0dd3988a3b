//! Names of settings, and changes to them. The compiler checks those that the code writes, through
//! [`key!`] and [`change!`]; only what a user typed can be wrong.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::{Checked, Settings, SettingsError};

/// A setting, or a whole table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Key(&'static str);

/// `key!(raster.centroid)`, which must be a field of [`Settings`].
macro_rules! key {
    ($first:ident $(. $last:ident)?) => {
        $crate::settings::Key::of_field(
            concat!(stringify!($first) $(, ".", stringify!($last))?),
            std::mem::offset_of!($crate::settings::Settings, $first $(. $last)?),
        )
    };
}

/// A slice of [`key!`]s.
macro_rules! keys {
    ($($first:ident $(. $last:ident)?),* $(,)?) => {
        const { &[$($crate::settings::key!($first $(. $last)?)),*] as &[$crate::settings::Key] }
    };
}

/// `change!(raster.centroid = true)`. The value has the setting's own type.
macro_rules! change {
    ($first:ident $(. $last:ident)? = $value:expr) => {
        $crate::settings::Change::of_field(
            $crate::settings::key!($first $(. $last)?),
            |settings| &settings.$first $(. $last)?,
            $value,
        )
    };
}
pub(crate) use {change, key, keys};

impl Key {
    /// For [`key!`], which asks for the offset so that a misspelt field does not compile.
    pub const fn of_field(name: &'static str, _offset: usize) -> Self {
        Self(name)
    }

    /// From a dotted name that a user typed.
    pub fn named(name: &str) -> Result<Self, SettingsError> {
        static ALL: LazyLock<Vec<String>> = LazyLock::new(Settings::keys);
        if let Some(known) = ALL.iter().find(|known| *known == name) {
            return Ok(Self(known));
        }
        let likeness = |known: &&String| strsim::jaro_winkler(name, known);
        let nearest = ALL.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let nearest = nearest.expect("there are settings");
        Err(SettingsError(format!("unknown key `{name}`. Did you mean `{nearest}`?")))
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// Without its table.
    pub fn short_name(self) -> &'static str {
        self.0.rsplit_once('.').map_or(self.0, |(_, last)| last)
    }

    /// The table that it is in, if it is in one.
    pub fn table(self) -> Option<Self> {
        self.0.split_once('.').map(|(table, _)| Self(table))
    }

    /// Whether it is one of these, or in one of these tables.
    pub fn is_among(self, keys: &[Self]) -> bool {
        keys.iter().any(|&key| key == self || Some(key) == self.table())
    }

    /// The names that it can have, if it is a choice.
    pub fn choices(self) -> Vec<&'static str> {
        Settings::choices_of(self.0)
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

/// `KEY=VALUE`, as `--set` takes it. In a grid's axis or a sweep, the value is a list or a range.
///
/// A user's is kept as it was typed, and refused only when it is used, so that a file with a mistake
/// in a comparison that is switched off still opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Change(String);

impl Change {
    /// For [`change!`], which gives the field so that the value must have its type.
    pub fn of_field<T: Serialize>(key: Key, _field: fn(&Settings) -> &T, value: T) -> Self {
        // Only `None` has no TOML, and an empty value restores that default.
        Value::try_from(value).map_or_else(|_| Self::new(key, ""), |value| Self::to(key, &value))
    }

    pub fn to(key: Key, value: &Value) -> Self {
        match value {
            Value::String(word) => Self::new(key, word),
            other => Self::new(key, other),
        }
    }

    /// `text` is as [`Settings::set`] takes it.
    pub fn new(key: Key, text: impl Display) -> Self {
        Self(format!("{key}={text}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For a POSIX shell.
    pub fn as_flag(&self) -> String {
        let is_plain = self.0.chars().all(|c| c.is_ascii_alphanumeric() || "._-=,".contains(c));
        let quoted = shlex::try_quote(&self.0).ok().filter(|_| !is_plain);
        format!("--set {}", quoted.as_deref().unwrap_or(&self.0))
    }

    /// Its key, and its value's text.
    pub fn parts(&self) -> Result<(Key, &str), SettingsError> {
        let (name, text) = split_assignment(&self.0)?;
        Ok((Key::named(name)?, text))
    }

    pub fn key(&self) -> Option<Key> {
        self.parts().ok().map(|(key, _)| key)
    }

    /// On an error, nothing changes.
    pub fn apply(&self, settings: &mut Settings) -> Result<(), SettingsError> {
        self.parts().and_then(|(key, text)| settings.set(key, text))
    }
}

/// What a user typed.
impl From<String> for Change {
    fn from(typed: String) -> Self {
        Self(typed)
    }
}

impl Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The two halves of `KEY=VALUE`, for a key that may be of an older version.
pub(super) fn split_assignment(text: &str) -> Result<(&str, &str), SettingsError> {
    let halves = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
    halves.ok_or_else(|| SettingsError("expected KEY=VALUE, such as coverage.show=mask".into()))
}

/// At each comma that is outside brackets and quotes.
pub fn split_list(text: &str) -> Vec<String> {
    let (mut depth, mut quoted) = (0, false);
    let values = text.split(|letter| {
        quoted ^= letter == '"';
        depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
        letter == ',' && depth == 0 && !quoted
    });
    values.map(|value| value.trim().to_owned()).collect()
}
