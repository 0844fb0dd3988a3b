//! What `gl_SampleMaskIn` holds without any extension, and what `gl_SampleMask` does.

use super::{Counts, Rule};
use crate::check::lab::{Hex, Lab, NOT_RUN, Occluder, list};
use crate::gpu::{DepthTest, Multisample, Pass, Result};
use crate::reference::Timing;

const INPUTS: &str = "OpenGL 4.5, 15.2.2";
const EARLY: &str = "OpenGL 4.5, 14.9 and 15.2.2";
const OPERATIONS: &str = "OpenGL 4.5, 14.9.3";

pub const RULES: &[Rule] = &[
    Rule {
        name: "full",
        claim: "A covered pixel has one bit for each sample.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| {
            let seen = lab.draw_fresh(lab.pass())?;
            lab.expect("mask", Hex(lab.full()), seen.joined());
            Ok(())
        },
    },
    Rule {
        name: "late-depth",
        claim: "With late tests, samples hidden by depth keep their bits.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Depth, lab.pass(), Timing::Late),
    },
    Rule {
        name: "late-stencil",
        claim: "With late tests, samples hidden by stencil keep their bits.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Stencil, lab.pass(), Timing::Late),
    },
    Rule {
        name: "early-depth",
        claim: "An early depth test clears no bit, but drops a fragment that is all hidden.",
        spec: EARLY,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Depth, lab.pass().flag("EARLY_TESTS"), Timing::Early),
    },
    Rule {
        name: "early-stencil",
        claim: "An early stencil test clears no bit, but drops a fragment that is all hidden.",
        spec: EARLY,
        counts: Counts::All,
        run: |lab| behind(lab, Occluder::Stencil, lab.pass().flag("EARLY_TESTS"), Timing::Early),
    },
    Rule {
        name: "sample-id",
        claim: "A shader that reads gl_SampleID sees only its own bit.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| {
            let seen = own_bits(lab, "SAMPLE_ID")?;
            lab.expect("gl_SampleID", list(0..lab.samples), list(seen));
            Ok(())
        },
    },
    Rule {
        name: "sample-position",
        claim: "A shader that reads gl_SamplePosition sees only its own bit.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| own_bits(lab, "SAMPLE_POSITION").map(drop),
    },
    Rule {
        name: "sample-input",
        claim: "A shader with a sample-qualified input sees only its own bit.",
        spec: INPUTS,
        counts: Counts::All,
        run: |lab| own_bits(lab, "SAMPLE_INPUT").map(drop),
    },
    Rule {
        name: "min-sample-shading",
        claim: "Under glMinSampleShading each covered bit is in exactly one invocation.",
        spec: INPUTS,
        counts: Counts::Multisampled,
        run: |lab| {
            for rate in [0.25, 0.5, 1.0] {
                let seen = lab.draw_fresh(at_rate(lab, Some(rate)))?;
                lab.expect(format_args!("rate {rate}"), Hex(lab.full()), seen.joined());
            }
            Ok(())
        },
    },
    Rule {
        name: "invocations",
        claim: "How often a covered pixel is shaded is the driver's choice, above a minimum.",
        spec: "OpenGL 4.5, 14.3.1.1",
        counts: Counts::Multisampled,
        run: |lab| {
            for (what, rate) in [("plain", None), ("at rate 0.5", Some(0.5))] {
                let seen = lab.draw_fresh(at_rate(lab, rate))?;
                lab.note(what, seen.0.len());
            }
            Ok(())
        },
    },
    Rule {
        name: "sample-mask",
        claim: "GL_SAMPLE_MASK acts before the shader.",
        spec: OPERATIONS,
        counts: Counts::Multisampled,
        run: |lab| {
            let state = Multisample { mask: Some(lab.even()), ..Multisample::default() };
            let seen = lab.draw_fresh(with(lab.pass(), state))?;
            lab.expect("mask", Hex(lab.even()), seen.joined());
            lab.expect("written", Hex(lab.even()), lab.written()?);
            Ok(())
        },
    },
    Rule {
        name: "sample-coverage",
        claim: "GL_SAMPLE_COVERAGE acts before the shader; 0 keeps nothing and 1 everything.",
        spec: OPERATIONS,
        counts: Counts::Multisampled,
        run: sample_coverage,
    },
    Rule {
        name: "sample-coverage-pattern",
        claim: "Which samples GL_SAMPLE_COVERAGE keeps is the driver's choice.",
        spec: OPERATIONS,
        counts: Counts::Multisampled,
        run: |lab| {
            for value in [0.25, 0.5, 0.75] {
                lab.draw_fresh(with_coverage(lab, value, false))?;
                lab.note(value, lab.written()?);
            }
            Ok(())
        },
    },
    Rule {
        name: "output",
        claim: "gl_SampleMask acts after the shader: it stops writes, and leaves the input alone.",
        spec: "OpenGL 4.5, 15.2.3",
        counts: Counts::Multisampled,
        run: |lab| {
            let seen = lab.draw_fresh(lab.pass().flag("KEEP").input("uValue", !1))?;
            lab.expect("mask", Hex(lab.full()), seen.joined());
            lab.expect("written", Hex(lab.full() & !1), lab.written()?);
            Ok(())
        },
    },
    Rule {
        name: "dropped-late",
        claim: "With late tests, samples that the shader drops keep their old depth.",
        spec: "OpenGL 4.5, 15.2.3 and 17.3",
        counts: Counts::All,
        run: |lab| dropped(lab, lab.pass(), Timing::Late),
    },
    Rule {
        name: "dropped-early",
        claim: "With early tests, samples that the shader drops have their depth written anyway.",
        spec: "OpenGL 4.5, 14.9 and 15.2.4",
        counts: Counts::All,
        run: |lab| dropped(lab, lab.pass().flag("EARLY_TESTS"), Timing::Early),
    },
    Rule {
        name: "single-sample",
        claim: "On a single-sample target the mask is 1, and multisample state does nothing.",
        spec: EARLY,
        counts: Counts::Single,
        run: |lab| {
            let state = Multisample {
                mask: Some(0),
                coverage: Some((0.0, false)),
                ..Multisample::default()
            };
            let seen = lab.draw_fresh(lab.with_alpha(with(lab.pass(), state), 0.0)?)?;
            lab.expect("mask", Hex(1), seen.joined());
            lab.expect("written", Hex(1), lab.written()?);
            Ok(())
        },
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off the mask is 1, and every sample is written.",
        spec: "OpenGL 4.5, 14.3.1 and 15.2.2",
        counts: Counts::Multisampled,
        run: |lab| {
            let seen = lab.draw_fresh(multisample_off(lab.pass()))?;
            lab.expect("mask", Hex(1), Hex(seen.union()));
            lab.expect("written", Hex(lab.full()), lab.written()?);
            Ok(())
        },
    },
];

