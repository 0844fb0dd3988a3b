//! The event loop. It sleeps until there is input, or until egui asks for another frame.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Icon, Window, WindowAttributes, WindowId};

use super::action::Action;
use super::app::remember::{self, Opening};
use super::app::{self, App};
use super::easel::Easel;
use super::lab::Studio;
use super::loading::FirstScene;
use super::store::Store;
use super::theme;
use crate::files::FileError;
use crate::gpu::{GlWindow, Gpu, GpuError, SameGpu, Thrift, exit_at_once};
use crate::render::{LoadedScene, RenderError, Renderer};
use crate::scene::builtin;
use crate::settings::Settings;

const SIZE: LogicalSize<f64> = LogicalSize::new(1500.0, 860.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(900.0, 540.0);

/// What the window opens with.
pub struct Start {
    pub settings: Settings,
    /// The scene that the settings name.
    pub scene: FirstScene,
    /// A count that was typed is an error if the driver lacks it; a saved one becomes the nearest.
    pub samples_typed: bool,
    /// The keys that the command line set.
    pub given: Vec<crate::settings::Key>,
    pub opening: Opening,
    pub files: app::locate::GivenFiles,
}

impl Start {
    fn light() -> Self {
        let settings = Settings { scene: "triangles".into(), ..Settings::default() };
        let scene = FirstScene::Read(built_in(&settings));
        Self {
            settings,
            scene,
            samples_typed: false,
            given: vec![],
            opening: Opening::AsGiven,
            files: Default::default(),
        }
    }
}

fn built_in(settings: &Settings) -> LoadedScene {
    builtin::build(&settings.scene).expect("it is built in").into()
}

/// Opens the window, and returns when it is closed.
pub fn run(start: Start) -> Result<(), RenderError> {
    Thrift::Lean.adopt();
    let events = EventLoop::with_user_event().build().map_err(|_| no_display())?;
    let mut handler = Handler {
        start: Some(start),
        proxy: events.create_proxy(),
        open: None,
        reset: None,
        outcome: Ok(()),
    };
    let ended = events.run_app(&mut handler);
    handler.outcome?;
    Ok(ended.map_err(|error| GpuError::NoContext(format!("the display was lost ({error})")))?)
}

fn no_display() -> GpuError {
    let setting = |name| match std::env::var(name) {
        Ok(value) => format!("{name} is `{value}`"),
        Err(_) => format!("{name} is not set"),
    };
    GpuError::NoContext(format!(
        "no display could be opened ({}, {}). The window needs X11 or Wayland, and their client \
         libraries; `samplescope render --out picture.png` needs no display.",
        setting("DISPLAY"),
        setting("WAYLAND_DISPLAY"),
    ))
}

/// A request for a frame, from any thread.
struct Wake {
    at: Instant,
    /// The egui pass that it was made in. An older request is ignored: later passes make their own.
    pass: u64,
}

struct Handler {
    start: Option<Start>,
    proxy: EventLoopProxy<Wake>,
    open: Option<Open>,
    /// Where the user's view went at the last GPU reset.
    reset: Option<Result<PathBuf, FileError>>,
    outcome: Result<(), RenderError>,
}

/// Fields drop in order: the window outlives all that uses it.
struct Open {
    app: App,
    painter: egui_glow::Painter,
    input: egui_winit::State,
    next_frame: Option<Instant>,
    title: String,
    gpu: Rc<Gpu>,
    window: Rc<GlWindow>,
}

impl Handler {
    fn stop(&mut self, events: &ActiveEventLoop, error: RenderError) {
        self.outcome = Err(error);
        events.exit();
    }

    /// After a GPU reset, opens a new window, with a new context, on a view that is light to draw.
    fn start_again(&mut self, events: &ActiveEventLoop) {
        let Some(mut lost) = self.open.take() else { return };
        // If the light view after an earlier reset never got on screen, another would fare no better.
        let hopeless = self.reset.is_some() && lost.title.is_empty();
        if !hopeless {
            self.reset = Some(remember::rescue(&lost.app));
        }
        lost.gpu.await_end_of_reset();
        lost.painter.destroy();
        drop(lost);

        let (news, path) = match &self.reset {
            Some(Ok(path)) => (format!("Your view is kept in {}", path.display()), Some(path)),
            Some(Err(error)) => (format!("Your view could not be kept: {error}"), None),
            None => return,
        };
        let news = format!("{}. {news}", GpuError::Reset);
        let opened = match hopeless {
            true => Err(GpuError::Reset.into()),
            false => Open::new(events, Start::light(), self.proxy.clone()),
        };
        match (opened, path) {
            (Ok(open), Some(path)) => {
                let again = Action::Open(path.clone());
                self.open.insert(open).app.notices.offer(news, "Open it again", again);
            }
            (Ok(open), None) => self.open.insert(open).app.notices.fail(news),
            (Err(error), _) => {
                let why = format!("{news}\nThe window could not start again: {error}");
                self.stop(events, GpuError::NoContext(why).into());
            }
        }
    }
}

impl ApplicationHandler<Wake> for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.start.take().map(|start| Open::new(events, start, self.proxy.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.stop(events, error),
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|open| open.window.window.id() == id) else {
            return;
        };
        match event {
            WindowEvent::CloseRequested if open.app.export.saving.is_busy() => {
                open.app.actions.push(Action::Quit);
                open.window.window.request_redraw();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if events.exiting() => {}
            WindowEvent::RedrawRequested => match open.draw() {
                Ok(()) if open.app.quit => events.exit(),
                Ok(()) => {
                    if let Some(why) = open.app.lab.unopened.take() {
                        // The view that the last run left stays on disk.
                        open.app.keeper.store = None;
                        self.stop(events, RenderError::Refused(why));
                    }
                }
                Err(_) if open.was_reset() => self.start_again(events),
                Err(error) => self.stop(events, error.into()),
            },
            event => {
                if open.input.on_window_event(&open.window.window, &event).repaint {
                    open.window.window.request_redraw();
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        let Some(open) = &mut self.open else { return };
        if open.input.egui_ctx().cumulative_pass_nr() <= wake.pass + 1 {
            open.next_frame = Some(open.next_frame.map_or(wake.at, |next| next.min(wake.at)));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        if open.next_frame.take_if(|next| *next <= Instant::now()).is_some() {
            open.window.window.request_redraw();
        }
        events.set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The context and the clipboard must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut open) = self.open.take() {
            remember::close(&mut open.app);
            open.app.launcher.end();
            // Work cannot be stopped within a pass, and one pass can take minutes.
            if (open.app.lab.jobs.busy() || open.app.lab.easel.is_busy()) && self.outcome.is_ok() {
                exit_at_once(0);
            }
            open.painter.destroy();
        }
    }
}

impl Open {
    fn new(
        events: &ActiveEventLoop,
        start: Start,
        proxy: EventLoopProxy<Wake>,
    ) -> Result<Self, RenderError> {
        let store = Store::of_user();
        let read = store.as_ref().map_or_else(|| Ok(Default::default()), Store::read);
        let left = read.as_ref().ok().filter(|_| start.opening != Opening::Afresh);
        let attributes = named_for_the_desktop(Window::default_attributes())
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(first_size(events, left.and_then(|left| left.window_size)))
            .with_maximized(left.is_some_and(|left| left.maximized))
            .with_min_inner_size(LEAST_SIZE);
        let (window, gpu) = GlWindow::open(events, attributes)?;
        let gpu = Rc::new(gpu);
        let same = SameGpu::new(&gpu, Some(&window));
        let (scene, coming) = match start.scene {
            FirstScene::Read(scene) => (scene, None),
            FirstScene::Coming(loading) => (built_in(&Settings::default()), Some(*loading)),
        };
        let easel = match Easel::apart(same.clone(), scene.clone()) {
            Err(RenderError::Gpu(GpuError::NoContext(_))) => {
                Easel::here(Rc::new(Renderer::of(gpu.clone(), &scene)?))
            }
            other => other?,
        };
        let studio = Studio { easel, gpu: same, caps: gpu.caps().clone(), scene };
        let mut app = App::new(studio, start.settings, start.samples_typed, crate::ui::screenshot)?;
        app.readouts.given = Some((app.lab.settings.view, start.given));
        let painter = egui_glow::Painter::new(gpu.glow(), "", None, false)
            .map_err(|error| GpuError::Driver(error.to_string()))?;

        let ctx = egui::Context::default();
        theme::apply(&ctx);
        ctx.set_request_repaint_callback(move |request| {
            if let Some(at) = Instant::now().checked_add(request.delay) {
                // This fails only once the window has closed.
                let _ = proxy.send_event(Wake { at, pass: request.current_cumulative_pass_nr });
            }
        });
        app::locate::start(&mut app, start.files);
        remember::resume(&mut app, &ctx, store, read, start.opening);
        if let Some(loading) = coming {
            app.lab.await_first(loading);
        }
        let (scale, side) = (window.window.scale_factor() as f32, painter.max_texture_side());
        let input =
            egui_winit::State::new(ctx, ViewportId::ROOT, events, Some(scale), None, Some(side));
        let next_frame = Some(Instant::now());
        Ok(Self { app, painter, input, next_frame, title: String::new(), gpu, window })
    }

    fn was_reset(&self) -> bool {
        self.gpu.was_reset() || self.app.lab.easel.was_reset()
    }

    fn draw(&mut self) -> Result<(), GpuError> {
        self.next_frame = None;
        let window = &self.window.window;
        let size: [u32; 2] = window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        self.window.fit_surface();
        let state = &mut self.app.keeper.state;
        let logical = window.inner_size().to_logical::<f64>(window.scale_factor()).into();
        // Asking is a round trip to the display, so only when the size is not the one that is known.
        state.maximized = state.window_size != Some(logical) && window.is_maximized();
        if !state.maximized {
            state.window_size = Some(logical);
        }
        let ctx = self.input.egui_ctx().clone();
        let mut output =
            ctx.run_ui(self.input.take_egui_input(window), |ui| app::show(&mut self.app, ui));
        self.input.handle_platform_output(window, output.platform_output);
        // The painter would panic at the first texture that a lost context refuses it.
        if self.was_reset() {
            output.textures_delta.clear();
            return Err(GpuError::Reset);
        }

        let scale = output.pixels_per_point;
        let meshes = ctx.tessellate(output.shapes, scale);
        let cleared = self.gpu.begin_ui(None, theme::PANEL.to_normalized_gamma_f32());
        self.painter.paint_and_update_textures(size, scale, &meshes, &mut output.textures_delta);
        cleared?;
        self.window.swap()?;

        // Set after the swap, so that a title with a view in it means that the view is on screen.
        let title = self.app.title();
        if title != self.title && self.app.lab.is_proven() {
            window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}

/// Wayland takes no icon from a window: it finds the desktop entry by the application's name.
fn named_for_the_desktop(attributes: WindowAttributes) -> WindowAttributes {
    #[cfg(not(windows))]
    let attributes = {
        use winit::platform::wayland::WindowAttributesExtWayland;
        attributes.with_name("samplescope", "samplescope")
    };
    let icon = image::load_from_memory(include_bytes!("../../assets/desktop/samplescope.png"));
    let icon = icon.expect("it is a PNG").into_rgba8();
    let icon = Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok();
    attributes.with_title("samplescope").with_window_icon(icon)
}

/// The size that it was left at, or the usual one, but no more than most of the screen.
fn first_size(events: &ActiveEventLoop, left_at: Option<[f64; 2]>) -> LogicalSize<f64> {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let (wanted, share) = left_at.map_or((SIZE, [0.95, 0.9]), |size| (size.into(), [1.0; 2]));
    let most = screen.map_or(SIZE, |s| LogicalSize::new(s.width * share[0], s.height * share[1]));
    // Wayland ends a client whose buffer is odd at scale 2, as a first one made at scale 1 can be.
    let even = |side: f64| (side / 2.0).round() * 2.0;
    LogicalSize::new(
        even(wanted.width.min(most.width).max(LEAST_SIZE.width)),
        even(wanted.height.min(most.height).max(LEAST_SIZE.height)),
    )
}
