//! The scene's objects: search, hide, isolate, and bring one into view.

use egui::{Button, Checkbox, ScrollArea, Sides, TextEdit, Ui};

use crate::scene::Scene;
use crate::settings::objects::{Objects, enter, entry_for};
use crate::ui::action::Action;
use crate::ui::form;

#[derive(Default)]
pub struct ObjectList {
    pub open: bool,
    search: String,
}

fn label(place: usize, names: &[String]) -> String {
    if names[place].is_empty() { format!("#{place}") } else { names[place].clone() }
}

impl ObjectList {
    /// `pinned` is the object that the pinned pixel shows.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        objects: &mut Objects,
        scene: &Scene,
        pinned: Option<usize>,
        actions: &mut Vec<Action>,
    ) {
        let names = &scene.objects;
        let shown = objects.shown(names);
        let field = TextEdit::singleline(&mut self.search).hint_text("Search");
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search the objects");
        let wanted = self.search.trim().to_lowercase();
        let matches = |&place: &usize| {
            wanted.is_empty() || label(place, names).to_lowercase().contains(&wanted)
        };
        let found: Vec<_> = (0..names.len()).filter(matches).collect();

        let count = format!("{} of {} drawn", shown.iter().filter(|&&on| on).count(), names.len());
        let all = |ui: &mut Ui| {
            ui.add_enabled(*objects != Objects::default(), Button::new("Show all")).clicked()
        };
        if Sides::new().show(ui, |ui| ui.weak(count), all).1 {
            *objects = Objects::default();
        }
        let mut line = |ui: &mut Ui, place: usize| {
            actions.extend(row(ui, objects, names, place, shown[place]))
        };
        if let Some(place) = pinned.filter(|&place| place < names.len()) {
            form::sentence(ui, "Under the pin");
            line(ui, place);
            ui.separator();
        }
        if found.is_empty() {
            form::sentence(ui, "No object has that in its name.");
        }
        let (list, height) = (
            ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0),
            ui.spacing().interact_size.y,
        );
        let list = list.content_margin(egui::Margin { right: 8, ..egui::Margin::ZERO });
        list.show_rows(ui, height, found.len(), |ui, rows| {
            found[rows].iter().for_each(|&place| line(ui, place))
        });
    }
}

fn row(
    ui: &mut Ui,
    objects: &mut Objects,
    names: &[String],
    place: usize,
    shown: bool,
) -> Option<Action> {
    let (name, mut on) = (label(place, names), shown);
    let alone = objects.only.len() == 1 && objects.only[0] == entry_for(place, names);
    let left = |ui: &mut Ui| {
        ui.add(Checkbox::without_text(&mut on)).accessible_name(format!("Draw {name}"));
        form::name(ui, &name);
    };
    let right = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let frame = ui.button("Frame").accessible_name(format!("Frame {name}"));
        let isolate = ui
            .add(Button::new("Isolate").selected(alone))
            .accessible_name(format!("Isolate {name}"));
        (
            frame.on_hover_text("Fill the picture with it, and orbit around it").clicked(),
            isolate.clicked(),
        )
    };
    let (frame, isolate) = Sides::new().shrink_left().show(ui, left, right).1;
    if isolate {
        objects.only = if alone { vec![] } else { vec![entry_for(place, names)] };
        enter(&mut objects.hidden, place, names, false);
    } else if on != shown {
        enter(&mut objects.hidden, place, names, !on);
        if on && !objects.only.is_empty() {
            enter(&mut objects.only, place, names, true);
        }
    }
    frame.then_some(Action::FrameObject(place))
}
