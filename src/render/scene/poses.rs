//! The scene at other moments. Each has buffers of its own, so a frame's passes stay as they were.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::{Draws, GpuScene, Item, Shown, VEC4, VERTEX};
use crate::gpu::{Gpu, Stream};
use crate::render::error::{RenderError, Result};
use crate::scene::animation::Moment;
use crate::scene::{Bounds, Instance};
use crate::settings::Settings;

/// Poses are kept up to this many bytes of mesh, since a measurement draws each many times.
const KEPT_BYTES: usize = 128 << 20;
const MOST_KEPT: usize = 128;

impl GpuScene {
    /// This scene, which is at rest, as the settings' time and clip have it.
    pub fn at(self: &Rc<Self>, gpu: &Gpu, settings: &Settings) -> Result<Rc<Self>> {
        let moment = self.scene.moment(&settings.animation, settings.time);
        let moment = moment.map_err(RenderError::Refused)?;
        if moment == self.moment {
            return Ok(self.clone());
        }
        let mut poses = self.poses.borrow_mut();
        let posed = match poses.iter().position(|pose| pose.moment == moment) {
            Some(kept) => poses.remove(kept),
            None => Rc::new(self.posed(gpu, moment)?),
        };
        let placed = size_of_val(&self.scene.instances[..]);
        let bytes = self.vertices.bytes() + self.indices.bytes() + placed;
        poses.truncate((KEPT_BYTES / bytes).min(MOST_KEPT));
        poses.insert(0, posed.clone());
        Ok(posed)
    }

    fn posed(&self, gpu: &Gpu, moment: Moment) -> Result<Self> {
        let scene = self.scene.posed(&moment).map_err(RenderError::Refused)?;
        let (vertices, tangents) = match scene.rig.iter().all(|rig| rig.deformers.is_empty()) {
            true => (self.vertices.clone(), self.tangents.clone()),
            false => super::vertex_buffers(gpu, &scene)?,
        };
        let (Shown { objects, drawn, raised, .. }, now) = (&*self.shown.borrow(), scene.bounds());
        Ok(Self {
            bounds: Bounds::around([self.bounds.min, self.bounds.max, now.min, now.max]),
            focus: self.focus,
            starts: self.starts.clone(),
            indices: self.indices.clone(),
            textures: self.textures.clone(),
            instances: OnceCell::new(),
            shown: Shown {
                objects: objects.clone(),
                drawn: drawn.clone(),
                raised: raised.clone(),
                ..Shown::default()
            }
            .into(),
            poses: RefCell::default(),
            scene: scene.into(),
            moment,
            vertices,
            tangents,
        })
    }

    /// What has moved since another pose, if anything, laid out for `post/motion.vert`.
    pub fn moved_since(&self, gpu: &Gpu, before: &Self) -> Result<Option<Draws>> {
        let Some(rig) = self.scene.rig.as_ref().filter(|_| self.moment != before.moment) else {
            return Ok(None);
        };
        let both =
            |item: &Item| [self, before].map(|at| &at.scene.instances[item.instance as usize]);
        let is_deformed = |instance: &Instance| {
            let first = self.scene.mesh_of(instance).first_vertex as usize;
            rig.deformers.binary_search_by_key(&first, |deformer| deformer.vertices.start).is_ok()
        };
        let moved = self.items().filter(|item| {
            let [now, then] = both(item);
            now != then || is_deformed(now)
        });
        let moved = Vec::from_iter(moved);
        if moved.is_empty() {
            return Ok(None);
        }
        let draws = self.draws_from(gpu, moved, |items| {
            let rows = items.iter().map(|item| both(item).map(super::rows_of));
            let rows = gpu.buffer(&Vec::from_iter(rows))?;
            let streams = [
                Stream { buffer: &self.vertices, attributes: &VERTEX, per_instance: false },
                Stream { buffer: &before.vertices, attributes: &VERTEX, per_instance: false },
                Stream { buffer: &rows, attributes: &[VEC4; 6], per_instance: true },
            ];
            Ok(gpu.vertex_array(&streams, Some(&self.indices))?)
        });
        draws.map(Some)
    }
}
