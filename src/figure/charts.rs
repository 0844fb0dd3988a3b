//! A quality report's two plots, for the window and for figures alike.

use egui::emath::remap;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Ui, pos2, vec2};

use super::theme::Ink;
use crate::quality::{Assessment, Cost, Family, Score};

/// Okabe and Ito's sky blue and vermilion, which show on light and dark.
const UNBEATEN: Color32 = Color32::from_rgb(50, 150, 220);
const CURRENT: Color32 = Color32::from_rgb(225, 105, 20);

/// A logarithmic axis across, and a plain one up.
struct Axes {
    area: Rect,
    across: [f64; 2],
    up: [f64; 2],
}

/// Those of 1, 2, 5, 10, 20 and so on from `low` to `high`.
fn round_numbers(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let all = (-6..7).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse()));
    all.flatten().filter(move |number| (low..=high).contains(number))
}

impl Axes {
    fn place(&self, [x, y]: [f64; 2]) -> Pos2 {
        let (across, up) = (self.across.map(|x| x.ln() as f32), self.up.map(|y| y as f32));
        pos2(
            remap(x.ln() as f32, across[0]..=across[1], self.area.left()..=self.area.right()),
            remap(y as f32, up[0]..=up[1], self.area.bottom()..=self.area.top()),
        )
    }

    fn paint(&self, painter: &Painter, marks: &[f64], [across, up]: [&str; 2], ink: Ink) {
        let faint = (1.0, ink.weak.gamma_multiply(0.25));
        let write = |at, anchor, text: &str| {
            painter.text(at, anchor, text, FontId::proportional(10.5), ink.weak);
        };
        for &x in marks {
            let at = self.place([x, self.up[0]]);
            painter.line_segment([at, pos2(at.x, self.area.top())], faint);
            write(at + vec2(0.0, 3.0), Align2::CENTER_TOP, &x.to_string());
        }
        let span = self.up[1] - self.up[0];
        let step = round_numbers(span / 5.0, f64::MAX).next().unwrap_or(span);
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        for y in (0..=(span / step) as u32).map(|k| self.up[0] + f64::from(k) * step) {
            let at = self.place([self.across[0], y]);
            painter.line_segment([at, pos2(self.area.right(), at.y)], faint);
            write(at - vec2(4.0, 0.0), Align2::RIGHT_CENTER, &format!("{y:.decimals$}"));
        }
        write(self.area.center_bottom() + vec2(0.0, 16.0), Align2::CENTER_TOP, across);
        write(self.area.left_top() - vec2(34.0, 6.0), Align2::LEFT_BOTTOM, up);
    }
}

fn inside(rect: Rect) -> Rect {
    Rect::from_min_max(rect.min + vec2(36.0, 20.0), rect.max - vec2(6.0, 31.0))
}

/// Names a point on whichever side is free, if one is.
fn label(
    painter: &Painter,
    at: Pos2,
    text: &str,
    color: Color32,
    room: Rect,
    taken: &mut Vec<Rect>,
) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(10.5), color);
    let sides = [
        (Align2::LEFT_CENTER, vec2(7.0, 0.0)),
        (Align2::RIGHT_CENTER, vec2(-7.0, 0.0)),
        (Align2::CENTER_TOP, vec2(0.0, 5.0)),
        (Align2::CENTER_BOTTOM, vec2(0.0, -5.0)),
        (Align2::LEFT_TOP, vec2(6.0, 3.0)),
        (Align2::RIGHT_TOP, vec2(-6.0, 3.0)),
        (Align2::LEFT_BOTTOM, vec2(6.0, -3.0)),
        (Align2::RIGHT_BOTTOM, vec2(-6.0, -3.0)),
    ];
    let mut places = sides.into_iter().map(|(side, away)| side.anchor_size(at + away, text.size()));
    let free = |place: &Rect| {
        room.contains_rect(*place)
            && !taken.iter().any(|other| other.intersects(place.expand2(vec2(1.0, -0.5))))
    };
    if let Some(place) = places.find(free) {
        painter.galley(place.min, text, color);
        taken.push(place);
    }
}