fn with(mut pass: Pass, multisample: Multisample) -> Pass {
    pass.state.multisample = multisample;
    pass
}

pub fn multisample_off(pass: Pass) -> Pass {
    with(pass, Multisample { off: true, ..Multisample::default() })
}

fn at_rate(lab: &Lab, shading: Option<f32>) -> Pass {
    with(lab.pass(), Multisample { shading, ..Multisample::default() })
}

fn with_coverage(lab: &Lab, value: f32, inverted: bool) -> Pass {
    with(lab.pass(), Multisample { coverage: Some((value, inverted)), ..Multisample::default() })
}

/// The mask of a full-pixel fragment, with each set of samples hidden in turn.
pub fn behind(lab: &mut Lab, occluder: Occluder, pass: Pass, timing: Timing) -> Result<()> {
    // A supersampled hybrid makes several fragments of it, and an early test drops each by itself.
    let parts = match timing == Timing::Early && lab.gpu.caps().hybrids.contains_key(&lab.samples) {
        true => lab.draw_fresh(pass.clone())?.masks().collect(),
        false => vec![lab.full()],
    };
    for hidden in lab.hidden_sets() {
        let shown =
            parts.iter().filter(|&part| part & !hidden != 0).fold(0, |all, part| all | part);
        let pass = lab.hide(occluder, hidden, pass.clone())?;
        let seen = lab.draw(pass)?;
        let expected = match timing {
            Timing::Early | Timing::PostDepth if hidden == lab.full() => NOT_RUN.into(),
            Timing::PostDepth => Hex(lab.full() & !hidden).to_string(),
            Timing::Early => Hex(shown).to_string(),
            Timing::Late => Hex(lab.full()).to_string(),
        };
        lab.expect(format_args!("{} hidden", Hex(hidden)), expected, seen.joined());
    }
    Ok(())
}

/// Gives the shader's `detail` for each bit.
fn own_bits(lab: &mut Lab, flag: &'static str) -> Result<Vec<u32>> {
    let seen = lab.draw_fresh(lab.pass().flag(flag))?;
    let bits = (0..lab.samples).map(|sample| Hex(1 << sample));
    lab.expect("masks", list(bits), list(seen.masks().map(Hex)));
    Ok(seen.0.iter().map(|&[_, detail]| detail).collect())
}

fn sample_coverage(lab: &mut Lab) -> Result<()> {
    for (value, expected) in [(0.0, 0), (1.0, lab.full())] {
        lab.draw_fresh(with_coverage(lab, value, false))?;
        lab.expect(format_args!("written at {value}"), Hex(expected), lab.written()?);
    }
    let seen = lab.draw_fresh(with_coverage(lab, 0.5, false))?;
    let half = lab.written()?;
    lab.expect("mask at 0.5", half, Hex(seen.union()));
    lab.draw_fresh(with_coverage(lab, 0.5, true))?;
    lab.expect("written at 0.5, inverted", Hex(lab.full() & !half.0), lab.written()?);
    Ok(())
}

/// Colour and depth after each way that a shader has to drop samples.
pub fn dropped(lab: &mut Lab, mut pass: Pass, timing: Timing) -> Result<()> {
    pass.state.depth = Some(DepthTest::LESS);
    let mut ways = vec![("discard", pass.clone().flag("DISCARD").input("uAlpha", 0.0), 0)];
    if lab.samples > 1 {
        ways.push(("gl_SampleMask", pass.clone().flag("KEEP").input("uValue", !1), !1));
        ways.push(("alpha-to-coverage", lab.with_alpha(pass, 0.0)?, 0));
    }
    for (way, pass, kept) in ways {
        lab.run_fresh(pass)?;
        let color = Hex(lab.full() & kept);
        let depth = if timing == Timing::Late { color } else { Hex(lab.full()) };
        let both = |color, depth| format!("colour {color}, depth {depth}");
        lab.expect(way, both(color, depth), both(lab.written()?, lab.depth_written()?));
    }
    Ok(())
}
