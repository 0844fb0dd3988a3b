//! A captured frame in the window, and findings.

use std::path::PathBuf;

use egui::accesskit::Role;
use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;

use super::{SIZES, Window};
use crate::capture::Capture;
use crate::capture::frame::Step;
use crate::figure::Side;
use crate::settings::{CameraSettings, CompareMode, View};
use crate::ui::action::Action;
use crate::ui::dialogs::Document;

const SPARKLES: &str = "scene=sparkles view=shaded size=";
const LEFT_MOON: [u32; 2] = [110, 230];

/// The shipped frame, changed, in a file.
fn saved(folder: &tempfile::TempDir, change: impl FnOnce(&mut Capture)) -> PathBuf {
    let mut capture = Capture::unpack(include_bytes!("../../../assets/sparkles.frame")).unwrap();
    change(&mut capture);
    let path = folder.path().join("own.frame");
    std::fs::write(&path, capture.pack()).unwrap();
    path
}

impl Window {
    /// With the search for faults cancelled, which would take most of a test's time.
    fn of_frame(changes: &str) -> Self {
        let mut window = Self::open(&format!("{SPARKLES} {changes}"));
        window.stop_looking();
        window
    }

    fn stop_looking(&mut self) {
        self.until(|window| window.says("Findings"));
        if self.says("Cancel") {
            self.click("Cancel");
        }
    }

    fn fill(&mut self, field: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, field).click();
        self.settle();
        self.0.event(egui::Event::Text(text.into()));
        self.settle();
    }

    fn select_at(&mut self, pixel: [u32; 2]) {
        let at = self.cell(Side::A, pixel).center();
        self.drag(PointerButton::Primary, at, at);
        self.until(|window| window.says("Edit its shader"));
    }

    fn color(&self, side: Side, [x, y]: [u32; 2]) -> [u8; 3] {
        let frame = self.side(side);
        let at = 4 * (y * frame.plan.size[0] + x) as usize;
        frame.pixels().unwrap()[at..at + 3].try_into().unwrap()
    }
}

#[test]
fn a_frame_arrives_as_captured_and_takes_no_change_in_or_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("view=deferred samples=1 raster.centroid=on");
    window.app().lab.settings.shader.source = Some("void main() {}".into());
    window.ask(Action::Open(saved(&folder, |_| {})));
    window.stop_looking();
    let (frame, own) = (window.frame(), window.settings());
    assert_eq!((frame.plan.size, frame.plan.samples, own.view), ([640, 360], 4, View::Shaded));
    assert!(
        !own.raster.centroid && own.shader.source.is_none() && !window.says("not the frame as")
    );
    drop(frame);

    window.click("Pass 2 tone map");
    assert_eq!((window.frame().plan.size, window.frame().plan.samples), ([640, 360], 1));
    window.click("Pass 0 scene");
    window.click("Show the final picture");
    assert!(window.frame().settings.capture.presented && window.frame().plan.samples == 4);

    window.ask(Action::EditDraw(3));
    window.ask(Action::ShowScene("triangles"));
    assert!(window.settings().shader.source.is_none() && !window.app().notices.has_problem());
    assert_ne!(window.frame().plan.size, [640, 360]);
}

#[test]
fn a_thumbnail_is_the_picture_that_the_pass_left() {
    let window = Window::of_frame("capture.presented=on");
    let stored = |pass| window.drawer().renderer.stored_picture(pass, [640, 360]).unwrap().unwrap();
    let at = 3 * (LEFT_MOON[1] * 640 + LEFT_MOON[0]) as usize;
    let shown = window.color(Side::A, LEFT_MOON);
    assert!(stored(2)[at..].iter().zip(shown).all(|(&a, b)| a.abs_diff(b) <= 1), "{shown:?}");
    assert!(stored(0)[at] > 100 && stored(0)[at..at + 3] == stored(1)[at..at + 3]);
}

