//! Where primitives fall in a frame.

use glam::DVec4;

use crate::gpu::Rect;
use crate::render::{Frame, side_planes};

/// A triangle as a polygon in pixels from the frame's top left. It is cut off a few pixels
/// outside `rect`, so inside it every edge is a true one. It is empty if its corners are not known.
pub fn outline(frame: &Frame, triangle: u32, rect: Rect) -> Vec<[f32; 2]> {
    part_within(frame, triangle, rect, 8.0)
}

/// Whether any of a triangle's area lies in `rect`.
pub fn crosses(frame: &Frame, triangle: u32, rect: Rect) -> bool {
    !part_within(frame, triangle, rect, -1e-3).is_empty()
}

fn part_within(frame: &Frame, triangle: u32, rect: Rect, margin: f64) -> Vec<[f32; 2]> {
    const NEAR: DVec4 = DVec4::new(0.0, 0.0, 1.0, 1.0);
    let corners = frame.subject.corners(triangle).into_iter().flatten();
    let mut polygon: Vec<_> = corners.map(|corner| corner.as_dvec4()).collect();
    for plane in [NEAR].into_iter().chain(side_planes(frame.plan.size, rect, margin)) {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let cut = edges.flat_map(|(&from, &to)| {
            let (a, b) = (plane.dot(from), plane.dot(to));
            [
                (a >= 0.0).then_some(from),
                ((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))),
            ]
        });
        polygon = cut.flatten().collect();
    }
    let [width, height] = frame.plan.size.map(f64::from);
    let to_pixels = |p: DVec4| [(1.0 + p.x / p.w) * width / 2.0, (1.0 - p.y / p.w) * height / 2.0];
    polygon.into_iter().map(|p| to_pixels(p).map(|v| v as f32)).collect()
}
