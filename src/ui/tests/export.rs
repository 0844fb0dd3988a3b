//! The Export panel.

use egui::{Key, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::settings::{AnnotationKind, Settings, Style};
use crate::ui::action::Action;
use crate::ui::dialogs::Document;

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
fn each_kind_of_file_is_saved_under_the_name_that_it_is_given() {
    let (mut window, folder) = open("picture.pinned=[32,24]");
    let path = |name: &str| folder.path().join(name);
    window.app().export.frames = 3;
    for (style, document, name) in [
        ("bare", Document::Settings, "001.toml"),
        ("bare", Document::Pixel, "001.svg"),
        ("bare", Document::Animation, "001.png"),
        ("bare", Document::Animation, "001.gif"),
        ("figure", Document::Figure, "002.png"),
        ("figure", Document::Figure, "002.svg"),
        ("figure", Document::Figure, "001.pdf"),
        ("window", Document::Figure, "003.png"),
    ] {
        window.click(style);
        window.ask(Action::SaveTo(document, path(name)));
        window.until(|_| path(name).exists());
    }
    window.ask(Action::SaveTo(Document::Figure, path("001.jpg")));
    window.ask(Action::SaveTo(Document::Figure, path("001")));
    assert!(window.says("must end in one of .png") && window.says("a 001.png already"));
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
    window.ask(Action::SaveTo(Document::Animation, folder.path().join("turn.gif")));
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
    window.settle();
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
    window.settle();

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

#[test]
fn a_typed_frame_size_is_previewed_as_it_is_exported() {
    let (mut window, folder) = open("figure.style=figure figure.inset=[20,20] figure.scale=6");
    window.0.get_by_label("Width").click();
    window.settle();
    window.types("120");
    window.press(Key::Enter);
    let at = on_preview(&mut window, 120.0, 0.0);
    assert!((at.x - window.app().export.tiles[0].area.right()).abs() < 0.5);
    let path = folder.path().join("wide.png");
    window.ask(Action::SaveTo(Document::Figure, path.clone()));
    window.until(|_| path.exists());
    let Some(Ok((_, previewed))) = &window.0.state().export.preview.made else { panic!() };
    assert_eq!(image::image_dimensions(&path).unwrap(), previewed.bitmap.size.into());
    assert_eq!(
        crate::files::open(&path, &Settings::default()).unwrap().settings,
        *window.settings()
    );
}

#[test]
fn typing_after_a_missed_click_is_no_shortcut() {
    let (mut window, folder) = open("figure.style=figure");
    let before = window.settings().clone();
    let title = window.0.get_by_role_and_label(egui::accesskit::Role::TextInput, "Title");
    let beside_the_field = title.rect().left_center() - vec2(12.0, 0.0);
    window.drag(PointerButton::Primary, beside_the_field, beside_the_field);
    window.types("masks at 4 samples");
    assert!(window.says("No field has the keyboard"));
    window.click("Close");
    let in_the_panel = Pos2::new(100.0, 1500.0);
    window.drag(PointerButton::Primary, in_the_panel, in_the_panel);
    window.types("masks at 4 samples");
    assert!(*window.settings() == before && !window.app().export.saving.is_busy());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);

    window.click("Stencil export");
    window.types("p");
    assert!(!window.settings().post_depth, "after a click that hits, keys work again");
}

#[test]
fn quitting_waits_for_an_export() {
    let (mut window, folder) = open("");
    let ((release, held), ctx) = (std::sync::mpsc::channel::<()>(), window.0.ctx.clone());
    let (began, under_way) = std::sync::mpsc::channel();
    let _first = window.app().lab.start(&ctx, move |_, _: &crate::job::Reporter| {
        began.send(()).unwrap();
        held.recv()
    });
    under_way.recv().unwrap();
    window.press(Key::F12);
    window.ask(Action::Quit);
    assert!(!window.app().quit && window.says("Quit now, without it"));
    drop(release);
    window.until(|window| window.0.state().quit);
    assert!(folder.path().join("samplescope-001.png").exists());
}
