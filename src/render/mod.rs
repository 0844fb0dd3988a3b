//! From settings and a scene to a [`Frame`]. Each view is a module with one `draw` function,
//! which adds its passes to a [`Build`](build::Build).

mod build;
mod coverage;
mod deferred;
mod display;
mod forward;
mod frame;
mod geometry;
mod heatmaps;
mod lighting;
mod palette;
mod plan;
mod resolve;
mod stats;
mod stencil;
mod surfaces;
#[cfg(test)]
pub mod tests;
mod textures;
mod transparency;
mod user_shader;
mod visibility;

pub use display::{Legend, LegendEntry};
pub use frame::{Dump, Frame, Replay, Stage, Step, differing_pixels};
pub use geometry::{Draws, GpuScene, Item};
pub use palette::{distinct, step as ramp_step};
pub use plan::{Feature, Plan, Support, count_refusal, plan, snap_position};
pub use stats::Stats;
pub use transparency::Node;
pub use user_shader::EXAMPLES;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Mat4, Vec2};

use crate::gpu::{Gpu, GpuError};
use crate::scene::Scene;
use crate::settings::{Settings, View};
use build::Build;

#[derive(Clone, Debug, thiserror::Error)]
pub enum RenderError {
    /// Settings that this driver, or the memory budget, cannot meet.
    #[error("{0}")]
    Refused(String),
    /// What is wrong with the user's shader, by their own line numbers.
    #[error("{0}")]
    Shader(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

pub type Result<T, E = RenderError> = std::result::Result<T, E>;

/// How much a frame keeps besides its picture, which is the same for all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// No counters, unless the picture shows them: for timing, and for a moving camera.
    Bare,
    /// The counts in [`Stats`].
    Counted,
    /// Each sample's colour as well, which the inspector needs.
    Samples,
}

pub struct Renderer {
    gpu: Rc<Gpu>,
    scene: Rc<GpuScene>,
    id_mask: RefCell<Option<stencil::IdMask>>,
    /// How many transparency nodes the last frame needed, as a guess at the next one's.
    nodes_needed: Cell<u32>,
}

impl Renderer {
    pub fn new(gpu: Rc<Gpu>, scene: Scene) -> Result<Self> {
        let scene = Rc::new(GpuScene::upload(&gpu, scene)?);
        Ok(Self { gpu, scene, id_mask: RefCell::default(), nodes_needed: Cell::new(0) })
    }

    /// On an error, the old scene stays.
    pub fn set_scene(&mut self, scene: Scene) -> Result<()> {
        *self = Self::new(self.gpu.clone(), scene)?;
        Ok(())
    }

    pub fn scene(&self) -> &Scene {
        &self.scene.scene
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        &self.gpu
    }

    /// Draws this renderer's scene, whichever one `settings` names.
    pub fn render(&self, settings: &Settings, detail: Detail) -> Result<Frame> {
        self.render_shifted(settings, detail, Vec2::ZERO)
    }

    /// With the picture moved by a fraction of a pixel, for supersampling.
    pub fn render_shifted(
        &self,
        settings: &Settings,
        detail: Detail,
        shift: Vec2,
    ) -> Result<Frame> {
        let plan = plan(settings, self.gpu.caps())?;
        let size = glam::UVec2::from(plan.size).as_vec2();
        let mut camera = self.scene.camera(settings, size.x / size.y);
        camera.projection =
            Mat4::from_translation((2.0 * shift / size).extend(0.0)) * camera.projection;

        self.gpu.age_targets();
        let mut build = Build::new(self, settings, plan, camera, detail);
        let drawn = match settings.view {
            View::Shaded => forward::draw(&mut build),
            View::Coverage => coverage::draw(&mut build),
            View::Deferred => deferred::draw(&mut build),
            View::Stencil => stencil::draw(&mut build),
            View::Transparency => transparency::draw(&mut build),
            View::Visibility => visibility::draw(&mut build),
            View::Shader => user_shader::draw(&mut build),
        };
        // Checked first, so that no error is left over for the next frame to find.
        self.gpu.check()?;
        let frame = build.finish(drawn?)?;
        self.gpu.check()?;
        Ok(frame)
    }
}
