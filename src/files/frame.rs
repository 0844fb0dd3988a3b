//! A captured frame as an input.

use std::path::Path;
use std::sync::Arc;

use super::{FileError, Result};
use crate::capture::{self, Capture};
use crate::scene::Scene;
use crate::settings::Settings;

pub const FRAME_EXTENSION: &str = "frame";

/// The one frame that is built in, and is named as a scene is. `examples/sparkles.rs` drew it.
pub(super) const SHIPPED: &str = "sparkles";
pub(super) const ABOUT_SHIPPED: &str =
    "A frame captured from a small program with a bug, to diagnose";

pub fn names_a_frame(settings: &Settings) -> bool {
    match &settings.model {
        Some(path) => {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(FRAME_EXTENSION))
        }
        None => settings.scene == SHIPPED,
    }
}

pub(super) fn load(path: &Path) -> Result<Scene> {
    let capture = capture::open(path).map_err(|error| FileError(error.0))?;
    crate::inputs::record(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Scene { files: vec![path.to_owned()], ..scene_of(&name, capture) })
}

pub(super) fn shipped() -> Scene {
    let capture = Capture::unpack(include_bytes!("../../assets/sparkles.frame"));
    scene_of(SHIPPED, capture.expect("`scripts/shipped-frame` made it"))
}

fn scene_of(name: &str, capture: Capture) -> Scene {
    Scene {
        name: name.into(),
        objects: capture.frame.draw_names(),
        notes: capture.frame.notes.clone(),
        capture: Some(Arc::new(capture)),
        ..Scene::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::tests::{renderer, settings};
    use crate::render::{Detail, differing_pixels};

    #[test]
    fn the_shipped_frame_is_replayed_exactly_and_centroid_takes_its_sparkles_away() {
        let renderer = renderer(shipped());
        let (frame, named) =
            (&renderer.scene().capture.as_ref().unwrap().frame, &renderer.scene().objects);
        assert_eq!(*named, ["sky", "left moon", "right moon", "knot", "tone map"]);
        let example = include_str!("../../examples/sparkles.rs").replace("\r\n", "\n");
        let mut texts = frame.shaders.iter().flat_map(|shader| &shader.sources);
        assert!(texts.all(|text| example.contains(text)), "run scripts/shipped-frame");

        let draw = |changes: &str| {
            let changes = format!("scene=sparkles view=shaded capture.presented=on {changes}");
            renderer.render(&settings([640, 360], 4, &changes), Detail::Counted).unwrap()
        };
        let (faulty, cured) = (draw(""), draw("raster.centroid=on capture.draws='3'"));
        if frame.driver == renderer.gpu().caps().driver.renderer {
            assert_eq!(faulty.stats().unwrap().figure("wrong_pixels"), Some(0));
        }
        let [faulty, cured] = [faulty, cured].map(|frame| frame.pixels().unwrap());
        let white =
            |picture: &[u8]| picture.chunks(4).filter(|pixel| pixel[..3] == [255; 3]).count();
        assert!(white(&faulty) > 50 && white(&cured) == 0, "{} {}", white(&faulty), white(&cured));
        assert!(differing_pixels(&faulty, &cured, 8) < 640 * 360 / 100, "only edges change");
    }
}
