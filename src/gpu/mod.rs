//! The only place that calls OpenGL, and so the only place with `unsafe`.
//!
//! Everything above describes its work as a [`Pass`] and hands it to [`Gpu::run`].
//!
//! Every GL call here leans on one invariant, which the safety comments call "the context is
//! current": a context is made current when it is created, `Gl` is not `Send`, a thread holds
//! one context at a time, and every GL object keeps its `Gl` alive.
#![allow(unsafe_code)]

mod advice;
mod allocated;
mod buffer;
mod cache;
mod caps;
mod context;
mod device;
#[cfg(windows)]
mod discrete;
mod error;
mod feedback;
mod framebuffer;
mod functions;
mod headless;
mod listing;
mod pass;
mod process;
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
mod turns;
mod types;
mod upload;
mod window;

pub use buffer::{Attribute, AttributeKind, Buffer, Stream, VertexArray};
pub use caps::{Caps, Driver, Extension, Limits, SAMPLE_COUNTS};
pub use device::Gpu;
pub use error::{GpuError, Result};
pub use headless::{Device, devices, passed_over};
pub use listing::PassListing;
pub use pass::{Batch, Blit, Clear, DrawCommand, Input, Pass, Pause, Targets, Work};
pub use process::{Thrift, exit_at_once, explain_crashes, trim_heaps};
pub use readback::Samples;
pub use reflect::{BufferBlock, Interface, Member, Variable};
pub use second::SameGpu;
pub use shader::{Foreign, Shader, ShaderStage, Source};
pub use state::Cull;
pub use stored::{Place, Stored, StoredDesc};
pub use supplied::{SuppliedDesc, TexelFormat};
pub use texture::{Filter, Format, Holds, Shape, Texture, TextureDesc};
pub use types::{Dimension, Numeric, Opaque, Scalar, Type};
pub use window::GlWindow;

pub use crate::capture::state::{
    Blend, DepthTest, Faces, Multisample, Primitive, Rasterizer, Rect, SampleCoverage, Sampler,
    State, StencilTest, TargetState, TexelFilter,
};
pub use crate::settings::{Compare, StencilOp};

/// This thread's context. A test with no context fails.
#[cfg(test)]
pub fn for_test() -> std::rc::Rc<Gpu> {
    use std::rc::Rc;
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
