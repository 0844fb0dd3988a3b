//! A frame's passes, as the program left them. A click chooses the one that is explained.

use std::collections::HashMap;

use egui::{
    Color32, ColorImage, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, Vec2, pos2, vec2,
};

use crate::capture::Capture;
use crate::figure::grouped;
use crate::settings::Settings;
use crate::ui::action::Action;
use crate::ui::easel::{Answer, Easel, received};
use crate::ui::{form, theme};

const PICTURE: Vec2 = vec2(80.0, 48.0);
const CAPTION: f32 = 17.0;
const GAP: f32 = 4.0;

#[derive(Default)]
struct Thumbnail {
    is_asked_for: bool,
    awaited: Option<Answer<Option<TextureHandle>>>,
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Thumbnails {
    /// By pass. Each is made when it first comes into sight.
    made: HashMap<usize, Thumbnail>,
    /// The pass that was last scrolled to.
    shown: Option<usize>,
}

impl Thumbnails {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        easel: Option<&Easel>,
        capture: &Capture,
        settings: &mut Settings,
        actions: &mut Vec<Action>,
    ) {
        let (count, chosen) = (capture.frame.passes.len(), capture.pass(settings));
        let (cell, stride) = (PICTURE + vec2(0.0, CAPTION), PICTURE.x + GAP);
        let mut strip = ScrollArea::horizontal().id_salt("passes");
        if self.shown.replace(chosen) != Some(chosen) {
            strip = strip.horizontal_scroll_offset(chosen.saturating_sub(1) as f32 * stride);
        }
        // A wheel with one axis scrolls this strip too.
        ui.style_mut().always_scroll_the_only_direction = count > 3;
        strip.show_viewport(ui, |ui, sight| {
            let (_, all) = ui.allocate_space(vec2(count as f32 * stride - GAP, cell.y + GAP));
            let [first, last] = [sight.min.x, sight.max.x].map(|x| (x / stride) as usize);
            for pass in first..count.min(last + 1) {
                let rect = Rect::from_min_size(all.min + vec2(pass as f32 * stride, 0.0), cell);
                if self.thumbnail(ui, rect, easel, capture, pass, pass == chosen) {
                    actions.push(Action::ShowPass(pass as u32));
                }
            }
        });
        let mut presented = settings.capture.presented;
        let switch = egui::Checkbox::new(&mut presented, "Show the final picture");
        let switch = ui.add_enabled(capture.frame.presented.is_some(), switch);
        let about = "What the program presented: any change goes on through its own later passes.";
        if switch
            .on_hover_text(about)
            .on_disabled_hover_text("The program presented nothing.")
            .changed()
        {
            (settings.capture.presented, settings.size) = (presented, None);
        }
    }

    /// Says whether it was clicked.
    fn thumbnail(
        &mut self,
        ui: &Ui,
        rect: Rect,
        easel: Option<&Easel>,
        capture: &Capture,
        index: usize,
        is_chosen: bool,
    ) -> bool {
        let (frame, painter) = (&capture.frame, ui.painter());
        let pass = &frame.passes[index];
        let ([width, height], samples) = (frame.size_of(pass), frame.samples_of(pass));
        let own = vec2(width as f32, height as f32);
        let size = (own * (PICTURE / own).min_elem()).round().max(Vec2::ONE);
        let Thumbnail { is_asked_for, awaited, texture } = self.made.entry(index).or_default();
        if let Some(easel) = easel.filter(|_| !*is_asked_for) {
            let (texels, ctx) = ([size.x, size.y].map(|side| 2 * side as usize), ui.ctx().clone());
            let answer = easel.ask(ui.ctx(), move |drawer| {
                let stored = drawer.renderer.stored_picture(index, texels.map(|side| side as u32));
                let image = ColorImage::from_rgb(texels, &stored.ok()??);
                Some(ctx.load_texture("pass", image, egui::TextureOptions::LINEAR))
            });
            (*is_asked_for, *awaited) = (true, Some(answer.unawaited()));
        }
        *texture = received(awaited).unwrap_or(texture.take());

        let name = format!("{index} {}", pass.name).trim_end().to_owned();
        let response = ui.interact(rect, ui.scope_id().with(index), Sense::click());
        let role = egui::accesskit::Role::Button;
        response.widget_info(|| egui::WidgetInfo::labeled(role, true, format!("Pass {name}")));
        let (well, small) =
            (Rect::from_min_size(rect.min, PICTURE), egui::FontId::proportional(11.5));
        painter.rect_filled(well, 2, theme::WELL);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        match texture {
            Some(own) => painter.image(
                own.id(),
                Rect::from_center_size(well.center(), size),
                whole,
                Color32::WHITE,
            ),
            None => {
                let words = painter.layout_no_wrap(
                    if awaited.is_some() || !*is_asked_for { "…" } else { "no picture" }.into(),
                    small.clone(),
                    theme::DIM,
                );
                painter.add(egui::Shape::galley(
                    well.center() - words.size() / 2.0,
                    words,
                    theme::DIM,
                ))
            }
        };
        let (edge, ink) = match is_chosen {
            true => ((2.0, theme::ACCENT), theme::TEXT),
            false if response.hovered() => ((1.0, theme::TEXT), theme::TEXT),
            false => ((1.0, theme::LINE), theme::DIM),
        };
        painter.rect_stroke(well, 2, edge, StrokeKind::Inside);
        let caption = crate::figure::shortened(painter, &name, &small, PICTURE.x);
        painter.text(rect.center_bottom(), egui::Align2::CENTER_BOTTOM, caption, small, ink);
        let about = |ui: &mut Ui| {
            let draws = grouped(capture.flow.draws_of(index).len() as u64);
            ui.label(format!("Pass {name}\n{width}x{height} at {samples}x\nDraws: {draws}"));
            if index == capture.flow.main_pass {
                form::sentence(ui, "This one looks most like the scene's.");
            }
        };
        response.on_hover_ui(about).clicked()
    }
}
