//! glTF 2.0 and GLB.
//!
//! The node tree is first laid out from the JSON alone, which gives every count. Only a model
//! within the limits then has its geometry and images decoded.

mod accessor;
mod animation;
mod compression;
mod deformer;
mod document;
mod geometry;
mod glossiness;
mod json;
mod layout;
mod material;
mod nodes;
mod pose;

use std::path::Path;
use std::sync::Arc;

use super::{LoadLog, Outcome, excerpt, placement};
use crate::scene::Scene;
use crate::scene::animation::Rig;
use crate::settings::Import;
use document::Document;
use layout::Layout;
use material::MaterialReader;
use nodes::Tree;

/// The extensions that are read.
const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Extensions that leave the triangles as they are, so that a file may even require them.
const DISPENSABLE: &[&str] = &[
    "EXT_lights_image_based",
    "EXT_texture_avif",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
];

pub fn read(bytes: &[u8], path: &Path, import: &Import, report: &mut LoadLog) -> Outcome<Scene> {
    let document = Document::parse(bytes, path, report)?;
    check_extensions(&document.root, report)?;
    let tree = Tree::of(&document.root)?;
    let mut scene = Scene::default();
    let mut materials = MaterialReader::new(&document);
    let layout = Layout::of(&document, &tree, import, &mut materials, &mut scene, report)?;
    let deformers = geometry::decode(&document, &tree, &layout.pieces, &mut scene, report)?;
    let clips = animation::clips(&document, report);
    if clips.iter().any(|clip| !clip.channels.is_empty()) {
        let (rest, mounts) = (tree.rest.clone(), layout.mounts);
        scene.rig = Some(Arc::new(Rig { clips, rest, mounts, deformers, ..Rig::default() }));
    }
    let cameras = tree.cameras(&document.root, report)?;
    placement::settle(&mut scene, layout.transforms, cameras)?;
    materials.finish(&mut scene, report)?;
    Ok(scene)
}

fn check_extensions(root: &json::Root, report: &mut LoadLog) -> Outcome {
    let unread = |name: &&String| !SUPPORTED.contains(&name.as_str());
    for name in root.extensions_required.iter().filter(unread) {
        let known = DISPENSABLE.contains(&name.as_str());
        ensure!(known, "it requires the extension {:?}, which is not supported", excerpt(name));
    }
    for name in root.extensions_used.iter().filter(unread) {
        report.leave_out(&excerpt(name).escape_debug().to_string());
    }
    Ok(())
}
