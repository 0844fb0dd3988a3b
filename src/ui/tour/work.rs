//! The user's own work, and telling it from a stop's.

use super::stops::{stop_of, stops};
use crate::settings::{Figure, Settings};
use crate::ui::gate::Code;

#[derive(Default)]
pub struct Tour {
    /// The stop that it is at, while it is on.
    pub at: Option<usize>,
    /// The settings that it found, to go back to when it is left.
    pub before: Option<Settings>,
    /// Whether their shader had not been run, and so must still wait.
    pub held: bool,
}

impl Tour {
    /// At the stop that these settings came from, if any.
    pub fn of(settings: &Settings) -> Self {
        Self { at: stop_of(settings), ..Self::default() }
    }
}

/// Whether these settings hold more than a few clicks would bring back.
pub fn is_work(own: &Settings) -> bool {
    own.model.is_some()
        || Code::of(&own.shader) != Code::of(&Default::default())
        || !own.stencil.strokes.is_empty()
        || own.objects != Default::default()
        || has_own_figure(own)
}

/// Whether they have words, insets, a crop or annotations that are not those of a stop.
pub fn has_own_figure(own: &Settings) -> bool {
    let parts = |figure: &Figure| {
        let Figure { title, caption, crop, annotations, .. } = figure.clone();
        (title, caption, figure.all_insets(), crop, annotations)
    };
    let none = Figure::default();
    let given = stop_of(own).map_or(&none, |at| &stops()[at].figure().figure);
    parts(&own.figure) != parts(given)
}

/// A stop's view, without its words and its fixed size.
pub fn without_words(stop: &Settings) -> Settings {
    let mut settings = stop.clone();
    (settings.figure, settings.size) = Default::default();
    (settings.compare.label_a, settings.compare.label_b) = (None, None);
    settings
}
