//! What is drawn: meshes, materials, cameras and lights. Nothing here touches OpenGL.

pub mod animation;
pub mod builtin;
pub mod camera;
pub mod lights;
mod load;
mod material;
pub mod mipmaps;
mod tangents;

pub use camera::{Lens, Viewpoint};
pub use load::{MODEL_EXTENSIONS, Progress, advice, load, read_image};
pub use material::{
    Alpha, Image, Material, MinFilter, SampledImage, Srgb, TextureUse, Wrap, linear_from_srgb,
};

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

/// One vertex, laid out as `shaders/common/scene.vert` and the visibility pass read it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// All zero where the model has no normals: the triangle is then shaded flat.
    pub normal: [f32; 3],
    /// Two sets of texture coordinates, with v = 0 at the top of the image.
    pub uv: [[f32; 2]; 2],
    /// Linear RGBA, normalised.
    pub color: [u16; 4],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: [f32; 2]) -> Self {
        Self { position: position.into(), normal: normal.into(), uv: [uv; 2], color: [u16::MAX; 4] }
    }

    /// A solid [`Self::color`].
    pub fn packed_color(linear: Vec3) -> [u16; 4] {
        linear.extend(1.0).to_array().map(|c| (c * 65535.0).round() as u16)
    }

    pub fn packed_srgb(srgb: Vec3) -> [u16; 4] {
        Self::packed_color(srgb.map(linear_from_srgb))
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |b, p| Self { min: b.min.min(p), max: b.max.max(p) })
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f32 {
        (self.max - self.min).length() / 2.0
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }
}

/// What a mesh is made of. The value is the number of corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points = 1,
    Lines = 2,
    Triangles = 3,
}

impl Topology {
    fn with_corners(count: usize) -> Self {
        [Self::Points, Self::Lines, Self::Triangles][count - 1]
    }

    /// A primitive's corners as the scene keeps them.
    fn padded(corners: &[u32]) -> [u32; 3] {
        [0, 1, 2].map(|k| corners[k.min(corners.len() - 1)])
    }
}

/// A range of the scene's indices, which count from `first_vertex`. A line or a point is kept,
/// counted and numbered as a triangle whose last corner repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesh {
    pub topology: Topology,
    pub first_index: u32,
    pub triangles: u32,
    pub first_vertex: u32,
    pub bounds: Bounds,
}

/// One placed copy of a mesh. A transform with a negative determinant flips the winding.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub mesh: u32,
    pub material: u32,
    pub transform: Mat4,
    /// Index into [`Scene::objects`]; a node's primitives share one.
    pub object: u32,
}

/// Triangles are numbered through `instances` in order, which is also the order they are drawn in.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub name: String,
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none at all. As in glTF, w is the sign of the bitangent. All zero
    /// where there is none: a normal map then follows each triangle's own.
    pub tangents: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    pub meshes: Vec<Mesh>,
    pub instances: Vec<Instance>,
    /// The names of the objects that instances belong to; a name may be empty.
    pub objects: Vec<String>,
    pub materials: Vec<Material>,
    pub textures: Vec<SampledImage>,
    pub images: Vec<Image>,
    /// The first is used by default. With none, the camera frames the scene.
    pub cameras: Vec<Viewpoint>,
    /// The view for a camera number past the last. Without it, the view frames `focus`, or else the
    /// whole scene.
    pub overview: Option<Viewpoint>,
    /// Where lights are placed and the shadow is cast, if not everywhere (a wide floor, say).
    pub focus: Option<Bounds>,
    /// The animation data, if it has any.
    pub rig: Option<Arc<animation::Rig>>,
    /// A program's frame, which is drawn in place of any meshes. Its draws are the objects.
    pub capture: Option<Arc<crate::capture::Capture>>,
    /// What the loader left out or replaced, a sentence each.
    pub notes: Vec<String>,
    /// Every file that it was read from.
    pub files: Vec<std::path::PathBuf>,
}

impl Scene {
    /// One of its cameras or, past those, the view of it all.
    pub fn viewpoint(&self, camera: u32) -> Viewpoint {
        let chosen = self.cameras.get(camera as usize).or(self.overview.as_ref()).cloned();
        chosen.unwrap_or_else(|| Viewpoint::framing(self.focus.unwrap_or_else(|| self.bounds())))
    }

    pub fn aspect_of(&self, camera: u32) -> Option<f32> {
        self.viewpoint(camera).aspect
    }

