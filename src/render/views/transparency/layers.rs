//! The scene's glass, its weighted sums, and the pass that lays it over the opaque colour.

use std::rc::Rc;

use crate::gpu::{Blend, Clear, Format, Pass, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Colors, GeometryPass, Recorder, Replay, Stage, Surfaces};
use crate::render::scene::Draws;
use crate::render::stages::{emit, glass};

pub struct Glass {
    pub draws: Rc<Draws>,
    pub opaque: Texture,
    pub surfaces: Surfaces,
}

impl Glass {
    /// Sums the glass for weighted blending, and gives a function that hands the sums to a pass.
    /// As the lists' `fallback`, it does not count or list their fragments a second time.
    pub fn accumulate(
        &self,
        frame: &mut Recorder,
        fallback: bool,
    ) -> Result<impl Fn(Pass) -> Pass + use<>> {
        let (colors, weights) =
            (frame.per_sample(Format::Rgba16F)?, frame.per_sample(Format::R16F)?);
        let targets =
            Targets::new(&[Some(&colors), Some(&weights)], Some(&self.surfaces.depth_stencil));
        let pass = glass::pass("weigh glass", "transparency/accumulate.frag", &self.draws, targets)
            .clear(Clear::Colors([0.0, 0.0, 0.0, 1.0]));
        let pass = GeometryPass { blend: Some(Blend::ADD_AND_DIM), ..pass };
        match fallback {
            true => frame.run(Stage::Transparency, frame.pass_of(&pass))?,
            false => frame.run_geometry(Stage::Transparency, pass, Replay::Glass)?,
        }
        Ok(move |pass: Pass| pass.input("uAccumulated", &colors).input("uWeights", &weights))
    }

    pub fn composite(
        &self,
        frame: &mut Recorder,
        fragment: &'static str,
        adjust: impl FnOnce(Pass) -> Pass,
    ) -> Result<Colors> {
        let emitter = emit::emitter(frame, false)?;
        let pass = frame
            .screen_pass("composite glass", fragment, Targets::color(&emitter.resolved))
            .input("uOpaque", &self.opaque);
        frame.run(Stage::Transparency, emitter.attach(adjust(pass)))?;
        emit::emitted(frame, emitter)
    }
}
