//! The stencil view: IDs written by the fragment shader, a second draw that tests against them,
//! and lighting steered by them.

mod export;
mod mask;
mod tagging;

pub use export::Exporter;
pub use mask::IdMask;

use super::build::{Build, Drawn, SHADES};
use super::display::{Heat, Show, swatch};
use super::stats::Count;
use super::surfaces::{Keep, Prepass, Surfaces};
use super::{Feature, Frame, Result, Stage, forward, heatmaps, palette};
use crate::gpu::{Clear, Format, State, StencilOp, StencilTest, Targets, Texture};
use crate::scene::Scene;
use crate::settings::{Choice, IdSource, Mapping, Settings, StencilShow, Tests, View};

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let own = &build.settings.stencil;
    build.note_solid_glass();
    if tagging::is_shown(own.show) {
        return tagging::draw(build);
    }
    build.offer_id_mask()?;
    let surfaces = write_ids(build)?;
    if own.show == StencilShow::Dissolve {
        forward::sky(build, &surfaces)?;
    }
    let mut colors = build.box_resolve(surfaces.color())?;
    let show = match own.show {
        StencilShow::Dissolve => {
            let passed = second_draw(build, &surfaces)?;
            let emitter = build.emitter(false)?;
            let pass = build
                .screen_pass("dissolve", "stencil/dissolve.frag", Targets::color(&emitter.resolved))
                .input("uSamples", surfaces.color())
                .input("uDepth", &surfaces.depth_stencil)
                .input("uPassed", &passed);
            build.run(Stage::Display, emitter.attach(pass))?;
            colors = build.emitted(emitter)?;
            Show::Lit
        }
        StencilShow::Passed => {
            let swatches = vec![swatch(0, None, "failed"), swatch(1, palette::ORANGE, "passed")];
            let heat =
                Heat::new("Samples of the second draw", &second_draw(build, &surfaces)?, swatches);
            Show::Heat(Heat { defines: vec![("RELIEF", 1)], ..heat })
        }
        _ => {
            if build.settings.second_draw.on {
                second_draw(build, &surfaces)?;
            }
            let mut heat = id_heat(build, &surfaces);
            heat.defines.push(("RELIEF", 1));
            Show::Heat(heat)
        }
    };
    Ok(Drawn { surfaces, colors, show })
}

fn write_ids(build: &mut Build) -> Result<Surfaces> {
    let own = &build.settings.stencil;
    let lit = own.show == StencilShow::Dissolve;
    if lit {
        build.switch_lights_on()?;
    }
    let draws = build.scene.everything(build.gpu)?;
    let surfaces = build.surfaces(Some(Format::Rgba16F), Keep::default(), Some(own.clear))?;
    let pass = build
        .surface_pass("draw IDs", "stencil/write.frag", &draws, &surfaces)
        .define("SOURCE", own.source.index())
        .flag_if("ON_SURFACE", own.mapping == Mapping::Surface)
        .flag_if("DISCARD_LOW", own.discard_below > 0)
        .flag_if("SIMPLE_SHADING", !lit)
        .input("uOffset", own.offset)
        .input("uDiscardBelow", i32::from(own.discard_below));
    let pass = build.counting(pass, &[SHADES])?;
    let write = StencilTest {
        write_mask: own.write_mask,
        on_pass: own.operation,
        ..StencilTest::replace(own.reference)
    };
    let exporter = Exporter::new(build, own.method, write, own.clear, own.tests != Tests::Late)?;
    let pass = exporter.attach(build.with_tests(pass, own.tests));
    build.draw_surfaces(pass, &draws, Prepass::None)?;
    let copies = exporter.finish(build, &surfaces.depth_stencil)?;
    let scene_draws = draws.work().draw_calls();
    build.counts.add(
        "stencil_draws",
        "Draws to write the IDs",
        Count::Known((scene_draws + copies).into()),
    );
    Ok(surfaces)
}

