//! What `gl_SampleMaskIn` holds without any extension, and what `gl_SampleMask` does.

use super::rule::{Advice, Rule, TriedAt};
use crate::check::script::{
    Expectation, Force, Notation, Occluder, ProbeDraw, ProbeValue, RecordPart, TestRig,
};
use crate::gpu::DepthTest;
use crate::gpu::SampleCoverage;
use crate::reference::Timing;

const INPUT: Rule = Rule {
    spec: "OpenGL 4.5, 15.2.2",
    advice: Advice("gl_SampleMaskIn", "shade per sample, or store a triangle's ID in each sample"),
    ..Rule::BASE
};
const LATE: Rule = Rule {
    advice: Advice(
        "the mask of a fragment that is partly hidden",
        "record masks in a pass with the tests off",
    ),
    ..INPUT
};
const EARLY: Rule = Rule { spec: "OpenGL 4.5, 7.12.1, 14.9.4 and 15.2.2", ..LATE };
const PER_SAMPLE: Rule = Rule {
    advice: Advice("the mask in a per-sample shader", "use 1 << gl_SampleID in its place"),
    ..INPUT
};
const COVERAGE: Rule = Rule {
    spec: "OpenGL 4.5, 14.9.3 and 15.2.2",
    advice: Advice("GL_SAMPLE_MASK or GL_SAMPLE_COVERAGE", "write gl_SampleMask in the shader"),
    counts: TriedAt::Multisampled,
    ..Rule::BASE
};

