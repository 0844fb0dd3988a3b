//! Early tests. Post-depth coverage runs the same scripts with its qualifier, so these are its
//! controls.

use glam::vec2;

use super::mask::{early_tests, left_of, parts_of};
use super::rule::{Advice, Rule, TriedAt};
use super::scatter::inner_triangles;
use crate::check::script::{
    Aspect, DEPTH, DEPTH_STENCIL, Instruction, Occluder, ProbeDraw, ProbeTarget, ProbeTargets,
    ProbeValue, RECORD_WORDS, Square, TestRig, WATCHED, corner, cover,
};
use crate::gpu::{Compare, DepthTest, Format, StencilOp, StencilTest};

pub const PER_SAMPLE: Rule = Rule {
    name: "per-sample",
    claim: "With per-sample shading and early tests, each visible sample sees its own bit.",
    spec: "OpenGL 4.5, 14.9.4 and 15.2.2",
    advice: Advice("the mask in a per-sample shader", "use 1 << gl_SampleID in its place"),
    counts: TriedAt::Multisampled,
    write: per_sample,
    ..Rule::BASE
};

pub const FRAG_DEPTH: Rule = Rule {
    name: "frag-depth",
    claim: "Under early tests gl_FragDepth is ignored.",
    spec: "OpenGL 4.5, 14.9.4",
    advice: Advice("gl_FragDepth being ignored under early tests", "take the write out"),
    write: |rig| {
        let parts = parts(rig);
        // The shader's depth would be in front of the occluder.
        let hidden = rig.full() & !rig.even();
        let draw = rig.hide(Occluder::Depth, hidden, under_test(rig).flag("FRAG_DEPTH"));
        let mask = rig.record(draw).joined();
        rig.expect("mask", left_of(rig, parts, rig.even(), &mask), mask);
        rig.expect("samples with the triangle's depth", rig.even(), ProbeValue::depth_written());
    },
    ..Rule::BASE
};

pub const SAMPLES_PASSED: Rule = Rule {
    name: "samples-passed",
    claim: "GL_SAMPLES_PASSED counts the set bits, or else every sample of a fragment with any.",
    spec: "OpenGL 4.5, 17.3.5",
    advice: Advice("the count of an occlusion query", "add up bitCount of the mask with an atomic"),
    write: |rig| {
        let mut draw = under_test(rig).flag("BY_TRIANGLE").triangles(&inner_triangles(1));
        // Without the qualifier, the masks tell what passes only if all does.
        draw.state.depth = rig.extension.map(|_| DepthTest::LESS);
        rig.run_fresh(ProbeDraw { counted: true, ..draw });
        let masks = rig.keep("masks", ProbeValue::record(0..RECORD_WORDS).without_zeros());
        let bounds = [masks.clone().bits_set(), masks.length().times(rig.samples)];
        rig.expect_between("samples passed", bounds, ProbeValue::samples_passed());
    },
    ..Rule::BASE
};

pub const HELPERS: Rule = Rule {
    name: "helpers",
    claim: "Helper invocations, hidden or uncovered, store nothing in a buffer or an image.",
    spec: "OpenGL 4.5, 7.12.1; OpenGL Shading Language 4.50, 7.1",
    advice: Advice(
        "stores or atomics in a fragment shader that takes derivatives",
        "skip them if gl_HelperInvocation is set or the mask is 0",
    ),
    write: helpers,
    ..Rule::BASE
};

pub const STENCIL_INCREMENT: Rule = Rule {
    name: "stencil-increment",
    claim: "Under GL_EQUAL, a stencil increment gives each sample to one of coplanar triangles.",
    spec: "OpenGL 4.5, 14.9.4, 17.3.3 and 17.3.4",
    advice: Advice(
        "the stencil to shade each sample once after a depth pre-pass, as compact lighting does",
        "keep a multisampled G-buffer",
    ),
    write: stencil_increment,
    ..Rule::BASE
};

pub const RULES: &[Rule] = &[PER_SAMPLE, FRAG_DEPTH, SAMPLES_PASSED, HELPERS, STENCIL_INCREMENT];

