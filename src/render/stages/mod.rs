//! The steps that views share. Each is a free function that takes the recorder and typed inputs,
//! and returns typed handles.

pub mod emit;
pub mod extras;
pub mod forward;
pub mod glass;
pub mod heatmaps;
pub mod id_mask;
pub mod lights;
pub mod loop_budget;
pub mod materials;
pub mod measure;
pub mod motion;
pub mod post;
pub mod post_depth;
pub mod present;
pub mod resolve;
pub mod reuse;
pub mod sky;
pub mod solids;
pub mod stencil_export;
pub mod surfaces;
