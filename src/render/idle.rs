//! The settings that a user gave, and that leave the picture as it is.

use super::reads::Effect;
use super::views::reads;
use crate::gpu::Caps;
use crate::scene::Scene;
use crate::settings::{Change, Key, Settings};

#[derive(Clone, Debug, PartialEq)]
pub struct Idle {
    pub key: Key,
    /// Whether it has no effect on the counts and buffers either.
    pub ignored: bool,
    pub note: String,
}

/// The keys, among `given` and those that side B of a comparison sets, that change none of
/// `pictures`. Those are the frames of a sweep, or a single picture.
pub fn idle(pictures: &[Settings], given: &[Key], caps: &Caps, scene: &Scene) -> Vec<Idle> {
    let pairs: Vec<_> = pictures.iter().map(|a| (a, a.side_b().ok().flatten())).collect();
    let sides = pairs.iter().flat_map(|(a, b)| [*a].into_iter().chain(b));
    let all: Vec<_> = sides.map(|side| reads(side, caps, scene)).collect();
    let mut found: Vec<Idle> = vec![];
    let mut add = |key: Key, effect: Option<Effect>, prefix: &str| {
        let note = effect.as_ref().and_then(|effect| effect.note(key));
        if let Some(note) = note.filter(|_| found.iter().all(|idle| idle.key != key)) {
            let ignored = matches!(effect, Some(Effect::Nothing(_)));
            found.push(Idle { key, ignored, note: format!("{prefix}{note}") });
        }
    };
    let compared: Vec<_> = pairs.iter().filter_map(|(a, b)| Some((*a, b.as_ref()?))).collect();
    let changes = compared.first().into_iter().flat_map(|(a, _)| &a.compare.b);
    for (key, text) in changes.flat_map(Change::parts) {
        let effects = compared.iter().map(|&(a, b)| {
            let mut changed = a.clone();
            match reads(b, caps, scene).effect(key) {
                _ if changed.set(key, text).is_ok() && changed == *a => {
                    Effect::Nothing("side A has the same value".into())
                }
                // Only side A's counts and buffers are given out.
                Effect::Data(why) => Effect::Nothing(why),
                effect => effect,
            }
        });
        add(key, effects.min(), "On side B, ");
    }
    for &key in given {
        add(key, all.iter().map(|reads| reads.effect(key)).min(), "");
    }
    found
}
