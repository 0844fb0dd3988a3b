//! A fragment's inputs as the driver interpolated them. One that strays is always in sight.

use egui::{CollapsingHeader, RichText, Ui};

use super::masks::OnSide;
use crate::ui::theme;

pub fn show(ui: &mut Ui, sides: &[OnSide], salt: (u32, usize)) {
    let letters: &[&str] = if sides.len() > 1 { &["A: ", "B: "] } else { &[""] };
    let (mut strays, mut others) = (vec![], vec![]);
    for ((_, fragment), letter) in sides.iter().zip(letters) {
        for (name, value, range, is_outside) in fragment.iter().flat_map(|own| own.inputs.rows()) {
            let list = if is_outside { &mut strays } else { &mut others };
            list.push((format!("{letter}{name} = {value}"), range));
        }
    }
    for (line, range) in strays {
        ui.label(RichText::new(line).small().color(theme::WARNING));
        ui.label(RichText::new(format!("outside its corners' {range}")).small().weak());
    }
    if !others.is_empty() {
        let fold = CollapsingHeader::new(RichText::new("Inputs within range").small()).id_salt(("inputs", salt));
        fold.show_unindented(ui, |ui| {
            for (line, range) in others {
                ui.small(line).on_hover_text(format!("Its corners have {range}"));
            }
        });
    }
}
