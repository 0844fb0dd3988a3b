//! A real window under an Xvfb of its own, driven by xdotool. Every step waits for its effect.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Run, Sandbox};

const PATIENCE: Duration = Duration::from_secs(180);

/// A process that ends with the test, even a failed one.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Display {
    pub name: String,
    _server: Owned,
}

impl Display {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1400x800x24".split(' '))
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Owned)
            .expect("this test needs Xvfb");
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { name: format!(":{}", number.trim()), _server: server }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        Run::of(command.args(arguments.split(' ')).env("DISPLAY", &self.name)).stdout.trim().into()
    }
}

/// Fields drop in order: the program, then its display.
struct Window {
    program: Owned,
    display: Display,
    sandbox: Sandbox,
    id: String,
    saved: u32,
}

impl Window {
    fn open(sandbox: Sandbox, arguments: &str) -> Self {
        let display = Display::start();
        let mut command = sandbox.command(arguments);
        command.env("DISPLAY", &display.name).env("WINIT_X11_SCALE_FACTOR", "1");
        let program = Owned(command.spawn().unwrap());
        let mut window = Self { program, display, sandbox, id: String::new(), saved: 0 };
        // The title names the view once the first frame is on screen.
        window.id = window.until("the first frame", |window| {
            Some(window.display.xdotool("search --name x.-.samplescope"))
                .filter(|id| !id.is_empty())
        });
        window.input("windowfocus --sync ID");
        window
    }

    fn until<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            let ended = self.program.0.try_wait().unwrap();
            if let Some(found) = look(self) {
                return found;
            }
            assert_eq!(ended, None, "the program ended before {what}");
            assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    fn input(&self, arguments: &str) -> String {
        self.display.xdotool(&arguments.replace("ID", &self.id))
    }

    fn title_becomes(&mut self, part: &str) {
        self.until(part, |window| window.input("getwindowname ID").contains(part).then_some(()));
    }

    /// Presses the key that saves a file, and gives the file's name.
    fn save(&mut self, key: &str, extension: &str) -> String {
        self.saved += 1;
        let name = format!("samplescope-{:03}.{extension}", self.saved);
        self.input(&format!("key {key}"));
        self.until(&name, |window| window.sandbox.path(&name).exists().then_some(()));
        name
    }

    fn quit(&mut self) -> Option<i32> {
        self.input("key ctrl+q");
        self.until("the exit", |window| window.program.0.try_wait().unwrap()).code()
    }
}

#[test]
fn the_window_starts_takes_clicks_and_keys_resizes_and_quits() {
    let mut window = Window::open(Sandbox::new(), "--scene triangles");
    window.title_becomes("triangles, coverage at 4x");
    // The list of views, and then its first entry.
    window.until("the shaded view", |window| {
        window.input(
            "mousemove --window ID 60 46 click 1 sleep 0.5 mousemove --window ID 60 74 click 1",
        );
        window.input("sleep 0.5 getwindowname ID").contains("shaded at 4x").then_some(())
    });
    window.input("key 4");
    window.title_becomes("stencil at 4x");

    let first = window.save("s", "png");
    let before = window.sandbox.image(&first);
    assert!(before.pixels().any(|pixel| pixel != before.get_pixel(0, 0)), "the frame is blank");

    // The frame has half the viewport's resolution, so it shrinks by half as much as the window.
    let geometry = window.input("getwindowgeometry --shell ID");
    let side =
        |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<u32>().ok());
    let (width, height) = (side("WIDTH=").unwrap(), side("HEIGHT=").unwrap());
    window.input(&format!("windowsize --sync ID {} {}", width - 40, height - 100));
    let last = window.until("a smaller frame", |window| {
        let name = window.save("s", "png");
        let size = window.sandbox.image(&name).dimensions();
        (size == (before.width() - 20, before.height() - 50)).then_some(name)
    });
    assert_eq!(window.sandbox.image(&first), before, "an earlier picture was overwritten");
    assert_eq!(window.quit(), Some(0));

    window.sandbox.ok(&format!("render {last} --out again.png"));
    assert!(window.sandbox.image("again.png") == window.sandbox.image(&last));
}