/// Gives a texture that is 1 at the samples that passed.
fn second_draw(build: &mut Build, surfaces: &Surfaces) -> Result<Texture> {
    let own = &build.settings.second_draw;
    let test = StencilTest {
        read_mask: own.read_mask,
        write_mask: own.write_mask,
        on_fail: own.on_fail,
        on_depth_fail: StencilOp::Keep,
        on_pass: own.on_pass,
        ..StencilTest::read_only(own.compare, 0)
    };
    let passed = build.per_sample(Format::R8Ui)?;
    let targets = Targets::new(&[Some(&passed)], Some(&surfaces.depth_stencil));
    let draw = |build: &Build, targets| {
        (build.screen_pass("second draw", "stencil/second_draw.frag", targets))
            .define("SOURCE", own.source.index())
            .input("uOffset", own.offset)
    };
    match export::native(build, build.settings.stencil.method) {
        Some(extension) => {
            let pass =
                draw(build, targets).flag(extension.define()).state(State::with_stencil(test));
            build.run(Stage::Stencil, pass.clear(Clear::Colors([0.0; 4])))?;
        }
        // A comparison needs all eight bits of the reference at once, so bit planes cannot do it.
        None => {
            let values = build.per_sample(Format::R16Ui)?;
            build.run(Stage::Stencil, draw(build, Targets::color(&values)))?;
            export::each_id(build, &values, test, targets)?;
            build.emulate(Feature::StencilExport);
        }
    }
    build.counts.add("samples_passed", "Samples that passed", Count::Sum(passed.clone()));
    Ok(passed)
}

pub fn id_heat(build: &Build, surfaces: &Surfaces) -> Heat {
    let own = &build.settings.stencil;
    let mut heat =
        heatmaps::of_stencil(&surfaces.depth_stencil, own.isolate, |id| match tagging::class_name(
            build.settings,
            id,
        ) {
            Some(class) => format!("{id} {class}"),
            None => id.to_string(),
        });
    if own.mark_mixed {
        heat.defines.push(("MARK_MIXED", 1));
        heat = heat.note("Counts are of samples. White pixels hold several IDs.");
    }
    heat
}

/// What an ID stands for, where the buffer holds the IDs just as the source gave them.
fn name_of(id: u8, settings: &Settings, scene: &Scene) -> Option<String> {
    let own = &settings.stencil;
    if let Some(class) = tagging::class_name(settings, id) {
        return Some(class.into());
    }
    let untouched =
        (own.operation, own.write_mask, own.tests) == (StencilOp::Replace, 0xFF, Tests::Late);
    if settings.view != View::Stencil || !untouched || settings.second_draw.on {
        return None;
    }
    let first = usize::from((i32::from(id) - own.offset) as u8).checked_sub(1)?;
    let names: Vec<&str> = match own.source {
        IdSource::Object => {
            scene.objects.iter().skip(first).step_by(255).map(String::as_str).collect()
        }
        IdSource::Material => {
            scene.materials.iter().skip(first).step_by(255).map(|m| m.name.as_str()).collect()
        }
        IdSource::Triangle => return Some(format!("triangle {first}, or every 255th after it")),
        IdSource::Sample => return Some(format!("sample {first}")),
        _ => return None,
    };
    match names[..] {
        [] => None,
        [""] => Some(format!("{} {first}", own.source.name())),
        [name] => Some(name.into()),
        [name, ref more @ ..] => Some(format!("{name}, and {} more", more.len())),
    }
}

impl Frame {
    /// The stencil IDs in a pixel, each with what it stands for, if that is known.
    pub fn stencil_at(&self, pixel: [u32; 2]) -> Result<Vec<(u8, String)>> {
        if !self.surfaces.uses_stencil {
            return Ok(vec![]);
        }
        let mut ids =
            self.gpu.read_stencil(&self.surfaces.depth_stencil, self.rect_of(pixel)?)?.values;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids.into_iter().map(|id| (id, self.stencil_name(id))).collect())
    }

    /// What a stencil ID stands for; empty if it is only a number.
    pub fn stencil_name(&self, id: u8) -> String {
        name_of(id, &self.settings, &self.scene.scene).unwrap_or_default()
    }
}
