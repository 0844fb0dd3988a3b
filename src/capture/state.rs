//! OpenGL's fixed-function state as plain values: that of the lab's own passes, and of a captured
//! draw.

use super::{Compare, StencilOp, record, variants};

/// An enumeration whose variants are OpenGL's constants.
pub trait GlEnum: Copy + 'static {
    /// Each variant, with its constant's value and name.
    const TABLE: &'static [(Self, u32, &'static str)];

    fn place(self) -> usize;

    fn gl(self) -> u32 {
        Self::TABLE[self.place()].1
    }

    fn gl_name(self) -> &'static str {
        Self::TABLE[self.place()].2
    }

    #[allow(dead_code, reason = "the layer uses it")]
    fn from_gl(value: u32) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == value).map(|row| row.0)
    }
}

/// The variants must be in the order of their declaration.
macro_rules! gl_values {
    ($kind:ident { $($variant:ident = $value:literal $name:ident,)* }) => {
        impl GlEnum for $kind {
            const TABLE: &'static [(Self, u32, &'static str)] =
                &[$((Self::$variant, $value, stringify!($name)),)*];

            fn place(self) -> usize {
                self as usize
            }
        }
    };
}

macro_rules! gl_enum {
    ($($(#[$meta:meta])* $kind:ident { $($variant:ident = $value:literal $name:ident,)* })*) => {$(
        variants! { $(#[$meta])* #[derive(Copy, Eq, Hash)] pub enum $kind { $($variant,)* } }
        gl_values!($kind { $($variant = $value $name,)* });
    )*};
}

gl_values!(Compare {
    Never = 0x200 GL_NEVER, Less = 0x201 GL_LESS, Equal = 0x202 GL_EQUAL,
    LessEqual = 0x203 GL_LEQUAL, Greater = 0x204 GL_GREATER, NotEqual = 0x205 GL_NOTEQUAL,
    GreaterEqual = 0x206 GL_GEQUAL, Always = 0x207 GL_ALWAYS,
});

gl_values!(StencilOp {
    Keep = 0x1E00 GL_KEEP, Zero = 0 GL_ZERO, Replace = 0x1E01 GL_REPLACE,
    Increment = 0x1E02 GL_INCR, IncrementWrap = 0x8507 GL_INCR_WRAP,
    Decrement = 0x1E03 GL_DECR, DecrementWrap = 0x8508 GL_DECR_WRAP, Invert = 0x150A GL_INVERT,
});

gl_enum! {
    Factor {
        Zero = 0 GL_ZERO, One = 1 GL_ONE,
        SrcColor = 0x300 GL_SRC_COLOR, OneMinusSrcColor = 0x301 GL_ONE_MINUS_SRC_COLOR,
        SrcAlpha = 0x302 GL_SRC_ALPHA, OneMinusSrcAlpha = 0x303 GL_ONE_MINUS_SRC_ALPHA,
        DstAlpha = 0x304 GL_DST_ALPHA, OneMinusDstAlpha = 0x305 GL_ONE_MINUS_DST_ALPHA,
        DstColor = 0x306 GL_DST_COLOR, OneMinusDstColor = 0x307 GL_ONE_MINUS_DST_COLOR,
        SrcAlphaSaturate = 0x308 GL_SRC_ALPHA_SATURATE,
        ConstantColor = 0x8001 GL_CONSTANT_COLOR,
        OneMinusConstantColor = 0x8002 GL_ONE_MINUS_CONSTANT_COLOR,
        ConstantAlpha = 0x8003 GL_CONSTANT_ALPHA,
        OneMinusConstantAlpha = 0x8004 GL_ONE_MINUS_CONSTANT_ALPHA,
        Src1Color = 0x88F9 GL_SRC1_COLOR, OneMinusSrc1Color = 0x88FA GL_ONE_MINUS_SRC1_COLOR,
        Src1Alpha = 0x8589 GL_SRC1_ALPHA, OneMinusSrc1Alpha = 0x88FB GL_ONE_MINUS_SRC1_ALPHA,
    }
    Equation {
        Add = 0x8006 GL_FUNC_ADD, Min = 0x8007 GL_MIN, Max = 0x8008 GL_MAX,
        Subtract = 0x800A GL_FUNC_SUBTRACT, ReverseSubtract = 0x800B GL_FUNC_REVERSE_SUBTRACT,
    }
    LogicOp {
        Clear = 0x1500 GL_CLEAR, And = 0x1501 GL_AND, AndReverse = 0x1502 GL_AND_REVERSE,
        Copy = 0x1503 GL_COPY, AndInverted = 0x1504 GL_AND_INVERTED, Noop = 0x1505 GL_NOOP,
        Xor = 0x1506 GL_XOR, Or = 0x1507 GL_OR, Nor = 0x1508 GL_NOR, Equiv = 0x1509 GL_EQUIV,
        Invert = 0x150A GL_INVERT, OrReverse = 0x150B GL_OR_REVERSE,
        CopyInverted = 0x150C GL_COPY_INVERTED, OrInverted = 0x150D GL_OR_INVERTED,
        Nand = 0x150E GL_NAND, Set = 0x150F GL_SET,
    }
    /// Which faces are dropped.
    Faces {
        Neither = 0 GL_NONE, Back = 0x405 GL_BACK, Front = 0x404 GL_FRONT,
        Both = 0x408 GL_FRONT_AND_BACK,
    }
    PolygonMode { Fill = 0x1B02 GL_FILL, Line = 0x1B01 GL_LINE, Point = 0x1B00 GL_POINT, }
    Primitive { Points = 0 GL_POINTS, Lines = 1 GL_LINES, Triangles = 4 GL_TRIANGLES, }
    /// The first word is the filter within a level, and the second that between levels.
    TexelFilter {
        Nearest = 0x2600 GL_NEAREST, Linear = 0x2601 GL_LINEAR,
        NearestNearest = 0x2700 GL_NEAREST_MIPMAP_NEAREST,
        LinearNearest = 0x2701 GL_LINEAR_MIPMAP_NEAREST,
        NearestLinear = 0x2702 GL_NEAREST_MIPMAP_LINEAR,
        LinearLinear = 0x2703 GL_LINEAR_MIPMAP_LINEAR,
    }
    Wrap {
        Repeat = 0x2901 GL_REPEAT, Mirror = 0x8370 GL_MIRRORED_REPEAT,
        Edge = 0x812F GL_CLAMP_TO_EDGE, Border = 0x812D GL_CLAMP_TO_BORDER,
        MirrorOnce = 0x8743 GL_MIRROR_CLAMP_TO_EDGE,
    }
    Swizzle {
        Red = 0x1903 GL_RED, Green = 0x1904 GL_GREEN, Blue = 0x1905 GL_BLUE,
        Alpha = 0x1906 GL_ALPHA, Zero = 0 GL_ZERO, One = 1 GL_ONE,
    }
    TextureTarget {
        D1 = 0xDE0 GL_TEXTURE_1D, D2 = 0xDE1 GL_TEXTURE_2D, D3 = 0x806F GL_TEXTURE_3D,
        D1Array = 0x8C18 GL_TEXTURE_1D_ARRAY, D2Array = 0x8C1A GL_TEXTURE_2D_ARRAY,
        Cube = 0x8513 GL_TEXTURE_CUBE_MAP, CubeArray = 0x9009 GL_TEXTURE_CUBE_MAP_ARRAY,
        Rectangle = 0x84F5 GL_TEXTURE_RECTANGLE, Buffer = 0x8C2A GL_TEXTURE_BUFFER,
        Multisample = 0x9100 GL_TEXTURE_2D_MULTISAMPLE,
        MultisampleArray = 0x9102 GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
    }
}

record! {
    /// Pixels in GL's coordinates: from the lower left.
    #[derive(Copy, Eq)]
    pub struct Rect {
        pub x: u32,
        pub y: u32,
        pub width: u32,
        pub height: u32,
    }

    #[derive(Copy)]
    pub struct DepthTest {
        pub compare: Compare,
        pub write: bool,
    }

    #[derive(Copy)]
    pub struct StencilTest {
        pub compare: Compare,
        pub reference: u8,
        pub read_mask: u8,
        pub write_mask: u8,
        pub on_fail: StencilOp,
        pub on_depth_fail: StencilOp,
        pub on_pass: StencilOp,
    }

    #[derive(Copy)]
    pub struct Blend {
        /// The arguments of `glBlendFuncSeparate`.
        pub factors: [Factor; 4],
        /// For colour, and for alpha.
        pub equations: [Equation; 2],
    }

    /// How one colour target is written.
    #[derive(Copy)]
    pub struct TargetState {
        pub blend: Option<Blend>,
        pub mask: [bool; 4],
    }

    #[derive(Copy)]
    pub struct SampleCoverage {
        pub value: f32,
        pub inverted: bool,
    }

    #[derive(Copy, Default)]
    pub struct Multisample {
        /// `glDisable(GL_MULTISAMPLE)`.
        pub off: bool,
        /// `GL_SAMPLE_MASK`.
        pub mask: Option<u32>,
        pub coverage: Option<SampleCoverage>,
        /// `GL_SAMPLE_SHADING`, and its rate.
        pub shading: Option<f32>,
        pub alpha_to_coverage: bool,
        pub alpha_to_one: bool,
    }

    /// What decides where a primitive lands, and at what depth.
    #[derive(Copy)]
    pub struct Rasterizer {
        /// The lower left corner, the width and the height. Without it, all of the targets.
        pub viewport: Option<[f32; 4]>,
        pub depth_range: [f32; 2],
        /// `glClipControl`'s `GL_UPPER_LEFT`.
        pub upper_left: bool,
        /// `glClipControl`'s `GL_ZERO_TO_ONE`.
        pub zero_to_one: bool,
        pub depth_clamp: bool,
        /// A bit for each `GL_CLIP_DISTANCEi` that is enabled.
        pub clip_distances: u8,
        /// Whether front faces wind clockwise. A `Batch` of draws has a winding of its own.
        pub clockwise: bool,
        pub polygon_mode: PolygonMode,
        /// The factor and the units, if the offset is enabled for the polygon mode.
        pub polygon_offset: Option<[f32; 2]>,
        pub first_vertex_provokes: bool,
        pub line_width: f32,
        pub smooth_lines: bool,
        /// Without it, the vertex stage gives `gl_PointSize`.
        pub point_size: Option<f32>,
        /// `GL_POINT_SPRITE_COORD_ORIGIN`.
        pub points_from_lower_left: bool,
    }

    /// The default tests nothing and writes colour.
    #[derive(Default)]
    pub struct State {
        pub depth: Option<DepthTest>,
        pub stencil: Option<StencilTest>,
        /// In place of `stencil` for back faces, while that is on.
        pub back_stencil: Option<StencilTest>,
        /// For the colour targets that `targets` does not reach.
        pub blend: Option<Blend>,
        pub targets: Vec<TargetState>,
        pub blend_color: [f32; 4],
        pub logic_op: Option<LogicOp>,
        /// `glDisable(GL_FRAMEBUFFER_SRGB)`.
        pub unencoded: bool,
        pub dither: bool,
        /// Without it, each batch says whether its back faces are dropped.
        pub cull: Option<Faces>,
        pub rasterizer: Rasterizer,
        pub multisample: Multisample,
        pub scissor: Option<Rect>,
        /// `GL_TEXTURE_CUBE_MAP_SEAMLESS`.
        pub seamless_cubes: bool,
    }

    /// How a texture is filtered and wrapped.
    #[derive(Copy)]
    pub struct Sampler {
        pub minify: TexelFilter,
        pub magnify: TexelFilter,
        pub wrap: [Wrap; 3],
        pub border: [f32; 4],
        pub compare: Option<Compare>,
        /// The most taps; 1 is off.
        pub anisotropy: f32,
        pub lod_bias: f32,
        pub lod_range: [f32; 2],
        /// `GL_SKIP_DECODE_EXT`.
        pub skip_srgb_decode: bool,
    }
}

impl Default for Rasterizer {
    fn default() -> Self {
        Self {
            viewport: None,
            depth_range: [0.0, 1.0],
            upper_left: false,
            zero_to_one: false,
            depth_clamp: false,
            clip_distances: 0,
            clockwise: false,
            polygon_mode: PolygonMode::Fill,
            polygon_offset: None,
            first_vertex_provokes: false,
            line_width: 1.0,
            smooth_lines: false,
            point_size: Some(1.0),
            points_from_lower_left: false,
        }
    }
}

/// Trilinear, and repeating.
impl Default for Sampler {
    fn default() -> Self {
        Self {
            minify: TexelFilter::LinearLinear,
            magnify: TexelFilter::Linear,
            wrap: [Wrap::Repeat; 3],
            border: [0.0; 4],
            compare: None,
            anisotropy: 1.0,
            lod_bias: 0.0,
            lod_range: [-1000.0, 1000.0],
            skip_srgb_decode: false,
        }
    }
}

impl Primitive {
    pub fn corners(self) -> u32 {
        self as u32 + 1
    }
}