#[test]
fn a_frame_has_no_camera_and_offers_only_the_views_that_can_show_it() {
    let mut window = Window::of_frame("");
    let middle = window.picture().center();
    window.drag(PointerButton::Primary, middle, middle + egui::vec2(60.0, 30.0));
    window.press(Key::Space);
    assert!(window.says("no camera"));
    assert_eq!(
        (&window.settings().camera, window.settings().time),
        (&CameraSettings::default(), 0.0)
    );

    window.ask(Action::ShowView(View::Deferred));
    assert!(window.says("own materials") && window.settings().view == View::Shaded);
    window.choose("View", "Shader");
    assert!(window.settings().shader.source.is_none() && window.says("Select a draw"));
    window.click("View");
    assert!(window.says("Stencil") && !window.says("Deferred"));
}

#[test]
fn a_click_selects_a_draw_which_can_be_hidden_and_edited_and_its_text_stays_out_of_exports() {
    let (mut window, folder) = (Window::of_frame(""), tempfile::tempdir().unwrap());
    let own = window.color(Side::A, LEFT_MOON);
    window.select_at(LEFT_MOON);
    assert!(window.says("Draw 1  left moon"));
    window.click("Hide");
    assert!(window.color(Side::A, LEFT_MOON) != own && window.says("Draw 1  left moon"));
    window.click("Reset");

    window.click("Edit its shader");
    assert_eq!(
        (window.color(Side::A, LEFT_MOON), &window.settings().capture.draws[..]),
        (own, "1")
    );
    let other_moon = window.color(Side::A, [530, 110]);
    let source = window.app().lab.settings.shader.source.as_mut().unwrap();
    *source = source.replace("color = uColor", "color = vec3(0, 1, 0) + 0.0 * uColor");
    window.settle();
    assert_eq!(
        (window.color(Side::A, LEFT_MOON), window.color(Side::A, [530, 110])),
        ([0, 255, 0], other_moon)
    );

    window.click("Keep");
    for (answer, is_held) in [("Leave it out", false), ("Embed the text", true)] {
        let path = folder.path().join(format!("{is_held}.png"));
        window.ask(Action::SaveTo(Document::Figure, path.clone()));
        window.click(answer);
        window.until(|window| path.exists() && !window.0.state().export.saving.is_busy());
        let held = crate::files::open(&path, &Default::default()).unwrap().settings.shader.source;
        assert_eq!(held.is_some_and(|text| text.contains("uColor")), is_held);
    }

    window.ask(Action::ShowView(View::Shader));
    window.app().lab.settings.shader.source = Some("broken".into());
    window.settle();
    assert!(window.says("last shader that compiled"));
    window.click("Discard");
    assert_eq!(window.color(Side::A, LEFT_MOON), own);
}

#[test]
fn what_if_applies_to_the_chosen_draws() {
    let mut window = Window::of_frame("");
    let picture = |window: &Window| window.frame().pixels().unwrap();
    let white = |window: &Window| picture(window).chunks(4).filter(|own| *own == [255; 4]).count();
    let sparkles = white(&window);
    window.clicks(&["Draws", "Choose draw 1", "What if", "Centroid interpolation"]);
    assert!(sparkles > 50 && white(&window) == sparkles);
    window.clicks(&["Choose draw 3", "Choose draw 2"]);
    assert_eq!((&window.settings().capture.draws[..], white(&window)), ("1-3", 0));
}

#[test]
fn ten_thousand_draws_lay_out_only_the_rows_in_sight() {
    let folder = tempfile::tempdir().unwrap();
    let path = saved(&folder, |Capture { frame, blobs, .. }| {
        let vertices = blobs.len() as u32;
        blobs.push(vec![]);
        let sky = frame.draws().next().unwrap().clone();
        let tile = |k| crate::capture::frame::Draw {
            name: format!("tile {k}"),
            primitives: 0,
            vertices,
            ..sky.clone()
        };
        frame.passes[0].steps.extend((0..10_000).map(tile).map(Step::Draw));
    });
    let mut window = Window::open("");
    window.ask(Action::Open(path));
    window.stop_looking();
    window.click("Draws");
    let rows = |window: &Window| window.0.query_all_by_label_contains("Choose draw").count();
    assert!((5..15).contains(&rows(&window)), "{}", rows(&window));
    window.app().draw_list.selected = Some(9000);
    window.settle();
    assert!(window.says("Choose draw 9000") && !window.says("Choose draw 8980"));
    window.fill("Search the draws", "tile 777");
    assert!(window.says("Choose draw 781") && rows(&window) <= 11);
}

