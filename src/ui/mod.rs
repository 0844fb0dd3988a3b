//! The window: an event loop, and panels that edit the settings and show what they draw.
//!
//! [`app`] lays the panels out. None of them draws a frame: [`lab`] does that when the settings
//! have changed. Whatever else a panel or a key wants, it asks for as an [`action::Action`].

mod action;
mod app;
mod brush;
mod dialogs;
mod dots;
mod driver;
mod easel;
mod editor;
mod events;
mod export;
mod form;
mod frame;
mod gate;
mod highlight;
mod inspector;
mod keeper;
mod lab;
mod loading;
mod manual;
mod measure;
mod menu_bar;
mod names;
mod notices;
mod orbit;
mod pace;
mod panels;
mod passes;
mod picture;
mod progress;
mod quality;
mod readouts;
mod room;
mod screenshot;
mod shader_files;
mod shortcuts;
mod slides;
mod status_bar;
mod store;
#[cfg(test)]
mod tests;
mod theme;
mod tool_bar;
mod tour;
mod undo;
mod viewport;
mod watch;
mod welcome;

pub use app::locate::GivenFiles;
pub use app::remember::Opening;
pub use events::{Start, run};
pub use loading::FirstScene;
pub use screenshot::screenshot;
pub use tour::stop_named;
