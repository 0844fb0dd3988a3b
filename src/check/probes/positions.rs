//! Where the samples really are, found by drawing a speck over each.

use glam::{Vec2, vec2};

use super::{Counts, Rule};
use crate::check::lab::{DEPTH, Hex, Lab, WATCHED, corner, list, with_triangles};
use crate::gpu::{Pass, Result};
use crate::reference::{Cull, Grid, Triangle};

pub const REPORTED: Rule = Rule {
    name: "sample-positions",
    claim: "Bit n is the sample at the position that the driver reports for n.",
    spec: "OpenGL 4.5, 14.3.1 and 15.2.2",
    counts: Counts::All,
    run: |lab| specks(lab, lab.pass(), &lab.grid()),
};

pub const PROGRAMMED: Rule = Rule {
    name: "moves",
    claim: "Samples move to the positions given.",
    spec: "ARB_sample_locations, 14.3.1",
    counts: Counts::Plain,
    run: |lab| {
        // On the grid of sixteenths that every driver must have, and unlike any usual pattern.
        let place =
            |n: u32| [1 + n * 3 % 8 * 2, 1 + n / 8 * 4 + n % 2 * 2].map(|k| k as f32 / 16.0);
        let positions: Vec<_> = (0..lab.samples).map(place).collect();
        let mut pass = lab.pass();
        pass.targets.sample_locations = Some(positions.clone());
        specks(lab, pass, &Grid { positions, ..lab.grid() })
    },
};

fn specks(lab: &mut Lab, pass: Pass, grid: &Grid) -> Result<()> {
    let radius = f32::max(1.0 / 32.0, 4.0 * 0.5f32.powi(grid.subpixel_bits as i32));
    let around = [vec2(-1.5, -1.0), vec2(1.5, -1.0), vec2(0.0, 1.5)].map(|way| way * radius);
    let (mut expected, mut observed) = (vec![], vec![]);
    lab.clear(0)?;
    for &position in &grid.positions {
        let centre = vec2(WATCHED.x as f32, WATCHED.y as f32) + Vec2::from(position);
        let speck = around.map(|way| corner(centre + way, DEPTH));
        let triangle = Triangle::new(speck, Cull::Nothing, grid);
        let coverage = triangle.and_then(|triangle| triangle.cover([WATCHED.x, WATCHED.y], grid));
        let predicted = coverage.map(|coverage| coverage.mask).unwrap_or_default();
        let seen = lab.draw(with_triangles(pass.clone(), &[speck]))?.union();
        expected.push(Hex(seen ^ predicted.disagreement(seen)));
        observed.push(Hex(seen));
    }
    lab.expect("a speck on each position", list(expected), list(observed));
    Ok(())
}
