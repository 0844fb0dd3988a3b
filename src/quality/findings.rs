//! Faults of the scene itself, which the verdict names before any recipe, and the limits of its truth.

use serde::{Deserialize, Serialize};

use crate::diagnose::{self, Kind};
use crate::job::Reporter;
use crate::render::{Renderer, Result, Truth};
use crate::settings::{Change, Choice, Settings, Technique};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub text: String,
    /// Its cure.
    pub set: Vec<Change>,
}

impl Finding {
    /// Whether the remedies cannot cure it, so that it must be mended first.
    pub fn is_beyond_remedies(&self) -> bool {
        matches!(self.kind, Kind::ZFighting | Kind::Crack | Kind::NotFinite)
    }
}

/// The worst of each kind that `diagnose` finds.
pub fn find(given: &Settings, renderer: &Renderer) -> Result<Vec<Finding>> {
    let report = diagnose::run(renderer, &renderer.judge().picture(given), &Reporter::silent())?;
    let mut worst: Vec<Finding> = vec![];
    for found in report.findings {
        let (kind, culprits) = (found.kind, found.culprits());
        let mut finding = Finding { kind, text: String::new(), set: found.cure.set };
        let more = match finding.is_beyond_remedies() {
            true => format!("{} No recipe cures that: {}", found.text, found.cure.text),
            false => kind.about().into(),
        };
        finding.text = format!("Found {} in {culprits}. {more}", kind.name());
        if worst.iter().all(|known| known.kind != kind) {
            worst.push(finding);
        }
    }
    Ok(worst)
}

/// Notes on what the scores leave out, for a captured frame or a user's shader.
pub fn limits(given: &Settings, renderer: &Renderer, truth: &Truth) -> Vec<String> {
    let is_captured = renderer.scene().capture.is_some();
    let limits = [
        (
            is_captured,
            "The truth and both motions only shift the scene's pass. The camera, animation, textures and \
             their mipmaps, shadow maps, the HUD and any history of earlier frames stay as captured.",
        ),
        (
            is_captured || given.quality.technique == Technique::Shader,
            "What a shader works out from gl_FragCoord, or draws over the whole screen, is the same in \
             the truth, so its aliasing is not scored.",
        ),
        (
            truth.is_multisampled,
            "Alpha-to-coverage needs samples, so the truth is of multisampled frames, and has their \
             resolve's error in it.",
        ),
    ];
    limits.into_iter().filter(|(holds, _)| *holds).map(|(_, limit)| limit.into()).collect()
}