#[test]
fn a_finding_leads_to_its_pixel_with_the_cure_as_side_b() {
    let mut window = Window::sized(SIZES[1], SPARKLES);
    window.until(|window| window.says("Extrapolation in knot"));
    assert!(window.controls().len() <= 25, "{:?}", window.controls());
    window.click("Extrapolation in knot");
    let (own, pin) = (window.settings(), window.settings().picture.pinned.unwrap());
    assert_eq!(own.compare.mode, CompareMode::Wipe);
    assert!(own.side_b().unwrap().unwrap().raster.centroid && !own.raster.centroid);
    let (cell, fault_side) = (window.cell(Side::A, pin), window.0.state().viewport.panes[0].area);
    assert!(fault_side.contains_rect(cell) && cell.width() > 5.0, "{cell:?}");
    let [fault, cured] = [Side::A, Side::B].map(|side| window.color(side, pin));
    assert!(fault[0] > 200 && cured[0] < 150, "{fault:?} {cured:?}");
    assert!(window.says("Draw 3  knot") && !window.says("Look again"));
    assert!(!window.says("not the frame as"));
}

#[test]
fn the_picture_glides_to_a_finding() {
    let mut window = Window::sized(SIZES[1], SPARKLES);
    window.until(|window| window.says("Extrapolation in knot"));
    window.app().actions.push(Action::ShowFinding(0));
    let sides = [(); 4].map(|()| {
        window.0.step();
        window.cell(Side::A, [0, 0]).width()
    });
    assert!(sides[0] < sides[1] && sides[1] < sides[2] && sides[2] == sides[3], "{sides:?}");
}

#[test]
fn a_model_is_looked_at_only_on_request() {
    let mut window = Window::open("scene=centroid size=[160,90]");
    assert!(!window.says("Findings"));
    window.clicks(&["Measure", "Find faults"]);
    window.until(|window| window.says("Extrapolation"));
    window.ask(Action::ShowFinding(0));
    assert!(window.settings().picture.pinned.is_some() && !window.app().notices.has_problem());
    window.app().lab.settings.camera.yaw = 20.0;
    window.settle();
    assert!(window.says("Look again"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_starts_only_at_a_click_and_one_that_draws_nothing_says_so() {
    let (mut window, folder) = (Window::open(""), tempfile::tempdir().unwrap());
    let mark = folder.path().join("ran");
    window.app().export.folder = folder.path().into();
    window.clicks(&["File", "Capture a program…", "Capture its first frame"]);
    window.fill("Command", &format!("touch '{}'", mark.display()));
    assert!(!mark.exists());
    window.click("Start");
    window.until(|window| window.says("made no OpenGL context") && window.says("Start"));
    assert!(mark.exists() && !window.settings().to_toml().unwrap().contains("touch"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_is_started_gives_a_frame_which_is_saved_and_opened() {
    let (mut window, folder) = (Window::open(""), tempfile::tempdir().unwrap());
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/capture/faults.c");
    let mut compiler = std::process::Command::new("cc");
    compiler.args([source, "-o", "faults", "-lEGL", "-lGL", "-lm"]).current_dir(&folder);
    assert!(compiler.status().unwrap().success());
    window.app().export.folder = folder.path().into();
    window.clicks(&["File", "Capture a program…", "Capture its first frame"]);
    window.fill("Command", "./faults wires");
    window.fill("In folder", folder.path().to_str().unwrap());
    window.press(Key::Enter);
    window.until(|window| window.says("Extrapolation in") && !window.says("Capture its first"));
    assert_eq!(window.settings().model, Some(folder.path().join("samplescope-001.frame")));
    assert_eq!((window.frame().plan.size, window.frame().plan.samples), ([160, 120], 4));
}
