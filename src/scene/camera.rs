//! Viewpoints, and the matrices that they give.

use glam::camera::rh::{proj::opengl, view::look_to_mat4};
use glam::{DMat4, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};

use super::Bounds;

/// From a framed scene towards the eye.
pub const THREE_QUARTERS: Vec3 = Vec3::new(0.5, 0.35, 1.0);
/// The field of view, in degrees, that scenes are framed with.
const FOV_Y: f32 = 35.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view, in radians.
    Perspective { fov_y: f32 },
    /// Half the height of the view, in scene units.
    Orthographic { half_height: f32 },
}

/// A place to look from, as a scene or a model file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    pub name: String,
    pub eye: Vec3,
    /// A unit vector.
    pub forward: Vec3,
    pub up: Vec3,
    pub lens: Lens,
    /// Width over height. A narrower frame widens the view rather than crop it.
    pub aspect: Option<f32>,
    /// The clip planes. One that is not given is fitted to the scene.
    pub near: Option<f32>,
    pub far: Option<f32>,
    /// How far ahead the point to orbit around lies; by default, level with the scene's centre.
    pub pivot: Option<f32>,
    /// The model's main part, if the rest of the scene dwarfs it. The pivot and the clip planes
    /// then suit this.
    pub subject: Option<Bounds>,
    /// The node of the scene's rig that carries it.
    pub node: Option<usize>,
}

/// A move away from a viewpoint. It has no units, so it means the same for a model of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// Degrees around the viewpoint's upright axis.
    pub yaw: f32,
    /// Degrees upwards.
    pub pitch: f32,
    /// Multiplies the distance to the pivot.
    pub distance: f32,
    /// Moves the pivot, in multiples of its distance from the viewpoint.
    pub pan: Vec3,
}

impl Orbit {
    pub const STILL: Self = Self { yaw: 0.0, pitch: 0.0, distance: 1.0, pan: Vec3::ZERO };
}

/// The matrices of one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub view: Mat4,
    pub projection: Mat4,
    pub near: f32,
    pub far: f32,
}

impl Viewpoint {
    /// A perspective view of `target`, with `fov_y` in degrees, composed for a 16:9 frame.
    pub fn looking_at(eye: Vec3, target: Vec3, fov_y: f32) -> Self {
        Self {
            name: String::new(),
            eye,
            forward: (target - eye).normalize(),
            up: Vec3::Y,
            lens: Lens::Perspective { fov_y: fov_y.to_radians() },
            aspect: Some(16.0 / 9.0),
            near: None,
            far: None,
            pivot: Some(eye.distance(target)),
            subject: None,
            node: None,
        }
    }

    /// A three-quarter view from just far enough for `bounds` to fit a 16:9 frame. A frame too
    /// narrow for them widens the view, so the eye is in one place for frames of any shape.
    pub fn framing(bounds: Bounds) -> Self {
        const MARGIN: f32 = 1.06;
        let back = THREE_QUARTERS.normalize();
        let turn = look_to_mat4(Vec3::ZERO, -back, Vec3::Y);
        let slope = (FOV_Y / 2.0).to_radians().tan() / MARGIN;
        let corners = bounds.corners().map(|p| turn.transform_vector3(p - bounds.centre()));
        let needed = corners.map(|p| p.z + (p.x.abs() * 9.0 / 16.0).max(p.y.abs()) / slope);
        let distance = needed.into_iter().fold(1.2 * bounds.radius(), f32::max);
        let aspect = corners.map(|p| p.x.abs() / (slope * (distance - p.z)));
        let aspect = aspect.into_iter().max_by(f32::total_cmp);
        let eye = bounds.centre() + back * distance;
        Self { aspect, ..Self::looking_at(eye, bounds.centre(), FOV_Y) }
    }

    /// The closest view from the direction `back` in which all the points fit a 16:9 frame, with
    /// their outline in its middle. As with [`Self::framing`], a narrower frame widens the view.
    pub fn fitting(points: &[Vec3], back: Vec3) -> Self {
        const MARGIN: f32 = 1.1;
        let (bounds, back) = (Bounds::around(points.iter().copied()), back.normalize());
        let turn = look_to_mat4(Vec3::ZERO, -back, Vec3::Y);
        let seen =
            Vec::from_iter(points.iter().map(|&p| turn.transform_vector3(p - bounds.centre())));
        let slopes = Vec2::new(16.0 / 9.0, 1.0) * (FOV_Y / 2.0).to_radians().tan() / MARGIN;
        // Each side of the frustum is pushed in until it touches a point.
        let [high, low] = [1.0, -1.0].map(|side| {
            seen.iter().fold(Vec2::NEG_INFINITY, |most, p| most.max(p.xy() * side + slopes * p.z))
        });
        let nearest = seen.iter().fold(f32::NEG_INFINITY, |most, p| most.max(p.z));
        let distance =
            ((high + low) / (2.0 * slopes)).max_element().max(nearest + 0.3 * bounds.radius());
        let mut eye = ((high - low) / 2.0).extend(distance);
        let on_screen = |eye: Vec3| {
            Bounds::around(seen.iter().map(|p| ((p.xy() - eye.xy()) / (eye.z - p.z)).extend(0.0)))
        };
        // That centres the axis which is a tight fit. A few steps bring the other to the middle.
        for _ in 0..3 {
            eye += on_screen(eye).centre() * (distance - nearest);
        }
        let outline = on_screen(eye);
        let aspect = Some(outline.max.x.max(-outline.min.x) / slopes.y);
        let eye = bounds.centre() + turn.transpose().transform_vector3(eye);
        Self { aspect, ..Self::looking_at(eye, eye - back * distance, FOV_Y) }
    }

