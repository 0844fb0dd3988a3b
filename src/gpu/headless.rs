//! Contexts without a visible window: surfaceless EGL, or a hidden window on Windows.

use super::advice::advised;
use super::device::Gpu;
use super::error::{GpuError, Result};

/// A GPU, or a software driver, that a headless context can be made on.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Device {
    /// What [`Gpu::headless`] takes.
    pub index: usize,
    pub name: String,
    /// Why it cannot be used, if it cannot.
    pub problem: Option<String>,
}

/// Tries each device in turn.
pub fn devices() -> Result<Vec<Device>> {
    let describe = |index| match platform::open(index) {
        Ok(gpu) => Device { index, name: gpu.caps().driver.renderer.clone(), problem: None },
        Err(error) => Device { index, name: "unusable".into(), problem: Some(error.to_string()) },
    };
    aside(move || Ok((0..platform::count().map_err(advised)?).map(describe).collect()))
}

/// Why the machine's GPUs were not used, if it has any. Call it when the default is a software driver.
pub fn passed_over() -> Option<String> {
    let reason = |(index, name): (usize, String)| match platform::open(index) {
        Err(error) => Some(format!("GPU {index} is passed over: {error}")),
        // Mesa itself falls back, on a GPU that it has no driver for.
        Ok(gpu) if gpu.caps().driver.software => {
            Some(format!("GPU {index} ({name}) has no OpenGL driver of its own"))
        }
        Ok(_) => None,
    };
    let reasons: Vec<_> =
        aside(move || platform::hardware().into_iter().filter_map(reason).collect());
    let outcome = "So this runs on the CPU, with a software driver that has OpenGL 4.5";
    (!reasons.is_empty()).then(|| format!("{}. {outcome}", reasons.join(". ")))
}

/// Runs `work` on a thread of its own, so that the caller's context stays current.
fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    std::thread::spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Gpu {
    /// A context on the given device or, by default, on the first that has OpenGL 4.5.
    pub fn headless(device: Option<usize>) -> Result<Self> {
        let count = platform::count().map_err(advised)?;
        let opened = match device {
            Some(index) if index < count => platform::open(index),
            Some(index) => Err(GpuError::Limit(format!(
                "there is no GPU {index}: this machine has {count}, numbered from 0"
            ))),
            None => (1..count).fold(platform::open(0), |best, index| {
                best.or_else(|first_error| platform::open(index).map_err(|_| first_error))
            }),
        };
        opened.map_err(advised)
    }
}

#[cfg(not(windows))]
mod platform {
    use std::rc::Rc;

    use glutin::api::egl;
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::NotCurrentContext;
    use glutin::display::{Display, GlDisplay};

    use crate::gpu::context::{self, Gl, no_context};
    use crate::gpu::device::Gpu;
    use crate::gpu::error::Result;

    /// Hardware first.
    fn list() -> Result<Vec<egl::device::Device>> {
        let found = egl::device::Device::query_devices()
            .map_err(|error| no_context(format_args!("EGL lists no device ({error})")))?;
        let mut devices: Vec<_> = found.collect();
        devices.sort_by_key(is_software);
        Ok(devices)
    }

    fn is_software(device: &egl::device::Device) -> bool {
        device.extensions().contains("EGL_MESA_device_software")
    }

    /// Each real GPU's number, and what the system calls it.
    pub fn hardware() -> Vec<(usize, String)> {
        let name = |device: egl::device::Device| {
            let node = device.drm_render_device_node_path().or(device.drm_device_node_path());
            node.map_or("unnamed".into(), |path| path.display().to_string())
        };
        let devices = list().unwrap_or_default().into_iter();
        devices.take_while(|device| !is_software(device)).map(name).enumerate().collect()
    }

    pub fn count() -> Result<usize> {
        list().map(|devices| devices.len())
    }

    pub fn open(index: usize) -> Result<Gpu> {
        let failed = |error| no_context(format_args!("EGL device {index} is unusable ({error})"));
        let devices = list()?;
        let device = devices.get(index).ok_or_else(|| no_context("EGL lists no device"))?;
        // SAFETY: no native display is passed, so none can dangle.
        let display = unsafe { egl::display::Display::with_device(device, None) };
        let display = Display::Egl(display.map_err(failed)?);
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }.map_err(failed)?.next();
        let config = config.ok_or_else(|| no_context("EGL offers no desktop OpenGL"))?;
        let NotCurrentContext::Egl(context) = context::create(&config, None)? else {
            unreachable!("an EGL config gives an EGL context")
        };
        let context = context.make_current_surfaceless().map_err(failed)?;
        let context = context::Current(glutin::context::PossiblyCurrentContext::Egl(context));
        Gpu::new(Gl::load(&display, Rc::new(context))?)
    }
}

#[cfg(windows)]
mod platform {
    use std::time::Duration;

    use winit::application::ApplicationHandler;
    use winit::event::WindowEvent;
    use winit::event_loop::{ActiveEventLoop, EventLoop};
    use winit::platform::pump_events::EventLoopExtPumpEvents;
    use winit::platform::windows::EventLoopBuilderExtWindows;
    use winit::window::{Window, WindowId};

    use crate::gpu::context::no_context;
    use crate::gpu::device::Gpu;
    use crate::gpu::error::Result;
    use crate::gpu::window::GlWindow;

    /// WGL cannot choose: Windows picks the GPU, by the program's graphics setting.
    pub fn count() -> Result<usize> {
        Ok(1)
    }

    /// WGL lists no GPU but the one that it gives.
    pub fn hardware() -> Vec<(usize, String)> {
        vec![]
    }

    struct Opener(Option<Result<Gpu>>);

    impl ApplicationHandler for Opener {
        fn resumed(&mut self, events: &ActiveEventLoop) {
            let hidden = Window::default_attributes().with_title("samplescope").with_visible(false);
            self.0 = Some(GlWindow::open(events, hidden).map(|(_, gpu)| gpu));
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }

    /// Works once in a process, since winit makes only one event loop.
    pub fn open(_index: usize) -> Result<Gpu> {
        let mut events = EventLoop::builder().with_any_thread(true).build().map_err(no_context)?;
        let mut opener = Opener(None);
        events.pump_app_events(Some(Duration::ZERO), &mut opener);
        // The hidden window needs its loop for as long as the process runs.
        std::mem::forget(events);
        opener.0.unwrap_or_else(|| Err(no_context("no hidden window could be opened")))
    }
}