pub const RULES: &[Rule] = &[
    Rule {
        name: "full",
        claim: "A covered pixel has one bit for each sample.",
        write: |rig| {
            let masks = rig.record_fresh(ProbeDraw::plain());
            rig.expect("mask", rig.full(), masks.joined());
        },
        ..INPUT
    },
    Rule {
        name: "late-depth",
        claim: "With late tests, samples hidden by depth keep their bits.",
        write: |rig| behind(rig, Occluder::Depth, ProbeDraw::plain(), Timing::Late),
        ..LATE
    },
    Rule {
        name: "late-stencil",
        claim: "With late tests, samples hidden by stencil keep their bits.",
        write: |rig| behind(rig, Occluder::Stencil, ProbeDraw::plain(), Timing::Late),
        ..LATE
    },
    Rule {
        name: "early-depth",
        claim: "An early depth test clears no bit, but drops a fragment that is all hidden.",
        write: |rig| behind(rig, Occluder::Depth, early_tests(), Timing::Early),
        ..EARLY
    },
    Rule {
        name: "early-stencil",
        claim: "An early stencil test clears no bit, but drops a fragment that is all hidden.",
        write: |rig| behind(rig, Occluder::Stencil, early_tests(), Timing::Early),
        ..EARLY
    },
    Rule {
        name: "sample-id",
        claim: "A shader that reads gl_SampleID sees only its own bit.",
        write: |rig| {
            own_bits(rig, ProbeDraw::plain().flag("SAMPLE_ID"));
            let ids = ProbeValue::invocations(RecordPart::SampleId);
            rig.expect("gl_SampleID", rig.each_sample(|sample| sample), ids);
        },
        ..PER_SAMPLE
    },
    Rule {
        name: "sample-position",
        claim: "A shader that reads gl_SamplePosition sees only its own bit.",
        write: |rig| own_bits(rig, ProbeDraw::plain().flag("SAMPLE_POSITION")),
        ..PER_SAMPLE
    },
    Rule {
        name: "sample-input",
        claim: "A shader with a sample-qualified input sees only its own bit.",
        write: |rig| own_bits(rig, ProbeDraw::plain().define("PLACE", "sample")),
        ..PER_SAMPLE
    },
    Rule {
        name: "min-sample-shading",
        claim: "Under glMinSampleShading each covered bit is in exactly one invocation.",
        advice: Advice(
            "the mask under glMinSampleShading",
            "shade once a pixel, or per sample by reading gl_SampleID",
        ),
        counts: TriedAt::Multisampled,
        write: |rig| {
            for rate in [0.25, 0.5, 1.0] {
                let masks = rig.record_fresh(at_rate(Some(rate)));
                rig.expect(format_args!("rate {rate}"), rig.full(), masks.joined());
            }
        },
        ..INPUT
    },
    Rule {
        name: "invocations",
        claim: "How often a covered pixel is shaded is the driver's choice, above a minimum.",
        spec: "OpenGL 4.5, 7.12.1 and 14.3.1.1",
        advice: Advice("the number of invocations", "weight each by the bits of its mask"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            for (what, rate) in [("plain", None), ("at rate 0.5", Some(0.5))] {
                let masks = rig.record_fresh(at_rate(rate));
                rig.note(what, masks.length());
            }
        },
        ..Rule::BASE
    },
    Rule {
        name: "shading-rate",
        claim: "Reading gl_SampleMaskIn usually adds no invocation, though a driver may add some.",
        spec: "OpenGL 4.5, 7.12.1",
        advice: Advice(
            "reading gl_SampleMaskIn at no cost",
            "read it only in a cheap pass, and join the masks of a fragment's invocations",
        ),
        counts: TriedAt::Multisampled,
        write: |rig| {
            let masks =
                rig.record_fresh(ProbeDraw::plain().flag("NO_MASK").label("Not reading it"));
            let without = Expectation::Exactly(rig.keep("without", masks.length()));
            let masks = rig.record_fresh(ProbeDraw::plain());
            rig.judge(Force::Usual, "invocations", without, masks.length());
        },
        ..Rule::BASE
    },
    Rule {
        name: "sample-mask",
        claim: "GL_SAMPLE_MASK acts before the shader.",
        write: |rig| {
            let masks = rig.record_fresh(ProbeDraw::plain().only_samples(rig.even()));
            rig.expect("mask", rig.even(), masks.joined());
            rig.expect("written", rig.even(), ProbeValue::written());
        },
        ..COVERAGE
    },
    Rule {
        name: "sample-coverage",
        claim: "GL_SAMPLE_COVERAGE acts before the shader; 0 keeps nothing and 1 everything.",
        write: sample_coverage,
        ..COVERAGE
    },
    Rule {
        name: "sample-coverage-pattern",
        claim: "Which samples GL_SAMPLE_COVERAGE keeps is the driver's choice.",
        write: |rig| {
            for value in [0.25, 0.5, 0.75] {
                rig.record_fresh(with_coverage(value, false));
                rig.note(value, ProbeValue::written());
            }
        },
        ..COVERAGE
    },
    Rule {
        name: "output",
        claim: "gl_SampleMask acts after the shader: it stops writes, and leaves the input alone.",
        spec: "OpenGL 4.5, 15.2.3",
        advice: Advice("writing gl_SampleMask", "shade per sample, and discard"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            let masks = rig.record_fresh(ProbeDraw::plain().flag("DROP").value(1));
            rig.expect("mask", rig.full(), masks.joined());
            rig.expect("written", rig.full() & !1, ProbeValue::written());
        },
        ..Rule::BASE
    },
    Rule {
        name: "dropped-late",
        claim: "With late tests, samples that the shader drops keep their old depth.",
        spec: "OpenGL 4.5, 15.2.3 and 17.3",
        advice: Advice("cut-outs that write depth", "draw them last, with depth writes off"),
        write: |rig| dropped(rig, ProbeDraw::plain(), Timing::Late),
        ..Rule::BASE
    },
    Rule {
        name: "dropped-early",
        claim: "With early tests, samples that the shader drops have their depth written anyway.",
        spec: "OpenGL 4.5, 14.9.4",
        advice: DROPPING,
        write: |rig| dropped(rig, early_tests(), Timing::Early),
        ..Rule::BASE
    },
    Rule {
        name: "single-sample",
        claim: "On a single-sample target the mask is 1, and multisample state does nothing.",
        spec: "OpenGL 4.5, 14.9.3, 15.2.2 and 17.3.1",
        advice: Advice(
            "leaving multisample state on when MSAA is off",
            "disable it, and take the mask to be 1",
        ),
        counts: TriedAt::Single,
        write: |rig| {
            let draw = with_coverage(0.0, false).only_samples(0).alpha_to_coverage(0.0);
            let masks = rig.record_fresh(draw);
            rig.expect("mask", 1, masks.joined());
            rig.expect("written", 1, ProbeValue::written());
        },
        ..Rule::BASE
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off the mask is 1, and every sample is written.",
        spec: "OpenGL 4.5, 14.3.1 and 15.2.2",
        advice: MULTISAMPLE_OFF,
        counts: TriedAt::Multisampled,
        write: |rig| {
            let masks = rig.record_fresh(ProbeDraw::plain().multisample_off());
            rig.expect("mask", 1, masks.all_bits());
            rig.expect("written", rig.full(), ProbeValue::written());
            hidden_with_multisample_off(rig, early_tests());
        },
        ..Rule::BASE
    },
];

pub const DROPPING: Advice = Advice(
    "dropping samples under early tests",
    "write depth in a pre-pass, then test GL_EQUAL with depth writes off",
);
pub const MULTISAMPLE_OFF: Advice =
    Advice("the mask with GL_MULTISAMPLE off", "take any mask but 0 to mean the whole pixel");

