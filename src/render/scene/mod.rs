//! The scene on the GPU.

mod camera;
mod draws;
mod poses;
mod textures;

pub use camera::camera_inputs;
pub use draws::{DrawKind, Draws, Item};
pub use textures::{Sampling, has_anisotropy, is_trilinear};

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::error::Result;
use crate::gpu::{Attribute, AttributeKind, Buffer, Gpu, Stream};
use crate::scene::animation::Moment;
use crate::scene::camera::{Camera, Orbit};
use crate::scene::{Alpha, Bounds, Image, Instance, Material, Scene, Topology};
use crate::settings::objects::among;
use crate::settings::{Objects, Settings};
use textures::Textures;

/// As `common/vertex.glsl` and `visibility/instances.glsl` read it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct InstanceData {
    rows: [[f32; 4]; 3],
    base_color: [f32; 4],
    emissive: [f32; 4],
    factors: [f32; 4],
    ids: [u32; 4],
    mesh: [u32; 4],
}

const fn attribute(kind: AttributeKind, components: u32) -> Attribute {
    Attribute { kind, components }
}
const VEC3: Attribute = attribute(AttributeKind::Float, 3);
const VEC4: Attribute = attribute(AttributeKind::Float, 4);
const UVEC4: Attribute = attribute(AttributeKind::Uint, 4);
const VERTEX: [Attribute; 4] = [VEC3, VEC3, VEC4, attribute(AttributeKind::Unorm16, 4)];
const INSTANCE: [Attribute; 8] = [VEC4, VEC4, VEC4, VEC4, VEC4, VEC4, UVEC4, UVEC4];

/// A scene that is ready for any number of contexts to upload.
#[derive(Clone)]
pub struct LoadedScene {
    /// Without its images, which a pose must not copy, nor a command keep once they are uploaded.
    pub scene: Arc<Scene>,
    pub(super) images: Arc<[Image]>,
}

impl From<Scene> for LoadedScene {
    fn from(mut scene: Scene) -> Self {
        // So that no frame has to work it out.
        scene.overview = Some(scene.viewpoint(u32::MAX));
        let mapped = scene.materials.iter().any(|material| material.normal_texture.is_some());
        if mapped || !scene.tangents.is_empty() {
            scene.tangents.resize(scene.vertices.len(), [0.0; 4]);
        }
        Self { images: std::mem::take(&mut scene.images).into(), scene: Arc::new(scene) }
    }
}

pub struct GpuScene {
    pub scene: Arc<Scene>,
    pub moment: Moment,
    /// Around both this pose and the one at rest.
    pub bounds: Bounds,
    pub focus: Bounds,
    starts: Rc<Starts>,
    pub vertices: Buffer,
    /// If the scene has any.
    pub tangents: Option<Buffer>,
    pub indices: Buffer,
    pub textures: Rc<Textures>,
    instances: OnceCell<Buffer>,
    shown: RefCell<Shown>,
    /// The last used first.
    poses: RefCell<Vec<Rc<GpuScene>>>,
}

struct Starts {
    /// The index in the scene of each instance's first triangle.
    triangles: Vec<u32>,
    /// Where each mesh is drawn from in the index buffer. That has the scene's indices, and then
    /// those of its lines and points again, without their repeated corners.
    indices: Vec<u32>,
}

/// The objects that are drawn, and the lists of them that have been made.
#[derive(Default)]
struct Shown {
    objects: Objects,
    /// Whether each object is drawn. If the list is empty, all are.
    drawn: Vec<bool>,
    raised: Vec<bool>,
    everything: OnceCell<Rc<Draws>>,
    solid: OnceCell<Rc<Draws>>,
}

/// The alpha below which a material is cut out, if it is. Where a view draws glass as if it were
/// solid, only what is all but invisible is cut away.
pub fn cutoff(material: &Material) -> Option<f32> {
    match material.alpha {
        Alpha::Opaque => None,
        Alpha::Mask(cutoff) => Some(cutoff),
        Alpha::Blend => material.base_color_texture.map(|_| 0.05 * material.base_color.w),
    }
}

