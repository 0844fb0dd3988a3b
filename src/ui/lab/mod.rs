//! From the user's settings to a picture: drawn only when they change, and never lost to a failure.

mod drawing;
mod fitting;
mod scenes;
mod state;

pub use fitting::{adapt, check, nearest_count};
pub use state::{Lab, Studio};
