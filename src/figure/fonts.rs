//! The fonts of a figure: egui's own, DejaVu Sans Condensed for what they lack, and the user's.
//! DejaVu comes from the `dejavu` crate, and its licence is in the font's own name table.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui::{Context, FontData, FontDefinitions, FontFamily, Shape};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

use super::words::refused;
use crate::render::Result;
use crate::settings::Settings;

const DEJAVU: &str = "DejaVuSansCondensed";
const USERS: &str = "User";
const MOST_BYTES: u64 = 64 << 20;

/// egui's fonts, and DejaVu after them.
pub fn shipped() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let dejavu = FontData::from_static(dejavu::sans_condensed::regular());
    fonts.font_data.insert(DEJAVU.into(), dejavu.into());
    fonts.families.values_mut().for_each(|family| family.push(DEJAVU.into()));
    fonts
}

/// The user's font leads. Without one, DejaVu does if a word needs it, so that no word mixes two.
pub(super) fn for_figure(settings: &Settings) -> Result<FontDefinitions> {
    let (mut fonts, Settings { figure, compare, .. }) = (shipped(), settings);
    let family = fonts.families.entry(FontFamily::Proportional).or_default();
    let labels = [&compare.label_a, &compare.label_b].into_iter().flatten();
    let marks = figure.annotations.iter().map(|annotation| &annotation.text);
    let texts = [&figure.title, &figure.caption].into_iter().chain(labels).chain(marks);
    let in_words = |c: &char| c.is_alphabetic() || ('\u{300}'..'\u{370}').contains(c);
    let needs_it = |c| !has(&fonts.font_data[&family[0]], c) && has(&fonts.font_data[DEJAVU], c);
    if texts.flat_map(|text| text.chars()).filter(in_words).any(needs_it) {
        family.rotate_right(1);
    }
    if let Some(path) = &figure.font {
        family.insert(0, USERS.into());
        fonts.font_data.insert(USERS.into(), read(path)?.into());
    }
    Ok(fonts)
}

pub(super) fn has(font: &FontData, letter: char) -> bool {
    let glyph = FontRef::from_index(font.bytes(), 0).ok().and_then(|it| it.charmap().map(letter));
    glyph.is_some_and(|glyph| glyph.to_u32() != 0)
}

/// Of a collection, the first font. egui would panic on one that it cannot parse.
pub fn read(path: &Path) -> Result<FontData> {
    let failed = |why: &dyn std::fmt::Display| {
        refused(format_args!("cannot use {} as figure.font: {why}", path.display()))
    };
    let mut bytes = vec![];
    crate::inputs::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| failed(&error))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(failed(&format_args!("it is over the limit of {} MiB", MOST_BYTES >> 20)));
    }
    let data = FontData::from_owned(bytes);
    let usable = FontRef::from_index(data.bytes(), 0).is_ok_and(|font| {
        let sized = font.head().is_ok_and(|head| head.units_per_em() >= 16);
        sized && font.outline_glyphs().format().is_some() && font.charmap().has_map()
    });
    match usable && shaper(&data).is_some() {
        true => Ok(data),
        false => Err(failed(&"it is not a whole .ttf, .otf or .ttc file with outlines")),
    }
}

pub(super) fn shaper(font: &FontData) -> Option<harfrust::Font> {
    harfrust::Font::new(harfrust::font::Blob::from(Arc::clone(&font.font)), 0)
}

/// What is amiss with the text among `shapes`.
pub(super) fn notes(ctx: &Context, shapes: &[ClippedShape]) -> Vec<String> {
    const MOST_LISTED: usize = 8;
    let (mut missing, mut leftwards) = (vec![], false);
    for ClippedShape { shape, .. } in shapes {
        let Shape::Text(text) = shape else { continue };
        let Some(section) = text.galley.job.sections.first() else { continue };
        for letter in text.galley.text().chars().filter(|c| !c.is_ascii() && !c.is_control()) {
            leftwards |= ('\u{590}'..'\u{900}').contains(&letter);
            let known = |letter| ctx.fonts_mut(|it| it.has_glyph(&section.format.font_id, letter));
            if !missing.contains(&letter) && !known(letter) {
                missing.push(letter);
            }
        }
    }
    let mut notes = vec![];
    if !missing.is_empty() {
        let named = missing.iter().map(|&letter| format!("{letter} (U+{:04X})", letter as u32));
        let mut list = named.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
        if missing.len() > MOST_LISTED {
            list += &format!(" and {} more", missing.len() - MOST_LISTED);
        }
        notes.push(format!(
            "no font here has a glyph for {list}, so the figure shows boxes or gaps; name a font that \
             does in figure.font"
        ));
    }
    if leftwards {
        let why = "right-to-left words come out in order only in a text of one line and one \
                   script, all in the figure's first font";
        notes.push(why.into());
    }
    notes
}
