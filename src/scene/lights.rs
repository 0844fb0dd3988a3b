//! The sun, and point lights placed to suit a scene's bounds.

use glam::{Quat, Vec3};

use super::Bounds;

/// Towards the sun.
pub fn sun_direction() -> Vec3 {
    Vec3::new(-0.45, 0.7, 0.55).normalize()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub position: Vec3,
    /// The distance at which the light has fallen to half. It never reaches zero.
    pub half_distance: f32,
    pub color: Vec3,
}

/// `count` lights from a fixed seed, circling with `time`. They share a fixed total power, so
/// the picture is about as bright with a thousand as with four.
pub fn point_lights(count: u32, bounds: Bounds, time: f32) -> Vec<PointLight> {
    let mut rng = fastrand::Rng::with_seed(7);
    let radius = bounds.radius();
    let half = ((bounds.max - bounds.min) / 2.0).max(Vec3::splat(0.35 * radius));
    let crowd = count.max(4) as f32;
    (0..count)
        .map(|index| {
            // Steps of the golden angle spread any number of lights evenly, in place and in hue.
            let angle = index as f32 * 2.399_963;
            let around = Quat::from_rotation_y(angle + time * (0.2 + 0.4 * rng.f32()));
            let offset = around * Vec3::new(0.35 + 0.65 * rng.f32(), 0.3 + rng.f32(), 0.0);
            let hue = Vec3::new(0.0, 2.1, 4.2).map(|phase| 0.6 + 0.4 * (angle + phase).cos());
            PointLight {
                position: bounds.centre() + offset * half,
                half_distance: 0.45 * radius / crowd.powf(0.3),
                color: hue * 2.4 / crowd.powf(0.4),
            }
        })
        .collect()
}
