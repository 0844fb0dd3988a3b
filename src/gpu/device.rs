//! The context, as everything outside this folder knows it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytemuck::Pod;
use glow::HasContext;

use super::buffer::{Buffer, Stream, VertexArray};
use super::caps::Caps;
use super::context::Gl;
use super::error::Result;
use super::program::Program;
use super::shader::Shader;
use super::texture::{Texture, TextureDesc};

type Hook = dyn Fn(&Gpu) -> Result<()>;

/// A current OpenGL 4.5 context, what it can do, and its caches.
pub struct Gpu {
    pub(super) gl: Rc<Gl>,
    pub(super) caps: Caps,
    pub(super) programs: RefCell<HashMap<Shader, Rc<Program>>>,
    /// Render targets, each with the number of frames since it was last in use.
    pub(super) pool: RefCell<Vec<(Texture, u32)>>,
    pub(super) buffers: RefCell<Vec<Buffer>>,
    pub(super) no_vertices: VertexArray,
    pub(super) holds_barriers: Cell<bool>,
    pub(super) before_pass: Box<Hook>,
}

impl Gpu {
    pub(super) fn new(gl: Rc<Gl>) -> Result<Self> {
        let gpu = Self {
            caps: Caps::read(&gl),
            no_vertices: VertexArray::new(&gl, &[], None)?,
            programs: RefCell::default(),
            pool: RefCell::default(),
            buffers: RefCell::default(),
            holds_barriers: Cell::new(false),
            before_pass: Box::new(|_| Ok(())),
            gl,
        };
        gpu.check()?;
        Ok(gpu)
    }

    /// Calls `hook` before each pass. An error from the hook fails the pass.
    pub fn before_each_pass(self, hook: impl Fn(&Self) -> Result<()> + 'static) -> Self {
        Self { before_pass: Box::new(hook), ..self }
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// For `egui_glow`, which makes its own calls.
    pub fn glow(&self) -> Arc<glow::Context> {
        self.gl.glow.clone()
    }

    /// A buffer that holds `data`.
    pub fn buffer<T: Pod>(&self, data: &[T]) -> Result<Buffer> {
        match data {
            // GL refuses an empty store.
            [] => {
                Buffer::allocate(&self.gl, size_of::<T>(), Some(bytemuck::bytes_of(&T::zeroed())))
            }
            _ => Buffer::allocate(&self.gl, size_of_val(data), Some(bytemuck::cast_slice(data))),
        }
    }

    /// A buffer for shaders to fill, with undefined contents.
    pub fn storage(&self, bytes: usize) -> Result<Buffer> {
        Buffer::allocate(&self.gl, bytes.max(1).next_multiple_of(4), None)
    }

    /// Attributes take locations from 0, in the order given.
    pub fn vertex_array(
        &self,
        streams: &[Stream],
        indices: Option<&Buffer>,
    ) -> Result<VertexArray> {
        VertexArray::new(&self.gl, streams, indices)
    }

    /// A texture of its own, with undefined contents.
    pub fn texture(&self, desc: TextureDesc) -> Result<Texture> {
        Texture::allocate(&self.gl, desc)
    }

    /// Only for a driver that has anisotropic filtering.
    pub fn most_anisotropy(&self) -> u32 {
        // SAFETY: the context is current, and the name has one value.
        unsafe { self.gl.get_parameter_f32(glow::MAX_TEXTURE_MAX_ANISOTROPY) as u32 }
    }

    /// Fails if the driver has reported an error, or undefined behaviour, since the last check.
    pub fn check(&self) -> Result<()> {
        self.gl.check()
    }

    /// Whether the GPU was reset, after which this context can draw nothing more.
    pub fn was_reset(&self) -> bool {
        self.gl.was_reset()
    }

    /// A new context should not be made before a reset is over. Some drivers never say that it is.
    pub fn await_end_of_reset(&self) {
        let began = Instant::now();
        while self.gl.is_resetting() && began.elapsed() < Duration::from_secs(3) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits until all work so far is done.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl.finish() }
    }

    /// How many textures, buffers, programs, framebuffers and vertex arrays exist, as the driver
    /// itself tells.
    #[cfg(test)]
    pub fn live_objects(&self) -> usize {
        self.gl.live_objects()
    }
}
