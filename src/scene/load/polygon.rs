//! Splits a face into triangles: a fan where it is convex, ear clipping where it is not.

use glam::DVec3;

use super::Outcome;

/// Emits `points.len() - 2` triangles that wind as the polygon does.
pub fn triangulate(points: &[DVec3], mut emit: impl FnMut([usize; 3]) -> Outcome) -> Outcome {
    if points.len() == 3 {
        return emit([0, 1, 2]);
    }
    let count = points.len();
    let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    let mut fan = (2..count).map(|k| [0, k - 1, k]);
    let normal: DVec3 = fan.clone().map(area).sum();
    let convex =
        || (0..count).all(|k| area([k, (k + 1) % count, (k + 2) % count]).dot(normal) >= 0.0);
    let Some(normal) = normal.try_normalize().filter(|_| !convex()) else {
        return fan.try_for_each(emit);
    };
    let (u, v) = normal.any_orthonormal_pair();
    let flat = points.iter().map(|&p| [(p - points[0]).dot(u), (p - points[0]).dot(v)]);
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    // Ear clipping skips repeated and collinear corners. Empty triangles keep the numbering.
    corners.resize(3 * (count - 2), 0);
    for &[a, b, c] in corners.as_chunks().0 {
        emit(if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_of_a_star_cover_it_once_and_wind_its_way() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let normal = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5).normalize();
            let (u, count) = (normal.any_orthonormal_vector(), rng.usize(3..14));
            let points = Vec::from_iter((0..count).map(|k| {
                let (sin, cos) = (k as f64 / count as f64 * std::f64::consts::TAU).sin_cos();
                (u * cos + normal.cross(u) * sin) * (0.1 + rng.f64())
            }));
            let shoelace = (0..count).map(|k| points[k].cross(points[(k + 1) % count]).length());
            let mut areas = Vec::new();
            triangulate(&points, |[a, b, c]| {
                areas.push((points[b] - points[a]).cross(points[c] - points[a]).dot(normal));
                Ok(())
            })
            .unwrap();
            assert_eq!(areas.len(), count - 2);
            assert!(areas.iter().all(|&area| area >= 0.0));
            assert!((areas.iter().sum::<f64>() - shoelace.sum::<f64>()).abs() < 1e-9);
        }
    }
}
