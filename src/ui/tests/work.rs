//! Undo, the saved state, watched files, and every way in which work could be lost.

use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::Window;
use crate::settings::{CompareMode, Settings, View};
use crate::ui::Opening;
use crate::ui::action::Action;
use crate::ui::app::remember;
use crate::ui::dialogs::Document;
use crate::ui::store::Store;
use crate::ui::tour;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

pub fn shader(color: &str) -> String {
    format!("out vec4 color;\nvoid main() {{ color = vec4({color}, 1); }}\n")
}

pub fn file(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    crate::files::write(&path, text.as_bytes()).unwrap();
    path
}

impl Window {
    /// A run that keeps its state in `folder`.
    pub fn run_in(folder: &Path, opening: Opening) -> Self {
        let (mut window, store) = (Self::open(""), Store(folder.into()));
        let (ctx, read) = (window.0.ctx.clone(), store.read());
        remember::resume(window.app(), &ctx, Some(store), read, opening);
        window.rest();
        window
    }

    pub fn quit(mut self) {
        remember::close(self.app());
    }

    fn ctrl(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.rest();
    }

    pub fn type_shader(&mut self, text: &str) {
        self.0.get_by_label("Fragment shader").focus();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Paste(text.into()));
        self.settle();
        self.settle();
    }

    pub fn source(&self) -> String {
        self.settings().shader.source.clone().unwrap_or_default()
    }

    pub fn middle(&self) -> [u8; 4] {
        self.frame().pixels().unwrap().as_chunks::<4>().0[24 * 64 + 32]
    }
}

#[test]
fn each_gesture_is_one_step_of_undo_and_redo() {
    let mut window = Window::open("stencil.source=texture");
    let middle = window.picture().center();
    let drag =
        |window: &mut Window| window.drag(PointerButton::Primary, middle, middle + vec2(80.0, 9.0));
    let gestures: [&dyn Fn(&mut Window); 9] = [
        &drag,
        &drag,
        &|window| window.press(Key::P),
        &|window| window.press(Key::P),
        &|window| window.ask(Action::ShowScene("wires")),
        &|window| window.press(Key::Num4),
        &|window| {
            window.clicks(&["More settings", "IDs and the brush", "Brush"]);
            drag(window);
        },
        &|window| window.ask(Action::ShowView(View::Shader)),
        &|window| window.type_shader(&shader("0, 1, 0")),
    ];
    let mut states = vec![window.settings().clone()];
    for gesture in gestures {
        gesture(&mut window);
        assert_ne!(states.last(), Some(window.settings()), "gesture {}", states.len());
        states.push(window.settings().clone());
    }
    assert_eq!(window.settings().stencil.strokes.len(), 1);
    for state in states.iter().rev().skip(1) {
        window.ctrl(Key::Z);
        assert_eq!(window.settings(), state);
    }
    assert_eq!(window.app().lab.scene().triangles(), 4);
    window.ctrl(Key::Z);
    assert!(window.says("nothing to undo"));
    for state in &states[1..] {
        window.ctrl(Key::Y);
        assert_eq!(window.settings(), state);
    }
}

#[test]
fn the_clock_a_resize_and_a_refused_change_are_no_steps() {
    let mut window = Window::sized([1100.0, 600.0], "size= picture.pinned=[100,120]");
    window.press(Key::Space);
    window.press(Key::Space);
    window.0.set_size(vec2(1000.0, 700.0));
    window.settle();
    window.app().lab.settings.size = Some([16000, 16000]);
    window.settle();
    assert!(window.settings().time > 0.0 && window.settings().picture.pinned != Some([100, 120]));
    assert!(!window.app().undo.can_step(-1));
}

