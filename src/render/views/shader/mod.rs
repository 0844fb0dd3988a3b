//! The shader view: the user's own shader, fed from the lab's scene.
//!
//! `stages` translates the text and asks the driver what it declares. `drawing` gives each of those
//! a value and draws, and `outcome` says what came of it.

mod assemble;
mod contents;
mod corners;
mod drawing;
mod examples;
mod fitting;
mod guess;
mod includes;
mod language;
mod materials;
mod matrices;
mod missing;
mod outcome;
mod outputs;
mod overloads;
mod quantities;
mod remedies;
mod report;
mod screen;
mod sizes;
mod stages;
mod state;
mod supply;
mod textures;
mod uniforms;
mod varyings;

pub use drawing::footprint;
pub use examples::EXAMPLES;
pub use outputs::{Exact, OutputValues, outputs_at};
pub use report::{Binding, BindingKind, ShaderReport, remarks};
pub use stages::stage_name;

use crate::glsl;
use crate::gpu::{Compare, Texture};
use crate::render::error::Result;
use crate::render::frame::palette::{NOTHING, distinct};
use crate::render::frame::{Colors, Drawn, Heat, Listing, Recorder, Show, swatch};
use crate::render::reads::Reads;
use crate::render::stages::heatmaps;
use crate::settings::{AlphaRule, Choice, Content, ShaderShow, Shading, ShadingRate, key, keys};
use drawing::UserDraw;
use outcome::Resolved;
use stages::Stages;
use uniforms::Unnamed;

pub fn reads(reads: &mut Reads) {
    let (settings, own) = (reads.settings, &reads.settings.shader);
    reads.always(keys![shader]);
    let ids = [ShaderShow::Auto, ShaderShow::Stencil];
    reads.only_for(own.show, &ids, key!(shader.show), keys![stencil.isolate, stencil.mark_mixed]);
    reads.only_if(false, keys![exposure], "the shader's colour is not tone-mapped");
    let is_color = matches!(own.show, ShaderShow::Auto | ShaderShow::Color);
    reads.shown_if(is_color, keys![shader.encoding], "the picture is not the shader's colour");
    reads.only_if(
        own.switches,
        keys![post_depth, stencil_export],
        "the shader's own text decides, unless `shader.switches` is on",
    );

    let rules = keys![
        coverage.alpha,
        coverage.shading,
        coverage.rate,
        coverage.sample_mask,
        coverage.sample_coverage,
        coverage.invert_coverage
    ];
    reads.always(rules);
    reads.multisampled_only(rules);
    reads.only_for(
        settings.coverage.shading,
        &[Shading::MinRate],
        key!(coverage.shading),
        keys![coverage.rate],
    );
    let depth = keys![shader.depth_compare, shader.depth_write, shader.on_depth_fail];
    reads.only_if(own.depth_test, depth, "`shader.depth_test` is off");
    let can_fail = own.stencil_compare != Compare::Always;
    reads.only_if(
        can_fail,
        keys![shader.on_fail, shader.read_mask],
        "`shader.stencil_compare` is `always`",
    );

    // Which of its samplers holds what is known only once the driver has compiled it.
    let includes = own.includes.iter().map(|included| &included.text);
    let mut texts = own.source.iter().chain(&own.vertex_source).chain(includes);
    let samples = texts.any(|text| glsl::may_sample(text));
    reads.only_if(
        samples,
        keys![lights, stencil.mask_file, stencil.strokes],
        "the shader has no sampler",
    );
    if samples {
        crate::render::stages::materials::reads(reads);
    }
    let remedies = keys![raster.alpha, raster.centroid, raster.shading, raster.tagged];
    reads.multisampled_only(remedies);
    reads.multisampled_only(keys![capture.per_pixel, capture.centroid_inputs]);
    reads.only_for(
        settings.raster.shading,
        &[ShadingRate::Tagged],
        key!(raster.shading),
        keys![raster.tagged],
    );
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let (stages, own) = (stages::of(frame)?, &frame.settings.shader);
    let (drawing, outcome) = draw_until_seen(frame, &stages)?;
    let exports = drawing.fragment.mentions(language::EXPORT);
    // Over the whole screen, every mask is full.
    let copies_depth = frame.drawn_instead.is_some() && drawing.fragment.mentions("gl_FragDepth");
    let other = match (exports, copies_depth) {
        (true, _) => ShaderShow::Stencil,
        (_, true) => ShaderShow::Depth,
        _ => ShaderShow::Mask,
    };
    let mut show = match own.show {
        ShaderShow::Auto if drawing.shown.is_some() => ShaderShow::Color,
        ShaderShow::Auto => other,
        chosen => chosen,
    };
    let mut blank = match outcome.is_unwritten() {
        true => Some(outcome::why_unwritten(frame, &drawing)?),
        false => outcome.why_black(frame, &drawing).filter(|_| show == ShaderShow::Color),
    };
    // A shader that works through its side effects often has no colour to speak of.
    let has_other_work = exports
        || language::has_side_effects(&drawing.fragment)
        || drawing.fragment.mentions("gl_FragDepth");
    if let Some(why) = blank.as_mut().filter(|_| {
        own.show == ShaderShow::Auto && own.guess && has_other_work && !outcome.is_unwritten()
    }) {
        *why += &format!(" So this is `shader.show={}`.", other.name());
        show = other;
    }
    let notes: Vec<_> = blank.into_iter().chain(outcome.about_not_finite(frame)).collect();
    notes.into_iter().for_each(|note| frame.note(note));

    let UserDraw { surfaces, bits, .. } = &drawing;
    let display = stages.display(own);
    let picture = match (show, bits.as_ref().zip(drawing.shown.as_ref())) {
        (ShaderShow::Color, Some((bits, output))) => Show::Heat(integers(bits, &output.label())),
        (ShaderShow::Stencil, _) => {
            Show::Heat(heatmaps::stencil(&frame.settings.stencil, &surfaces.depth_stencil, |id| {
                id.to_string()
            }))
        }
        (ShaderShow::Mask, _) => Show::Heat(heatmaps::mask(frame, surfaces.mask())?),
        (ShaderShow::Depth, _) => Show::Heat(heatmaps::depth(frame, &surfaces.depth_stencil)?),
        _ => outcome.show(frame, display, show == ShaderShow::Alpha)?,
    };
    let colors =
        Colors { resolved: outcome.resolved.clone(), samples: surfaces.color.clone(), display };
    let drawn = Drawn { surfaces: surfaces.clone(), colors, show: picture };
    frame.findings.put(report_of(frame, &stages, &drawing, &outcome));
    frame.findings.put(outputs::Written(drawing.outputs));
    Ok(drawn)
}

