//! The deferred view: a multisampled G-buffer that stores each fragment's mask, lit more than
//! once only where it must be. `shaders/deferred/edges.glsl` has the idea.

mod methods;
mod pictures;

use super::build::{Build, Drawn};
use super::display::EDGE_PIXELS;
use super::stats::Count;
use super::surfaces::{Keep, Prepass, Surfaces};
use super::{Detail, Result};
use crate::gpu::{Format, Pass, Texture};
use crate::settings::{DeferredShow, EdgeTest, Lighting, ResolveFilter, Tests, Weighting};

/// The widest mask that fits beside the rest of a G-buffer entry.
const PACKED_MASK_BITS: u32 = 16;

struct GBuffer {
    entries: Texture,
    /// `entries` again, unless the masks are emulated or too wide.
    mask: Texture,
    surfaces: Surfaces,
}

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let show = build.settings.deferred.show;
    if matches!(show, DeferredShow::Shades | DeferredShow::Wasted) {
        build.insist_on_counts();
    }
    build.switch_lights_on()?;
    let gbuffer =
        GBuffer::draw(build, matches!(show, DeferredShow::Missed | DeferredShow::Wasted))?;
    let colors = gbuffer.light(build, build.settings.deferred.lighting)?;
    if build.detail > Detail::Bare || show == DeferredShow::Edges {
        let edges = gbuffer.judge(build, "edges", &[])?;
        build.counts.add(EDGE_PIXELS.key, EDGE_PIXELS.label, Count::Sum(edges));
    }
    let show = pictures::show(build, &gbuffer, &colors)?;
    Ok(Drawn { surfaces: gbuffer.surfaces, colors, show })
}

impl GBuffer {
    /// With `judged`, each sample's triangle is kept too, as the truth to hold an edge test against.
    fn draw(build: &mut Build, judged: bool) -> Result<Self> {
        let draws = build.scene.solid(build.gpu)?;
        let keep = Keep {
            mask: build.plan.samples > PACKED_MASK_BITS,
            owner: judged || build.emulates_masks(),
        };
        let mut surfaces = build.surfaces(Some(Format::Rgba32Ui), keep, None)?;
        let pass = build.surface_pass("G-buffer", "deferred/gbuffer.frag", &draws, &surfaces);
        build.draw_surfaces(
            build.with_tests(pass, build.tests_or(Tests::Early)),
            &draws,
            Prepass::Cutouts,
        )?;

        let stored = [
            &surfaces.color,
            &surfaces.mask,
            &surfaces.owner.clone().filter(|_| build.emulates_masks()),
        ];
        let mut bytes: u32 =
            stored.into_iter().flatten().map(|texture| texture.desc().format.bytes()).sum();
        let entries = surfaces.color().clone();
        surfaces.mask.get_or_insert_with(|| entries.clone());
        build.derive_masks(&mut surfaces)?;
        let mask = surfaces.mask().clone();
        if build.emulates_masks() {
            bytes += mask.desc().format.bytes();
        }
        build.counts.add(
            "gbuffer_bytes_per_sample",
            "G-buffer bytes a sample",
            Count::Known(bytes.into()),
        );
        Ok(Self { entries, mask, surfaces })
    }

    fn light(&self, build: &mut Build, method: Lighting) -> Result<super::build::Colors> {
        let resolve = &build.settings.resolve;
        let custom = (resolve.filter, resolve.weighting) != (ResolveFilter::Box, Weighting::Linear);
        build.light_then_resolve(&self.surfaces, custom, |build, emitter| {
            methods::light(build, self, method, emitter)
        })
    }

    /// Gives a pass what `deferred/edges.glsl` needs.
    fn attach(&self, build: &Build, pass: Pass) -> Pass {
        let own = &build.settings.deferred;
        pass.flag_if("DISCONTINUITY", own.edge_test == EdgeTest::Discontinuity)
            .flag_if("MERGED", own.edge_test == EdgeTest::Merged)
            .input(
                "uThresholds",
                glam::Vec2::new(own.depth_threshold, own.normal_threshold.to_radians().cos()),
            )
            .input("uGBuffer", &self.entries)
            .input("uMask", &self.mask)
    }

    /// Runs one of the functions in `deferred/judge.frag`.
    fn judge(
        &self,
        build: &mut Build,
        function: &str,
        sources: &[(&'static str, &Texture)],
    ) -> Result<Texture> {
        let (pass, values) = build.measuring("deferred/judge.frag", function, sources)?;
        build.run(super::Stage::Analysis, self.attach(build, pass))?;
        Ok(values)
    }
}
