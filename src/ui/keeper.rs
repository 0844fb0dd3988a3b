//! What the window has on disk, and the shader edits that must get there before they are replaced.

use std::path::PathBuf;

use super::gate::Code;
use super::notices::Notices;
use super::pace::Pace;
use super::store::{Remembered, Store};
use crate::files::{self, FileError};
use crate::settings::Settings;

pub struct Keeper {
    /// The window's folder. Without one, nothing is read or written.
    pub store: Option<Store>,
    pub state: Remembered,
    /// The settings that `state` was last brought up to.
    pub kept: Option<Settings>,
    /// The view as it last was while it held typed code.
    pub edits: Option<Settings>,
    pub pace: Pace,
    written: Option<Remembered>,
    /// A folder that cannot be written is reported once.
    has_warned: bool,
}

impl Keeper {
    /// The files that the settings name are the first recent ones.
    pub fn new(settings: &Settings) -> Self {
        let mut keeper = Self {
            store: None,
            state: Remembered::default(),
            kept: None,
            edits: None,
            pace: Pace::default(),
            written: None,
            has_warned: false,
        };
        keeper.list_files_of(settings);
        keeper
    }

    pub fn list_files_of(&mut self, settings: &Settings) {
        for path in settings.shader.file.iter().chain(&settings.model) {
            self.state.opened(path);
        }
    }

    pub fn is_written(&self) -> bool {
        self.written.as_ref() == Some(&self.state)
    }

    pub fn write(&mut self, notices: &mut Notices) {
        if let Some(store) = self.store.as_ref().filter(|_| !self.is_written()) {
            let written = store.write(&self.state);
            self.written = Some(self.state.clone());
            self.or_warn(written, notices);
        }
    }

    pub fn set_edits_aside(&mut self, view: &Settings, notices: &mut Notices) -> Option<PathBuf> {
        let store = self.store.as_ref()?;
        let set_aside =
            |text: String| store.set_aside("shader-edits", Code::of(&view.shader), &text);
        let path = files::kept_text(view, &self.state.own_shaders).and_then(set_aside);
        self.or_warn(path, notices)
    }

    pub fn or_warn<T>(
        &mut self,
        outcome: Result<T, FileError>,
        notices: &mut Notices,
    ) -> Option<T> {
        let warn = |error| {
            if !std::mem::replace(&mut self.has_warned, true) {
                notices.warn(format!("Your work is not being kept for the next run: {error}"));
            }
        };
        outcome.map_err(warn).ok()
    }
}
