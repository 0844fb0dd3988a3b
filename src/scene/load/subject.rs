//! Finds the part of a model that is worth looking at: what is drawn, less a huge ground and
//! stray vertices. It works on a sample of the triangles, so its time is bounded.

use std::collections::HashSet;

use glam::{BVec3, Vec3};

use crate::scene::{Bounds, Instance, Scene, Topology};

/// The sample holds about this many triangles, from at most this many instances.
const SAMPLE: u64 = 40_000;
const SAMPLED_INSTANCES: usize = 4_000;
/// A subject is framed by itself if the whole scene's radius is over this many times its own.
const DWARFED: f32 = 2.5;

pub struct Subject {
    /// What the frame must hold.
    pub points: Vec<Vec3>,
    /// Their box, if the rest of the scene reaches far beyond it.
    pub apart: Option<Bounds>,
}

#[derive(Clone, Copy)]
struct Facet {
    corners: [Vec3; 3],
    /// A vector along its normal, as long as the area of all the triangles that it stands for in the sample.
    area: Vec3,
}

impl Subject {
    pub fn of(scene: &Scene) -> Self {
        let whole = scene.bounds();
        let (mut facets, thin, extremes) = sample(scene);
        drop_strays(&mut facets);
        if drop_ground(&mut facets) {
            drop_strays(&mut facets);
        }
        let bounds = bounds_of(&facets);
        if facets.is_empty() || !bounds.radius().is_normal() {
            return Self { points: whole.corners().into(), apart: None };
        }
        let corners = facets.iter().flat_map(|facet| facet.corners);
        let bounds = Bounds::around(corners.clone().chain(thin.iter().copied()));
        let apart = Some(bounds).filter(|bounds| whole.radius() > DWARFED * bounds.radius());
        let extremes = extremes.into_iter().filter(|_| apart.is_none()).chain(thin);
        Self { points: corners.chain(extremes).collect(), apart }
    }
}

/// Returns sampled triangles that are not wholly clear; sampled corners of lines and points; and,
/// for each mesh that is only partly sampled, the middles of its box's faces, lest the sample miss
/// the tip of a mast.
fn sample(scene: &Scene) -> (Vec<Facet>, Vec<Vec3>, Vec<Vec3>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let stride = scene.triangles().div_ceil(SAMPLE).max(1) as u32;
    let shown = |instance: &&Instance| !scene.material_of(instance).is_wholly_clear();
    let (mut facets, mut thin, mut extremes) = (vec![], vec![], vec![]);
    for run in scene.instances.chunks(scene.instances.len().div_ceil(SAMPLED_INSTANCES).max(1)) {
        let Some(instance) = rng.choice(run).filter(shown) else { continue };
        let (mesh, place) = (scene.mesh_of(instance), |p| instance.transform.transform_point3(p));
        let stride = stride.div_ceil(run.len() as u32).min(mesh.triangles.div_ceil(16)).max(1);
        for first in (0..mesh.triangles).step_by(stride as usize) {
            let triangle = rng.u32(first..mesh.triangles.min(first + stride));
            let corners @ [a, b, c] = scene.corners(instance, triangle).map(place);
            let area = (b - a).cross(c - a) * (stride as f32 * run.len() as f32 / 2.0);
            match mesh.topology {
                Topology::Triangles => {
                    facets.extend((area != Vec3::ZERO).then_some(Facet { corners, area }));
                }
                _ => thin.extend([a, b]),
            }
        }
        if stride > 1 {
            let Bounds { min, max } = mesh.bounds;
            for axis in [0, 1, 2].map(|k| BVec3::new(k == 0, k == 1, k == 2)) {
                extremes
                    .extend([min, max].map(|p| place(Vec3::select(axis, p, min.midpoint(max)))));
            }
        }
    }
    (facets, thin, extremes)
}

fn bounds_of(facets: &[Facet]) -> Bounds {
    Bounds::around(facets.iter().flat_map(|facet| facet.corners))
}

/// Peels off, from the outside in, triangles that reach far past the rest and would show little:
/// those that hang on a few vertices, or have next to no area.
fn drop_strays(facets: &mut Vec<Facet>) {
    if facets.len() < 2 {
        return;
    }
    let middle = Vec3::from([0, 1, 2].map(|axis| {
        let sum = |facet: &Facet| facet.corners.iter().map(|p| p[axis]).sum::<f32>();
        let mut sums = Vec::from_iter(facets.iter().map(sum));
        *sums.select_nth_unstable_by(facets.len() / 2, f32::total_cmp).1 / 3.0
    }));
    let reach = |facet: &Facet| facet.corners.iter().fold(0f32, |r, p| r.max(p.distance(middle)));
    // Distances are never negative, so their bits sort as they do.
    facets.sort_by_cached_key(|facet| reach(facet).to_bits());
    let reaches = Vec::from_iter(facets.iter().map(reach));
    let count = facets.len();
    // A cut lies at a gap or, for a scan's cloud of specks, at the last hundredth.
    let is_cut = |&cut: &usize| reaches[cut] > 2.0 * reaches[cut - 1] || cut == count * 99 / 100;
    for cut in (count.div_ceil(2)..count).rev().filter(is_cut) {
        let (inner, outer) = facets.split_at(cut);
        let whole = bounds_of(facets).radius();
        let ratio = whole / bounds_of(inner).radius();
        let corners = outer.iter().flat_map(|facet| facet.corners);
        let far = corners.filter(|p| p.distance(middle) > 2.0 * reaches[cut - 1]);
        let vertices = HashSet::<_>::from_iter(far.map(|p| p.to_array().map(f32::to_bits))).len();
        let area: f32 = outer.iter().map(|facet| (facet.area / whole / whole).length()).sum();
        let spike = (1..=3).contains(&vertices) && 4 * outer.len() <= facets.len() && ratio > 3.0;
        if spike || (ratio > 16.0 && (vertices <= 4 || area < 0.02)) {
            facets.truncate(cut);
        }
    }
}

/// Drops a plane or a slab that dwarfs all that rises from it. Returns whether there was one.
fn drop_ground(facets: &mut Vec<Facet>) -> bool {
    let whole = bounds_of(facets);
    let up = (whole.max - whole.min).min_position();
    let level = facets.iter().filter(|facet| facet.area[up].abs() > 0.999 * facet.area.length());
    let mut level = Vec::from_iter(level.map(|facet| (facet.corners[0][up], facet.area[up].abs())));
    let area: f32 = level.iter().map(|(_, area)| area).sum();
    if level.is_empty() || area < 0.2 * whole.radius().powi(2) {
        return false;
    }
    level.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [low, high] = [0.1, 0.9].map(|share| {
        let mut left = share * area;
        let found = level.iter().find(|(_, area)| {
            left -= area;
            left <= 0.0
        });
        found.map_or(level[0].0, |(height, _)| *height)
    });
    // Allows for `f32` rounding, which leaves a rotated plane not quite level.
    let slack = 1e-6 * (whole.radius() + high.abs());
    let rises =
        |facet: &&Facet| facet.corners.iter().any(|p| p[up] < low - slack || p[up] > high + slack);
    let rest = Vec::from_iter(facets.iter().filter(rises).copied());
    let found = !rest.is_empty() && whole.radius() > 6.0 * bounds_of(&rest).radius();
    if found {
        *facets = rest;
    }
    found
}
