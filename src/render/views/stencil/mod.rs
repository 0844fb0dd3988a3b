//! The stencil view: IDs written by the fragment shader, a second draw that tests against them,
//! and lighting steered by them.

mod names;
mod tagging;

use std::sync::LazyLock;

use crate::gpu::{Clear, Format, State, StencilOp, StencilTest, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{
    Count, Drawn, GeometryPass, Heat, Keep, Recorder, SHADES, Show, Stage, Surfaces, Unknown,
    palette, swatch,
};
use crate::render::plan::{Feature, Footprint};
use crate::render::reads::Reads;
use crate::render::stages::stencil_export::{self, Exporter};
use crate::render::stages::{emit, heatmaps, id_mask, lights, materials, resolve, sky, surfaces};
use crate::settings::{Choice, IdSource, Mapping, Settings, StencilShow, Tests, key, keys};

pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 44, per_pixel: 48 }
}

pub fn reads(reads: &mut Reads) {
    use StencilShow::{Branching, Classes, Dissolve, Ids, Passed, Tagged};
    let (own, second) = (&reads.settings.stencil, &reads.settings.second_draw);
    let mut only_for =
        |shows: &[_], keys: &[_]| reads.only_for(own.show, shows, key!(stencil.show), keys);
    only_for(StencilShow::ALL, keys![stencil, stencil_export, exposure]);
    only_for(&[Dissolve, Classes, Tagged, Branching], keys![lights]);
    only_for(&[Ids, Classes], keys![stencil.isolate, stencil.mark_mixed]);
    only_for(&[Ids], keys![second_draw.on]);
    let written = [Ids, Passed, Dissolve];
    only_for(&written, keys![second_draw, stencil.source, stencil.mapping, stencil.offset]);
    only_for(&written, keys![stencil.discard_below, stencil.operation, stencil.write_mask]);
    only_for(&written, keys![stencil.clear, stencil.tests, stencil.reference]);
    only_for(&written, keys![stencil.mask_file, stencil.strokes]);
    materials::reads(reads);
    materials::reads_if_lit(reads, !matches!(own.show, Ids | Passed));
    let drawn_twice = second.on || own.show != Ids;
    let keys = keys![second_draw.source, second_draw.offset, second_draw.compare];
    reads.only_if(drawn_twice, keys, "the second draw is off");
    let keys = keys![
        second_draw.read_mask,
        second_draw.write_mask,
        second_draw.on_pass,
        second_draw.on_fail
    ];
    reads.only_if(drawn_twice, keys, "the second draw is off");
    let textured =
        own.source == IdSource::Texture || drawn_twice && second.source == IdSource::Texture;
    reads.only_if(
        textured,
        keys![stencil.mask_file, stencil.strokes],
        "no IDs come from the texture",
    );
    let patterned = !matches!(
        own.source,
        IdSource::Object | IdSource::Material | IdSource::Triangle | IdSource::Sample
    );
    reads.only_if(patterned, keys![stencil.mapping], "the IDs come from no texture or pattern");
    reads.only_if(
        own.tests != Tests::Late,
        keys![stencil.reference],
        "the exported value replaces it",
    );
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let own = &frame.settings.stencil;
    surfaces::note_solid_glass(frame);
    if tagging::is_shown(own.show) {
        return tagging::draw(frame);
    }
    id_mask::offer(frame, &frame.settings.stencil)?;
    let name = |id| names::of(id, frame.settings, &frame.scene.scene).unwrap_or_default();
    frame.id_names = (0..=255).map(name).collect();
    let surfaces = write_ids(frame)?;
    if own.show == StencilShow::Dissolve {
        sky::fill(frame, &surfaces)?;
    }
    let mut colors = resolve::plain(frame, surfaces.color())?;
    let show = match own.show {
        StencilShow::Dissolve => {
            let passed = second_draw(frame, &surfaces)?;
            let emitter = emit::emitter(frame, false)?;
            let pass = frame
                .screen_pass("dissolve", "stencil/dissolve.frag", Targets::color(&emitter.resolved))
                .input("uSamples", surfaces.color())
                .input("uDepth", &surfaces.depth_stencil)
                .input("uPassed", &passed);
            frame.run(Stage::Display, emitter.attach(pass))?;
            colors = emit::emitted(frame, emitter)?;
            Show::Lit
        }
        StencilShow::Passed => {
            let swatches = vec![swatch(0, None, "failed"), swatch(1, palette::ORANGE, "passed")];
            let heat =
                Heat::new("Samples of the second draw", &second_draw(frame, &surfaces)?, swatches);
            Show::Heat(Heat { defines: vec![("RELIEF", 1)], ..heat })
        }
        _ => {
            if frame.settings.second_draw.on {
                second_draw(frame, &surfaces)?;
            }
            let mut heat =
                heatmaps::stencil(&frame.settings.stencil, &surfaces.depth_stencil, |id| {
                    id.to_string()
                });
            heat.defines.push(("RELIEF", 1));
            Show::Heat(heat)
        }
    };
    Ok(Drawn { surfaces, colors, show })
}

