//! Where the samples really are.

use super::rule::{Advice, Rule, TriedAt};
use super::scatter::{expect_depths, specks, specks_on_reported_positions};
use crate::check::script::{DEPTH, Force, Instruction, ProbeDraw, TestRig, cover};
use crate::gpu::DepthTest;
use crate::reference::{Dropped, PredictedFrame, Rules, SampleGrid};

pub const REPORTED: Rule = Rule {
    name: "sample-positions",
    claim: "Bit n is usually the sample at the position reported for n, though it need not be.",
    spec: "OpenGL 4.5, 14.3.1",
    advice: Advice(
        "GL_SAMPLE_POSITION to tell what covers a sample",
        "take coverage from gl_SampleMaskIn, and use the positions only for shading",
    ),
    write: |rig| specks_on_reported_positions(rig, ProbeDraw::plain()),
    ..Rule::BASE
};

pub const PROGRAMMED: &[Rule] = &[
    Rule {
        name: "moves",
        claim: "Samples move to the positions given.",
        spec: "{}, 14.3.1",
        advice: Advice("programmable sample positions", "shift the projection instead"),
        control: Some("raster.sample-positions"),
        counts: TriedAt::Plain,
        write: |rig| {
            let (mut draw, grid) = moved(rig);
            // Depth at moved positions is left to `evaluate-depth`.
            draw.targets.depth_stencil = None;
            specks(rig, draw, grid, Force::Required);
        },
    },
    Rule {
        name: "evaluate-depth",
        claim: "After glEvaluateDepthValuesARB, depth reads back as at the positions given.",
        spec: "{}, 14.3.1.X",
        advice: Advice(
            "glEvaluateDepthValuesARB",
            "leave the call out here, and write depth to a colour target if it must be exact",
        ),
        control: Some("raster.random"),
        counts: TriedAt::Plain,
        write: |rig| {
            let (draw, grid) = moved(rig);
            let [a, b, _] = cover(DEPTH / 4.0);
            let slanted = [a, b, cover(0.9)[2]];
            rig.run_fresh(draw.triangles(&[slanted]).depth(DepthTest::LESS));
            rig.add(Instruction::EvaluateDepth);
            let mut canvas = PredictedFrame::new(grid);
            canvas.draw(0, slanted, Dropped::Nothing, &Rules::OPAQUE);
            expect_depths(rig, &canvas);
        },
    },
];

/// A draw with moved samples, and its grid. The positions are on the sixteenths that every driver
/// must have, and unlike any usual pattern.
fn moved(rig: &TestRig) -> (ProbeDraw, SampleGrid) {
    let place = |n: u32| [1 + n * 3 % 8 * 2, 1 + n / 8 * 4 + n % 2 * 2].map(|k| k as f32 / 16.0);
    let positions: Vec<_> = (0..rig.samples).map(place).collect();
    let draw = ProbeDraw { locations: Some(positions.clone()), ..ProbeDraw::plain() };
    (draw, SampleGrid { positions, ..rig.grid.clone() })
}
