//! Settings that are one of a few named values.

/// What panels, flags and files need to know of such a setting.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    /// Its name in files and on the command line.
    fn name(self) -> &'static str;

    /// One sentence that says what it does, or what to look for.
    fn about(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name() == name)
    }

    /// Its place in [`Self::ALL`], which is how shaders know it.
    fn index(self) -> i32 {
        Self::ALL.iter().take_while(|&&other| other != self).count() as i32
    }
}

/// Declares a [`Choice`] from lines of `Variant = "name": "about",`.
macro_rules! choice {
    ($(#[$meta:meta])* $kind:ident { $($variant:ident = $name:literal: $about:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $kind {
            $(#[doc = $about] #[serde(rename = $name)] $variant,)*
        }

        impl $crate::settings::Checked for $kind {
            fn choices_of(_: &str) -> Vec<&'static str> {
                vec![$($name),*]
            }

            #[cfg(test)]
            fn shape() -> $crate::settings::reference::Shape {
                $crate::settings::reference::Shape::Choice(vec![$([$name, $about]),*])
            }
        }

        impl $crate::settings::Choice for $kind {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }
        }
    };
}
pub(crate) use choice;
