//! A pass's draws: the one that is selected, and the list of all. Only rows in sight are laid out.

use egui::{Button, Checkbox, ScrollArea, Sides, TextEdit, Ui};

use crate::capture::Capture;
use crate::capture::frame::Carried;
use crate::figure::grouped;
use crate::settings::objects::{Objects, enter, entry_for};
use crate::settings::{Settings, draw_list};
use crate::ui::action::Action;
use crate::ui::form;

const LIST_HEIGHT: f32 = 210.0;

#[derive(Default)]
pub struct DrawList {
    pub selected: Option<u32>,
    /// The pin that the selection last followed.
    followed: Option<[u32; 2]>,
    /// The selection that the list last scrolled to.
    scrolled_to: Option<u32>,
    search: String,
    /// A pass and a search, and the draws that they come to.
    found: Option<((usize, String), Vec<u32>)>,
}

fn title(index: u32, capture: &Capture) -> String {
    let name = |draw: &crate::capture::frame::Draw| match draw.name.is_empty() {
        true => format!("{index}  {}", draw.call),
        false => format!("{index}  {}", draw.name),
    };
    capture.draw(index).map(name).unwrap_or_default()
}

impl DrawList {
    /// Selects the draw under a new pin, once that is known. While the pin stays, so does the
    /// selection, even if the draw is hidden.
    pub fn follow(&mut self, pin: Option<[u32; 2]>, under_it: Option<u32>) {
        if pin != self.followed && (pin.is_none() || under_it.is_some()) {
            (self.followed, self.selected) = (pin, under_it.or(self.selected));
        }
    }

    pub fn show_selected(
        &self,
        ui: &mut Ui,
        capture: &Capture,
        names: &[String],
        settings: &mut Settings,
        actions: &mut Vec<Action>,
    ) {
        let Some((index, draw)) = self.selected.and_then(|at| Some((at, capture.draw(at)?))) else {
            return form::sentence(ui, "Click a pixel to select its draw.");
        };
        form::name(ui, &format!("Draw {}", title(index, capture)));
        let (shader, primitives) =
            (capture.frame.shader_name(draw), grouped(draw.primitives.into()));
        form::figure(ui, "Shader", &form::fitted(ui, &shader, 0.6 * ui.available_width()));
        form::figure(ui, "Primitives", &primitives);
        if draw.carried != Carried::Whole {
            form::caution(ui, &format!("It is not drawn as its program drew it: {}.", draw.reason));
        }
        ui.horizontal(|ui| {
            let edit =
                ui.add_enabled(draw.carried == Carried::Whole, Button::new("Edit its shader"));
            let edit =
                edit.on_disabled_hover_text("The file does not hold all that its shader needs.");
            if edit.on_hover_text("Changes this replay, and not your program").clicked() {
                actions.push(Action::EditDraw(index));
            }
            let (objects, place) = (&mut settings.objects, index as usize);
            let is_hidden = crate::settings::objects::among(&objects.hidden, names)[place];
            if ui.add(Button::new("Hide").selected(is_hidden)).clicked() {
                enter(&mut objects.hidden, place, names, !is_hidden);
            }
            let is_alone = !objects.only.is_empty() && objects.only == [entry_for(place, names)];
            if ui.add(Button::new("Isolate").selected(is_alone)).clicked() {
                objects.only = if is_alone { vec![] } else { vec![entry_for(place, names)] };
                enter(&mut objects.hidden, place, names, false);
            }
        });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        capture: &Capture,
        names: &[String],
        settings: &mut Settings,
    ) {
        let field = TextEdit::singleline(&mut self.search).hint_text("Search by name or shader");
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search the draws");
        let key = (capture.pass(settings), self.search.trim().to_lowercase());
        let is_new = self.found.take_if(|(known, _)| *known != key).is_some();
        let (_, found) = self.found.get_or_insert_with(|| {
            let shader = |index| capture.draw(index).map(|draw| capture.frame.shader_name(draw));
            let words =
                |index| format!("{} {}", title(index, capture), shader(index).unwrap_or_default());
            let matches = |&index: &u32| words(index).to_lowercase().contains(&key.1);
            (key.clone(), capture.flow.draws_of(key.0).filter(matches).collect())
        });
        if found.is_empty() {
            form::sentence(
                ui,
                if key.1.is_empty() {
                    "This pass has no draws."
                } else {
                    "No draw of this pass matches."
                },
            );
        }

        let height = ui.spacing().interact_size.y;
        let mut list = ScrollArea::vertical()
            .id_salt("draws")
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT);
        if is_new {
            (list, self.scrolled_to) = (list.vertical_scroll_offset(0.0), None);
        }
        if std::mem::replace(&mut self.scrolled_to, self.selected) != self.selected
            && let Some(row) = self.selected.and_then(|index| found.binary_search(&index).ok())
        {
            let middle = (row as f32 + 0.5) * (height + ui.spacing().item_spacing.y);
            list = list.vertical_scroll_offset((middle - LIST_HEIGHT / 2.0).max(0.0));
        }
        let shown = settings.objects.shown(names);
        let list = list.content_margin(egui::Margin { right: 8, ..egui::Margin::ZERO });
        list.show_rows(ui, height, found.len(), |ui, rows| {
            for &index in &found[rows] {
                let row = Row {
                    index,
                    is_shown: shown[index as usize],
                    is_selected: self.selected == Some(index),
                };
                if row.show(ui, &title(index, capture), names, settings) {
                    (self.selected, self.scrolled_to) = (Some(index), Some(index));
                }
            }
        });
        if settings.objects != Objects::default() && ui.button("Show all").clicked() {
            settings.objects = Objects::default();
        }
    }
}

struct Row {
    index: u32,
    is_shown: bool,
    is_selected: bool,
}

impl Row {
    /// Says whether its name was clicked.
    fn show(self, ui: &mut Ui, title: &str, names: &[String], settings: &mut Settings) -> bool {
        let (index, mut on) = (self.index, self.is_shown);
        let listed = settings.capture.listed_draws().unwrap_or_default();
        let is_chosen = listed.iter().any(|range| range.contains(&index));
        let left = |ui: &mut Ui| {
            ui.add(Checkbox::without_text(&mut on)).accessible_name(format!("Show draw {index}"));
            let short = form::fitted(ui, title, ui.available_width() - 16.0);
            ui.selectable_label(self.is_selected, short).on_hover_text(title).clicked()
        };
        let right = |ui: &mut Ui| {
            let choose = ui.add_enabled(
                settings.shader.source.is_none(),
                Button::new("Choose").selected(is_chosen),
            );
            let choose = choose.accessible_name(format!("Choose draw {index}"));
            let choose = choose
                .on_hover_text("What if applies only to the chosen draws, or with none, to all.");
            choose.on_disabled_hover_text(super::edit::HOLDS_THE_CHOICE).clicked()
        };
        let (is_clicked, is_toggled) = Sides::new().shrink_left().show(ui, left, right);
        if is_toggled {
            let others = listed
                .into_iter()
                .flat_map(|range| range.take_while(|&at| (at as usize) < names.len()));
            let mut chosen: std::collections::BTreeSet<_> = others.collect();
            if !chosen.remove(&index) {
                chosen.insert(index);
            }
            settings.capture.draws = draw_list(&Vec::from_iter(chosen));
        }
        if on != self.is_shown {
            let Objects { hidden, only, .. } = &mut settings.objects;
            enter(hidden, index as usize, names, !on);
            if on && !only.is_empty() {
                enter(only, index as usize, names, true);
            }
        }
        is_clicked
    }
}
