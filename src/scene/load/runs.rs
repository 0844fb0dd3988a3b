//! For formats that list their primitives one by one, over one set of vertices.

use glam::Mat4;

use super::{Outcome, limits};
use crate::scene::{Bounds, Instance, Mesh, Scene, Topology};

/// Adds a triangle, a line or a point, by the number of its corners. It joins the last mesh if
/// that has the same topology, material and object. The meshes' bounds are left to be measured.
pub fn add(scene: &mut Scene, corners: &[u32], material: u32, object: u32) -> Outcome {
    let topology = Topology::with_corners(corners.len());
    let run = |last: &Instance| (scene.mesh_of(last).topology, last.material, last.object);
    if scene.instances.last().map(run) != Some((topology, material, object)) {
        limits::INSTANCES.check(scene.instances.len() + 1)?;
        let (mesh, first_index) = (scene.meshes.len() as u32, scene.indices.len() as u32);
        let bounds = Bounds::EMPTY;
        scene.meshes.push(Mesh { topology, first_index, triangles: 0, first_vertex: 0, bounds });
        scene.instances.push(Instance { mesh, material, transform: Mat4::IDENTITY, object });
    }
    limits::TRIANGLES.check(scene.indices.len() / 3 + 1)?;
    scene.indices.extend(Topology::padded(corners));
    scene.meshes.last_mut().expect("a run is open").triangles += 1;
    Ok(())
}
