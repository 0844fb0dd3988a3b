//! The faults that `diagnose` finds: unasked in a captured frame, and on request in a model.

use egui::{Button, Context, Label, RichText, Sides, Ui};

use crate::diagnose::{self, Finding, Report};
use crate::figure::grouped;
use crate::job::{Reporter, Running};
use crate::render::{RenderError, Renderer};
use crate::settings::{Choice, CompareMode, Comparison, Picture, Settings, UserShader, View};
use crate::ui::action::Action;
use crate::ui::lab::Lab;
use crate::ui::{form, progress, theme};

/// About how many pixels are in sight each way after going to a finding.
const IN_SIGHT: f32 = 64.0;
/// Just right of the middle, so that the finding's pixel is on the fault's side.
const WIPE: f32 = 0.54;

#[derive(Default)]
pub struct Findings(Option<Search>);

struct Search {
    /// What was looked at.
    settings: Settings,
    state: State,
    /// The finding that is spelt out.
    open: usize,
}

enum State {
    Running(Running<Report>),
    Done(Report),
    Stopped(String),
}

/// The lit picture of the settings as they stand, however it is being looked at.
fn examined(lab: &Lab) -> Settings {
    let shown = lab.shown();
    let mut lit = diagnose::looked_at(&shown);
    (lit.picture, lit.figure, lit.coverage, lit.quality) = Default::default();
    if let Some(capture) = lab.capture() {
        lit.view = View::Shaded;
        if shown.capture.presented {
            lit.size = capture.as_captured(&lit).map(|(size, _)| size);
        }
    }
    lit
}

impl Findings {
    pub fn start(&mut self, ctx: &Context, lab: &Lab) {
        let (settings, own) = (examined(lab), examined(lab));
        let job = lab.start(ctx, move |renderer, reporter: &Reporter| {
            diagnose::run(renderer, &own, reporter)
        });
        self.0 = Some(Search { settings, state: State::Running(job), open: 0 });
    }

    /// Searches on this thread, for a screenshot of the window, which cannot wait for a job.
    pub fn complete(&mut self, lab: &Lab, renderer: &Renderer) -> Result<(), RenderError> {
        let settings = examined(lab);
        let report = diagnose::run(renderer, &settings, &Reporter::silent())?;
        self.0 = Some(Search { settings, state: State::Done(report), open: 0 });
        Ok(())
    }

    pub fn has_begun(&self) -> bool {
        self.0.is_some()
    }

    /// Takes in the job's outcome.
    pub fn receive(&mut self) {
        if let Some(Search { state, .. }) = &mut self.0
            && let State::Running(job) = state
            && let Some(outcome) = job.poll()
        {
            *state = outcome.map_or_else(State::Stopped, State::Done);
        }
    }

    /// Goes back to the picture that has a finding, and to its pixel, with the cure as side B.
    pub fn visit(&mut self, place: usize, lab: &mut Lab) -> Option<&Finding> {
        let Search { settings, state: State::Done(report), open } = self.0.as_mut()? else {
            return None;
        };
        let (finding, now, mut wanted) =
            (report.findings.get(place)?, &lab.settings, settings.clone());
        *open = place;
        let mut own_size = lab.auto_size;
        if let Some(capture) = lab.capture() {
            own_size = capture.as_captured(&wanted)?.0;
            // The final picture stays, if the finding's pixel is the same one there.
            wanted.capture.presented = now.capture.presented;
            wanted.capture.presented &=
                capture.as_captured(&wanted)?.0 == own_size && wanted.size == Some(own_size);
        }
        let size = wanted.size?;
        wanted.size.take_if(|size| now.size.is_none() && *size == own_size);
        (wanted.figure, wanted.coverage, wanted.quality) =
            (now.figure.clone(), now.coverage.clone(), now.quality.clone());
        wanted.post_depth = now.post_depth;
        wanted.picture = Picture {
            zoom: (size[0].max(size[1]) as f32 / IN_SIGHT).max(1.0),
            center: [0, 1].map(|k| (finding.at[k] as f32 + 0.5) / size[k] as f32),
            pinned: Some(finding.at),
            ..now.picture.clone()
        };
        let (label_a, label_b) = (Some("The fault".into()), Some("Cured".into()));
        let b = finding.cure.set.clone();
        wanted.compare = Comparison { mode: CompareMode::Wipe, b, label_a, label_b, wipe: WIPE };
        if finding.cure.set.is_empty() || wanted.side_b().is_err() {
            wanted.compare = Comparison::default();
        }
        // What was looked at may be older than what has been typed since.
        if lab.capture().is_none() {
            wanted.shader = UserShader { show: wanted.shader.show, ..now.shader.clone() };
        }
        (lab.settings, lab.placed_in) = (wanted, Some(size));
        Some(finding)
    }