    /// Appends a triangle list and returns its index in `meshes`.
    pub fn add_mesh(&mut self, vertices: &[Vertex], indices: &[u32]) -> u32 {
        self.meshes.push(Mesh {
            topology: Topology::Triangles,
            first_index: self.indices.len() as u32,
            triangles: (indices.len() / 3) as u32,
            first_vertex: self.vertices.len() as u32,
            bounds: Bounds::around(vertices.iter().map(|v| v.position.into())),
        });
        self.vertices.extend_from_slice(vertices);
        self.indices.extend_from_slice(indices);
        self.meshes.len() as u32 - 1
    }

    pub fn add_material(&mut self, material: Material) -> u32 {
        self.materials.push(material);
        self.materials.len() as u32 - 1
    }

    /// Places `mesh` as an object of its own.
    pub fn add_object(&mut self, name: &str, mesh: u32, material: u32, transform: Mat4) {
        let object = self.objects.len() as u32;
        self.objects.push(name.to_owned());
        self.instances.push(Instance { mesh, material, transform, object });
    }

    pub fn mesh_of(&self, instance: &Instance) -> &Mesh {
        &self.meshes[instance.mesh as usize]
    }

    pub fn material_of(&self, instance: &Instance) -> &Material {
        &self.materials[instance.material as usize]
    }

    /// How many primitives of one kind there are, counting each instance.
    pub fn count_of(&self, topology: Topology) -> u64 {
        let meshes = self.instances.iter().map(|instance| self.mesh_of(instance));
        meshes.filter(|mesh| mesh.topology == topology).map(|mesh| u64::from(mesh.triangles)).sum()
    }

    /// The number of triangles, lines and points, counting each instance.
    pub fn triangles(&self) -> u64 {
        self.instances.iter().map(|i| u64::from(self.mesh_of(i).triangles)).sum()
    }

    /// The corners of one of an instance's triangles, in the mesh's own space.
    pub fn corners(&self, instance: &Instance, triangle: u32) -> [Vec3; 3] {
        let mesh = self.mesh_of(instance);
        let first = mesh.first_index as usize + 3 * triangle as usize;
        std::array::from_fn(|k| {
            self.vertices[(mesh.first_vertex + self.indices[first + k]) as usize].position.into()
        })
    }

    /// The index in `vertices` of each of a mesh's corners.
    pub fn vertices_of(&self, mesh: &Mesh) -> impl Iterator<Item = usize> + use<'_> {
        let indices = &self.indices[mesh.first_index as usize..][..3 * mesh.triangles as usize];
        let first = mesh.first_vertex;
        indices.iter().map(move |index| (first + index) as usize)
    }

    /// Sets the bounds of every mesh from its corners.
    fn measure_meshes(&mut self) {
        for index in 0..self.meshes.len() {
            let corners = self.vertices_of(&self.meshes[index]);
            let bounds = Bounds::around(corners.map(|at| self.vertices[at].position.into()));
            self.meshes[index].bounds = bounds;
        }
    }

    pub fn bounds_of(&self, instance: &Instance) -> Bounds {
        let corners = self.mesh_of(instance).bounds.corners();
        Bounds::around(corners.map(|p| instance.transform.transform_point3(p)))
    }

    /// A box around everything drawn; a unit box where that has no extent.
    pub fn bounds(&self) -> Bounds {
        let drawn = self.instances.iter().filter(|i| self.mesh_of(i).triangles > 0);
        let all = Bounds::around(drawn.map(|i| self.bounds_of(i)).flat_map(|b| [b.min, b.max]));
        if all.is_empty() || all.radius() == 0.0 {
            Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }
        } else {
            all
        }
    }
}

/// The models in the folder that `SAMPLESCOPE_MODELS` names whose row of its index has this text.
#[cfg(test)]
pub fn sample_models(text: &str) -> Vec<std::path::PathBuf> {
    let folder = std::env::var_os("SAMPLESCOPE_MODELS").expect("SAMPLESCOPE_MODELS is set");
    let folder = std::path::Path::new(&folder);
    let index = std::fs::read_to_string(folder.join("INDEX.tsv")).unwrap();
    let rows = index.lines().filter(|row| row.contains(text));
    let paths = Vec::from_iter(rows.filter_map(|row| Some(folder.join(row.split('\t').next()?))));
    assert!(!paths.is_empty(), "the index has no model with {text:?}");
    paths
}
