//! What a measurement finds, as its JSON has it.

use serde::{Deserialize, Serialize};

use super::findings::Finding;
use super::methods::{Family, Method};
use super::recipes::Goal;
use crate::gpu::Driver;
use crate::render::{Blame, Judged};
use crate::settings::Change;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    #[serde(flatten)]
    pub method: Method,
    pub flip: f64,
    pub psnr: f64,
    /// In slow motion.
    pub flicker: f64,
    pub flicker_fast: f64,
    /// Of one frame; 0 if it was not timed.
    pub ms: f64,
    pub shades: u64,
    pub bytes: u64,
    /// Whether nothing else has both less error and less cost.
    pub unbeaten: bool,
    /// An earlier row with the same settings. Tables leave this one out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
}

impl Score {
    /// Whether it is of the same picture, but for rounding.
    pub(super) fn is_like(&self, other: &Judged) -> bool {
        (self.flip - other.flip).abs() <= 1e-4 * self.flip && (self.psnr - other.psnr).abs() < 1e-3
    }
}

/// What the rows are ranked by, besides their error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cost {
    Time,
    /// Shades and bytes, since a software driver's times say little of a GPU's.
    Counts,
}

/// The best combination that was found. Its name is that of the row which stands for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub goal: Goal,
    #[serde(flatten)]
    pub score: Score,
}

impl Recipe {
    pub fn set_line(&self) -> String {
        Vec::from_iter(self.score.method.set.iter().map(Change::as_flag)).join(" ")
    }
}

/// Shades in a covered pixel at one count, as the camera backs away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub samples: u32,
    /// In multiples of the camera's own distance.
    pub distances: Vec<f64>,
    pub shades_per_pixel: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub version: u32,
    pub driver: Driver,
    pub size: [u32; 2],
    pub truth_samples: u32,
    /// Those of the subject, over which the scores are taken.
    pub scored_pixels: usize,
    pub cost: Cost,
    pub results: Vec<Score>,
    pub recipes: Vec<Recipe>,
    pub findings: Vec<Finding>,
    #[serde(flatten)]
    pub blame: Blame,
    pub shades_by_distance: Vec<Curve>,
    pub summary: Vec<String>,
    /// What was left out or not as asked.
    pub notes: Vec<String>,
}

impl Assessment {
    pub(super) fn new(driver: Driver, size: [u32; 2], cost: Cost) -> Self {
        let (results, recipes, findings, blame, shades_by_distance, summary, notes) =
            Default::default();
        Self {
            version: 1,
            driver,
            size,
            truth_samples: 0,
            scored_pixels: 0,
            cost,
            results,
            recipes,
            findings,
            blame,
            shades_by_distance,
            summary,
            notes,
        }
    }

    pub fn current(&self) -> Option<&Score> {
        self.of(Family::Current).next()
    }

    pub fn of(&self, family: Family) -> impl Iterator<Item = &Score> {
        self.results.iter().filter(move |score| score.method.family == family)
    }

    /// Without those that repeat another.
    pub fn rows(&self) -> impl Iterator<Item = &Score> + Clone {
        self.results.iter().filter(|score| score.same_as.is_none())
    }

    /// Its shades, in multiples of the fewest that any row has.
    pub fn relative_shades(&self, score: &Score) -> f64 {
        let fewest = self.results.iter().map(|score| score.shades).min().unwrap_or(0);
        score.shades as f64 / fewest.max(1) as f64
    }

    pub fn is_timed(&self) -> bool {
        self.results.iter().any(|score| score.ms > 0.0)
    }

    pub(super) fn add(&mut self, score: Score) {
        self.results.push(score);
        self.mark_unbeaten();
    }

    /// The least time holds, since other work on the machine can only add to one. It holds for every
    /// row of the same settings.
    pub(super) fn retime(&mut self, row: usize, ms: f64) {
        let set = self.results[row].method.set.clone();
        let recipes = self.recipes.iter_mut().map(|recipe| &mut recipe.score);
        for score in self.results.iter_mut().chain(recipes).filter(|score| score.method.set == set)
        {
            score.ms = score.ms.min(ms);
        }
        self.mark_unbeaten();
    }

    fn mark_unbeaten(&mut self) {
        let point = |score: &Score| match self.cost {
            Cost::Time => [score.flip, score.ms, 0.0],
            Cost::Counts => [score.flip, score.shades as f64, score.bytes as f64],
        };
        let points: Vec<_> = self.results.iter().map(point).collect();
        let recipes = self.recipes.iter_mut().map(|recipe| &mut recipe.score);
        for score in self.results.iter_mut().chain(recipes) {
            let own = point(score);
            let beats =
                |other: &[f64; 3]| *other != own && other.iter().zip(own).all(|(a, b)| *a <= b);
            score.unbeaten = !points.iter().any(beats);
        }
    }
}
