//! What deforms a mesh: its morph weights, and its skin.

use std::hash::{Hash, Hasher};

use glam::{DMat4, DVec3};

use super::Outcome;
use super::accessor::Accessor;
use super::document::Document;
use super::json::{self, Whole};
use super::nodes::{self, Tree};
use crate::scene::animation::Skin;

/// Nodes that show a mesh in the same pose share its vertices.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose<'a> {
    pub weights: &'a [f64],
    pub skin: Option<Whole>,
    /// The node, if it has a skin or its weights are animated, and so a pose of its own.
    pub owner: Option<usize>,
}

// JSON has no NaN.
impl Eq for Pose<'_> {}

impl Hash for Pose<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.owner.hash(state);
        self.weights.iter().for_each(|weight| (weight + 0.0).to_bits().hash(state));
    }
}

impl<'a> Pose<'a> {
    pub fn of(index: usize, root: &json::Root, tree: &'a Tree) -> Self {
        let skin = root.nodes[index].skin;
        let owner = (skin.is_some() || tree.morphing.contains(&index)).then_some(index);
        Self { weights: &tree.rest.nodes[index].weights, skin, owner }
    }
}

/// The transform that a skinned node's mesh is drawn with. glTF ignores the node's own, so any
/// will do that the skin can undo. One like the node's keeps the mesh's box tight.
pub fn frame_of_skin(world: DMat4) -> DMat4 {
    match world.determinant() {
        flat if !flat.is_normal() || !world.inverse().is_finite() => DMat4::IDENTITY,
        mirrored if mirrored < 0.0 => world * DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0)),
        _ => world,
    }
}

/// `sets` are those of `JOINTS_n` and `WEIGHTS_n`, and `world` is the skinned node's transform.
pub fn skin(
    document: &Document,
    skin: Whole,
    world: DMat4,
    sets: &[[Vec<[f64; 4]>; 2]],
) -> Outcome<Option<Skin>> {
    let skin = skin.of(&document.root.skins, "skin")?;
    let joint = |at: &Whole| at.of(&document.root.nodes, "node").map(|_| (at.0, DMat4::IDENTITY));
    let mut joints = skin.joints.iter().map(joint).collect::<Outcome<Vec<_>>>()?;
    if let Some(index) = skin.inverse_bind_matrices {
        let accessor = Accessor::open_counted(document, index, &["MAT4"])?;
        ensure!(accessor.count >= joints.len(), "its skin has more joints than matrices");
        accessor.for_each(|joint, columns| {
            if let Some((_, bind)) = joints.get_mut(joint) {
                *bind = nodes::affine(&columns);
            }
        });
    }
    let Some([first, _]) = sets.first() else { return Ok(None) };
    let mut pulls = vec![];
    for vertex in 0..first.len() {
        let own =
            sets.iter().flat_map(|[ids, weights]| ids[vertex].into_iter().zip(weights[vertex]));
        for (joint, weight) in own {
            if weight > 0.0 {
                Whole(joint as usize).of(&joints, "joint")?;
            }
            pulls.push((joint as u32, weight as f32));
        }
    }
    Ok(Some(Skin { joints, to_mesh: frame_of_skin(world).inverse(), pulls }))
}