#[test]
fn a_saved_count_that_the_driver_lacks_opens_at_the_nearest_but_an_impossible_size_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("view.toml", "scene = 'triangles'\nsamples = 3");
    let mut window = Window::open(sandbox, "view.toml");
    assert!(!window.input("getwindowname ID").contains("3x"));
    assert_eq!(window.quit(), Some(0));

    let mut command = window.sandbox.command("--scene triangles --size 100000x100000");
    let run = Run::of(command.env("DISPLAY", &window.display.name));
    assert_eq!(run.status, Some(2), "{}", run.stderr);
}

#[test]
fn the_window_comes_back_after_a_kill_but_arguments_win_and_render_takes_no_notice() {
    let mut window = Window::open(Sandbox::new(), "--scene triangles --size 64x48");
    window.input("key 4");
    window.until("the state on disk", |window| {
        let state = std::fs::read_to_string(window.sandbox.path(".state/state.toml")).ok()?;
        state.contains("view = \"stencil\"").then_some(())
    });
    let Window { program, sandbox, .. } = window;
    drop(program);
    sandbox.ok("render --size 32x32 --out picture.png");

    let mut window = Window::open(sandbox, "");
    window.title_becomes("triangles, stencil at 4x");
    assert_eq!(window.quit(), Some(0));
    let mut window = Window::open(window.sandbox, "picture.png");
    window.title_becomes("showcase, coverage at 4x");
    assert_eq!(window.quit(), Some(0));
    Window::open(window.sandbox, "--fresh").title_becomes("showcase, shaded at 4x");
}

#[test]
fn the_window_answers_and_quits_during_a_measurement_that_would_take_minutes() {
    let arguments =
        "--scene spheres --view deferred --size 320x180 --lights 1024 --set deferred.show=edges";
    let mut window = Window::open(Sandbox::new(), arguments);
    let threads = format!("/proc/{}/task", window.program.0.id());
    // The driver's threads that it starts take its name too, and outlive it.
    let measuring = |_: &mut Window| {
        let mut tasks = std::fs::read_dir(&threads).ok()?.flatten().map(|task| task.path());
        tasks.find(|task| std::fs::read(task.join("comm")).is_ok_and(|name| name == b"job\n"))
    };
    // The Measure menu, and then the plot of time against error.
    let job = window.until("the measurement", |window| {
        measuring(window).or_else(|| {
            window.input("mousemove --window ID 190 14 click 1 sleep 1 mousemove --window ID 220 128 click 1 sleep 1");
            None
        })
    });
    window.input("key 2");
    window.title_becomes("coverage at 4x");
    assert!(job.exists(), "the measurement has ended");
    assert_eq!(window.quit(), Some(0));
}

#[test]
fn a_model_that_is_slow_to_read_arrives_in_an_open_window_or_ends_it_and_leaves_the_last_view() {
    let sandbox = Sandbox::new();
    let slow = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".to_owned() + &"v 0 0 0\n".repeat(500_000);
    sandbox.write("slow.obj", &slow);
    sandbox.write("broken.obj", slow + "f 1 2 999999\n");
    let mut window = Window::open(sandbox, "slow.obj --view shaded --size 64x48");
    window.title_becomes("slow.obj, shaded at 4x");
    let shown = window.save("s", "png");
    assert_eq!(window.quit(), Some(0));
    let Window { sandbox, display, .. } = window;
    sandbox.ok("render slow.obj --view shaded --size 64x48 --out direct.png");
    assert!(sandbox.image(&shown) == sandbox.image("direct.png"));

    let run = Run::of(sandbox.command("broken.obj").env("DISPLAY", &display.name));
    assert!(run.status == Some(2) && run.stderr.contains("cannot load"), "{}", run.stderr);
    let state = std::fs::read_to_string(sandbox.path(".state/state.toml")).unwrap();
    assert!(state.contains("slow.obj"), "{state}");
}

#[test]
fn no_display_and_an_old_opengl_are_explained() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("--scene triangles");
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    assert!(run.stderr.contains("no display") && run.stderr.contains("samplescope render"));

    let display = Display::start();
    let mut command = sandbox.command("--scene triangles");
    let run = Run::of(command.env("DISPLAY", &display.name).env("MESA_GL_VERSION_OVERRIDE", "4.1"));
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    assert!(run.stderr.contains("OpenGL 4.5"), "{}", run.stderr);
}
