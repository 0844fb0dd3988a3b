//! A drawing as a PDF of one page, of the figure's printed width, or else with a point for each
//! of the PNG's pixels. Its text is real text, in subsets of the figure's fonts.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use egui::emath::Rot2;
use egui::{Color32, FontDefinitions, Pos2, Rect, Stroke, Vec2, vec2};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Ref, Str, TextStr};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use subsetter::GlyphRemapper;

use super::drawing::{Block, Drawing, Outline, Part};
use super::text::{EM, TextLine, face, own_name};
use crate::figure::placement::extent;
use crate::figure::words::refused;
use crate::render::Result;
use crate::settings::Figure;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The most squares (see `Block::squares`) for all of a page's images, a few megabytes' worth.
/// Each image may have `FEWEST_SQUARES`, however many share the page.
const SQUARES: usize = 500_000;
const FEWEST_SQUARES: usize = 4096;

struct Writer<'a> {
    pdf: Pdf,
    next: Ref,
    content: Content,
    fonts: &'a FontDefinitions,
    /// By font: the glyphs that are used, and what each stands for.
    subsets: BTreeMap<String, (GlyphRemapper, BTreeMap<u16, String>)>,
    images: Vec<Ref>,
    /// The pairs of fill and stroke opacity that are used.
    alphas: BTreeSet<[u8; 2]>,
}

pub fn write(drawing: &Drawing, figure: &Figure, stamp: &str) -> Result<Vec<u8>> {
    let [info, catalog, pages, page, contents, next] = [1, 2, 3, 4, 5, 6].map(Ref::new);
    let (Vec2 { x: width, y: height }, mut pdf) = (drawing.size, Pdf::new());
    pdf.set_version(1, 5);
    (pdf.document_info(info).pair(Name(b"Settings"), Str(stamp.as_bytes())))
        .pair(Name(b"Title"), TextStr(&figure.title))
        .pair(Name(b"Producer"), TextStr(concat!("samplescope ", env!("CARGO_PKG_VERSION"))));
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);

    let ((subsets, images, alphas), fonts) = (Default::default(), &drawing.fonts);
    let mut to = Writer { pdf, next, content: Content::new(), fonts, subsets, images, alphas };
    let parts = drawing.layers.iter().flat_map(|(_, parts)| parts);
    let large =
        parts.filter(|it| matches!(it, Part::Pixels(_, of) if of.rgb.len() > FEWEST_SQUARES));
    let most = (SQUARES / large.count().max(1)).max(FEWEST_SQUARES);
    // From here on, y runs down the page.
    let unit = figure.printed_width_mm().map_or(1.0, |mm| mm / 25.4 * 72.0 / width);
    let (width, height) = (width * unit, height * unit);
    to.content.transform([unit, 0.0, 0.0, -unit, 0.0, height]);
    for (clip, parts) in &drawing.layers {
        rect(to.content.save_state(), *clip).clip_nonzero().end_path();
        for part in parts {
            match part {
                Part::Shape(outline, fill, stroke) => to.shape(outline, *fill, *stroke),
                Part::Pixels(rect, block) => to.pixels(*rect, block, most),
                Part::Text(line) => to.text(line),
            }
        }
        to.content.restore_state();
    }
    let subsets = std::mem::take(&mut to.subsets).into_iter();
    let embedded = subsets.map(|(name, (used, texts))| Ok((to.font(&name, &used, texts)?, name)));
    let embedded = embedded.collect::<Result<Vec<_>>>()?;

    let Writer { mut pdf, content, images, alphas, .. } = to;
    pdf.stream(contents, &deflated(&content.finish())).filter(Filter::FlateDecode);
    let mut page = pdf.page(page);
    page.parent(pages).contents(contents).media_box(pdf_writer::Rect::new(0.0, 0.0, width, height));
    let mut resources = page.resources();
    resources.fonts().pairs(embedded.iter().map(|(font, name)| (Name(name.as_bytes()), *font)));
    let names: Vec<_> = (0..images.len()).map(|k| format!("I{k}")).collect();
    resources.x_objects().pairs(names.iter().map(|name| Name(name.as_bytes())).zip(images));
    let mut states = resources.ext_g_states();
    for [fill, stroke] in alphas {
        let mut state = states.insert(Name(format!("A{fill}-{stroke}").as_bytes())).dict();
        state
            .pair(Name(b"ca"), f32::from(fill) / 255.0)
            .pair(Name(b"CA"), f32::from(stroke) / 255.0);
    }
    drop(states);
    drop(resources);
    drop(page);
    Ok(pdf.finish())
}

