//! A current context: its functions, and the errors that the driver has reported.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use glow::HasContext;
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext,
    PossiblyCurrentGlContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay, GlDisplay};
use winit::raw_window_handle::RawWindowHandle;

use super::error::{GpuError, Result};
use super::functions::Functions;
use crate::capture::state::{Sampler, State};

/// What one attachment point of a cached framebuffer holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attachment {
    pub point: u32,
    pub texture: glow::Texture,
    pub layer: Option<u32>,
}

pub struct Gl {
    pub glow: Arc<glow::Context>,
    pub extra: Functions,
    /// Framebuffers by the textures attached to them.
    pub framebuffers: RefCell<HashMap<Vec<Attachment>, glow::Framebuffer>>,
    pub samplers: RefCell<Vec<(Sampler, glow::Sampler)>>,
    /// The state that GL is known to have. Code that changes any of it outside `State::apply` must
    /// clear this.
    pub applied: RefCell<Option<State>>,
    errors: Arc<Mutex<Vec<String>>>,
    tolerates_undefined: Arc<AtomicBool>,
    /// Whether a reset has been seen. The driver reports one only while it lasts, but the context stays lost.
    reset: Cell<bool>,
    /// The native context and whatever it needs. Declared last, to be dropped last.
    _native: Rc<dyn Any>,
}

impl std::ops::Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.glow
    }
}

pub fn no_context(found: impl std::fmt::Display) -> GpuError {
    GpuError::NoContext(found.to_string())
}

/// A core context of version 4.5 that tells of a GPU reset, or one that does not. Failing both,
/// the driver's best, so that [`Gl::load`] can say what was found.
pub fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext> {
    let attempt = |major, minor, robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))))
            .with_profile(GlProfile::Core)
            .with_robustness(robustness)
            .with_debug(cfg!(debug_assertions))
            .build(window);
        // SAFETY: the caller keeps the window, if there is one, for as long as the context.
        unsafe { config.display().create_context(config, &attributes) }
    };
    attempt(4, 5, Robustness::RobustLoseContextOnReset)
        .or_else(|_| attempt(4, 5, Robustness::NotRobust))
        .or_else(|_| attempt(3, 2, Robustness::NotRobust))
        .map_err(|error| no_context(format_args!("the driver gives no core context ({error})")))
}

impl Gl {
    /// `native` holds the context, which must be current.
    pub fn load(display: &Display, native: Rc<dyn Any>) -> Result<Rc<Self>> {
        let find = |name: &std::ffi::CStr| display.get_proc_address(name);
        // SAFETY: the context is current, and the addresses come from its display.
        let mut glow = unsafe { glow::Context::from_loader_function_cstr(find) };
        let version = glow.version();
        if (version.major, version.minor) < (4, 5) {
            // SAFETY: the context is current.
            let renderer = unsafe { glow.get_parameter_string(glow::RENDERER) };
            let (major, minor) = (version.major, version.minor);
            return Err(no_context(format_args!("{renderer} has only OpenGL {major}.{minor}")));
        }
        let errors = Arc::<Mutex<Vec<String>>>::default();
        let tolerates_undefined = Arc::<AtomicBool>::default();
        let (sink, tolerant) = (errors.clone(), tolerates_undefined.clone());
        // SAFETY: the context is current, and glow keeps the callback for as long as it lives.
        unsafe {
            glow.enable(glow::DEBUG_OUTPUT);
            // Otherwise the callback could run on a driver's thread after it has been dropped.
            glow.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            glow.debug_message_callback(move |source, kind, _, _, message| {
                // A compiler's complaints are returned with the program instead.
                let serious = kind == glow::DEBUG_TYPE_ERROR && source == glow::DEBUG_SOURCE_API
                    || kind == glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR
                        && !tolerant.load(Ordering::Relaxed);
                if serious {
                    sink.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
                }
            });
        }
        Ok(Rc::new(Self {
            extra: Functions::load(&find)?,
            glow: Arc::new(glow),
            framebuffers: RefCell::default(),
            samplers: RefCell::default(),
            applied: RefCell::default(),
            errors,
            tolerates_undefined,
            reset: Cell::new(false),
            _native: native,
        }))
    }

    /// Whether later warnings of undefined behaviour are let pass.
    pub fn tolerate_undefined(&self, tolerant: bool) {
        self.tolerates_undefined.store(tolerant, Ordering::Relaxed);
    }

    pub fn was_reset(&self) -> bool {
        self.reset.set(self.reset.get() || self.is_resetting());
        self.reset.get()
    }

    pub fn is_resetting(&self) -> bool {
        // SAFETY: the context is current, and this call works even on a lost one.
        unsafe { (self.extra.reset_status)() != glow::NO_ERROR }
    }

    /// Replaces `error` with `GpuError::Reset` if the GPU was reset, since anything may fail after that.
    pub fn blame(&self, error: GpuError) -> GpuError {
        if self.was_reset() { GpuError::Reset } else { error }
    }

    /// The error for a GL object that the driver would not create.
    pub fn refusal(&self, why: String) -> GpuError {
        self.blame(GpuError::Driver(why))
    }

    pub fn check(&self) -> Result<()> {
        // SAFETY: the context is current.
        let next = || Some(unsafe { self.get_error() }).filter(|&code| code != glow::NO_ERROR);
        // A lost context reports an error for ever.
        let codes: Vec<u32> = std::iter::from_fn(next).take(8).collect();
        let messages =
            std::mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner));
        self.reset.set(self.reset.get() || codes.contains(&glow::CONTEXT_LOST));
        match (messages.into_iter().next(), codes.first()) {
            _ if self.was_reset() => Err(GpuError::Reset),
            _ if codes.contains(&glow::OUT_OF_MEMORY) => Err(GpuError::OutOfMemory),
            (Some(message), _) => Err(GpuError::Driver(message)),
            (None, Some(code)) => Err(GpuError::Driver(format!("code {code:#06x}"))),
            (None, None) => Ok(()),
        }
    }

    #[cfg(test)]
    pub fn live_objects(&self) -> usize {
        const HIGHEST_NAME: u32 = 100_000;
        let names = (1..HIGHEST_NAME).filter_map(std::num::NonZeroU32::new);
        // SAFETY: the context is current, and any name may be asked about.
        let kinds = names.flat_map(|name| unsafe {
            [
                self.is_texture(glow::NativeTexture(name)),
                self.is_buffer(glow::NativeBuffer(name)),
                self.is_program(glow::NativeProgram(name)),
                self.is_shader(glow::NativeShader(name)),
                self.is_framebuffer(glow::NativeFramebuffer(name)),
                (self.extra.is_vertex_array)(name.get()) != 0,
            ]
        });
        kinds.filter(|&live| live).count()
    }
}

/// A context that is let go of before it is destroyed. One that is destroyed while it is current
/// keeps all of its memory, even after its thread has ended.
pub struct Current(pub PossiblyCurrentContext);

impl Drop for Current {
    fn drop(&mut self) {
        // If this fails, there is nothing else to try.
        let _ = self.0.make_not_current_in_place();
    }
}
