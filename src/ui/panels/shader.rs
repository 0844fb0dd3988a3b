//! The shader view: an editor for the user's GLSL, its errors, and the state that it runs under.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Key, Modifiers, Panel, RichText, ScrollArea, Ui};

use super::Offer;
use crate::render::EXAMPLES;
use crate::settings::{Settings, UserShader};
use crate::ui::dialogs::Dialog;
use crate::ui::{Action, editor, form, theme};

/// How long the typing must pause, in seconds, before the text is compiled.
const PAUSE: f64 = 0.5;

const INPUTS: &str = "A shader may declare in vec2 vTexCoord, in vec3 vNormal, in vec3 vPosition, \
    uniform sampler2D uMaskTexture, uniform float uTime, and one out vec4. Its own qualifiers \
    decide, not the switches above.";

#[derive(Default)]
pub struct Editor {
    text: String,
    /// The source in the settings when `text` last agreed with it.
    base: Option<String>,
    typed_at: Option<f64>,
    /// Compile only on request, for a loop that would never end while half typed.
    on_request: bool,
    on_settings_tab: bool,
}

fn source_of(shader: &UserShader) -> &str {
    shader.source.as_deref().unwrap_or(EXAMPLES[0].source)
}

impl Editor {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        offer: &mut Offer,
        error: Option<&str>,
    ) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.on_settings_tab, false, "Code");
            ui.selectable_value(&mut self.on_settings_tab, true, "Scene and state");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                sources(ui, &mut settings.shader, offer);
            });
        });
        ui.separator();
        if self.on_settings_tab {
            form::scrolling(ui, "state", |ui| super::show(ui, settings, offer));
        } else {
            form::terse_choice(ui, "Show", &mut settings.shader.show);
            self.code(ui, &mut settings.shader, error);
        }
    }

    fn code(&mut self, ui: &mut Ui, shader: &mut UserShader, error: Option<&str>) {
        if self.base.as_deref() != Some(source_of(shader)) {
            self.text = source_of(shader).replace("\r\n", "\n");
            (self.base, self.typed_at) = (Some(source_of(shader).to_owned()), None);
        }
        let mut run = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
        let footer = Panel::bottom("verdict").frame(theme::panel(0, 6)).show_separator_line(false);
        footer.resizable(false).show(ui, |ui| run |= self.verdict(ui, shader.file.as_ref(), error));

        let faults: Vec<_> = error.iter().flat_map(|log| log.lines().filter_map(line_of)).collect();
        let now = ui.input(|input| input.time);
        if editor::show(ui, "Fragment shader", &mut self.text, &faults).changed() {
            self.typed_at = Some(now);
        }
        let Some(typed_at) = self.typed_at else { return };
        if run || !self.on_request && now - typed_at >= PAUSE {
            shader.source = Some(self.text.clone());
            (self.base, self.typed_at) = (shader.source.clone(), None);
        } else if !self.on_request {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(typed_at + PAUSE - now));
        }
    }

    /// Says whether the user asked for a run.
    fn verdict(&mut self, ui: &mut Ui, file: Option<&PathBuf>, error: Option<&str>) -> bool {
        match (error, file) {
            (Some(log), _) => {
                ScrollArea::vertical().max_height(110.0).min_scrolled_height(110.0).show(
                    ui,
                    |ui| {
                        let log = RichText::new(log.trim_end()).monospace().color(theme::ERROR);
                        ui.add(egui::Label::new(log).selectable(true).wrap());
                    },
                );
                form::caution(ui, "The picture is from the last shader that compiled.");
            }
            (None, Some(file)) => {
                let name = super::file_name(file);
                form::sentence(
                    ui,
                    &format!("Saving {name} reloads it. Edits here do not change it."),
                );
            }
            (None, None) => form::sentence(ui, INPUTS),
        }
        let controls = |ui: &mut Ui| {
            let run = ui.add_enabled(self.typed_at.is_some(), egui::Button::new("Run"));
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(self.text.clone());
            }
            ui.checkbox(&mut self.on_request, "Run only on Ctrl+Enter");
            run.clicked()
        };
        ui.horizontal(controls).inner
    }
}

fn sources(ui: &mut Ui, shader: &mut UserShader, offer: &mut Offer) {
    if ui.button("Open…").on_hover_text("A GLSL file, reloaded each time it is saved").clicked() {
        offer.actions.push(Action::Ask(Dialog::Shader));
    }
    ui.menu_button("Examples", |ui| {
        for example in EXAMPLES {
            if ui.selectable_label(source_of(shader) == example.source, example.name).clicked() {
                (shader.source, shader.file) = (Some(example.source.to_owned()), None);
            }
        }
    });
}

/// The line that a compiler's message is about: `0:3(10):` from Mesa, `0(3) :` from NVIDIA, and
/// `ERROR: 0:3:` from AMD and Intel.
pub fn line_of(message: &str) -> Option<usize> {
    let rest = message.trim_start_matches("ERROR: ").strip_prefix('0')?.strip_prefix([':', '('])?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub fn settings(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    form::section(ui, "State", |ui| {
        let shader = &mut settings.shader;
        form::choice(ui, "Show", &mut shader.show);
        ui.checkbox(&mut shader.depth_test, "Depth test");
        form::choice(ui, "Stencil", &mut shader.operation);
        form::slider(ui, "Reference", &mut shader.reference, 0..=255);
        form::sentence(ui, "The fixed reference, for a shader that exports none.");
        super::stencil::mask_file(ui, &mut settings.stencil, offer);
        form::sentence(ui, "What uMaskTexture holds.");
    });
}
