//! GLSL with colours and line numbers, to edit or only to read.

use egui::{Align2, FontId, Rect, Response, ScrollArea, TextBuffer, TextEdit, Ui, pos2};

use super::{highlight, theme};

const GUTTER: f32 = 32.0;

/// Fills the space left. The lines in `faults`, counted from 1, are tinted.
pub fn show(ui: &mut Ui, name: &str, text: &mut dyn TextBuffer, faults: &[usize]) -> Response {
    let scroll = ScrollArea::vertical().id_salt(name).auto_shrink(false);
    let well = egui::Frame::NONE.fill(theme::WELL).corner_radius(4).inner_margin(4);
    let lines = |ui: &mut Ui| {
        ui.add_space(GUTTER);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlight::glsl(text.as_str());
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let editor = TextEdit::multiline(text)
            .code_editor()
            .frame(egui::Frame::NONE)
            .desired_width(ui.available_width())
            .min_size(ui.available_size())
            .layouter(&mut layouter);
        let output = editor.show(ui);
        for (rows, number) in
            output.galley.rows.split_inclusive(|row| row.ends_with_newline).zip(1..)
        {
            let row = rows.iter().fold(Rect::NOTHING, |all, row| all.union(row.rect()));
            let row = row.translate(output.galley_pos.to_vec2());
            let line = Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
            if ui.is_rect_visible(line) {
                let faulty = faults.contains(&number);
                if faulty {
                    ui.painter().rect_filled(line, 0, theme::ERROR.gamma_multiply(0.18));
                }
                let color = if faulty { theme::ERROR } else { theme::DIM.gamma_multiply(0.7) };
                let corner = pos2(output.galley_pos.x - 8.0, row.top());
                ui.painter().text(
                    corner,
                    Align2::RIGHT_TOP,
                    number,
                    FontId::monospace(12.0),
                    color,
                );
            }
        }
        Response::clone(&output.response).accessible_name(name)
    };
    well.show(ui, |ui| scroll.show(ui, |ui| ui.horizontal_top(lines).inner).inner).inner
}
