//! The ways of lighting a multisampled G-buffer.

use super::compact::FirstImage;
use super::gbuffer::{GBuffer, PACKED_MASK_BITS, count_bytes};
use crate::gpu::{Clear, Compare, Format, Pass, State, StencilTest, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{Colors, Recorder, SHADES, Stage, Surfaces};
use crate::render::plan::{Feature, Support};
use crate::render::stages::emit::{self, Emitter};
use crate::render::stages::extras;
use crate::settings::{Lighting, ResolveFilter, Weighting};

struct Lighter<'a, 'b> {
    frame: &'a mut Recorder<'b>,
    gbuffer: &'a GBuffer,
    emitter: &'a Emitter,
}

/// Runs `light`, with the user's resolve.
pub fn resolving(
    frame: &mut Recorder,
    surfaces: &Surfaces,
    light: impl FnOnce(&mut Recorder, &Emitter) -> Result<()>,
) -> Result<Colors> {
    let resolve = &frame.settings.resolve;
    let custom = (resolve.filter, resolve.weighting) != (ResolveFilter::Box, Weighting::Linear);
    emit::light_then_resolve(
        frame,
        surfaces,
        &frame.settings.raster,
        custom.then_some(resolve),
        light,
    )
}

pub fn light(frame: &mut Recorder, gbuffer: &GBuffer, method: Lighting) -> Result<Colors> {
    resolving(frame, &gbuffer.surfaces, |frame, emitter| {
        let mut lighter = Lighter { frame, gbuffer, emitter };
        match method {
            Lighting::PerSample => lighter.grouped("light each sample", "PER_SAMPLE", None),
            Lighting::PerPixel => lighter.grouped("light each pixel", "PER_PIXEL", None),
            Lighting::EdgeBranch => {
                lighter.grouped("light, branching on edges", "EDGE_BRANCH", None)
            }
            Lighting::PerFragment => lighter.grouped("light each fragment", "PER_FRAGMENT", None),
            Lighting::EdgeStencil => lighter.edge_stencil(),
            Lighting::Packed => lighter.packed(),
            Lighting::ResolveFirst => lighter.resolve_first(),
            Lighting::Compact => unreachable!("it has a G-buffer of its own"),
        }
    })
}

impl Lighter<'_, '_> {
    /// Runs a pass that calls the lighting function.
    fn shade(&mut self, pass: Pass) -> Result<()> {
        let pass = self.emitter.attach(self.gbuffer.attach(self.frame, pass));
        let pass = self.frame.counting(pass, &[SHADES])?;
        self.frame.run(Stage::Lighting, pass)
    }

    /// One pass of `deferred/light.frag`: everywhere, or where a stencil buffer holds a tag.
    fn grouped(
        &mut self,
        label: &str,
        grouping: &'static str,
        tagged: Option<(&Texture, u8)>,
    ) -> Result<()> {
        let targets = Targets::new(&[Some(&self.emitter.resolved)], tagged.map(|(tags, _)| tags));
        let mut pass = self.frame.screen_pass(label, "deferred/light.frag", targets).flag(grouping);
        pass.state.stencil = tagged.map(|(_, tag)| StencilTest::read_only(Compare::Equal, tag));
        self.shade(pass)
    }

    /// The tags are single-sampled, like the target, so that the resolve is fused here too.
    fn edge_stencil(&mut self) -> Result<()> {
        let tags = self.frame.per_pixel(Format::Depth24Stencil8)?;
        let mut pass = (self.frame)
            .screen_pass(
                "tag edge pixels",
                "deferred/tag_edges.frag",
                Targets::new(&[], Some(&tags)),
            )
            .state(State::with_stencil(StencilTest::replace(1)))
            .clear(Clear::DepthStencil(1.0, 0));
        match self.frame.plan.stencil_export {
            Support::Native(extension) => pass = pass.flag(extension.define()),
            Support::Emulated => self.frame.emulate(Feature::StencilExport),
            Support::Off => {}
        }
        self.frame.run(Stage::Lighting, self.gbuffer.attach(self.frame, pass))?;
        self.grouped("light inner pixels", "PER_PIXEL", Some((&tags, 0)))?;
        self.grouped("light edge pixels", "PER_SAMPLE", Some((&tags, 1)))
    }

    /// See `deferred/resolve_gbuffer.frag`.
    fn resolve_first(&mut self) -> Result<()> {
        let mean = FirstImage::new(self.frame, self.frame.plan.samples > PACKED_MASK_BITS)?;
        let label = "resolve the G-buffer";
        let pass = self.frame.screen_pass(label, "deferred/resolve_gbuffer.frag", mean.targets());
        self.frame.run(Stage::Lighting, self.gbuffer.attach(self.frame, pass))?;
        count_bytes(self.frame, self.gbuffer.bytes + mean.bytes());
        mean.light(self.frame, "light the mean surface", self.emitter)
    }

    fn packed(&mut self) -> Result<()> {
        let Self { gbuffer, emitter, .. } = *self;
        let light = |frame: &mut Recorder, pass| Lighter { frame, gbuffer, emitter }.shade(pass);
        let list = extras::light(self.frame, &emitter.resolved, &light)?;
        count_bytes(self.frame, gbuffer.bytes + list.bytes());
        Ok(())
    }
}
