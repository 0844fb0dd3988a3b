//! Post-depth coverage, under either of its names.

use glam::vec2;

use super::mask::{behind, dropped, multisample_off};
use super::raster::{random, random_triangles, scatter};
use super::{Counts, Rule};
use crate::check::lab::{
    DEPTH, Hex, Lab, NOT_RUN, Occluder, SIDE, WATCHED, WHOLE, corner, list, with_triangles,
};
use crate::gpu::Result;
use crate::reference::Timing;

const INPUTS: &str = "ARB_post_depth_coverage, 15.2.2";
const INHERITED: &str = "ARB_post_depth_coverage, issue 2";

pub const IMPLIES_EARLY: Rule = Rule {
    name: "implies-early-tests",
    claim: "The ARB qualifier works without early_fragment_tests.",
    spec: "ARB_post_depth_coverage, overview",
    counts: Counts::All,
    run: |lab| behind(lab, Occluder::Depth, lab.pass().flag("ALONE_ARB"), Timing::PostDepth),
};

pub const NEEDS_EARLY: Rule = Rule {
    name: "needs-early-tests",
    claim: "The EXT qualifier is refused without early_fragment_tests.",
    spec: "EXT_post_depth_coverage, 4.4.1.3",
    counts: Counts::Single,
    run: |lab| {
        let pass = lab.announce(lab.pass().flag("ALONE_EXT"));
        let links = lab.gpu.compile(&pass.shader).is_ok();
        lab.expect("shader", "refused", if links { "links" } else { "refused" });
        Ok(())
    },
};

pub const RULES: &[Rule] = &[
    Rule {
        name: "depth",
        claim: "Samples hidden by depth lose their bits.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Depth, lab.extended(), Timing::PostDepth),
    },
    Rule {
        name: "stencil",
        claim: "Samples hidden by stencil lose their bits.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Stencil, lab.extended(), Timing::PostDepth),
    },
    Rule {
        name: "per-sample",
        claim: "With per-sample shading, each visible sample sees its own bit and no hidden one does.",
        spec: INPUTS,
        counts: Counts::Multisampled,
        run: per_sample,
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off a visible fragment's mask is 1, and a hidden one is dropped.",
        spec: "OpenGL 4.5, 15.2.2",
        counts: Counts::Multisampled,
        run: |lab| {
            let pass = lab.hide(Occluder::Depth, 0, multisample_off(lab.extended()))?;
            let seen = lab.draw(pass.clone())?;
            lab.expect("visible", Hex(1), Hex(seen.union()));
            let pass = lab.hide(Occluder::Depth, lab.full(), pass)?;
            let seen = lab.draw(pass)?;
            lab.expect("hidden", NOT_RUN, seen.joined());
            Ok(())
        },
    },
    Rule {
        name: "frag-depth",
        claim: "gl_FragDepth is ignored.",
        spec: INHERITED,
        counts: Counts::All,
        run: |lab| {
            // The shader's depth would be in front of the occluder.
            let hidden = lab.full() & !lab.even();
            let pass = lab.hide(Occluder::Depth, hidden, lab.extended().flag("FRAG_DEPTH"))?;
            let seen = lab.draw(pass)?;
            lab.expect("mask", Hex(lab.even()), seen.joined());
            lab.expect("samples with the triangle's depth", Hex(lab.even()), lab.depth_written()?);
            Ok(())
        },
    },
    Rule {
        name: "dropped",
        claim: "Samples that the shader drops have their depth written anyway.",
        spec: INHERITED,
        counts: Counts::All,
        run: |lab| dropped(lab, lab.extended(), Timing::PostDepth),
    },
    Rule {
        name: "centroid",
        claim: "Hiding samples does not move the centroid.",
        spec: "ARB_post_depth_coverage, 15.1",
        counts: Counts::Multisampled,
        run: centroid,
    },
    Rule {
        name: "samples-passed",
        claim: "The set bits of all invocations add up to GL_SAMPLES_PASSED.",
        spec: "ARB_post_depth_coverage, 15.2.2; OpenGL 4.5, 17.3.5",
        counts: Counts::All,
        run: |lab| {
            lab.clear(0)?;
            let pass = lab.announce(scatter(lab.extended(), &random_triangles(1)));
            let passed = lab.gpu.samples_passed(&pass)?;
            let bits: u32 = lab.masks_by_triangle().iter().map(|mask| mask.count_ones()).sum();
            lab.expect("bits", passed, bits);
            Ok(())
        },
    },
    Rule {
        name: "random",
        claim: "Random triangles give the post-depth masks of the CPU reference.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| random(lab, lab.extended(), Timing::PostDepth),
    },
    Rule {
        name: "names-fragment",
        claim: "Samples of a pixel that store the same mask belong to one triangle.",
        spec: INPUTS,
        counts: Counts::Multisampled,
        run: |lab| {
            lab.run_fresh(scatter(lab.extended(), &random_triangles(2)))?;
            let stored = lab.stored(WHOLE)?;
            let clashes = stored.pixels().filter(|pixel| {
                pixel.iter().any(|a| pixel.iter().any(|b| a[0] == b[0] && a[1] != b[1]))
            });
            lab.expect("pixels where two triangles share a mask", 0, clashes.count());
            Ok(())
        },
    },
];

