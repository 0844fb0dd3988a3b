//! What the window's exports and its saved state hold, and views whose files have moved.

use super::Window;
use super::work::{file, shader};
use crate::settings::View;
use crate::ui::Opening;
use crate::ui::action::Action;

fn text_in(folder: &std::path::Path) -> String {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: std::path::PathBuf| match path.is_dir() {
        true => text_in(&path),
        false => String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
    };
    paths.map(text).collect()
}

#[test]
fn an_export_asks_about_text_that_is_only_in_the_editor() {
    for (answer, is_saved, is_held) in
        [("Cancel", false, false), ("Leave it out", true, false), ("Embed the text", true, true)]
    {
        let (mut window, folder) = (Window::open("view=shader"), tempfile::tempdir().unwrap());
        window.app().export.folder = folder.path().into();
        window.type_shader(&shader("0, 1, 0.125"));
        window.clicks(&["File", "Save the settings"]);
        assert!(text_in(folder.path()).is_empty());
        window.click(answer);
        let text = text_in(folder.path());
        assert_eq!((!text.is_empty(), text.contains("1, 0.125")), (is_saved, is_held), "{answer}");
    }
}

#[test]
fn a_strangers_view_gets_none_of_my_text_into_the_saved_state() {
    let [state, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    file(&files, "mine.frag", &(shader("0, 1, 0") + "// PRIVATE"));
    for named in ["file = 'mine.frag'", "file = 'x.frag'\nsource = '#include \"mine.frag\"'"] {
        let sent =
            format!("scene = 'triangles'\nsize = [64, 48]\nview = 'shader'\n[shader]\n{named}");
        let mut window = Window::run_in(state.path(), Opening::AsGiven);
        window.ask(Action::Open(file(&files, "sent.toml", &sent)));
        window.quit();
        let window = Window::run_in(state.path(), Opening::AsItWasLeft);
        assert_eq!(window.middle(), [0, 255, 0, 255]);
        window.quit();
        assert!(!text_in(state.path()).contains("PRIVATE"), "{named}");
    }
}

#[test]
fn locating_one_missing_file_finds_those_that_moved_with_it() {
    let [old, new] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let model = file(&new, "a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    file(&new, "a.frag", &shader("0, 0, 1"));
    let view = "model = 'a.obj'\nsize = [64, 48]\nview = 'shader'\nshader.file = 'a.frag'\ncamera.yaw = 5.0";
    let mut window = Window::open("");
    window.ask(Action::Open(file(&old, "view.toml", view)));
    assert!(
        window.says("needs a.obj") && window.says("Locate") && window.settings().model.is_none()
    );
    window.ask(Action::Located(model));
    assert_eq!((window.middle(), window.settings().camera.yaw), ([0, 0, 255, 255], 5.0));
}

/// The file was written by 0.1.0. It must open for ever: never save it again.
#[test]
fn the_state_of_the_first_release_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "state.toml", include_str!("../../../tests/data/state-version-2.toml"));
    for _run in 0..2 {
        let window = Window::run_in(folder.path(), Opening::AsItWasLeft);
        let settings = window.settings();
        assert_eq!((settings.view, settings.camera.yaw), (View::Shader, 12.0));
        assert_eq!(
            (settings.picture.pinned, settings.figure.annotations.len()),
            (Some([30, 20]), 1)
        );
        assert!(window.frame().pixels().unwrap().as_chunks().0.contains(&[255, 0, 255, 255]));
        assert!(window.0.state().keeper.state.recent[0].ends_with("tinted.frag"));
        window.quit();
    }
}
