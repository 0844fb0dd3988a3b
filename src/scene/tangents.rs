//! MikkTSpace tangents, which glTF asks for where a normal-mapped mesh has none (Mikkelsen,
//! "Simulation of Wrinkled Surfaces Revisited", 2008).

use std::collections::HashMap;
use std::sync::Arc;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3};

use super::{Mesh, Scene, TextureUse, Vertex};

/// MikkTSpace takes time in the square of the triangles around a vertex. Past this many, they
/// are left to the shader, which works out each triangle's own tangent.
const BUSIEST_VERTEX: u32 = 256;
/// It is also many times slower than reading a mesh. Past this many triangles, the largest meshes
/// are left to the shader too: their triangles are small, and so their own tangents nearly right.
const MOST_TRIANGLES: u32 = 400_000;

/// Gives tangents to each normal-mapped mesh that has normals and no tangents. A vertex whose
/// triangles need different ones, as along a mirrored seam, is copied.
pub fn complete(scene: &mut Scene) {
    complete_within(scene, MOST_TRIANGLES);
}

fn complete_within(scene: &mut Scene, mut triangles_left: u32) {
    let mut maps = vec![None; scene.meshes.len()];
    for instance in &scene.instances {
        let map = &mut maps[instance.mesh as usize];
        *map = map.or(scene.material_of(instance).normal_texture);
    }
    if scene.tangents.is_empty() && maps.iter().all(Option::is_none) {
        return;
    }
    scene.tangents.resize(scene.vertices.len(), [0.0; 4]);
    // Decided first, since meshes may share their vertices.
    let wanted = scene.meshes.iter().zip(maps).filter_map(|(mesh, map)| Some((*mesh, map?)));
    let mut wanted = Vec::from_iter(wanted.filter(|(mesh, _)| {
        let corners = || scene.vertices_of(mesh);
        corners().all(|at| scene.tangents[at] == [0.0; 4])
            && corners().any(|at| scene.vertices[at].normal != [0.0; 3])
    }));
    wanted.sort_by_key(|(mesh, _)| mesh.triangles);
    for (mesh, map) in wanted {
        let Some(left) = triangles_left.checked_sub(mesh.triangles) else {
            let note = "The largest normal-mapped meshes have no tangents, and MikkTSpace's would be \
                        slow to make, so each triangle has its own. Export tangents to avoid that.";
            return scene.notes.push(note.into());
        };
        triangles_left = left;
        let mut corners = Corners::of(scene, &mesh, map);
        if bevy_mikktspace::generate_tangents(&mut corners).is_ok() {
            let found = Vec::from_iter(corners.places.into_iter().zip(corners.tangents));
            store(scene, &mesh, found);
        }
    }
}

/// The corners of the triangles that MikkTSpace is given.
struct Corners<'a> {
    scene: &'a Scene,
    first_vertex: u32,
    map: TextureUse,
    /// Where each corner is in the scene's `indices`.
    places: Vec<usize>,
    tangents: Vec<[f32; 4]>,
}

impl<'a> Corners<'a> {
    fn of(scene: &'a Scene, mesh: &Mesh, map: TextureUse) -> Self {
        // MikkTSpace joins the vertices that are equal, whatever their indices.
        let mut known = HashMap::new();
        let mut uses = vec![];
        let joined = Vec::from_iter(scene.vertices_of(mesh).map(|at| {
            let Vertex { position, normal, uv, .. } = scene.vertices[at];
            let bits = |value: f32| (value + 0.0).to_bits();
            let key = (position.map(bits), normal.map(bits), uv[map.uv_set as usize].map(bits));
            let id = *known.entry(key).or_insert(uses.len());
            uses.resize(known.len(), 0);
            uses[id] += 1;
            id
        }));
        let triangles = joined.chunks(3).zip((mesh.first_index as usize..).step_by(3));
        let calm = triangles.filter(|(ids, _)| ids.iter().all(|&id| uses[id] <= BUSIEST_VERTEX));
        let places = Vec::from_iter(calm.flat_map(|(_, first)| first..first + 3));
        let tangents = vec![[0.0; 4]; places.len()];
        Self { scene, first_vertex: mesh.first_vertex, map, places, tangents }
    }

    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        let index = self.scene.indices[self.places[3 * face + corner]];
        &self.scene.vertices[(self.first_vertex + index) as usize]
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.places.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        Vec3::from(self.vertex(face, corner).normal).normalize_or_zero().into()
    }

    /// With v upwards, as a normal map's green is.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = Vec2::from(self.vertex(face, corner).uv[self.map.uv_set as usize]);
        let uv = self.map.transform.matrix2 * uv;
        if uv.is_finite() { [uv.x, -uv.y] } else { [0.0; 2] }
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| space.tangent_encoded());
        self.tangents[3 * face + corner] =
            tangent.filter(|tangent| tangent.iter().all(|c| c.is_finite())).unwrap_or_default();
    }
}

