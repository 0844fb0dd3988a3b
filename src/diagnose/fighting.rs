//! Surfaces that take samples from each other because the depth buffer cannot order them.

use std::collections::BTreeSet;

use super::case::{Case, VISIBLE};
use super::hits::{Hit, Origins};
use super::plane::Planes;
use super::report::{Cure, Finding, Kind};
use super::shot::{Shot, gap};
use crate::inspect::Reason;
use crate::render::{DepthOrder, Result};

/// Whether two samples side by side went to different primitives, although both cover both and
/// their depths are as good as equal at each. The hit names the one that is drawn later.
fn fight(shot: &Shot, planes: &Planes, pixel: usize) -> Option<Hit> {
    let between = |own: usize, other: usize| {
        let (a, b) = shot.owners[own].zip(shot.owners[other]).filter(|(a, b)| a != b)?;
        let (p, q) = planes.get(a).zip(planes.get(b))?;
        let is_contested = |sample: usize| {
            let at = shot.position(sample);
            let is_shared = p.inside(at).0.min(q.inside(at).0) > 4.0 * planes.snap();
            is_shared && (p.depth(at) - q.depth(at)).abs() <= planes.tolerance(&p, &q, at)
        };
        let error = (is_contested(own) && is_contested(other))
            .then(|| gap(shot.shown(own), shot.shown(other)))?;
        Some(Hit { other: Some(a.min(b)), ..Hit::new(pixel, a.max(b), error) })
            .filter(|_| error >= VISIBLE)
    };
    let near = || shot.picture.around(pixel, 1).flat_map(|other| shot.samples(other));
    let mut seen = BTreeSet::new();
    let distinct = shot.samples(pixel).filter(|&own| seen.insert(shot.owners[own]));
    distinct
        .collect::<Vec<_>>()
        .into_iter()
        .find_map(|own| near().find_map(|other| between(own, other)))
}

pub fn z_fighting(case: &mut Case) -> Result<Vec<Finding>> {
    const LEAST_PIXELS: usize = 16;
    let base = case.base.clone();
    let (planes, origins) = (Planes::of(&base), Origins::of(&*base.frame.subject));
    if planes.order == DepthOrder::Untested {
        return Ok(vec![]);
    }
    let hits = base.unsettled().filter_map(|pixel| fight(&base, &planes, pixel)).collect();
    let mut findings = vec![];
    for group in case.groups(Kind::ZFighting, &origins, hits, LEAST_PIXELS, 0) {
        // A decal with holes looks the same, but loses its samples to `discard`.
        let mut is_by_depth = false;
        for hit in group.hits.iter().step_by(group.hits.len().div_ceil(6)) {
            let later = Case::inspect(&base, hit)?
                .fragments
                .into_iter()
                .filter(|own| own.triangle == hit.primitive);
            is_by_depth = later.flat_map(|own| own.lost).any(|loss| loss.reason == Reason::Depth);
            if is_by_depth {
                break;
            }
        }
        if !is_by_depth {
            continue;
        }
        let is_apart = |hit: &&Hit| {
            hit.other.map(|other| origins.object(other)) != Some(origins.object(hit.primitive))
        };
        let later: BTreeSet<_> =
            group.hits.iter().filter(is_apart).map(|hit| origins.object(hit.primitive)).collect();
        let towards = if planes.order.is_reversed() { 2 } else { -2 };
        let offset =
            format!("glEnable(GL_POLYGON_OFFSET_FILL) and glPolygonOffset({towards}, {towards})");
        let (set, text) = match case.pass {
            _ if later.is_empty() => {
                (vec![], "take the doubled faces out of the mesh, or move them apart.".into())
            }
            Some(_) => (
                case.only_for(later, &[&format!("capture.depth_offset={towards}")]),
                format!(
                    "call {offset} for the later draw, or move the surfaces apart, or the near plane out."
                ),
            ),
            None => {
                let places = later.iter().map(|object| format!("#{object}"));
                let hidden: Vec<_> =
                    case.settings.objects.hidden.iter().cloned().chain(places).collect();
                let text = format!(
                    "move one of them off the other or take it out, or draw it after {offset}."
                );
                (vec![format!("objects.hidden={}", toml::Value::from(hidden))], text)
            }
        };
        let pixels_left = match set.is_empty() {
            true => Some(group.hits.len() as u64),
            false if case.can_spare(2) => {
                let cured = case.shot(&set)?;
                let planes = Planes::of(&cured);
                Some(group.count(|hit| fight(&cured, &planes, hit.pixel).is_some()))
            }
            false => None,
        };
        let what = "These surfaces are coplanar, as far as the depth buffer can tell, and fight for each sample. \
                    The pattern will change as the camera moves.";
        findings.push(case.finding(
            Kind::ZFighting,
            &group,
            what.into(),
            Cure { set, pixels_left, text },
        ));
    }
    Ok(findings)
}
