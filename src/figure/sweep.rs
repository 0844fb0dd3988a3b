//! An animation's frames: the same settings, with one key taken through a range or a list.

use std::str::FromStr;

use super::frames::describe;
use super::grid::varied;
use crate::settings::{DEFAULT_SIZE, Key, Settings, SettingsError, Style, keys, split_list};

pub const MAX_FRAMES: u32 = 1000;
/// The frames are held in memory until the file is written.
pub(super) const MAX_BYTES: u64 = 4 << 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    key: Key,
    values: Values,
}

#[derive(Clone, Debug, PartialEq)]
enum Values {
    /// `FROM..TO` stops one step short, so that a whole turn loops evenly; `FROM..=TO` arrives.
    Range {
        from: f64,
        to: f64,
        arrives: bool,
    },
    List(Vec<String>),
}

impl FromStr for Sweep {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        let refused = || {
            SettingsError(
                "a sweep is KEY=FROM..TO or KEY=A,B, such as camera.yaw=0..360 or samples=1,4"
                    .into(),
            )
        };
        let (key, values) = text.split_once('=').ok_or_else(refused)?;
        let (key, values) = (Key::named(key.trim())?, values.trim());
        if key.is_among(keys![scene, model, size, import]) {
            return Err(SettingsError(
                "an animation has one scene and one size; --grid can vary the scene".into(),
            ));
        }
        let number = |text: &str| text.trim().parse().map_err(|_| refused());
        let values = match values.split_once("..").filter(|_| !values.contains(',')) {
            Some((from, to)) => Values::Range {
                from: number(from)?,
                to: number(to.trim_start_matches('='))?,
                arrives: to.starts_with('='),
            },
            None if values.contains(',') => Values::List(split_list(values)),
            None => return Err(refused()),
        };
        Ok(Self { key, values })
    }
}

impl Sweep {
    pub fn key(&self) -> Key {
        self.key
    }

    /// Whether its values are listed, and so are each worth a long look.
    pub fn is_list(&self) -> bool {
        matches!(self.values, Values::List(_))
    }

    /// `count` steps of a range, or one frame for each value of a list.
    pub fn frames(&self, settings: &Settings, count: u32) -> Result<Vec<Settings>, SettingsError> {
        if settings.figure.grid.iter().any(|axis| axis.key() == Some(self.key)) {
            return Err(SettingsError(format!(
                "`{}` is in the grid, so it cannot be swept",
                self.key
            )));
        }
        let with = |text: &str| -> Result<_, SettingsError> {
            let mut frame = varied(settings, self.key, text)?;
            let value = describe(self.key, &frame);
            for text in [&mut frame.figure.title, &mut frame.figure.caption] {
                *text = text.replace("{value}", &value);
            }
            Ok(frame)
        };
        match &self.values {
            Values::List(values) => {
                check_length(settings, values.len() as u32)?;
                values.iter().map(|value| with(value)).collect()
            }
            &Values::Range { from, to, arrives } => {
                check_length(settings, count)?;
                let steps = f64::from(count - u32::from(arrives));
                let frame = |k: u32| {
                    let value = from + (to - from) * f64::from(k) / steps;
                    // The key may take only whole numbers.
                    with(&format!("{value:?}")).or_else(|_| with(&value.round().to_string()))
                };
                (0..count).map(frame).collect()
            }
        }
    }
}

fn check_length(settings: &Settings, count: u32) -> Result<(), SettingsError> {
    if !(2..=MAX_FRAMES).contains(&count) {
        return Err(SettingsError(format!(
            "an animation has 2 to {MAX_FRAMES} frames, not {count}"
        )));
    }
    let [width, height] = settings.size.unwrap_or(DEFAULT_SIZE).map(u64::from);
    // A figure's inset and text take about as much room again as its picture.
    let growth = match settings.figure.style {
        Style::Bare => 1,
        Style::Figure | Style::Window => 2 * settings.figure.scale.pow(2),
    };
    if (width * height).saturating_mul(4 * u64::from(growth * count)) > MAX_BYTES {
        return Err(SettingsError(format!(
            "{count} frames of this size would take over {} GiB; use fewer, or a smaller size",
            MAX_BYTES >> 30
        )));
    }
    Ok(())
}
