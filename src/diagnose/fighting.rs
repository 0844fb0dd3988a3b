//! Surfaces that the depth buffer cannot order, so that chance decides which is seen.

use std::collections::BTreeSet;

use glam::{DVec2, UVec2};

use super::case::{Case, VISIBLE};
use super::hits::{Group, Hit, Origins};
use super::plane::Planes;
use super::report::{Cure, Finding, Kind};
use super::shot::{Shot, gap};
use crate::inspect::{self, Reason};
use crate::render::{DepthOrder, Result};
use crate::settings::{Change, change};

const LEAST_PIXELS: usize = 16;

/// The pixels where another primitive has the owner's depth, both there and a few pixels around.
/// Each hit's `primitive` is the loser, and `other` the owner. It takes one replay.
fn ties(shot: &Shot) -> Result<Vec<Hit>> {
    let planes = Planes::of(shot);
    let owners: Vec<_> = shot.owners.iter().step_by(shot.count).copied().collect();
    let rivals = inspect::rivals(&shot.frame, &owners, [2.0 * planes.snap() as f32, 4.0])?;
    let reach = 4.0 / UVec2::from(shot.picture.size).as_dvec2();
    let tie = |pixel: usize| {
        let ((owner, rival), at) =
            (owners[pixel].zip(rivals[pixel])?, shot.position(pixel * shot.count));
        let (p, q) = planes.get(owner).zip(planes.get(rival))?;
        // Two surfaces that cut through each other are level only along a line.
        let is_level = |step: DVec2| {
            (p.depth(at + step * reach) - q.depth(at + step * reach)).abs()
                <= planes.tolerance(&p, &q, at)
        };
        // The same corners, or a plane that faces the eye, give the same depth every time. If the
        // later one then wins, that was meant.
        let is_meant =
            p.corners == q.corners || owner > rival && p.slope < planes.order.step(p.depth(at));
        let is_tie = !is_meant && [DVec2::X, DVec2::Y, DVec2::NEG_ONE].into_iter().all(is_level);
        is_tie.then_some(Hit { other: Some(owner), ..Hit::new(pixel, rival, 0) })
    };
    Ok(shot.pixels().filter_map(tie).collect())
}

/// The changes that draw some objects a little nearer, or none if there are no objects.
fn raising(case: &Case, objects: &BTreeSet<u32>, towards: i32) -> Vec<Change> {
    let places = objects.iter().map(|object| format!("#{object}"));
    let raised: Vec<_> = case.settings.objects.raised.iter().cloned().chain(places).collect();
    match case.pass {
        _ if objects.is_empty() => vec![],
        Some(_) => {
            case.only_for(objects.iter().copied(), &[change!(capture.depth_offset = towards as _)])
        }
        None => vec![change!(objects.raised = raised)],
    }
}

pub fn z_fighting(case: &mut Case) -> Result<Vec<Finding>> {
    let base = case.base.clone();
    let (order, origins) = (base.frame.depth_order(), Origins::of(&*base.frame.subject));
    if order == DepthOrder::Untested {
        return Ok(vec![]);
    }
    case.count_replay();
    let mut hits = ties(&base)?;
    if hits.len() < LEAST_PIXELS {
        return Ok(vec![]);
    }
    let objects = |hit: &Hit| {
        [hit.primitive, hit.other.unwrap_or(hit.primitive)].map(|id| origins.object(id))
    };
    let is_apart = |hit: &&Hit| objects(hit)[0] != objects(hit)[1];
    let later = |hit: &Hit| objects(hit)[usize::from(hit.other > Some(hit.primitive))];
    let towards = if order.is_reversed() { 2 } else { -2 };

    // A hit's error is how different the pixel would look if the loser won, so the losers are drawn
    // nearer. Of two objects that each lose somewhere, the later is raised. Within one object, the
    // loser's colour is known only if it wins a sample near by.
    let mut losers: BTreeSet<_> = hits.iter().filter(is_apart).map(|hit| objects(hit)[0]).collect();
    for hit in hits.iter().filter(is_apart).filter(|hit| later(hit) == objects(hit)[0]) {
        losers.remove(&objects(hit)[1]);
    }
    let swap = raising(case, &losers, towards);
    let swapped = (!swap.is_empty()).then(|| case.picture(&swap)).transpose()?;
    for hit in &mut hits {
        let mut near = base.picture.around(hit.pixel, 2).flat_map(|pixel| base.samples(pixel));
        let winning = near.find(|&sample| base.owners[sample] == Some(hit.primitive));
        let beside =
            winning.map_or(0, |sample| gap(base.shown(sample), base.shown(hit.pixel * base.count)));
        hit.error =
            beside.max(swapped.as_ref().map_or(0, |swapped| swapped.gap(&base.picture, hit.pixel)));
    }
    hits.retain(|hit| hit.error >= VISIBLE);

    let mut groups = vec![];
    for group in case.groups(Kind::ZFighting, &origins, hits, LEAST_PIXELS, 0) {
        // Rules out two ties that are not fights: a decal that loses its samples to `discard`, and
        // surfaces that the program has ordered with a polygon offset.
        for hit in group.hits.iter().step_by(group.hits.len().div_ceil(4)) {
            let fragments = Case::inspect(&base, hit)?.fragments;
            let of = |id: Option<u32>| fragments.iter().find(|own| Some(own.triangle) == id);
            let Some((loser, owner)) = of(Some(hit.primitive)).zip(of(hit.other)) else { continue };
            let is_lucky =
                hit.other > Some(hit.primitive) && owner.polygon_offset() == loser.polygon_offset();
            if loser.lost.iter().any(|loss| {
                loss.reason == Reason::Depth || is_lucky && loss.reason == Reason::Overdraw
            }) {
                groups.push(group);
                break;
            }
        }
    }
    let laters = |hits: &[Hit]| hits.iter().filter(is_apart).map(later).collect::<BTreeSet<_>>();
    let all =
        raising(case, &groups.iter().flat_map(|group| laters(&group.hits)).collect(), towards);
    let left: Option<BTreeSet<_>> = match all.is_empty() {
        true => None,
        false => {
            case.count_replay();
            Some(ties(&case.shot(&all)?)?.iter().map(|hit| hit.pixel).collect())
        }
    };
    let finding = |group: &Group| {
        let set = raising(case, &laters(&group.hits), towards);
        let text = match set.is_empty() {
            true => "take the doubled faces out of the mesh, or move them apart.".into(),
            false => format!(
                "draw the later one with glEnable(GL_POLYGON_OFFSET_FILL) and glPolygonOffset({towards}, {towards}), \
                 or move the two apart, or the near plane out."
            ),
        };
        let pixels_left =
            Some(group.count(|hit| left.as_ref().is_none_or(|left| left.contains(&hit.pixel))));
        let what = "These surfaces are coplanar, as far as the depth buffer can tell, and fight for each sample. \
                    Which is seen is chance, and changes as the camera moves.";
        case.finding(Kind::ZFighting, group, what.into(), Cure { set, pixels_left, text })
    };
    Ok(groups.iter().map(finding).collect())
}
