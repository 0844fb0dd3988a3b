//! Draws over the whole target, held against the reference rasteriser.

use glam::{Vec2, Vec4, vec2};

use crate::check::script::{
    DEPTH, Expectation, FRACTION, Force, FrameValue, MOST_TRIANGLES, Notation, ProbeDraw,
    ProbeValue, RECORD_WORDS, SIDE, TestRig, WATCHED, WHOLE, corner,
};
use crate::gpu::{DepthTest, StencilOp, StencilTest};
use crate::reference::{self, Bits, Dropped, PredictedFrame, Rules, SampleGrid, Timing};

/// Numbers from -1 to 1.
fn numbers(seed: u64) -> impl FnMut() -> f32 {
    let mut rng = fastrand::Rng::with_seed(seed);
    move || rng.f32() * 2.0 - 1.0
}

/// Each is seen in perspective, and some cross the sides, the near plane or the far one.
pub fn random_triangles(seed: u64) -> Vec<[Vec4; 3]> {
    let mut any = numbers(seed);
    let triangle = |_| {
        let (centre, reach) = (Vec4::new(any(), any(), 0.4 * any(), 1.0), 0.9 + 0.8 * any());
        [(); 3].map(|()| (centre + Vec4::new(any(), any(), any(), 0.0) * reach) * (2.0 + any()))
    };
    (0..MOST_TRIANGLES).map(triangle).map(shorten).collect()
}

/// None is clipped, so each has at most one fragment in a pixel.
pub fn inner_triangles(seed: u64) -> Vec<[Vec4; 3]> {
    let mut any = numbers(seed);
    let triangle = |_| [(); 3].map(|()| Vec4::new(0.9 * any(), 0.9 * any(), 0.9 * any(), 1.0));
    (0..8).map(triangle).map(shorten).collect()
}

/// Rounds corners to three decimals, so that a triangle takes one line of a reproducer.
fn shorten(triangle: [Vec4; 3]) -> [Vec4; 3] {
    triangle.map(|corner| (corner * 1000.0).round() / 1000.0)
}

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y]))
}

/// Draws on the canvas, and predicts what the shader records under `BY_TRIANGLE`: every
/// fragment's mask, hidden ones too.
fn masks(
    canvas: &mut PredictedFrame,
    triangles: &[[Vec4; 3]],
    rules: &Rules,
) -> (Expectation, ProbeValue) {
    let mut predictions = vec![];
    for (index, &triangle) in (0..).zip(triangles) {
        let mut masks = vec![Bits::default(); (SIDE * SIDE) as usize];
        for ([x, y], fragment) in canvas.draw(index, triangle, Dropped::Nothing, rules) {
            masks[(y * SIDE + x) as usize] = match rules.timing {
                Timing::PostDepth => fragment.post_depth,
                Timing::Early | Timing::Late => fragment.raster,
            };
        }
        predictions.extend(pixels().zip(masks).map(|(pixel, Bits { value, open })| FrameValue {
            pixel,
            index,
            open,
            low: value & !open,
            high: value & !open,
        }));
    }
    (Expectation::Frame(predictions), ProbeValue::record(0..RECORD_WORDS).shown(Notation::Mask))
}

/// Finds whether the samples are where `grid` has them, by drawing a speck over each.
pub fn specks(rig: &mut TestRig, draw: ProbeDraw, grid: SampleGrid, force: Force) {
    let radius = f32::max(1.0 / 32.0, 4.0 * 0.5f32.powi(grid.subpixel_bits as i32));
    let around = [vec2(-1.5, -1.0), vec2(1.5, -1.0), vec2(0.0, 1.5)].map(|way| way * radius);
    let speck = |&position: &[f32; 2]| {
        let centre = vec2(WATCHED.x as f32, WATCHED.y as f32) + Vec2::from(position);
        around.map(|way| corner(centre + way, DEPTH))
    };
    let specks: Vec<_> = grid.positions.iter().map(speck).collect();
    rig.run(draw.flag("BY_TRIANGLE").triangles(&specks));
    let (wanted, observed) = masks(&mut PredictedFrame::new(grid), &specks, &Rules::OPAQUE);
    rig.judge(force, "wrong masks of a speck on each position", wanted, observed);
}

/// The points that decide coverage need not be the reported positions (14.3.1), and nothing can be
/// predicted unless they are. A single sample is at the centre.
pub fn specks_on_reported_positions(rig: &mut TestRig, draw: ProbeDraw) {
    let force = if rig.samples == 1 { Force::Required } else { Force::Usual };
    rig.clear(0);
    specks(rig, draw, rig.grid.clone(), force);
}

/// Checks the masks, depth and stencil of random triangles. The stencil counts the fragments that pass.
pub fn random(rig: &mut TestRig, draw: ProbeDraw, timing: Timing) {
    if rig.samples > 1 {
        let label = "The prediction holds only if the samples are where they were reported";
        specks_on_reported_positions(rig, ProbeDraw::plain().label(label));
    }
    let triangles = random_triangles(rig.samples.into());
    let on_pass = StencilOp::Increment;
    let draw = draw.flag("BY_TRIANGLE").triangles(&triangles).depth(DepthTest::LESS);
    rig.run_fresh(draw.stencil(StencilTest { on_pass, ..StencilTest::replace(0) }));

    let stencil = Some(reference::StencilRule { on_pass, ..reference::StencilRule::KEEP });
    let rules = Rules { timing, stencil, ..Rules::OPAQUE };
    let mut canvas = PredictedFrame::new(rig.grid.clone());
    let (wanted, observed) = masks(&mut canvas, &triangles, &rules);
    rig.judge(Force::Required, "wrong masks", wanted, observed);
    expect_depths(rig, &canvas);
    let samples = pixels().flat_map(|pixel| {
        let samples = (0..).zip(&canvas.pixel(pixel).samples);
        samples.filter(|(_, sample)| !sample.stencil_open).map(move |(index, sample)| {
            let value = sample.stencil.into();
            FrameValue { pixel, index, open: 0, low: value, high: value }
        })
    });
    let wanted = Expectation::Frame(samples.collect());
    rig.judge(Force::Required, "wrong stencil values", wanted, ProbeValue::stencils(WHOLE));
}

pub fn expect_depths(rig: &mut TestRig, canvas: &PredictedFrame) {
    let samples = pixels().flat_map(|pixel| {
        (0..).zip(&canvas.pixel(pixel).samples).map(move |(index, sample)| {
            let [low, high] = [sample.depth.low, sample.depth.high].map(|d| d * FRACTION as f64);
            FrameValue { pixel, index, open: 0, low: low.floor() as u32, high: high.ceil() as u32 }
        })
    });
    let wanted = Expectation::Frame(samples.collect());
    rig.judge(Force::Required, "wrong depths", wanted, ProbeValue::depths(WHOLE));
}
