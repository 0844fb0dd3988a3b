//! The search for the best combination of remedies, at the present count and without shading every
//! sample.
//!
//! Some remedies help only together, so it starts with all of them on, and then tries each setting's
//! other values in turn.

use serde::{Deserialize, Serialize};

use super::methods::{self, FILTERS, Family, Method, Remedy};
use crate::render::{Renderer, Result};
use crate::settings::{Settings, ShadingRate};

/// The share of the error or the flicker that a change must remove to earn its place.
pub const WORTHWHILE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    Error,
    /// In slow motion.
    Flicker,
}

impl Goal {
    /// Its recipe's row, unless another row is the same.
    fn row(self) -> &'static str {
        if self == Self::Error { "combined" } else { "calmest" }
    }
}

/// FLIP and flicker, in the order of [`Goal`]; `None` if the settings are refused. For the goal of
/// error, flicker may be given as infinite.
pub type Measure<'a> = &'a mut dyn FnMut(&Settings, Goal) -> Result<Option<[f64; 2]>>;

struct Trial {
    remedies: Vec<Remedy>,
    settings: Settings,
    figures: [f64; 2],
    /// Its FLIP over that of no remedy, and at least 1.
    added_error: f64,
}

impl Trial {
    fn badness(&self, goal: Goal) -> f64 {
        // Any blur is calm, so each 4% of error that is added must remove 1% of the flicker.
        let blur = if goal == Goal::Flicker { self.added_error.powf(0.25) } else { 1.0 };
        self.figures[goal as usize] * blur * (1.0 + WORTHWHILE).powi(self.remedies.len() as i32)
    }
}

struct Search<'a> {
    renderer: &'a Renderer,
    base: Settings,
    measure: Measure<'a>,
    /// The first has no remedy.
    trials: Vec<Trial>,
}

impl Search<'_> {
    fn with<'r>(&self, remedies: impl IntoIterator<Item = &'r Remedy>) -> Settings {
        let mut settings = self.base.clone();
        remedies.into_iter().for_each(|remedy| (remedy.apply)(&mut settings));
        settings
    }

    /// Measures a combination, once. Remedies that have no effect beside the others are dropped first.
    fn trial(&mut self, goal: Goal, mut remedies: Vec<Remedy>) -> Result<&Trial> {
        let all = self.with(&remedies);
        remedies.retain(|remedy| methods::matters(remedy.key, &all, self.renderer));
        let settings = self.with(&remedies);
        let known = self.trials.iter().position(|trial| trial.settings == settings);
        if known.is_none() {
            let figures = (self.measure)(&settings, goal)?.unwrap_or([f64::INFINITY; 2]);
            let plain = self.trials.first().map_or(figures, |plain| plain.figures);
            let added_error = (figures[0] / plain[0].max(f64::MIN_POSITIVE)).max(1.0);
            self.trials.push(Trial { remedies, settings, figures, added_error });
        }
        Ok(&self.trials[known.unwrap_or(self.trials.len() - 1)])
    }

    /// For each key, the remedies that could change the picture.
    fn choices(&mut self) -> Result<Vec<Vec<Remedy>>> {
        let filters = if self.base.samples == 1 { FILTERS } else { &[] };
        let (plain, all) = (
            self.trial(Goal::Flicker, vec![])?.figures,
            self.with(methods::remedies(self.renderer)),
        );
        let mut useful = vec![];
        for remedy in methods::remedies(self.renderer).chain(filters) {
            let alone = self.trial(Goal::Flicker, vec![*remedy])?;
            let (waits, acts) = (alone.remedies.is_empty(), alone.figures != plain);
            let is_new = self.with([remedy]) != self.base;
            if acts || waits && is_new && methods::matters(remedy.key, &all, self.renderer) {
                useful.push(*remedy);
            }
        }
        Ok(useful.chunk_by(|a, b| a.key == b.key).map(<[_]>::to_vec).collect())
    }

    /// Tries each combination, and gives the index of the best; the first, if several tie.
    fn best(&mut self, goal: Goal, tries: impl Iterator<Item = Vec<Remedy>>) -> Result<usize> {
        let scores = tries.map(|remedies| Ok(self.trial(goal, remedies)?.badness(goal)));
        let scores = scores.collect::<Result<Vec<_>>>()?;
        Ok((0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0))
    }

    fn descend(&mut self, goal: Goal, choices: &[Vec<Remedy>]) -> Result<()> {
        let mut chosen = vec![];
        for options in choices {
            chosen.push(Some(options[self.best(goal, options.iter().map(|&one| vec![one]))?]));
        }
        // From the last, since anisotropy does nothing until trilinear filtering, before it, is on.
        for (key, options) in choices.iter().enumerate().rev() {
            let values: Vec<_> =
                [None].into_iter().chain(options.iter().copied().map(Some)).collect();
            let tries = values.iter().map(|&value| {
                chosen[key] = value;
                chosen.iter().flatten().copied().collect()
            });
            chosen[key] = values[self.best(goal, tries)?];
        }
        Ok(())
    }
}

/// The best that was found for each goal.
pub fn find(
    given: &Settings,
    renderer: &Renderer,
    measure: Measure,
) -> Result<[(Goal, Method); 2]> {
    const GOALS: [Goal; 2] = [Goal::Error, Goal::Flicker];
    let mut base = given.clone();
    if base.samples > 1 {
        methods::shade(&mut base, ShadingRate::PerPixel, renderer);
    }
    let mut search = Search { renderer, base, measure, trials: vec![] };
    let choices = search.choices()?;
    // Flicker first, since its trials have both figures, and so serve the other goal too.
    GOALS.into_iter().rev().try_for_each(|goal| search.descend(goal, &choices))?;
    Ok(GOALS.map(|goal| {
        let best = search.trials.iter().min_by(|a, b| a.badness(goal).total_cmp(&b.badness(goal)));
        let best = best.expect("the plain settings are tried");
        let names: Vec<_> = best.remedies.iter().map(|remedy| remedy.name).collect();
        let about = if names.is_empty() { "no remedy".into() } else { names.join(" + ") };
        let what = (goal.row(), about.as_str(), Family::Remedy);
        (goal, Method::new(what, given, |settings| settings.clone_from(&best.settings)))
    }))
}