    /// Moves the viewpoint to a glTF node, looking down its -Z and ignoring its scale. `None` if
    /// the node's axes are degenerate.
    pub fn mount(&mut self, node: DMat4) -> Option<()> {
        let forward = (-node.z_axis.truncate()).try_normalize()?;
        let up = node.y_axis.truncate().reject_from_normalized(forward).try_normalize()?;
        [self.eye, self.forward, self.up] =
            [node.w_axis.truncate(), forward, up].map(|v| v.as_vec3());
        Some(())
    }

    /// The distance to the point that it orbits, in a scene with these bounds.
    pub fn reach(&self, bounds: Bounds) -> f32 {
        self.pivot.unwrap_or_else(|| {
            let subject = self.subject.unwrap_or(bounds);
            (subject.centre() - self.eye).dot(self.forward).max(0.1 * subject.radius())
        })
    }

    pub fn camera(&self, orbit: Orbit, bounds: Bounds, aspect: f32) -> Camera {
        let reach = self.reach(bounds);
        let upright = if self.up.y > 0.1 { Vec3::Y } else { self.up };
        let right = self.forward.cross(self.up).normalize();
        let turn = Quat::from_axis_angle(upright, orbit.yaw.to_radians())
            * Quat::from_axis_angle(right, -orbit.pitch.to_radians());
        let forward = turn * self.forward;
        let shift = (self.forward - forward * orbit.distance + orbit.pan) * reach;
        let view = look_to_mat4(self.eye + shift, forward, turn * self.up);

        // The viewpoint's own planes hold only while the camera is where its author put it.
        let (near, far) = self.fitted_planes(view, bounds);
        let (near, far) = match shift == Vec3::ZERO {
            true => (self.near.unwrap_or(near), self.far.unwrap_or(far)),
            false => (near, far),
        };
        let far = if far > near { far } else { near + bounds.radius() };
        let widen = self.aspect.map_or(1.0, |own| (own / aspect).max(1.0));
        let projection = match self.lens {
            Lens::Perspective { fov_y } => {
                opengl::perspective(2.0 * ((fov_y / 2.0).tan() * widen).atan(), aspect, near, far)
            }
            Lens::Orthographic { half_height } => {
                let y = half_height * widen * orbit.distance;
                opengl::orthographic(-y * aspect, y * aspect, -y, y, near, far)
            }
        };
        Camera { view, projection, near, far }
    }

    /// Planes that hug the scene, which keeps depth precise at any scale.
    fn fitted_planes(&self, view: Mat4, bounds: Bounds) -> (f32, f32) {
        let seen = Bounds::around(bounds.corners().map(|p| view.transform_point3(p)));
        let slack = 0.02 * bounds.radius();
        let (near, far) = (-seen.max.z - slack, -seen.min.z + slack);
        // With a subject, depth stays precise to a few times its distance, not to the far edge of a
        // huge ground.
        let reach = self.subject.map_or(f32::INFINITY, |subject| {
            5.0 * (view.transform_point3(subject.centre()).length() + subject.radius())
        });
        match self.lens {
            Lens::Perspective { .. } => (near.max(far.max(slack).min(reach) / 1000.0), far),
            Lens::Orthographic { .. } => (near.max(-20.0 * reach), far.min(20.0 * reach)),
        }
    }
}

impl Camera {
    pub fn world_to_clip(&self) -> Mat4 {
        self.projection * self.view
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn framing_keeps_any_box_in_view_at_any_scale() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let scale = 10f32.powi(rng.i32(-5..6));
            let mut point = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * scale;
            let bounds = Bounds::around([point(), point()]);
            let aspect = 0.4 + 2.0 * rng.f32();
            let camera = Viewpoint::framing(bounds).camera(Orbit::STILL, bounds, aspect);
            let seen = bounds.corners().map(|p| camera.world_to_clip().project_point3(p));
            assert!(seen.iter().all(|p| p.abs().max_element() < 1.0), "{bounds:?}: {seen:?}");
        }
    }

    #[test]
    fn fitting_fills_the_frame_with_any_points_and_crops_none() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let scale = 10f32.powi(rng.i32(-4..6));
            let mut point = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
            let size = (point() + 0.1) * scale;
            let points = [(); 30].map(|()| point() * size);
            let (bounds, view) =
                (Bounds::around(points), Viewpoint::fitting(&points, THREE_QUARTERS));
            for aspect in [0.5, 1.0, 16.0 / 9.0] {
                let to_clip = view.camera(Orbit::STILL, bounds, aspect).world_to_clip();
                let seen = Bounds::around(points.map(|p| to_clip.project_point3(p)));
                assert!(seen.max.max(-seen.min).max_element() < 1.0, "{seen:?}");
                assert!((seen.max - seen.min).xy().max_element() > 1.6, "{seen:?}");
            }
        }
    }
}
