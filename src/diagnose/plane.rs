//! A triangle's edges and depth as functions of the screen, by Olano and Greer's "Triangle Scan
//! Conversion using 2D Homogeneous Coordinates" (1997), which needs no clipping.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::shot::Shot;
use crate::render::DepthOrder;

#[derive(Clone, Copy)]
pub struct Plane {
    pub corners: [Vec4; 3],
    /// Each gives the distance in pixels to the inside of the edge opposite its corner.
    edges: [DVec3; 3],
    /// Their inward normals, in pixels.
    normals: [DVec2; 3],
    depth: DVec3,
    /// The change of depth over a pixel.
    pub slope: f64,
}

impl Plane {
    /// Nothing, for what has no area.
    fn new(corners: [Vec4; 3], size: DVec2) -> Option<Self> {
        let points = corners.map(|corner| corner.xyw().as_dvec3());
        let area =
            Some(points[0].dot(points[1].cross(points[2]))).filter(|area| area.is_normal())?;
        let weights = [0, 1, 2].map(|at| points[(at + 1) % 3].cross(points[(at + 2) % 3]) / area);
        let across = |own: DVec3| own.xy() * 2.0 / size;
        let clip_depth: DVec3 = (0..3).map(|at| weights[at] * f64::from(corners[at].z)).sum();
        let depth = (clip_depth + DVec3::Z) / 2.0;
        Some(Self {
            corners,
            edges: weights.map(|own| own / across(own).length()),
            normals: weights.map(|own| across(own).normalize()),
            depth,
            slope: across(depth).length(),
        })
    }

    /// From 0 to 1, at a point in normalised device coordinates.
    pub fn depth(&self, at: DVec2) -> f64 {
        self.depth.dot(at.extend(1.0))
    }

    /// How many pixels a point is inside the triangle, and the edge that decides that.
    pub fn inside(&self, at: DVec2) -> (f64, usize) {
        let distances = (0..3).map(|edge| (self.edges[edge].dot(at.extend(1.0)), edge));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    pub fn normal(&self, edge: usize) -> DVec2 {
        self.normals[edge]
    }
}

/// The planes of one frame's primitives, each worked out when it is first needed.
pub struct Planes<'a> {
    shot: &'a Shot,
    pub order: DepthOrder,
    known: RefCell<HashMap<u32, Option<Plane>>>,
}

impl<'a> Planes<'a> {
    pub fn of(shot: &'a Shot) -> Self {
        Self { shot, order: shot.frame.depth_order(), known: RefCell::default() }
    }

    pub fn get(&self, primitive: u32) -> Option<Plane> {
        *self.known.borrow_mut().entry(primitive).or_insert_with(|| {
            let size = UVec2::from(self.shot.picture.size).as_dvec2();
            Plane::new(self.shot.frame.subject.corners(primitive)?, size)
        })
    }

    /// How far the driver's snapping may move a corner, in pixels.
    pub fn snap(&self) -> f64 {
        0.5f64.powi(self.shot.frame.plan.caps.limits.subpixel_bits.min(16) as i32)
    }

    /// Two depths that are closer than this at a point may come out in either order.
    pub fn tolerance(&self, a: &Plane, b: &Plane, at: DVec2) -> f64 {
        4.0 * self.order.step(a.depth(at)) + 2.0 * self.snap() * a.slope.max(b.slope)
    }

    /// The nearer of two at a point or, if depth cannot tell, the one that is drawn later.
    pub fn in_front(&self, a: Option<u32>, b: Option<u32>, at: DVec2) -> Option<u32> {
        let planes = a.and_then(|a| self.get(a)).zip(b.and_then(|b| self.get(b)));
        match planes.filter(|_| self.order != DepthOrder::Untested) {
            Some((p, q)) if (p.depth(at) - q.depth(at)).abs() > self.tolerance(&p, &q, at) => {
                if (p.depth(at) < q.depth(at)) != self.order.is_reversed() { a } else { b }
            }
            _ => a.max(b),
        }
    }
}
