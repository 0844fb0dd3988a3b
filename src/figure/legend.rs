//! The key to a false-colour picture: a table of swatches, or chips where that would be too long.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Color32, CursorIcon, FontId, Galley, Painter, Pos2, Rect, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};

use super::theme::{Ink, ink_on, rgb};
use super::words::{grouped, shortened};
use crate::render::{Legend, LegendEntry};

const ROW: f32 = 18.0;
const SWATCH: f32 = 12.0;
const LONGEST_LABEL: f32 = 200.0;
/// A table with more rows than this becomes chips, in part if its entries have names.
pub(super) const MOST_ROWS: usize = 9;

/// An entry, and its index in its legend.
type Numbered<'a> = (usize, &'a LegendEntry);

/// A legend laid out from 0,0.
pub(super) struct Key {
    pub size: Vec2,
    /// How many rows its table has.
    pub rows: usize,
    /// The part that each entry takes, with its index.
    cells: Vec<(usize, Rect)>,
    swatches: Vec<(Rect, Option<Color32>)>,
    texts: Vec<(Pos2, Arc<Galley>)>,
    ink: Ink,
}

impl Key {
    /// Of very many IDs, those that fit in `named_rows` have their names.
    pub fn new(
        painter: &Painter,
        legend: &Legend,
        width: f32,
        least_rows: usize,
        named_rows: usize,
        ink: Ink,
    ) -> Self {
        let mut key = Self {
            size: Vec2::ZERO,
            rows: least_rows,
            cells: vec![],
            swatches: vec![],
            texts: vec![],
            ink,
        };
        let font = FontId::proportional;
        if !legend.title.is_empty() {
            key.paragraph(painter.layout(legend.title.clone(), font(13.5), ink.strong, width));
        }
        let mut entries: Vec<_> = legend.entries.iter().enumerate().collect();
        let has_ids = entries.iter().any(|(_, entry)| entry.id.is_some());
        if !key.table(painter, &entries, width, if has_ids { named_rows.max(2) } else { MOST_ROWS })
        {
            key.name_the_largest(painter, &mut entries, width, named_rows);
            key.chips(painter, &entries, width);
        }
        if let Some(note) = &legend.note {
            key.size.y += 2.0;
            key.paragraph(painter.layout(note.clone(), font(11.5), ink.weak, width));
        }
        key
    }

    pub fn paint(&self, painter: &Painter, origin: Pos2) {
        for &(rect, color) in &self.swatches {
            let rect = rect.translate(origin.to_vec2());
            if let Some(color) = color {
                painter.rect_filled(rect, 2, color);
                continue;
            }
            painter.rect_stroke(rect, 2, (1.0, self.ink.weak), StrokeKind::Inside);
            if rect.width() == SWATCH {
                let across = rect.shrink(1.0);
                painter
                    .line_segment([across.left_bottom(), across.right_top()], (1.0, self.ink.weak));
            }
        }
        for (at, text) in &self.texts {
            painter.galley(origin + at.to_vec2(), text.clone(), self.ink.strong);
        }
    }

    fn paragraph(&mut self, text: Arc<Galley>) {
        let place = Rect::from_min_size(pos2(0.0, self.size.y), text.size() + vec2(0.0, 3.0));
        self.texts.push((place.min, text));
        self.size = self.size.max(place.max.to_vec2());
    }

