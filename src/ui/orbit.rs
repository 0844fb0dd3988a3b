//! What drags and keys do to the camera's settings. Flying is stored as an orbit too: the pivot
//! goes along.

use egui::{Key, Vec2};
use glam::{Mat4, Vec3};

use crate::render::{Frame, RenderError};
use crate::scene::camera::Orbit;
use crate::scene::{Bounds, Lens, Scene, Viewpoint};
use crate::settings::{CameraSettings, Picture, Settings};

const DEGREES_PER_POINT: f32 = 0.3;
/// The share of the distance to the pivot that is flown in a second.
const FLIGHT_SPEED: f32 = 0.3;

/// Each with its way, as the camera sees it.
pub const FLIGHT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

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
    move_pivot(camera, shift);
}

/// `way` is as the camera sees it, and in seconds of flight.
pub fn fly(camera: &mut CameraSettings, view: Mat4, way: Vec3) {
    move_pivot(camera, view.transpose().transform_vector3(way) * FLIGHT_SPEED * camera.distance);
}

fn move_pivot(camera: &mut CameraSettings, by: Vec3) {
    camera.pan =
        (Vec3::from(camera.pan) + by).to_array().map(|value| tidy(value, 1e6).clamp(-1e6, 1e6));
}

/// Where the camera and the picture are to go, or why there is nowhere to.
pub type Aim = Result<Result<(CameraSettings, Picture), &'static str>, RenderError>;

/// The nearest surface that a pixel shows, in the scene's space.
pub fn point_at(frame: &Frame, pixel: [u32; 2]) -> Result<Option<Vec3>, RenderError> {
    let samples = crate::inspect::pixel(frame, pixel)?.samples;
    let owned = samples.iter().filter(|sample| sample.owner.is_some());
    Ok(owned.min_by(|a, b| a.depth.total_cmp(&b.depth)).map(|sample| {
        let [width, height] = frame.plan.size.map(f64::from);
        let ([x, y], [across, up]) = (pixel.map(f64::from), sample.position.map(f64::from));
        let share = glam::dvec3(
            (x + across) / width,
            (height - y - 1.0 + up) / height,
            sample.depth.into(),
        );
        let to_clip = frame.camera.projection.as_dmat4() * frame.camera.view.as_dmat4();
        to_clip.inverse().project_point3(2.0 * share - 1.0).as_vec3()
    }))
}

/// The viewpoint that the camera's settings count from, for moves that are aimed at the scene.
pub struct Rig {
    viewpoint: Viewpoint,
    bounds: Bounds,
    time: f32,
}

impl Rig {
    pub fn new(scene: &Scene, settings: &Settings) -> Self {
        Self {
            viewpoint: scene.viewpoint(settings.camera.index),
            bounds: scene.bounds(),
            time: settings.time,
        }
    }

    /// Where the camera is, and which way it looks.
    fn pose(&self, camera: &CameraSettings) -> (Vec3, Vec3) {
        let CameraSettings { yaw, pitch, distance, pan, turn, .. } = *camera;
        let orbit = Orbit { yaw: yaw + turn * self.time, pitch, distance, pan: pan.into() };
        let to_scene = self.viewpoint.camera(orbit, self.bounds, 1.0).view.inverse();
        (to_scene.w_axis.truncate(), -to_scene.z_axis.truncate())
    }

    /// From the viewpoint to its pivot: the unit of the camera's `distance` and `pan`.
    fn reach(&self) -> f32 {
        let at_the_pivot = CameraSettings { distance: 0.0, ..CameraSettings::default() };
        self.pose(&at_the_pivot).0.distance(self.viewpoint.eye)
    }

    /// Brings all of `bounds` into a frame of this shape, as large as it can be from every side.
    pub fn frame(&self, camera: &mut CameraSettings, bounds: Bounds, aspect: f32) {
        const MARGIN: f32 = 1.05;
        self.pivot_on(camera, bounds.centre());
        let unmoved = Orbit { yaw: 0.0, pitch: 0.0, distance: 1.0, pan: Vec3::ZERO };
        let projection = self.viewpoint.camera(unmoved, self.bounds, aspect).projection;
        let scale = projection.x_axis.x.max(projection.y_axis.y);
        let per_radius = match self.viewpoint.lens {
            Lens::Perspective { .. } => scale.hypot(1.0) / self.reach(),
            Lens::Orthographic { .. } => scale,
        };
        camera.distance = tidy(MARGIN * bounds.radius() * per_radius, 1e6).clamp(1e-3, 1e3);
    }

    /// Turns the camera where it stands, the way that the pointer goes.
    pub fn look(&self, camera: &mut CameraSettings, drag: Vec2) {
        let (_, before) = self.pose(camera);
        turn(camera, drag * 0.6);
        let (_, after) = self.pose(camera);
        move_pivot(camera, (after - before) * camera.distance);
    }

    /// Slides the camera sideways until `point` is in the middle, and makes that the pivot.
    pub fn pivot_on(&self, camera: &mut CameraSettings, point: Vec3) {
        let (eye, forward) = self.pose(camera);
        let reach = self.reach();
        if let Lens::Perspective { .. } = self.viewpoint.lens {
            camera.distance = tidy((point - eye).dot(forward) / reach, 1e6).clamp(1e-3, 1e3);
        }
        camera.pan = [0.0; 3];
        move_pivot(camera, (point - self.viewpoint.eye) / reach - self.viewpoint.forward);
    }
}

/// Back to where the scene's camera stands.
pub fn reset(camera: &mut CameraSettings) {
    *camera = CameraSettings { index: camera.index, turn: camera.turn, ..Default::default() };
}

/// Few digits keep saved settings and copied commands readable.
fn tidy(value: f32, steps: f32) -> f32 {
    (value * steps).round() / steps
}
