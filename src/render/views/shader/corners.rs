//! What the vertex stage gave at a primitive's corners. It is run again for that, on demand.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec4;

use super::varyings::Varying;
use crate::gpu::{Gpu, Pass, Primitive};
use crate::render::error::Result;
use crate::render::frame::{CornerValues, Origin, PlacedScene, Subject};
use crate::render::scene::{GpuScene, Item};
use crate::scene::Topology;

/// Positions are fetched for this many of an instance's primitives at a time.
const BATCH: u32 = 1 << 14;

pub struct Corners {
    gpu: Rc<Gpu>,
    placed: PlacedScene,
    /// The vertex stage alone, with `LAB_FEED_BACK`.
    pass: Pass,
    varyings: Vec<Varying>,
    /// By the instance and the batch.
    positions: RefCell<HashMap<[u32; 2], Vec<[u32; 4]>>>,
}

impl Corners {
    pub fn new(gpu: Rc<Gpu>, scene: Rc<GpuScene>, mut pass: Pass, varyings: Vec<Varying>) -> Self {
        pass.shader.stages.truncate(1);
        let (placed, pass) = (PlacedScene { scene, to_clip: None }, pass.flag("LAB_FEED_BACK"));
        Self { gpu, placed, pass, varyings, positions: RefCell::default() }
    }

    fn topology(&self, item: &Item) -> Topology {
        let scene = &self.placed.scene.scene;
        scene.mesh_of(&scene.instances[item.instance as usize]).topology
    }

    /// For each of these groups of four words, its value at every vertex. Group 0 is the position.
    fn fetch(&self, item: Item, groups: std::ops::Range<usize>) -> Result<Vec<[u32; 4]>> {
        let topology = self.topology(&item);
        let primitive =
            [Primitive::Points, Primitive::Lines, Primitive::Triangles][topology as usize - 1];
        let vertices = item.triangles.len() * topology as usize;
        let work = self.placed.scene.draws(&self.gpu, vec![item])?.work();
        let pass = |group: usize| {
            Pass { work: work.clone(), ..self.pass.clone() }.input("lab_group", group as i32)
        };
        Ok(self.gpu.feed_back(&groups.map(pass).collect::<Vec<_>>(), primitive, vertices)?)
    }

    pub fn inputs(&self, primitive: u32) -> Vec<CornerValues> {
        let item = self.placed.scene.item_of(primitive);
        let words: usize = self.varyings.iter().map(|own| own.kind.components()).sum();
        let count = self.topology(&item) as usize;
        let Ok(groups) = self.fetch(item, 1..1 + words.div_ceil(4)) else { return vec![] };
        let mut end = 0;
        let values = |own: &Varying| {
            let words = end..end + own.kind.components();
            end = words.end;
            let at_corner = |corner: usize| {
                words.clone().map(|at: usize| groups[at / 4 * count + corner][at % 4]).collect()
            };
            CornerValues {
                name: own.label(),
                scalar: own.kind.scalar,
                corners: (0..count).map(at_corner).collect(),
            }
        };
        self.varyings.iter().map(values).collect()
    }
}

impl Subject for Corners {
    fn primitives(&self) -> u64 {
        self.placed.primitives()
    }

    fn triangles(&self) -> u64 {
        self.placed.triangles()
    }

    fn corners(&self, primitive: u32) -> Option<[Vec4; 3]> {
        let (item, scene) = (self.placed.scene.item_of(primitive), &self.placed.scene.scene);
        let (count, at) = (self.topology(&item) as usize, item.triangles.start);
        let mut known = self.positions.borrow_mut();
        let batch = known.entry([item.instance, at / BATCH]).or_insert_with(|| {
            let (first, all) = (
                at - at % BATCH,
                scene.mesh_of(&scene.instances[item.instance as usize]).triangles,
            );
            self.fetch(Item { triangles: first..all.min(first + BATCH), ..item }, 0..1)
                .unwrap_or_default()
        });
        let own = batch.chunks_exact(count).nth((at % BATCH) as usize)?;
        Some([0, 1, 2].map(|corner| Vec4::from(own[corner.min(count - 1)].map(f32::from_bits))))
    }

    fn origin(&self, primitive: u32) -> Origin {
        self.placed.origin(primitive)
    }
}
