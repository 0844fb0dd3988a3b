//! A drawing as SVG. An element's id says what it holds, so that several figures can share a page.

use std::collections::BTreeMap;

use base64::Engine;
use egui::{Color32, FontDefinitions, FontFamily, Pos2, Rect, Stroke, Vec2};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::DrawSettings;
use skrifa::outline::pen::SvgPen;
use skrifa::string::StringId;

use super::drawing::{Block, Drawing, Outline, Part};
use super::text::{EM, SetGlyph, TextLine, face, own_name};
use crate::figure::marks::ink;
use crate::figure::placement::extent;
use crate::figure::theme::rgb;
use crate::figure::words::refused;
use crate::render::Result;
use crate::settings::Figure;
use crate::table::xml_text;

/// The most squares drawn over one image. Browsers keep pixels square anyway, and many elements slow them.
const MOST_SQUARES: usize = 4096;

pub fn write(drawing: &Drawing, figure: &Figure, stamp: &str) -> Result<Vec<u8>> {
    let (mut body, mut defs) = (String::new(), BTreeMap::new());
    for (clip, parts) in &drawing.layers {
        let id = format!("clip-{}-{}-{}-{}", clip.min.x, clip.min.y, clip.max.x, clip.max.y);
        body += &format!("<g clip-path=\"url(#{id})\">\n");
        defs.insert(
            id.clone(),
            format!("<clipPath id=\"{id}\"><rect {}/></clipPath>\n", place(*clip)),
        );
        for part in parts {
            body += &match part {
                Part::Shape(outline, fill, stroke) => shape(outline, *fill, *stroke),
                Part::Pixels(rect, block) => pixels(*rect, block)?,
                Part::Text(line) if figure.editable_text => text(line, line.color, &drawing.fonts),
                // Unseen text lies over the outlines, to be searched for and read aloud.
                Part::Text(line) => {
                    outlines(line, &drawing.fonts, &mut defs)
                        + &text(line, Color32::TRANSPARENT, &drawing.fonts)
                }
            };
        }
        body += "</g>\n";
    }
    let Vec2 { x: width, y: height } = drawing.size;
    let [across, down] = match figure.printed_width_mm() {
        Some(mm) => [mm, short(mm * height / width)].map(|side| format!("{side}mm")),
        None => [width, height].map(|side| side.to_string()),
    };
    let (title, defs) = (xml_text(&figure.title), defs.into_values().collect::<String>());
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{across}\" height=\"{down}\" viewBox=\"0 0 {width} {height}\">\n\
         <metadata>{stamp}</metadata>\n<title>{title}</title>\n<defs>\n{defs}</defs>\n{body}</svg>\n"
    );
    Ok(svg.into_bytes())
}

/// To a hundredth of a pixel.
fn short(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

fn place(rect: Rect) -> String {
    let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()].map(short);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn shape(outline: &Outline, fill: Color32, stroke: Stroke) -> String {
    let points = |points: &[Pos2]| {
        let pairs: Vec<_> =
            points.iter().map(|p| format!("{},{}", short(p.x), short(p.y))).collect();
        format!(r#"points="{}""#, pairs.join(" "))
    };
    let element = match outline {
        Outline::Rect(rect, 0.0) => format!("rect {}", place(*rect)),
        Outline::Rect(rect, radius) => format!(r#"rect {} rx="{}""#, place(*rect), short(*radius)),
        Outline::Circle(centre, radius) => {
            let [x, y, radius] = [centre.x, centre.y, *radius].map(short);
            format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#)
        }
        Outline::Open(corners) => format!("polyline {}", points(corners)),
        Outline::Closed(corners) => format!("polygon {}", points(corners)),
    };
    let (fill, width) = (ink("fill", fill), short(stroke.width));
    match stroke.is_empty() {
        true => format!("<{element} {fill}/>\n"),
        false => format!(
            "<{element} {fill} {} stroke-width=\"{width}\"/>\n",
            ink("stroke", stroke.color)
        ),
    }
}

fn pixels(rect: Rect, block: &Block) -> Result<String> {
    let ([width, height], mut png) = (block.size, vec![]);
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(png::ColorType::Rgb);
    (encoder.write_header().and_then(|mut to| to.write_image_data(block.rgb.as_flattened())))
        .map_err(refused)?;
    // The attribute is for SVG 1.1's viewers, and the style for browsers.
    let mut svg = format!(
        "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
         style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>\n",
        place(rect),
        base64::engine::general_purpose::STANDARD.encode(png)
    );
    let (squares, side) = (block.squares(MOST_SQUARES), rect.size() / extent(block.size));
    if !squares.is_empty() {
        svg += "<g shape-rendering=\"crispEdges\">\n";
        for (square, color) in squares {
            let square =
                Rect::from_min_size(rect.min + square.min.to_vec2() * side, square.size() * side);
            svg += &shape(&Outline::Rect(square, 0.0), rgb(color), Stroke::NONE);
        }
        svg += "</g>\n";
    }
    Ok(svg)
}

fn turned(line: &TextLine) -> String {
    let [x, y, degrees] = [line.at.x, line.at.y, line.angle.to_degrees()].map(short);
    let turn = if degrees == 0.0 { String::new() } else { format!(" rotate({degrees})") };
    format!("translate({x} {y}){turn}")
}

fn text(line: &TextLine, color: Color32, fonts: &FontDefinitions) -> String {
    let (first, _) = face(fonts, &fonts.families[&line.family][0]);
    let generic = match line.family {
        FontFamily::Monospace => "Menlo, Consolas, 'DejaVu Sans Mono', monospace",
        _ => "Helvetica, Arial, 'DejaVu Sans', sans-serif",
    };
    format!(
        "<text transform=\"{}\" font-family=\"'{}', {generic}\" font-size=\"{}\" textLength=\"{}\" \
         lengthAdjust=\"spacingAndGlyphs\" xml:space=\"preserve\" {}>{}</text>\n",
        turned(line),
        own_name(&first, StringId::FAMILY_NAME),
        short(line.size),
        short(line.width * line.size / EM),
        ink("fill", color),
        xml_text(&line.text)
    )
}

fn outlines(
    line: &TextLine,
    fonts: &FontDefinitions,
    defs: &mut BTreeMap<String, String>,
) -> String {
    let (scale, fill) = (line.size / EM, ink("fill", line.color));
    let mut svg = format!("<g transform=\"{} scale({scale} -{scale})\" {fill}>", turned(line));
    for SetGlyph { font: name, id: glyph, offset, .. } in &line.glyphs {
        let (font, _) = face(fonts, name);
        let id =
            format!("g-{}-{glyph}", own_name(&font, StringId::POSTSCRIPT_NAME).replace(' ', ""));
        defs.entry(id.clone()).or_insert_with(|| {
            let (size, mut pen) =
                (EM * fonts.font_data[name].tweak.scale, SvgPen::with_precision(0));
            let settings = DrawSettings::unhinted(Size::new(size), LocationRef::default());
            // A glyph that cannot be drawn is blank, as it is in the PNG.
            font.outline_glyphs()
                .get((*glyph).into())
                .and_then(|it| it.draw(settings, &mut pen).ok());
            format!("<path id=\"{id}\" d=\"{pen}\"/>\n")
        });
        svg += &format!("<use xlink:href=\"#{id}\" x=\"{:.0}\" y=\"{:.0}\"/>", offset.x, offset.y);
    }
    svg + "</g>\n"
}
