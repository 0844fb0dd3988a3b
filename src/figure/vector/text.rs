//! egui's lines of text as glyphs. egui does not say which glyphs it chose, so each line is shaped
//! again here, with the same shaper and fonts.

use std::collections::BTreeMap;

use egui::emath::Rot2;
use egui::epaint::TextShape;
use egui::{Color32, FontDefinitions, FontFamily, Pos2, Vec2, vec2};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};
use unicode_segmentation::UnicodeSegmentation;

use crate::figure::fonts;

/// Glyphs are measured in units of which this many make the font's size.
pub(super) const EM: f32 = 1000.0;

pub(super) struct TextLine {
    /// The start of its baseline.
    pub at: Pos2,
    /// Clockwise, in radians.
    pub angle: f32,
    pub size: f32,
    pub color: Color32,
    pub family: FontFamily,
    pub text: String,
    pub glyphs: Vec<SetGlyph>,
    /// In the units of [`EM`].
    pub width: f32,
}

pub(super) struct SetGlyph {
    /// Its name among the figure's fonts.
    pub font: String,
    pub id: u16,
    /// From the line's start, rightwards and upwards, in the units of [`EM`].
    pub offset: Vec2,
    /// What it stands for.
    pub text: String,
}

/// A font of the figure's, and the share of [`EM`] that one of its own units is.
pub(super) fn face<'a>(fonts: &'a FontDefinitions, name: &str) -> (FontRef<'a>, f32) {
    let font = FontRef::from_index(fonts.font_data[name].bytes(), 0).expect("egui has parsed it");
    let units = font.head().map_or(EM, |head| head.units_per_em().into());
    (font, EM / units)
}

/// What the font calls itself.
pub(super) fn own_name(font: &FontRef, which: skrifa::string::StringId) -> String {
    let name = font.localized_strings(which).english_or_first();
    let plain = |c: &char| c.is_ascii_alphanumeric() || " -".contains(*c);
    name.iter().flat_map(|name| name.chars()).filter(plain).collect()
}

pub(super) struct Typesetter<'a> {
    fonts: &'a FontDefinitions,
    shapers: BTreeMap<&'a str, harfrust::Font>,
}

impl<'a> Typesetter<'a> {
    pub fn new(fonts: &'a FontDefinitions) -> Self {
        let shapers = fonts.font_data.iter();
        let shapers = shapers.filter_map(|(name, font)| Some((&**name, fonts::shaper(font)?)));
        Self { fonts, shapers: shapers.collect() }
    }

    /// `scale` is the pixels in one of the shape's points.
    pub fn lines(&self, shape: &TextShape, scale: f32) -> impl Iterator<Item = TextLine> {
        let galley = &shape.galley;
        let mut left = galley.text().chars().peekable();
        galley.rows.iter().enumerate().filter_map(move |(k, row)| {
            // A row has a glyph for each letter, and more only in some scripts.
            let last = row.ends_with_newline || k + 1 == galley.rows.len();
            let count = if last && !galley.elided { usize::MAX } else { row.glyphs.len() };
            let letters = std::iter::from_fn(|| left.next_if(|&letter| letter != '\n'));
            let mut text: String = letters.take(count).collect();
            left.next_if(|_| row.ends_with_newline);
            if last && galley.elided {
                text.pop();
                text.extend(row.glyphs.last().map(|ellipsis| ellipsis.chr));
            }
            let (first, format) = (row.glyphs.first()?, &galley.job.sections.first()?.format);
            let (text, family) = (text.replace('\t', "    "), format.font_id.family.clone());
            let (glyphs, width) = self.set(&text, &family);
            let start = Rot2::from_angle(shape.angle) * (row.pos + first.pos.to_vec2()).to_vec2();
            let color = Some(format.color).filter(|&color| color != Color32::PLACEHOLDER);
            Some(TextLine {
                at: (shape.pos + start) * scale,
                angle: shape.angle,
                size: format.font_id.size * scale,
                color: color.unwrap_or(shape.fallback_color),
                family,
                text,
                glyphs,
                width,
            })
        })
    }

    /// Each letter goes to the first of the family's fonts that has it.
    fn set(&self, text: &str, family: &FontFamily) -> (Vec<SetGlyph>, f32) {
        let names = &self.fonts.families[family];
        let mut runs: Vec<(&String, String)> = vec![];
        for cluster in text.graphemes(true) {
            let has = |name: &&String| {
                cluster.chars().take(1).all(|c| fonts::has(&self.fonts.font_data[*name], c))
            };
            let name = names.iter().find(has).unwrap_or(&names[0]);
            match runs.last_mut() {
                Some((same, run)) if *same == name => *run += cluster,
                _ => runs.push((name, cluster.into())),
            }
        }
        let (mut glyphs, mut pen) = (vec![], 0.0);
        for (name, run) in runs {
            let unit = face(self.fonts, name).1 * self.fonts.font_data[name].tweak.scale;
            let mut buffer = harfrust::Buffer::new();
            buffer.push_str(&run);
            buffer.guess_segment_properties();
            let shaper = harfrust::ShaperFont::new(&self.shapers[name.as_str()]);
            if harfrust::shape(&shaper, &mut buffer, harfrust::ShapeOptions::new()).is_err() {
                continue; // As egui has left it out of the PNG.
            }
            let starts: Vec<_> =
                buffer.glyph_infos().iter().map(|it| it.cluster as usize).collect();
            for (k, place) in buffer.glyph_positions().iter().enumerate() {
                let end = starts.iter().copied().filter(|&start| start > starts[k]).min();
                let first = !starts[..k].contains(&starts[k]);
                glyphs.push(SetGlyph {
                    font: name.clone(),
                    id: buffer.glyph_infos()[k].glyph_id as u16,
                    offset: vec2(pen + place.x_offset as f32 * unit, place.y_offset as f32 * unit),
                    text: if first { &run[starts[k]..end.unwrap_or(run.len())] } else { "" }.into(),
                });
                pen += place.x_advance as f32 * unit;
            }
        }
        (glyphs, pen)
    }
}
