//! A pixel's diagram and its fragments' history, as an SVG figure.

use egui::{Align, Color32, FontId, Pos2, Rect, Stroke, Vec2, pos2, vec2};

use super::diagram::diagram;
use super::marks::{Mark, document};
use super::placement::{dot_radius, place};
use super::theme::Theme;
use super::tints::Tints;
use super::words::abridged;
use crate::inspect::{Fragment, History, binary, hex};
use crate::render::{Feature, Frame};
use crate::settings::{Choice, Figure};

const MARGIN: f32 = 24.0;
const DIAGRAM: f32 = 280.0;
const LINE: f32 = 17.0;
/// The widths of the columns that name a fragment, and that say what it lost.
const NAME: f32 = 210.0;
const LOST: f32 = 190.0;

/// Marks, and how far down the page they have come.
struct Sheet<'a> {
    history: &'a History,
    theme: Theme,
    tints: Tints,
    marks: Vec<Mark>,
    y: f32,
}

/// The pixel's history as an SVG file, with the ground and the title of `figure`.
pub fn svg(frame: &Frame, history: &History, figure: &Figure) -> String {
    let [x, y] = history.pixel;
    let (theme, tints) =
        (Theme::on(figure.ground), Tints::of_histories(frame, std::slice::from_ref(history)));
    let mut sheet = Sheet { history, theme, tints, marks: vec![], y: MARGIN };
    let (ink, left) = (sheet.theme.ink, MARGIN + DIAGRAM + 28.0);
    let right = left + NAME + 4.0 * sheet.mask_width() + LOST;
    let pixel = format!("Pixel {x}, {y} at {}x", sheet.count());
    let title =
        if figure.title.is_empty() { pixel } else { format!("{}  ·  {pixel}", figure.title) };
    sheet.text(pos2(MARGIN, MARGIN + 8.0), abridged(&title, 90), 19.0, ink.strong);

    let area = Rect::from_min_size(pos2(MARGIN, MARGIN + 34.0), Vec2::splat(DIAGRAM));
    sheet.marks.extend(diagram(area, history, &sheet.tints, None, &sheet.theme));
    sheet.y = area.bottom() + 18.0;
    sheet.samples();
    let below_samples = std::mem::replace(&mut sheet.y, area.top() + 6.0);
    sheet.fragments(left, right);
    sheet.nodes(left);
    sheet.y = sheet.y.max(below_samples) + 6.0;

    for feature in &history.emulated {
        sheet.line(MARGIN, feature.about(), sheet.theme.warning);
    }
    let ([width, height], scene) = (frame.plan.size, abridged(&frame.scene.scene.name, 40));
    let source = format!("{scene}  ·  {width} × {height}  ·  {}", abridged(&history.renderer, 80));
    let source = if figure.footer { format!("  ·  {source}") } else { String::new() };
    sheet.line(MARGIN, format!("Sample 0 is the rightmost bit.{source}"), ink.weak);

    let size = vec2(right + MARGIN, sheet.y + 4.0);
    if !figure.transparent {
        let page = Rect::from_min_size(Pos2::ZERO, size);
        sheet.marks.insert(0, Mark::rect(page, sheet.theme.ground, Stroke::NONE));
    }
    document(&title, size, &sheet.marks)
}

