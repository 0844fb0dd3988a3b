//! Writes the file's types as the JSON that serde reads in the lab.

use std::fmt::Write;

pub trait Json {
    fn write(&self, out: &mut String);

    fn json(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

macro_rules! displayed {
    ($($kind:ty)*) => {$(
        impl Json for $kind {
            fn write(&self, out: &mut String) {
                let _ = write!(out, "{self}");
            }
        }
    )*};
}
displayed!(bool u8 u32 i32);

/// JSON has no NaN and no infinity.
impl Json for f32 {
    fn write(&self, out: &mut String) {
        let finite = if self.is_nan() { 0.0 } else { self.clamp(Self::MIN, Self::MAX) };
        let _ = write!(out, "{:?}", f64::from(finite));
    }
}

impl Json for String {
    fn write(&self, out: &mut String) {
        out.push('"');
        for letter in self.chars() {
            match letter {
                '"' | '\\' => out.extend(['\\', letter]),
                '\n' => out.push_str("\\n"),
                ..' ' => out.push_str(&format!("\\u{:04x}", u32::from(letter))),
                _ => out.push(letter),
            }
        }
        out.push('"');
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            out.extend((index > 0).then_some(','));
            item.write(out);
        }
        out.push(']');
    }
}

impl<T: Json, const N: usize> Json for [T; N] {
    fn write(&self, out: &mut String) {
        self[..].write(out);
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, out: &mut String) {
        self[..].write(out);
    }
}

pub fn object(out: &mut String, fields: &[(&str, &dyn Json)]) {
    out.push('{');
    for (index, (name, value)) in fields.iter().enumerate() {
        out.extend([if index > 0 { ",\"" } else { "\"" }, name, "\":"]);
        value.write(out);
    }
    out.push('}');
}

macro_rules! record {
    ($($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$about:meta])* pub $field:ident: $kind:ty,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $(pub $field: $kind,)* }

        impl $crate::json::Json for $name {
            fn write(&self, out: &mut String) {
                $crate::json::object(out, &[$((stringify!($field), &self.$field)),*]);
            }
        }
    )*};
}
pub(crate) use record;

macro_rules! variants {
    ($($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$about:meta])* $variant:ident $(($kind:ty))?,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name { $($variant $(($kind))?,)* }

        impl $crate::json::Json for $name {
            fn write(&self, out: &mut String) {
                $($crate::json::variants!(@write self out $variant $($kind)?);)*
            }
        }
    )*};
    (@write $self:ident $out:ident $variant:ident) => {
        if let Self::$variant = $self {
            $out.push_str(concat!('"', stringify!($variant), '"'));
        }
    };
    (@write $self:ident $out:ident $variant:ident $kind:ty) => {
        if let Self::$variant(value) = $self {
            $crate::json::object($out, &[(stringify!($variant), value)]);
        }
    };
}
pub(crate) use variants;

macro_rules! choice {
    ($(#[$meta:meta])* $kind:ident { $($variant:ident = $name:literal: $about:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($variant,)* }

        impl $crate::json::Json for $kind {
            fn write(&self, out: &mut String) {
                out.push_str(match self { $(Self::$variant => concat!('"', $name, '"'),)* });
            }
        }
    };
}
pub(crate) use choice;
