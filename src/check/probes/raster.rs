//! Which samples triangles cover, against the reference rasteriser.

use glam::{Vec4, vec2};

use super::mask::multisample_off;
use super::{Counts, Rule};
use crate::check::lab::{
    DEPTH, Hex, Lab, MOST_TRIANGLES, SIDE, WATCHED, WHOLE, corner, cover, list, with_triangles,
};
use crate::gpu::{Compare, DepthTest, Pass, Rect, Result, StencilOp, StencilTest};
use crate::reference::{self, Canvas, Cull, Rules, Timing};

pub const RULES: &[Rule] = &[
    Rule {
        name: "random",
        claim: "Random triangles give the masks, depth and stencil of the CPU reference.",
        spec: "OpenGL 4.5, 13.5 and 14.6",
        counts: Counts::All,
        run: |lab| random(lab, lab.pass(), Timing::Late),
    },
    Rule {
        name: "shared-edges",
        claim: "Triangles that share edges cover each sample once, even a sample on an edge.",
        spec: "OpenGL 4.5, 14.6.1 and 14.6.6",
        counts: Counts::All,
        run: shared_edges,
    },
    Rule {
        name: "coplanar",
        claim: "Of identical triangles, GL_LESS keeps the first and GL_EQUAL the last.",
        spec: "OpenGL 4.5, 17.3.4 and appendix A",
        counts: Counts::All,
        run: |lab| {
            let [a, b, _] = cover(DEPTH);
            let slanted = [a, b, cover(0.9)[2]];
            let mut pass = with_triangles(lab.pass(), &[slanted; 2]);
            lab.clear(0)?;
            for (what, compare, id) in
                [("GL_LESS", Compare::Less, 1), ("GL_EQUAL", Compare::Equal, 2)]
            {
                pass.state.depth = Some(DepthTest { compare, write: true });
                lab.run(pass.clone())?;
                lab.expect(what, list((0..lab.samples).map(|_| id)), list(lab.ids()?));
            }
            Ok(())
        },
    },
    Rule {
        name: "scissor",
        claim: "The scissor keeps whole pixels, and no sample of any other.",
        spec: "OpenGL 4.5, 14.9.2",
        counts: Counts::All,
        run: |lab| {
            let mut pass = lab.pass();
            pass.state.scissor = Some(WATCHED);
            lab.run_fresh(pass)?;
            let inside = lab.written()?;
            let all = lab.stored(WHOLE)?.values.iter().filter(|&&[_, id]| id != 0).count();
            lab.expect("written inside", Hex(lab.full()), inside);
            lab.expect("samples written outside", 0, all - inside.0.count_ones() as usize);
            Ok(())
        },
    },
    Rule {
        name: "multisample-off",
        claim: "With GL_MULTISAMPLE off, every sample gets the fragment's depth and stencil.",
        spec: "OpenGL 4.5, 14.3.1 and 17.3",
        counts: Counts::Multisampled,
        run: |lab| {
            let mut pass = multisample_off(lab.pass());
            pass.state.depth = Some(DepthTest::LESS);
            pass.state.stencil = Some(StencilTest::replace(5));
            lab.run_fresh(pass)?;
            lab.expect("depth written", Hex(lab.full()), lab.depth_written()?);
            lab.expect("stencil", list((0..lab.samples).map(|_| 5)), list(lab.stencils()?));
            Ok(())
        },
    },
    Rule {
        name: "clip-seam",
        claim: "Clipping may cut an oversized triangle in two, which shows as partial masks.",
        spec: "OpenGL 4.5, 13.5",
        counts: Counts::Multisampled,
        run: clip_seam,
    },
];

/// Each is seen in perspective, and some cross the sides, the near plane or the far one.
pub fn random_triangles(seed: u64) -> Vec<[Vec4; 3]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut any = move || rng.f32() * 2.0 - 1.0;
    let triangle = |_| {
        let (centre, reach) = (Vec4::new(any(), any(), 0.4 * any(), 1.0), 0.9 + 0.8 * any());
        [(); 3].map(|()| (centre + Vec4::new(any(), any(), any(), 0.0) * reach) * (2.0 + any()))
    };
    (0..MOST_TRIANGLES).map(triangle).collect()
}

