//! A captured frame as an input.

use std::path::Path;
use std::sync::Arc;

use super::{FileError, Result};
use crate::capture::flow::Flow;
use crate::capture::{self, Capture};
use crate::scene::Scene;
use crate::settings::Settings;

pub(super) const FRAME_EXTENSION: &str = "frame";

pub fn names_a_frame(settings: &Settings) -> bool {
    let ending = settings.model.as_deref().and_then(Path::extension);
    ending.is_some_and(|ending| ending.eq_ignore_ascii_case(FRAME_EXTENSION))
}

pub(super) fn load(path: &Path) -> Result<Scene> {
    let capture = capture::open(path).map_err(|error| FileError(error.0))?;
    crate::inputs::record(path);
    Ok(Scene {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        objects: capture.frame.draw_names(),
        notes: capture.frame.notes.clone(),
        files: vec![path.to_owned()],
        capture: Some(Arc::new(capture)),
        ..Scene::default()
    })
}

/// The size and the count that the program gave the picture which these settings show. Nothing, if
/// it has no such pass.
pub fn as_captured(
    settings: &Settings,
    Capture { frame, .. }: &Capture,
) -> Option<([u32; 2], u32)> {
    let index =
        settings.capture.pass.map_or_else(|| Flow::of(frame).main_pass, |pass| pass as usize);
    let pass = frame.passes.get(index)?;
    let presented = frame.presented.filter(|_| settings.capture.presented);
    let size =
        presented.map_or(frame.size_of(pass), |slice| frame.image_of(&slice).size_at(slice.level));
    Some((size, frame.samples_of(pass)))
}
