//! What a drag does to the camera's settings.

use egui::Vec2;
use glam::{Mat4, Vec3};

use crate::settings::CameraSettings;

const DEGREES_PER_POINT: f32 = 0.3;

/// The scene follows the pointer.
pub fn turn(camera: &mut CameraSettings, drag: Vec2) {
    let yaw = camera.yaw - drag.x * DEGREES_PER_POINT;
    camera.yaw = tidy((yaw + 180.0).rem_euclid(360.0) - 180.0, 1e4);
    camera.pitch = tidy((camera.pitch + drag.y * DEGREES_PER_POINT).clamp(-120.0, 120.0), 1e4);
}

/// Positive `points` move closer.
pub fn dolly(camera: &mut CameraSettings, points: f32) {
    camera.distance = tidy(camera.distance * (-points / 300.0).exp(), 1e6).clamp(1e-3, 1e3);
}

/// Keeps what is level with the pivot under the pointer. `drag` is in heights of the frame.
pub fn pan(camera: &mut CameraSettings, view: Mat4, projection: Mat4, drag: Vec2) {
    // An orthographic view's height is not tied to the pivot's distance, so a usual one is assumed.
    let perspective = projection.w_axis.w == 0.0;
    let height = if perspective { 2.0 / projection.y_axis.y } else { 0.6 } * camera.distance;
    let shift = view.transpose().transform_vector3(Vec3::new(-drag.x, drag.y, 0.0)) * height;
    camera.pan = (Vec3::from(camera.pan) + shift).to_array().map(|value| tidy(value, 1e6));
}

/// Back to where the scene's camera stands.
pub fn reset(camera: &mut CameraSettings) {
    *camera = CameraSettings { index: camera.index, turn: camera.turn, ..Default::default() };
}

/// Few digits keep saved settings and copied commands readable.
fn tidy(value: f32, steps: f32) -> f32 {
    (value * steps).round() / steps
}