impl Writer<'_> {
    fn colors(&mut self, fill: Color32, stroke: Color32) {
        let [[r, g, b, _], [sr, sg, sb, _]] = [fill, stroke]
            .map(|color| color.to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0));
        self.alphas.insert([fill.a(), stroke.a()]);
        let state = format!("A{}-{}", fill.a(), stroke.a());
        self.content.set_parameters(Name(state.as_bytes()));
        self.content.set_fill_rgb(r, g, b).set_stroke_rgb(sr, sg, sb);
    }

    /// The fill and the stroke go down one after the other, as SVG has them.
    fn shape(&mut self, outline: &Outline, fill: Color32, stroke: Stroke) {
        if fill.a() > 0 {
            self.colors(fill, Color32::BLACK);
            path(&mut self.content, outline).fill_nonzero();
        }
        if !stroke.is_empty() {
            self.colors(Color32::BLACK, stroke.color);
            path(self.content.set_line_width(stroke.width), outline).stroke();
        }
    }

    fn pixels(&mut self, area: Rect, block: &Block, most_squares: usize) {
        let (id, data) = (self.next.bump(), deflated(block.rgb.as_flattened()));
        let mut image = self.pdf.image_xobject(id, &data);
        image.filter(Filter::FlateDecode);
        image.width(block.size[0] as i32).height(block.size[1] as i32).bits_per_component(8);
        image.interpolate(false).color_space().device_rgb();
        drop(image);
        self.colors(Color32::BLACK, Color32::BLACK);
        // Viewers round an image's edges outwards, and would stretch one that ends on a whole pixel.
        let (name, within) = (format!("I{}", self.images.len()), area.shrink(0.02));
        let [left, bottom, width, height] =
            [within.left(), within.bottom(), within.width(), within.height()].map(tidy);
        self.content.save_state().transform([width, 0.0, 0.0, -height, left, bottom]);
        self.content.x_object(Name(name.as_bytes())).restore_state();
        self.images.push(id);

        let Vec2 { x: across, y: down } = (area.size() / extent(block.size) * 1e4).round() / 1e4;
        self.content.save_state().transform([
            across,
            0.0,
            0.0,
            down,
            tidy(area.left()),
            tidy(area.top()),
        ]);
        let mut squares = block.squares(most_squares);
        squares.sort_by_key(|&(_, color)| color);
        for alike in squares.chunk_by(|a, b| a.1 == b.1) {
            // Rounded up, for the viewers that round down.
            let [r, g, b] =
                alike[0].1.map(|level| (f32::from(level) / 0.255).ceil().min(1e3) / 1e3);
            self.content.set_fill_rgb(r, g, b);
            for (square, _) in alike {
                rect(&mut self.content, *square).fill_nonzero();
            }
        }
        self.content.restore_state();
    }

    fn text(&mut self, line: &TextLine) {
        self.colors(line.color, Color32::BLACK);
        let ((sin, cos), turn) = (line.angle.sin_cos(), Rot2::from_angle(line.angle));
        self.content.begin_text();
        for run in line.glyphs.chunk_by(|a, b| a.font == b.font) {
            let name = &run[0].font;
            let size = line.size * self.fonts.font_data[name].tweak.scale;
            self.content.set_font(Name(name.as_bytes()), size);
            let (used, texts) = self.subsets.entry(name.clone()).or_default();
            for glyph in run {
                let id = used.remap(glyph.id);
                texts.entry(id).or_insert_with(|| glyph.text.clone());
                let at = line.at + turn * (glyph.offset * vec2(1.0, -1.0)) * line.size / EM;
                self.content.set_text_matrix([cos, sin, sin, -cos, at.x, at.y].map(tidy));
                self.content.show(Str(&id.to_be_bytes()));
            }
        }
        self.content.end_text();
    }

    fn font(
        &mut self,
        name: &str,
        used: &GlyphRemapper,
        texts: BTreeMap<u16, String>,
    ) -> Result<Ref> {
        let [outer, inner, descriptor, file, to_unicode] = [(); 5].map(|()| self.next.bump());
        let (font, unit) = face(self.fonts, name);
        let own = own_name(&font, StringId::POSTSCRIPT_NAME).replace(' ', "");
        let subset = subsetter::subset(self.fonts.font_data[name].bytes(), 0, used)
            .map_err(|why| refused(format_args!("the font {own} cannot go into a PDF: {why}")))?;
        // Six letters tell this subset from another figure's, when both are put in one book.
        let mut hasher = DefaultHasher::new();
        subset.hash(&mut hasher);
        let tag = hasher.finish().to_le_bytes().map(|byte| char::from(b'A' + byte % 26));
        let base = format!("{}+{own}", String::from_iter(&tag[..6]));
        let (base, is_cff) = (Name(base.as_bytes()), subset.starts_with(b"OTTO"));
        if is_cff {
            // The first version that can embed OpenType.
            self.pdf.set_version(1, 6);
        }
        let (size, location) = (Size::unscaled(), LocationRef::default());
        let (metrics, advances) =
            (font.metrics(size, location), font.glyph_metrics(size, location));

        (self.pdf.type0_font(outer).base_font(base).encoding_predefined(Name(b"Identity-H")))
            .descendant_font(inner)
            .to_unicode(to_unicode);
        let mut cid = self.pdf.cid_font(inner);
        cid.subtype(if is_cff { CidFontType::Type0 } else { CidFontType::Type2 });
        cid.base_font(base).system_info(IDENTITY).font_descriptor(descriptor);
        if !is_cff {
            cid.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        let advance = |id: u16| advances.advance_width(id.into()).unwrap_or(0.0) * unit;
        cid.widths().consecutive(0, used.remapped_gids().map(advance));
        drop(cid);

        let bounds = metrics.bounds.unwrap_or_default().scale(unit);
        let mut about = self.pdf.font_descriptor(descriptor);
        about.name(base).flags(FontFlags::SYMBOLIC).italic_angle(0.0).stem_v(80.0);
        about.bbox(pdf_writer::Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max));
        about.ascent(metrics.ascent * unit).descent(metrics.descent * unit);
        about.cap_height(metrics.cap_height.unwrap_or(metrics.ascent) * unit);
        about.pair(Name(if is_cff { b"FontFile3" } else { b"FontFile2" }), file);
        drop(about);
        let data = deflated(&subset);
        let mut stream = self.pdf.stream(file, &data);
        match is_cff {
            true => stream.filter(Filter::FlateDecode).pair(Name(b"Subtype"), Name(b"OpenType")),
            false => stream.filter(Filter::FlateDecode).pair(Name(b"Length1"), subset.len() as i32),
        };
        drop(stream);

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        for (id, text) in texts.into_iter().filter(|(id, text)| *id > 0 && !text.is_empty()) {
            map.pair_with_multiple(id, text.chars());
        }
        self.pdf.cmap(to_unicode, &map.finish());
        Ok(outer)
    }
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

