//! A figure: title, pictures, insets, legends, caption, and a line that says where it came from.
//!
//! It is painted once, as egui shapes. The GPU makes a bitmap of those, and [`Drawing`] keeps them
//! as vectors.

use std::f32::consts::FRAC_PI_2;

use egui::epaint::{ClippedShape, TextShape};
use egui::text::{LayoutJob, TextWrapping};
use egui::{Context, FontDefinitions, FontId, Painter, Pos2, Rect, Ui, Vec2, pos2, vec2};

use super::annotations::{Tile, annotate};
use super::canvas::Canvas;
use super::cell::GridCell;
use super::digits::{self, readable_pixel};
use super::frames::Side;
use super::grid::Grid;
use super::inset_key::{self, Numbers};
use super::microscope::shows_samples;
use super::placement::extent;
use super::plates::{HEAD, Plates, inset_letter};
use super::shot::Shot;
use super::theme::Theme;
use super::vector::Drawing;
use super::words::refused;
use super::{fonts, keys, scorecard};
use crate::files::png::Bitmap;
use crate::job::Reporter;
use crate::quality::Assessment;
use crate::render::{Detail, Frame, Renderer, Result};
use crate::settings::{Digits, Dots, Ground, Settings};

/// A figure that has been rendered and measured.
pub(super) struct Proof {
    page: Page,
    canvas: Canvas,
    fonts: FontDefinitions,
    shapes: Vec<ClippedShape>,
    size: [u32; 2],
    /// In points.
    pub tiles: Vec<Tile>,
    pub notes: Vec<String>,
}

impl Proof {
    pub fn new(renderer: &Renderer, settings: &Settings, reporter: &Reporter) -> Result<Self> {
        let (figure, grid) = (&settings.figure, Grid::of(settings)?);
        let (plates, fonts) = (Plates::new(settings, &grid)?, fonts::for_figure(settings)?);
        let scale = plates.pixels_per_point;
        let pixels = |points: f32| (points * scale).round() as u32;

        let ctx = Context::default();
        // egui weighs the edges of glyphs by whether text is dark on light, or the reverse.
        ctx.set_theme(egui::Theme::from_dark_mode(figure.ground == Ground::Dark));
        ctx.set_fonts(fonts.clone());
        let mut canvas = Canvas::new(renderer.gpu(), ctx.clone())?;
        canvas.check_size([plates.size.x as u32, plates.size.y as u32])?;
        // Before the frames, which it would otherwise have to find room beside.
        let report = scorecard::measure(renderer, settings, reporter)?;
        let zoomed = grid.cells.iter().any(|cell| cell.picture.zoom > 1.0);
        let magnified = zoomed || !plates.insets.is_empty() || plates.scale > 16;
        let detail = if magnified { Detail::Samples } else { Detail::Bare };
        let frames = grid.render(renderer, settings, detail, reporter)?.into_iter();
        let shots = frames.map(|frames| Shot::new(&ctx, frames)).collect::<Result<_>>()?;
        let (width, margin, theme) = (plates.width, plates.margin, Theme::on(figure.ground));
        let page = Page { settings: settings.clone(), grid, shots, report, plates, theme, width };

        let (mut size, mut tiles) = ([pixels(width) + 2 * pixels(margin), 1], vec![]);
        canvas.pass(size, scale, |ui| size[1] = pixels(page.paint(ui).0));
        canvas.check_size(size)?;
        let shapes = canvas.pass(size, scale, |ui| tiles = page.paint(ui).1);
        page.shots.iter().find_map(|shot| shot.print.failure.take()).map_or(Ok(()), Err)?;
        page.check_width(&shapes)?;
        let notes = [page.warnings(), page.advice(&tiles), fonts::notes(&ctx, &shapes)].concat();
        Ok(Self { page, canvas, fonts, shapes, size, tiles, notes })
    }

    pub fn points(&self) -> Vec2 {
        extent(self.size) / self.page.plates.pixels_per_point
    }

    pub fn bitmap(&mut self) -> Result<Bitmap> {
        let Self { page, canvas, size, .. } = self;
        canvas.paint(*size, page.plates.pixels_per_point, |ui| drop(page.paint(ui)))
    }

    pub fn drawing(&self) -> Result<Drawing> {
        let scale = self.page.plates.pixels_per_point;
        Drawing::new(&self.shapes, self.size, scale, &self.canvas.images, &self.fonts)
    }
}

struct Page {
    settings: Settings,
    grid: Grid,
    /// One for each of the grid's cells.
    shots: Vec<Shot>,
    /// For the quality view.
    report: Option<Assessment>,
    plates: Plates,
    theme: Theme,
    /// Of all but the margins, in points.
    width: f32,
}