#[test]
fn a_first_run_offers_three_ways_in_and_the_next_comes_back_as_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    for way in ["Take the tour", "Open my model or shader", "Check my driver"] {
        assert!(window.says(way));
    }
    let shot = window.app().lab.print().unwrap();
    assert_eq!(shot.side(crate::figure::Side::B).settings.view, View::Coverage);
    assert_eq!(
        (window.settings().view, window.settings().compare.mode),
        (View::Shaded, CompareMode::Wipe)
    );

    window.ask(Action::Open(file(&folder, "mine.obj", TRIANGLE)));
    window.press(Key::Num3);
    window.press(Key::B);
    let left = window.settings().clone();
    assert_eq!(left.compare.mode, CompareMode::Off);
    // No `quit`: this is what a crash leaves.
    let store = Store(folder.path().into());
    window.until(|_| store.read().unwrap().panels_hidden);
    drop(window);

    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    assert_eq!(window.frame().settings, left);
    assert!(window.app().panels_hidden && !window.says("Take the tour"));
    window.ask(Action::StartAfresh);
    assert!(window.says("Take the tour") && window.settings().model.is_none());
    window.ctrl(Key::Z);
    assert!(*window.settings() == left && !window.says("Take the tour"));
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    assert_eq!((window.settings().view, &window.settings().model), (View::Coverage, &None));
    window.clicks(&["File", "Recent", "mine.obj"]);
    window.until(|window| window.settings().model.is_some());
}

#[test]
fn no_saved_state_blocks_the_start_and_none_is_thrown_away() {
    for (state, said) in [
        ("resuming = true\nview = \"view = 'deferred'\"", "ended before your view had been drawn"),
        ("view = \"model = 'gone.glb'\"", "could not be put back"),
        ("view = \"scene = 'triangles'\\nsize = [16000, 16000]\"", "could not be put back"),
        (
            "view = \"scene = 'triangles'\\nview = 'stencil'\\nstencil = {source = 'texture', mask_file = 'gone.png'}\"",
            "could not be put back",
        ),
        ("view = \"version = 99\"", "could not be read"),
        ("view = [", "could not be read"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        file(&folder, "state.toml", state);
        let window = Window::run_in(folder.path(), Opening::AsItWasLeft);
        assert!(window.says(said), "{state}");
        assert!(matches!(window.frame().settings.view, View::Shaded | View::Coverage), "{state}");
        window.quit();
        let kept = Store(folder.path().into()).views_set_aside().len();
        assert!(kept == 1 || folder.path().join("state.unreadable").exists(), "{state}");
        assert!(!Window::run_in(folder.path(), Opening::AsItWasLeft).says(said), "{state}");
    }
}

#[test]
fn code_that_has_not_run_is_saved_survives_quitting_and_still_waits() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.app().export.folder = folder.path().into();
    window.ask(Action::Open(file(&folder, "mine.frag", &shader("1, 0, 0"))));
    window.clicks(&["Shader…", "Run only on Ctrl+Enter"]);
    let typed = shader("0, 1, 0");
    window.type_shader(&typed);
    assert_eq!(window.middle(), [255, 0, 0, 255]);
    window.clicks(&["File", "Save the settings", "Embed the text"]);
    let saved =
        crate::files::open(&folder.path().join("samplescope-001.toml"), &Settings::default());
    assert_eq!(saved.unwrap().settings.shader.source.unwrap(), typed);
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    assert!(window.source() == typed && window.says("waits for Run"));
    assert_ne!(window.middle(), [0, 255, 0, 255]);
    window.click("Run");
    assert_eq!(window.middle(), [0, 255, 0, 255]);
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.click("Open them");
    assert_eq!(window.source(), typed);
}

#[test]
fn saving_the_watched_file_leaves_edits_alone_and_deleting_it_gets_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("");
    let path = file(&folder, "mine.frag", &shader("1, 0, 0"));
    window.ask(Action::Open(path.clone()));
    window.type_shader(&shader("0, 1, 0"));
    file(&folder, "mine.frag", &shader("0, 0, 1.0"));
    window.until(|window| window.says("has edits of its own"));
    assert_eq!(window.middle(), [0, 255, 0, 255]);
    window.click("Load the file instead");
    assert_eq!(window.middle(), [0, 0, 255, 255]);
    window.ctrl(Key::Z);
    assert_eq!(window.source(), shader("0, 1, 0"));
    std::fs::remove_file(path).unwrap();
    window.until(|window| window.says("mine.frag was deleted"));
}

