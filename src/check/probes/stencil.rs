//! The stencil test and its operations. Stencil export runs the same scripts with the reference
//! from its shader, so these are its controls.

use std::fmt::Display;

use super::rule::{Advice, Rule};
use crate::check::script::{Occluder, ProbeDraw, ProbeValue, TestRig, WATCHED};
use crate::gpu::{Compare, StencilOp, StencilTest};
use crate::reference;
use crate::settings::Choice;

/// The reference given to `glStencilFunc` beside an export. No probe exports it.
pub const FIXED: u8 = 9;
pub const REPLACES: StencilTest = StencilTest::replace(FIXED);

const STENCIL: Rule = Rule {
    spec: "OpenGL 4.5, 17.3.3",
    advice: Advice("the stencil buffer", "keep the values in an integer attachment, and discard"),
    ..Rule::BASE
};

pub const REPLACE: Rule = Rule {
    name: "replace",
    claim: "GL_REPLACE stores the reference.",
    write: |rig| {
        for value in [1, 170, 255, 0] {
            rig.clear(100);
            rig.run(with_reference(rig, value, REPLACES));
            rig.expect(value, value as u32, stencils());
        }
    },
    ..STENCIL
};

pub const TEST: Rule =
    Rule { name: "test", claim: "The test compares with the reference.", write: test, ..STENCIL };

pub const WRITE_MASK: Rule = Rule {
    name: "write-mask",
    claim: "The stencil write mask applies.",
    spec: "OpenGL 4.5, 17.4.2",
    write: |rig| {
        let draw = with_reference(rig, 0xA5, StencilTest { write_mask: 0x0F, ..REPLACES });
        stores(rig, "0xA5 through 0x0F", draw, 0x05);
    },
    ..STENCIL
};

pub const OTHER_OPERATIONS: Rule = Rule {
    name: "other-operations",
    claim: "Operations other than GL_REPLACE ignore the reference.",
    write: |rig| {
        for (on_pass, result) in [(StencilOp::Increment, 1), (StencilOp::Invert, 255)] {
            let draw = with_reference(rig, 77, StencilTest { on_pass, ..REPLACES });
            stores(rig, on_pass.name(), draw, result);
        }
    },
    ..STENCIL
};

pub const HIDDEN: Rule = Rule {
    name: "hidden",
    claim: "Samples hidden by depth or by stencil get the reference only from their own operation.",
    write: hidden,
    ..STENCIL
};

pub const DISCARD: Rule = Rule {
    name: "discard",
    claim: "A discarded fragment stores nothing.",
    spec: "OpenGL Shading Language 4.50, 6.4",
    write: |rig| {
        let draw = with_reference(rig, 77, REPLACES).flag("DISCARD");
        stores(rig, "kept", draw.clone(), 77);
        stores(rig, "discarded", draw.alpha(0.0), 0);
    },
    ..STENCIL
};

pub const RULES: &[Rule] = &[REPLACE, TEST, WRITE_MASK, OTHER_OPERATIONS, HIDDEN, DISCARD];

/// The reference is exported if that is under test, and else fixed.
pub fn with_reference(rig: &TestRig, value: i32, test: StencilTest) -> ProbeDraw {
    match rig.extension {
        Some(_) => rig.extended().flag("EXPORT").value(value).stencil(test),
        None => ProbeDraw::plain().stencil(StencilTest { reference: value as u8, ..test }),
    }
}

/// One value if every sample of the watched pixel has it.
pub fn stencils() -> ProbeValue {
    ProbeValue::stencils(WATCHED).collapsed()
}

pub fn stores(rig: &mut TestRig, what: impl Display, draw: ProbeDraw, expected: u8) {
    rig.run_fresh(draw);
    rig.expect(what, u32::from(expected), stencils());
}

fn test(rig: &mut TestRig) {
    const STORED: u8 = 100;
    for compare in [Compare::Less, Compare::Equal] {
        for value in [STORED - 1, STORED, STORED + 1] {
            rig.clear(STORED);
            rig.run(with_reference(rig, value.into(), StencilTest::read_only(compare, FIXED)));
            let expected = if reference::passes(compare, value, STORED) { rig.full() } else { 0 };
            let what = format_args!("{value} {} {STORED}", compare.name());
            rig.expect(what, expected, ProbeValue::written());
        }
    }
}

/// The even samples are hidden. The occluder leaves 1 in the stencil buffer, and all else is 0.
fn hidden(rig: &mut TestRig) {
    let (keep, replace) = (StencilOp::Keep, StencilOp::Replace);
    let on_depth_fail = StencilTest { on_depth_fail: replace, on_pass: keep, ..REPLACES };
    // Under a read mask of 1, the reference, 78, equals the visible samples' 0 but not the occluder's 1.
    let on_fail = StencilTest {
        compare: Compare::Equal,
        read_mask: 1,
        on_fail: replace,
        on_pass: keep,
        ..REPLACES
    };
    for (what, occluder, test, values) in [
        ("replace on pass", Occluder::Depth, REPLACES, [0, 78]),
        ("replace on depth fail", Occluder::Depth, on_depth_fail, [78, 0]),
        ("replace on stencil fail", Occluder::Stencil, on_fail, [78, 0]),
    ] {
        let mut draw = with_reference(rig, 78, test);
        draw.state.depth = rig.hide(occluder, rig.even(), draw.clone()).state.depth;
        rig.run(draw);
        let expected = rig.each_sample(|sample| values[sample as usize % 2]);
        rig.expect(what, expected, ProbeValue::stencils(WATCHED));
    }
}