/// `SOURCE` for `stencil/ids.glsl`, and a macro for each value that it can have.
fn source_macros(chosen: IdSource) -> impl Iterator<Item = (&'static str, i32)> {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| IdSource::ALL.iter().map(|source| source.name().to_uppercase()).collect());
    NAMES.iter().map(String::as_str).zip(0..).chain([("SOURCE", chosen.index())])
}

fn write_ids(frame: &mut Recorder) -> Result<Surfaces> {
    let own = &frame.settings.stencil;
    let lit = own.show == StencilShow::Dissolve;
    if lit {
        lights::switch_on(frame, frame.settings.into())?;
    }
    let draws = frame.scene.everything(frame.gpu)?;
    let surfaces =
        surfaces::cleared(frame, Some(Format::Rgba16F), Keep::default(), Some(own.clear))?;
    let pass = GeometryPass {
        tests: own.tests,
        unknown: (own.discard_below > 0).then_some(Unknown::Discards("which IDs are discarded")),
        tallies: vec![SHADES],
        ..GeometryPass::new("draw IDs", "stencil/write.frag", &draws, &surfaces)
    };
    let pass = source_macros(own.source)
        .fold(pass, |pass, (name, value)| pass.define(name, value))
        .flag_if("ON_SURFACE", own.mapping == Mapping::Surface)
        .flag_if("DISCARD_LOW", own.discard_below > 0)
        .flag_if("SIMPLE_SHADING", !lit)
        .input("uOffset", own.offset)
        .input("uDiscardBelow", i32::from(own.discard_below));
    let write = StencilTest {
        write_mask: own.write_mask,
        on_pass: own.operation,
        ..StencilTest::replace(own.reference)
    };
    let exporter = Exporter::new(frame, own.method, write, own.clear, own.tests != Tests::Late)?;
    surfaces::draw(frame, exporter.attach(pass))?;
    let copies = exporter.finish(frame, &surfaces.depth_stencil)?;
    let scene_draws = draws.work().draw_calls();
    frame.counts.add(
        "stencil_draws",
        "Draws to write the IDs",
        Count::Known((scene_draws + copies).into()),
    );
    Ok(surfaces)
}

/// Gives a texture that is 1 at the samples that passed.
fn second_draw(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Texture> {
    let own = &frame.settings.second_draw;
    let test = StencilTest {
        read_mask: own.read_mask,
        write_mask: own.write_mask,
        on_fail: own.on_fail,
        on_depth_fail: StencilOp::Keep,
        on_pass: own.on_pass,
        ..StencilTest::read_only(own.compare, 0)
    };
    let passed = frame.per_sample(Format::R8Ui)?;
    let targets = Targets::new(&[Some(&passed)], Some(&surfaces.depth_stencil));
    let draw = |frame: &Recorder, targets| {
        let pass = frame.screen_pass("second draw", "stencil/second_draw.frag", targets);
        source_macros(own.source)
            .fold(pass, |pass, (name, value)| pass.define(name, value))
            .input("uOffset", own.offset)
    };
    match stencil_export::native(frame, frame.settings.stencil.method) {
        Some(extension) => {
            let pass =
                draw(frame, targets).flag(extension.define()).state(State::with_stencil(test));
            frame.run(Stage::Stencil, pass.clear(Clear::Colors([0.0; 4])))?;
        }
        // A comparison needs all eight bits of the reference at once, so bit planes cannot do it.
        None => {
            let values = frame.per_sample(Format::R16Ui)?;
            frame.run(Stage::Stencil, draw(frame, Targets::color(&values)))?;
            stencil_export::each_id(frame, &values, test, targets)?;
            frame.emulate(Feature::StencilExport);
        }
    }
    frame.counts.add("samples_passed", "Samples that passed", Count::Sum(passed.clone()));
    Ok(passed)
}