#[test]
fn the_tour_leaves_the_settings_and_the_shader_as_it_found_them() {
    let folder = tempfile::tempdir().unwrap();
    let stop =
        tour::stops().iter().position(|stop| stop.shows.contains(&tour::Part::Editor)).unwrap();
    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.ask(Action::ShowView(View::Shader));
    window.press(Key::P);
    window.type_shader(&shader("1, 0, 0"));
    let own = window.settings().clone();
    window.clicks(&["Help", "Take the tour"]);
    window.ask(Action::Visit(stop));
    window.type_shader(&shader("0, 1, 0"));
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    window.type_shader(&shader("0, 0, 1"));
    window.click("Leave the tour");
    window.rest();
    assert_eq!(*window.settings(), own);
    window.click("Open it");
    assert_eq!(window.source(), shader("0, 0, 1"));
}

#[test]
fn ctrl_s_in_the_editor_saves_the_shader_and_sets_aside_what_its_file_held() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::run_in(&folder.path().join("state"), Opening::AsGiven);
    let with_returns = |color| shader(color).replace('\n', "\r\n");
    let path = file(&folder, "mine.frag", &with_returns("1, 0, 0"));
    window.ask(Action::Open(path.clone()));
    window.type_shader(&shader("0, 1, 0"));
    window.ctrl(Key::S);
    let text = |path: &Path| std::fs::read_to_string(path).unwrap();
    assert_eq!(text(&path), with_returns("0, 1, 0"));
    let set_aside = Store(folder.path().join("state")).views_set_aside();
    assert!(set_aside.iter().any(|view| text(view).contains("vec4(1, 0, 0, 1)")));

    window.ask(Action::SaveTo(Document::Shader, folder.path().join("other")));
    window.type_shader(&shader("0, 0, 1"));
    window.ctrl(Key::S);
    assert_eq!(text(&folder.path().join("other.frag")), with_returns("0, 0, 1"));
    assert_eq!(text(&path), with_returns("0, 1, 0"));
    assert!(window.middle() == [0, 0, 255, 255] && !window.app().notices.has_problem());
}

/// Written by version 0.1.0, which was quit at a stop of its tour.
#[test]
fn the_state_of_the_first_release_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "state.toml", include_str!("../../../tests/data/window-state-1.toml"));
    let old = Store(folder.path().into()).read().unwrap();
    let [view, before] = [old.view, old.before_tour].map(|it| Settings::from_toml(&it.unwrap()));
    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    assert!(*window.settings() == view.unwrap() && !window.app().notices.has_problem());
    assert!(window.app().keeper.state.recent == old.recent && window.app().lab.gate.on_request);
    window.click("Leave the tour");
    window.rest();
    assert_eq!(*window.settings(), before.unwrap());
    assert_eq!(window.settings().figure.annotations.len(), 1);
}

#[test]
fn a_model_is_reloaded_when_it_is_saved_and_stays_in_the_list() {
    let folder = tempfile::tempdir().unwrap();
    let triangles = |window: &Window| window.0.state().lab.scene().triangles();
    let mut window = Window::open("");
    window.ask(Action::Open(file(&folder, "mine.obj", TRIANGLE)));
    window.app().lab.settings.camera.yaw = 20.0;
    file(&folder, "mine.obj", &format!("{TRIANGLE}v 1 1 0\nf 2 4 3\n"));
    window.until(|window| triangles(window) == 2);
    assert_eq!(window.frame().settings.camera.yaw, 20.0);

    window.choose("Scene", "wires");
    window.until(|window| window.settings().model.is_none());
    window.choose("Scene", "mine.obj");
    window.until(|window| triangles(window) == 2);

    let path = file(&folder, "mine.obj", "f 1 2 99\n");
    window.until(|window| window.0.state().notices.has_failure());
    std::fs::remove_file(path).unwrap();
    window.until(|window| window.says("mine.obj was deleted"));
    assert_eq!(triangles(&window), 2);
}

#[test]
fn a_job_has_the_model_on_screen_though_its_file_is_gone() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(""));
    let path = file(&folder, "mine.obj", TRIANGLE);
    window.ask(Action::Open(path.clone()));
    std::fs::remove_file(path).unwrap();
    let ctx = window.0.ctx.clone();
    let mut job = window.app().lab.start(&ctx, |renderer, _: &crate::job::Reporter| {
        Ok::<_, String>(renderer.scene().triangles())
    });
    window.until(|window| !window.0.state().lab.jobs.busy());
    assert_eq!(job.poll(), Some(Ok(1)));
}