    /// Moves as many of the named IDs as fit from `entries` into a table, the commonest first.
    fn name_the_largest(
        &mut self,
        painter: &Painter,
        entries: &mut Vec<Numbered>,
        width: f32,
        rows: usize,
    ) {
        let is_named =
            |(_, entry): &Numbered| entry.id.is_some_and(|id| entry.label != id.to_string());
        let mut named: Vec<_> = entries.iter().copied().filter(is_named).collect();
        named.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.count));
        // With the chips, it is at most about 21 rows high.
        let rows = rows.min(21usize.saturating_sub(entries.len() * 26 / (width as usize + 1)));
        for columns in (1..=(width / 110.0) as usize).rev().filter(|_| named.len() * rows > 0) {
            let mut largest = named[..named.len().min(columns * rows)].to_vec();
            largest.sort_by_key(|(index, _)| *index);
            if self.table(painter, &largest, width, rows.max(self.rows)) {
                entries.retain(|(index, _)| largest.iter().all(|(taken, _)| taken != index));
                self.size.y += 3.0;
                return;
            }
        }
    }

    /// Lays out swatch, label and count in as few rows as fit, unless that is too many.
    fn table(&mut self, painter: &Painter, entries: &[Numbered], width: f32, most: usize) -> bool {
        const BEFORE_LABEL: f32 = SWATCH + 5.0;
        const BEFORE_COUNT: f32 = 7.0;
        const GAP: f32 = 18.0;
        let (ink, top) = (self.ink, self.size.y);
        let texts = |&(_, entry): &Numbered| {
            // IDs count samples, which their legend's note says.
            let unit = if entry.id.is_some() { "" } else { " px" };
            let count = line(
                painter,
                entry.count.map_or(String::new(), |n| grouped(n) + unit),
                ink.weak,
                width,
            );
            let room = (width - BEFORE_LABEL - BEFORE_COUNT - count.size().x).min(LONGEST_LABEL);
            (line(painter, entry.label.clone(), ink.strong, room.floor()), count)
        };
        let texts: Vec<_> = entries.iter().map(texts).collect();
        let column_width = |column: &[(Arc<Galley>, Arc<Galley>)]| {
            let each = column.iter().map(|(label, count)| label.size().x + count.size().x);
            BEFORE_LABEL + BEFORE_COUNT + each.fold(0.0, f32::max)
        };
        let fits = |&rows: &usize| {
            texts.chunks(rows).map(|column| column_width(column) + GAP).sum::<f32>() <= width + GAP
        };
        let Some(rows) = (self.rows..=most).find(fits) else { return false };
        self.rows = rows;
        let mut left = 0.0;
        for (entries, texts) in entries.chunks(rows).zip(texts.chunks(rows)) {
            let size = vec2(column_width(texts), ROW);
            for (row, (entry, (label, count))) in entries.iter().zip(texts).enumerate() {
                let cell = Rect::from_min_size(pos2(left, top + row as f32 * ROW), size);
                let swatch = cell.left_center() + vec2(SWATCH / 2.0, 0.0);
                self.add(cell, Rect::from_center_size(swatch, Vec2::splat(SWATCH)), entry);
                let y = cell.center().y - label.size().y / 2.0;
                self.texts.push((pos2(left + BEFORE_LABEL, y), label.clone()));
                self.texts.push((pos2(cell.right() - count.size().x, y), count.clone()));
            }
            left += size.x + GAP;
        }
        true
    }

    /// Each entry's ID or label, on its colour.
    fn chips(&mut self, painter: &Painter, entries: &[Numbered], width: f32) {
        let name = |&(_, entry): &Numbered| {
            let text = entry.id.map_or_else(|| entry.label.clone(), |id| id.to_string());
            let color = color_of(entry).map_or(self.ink.strong, ink_on);
            painter.layout_no_wrap(text, FontId::monospace(9.5), color)
        };
        let names: Vec<_> = entries.iter().map(name).collect();
        let mut widths: Vec<_> = names.iter().map(|name| name.size().x).collect();
        widths.sort_by(f32::total_cmp);
        // The odd long label takes several places, so that it does not widen all the rest.
        let pitch = vec2(
            widths.get(widths.len() * 9 / 10).map_or(16.0, |w| w.max(16.0)).ceil() + 8.0,
            16.0,
        );
        let mut at = pos2(0.0, self.size.y + 1.0);
        for (entry, name) in entries.iter().zip(names) {
            let size = pitch * vec2(((name.size().x + 4.0) / pitch.x).ceil(), 1.0);
            if at.x + size.x > width + 2.0 {
                at = pos2(0.0, at.y + pitch.y);
            }
            let chip = Rect::from_min_size(at, size - Vec2::splat(2.0));
            self.add(chip, chip, entry);
            self.texts.push((chip.center() - name.size() / 2.0, name));
            at.x += size.x;
        }
    }

    fn add(&mut self, cell: Rect, swatch: Rect, &(index, entry): &Numbered) {
        self.cells.push((index, cell));
        self.swatches.push((swatch, color_of(entry)));
        self.size = self.size.max(cell.max.to_vec2());
    }
}

/// Where the picture shows through, an ordinary pixel is a dim grey, and nothing at all has no colour.
pub(super) fn color_of(entry: &LegendEntry) -> Option<Color32> {
    entry.color.map(rgb).or((!entry.is_zero).then_some(Color32::from_rgb(86, 92, 104)))
}

/// Shortened in the middle, past `width`.
pub(super) fn line(painter: &Painter, text: String, color: Color32, width: f32) -> Arc<Galley> {
    let font = FontId::proportional(12.5);
    painter.layout_no_wrap(shortened(painter, &text, &font, width), font, color)
}

/// A legend as a widget. Hovering names an entry in full. It gives the stencil ID that was clicked.
/// It has as many rows of names as suit a strip of this `height`.
pub fn legend(ui: &mut Ui, legend: &Legend, isolated: Option<u8>, height: f32) -> Option<u8> {
    let ink = Ink { strong: ui.visuals().text_color(), weak: ui.visuals().weak_text_color() };
    let named_rows = ((height / ROW) as usize).saturating_sub(2).clamp(1, MOST_ROWS);
    let laid_out =
        |legend| Key::new(ui.painter(), legend, ui.available_width(), 1, named_rows, ink);
    let mut key = laid_out(legend);
    // Where room is short, the counts are left to the tooltips.
    let mut uncounted = legend.clone();
    uncounted.entries.iter_mut().for_each(|entry| entry.count = None);
    if key.size.y > height + 2.0 {
        key = laid_out(&uncounted);
    }
    let (rect, whole) = ui.allocate_exact_size(key.size, Sense::hover());
    whole.widget_info(|| WidgetInfo::labeled(Role::Label, true, &legend.title));
    key.paint(ui.painter(), rect.min);
    let mut clicked = None;
    for &(k, cell) in &key.cells {
        let entry = &legend.entries[k];
        let cell = cell.translate(rect.min.to_vec2());
        let (sense, role) = if entry.id.is_some() {
            (Sense::click(), Role::Button)
        } else {
            (Sense::hover(), Role::Label)
        };
        let response = ui.interact(cell, whole.id.with(k), sense);
        response.widget_info(|| WidgetInfo::labeled(role, true, &entry.label));
        if entry.id.is_some() && (response.hovered() || entry.id == isolated) {
            ui.painter().rect_stroke(cell, 2, (1.5, ink.strong), StrokeKind::Outside);
        }
        if response.hovered() && entry.id.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        clicked = clicked.or(entry.id.filter(|_| response.clicked()));
        response.on_hover_ui(|ui| drop(ui.label(tooltip(entry))));
    }
    clicked
}

fn tooltip(LegendEntry { label, count, id, .. }: &LegendEntry) -> String {
    match (count.map(grouped), id) {
        (Some(count), Some(_)) => format!("{label}\n{count} samples. Click to show it alone."),
        (Some(count), None) => format!("{label}\n{count} pixels"),
        (None, _) => label.clone(),
    }
}
