//! The only place that calls OpenGL, and so the only place with `unsafe`.
//!
//! Everything above describes its work as a [`Pass`] and hands it to [`Gpu::run`].
//!
//! Every GL call here leans on one invariant, which the safety comments call "the context is
//! current": a context is made current when it is created, [`Gl`] is not `Send`, a thread holds
//! one context at a time, and every GL object keeps its `Gl` alive.
#![allow(unsafe_code)]

mod advice;
mod allocated;
mod buffer;
mod caps;
mod context;
#[cfg(windows)]
mod discrete;
mod feedback;
mod functions;
mod headless;
mod listing;
mod pass;
mod program;
mod readback;
mod reflect;
mod run;
mod sampler;
mod second;
mod shader;
mod state;
mod stored;
mod supplied;
#[cfg(test)]
mod tests;
mod texture;
mod types;
mod window;

pub use buffer::{Attribute, AttributeKind, Buffer, Stream, VertexArray};
pub use caps::{Caps, Driver, Extension, Limits, SAMPLE_COUNTS};
pub use headless::{Device, devices, passed_over};
pub use listing::PassListing;
pub use pass::{Batch, Blit, Clear, DrawCommand, Input, Pass, Targets, Work};
pub use readback::Samples;
pub use reflect::{BufferBlock, Interface, Member, Variable};
pub use second::{SameGpu, exit_at_once, trim_heaps};
pub use shader::{Foreign, Shader, ShaderStage, Source};
pub use state::Cull;
pub use stored::{Place, Stored, StoredDesc};
pub use supplied::{Supplied, SuppliedDesc, TexelFormat};
pub use texture::{Filter, Format, Holds, Shape, Texture, TextureDesc};
pub use types::{Dimension, Numeric, Opaque, Scalar, Type};
pub use window::GlWindow;

pub use crate::capture::state::{
    Blend, DepthTest, Faces, Multisample, Primitive, Rasterizer, Rect, SampleCoverage, Sampler,
    State, StencilTest, TargetState, TexelFilter,
};
pub use crate::settings::{Compare, StencilOp};

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use context::Gl;
use glow::HasContext;

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// No display, no driver, or no OpenGL 4.5.
    #[error("{0}")]
    NoContext(String),
    #[error("the driver ran out of memory; lower the size or the sample count")]
    OutOfMemory,
    #[error("{shader} does not compile:\n{log}")]
    Compile { shader: String, log: String },
    #[error("a pass gives its shader's `{0}` nothing of the right kind")]
    Unbound(String),
    #[error("{0}")]
    Limit(String),
    #[error("OpenGL error: {0}")]
    Driver(String),
    /// The context is lost, with all that it held.
    #[error(
        "the GPU was reset. A driver does that when a draw takes too long, in this program or \
         another: try a smaller size, fewer samples or a simpler shader"
    )]
    Reset,
    /// See [`Gpu::cancelled_by`].
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T, E = GpuError> = std::result::Result<T, E>;

/// A current OpenGL 4.5 context, what it can do, and its caches.
pub struct Gpu {
    gl: Rc<Gl>,
    caps: Caps,
    programs: RefCell<HashMap<Shader, Rc<program::Program>>>,
    pool: RefCell<texture::Pool>,
    buffers: RefCell<Vec<Buffer>>,
    no_vertices: VertexArray,
    cancelled: Arc<AtomicBool>,
}

impl Gpu {
    fn new(gl: Rc<Gl>) -> Result<Self> {
        let gpu = Self {
            caps: Caps::read(&gl),
            no_vertices: VertexArray::new(&gl, &[], None)?,
            programs: RefCell::default(),
            pool: RefCell::default(),
            buffers: RefCell::default(),
            cancelled: Arc::default(),
            gl,
        };
        gpu.check()?;
        Ok(gpu)
    }

    /// Once `flag` is set, from any thread, every pass fails.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// For `egui_glow`, which makes its own calls.
    pub fn glow(&self) -> Arc<glow::Context> {
        self.gl.glow.clone()
    }

    /// Fails if the driver has reported an error, or undefined behaviour, since the last check.
    pub fn check(&self) -> Result<()> {
        self.gl.check()
    }

    /// If so, nothing more can be drawn with this context.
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

/// This thread's context. A test with no context fails.
#[cfg(test)]
pub fn for_test() -> Rc<Gpu> {
    use std::sync::{Mutex, MutexGuard, PoisonError};
    // Tests take turns: with contexts at work on two threads, Mesa 22's llvmpipe can crash.
    static TURN: Mutex<()> = Mutex::new(());
    thread_local! {
        // In this order, so that the context is gone before the turn is.
        static GPU: (Rc<Gpu>, MutexGuard<'static, ()>) = {
            let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
            (Rc::new(Gpu::headless(None).expect("tests need OpenGL 4.5")), turn)
        };
    }
    GPU.with(|(gpu, _)| gpu.clone())
}
