//! Where an input is evaluated. The input is the position in the window, so its value is the answer.

use glam::{Vec4, vec2};

use super::mask::own_bits;
use super::rule::{Advice, Rule, TriedAt};
use crate::check::script::{
    DEPTH, PLACE, ProbeDraw, ProbeValue, RecordPart, TestRig, WATCHED, corner,
};

/// A driver may round a position to sixteenths of a pixel.
const ROUNDING: u32 = PLACE / 32 + 1;
/// Where [`cut`] ends, from the watched pixel's left: short of its centre.
const EDGE: f32 = 0.4375;

const QUALIFIER: Rule = Rule {
    spec: "OpenGL 4.5, 14.3.1 and 15.1; OpenGL Shading Language 4.50, 4.5",
    counts: TriedAt::Multisampled,
    ..Rule::BASE
};
const MEMBER: Rule = Rule {
    spec: "OpenGL 4.5, 15.1; OpenGL Shading Language 4.50, 4.3.9 and 4.5",
    advice: Advice(
        "sample or centroid on a member of an interface block",
        "declare that input outside the block",
    ),
    ..QUALIFIER
};
const FUNCTION: Rule =
    Rule { spec: "OpenGL 4.5, 15.1; OpenGL Shading Language 4.50, 8.13.2", ..Rule::BASE };

pub const RULES: &[Rule] = &[
    Rule {
        name: "sample",
        claim: "A sample-qualified input is evaluated at each sample's position.",
        advice: Advice("sample-qualified inputs", "use interpolateAtSample with gl_SampleID"),
        write: |rig| at_samples(rig, qualified("sample")),
        ..QUALIFIER
    },
    Rule {
        name: "centroid",
        claim: "A centroid-qualified input is evaluated within both the pixel and the triangle.",
        advice: Advice("centroid to keep an input in range", "clamp the input"),
        write: |rig| inside(rig, qualified("centroid")),
        ..QUALIFIER
    },
    Rule {
        name: "block-sample",
        claim: "On a member of an interface block, sample gives shading at each sample's position.",
        write: |rig| at_samples(rig, qualified("sample").flag("IN_BLOCK")),
        ..MEMBER
    },
    Rule {
        name: "block-centroid",
        claim: "On a member of an interface block, centroid stays within the pixel and the triangle.",
        write: |rig| inside(rig, qualified("centroid").flag("IN_BLOCK")),
        ..MEMBER
    },
    Rule {
        name: "at-sample",
        claim: "interpolateAtSample evaluates at that sample's position, or a lone one's centre.",
        advice: Advice("interpolateAtSample", "step from the centre with dFdx and dFdy"),
        write: |rig| {
            let mut places = ProbeValue::not_run();
            rig.clear(0);
            for sample in 0..rig.samples as i32 {
                rig.record(through("interpolateAtSample(vPlace, uValue)").value(sample));
                places = rig.keep("places", places.appended(place()));
            }
            near(rig, "places", ProbeValue::positions(), places);
        },
        ..FUNCTION
    },
    Rule {
        name: "at-offset",
        claim: "interpolateAtOffset evaluates at that offset from the pixel's centre.",
        advice: Advice("interpolateAtOffset", "step from the centre with dFdx and dFdy"),
        write: |rig| {
            // In sixteenths, and within the least range that a driver may have.
            for (what, [x, y], factor) in [
                ("a constant offset", [-0.25, 0.375], ""),
                ("a variable one", [0.3125, -0.4375], " * uAlpha"),
            ] {
                rig.record_fresh(through(&format!(
                    "interpolateAtOffset(vPlace, vec2({x}, {y}){factor})"
                )));
                near(rig, what, in_pixel(0.5 + x, 0.5 + y), place());
            }
        },
        ..FUNCTION
    },
    Rule {
        name: "at-centroid",
        claim: "interpolateAtCentroid gives what a centroid-qualified input has.",
        advice: Advice("interpolateAtCentroid", "declare a second input with centroid"),
        counts: TriedAt::Multisampled,
        write: |rig| {
            rig.record_fresh(qualified("centroid").label("A centroid input").triangles(&[cut()]));
            let qualified = rig.keep("qualified", place());
            rig.record_fresh(through("interpolateAtCentroid(vPlace)").triangles(&[cut()]));
            rig.expect("numbers recorded", 2, place().length());
            near(rig, "place", qualified, place());
        },
        ..FUNCTION
    },
];

fn qualified(qualifier: &str) -> ProbeDraw {
    ProbeDraw::plain().define("PLACE", qualifier)
}

fn through(call: &str) -> ProbeDraw {
    qualified("smooth").define("INTERPOLATE", call)
}

/// Where the last draw's first invocation evaluated its input.
fn place() -> ProbeValue {
    ProbeValue::invocations(RecordPart::Place).first_pair()
}

fn in_pixel(x: f32, y: f32) -> ProbeValue {
    let place = [WATCHED.x as f32 + x, WATCHED.y as f32 + y];
    place.map(|pixels| (pixels * PLACE as f32).round() as u32).to_vec().into()
}

/// A triangle that covers the watched pixel's left, but not its centre.
pub fn cut() -> [Vec4; 3] {
    let edge = WATCHED.x as f32 + EDGE;
    [vec2(edge, 0.0), vec2(edge, 5.0), vec2(0.0, 2.5)].map(|place| corner(place, DEPTH))
}

fn near(rig: &mut TestRig, what: &str, right: ProbeValue, observed: ProbeValue) {
    rig.expect_between(what, [right.clone().minus(ROUNDING), right.plus(ROUNDING)], observed);
}

fn at_samples(rig: &mut TestRig, draw: ProbeDraw) {
    own_bits(rig, draw);
    near(rig, "places", ProbeValue::positions(), ProbeValue::invocations(RecordPart::Place));
}

fn inside(rig: &mut TestRig, draw: ProbeDraw) {
    const SLACK: f32 = 0.01;
    rig.record_fresh(draw.triangles(&[cut()]));
    let bounds = [in_pixel(-SLACK, -SLACK), in_pixel(EDGE + SLACK, 1.0 + SLACK)];
    rig.expect_between("place", bounds, place());
}
