//! What a worker is asked, and what it answers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::probes::{self, Givens, Probe};
use super::report::{Case, DriverReport};
use super::reproducer::Hints;

/// What to check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckJob {
    pub gpu: Option<usize>,
    pub disabled_extensions: Vec<String>,
    /// Only probes whose id starts with one of these; all, if there is none.
    pub only: Vec<String>,
    /// Only the probe with this id, which gets a reproducer whatever its status.
    pub reproduce: Option<String>,
    /// The range of the selected probes that this worker runs; `None` for all of them.
    pub share: Option<Range<usize>>,
    /// Stand-ins for a driver that crashes, or hangs, in the probe with this id.
    pub crash_in: Option<String>,
    pub hang_in: Option<String>,
}

impl CheckJob {
    pub fn selects(&self, id: &str) -> bool {
        match &self.reproduce {
            Some(wanted) => id == wanted,
            None => self.only.is_empty() || self.only.iter().any(|start| id.starts_with(start)),
        }
    }

    pub(super) fn probes(&self) -> Vec<Probe> {
        let share = self.share.clone().unwrap_or(0..usize::MAX);
        let selected = probes::all().into_iter().filter(|probe| self.selects(&probe.id));
        selected.take(share.end).skip(share.start).collect()
    }
}

/// One line of a worker's output.
#[derive(Debug, Serialize, Deserialize)]
pub enum WorkerLine {
    /// No context could be made, or it was lost during a probe.
    NoContext(String),
    NoSuchGpu(String),
    Facts(Box<DriverReport>),
    /// The current probe begins at a count. This is enough to write its script again.
    Begins(Givens),
    /// The worker is about to run an instruction. This restarts the supervisor's timeout.
    Alive,
    Case(Box<Case>, Hints),
    /// The current probe is over; if it could not run, why.
    Done(Option<String>),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum CheckError {
    #[error("{0}")]
    Driver(String),
    #[error("{0}")]
    NoSuchGpu(String),
    #[error("the check was cancelled")]
    Cancelled,
}
