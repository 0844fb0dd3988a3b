//! GLSL's types, as the driver names them.

use std::fmt;

use glow::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Double,
}

impl Scalar {
    const ALL: [Self; 5] = [Self::Float, Self::Int, Self::Uint, Self::Bool, Self::Double];

    pub fn is_whole(self) -> bool {
        !matches!(self, Self::Float | Self::Double)
    }

    fn prefix(self) -> &'static str {
        ["", "i", "u", "b", "d"][self as usize]
    }

    /// As a buffer holds it. A negative number wraps round in a `uint`, as it does in GLSL.
    pub fn bytes_of(self, value: f64) -> Vec<u8> {
        match self {
            Self::Float => (value as f32).to_ne_bytes().into(),
            Self::Double => value.to_ne_bytes().into(),
            Self::Bool => u32::from(value != 0.0).to_ne_bytes().into(),
            Self::Int | Self::Uint => (value as i64 as u32).to_ne_bytes().into(),
        }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub columns: usize,
    pub rows: usize,
}

impl Numeric {
    pub fn components(self) -> usize {
        self.columns * self.rows
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Line,
    Plane,
    Volume,
    Cube,
    Rectangle,
    Buffer,
    Multisample,
}

/// A sampler or an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opaque {
    pub is_image: bool,
    pub scalar: Scalar,
    pub dimension: Dimension,
    pub is_array: bool,
    pub is_shadow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Numeric(Numeric),
    Opaque(Opaque),
    Counter,
    /// An extension's, such as a 64-bit integer.
    Other,
}

/// By [`Scalar`], and then by size.
const VECTORS: [[u32; 4]; 5] = [
    [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4],
    [INT, INT_VEC2, INT_VEC3, INT_VEC4],
    [UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4],
    [BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4],
    [DOUBLE, DOUBLE_VEC2, DOUBLE_VEC3, DOUBLE_VEC4],
];

/// By columns, and then by rows.
const MATRICES: [[u32; 3]; 3] = [
    [FLOAT_MAT2, FLOAT_MAT2x3, FLOAT_MAT2x4],
    [FLOAT_MAT3x2, FLOAT_MAT3, FLOAT_MAT3x4],
    [FLOAT_MAT4x2, FLOAT_MAT4x3, FLOAT_MAT4],
];

/// Each texture target with its name in GLSL, and its samplers: float, int, uint and shadow. They
/// are in the order of GL's numbers for the image types.
#[rustfmt::skip]
const TARGETS: [(Dimension, bool, u32, &str, [u32; 4]); 11] = [
    (Dimension::Line, false, TEXTURE_1D, "1D", [SAMPLER_1D, INT_SAMPLER_1D, UNSIGNED_INT_SAMPLER_1D, SAMPLER_1D_SHADOW]),
    (Dimension::Plane, false, TEXTURE_2D, "2D", [SAMPLER_2D, INT_SAMPLER_2D, UNSIGNED_INT_SAMPLER_2D, SAMPLER_2D_SHADOW]),
    (Dimension::Volume, false, TEXTURE_3D, "3D", [SAMPLER_3D, INT_SAMPLER_3D, UNSIGNED_INT_SAMPLER_3D, NONE]),
    (Dimension::Rectangle, false, TEXTURE_RECTANGLE, "2DRect", [SAMPLER_2D_RECT, INT_SAMPLER_2D_RECT, UNSIGNED_INT_SAMPLER_2D_RECT, SAMPLER_2D_RECT_SHADOW]),
    (Dimension::Cube, false, TEXTURE_CUBE_MAP, "Cube", [SAMPLER_CUBE, INT_SAMPLER_CUBE, UNSIGNED_INT_SAMPLER_CUBE, SAMPLER_CUBE_SHADOW]),
    (Dimension::Buffer, false, TEXTURE_BUFFER, "Buffer", [SAMPLER_BUFFER, INT_SAMPLER_BUFFER, UNSIGNED_INT_SAMPLER_BUFFER, NONE]),
    (Dimension::Line, true, TEXTURE_1D_ARRAY, "1DArray", [SAMPLER_1D_ARRAY, INT_SAMPLER_1D_ARRAY, UNSIGNED_INT_SAMPLER_1D_ARRAY, SAMPLER_1D_ARRAY_SHADOW]),
    (Dimension::Plane, true, TEXTURE_2D_ARRAY, "2DArray", [SAMPLER_2D_ARRAY, INT_SAMPLER_2D_ARRAY, UNSIGNED_INT_SAMPLER_2D_ARRAY, SAMPLER_2D_ARRAY_SHADOW]),
    (Dimension::Cube, true, TEXTURE_CUBE_MAP_ARRAY, "CubeArray", [SAMPLER_CUBE_MAP_ARRAY, INT_SAMPLER_CUBE_MAP_ARRAY, UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY, SAMPLER_CUBE_MAP_ARRAY_SHADOW]),
    (Dimension::Multisample, false, TEXTURE_2D_MULTISAMPLE, "2DMS", [SAMPLER_2D_MULTISAMPLE, INT_SAMPLER_2D_MULTISAMPLE, UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE, NONE]),
    (Dimension::Multisample, true, TEXTURE_2D_MULTISAMPLE_ARRAY, "2DMSArray", [SAMPLER_2D_MULTISAMPLE_ARRAY, INT_SAMPLER_2D_MULTISAMPLE_ARRAY, UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, NONE]),
];

