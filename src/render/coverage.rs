//! The coverage view: the scene drawn under every rule that shapes a mask, and heatmaps of the
//! masks that the driver gave.

use std::rc::Rc;

use super::build::{Build, Drawn, SHADES, Tally};
use super::display::{Heat, Show, swatch};
use super::stats::Count;
use super::surfaces::{Keep, Prepass, Surfaces};
use super::{Detail, Draws, Replay, Result, Stage, Support, forward, heatmaps, palette};
use crate::gpu::{Compare, Format, Multisample, Pass, State, StencilTest, Targets, Texture};
use crate::settings::{
    AlphaRule, Backdrop, Coverage, Heatmap, Order, Shading, StencilPattern, SubPixel, Tests,
};

const INVOCATIONS: Tally =
    Tally { uniform: "uInvocations", key: "invocations", label: "Shader invocations" };
const EVALUATIONS: Tally =
    Tally { uniform: "uEvaluations", key: "pattern_evaluations", label: "Pattern evaluations" };

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let rules = &build.settings.coverage;
    if rules.show == Heatmap::Invocations {
        build.insist_on_counts();
    }
    explain(build);
    if is_lit(rules) {
        build.switch_lights_on()?;
    }
    let draws = in_order(build, rules.order)?;
    let tests = build.tests_or(if rules.early_tests { Tests::Early } else { Tests::Late });
    let owner =
        build.emulates_masks() || matches!(rules.show, Heatmap::Fragments | Heatmap::Surviving);
    let mut surfaces = draw_scene(build, &draws, tests, owner)?;
    build.derive_masks(&mut surfaces)?;
    if is_lit(rules) {
        forward::sky(build, &surfaces)?;
    }
    let colors = build.box_resolve(surfaces.color())?;

    if rules.sub_pixel == SubPixel::Loop
        && build.detail > Detail::Bare
        && build.plan.post_depth.native().is_some()
    {
        let without = build.aside(|build| {
            build.insist_on_counts();
            draw_scene(build, &draws, Tests::Early, false).map(|_| build.tallied(EVALUATIONS))
        })?;
        let saved = Count::Excess(without, build.tallied(EVALUATIONS));
        build.counts.add("evaluations_saved", "Saved by post-depth coverage", saved);
    }
    let show = match heatmap(build, &draws, &surfaces)? {
        Some(heat) if rules.backdrop == Backdrop::Flat => Show::Heat(heat.without_picture()),
        Some(heat) => Show::Heat(heat),
        None => Show::Lit,
    };
    Ok(Drawn { surfaces, colors, show })
}

fn is_lit(rules: &Coverage) -> bool {
    rules.backdrop == Backdrop::Shaded || rules.show == Heatmap::Color
}

/// Says why a rule that is on has no effect.
fn explain(build: &mut Build) {
    let rules = &build.settings.coverage;
    if build.plan.samples == 1 && rules.alpha != AlphaRule::Test {
        build.note("Alpha-to-coverage does nothing at 1x: GL applies it only to a multisampled target, so cut-outs are drawn whole.");
    }
    if build.plan.samples == 1
        && (rules.keep.or(rules.sample_mask).is_some() || rules.sample_coverage < 1.0)
    {
        build.note("Sample masks do nothing at 1x: GL applies them only to a multisampled target.");
    }
    if rules.sub_pixel == SubPixel::Loop && build.emulates_masks() {
        build.note("Emulated masks come after the shader has run, so its loop still visits hidden samples.");
    }
    build.note_solid_glass();
}

fn in_order(build: &Build, order: Order) -> Result<Rc<Draws>> {
    if order == Order::AsGiven {
        return build.scene.everything(build.gpu);
    }
    let mut items = build.scene.nearest_first(build.scene.items(), &build.camera);
    if order == Order::BackToFront {
        items.reverse();
    }
    build.scene.draws(build.gpu, items)
}

fn draw_scene(build: &mut Build, draws: &Rc<Draws>, tests: Tests, owner: bool) -> Result<Surfaces> {
    let rules = &build.settings.coverage;
    let patterned = rules.stencil_pattern != StencilPattern::Off;
    let surfaces = build.surfaces(
        Some(Format::Rgba16F),
        Keep { mask: true, owner },
        patterned.then_some(0),
    )?;
    let mut pass = build.surface_pass("coverage", "coverage/coverage.frag", draws, &surfaces);
    if patterned {
        mark_stencil(build, &surfaces.depth_stencil)?;
        pass.state.stencil = Some(StencilTest::read_only(Compare::Equal, 0));
    }
    let pass = build.with_tests(with_rules(pass, rules), tests);
    let tallies = [SHADES, INVOCATIONS, EVALUATIONS];
    let pass =
        build.counting(pass, &tallies[..if rules.sub_pixel == SubPixel::Off { 2 } else { 3 }])?;
    let prepass = match (rules.prepass, rules.cutout_prepass && tests != Tests::Late) {
        (true, _) => Prepass::Everything,
        (false, true) => Prepass::Cutouts,
        (false, false) => Prepass::None,
    };
    build.draw_surfaces(pass, draws, prepass)?;
    Ok(surfaces)
}

