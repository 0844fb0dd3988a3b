//! The one interface to whatever is drawn: a scene, a scene under the user's shader, or a captured
//! frame. The inspector, the microscope and the measurements know nothing else of it.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec4, Mat4, Vec4};

use super::finished::Frame;
use super::geometry::GeometryPass;
use crate::gpu::{Pass, Rect, Scalar, Shader, Source, State};
use crate::render::error::Result;
use crate::render::scene::{GpuScene, Item};
use crate::scene::Topology;

/// The primitives of a frame, by the IDs that its owners hold.
pub trait Subject {
    fn primitives(&self) -> u64;

    /// How many of the primitives are not known to be lines or points.
    fn triangles(&self) -> u64 {
        self.primitives()
    }

    /// Whether this is one of its IDs. A faulty driver can leave any number in a target.
    fn has(&self, primitive: u32) -> bool {
        u64::from(primitive) < self.primitives()
    }

    /// In the frame's clip space, if that is known. A line or a point repeats its last corner.
    fn corners(&self, primitive: u32) -> Option<[Vec4; 3]>;

    fn origin(&self, primitive: u32) -> Origin;
}

/// What a primitive belongs to. In a captured frame, a draw is an object and a shader a material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub object: u32,
    pub object_name: String,
    pub material: u32,
    pub material_name: String,
    /// In a captured frame.
    pub draw: Option<u32>,
}

/// One step of a frame that draws some of its subject, and can draw any part of that again.
///
/// Its vertex stage gives `flat out uvec4 vIds`, and its fragment stage ends with
/// `record_fragment()` of `common/record.glsl`. `pass` is always the step's own.
pub trait Drawing {
    /// The pass, cut down to what may touch `rect`; nothing if none of it can.
    fn near(&self, frame: &Frame, pass: &Pass, rect: Rect) -> Result<Option<Pass>>;

    /// The pass, cut down to one primitive, with that primitive's depth test as the pass's own.
    fn alone(&self, frame: &Frame, pass: &Pass, primitive: u32) -> Result<Pass>;

    /// Puts some of its primitives in the order of their drawing.
    fn sort(&self, _frame: &Frame, primitives: &mut [u32]) {
        primitives.sort_unstable();
    }

    /// Its vertex stage, with another fragment shader that reads only `vIds`.
    fn shader_with(&self, fragment: Source) -> Shader;

    /// The inputs that its shader notes through `inspect/values.glsl`, in that order.
    fn inputs(&self, _primitive: u32) -> Vec<CornerValues> {
        vec![]
    }
}

/// One input of a fragment shader, at the corners of one primitive.
pub struct CornerValues {
    pub name: String,
    pub scalar: Scalar,
    /// For each corner, the bits of each component.
    pub corners: Vec<Vec<u32>>,
}

/// A scene under a camera.
pub struct PlacedScene {
    pub scene: Rc<GpuScene>,
    /// Unknown under a vertex shader of the user's.
    pub to_clip: Option<Mat4>,
}

impl Subject for PlacedScene {
    fn primitives(&self) -> u64 {
        self.scene.scene.triangles()
    }

    fn triangles(&self) -> u64 {
        self.scene.scene.count_of(Topology::Triangles)
    }

    /// As the vertex shader works them out.
    fn corners(&self, primitive: u32) -> Option<[Vec4; 3]> {
        let (item, scene, to_clip) =
            (self.scene.item_of(primitive), &self.scene.scene, self.to_clip?);
        let instance = &scene.instances[item.instance as usize];
        let place = |corner| to_clip * instance.transform.transform_point3(corner).extend(1.0);
        Some(scene.corners(instance, item.triangles.start).map(place))
    }

    fn origin(&self, primitive: u32) -> Origin {
        let scene = &self.scene.scene;
        let instance = &scene.instances[self.scene.item_of(primitive).instance as usize];
        Origin {
            object: instance.object,
            object_name: scene.objects.get(instance.object as usize).cloned().unwrap_or_default(),
            material: instance.material,
            material_name: scene.material_of(instance).name.clone(),
            draw: None,
        }
    }
}

/// The clip-space planes at the four sides of `rect`, grown by `margin` pixels.
pub fn side_planes(size: [u32; 2], rect: Rect, margin: f64) -> [DVec4; 4] {
    let [width, height] = size.map(f64::from);
    let across = |x: u32, by: f64| 2.0 * (f64::from(x) + by) / width - 1.0;
    let up = |y: u32, by: f64| 2.0 * (f64::from(y) + by) / height - 1.0;
    [
        DVec4::new(1.0, 0.0, 0.0, -across(rect.x, -margin)),
        DVec4::new(-1.0, 0.0, 0.0, across(rect.x + rect.width, margin)),
        DVec4::new(0.0, 1.0, 0.0, -up(rect.y, -margin)),
        DVec4::new(0.0, -1.0, 0.0, up(rect.y + rect.height, margin)),
    ]
}

impl GeometryPass {
    /// Its items whose bounds may touch `rect`, in their order.
    pub fn items_near(&self, frame: &Frame, rect: Rect) -> Vec<Item> {
        if self.moves_vertices() {
            return self.draws.items.to_vec();
        }
        let (scene, planes) = (&frame.scene.scene, side_planes(frame.plan.size, rect, 2.0));
        let is_near = |item: &&Item| {
            let instance = &scene.instances[item.instance as usize];
            let to_clip = frame.scene_to_clip * instance.transform;
            let corners = scene
                .mesh_of(instance)
                .bounds
                .corners()
                .map(|p| (to_clip * p.extend(1.0)).as_dvec4());
            !planes.iter().any(|plane| corners.iter().all(|corner| plane.dot(*corner) < 0.0))
        };
        self.draws.items.iter().filter(is_near).cloned().collect()
    }
}

impl Drawing for GeometryPass {
    fn near(&self, frame: &Frame, pass: &Pass, rect: Rect) -> Result<Option<Pass>> {
        let near = frame.scene.draws(&frame.gpu, self.items_near(frame, rect))?;
        Ok(Some(Pass { work: self.work(&near), ..pass.clone() }))
    }

    fn alone(&self, frame: &Frame, pass: &Pass, primitive: u32) -> Result<Pass> {
        let mut item = frame.scene.item_of(primitive);
        item.raised =
            self.draws.items.iter().any(|own| own.raised && own.instance == item.instance);
        let draws = frame.scene.draws(&frame.gpu, vec![item])?;
        let state = State { depth: self.depth_of(draws.has_cutouts()), ..pass.state.clone() };
        Ok(Pass { work: draws.work(), state, ..pass.clone() })
    }

    fn sort(&self, frame: &Frame, primitives: &mut [u32]) {
        let items = self.draws.items.iter().enumerate();
        let places: HashMap<_, _> = items.map(|(place, item)| (item.instance, place)).collect();
        primitives.sort_by_cached_key(|&id| (places.get(&frame.scene.item_of(id).instance), id));
    }

    fn shader_with(&self, fragment: Source) -> Shader {
        GeometryPass::shader_with(self, fragment)
    }

    fn inputs(&self, primitive: u32) -> Vec<CornerValues> {
        self.vertex.outputs.as_ref().map_or(vec![], |outputs| outputs(primitive))
    }
}
