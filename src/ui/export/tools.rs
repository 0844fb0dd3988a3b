//! What the pointer does on a figure's preview: it places and moves annotations, insets and the crop.

use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Response, StrokeKind, Vec2};

use crate::figure::{Tile, annotate};
use crate::settings::{Annotation, AnnotationKind, Figure, Inset, Pen, choice};
use crate::ui::theme;

/// How near the pointer must be to what it takes hold of.
const REACH: f32 = 8.0;

choice! {
    Tool {
        Move = "Move": "Drag an annotation, one end of it, or an inset's box. The wheel zooms; the right button pans.",
        Arrow = "Arrow": "Drag from the arrow's tail to its tip, on a picture or in an inset.",
        Box = "Box": "Drag from corner to corner, on a picture or in an inset.",
        Label = "Label": "Click where the text goes, on a picture or in an inset.",
        Inset = "Inset": "Click the pixel of a picture to magnify.",
        Crop = "Crop": "Drag over the part of a picture to keep.",
    }
}

/// What is held. Annotations are by their index, and insets by theirs in [`Figure::all_insets`].
#[derive(Clone, Copy)]
enum Grip {
    /// Its index, which of its two ends move, and where both were.
    Annotation(usize, [bool; 2], [Pos2; 2]),
    Inset(usize),
    Crop,
}

pub struct Drafting {
    pub tool: Tool,
    /// The annotation that is being edited, and the number of the picture that it was taken in.
    pub chosen: Option<(usize, u32)>,
    /// Whether it has just been placed, and so waits for its text.
    pub fresh: bool,
    /// With the tile that it is held in, and where the pointer went down, in the frame.
    held: Option<(Grip, Tile, Pos2)>,
}

impl Default for Drafting {
    fn default() -> Self {
        Self { tool: Tool::Move, chosen: None, fresh: false, held: None }
    }
}