#[test]
fn a_job_draws_the_scene_with_its_textures() {
    let mut window = Window::open("scene=foliage view=shaded");
    let (ctx, settings) = (window.0.ctx.clone(), window.settings().clone());
    let mut job = window.app().lab.start(&ctx, move |renderer, _: &crate::job::Reporter| {
        renderer.render(&settings, crate::render::Detail::Bare)?.pixels()
    });
    window.until(|window| !window.0.state().lab.jobs.busy());
    assert!(job.poll() == Some(Ok(window.frame().pixels().unwrap())));
}

#[test]
fn endless_edits_leave_only_so_many_programs() {
    let mut window = Window::open("view=shader size=[8,8]");
    for edit in 0..80 {
        window.app().lab.settings.shader.source = Some(shader(&format!("{edit}, 0, 0")));
        window.0.step();
    }
    assert!(window.app().lab.serial > 80 && crate::gpu::for_test().programs_kept() < 70);
}

#[test]
fn brush_strokes_are_set_aside_when_the_next_run_starts_from_something_else() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.app().lab.settings.set_named("stencil.strokes", "[{id=9,points=[[0.5,0.5]]}]").unwrap();
    window.quit();
    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.click("Open it");
    assert_eq!(window.settings().stencil.strokes[0].id, 9);
}

#[test]
fn edits_over_a_file_come_back_though_they_were_not_typed_in_the_last_run() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "mine.frag", &shader("1, 0, 0"));
    let edited = shader("0, 1, 0");
    let view =
        format!("scene='triangles'\nview='shader'\n[shader]\nfile='mine.frag'\nsource={edited:?}");
    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.ask(Action::Open(file(&folder, "saved.toml", &view)));
    window.quit();
    assert_eq!(Window::run_in(folder.path(), Opening::AsItWasLeft).source(), edited);
}

#[test]
fn typing_still_waits_for_its_run_when_the_other_stage_changes() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("");
    window.ask(Action::Open(file(&folder, "mine.frag", &shader("1, 0, 0"))));
    window.clicks(&["Shader…", "Run only on Ctrl+Enter"]);
    window.type_shader(&shader("0, 1, 0"));
    let vertex = "in vec3 p; uniform mat4 mvp; void main() { gl_Position = mvp * vec4(p, 1); }";
    window.ask(Action::Open(file(&folder, "mine.vert", vertex)));
    assert_eq!(window.middle(), [255, 0, 0, 255]);
    window.click("Run");
    assert_eq!(window.middle(), [0, 255, 0, 255]);
}

const ARROW: &str = "figure.annotations=[{kind='arrow',from=[20,30],to=[90,70]}]";

#[test]
fn undo_puts_marks_back_where_they_were_in_a_frame_of_another_size() {
    let mut window = Window::sized([1100.0, 600.0], &format!("size= {ARROW}"));
    let (before, size) = (window.settings().clone(), window.frame().plan.size);
    window.app().lab.settings.compare.mode = CompareMode::SideBySide;
    window.settle();
    assert!(window.frame().plan.size != size && window.settings().figure != before.figure);
    window.ctrl(Key::Z);
    assert_eq!(*window.settings(), before);
}

#[test]
fn a_figure_outlasts_the_welcome_the_tour_and_a_run_that_starts_from_something_else() {
    let folder = tempfile::tempdir().unwrap();
    let has_arrow = |window: &Window| window.settings().figure.annotations.len() == 1;
    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    let (key, arrow) = ARROW.split_once('=').unwrap();
    window.app().lab.settings.set_named(key, arrow).unwrap();
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsItWasLeft);
    assert!(has_arrow(&window));
    for is_on in [true, false, true] {
        window.ask(Action::Toggle(crate::ui::action::Switch::Tour));
        assert_eq!(has_arrow(&window), !is_on);
    }
    window.quit();

    let mut window = Window::run_in(folder.path(), Opening::AsGiven);
    window.click("Open it");
    window.rest();
    assert!(has_arrow(&window));
}

#[test]
fn the_next_model_is_not_drawn_as_version_1_drew_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("");
    let model = file(&folder, "mine.obj", TRIANGLE);
    window.ask(Action::Open(file(&folder, "old.toml", "version=1\nmodel='mine.obj'\nsize=[8,8]")));
    assert!(!window.settings().materials.normal_maps);
    window.ask(Action::Open(model));
    assert_eq!(window.settings().materials, Default::default());
}
