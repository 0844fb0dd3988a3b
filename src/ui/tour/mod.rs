//! The tour: chapters of stops, each a preset with one thing to try.

mod card;
mod stops;
mod work;

pub use card::{chapter_list, control, steps, words};
pub use stops::{Part, settings_at, stop_named, stop_of, stops};
pub use work::{Tour, has_own_figure, is_work, without_words};
