//! The shape of the captured frame that is open.

use std::rc::Rc;
use std::sync::Arc;

use crate::capture::Capture;
use crate::capture::flow::Flow;
use crate::capture::frame::{Draw, Frame};
use crate::files;
use crate::scene::Scene;
use crate::settings::{Settings, View};

pub struct Outline {
    capture: Arc<Capture>,
}

impl Outline {
    pub fn of(scene: &Scene) -> Option<Rc<Self>> {
        let capture = scene.capture.clone()?;
        Some(Rc::new(Self { capture }))
    }

    pub fn frame(&self) -> &Frame {
        &self.capture.frame
    }

    pub fn flow(&self) -> &Flow {
        &self.capture.flow
    }

    pub fn draw(&self, index: u32) -> Option<&Draw> {
        (index < self.flow().draw_count()).then(|| self.flow().draw(self.frame(), index))
    }

    /// The one that these settings explain.
    pub fn pass(&self, settings: &Settings) -> usize {
        settings.capture.pass.map_or(self.flow().main_pass, |pass| pass as usize)
    }

    pub fn as_captured(&self, settings: &Settings) -> Option<([u32; 2], u32)> {
        files::as_captured(settings, &self.capture)
    }
}

/// For going to a frame or leaving one. On a frame most settings are changes to it, so none is
/// carried in or out.
pub fn start_over(settings: &mut Settings, outline: Option<&Outline>) {
    let Settings { scene, model, import, disabled_extensions, memory_budget_mib, figure, .. } =
        std::mem::take(settings);
    (settings.scene, settings.model, settings.import) = (scene, model, import);
    (settings.disabled_extensions, settings.memory_budget_mib) =
        (disabled_extensions, memory_budget_mib);
    (settings.figure, settings.view) = (figure, View::Shaded);
    if let Some((_, samples)) = outline.and_then(|outline| outline.as_captured(settings)) {
        settings.samples = samples;
    }
}
