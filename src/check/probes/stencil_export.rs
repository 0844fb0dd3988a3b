//! Stencil export, under either of its names.

use super::mask::multisample_off;
use super::{Counts, Rule};
use crate::check::lab::{Hex, Lab, Occluder, list};
use crate::gpu::{Pass, Result, StencilOp, StencilTest};
use crate::reference;
use crate::settings::{Choice, Compare};

const SPEC: &str = "ARB_shader_stencil_export, 7.2";
const EARLY: &str = "OpenGL 4.5, 14.9 and 15.2.4";

/// The one rule that needs both extensions.
pub const WITH_POST_DEPTH: &str = "with-post-depth";

/// The reference given to `glStencilFunc`, which no probe exports.
const FIXED: u8 = 9;
const REPLACE: StencilTest = StencilTest::replace(FIXED);

pub const RULES: &[Rule] = &[
    Rule {
        name: "replace",
        claim: "GL_REPLACE stores the exported value.",
        spec: SPEC,
        counts: Counts::All,
        run: |lab| {
            [0, 1, 170, 255]
                .into_iter()
                .try_for_each(|value| stores(lab, value, export(lab, value.into(), REPLACE), value))
        },
    },
    Rule {
        name: "test",
        claim: "The exported value is the reference in the stencil test.",
        spec: SPEC,
        counts: Counts::All,
        run: test,
    },
    Rule {
        name: "wraps",
        claim: "Only the low eight bits count: 300 gives 44, and -1 gives 255.",
        spec: "ARB_shader_stencil_export, issue 5",
        counts: Counts::All,
        run: |lab| {
            stores(lab, 300, export(lab, 300, REPLACE), 44)?;
            stores(lab, -1, export(lab, -1, REPLACE), 255)
        },
    },
    Rule {
        name: "per-sample",
        claim: "With per-sample shading, each sample gets its own value.",
        spec: SPEC,
        counts: Counts::Multisampled,
        run: |lab| {
            lab.run_fresh(export(lab, 20, REPLACE).flag("SAMPLE_ID"))?;
            let expected = (0..lab.samples).map(|sample| 20 + 7 * sample);
            lab.expect("stencil", list(expected), list(lab.stencils()?));
            Ok(())
        },
    },
    Rule {
        name: "write-mask",
        claim: "The stencil write mask still applies.",
        spec: "ARB_shader_stencil_export, issue 3",
        counts: Counts::All,
        run: |lab| {
            let pass = export(lab, 0xA5, StencilTest { write_mask: 0x0F, ..REPLACE });
            stores(lab, "0xA5 through 0x0F", pass, 0x05)
        },
    },
    Rule {
        name: "other-operations",
        claim: "Operations other than GL_REPLACE ignore the exported value.",
        spec: "OpenGL 4.5, 17.3.3",
        counts: Counts::All,
        run: |lab| {
            let results = [(StencilOp::Increment, 1), (StencilOp::Invert, 255)];
            results.into_iter().try_for_each(|(on_pass, result)| {
                stores(
                    lab,
                    on_pass.name(),
                    export(lab, 77, StencilTest { on_pass, ..REPLACE }),
                    result,
                )
            })
        },
    },
    Rule {
        name: "hidden",
        claim: "Samples hidden by depth or by stencil get the value only from their own operation.",
        spec: "ARB_shader_stencil_export, 7.2; OpenGL 4.5, 17.3.3",
        counts: Counts::All,
        run: hidden,
    },
    Rule {
        name: "discard",
        claim: "A discarded fragment stores nothing.",
        spec: SPEC,
        counts: Counts::All,
        run: |lab| {
            let pass = export(lab, 77, REPLACE).flag("DISCARD").input("uAlpha", 0.0);
            stores(lab, "stencil", pass, 0)
        },
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off, an exported value does what a fixed one does.",
        spec: "ARB_shader_stencil_export, 7.2; OpenGL 4.5, 14.3.1",
        counts: Counts::Multisampled,
        run: |lab| {
            lab.run_fresh(multisample_off(with_test(lab.pass(), StencilTest::replace(77))))?;
            let fixed = uniform(lab.stencils()?);
            lab.run_fresh(multisample_off(export(lab, 77, REPLACE)))?;
            lab.expect("stencil", fixed, uniform(lab.stencils()?));
            Ok(())
        },
    },
    Rule {
        name: "early-tests",
        claim: "Under early_fragment_tests the export comes too late, and is ignored.",
        spec: EARLY,
        counts: Counts::All,
        run: |lab| stores(lab, "stencil", export(lab, 77, REPLACE).flag("EARLY_TESTS"), FIXED),
    },
    Rule {
        name: WITH_POST_DEPTH,
        claim: "Under post-depth coverage too, the export is ignored.",
        spec: EARLY,
        counts: Counts::All,
        run: |lab| {
            let names = lab.post_depth.into_iter();
            let pass = names.fold(export(lab, 77, REPLACE), |pass, name| pass.flag(name.define()));
            stores(lab, "stencil", pass, FIXED)
        },
    },
    Rule {
        name: "never-written",
        claim: "A shader that has no write to the export gets the fixed reference.",
        spec: SPEC,
        counts: Counts::All,
        run: |lab| stores(lab, "stencil", with_test(lab.extended(), REPLACE), FIXED),
    },
    Rule {
        name: "skipped-write",
        claim: "On a path that skips the write, the reference is undefined.",
        spec: SPEC,
        counts: Counts::All,
        run: |lab| {
            let pass = lab.extended().flag("EXPORT_SKIPPED").input("uValue", 77);
            lab.run_fresh(with_test(pass, REPLACE))?;
            let what = format!("stored, with {FIXED} fixed and 77 on the other path");
            lab.note(what, uniform(lab.stencils()?));
            Ok(())
        },
    },
];

