//! A picture's FLIP, shared out among its causes, its materials and its objects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kept::Causes;
use crate::render::error::Result;
use crate::render::frame::palette::{self, Rgb};
use crate::render::frame::{Heat, Origin, Recorder, Show, swatch};
use crate::settings::Quality;

/// In the order of [`Causes::amounts`].
pub const CAUSES: [(&str, Rgb); 4] = [
    ("edges", palette::BLUE),
    ("cut-outs", palette::YELLOW),
    ("shading", palette::MAGENTA),
    ("resolve", [70, 220, 150]),
];

/// Shares of a picture's whole error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shares {
    pub edges: f64,
    pub cutouts: f64,
    pub shading: f64,
    pub resolve: f64,
}

impl Shares {
    /// Each part over `whole`; all are 0 if `whole` is 0.
    fn of(parts: [f64; 4], whole: f64) -> Self {
        let [edges, cutouts, shading, resolve] =
            parts.map(|part| part / whole.max(f64::MIN_POSITIVE));
        Self { edges, cutouts, shading, resolve }
    }

    /// In the order of [`CAUSES`].
    pub fn each(&self) -> [f64; 4] {
        [self.edges, self.cutouts, self.shading, self.resolve]
    }
}

/// All the materials, or all the objects, of one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Culprit {
    pub name: String,
    /// Of the error that is on the scene rather than on the sky.
    pub share: f64,
    /// That share's parts.
    pub causes: Shares,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blame {
    pub causes: Shares,
    /// The worst first.
    pub materials: Vec<Culprit>,
    pub objects: Vec<Culprit>,
}

fn named(name: &str, kind: &str, index: u32) -> String {
    if name.trim().is_empty() { format!("{kind} {index}") } else { name.into() }
}

fn material_name(origin: &Origin) -> String {
    named(&origin.material_name, "material", origin.material)
}

/// A captured frame's draws are each ranked alone.
fn object_name(origin: &Origin) -> String {
    match origin.draw.map(|draw| format!("draw {draw}")) {
        Some(draw) if origin.object_name.is_empty() || origin.object_name == draw => draw,
        Some(draw) => format!("{draw}: {}", origin.object_name),
        None => named(&origin.object_name, "object", origin.object),
    }
}

/// For each pixel and each cause, its error and its origin plus one.
fn entries(causes: &Causes) -> impl Iterator<Item = [(f32, usize); 4]> {
    let each = causes.amounts.values.iter().zip(&causes.owners.values);
    each.map(|(&[edges, cutouts, shading, resolve], owners)| {
        let [front, shaded] = owners.map(|origin| origin as usize);
        [(edges, front), (cutouts, front), (shading, shaded), (resolve, front)]
    })
}

impl Blame {
    pub(super) fn of(causes: &Causes) -> Self {
        let mut sums = vec![[0.0; 4]; causes.origins.len() + 1];
        for parts in entries(causes) {
            for (cause, (part, owner)) in parts.into_iter().enumerate() {
                sums[owner][cause] += f64::from(part);
            }
        }
        let add = |a: [f64; 4], b: &[f64; 4]| std::array::from_fn(|cause| a[cause] + b[cause]);
        let on_scene: f64 = sums[1..].as_flattened().iter().sum();
        let rank = |name: fn(&Origin) -> String| {
            let mut by_name = BTreeMap::<String, [f64; 4]>::new();
            let blamed = causes.origins.iter().zip(&sums[1..]).filter(|(_, own)| **own != [0.0; 4]);
            for (origin, own) in blamed {
                let sum = by_name.entry(name(origin)).or_default();
                *sum = add(*sum, own);
            }
            let culprit = |(name, parts)| {
                let causes = Shares::of(parts, on_scene);
                Culprit { name, share: causes.each().iter().sum(), causes }
            };
            let mut ranked: Vec<_> = by_name.into_iter().map(culprit).collect();
            ranked.sort_by(|a, b| b.share.total_cmp(&a.share));
            ranked
        };
        let all = sums.iter().fold([0.0; 4], add);
        Blame {
            causes: Shares::of(all, all.iter().sum()),
            materials: rank(material_name),
            objects: rank(object_name),
        }
    }
}

/// Each pixel in the colour of its main cause, and brighter with more error.
pub fn show(frame: &mut Recorder, causes: &Causes, own: &Quality) -> Result<Show> {
    /// The least error of each brightness.
    const STEPS: [f32; 4] = [0.03, 0.07, 0.15, 0.3];
    const CHOSEN: u32 = 1;
    let level = |cause: usize, step: usize| (2 + cause * STEPS.len() + step) as u32;
    let is_chosen = |origin| {
        own.material.as_ref().is_none_or(|name| *name == material_name(origin))
            && own.object.as_ref().is_none_or(|name| *name == object_name(origin))
    };
    let choice: Vec<_> = own.material.iter().chain(&own.object).map(|n| format!("'{n}'")).collect();
    let all = choice.is_empty();
    let chosen: Vec<_> = [all].into_iter().chain(causes.origins.iter().map(is_chosen)).collect();
    if !chosen.contains(&true) {
        frame.note(format!("Nothing in view is named {}.", choice.join(" and ")));
    }

    let (mut sums, mut whole) = ([0.0; 4], 0.0);
    let value = |parts: [(f32, usize); 4]| {
        let (mut main, mut most, mut amount) = (0, 0.0, 0.0);
        for (cause, (part, owner)) in parts.into_iter().enumerate() {
            whole += f64::from(part);
            if chosen[owner] {
                sums[cause] += f64::from(part);
                amount += part;
                if part > most {
                    (main, most) = (cause, part);
                }
            }
        }
        match amount >= STEPS[0] {
            true => level(main, STEPS.partition_point(|&least| least <= amount) - 1),
            false => CHOSEN * u32::from(!all && chosen[parts[2].1]),
        }
    };
    let values = causes.amounts.with(entries(causes).map(value));

    let mut swatches = vec![swatch(0, None, ""), swatch(CHOSEN, palette::ORDINARY, "")];
    let mut key = vec![];
    for (cause, (name, color)) in CAUSES.into_iter().enumerate() {
        for (step, brightness) in [0.45, 0.62, 0.8, 1.0].into_iter().enumerate() {
            let dimmed = color.map(|channel| (f32::from(channel) * brightness) as u8);
            swatches.push(swatch(level(cause, step), dimmed, ""));
        }
        key.push((color, format!("{name} {:.0}%", 100.0 * Shares::of(sums, whole).each()[cause])));
    }
    key.extend((!all).then(|| (palette::ORDINARY, "the rest of it".into())));
    let title = match all {
        true => "Causes of the error".into(),
        false => format!("Causes of the error on {}", choice.join(" and ")),
    };
    let heat = Heat::new(title, &frame.gpu.upload_integers(&values)?, swatches)
        .note("Shares of the picture's FLIP. A pixel is brighter with more error.");
    Ok(Show::Heat(heat.keyed(key)))
}
