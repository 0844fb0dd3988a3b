//! The tables of the settings file, and the check of every number in them.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// A number outside its range.
pub struct OutOfRange {
    /// Its dotted key, from the last part to the first.
    pub path: Vec<&'static str>,
    pub why: String,
}

/// A setting's value. A range holds for every number inside it.
pub trait Checked {
    fn check(&self, _range: Option<[f64; 2]>) -> Result<(), OutOfRange> {
        Ok(())
    }

    /// The dotted keys inside it, if it is a table.
    fn keys() -> Vec<String> {
        vec![]
    }

    /// The names that the setting at this dotted key can have, if it is a choice.
    fn choices_of(_key: &str) -> Vec<&'static str> {
        vec![]
    }

    #[cfg(test)]
    fn shape() -> super::reference::Shape {
        super::reference::Shape::Plain
    }
}

/// A field's name, and its type's [`Checked::keys`].
type Field = (&'static str, fn() -> Vec<String>);

/// Each field's name, and then the keys inside it.
pub fn dotted(fields: &[Field]) -> Vec<String> {
    let of_field = |&(name, inner): &Field| {
        [name.into()].into_iter().chain(inner().into_iter().map(move |key| format!("{name}.{key}")))
    };
    fields.iter().flat_map(of_field).collect()
}

impl Checked for bool {}
impl Checked for super::Change {}
impl Checked for String {}
impl Checked for PathBuf {}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Checked for $number {
            fn check(&self, range: Option<[f64; 2]>) -> Result<(), OutOfRange> {
                match range {
                    Some([low, high]) if !(low as Self..=high as Self).contains(self) => {
                        let why = format!("is {self}, but must be from {low} to {high}");
                        Err(OutOfRange { path: vec![], why })
                    }
                    _ => Ok(()),
                }
            }
        }
    )*};
}
numbers!(u8, u32, i32, f32);

macro_rules! holders {
    ($([$($parameters:tt)*] $holder:ty => $values:ident,)*) => {$(
        impl<T: Checked, $($parameters)*> Checked for $holder {
            fn check(&self, range: Option<[f64; 2]>) -> Result<(), OutOfRange> {
                self.$values().try_for_each(|value| value.check(range))
            }

            #[cfg(test)]
            fn shape() -> super::reference::Shape {
                T::shape()
            }
        }
    )*};
}
holders! {
    [] Option<T> => iter,
    [] Vec<T> => iter,
    [const N: usize] [T; N] => iter,
    [] BTreeMap<String, T> => values,
}

/// Declares a table of the settings file from lines of `key: Type = default,`, each optionally
/// followed by `=> RANGE`. This is the one place that a setting is declared, and its comments
/// become `docs/settings.md`.
macro_rules! section {
    ($(#[doc = $about:literal])* $kind:ident {
        $($(#[doc = $doc:literal])* $key:ident: $type:ty = $default:expr $(=> $range:expr)?,)*
    }) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $kind {
            $($(#[doc = $doc])* pub $key: $type,)*
        }

        impl Default for $kind {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::settings::Checked for $kind {
            fn check(&self, _: Option<[f64; 2]>) -> std::result::Result<(), $crate::settings::OutOfRange> {
                $(
                    let range = None$(.or(Some([*$range.start(), *$range.end()].map(f64::from))))?;
                    $crate::settings::Checked::check(&self.$key, range).map_err(|mut error| {
                        error.path.push(stringify!($key));
                        error
                    })?;
                )*
                Ok(())
            }

            fn keys() -> Vec<String> {
                $crate::settings::dotted(&[
                    $((stringify!($key), <$type as $crate::settings::Checked>::keys)),*
                ])
            }

            fn choices_of(key: &str) -> Vec<&'static str> {
                let (first, rest) = key.split_once('.').unwrap_or((key, ""));
                match first {
                    $(stringify!($key) => <$type as $crate::settings::Checked>::choices_of(rest),)*
                    _ => vec![],
                }
            }

            #[cfg(test)]
            fn shape() -> $crate::settings::reference::Shape {
                let defaults = Self::default();
                let keys = vec![$($crate::settings::reference::Key {
                    name: stringify!($key),
                    about: concat!($($doc),*).trim(),
                    default: serde_json::to_string(&defaults.$key).unwrap(),
                    range: None$(.or(Some([$range.start().to_string(), $range.end().to_string()])))?,
                    shape: <$type as $crate::settings::Checked>::shape(),
                }),*];
                $crate::settings::reference::Shape::Table(concat!($($about),*).trim(), keys)
            }
        }
    };
}
pub(crate) use section;
