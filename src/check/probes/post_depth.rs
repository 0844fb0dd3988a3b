//! Post-depth coverage, under either of its names.

use super::early;
use super::interpolation::cut;
use super::mask::{
    DROPPING, MULTISAMPLE_OFF, behind, dropped, early_tests, hidden_with_multisample_off,
};
use super::rule::{Advice, Rule, TriedAt};
use super::scatter::{random, random_triangles};
use crate::check::script::{
    DEPTH, Expectation, Force, Occluder, ProbeDraw, ProbeValue, RecordPart, SIDE, TestRig, WHOLE,
    cover,
};
use crate::gpu::{Compare, DepthTest};
use crate::reference::Timing;

const MASKS: Rule = Rule {
    spec: "{}, 15.2.2",
    advice: Advice(
        "post-depth coverage",
        "store a triangle's ID in each sample, and derive the masks from those",
    ),
    control: Some("mask.early-depth"),
    ..Rule::BASE
};
const DECLARATION: Rule = Rule {
    spec: "{}, 4.4.1.3",
    advice: Advice("post_depth_coverage without early_fragment_tests", "declare both"),
    ..MASKS
};

pub const IMPLIES_EARLY: Rule = Rule {
    name: "implies-early-tests",
    claim: "The ARB qualifier works without early_fragment_tests.",
    write: |rig| {
        behind(rig, Occluder::Depth, ProbeDraw::plain().flag("ALONE_ARB"), Timing::PostDepth);
    },
    ..DECLARATION
};

pub const NEEDS_EARLY: Rule = Rule {
    name: "needs-early-tests",
    claim: "The EXT qualifier is refused without early_fragment_tests.",
    control: Some("mask.full"),
    counts: TriedAt::Single,
    write: |rig| {
        rig.expect("shader", 0, ProbeValue::links(ProbeDraw::plain().flag("ALONE_EXT").shader))
    },
    ..DECLARATION
};

pub const RULES: &[Rule] = &[
    Rule {
        name: "depth",
        claim: "Samples hidden by depth lose their bits.",
        write: |rig| behind(rig, Occluder::Depth, rig.extended(), Timing::PostDepth),
        ..MASKS
    },
    Rule {
        name: "stencil",
        claim: "Samples hidden by stencil lose their bits.",
        control: Some("mask.early-stencil"),
        write: |rig| behind(rig, Occluder::Stencil, rig.extended(), Timing::PostDepth),
        ..MASKS
    },
    Rule {
        claim: "With per-sample shading, each visible sample sees its own bit and no hidden one does.",
        spec: MASKS.spec,
        control: Some("early.per-sample"),
        ..early::PER_SAMPLE
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off the qualifier leaves a visible fragment's mask alone, and \
                a hidden one is dropped.",
        spec: "{}, 15.2.2; OpenGL 4.5, 15.2.2",
        advice: MULTISAMPLE_OFF,
        control: Some("mask.multisample-off"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            let visible = |draw: ProbeDraw| draw.multisample_off().depth(DepthTest::LESS);
            let masks = rig.record_fresh(visible(early_tests().label(EARLY_ALONE)));
            let early = rig.keep("early", masks.all_bits());
            let mask = rig.record_fresh(visible(rig.extended())).all_bits();
            rig.expect("mask", mask.clone().either(1.into(), early), mask);
            hidden_with_multisample_off(rig, rig.extended());
        },
    },
    Rule {
        claim: "gl_FragDepth is ignored.",
        spec: "{}, 15.2.2; OpenGL 4.5, 14.9.4",
        control: Some("early.frag-depth"),
        ..early::FRAG_DEPTH
    },
    Rule {
        name: "dropped",
        claim: "Samples that the shader drops have their depth written anyway.",
        spec: "{}, 4.4.1.3; OpenGL 4.5, 14.9.4",
        advice: DROPPING,
        control: Some("mask.dropped-early"),
        write: |rig| dropped(rig, rig.extended(), Timing::PostDepth),
        ..MASKS
    },
    Rule {
        name: "centroid",
        claim: "The qualifier does not affect the centroid. Early tests alone may move it, to any \
                point that the triangle covers.",
        spec: "{}, 15.1",
        advice: Advice(
            "a centroid that stays put when samples are hidden",
            "leave centroid off and clamp the input, or draw depth first",
        ),
        control: Some("interpolation.centroid"),
        counts: TriedAt::Multisampled,
        write: centroid,
    },
    Rule {
        spec: "{}, 15.2.2; OpenGL 4.5, 17.3.5",
        control: Some("early.samples-passed"),
        ..early::SAMPLES_PASSED
    },
    Rule {
        name: "random",
        claim: "Random triangles give the post-depth masks of the CPU reference.",
        control: Some("raster.random"),
        write: |rig| random(rig, rig.extended(), Timing::PostDepth),
        ..MASKS
    },
    Rule {
        name: "names-fragment",
        claim: "Samples of a pixel that store the same mask belong to one triangle.",
        control: Some("raster.random"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            rig.run_fresh(rig.extended().triangles(&random_triangles(2)).depth(DepthTest::LESS));
            let all = SIDE * SIDE * rig.samples;
            rig.expect_between("samples written", [all / 2, all], ProbeValue::count_written(WHOLE));
            let shared =
                ProbeValue::stored_masks(WHOLE).shared_masks(ProbeValue::ids(WHOLE), rig.samples);
            rig.expect("samples with another triangle's mask", 0, shared);
        },
        ..MASKS
    },
    Rule { control: Some("early.helpers"), ..early::HELPERS },
    Rule {
        spec: "{}, 15.2.2; OpenGL 4.5, 14.9.4",
        control: Some("early.stencil-increment"),
        ..early::STENCIL_INCREMENT
    },
];

const EARLY_ALONE: &str = "With early tests alone";

/// Compares the centroid with that under early tests alone, on a pixel that an edge cuts and on a whole one.
fn centroid(rig: &mut TestRig) {
    let places = |rig: &mut TestRig, draw: ProbeDraw, triangle| {
        let draw = draw.define("PLACE", "centroid").triangles(&[triangle]);
        rig.record(draw.depth(DepthTest::read_only(Compare::Less)));
        ProbeValue::invocations(RecordPart::Place)
    };
    rig.clear(0);
    let unhidden = places(rig, rig.extended(), cover(DEPTH)).first_pair();
    let unhidden = rig.keep("unhidden", unhidden);
    // The low half is hidden last, since the judgement after the loop reads the last draw.
    let halves = [1, 0].map(|n| rig.hidden_sets()[n]);
    for hidden in halves {
        rig.hide(Occluder::Depth, hidden, ProbeDraw::plain());
        for (what, triangle) in [("cut", cut()), ("whole", cover(DEPTH))] {
            let early = places(rig, early_tests().label(EARLY_ALONE), triangle);
            let early = rig.keep("early", early);
            let qualified = places(rig, rig.extended(), triangle);
            rig.expect(format_args!("a {what} pixel with {hidden:#X} hidden"), early, qualified);
        }
    }
    let what = format_args!("the centroid once {:#X} is hidden", halves[1]);
    let now = ProbeValue::invocations(RecordPart::Place).first_pair();
    rig.judge(Force::Usual, what, Expectation::Exactly(unhidden), now);
}
