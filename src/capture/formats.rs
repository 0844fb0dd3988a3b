//! The texel formats and the GLSL types that a `.frame` file may name. The capture layer includes
//! this file too.

/// How a blob holds each channel of a texel, or the whole of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texel {
    Unorm8,
    Srgb8,
    Unorm16,
    Snorm8,
    Snorm16,
    Half,
    Float,
    Int,
    Uint,
    Depth,
    FloatDepth,
    DepthStencil,
    FloatDepthStencil,
    Stencil,
    /// Compressed, in blocks of 4x4 texels and this many bytes.
    Blocks(u8),
}

/// A sized internal format of the core profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub internal: u32,
    pub channels: u8,
    pub texel: Texel,
}

/// By kind of texel and number of channels. The first of each list loses nothing of that kind.
#[rustfmt::skip]
const FORMATS: &[(Texel, [&[u32]; 4])] = &[
    (Texel::Unorm8, [&[0x8229], &[0x822B], &[0x8051, 0x8D62, 0x2A10, 0x804F, 0x8050], &[0x8058, 0x8055, 0x8056, 0x8057]]),
    (Texel::Srgb8, [&[], &[], &[0x8C41], &[0x8C43]]),
    (Texel::Unorm16, [&[0x822A], &[0x822C], &[0x8054, 0x8052, 0x8053], &[0x805B, 0x8059, 0x805A]]),
    (Texel::Snorm8, [&[0x8F94], &[0x8F95], &[0x8F96], &[0x8F97]]),
    (Texel::Snorm16, [&[0x8F98], &[0x8F99], &[0x8F9A], &[0x8F9B]]),
    (Texel::Half, [&[0x822D], &[0x822F], &[0x881B, 0x8C3A, 0x8C3D], &[0x881A]]),
    (Texel::Float, [&[0x822E], &[0x8230], &[0x8815], &[0x8814]]),
    (Texel::Int, [&[0x8235, 0x8231, 0x8233], &[0x823B, 0x8237, 0x8239], &[0x8D83, 0x8D8F, 0x8D89], &[0x8D82, 0x8D8E, 0x8D88]]),
    (Texel::Uint, [&[0x8236, 0x8232, 0x8234], &[0x823C, 0x8238, 0x823A], &[0x8D71, 0x8D7D, 0x8D77], &[0x8D70, 0x8D7C, 0x8D76, 0x906F]]),
    (Texel::Depth, [&[0x81A7, 0x81A5, 0x81A6], &[], &[], &[]]),
    (Texel::FloatDepth, [&[0x8CAC], &[], &[], &[]]),
    (Texel::DepthStencil, [&[0x88F0], &[], &[], &[]]),
    (Texel::FloatDepthStencil, [&[0x8CAD], &[], &[], &[]]),
    (Texel::Stencil, [&[0x8D48], &[], &[], &[]]),
    // S3TC, RGTC, BPTC, ETC2 and EAC.
    (Texel::Blocks(8), [&[0x8DBB, 0x8DBC, 0x9270, 0x9271], &[], &[0x83F0, 0x8C4C, 0x9274, 0x9275], &[0x83F1, 0x8C4D, 0x9276, 0x9277]]),
    (Texel::Blocks(16), [&[], &[0x8DBD, 0x8DBE, 0x9272, 0x9273], &[0x8E8E, 0x8E8F], &[0x83F2, 0x83F3, 0x8C4E, 0x8C4F, 0x8E8C, 0x8E8D, 0x9278, 0x9279]]),
];

