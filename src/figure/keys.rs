//! The legends under a figure's pictures.

use egui::{FontId, Painter, Pos2, vec2};

use super::frames::Side;
use super::grid::Grid;
use super::legend::{Key, MOST_ROWS};
use super::plates::GAP;
use super::shot::Shot;
use super::theme::Ink;
use crate::render::{Legend, LegendEntry};

/// Paints them in `width`, and returns their height.
pub(super) fn side_by_side(
    painter: &Painter,
    legends: &[Legend],
    at: Pos2,
    width: f32,
    ink: Ink,
) -> f32 {
    let pitch = (width + GAP) / legends.len() as f32;
    let key = |legend, rows| Key::new(painter, legend, pitch - 2.0 * GAP, rows, MOST_ROWS, ink);
    // Two legends are easier to compare in the same number of rows.
    let rows = legends.iter().map(|legend| key(legend, 1).rows).max().unwrap_or(1);
    let heights = legends.iter().enumerate().map(|(k, legend)| {
        let key = key(legend, rows);
        key.paint(painter, at + vec2(k as f32 * pitch, 0.0));
        key.size.y + 10.0
    });
    heights.fold(0.0, f32::max)
}

/// The legend of some of a grid's cells. It has no counts, since those differ from cell to cell.
pub(super) struct Shared {
    pub legend: Legend,
    pub cells: Vec<usize>,
    samples: u32,
}

/// As few legends as serve every cell: a colour that means two things needs two.
pub(super) fn shared(shots: &[Shot]) -> Vec<Shared> {
    let mut all: Vec<Shared> = vec![];
    for (cell, shot) in shots.iter().enumerate() {
        let samples = shot.frame(Side::A).plan.samples;
        for mut legend in shot.print.legends().iter().cloned() {
            legend.entries.iter_mut().for_each(|entry| entry.count = None);
            legend.note = legend.note.and_then(without_counts);
            match all.iter_mut().find(|known| known.agrees(&legend, samples)) {
                Some(known) => known.take_in(legend, cell),
                None => all.push(Shared { legend, cells: vec![cell], samples }),
            }
        }
    }
    all
}

/// A note, less any clause that says what the counts are of.
fn without_counts(note: String) -> Option<String> {
    let clauses = note.split_inclusive(['.', ';']);
    let kept: String = clauses.filter(|it| !it.to_lowercase().contains("counts are")).collect();
    let kept = kept.trim().trim_end_matches(['.', ';']);
    (!kept.is_empty()).then(|| format!("{kept}."))
}

impl Shared {
    fn agrees(&self, other: &Legend, samples: u32) -> bool {
        let own = &self.legend;
        let clash = |a: &LegendEntry, b: &LegendEntry| match a.label == b.label {
            true => a.color != b.color,
            false => a.color == b.color && a.color.is_some() && (a.id.is_none() || a.id == b.id),
        };
        let within = |a: &Legend, b: &Legend| a.entries.iter().all(|it| b.entries.contains(it));
        let ids = other.entries.iter().all(|entry| entry.id.is_some());
        (&own.title, &own.note) == (&other.title, &other.note)
            && !own.entries.iter().any(|a| other.entries.iter().any(|b| clash(a, b)))
            && (samples == self.samples || ids || within(own, other) || within(other, own))
    }

    fn take_in(&mut self, other: Legend, cell: usize) {
        let (entries, mut next) = (&mut self.legend.entries, 0);
        for entry in other.entries {
            next = 1 + entries.iter().position(|known| *known == entry).unwrap_or_else(|| {
                entries.insert(next, entry);
                next
            });
        }
        entries.sort_by_key(|entry| entry.id);
        self.cells.push(cell);
    }
}

/// Each title once, and under it a line for each meaning of its colours. Returns the height.
pub(super) fn of_grid(
    painter: &Painter,
    grid: &Grid,
    shots: &[Shot],
    at: Pos2,
    width: f32,
    ink: Ink,
) -> f32 {
    let (mut left, mut y) = (shared(shots), 0.0);
    let paint = |legend: &Legend, indent: f32, y: &mut f32| {
        let key = Key::new(painter, legend, width - indent, 1, MOST_ROWS, ink);
        key.paint(painter, at + vec2(indent, *y));
        *y += key.size.y;
    };
    while let Some(Legend { title, note, .. }) = left.first().map(|first| first.legend.clone()) {
        let same =
            |other: &mut Shared| (&other.legend.title, &other.legend.note) == (&title, &note);
        let lines: Vec<_> = left.extract_if(.., same).collect();
        paint(&Legend { title: title.clone(), entries: vec![], note: None }, 0.0, &mut y);
        let name = |line: &Shared| {
            let everywhere = line.cells.len() == shots.len();
            let name = if everywhere { String::new() } else { grid.name(&line.cells) };
            painter.layout(name, FontId::proportional(12.5), ink.weak, width / 4.0)
        };
        let names: Vec<_> = lines.iter().map(name).collect();
        let widest = names.iter().map(|name| name.size().x).fold(0.0, f32::max);
        let indent = if widest > 0.0 { widest + 12.0 } else { 0.0 };
        for (line, name) in lines.into_iter().zip(names) {
            let least = y + name.size().y + 3.0;
            painter.galley(at + vec2(0.0, y + 1.5), name, ink.weak);
            paint(&Legend { title: String::new(), note: None, ..line.legend }, indent, &mut y);
            y = y.max(least) + 2.0;
        }
        paint(&Legend { title: String::new(), entries: vec![], note: note.clone() }, 0.0, &mut y);
        y += 8.0;
    }
    y
}
