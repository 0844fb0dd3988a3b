//! The coverage view: the scene drawn under every rule that shapes a mask, and heatmaps of the
//! masks that the driver gave.

use std::rc::Rc;

use crate::gpu::{Compare, Format, State, StencilTest, Targets, Texture};
use crate::render::captured::Replayed;
use crate::render::error::Result;
use crate::render::frame::{
    Count, Detail, Drawn, GeometryPass, Heat, INVOCATIONS, Keep, Prepass, RasterRules, Rate,
    Recorder, Replay, SHADES, Show, Stage, Surfaces, Tally, palette, swatch,
};
use crate::render::plan::{Footprint, Support, moved_positions};
use crate::render::reads::Reads;
use crate::render::scene::{Draws, cutoff};
use crate::render::stages::{heatmaps, lights, materials, measure, resolve, sky, surfaces};
use crate::settings::{
    Backdrop, Coverage, Heatmap, Order, Settings, Shading, StencilPattern, SubPixel, Tests, key,
    keys,
};

const EVALUATIONS: Tally =
    Tally { uniform: "uEvaluations", key: "pattern_evaluations", label: "Pattern evaluations" };

pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 44, per_pixel: 48 }
}

pub fn reads(reads: &mut Reads) {
    let (settings, rules) = (reads.settings, &reads.settings.coverage);
    reads.always(keys![coverage, post_depth]);
    reads.only_if(is_lit(rules), keys![lights], "the backdrop is not `shaded`");
    materials::reads(reads);
    materials::reads_if_lit(reads, is_lit(rules));
    let colored = rules.show == Heatmap::Color;
    let backed = colored || rules.backdrop != Backdrop::Flat;
    reads.only_if(backed, keys![exposure], "the backdrop is flat");
    reads.shown_if(backed, keys![lights, coverage.sub_pixel], "the backdrop is flat");
    reads.only_if(!colored, keys![coverage.backdrop], "the picture is the colour buffer itself");
    reads.only_for(rules.show, &[Heatmap::Bit], key!(coverage.show), keys![coverage.bit]);
    reads.only_for(
        rules.shading,
        &[Shading::MinRate],
        key!(coverage.shading),
        keys![coverage.rate],
    );
    let per_sample = rules.shading == Shading::PerSample;
    reads.only_if(!per_sample, keys![coverage.centroid], "the inputs are taken at each sample");
    reads.only_if(
        !settings.post_depth,
        keys![coverage.early_tests],
        "post-depth coverage implies it",
    );
    let cutouts = reads.has(|material| cutoff(material).is_some());
    reads.only_if(
        cutouts,
        keys![coverage.alpha, coverage.cutout_prepass],
        "nothing in the scene is cut out",
    );
    reads.shown_if(backed || cutouts, keys![coverage.centroid], "the backdrop is flat");
    let early = settings.post_depth || rules.early_tests;
    reads.only_if(early, keys![coverage.cutout_prepass], "the tests are late");
    reads.only_if(!rules.prepass, keys![coverage.cutout_prepass], "everything has a pre-pass");
    reads.multisampled_only(keys![coverage.sample_mask, coverage.keep, coverage.centroid]);
    reads.multisampled_only(keys![coverage.sample_coverage, coverage.invert_coverage]);
    reads.multisampled_only(keys![coverage.shading, coverage.rate]);
    if let Err(why) = moved_positions(settings, &reads.caps.without(&settings.disabled_extensions))
    {
        reads.only_if(false, keys![coverage.sample_positions], &why);
    }
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let rules = &frame.settings.coverage;
    if rules.show == Heatmap::Invocations {
        frame.insist_on_counts();
    }
    explain(frame);
    if is_lit(rules) {
        lights::switch_on(frame, frame.settings.into())?;
    }
    let draws = in_order(frame, rules.order)?;
    let tests = frame.plan.tests_or(if rules.early_tests { Tests::Early } else { Tests::Late });
    let owner = matches!(rules.show, Heatmap::Fragments | Heatmap::Surviving);
    let surfaces = draw_scene(frame, &draws, tests, owner)?;
    if is_lit(rules) {
        sky::fill(frame, &surfaces)?;
    }
    let colors = resolve::plain(frame, surfaces.color())?;

    if rules.sub_pixel == SubPixel::Loop
        && frame.detail > Detail::Bare
        && frame.plan.post_depth != Support::Off
    {
        let mut without = frame.another(Detail::Counted);
        draw_scene(&mut without, &draws, Tests::Early, false)?;
        let saved = Count::Excess(without.tallied(EVALUATIONS), frame.tallied(EVALUATIONS));
        frame.compared_with(without);
        frame.counts.add("evaluations_saved", "Saved by post-depth coverage", saved);
    }
    let show = show(frame, &surfaces, &|early| draw_scene(early, &draws, Tests::Early, false))?;
    Ok(Drawn { surfaces, colors, show })
}