    /// Says whether the picture is no longer the one that was looked at.
    pub fn is_outdated(&self, lab: &Lab) -> bool {
        self.0.as_ref().is_some_and(|search| search.settings != examined(lab))
    }

    /// Nothing, until a search has begun.
    pub fn show(&mut self, ui: &mut Ui, is_outdated: bool, actions: &mut Vec<Action>) {
        let Some(Search { state, open, .. }) = &mut self.0 else { return };
        let offers_again = is_outdated || matches!(state, State::Stopped(_));
        let again = |ui: &mut Ui| {
            let about = "At the picture with its settings as they are now";
            offers_again && ui.button("Look again").on_hover_text(about).clicked()
        };
        if Sides::new().show(ui, |ui| ui.colored_label(theme::ACCENT, "Findings"), again).1 {
            actions.push(Action::Diagnose);
        }
        match state {
            State::Running(job) => {
                if progress::show(ui, job) {
                    *state = State::Stopped("Cancelled.".into());
                }
            }
            State::Stopped(why) => form::caution(ui, &form::capitalised(why)),
            State::Done(report) => {
                if report.findings.is_empty() {
                    ui.label(if is_outdated {
                        "No fault, before the last change."
                    } else {
                        "No fault was found."
                    });
                }
                for (place, finding) in report.findings.iter().enumerate() {
                    if ui.push_id(place, |ui| card(ui, finding, place == *open)).inner {
                        actions.push(Action::ShowFinding(place));
                    }
                }
                if !report.notes.is_empty() {
                    let notes =
                        |ui: &mut Ui| report.notes.iter().for_each(|note| form::sentence(ui, note));
                    form::folded(ui, "Notes on the search", false, notes);
                }
            }
        }
    }
}

/// Says whether it was clicked.
fn card(ui: &mut Ui, finding: &Finding, is_open: bool) -> bool {
    let contents = |ui: &mut Ui| {
        let (kind, pixels) = (form::capitalised(finding.kind.name()), grouped(finding.pixels));
        let title = match &finding.names[..] {
            [name] if !name.is_empty() => format!("{kind} in {name}"),
            [name, others @ ..] if !name.is_empty() => {
                format!("{kind} in {name} +{}", others.len())
            }
            _ => format!("{kind} in {}", finding.culprits()),
        };
        let button = Button::new(form::fitted(ui, &title, ui.available_width() - 76.0));
        let button =
            form::wide(ui, button.shortcut_text(format!("{pixels} px"))).accessible_name(&title);
        if is_open {
            ui.label(finding.text.replace('`', ""));
            let cure = RichText::new(format!("Cure: {}", finding.cure.text.replace('`', "")));
            ui.add(Label::new(cure.color(theme::ACCENT)).selectable(true));
            if let Some(left) = finding.cure.pixels_left {
                form::sentence(
                    ui,
                    &format!("Drawn with the cure, {} of {pixels} pixels are left.", grouped(left)),
                );
            }
        }
        button
            .on_hover_text(format!("{}\nClick to go to its pixel.", finding.kind.about()))
            .clicked()
    };
    theme::card().show(ui, contents).inner
}
