//! Opening, saving, and failing without losing anything.

use std::path::{Path, PathBuf};

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::settings::View;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.into())));
        self.settle();
        self.until(|window| window.0.state().lab.loading.is_none());
    }

    fn drop_text(&mut self, name: &str, text: &str) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        self.drop_file(&folder.path().join(name));
    }
}

#[test]
fn a_dropped_model_replaces_the_scene_and_a_broken_one_does_not() {
    let mut window = Window::open("view=shaded");
    window.drop_text("one.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_eq!(window.app().lab.scene().triangles(), 1);
    let (settings, pixels) = (window.settings().clone(), window.frame().pixels().unwrap());
    assert_eq!(settings.view, View::Shaded);

    for (name, text, said) in [
        ("broken.glb", "glTF", "broken.glb"),
        ("moved.toml", "model = 'gone.glb'\nview = 'stencil'", "gone.glb"),
        ("typo.toml", "smaples = 4", "Did you mean `samples`"),
    ] {
        window.drop_text(name, text);
        assert!(window.says(said), "{name}");
        assert_eq!((window.settings(), &window.frame().pixels().unwrap()), (&settings, &pixels));
    }
}

#[test]
fn settings_that_cannot_be_drawn_fall_back_to_the_last_that_could() {
    let mut window = Window::open("");
    window.choose("View", "Deferred");
    let working = window.settings().clone();
    window.app().lab.settings.size = Some([16000, 16000]);
    window.settle();
    assert!(window.says("Back to the last working settings"));
    assert_eq!(window.settings(), &working);
    window.click("Dismiss");
    assert!(!window.says("Back to the last working settings"));
}

#[test]
fn a_saved_count_that_the_driver_lacks_becomes_the_nearest_with_a_notice() {
    let mut window = Window::open("samples=1");
    window.drop_text("view.toml", "scene = 'triangles'\nsize = [32, 32]\nsamples = 64");
    assert_eq!(window.app().lab.caps.counts().pop(), Some(window.frame().plan.samples));
    assert!(window.says("has no 64x"));
}

#[test]
fn a_saved_picture_restores_its_view() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("view=stencil camera.yaw=20 stencil.source=rings time=1.5");
    window.app().export.folder = folder.path().into();
    let (settings, pixels) = (window.settings().clone(), window.frame().pixels().unwrap());
    window.press(Key::S);
    window.until(|window| window.says("Saved"));
    window.choose("Scene", "solids");
    window.until(|window| window.settings().scene == "solids");
    window.press(Key::Num1);
    window.drop_file(&folder.path().join("samplescope-001.png"));
    assert_eq!((window.settings(), window.frame().pixels().unwrap()), (&settings, pixels));
}

#[test]
fn a_shader_reloads_on_save_and_an_error_keeps_the_last_good_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.frag");
    let shader = |color: &str| format!("out vec4 color;\nvoid main() {{\n  color = {color};\n}}\n");
    let middle =
        |window: &Window| window.frame().pixels().unwrap().as_chunks::<4>().0[24 * 64 + 32];
    std::fs::write(&path, shader("vec4(1, 0, 0, 1)")).unwrap();
    let mut window = Window::open("");
    window.drop_file(&path);
    assert_eq!(middle(&window), [255, 0, 0, 255]);

    crate::files::write(&path, shader("nonsense").as_bytes()).unwrap();
    window.until(|window| window.says("the last shader that compiled"));
    let log = window.app().lab.shader_error().unwrap().to_owned();
    let name = window.settings().shader.file.clone().unwrap().display().to_string();
    let line_of = |message| crate::ui::panels::shader::line_in(&name, message);
    assert_eq!(log.lines().find_map(line_of), Some(3), "{log}");
    assert_eq!(middle(&window), [255, 0, 0, 255]);

    window.0.get_by_label("Fragment shader").focus();
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    window.0.event(egui::Event::Paste(shader("vec4(0, 1, 0, 1)")));
    // A key that is a shortcut elsewhere is only text here.
    window.press(Key::Num1);
    window.until(|window| middle(window) == [0, 255, 0, 255]);
    assert!(window.settings().view == View::Shader && !window.says("last shader that compiled"));
}

#[test]
fn an_include_is_watched_and_each_guess_has_a_control() {
    let folder = tempfile::tempdir().unwrap();
    let [path, included] = ["mine.frag", "tint.glsl"].map(|name| folder.path().join(name));
    let middle =
        |window: &Window| window.frame().pixels().unwrap().as_chunks::<4>().0[24 * 64 + 32];
    std::fs::write(&included, "const float RED = 1.0;").unwrap();
    let text = "#include \"tint.glsl\"\nuniform bool flip; out vec4 o;\n\
                void main() {\n#ifdef GREEN\no = vec4(0, 1, 0, 1);\n#else\no = vec4(RED, flip, 1, 1);\n#endif\n}";
    std::fs::write(&path, text).unwrap();
    let mut window = Window::open("");
    window.drop_file(&path);
    assert_eq!(middle(&window), [255, 0, 255, 255]);

    crate::files::write(&included, b"const float RED = oops;").unwrap();
    window.until(|window| window.says("tint.glsl:1: "));
    assert_eq!(middle(&window), [255, 0, 255, 255]);
    crate::files::write(&included, b"const float RED = 0.0;").unwrap();
    window.until(|window| middle(window) == [0, 0, 255, 255]);

    window.click("Inputs");
    window.click("Value of flip");
    assert_eq!(middle(&window), [0, 255, 255, 255]);
    window.click("GREEN");
    assert_eq!(middle(&window), [0, 255, 0, 255]);
}
