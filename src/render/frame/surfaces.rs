//! The buffers that a view draws into.

use crate::gpu::{Targets, Texture};

/// A geometry pass's targets, by the output locations of `common/record.glsl`.
#[derive(Clone)]
pub struct Surfaces {
    pub color: Option<Texture>,
    /// Each sample's mask is in the low bits of the first channel.
    pub mask: Option<Texture>,
    /// The triangle and the instance, each plus one.
    pub owner: Option<Texture>,
    pub depth_stencil: Texture,
    /// Whether the stencil half of `depth_stencil` means anything.
    pub uses_stencil: bool,
}

/// What each sample keeps of its fragment, besides output 0.
#[derive(Clone, Copy, Default)]
pub struct Keep {
    pub mask: bool,
    pub owner: bool,
}

impl Surfaces {
    // These three panic unless the view asked for that target.
    pub fn color(&self) -> &Texture {
        self.color.as_ref().expect("this view has a colour target")
    }

    pub fn mask(&self) -> &Texture {
        self.mask.as_ref().expect("this view keeps masks")
    }

    pub fn owner(&self) -> &Texture {
        self.owner.as_ref().expect("this view keeps owners")
    }

    pub fn targets(&self) -> Targets {
        let mut colors = vec![self.color.as_ref(), self.mask.as_ref(), self.owner.as_ref()];
        while colors.pop_if(|last| last.is_none()).is_some() {}
        Targets::new(&colors, Some(&self.depth_stencil))
    }
}

/// A frame's colour.
#[derive(Clone)]
pub struct Colors {
    pub resolved: Texture,
    pub samples: Option<Texture>,
    pub display: Display,
}

/// How colours become the picture's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Display {
    /// They are light: tone-mapped, and encoded as sRGB.
    ToneMapped,
    /// Clamped, and encoded as sRGB.
    Linear,
    /// They are encoded already, and only clamped.
    Encoded,
}

/// How to display a frame's samples, kept in its findings. A captured frame's samples can belong to
/// another image than its picture, and so need another transform.
pub struct SampleDisplay(pub Display);

impl Colors {
    pub fn light(resolved: Texture, samples: Option<Texture>) -> Self {
        Self { resolved, samples, display: Display::ToneMapped }
    }
}
