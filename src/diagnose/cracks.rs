//! Samples that fall between two primitives which should meet.

use std::collections::BTreeSet;

use super::case::{Case, VISIBLE};
use super::hits::{Group, Hit, Origins};
use super::plane::{Plane, Planes};
use super::report::{Cure, Finding, Kind};
use super::shot::{Shot, gap};
use crate::render::{DepthOrder, Result};

/// A gap of up to this many pixels is a crack. A wider one may be meant.
const WIDEST: f64 = 0.25;
/// The cosine of a quarter of a degree. Edges at a wider angle were not meant to be one.
const PARALLEL: f64 = 0.99999;

/// Whether two triangles have the same two corners, so that no sample can pass between them.
fn share_an_edge(a: &Plane, b: &Plane) -> bool {
    a.corners.iter().filter(|corner| b.corners.contains(corner)).count() >= 2
}

/// A hit if the sample falls between two facing edges of one surface, and shows what is behind it.
fn leak(
    shot: &Shot,
    planes: &Planes,
    origins: &Origins,
    near: &BTreeSet<u32>,
    sample: usize,
) -> Option<Hit> {
    let (at, owner, pixel) = (shot.position(sample), shot.owners[sample], sample / shot.count);
    let beside = near.iter().filter(|&&id| Some(id) != owner).filter_map(|&id| {
        let plane = planes.get(id)?;
        let (inside, edge) = plane.inside(at);
        (-WIDEST..planes.snap()).contains(&inside).then(|| (id, plane, inside, plane.normal(edge)))
    });
    let beside: Vec<_> = beside.collect();
    let mut pairs = beside
        .iter()
        .enumerate()
        .flat_map(|(place, a)| beside[place + 1..].iter().map(move |b| (a, b)));
    let (a, b) = pairs.find(|((a, p, to_a, out_a), (b, q, to_b, out_b))| {
        let is_level = (p.depth(at) - q.depth(at)).abs()
            <= planes.tolerance(p, q, at) + to_a.abs() * p.slope + to_b.abs() * q.slope;
        let hides = |id: u32| planes.in_front(Some(id), owner, at) == Some(id);
        // Not every gap is a crack: it may hold a thin third triangle, or be open sky between two ribbons.
        let objects = [*a, *b].map(|id| origins.object(id));
        let is_surface = |id: &u32| objects.contains(&origins.object(*id));
        let is_well_behind = |id: u32| {
            let is_far = |own: Plane| {
                (own.depth(at) - p.depth(at)).abs()
                    > 2.0 * (own.slope + p.slope) + planes.tolerance(&own, p, at)
            };
            !is_surface(&id)
                || planes.order != DepthOrder::Untested && planes.get(id).is_some_and(is_far)
        };
        let around = || shot.picture.around(pixel, 2).flat_map(|other| shot.owners_of(other));
        out_a.dot(*out_b) < -PARALLEL
            && to_a + to_b > -WIDEST
            && is_level
            && !share_an_edge(p, q)
            && hides(*a)
            && hides(*b)
            && owner.is_none_or(is_well_behind)
            && 4 * around().flatten().filter(|id| is_surface(id)).count() >= 3 * around().count()
    })?;
    let mut samples = shot.picture.around(pixel, 1).flat_map(|other| shot.samples(other));
    let surface = shot.colors[samples.find(|&other| shot.owners[other] == Some(a.0))?];
    let mended =
        shot.samples(pixel).map(|other| if other == sample { surface } else { shot.colors[other] });
    let error = gap(
        shot.resolved(mended),
        shot.resolved(shot.samples(pixel).map(|other| shot.colors[other])),
    );
    Some(Hit { other: Some(b.0), ..Hit::new(pixel, a.0, error) }).filter(|_| error >= VISIBLE / 2)
}

pub fn cracks(case: &mut Case) -> Result<Vec<Finding>> {
    const LEAST_PIXELS: usize = 2;
    let base = case.base.clone();
    let (planes, origins) = (Planes::of(&base), Origins::of(&*base.frame.subject));
    let hit = |pixel: usize| {
        let around = || base.picture.around(pixel, 1).flat_map(|other| base.owners_of(other));
        let near: BTreeSet<_> = around().flatten().copied().collect();
        // What is seen through a crack has few of the samples round it.
        let is_rare = |&sample: &usize| {
            3 * around().filter(|&&owner| owner == base.owners[sample]).count() <= around().count()
        };
        base.samples(pixel)
            .filter(|_| near.len() > 1)
            .filter(is_rare)
            .find_map(|sample| leak(&base, &planes, &origins, &near, sample))
    };
    let suspects = base
        .unsettled()
        .filter(|&pixel| !case.is_explained(pixel) && base.picture.contrast(pixel) >= VISIBLE / 2);
    let hits = suspects.filter_map(hit).collect();
    let groups = case.groups(Kind::Crack, &origins, hits, LEAST_PIXELS, 3 * u64::from(VISIBLE));
    let finding = |group: &Group| {
        let text = "Samples fall between triangles that should meet, and show what is behind. Their edges run \
                    together without having the same corners, as at T-junctions.";
        let advice = "weld the mesh: split each edge wherever a neighbour has a corner on it, and give shared corners \
                      exactly equal positions. No state or shader can close the gap.";
        let cure =
            Cure { set: vec![], pixels_left: Some(group.hits.len() as u64), text: advice.into() };
        case.finding(Kind::Crack, group, text.into(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}