/// Draws with 0 in the uniforms whose names suggest no value. If that is blank, it tries 1, and
/// keeps that draw if it shows something.
fn draw_until_seen(frame: &mut Recorder, stages: &Stages) -> Result<(UserDraw, Resolved)> {
    let mut fresh = frame.another(frame.detail);
    let first = drawing::draw(frame, stages, Unnamed::Zero)?;
    let outcome = Resolved::of(frame, &first)?;
    if outcome.is_blank() && first.has_unnamed {
        let mut second = drawing::draw(&mut fresh, stages, Unnamed::One)?;
        let better = Resolved::of(&mut fresh, &second)?;
        if !better.is_blank() {
            let remark =
                "Uniforms whose names suggest nothing are 1, since 0 left the picture blank.";
            second.report.remarks.push(remark.into());
            *frame = fresh;
            return Ok((second, better));
        }
    }
    Ok((first, outcome))
}

/// A colour for each value of an integer output's first channel.
fn integers(bits: &Texture, name: &str) -> Heat {
    let colour = |value| if value == 0 { NOTHING } else { distinct(value) };
    let label = |value: u32| {
        if value == 255 { "255 or more, or negative".into() } else { value.to_string() }
    };
    let swatches = (0..=255).map(|value| swatch(value, colour(value), label(value)));
    Heat::new(name, bits, swatches.collect())
        .listing(Listing::Present)
        .note("Its first channel; counts are of samples.")
}

fn report_of(
    frame: &Recorder,
    stages: &Stages,
    drawing: &UserDraw,
    outcome: &Resolved,
) -> ShaderReport {
    let mut report = drawing.report.clone();
    let (settings, unit) = (frame.settings, &drawing.fragment);
    report.not_finite = outcome.not_finite().into();
    report.outputs = (drawing.outputs.iter().filter(|output| !output.is_second))
        .map(|output| (output.location, output.label()))
        .collect();
    report.files = stages.units().flat_map(|unit| unit.files.clone()).collect();
    report.switches = report::switches_of(stages.units());

    let is_lit = report.bindings.iter().any(|binding| binding.value == Content::Scene.name());
    let mut say =
        |holds: bool, remark: &str| report.remarks.extend(holds.then(|| remark.to_owned()));
    if let (Some(shown), [_, _, ..]) = (&drawing.shown, &drawing.outputs[..]) {
        let (count, name, location) = (drawing.outputs.len(), shown.label(), shown.location);
        say(
            true,
            &format!(
                "Of its {count} outputs, `{name}` at location {location} is shown; `shader.output` chooses."
            ),
        );
    }
    say(
        outcome.is_flat && !outcome.is_blank() && drawing.shown.is_some() && drawing.bits.is_none(),
        "The whole frame shows one colour, once clamped to 1. The inspector has the values, and `shader.show=mask` the fragments.",
    );
    say(
        settings.raster != Default::default() && frame.drawn_instead.is_some() && !is_lit,
        "Over the screen, `[raster]` is for the lit scene, which no sampler holds.",
    );
    let covers = state::covers(settings);
    let first = drawing.outputs.first().filter(|output| output.location == 0);
    say(
        covers && first.is_some_and(|output| output.kind.scalar.is_whole()),
        "Output 0 holds integers, so alpha-to-coverage is skipped (OpenGL 4.5, 17.3.1).",
    );
    say(
        covers && settings.coverage.alpha == AlphaRule::Sharpened,
        "Alpha-to-coverage is on, but sharpening the alpha is up to the shader.",
    );
    say(
        settings.coverage.alpha == AlphaRule::Hashed,
        "Hashed alpha is a `discard`, which is up to the shader.",
    );
    say(
        unit.post_depth != stages.fragment.post_depth,
        match unit.post_depth {
            true => "The switch adds `layout(post_depth_coverage) in;` to the shader.",
            false => "The switch takes `layout(post_depth_coverage) in;` out of the shader.",
        },
    );
    say(unit.mentions("subroutine"), "Its subroutine uniforms are left at the driver's choice.");
    for (name, value) in stages.units().flat_map(|unit| &unit.constants) {
        let samples = frame.plan.samples;
        let differs = guess::define(&name.to_uppercase(), 0) == Some(0)
            && value.trim_end_matches('u') != samples.to_string();
        say(
            differs,
            &format!(
                "The constant `{name}` is {value}, but the frame is {samples}x: --uniform {name}={samples} sets it."
            ),
        );
    }
    report.remarks.extend(language::implications(unit));
    report
}
