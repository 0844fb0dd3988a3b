//! Every fragment that touched one pixel, and what became of each of its samples.

use serde::Serialize;

use super::inputs::Inputs;
use super::notation::hex;
use super::opinion::Opinion;
use crate::gpu::State;
use crate::render::{Entry, Exact, Feature, Node, OutputValues};
use crate::settings::choice;

/// The fragments that are listed. Any more are counted.
pub const MOST_FRAGMENTS: usize = 256;

choice! {
    /// Why a fragment does not hold a sample that it covered.
    Reason {
        Scissor = "scissor": "Outside the scissor box.",
        SampleMask = "sample-mask": "Cleared by GL_SAMPLE_MASK, GL_SAMPLE_COVERAGE or gl_SampleMask.",
        Discard = "discard": "The shader discarded the fragment.",
        AlphaToCoverage = "alpha-to-coverage": "Cleared by alpha-to-coverage.",
        Stencil = "stencil": "Failed the stencil test.",
        Depth = "depth": "Failed the depth test.",
        ColorMask = "color-mask": "Passed the tests, but glColorMask kept its colour out.",
        Overdraw = "overdraw": "Written, and then drawn over by a later fragment.",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Loss {
    pub reason: Reason,
    pub mask: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fragment {
    /// Its index in the scene, or among all the primitives of a captured frame.
    pub triangle: u32,
    pub object: String,
    pub material: String,
    /// In a captured frame.
    pub draw: Option<u32>,
    /// It is blended over what is there, and so takes no sample from another fragment.
    pub blended: bool,
    pub raster_mask: u32,
    pub post_depth_mask: u32,
    /// The `gl_SampleMaskIn` that each of its invocations had, under the settings as they stand.
    /// There is none if early tests stopped it.
    pub given_masks: Vec<u32>,
    pub written_mask: u32,
    pub owned_mask: u32,
    pub lost: Vec<Loss>,
    /// How many fragments the driver made of the triangle here: two on a clip seam.
    pub pieces: u32,
    #[serde(flatten)]
    pub inputs: Inputs,
    /// What the user's shader gave output 0, before any blending.
    pub color: Option<Vec<Exact>>,
    /// The triangle as a polygon, in pixels from the frame's top left.
    #[serde(skip)]
    pub outline: Vec<[f32; 2]>,
    /// The state that the frame drew it in.
    #[serde(skip)]
    pub(super) state: State,
}

impl Fragment {
    pub fn polygon_offset(&self) -> Option<[f32; 2]> {
        self.state.rasterizer.polygon_offset
    }

    /// Its invocations, in a few words.
    pub fn about_given(&self, samples: u32) -> String {
        let masks: Vec<_> = self.given_masks.iter().map(|&mask| hex(mask, samples)).collect();
        match masks.len() {
            0 => "The shader did not run".into(),
            1 => format!("gl_SampleMaskIn was {}", masks[0]),
            count => format!("{count} invocations had gl_SampleMaskIn {}", masks.join(", ")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    /// From the pixel's lower left.
    pub position: [f32; 2],
    pub owner: Option<u32>,
    pub depth: f32,
    /// In the views that use the stencil buffer.
    pub stencil: Option<u8>,
    /// Linear, if the frame kept it.
    pub color: Option<[f32; 3]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct History {
    /// From the top left.
    pub pixel: [u32; 2],
    pub renderer: String,
    /// In draw order.
    pub fragments: Vec<Fragment>,
    /// How many more there are than [`MOST_FRAGMENTS`].
    pub fragments_left_out: usize,
    pub samples: Vec<Sample>,
    /// The transparency list, nearest first.
    pub nodes: Vec<Node>,
    pub nodes_left_out: u32,
    /// What the user's shader wrote.
    pub outputs: Vec<OutputValues>,
    /// What the compact G-buffer holds of the pixel.
    pub entries: Vec<Entry>,
    /// The emulated features. If post-depth coverage is one, each `post_depth_mask` is the samples
    /// that passed the tests, not a mask from the driver.
    pub emulated: Vec<Feature>,
    pub opinion: Opinion,
}