impl Sheet<'_> {
    fn count(&self) -> u32 {
        self.history.samples.len() as u32
    }

    /// The side of the small pixel that shows a mask.
    fn tile(&self) -> f32 {
        if self.count() <= 8 { 36.0 } else { 54.0 }
    }

    fn mask_width(&self) -> f32 {
        self.tile() + 22.0 + 6.8 * self.count().clamp(5, 10) as f32
    }

    fn write(&mut self, at: Pos2, text: impl ToString, font: FontId, color: Color32) {
        self.marks.push(Mark::Text { at, align: Align::Min, text: text.to_string(), font, color });
    }

    fn text(&mut self, at: Pos2, text: impl ToString, size: f32, color: Color32) {
        self.write(at, text, FontId::proportional(size), color);
    }

    fn line(&mut self, x: f32, text: impl ToString, color: Color32) {
        self.text(pos2(x, self.y), text, 11.5, color);
        self.y += LINE;
    }

    fn rule(&mut self, left: f32, right: f32) {
        let stroke = Stroke::new(0.8, self.theme.ink.weak.gamma_multiply(0.35));
        self.marks.push(Mark::Line { ends: [pos2(left, self.y), pos2(right, self.y)], stroke });
    }

    fn dot(&mut self, centre: Pos2, radius: f32, fill: Option<Color32>) {
        let stroke = Stroke::new(0.7, self.theme.ink.weak);
        self.marks.push(Mark::Circle { centre, radius, fill: fill.unwrap_or_default(), stroke });
    }

    fn samples(&mut self) {
        let (ink, samples) = (self.theme.ink, &self.history.samples);
        let has_stencil = samples.iter().any(|sample| sample.stencil.is_some());
        let columns = [0.0, 58.0, 135.0, 228.0].map(|x| MARGIN + x);
        let heads = ["Sample", "Triangle", "Depth", if has_stencil { "Stencil" } else { "" }];
        for (x, head) in columns.into_iter().zip(heads) {
            self.text(pos2(x, self.y), head, 11.5, ink.weak);
        }
        for (index, sample) in samples.iter().enumerate() {
            self.y += LINE;
            self.dot(pos2(MARGIN + 28.0, self.y), 4.5, sample.owner.map(|it| self.tints.of(it)));
            let cells = [
                index.to_string(),
                sample.owner.map_or("none".into(), |owner| owner.to_string()),
                format!("{:.7}", sample.depth),
                sample.stencil.map_or(String::new(), |id| id.to_string()),
            ];
            for (x, cell) in columns.into_iter().zip(cells) {
                self.write(pos2(x, self.y), cell, FontId::monospace(11.5), ink.strong);
            }
        }
        self.y += LINE + 6.0;
    }

    fn fragments(&mut self, left: f32, right: f32) {
        let (history, ink) = (self.history, self.theme.ink);
        let emulated = history.emulated.contains(&Feature::PostDepth);
        let post_depth = if emulated { "Post-depth*" } else { "Post-depth" };
        self.text(pos2(left, self.y), "Fragments, in draw order", 11.5, ink.weak);
        for (k, head) in
            ["Raster", post_depth, "Written", "Owned", "Lost to"].into_iter().enumerate()
        {
            self.text(
                pos2(left + NAME + k as f32 * self.mask_width(), self.y),
                head,
                11.5,
                ink.weak,
            );
        }
        self.y += 12.0;
        self.rule(left, right);
        for (index, fragment) in history.fragments.iter().enumerate() {
            self.fragment(left, index, fragment);
            self.rule(left, right);
        }
        self.y += LINE;
        if history.fragments.is_empty() {
            self.line(left, "No fragment covers this pixel.", ink.strong);
        }
        if history.fragments_left_out > 0 {
            let more = history.fragments_left_out;
            self.line(left, format!("{more} more fragments do not fit."), self.theme.warning);
        }
        if let Some(misses) = history.opinion.about_near_misses() {
            self.line(left, misses + " See the grey lines.", ink.weak);
        }
        if emulated {
            self.line(left, "* emulated", self.theme.warning);
        }
    }

    fn fragment(&mut self, left: f32, index: usize, fragment: &Fragment) {
        let (ink, color, count) = (self.theme.ink, self.tints.of(fragment.triangle), self.count());
        let lost = fragment.lost.iter();
        let mut remarks: Vec<_> = lost
            .map(|loss| (format!("{} {}", loss.reason.name(), hex(loss.mask, count)), ink.strong))
            .collect();
        if let Some(Some(predicted)) = self.history.opinion.predictions.get(index)
            && predicted.disagreeing_mask != 0
        {
            let bits = hex(predicted.disagreeing_mask, count);
            remarks.push((format!("not as predicted: {bits}"), self.theme.warning));
        }
        let height = self.tile().max(15.0 * remarks.len() as f32) + 16.0;
        let middle = self.y + height / 2.0;

        self.dot(pos2(left + 6.0, middle), 6.0, Some(color));
        let blended = if fragment.blended { ", blended" } else { "" };
        self.text(
            pos2(left + 20.0, middle - 8.0),
            format!("Triangle {}", fragment.triangle),
            13.0,
            ink.strong,
        );
        let object = abridged(&fragment.object, 29 - blended.len()) + blended;
        self.text(pos2(left + 20.0, middle + 8.0), object.trim_start_matches(", "), 11.5, ink.weak);
        let Fragment { raster_mask, post_depth_mask, written_mask, owned_mask, .. } = *fragment;
        let mut x = left + NAME;
        for mask in [raster_mask, post_depth_mask, written_mask, owned_mask] {
            self.mask(pos2(x, middle), mask, color);
            x += self.mask_width();
        }
        let top = middle - 7.5 * (remarks.len() as f32 - 1.0);
        for (k, (remark, color)) in remarks.into_iter().enumerate() {
            self.text(pos2(x, top + 15.0 * k as f32), remark, 12.0, color);
        }
        self.y += height + 2.0;
        let given = abridged(&fragment.about_given(count), 130);
        self.text(pos2(left + NAME, self.y), given, 11.0, ink.weak);
        self.y += 12.0;
    }

    /// As dots, in hex and in binary, from `at` rightwards.
    fn mask(&mut self, at: Pos2, mask: u32, color: Color32) {
        let (ink, count, side) = (self.theme.ink, self.count(), self.tile());
        let tile = Rect::from_center_size(at + vec2(side / 2.0, 0.0), Vec2::splat(side));
        self.marks.push(Mark::rect(
            tile,
            self.theme.well,
            Stroke::new(0.7, ink.weak.gamma_multiply(0.5)),
        ));
        let radius = 1.3 * side * dot_radius(count as usize);
        for (index, sample) in self.history.samples.iter().enumerate() {
            let centre = place(tile.shrink(radius / 2.0), sample.position);
            self.dot(centre, radius, (mask >> index & 1 == 1).then_some(color));
        }
        // Binary goes in lines of eight digits.
        let digits = binary(mask, count);
        let lines: Vec<_> =
            (0..digits.len()).step_by(8).map(|k| &digits[k..digits.len().min(k + 8)]).collect();
        let top = pos2(tile.right() + 7.0, at.y - 5.5 * lines.len() as f32 - 1.0);
        self.write(top, hex(mask, count), FontId::monospace(12.0), ink.strong);
        for (k, line) in lines.into_iter().enumerate() {
            self.write(
                top + vec2(0.0, 13.0 + 11.0 * k as f32),
                line,
                FontId::monospace(10.5),
                ink.weak,
            );
        }
    }

    fn nodes(&mut self, left: f32) {
        let (history, ink) = (self.history, self.theme.ink);
        if !history.nodes.is_empty() {
            self.line(left, "Transparency list, nearest first", ink.weak);
        }
        for node in &history.nodes {
            self.dot(pos2(left + 6.0, self.y), 4.5, Some(self.tints.of(node.triangle)));
            let (triangle, mask) = (node.triangle, hex(node.mask, self.count()));
            let about = format!("mask {mask}, depth {:.7}, alpha {:.2}", node.depth, node.color[3]);
            self.line(left + 20.0, format!("Triangle {triangle}: {about}"), ink.strong);
        }
        if history.nodes_left_out > 0 {
            self.line(
                left,
                format!("{} more nodes do not fit.", history.nodes_left_out),
                self.theme.warning,
            );
        }
    }
}
