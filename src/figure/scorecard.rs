//! A quality report under a figure's picture.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Painter, Pos2, Rect, Vec2, pos2, vec2};

use super::charts;
use super::theme::Ink;
use crate::job::Reporter;
use crate::quality::{self, Assessment, Scope};
use crate::render::{Renderer, Result};
use crate::settings::{QualityReport, Settings, View};
use crate::table::Table;

const ROW: f32 = 16.0;
const NAME_WIDTH: f32 = 112.0;
const COLUMN: f32 = 52.0;
const CHART: Vec2 = vec2(230.0, 210.0);

/// The report that these settings ask their figure to have, if any.
pub(super) fn measure(
    renderer: &Renderer,
    settings: &Settings,
    reporter: &Reporter,
) -> Result<Option<Assessment>> {
    let scope = match settings.quality.report {
        _ if settings.view != View::Quality => return Ok(None),
        QualityReport::Off => return Ok(None),
        QualityReport::Scores => Scope::Scores,
        QualityReport::Timed => Scope::Everything,
    };
    let inner = Reporter::new(|now| reporter.doing(now.fraction.unwrap_or(0.0), now.doing));
    quality::measure(renderer, settings, scope, &inner, &mut drop).map(Some)
}

/// The table, and beside or under it the plots, or else the worst materials. Gives its height.
pub(super) fn paint(painter: &Painter, report: &Assessment, at: Pos2, width: f32, ink: Ink) -> f32 {
    let mut scores = quality::score_table(report);
    // The plot marks the unbeaten.
    scores.header.retain(|heading| heading != "unbeaten");
    let size = table(painter, &scores, at, ink);
    let timed = report.is_timed();
    let needed = if timed { 2.0 * CHART.x } else { NAME_WIDTH + 5.0 * COLUMN };
    let beside = size.x + 30.0 + needed <= width;
    let from = at + if beside { vec2(size.x + 30.0, 0.0) } else { vec2(0.0, size.y + 12.0) };
    let rest = if timed {
        let height = if beside { size.y.max(CHART.y) } else { CHART.y };
        let room = Rect::from_min_max(from, pos2(at.x + width, from.y + height));
        let (left, right) = room.split_left_right_at_fraction(0.58);
        charts::paint_tradeoff(painter, left, report, ink);
        charts::paint_shades(painter, right.with_min_x(right.left() + 12.0), report, ink);
        height
    } else {
        let worst = |kind, culprits, down| {
            table(painter, &quality::culprit_table(kind, culprits), from + vec2(0.0, down), ink).y
        };
        let first = worst("material", &report.blame.materials, 0.0) + ROW;
        first + worst("object", &report.blame.objects, first)
    };
    size.y.max(from.y - at.y + rest) + 12.0
}

fn table(painter: &Painter, table: &Table, at: Pos2, ink: Ink) -> Vec2 {
    let header = table.header.iter().map(String::as_str).collect::<Vec<_>>();
    let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.text.as_str()).collect());
    let size =
        vec2(NAME_WIDTH + (header.len() - 1) as f32 * COLUMN, (table.rows.len() + 1) as f32 * ROW);
    for (row, cells) in [header.clone()].into_iter().chain(rows).enumerate() {
        let (color, font) =
            (if row == 0 { ink.weak } else { ink.strong }, FontId::proportional(12.0));
        let start = at + vec2(0.0, row as f32 * ROW);
        let mut name = LayoutJob::simple_singleline(cells[0].into(), font.clone(), color);
        name.wrap = TextWrapping::truncate_at_width(NAME_WIDTH + 10.0);
        painter.galley(start, painter.layout_job(name), color);
        for (column, text) in cells.iter().enumerate().take(header.len()).skip(1) {
            let right = start + vec2(NAME_WIDTH + column as f32 * COLUMN, 0.0);
            painter.text(right, Align2::RIGHT_TOP, text, font.clone(), color);
        }
    }
    size
}
