//! All that a draw of the user's shader is handed, held to the frame's memory budget.

use super::sizes::Sizes;
use crate::gpu::{Clear, Input, Opaque};
use crate::render::error::{RenderError, Result};

pub struct Supply {
    /// By the driver's names.
    pub inputs: Vec<(String, Input)>,
    /// The samplers that take each material's own texture, in place of what `inputs` has.
    pub of_material: Vec<(String, Opaque)>,
    pub sizes: Sizes,
    /// Whether a sampler holds a picture of the scene.
    pub reads_the_scene: bool,
    /// Clears that give the textures and buffers their starting contents before the draw.
    pub clears: Vec<Clear>,
    spent: u64,
    budget_mib: u64,
}

impl Supply {
    pub fn new(spent: u64, budget_mib: u32) -> Self {
        Self {
            inputs: vec![],
            of_material: vec![],
            sizes: Sizes::default(),
            reads_the_scene: false,
            clears: vec![],
            spent,
            budget_mib: budget_mib.into(),
        }
    }

    /// Comes before each allocation.
    pub fn spend(&mut self, bytes: u64, name: &str) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        let (own, all, budget) =
            (bytes.div_ceil(1 << 20), self.spent.div_ceil(1 << 20), self.budget_mib);
        match all > budget {
            true => Err(RenderError::Refused(format!(
                "`{name}` takes {own} MiB, which brings the frame past the budget of {budget} MiB. \
                 Make it smaller, or raise the budget: --set memory_budget_mib={all}"
            ))),
            false => Ok(()),
        }
    }
}
