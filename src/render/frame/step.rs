//! A pass that has run, and its part in the frame.

use std::rc::Rc;

use super::geometry::GeometryPass;
use super::subject::Drawing;
use crate::gpu::Pass;
use crate::settings::StencilPattern;

/// What part of the frame a pass belongs to. Benchmarks time a stage at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Geometry,
    /// With its classification and compaction.
    Lighting,
    /// What stands in for stencil export, and the second draw.
    Stencil,
    Transparency,
    Sky,
    Resolve,
    /// Counters, heatmaps and references, which an engine would not run.
    Analysis,
    Display,
}

/// What a pass is to the inspector, which runs it again.
#[derive(Clone)]
pub enum Replay {
    No,
    /// Clears the surfaces: depth to 1, and stencil to this.
    Clear(u8),
    /// Sets the stencil buffer to 1 in this pattern.
    Pattern(StencilPattern),
    /// Lays down depth or stencil for a later pass.
    Prepass(Rc<GeometryPass>),
    /// Draws solids. The inspector lists their fragments.
    Solid(Rc<GeometryPass>),
    /// Draws glass. The inspector lists its fragments, which hide nothing behind them.
    Glass(Rc<GeometryPass>),
    /// Clears or copies in a way that the CPU reference is not told.
    SetUp,
    /// Draws a subject that is not a scene.
    Other(Role, Rc<dyn Drawing>),
}

/// What a step's fragments do to the samples that they write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Lays down depth for a later step. The inspector does not list these fragments.
    Prepass,
    /// The fragment replaces the sample's colour, and becomes its owner.
    Solid,
    /// The fragment becomes the sample's owner, but is blended with the earlier colour.
    Blended,
    /// The fragment is blended over the sample, whose owner stays the same.
    Glass,
    /// The fragment writes no colour.
    Unseen,
}

#[derive(Clone)]
pub struct Step {
    pub pass: Pass,
    pub stage: Stage,
    pub replay: Replay,
}

impl Step {
    pub fn drawing(&self) -> Option<(Role, &dyn Drawing)> {
        let blends = self.pass.state.target(0).blend.is_some_and(|blend| blend.keeps_earlier());
        Some(match &self.replay {
            Replay::Prepass(own) => (Role::Prepass, &**own),
            Replay::Solid(own) => (if blends { Role::Blended } else { Role::Solid }, &**own),
            Replay::Glass(own) => (Role::Glass, &**own),
            Replay::Other(role, own) => (*role, &**own),
            Replay::No | Replay::Clear(_) | Replay::Pattern(_) | Replay::SetUp => return None,
        })
    }
}
