//! A captured frame in the window: capturing it, its passes and draws, what if, and its faults.

pub mod draws;
pub mod edit;
pub mod findings;
pub mod launcher;
pub mod passes;
mod program;
pub mod what_if;