impl Page {
    /// Paints it all from the top down, and returns the height and where the pictures are.
    fn paint(&self, ui: &Ui) -> (f32, Vec<Tile>) {
        let (figure, Theme { ink, warning, ground, .. }) = (&self.settings.figure, &self.theme);
        let painter = ui.painter();
        if !figure.transparent {
            painter.rect_filled(ui.max_rect().expand(2.0), 0, *ground);
        }
        let margin = self.plates.margin;
        let mut at = self.snap(pos2(margin, margin));
        let (title, prose) = if figure.width_mm.is_some() { (16.0, 13.0) } else { (22.0, 14.5) };
        let write = |at: &mut Pos2, text: &str, size: f32, color, after: f32| {
            if !text.trim().is_empty() {
                let font = FontId::proportional(size);
                let mut job = LayoutJob::simple(text.trim().into(), font, color, self.width);
                job.sections.iter_mut().for_each(|s| s.format.line_height = Some(1.36 * size));
                let text = painter.layout_job(job);
                painter.galley(*at, text.clone(), color);
                at.y += text.size().y + after;
            }
        };
        write(&mut at, &figure.title, title, ink.strong, 6.0);
        let tiles = self.pictures(painter, self.snap(at));
        at.y += self.plates.size.y / self.plates.pixels_per_point + 12.0;
        if figure.key && tiles.iter().any(|tile| shows_samples(&tile.placement)) {
            at.y += inset_key::paint(painter, self.numbers(&tiles), at, self.width, *ink);
        }
        at.y += match &self.shots[..] {
            _ if !figure.legend => 0.0,
            [shot] => keys::side_by_side(painter, shot.print.legends(), at, self.width, *ink),
            shots => keys::of_grid(painter, &self.grid, shots, at, self.width, *ink),
        };
        if figure.legend && figure.crop.is_some() && self.has_counts() {
            at.y -= 9.0;
            write(&mut at, "Counts are of the whole frame, not of this part.", 11.5, ink.weak, 9.0);
        }
        if let Some(report) = &self.report {
            at.y += scorecard::paint(painter, report, at, self.width, *ink);
            write(&mut at, &report.summary.join("\n"), prose, ink.strong, 8.0);
        }
        write(&mut at, &figure.caption, prose, ink.strong, 8.0);
        write(&mut at, &self.warnings().join("\n"), 12.0, *warning, 4.0);
        if figure.footer {
            write(&mut at, &self.source(), 11.0, ink.weak, 0.0);
        }
        (at.y + (margin - 6.0).max(0.0), tiles)
    }

    fn numbers(&self, tiles: &[Tile]) -> Numbers {
        let (frame, picture) = (self.shots[0].frame(Side::A), &self.settings.picture);
        match picture.digits {
            Digits::Off => Numbers::None,
            _ if tiles.iter().all(|tile| tile.placement.pixel < digits::FROM) => Numbers::None,
            _ if picture.dots == Dots::Auto && frame.shows_ids() => Numbers::Ids,
            _ => Numbers::Masks(frame.plan.samples),
        }
    }

    /// A table of scores cannot wrap, and must not be cut off.
    fn check_width(&self, shapes: &[ClippedShape]) -> Result<()> {
        let Some(mm) = self.settings.figure.width_mm.filter(|_| self.report.is_some()) else {
            return Ok(());
        };
        let seen = shapes.iter().filter(|it| matches!(it.shape, egui::Shape::Text(_)));
        let right = seen.map(|it| it.shape.visual_bounding_rect().right()).fold(0.0, f32::max);
        let needed = (mm * right / (self.width + 2.0 * self.plates.margin)).ceil();
        if needed > mm.ceil() {
            return Err(refused(format_args!(
                "the scores need a figure.width_mm of {needed}; or set quality.report=off"
            )));
        }
        Ok(())
    }

    fn has_counts(&self) -> bool {
        let mut entries = self.shots[0].print.legends().iter().flat_map(|legend| &legend.entries);
        self.shots.len() == 1 && entries.any(|entry| entry.count.is_some())
    }

    fn snap(&self, point: Pos2) -> Pos2 {
        (point * self.plates.pixels_per_point).round() / self.plates.pixels_per_point
    }

    fn pictures(&self, painter: &Painter, origin: Pos2) -> Vec<Tile> {
        let (plates, [across, down], mut tiles) = (&self.plates, &self.grid.heads, vec![]);
        for (index, (shot, cell)) in self.shots.iter().zip(&plates.cells).enumerate() {
            let area = (*cell / plates.pixels_per_point).translate(origin.to_vec2());
            let (origin, ink) = (area.min.to_vec2(), self.theme.ink);
            tiles.extend(GridCell { shot, plates, index, origin, ink }.paint(painter));
            if let Some(name) = across.get(index) {
                self.head(painter, name, area, 0);
            }
            if !down.is_empty() && index % across.len() == 0 {
                self.head(painter, &down[index / across.len()], area, 1);
            }
        }
        for annotation in &self.settings.figure.annotations {
            for tile in &tiles {
                annotate(painter, tile, annotation, 1.0);
            }
        }
        tiles
    }