/// FLIP against cost, with a line through the methods that nothing beats on both. Gives each
/// method's place.
pub(super) fn paint_tradeoff<'a>(
    painter: &Painter,
    rect: Rect,
    report: &'a Assessment,
    ink: Ink,
) -> Vec<(Pos2, &'a Score)> {
    let (cost, unit): (&dyn Fn(&Score) -> f64, _) = match report.cost {
        Cost::Time => (&|score| score.ms, "time of a frame, ms"),
        Cost::Counts => (&|score| report.relative_shades(score), "relative shades"),
    };
    let mut scores: Vec<_> = report.rows().filter(|score| cost(score) > 0.0).collect();
    scores.sort_by(|a, b| cost(a).total_cmp(&cost(b)).then(b.flip.total_cmp(&a.flip)));
    let (Some(cheapest), Some(dearest)) = (scores.first(), scores.last()) else { return vec![] };
    let across = [cost(cheapest) / 1.3, cost(dearest) * 1.5];
    let worst = scores.iter().map(|score| score.flip).fold(1e-4, f64::max);
    let axes = Axes { area: inside(rect), across, up: [0.0, 1.1 * worst] };
    let marks: Vec<_> = round_numbers(across[0], across[1]).collect();
    axes.paint(painter, &marks, [unit, "FLIP; filled: unbeaten"], ink);

    let mut points: Vec<_> =
        scores.iter().map(|&own| (axes.place([cost(own), own.flip]), own)).collect();
    let front: Vec<_> = points.iter().filter(|(_, own)| own.unbeaten).map(|(at, _)| *at).collect();
    for pair in front.windows(2) {
        painter.line_segment([pair[0], pair[1]], (1.0, UNBEATEN));
    }
    let is_current = |score: &Score| score.method.family == Family::Current;
    // The names that matter most get their room first.
    points.sort_by_key(|(_, own)| {
        (!own.unbeaten && !is_current(own), own.method.family == Family::Remedy)
    });
    let dot = |at| Rect::from_center_size(at, vec2(9.0, 9.0));
    let mut taken: Vec<_> = points.iter().map(|(at, _)| dot(*at)).collect();
    for &(at, score) in &points {
        let (mut color, mut text) = (ink.weak, ink.weak);
        if is_current(score) {
            painter.circle_stroke(at, 5.0, (1.5, CURRENT));
            text = CURRENT;
        } else if score.unbeaten {
            (color, text) = (UNBEATEN, ink.strong);
        }
        match score.unbeaten {
            true => painter.circle_filled(at, 3.5, UNBEATEN),
            false => painter.circle_stroke(at, 2.5, (1.0, color)),
        };
        label(painter, at, &score.method.name, text, axes.area.expand(6.0), &mut taken);
    }
    points
}

pub(super) fn paint_shades(painter: &Painter, rect: Rect, report: &Assessment, ink: Ink) {
    let curves = &report.shades_by_distance;
    let most = curves.iter().flat_map(|curve| &curve.shades_per_pixel).fold(1.1, |a, &b| b.max(a));
    let axes = Axes { area: inside(rect), across: [0.45, 26.0], up: [1.0, 1.08 * most] };
    let names = ["relative camera distance", "shades in a covered pixel"];
    axes.paint(painter, &[0.5, 1.0, 2.0, 4.0, 8.0, 16.0], names, ink);
    let mut taken = vec![];
    for curve in curves {
        let points = curve.distances.iter().zip(&curve.shades_per_pixel);
        let points: Vec<_> = points.map(|(&x, &y)| axes.place([x, y])).collect();
        let own = report.current().is_some_and(|own| own.method.samples == curve.samples);
        let color = if own { CURRENT } else { UNBEATEN };
        for pair in points.windows(2) {
            painter.line_segment([pair[0], pair[1]], (1.5, color));
        }
        for &at in &points {
            painter.circle_filled(at, 2.5, color);
        }
        if let Some(&end) = points.last() {
            label(painter, end, &format!("{}x", curve.samples), color, rect, &mut taken);
        }
    }
}

fn widget(ui: &mut Ui, name: &str, height: f32) -> (egui::Response, Ink) {
    let (_, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, name));
    (response, Ink { strong: ui.visuals().text_color(), weak: ui.visuals().weak_text_color() })
}

/// Hovering names the points that had no room for a name.
pub fn tradeoff_chart(ui: &mut Ui, report: &Assessment) {
    let (response, ink) = widget(ui, "Error against cost", 210.0);
    let points = paint_tradeoff(ui.painter(), response.rect, report, ink);
    let Some(pointer) = response.hover_pos() else { return };
    let near = points.iter().filter(|(at, _)| at.distance(pointer) < 8.0);
    let names: Vec<_> = near.map(|(_, score)| score.method.name.as_str()).collect();
    if !names.is_empty() {
        response.on_hover_text_at_pointer(names.join("\n"));
    }
}

pub fn shades_chart(ui: &mut Ui, report: &Assessment) {
    let (response, ink) = widget(ui, "Shades against distance", 160.0);
    paint_shades(ui.painter(), response.rect, report, ink);
}
