//! The transparency view: glass over a forward-shaded scene, blended four ways.

mod listing;
mod lists;

pub use listing::Node;
pub use lists::Lists;

use std::rc::Rc;

use super::build::{Build, Colors, Drawn, SHADES, Tally};
use super::display::{Heat, Show};
use super::forward::{self, BEHIND_OPAQUE};
use super::surfaces::Surfaces;
use super::{Draws, Replay, Result, Stage, heatmaps};
use crate::gpu::{Blend, Clear, Format, Pass, State, Targets, Texture};
use crate::settings::{Oit, TransparencyShow};

pub const LAYERS: Tally =
    Tally { uniform: "uLayers", key: "glass_fragments", label: "Transparent fragments" };

/// The scene's glass, and what it is laid over.
struct Glass {
    draws: Rc<Draws>,
    opaque: Texture,
    surfaces: Surfaces,
}

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let (own, scene) = (&build.settings.transparency, build.scene);
    if own.show == TransparencyShow::Layers {
        build.insist_on_counts();
    }
    if !scene.has_glass() {
        build.note("This scene has no blended material. The built-in scene `glass` has.");
    }
    let (surfaces, opaque) = forward::opaque(build, false)?;
    let draws =
        scene.draws(build.gpu, scene.items().filter(|item| scene.is_glass(item)).collect())?;
    let glass = Glass { draws, opaque, surfaces };

    // First, because unsorted blending paints over the opaque colour.
    let wants_reference = own.show == TransparencyShow::Difference;
    let reference = wants_reference
        .then(|| build.aside(|build| glass.by(build, Oit::PerSampleList)))
        .transpose()?;
    let colors = glass.by(build, own.method)?;
    let show = match (reference, &build.lists) {
        (Some(reference), _) => {
            let values = build.difference(&colors.resolved, &reference.resolved)?;
            Show::Heat(heatmaps::of_difference("Difference from per-sample lists", &values))
        }
        _ if own.show == TransparencyShow::Layers => {
            Show::Heat(Heat::of_counts("Transparent fragments", &build.tallied(LAYERS), 0, 12))
        }
        (None, Some(lists)) if own.mark_overflow => Show::Heat(lists.overflow_heat()),
        _ => Show::Lit,
    };
    Ok(Drawn { surfaces: glass.surfaces, colors, show })
}

impl Glass {
    fn by(&self, build: &mut Build, method: Oit) -> Result<Colors> {
        match method {
            Oit::Unsorted => {
                forward::blend_glass(build, &self.draws, &self.opaque, &self.surfaces)?;
                build.box_resolve(&self.opaque)
            }
            Oit::Weighted => {
                let sums = self.accumulate(build, Replay::Glass(self.draws.clone()))?;
                self.composite(build, "transparency/composite_weighted.frag", sums)
            }
            Oit::List => self.lists(build, false),
            Oit::PerSampleList => self.lists(build, true),
        }
    }

    /// Sums the glass for weighted blending, and gives a function that hands the sums to a pass.
    fn accumulate(
        &self,
        build: &mut Build,
        replay: Replay,
    ) -> Result<impl Fn(Pass) -> Pass + use<>> {
        let (colors, weights) =
            (build.per_sample(Format::Rgba16F)?, build.per_sample(Format::R16F)?);
        let targets =
            Targets::new(&[Some(&colors), Some(&weights)], Some(&self.surfaces.depth_stencil));
        let mut pass = build
            .scene_pass("weigh glass", "transparency/accumulate.frag", &self.draws, targets)
            .flag("EARLY_TESTS")
            .state(State { blend: Some(Blend::AddAndDim), ..State::with_depth(BEHIND_OPAQUE) })
            .clear(Clear::Colors([0.0, 0.0, 0.0, 1.0]));
        // As the lists' fallback, it would count their fragments a second time.
        if !matches!(replay, Replay::No) {
            pass = build.counting(pass, &[SHADES, LAYERS])?;
        }
        build.run_step(Stage::Transparency, pass, replay)?;
        Ok(move |pass: Pass| pass.input("uAccumulated", &colors).input("uWeights", &weights))
    }

    fn composite(
        &self,
        build: &mut Build,
        fragment: &'static str,
        adjust: impl FnOnce(Pass) -> Pass,
    ) -> Result<Colors> {
        let emitter = build.emitter(false)?;
        let pass = build
            .screen_pass("composite glass", fragment, Targets::color(&emitter.resolved))
            .input("uOpaque", &self.opaque);
        build.run(Stage::Transparency, emitter.attach(adjust(pass)))?;
        build.emitted(emitter)
    }
}