fn with_rules(mut pass: Pass, rules: &Coverage) -> Pass {
    let thinned = rules.sample_coverage < 1.0 || rules.invert_coverage;
    pass.state.multisample = Multisample {
        off: false,
        mask: rules.sample_mask,
        coverage: thinned.then_some((rules.sample_coverage, rules.invert_coverage)),
        shading: (rules.shading == Shading::MinRate).then_some(rules.rate),
        alpha_to_coverage: rules.alpha != AlphaRule::Test,
    };
    // Only `sample` obliges a driver to move the inputs to each sample.
    if rules.shading == Shading::PerSample {
        pass = pass.define("INTERPOLATION", "sample");
    } else if rules.centroid {
        pass = pass.define("INTERPOLATION", "centroid");
    }
    if let Some(keep) = rules.keep {
        pass = pass.flag("KEEP").input("uKeep", keep);
    }
    pass.flag_if("SIMPLE_SHADING", !is_lit(rules))
        .flag_if("PER_SAMPLE", rules.shading == Shading::PerSample)
        .flag_if("ALPHA_TO_COVERAGE", rules.alpha == AlphaRule::ToCoverage)
        .flag_if("SHARPEN_ALPHA", rules.alpha == AlphaRule::Sharpened)
        .flag_if("PATTERN_ONCE", rules.sub_pixel == SubPixel::Once)
        .flag_if("PATTERN_LOOP", rules.sub_pixel == SubPixel::Loop)
}

fn mark_stencil(build: &mut Build, depth_stencil: &Texture) -> Result<()> {
    let pass = build
        .screen_pass(
            "stencil pattern",
            "coverage/stencil_pattern.frag",
            Targets::new(&[], Some(depth_stencil)),
        )
        .flag_if("STRIPES", build.settings.coverage.stencil_pattern == StencilPattern::Stripes)
        .state(State::with_stencil(StencilTest::replace(1)));
    build.run_step(Stage::Geometry, pass, Replay::Whole)
}

fn heatmap(build: &mut Build, draws: &Rc<Draws>, surfaces: &Surfaces) -> Result<Option<Heat>> {
    let (rules, samples) = (&build.settings.coverage, build.plan.samples);
    let mask = surfaces.mask();
    Ok(Some(match rules.show {
        Heatmap::Color => return Ok(None),
        Heatmap::Covered => build.covered_heat(mask)?,
        Heatmap::Mask => build.mask_heat(mask)?,
        Heatmap::Fragments => build.fragment_heat(surfaces.owner())?,
        Heatmap::Depth => build.depth_heat(&surfaces.depth_stencil)?,
        Heatmap::Surviving => heatmaps::of_samples(
            "Samples surviving",
            &build.measure("surviving", &[("uOwner", surfaces.owner())])?,
            samples,
        ),
        Heatmap::Invocations => Heat::of_counts(
            "Shader invocations",
            &build.tallied(INVOCATIONS),
            1,
            (2 * samples).clamp(8, 16),
        ),
        Heatmap::Bit => {
            let bit = rules.bit.min(samples - 1);
            let (pass, values) =
                build.measuring("display/measure.frag", "one_bit", &[("uMask", mask)])?;
            build.run(Stage::Analysis, pass.input("uBit", bit as i32))?;
            let swatches = vec![
                swatch(0, None, "nothing drawn"),
                swatch(1, palette::BLUE, "clear"),
                swatch(2, palette::ORANGE, "set"),
                swatch(3, None, "set, as are all the others"),
            ];
            Heat::new(format!("Bit {bit} of the mask"), &values, swatches)
        }
        Heatmap::Removed => {
            // The same draws with early tests alone leave the same owners, and their raster masks.
            let raster = match build.plan.post_depth {
                Support::Off => surfaces.clone(),
                _ => build.aside(|build| draw_scene(build, draws, Tests::Early, false))?,
            };
            let raster = raster.mask.as_ref().unwrap_or(mask);
            let values = build.measure("removed", &[("uMask", mask), ("uRasterMask", raster)])?;
            let heat = Heat::of_counts(
                "Bits removed by post-depth coverage",
                &values,
                0,
                (samples - 1).min(7),
            );
            match build.plan.post_depth {
                Support::Off => heat.note("Post-depth coverage is off, so it removes nothing."),
                _ => heat,
            }
        }
    }))
}
