//! The pixel inspector: the pinned pixel's history, or else that of the one under the pointer.

mod fragments;
mod tables;

use std::time::Instant;

use egui::{Button, Context, RichText, Sense, Ui, Vec2};

use super::action::{Action, Output, Zoom};
use super::lab::Lab;
use super::pace::Pace;
use super::viewport::Viewport;
use super::{form, theme};
use crate::figure::{Side, pixel_diagram};
use crate::inspect::{self, History};
use crate::render::{Frame, RenderError};
use crate::settings::{CompareMode, Settings};

/// A pixel of one side of a comparison.
type Spot = (Side, [u32; 2]);

#[derive(Default)]
pub struct Inspector {
    /// The last pixel read, and the picture that it was read from.
    history: Option<(u64, Spot, Result<History, RenderError>)>,
    /// The stencil IDs under the pointer, named.
    ids: Option<(u64, Spot, String)>,
    /// The fragment whose card the pointer is on.
    highlighted: Option<usize>,
    pace: Pace,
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
        let Some(shot) = lab.shot.as_ref().filter(|_| lab.is_detailed()) else { return false };
        let inside = |(side, pixel): &Spot| shot.frame(*side).rect_of(*pixel).is_ok();
        let hovered = viewport.hovered.filter(inside);
        let is_new = |spot: &Spot, known: Option<(u64, Spot)>| known != Some((lab.serial, *spot));

        let unnamed =
            hovered.filter(|spot| is_new(spot, self.ids.as_ref().map(|ids| (ids.0, ids.1))));
        if let Some(spot @ (side, pixel)) = unnamed {
            self.ids = Some((lab.serial, spot, named_ids(shot.frame(side), pixel)));
        }
        let last = self.history.as_ref().map(|(serial, spot, _)| (*serial, *spot));
        let pinned = pinned.map(|pixel| (viewport.pinned_side.unwrap_or(Side::A), pixel));
        // The last preview stays, to be scrolled through, for as long as its picture does.
        let kept = last.filter(|(serial, _)| *serial == lab.serial).map(|(_, spot)| spot);
        let wanted = pinned.or(hovered).or(kept).filter(inside);
        match wanted.filter(|spot| is_new(spot, last) && self.pace.due(ctx)) {
            Some(spot @ (side, pixel)) => {
                let began = Instant::now();
                self.history = Some((lab.serial, spot, inspect::pixel(shot.frame(side), pixel)));
                self.pace.rest(began.elapsed());
                true
            }
            None => self.history.take_if(|_| wanted.is_none()).is_some(),
        }
    }

    /// The triangle that holds the most of the pixel last read, in the picture numbered `serial`.
    pub fn owner(&self, serial: u64) -> Option<u32> {
        let (.., history) = self.history.as_ref().filter(|(own, ..)| *own == serial)?;
        let fragments = history.as_ref().ok()?.fragments.iter().filter(|own| own.owned_mask != 0);
        fragments.max_by_key(|own| own.owned_mask.count_ones()).map(|own| own.triangle)
    }

    pub fn cursor_text(&self, spot @ (_, [x, y]): Spot) -> String {
        let ids = self.ids.as_ref().filter(|(_, known, _)| *known == spot);
        format!("x {x}, y {y}{}", ids.map_or("", |(.., ids)| ids))
    }

    pub fn show(&mut self, ui: &mut Ui, settings: &mut Settings, actions: &mut Vec<Action>) {
        let Some((_, (side, [x, y]), history)) = &self.history else {
            ui.label(RichText::new("Pixel inspector").size(13.5).color(theme::ACCENT));
            return form::sentence(
                ui,
                "Hover over the picture to see every fragment in a pixel, and what became of each \
                 of its samples. Click to pin the pixel, then step with the arrow keys.",
            );
        };
        let side = match settings.compare.mode {
            CompareMode::Off => String::new(),
            _ => format!(" of {side:?}"),
        };
        let title = RichText::new(format!("Pixel {x}, {y}{side}")).size(13.5).color(theme::ACCENT);
        let pinned = &mut settings.picture.pinned;
        let is_pinned = pinned.is_some();
        let pin = |ui: &mut Ui| ui.button(if is_pinned { "Unpin" } else { "Pin" }).clicked();
        if egui::Sides::new().show(ui, |ui| ui.label(title), pin).1 {
            *pinned = pinned.xor(Some([*x, *y]));
        }
        let history = match history {
            Ok(history) => history,
            Err(error) => return form::caution(ui, &error.to_string()),
        };
        ui.horizontal_top(|ui| {
            let side = (ui.available_width() - 96.0).min(320.0);
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
            pixel_diagram(&ui.painter_at(rect), rect, history, self.highlighted);
            ui.vertical_centered_justified(|ui| buttons(ui, history, is_pinned, actions));
        });
        self.highlighted = fragments::show(ui, history);
        tables::show(ui, history);
    }
}

fn buttons(ui: &mut Ui, history: &History, pinned: bool, actions: &mut Vec<Action>) {
    for (name, action) in
        [("Zoom here", Action::Zoom(Zoom::Samples)), ("Save SVG", Action::Export(Output::Pixel))]
    {
        if ui
            .add_enabled(pinned, Button::new(name))
            .on_disabled_hover_text("Pin it first.")
            .clicked()
        {
            actions.push(action);
        }
    }
    if ui.button("Copy text").clicked() {
        ui.ctx().copy_text(history.to_string());
    }
    fragments::verdict(ui, history);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::{Detail, Renderer};

    /// No test driver has 16x or 32x, so a real history is stretched to those counts.
    #[test]
    fn it_fits_its_panel_at_any_count() {
        let scene = crate::scene::builtin::build("triangles").unwrap();
        let renderer = Renderer::new(crate::gpu::for_test(), scene).unwrap();
        let mut settings = Settings { size: Some([64, 48]), ..Settings::default() };
        let frame = renderer.render(&settings, Detail::Samples).unwrap();
        for count in [16, 32] {
            let mut history = inspect::pixel(&frame, [32, 24]).unwrap();
            history.samples = history.samples.iter().cycle().take(count).cloned().collect();
            for sample in &mut history.samples {
                (sample.owner, sample.stencil) = (Some(1_234_567), Some(255));
            }
            history.fragments[0].raster_mask = u32::MAX >> (32 - count);
            let history = Some((0, (Side::A, [32, 24]), Ok(history)));
            let mut inspector = Inspector { history, ..Inspector::default() };
            let room = crate::ui::app::RIGHT_WIDTH - 24.0;
            let show = |ui: &mut Ui| {
                ui.set_max_width(room);
                inspector.show(ui, &mut settings, &mut vec![]);
                assert!(ui.min_rect().width() <= room + 0.5, "{count}x: {:?}", ui.min_rect());
            };
            let harness = egui_kittest::Harness::builder().with_context_setup(theme::apply);
            harness.with_size([600.0, 2000.0]).build_ui(show).run_steps(3);
        }
    }
}