/// Draws random triangles over the whole target, with a depth test.
pub fn scatter(pass: Pass, triangles: &[[Vec4; 3]]) -> Pass {
    let mut pass = with_triangles(pass.define("SIDE", SIDE), triangles);
    pass.state.depth = Some(DepthTest::LESS);
    pass
}

/// Compares every fragment's mask, hidden ones too. The stencil counts the fragments that pass.
pub fn random(lab: &mut Lab, pass: Pass, timing: Timing) -> Result<()> {
    let triangles = random_triangles(lab.samples.into());
    let on_pass = StencilOp::Increment;
    let mut pass = scatter(pass, &triangles);
    pass.state.stencil = Some(StencilTest { on_pass, ..StencilTest::replace(0) });
    lab.run_fresh(pass)?;

    let stencil = Some(reference::StencilTest { on_pass, ..reference::StencilTest::KEEP });
    let rules = Rules { timing, stencil, ..Rules::OPAQUE };
    let mut canvas = Canvas::new(lab.grid());
    let mut wrong = lab.masks_by_triangle();
    for (id, &triangle) in (0..).zip(&triangles) {
        for ([x, y], fragment) in canvas.draw(id, triangle, Cull::Nothing, &rules) {
            let mask =
                if timing == Timing::PostDepth { fragment.post_depth } else { fragment.raster };
            let seen = &mut wrong[((id * SIDE + y) * SIDE + x) as usize];
            *seen = mask.disagreement(*seen);
        }
    }
    let depths = canvas.compare_depths(&lab.gpu.read_depth(&lab.depth_stencil, WHOLE)?.values);
    let stencils = lab.gpu.read_stencil(&lab.depth_stencil, WHOLE)?;
    let stencils = canvas.compare_stencils(&stencils.values);
    lab.expect("wrong mask bits", 0, wrong.iter().map(|bits| bits.count_ones()).sum::<u32>());
    lab.expect("wrong depths", 0, depths.different.len());
    lab.expect("wrong stencil values", 0, stencils.different.len());
    lab.note("samples left out as open", format_args!("{} of {}", stencils.open, stencils.samples));
    Ok(())
}

/// A mesh whose corners lie on sample positions, so that its level, upright and slanted edges run
/// through many samples exactly.
fn shared_edges(lab: &mut Lab) -> Result<()> {
    const CELLS: u32 = 4;
    const CELL: u32 = 7;
    let positions = lab.grid().positions;
    let vertex = |x: u32, y: u32| {
        let sample = positions[(x / 2 + y / 2 * 3) as usize % positions.len()];
        corner(vec2((1 + x * CELL) as f32, (1 + y * CELL) as f32) + glam::Vec2::from(sample), DEPTH)
    };
    let mesh: Vec<_> = (0..CELLS * CELLS)
        .flat_map(|cell| {
            let (x, y) = (cell % CELLS, cell / CELLS);
            let mut ring = [vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)];
            ring.rotate_left((x % 2) as usize);
            [[ring[0], ring[1], ring[2]], [ring[0], ring[2], ring[3]]]
        })
        .collect();
    let mut pass = with_triangles(lab.pass(), &mesh);
    pass.state.stencil =
        Some(StencilTest { on_pass: StencilOp::Increment, ..StencilTest::replace(0) });
    lab.run_fresh(pass)?;
    let side = CELLS * CELL - 1;
    let inside = Rect { x: 2, y: 2, width: side, height: side };
    let times = lab.gpu.read_stencil(&lab.depth_stencil, inside)?.values;
    lab.expect("samples missed", 0, times.iter().filter(|&&n| n == 0).count());
    lab.expect("samples covered twice", 0, times.iter().filter(|&&n| n > 1).count());
    Ok(())
}

/// Counts the pixels whose stored masks differ from those that a small triangle leaves.
fn clip_seam(lab: &mut Lab) -> Result<()> {
    lab.run_fresh(lab.pass())?;
    let unclipped = lab.stored(WATCHED)?.values;
    let far = 3.0 * SIDE as f32;
    let oversized = [vec2(-1.0, -1.0), vec2(far, -1.0), vec2(-1.0, far)].map(|p| corner(p, DEPTH));
    lab.run_fresh(with_triangles(lab.pass(), &[oversized]))?;
    let split = lab.stored(WHOLE)?.pixels().filter(|&pixel| pixel != unclipped).count();
    lab.note(format_args!("split pixels in {SIDE}x{SIDE}"), split);
    Ok(())
}
