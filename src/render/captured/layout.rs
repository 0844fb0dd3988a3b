//! Where a captured vertex keeps each of its values.

use crate::capture::frame::Shader;
use crate::gpu::{Numeric, Scalar, Type};

/// One varying, or one element of an array of them.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Numeric,
    /// In words of 32 bits, from the vertex's start.
    pub offset: usize,
}

impl Field {
    pub fn words(&self) -> usize {
        self.kind.components() << usize::from(self.kind.scalar == Scalar::Double)
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// In words, with the four of `gl_Position`.
    pub stride: usize,
}

/// Far more than any driver's stages can hand on.
const MOST_WORDS: usize = 1024;

impl Layout {
    pub fn of(shader: &Shader) -> Result<Self, String> {
        let mut layout = Self { fields: vec![], stride: 4 };
        for varying in &shader.varyings {
            let (name, Type::Numeric(kind)) = (&varying.name, Type::of(varying.kind)) else {
                return Err(format!("the input {:?} is of an unknown type", varying.name));
            };
            for element in 0..varying.length.unwrap_or(1) {
                let index = varying.length.map_or(String::new(), |_| format!("[{element}]"));
                let field = Field { name: format!("{name}{index}"), kind, offset: layout.stride };
                layout.stride += field.words();
                layout.fields.push(field);
                if layout.stride > MOST_WORDS {
                    return Err(format!("its vertices have over {MOST_WORDS} components"));
                }
            }
        }
        Ok(layout)
    }

    /// Whether a vertex fits the 16 attributes that every driver has. If not, it is read from a
    /// storage block.
    pub fn fits_attributes(&self) -> bool {
        self.stride <= 64
    }
}

/// Word `at` of a blob.
pub fn word(blob: &[u8], at: usize) -> u32 {
    bytemuck::pod_read_unaligned(&blob[4 * at..][..4])
}
