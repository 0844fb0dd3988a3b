//! The quality view's results, and the jobs that refine them.
//!
//! When the settings have come to rest, a job measures them, and hands the window a
//! rough truth and then the full one. Until then the picture stands in: see `Lab::drawable`.

mod results;
mod stored;

use std::time::Duration;

use egui::{Context, Ui};

use super::lab::Lab;
use super::store::Store;
use super::{form, progress};
use crate::job::{Reporter, Running};
use crate::quality::{self, Assessment, Partial, Scope};
use crate::render::{Kept, RenderError, Renderer};
use crate::settings::{Settings, View, scored};

/// Seconds without a change before a job starts.
const REST: f64 = 0.35;

/// A scene, by `Lab::scenes`, and the settings of a picture of it.
type Subject = (u64, Settings);

/// One kind of job, for one subject at a time.
struct Errand<T, P> {
    subject: Option<Subject>,
    since: f64,
    state: Refinement<T, P>,
}

enum Refinement<T, P> {
    Due,
    Running(Running<T, P>),
    Done,
    Stopped(String),
}

impl<T, P> Default for Errand<T, P> {
    fn default() -> Self {
        Self { subject: None, since: 0.0, state: Refinement::Done }
    }
}

impl<T, P> Errand<T, P> {
    /// Drops the work on any other subject, and starts on this one once it has come to rest. Gives
    /// the latest partial result, and the outcome.
    fn attend(
        &mut self,
        ctx: &Context,
        subject: Subject,
        start: impl FnOnce() -> Running<T, P>,
    ) -> (Option<P>, Option<T>) {
        let (now, held) = ctx.input(|input| (input.time, input.pointer.any_down()));
        if self.subject.as_ref() != Some(&subject) {
            *self = Self { subject: Some(subject), since: now, state: Refinement::Due };
        }
        match &mut self.state {
            Refinement::Due if held || now < self.since + REST => {
                ctx.request_repaint_after(Duration::from_secs_f64(REST));
            }
            Refinement::Due => self.state = Refinement::Running(start()),
            Refinement::Running(job) => {
                let (outcome, latest) = (job.poll(), job.partial.drain(..).next_back());
                match outcome {
                    Some(Ok(result)) => {
                        self.state = Refinement::Done;
                        return (latest, Some(result));
                    }
                    Some(Err(why)) => self.state = Refinement::Stopped(why),
                    None => {}
                }
                return (latest, None);
            }
            Refinement::Done | Refinement::Stopped(_) => {}
        }
        (None, None)
    }

    fn is_busy(&self) -> bool {
        matches!(self.state, Refinement::Due | Refinement::Running(_))
    }

    /// Unfinished work starts over when it is next attended to.
    fn leave(&mut self) {
        if self.is_busy() {
            *self = Self::default();
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        match &self.state {
            Refinement::Due => drop(ui.weak("Measuring starts when the picture is still…")),
            Refinement::Running(job) if progress::show(ui, job) => {
                self.state = Refinement::Stopped("Cancelled.".into());
            }
            Refinement::Stopped(why) => {
                form::caution(ui, why);
                if ui.button("Measure again").clicked() {
                    self.state = Refinement::Due;
                }
            }
            Refinement::Running(_) | Refinement::Done => {}
        }
    }
}

#[derive(Default)]
pub struct Study {
    measurement: Errand<Assessment, Partial>,
    /// For a picture that the measurement does not cover, such as side B's.
    picture: Errand<Kept, ()>,
    report: Option<(Subject, Assessment)>,
}

fn subject(lab: &Lab, settings: &Settings) -> Subject {
    (lab.scenes, scored(settings))
}

impl Study {
    /// Measures the picture as it stands, even if its scores are known.
    pub fn start_over(&mut self, lab: &Lab) {
        let subject = Some(subject(lab, &lab.shown()));
        self.measurement = Errand { subject, since: 0.0, state: Refinement::Due };
    }

    pub fn update(&mut self, ctx: &Context, lab: &mut Lab, store: Option<&Store>) {
        let shown = lab.shown();
        if shown.view == View::Quality {
            let wanted = subject(lab, &shown);
            let is_new = self.measurement.subject.as_ref() != Some(&wanted);
            if let Some(report) = store.filter(|_| is_new).and_then(|it| stored::recall(it, lab)) {
                self.measurement = Errand { subject: Some(wanted.clone()), ..Errand::default() };
                self.report = Some((wanted, report));
            }
            let settings = shown.clone();
            let (partial, report) = self.measurement.attend(ctx, subject(lab, &shown), || {
                lab.start(ctx, move |renderer, reporter| {
                    quality::measure(renderer, &settings, Scope::EstimateFirst, reporter, &mut drop)
                })
            });
            if let Some((store, report)) = store.zip(report.as_ref()) {
                stored::keep(store, lab, report);
            }
            let so_far = partial.map(|Partial { report, kept }| {
                lab.truths = kept;
                report
            });
            if let Some(report) = report.or(so_far) {
                self.report = Some((subject(lab, &shown), report));
            }
        } else {
            self.measurement.leave();
        }

        let measuring =
            shown.view == View::Quality && !matches!(self.measurement.state, Refinement::Done);
        let Some(rough) = lab.unprepared().filter(|_| !measuring) else {
            self.picture = Errand::default();
            return;
        };
        let (_, kept) = self.picture.attend(ctx, subject(lab, &rough), || {
            lab.start(ctx, move |renderer, reporter: &Reporter| -> Result<_, RenderError> {
                let on_frame =
                    |done, total| Ok(reporter.step(done, total, "refining the picture")?);
                renderer.judge().prepare(&rough, &on_frame)?;
                Ok(renderer.judge().kept())
            })
        });
        if let Some(kept) = kept {
            lab.truths = kept;
            self.picture = Errand::default();
        }
    }

    /// Measures on this thread, for a screenshot of the window, which cannot wait for a job.
    pub fn complete(&mut self, lab: &Lab, renderer: &Renderer) -> Result<(), RenderError> {
        let shown = lab.shown();
        if shown.view == View::Quality {
            let silent = &Reporter::silent();
            let report = quality::measure(renderer, &shown, Scope::Everything, silent, &mut drop)?;
            self.measurement.subject = Some(subject(lab, &shown));
            self.report = Some((subject(lab, &shown), report));
        }
        Ok(())
    }

    /// Nothing, unless a side of the picture is of the quality view.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) {
        self.picture.show(ui);
        if lab.settings.view != View::Quality {
            return;
        }
        self.measurement.show(ui);
        let current = subject(lab, &lab.shown());
        if let Some((of, report)) = self.report.as_ref().filter(|(of, _)| of.0 == current.0) {
            // An older report stays, dimmed, so that the panel does not jump at every change.
            ui.add_enabled_ui(*of == current, |ui| results::show(ui, report, &mut lab.settings));
        }
    }
}
