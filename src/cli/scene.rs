//! The scene that a command works on, which is read once.

use std::time::{Duration, Instant};

use super::{Result, output};
use crate::files;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::ui::FirstScene;

/// The scene of some settings, if it has been read yet, and how long that took.
#[derive(Default)]
pub struct LazyScene(Option<(Scene, Duration)>);

impl LazyScene {
    pub fn get(&mut self, settings: &Settings) -> Result<&Scene> {
        let loaded = std::mem::take(self).take(settings)?;
        Ok(&self.0.insert(loaded).0)
    }

    /// For the window, which opens without waiting for a large model.
    pub fn first(self, settings: &Settings) -> Result<FirstScene> {
        match self.0 {
            Some((scene, _)) => Ok(FirstScene::Read(scene.into())),
            None => Ok(FirstScene::of(settings)?),
        }
    }

    pub fn take(self, settings: &Settings) -> Result<(Scene, Duration)> {
        if let Some(loaded) = self.0 {
            return Ok(loaded);
        }
        let (bar, start) = (output::progress("Loading", 100), Instant::now());
        let scene =
            files::load_scene(settings, &|now| bar.set_position((now.fraction * 100.0) as u64))?;
        Ok((scene, start.elapsed()))
    }
}
