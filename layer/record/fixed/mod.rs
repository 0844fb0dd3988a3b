//! What only the compatibility profile does, turned into what the core profile can draw: GLSL for
//! the fixed-function stages, and vertices that have their colours and clip distances worked out.
//! The formulas are those of the OpenGL 2.1 specification, chapters 2 and 3.

mod dashes;
mod fragment;
mod quads;
mod vertex;

pub use dashes::dashes;
pub use quads::split_quads_as_drawn;
pub use vertex::vertex_shader;

use super::prepare::Prepared;
use super::{Result, feedback, state};
use crate::context::Api;
use crate::formats::{Scalar, Shape};
use crate::frame::{Input, Numbers, Value};
use crate::gl::program::{Source, Variable};
use crate::gl::{self, names::*};
use crate::state::{Primitive, Rasterizer};

/// Which further outputs [`finish`] needs.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Needs {
    back_colors: bool,
    clip_vertex: bool,
}

impl Needs {
    pub fn current(api: Api, fixed_vertex: bool, primitive: Primitive) -> Self {
        if api != Api::Compatibility {
            return Self::default();
        }
        let two_sided = match fixed_vertex {
            true => gl::enabled(GL_LIGHTING) && gl::int(GL_LIGHT_MODEL_TWO_SIDE) != 0,
            false => gl::enabled(GL_VERTEX_PROGRAM_TWO_SIDE),
        };
        Self {
            back_colors: two_sided && primitive == Primitive::Triangles,
            clip_vertex: state::clip_distances() != 0,
        }
    }

    pub fn helpers(self) -> Vec<&'static str> {
        let colors =
            ["gl_BackColor", "gl_BackSecondaryColor"].into_iter().filter(|_| self.back_colors);
        colors.chain(self.clip_vertex.then_some("gl_ClipVertex")).collect()
    }
}

/// Chooses, clamps and flattens the built-in colours, finds the distances to the clip planes, and
/// drops the outputs that only served that.
pub fn finish(
    bytes: Vec<u8>,
    prepared: &Prepared,
    primitive: Primitive,
    raster: &Rasterizer,
) -> Vec<u8> {
    let at =
        |name: &str| prepared.slots.iter().find(|slot| slot.name == name).map(|slot| slot.offset);
    let colors: Vec<_> = ["Color", "SecondaryColor"]
        .into_iter()
        .filter_map(|color| {
            Some((at(&format!("gl_Front{color}"))?, at(&format!("gl_Back{color}"))))
        })
        .collect();
    let stride: usize = prepared.slots.iter().map(|slot| slot.words).sum();
    if colors.is_empty() && stride == prepared.words {
        return bytes;
    }
    let clipping = at("gl_ClipVertex").zip(at("gl_ClipDistance[0]"));
    let planes: [[f64; 4]; 8] = std::array::from_fn(|i| {
        gl::answer(|plane| gl::glGetClipPlane(GL_CLIP_DISTANCE0 + i as u32, plane))
    });
    let (is_flat, clamps) =
        (gl::int(GL_SHADE_MODEL) == GL_FLAT, gl::int(GL_CLAMP_VERTEX_COLOR) != 0);
    let corners = primitive.corners() as usize;
    let provoking = if raster.first_vertex_provokes { 0 } else { corners - 1 };
    let mut values: Vec<_> =
        bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
    for whole in values.chunks_mut(stride * corners) {
        let is_back =
            corners == 3 && is_clockwise(whole, stride) != (raster.clockwise != raster.upper_left);
        for &(front, back) in &colors {
            let side = back.filter(|_| is_back).unwrap_or(front);
            for (corner, channel) in
                (0..corners).flat_map(|corner| (0..4).map(move |i| (corner, i)))
            {
                let value =
                    whole[if is_flat { provoking } else { corner } * stride + side + channel];
                whole[corner * stride + front + channel] =
                    if clamps { value.clamp(0.0, 1.0) } else { value };
            }
        }
        if let Some((eye, distances)) = clipping {
            for (vertex, (index, plane)) in
                (0..corners).flat_map(|c| planes.iter().enumerate().map(move |p| (c * stride, p)))
            {
                let terms = (0..4).map(|i| plane[i] as f32 * whole[vertex + eye + i]);
                whole[vertex + distances + index] = terms.sum();
            }
        }
    }
    values
        .chunks(stride)
        .flat_map(|vertex| &vertex[..prepared.words])
        .flat_map(|v| v.to_le_bytes())
        .collect()
}