fn with_test(mut pass: Pass, test: StencilTest) -> Pass {
    pass.state.stencil = Some(test);
    pass
}

fn export(lab: &Lab, value: i32, test: StencilTest) -> Pass {
    with_test(lab.extended().flag("EXPORT").input("uValue", value), test)
}

/// One value if every sample has it.
fn uniform(values: Vec<u8>) -> String {
    list(if values.iter().all(|&value| value == values[0]) { &values[..1] } else { &values })
}

fn stores(lab: &mut Lab, what: impl std::fmt::Display, pass: Pass, expected: u8) -> Result<()> {
    lab.run_fresh(pass)?;
    lab.expect(what, expected, uniform(lab.stencils()?));
    Ok(())
}

fn test(lab: &mut Lab) -> Result<()> {
    const STORED: u8 = 100;
    for compare in [Compare::Less, Compare::Equal] {
        for value in [STORED - 1, STORED, STORED + 1] {
            lab.clear(STORED)?;
            lab.run(export(lab, value.into(), StencilTest::read_only(compare, FIXED)))?;
            let expected = if reference::passes(compare, value, STORED) { lab.full() } else { 0 };
            let what = format!("{value} {} {STORED}", compare.name());
            lab.expect(what, Hex(expected), lab.written()?);
        }
    }
    Ok(())
}

/// The even samples are hidden. The occluder leaves 1 in the stencil buffer, and all else is 0.
fn hidden(lab: &mut Lab) -> Result<()> {
    let (keep, replace) = (StencilOp::Keep, StencilOp::Replace);
    let on_depth_fail = StencilTest { on_depth_fail: replace, on_pass: keep, ..REPLACE };
    // The value's lowest bit equals that of the samples that are not hidden.
    let on_fail = StencilTest {
        compare: Compare::Equal,
        read_mask: 1,
        on_fail: replace,
        on_pass: keep,
        ..REPLACE
    };
    for (what, occluder, test, values) in [
        ("replace on pass", Occluder::Depth, REPLACE, [0, 78]),
        ("replace on depth fail", Occluder::Depth, on_depth_fail, [78, 0]),
        ("replace on stencil fail", Occluder::Stencil, on_fail, [78, 0]),
    ] {
        let pass = lab.hide(occluder, lab.even(), export(lab, 78, test))?;
        lab.run(with_test(pass, test))?;
        let expected = values.into_iter().cycle().take(lab.samples as usize);
        lab.expect(what, list(expected), list(lab.stencils()?));
    }
    Ok(())
}
