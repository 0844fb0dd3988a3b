//! From settings and a scene to a [`Frame`]. Imports go from `views` to `filtered` to `stages` to `frame` to
//! `scene`, and never back.

mod captured;
mod error;
mod filtered;
mod frame;
mod idle;
mod plan;
mod reads;
mod scene;
mod stages;
#[cfg(test)]
pub mod tests;
mod views;

pub use captured::Fidelity;
pub use error::{RenderError, Result};
pub use frame::palette::{distinct, step as ramp_step};
pub use frame::{
    CornerValues, DepthOrder, Detail, Drawing, Dump, Frame, GeometryPass, Legend, LegendEntry,
    Origin, RasterRules, Replay, Role, Stage, Stats, Step, Subject, Unknown, differing_pixels,
    side_planes,
};
pub use idle::{Idle, idle};
pub use plan::{Feature, Plan, count_refusal, snap_position};
pub use reads::{Effect, Reads};
pub use scene::{LoadedScene, cutoff, is_trilinear};
pub use views::quality::{
    Blame, CAUSES, Culprit, Flicker, Judge, Judged, Kept, Motion, Scorer, Truth,
};
pub use views::{
    Binding, BindingKind, EXAMPLES, Entry, Exact, Node, OutputValues, ShaderReport, entries_at,
    nodes_at, outputs_at, reads, remarks, stage_name, view_refusal,
};

use std::rc::Rc;

use glam::Vec2;

use crate::gpu::{Caps, Gpu};
use crate::scene::Scene;
use crate::settings::{Settings, View};
use frame::{Memory, Recorder, Stock};
use scene::GpuScene;

/// What these settings come to on this driver, or why they are refused. It makes no GL call.
pub fn plan(settings: &Settings, caps: &Caps) -> Result<Plan> {
    Plan::new(settings, caps, views::footprint(settings))
}

pub struct Renderer(Stock);

impl Renderer {
    pub fn new(gpu: Rc<Gpu>, scene: Scene) -> Result<Self> {
        Self::of(gpu, &scene.into())
    }

    pub fn of(gpu: Rc<Gpu>, scene: &LoadedScene) -> Result<Self> {
        let scene = Rc::new(GpuScene::upload(&gpu, scene)?);
        Ok(Self(Stock {
            gpu,
            scene,
            memory: Memory::default(),
            lasting: Memory::default(),
            draw_view: views::draw,
        }))
    }

    pub fn has(&self, loaded: &LoadedScene) -> bool {
        std::ptr::eq(self.scene(), &*loaded.scene)
    }

    /// Its scene, for a window that draws with this renderer and no other.
    pub fn loaded(&self) -> LoadedScene {
        LoadedScene { scene: self.0.scene.scene.clone(), images: [].into() }
    }

    pub fn scene(&self) -> &Scene {
        &self.0.scene.scene
    }

    /// The scene at the settings' time, or at rest if they cannot be drawn.
    pub fn posed(&self, settings: &Settings) -> Rc<GpuScene> {
        self.0.scene.at(self.gpu(), settings).unwrap_or_else(|_| self.0.scene.clone())
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        &self.0.gpu
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { stock: &self.0, plan }
    }

    /// For a captured frame: how one pass, or with none the whole chain, is replayed.
    pub fn fidelity(&self, settings: &Settings, pass: Option<usize>) -> Result<Fidelity> {
        let plan = plan(settings, self.gpu().caps())?;
        self.gpu().age_targets();
        captured::fidelity(&Recorder::new(&self.0, settings, plan, Detail::Bare, Vec2::ZERO), pass)
    }

    /// For a captured frame: what its program left in a pass, as RGB, if the file has that.
    pub fn stored_picture(&self, pass: usize, size: [u32; 2]) -> Result<Option<Vec<u8>>> {
        let settings = Settings { size: Some(size), samples: 1, ..Settings::default() };
        let plan = plan(&settings, self.gpu().caps())?;
        captured::stored_picture(
            &mut Recorder::new(&self.0, &settings, plan, Detail::Bare, Vec2::ZERO),
            pass,
        )
    }

    /// Draws this renderer's scene, whichever one `settings` names.
    pub fn render(&self, settings: &Settings, detail: Detail) -> Result<Frame> {
        self.record(settings, detail, false)
    }

    /// For a frame whose samples will all be read: it has no counters in its shaders, and keeps each
    /// sample's owner unless it is bare. Only for the shaded view and the shader view.
    pub fn render_for_reading(&self, settings: &Settings, detail: Detail) -> Result<Frame> {
        self.record(settings, detail, true)
    }

    fn record(&self, settings: &Settings, detail: Detail, for_reading: bool) -> Result<Frame> {
        let mut plan = plan(settings, self.gpu().caps())?;
        plan.notes.extend(settings.objects.notes(&self.scene().objects));
        views::quality::show_objects(&self.0, &settings.objects);
        self.0.scene.at(self.gpu(), settings)?;
        self.gpu().age_targets();
        let mut frame = Recorder::new(&self.0, settings, plan, detail, Vec2::ZERO);
        frame.skips_tallies = for_reading;
        frame.keeps_owners = for_reading && detail > Detail::Bare && settings.view == View::Shaded;
        let drawn = filtered::draw(&mut frame);
        // Checked first, so that no error is left over for the next frame to find.
        self.gpu().check()?;
        let frame = stages::present::finish(frame, drawn?)?;
        self.gpu().check()?;
        Ok(frame)
    }
}
