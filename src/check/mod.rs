//! What a driver really does: probes that each draw a tiny case and hold it against the
//! specification, and the report of them.
//!
//! Probes run in a worker, which is this program started again, so that a driver's crash or hang
//! costs one probe. [`run`] starts workers and makes no GL call itself.

mod changes;
mod collect;
mod lab;
mod markdown;
mod probes;
mod report;
mod supervisor;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod worker;

pub use probes::ids;
pub use report::{Count, Report, Requirement, Status};
pub use supervisor::{CheckError, DEFAULT_TIMEOUT, Progress, gpus, run};
pub use tables::{Cell, Table};
#[cfg(test)]
pub use tests::run_in_process;
pub use worker::{Job, serve};
