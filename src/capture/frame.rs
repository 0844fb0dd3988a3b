//! What a `.frame` file describes: passes of steps over images.
//!
//! A `blob` is an index into the file's byte strings, each of which is stored once. So two equal
//! indices mean equal texels, which is how the replay knows that one pass read what another wrote.
//! Every other index is into a list of the [`Frame`].

use super::state::{Primitive, Rect, Sampler, State, Swizzle, TextureTarget};
use super::{Compare, record, variants};

record! {
    #[derive(Default)]
    pub struct Frame {
        /// The executable's name, without its folder.
        pub program: String,
        /// `GL_RENDERER`.
        pub driver: String,
        /// `GL_VERSION`.
        pub gl_version: String,
        pub images: Vec<Image>,
        pub textures: Vec<Texture>,
        pub shaders: Vec<Shader>,
        pub states: Vec<State>,
        pub passes: Vec<Pass>,
        /// The colour buffer that the program swapped, resolved, with `Stored` contents. For a
        /// program that never swaps, the last one that it drew into.
        pub presented: Option<Slice>,
        /// A sentence for each thing that the frame did but the file does not record, apart from
        /// draws' reasons.
        pub notes: Vec<String>,
    }

    /// The storage of a texture, a renderbuffer, or one of a window's buffers.
    pub struct Image {
        /// Its label, if it has one.
        pub name: String,
        /// `D2` or `Multisample` for a renderbuffer or a window.
        pub target: TextureTarget,
        /// A sized internal format of the core profile. Luminance and the like become swizzles.
        pub format: u32,
        /// The first level's width, height, and slices, layers or faces. A `D1Array` is one high.
        pub size: [u32; 3],
        pub levels: u32,
        /// 1 if it is not multisampled.
        pub samples: u32,
        /// As the program was told them, from the pixel's lower left; empty if that is not known.
        pub sample_positions: Vec<[f32; 2]>,
        /// Whether it belongs to the default framebuffer, which drivers rasterise upside down.
        pub is_window: bool,
        /// The `format` and `type` that describe its blobs' texels, which are not padded and start
        /// with the lowest row. Without them, the blobs are compressed blocks or a buffer's bytes.
        pub transfer: Option<[u32; 2]>,
    }

    /// One level of one layer of an image, at one moment.
    #[derive(Copy)]
    pub struct Slice {
        pub image: u32,
        pub level: u32,
        pub layer: u32,
        pub contents: Contents,
    }

    /// An image as a shader found it.
    pub struct Texture {
        pub image: u32,
        /// Every layer of each level in `levels`. Empty if the texture was incomplete.
        pub slices: Vec<Slice>,
        /// The first and the last level in use.
        pub levels: [u32; 2],
        /// Whether `glGenerateMipmap` made the lower levels, after the last pass that drew into it.
        pub generated_mipmaps: bool,
        pub swizzle: [Swizzle; 4],
        /// `GL_DEPTH_STENCIL_TEXTURE_MODE` is `GL_STENCIL_INDEX`.
        pub reads_stencil: bool,
    }

    /// A program's fragment stage, and what reaches it.
    pub struct Shader {
        /// Its label, if it has one.
        pub name: String,
        /// The text of each of its fragment shader objects; none if it only wrote depth.
        pub sources: Vec<String>,
        /// Whether they were compiled for OpenGL ES, which matters if they have no `#version`.
        pub es: bool,
        /// What each vertex holds after its `gl_Position`, in order, with no padding. Built-in
        /// outputs go by the vertex stage's names, and a block's members as `Block.member`.
        pub varyings: Vec<Varying>,
        /// Where the program bound its own outputs.
        pub outputs: Vec<Output>,
    }

    pub struct Varying {
        /// Without the `[0]` that ends an array's.
        pub name: String,
        /// Such as `GL_FLOAT_VEC3`.
        pub kind: u32,
        pub length: Option<u32>,
    }

    pub struct Output {
        pub name: String,
        pub location: u32,
        /// 1 for the second source of blending.
        pub index: u32,
    }

    /// Consecutive steps that write to one set of attachments.
    pub struct Pass {
        /// The framebuffer's label, if it has one.
        pub name: String,
        /// By draw buffer.
        pub colors: Vec<Option<Attachment>>,
        /// Depth, stencil or both.
        pub depth_stencil: Option<Attachment>,
        pub steps: Vec<Step>,
    }

