//! A figure: title, pictures, insets, legends, caption, and a line that says where it came from.
//!
//! Pictures are placed in whole pixels, so that each of a frame's pixels is an exact square. Text
//! is sized in points, and a point grows with the figure, so a large one looks like a small one.

use egui::{Align2, Context, FontId, Painter, Pos2, Rect, StrokeKind, Vec2, pos2, vec2};

use super::legend::Key;
use super::placement::extent;
use super::shot::{outline, tag, wipe_line};
use super::theme::Theme;
use super::{Canvas, Frames, Pane, Placement, Shot, Side};
use crate::files::png::Bitmap;
use crate::render::Result;
use crate::settings::{Choice, CompareMode, Ground, Settings};

/// The pictures together are this many points wide, or this many high, unless they are small.
const NOMINAL: Vec2 = vec2(880.0, 760.0);
const LEAST_WIDTH: f32 = 480.0;
const MARGIN: f32 = 22.0;
const GAP: f32 = 10.0;

/// Where the pictures go, in pixels from their own top left.
struct Plates {
    pixels_per_point: f32,
    /// One picture, or two side by side.
    pictures: Vec<Rect>,
    /// By side.
    insets: Vec<Rect>,
    size: Vec2,
}

impl Plates {
    fn new(settings: &Settings, frame: [u32; 2]) -> Self {
        let picture = extent(frame) * settings.figure.scale as f32;
        let without_gaps = Self::arrange(settings, picture, 0.0).size;
        let pixels_per_point = (without_gaps / NOMINAL).max_elem().max(1.0);
        let gap = (GAP * pixels_per_point / 2.0).round() * 2.0;
        Self { pixels_per_point, ..Self::arrange(settings, picture, gap) }
    }

    fn arrange(settings: &Settings, picture: Vec2, gap: f32) -> Self {
        let (width, height) = picture.into();
        let at = |x, y, size: Vec2| Rect::from_min_size(pos2(x, y), size.round().max(Vec2::ONE));
        let rows = settings.figure.inset_rows as f32;
        let mut pictures = vec![at(0.0, 0.0, picture)];
        // Each inset is a whole number of the frame's pixels both ways.
        let mut insets = match settings.compare.mode {
            CompareMode::Off => vec![at(width + gap, 0.0, Vec2::splat(height))],
            CompareMode::SideBySide => {
                pictures.push(at(width + gap, 0.0, picture));
                let size =
                    vec2(width, width * rows / (2.0 * rows).max(width / height * rows).ceil());
                vec![at(0.0, height + gap, size), at(width + gap, height + gap, size)]
            }
            CompareMode::Wipe | CompareMode::Difference => {
                let half = ((height - gap) / 2.0).floor();
                let size = vec2(half * (1.75 * rows).round() / rows, half);
                vec![at(width + gap, 0.0, size), at(width + gap, height - half, size)]
            }
        };
        insets.retain(|_| settings.figure.inset.is_some());
        let size =
            pictures.iter().chain(&insets).fold(Vec2::ZERO, |all, r| all.max(r.max.to_vec2()));
        Self { pixels_per_point: 1.0, pictures, insets, size }
    }
}

struct Page<'a> {
    shot: &'a Shot,
    settings: &'a Settings,
    plates: Plates,
    theme: Theme,
    /// Of all but the margins, in points.
    width: f32,
}

pub(super) fn paint(frames: Frames) -> Result<Bitmap> {
    let frame = frames.frame(Side::A);
    let (settings, gpu) = (frame.settings.clone(), frame.gpu.clone());
    if let Some(pixel) = settings.figure.inset {
        frame.rect_of(pixel).map_err(|error| {
            crate::render::RenderError::Refused(format!("figure.inset: {error}"))
        })?;
    }
    let plates = Plates::new(&settings, frame.plan.size);
    let scale = plates.pixels_per_point;
    let pixels = |points: f32| (points * scale).round() as u32;

    let ctx = Context::default();
    // egui weighs the edges of glyphs by whether text is dark on light, or the reverse.
    ctx.set_theme(egui::Theme::from_dark_mode(settings.figure.ground == Ground::Dark));
    let mut canvas = Canvas::new(&gpu, ctx.clone())?;
    canvas.check_size([plates.size.x as u32, plates.size.y as u32])?;
    let shot = Shot::new(&ctx, frames)?;
    let width = (plates.size.x / scale).max(LEAST_WIDTH);
    let theme = Theme::on(settings.figure.ground);
    let page = Page { shot: &shot, settings: &settings, plates, theme, width };

    let mut size = [pixels(width) + 2 * pixels(MARGIN), 1];
    canvas.pass(size, scale, |ui| size[1] = pixels(page.paint(ui.painter())));
    let bitmap = canvas.paint(size, scale, |ui| {
        ui.painter().rect_filled(ui.max_rect().expand(2.0), 0, page.theme.ground);
        page.paint(ui.painter());
    })?;
    shot.failure.take().map_or(Ok(bitmap), Err)
}

