//! A pass as data: a shader variant, the whole state, the targets and the work.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

use super::buffer::{Buffer, VertexArray};
use super::shader::Shader;
use super::state::Cull;
use super::stored::{Place, Stored};
use super::supplied::Supplied;
use super::texture::Texture;
use super::types::Numeric;
use crate::capture::frame::BoundImage;
use crate::capture::state::{DepthTest, Primitive, Rect, Sampler, State};

impl Rect {
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The same pixels with y counted from the opposite edge, in a frame of this height.
    pub fn flipped(self, frame_height: u32) -> Self {
        Self { y: frame_height - self.y - self.height, ..self }
    }

    /// The pixels that are in `other` too. If there are none, it is empty, and still inside `other`.
    pub fn within(self, other: Self) -> Self {
        let cut = |start: u32, length: u32, low: u32, room: u32| {
            let inside = |at: u32| at.clamp(low, low.saturating_add(room));
            (inside(start), inside(start.saturating_add(length)) - inside(start))
        };
        let (x, width) = cut(self.x, self.width, other.x, other.width);
        let (y, height) = cut(self.y, self.height, other.y, other.height);
        Self { x, y, width, height }
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// The value of a uniform, a sampler, an image or a block.
#[derive(Clone, Debug)]
pub enum Input {
    Int(i32),
    Uint(u32),
    Float(f32),
    Int4([i32; 4]),
    /// The vector kinds hold one vector or an array of them.
    Vec2(Vec<[f32; 2]>),
    Vec3(Vec<[f32; 3]>),
    Vec4(Vec<[f32; 4]>),
    Mat4([f32; 16]),
    /// For a sampler or an image. Of a depth-stencil texture, the depth.
    Texture(Texture),
    /// The stencil of a depth-stencil texture. One pass cannot read both.
    Stencil(Texture),
    /// For a sampler, in place of the texture's own filters.
    Sampled(Texture, Sampler),
    Stored(Stored, Sampler),
    StoredImage(Stored, BoundImage),
    Buffer(Buffer),
    /// One value of any numeric type, or an array of them.
    Numbers(Numeric, Vec<f64>),
    Supplied(Supplied),
    /// A value for each [`Batch::set`]. Work that has no sets gets the first.
    ByBatch(Rc<[Input]>),
    /// Inputs whose names are known only as the program runs. Of two with one name, the first holds.
    Named(Rc<[(String, Input)]>),
}

/// The input that a pass gives this name.
pub(super) fn input_named<'a>(inputs: &'a [(&str, Input)], name: &str) -> Option<&'a Input> {
    inputs.iter().find_map(|(given, input)| match input {
        Input::Named(more) => more.iter().find(|(given, _)| given == name).map(|(_, input)| input),
        _ => (*given == name).then_some(input),
    })
}

macro_rules! input_from {
    ($($value:ident: $kind:ty => $input:expr,)*) => {
        $(impl From<$kind> for Input {
            fn from($value: $kind) -> Self {
                $input
            }
        })*
    };
}

input_from! {
    v: i32 => Input::Int(v),
    v: u32 => Input::Uint(v),
    v: bool => Input::Int(v.into()),
    v: f32 => Input::Float(v),
    v: Rect => Input::Int4([v.x, v.y, v.width, v.height].map(|n| n as i32)),
    v: glam::Vec2 => Input::Vec2(vec![v.into()]),
    v: glam::Vec3 => Input::Vec3(vec![v.into()]),
    v: glam::Vec4 => Input::Vec4(vec![v.into()]),
    v: glam::Mat4 => Input::Mat4(v.to_cols_array()),
    v: &Texture => Input::Texture(v.clone()),
    v: &Buffer => Input::Buffer(v.clone()),
}

#[derive(Clone, Debug, Default)]
pub struct Targets {
    /// By the shader's output location. An output with no texture is dropped.
    pub colors: Vec<Option<Texture>>,
    pub depth_stencil: Option<Texture>,
    /// Which layer, of layered textures.
    pub layer: u32,
    /// Positions for the samples, from the pixel's lower left. Needs `GL_ARB_sample_locations`.
    pub sample_locations: Option<Vec<[f32; 2]>>,
    /// Whether their first row is the picture's top one, as a window's is inside most drivers. That
    /// mirrors the sample pattern and the fill rule. The state is given as for upright targets, but
    /// `gl_FragCoord` and `dFdy` follow the rows.
    pub upside_down: bool,
}

impl Targets {
    pub fn new(colors: &[Option<&Texture>], depth_stencil: Option<&Texture>) -> Self {
        let colors = colors.iter().map(|color| color.cloned()).collect();
        Self { colors, depth_stencil: depth_stencil.cloned(), ..Self::default() }
    }

    pub fn color(texture: &Texture) -> Self {
        Self::new(&[Some(texture)], None)
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.colors.iter().flatten().chain(&self.depth_stencil)
    }
}

/// Something reset before a pass does its work. The scissor and the colour masks apply to
/// attachments.
#[derive(Clone, Debug)]
pub enum Clear {
    /// Every colour target: integer ones to zero, the others to this.
    Colors([f32; 4]),
    /// The target at one location, to the bits of the floats or integers that it holds.
    Color(u32, [u32; 4]),
    Depth(f32),
    Stencil {
        value: u8,
        write_mask: u8,
    },
    DepthStencil(f32, u8),
    Buffer(Buffer),
    /// Only this many bytes at the buffer's start.
    Counters(Buffer, usize),
    /// To the contents of another of the same size.
    Restore {
        buffer: Buffer,
        from: Buffer,
    },
    /// An integer image, to zero.
    Image(Texture),
    Supplied(Supplied, [f32; 4]),
}