fn store(scene: &mut Scene, mesh: &Mesh, found: Vec<(usize, [f32; 4])>) {
    let mut copies = HashMap::new();
    for (place, tangent) in found.into_iter().filter(|(_, tangent)| *tangent != [0.0; 4]) {
        let at = (mesh.first_vertex + scene.indices[place]) as usize;
        if scene.tangents[at] == [0.0; 4] {
            scene.tangents[at] = tangent;
        } else if scene.tangents[at] != tangent {
            let copy = *copies.entry((at, tangent.map(f32::to_bits))).or_insert_with(|| {
                scene.vertices.push(scene.vertices[at]);
                scene.tangents.push(tangent);
                if let Some(rig) = &mut scene.rig {
                    Arc::make_mut(rig).twins.push((scene.vertices.len() - 1, at));
                }
                scene.vertices.len() as u32 - 1
            });
            scene.indices[place] = copy - mesh.first_vertex;
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, vec3};

    use super::*;
    use crate::scene::Material;

    /// A mesh in the XY plane, from each corner's x, y, u and v.
    fn completed(corners: &[[f32; 4]], indices: &[u32]) -> Scene {
        let vertex = |&[x, y, u, v]: &[f32; 4]| Vertex::new(vec3(x, y, 0.0), Vec3::Z, [u, v]);
        let mut scene = Scene::default();
        let mesh = scene.add_mesh(&Vec::from_iter(corners.iter().map(vertex)), indices);
        let normal_texture = Some(TextureUse::plain(0));
        let material = scene.add_material(Material { normal_texture, ..Material::default() });
        scene.add_object("", mesh, material, Mat4::IDENTITY);
        complete(&mut scene);
        scene
    }

    #[test]
    fn a_mirrored_seam_is_split_and_both_sides_have_green_upwards() {
        let corners = [[0., 0., 0., 1.], [1., 0., 1., 1.], [0., 1., 0., 0.], [-1., 0., 1., 1.]];
        let scene = completed(&corners, &[0, 1, 2, 0, 2, 3]);
        let found = Vec::from_iter(scene.vertices_of(&scene.meshes[0]).map(|k| scene.tangents[k]));
        assert_eq!(found[..3], [[1.0, 0.0, 0.0, 1.0]; 3]);
        assert_eq!(found[3..], [[-1.0, 0.0, 0.0, -1.0]; 3]);
        assert_eq!(scene.vertices.len(), 6);
        assert_eq!(scene.corners(&scene.instances[0], 1), [Vec3::ZERO, Vec3::Y, Vec3::NEG_X]);
    }

    #[test]
    fn a_mesh_past_the_budget_is_left_to_the_shader_with_a_note() {
        let mut scene =
            completed(&[[0., 0., 0., 1.], [1., 0., 1., 1.], [0., 1., 0., 0.]], &[0, 1, 2]);
        assert!(scene.notes.is_empty());
        scene.tangents.clear();
        complete_within(&mut scene, 0);
        assert!(scene.tangents == [[0.0; 4]; 3] && scene.notes[0].contains("Export tangents"));
    }

    #[test]
    fn a_fan_too_wide_for_mikktspace_is_left_to_the_shader() {
        let fan = |count: u32| {
            let rim = (0..=count).map(|k| [1.0, k as f32, 1.0, -(k as f32)]);
            let corners = Vec::from_iter([[0.0; 4]].into_iter().chain(rim));
            completed(&corners, &Vec::from_iter((1..=count).flat_map(|k| [0, k, k + 1]))).tangents
        };
        assert!(fan(BUSIEST_VERTEX).iter().all(|tangent| tangent[0] > 0.99));
        assert!(fan(BUSIEST_VERTEX + 1).iter().all(|tangent| *tangent == [0.0; 4]));
    }
}
