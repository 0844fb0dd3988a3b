//! Clipping to the view volume (OpenGL 4.5, 13.5).

use glam::DVec4;

/// A point is inside a plane where its dot product with it is not negative.
pub const NEAR_AND_FAR: [DVec4; 2] =
    [DVec4::new(0.0, 0.0, 1.0, 1.0), DVec4::new(0.0, 0.0, -1.0, 1.0)];
pub const SIDES: [DVec4; 4] = [
    DVec4::new(1.0, 0.0, 0.0, 1.0),
    DVec4::new(-1.0, 0.0, 0.0, 1.0),
    DVec4::new(0.0, 1.0, 0.0, 1.0),
    DVec4::new(0.0, -1.0, 0.0, 1.0),
];

/// What is left of a convex polygon inside all the planes.
pub fn clip(polygon: &[DVec4], planes: &[DVec4]) -> Vec<DVec4> {
    planes.iter().fold(polygon.to_vec(), |polygon, plane| {
        if polygon.iter().all(|corner| plane.dot(*corner) >= 0.0) {
            return polygon;
        }
        let mut kept = vec![];
        for (from, to) in edges(&polygon) {
            let (a, b) = (plane.dot(from), plane.dot(to));
            if a >= 0.0 {
                kept.push(from);
            }
            if (a >= 0.0) != (b >= 0.0) {
                kept.push(from.lerp(to, a / (a - b)));
            }
        }
        kept
    })
}

/// Each corner with the next.
pub fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Every line along which a driver may cut the polygon into triangles.
pub fn diagonals<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    let n = polygon.len();
    let pairs = (0..n).flat_map(move |a| (a + 2..n).map(move |b| (a, b)));
    pairs.filter(move |(a, b)| b - a < n - 1).map(|(a, b)| (polygon[a], polygon[b]))
}