/// With post-depth coverage if that is under test, and else with early tests alone.
fn under_test(rig: &TestRig) -> ProbeDraw {
    if rig.extension.is_some() { rig.extended() } else { early_tests() }
}

/// The fragment's masks with nothing hidden, for [`left_of`]. Under post-depth coverage it needs none.
fn parts(rig: &mut TestRig) -> Option<ProbeValue> {
    rig.extension.is_none().then(|| parts_of(rig, early_tests()))
}

/// The shader may also run for a hidden sample. Under post-depth coverage its mask is then empty.
fn per_sample(rig: &mut TestRig) {
    for hidden in [rig.even(), rig.full() >> 1] {
        let draw = rig.hide(Occluder::Depth, hidden, under_test(rig).flag("SAMPLE_ID"));
        let masks = rig.record(draw).without_zeros();
        let mut bits = rig.each_sample(|sample| 1 << sample);
        let all = ProbeValue::from(bits.clone());
        bits.retain(|bit| hidden & bit == 0);
        let expected = match rig.extension {
            Some(_) => bits.into(),
            None => masks.clone().either(bits.into(), all),
        };
        rig.expect(format_args!("{hidden:#X} hidden"), expected, masks);
    }
}

/// Of a quad of pixels, the lower two are not covered and the upper left one is hidden.
fn helpers(rig: &mut TestRig) {
    // Clear of the pixels' borders, on which samples may lie.
    let edge = WATCHED.x as f32 + 1.25;
    let left = [vec2(edge, 0.0), vec2(edge, 30.0), vec2(0.0, 3.0)];
    let above = [vec2(0.0, edge), vec2(30.0, edge), vec2(3.0, 30.0)];
    let image = ProbeTarget::of(Format::R32Ui).resolved();
    rig.add(Instruction::Clear(ProbeTargets::only(image), 0));
    let occluder = ProbeDraw::plain().label("An occluder").depth(DepthTest::LESS);
    rig.run_fresh(occluder.triangles(&[left.map(|place| corner(place, DEPTH / 2.0))]));
    let draw = under_test(rig).flag("HELPERS").define("PLACE", "smooth").depth(DepthTest::LESS);
    let draw = draw.triangles(&[above.map(|place| corner(place, DEPTH))]);
    rig.run(ProbeDraw { image: Some(image), ..draw });
    let texels = ProbeValue::samples(image, Aspect::Channel(0), Square { side: 2, ..WATCHED });
    for (what, stored) in [
        ("buffer stores", ProbeValue::record(0..4)),
        ("atomics", ProbeValue::record(4..8)),
        ("image stores", texels),
    ] {
        rig.expect(format_args!("{what} in a quad"), vec![0, 0, 0, 1], stored);
    }
}

/// The odd samples belong to an occluder, and two identical triangles contend for the others.
fn stencil_increment(rig: &mut TestRig) {
    let parts = parts(rig);
    let [a, b, _] = cover(DEPTH);
    let twins = [[a, b, cover(0.9)[2]]; 2];
    let pre_pass = ProbeDraw::plain().label("A depth pre-pass").triangles(&twins);
    let pre_pass = rig.hide(Occluder::Depth, rig.full() & !rig.even(), pre_pass);
    rig.run(pre_pass.targets(ProbeTargets::only(DEPTH_STENCIL)));
    let (compare, on_pass) = (Compare::Equal, StencilOp::Increment);
    let draw = under_test(rig).triangles(&twins).depth(DepthTest::read_only(compare));
    let masks =
        rig.record(draw.stencil(StencilTest { compare, on_pass, ..StencilTest::replace(0) }));
    let even = rig.each_sample(|sample| 1 - sample % 2);
    let mask = masks.joined();
    rig.expect("mask", left_of(rig, parts, rig.even(), &mask), mask);
    rig.expect("triangles", even.clone(), ProbeValue::ids(WATCHED));
    rig.expect("stencil", even, ProbeValue::stencils(WATCHED));
}
