//! A second context on the GPU that a first one is on, for work on another thread.
//!
//! The two share no objects. Where EGL lists the GPU, the second is made on that device, so that
//! it shares no display with a window either: contexts of one display share llvmpipe's rasteriser,
//! which makes each wait for the other's draws, and in Mesa 22 can crash. Elsewhere, as on
//! Windows, it is made from the window's own config, which needs no second event loop.

use std::rc::Rc;
use std::sync::Arc;

use glutin::config::Config;
use glutin::display::GetGlDisplay;
use winit::raw_window_handle::RawWindowHandle;

use super::context::{self, Current, Gl, no_context};
use super::device::Gpu;
use super::error::{GpuError, Result};
use super::headless::devices;
use super::turns::{Turn, Turns};
use super::window::GlWindow;

/// What another thread needs to open a context. A window that it was taken from must stay open
/// for as long as that context.
#[derive(Clone)]
pub struct SameGpu {
    renderer: String,
    config: Option<Config>,
    /// For an old llvmpipe, which can crash with two contexts at work on one display.
    turns: Option<Arc<Turns>>,
    #[cfg(windows)]
    window: Option<winit::raw_window_handle::Win32WindowHandle>,
}

impl SameGpu {
    /// `window` is the one that `gpu` draws to, if it has one.
    pub fn new(gpu: &Gpu, window: Option<&GlWindow>) -> Self {
        let driver = &gpu.caps().driver;
        let is_fragile = driver.software && driver.mesa().is_some_and(|major| major < 26);
        Self {
            turns: is_fragile.then(Arc::default),
            renderer: driver.renderer.clone(),
            config: window.map(GlWindow::config),
            #[cfg(windows)]
            window: window.and_then(|open| {
                use winit::raw_window_handle::HasWindowHandle;
                match open.window.window_handle().ok()?.as_raw() {
                    RawWindowHandle::Win32(handle) => Some(handle),
                    _ => None,
                }
            }),
        }
    }

    /// Hold the turn during all work in a context that this, or a clone of it, has opened.
    pub fn take_turn(&self) -> Turn {
        Turn::take(self.turns.clone())
    }

    /// Makes a context, and makes it current on this thread, which must have none.
    pub fn open(&self) -> Result<Gpu> {
        match (self.device(), &self.config) {
            (Some(device), _) => Gpu::headless(Some(device)),
            (None, Some(config)) => self.open_with(config),
            (None, None) => Err(failed(format_args!("EGL does not list {}", self.renderer))),
        }
    }

    /// Its index among those that EGL lists.
    fn device(&self) -> Option<usize> {
        let devices = if cfg!(windows) { vec![] } else { devices().unwrap_or_default() };
        devices.iter().find(|device| device.name == self.renderer).map(|device| device.index)
    }

    /// Fails if a second context would have to take turns with the window's own, which takes none.
    pub fn check_apart_from_window(&self) -> Result<()> {
        match self.turns.is_some() && self.device().is_none() {
            true => Err(failed("it would share a display with the window")),
            false => Ok(()),
        }
    }

    #[cfg(not(windows))]
    fn open_with(&self, config: &Config) -> Result<Gpu> {
        use glutin::context::NotCurrentContext::{Egl, Glx};
        use glutin::context::PossiblyCurrentContext as Made;
        let made = match context::create(config, None::<RawWindowHandle>)? {
            Egl(context) => context.make_current_surfaceless().map(Made::Egl),
            Glx(context) => context.make_current_surfaceless().map(Made::Glx),
        };
        Gpu::new(Gl::load(&config.display(), Rc::new(Current(made.map_err(failed)?)))?)
    }

    /// Not every WGL driver can do without a surface, so the context is made current on the
    /// window's. It never draws there.
    #[cfg(windows)]
    fn open_with(&self, config: &Config) -> Result<Gpu> {
        use glutin::context::NotCurrentGlContext;
        use glutin::display::GlDisplay;
        use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
        let window = RawWindowHandle::Win32(self.window.ok_or_else(|| failed("no window"))?);
        let one = std::num::NonZeroU32::MIN;
        let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(window, one, one);
        // SAFETY: the window stays open for as long as the context, as `SameGpu` demands.
        let surface = unsafe { config.display().create_window_surface(config, &attributes) };
        let surface = surface.map_err(failed)?;
        let context = context::create(config, Some(window))?.make_current(&surface);
        Gpu::new(Gl::load(
            &config.display(),
            Rc::new((Current(context.map_err(failed)?), surface)),
        )?)
    }
}

fn failed(why: impl std::fmt::Display) -> GpuError {
    no_context(format_args!("no second context could be made ({why})"))
}
