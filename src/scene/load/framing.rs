//! Stands a model upright, and chooses the view that it opens with.

use std::sync::Arc;

use glam::{DVec3, Mat3, Mat4, Vec3, Vec4};

use super::LoadLog;
use super::subject::Subject;
use crate::scene::camera::{Orbit, THREE_QUARTERS};
use crate::scene::{Bounds, Instance, Scene, Topology, Viewpoint};
use crate::settings::{Framing, UpAxis};

/// Finding that a camera sees nothing can take a pass over every triangle.
const CAMERAS_TRIED: usize = 8;

/// Turns the model and its cameras so that this axis of the file becomes Y.
pub fn stand(scene: &mut Scene, up: UpAxis) {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let turn = match up {
        UpAxis::Y => return,
        UpAxis::MinusY => Mat3::from_cols(x, -y, -z),
        UpAxis::Z => Mat3::from_cols(x, -z, y),
        UpAxis::MinusZ => Mat3::from_cols(x, z, -y),
        UpAxis::X => Mat3::from_cols(y, -x, z),
        UpAxis::MinusX => Mat3::from_cols(-y, x, z),
    };
    for instance in &mut scene.instances {
        instance.transform = Mat4::from_mat3(turn) * instance.transform;
    }
    if let Some(rig) = scene.rig.as_mut().map(Arc::make_mut) {
        rig.to_scene = Mat4::from_mat3(turn).as_dmat4() * rig.to_scene;
    }
    for camera in &mut scene.cameras {
        [camera.eye, camera.forward, camera.up] =
            [camera.eye, camera.forward, camera.up].map(|vector| turn * vector);
    }
}

pub fn frame(scene: &mut Scene, framing: Framing, report: &mut LoadLog) {
    let usual = match framing {
        Framing::Subject => frame_subject(scene, report),
        Framing::Box => frame_box(scene),
    };
    if !usual {
        report
            .warn("Every triangle faces away from the usual view, so this is the far side.".into());
    }
}

/// Returns whether the usual side of the model can be seen.
fn frame_subject(scene: &mut Scene, report: &mut LoadLog) -> bool {
    let Subject { points, apart } = Subject::of(scene);
    let bounds = scene.bounds();
    if let Some(subject) = apart {
        report.warn(format!(
            "The view frames the model's main part. A ground or stray vertices make the whole \
             {:.0} times as large; `import.framing = \"box\"` frames all of it.",
            bounds.radius() / subject.radius()
        ));
    }
    let front = Viewpoint::fitting(&points, THREE_QUARTERS);
    let usual = !all_faces_away(scene, front.eye);
    let overview = if usual { front } else { Viewpoint::fitting(&points, -THREE_QUARTERS) };
    let overview = Viewpoint { subject: apart, ..overview };
    scene.cameras.iter_mut().for_each(|camera| camera.subject = apart);
    let mut shown = scene.cameras.is_empty();
    for index in 0..scene.cameras.len().min(CAMERAS_TRIED) {
        if scene.triangles() > 0 && !sees_something(scene, &scene.cameras[index], bounds) {
            let name = scene.cameras[index].name.clone();
            report.warn(format!("Camera {name:?} sees nothing, so it frames the model."));
            scene.cameras[index] = Viewpoint { name, ..overview.clone() };
            shown = true;
        }
    }
    (scene.overview, scene.focus) = (Some(overview), apart);
    usual || !shown
}

/// Gives a model without a camera one on the far side, if the usual view would cull all of it.
fn frame_box(scene: &mut Scene) -> bool {
    let bounds = scene.bounds();
    let usual = Viewpoint::framing(bounds);
    let hidden = scene.cameras.is_empty() && all_faces_away(scene, usual.eye);
    if hidden {
        let (eye, forward) = (2.0 * bounds.centre() - usual.eye, -usual.forward);
        let aspect = Some(16.0 / 9.0);
        scene.cameras.push(Viewpoint { name: "far side".into(), eye, forward, aspect, ..usual });
    }
    !hidden
}

fn has_no_back(scene: &Scene, instance: &Instance) -> bool {
    scene.material_of(instance).double_sided
        || scene.mesh_of(instance).topology != Topology::Triangles
}

fn all_faces_away(scene: &Scene, eye: Vec3) -> bool {
    let shows = |instance: &Instance| {
        // In the mesh's own space, mirroring needs no special case.
        let eye = instance.transform.as_dmat4().inverse().transform_point3(eye.as_dvec3());
        let faces_eye = |triangle| {
            let [a, b, c] = scene.corners(instance, triangle).map(|p| p.as_dvec3());
            (b - a).cross(c - a).dot(eye - a) > 0.0
        };
        has_no_back(scene, instance)
            || !eye.is_finite()
            || (0..scene.mesh_of(instance).triangles).any(faces_eye)
    };
    scene.triangles() > 0 && !scene.instances.iter().any(shows)
}

/// Whether any triangle is left after culling and clipping, in a frame of at least 16:9.
fn sees_something(scene: &Scene, viewpoint: &Viewpoint, bounds: Bounds) -> bool {
    let aspect = viewpoint.aspect.unwrap_or(0.0).max(16.0 / 9.0);
    let to_clip = viewpoint.camera(Orbit::STILL, bounds, aspect).world_to_clip();
    let planes = [Vec4::X, Vec4::Y, Vec4::Z].map(|axis| [Vec4::W + axis, Vec4::W - axis]);
    let planes = planes.as_flattened();
    let outside = |points: &[Vec4]| planes.iter().any(|n| points.iter().all(|p| n.dot(*p) < 0.0));
    scene.instances.iter().any(|instance| {
        let (mesh, to_clip) = (scene.mesh_of(instance), to_clip * instance.transform);
        let project = |point: Vec3| to_clip * point.extend(1.0);
        let two_sided = has_no_back(scene, instance);
        let handedness = instance.transform.as_dmat4().determinant().signum();
        let shows = |triangle| {
            let corners = scene.corners(instance, triangle).map(project);
            let [a, b, c] = corners.map(|p| DVec3::new(p.x.into(), p.y.into(), p.w.into()));
            (two_sided || a.cross(b).dot(c) * handedness > 0.0)
                && !outside(&corners)
                && !planes.iter().fold(corners.to_vec(), clip).is_empty()
        };
        !outside(&mesh.bounds.corners().map(project)) && (0..mesh.triangles).any(shows)
    })
}

/// The part of a convex polygon that is inside a plane.
fn clip(polygon: Vec<Vec4>, plane: &Vec4) -> Vec<Vec4> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = edges.flat_map(|(&from, &to)| {
        let (a, b) = (plane.dot(from), plane.dot(to));
        let crossing = ((a < 0.0) != (b < 0.0)).then(|| from.lerp(to, a / (a - b)));
        (a >= 0.0).then_some(from).into_iter().chain(crossing)
    });
    kept.collect()
}
