//! From egui's shapes to elements, in the pixels of the figure's PNG.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{CircleShape, ClippedShape, ColorMode, PathShape, RectShape};
use egui::{
    Color32, ColorImage, FontDefinitions, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId,
    Vec2, pos2, vec2,
};

use super::text::{TextLine, Typesetter};
use crate::figure::placement::extent;
use crate::figure::words::refused;
use crate::files::png::Bitmap;
use crate::render::Result;

/// A stroke lies across its outline, half in and half out.
pub(super) enum Outline {
    Rect(Rect, f32),
    Circle(Pos2, f32),
    Open(Vec<Pos2>),
    Closed(Vec<Pos2>),
}

pub(super) enum Part {
    Shape(Outline, Color32, Stroke),
    Pixels(Rect, Block),
    Text(TextLine),
}

/// Some of a frame's pixels, top row first.
pub(super) struct Block {
    pub size: [u32; 2],
    pub rgb: Vec<[u8; 3]>,
}

impl Block {
    /// Its runs of one colour, in its own pixels; none if there are over `most`. They are drawn
    /// over the image, since many viewers smooth any image, whatever the file says.
    pub fn squares(&self, most: usize) -> Vec<(Rect, [u8; 3])> {
        let mut squares = vec![];
        for (y, row) in self.rgb.chunks(self.size[0] as usize).enumerate() {
            let mut at = pos2(0.0, y as f32);
            for run in row.chunk_by(|a, b| a == b) {
                let rect = Rect::from_min_size(at, vec2(run.len() as f32, 1.0));
                squares.push((rect, run[0]));
                at = rect.right_top();
            }
            if squares.len() > most {
                return vec![];
            }
        }
        squares
    }
}

pub struct Drawing {
    pub(super) size: Vec2,
    /// Back to front, each cut to a rectangle.
    pub(super) layers: Vec<(Rect, Vec<Part>)>,
    pub(super) fonts: FontDefinitions,
}

impl Drawing {
    pub fn of_bitmap(Bitmap { size, rgba }: &Bitmap) -> Self {
        let rgb = rgba.as_chunks().0.iter().map(|&[r, g, b, _]: &[u8; 4]| [r, g, b]).collect();
        let all = Rect::from_min_size(Pos2::ZERO, extent(*size));
        let layers = vec![(all, vec![Part::Pixels(all, Block { size: *size, rgb })])];
        Self { size: all.size(), layers, fonts: FontDefinitions::empty() }
    }

    /// `scale` is the pixels in one of the shapes' points.
    pub fn new(
        shapes: &[ClippedShape],
        size: [u32; 2],
        scale: f32,
        images: &HashMap<TextureId, Arc<ColorImage>>,
        fonts: &FontDefinitions,
    ) -> Result<Self> {
        let mut drawing = Self { size: extent(size), layers: vec![], fonts: fonts.clone() };
        let typesetter = Typesetter::new(fonts);
        for ClippedShape { clip_rect, shape, .. } in shapes {
            let parts = match shape {
                Shape::Noop => continue,
                Shape::Text(text) => typesetter.lines(text, scale).map(Part::Text).collect(),
                Shape::Mesh(mesh) if images.contains_key(&mesh.texture_id) => {
                    vec![pixels(mesh, &images[&mesh.texture_id], scale)]
                }
                other => vec![outlined(other, scale)?],
            };
            let clip = *clip_rect * scale;
            let clip = Rect::from_min_max(clip.min.round(), clip.max.round());
            match drawing.layers.last_mut() {
                _ if !clip.is_positive() => {}
                Some((same, layer)) if *same == clip => layer.extend(parts),
                _ => drawing.layers.push((clip, parts)),
            }
        }
        Ok(drawing)
    }
}

fn outlined(shape: &Shape, scale: f32) -> Result<Part> {
    let scaled = |points: &[Pos2]| points.iter().map(|&point| point * scale).collect();
    let (outline, fill, stroke) = match shape {
        &Shape::Rect(RectShape { rect, corner_radius, fill, stroke, stroke_kind, .. }) => {
            let rect = rect.expand(match stroke_kind {
                StrokeKind::Inside => -stroke.width / 2.0,
                StrokeKind::Middle => 0.0,
                StrokeKind::Outside => stroke.width / 2.0,
            });
            (Outline::Rect(rect * scale, f32::from(corner_radius.nw) * scale), fill, stroke)
        }
        // egui strokes outside a circle.
        &Shape::Circle(CircleShape { center, radius, fill, stroke }) => {
            (Outline::Circle(center * scale, (radius + stroke.width / 2.0) * scale), fill, stroke)
        }
        Shape::LineSegment { points, stroke } => {
            (Outline::Open(scaled(points)), Color32::TRANSPARENT, *stroke)
        }
        Shape::Path(PathShape { points, closed, fill, stroke }) => {
            let color = if let ColorMode::Solid(color) = stroke.color { color } else { *fill };
            let outline = if *closed { Outline::Closed } else { Outline::Open };
            (outline(scaled(points)), *fill, Stroke::new(stroke.width, color))
        }
        _ => return Err(refused("this figure has a shape that only a PNG can hold")),
    };
    Ok(Part::Shape(outline, fill, Stroke::new(stroke.width * scale, stroke.color)))
}

/// The part of `image` that a rectangle shows, which is always whole pixels.
fn pixels(mesh: &Mesh, image: &ColorImage, scale: f32) -> Part {
    let uv = Rect::from_points(&mesh.vertices.iter().map(|vertex| vertex.uv).collect::<Vec<_>>());
    let [[left, top], [right, bottom]] = [uv.min, uv.max]
        .map(|corner| [0, 1].map(|k| (corner[k] * image.resolution()[k] as f32).round() as usize));
    let rows = image.pixels().chunks(image.resolution()[0]).take(bottom).skip(top);
    let rgb = rows.flat_map(|row| &row[left..right]).map(|it| [it.r(), it.g(), it.b()]).collect();
    let size = [right - left, bottom - top].map(|side| side as u32);
    Part::Pixels(mesh.calc_bounds() * scale, Block { size, rgb })
}