/// GL's `DrawElementsIndirectCommand`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DrawCommand {
    pub indices: u32,
    pub instances: u32,
    pub first_index: u32,
    pub first_vertex: u32,
    pub first_instance: u32,
}

/// Commands that share their state, and so go in one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub commands: Range<u32>,
    pub primitive: Primitive,
    /// Which value of each [`Input::ByBatch`] it is drawn with.
    pub set: u32,
    pub cull: Cull,
    /// Replaces the pass's depth test.
    pub depth: Option<DepthTest>,
    /// Adds [`Self::RAISE`] to both arguments of the pass's polygon offset.
    pub raised: bool,
    pub after: Option<Pause>,
}

/// What a software driver is to do with the work before a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// Start it, so that it is rasterised while the batch's vertices are worked out.
    Flush,
    Finish,
}

impl Batch {
    pub const RAISE: f32 = -2.0;
}

#[derive(Clone, Debug)]
pub enum Work {
    /// Only the clears; the shader is not used.
    Nothing,
    /// One triangle over the whole target. It is clipped, so it may have a seam, but it touches
    /// each sample once.
    Fullscreen,
    /// Primitives from this range of vertices. With no array, the shader has only `gl_VertexID`.
    Arrays {
        primitive: Primitive,
        vertices: Option<VertexArray>,
        range: Range<u32>,
    },
    /// Indexed primitives, one `glMultiDrawElementsIndirect` a batch.
    Batches {
        vertices: VertexArray,
        commands: Buffer,
        batches: Vec<Batch>,
    },
    Dispatch([u32; 2]),
    /// The group counts are three words of the buffer, from this byte on.
    DispatchIndirect(Buffer, usize),
    /// One such dispatch for each set and byte, with no barrier between. A set is as a [`Batch`]'s.
    DispatchBySet(Buffer, Vec<(u32, usize)>),
    /// `glBlitFramebuffer` of this whole texture, colour or depth and stencil; the shader is not used.
    Resolve(Texture),
    /// The shader is not used.
    Blit(Blit),
    /// Copies textures into places of another, and may then make its mipmaps. No targets are used.
    Assemble {
        texture: Stored,
        parts: Vec<(Texture, Place)>,
        mipmaps: bool,
    },
}

/// `glBlitFramebuffer` from one texture to the pass's targets, in the rows as they are stored.
#[derive(Clone, Debug)]
pub struct Blit {
    pub source: Texture,
    /// x0, y0, x1 and y1.
    pub from: [i32; 4],
    pub to: [i32; 4],
    /// Whether depth, and whether stencil, is copied from a source that has it.
    pub depth: bool,
    pub stencil: bool,
    pub linear: bool,
}

impl Blit {
    /// All that the source holds, to a target of its size.
    pub fn whole(source: &Texture) -> Self {
        let [width, height] = source.desc().size.map(|n| n as i32);
        let all = [0, 0, width, height];
        Self {
            source: source.clone(),
            from: all,
            to: all,
            depth: true,
            stencil: true,
            linear: false,
        }
    }
}

/// Everything about one step of a frame. It inherits nothing, so it can be run again, alone or
/// changed, at any time.
#[derive(Clone, Debug)]
pub struct Pass {
    pub label: String,
    pub shader: Shader,
    pub inputs: Vec<(&'static str, Input)>,
    pub state: State,
    pub targets: Targets,
    pub clears: Vec<Clear>,
    pub work: Work,
}

impl Pass {
    pub fn new(label: impl Into<String>, shader: Shader, targets: Targets, work: Work) -> Self {
        let (inputs, clears, state) = Default::default();
        Self { label: label.into(), shader, inputs, state, targets, clears, work }
    }

    /// A pass that runs no shader.
    pub fn fixed(label: impl Into<String>, targets: Targets, work: Work) -> Self {
        Self::new(label, Shader { stages: vec![], defines: Default::default() }, targets, work)
    }

    /// Sets the uniform or block `name`, replacing any earlier value.
    pub fn input(mut self, name: &'static str, value: impl Into<Input>) -> Self {
        self.inputs.retain(|(given, _)| *given != name);
        self.inputs.push((name, value.into()));
        self
    }

    pub fn inputs(self, inputs: &[(&'static str, Input)]) -> Self {
        inputs.iter().fold(self, |pass, (name, value)| pass.input(name, value.clone()))
    }

    pub fn define(self, name: &'static str, value: impl ToString) -> Self {
        Self { shader: self.shader.define(name, value), ..self }
    }

    pub fn flag(self, name: &'static str) -> Self {
        self.flag_if(name, true)
    }

    pub fn flag_if(self, name: &'static str, on: bool) -> Self {
        Self { shader: self.shader.flag_if(name, on), ..self }
    }

    pub fn state(self, state: State) -> Self {
        Self { state, ..self }
    }

    pub fn clear(mut self, clear: Clear) -> Self {
        self.clears.push(clear);
        self
    }

    /// Whether one of its inputs is also attached. That needs `glTextureBarrier` after the last
    /// write, even if this pass writes nothing to it (OpenGL 4.5, 9.3.1). A pass with no targets
    /// leaves the last one's attached.
    pub fn may_read_a_target(&self) -> bool {
        let has_none = self.targets.textures().next().is_none();
        self.inputs.iter().any(|(_, input)| {
            matches!(input, Input::Texture(read) | Input::Stencil(read)
                if has_none || self.targets.textures().any(|target| target == read))
        })
    }
}

impl Work {
    pub fn draw_calls(&self) -> u32 {
        match self {
            Self::Fullscreen | Self::Arrays { .. } => 1,
            Self::Batches { batches, .. } => batches.len() as u32,
            _ => 0,
        }
    }
}
