//! The loaders, on small files that the tests write.

mod animation;
mod broken;
mod fixture;
mod framing;
mod gltf_geometry;
mod gltf_materials;
mod mutation;
mod obj;
mod real_models;
mod scans;