    /// A column's name above `cell`, or for axis 1, a row's up its left side.
    fn head(&self, painter: &Painter, name: &str, cell: Rect, axis: usize) {
        let (color, room) = (self.theme.ink.strong, cell.size()[axis]);
        let job =
            |size| LayoutJob::simple_singleline(name.into(), FontId::proportional(size), color);
        let fits = |&size: &f32| painter.layout_job(job(size)).size().x <= room;
        let size = [15.0, 13.0, 11.0].into_iter().find(fits).unwrap_or(9.0);
        let wrap = TextWrapping::truncate_at_width(room.ceil());
        let text = painter.layout_job(LayoutJob { wrap, ..job(size) });
        let Vec2 { x: along, y: out } = (text.size() + vec2(0.0, HEAD + 1.0)) / 2.0;
        painter.add(match axis {
            0 => TextShape::new(cell.center_top() - vec2(along, out), text, color),
            _ => TextShape::new(cell.left_center() - vec2(out, -along), text, color)
                .with_angle(-FRAC_PI_2),
        });
    }

    fn frames(&self) -> impl Iterator<Item = (usize, Side, &Frame)> {
        self.shots.iter().enumerate().flat_map(|(cell, shot)| {
            shot.frames.sides().iter().map(move |&side| (cell, side, shot.frame(side)))
        })
    }

    /// What is emulated or otherwise not as asked, and where, unless that is everywhere.
    fn warnings(&self) -> Vec<String> {
        let mut lines: Vec<(String, Vec<usize>, Vec<Side>)> = vec![];
        for (cell, side, frame) in self.frames() {
            for line in frame.cautions() {
                let line = crate::files::without_folders(&line, &frame.settings);
                match lines.iter_mut().find(|known| known.0 == line) {
                    Some((_, cells, sides)) => {
                        cells.extend((!cells.contains(&cell)).then_some(cell));
                        sides.extend((!sides.contains(&side)).then_some(side));
                    }
                    None => lines.push((line, vec![cell], vec![side])),
                }
            }
        }
        let placed = |(line, cells, sides): (String, Vec<usize>, Vec<Side>)| {
            let frames = &self.shots[cells[0]].frames;
            let in_cells = (cells.len() < self.shots.len()).then(|| self.grid.name(&cells));
            let on_side = (sides.len() < frames.sides().len())
                .then(|| frames.label(sides[0], &self.settings));
            [in_cells, on_side, Some(line)].into_iter().flatten().collect::<Vec<_>>().join(": ")
        };
        lines.into_iter().map(placed).collect()
    }

    /// What the figure's maker should know, and its reader need not.
    fn advice(&self, tiles: &[Tile]) -> Vec<String> {
        let (Settings { figure, picture, .. }, mut notes) = (&self.settings, vec![]);
        let of_scenes = self.shots.iter().flat_map(|shot| shot.frames.scene_notes.clone());
        let of_frames = self.frames().flat_map(|(.., frame)| crate::render::remarks(frame));
        for remark in of_scenes.chain(of_frames) {
            notes.extend((!notes.contains(&remark)).then_some(remark));
        }
        if figure.key
            && !tiles.iter().any(|tile| shows_samples(&tile.placement))
            && !self.plates.insets.is_empty()
        {
            notes.push("figure.key is left out, since no inset is large enough for samples".into());
        }
        if figure.crop.is_some() && picture.zoom != 1.0 {
            notes.push("figure.crop takes the place of picture.zoom".into());
        }
        for (number, annotation) in (1..).zip(&figure.annotations) {
            if tiles.iter().all(|tile| tile.ends(annotation).is_none()) {
                notes.push(format!("annotation {number} is outside every picture that it is for"));
            }
        }
        let samples = self.frames().map(|(.., frame)| frame.plan.samples).max().unwrap_or(1);
        let first_side = self.plates.insets.iter().filter(|slot| slot.side == Side::A);
        for slot in first_side.filter(|_| picture.digits == Digits::Clear) {
            // The advice below is not for an inset of many rows, which is meant to show pixels and no masks.
            let rows = slot.inset.rows;
            let pixel = slot.rect.height() / self.plates.pixels_per_point / rows as f32;
            if figure.all_insets()[slot.index].rows > rows {
                let letter = inset_letter(slot.index);
                notes
                    .push(format!("inset {letter} has {rows} rows, so that its masks can be read"));
            }
            if rows <= 6 && pixel < 0.8 * readable_pixel(samples) {
                notes.push(format!(
                    "inset {} is too small for all its masks at {samples}x; give it fewer than \
                     {rows} rows, or more room with fewer pictures or a larger figure.scale",
                    inset_letter(slot.index)
                ));
            }
        }
        notes
    }

    fn source(&self) -> String {
        let plan = &self.shots[0].frame(Side::A).plan;
        let ([width, height], driver, mut counts) = (plan.size, &plan.caps.driver, vec![]);
        for count in self.frames().map(|(.., frame)| format!("{}x", frame.plan.samples)) {
            if !counts.contains(&count) {
                counts.push(count);
            }
        }
        let last = counts.pop().unwrap_or_default();
        let counts = if counts.is_empty() { last } else { counts.join(", ") + " and " + &last };
        let crop =
            self.settings.figure.crop.map(|[.., across, down]| format!("{across} × {down} of "));
        let (crop, renderer, version) =
            (crop.unwrap_or_default(), &driver.renderer, &driver.version);
        format!("{crop}{width} × {height} at {counts}  ·  {renderer}  ·  OpenGL {version}")
    }
}
