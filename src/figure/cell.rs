//! One cell of a figure: a picture or a comparison, with its insets and annotations.

use egui::{Align2, Color32, FontId, Painter, Rect, StrokeKind, Vec2, pos2, vec2};

use super::annotations::Tile;
use super::frames::Side;
use super::placement::{Placement, extent};
use super::plates::{InsetSlot, Plates, inset_letter};
use super::print::{PLATE, Pane, outline, tag, wipe_line};
use super::shot::Shot;
use super::theme::Ink;
use crate::settings::{CompareMode, Settings};

pub(super) struct GridCell<'a> {
    pub shot: &'a Shot,
    pub plates: &'a Plates,
    /// In reading order, from 0.
    pub index: usize,
    /// Of its top left, in points.
    pub origin: Vec2,
    pub ink: Ink,
}

impl GridCell<'_> {
    fn settings(&self) -> &Settings {
        &self.shot.frame(Side::A).settings
    }

    fn placed(&self, rect: Rect) -> Rect {
        (rect / self.plates.pixels_per_point).translate(self.origin)
    }

    /// Paints it, and says where each picture and inset went.
    pub fn paint(&self, painter: &Painter) -> Vec<Tile> {
        let (shot, settings) = (self.shot, self.settings());
        let areas: Vec<_> = self.plates.pictures.iter().map(|&rect| self.placed(rect)).collect();
        let size = shot.frame(Side::A).plan.size;
        let place = |area: Rect| match settings.figure.crop {
            Some([x, y, width, _]) => {
                let pixel = area.width() / width as f32;
                Placement { origin: area.min - extent([x, y]) * pixel, pixel, size }
            }
            None => Placement::new(area, size, &settings.picture),
        };
        let panes = match areas[..] {
            [area] => shot.print.panes(area, settings.compare.wipe, place),
            _ => ([Side::A, Side::B].into_iter().zip(areas.iter().copied()))
                .map(|(side, area)| Pane { side, area, placement: place(area) })
                .collect(),
        };
        // An inset's box already points at a pixel that is pinned in its middle.
        let mut unpinned = settings.clone();
        let boxed =
            |pixel: &mut [u32; 2]| self.plates.insets.iter().any(|it| it.inset.at == *pixel);
        unpinned.picture.pinned.take_if(boxed);
        shot.print.paint_panes(painter, &panes, &unpinned, &shot.slides());
        if shot.print.mode() == CompareMode::Wipe {
            wipe_line(&painter.with_clip_rect(areas[0]), panes[1].area);
        }
        let number = |side: Side| (self.index * shot.frames.sides().len()) as u32 + side as u32 + 1;
        let tile = |Pane { side, area, placement }, inset| Tile {
            area,
            placement,
            picture: number(side),
            inset,
        };
        let wholes = areas.iter().zip(&panes).map(|(&area, &pane)| Pane { area, ..pane });
        let mut tiles: Vec<_> = wholes.map(|whole| tile(whole, 0)).collect();
        for slot in &self.plates.insets {
            let source = tiles[(slot.side as usize).min(areas.len() - 1)];
            tiles.push(tile(self.inset(painter, slot, &source), slot.index as u32 + 1));
        }
        tiles
    }

    /// Magnifies one side, and boxes in `source` the pixels that it shows.
    fn inset(&self, painter: &Painter, slot: &InsetSlot, source: &Tile) -> Pane {
        let (area, size, side) = (self.placed(slot.rect), source.placement.size, slot.side);
        let pixel = area.height() / slot.inset.rows as f32;
        // It starts on a pixel's corner, and stays inside the frame where it can.
        let span = area.size() / pixel;
        let first = (extent(slot.inset.at) - (span.round() / 2.0).floor())
            .min(extent(size) - span)
            .max(Vec2::ZERO);
        let placement = Placement { origin: area.min - first * pixel, pixel, size };
        let (pane, inside) = (Pane { side, area, placement }, painter.with_clip_rect(area));
        self.shot.print.paint_side(&inside, &pane, &self.settings().picture, &self.shot.slides());
        painter.rect_stroke(area, 0, (1.0, self.ink.weak), StrokeKind::Inside);

        let several = self.plates.insets.iter().any(|other| other.index > 0);
        let letter = several.then(|| inset_letter(slot.index).to_string());
        let shared = matches!(self.shot.print.mode(), CompareMode::Wipe | CompareMode::Difference);
        let label = shared.then(|| self.shot.frames.label(side, self.settings()));
        let name = letter.iter().chain(&label).cloned().collect::<Vec<_>>().join(": ");
        if slot.headed {
            let name = super::legend::line(painter, name, self.ink.strong, area.width());
            painter.galley(area.min - vec2(0.0, name.size().y + 2.0), name, self.ink.strong);
        } else {
            tag(&inside, area.expand(3.0), Align2::LEFT_TOP, name);
        }

        let [min, max] = [first, first + span].map(|at| source.placement.to_screen(at.to_pos2()));
        let (boxed, painter) = (Rect::from_min_max(min, max), painter.with_clip_rect(source.area));
        outline(&painter, boxed);
        if let Some(letter) = letter.filter(|_| boxed.intersects(source.area)) {
            beside(&painter, boxed, source.area, letter);
        }
        pane
    }
}

/// A letter to the right of a box, or to its left at the picture's edge.
fn beside(painter: &Painter, boxed: Rect, picture: Rect, letter: String) {
    const SIDE: f32 = 15.0;
    let (boxed, inside) = (boxed.expand(6.0 + SIDE / 2.0), picture.shrink(SIDE / 2.0));
    let x = if boxed.right() < inside.right() { boxed.right() } else { boxed.left() };
    let centre = pos2(x, boxed.center().y).min(inside.max).max(inside.min);
    painter.rect_filled(Rect::from_center_size(centre, Vec2::splat(SIDE)), 3, PLATE);
    let font = FontId::proportional(12.5);
    painter.text(centre - vec2(0.0, 0.5), Align2::CENTER_CENTER, letter, font, Color32::WHITE);
}
