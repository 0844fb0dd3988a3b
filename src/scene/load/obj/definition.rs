//! The statements of an MTL file.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec3};

use super::statements::Statement;
use crate::scene::Wrap;
use crate::scene::load::images::{Channel, Reading};
use crate::scene::load::numbers::finite;
use crate::scene::load::{LoadLog, Outcome, excerpt, files};

/// One `newmtl` block.
#[derive(Clone, Default)]
pub struct MtlDefinition {
    pub diffuse: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: f32,
    pub dissolve: Option<f32>,
    pub transparency: f32,
    pub diffuse_map: Option<Map>,
    pub alpha_map: Option<Map>,
    pub emissive_map: Option<Map>,
    /// It may turn out to be a height map.
    pub normal_map: Option<Map>,
}

#[derive(Clone)]
pub struct Map {
    pub name: String,
    pub path: Outcome<PathBuf>,
    pub transform: Affine2,
    pub wrap: Wrap,
    /// The `-bm` option.
    pub strength: f32,
    pub reading: Reading,
}

impl MtlDefinition {
    pub fn set(&mut self, statement: &Statement, file: &Path, report: &mut LoadLog) -> Outcome {
        let number = || statement.numbers(1).map(|([value], _)| finite(value));
        let color = || {
            let (rgb, count) = statement.numbers::<3>(1)?;
            Outcome::Ok(if count < 3 {
                Vec3::splat(finite(rgb[0]))
            } else {
                rgb.map(finite).into()
            })
        };
        let mut map = || Map::parse(statement.rest(), file, report);
        match statement.keyword().to_ascii_lowercase().as_str() {
            "kd" => self.diffuse = Some(color()?),
            "ke" => self.emissive = Some(color()?),
            "ns" => self.shininess = Some(number()?),
            "pr" => self.roughness = Some(number()?),
            "pm" => self.metallic = number()?,
            "d" => self.dissolve = Some(number()?),
            "tr" => self.transparency = number()?,
            "map_kd" => self.diffuse_map = map(),
            "map_d" => self.alpha_map = map(),
            "map_ke" => self.emissive_map = map(),
            "norm" | "map_kn" => self.normal_map = map(),
            "bump" | "map_bump" => self.normal_map = self.normal_map.take().or_else(map),
            "disp" => report.leave_out("height maps"),
            "map_ks" | "map_ns" | "map_pr" | "map_pm" | "refl" => report.leave_out("specular maps"),
            // Nearly always the colour map over again.
            "map_ka" => {}
            other if other.starts_with("map_") || other == "decal" => {
                report.leave_out(&format!("{:?} maps", excerpt(statement.keyword())));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// Reads options such as `-s 2 2`, and then a file name that may hold spaces.
    fn parse(mut rest: &str, file: &Path, report: &mut LoadLog) -> Option<Self> {
        let (mut strength, mut reading) = (1.0, Reading::default());
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        while let Some((option, mut after)) =
            first_word(rest).filter(|(word, _)| word.starts_with('-'))
        {
            let mut values = Vec::new();
            while let Some((value, next)) = first_word(after)
                && (values.is_empty() || (values.len() < 3 && value.parse::<f32>().is_ok()))
            {
                values.push(value);
                after = next;
            }
            let value = |k: usize, default: f32| {
                values.get(k).and_then(|value| value.parse().ok()).map_or(default, finite)
            };
            let word = values.first().copied().unwrap_or_default().to_ascii_lowercase();
            match (option.to_ascii_lowercase().as_str(), word.as_str()) {
                ("-s", _) => scale = Vec2::new(value(0, 1.0), value(1, 1.0)),
                ("-o", _) => offset = Vec2::new(value(0, 0.0), value(1, 0.0)),
                ("-bm", _) => strength = value(0, 1.0).clamp(-1e3, 1e3),
                ("-mm", _) => reading.base_and_gain = Some([value(0, 0.0), value(1, 1.0)]),
                ("-clamp", "on") => wrap = Wrap::Clamp,
                ("-imfchan", "r") => reading.channel = Some(Channel::One(0)),
                ("-imfchan", "g") => reading.channel = Some(Channel::One(1)),
                ("-imfchan", "b") => reading.channel = Some(Channel::One(2)),
                ("-imfchan", "m") => reading.channel = Some(Channel::One(3)),
                ("-imfchan", "l") => reading.channel = Some(Channel::Luminance),
                // Defaults, spelled out.
                ("-clamp" | "-cc", "off") | ("-blendu" | "-blendv", "on") => {}
                ("-t" | "-boost", _) if (0..3).all(|k| value(k, 0.0) == 0.0) => {}
                _ => report.leave_out(&format!("the map option {:?}", excerpt(option))),
            }
            rest = after;
        }
        // The options are for a v that points up.
        let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        let rest = file_name(rest, file);
        let name = excerpt(rest.trim_matches('"'));
        (!name.is_empty()).then(|| Self {
            name,
            path: files::locate(file, rest),
            transform,
            wrap,
            strength,
            reading,
        })
    }
}

/// The first word and the rest, if there is a rest.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
}

/// A name without the comment that may follow it. Names may hold `#` too, so try the whole first.
pub fn uncommented(name: &str) -> &str {
    name.split_once('#').map_or(name, |(name, _)| name.trim_end())
}

/// The name itself or, if no file has that, what is left of it before a comment.
pub fn file_name<'a>(name: &'a str, beside: &Path) -> &'a str {
    let exists = |name: &&str| files::locate(beside, name).is_ok_and(|path| path.is_file());
    if !name.contains('#') {
        return name;
    }
    let starts = name.match_indices('#').take(4).map(|(at, _)| name[..at].trim_end());
    std::iter::once(name).chain(starts).find(exists).unwrap_or(uncommented(name))
}