impl Page<'_> {
    /// Paints it all from the top down, and returns the height.
    fn paint(&self, painter: &Painter) -> f32 {
        let (figure, Theme { ink, warning, .. }) = (&self.settings.figure, &self.theme);
        let mut at = self.snap(pos2(MARGIN, MARGIN));
        let write = |at: &mut Pos2, text: &str, size: f32, color, after: f32| {
            if !text.trim().is_empty() {
                let font = FontId::proportional(size);
                let mut job =
                    egui::text::LayoutJob::simple(text.trim().into(), font, color, self.width);
                job.sections.iter_mut().for_each(|s| s.format.line_height = Some(1.36 * size));
                let text = painter.layout_job(job);
                painter.galley(*at, text.clone(), color);
                at.y += text.size().y + after;
            }
        };
        write(&mut at, &figure.title, 22.0, ink.strong, 6.0);
        self.pictures(painter, self.snap(at));
        at.y += self.plates.size.y / self.plates.pixels_per_point + 12.0;
        if figure.legend {
            at.y += self.legends(painter, at);
        }
        write(&mut at, &figure.caption, 14.5, ink.strong, 8.0);
        write(&mut at, &self.warnings().join("\n"), 12.0, *warning, 4.0);
        write(&mut at, &self.source(), 11.0, ink.weak, 0.0);
        at.y + MARGIN - 6.0
    }

    fn snap(&self, point: Pos2) -> Pos2 {
        (point * self.plates.pixels_per_point).round() / self.plates.pixels_per_point
    }

    fn pictures(&self, painter: &Painter, origin: Pos2) {
        let placed =
            |rect: &Rect| (*rect / self.plates.pixels_per_point).translate(origin.to_vec2());
        let areas: Vec<_> = self.plates.pictures.iter().map(placed).collect();
        let size = self.shot.frame(Side::A).plan.size;
        let panes = match areas[..] {
            [area] => self.shot.panes(area, self.settings),
            _ => ([Side::A, Side::B].into_iter().zip(areas.iter().copied()))
                .map(|(side, area)| Pane {
                    side,
                    area,
                    placement: Placement::new(area, size, &self.settings.picture),
                })
                .collect(),
        };
        // The inset's box already points at a pixel that is pinned in its middle.
        let mut unpinned = self.settings.clone();
        unpinned.picture.pinned.take_if(|pixel| Some(*pixel) == self.settings.figure.inset);
        self.shot.paint_panes(painter, &panes, &unpinned);
        if self.shot.mode() == CompareMode::Wipe {
            wipe_line(&painter.with_clip_rect(areas[0]), panes[1].area);
        }
        for (&side, area) in
            self.shot.frames.sides().iter().zip(self.plates.insets.iter().map(placed))
        {
            let k = (side as usize).min(areas.len() - 1);
            self.inset(painter, side, area, &Pane { area: areas[k], ..panes[k] });
        }
    }

    /// Magnifies one side in `area`, and boxes in `source` the pixels that it shows.
    fn inset(&self, painter: &Painter, side: Side, area: Rect, source: &Pane) {
        let figure = &self.settings.figure;
        let (Some(centre), size) = (figure.inset, source.placement.size) else { return };
        let pixel = area.height() / figure.inset_rows as f32;
        // It starts on a pixel's corner, and stays inside the frame where it can.
        let span = area.size() / pixel;
        let first = (extent(centre) - (span.round() / 2.0).floor())
            .min(extent(size) - span)
            .max(Vec2::ZERO);
        let placement = Placement { origin: area.min - first * pixel, pixel, size };
        self.shot.paint_side(
            &painter.with_clip_rect(area),
            &Pane { side, area, placement },
            self.settings.picture.dots,
        );
        painter.rect_stroke(area, 0, (1.0, self.theme.ink.weak), StrokeKind::Inside);
        if matches!(self.shot.mode(), CompareMode::Wipe | CompareMode::Difference) {
            let label = self.shot.frames.label(side, self.settings);
            tag(&painter.with_clip_rect(area), area.expand(3.0), Align2::LEFT_TOP, label);
        }

        let [min, max] = [first, first + span].map(|at| source.placement.to_screen(at.to_pos2()));
        let (boxed, painter) = (Rect::from_min_max(min, max), painter.with_clip_rect(source.area));
        outline(&painter, boxed);
    }

    /// Side by side, and returns their height.
    fn legends(&self, painter: &Painter, at: Pos2) -> f32 {
        let legends = self.shot.legends();
        let pitch = (self.width + GAP) / legends.len() as f32;
        let key = |legend, rows| Key::new(painter, legend, pitch - 2.0 * GAP, rows, self.theme.ink);
        // Two legends are easier to compare in the same number of rows.
        let rows = legends.iter().map(|legend| key(legend, 1).rows).max().unwrap_or(1);
        let heights = legends.iter().enumerate().map(|(k, legend)| {
            let key = key(legend, rows);
            key.paint(painter, at + vec2(k as f32 * pitch, 0.0));
            key.size.y + 10.0
        });
        heights.fold(0.0, f32::max)
    }

    /// What is emulated or otherwise not as asked, with its side's label if the other differs.
    fn warnings(&self) -> Vec<String> {
        let [a, b] = [Side::A, Side::B].map(|side| {
            let frame = self.shot.frame(side);
            let emulated = frame.emulated.iter().map(|feature| feature.about().to_owned());
            emulated.chain(frame.notes.iter().cloned()).collect::<Vec<_>>()
        });
        let only = |side, line: &String| {
            format!("{}: {line}", self.shot.frames.label(side, self.settings))
        };
        let of_a =
            a.iter().map(|line| if b.contains(line) { line.clone() } else { only(Side::A, line) });
        of_a.chain(b.iter().filter(|line| !a.contains(line)).map(|line| only(Side::B, line)))
            .collect()
    }

    fn source(&self) -> String {
        let [a, b] = [Side::A, Side::B].map(|side| &self.shot.frame(side).plan);
        let ([width, height], driver) = (a.size, &a.caps.driver);
        let counts = match (a.samples, b.samples) {
            (a, b) if a == b => format!("{a}x"),
            (a, b) => format!("{a}x and {b}x"),
        };
        format!(
            "{width} × {height} at {counts}  ·  {}  ·  OpenGL {}",
            driver.renderer, driver.version
        )
    }
}
