//! Stencil export, under either of its names.

use super::rule::{Advice, Rule, TriedAt};
use super::stencil::{self, FIXED, REPLACES, stencils, stores, with_reference};
use crate::check::script::{Expectation, Force, ProbeDraw, ProbeValue, TestRig, WATCHED};
use crate::gpu::StencilTest;

/// The one rule that needs both extensions.
pub const WITH_POST_DEPTH: &str = "with-post-depth";

const EXPORT: Rule = Rule {
    spec: "{}, 7.2",
    advice: Advice(
        "stencil export",
        "draw the values to an integer attachment, and copy them to the stencil a bit at a time",
    ),
    control: Some("stencil.replace"),
    ..Rule::BASE
};
/// The base of the rules that an export is ignored under early tests, which neither extension mentions.
const TOO_LATE: Rule = Rule {
    spec: "inferred from OpenGL 4.5, 14.9.4",
    advice: Advice("an export being ignored under early tests", "take the write out"),
    ..EXPORT
};

/// A core rule's script, with the reference exported.
const fn exported(core: Rule, control: &'static str, claim: &'static str) -> Rule {
    let spec = "{}, 7.2; OpenGL 4.5, 17.3.3";
    Rule { name: core.name, claim, spec, control: Some(control), write: core.write, ..EXPORT }
}

pub const RULES: &[Rule] = &[
    exported(stencil::REPLACE, "stencil.replace", "GL_REPLACE stores the exported value."),
    exported(
        stencil::TEST,
        "stencil.test",
        "The exported value is the reference in the stencil test.",
    ),
    Rule {
        name: "wraps",
        claim: "Only the low eight bits count: 300 gives 44, and -1 gives 255.",
        advice: Advice("exporting a value outside 0 to 255", "mask it with 0xFF in the shader"),
        write: |rig| {
            stores(rig, 300, with_reference(rig, 300, REPLACES), 44);
            stores(rig, -1, with_reference(rig, -1, REPLACES), 255);
        },
        ..EXPORT
    },
    Rule {
        name: "per-sample",
        claim: "With per-sample shading, each sample gets its own value.",
        advice: Advice(
            "exporting a value for each sample",
            "draw once for each sample, under GL_SAMPLE_MASK",
        ),
        control: Some("readback.stencil"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            rig.run_fresh(with_reference(rig, 20, REPLACES).flag("SAMPLE_ID"));
            let expected = rig.each_sample(|sample| 20 + 7 * sample);
            rig.expect("exported", expected, ProbeValue::stencils(WATCHED));
        },
        ..EXPORT
    },
    Rule {
        spec: "{}, 7.2; OpenGL 4.5, 17.4.2",
        ..exported(
            stencil::WRITE_MASK,
            "stencil.write-mask",
            "The stencil write mask still applies.",
        )
    },
    exported(
        stencil::OTHER_OPERATIONS,
        "stencil.other-operations",
        "Operations other than GL_REPLACE ignore the exported value.",
    ),
    exported(
        stencil::HIDDEN,
        "stencil.hidden",
        "Samples hidden by depth or by stencil get the value only from their own operation.",
    ),
    exported(stencil::DISCARD, "stencil.discard", "A discarded fragment stores nothing."),
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off, an exported value does what a fixed one does.",
        spec: "{}, 7.2; OpenGL 4.5, 17.3.10",
        advice: Advice("stencil export with GL_MULTISAMPLE off", "leave it on"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            let fixed = ProbeDraw::plain().label("With a fixed reference");
            rig.run_fresh(fixed.stencil(StencilTest::replace(77)).multisample_off());
            let fixed = rig.keep("fixed", stencils());
            rig.run_fresh(with_reference(rig, 77, REPLACES).multisample_off());
            let exported = rig.keep("exported", stencils());
            rig.expect("stencil", exported.clone().either(77.into(), fixed), exported);
        },
        ..EXPORT
    },
    Rule {
        name: "early-tests",
        claim: "By inference, under early_fragment_tests the export comes too late and is ignored.",
        write: |rig| too_late(rig, "EARLY_TESTS"),
        ..TOO_LATE
    },
    Rule {
        name: WITH_POST_DEPTH,
        claim: "By inference, under post-depth coverage too the export is ignored.",
        write: |rig| too_late(rig, rig.post_depth.define()),
        ..TOO_LATE
    },
    Rule {
        name: "never-written",
        claim: "A shader that has no write to the export gets the fixed reference.",
        advice: Advice(
            "enabling stencil export in a shader that does not export",
            "take the #extension line out of that shader",
        ),
        write: |rig| stores(rig, "stencil", rig.extended().stencil(REPLACES), FIXED),
        ..EXPORT
    },
    Rule {
        name: "skipped-write",
        claim: "On a path that skips the write, the reference is undefined.",
        advice: Advice("a path that skips the export", "write it on every path"),
        write: |rig| {
            rig.run_fresh(rig.extended().flag("EXPORT_SKIPPED").value(77).stencil(REPLACES));
            let what = format_args!("stored, with {FIXED} fixed and 77 on the other path");
            rig.note(what, stencils());
        },
        ..EXPORT
    },
];

fn too_late(rig: &mut TestRig, qualifier: &'static str) {
    rig.run_fresh(with_reference(rig, 77, REPLACES).flag(qualifier));
    rig.judge(Force::Usual, "stencil", Expectation::Exactly(u32::from(FIXED).into()), stencils());
}
