//! The Export panel.

use egui::{PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::settings::{AnnotationKind, Settings, Style};

/// With the panel open, and saving into the folder.
fn open(changes: &str) -> (Window, tempfile::TempDir) {
    let (mut window, folder) = (Window::open(changes), tempfile::tempdir().unwrap());
    window.app().export.folder = folder.path().into();
    window.click("Export");
    (window, folder)
}

/// Where the preview has a point of the frame, once it is up to date.
fn on_preview(window: &mut Window, x: f32, y: f32) -> Pos2 {
    window.until(|window| window.0.query_by_label("Preview").is_some());
    window.app().export.tiles[0].placement.to_screen(Pos2 { x, y })
}

#[test]
fn the_export_window_saves_each_kind_of_file() {
    let (mut window, folder) = open("picture.pinned=[32,24]");
    let path = |name: &str| folder.path().join(format!("samplescope-{name}"));
    window.app().export.frames = 3;
    for (buttons, name) in [
        (["bare", "Save settings"], "001.toml"),
        (["bare", "Pixel as SVG"], "001.svg"),
        (["bare", "Save animated PNG"], "001.png"),
        (["bare", "Save GIF"], "001.gif"),
        (["figure", "Save PNG"], "002.png"),
        (["figure", "Save SVG"], "002.svg"),
        (["figure", "Save PDF"], "001.pdf"),
        (["window", "Save PNG"], "003.png"),
    ] {
        buttons.into_iter().for_each(|button| window.click(button));
        window.until(|_| path(name).exists());
    }
    let text = |name| String::from_utf8_lossy(&std::fs::read(path(name)).unwrap()).into_owned();
    assert!(text("001.toml").contains("pinned = [32, 24]") && text("001.svg").contains("Pixel 32"));
    assert!(text("002.svg").contains("<image") && text("001.pdf").starts_with("%PDF"));
    assert!(text("001.gif").starts_with("GIF89a"));
    let info = |name| {
        let file = std::io::BufReader::new(std::fs::File::open(path(name)).unwrap());
        png::Decoder::new(file).read_info().unwrap().info().clone()
    };
    assert_eq!(info("001.png").animation_control.unwrap().num_frames, 3);
    assert!(info("002.png").height > 96);
    assert_eq!(info("003.png").size(), (1280, 720));
}

#[test]
fn a_cancelled_sweep_saves_nothing() {
    let (mut window, folder) = open("");
    window.app().export.frames = 1000;
    window.click("Save GIF");
    window.click("Cancel");
    window.until(|window| !window.0.state().lab.jobs.busy());
    assert!(!window.says("Exporting") && std::fs::read_dir(folder.path()).unwrap().count() == 0);
}

#[test]
fn the_mouse_places_marks_that_are_saved_with_the_settings() {
    let (mut window, folder) = open("figure.scale=8");
    let mut drag = |tool: &str, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2]| {
        window.click(tool);
        let ends = [on_preview(&mut window, x, y), on_preview(&mut window, to_x, to_y)];
        window.drag(PointerButton::Primary, ends[0], ends[1]);
    };
    drag("Arrow", [10.0, 10.0], [30.0, 20.0]);
    drag("Move", [30.0, 20.0], [34.0, 12.0]);
    drag("Box", [5.0, 5.0], [5.0, 5.0]);
    drag("Box", [40.0, 30.0], [50.0, 40.0]);
    drag("Inset", [20.5, 36.5], [20.5, 36.5]);
    drag("Crop", [4.0, 6.0], [60.0, 46.0]);
    drag("Label", [30.0, 30.0], [30.0, 30.0]);
    window.0.event(egui::Event::Text("an edge".into()));
    window.click("Save settings");

    let path = folder.path().join("samplescope-001.toml");
    let figure = crate::files::open(&path, &Settings::default()).unwrap().settings.figure;
    let [arrow, boxed, label] = &figure.annotations[..] else { panic!("{:?}", figure.annotations) };
    let near = |point: [f32; 2], x, y| (egui::Vec2::from(point) - vec2(x, y)).length() < 0.1;
    assert!(near(arrow.from, 10.0, 10.0) && near(arrow.to, 34.0, 12.0), "{arrow:?}");
    assert!(boxed.kind == AnnotationKind::Box && near(boxed.to, 50.0, 40.0), "{boxed:?}");
    assert!(label.text == "an edge" && near(label.from, 30.0, 30.0), "{label:?}");
    assert_eq!((figure.insets[0].at, figure.crop), ([20, 36], Some([4, 6, 56, 40])));
    assert_eq!(figure.style, Style::Figure);
    window.click("Delete");
    assert_eq!(window.settings().figure.annotations.len(), 2);
}
