//! The shader view: an editor for the user's GLSL, what feeds it, and the state that it runs under.

mod bindings;
mod code;
mod state;

#[cfg(test)]
pub use code::line_in;
pub use code::show as code;
pub use state::{more, show};

use egui::Ui;

use super::offer::Offer;
use crate::render::EXAMPLES;
use crate::settings::{Settings, UserShader};
use crate::ui::action::Action;
use crate::ui::dialogs::{Dialog, Document};
use crate::ui::form;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Fragment,
    Vertex,
    Bindings,
    State,
}

#[derive(Default)]
pub struct Editor {
    tab: Tab,
}

impl Editor {
    /// The place of the stage that is being edited among the shader's stages.
    pub fn stage(&self) -> usize {
        usize::from(self.tab == Tab::Vertex)
    }

    /// Brings up the tab that has the scene's settings.
    pub fn show_state(&mut self) {
        self.tab = Tab::State;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        offer: &mut Offer,
        error: Option<&str>,
        whole_panel: impl FnOnce(&mut Ui, &mut Settings, &mut Offer),
    ) {
        let has_vertex = settings.shader.vertex_source.is_some();
        if self.tab == Tab::Vertex && !has_vertex {
            self.tab = Tab::Fragment;
        }
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Fragment, "Code");
            if has_vertex {
                ui.selectable_value(&mut self.tab, Tab::Vertex, "Vertex");
            }
            ui.selectable_value(&mut self.tab, Tab::Bindings, "Inputs").on_hover_text(
                "Declare any inputs, uniforms and samplers: each is given a value by its name.",
            );
            ui.selectable_value(&mut self.tab, Tab::State, "Scene and state");
            ui.menu_button("Shader…", |ui| menu(ui, &mut settings.shader, offer));
        });
        ui.separator();
        match self.tab {
            Tab::State => form::scrolling(ui, "state", |ui| whole_panel(ui, settings, offer)),
            Tab::Bindings => form::scrolling(ui, "inputs", |ui| {
                error.inspect(|error| form::caution(ui, error));
                bindings::show(ui, settings, offer);
            }),
            Tab::Fragment | Tab::Vertex => {
                state::picture(ui, &mut settings.shader, offer);
                code::show(ui, &mut settings.shader, self.tab == Tab::Vertex, offer, error);
            }
        }
    }
}

fn menu(ui: &mut Ui, shader: &mut UserShader, offer: &mut Offer) {
    for (name, about, action) in [
        ("Open…", "A GLSL file, reloaded each time it is saved", Action::Ask(Dialog::Shader)),
        ("Save", "To its own file (Ctrl+S)", Action::Save(Document::Shader)),
        ("Save as…", "Under another name (Ctrl+Shift+S)", Action::SaveAs(Document::Shader)),
    ] {
        offer.actions.extend(ui.button(name).on_hover_text(about).clicked().then_some(action));
    }
    let about = "For writing a loop, since a shader that never ends can hang the GPU.";
    form::check(ui, "Run only on Ctrl+Enter", &mut offer.gate.on_request, about);
    ui.menu_button("Examples", |ui| {
        for example in EXAMPLES {
            let is_shown = shader.source.as_deref().unwrap_or(EXAMPLES[0].source) == example.source;
            if ui.selectable_label(is_shown, example.name).clicked() {
                shader.forget_text();
                shader.source = Some(example.source.to_owned());
            }
        }
    });
}
