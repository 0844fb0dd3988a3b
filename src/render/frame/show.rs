//! What a frame's picture shows. A false-colour picture and its legend are made from the
//! same list of swatches, so they cannot disagree.

use glam::Vec2;

use super::counts::histogram;
use super::palette::{self, Rgb};
use crate::gpu::{Gpu, Input, Texture};
use crate::render::error::Result;
use crate::settings::Settings;

/// What light is multiplied by before tone mapping.
pub(super) fn exposure(settings: &Settings) -> f32 {
    0.8 * settings.exposure.exp2()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    pub title: String,
    pub entries: Vec<LegendEntry>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    /// `None` where the picture shows through.
    pub color: Option<[u8; 3]>,
    /// Whether it stands for nothing at all, which is not the same as an ordinary pixel.
    pub is_zero: bool,
    pub label: String,
    /// Pixels, or for stencil IDs, samples.
    pub count: Option<u64>,
    /// The stencil ID that this entry stands for.
    pub id: Option<u8>,
}

impl Legend {
    /// A fixed key to colours that are not counted.
    pub fn key(title: &str, entries: &[(Rgb, impl AsRef<str>)]) -> Self {
        let entry = |(color, label): &(Rgb, _)| LegendEntry {
            color: Some(*color),
            is_zero: false,
            label: AsRef::<str>::as_ref(label).into(),
            count: None,
            id: None,
        };
        Self { title: title.into(), entries: entries.iter().map(entry).collect(), note: None }
    }
}

pub enum Show {
    /// The frame's colour, through its display transform.
    Lit,
    /// Colours that are not light, and so are not tone-mapped.
    Plain(Texture, Option<Legend>),
    Heat(Heat),
}

/// The colour of the values from `first` up to the next swatch's.
pub struct Swatch {
    pub first: u8,
    pub color: Option<Rgb>,
    pub label: String,
}

pub fn swatch(first: u32, color: impl Into<Option<Rgb>>, label: impl ToString) -> Swatch {
    Swatch { first: first as u8, color: color.into(), label: label.to_string() }
}

/// Which swatches the legend lists.
#[derive(Clone, PartialEq)]
pub enum Listing {
    All,
    Present,
    /// Those present, as stencil IDs.
    Ids,
    /// These instead, for a palette too long to list.
    Instead(Vec<(Rgb, String)>),
    /// The swatches that occur in the picture; no legend at all if none of them has a colour.
    Exceptions,
}

/// An integer texture, shown through a palette over the frame's colour.
pub struct Heat {
    pub title: String,
    pub values: Input,
    /// In rising order, from 0.
    pub swatches: Vec<Swatch>,
    pub listing: Listing,
    pub note: Option<String>,
    /// The saturation and brightness of the picture where it shows through.
    pub backdrop: Vec2,
    /// For `display/present.frag`.
    pub defines: Vec<(&'static str, u32)>,
}

impl Heat {
    /// The picture is dimmed, so that the layer's colours stand out from it.
    pub fn new(title: impl Into<String>, values: impl Into<Input>, swatches: Vec<Swatch>) -> Self {
        let (title, values, backdrop) = (title.into(), values.into(), Vec2::new(0.6, 0.2));
        Self {
            title,
            values,
            swatches,
            listing: Listing::All,
            note: None,
            backdrop,
            defines: vec![],
        }
    }

    pub fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }

    /// With this key in its legend, rather than its swatches.
    pub fn keyed(self, key: impl IntoIterator<Item = (Rgb, impl Into<String>)>) -> Self {
        let key = key.into_iter().map(|(color, label)| (color, label.into()));
        self.listing(Listing::Instead(key.collect()))
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Counts from 0 to `usual` show through; the ramp runs from there to `most` and beyond.
    pub fn of_counts(title: &str, values: &Texture, usual: u32, most: u32) -> Self {
        let most = most.max(usual + 1);
        let plain = (0..=usual).map(|n| swatch(n, None, n));
        let ramp = (usual + 1..=most).map(|n| {
            let label = if n == most { format!("{n} or more") } else { n.to_string() };
            swatch(n, palette::step(n - usual - 1, most - usual), label)
        });
        Self::new(title, values, plain.chain(ramp).collect()).listing(Listing::Present)
    }

    /// Flat colours where the picture would show through.
    pub fn without_picture(mut self) -> Self {
        for swatch in &mut self.swatches {
            swatch.color.get_or_insert(if swatch.first == 0 {
                palette::NOTHING
            } else {
                palette::ORDINARY
            });
        }
        self
    }

    /// 256 RGBA colours; where alpha is 0, the picture shows through.
    pub fn palette(&self) -> Vec<u8> {
        let entry = |value: u8| {
            let swatch = self.swatches.iter().rfind(|swatch| swatch.first <= value);
            swatch.and_then(|swatch| swatch.color).map_or([0; 4], |[r, g, b]| [r, g, b, 255])
        };
        (0..=255).flat_map(entry).collect()
    }
}

impl Show {
    /// The key to a false-colour picture.
    pub fn legend(&self, gpu: &Gpu) -> Result<Option<Legend>> {
        let heat = match self {
            Self::Lit => return Ok(None),
            Self::Plain(_, legend) => return Ok(legend.clone()),
            Self::Heat(heat) => heat,
        };
        if let Listing::Instead(key) = &heat.listing {
            return Ok(Some(Legend { note: heat.note.clone(), ..Legend::key(&heat.title, key) }));
        }
        let bins = histogram(gpu, heat.values.clone(), &[])?.bins;
        let ends = heat.swatches.iter().skip(1).map(|next| usize::from(next.first)).chain([256]);
        let entries = heat.swatches.iter().zip(ends).map(|(swatch, end)| LegendEntry {
            color: swatch.color,
            is_zero: swatch.first == 0,
            label: swatch.label.clone(),
            count: Some(bins[swatch.first.into()..end].iter().map(|&n| u64::from(n)).sum()),
            id: (heat.listing == Listing::Ids).then_some(swatch.first),
        });
        let entries: Vec<_> =
            entries.filter(|entry| heat.listing == Listing::All || entry.count > Some(0)).collect();
        let idle = heat.listing == Listing::Exceptions
            && entries.iter().all(|entry| entry.color.is_none());
        Ok((!idle).then(|| Legend { title: heat.title.clone(), entries, note: heat.note.clone() }))
    }
}
