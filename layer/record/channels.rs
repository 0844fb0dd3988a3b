//! Finds a format that a `.frame` file can name, for an image whose own is unsized or not in the
//! core profile.

use crate::formats::{Format, Texel};
use crate::gl::names::*;

/// The formats that the core profile dropped. They are stored as RGBA, with luminance in red.
#[derive(Clone, Copy, PartialEq)]
pub enum Legacy {
    Alpha,
    Luminance,
    LuminanceAlpha,
    Intensity,
}

/// What a driver tells of an image's channels.
pub struct Channels {
    /// Red, green, blue, alpha, depth and stencil.
    pub bits: [u32; 6],
    /// Such as `GL_UNSIGNED_NORMALIZED`.
    pub kind: u32,
    pub srgb: bool,
}

impl Channels {
    /// The format that holds the same values.
    pub fn format(&self) -> Option<Format> {
        let [red, green, blue, alpha, depth, stencil] = self.bits;
        let count = [red, green, blue, alpha].iter().rposition(|&bits| bits > 0).unwrap_or(3) + 1;
        let (bits, float) = (red.max(alpha), self.kind == GL_FLOAT);
        let texel = match (depth, stencil, self.kind) {
            (0, 1.., _) => Texel::Stencil,
            (1.., 1.., _) if float => Texel::FloatDepthStencil,
            (1.., 1.., _) => Texel::DepthStencil,
            (1.., ..) if float => Texel::FloatDepth,
            (16, ..) => return Format::of(GL_DEPTH_COMPONENT16),
            (24, ..) => return Format::of(GL_DEPTH_COMPONENT24),
            (1.., ..) => Texel::Depth,
            (.., GL_FLOAT) if bits <= 16 => Texel::Half,
            (.., GL_FLOAT) => Texel::Float,
            (.., GL_INT) => Texel::Int,
            (.., GL_UNSIGNED_INT) => Texel::Uint,
            (.., GL_SIGNED_NORMALIZED) if bits <= 8 => Texel::Snorm8,
            (.., GL_SIGNED_NORMALIZED) => Texel::Snorm16,
            _ if self.srgb => Texel::Srgb8,
            _ => match [red, green, blue, alpha] {
                [5, 6, 5, 0] => return Format::of(GL_RGB565),
                [10, 10, 10, 0] => return Format::of(GL_RGB10),
                [10, 10, 10, 2] => return Format::of(GL_RGB10_A2),
                _ if bits <= 8 => Texel::Unorm8,
                _ => Texel::Unorm16,
            },
        };
        Format::holding(texel, if depth + stencil > 0 { 1 } else { count as u8 })
    }
}

/// Of a texture. `ask` gives a parameter of its first level.
pub fn channels(internal: u32, legacy: Option<Legacy>, ask: &dyn Fn(u32) -> u32) -> Channels {
    let mut bits = [
        GL_TEXTURE_RED_SIZE,
        GL_TEXTURE_GREEN_SIZE,
        GL_TEXTURE_BLUE_SIZE,
        GL_TEXTURE_ALPHA_SIZE,
        GL_TEXTURE_DEPTH_SIZE,
        GL_TEXTURE_STENCIL_SIZE,
    ]
    .map(ask);
    let mut kind =
        (GL_TEXTURE_RED_TYPE..=GL_TEXTURE_DEPTH_TYPE).map(ask).find(|&kind| kind != GL_NONE);
    if legacy.is_some() {
        let most = ask(GL_TEXTURE_LUMINANCE_SIZE).max(ask(GL_TEXTURE_INTENSITY_SIZE)).max(bits[3]);
        bits[..4].fill(most.max(8));
        if (GL_ALPHA32F_ARB..=GL_LUMINANCE_ALPHA16F_ARB).contains(&internal) {
            kind = Some(GL_FLOAT);
            bits[..4].fill(32);
        }
    } else if ask(GL_TEXTURE_COMPRESSED) != 0 {
        // Decoded texels have more bits than drivers say.
        bits = bits.map(|bits| if bits > 0 { bits.max(8) } else { 0 });
    }
    Channels { bits, kind: kind.unwrap_or(GL_UNSIGNED_NORMALIZED), srgb: is_srgb(internal) }
}

pub fn is_srgb(internal: u32) -> bool {
    // Plain and S3TC; BPTC; one and two channels; ETC2; ASTC.
    matches!(internal, 0x8C40..=0x8C4F | 0x8E8D | 0x8FBD | 0x8FBE | 0x9275 | 0x9277 | 0x9279 | 0x93D0..=0x93DD)
}

/// In each line: unsized, sized, generically compressed, float, and then sRGB and LATC.
pub fn legacy(internal: u32) -> Option<Legacy> {
    Some(match internal {
        0x1906 | 0x803B..=0x803E | 0x84E9 | 0x8816 | 0x881C => Legacy::Alpha,
        0x8049..=0x804D | 0x84EC | 0x8817 | 0x881D => Legacy::Intensity,
        1 | 0x1909 | 0x803F..=0x8042 | 0x84EA | 0x8818 | 0x881E | 0x8C46 | 0x8C47 | 0x8C70 => {
            Legacy::Luminance
        }
        2 | 0x190A | 0x8043..=0x8048 | 0x84EB | 0x8819 | 0x881F | 0x8C44 | 0x8C45 | 0x8C72 => {
            Legacy::LuminanceAlpha
        }
        _ => return None,
    })
}