/// A captured frame keeps its own raster state; the settings choose only when its tests run.
pub fn reads_captured(reads: &mut Reads) {
    let (settings, rules) = (reads.settings, &reads.settings.coverage);
    reads.always(keys![coverage.show, coverage.backdrop, post_depth]);
    reads.only_for(rules.show, &[Heatmap::Bit], key!(coverage.show), keys![coverage.bit]);
    reads.only_if(
        !settings.post_depth,
        keys![coverage.early_tests],
        "post-depth coverage implies it",
    );
}

pub fn draw_captured(frame: &mut Recorder) -> Result<Drawn> {
    let rules = &frame.settings.coverage;
    if rules.show == Heatmap::Invocations {
        frame.insist_on_counts();
    }
    let replayed = Replayed::of(frame)?;
    let tests = frame.plan.tests_or(if rules.early_tests { Tests::Early } else { Tests::Late });
    let (colors, surfaces) = (replayed.colors(frame)?, replayed.record(frame, tests)?);
    let show = show(frame, &surfaces, &|early| replayed.record(early, Tests::Early))?;
    Ok(Drawn { surfaces, colors, show })
}

/// Draws the same again, with early tests alone.
type WithEarlyTests<'a> = &'a dyn Fn(&mut Recorder) -> Result<Surfaces>;

fn show(frame: &mut Recorder, surfaces: &Surfaces, again: WithEarlyTests) -> Result<Show> {
    Ok(match heatmap(frame, surfaces, again)? {
        Some(heat) if frame.settings.coverage.backdrop == Backdrop::Flat => {
            Show::Heat(heat.without_picture())
        }
        Some(heat) => Show::Heat(heat),
        None => Show::Lit,
    })
}

fn is_lit(rules: &Coverage) -> bool {
    rules.backdrop == Backdrop::Shaded || rules.show == Heatmap::Color
}

/// Says why a rule that is on has no effect.
fn explain(frame: &mut Recorder) {
    let rules = &frame.settings.coverage;
    if frame.plan.samples == 1 && rules.alpha.uses_coverage() {
        frame.note("Alpha-to-coverage does nothing at 1x: GL applies it only to a multisampled target, so cut-outs are drawn whole.");
    }
    if frame.plan.samples == 1
        && (rules.keep.or(rules.sample_mask).is_some() || rules.sample_coverage < 1.0)
    {
        frame.note("Sample masks do nothing at 1x: GL applies them only to a multisampled target.");
    }
    surfaces::note_solid_glass(frame);
}

fn in_order(frame: &Recorder, order: Order) -> Result<Rc<Draws>> {
    if order == Order::AsGiven {
        return frame.scene.everything(frame.gpu);
    }
    let mut items = frame.scene.nearest_first(frame.scene.items(), &frame.camera);
    if order == Order::BackToFront {
        items.reverse();
    }
    frame.scene.draws(frame.gpu, items)
}

