//! Whether an export holds the shader's text: a tick, and a question for text that is in no file.

use egui::{Context, Ui};

use crate::files::{self, Embed};
use crate::settings::{Settings, View, scored};
use crate::ui::action::Action;

/// How much of the settings an export carries.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Nothing,
    ItsPicture,
    TheWholeView,
}

#[derive(Default)]
pub struct Embedding {
    ticked: bool,
    /// The export that waits for an answer.
    asked: Option<Action>,
    /// Whether the user chose to embed. It holds only for the export that asked.
    answer: Option<bool>,
}

fn shows_shader(settings: &Settings) -> bool {
    let shows = |side: &Settings| match files::names_a_frame(side) {
        true => side.shader.source.is_some(),
        false if side.view == View::Quality => scored(side).view == View::Shader,
        false => side.view == View::Shader,
    };
    settings.side_b().iter().flatten().chain([settings]).any(shows)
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

    /// `None` if the user must be asked first. Once they answer, the export is asked for `again`.
    pub fn decide(&mut self, again: Action, holds: Holds, settings: &Settings) -> Option<Embed> {
        let is_whole_view = holds == Holds::TheWholeView;
        let is_at_stake = (is_whole_view || holds == Holds::ItsPicture && shows_shader(settings))
            && files::has_unsaved_text(settings);
        let is_ticked = self.ticked && shows_shader(settings);
        match self.answer.take().or((is_ticked || !is_at_stake).then_some(is_ticked)) {
            None => {
                self.asked = Some(again);
                None
            }
            Some(false) => Some(Embed::Nothing),
            Some(true) if is_whole_view => Some(Embed::AlsoUnsaved),
            Some(true) => Some(Embed::WhatRan),
        }
    }

    /// Shows the question if there is one, and gives the export to try again once it is answered.
    pub fn ask(&mut self, ctx: &Context) -> Option<Action> {
        let output = self.asked.clone()?;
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
