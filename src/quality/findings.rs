//! Faults of the scene itself, which the verdict names before any recipe.

use serde::{Deserialize, Serialize};

use super::methods::matters;
use crate::render::{Renderer, Result};
use crate::settings::{Minification, Settings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub text: String,
}

pub fn find(given: &Settings, renderer: &Renderer) -> Result<Vec<Finding>> {
    // Anisotropy needs mipmaps, so it tells whether there are any.
    let mut trilinear = given.clone();
    trilinear.materials.minification = Minification::Trilinear;
    let has_mipmaps = |settings| matters("materials.anisotropy", settings, renderer);
    let is_as_made = given.materials.minification == Minification::File;
    let lacking = is_as_made && !has_mipmaps(given) && has_mipmaps(&trilinear);
    let text = "The file's textures are read with no mipmaps.".into();
    Ok(Vec::from_iter(lacking.then_some(Finding { kind: "no-mipmaps".into(), text })))
}
