//! Alpha-to-coverage.

use super::{Counts, Rule};
use crate::check::lab::{Hex, Lab, WATCHED, list};
use crate::gpu::{Format, Rect, Result};

const SPEC: &str = "OpenGL 4.5, 17.3.1";

pub const RULES: &[Rule] = &[
    Rule {
        name: "ends",
        claim: "Alpha-to-coverage keeps no sample at alpha 0, and all at alpha 1.",
        spec: SPEC,
        counts: Counts::Multisampled,
        run: |lab| {
            for (alpha, expected) in [(0.0, 0), (1.0, lab.full())] {
                lab.run_fresh(lab.with_alpha(lab.pass(), alpha)?)?;
                lab.expect(format_args!("written at {alpha}"), Hex(expected), lab.written()?);
            }
            Ok(())
        },
    },
    Rule {
        name: "input-mask",
        claim: "Alpha-to-coverage acts after the shader, and leaves its mask alone.",
        spec: SPEC,
        counts: Counts::Multisampled,
        run: |lab| {
            let seen = lab.draw_fresh(lab.with_alpha(lab.pass(), 0.5)?)?;
            lab.expect("mask at 0.5", Hex(lab.full()), seen.joined());
            Ok(())
        },
    },
    Rule {
        name: "integer-target",
        claim: "Alpha-to-coverage is skipped when draw buffer 0 has an integer format.",
        spec: SPEC,
        counts: Counts::Multisampled,
        run: |lab| {
            let mut pass = lab.with_alpha(lab.pass().flag("INTEGER_FIRST"), 0.0)?;
            pass.targets.colors[0] = Some(lab.target(Format::Rgba32Ui)?);
            lab.run_fresh(pass)?;
            lab.expect("written at 0", Hex(lab.full()), lab.written()?);
            Ok(())
        },
    },
    Rule {
        name: "ramp",
        claim: "How many samples an alpha keeps, and any dither, is the driver's choice.",
        spec: SPEC,
        counts: Counts::Multisampled,
        run: ramp,
    },
];

/// The mean over a 2x2 block, so that a dither shows as a fraction.
fn ramp(lab: &mut Lab) -> Result<()> {
    let block = Rect { width: 2, height: 2, ..WATCHED };
    let mut kept = vec![];
    for tenths in 1..10u8 {
        lab.run_fresh(lab.with_alpha(lab.pass(), f32::from(tenths) / 10.0)?)?;
        let samples = lab.stored(block)?.values;
        kept.push(samples.iter().filter(|&&[_, id]| id != 0).count() as f32 / 4.0);
    }
    lab.note("samples kept at 0.1 to 0.9", list(kept));
    Ok(())
}
