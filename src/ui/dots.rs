//! A pixel's samples as dots: a mask to read, a mask to edit, and positions to drag.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    pos2,
};

use super::theme;
use crate::inspect::{binary, hex};

/// Eight digits to a line, so that 32 samples fit a narrow column.
pub fn binary_lines(mask: u32, samples: u32) -> String {
    let digits: Vec<char> = binary(mask, samples).chars().collect();
    digits.chunks(8).map(String::from_iter).collect::<Vec<_>>().join("\n")
}

/// `position` counts from the pixel's lower left.
fn place(cell: Rect, [x, y]: [f32; 2]) -> Pos2 {
    pos2(cell.left() + x * cell.width(), cell.bottom() - y * cell.height())
}

fn cell(ui: &mut Ui, side: f32) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    ui.painter().rect(rect, 2, theme::WELL, Stroke::new(1.0, theme::LINE), StrokeKind::Inside);
    (rect, response)
}

/// A small pixel, with the samples of `mask` filled in.
pub fn mask(ui: &mut Ui, positions: &[[f32; 2]], mask: u32, color: Color32) -> Response {
    let (side, radius) = match positions.len() {
        ..=4 => (26.0, 2.9),
        5..=8 => (28.0, 2.3),
        _ => (40.0, 2.0),
    };
    let colors = (0..).map(|sample| (mask >> sample & 1 == 1).then_some(color));
    diagram(ui, side, radius, positions, colors)
}

/// A pixel with each sample in its owner's colour.
pub fn owners(ui: &mut Ui, positions: &[[f32; 2]], colors: impl Iterator<Item = Option<Color32>>) {
    diagram(ui, 58.0, if positions.len() > 8 { 3.0 } else { 4.5 }, positions, colors);
}

fn diagram(
    ui: &mut Ui,
    side: f32,
    radius: f32,
    positions: &[[f32; 2]],
    colors: impl Iterator<Item = Option<Color32>>,
) -> Response {
    let (rect, response) = cell(ui, side);
    for (&position, color) in positions.iter().zip(colors) {
        let centre = place(rect.shrink(radius), position);
        match color {
            Some(color) => ui.painter().circle_filled(centre, radius, color),
            None => {
                ui.painter().circle_stroke(centre, radius - 0.7, (0.8, Color32::from_gray(105)))
            }
        };
    }
    response
}

/// A large pixel whose numbered samples can be clicked or dragged.
struct Board {
    cell: Rect,
    id: egui::Id,
    radius: f32,
}

impl Board {
    fn new(ui: &mut Ui, samples: usize) -> Self {
        let (side, radius) = match samples {
            ..=4 => (84.0, 9.0),
            5..=8 => (108.0, 8.0),
            _ => (170.0, 8.0),
        };
        let (cell, response) = cell(ui, side);
        Self { cell, id: response.id, radius }
    }

    fn dot(&self, ui: &Ui, sample: usize, position: [f32; 2], on: bool, sense: Sense) -> Response {
        let centre = place(self.cell, position);
        let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * self.radius));
        let response = ui.interact(rect, self.id.with(sample), sense);
        let (fill, ink) = if on { (theme::ACCENT, theme::WELL) } else { (theme::WELL, theme::DIM) };
        let lit = response.hovered() || response.has_focus();
        let rim = Stroke::new(1.0, if lit { Color32::WHITE } else { theme::DIM });
        ui.painter().circle(centre, self.radius, fill, rim);
        ui.painter().text(centre, Align2::CENTER_CENTER, sample, FontId::monospace(10.0), ink);
        response
    }
}

/// Clicking a sample flips its bit.
pub fn edit_mask(ui: &mut Ui, name: &str, positions: &[[f32; 2]], mask: &mut u32) {
    ui.horizontal(|ui| {
        let board = Board::new(ui, positions.len());
        for (sample, &position) in positions.iter().enumerate() {
            let on = *mask >> sample & 1 == 1;
            let dot = board.dot(ui, sample, position, on, Sense::click());
            let label = format!("{name} sample {sample}");
            dot.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, &label));
            if dot.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                *mask ^= 1 << sample;
            }
        }
        ui.vertical(|ui| {
            let samples = positions.len() as u32;
            let shown = (u64::from(*mask) % (1 << samples)) as u32;
            ui.monospace(hex(shown, samples));
            ui.monospace(binary_lines(shown, samples));
        });
    });
}

/// Lets the samples be dragged, and says whether one moved.
pub fn edit_positions(ui: &mut Ui, positions: &mut [[f32; 2]]) -> bool {
    let board = Board::new(ui, positions.len());
    let mut moved = false;
    for (sample, position) in positions.iter_mut().enumerate() {
        let dot = board.dot(ui, sample, *position, ui.is_enabled(), Sense::drag());
        let label = format!("Position of sample {sample}");
        dot.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &label));
        if let Some(pointer) = dot.interact_pointer_pos().filter(|_| dot.dragged()) {
            let share = (pointer - board.cell.min) / board.cell.size();
            *position = crate::render::snap_position([share.x, 1.0 - share.y]);
            moved = true;
        }
        dot.on_hover_cursor(egui::CursorIcon::Grab)
            .on_hover_text(format!("{}, {}", position[0], position[1]));
    }
    moved
}
