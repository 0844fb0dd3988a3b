//! What a run tells the writer of its reproducer.

use serde::{Deserialize, Serialize};

use crate::check::script::FrameValue;

/// Instructions are named by their places in the script.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hints {
    /// The judgements that went wrong in the control too.
    pub excused: Vec<usize>,
    /// For a judgement of a frame, the predictions that were wrong.
    pub mispredicted: Vec<(usize, Vec<usize>)>,
}

impl Hints {
    /// The predictions to print, since a frame has too many: the first few that were wrong, and a
    /// random few of the rest that expect something to be drawn.
    pub fn choose(&self, instruction: usize, all: &[FrameValue]) -> Vec<FrameValue> {
        const WRONG: usize = 8;
        const OTHERS: usize = 16;
        let wrong = self.mispredicted.iter().filter(|(at, _)| *at == instruction);
        let mut chosen: Vec<_> = wrong.flat_map(|(_, wrong)| wrong).copied().take(WRONG).collect();
        let blank = all.first().map(|first| (first.low, first.high));
        let mut others: Vec<_> = (0..all.len())
            .filter(|&n| all[n].high > 0 && Some((all[n].low, all[n].high)) != blank)
            .filter(|n| !chosen.contains(n))
            .collect();
        fastrand::Rng::with_seed(0).shuffle(&mut others);
        others.truncate(OTHERS);
        others.sort();
        chosen.extend(others);
        if chosen.is_empty() {
            chosen.push(0);
        }
        chosen.into_iter().map(|n| all[n]).collect()
    }
}
