//! Messages. Good news shows in the status bar for a while. A problem gets a row of its own above
//! that, until it is dismissed. Neither lies over anything.

use std::time::{Duration, Instant};

use egui::{Color32, Context, RichText, Ui};

use super::action::Action;
use super::{form, theme};

const NEWS_LASTS: Duration = Duration::from_secs(5);
const MOST_SHOWN: usize = 3;

struct Notice {
    text: String,
    color: Color32,
    /// A button, and what it does.
    remedy: Option<(&'static str, Action)>,
}

#[derive(Default)]
pub struct Notices {
    problems: Vec<Notice>,
    /// With the time at which it goes.
    news: Option<(String, Instant)>,
}

impl Notices {
    pub fn done(&mut self, text: impl ToString) {
        self.news = Some((form::capitalised(&text.to_string()), Instant::now() + NEWS_LASTS));
    }

    pub fn warn(&mut self, text: impl ToString) {
        self.add(text.to_string(), theme::WARNING, None);
    }

    pub fn fail(&mut self, text: impl ToString) {
        self.add(text.to_string(), theme::ERROR, None);
    }

    /// A warning with a button.
    pub fn offer(&mut self, text: impl ToString, button: &'static str, action: Action) {
        self.add(text.to_string(), theme::WARNING, Some((button, action)));
    }

    pub fn has_problem(&self) -> bool {
        !self.problems.is_empty()
    }

    pub fn has_failure(&self) -> bool {
        self.problems.iter().any(|notice| notice.color == theme::ERROR)
    }

    /// Says whether there were any problems.
    pub fn clear(&mut self) -> bool {
        std::mem::take(self).has_problem()
    }

    fn add(&mut self, text: String, color: Color32, remedy: Option<(&'static str, Action)>) {
        let text = form::capitalised(&text);
        self.problems.retain(|notice| notice.text != text);
        self.problems.push(Notice { text, color, remedy });
        self.problems.drain(..self.problems.len().saturating_sub(MOST_SHOWN));
    }

    /// The good news, while it lasts. The window wakes when it ends.
    pub fn news(&self, ctx: &Context) -> Option<&str> {
        let (text, until) = self.news.as_ref()?;
        ctx.request_repaint_after(until.checked_duration_since(Instant::now())?);
        Some(text)
    }

    pub fn show_problems(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.problems.retain(|notice| !notice.dismissed(ui, actions));
    }
}

impl Notice {
    fn dismissed(&self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        let text = |ui: &mut Ui| ui.label(RichText::new(&self.text).color(Color32::WHITE));
        let buttons = |ui: &mut Ui| {
            let closed = ui.button("×").accessible_name("Dismiss").clicked();
            let taken = self.remedy.as_ref().filter(|(name, _)| ui.button(*name).clicked());
            actions.extend(taken.map(|(_, action)| action.clone()));
            closed || taken.is_some()
        };
        let row = |ui: &mut Ui| egui::Sides::new().shrink_left().wrap().show(ui, text, buttons).1;
        theme::card().inner_margin(5).stroke((1.0, self.color)).show(ui, row).inner
    }
}