fn draw_scene(
    frame: &mut Recorder,
    draws: &Rc<Draws>,
    tests: Tests,
    owner: bool,
) -> Result<Surfaces> {
    let rules = &frame.settings.coverage;
    let patterned = rules.stencil_pattern != StencilPattern::Off;
    let surfaces = surfaces::cleared(
        frame,
        Some(Format::Rgba16F),
        Keep { mask: true, owner },
        patterned.then_some(0),
    )?;
    if patterned {
        mark_stencil(frame, &surfaces.depth_stencil)?;
    }
    let looks = (rules.sub_pixel != SubPixel::Off).then_some(EVALUATIONS);
    let pass = GeometryPass {
        raster: raster_rules(rules),
        tests,
        stencil: patterned.then_some(StencilTest::read_only(Compare::Equal, 0)),
        alpha: rules.alpha,
        prepass: match (rules.prepass, rules.cutout_prepass && tests != Tests::Late) {
            (true, _) => Prepass::Everything,
            (false, true) => Prepass::Cutouts,
            (false, false) => Prepass::None,
        },
        tallies: [SHADES, INVOCATIONS].into_iter().chain(looks).collect(),
        ..GeometryPass::new("coverage", "coverage/coverage.frag", draws, &surfaces)
    };
    let pass = (pass.flag_if("SIMPLE_SHADING", !is_lit(rules)))
        .flag_if("PATTERN_ONCE", rules.sub_pixel == SubPixel::Once)
        .flag_if("PATTERN_LOOP", rules.sub_pixel == SubPixel::Loop);
    surfaces::draw(frame, pass)?;
    Ok(surfaces)
}

fn raster_rules(rules: &Coverage) -> RasterRules {
    let thinned = rules.sample_coverage < 1.0 || rules.invert_coverage;
    RasterRules {
        centroid: rules.centroid,
        shape_at_centre: false,
        rate: match rules.shading {
            Shading::PerPixel => Rate::Pixel,
            Shading::MinRate => Rate::AtLeast(rules.rate),
            Shading::PerSample => Rate::Sample,
        },
        sample_mask: rules.sample_mask,
        coverage: thinned.then_some((rules.sample_coverage, rules.invert_coverage)),
        kept: rules.keep,
    }
}

fn mark_stencil(frame: &mut Recorder, depth_stencil: &Texture) -> Result<()> {
    let pattern = frame.settings.coverage.stencil_pattern;
    let pass = frame
        .screen_pass(
            "stencil pattern",
            "coverage/stencil_pattern.frag",
            Targets::new(&[], Some(depth_stencil)),
        )
        .flag_if("STRIPES", pattern == StencilPattern::Stripes)
        .state(State::with_stencil(StencilTest::replace(1)));
    frame.run_step(Stage::Geometry, pass, Replay::Pattern(pattern))
}

fn heatmap(
    frame: &mut Recorder,
    surfaces: &Surfaces,
    again: WithEarlyTests,
) -> Result<Option<Heat>> {
    let (rules, samples) = (&frame.settings.coverage, frame.plan.samples);
    let mask = surfaces.mask();
    Ok(Some(match rules.show {
        Heatmap::Color => return Ok(None),
        Heatmap::Covered => heatmaps::covered(frame, mask)?,
        Heatmap::Mask => heatmaps::mask(frame, mask)?,
        Heatmap::Fragments => heatmaps::fragments(frame, surfaces.owner())?,
        Heatmap::Depth if frame.is_captured() => Replayed::depth_heat(frame, surfaces)?,
        Heatmap::Depth => heatmaps::depth(frame, &surfaces.depth_stencil)?,
        Heatmap::Surviving => heatmaps::of_samples(
            "Samples surviving",
            &measure::run(frame, "surviving", &[("uOwner", surfaces.owner())])?,
            samples,
        ),
        Heatmap::Invocations => Heat::of_counts(
            "Shader invocations",
            &frame.tallied(INVOCATIONS),
            1,
            (2 * samples).clamp(8, 16),
        ),
        Heatmap::Bit => {
            let bit = rules.bit.min(samples - 1);
            let (pass, values) =
                measure::pass(frame, "display/measure.frag", "one_bit", &[("uMask", mask)])?;
            frame.run(Stage::Analysis, pass.input("uBit", bit as i32))?;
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
            let raster = match frame.plan.post_depth {
                Support::Off => surfaces.clone(),
                _ => {
                    let mut early = frame.another(Detail::Bare);
                    let raster = again(&mut early)?;
                    frame.compared_with(early);
                    raster
                }
            };
            let raster = raster.mask.as_ref().unwrap_or(mask);
            let values =
                measure::run(frame, "removed", &[("uMask", mask), ("uRasterMask", raster)])?;
            let heat = Heat::of_counts(
                "Bits removed by post-depth coverage",
                &values,
                0,
                (samples - 1).min(7),
            );
            match frame.plan.post_depth {
                Support::Off => heat.note("Post-depth coverage is off, so it removes nothing."),
                _ => heat,
            }
        }
    }))
}
