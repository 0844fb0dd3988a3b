//! What moves in a model, after glTF: a tree of nodes, clips that drive them, and the meshes and
//! cameras that follow. Posing is done here, on the CPU, so a posed scene is a scene like any other.

mod clip;
mod deform;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use deform::{Deformer, Skin};

use glam::{DMat4, DQuat, DVec3, Mat3, Vec3};

use super::Scene;
use crate::settings::Animation;

/// A node's place within its parent.
#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// The file's matrix, if it has one. It overrides the next three fields until a channel animates one.
    pub matrix: Option<DMat4>,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f64>,
}

/// The nodes at one moment.
#[derive(Clone, Debug, Default)]
pub struct Posture {
    pub nodes: Vec<Node>,
    /// Each node's transform to the file's world space.
    pub world: Vec<DMat4>,
    /// The nodes, parents first.
    order: Vec<usize>,
}

impl Posture {
    pub fn new(nodes: Vec<Node>, order: Vec<usize>) -> Self {
        let mut world = vec![DMat4::IDENTITY; nodes.len()];
        for &index in &order {
            let Node { parent, matrix, translation, rotation, scale, .. } = nodes[index];
            let own = DMat4::from_scale_rotation_translation(scale, rotation, translation);
            world[index] = parent.map_or(DMat4::IDENTITY, |at| world[at]) * matrix.unwrap_or(own);
        }
        Self { nodes, world, order }
    }
}

/// An instance that follows a node.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    pub node: usize,
    /// From the mesh's space to the node's.
    pub within: DMat4,
}

/// A model's animation data. The scene that holds it has its vertices, instances and cameras posed at `rest`.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub clips: Vec<Clip>,
    pub rest: Posture,
    /// From the file's world space to the scene's.
    pub to_scene: DMat4,
    /// The node that each instance follows. A skinned instance has none: only its vertices move.
    pub mounts: Vec<Option<Mount>>,
    pub deformers: Vec<Deformer>,
    /// Vertices that were copied to have tangents of their own, each with its original.
    pub twins: Vec<(usize, usize)>,
}

/// The clips that play, each with the time into it. With none, the scene is at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment(Vec<(usize, f64)>);

impl Scene {
    pub fn clips(&self) -> &[Clip] {
        self.rig.as_ref().map_or(&[], |rig| &rig.clips)
    }

    /// The places in [`Self::clips`] of those that `animation.clip` chooses, or why it cannot.
    pub fn chosen_clips(&self, wanted: &str) -> Result<std::ops::Range<usize>, String> {
        let (clips, count) = (self.clips(), self.clips().len());
        let named = clips.iter().position(|clip| clip.name == wanted);
        match (wanted, named.or(wanted.parse().ok().filter(|&index| index < count))) {
            _ if count == 0 => Ok(0..0),
            (Animation::NONE, _) => Ok(0..0),
            (Animation::ALL, _) => Ok(0..count),
            ("", _) => Ok(0..1),
            (_, Some(index)) => Ok(index..index + 1),
            _ => {
                let all =
                    (0..20).zip(clips).map(|(index, clip)| format!("{index} {:?}", clip.name));
                let all = Vec::from_iter(all).join(", ");
                Err(format!("`animation.clip`: the model has no clip {wanted:?}. It has {all}"))
            }
        }
    }

    pub fn moment(&self, animation: &Animation, time: f32) -> Result<Moment, String> {
        let at = |index: usize| (index, self.clips()[index].time_at(time.into(), animation.loops));
        Ok(Moment(self.chosen_clips(&animation.clip)?.map(at).collect()))
    }

    /// This scene, which must be at rest, at another moment.
    pub fn posed(&self, moment: &Moment) -> Result<Self, String> {
        let mut posed = self.clone();
        let Some(rig) = &self.rig else { return Ok(posed) };
        let mut nodes = rig.rest.nodes.clone();
        moment.0.iter().for_each(|&(clip, time)| rig.clips[clip].apply(time, &mut nodes));
        let posture = Posture::new(nodes, rig.rest.order.clone());
        let moved = |node: usize| {
            let world = posture.world[node];
            (world != rig.rest.world[node]).then(|| rig.to_scene * world)
        };
        for (instance, mount) in posed.instances.iter_mut().zip(&rig.mounts) {
            if let Some(transform) = mount.and_then(|on| Some(moved(on.node)? * on.within)) {
                instance.transform = transform.as_mat4();
            }
        }
        let bounds = self.bounds();
        for camera in &mut posed.cameras {
            camera.pivot = Some(camera.reach(bounds));
            if let Some(transform) = camera.node.and_then(moved) {
                camera.mount(transform);
            }
        }
        if !rig.deformers.is_empty() {
            posed.deform(rig, &posture);
        }
        let is_finite = posed.bounds().radius().is_finite()
            && posed.instances.iter().all(|instance| instance.transform.is_finite())
            && posed.cameras.iter().all(|camera| camera.eye.is_finite());
        let why_not =
            "the animation moves the model past any finite place; try another `animation.clip`";
        is_finite.then_some(posed).ok_or_else(|| why_not.into())
    }

    fn deform(&mut self, rig: &Rig, posture: &Posture) {
        let mut turns = vec![Mat3::IDENTITY; self.tangents.len()];
        for deformer in &rig.deformers {
            deformer.apply(posture, &mut self.vertices[deformer.vertices.clone()]);
            if let Some(turns) = turns.get_mut(deformer.vertices.clone()) {
                deformer.turns(&rig.rest, posture, turns);
            }
        }
        for &(twin, original) in &rig.twins {
            (self.vertices[twin], turns[twin]) = (self.vertices[original], turns[original]);
        }
        for ((tangent, turn), vertex) in self.tangents.iter_mut().zip(turns).zip(&self.vertices) {
            *tangent = deform::turned(*tangent, turn, Vec3::from(vertex.normal));
        }
        self.measure_meshes();
    }
}