impl Format {
    fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().flat_map(|&(texel, lists)| {
            (1..).zip(lists).flat_map(move |(channels, list)| {
                list.iter().map(move |&internal| Self { internal, channels, texel })
            })
        })
    }

    pub fn of(internal: u32) -> Option<Self> {
        Self::all().find(|format| format.internal == internal)
    }

    /// The most precise format of a kind, with at least so many channels.
    #[allow(dead_code, reason = "the layer uses it")]
    pub fn holding(texel: Texel, channels: u8) -> Option<Self> {
        Self::all().find(|format| format.texel == texel && format.channels >= channels)
    }

    pub fn has_depth(self) -> bool {
        use Texel::*;
        matches!(self.texel, Depth | FloatDepth | DepthStencil | FloatDepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self.texel, Texel::DepthStencil | Texel::FloatDepthStencil | Texel::Stencil)
    }

    pub fn is_color(self) -> bool {
        !self.has_depth() && !self.has_stencil()
    }

    /// The `format` and `type` of `glTexImage2D` for its blobs, unless they are compressed.
    pub fn transfer(self) -> Option<[u32; 2]> {
        let plain = [0x1903, 0x8227, 0x1907, 0x1908][usize::from(self.channels) - 1];
        let integer = [0x8D94, 0x8228, 0x8D98, 0x8D99][usize::from(self.channels) - 1];
        Some(match self.texel {
            Texel::Unorm8 | Texel::Srgb8 => [plain, 0x1401],
            Texel::Unorm16 => [plain, 0x1403],
            Texel::Snorm8 => [plain, 0x1400],
            Texel::Snorm16 => [plain, 0x1402],
            Texel::Half => [plain, 0x140B],
            Texel::Float => [plain, 0x1406],
            Texel::Int => [integer, 0x1404],
            Texel::Uint => [integer, 0x1405],
            Texel::Depth => [0x1902, 0x1405],
            Texel::FloatDepth => [0x1902, 0x1406],
            Texel::DepthStencil => [0x84F9, 0x84FA],
            Texel::FloatDepthStencil => [0x84F9, 0x8DAD],
            Texel::Stencil => [0x1901, 0x1401],
            Texel::Blocks(_) => return None,
        })
    }

    /// The size of the blob of one picture.
    pub fn bytes(self, [width, height]: [u32; 2]) -> u64 {
        use Texel::*;
        let channel = match self.texel {
            Unorm8 | Srgb8 | Snorm8 | Stencil => 1,
            Unorm16 | Snorm16 | Half => 2,
            Float | Int | Uint | Depth | FloatDepth | DepthStencil => 4,
            FloatDepthStencil => 8,
            Blocks(bytes) => {
                let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
                return blocks * u64::from(bytes);
            }
        };
        u64::from(width) * u64::from(height) * u64::from(self.channels) * channel
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

/// A GLSL type that holds numbers. A vector is one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u32,
    pub rows: u32,
}

impl Shape {
    /// Of a constant such as `GL_FLOAT_VEC3`.
    pub fn of(kind: u32) -> Option<Self> {
        const OBLONG: [(u32, u32); 6] = [(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)];
        let (scalar, (columns, rows)) = match kind {
            0x1406 => (Scalar::Float, (1, 1)),
            0x140A => (Scalar::Double, (1, 1)),
            0x1404 => (Scalar::Int, (1, 1)),
            0x1405 => (Scalar::Uint, (1, 1)),
            0x8B50..=0x8B52 => (Scalar::Float, (1, kind - 0x8B50 + 2)),
            0x8FFC..=0x8FFE => (Scalar::Double, (1, kind - 0x8FFC + 2)),
            0x8B53..=0x8B55 => (Scalar::Int, (1, kind - 0x8B53 + 2)),
            0x8DC6..=0x8DC8 => (Scalar::Uint, (1, kind - 0x8DC6 + 2)),
            0x8B56..=0x8B59 => (Scalar::Bool, (1, kind - 0x8B56 + 1)),
            0x8B5A..=0x8B5C => (Scalar::Float, (kind - 0x8B5A + 2, kind - 0x8B5A + 2)),
            0x8F46..=0x8F48 => (Scalar::Double, (kind - 0x8F46 + 2, kind - 0x8F46 + 2)),
            0x8B65..=0x8B6A => (Scalar::Float, OBLONG[kind as usize - 0x8B65]),
            0x8F49..=0x8F4E => (Scalar::Double, OBLONG[kind as usize - 0x8F49]),
            _ => return None,
        };
        Some(Self { scalar, columns, rows })
    }

    /// Its size in 32-bit words.
    pub fn words(self) -> u32 {
        self.columns * self.rows * if self.scalar == Scalar::Double { 2 } else { 1 }
    }
}