/// By the determinant of x, y and w, which holds for corners behind the eye too.
fn is_clockwise(triangle: &[f32], stride: usize) -> bool {
    let [a, b, c] =
        [0, 1, 2].map(|corner| [0, 1, 3].map(|i| f64::from(triangle[corner * stride + i])));
    (0..3)
        .map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))
        .sum::<f64>()
        < 0.0
}

/// Built-in uniforms, such as `gl_Fog.color`, have no location to ask by. So a vertex shader reads
/// them, and gives one column as the position of each point that it is sent.
pub struct BuiltIns {
    pub program: u32,
    uniforms: Vec<(Variable, Shape)>,
}

impl BuiltIns {
    pub fn new(uniforms: Vec<Variable>) -> Result<Option<Self>> {
        let uniforms: Vec<_> = (uniforms.into_iter())
            .filter(|uniform| !uniform.name.starts_with("gl_DepthRange"))
            .filter_map(|uniform| Shape::of(uniform.kind).map(|shape| (uniform, shape)))
            .filter(|(_, shape)| shape.scalar == Scalar::Float)
            .collect();
        if uniforms.is_empty() {
            return Ok(None);
        }
        let mut text = "#version 120\nvoid main() {\ngl_Position = vec4(0.0);\n".to_owned();
        let columns = uniforms.iter().flat_map(|(uniform, shape)| {
            uniform.elements().into_iter().flat_map(move |name| {
                let part = &"xyzw"[..shape.rows as usize];
                (0..shape.columns).map(move |column| match shape.columns {
                    1 => format!("gl_Position.{part} = {name}"),
                    _ => format!("gl_Position.{part} = {name}[{column}]"),
                })
            })
        });
        for (index, assignment) in columns.enumerate() {
            text += &format!("if (gl_Vertex.x == {index}.0) {assignment};\n");
        }
        let vertex = Source { stage: GL_VERTEX_SHADER, text: text + "}" };
        let program = feedback::link_for_feedback(&[&vertex], &["gl_Position"], &[])
            .map_err(|log| format!("its built-in uniforms could not be read: {log}"))?;
        Ok(Some(Self { program, uniforms }))
    }

    pub fn values(&self) -> Result<Vec<Input>> {
        let count =
            |(uniform, shape): &(Variable, Shape)| uniform.length.unwrap_or(1) * shape.columns;
        let _own = gl::own_programs();
        gl::glUseProgram(self.program);
        let draw = || {
            gl::glBegin(GL_POINTS);
            (0..self.uniforms.iter().map(count).sum())
                .for_each(|i: u32| gl::glVertex2f(i as f32, 0.0));
            gl::glEnd();
        };
        let fed = feedback::feed(Primitive::Points, 4, &draw, &|| ())?;
        let mut columns = fed.as_chunks::<4>().0.chunks(4);
        let inputs = self.uniforms.iter().map(|entry @ (uniform, shape)| {
            let own = columns.by_ref().take(count(entry) as usize);
            let words = own
                .flat_map(|column| &column[..shape.rows as usize])
                .map(|&w| u32::from_le_bytes(w));
            let value = Value::Numbers(Numbers { kind: uniform.kind, words: words.collect() });
            Input { name: uniform.name.clone(), value }
        });
        Ok(inputs.collect())
    }
}
