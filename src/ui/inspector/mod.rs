//! The pixel inspector: the pinned pixel's history, or else that of the one under the pointer. In a
//! comparison it reads both sides.

mod fragments;
mod inputs;
mod masks;
mod tables;

use std::time::{Duration, Instant};

use egui::{Context, RichText, Sense, Ui, Vec2};

use super::easel::{Answer, received};
use super::lab::Lab;
use super::pace::Pace;
use super::viewport::Viewport;
use super::{form, theme};
use crate::figure::{Frames, Side, Tints, pixel_diagram};
use crate::inspect::{self, History};
use crate::render::{Frame, RenderError};

/// A pixel of one side of a comparison.
type Spot = (Side, [u32; 2]);

#[derive(Default)]
pub struct Inspector {
    last: Option<Reading>,
    /// The `Lab::serial` and the spot last under the pointer, and the names of the stencil IDs there.
    ids: Option<(u64, Spot, String)>,
    /// The triangle whose card the pointer is on.
    highlighted: Option<u32>,
    pace: Pace,
    awaited: Option<Answer<Reading>>,
    awaited_ids: Option<Answer<(u64, Spot, String)>>,
}

struct Reading {
    /// The picture that it was read from.
    serial: u64,
    pixel: [u32; 2],
    /// One, or A's and then B's.
    sides: Result<Vec<History>, RenderError>,
    tints: Tints,
    /// The object that holds the most of the pixel on side A, or the last draw that holds any of it.
    object: Option<usize>,
    time: Duration,
}

/// A part of the inspector, which the tour shows alone.
#[derive(Clone, Copy)]
pub enum Sheet {
    Masks,
    Samples,
    /// List nodes, and entries of the compact G-buffer.
    Stored,
}

impl Reading {
    fn of(frames: &Frames, serial: u64, pixel: [u32; 2]) -> Self {
        let (began, a) = (Instant::now(), frames.frame(Side::A));
        let sides = frames.sides().iter().map(|&side| inspect::pixel(frames.frame(side), pixel));
        let sides: Result<Vec<_>, _> = sides.collect();
        let tints = Tints::of_histories(a, sides.as_deref().unwrap_or_default());
        let object = sides.as_ref().ok().and_then(|sides| main_object(a, &sides[0]));
        Self { serial, pixel, sides, tints, object, time: began.elapsed() }
    }

    fn title(&self) -> RichText {
        RichText::new(format!("Pixel {}, {}", self.pixel[0], self.pixel[1])).color(theme::ACCENT)
    }

    /// Each side in turn, under its letter if there are two.
    fn each_side(&self, ui: &mut Ui, show: fn(&mut Ui, &History, &Tints)) {
        let sides = self.sides.as_deref().unwrap_or_default();
        for (history, name) in sides.iter().zip(["A", "B"]) {
            ui.push_id(name, |ui| {
                if sides.len() > 1 {
                    ui.strong(format!("Side {name}"));
                }
                show(ui, history, &self.tints);
            });
        }
    }
}

fn main_object(frame: &Frame, history: &History) -> Option<usize> {
    let owners = history.fragments.iter().filter(|own| own.owned_mask != 0);
    // On an edge, the later draw is the one that was aimed at, and not what lies behind it.
    if let Some(draw) = owners.clone().filter_map(|own| own.draw).max() {
        return Some(draw as usize);
    }
    let owner = owners.max_by_key(|own| own.owned_mask.count_ones())?;
    let instance = frame.scene.item_of(owner.triangle).instance;
    Some(frame.scene.scene.instances.get(instance as usize)?.object as usize)
}

fn named_ids(frame: &Frame, pixel: [u32; 2]) -> String {
    let name = |(id, name): (u8, String)| format!("  ·  ID {id} {name}");
    frame.stencil_at(pixel).into_iter().flatten().map(name).collect()
}

impl Inspector {
    /// Reads what is out of date, and says whether anything was.
    pub fn read(
        &mut self,
        ctx: &Context,
        lab: &Lab,
        viewport: &Viewport,
        pinned: Option<[u32; 2]>,
    ) -> bool {
        let Some(print) = lab.print().filter(|_| lab.is_detailed()) else { return false };
        let inside = |(side, pixel): &Spot| (0..2).all(|k| pixel[k] < print.side(*side).size[k]);
        let serial = lab.serial;
        let hovered = viewport.hovered.filter(inside);
        let is_new = |spot: &Spot, known: Option<(u64, Spot)>| known != Some((lab.serial, *spot));

        let unnamed =
            hovered.filter(|spot| is_new(spot, self.ids.as_ref().map(|ids| (ids.0, ids.1))));
        if let Some(spot @ (side, pixel)) = unnamed.filter(|_| self.awaited_ids.is_none()) {
            self.awaited_ids = lab.ask(ctx, move |drawer| {
                let ids = drawer.frame(side).map(|frame| named_ids(frame, pixel));
                (serial, spot, ids.unwrap_or_default())
            });
        }
        self.ids = received(&mut self.awaited_ids).or(self.ids.take());
        let last = self.last.as_ref().filter(|last| last.serial == lab.serial).map(|it| it.pixel);
        // With no pin or pointer, the pixel last read stays until the picture changes, to be scrolled.
        let wanted = pinned.or(hovered.map(|(_, pixel)| pixel)).or(last);
        let wanted = wanted.filter(|&pixel| inside(&(Side::A, pixel)));
        if let Some(pixel) =
            wanted.filter(|_| wanted != last && self.awaited.is_none() && self.pace.due(ctx))
        {
            self.awaited = lab.ask(ctx, move |drawer| {
                Reading::of(drawer.frames.as_ref().expect("they are on screen"), serial, pixel)
            });
        }
        match received(&mut self.awaited) {
            Some(reading) => {
                self.pace.rest(reading.time);
                self.last = Some(reading);
                true
            }
            None => self.last.take_if(|_| wanted.is_none()).is_some(),
        }
    }