/// To a hundredth, so that an edge that should be on a whole pixel is.
fn tidy(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

fn rect(content: &mut Content, rect: Rect) -> &mut Content {
    let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()].map(tidy);
    content.rect(x, y, width, height)
}

fn path<'a>(content: &'a mut Content, outline: &Outline) -> &'a mut Content {
    match outline {
        Outline::Rect(area, 0.0) => rect(content, *area),
        Outline::Rect(area, radius) => {
            rounded(content, *area, radius.min(area.size().min_elem() / 2.0))
        }
        Outline::Circle(centre, radius) => {
            rounded(content, Rect::from_center_size(*centre, Vec2::splat(2.0 * radius)), *radius)
        }
        Outline::Open(points) => polyline(content, points),
        Outline::Closed(points) => polyline(content, points).close_path(),
    }
}

fn polyline<'a>(content: &'a mut Content, points: &[Pos2]) -> &'a mut Content {
    for (k, point) in points.iter().enumerate() {
        let step = if k == 0 { Content::move_to } else { Content::line_to };
        step(content, tidy(point.x), tidy(point.y));
    }
    content
}

/// Each corner is the cubic that comes nearest to a quarter of a circle.
fn rounded(content: &mut Content, area: Rect, radius: f32) -> &mut Content {
    const HANDLE: f32 = 1.0 - 0.5523;
    let corners = [area.right_top(), area.right_bottom(), area.left_bottom(), area.left_top()];
    let ways = [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP].map(|way| way * radius);
    polyline(content, &[area.left_top() + ways[0]]);
    for (k, corner) in corners.into_iter().enumerate() {
        let (before, after) = (ways[k], ways[(k + 1) % 4]);
        let [from, a, b, to] = [-before, -before * HANDLE, after * HANDLE, after]
            .map(|step| [(corner + step).x, (corner + step).y].map(tidy));
        content.line_to(from[0], from[1]).cubic_to(a[0], a[1], b[0], b[1], to[0], to[1]);
    }
    content.close_path()
}
