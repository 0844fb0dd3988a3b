//! Turns a model's double-precision layout into the scene's single-precision one.
//!
//! Nearly every model keeps its coordinates. One that lies far from the origin for its size is
//! moved there, and one of extreme size is scaled by a power of two, cameras included, so that
//! the picture is the same and `f32` still resolves it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DMat4, DVec3, Vec3};

use super::Outcome;
use crate::scene::{Instance, Lens, Scene, Viewpoint};
use crate::settings::Framing;

/// This many radii from the origin, `f32` steps by about the rasteriser's sub-pixel grid.
const FAR: f64 = 100.0;
/// Radii outside this range overflow or vanish when shaders square their products.
const USUAL_RADII: std::ops::Range<f64> = 1e-4..1e7;

/// A model's bounding sphere, and the change of coordinates that it calls for.
struct Extent {
    centre: DVec3,
    radius: f64,
}

impl Extent {
    fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        match points.into_iter().fold(empty, |(min, max), p| (min.min(p), max.max(p))) {
            (min, max) if min.x > max.x => Self { centre: DVec3::ZERO, radius: 1.0 },
            (min, max) => Self { centre: (min + max) / 2.0, radius: min.distance(max) / 2.0 },
        }
    }

    /// The extent of the three quarters of the points that are nearest the median, estimated from a sample.
    fn of_most(points: &[DVec3]) -> Self {
        let mut sample = Vec::from_iter(points.iter().step_by(points.len() / 999 + 1).copied());
        let middle = DVec3::from([0, 1, 2].map(|axis| {
            sample.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            sample.get(sample.len() / 2).map_or(0.0, |point| point[axis])
        }));
        sample.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        sample.truncate((3 * sample.len()).div_ceil(4));
        Self::around(sample)
    }

    fn is_far_from(&self, point: DVec3) -> bool {
        self.centre.distance(point) > FAR * self.radius
    }

    fn scale(&self) -> f64 {
        let usual = self.radius == 0.0 || USUAL_RADII.contains(&self.radius);
        if usual { 1.0 } else { (-self.radius.log2().round()).exp2() }
    }

    /// From the file's world coordinates to the scene's.
    fn to_scene(&self) -> DMat4 {
        let origin = if self.is_far_from(DVec3::ZERO) { self.centre } else { DVec3::ZERO };
        DMat4::from_scale(DVec3::splat(self.scale())) * DMat4::from_translation(-origin)
    }
}

/// Moves and scales a file's positions so that `f32` resolves them. With `Framing::Subject`, points
/// very far from the rest do not affect the transform, and are clamped so that they cannot
/// overflow.
pub fn settle_points(points: &mut [DVec3], framing: Framing) -> Outcome {
    let (all, most) = (Extent::around(points.iter().copied()), Extent::of_most(points));
    let strays = framing == Framing::Subject && most.radius > 0.0 && all.radius > 1e4 * most.radius;
    let to_scene = if strays { most.to_scene() } else { all.to_scene() };
    ensure!(to_scene.is_finite(), "it is too small to show");
    for point in points {
        *point = to_scene.transform_point3(*point);
        if strays {
            *point = point.clamp_length_max(1e12);
        }
    }
    Ok(())
}

/// Gives each of the scene's instances its transform, and adds the cameras at their eyes.
pub fn settle(
    scene: &mut Scene,
    mut transforms: Vec<DMat4>,
    cameras: Vec<(DVec3, Viewpoint)>,
) -> Outcome {
    let placed = scene.instances.iter().zip(&transforms);
    let extent = Extent::around(placed.flat_map(|(instance, transform)| {
        scene.mesh_of(instance).bounds.corners().map(|p| transform.transform_point3(p.as_dvec3()))
    }));
    recentre_vertices(scene, &mut transforms, &extent);
    let to_scene = extent.to_scene();
    if let Some(rig) = scene.rig.as_mut().map(Arc::make_mut) {
        rig.to_scene = to_scene;
    }
    for (instance, transform) in scene.instances.iter_mut().zip(transforms) {
        instance.transform = (to_scene * transform).as_mat4();
        ensure!(
            instance.transform.is_finite() && instance.transform.determinant().is_finite(),
            "the transform of object {:?} is not finite",
            scene.objects[instance.object as usize]
        );
    }
    ensure!(scene.bounds().radius().is_finite(), "its positions are not finite once transformed");
    let scaled = |length: f32| length * extent.scale() as f32;
    let cameras = cameras.into_iter().map(|(eye, camera)| Viewpoint {
        eye: to_scene.transform_point3(eye).as_vec3(),
        lens: match camera.lens {
            Lens::Orthographic { half_height } => {
                Lens::Orthographic { half_height: scaled(half_height) }
            }
            perspective => perspective,
        },
        near: camera.near.map(scaled),
        far: camera.far.map(scaled),
        ..camera
    });
    scene.cameras = cameras.filter(|camera| camera.eye.length().is_finite()).collect();
    Ok(())
}

/// Moves an offset that is in the vertices themselves into the transforms, where it cancels in
/// `f64`. Meshes under the same transform move by the same amount, so no crack opens.
fn recentre_vertices(scene: &mut Scene, transforms: &mut [DMat4], extent: &Extent) {
    // Keyed by first vertex, since meshes may share their vertices.
    let mut shifts = BTreeMap::from_iter(scene.meshes.iter().map(|m| (m.first_vertex, Vec3::ZERO)));
    for (instance, transform) in scene.instances.iter().zip(&*transforms) {
        if extent.is_far_from(transform.w_axis.truncate()) {
            let centre = transform.inverse().transform_point3(extent.centre).as_vec3();
            if centre.is_finite() {
                shifts.insert(scene.mesh_of(instance).first_vertex, centre);
            }
        }
    }
    let mut end = scene.vertices.len();
    for (&first, &shift) in shifts.iter().rev() {
        if shift != Vec3::ZERO {
            for vertex in &mut scene.vertices[first as usize..end] {
                vertex.position = (Vec3::from(vertex.position) - shift).into();
            }
        }
        end = first as usize;
    }
    for mesh in &mut scene.meshes {
        mesh.bounds.min -= shifts[&mesh.first_vertex];
        mesh.bounds.max -= shifts[&mesh.first_vertex];
    }
    let back = |instance: &Instance| {
        DMat4::from_translation(shifts[&scene.meshes[instance.mesh as usize].first_vertex].into())
    };
    for (instance, transform) in scene.instances.iter().zip(transforms) {
        *transform *= back(instance);
    }
    let Some(rig) = scene.rig.as_mut().map(Arc::make_mut) else { return };
    for (instance, mount) in scene.instances.iter().zip(&mut rig.mounts) {
        mount.iter_mut().for_each(|mount| mount.within *= back(instance));
    }
    for deformer in &mut rig.deformers {
        deformer.shift = shifts[&(deformer.vertices.start as u32)];
    }
}
