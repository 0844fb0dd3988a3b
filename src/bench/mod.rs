//! Measurements: the rows of `bench`, and the figures that panels ask for.
//!
//! Times are by the wall clock around `glFinish`, of passes without counters. Counts and errors
//! come from other frames, drawn beforehand.

mod alpha;
mod captured;
mod frames;
mod lighting;
mod report;
mod resolve;
mod stencil;
#[cfg(test)]
mod tests;
mod timer;
mod views;

pub use alpha::{AlphaStep, alpha_ramp};
pub use frames::{memory, view_costs};
pub use lighting::tradeoffs;
pub use report::{BenchReport, Row, cells};
pub use resolve::resolve_errors;
pub use stencil::{early_stencil, stencil_methods};
pub use timer::Effort;

use std::rc::Rc;

use crate::gpu::Gpu;
use crate::render::{Renderer, Result};
use crate::scene::{Scene, builtin};
use crate::settings::{Settings, choice};

choice! {
    Group {
        Lighting = "lighting": "Every way of lighting a G-buffer, with every edge test, once it is drawn.",
        Frame = "frame": "Whole frames: forward, deferred and visibility, against a deferred frame with no MSAA.",
        Resolve = "resolve": "Each resolve's time, and its error against the ground truth.",
        Stencil = "stencil": "256 IDs from a texture, by export, by bit planes and by a draw for each.",
        EarlyStencil = "early-stencil": "A costly draw that the stencil test rejects, with a fixed and an exported reference.",
        Transparency = "transparency": "The four ways of blending glass.",
        Visibility = "visibility": "The visibility buffer's two passes.",
        Inspector = "inspector": "Pinning a pixel, beside an ordinary frame.",
        Replay = "replay": "A captured frame: its explained pass drawn again, all of it up to the presented picture, and pinning a pixel. The file does not hold the program's own frame time: measure that in the program, with vsync off.",
        Dense = "dense": "Lighting on a dense mesh, where most pixels are edges.",
        Memory = "memory": "Whole deferred frames with each kind of G-buffer, at every count.",
        Scaling = "scaling": "Lighting with ten times the pixels, and ten times the lights.",
    }
}

impl Group {
    /// Whether the group runs by default. The others take long or do not suit the scene.
    pub fn is_usual(self, scene: &Scene) -> bool {
        (self == Self::Replay) == scene.capture.is_some()
            && !matches!(self, Self::Dense | Self::Memory | Self::Scaling)
    }
}

/// The headline case: 64 lights on spheres that fill the frame, 8 to 10% of it with edges.
pub fn default_settings() -> Settings {
    Settings { scene: "spheres".into(), lights: 64, ..Settings::default() }
}

/// Runs a group on `renderer`'s scene or, where the group needs a scene of its own, on that.
pub fn run(
    group: Group,
    renderer: &Renderer,
    settings: &Settings,
    effort: &Effort,
) -> Result<Vec<Row>> {
    let gpu = renderer.gpu();
    // Scenes that are about something else keep their own few lights.
    let plain = Settings { lights: Settings::default().lights, ..settings.clone() };
    let users_own = settings.model.is_some() || settings.scene != default_settings().scene;
    let on = |name, measure: &dyn Fn(&Renderer) -> Result<Vec<Row>>| match users_own {
        true => measure(renderer),
        false => measure(&built_in(gpu, name)?),
    };
    match group {
        Group::Lighting => tradeoffs(renderer, settings, effort),
        Group::Frame => view_costs(renderer, settings, effort),
        Group::Memory => memory(renderer, settings, effort),
        Group::Visibility => views::visibility(renderer, settings, effort),
        Group::Scaling => lighting::scaling(renderer, settings, effort),
        Group::Dense => lighting::dense(&built_in(gpu, "dense")?, settings, effort),
        Group::Resolve => on("bright", &|renderer| resolve_errors(renderer, &plain, effort)),
        Group::Transparency => {
            on("glass", &|renderer| views::transparency(renderer, &plain, effort))
        }
        Group::Inspector => on("showcase", &|renderer| views::inspector(renderer, &plain, effort)),
        Group::Replay => captured::replay(renderer, &plain, effort),
        Group::Stencil => stencil::all_ids(gpu, settings, effort),
        Group::EarlyStencil => early_stencil(renderer, settings, effort),
    }
}

fn built_in(gpu: &Rc<Gpu>, name: &str) -> Result<Renderer> {
    Renderer::new(gpu.clone(), builtin::build(name).expect("a built-in scene's name"))
}
