//! What a first run opens on: the lit scene wiped against its masks, and the ways in.

use egui::{Button, RichText, Ui};

use super::action::{Action, Switch};
use super::dialogs::Dialog;
use super::theme;
use crate::settings::{CompareMode, Comparison, Settings, View, change};

pub fn set_up(settings: &mut Settings) {
    settings.view = View::Shaded;
    settings.compare = Comparison {
        mode: CompareMode::Wipe,
        b: vec![change!(view = View::Coverage)],
        label_a: Some("The picture".into()),
        label_b: Some("Its partly covered pixels".into()),
        ..Comparison::default()
    };
}

pub fn show(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.label(RichText::new("See what MSAA does to every sample").heading().color(theme::ACCENT));
    let text = "Left of the line is a scene, drawn with several samples in each pixel.\n\nRight of \
        it, a pixel is coloured if a triangle covers only some of its samples: those are the \
        pixels that MSAA smooths.\n\nDrag the line, or click a pixel.";
    ui.label(RichText::new(text).size(13.5));
    ui.add_space(10.0);
    let ways = [
        ("Take the tour", "Six stops teach the three ideas.", Action::Toggle(Switch::Tour)),
        ("Open my model or shader", "Or drop the file on this window.", Action::Ask(Dialog::Input)),
        (
            "Capture my program",
            "Finds the faults in its own frame.",
            Action::Toggle(Switch::Capture),
        ),
        ("Check my driver", "Does it keep to the specification?", Action::Toggle(Switch::Driver)),
        ("Just look around", "Shows the settings.", Action::CloseWelcome),
    ];
    for (index, (name, about, action)) in ways.into_iter().enumerate() {
        let button = Button::new(RichText::new(name).size(14.5)).selected(index == 0);
        if ui.add_sized([ui.available_width(), 30.0], button).on_hover_text(about).clicked() {
            actions.push(action);
        }
    }
}