    #[derive(Copy)]
    pub struct Attachment {
        pub before: Slice,
        /// The blob of what the pass left, resolved by the program's driver. Every colour has one.
        pub after: Option<u32>,
    }

    /// A draw call, as the primitives that left its last vertex stage.
    pub struct Draw {
        /// Such as `glDrawElements`.
        pub call: String,
        /// The debug groups that were open, joined by ` / `, or else its vertex array's label.
        pub name: String,
        pub carried: Carried,
        /// Why `carried` is not `Whole`; empty if it is.
        pub reason: String,
        /// Absent only if nothing is carried. With `Geometry`, only its varyings count.
        pub shader: Option<u32>,
        pub state: u32,
        /// `GL_ALPHA_TEST`.
        pub alpha_test: Option<AlphaTest>,
        pub primitive: Primitive,
        pub primitives: u32,
        /// How many primitives pass before `gl_PrimitiveID` restarts for the next instance; 0 if it
        /// never does.
        pub primitives_per_instance: u32,
        /// The blob of every corner of every primitive.
        pub vertices: u32,
        /// What its fragment stage reads.
        pub inputs: Vec<Input>,
    }

    #[derive(Copy)]
    pub struct AlphaTest {
        pub compare: Compare,
        pub reference: f32,
    }

    pub struct Input {
        /// As the driver lists it. An array of numbers is one input, without its `[0]`; an array of
        /// samplers or blocks is one for each element. Atomic counters go by
        /// `counters at binding N`.
        pub name: String,
        pub value: Value,
    }

    pub struct Numbers {
        /// Such as `GL_FLOAT_MAT4`.
        pub kind: u32,
        /// The bits of each component, by columns. A `bool` is 0 or 1, and a double takes two.
        pub words: Vec<u32>,
    }

    pub struct Sampled {
        pub texture: u32,
        pub sampler: Sampler,
    }

    /// The arguments of `glBindImageTexture`.
    #[derive(Copy)]
    pub struct BoundImage {
        pub texture: u32,
        pub level: u32,
        /// The one layer that is bound; `None` if all are.
        pub layer: Option<u32>,
        pub format: u32,
    }

    /// Each buffer is cleared only where its write mask and the scissor allow.
    pub struct Clear {
        /// By draw buffer.
        pub colors: Vec<Option<ClearColor>>,
        pub depth: Option<f32>,
        /// The value, and the write mask.
        pub stencil: Option<[u8; 2]>,
        pub scissor: Option<Rect>,
        /// `GL_FRAMEBUFFER_SRGB` was off.
        pub unencoded: bool,
    }

    #[derive(Copy)]
    pub struct ClearColor {
        /// The bits of floats or, for an integer target, of integers.
        pub words: [u32; 4],
        pub mask: [bool; 4],
    }

    /// `glBlitFramebuffer`, or a copy that comes to the same. The pass's attachments are its target.
    pub struct Blit {
        pub color: Option<Slice>,
        pub depth: Option<Slice>,
        pub stencil: Option<Slice>,
        /// x0, y0, x1 and y1.
        pub from: [i32; 4],
        pub to: [i32; 4],
        pub linear: bool,
        pub scissor: Option<Rect>,
        /// `GL_FRAMEBUFFER_SRGB` was off.
        pub unencoded: bool,
    }
}

variants! {
    #[derive(Copy)]
    pub enum Contents {
        /// They do not matter, as before a clear, or could not be read.
        Undefined,
        /// A blob. That of a multisampled image has a whole picture for each sample in turn, or
        /// just one, resolved.
        Stored(u32),
        /// As the last pass that drew into the slice left them.
        Continued,
    }

    pub enum Step {
        Draw(Draw),
        Clear(Clear),
        Blit(Blit),
    }

    #[derive(Copy)]
    pub enum Carried {
        Whole,
        /// Its primitives are recorded, but not all that is needed to shade them.
        Geometry,
        Nothing,
    }

    pub enum Value {
        Numbers(Numbers),
        Sampled(Sampled),
        Image(BoundImage),
        /// The blob of a uniform block.
        Block(u32),
        /// The blob of a storage block or of atomic counters, as it was before the draw.
        Storage(u32),
    }
}
