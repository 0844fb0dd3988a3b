//! Whether an export holds the shader's text: a tick, and a question for text that is in no file.

use egui::{Context, Ui};

use crate::figure::FileKind;
use crate::files::{self, Embed};
use crate::settings::{Settings, View};
use crate::ui::action::Output;

#[derive(Default)]
pub struct Embedding {
    ticked: bool,
    /// The export that waits for an answer.
    asked: Option<Output>,
    /// It holds for that one export.
    answer: Option<bool>,
}

fn shows_shader(settings: &Settings) -> bool {
    settings.side_b().iter().flatten().chain([settings]).any(|side| side.view == View::Shader)
}

impl Embedding {
    /// Only where there is a shader to embed.
    pub fn tick(&mut self, ui: &mut Ui, settings: &Settings) {
        if shows_shader(settings) {
            ui.checkbox(&mut self.ticked, "Embed the shader's text").on_hover_text(
                "Anyone who gets the file can then read the shader, and draw it again. Otherwise \
                 the file only names it.",
            );
        }
    }

    /// `None` if the user must be asked first.
    pub fn decide(&mut self, output: Output, settings: &Settings) -> Option<Embed> {
        let is_whole_view = matches!(output, Output::Settings | Output::Command);
        let is_at_stake = match output {
            Output::Picture(kind) | Output::Animation(kind) => {
                kind != FileKind::Gif && shows_shader(settings)
            }
            _ => is_whole_view,
        } && files::has_unsaved_text(settings);
        let is_ticked = self.ticked && shows_shader(settings);
        match self.answer.take().or((is_ticked || !is_at_stake).then_some(is_ticked)) {
            None => {
                self.asked = Some(output);
                None
            }
            Some(false) => Some(Embed::Nothing),
            Some(true) if is_whole_view => Some(Embed::AlsoUnsaved),
            Some(true) => Some(Embed::WhatRan),
        }
    }

    /// Shows the question if there is one, and gives the export to try again once it is answered.
    pub fn ask(&mut self, ctx: &Context) -> Option<Output> {
        let output = self.asked?;
        let question = egui::Modal::new(egui::Id::unique("embedding")).show(ctx, |ui| {
            ui.set_width(340.0);
            ui.strong("Your shader's text is in no file");
            ui.label(
                "Without it, this export cannot be drawn again. With it, anyone who gets the \
                 export can read it.",
            );
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                for (label, embeds) in [("Embed the text", true), ("Leave it out", false)] {
                    if ui.button(label).clicked() {
                        self.answer = Some(embeds);
                    }
                }
                ui.button("Cancel").clicked()
            })
            .inner
        });
        if question.inner || question.should_close() || self.answer.is_some() {
            self.asked = None;
        }
        self.answer.map(|_| output)
    }
}