/// The shader may also run for a hidden sample, if its mask is then empty.
fn per_sample(lab: &mut Lab) -> Result<()> {
    for hidden in [lab.even(), lab.full() >> 1] {
        let pass = lab.hide(Occluder::Depth, hidden, lab.extended().flag("SAMPLE_ID"))?;
        let seen = lab.draw(pass)?;
        let visible = (0..lab.samples).map(|sample| 1 << sample).filter(|bit| hidden & bit == 0);
        let masks = seen.masks().filter(|&mask| mask != 0);
        lab.expect(
            format_args!("{} hidden", Hex(hidden)),
            list(visible.map(Hex)),
            list(masks.map(Hex)),
        );
    }
    Ok(())
}

/// On a whole pixel, and on one that an edge cuts.
fn centroid(lab: &mut Lab) -> Result<()> {
    const STILL: &str = "stays";
    // The shader packs a clip-space position as two snorm16s.
    let in_window = |packed: u32| {
        let place =
            (vec2(packed as i16 as f32, (packed >> 16) as i16 as f32) / 32767.0 + 1.0) / 2.0;
        format!("({:.3}, {:.3})", place.x * SIDE as f32, place.y * SIDE as f32)
    };
    let (left, full) = (WATCHED.x as f32, lab.full());
    for (what, edge) in [("whole", left + 2.0), ("cut", left + 0.72)] {
        let triangle = [vec2(edge, 0.5), vec2(edge, 4.5), vec2(0.5, 2.5)].map(|p| corner(p, DEPTH));
        let pass = with_triangles(lab.extended().flag("CENTROID"), &[triangle]);
        let mut centroids = |hidden| -> Result<Vec<u32>> {
            let pass = lab.hide(Occluder::Depth, hidden, pass.clone())?;
            Ok(lab.draw(pass)?.0.iter().map(|&[_, place]| place).collect())
        };
        let unhidden = centroids(0)?;
        let mut seen = STILL.to_owned();
        for hidden in [0x5555_5555, 0xAAAA_AAAA, 0x3333_3333].map(|hidden| hidden & full) {
            if let Some(to) = centroids(hidden)?.into_iter().find(|at| !unhidden.contains(at)) {
                let (from, to) = (list(unhidden.iter().copied().map(in_window)), in_window(to));
                seen = format!("moves from {from} to {to} with {} hidden", Hex(hidden));
                break;
            }
        }
        lab.expect(format_args!("the centroid of a {what} pixel"), STILL, seen);
    }
    Ok(())
}