impl GpuScene {
    pub fn upload(gpu: &Gpu, loaded: &LoadedScene) -> Result<Self> {
        let scene = loaded.scene.clone();
        let textures = Rc::new(Textures::upload(gpu, &scene, &loaded.images)?);
        let counts = scene.instances.iter().map(|instance| scene.mesh_of(instance).triangles);
        let triangles =
            counts.scan(0, |next, n| Some(std::mem::replace(next, *next + n))).collect();
        let bounds = scene.bounds();
        let (vertices, tangents) = vertex_buffers(gpu, &scene)?;
        let (indices, starts) = index_buffer(gpu, &scene)?;
        Ok(Self {
            moment: Moment::default(),
            starts: Rc::new(Starts { triangles, indices: starts }),
            poses: RefCell::default(),
            vertices,
            tangents,
            indices,
            focus: scene.focus.unwrap_or(bounds),
            instances: OnceCell::new(),
            shown: RefCell::default(),
            textures,
            bounds,
            scene,
        })
    }

    pub fn camera(&self, settings: &Settings, aspect: f32) -> Camera {
        let own = &settings.camera;
        let orbit = Orbit {
            yaw: own.yaw + own.turn * settings.time,
            pitch: own.pitch,
            distance: own.distance,
            pan: Vec3::from(own.pan),
        };
        self.scene.viewpoint(own.index).camera(orbit, self.bounds, aspect)
    }

    /// The index in the scene of an instance's first triangle.
    pub fn first_triangle(&self, instance: u32) -> u32 {
        self.starts.triangles[instance as usize]
    }

    /// The one triangle with this index in the scene.
    pub fn item_of(&self, triangle: u32) -> Item {
        let instance = self.starts.triangles.partition_point(|&first| first <= triangle) - 1;
        let within = triangle - self.starts.triangles[instance];
        Item { instance: instance as u32, triangles: within..within + 1, raised: false }
    }

    pub fn has_glass(&self) -> bool {
        self.items().any(|item| self.is_glass(&item))
    }

    pub fn is_glass(&self, item: &Item) -> bool {
        self.scene.material_of(&self.scene.instances[item.instance as usize]).alpha == Alpha::Blend
    }

    /// Leaves hidden objects out of the lists that are made from now on. Says whether that is a change.
    pub fn show(&self, objects: &Objects) -> bool {
        let changed = self.shown.borrow().objects != *objects;
        if changed {
            let drawn = objects.shown(&self.scene.objects);
            let raised = among(&objects.raised, &self.scene.objects);
            self.poses.take();
            self.shown.replace(Shown {
                objects: objects.clone(),
                drawn,
                raised,
                ..Shown::default()
            });
        }
        changed
    }

    fn all_items(&self) -> impl Iterator<Item = Item> {
        (0..).zip(&self.scene.instances).map(|(instance, placed)| Item {
            instance,
            triangles: 0..self.scene.mesh_of(placed).triangles,
            raised: self.shown.borrow().raised.get(placed.object as usize) == Some(&true),
        })
    }