impl Opaque {
    /// Its texture target, and that target's part of a type's name.
    pub(super) fn target(self) -> (u32, &'static str) {
        let row = TARGETS.iter().find(|row| (row.0, row.1) == (self.dimension, self.is_array));
        row.map_or((TEXTURE_2D, "2D"), |row| (row.2, row.3))
    }
}

fn place_in<const N: usize>(
    rows: impl Iterator<Item = [u32; N]>,
    gl: u32,
) -> Option<(usize, usize)> {
    rows.enumerate().find_map(|(row, all)| Some((row, all.iter().position(|&known| known == gl)?)))
}

impl Type {
    pub fn of(gl: u32) -> Self {
        let numeric = |scalar, columns, rows| Self::Numeric(Numeric { scalar, columns, rows });
        let opaque = |is_image, row: usize, kind: usize| {
            let (dimension, is_array, ..) = TARGETS[row];
            let (scalar, is_shadow) = (Scalar::ALL[kind % 3], kind == 3);
            Self::Opaque(Opaque { is_image, scalar, dimension, is_array, is_shadow })
        };
        if let Some((scalar, size)) = place_in(VECTORS.into_iter(), gl) {
            numeric(Scalar::ALL[scalar], 1, size + 1)
        } else if let Some((columns, rows)) = place_in(MATRICES.into_iter(), gl) {
            numeric(Scalar::Float, columns + 2, rows + 2)
        } else if let Some((row, kind)) = place_in(TARGETS.iter().map(|row| row.4), gl) {
            opaque(false, row, kind)
        } else if (IMAGE_1D..=UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY).contains(&gl) {
            let index = (gl - IMAGE_1D) as usize;
            opaque(true, index % TARGETS.len(), index / TARGETS.len())
        } else if gl == UNSIGNED_INT_ATOMIC_COUNTER {
            Self::Counter
        } else {
            Self::Other
        }
    }
}

/// As GLSL spells it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Numeric(Numeric { scalar, columns, rows }) => match (columns, rows) {
                (1, 1) => f.write_str(["float", "int", "uint", "bool", "double"][scalar as usize]),
                (1, _) => write!(f, "{}vec{rows}", scalar.prefix()),
                _ if columns == rows => write!(f, "mat{rows}"),
                _ => write!(f, "mat{columns}x{rows}"),
            },
            Self::Opaque(kind) => {
                let stem = if kind.is_image { "image" } else { "sampler" };
                let shadow = if kind.is_shadow { "Shadow" } else { "" };
                write!(f, "{}{stem}{}{shadow}", kind.scalar.prefix(), kind.target().1)
            }
            Self::Counter => f.write_str("atomic_uint"),
            Self::Other => f.write_str("an extension's type"),
        }
    }
}
