//! The GLSL and the GL calls of each pass of the technique.

use egui::{Panel, ScrollArea, Ui};

use super::easel::{Answer, received};
use super::lab::Lab;
use super::{editor, form, theme};
use crate::gpu::PassListing;
use crate::render::{self, Detail, Renderer, Replay, Stage, Step};
use crate::settings::Settings;

#[derive(Default)]
pub struct Passes {
    /// The pass's label, which outlasts a change of settings. With `None`, the view's main pass.
    chosen: Option<String>,
    /// A stage's name, or that of the calls.
    tab: String,
    listed: Option<(Settings, render::Result<Listed>)>,
    awaited: Option<Answer<(Settings, render::Result<Listed>)>>,
}

struct Listed {
    listing: PassListing,
    main: usize,
}

const CALLS: &str = "GL calls";
const WHOLE_FRAME: &str = "the whole frame";

/// The pass that a view is about: the first that lights, or else the last that draws the scene.
fn main_pass(steps: &[&Step]) -> Option<usize> {
    let draws = |step: &&Step| matches!(step.replay, Replay::Solid(_) | Replay::Glass(_));
    let lights =
        |step: &&Step| step.stage == Stage::Lighting && !step.pass.shader.stages.is_empty();
    steps.iter().position(lights).or_else(|| steps.iter().rposition(draws))
}

/// Draws a bare frame to list, since the one on screen may do extra work for the inspector.
fn list(renderer: &Renderer, settings: &Settings) -> render::Result<Listed> {
    let frame = renderer.render(settings, Detail::Bare)?;
    let main = main_pass(&frame.own_steps().collect::<Vec<_>>()).unwrap_or(0);
    Ok(Listed { listing: frame.listing()?, main })
}

impl Passes {
    pub fn show(&mut self, ui: &mut Ui, lab: &Lab, drawn: &Settings) {
        // Not listed again during a drag: the extra frame would halve the frame rate.
        let settled = !ui.input(|input| input.pointer.any_down());
        let is_due = self.listed.as_ref().is_none_or(|(of, _)| settled && of != drawn);
        if is_due && self.awaited.is_none() {
            let settings = drawn.clone();
            self.awaited = lab
                .ask(ui.ctx(), move |drawer| (settings.clone(), list(&drawer.renderer, &settings)));
        }
        self.listed = received(&mut self.awaited).or(self.listed.take());
        let Listed { listing, main } = match &self.listed {
            Some((_, Ok(listed))) => listed,
            Some((_, Err(error))) => return form::caution(ui, &error.to_string()),
            None => return form::sentence(ui, "Drawing the frame…"),
        };
        let runs: Vec<_> = listing.passes.chunk_by(|a, b| a.label == b.label).collect();
        let mut labels = vec![WHOLE_FRAME];
        labels.extend(runs.iter().map(|run| run[0].label.as_str()));
        let wanted = self.chosen.as_deref().filter(|label| labels.contains(label));
        let label = wanted.unwrap_or(&listing.passes[*main].label).to_owned();

        let list = Panel::left("passes").frame(theme::panel(4, 0)).exact_size(190.0);
        list.resizable(false).show(ui, |ui| {
            form::sentence(ui, "The passes in order, without those that only count or measure");
            ScrollArea::vertical().show(ui, |ui| {
                for &other in &labels {
                    if ui.add(egui::Button::selectable(other == label, other).wrap()).clicked() {
                        self.chosen = Some(other.into());
                    }
                }
            });
        });
        let texts = match runs.iter().find(|run| run[0].label == label) {
            None => vec![(CALLS.into(), listing.calls())],
            Some(run) => {
                let calls: Vec<_> = run.iter().map(|pass| pass.calls.as_str()).collect();
                let stages = run[0].stages.iter();
                let stages = stages.map(|(stage, text)| (format!("{stage:?}"), text.clone()));
                stages.chain([(CALLS.into(), calls.join("\n"))]).collect()
            }
        };
        theme::panel(6, 0).show(ui, |ui| show_texts(ui, &mut self.tab, &label, &texts, listing));
    }
}

fn show_texts(
    ui: &mut Ui,
    wanted: &mut String,
    label: &str,
    texts: &[(String, String)],
    listing: &PassListing,
) {
    let (tab, text) = texts.iter().find(|(tab, _)| tab == wanted).unwrap_or(&texts[0]);
    ui.horizontal(|ui| {
        for (other, _) in texts {
            if ui.selectable_label(other == tab, other).clicked() {
                wanted.clone_from(other);
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let about = "The calls and shaders of every pass, as `samplescope passes` prints them";
            if ui.button("Copy all").on_hover_text(about).clicked() {
                ui.ctx().copy_text(listing.whole());
            }
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(text.clone());
            }
        });
    });
    editor::show(ui, &format!("{tab} of {label}"), &mut text.as_str(), &[]);
}
