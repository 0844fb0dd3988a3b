//! What a panel has to work with, besides the settings.

use std::path::PathBuf;
use std::sync::Arc;

use super::objects::ObjectList;
use crate::gpu::Caps;
use crate::render::ShaderReport;
use crate::scene::Scene;
use crate::ui::action::Action;
use crate::ui::brush::Brush;
use crate::ui::gate::Gate;

pub struct Offer<'a> {
    /// Without the extensions that the settings disable.
    pub caps: &'a Caps,
    pub scene: &'a Scene,
    /// The frame's size while the settings name none.
    pub auto_size: [u32; 2],
    /// The files that were opened, newest first.
    pub recent: &'a [PathBuf],
    /// The object that the pinned pixel shows, by its place in the scene.
    pub pinned_object: Option<usize>,
    pub objects: &'a mut ObjectList,
    /// What was found out about the user's shader.
    pub shader: Option<Arc<ShaderReport>>,
    pub brush: &'a mut Brush,
    pub gate: &'a mut Gate,
    pub actions: &'a mut Vec<Action>,
}