pub fn early_tests() -> ProbeDraw {
    ProbeDraw::plain().flag("EARLY_TESTS")
}

fn at_rate(rate: Option<f32>) -> ProbeDraw {
    ProbeDraw::plain().multisample(|state| state.shading = rate)
}

fn with_coverage(value: f32, inverted: bool) -> ProbeDraw {
    ProbeDraw::plain()
        .multisample(|state| state.coverage = Some(SampleCoverage { value, inverted }))
}

/// The mask of a full-pixel fragment, with each set of samples hidden in turn.
pub fn behind(rig: &mut TestRig, occluder: Occluder, draw: ProbeDraw, timing: Timing) {
    let parts = (timing == Timing::Early).then(|| parts_of(rig, draw.clone()));
    for hidden in rig.hidden_sets() {
        let draw = rig.hide(occluder, hidden, draw.clone());
        let (mask, visible) = (rig.record(draw).joined(), rig.full() & !hidden);
        let expected = match timing {
            Timing::Late => rig.full().into(),
            _ if visible == 0 => ProbeValue::not_run(),
            _ => left_of(rig, parts.clone(), visible, &mask),
        };
        rig.expect(format_args!("{hidden:#X} hidden"), expected, mask);
    }
}

/// The masks of a full-pixel fragment's invocations, with nothing hidden.
pub fn parts_of(rig: &mut TestRig, draw: ProbeDraw) -> ProbeValue {
    let masks = rig.record_fresh(draw.label("With nothing hidden"));
    rig.keep("parts", masks)
}

/// What `mask` should be when only the `visible` samples pass. Under post-depth coverage (no
/// `parts`) it is `visible`. Under early tests alone it is full, unless the driver splits the
/// fragment into invocations, whose masks are `parts`, and drops those that are wholly hidden.
pub fn left_of(
    rig: &TestRig,
    parts: Option<ProbeValue>,
    visible: u32,
    mask: &ProbeValue,
) -> ProbeValue {
    parts.map_or(visible.into(), |parts| {
        mask.clone().either(rig.full().into(), parts.touching(visible))
    })
}

pub fn hidden_with_multisample_off(rig: &mut TestRig, draw: ProbeDraw) {
    let draw = rig.hide(Occluder::Depth, rig.full(), draw.multisample_off());
    let masks = rig.record(draw);
    rig.expect("hidden", ProbeValue::not_run(), masks);
}

pub fn own_bits(rig: &mut TestRig, draw: ProbeDraw) {
    let masks = rig.record_fresh(draw);
    rig.expect("masks", rig.each_sample(|sample| 1 << sample), masks);
}

fn sample_coverage(rig: &mut TestRig) {
    for (value, expected) in [(0.0, 0), (1.0, rig.full())] {
        rig.record_fresh(with_coverage(value, false));
        rig.expect(format_args!("written at {value}"), expected, ProbeValue::written());
    }
    let masks = rig.record_fresh(with_coverage(0.5, false));
    let half = rig.keep("half", ProbeValue::written());
    rig.expect("mask at 0.5", half.clone(), masks.all_bits());
    rig.record_fresh(with_coverage(0.5, true));
    let rest = ProbeValue::from(rig.full()).shown(Notation::Mask).minus(half);
    rig.expect("written at 0.5, inverted", rest, ProbeValue::written());
}

/// Colour and depth after each way that a shader has to drop samples.
pub fn dropped(rig: &mut TestRig, draw: ProbeDraw, timing: Timing) {
    let draw = draw.depth(DepthTest::LESS);
    let mut ways = vec![("discard", draw.clone().flag("DISCARD").alpha(0.0), 0)];
    if rig.samples > 1 {
        ways.push(("gl_SampleMask", draw.clone().flag("DROP").value(1), !1));
        ways.push(("alpha-to-coverage", draw.alpha_to_coverage(0.0), 0));
    }
    for (way, draw, kept) in ways {
        rig.run_fresh(draw);
        let color = rig.full() & kept;
        let depth = if timing == Timing::Late { color } else { rig.full() };
        rig.expect(format_args!("colour after {way}"), color, ProbeValue::written());
        // Of alpha-to-coverage under early tests, 14.9.4 says only that depth "may" be written.
        let is_open = timing != Timing::Late && way == "alpha-to-coverage";
        let force = if is_open { Force::Usual } else { Force::Required };
        let wanted = Expectation::Exactly(depth.into());
        rig.judge(force, format_args!("depth after {way}"), wanted, ProbeValue::depth_written());
    }
}