impl Drafting {
    /// Paints the annotations over `tiles`, and applies the pointer. A point of the figure is
    /// `unit` of the screen's.
    pub fn show(
        &mut self,
        painter: &Painter,
        response: &Response,
        tiles: &[Tile],
        unit: f32,
        figure: &mut Figure,
    ) {
        let mut plates = vec![];
        for (k, annotation) in figure.annotations.iter().enumerate() {
            for tile in tiles {
                plates.extend(annotate(painter, tile, annotation, unit).map(|plate| (k, plate)));
                let chosen = self.chosen == Some((k, tile.picture));
                for end in tile.ends(annotation).into_iter().flatten().filter(|_| chosen) {
                    painter.circle_stroke(end, 5.0, (1.5, theme::ACCENT));
                }
            }
        }
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let (pressed, origin) =
            response.ctx.input(|i| (i.pointer.primary_pressed(), i.pointer.press_origin()));
        let start = origin.unwrap_or(pointer);
        let framed =
            |tile: &&Tile| tile.inset == 0 || !matches!(self.tool, Tool::Inset | Tool::Crop);
        let under = tiles.iter().filter(framed).find(|tile| tile.area.contains(start));
        if let (Some(&tile), None) = (under, self.held) {
            let grip = grip_at(start, &tile, figure, &plates).filter(|_| self.tool == Tool::Move);
            response.ctx.set_cursor_icon(match (self.tool, grip) {
                (Tool::Move, None) => CursorIcon::Default,
                (Tool::Move, Some(_)) => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
            if pressed {
                let at = tile.placement.to_frame(start);
                self.held = grip.or_else(|| self.begin(&tile, at, figure)).map(|it| (it, tile, at));
                self.chosen = match self.held {
                    Some((Grip::Annotation(k, ..), ..)) => Some((k, tile.picture)),
                    _ => None,
                };
            }
        }
        if let Some((grip, tile, from)) = self.held {
            let done = !response.ctx.input(|input| input.pointer.primary_down());
            let to = tile.placement.to_frame(tile.area.clamp(pointer));
            drag(painter, grip, &tile, [from, to], done, figure);
            if done {
                self.finish(grip, from.distance(to) * tile.placement.pixel, figure);
            }
        }
    }

    fn begin(&self, tile: &Tile, at: Pos2, figure: &mut Figure) -> Option<Grip> {
        let kind = match self.tool {
            Tool::Arrow => AnnotationKind::Arrow,
            Tool::Box => AnnotationKind::Box,
            Tool::Label => AnnotationKind::Label,
            Tool::Crop => return Some(Grip::Crop),
            Tool::Inset if figure.all_insets().len() < Figure::MOST_INSETS => {
                figure.key |= figure.all_insets().is_empty();
                figure.insets.push(Inset::default());
                return Some(Grip::Inset(figure.all_insets().len() - 1));
            }
            Tool::Move | Tool::Inset => return None,
        };
        let is_label = kind == AnnotationKind::Label;
        let text = if is_label { "Label".into() } else { String::new() };
        let color = figure.annotations.last().map_or(Pen::White, |last| last.color);
        figure.annotations.push(Annotation {
            kind,
            text,
            color,
            inset: tile.inset,
            ..Annotation::default()
        });
        Some(Grip::Annotation(figure.annotations.len() - 1, [is_label, true], [at; 2]))
    }

    /// Ends a drag. An arrow or a box too short to be more than a click is dropped, and its tool stays.
    fn finish(&mut self, grip: Grip, distance: f32, figure: &mut Figure) {
        self.held = None;
        match (self.tool, grip) {
            (Tool::Arrow | Tool::Box, _) if distance < 4.0 => {
                figure.annotations.pop();
                self.chosen = None;
            }
            (tool, Grip::Annotation(..)) => {
                (self.tool, self.fresh) = (Tool::Move, tool != Tool::Move)
            }
            _ => self.tool = Tool::Move,
        }
    }
}

/// The topmost annotation there, or else an inset's box.
fn grip_at(point: Pos2, tile: &Tile, figure: &Figure, plates: &[(usize, Rect)]) -> Option<Grip> {
    let annotation = figure.annotations.iter().enumerate().rev().find_map(|(k, annotation)| {
        let [from, to] = tile.ends(annotation)?;
        let along = ((point - from).dot(to - from) / from.distance_sq(to).max(1.0)).clamp(0.0, 1.0);
        let gap = match annotation.kind {
            AnnotationKind::Box => Rect::from_two_pos(from, to).signed_distance_to_pos(point).abs(),
            _ => from.lerp(to, along).distance(point),
        };
        let on_text = plates.iter().any(|(own, plate)| *own == k && plate.contains(point));
        let moving = match [from, to].map(|end| end.distance(point) < REACH) {
            [false, false] if gap >= REACH && !on_text => return None,
            [false, false] => [true; 2],
            ends => ends,
        };
        Some(Grip::Annotation(k, moving, [annotation.from, annotation.to].map(Pos2::from)))
    });
    let near = |inset: &Inset| {
        let reach = REACH.max(inset.rows.max(4) as f32 / 2.0 * tile.placement.pixel);
        tile.inset == 0 && (tile.placement.cell(inset.at).center() - point).abs().max_elem() < reach
    };
    annotation.or_else(|| figure.all_insets().iter().position(near).map(Grip::Inset))
}

/// `from` and `to` are in the frame.
fn drag(
    painter: &Painter,
    grip: Grip,
    tile: &Tile,
    [from, to]: [Pos2; 2],
    done: bool,
    figure: &mut Figure,
) {
    let frame = Vec2::from(tile.placement.size.map(|side| side as f32)).to_pos2();
    let ghost =
        |rect: Rect| painter.rect_stroke(rect, 0, (1.5, Color32::WHITE), StrokeKind::Outside);
    match grip {
        Grip::Annotation(k, moving, ends) => {
            let Some(annotation) = figure.annotations.get_mut(k) else { return };
            let moved = |k: usize| ends[k] + if moving[k] { to - from } else { Vec2::ZERO };
            [annotation.from, annotation.to] =
                [0, 1].map(|k| ((moved(k) * 100.0).round() / 100.0).into());
        }
        Grip::Inset(k) => {
            let Pos2 { x, y } = to.min(frame - Vec2::ONE);
            let mut all =
                figure.inset.iter_mut().chain(figure.insets.iter_mut().map(|it| &mut it.at));
            if let Some(at) = all.nth(k) {
                *at = [x as u32, y as u32];
                ghost(tile.placement.cell(*at).expand(4.0));
            }
        }
        Grip::Crop => {
            let [min, max] =
                [from.min(to), from.max(to)].map(|at| at.round().clamp(Pos2::ZERO, frame));
            ghost(Rect::from_min_max(tile.placement.to_screen(min), tile.placement.to_screen(max)));
            let size = max - min;
            if done && size.min_elem() >= 1.0 {
                // What is kept takes about the room that the whole picture had.
                let grown = (tile.area.size() / tile.placement.pixel / size).min_elem();
                figure.scale = ((figure.scale as f32 * grown).round() as u32).clamp(1, 64);
                figure.crop = Some([min.x, min.y, size.x, size.y].map(|n| n as u32));
            }
        }
    }
}
