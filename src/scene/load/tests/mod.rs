//! The loaders, on small files that the tests write.

mod broken;
mod fixture;
mod gltf_geometry;
mod gltf_materials;
mod mutation;
mod obj;