    pub fn pinned_object(&self, lab: &Lab) -> Option<usize> {
        let is_current = |last: &&Reading| {
            last.serial == lab.serial && Some(last.pixel) == lab.settings.picture.pinned
        };
        self.last.as_ref().filter(is_current)?.object
    }

    /// As `samplescope inspect` prints it, for each side.
    pub fn text(&self) -> Option<String> {
        let sides = self.last.as_ref()?.sides.as_ref().ok()?;
        Some(sides.iter().map(History::to_string).collect::<Vec<_>>().join("\n"))
    }

    pub fn cursor_text(&self, spot @ (_, [x, y]): Spot) -> String {
        let ids = self.ids.as_ref().filter(|(_, known, _)| *known == spot);
        format!("x {x}, y {y}{}", ids.map_or("", |(.., ids)| ids))
    }

    pub fn show(&mut self, ui: &mut Ui, pinned: &mut Option<[u32; 2]>) {
        let Some(reading) = &self.last else {
            ui.label(RichText::new("Pixel inspector").color(theme::ACCENT));
            return form::sentence(ui, "Point at a pixel to see what became of its samples.");
        };
        let state = |ui: &mut Ui| match pinned.is_some() {
            true => ui.button("Unpin").on_hover_text("The arrow keys step the pin.").clicked(),
            false => ui.weak("Click to pin it").clicked(),
        };
        if egui::Sides::new().show(ui, |ui| ui.label(reading.title()), state).1 {
            *pinned = None;
        }
        let sides = match &reading.sides {
            Ok(sides) => sides,
            Err(error) => return form::caution(ui, &error.to_string()),
        };
        diagrams(ui, sides, &reading.tints, self.highlighted);
        self.highlighted = fragments::show(ui, sides, &reading.tints);
        if sides.iter().any(tables::has_stored) {
            reading.each_side(ui, tables::stored);
        }
        form::folded(ui, "Each sample", false, |ui| reading.each_side(ui, tables::details));
    }

    pub fn show_only(&self, ui: &mut Ui, sheet: Sheet) {
        ui.separator();
        let Some(reading) = &self.last else { return form::sentence(ui, "Point at a pixel.") };
        ui.label(reading.title());
        match (&reading.sides, sheet) {
            (Err(error), _) => form::caution(ui, &error.to_string()),
            (Ok(sides), Sheet::Masks) => fragments::briefly(ui, sides, &reading.tints),
            (_, Sheet::Samples) => reading.each_side(ui, tables::samples),
            (_, Sheet::Stored) => reading.each_side(ui, tables::stored),
        }
    }
}

/// The pixel drawn large, once for each side. In a low window it leaves room for the cards.
fn diagrams(ui: &mut Ui, sides: &[History], tints: &Tints, highlighted: Option<u32>) {
    let most = (0.22 * ui.ctx().content_rect().height()).clamp(110.0, 220.0);
    ui.columns(sides.len(), |columns| {
        for ((ui, history), name) in columns.iter_mut().zip(sides).zip(["A", "B"]) {
            let size = Vec2::new(ui.available_width(), most.min(ui.available_width()));
            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
            let chosen = history.fragments.iter().position(|it| Some(it.triangle) == highlighted);
            let painter = ui.painter_at(rect);
            pixel_diagram(&painter, rect, history, tints, chosen);
            if sides.len() > 1 {
                let (corner, font) = (egui::Align2::LEFT_TOP, egui::FontId::proportional(12.0));
                painter.text(rect.min + Vec2::splat(2.0), corner, name, font, theme::TEXT);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::{Detail, Renderer};
    use crate::settings::Settings;

    /// No test driver has 16x or 32x, so a real history is stretched to those counts.
    #[test]
    fn it_fits_its_panel_at_any_count() {
        let scene = crate::scene::builtin::build("triangles").unwrap();
        let renderer = Renderer::new(crate::gpu::for_test(), scene).unwrap();
        let settings = Settings { size: Some([64, 48]), ..Settings::default() };
        let frame = renderer.render(&settings, Detail::Samples).unwrap();
        for (count, sides) in [(4, 2), (8, 1), (8, 2), (16, 2), (32, 1), (32, 2)] {
            let mut history = inspect::pixel(&frame, [32, 24]).unwrap();
            history.samples = history.samples.iter().cycle().take(count).cloned().collect();
            for sample in &mut history.samples {
                (sample.owner, sample.stencil) = (Some(1_234_567), Some(255));
            }
            history.fragments[0].raster_mask = u32::MAX >> (32 - count);
            let tints = Tints::of_histories(&frame, std::slice::from_ref(&history));
            let sides = Ok(vec![history; sides]);
            let last = Some(Reading {
                serial: 0,
                pixel: [32, 24],
                sides,
                tints,
                object: None,
                time: Duration::ZERO,
            });
            let mut inspector = Inspector { last, ..Inspector::default() };
            let room = crate::ui::room::SIDE - 24.0;
            let show = |ui: &mut Ui| {
                ui.set_max_width(room);
                inspector.show(ui, &mut None);
                inspector.show_only(ui, Sheet::Samples);
                assert!(ui.min_rect().width() <= room + 0.5, "{count}x: {:?}", ui.min_rect());
            };
            let harness = egui_kittest::Harness::builder().with_context_setup(theme::apply);
            harness.with_size([600.0, 2000.0]).build_ui(show).run_steps(3);
        }
    }
}
