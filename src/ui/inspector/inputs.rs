//! A fragment's inputs as the driver interpolated them. One that strays is always in sight.

use egui::{CollapsingHeader, RichText, Ui};

use super::masks::OnSide;
use crate::ui::theme;

/// Shows the inputs that are out of range. With a `salt` for its id, a fold holds the others.
pub fn show(ui: &mut Ui, sides: &[OnSide], salt: Option<(u32, usize)>) {
    let rows = sides.iter().map(|(_, fragment)| fragment.iter().flat_map(|own| own.inputs.rows()));
    let rows: Vec<Vec<_>> = rows.map(Iterator::collect).collect();
    let (mut strays, mut others) = (vec![], vec![]);
    for (side, (own, letter)) in rows.iter().zip(["A: ", "B: "]).enumerate() {
        for row @ (name, value, range, is_outside) in own {
            // What both sides have is said once.
            let letter = match rows.iter().all(|other| other.contains(row)) {
                true if side > 0 => continue,
                true => "",
                false => letter,
            };
            let list = if *is_outside { &mut strays } else { &mut others };
            list.push((format!("{letter}{name} = {value}"), range));
        }
    }
    for (line, range) in strays {
        ui.label(RichText::new(line).small().color(theme::WARNING));
        ui.label(RichText::new(format!("outside its corners' {range}")).small().weak());
    }
    if salt.is_some() && !others.is_empty() {
        let fold = CollapsingHeader::new(RichText::new("Inputs within range").small())
            .id_salt(("inputs", salt));
        fold.show_unindented(ui, |ui| {
            for (line, range) in others {
                ui.small(line).on_hover_text(format!("Its corners have {range}"));
            }
        });
    }
}
