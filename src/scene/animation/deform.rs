//! Morph targets and skins.

use std::ops::Range;

use glam::{DMat3, DMat4, Mat3, Vec3, Vec4};

use super::Posture;
use crate::scene::Vertex;

/// How one range of the scene's vertices follows the nodes.
#[derive(Clone, Debug)]
pub struct Deformer {
    pub vertices: Range<usize>,
    /// The position and the normal of each, as the file stores them.
    pub base: Vec<[Vec3; 2]>,
    /// The node that has the targets' weights.
    pub node: usize,
    /// For each morph target, the vertices that it moves, and how far.
    pub targets: Vec<Vec<(u32, [Vec3; 2])>>,
    pub skin: Option<Skin>,
    /// Subtracted from each final position, if the loader moved the vertices towards the origin.
    pub shift: Vec3,
}

#[derive(Clone, Debug)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(usize, DMat4)>,
    /// From the file's world space to the mesh's.
    pub to_mesh: DMat4,
    /// Joints and their weights: the same number for each vertex, and at least one.
    pub pulls: Vec<(u32, f32)>,
}

impl Skin {
    /// Each vertex's transform.
    fn blends(&self, posture: &Posture, count: usize) -> impl Iterator<Item = DMat4> {
        let joint = |&(node, bind): &(usize, DMat4)| self.to_mesh * posture.world[node] * bind;
        let joints = Vec::from_iter(self.joints.iter().map(joint));
        self.pulls.chunks((self.pulls.len() / count.max(1)).max(1)).map(move |pulls| {
            let (mut blend, mut total) = (DMat4::ZERO, 0.0);
            for &(joint, weight) in pulls.iter().filter(|(_, weight)| *weight > 0.0) {
                blend += joints[joint as usize] * f64::from(weight);
                total += f64::from(weight);
            }
            if total > 0.0 { blend / total } else { DMat4::IDENTITY }
        })
    }
}

impl Deformer {
    /// Sets the positions and normals of its vertices.
    pub fn apply(&self, posture: &Posture, vertices: &mut [Vertex]) {
        let mut points = self.base.clone();
        let weighted = self.targets.iter().zip(&posture.nodes[self.node].weights);
        for (target, &weight) in weighted.filter(|(_, weight)| **weight != 0.0) {
            for &(vertex, offsets) in target {
                let point = &mut points[vertex as usize];
                *point = [0, 1].map(|k| point[k] + offsets[k] * weight as f32);
            }
        }
        let blends = self.skin.iter().flat_map(|skin| skin.blends(posture, self.base.len()));
        for ([position, normal], blend) in points.iter_mut().zip(blends) {
            *position = blend.transform_point3(position.as_dvec3()).as_vec3();
            let turned = DMat3::from_mat4(blend).inverse().transpose() * normal.as_dvec3();
            *normal = turned.normalize_or_zero().as_vec3();
        }
        for (vertex, [position, normal]) in vertices.iter_mut().zip(points) {
            (vertex.position, vertex.normal) = ((position - self.shift).into(), normal.into());
        }
    }

    /// Turns the tangents of a mesh that is yet to be skinned.
    pub fn skin_tangents(&self, posture: &Posture, tangents: &mut [[f32; 4]]) {
        let blends = self.skin.iter().flat_map(|skin| skin.blends(posture, self.base.len()));
        for (tangent, blend) in tangents.iter_mut().zip(blends) {
            *tangent = turned(*tangent, DMat3::from_mat4(blend).as_mat3(), Vec3::ZERO);
        }
    }

    /// How the skin turns each vertex between two postures.
    pub(super) fn turns(&self, from: &Posture, to: &Posture, turns: &mut [Mat3]) {
        let Some(skin) = &self.skin else { return };
        let [from, to] =
            [from, to].map(|at| skin.blends(at, self.base.len()).map(DMat3::from_mat4));
        for (turn, (from, to)) in turns.iter_mut().zip(from.zip(to)) {
            *turn = (to * from.inverse()).as_mat3();
        }
    }
}

/// A tangent, turned and made square to a normal. A mirror turns its bitangent round.
pub(super) fn turned(tangent: [f32; 4], turn: Mat3, normal: Vec3) -> [f32; 4] {
    let along = turn * Vec4::from(tangent).truncate();
    let along = along.reject_from_normalized(normal.normalize_or_zero()).normalize_or_zero();
    along.extend(if turn.determinant() < 0.0 { -tangent[3] } else { tangent[3] }).into()
}
