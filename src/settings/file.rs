//! Settings as TOML: whole files, and single values by their keys.

use toml::{Table, Value};

use super::migration::{VERSION, migrate};
use super::{Key, Settings};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);

pub fn parse(text: &str) -> Result<Table, SettingsError> {
    // The parser would keep a carriage return in each line of a shader or a caption.
    let parsed = text.replace("\r\n", "\n").parse::<Table>();
    parsed.map_err(|error| SettingsError(error.to_string().trim_end().into()))
}

impl Settings {
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        Self::from_file(parse(text)?)
    }

    /// A key that is left out has its default, or in an older file the value that keeps its picture.
    pub fn from_file(mut table: Table) -> Result<Self, SettingsError> {
        match table.remove("version") {
            version @ (None | Some(Value::Integer(1..=VERSION))) => {
                migrate(&mut table, version.and_then(|version| version.as_integer()));
                Self::from_table(table)
            }
            Some(Value::Integer(other @ 1..)) => Err(SettingsError(format!(
                "these settings are of version {other}, and this samplescope reads up to version \
                 {VERSION}; a newer one may open them"
            ))),
            Some(other) => Err(SettingsError(format!(
                "`version` is {other}, but must be a number, such as {VERSION}"
            ))),
        }
    }

    /// Every key, so that the file means the same if a default ever changes.
    pub fn to_toml(&self) -> Result<String, SettingsError> {
        let body = toml::to_string(self).map_err(|error| SettingsError(error.to_string()))?;
        Ok(format!("version = {VERSION}\n{body}"))
    }

    /// Sets one key from text as a user types it: a TOML value, a bare word, `on` or `off`, or
    /// nothing at all for the default. On an error, nothing changes.
    pub fn set(&mut self, key: Key, text: &str) -> Result<(), SettingsError> {
        let typed = match text {
            "" => return self.set_value(key, None),
            "on" => Some(Value::Boolean(true)),
            "off" => Some(Value::Boolean(false)),
            _ => text.parse::<Value>().ok(),
        };
        let word = Some(Value::String(text.to_owned()));
        match typed {
            // `off` is also a choice's name, and `12` can be a file's.
            Some(value) => (self.set_value(key, Some(value)))
                .or_else(|error| self.set_value(key, word).map_err(|_| error)),
            None => self.set_value(key, word),
        }
    }

    #[cfg(test)]
    pub fn set_named(&mut self, name: &str, text: &str) -> Result<(), SettingsError> {
        self.set(Key::named(name)?, text)
    }

    /// Sets one key, or with `None` restores its default. On an error, nothing changes.
    pub fn set_value(&mut self, key: Key, value: Option<Value>) -> Result<(), SettingsError> {
        let mut root = self.to_table()?;
        let table = match key.table() {
            Some(table) => root[table.name()].as_table_mut().expect("it has keys inside it"),
            None => &mut root,
        };
        match value {
            Some(value) => drop(table.insert(key.short_name().into(), value)),
            None => drop(table.remove(key.short_name())),
        }
        *self = Self::from_table(root)?;
        Ok(())
    }

    /// Every key that has a value, in the file's order.
    pub fn entries(&self) -> Result<Vec<(Key, Value)>, SettingsError> {
        let flatten = |(key, value): (String, Value)| match value {
            Value::Table(table) => {
                table.into_iter().map(|(k, v)| (format!("{key}.{k}"), v)).collect()
            }
            value => vec![(key, value)],
        };
        let entries = self.to_table()?.into_iter().flat_map(flatten);
        entries.map(|(name, value)| Ok((Key::named(&name)?, value))).collect()
    }

    /// The entries that do not have their default value.
    pub fn changes(&self) -> Result<Vec<(Key, Value)>, SettingsError> {
        let defaults = Self::default().entries()?;
        Ok(self.entries()?.into_iter().filter(|entry| !defaults.contains(entry)).collect())
    }

    /// Through text, which keeps an `f32` as short as it was typed.
    fn to_table(&self) -> Result<Table, SettingsError> {
        let mut table: Table = self.to_toml()?.parse().expect("the TOML writer's own output");
        table.remove("version");
        Ok(table)
    }

    fn from_table(table: Table) -> Result<Self, SettingsError> {
        let settings: Self = table.try_into().map_err(|error| explain(&error))?;
        settings.validate().map(|()| settings)
    }
}

/// Serde says "unknown field `a`, expected one of `b`, `c`"; this adds which is nearest.
fn explain(error: &toml::de::Error) -> SettingsError {
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    let wrong = quoted.next().filter(|_| message.starts_with("unknown"));
    let nearest = wrong.and_then(|wrong| {
        quoted.max_by(|a, b| {
            strsim::jaro_winkler(wrong, a).total_cmp(&strsim::jaro_winkler(wrong, b))
        })
    });
    let whole =
        error.to_string().trim_end().replace('\n', " ").replace("unknown field", "unknown key");
    SettingsError(match nearest {
        Some(nearest) => format!("{whole}. Did you mean `{nearest}`?"),
        None => whole,
    })
}
