//! Lists of the scene's triangles, ready to draw.

use std::ops::Range;

use super::{GpuScene, cutoff};
use crate::gpu::{
    Batch, Buffer, Cull, DepthTest, DrawCommand, Gpu, Pause, Primitive, VertexArray, Work,
};
use crate::render::error::Result;
use crate::scene::Topology;

/// Some of one instance's triangles.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub instance: u32,
    pub triangles: Range<u32>,
    /// Whether `objects.raised` names its object.
    pub raised: bool,
}

/// A software driver queues some 300 bytes for each triangle that it has yet to rasterise, many
/// times what the triangle itself takes. There, a list longer than `LONG_LIST` is drawn
/// `SHORT_DRAW` triangles at a time, with a wait between.
const LONG_LIST: usize = 500_000;
const SHORT_DRAW: u32 = 1 << 15;
/// It also rasterises nothing until it is flushed, which pays after this many triangles.
const WORTH_A_FLUSH: u32 = 1 << 13;

impl Item {
    fn in_pieces(self, most: u32) -> impl Iterator<Item = Item> {
        let end = self.triangles.end;
        self.triangles.step_by(most as usize).map(move |first| Item {
            instance: self.instance,
            raised: self.raised,
            triangles: first..end.min(first.saturating_add(most)),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum DrawKind {
    Opaque,
    Cutout,
}

/// Items in draw order. A material's factors travel as instance attributes, so a new draw call
/// starts only where the textures, the culling, the cutting out or the kind of primitive change.
pub struct Draws {
    pub items: Vec<Item>,
    vertices: VertexArray,
    commands: Buffer,
    batches: Vec<(Batch, DrawKind)>,
}

impl GpuScene {
    /// `lay_out` gives the vertex array for the items as they will be drawn.
    pub(super) fn draws_from(
        &self,
        gpu: &Gpu,
        items: Vec<Item>,
        lay_out: impl FnOnce(&[Item]) -> Result<VertexArray>,
    ) -> Result<Draws> {
        let long = items.iter().map(|item| item.triangles.len()).sum::<usize>() > LONG_LIST;
        let is_software = gpu.caps().driver.software;
        let most = if long && is_software { SHORT_DRAW } else { u32::MAX };
        let items: Vec<_> = items.into_iter().flat_map(|item| item.in_pieces(most)).collect();
        let (mut queued, mut unflushed) = (0, 0);
        let mut batches: Vec<(Batch, DrawKind)> = vec![];
        let mut commands = Vec::with_capacity(items.len());
        for (index, item) in (0..).zip(&items) {
            let instance = &self.scene.instances[item.instance as usize];
            let (mesh, material) = (self.scene.mesh_of(instance), self.scene.material_of(instance));
            let (corners, count) = (mesh.topology as u32, item.triangles.len() as u32);
            commands.push(DrawCommand {
                indices: corners * count,
                instances: 1,
                first_index: self.starts.indices[instance.mesh as usize]
                    + corners * item.triangles.start,
                first_vertex: mesh.first_vertex,
                first_instance: index,
            });
            let wait = queued + count > most;
            queued = if wait { count } else { queued + count };
            let primitive = match mesh.topology {
                Topology::Points => Primitive::Points,
                Topology::Lines => Primitive::Lines,
                Topology::Triangles => Primitive::Triangles,
            };
            let clockwise = corners == 3 && instance.transform.as_dmat4().determinant() < 0.0;
            let cull = Cull { back_faces: !material.double_sided, clockwise };
            let kind = cutoff(material).map_or(DrawKind::Opaque, |_| DrawKind::Cutout);
            let (set, raised) = (self.textures.set_of(instance.material), item.raised);
            match batches.last_mut() {
                Some((last, last_kind))
                    if (last.primitive, last.cull, last.set, last.raised)
                        == (primitive, cull, set, raised)
                        && *last_kind == kind
                        && !wait =>
                {
                    last.commands.end += 1
                }
                _ => {
                    let flush = is_software && unflushed >= WORTH_A_FLUSH;
                    let after = wait.then_some(Pause::Finish).or(flush.then_some(Pause::Flush));
                    if after.is_some() {
                        unflushed = 0;
                    }
                    let commands = index..index + 1;
                    batches.push((
                        Batch { commands, primitive, set, cull, depth: None, raised, after },
                        kind,
                    ));
                }
            }
            unflushed += count;
        }
        Ok(Draws { commands: gpu.buffer(&commands)?, vertices: lay_out(&items)?, items, batches })
    }
}

impl Draws {
    pub fn has_cutouts(&self) -> bool {
        self.batches.iter().any(|(_, kind)| *kind == DrawKind::Cutout)
    }

    pub fn work(&self) -> Work {
        self.work_from(self.batches.iter().map(|(batch, _)| batch.clone()))
    }

    pub fn only(&self, wanted: DrawKind) -> Work {
        let batches = self.batches.iter().filter(|(_, kind)| *kind == wanted);
        self.work_from(batches.map(|(batch, _)| batch.clone()))
    }

    /// Everything, with a depth test of their own for the cut-outs.
    pub fn work_with(&self, cutout_depth: Option<DepthTest>) -> Work {
        self.work_from(self.batches.iter().map(|(batch, kind)| Batch {
            depth: cutout_depth.filter(|_| *kind == DrawKind::Cutout),
            ..batch.clone()
        }))
    }

    fn work_from(&self, batches: impl Iterator<Item = Batch>) -> Work {
        let (vertices, commands) = (self.vertices.clone(), self.commands.clone());
        Work::Batches { vertices, commands, batches: batches.collect() }
    }
}
