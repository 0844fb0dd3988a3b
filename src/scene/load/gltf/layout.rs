//! Decides what is drawn where, and holds the totals against the limits, before any geometry
//! is decoded.

use std::collections::HashMap;

use glam::{DMat4, Mat4};

use super::document::Document;
use super::json::{self, Whole};
use super::material::MaterialReader;
use super::nodes::{self, Tree};
use super::pose::{Pose, frame_of_skin};
use super::{LoadLog, Outcome, excerpt};
use crate::scene::animation::Mount;
use crate::scene::load::limits;
use crate::scene::{Instance, Scene, Topology};
use crate::settings::Import;

/// How a primitive's corners are joined.
#[derive(Clone, Copy, PartialEq)]
pub enum Joining {
    List,
    Strip,
    Loop,
    Fan,
}

/// A primitive in one pose, which becomes one of the scene's meshes.
pub struct Piece<'a> {
    /// Where it is in the file, for messages.
    pub mesh: Whole,
    pub primitive: &'a json::Primitive,
    pub topology: Topology,
    pub joining: Joining,
    pub triangles: usize,
    pub pose: Pose<'a>,
    /// The `TEXCOORD` sets that its material reads.
    pub uv_sets: [usize; 2],
    material: u32,
}

/// The scene's meshes to be, and the world transform of each of its instances.
#[derive(Default)]
pub struct Layout<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub transforms: Vec<DMat4>,
    /// Empty if the file has no animations.
    pub mounts: Vec<Option<Mount>>,
}

/// A node that draws a mesh.
struct Placed<'a> {
    index: usize,
    node: &'a json::Node,
    world: DMat4,
    name: String,
    pieces: std::ops::Range<usize>,
}

impl<'a> Layout<'a> {
    /// Also fills the scene's objects and instances.
    pub fn of(
        document: &'a Document,
        tree: &'a Tree,
        import: &Import,
        materials: &mut MaterialReader,
        scene: &mut Scene,
        report: &mut LoadLog,
    ) -> Outcome<Self> {
        let root = &document.root;
        let mut layout = Self::default();
        let mut known = HashMap::new();
        let mut placed = Vec::new();
        let (mut instances, mut triangles) = (0, 0usize);
        for &index in &tree.shown {
            let node = &root.nodes[index];
            let Some(mesh_index) = node.mesh else { continue };
            let mesh = mesh_index.of(&root.meshes, "mesh")?;
            let pose = Pose::of(index, root, tree);
            let pieces = match known.get(&(mesh_index, pose)) {
                Some(pieces) => std::ops::Range::clone(pieces),
                None => layout.add_mesh(root, mesh_index, pose, import, materials, report)?,
            };
            known.insert((mesh_index, pose), pieces.clone());
            let copies = nodes::copy_count(root, node)?;
            for piece in &layout.pieces[pieces.clone()] {
                instances += copies;
                triangles = triangles.saturating_add(piece.triangles.saturating_mul(copies));
                limits::INSTANCES.check(instances.max(layout.pieces.len()))?;
            }
            let name = excerpt(node.name.as_deref().or(mesh.name.as_deref()).unwrap_or_default());
            let world = tree.rest.world[index];
            let world = if node.skin.is_some() { frame_of_skin(world) } else { world };
            placed.push(Placed { index, node, world, name, pieces });
        }
        limits::TRIANGLES.check(triangles)?;
        limits::reserve(&mut scene.instances, instances)?;
        limits::reserve(&mut layout.transforms, instances)?;
        for placed in placed.iter().filter(|placed| !placed.pieces.is_empty()) {
            layout.place(document, placed, scene)?;
        }
        Ok(layout)
    }

    fn add_mesh(
        &mut self,
        root: &'a json::Root,
        mesh: Whole,
        pose: Pose<'a>,
        import: &Import,
        materials: &mut MaterialReader,
        report: &mut LoadLog,
    ) -> Outcome<std::ops::Range<usize>> {
        let first = self.pieces.len();
        for primitive in &root.meshes[mesh.0].primitives {
            let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
            let corners =
                primitive.indices.unwrap_or(positions).of(&root.accessors, "accessor")?.count.0;
            let (topology, joining, triangles) = match primitive.mode.map_or(4, |mode| mode.0) {
                0 => (Topology::Points, Joining::List, corners),
                1 => (Topology::Lines, Joining::List, corners / 2),
                2 => (Topology::Lines, Joining::Loop, if corners < 2 { 0 } else { corners }),
                3 => (Topology::Lines, Joining::Strip, corners.saturating_sub(1)),
                4 => (Topology::Triangles, Joining::List, corners / 3),
                5 => (Topology::Triangles, Joining::Strip, corners.saturating_sub(2)),
                6 => (Topology::Triangles, Joining::Fan, corners.saturating_sub(2)),
                mode => return Err(format!("mesh {mesh}: {mode} is not a primitive mode")),
            };
            let is_drawn = match topology {
                Topology::Points => report.draws("points", import, triangles),
                Topology::Lines => report.draws("lines", import, triangles),
                Topology::Triangles => triangles > 0,
            };
            if is_drawn {
                let (material, uv_sets) = materials.get(primitive.material, report)?;
                self.pieces.push(Piece {
                    mesh,
                    primitive,
                    topology,
                    joining,
                    triangles,
                    pose,
                    uv_sets,
                    material,
                });
            }
        }
        Ok(first..self.pieces.len())
    }

    fn place(&mut self, document: &Document, placed: &Placed, scene: &mut Scene) -> Outcome {
        let copies = nodes::copies(document, placed.node);
        for copy in copies.map_err(|cause| format!("node {:?}: {cause}", placed.name))? {
            let object = scene.objects.len() as u32;
            scene.objects.push(placed.name.clone());
            for mesh in placed.pieces.clone() {
                let (material, transform) = (self.pieces[mesh].material, Mat4::IDENTITY);
                scene.instances.push(Instance { mesh: mesh as u32, material, transform, object });
                self.transforms.push(placed.world * copy);
                if !document.root.animations.is_empty() {
                    let mount = Mount { node: placed.index, within: copy };
                    self.mounts.push(placed.node.skin.is_none().then_some(mount));
                }
            }
        }
        Ok(())
    }
}
