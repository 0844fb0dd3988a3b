//! Which anti-aliasing a scene needs, and why it still shimmers: every method that the driver can
//! run, scored against the truth, and the best combinations. It is one job, for the command, the
//! window and figures alike.

mod findings;
mod measure;
mod methods;
mod recipes;
mod report;
mod summary;
#[cfg(test)]
mod tests;
mod text;

pub use measure::{Partial, Plate, Scope, measure};
pub use methods::Family;
pub use report::{Assessment, Cost, Score};
pub use text::{culprit_table, markdown, score_table, text};
