//! A window with a context. It is single-sampled: multisampling happens off screen.

use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::config::{Api, ColorBufferType, Config, ConfigTemplateBuilder, GetGlConfig, GlConfig};
use glutin::context::{NotCurrentGlContext, PossiblyCurrentContext};
use glutin::display::{GetGlDisplay, GlDisplay};
use glutin::surface::{GlSurface, Surface, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow as _};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::advice::advised;
use super::context::{self, Gl, no_context};
use super::device::Gpu;
use super::error::{GpuError, Result};

/// Fields drop in order: the window outlives what draws to it.
pub struct GlWindow {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    pub window: Window,
}

impl GlWindow {
    /// Opens a window and makes its context current. Some X11 drivers give a surface through
    /// only one of EGL and GLX, so both are tried.
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<(Rc<Self>, Gpu)> {
        Self::open_with(events, attributes.clone(), ApiPreference::FallbackEgl).or_else(|error| {
            Self::open_with(events, attributes, ApiPreference::PreferEgl)
                .map_err(|_| advised(error))
        })
    }

    fn open_with(
        events: &ActiveEventLoop,
        attributes: WindowAttributes,
        preference: ApiPreference,
    ) -> Result<(Rc<Self>, Gpu)> {
        fn failed(error: impl std::fmt::Display) -> GpuError {
            no_context(format_args!("no OpenGL window could be opened ({error})"))
        }
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        let builder = DisplayBuilder::new()
            .with_preference(preference)
            .with_window_attributes(Some(attributes));
        // The picker has no way to say that there is no config but to unwind.
        let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            builder.build(events, template, |configs| {
                configs
                    .min_by_key(drawbacks)
                    .unwrap_or_else(|| std::panic::resume_unwind(Box::new(())))
            })
        }));
        let (window, config) =
            built.map_err(|_| failed("no framebuffer config"))?.map_err(failed)?;
        let window = window.ok_or_else(|| failed("no window"))?;
        let context =
            context::create(&config, Some(window.window_handle().map_err(failed)?.as_raw()))?;
        let surface = window.build_surface_attributes(Default::default()).map_err(failed)?;
        // SAFETY: the window is stored beside the surface, and dropped after it.
        let surface = unsafe { config.display().create_window_surface(&config, &surface) };
        let surface = surface.map_err(failed)?;
        let context = context.make_current(&surface).map_err(failed)?;
        // A driver without vertical sync is still usable.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        let this = Rc::new(Self { context, surface, window });
        let gpu = Gpu::new(Gl::load(&config.display(), this.clone())?)?;
        Ok((this, gpu))
    }

    pub(super) fn config(&self) -> Config {
        self.context.config()
    }

    /// Makes the surface as large as the window. Call it before drawing.
    pub fn fit_surface(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    pub fn swap(&self) -> Result<()> {
        self.window.pre_present_notify();
        self.surface
            .swap_buffers(&self.context)
            .map_err(|error| GpuError::Driver(error.to_string()))
    }
}

/// What speaks against a config, the worst first. On Windows one without acceleration belongs to
/// the system's own OpenGL 1.1. EGL lists the deepest colours first, but weston's pixman renderer
/// shows nothing of a 10-bit surface, and egui's colours have only 8.
fn drawbacks(config: &Config) -> impl Ord + use<> {
    let eight_bits = ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    (
        !config.hardware_accelerated(),
        config.color_buffer_type() != Some(eight_bits),
        config.num_samples(),
        config.alpha_size(),
        config.depth_size(),
    )
}