    /// Every instance that is not hidden, whole, in the scene's order.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.all_items().filter(|item| {
            let object = self.scene.instances[item.instance as usize].object;
            self.shown.borrow().drawn.get(object as usize) != Some(&false)
        })
    }

    /// The data of every instance, hidden or not, by its index in the scene.
    pub fn instances(&self, gpu: &Gpu) -> Result<&Buffer> {
        let data = || self.all_items().map(|item| self.instance_data(&item)).collect::<Vec<_>>();
        get_or_make(&self.instances, || Ok(gpu.buffer(&data())?))
    }

    pub fn everything(&self, gpu: &Gpu) -> Result<Rc<Draws>> {
        let make = || self.draws(gpu, self.items().collect());
        get_or_make(&self.shown.borrow().everything, make).cloned()
    }

    /// Everything but the glass.
    pub fn solid(&self, gpu: &Gpu) -> Result<Rc<Draws>> {
        let make = || match self.has_glass() {
            true => self.draws(gpu, self.items().filter(|item| !self.is_glass(item)).collect()),
            false => self.everything(gpu),
        };
        get_or_make(&self.shown.borrow().solid, make).cloned()
    }

    /// Two corners around an instance in normalised device coordinates, unless it is behind the eye.
    pub fn on_screen(&self, instance: &Instance, to_clip: Mat4) -> Option<[Vec2; 2]> {
        let clip = self.scene.bounds_of(instance).corners().map(|p| to_clip * p.extend(1.0));
        let seen = Bounds::around(clip.map(|p| p.truncate() / p.w));
        match clip.iter().filter(|p| p.w > 0.0).count() {
            0 => None,
            8 => Some([seen.min.truncate(), seen.max.truncate()]),
            _ => Some([Vec2::NEG_ONE, Vec2::ONE]),
        }
    }

    /// By the view depth of each instance's centre.
    pub fn nearest_first(&self, items: impl Iterator<Item = Item>, camera: &Camera) -> Vec<Item> {
        let depth = |item: &Item| {
            let centre =
                self.scene.bounds_of(&self.scene.instances[item.instance as usize]).centre();
            -camera.view.transform_point3(centre).z
        };
        let mut keyed: Vec<_> = items.map(|item| (depth(&item), item)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, item)| item).collect()
    }

    /// Command `n` draws item `n` of the result.
    pub fn draws(&self, gpu: &Gpu, items: Vec<Item>) -> Result<Rc<Draws>> {
        let draws = self.draws_from(gpu, items, |items| {
            let instances = Vec::from_iter(items.iter().map(|item| self.instance_data(item)));
            let instances = gpu.buffer(&instances)?;
            let mut streams = vec![
                Stream { buffer: &self.vertices, attributes: &VERTEX, per_instance: false },
                Stream { buffer: &instances, attributes: &INSTANCE, per_instance: true },
            ];
            let tangents = |buffer| Stream { buffer, attributes: &[VEC4], per_instance: false };
            streams.extend(self.tangents.as_ref().map(tangents));
            Ok(gpu.vertex_array(&streams, Some(&self.indices))?)
        });
        draws.map(Rc::new)
    }

    fn instance_data(&self, item: &Item) -> InstanceData {
        let instance = &self.scene.instances[item.instance as usize];
        let (mesh, material) = (self.scene.mesh_of(instance), self.scene.material_of(instance));
        let first_triangle = self.starts.triangles[item.instance as usize] + item.triangles.start;
        // A line or a point has no normal of its own to be lit by.
        let is_bare = mesh.topology != Topology::Triangles
            && self
                .scene
                .vertices_of(mesh)
                .take(1)
                .all(|at| self.scene.vertices[at].normal == [0.0; 3]);
        let (unlit, opaque) = (material.unlit || is_bare, material.alpha == Alpha::Opaque);
        let set = self.textures.set_of(instance.material);
        InstanceData {
            rows: rows_of(instance),
            base_color: material.base_color.into(),
            emissive: material.emissive.extend(cutoff(material).unwrap_or(-1.0)).into(),
            factors: [material.metallic, material.roughness, unlit.into(), opaque.into()],
            ids: [first_triangle, instance.material, item.instance, instance.object],
            mesh: [mesh.first_index, mesh.first_vertex, set, mesh.topology as u32],
        }
    }
}

fn rows_of(instance: &Instance) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| instance.transform.row(row).into())
}

/// The vertices, and the tangents if there are any.
fn vertex_buffers(gpu: &Gpu, scene: &Scene) -> Result<(Buffer, Option<Buffer>)> {
    let tangents = (!scene.tangents.is_empty()).then(|| gpu.buffer(&scene.tangents));
    Ok((gpu.buffer(&scene.vertices)?, tangents.transpose()?))
}

/// The index buffer, and where each mesh starts in it: see [`Starts::indices`].
fn index_buffer(gpu: &Gpu, scene: &Scene) -> Result<(Buffer, Vec<u32>)> {
    let mut all = Cow::from(&scene.indices);
    let starts = Vec::from_iter(scene.meshes.iter().map(|mesh| {
        if mesh.topology == Topology::Triangles {
            return mesh.first_index;
        }
        let start = all.len() as u32;
        let padded =
            scene.indices[mesh.first_index as usize..].chunks(3).take(mesh.triangles as usize);
        all.to_mut().extend(padded.flat_map(|corners| &corners[..mesh.topology as usize]));
        start
    }));
    Ok((gpu.buffer(&all)?, starts))
}

/// `OnceCell::get_or_init`, for something that can fail.
pub fn get_or_make<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
