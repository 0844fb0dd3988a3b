//! The pointer and the keys over the picture.

use egui::{Key, PointerButton, vec2};

use super::Window;
use crate::inspect::Fragment;
use crate::settings::Picture;

fn wheel(window: &mut Window, notches: f32) {
    window.0.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: vec2(0.0, notches),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: egui::Modifiers::NONE,
    });
    window.settle();
}

#[test]
fn hovering_and_zooming_draw_no_frame_and_the_window_comes_to_rest() {
    let mut window = Window::open("");
    let drawn = window.app().lab.serial;
    window.0.hover_at(window.picture().center() + vec2(1.0, 1.0));
    window.until(|window| window.says("Pixel 32, 24"));
    wheel(&mut window, 3.0);
    assert_eq!(window.app().lab.serial, drawn);
    window.0.run_steps(20);
    window.until(|window| !window.0.ctx.has_requested_repaint());
}

/// Some height makes a panel's contents just fit, where a scroll bar could come and go for ever.
#[test]
fn the_window_comes_to_rest_at_any_height() {
    let mut window = Window::open("picture.pinned=[32,24]");
    for height in (560..1100).step_by(6) {
        window.0.set_size(vec2(1280.0, height as f32));
        window.0.run_steps(6);
        assert!(!window.0.ctx.has_requested_repaint(), "at a height of {height}");
    }
}

#[test]
fn a_drag_orbits_and_r_goes_back() {
    let mut window = Window::open("");
    let (before, middle) = (window.frame().pixels().unwrap(), window.picture().center());
    window.drag(PointerButton::Primary, middle, middle + vec2(80.0, 0.0));
    assert!(window.settings().camera.yaw < 0.0 && window.settings().picture.pinned.is_none());
    assert_ne!(window.frame().pixels().unwrap(), before);
    window.press(Key::R);
    assert_eq!(window.frame().pixels().unwrap(), before);
}

#[test]
fn in_flight_a_drag_turns_the_camera_where_it_stands_and_keys_move_it() {
    let mut window = Window::open("camera.yaw=30 time=2");
    let pose = |window: &Window| {
        let to_scene = window.frame().camera.view.inverse();
        (to_scene.w_axis.truncate(), -to_scene.z_axis.truncate())
    };
    let (start, middle) = (pose(&window), window.picture().center());
    window.press(Key::V);
    window.drag(PointerButton::Primary, middle, middle + vec2(80.0, -30.0));
    let turned = pose(&window);
    assert!(turned.0.distance(start.0) < 1e-3 && turned.1.y > start.1.y);
    assert!(start.1.cross(turned.1).y < -0.1, "it looks to the right");
    window.press(Key::W);
    assert!((pose(&window).0 - turned.0).normalize().dot(turned.1) > 0.999);
    window.press(Key::E);
    assert!(window.settings().stencil_export);
    window.press(Key::Escape);
    window.press(Key::E);
    assert!(!window.settings().stencil_export);
}

#[test]
fn after_a_double_click_the_camera_orbits_around_that_point() {
    let mut window = Window::open("camera.yaw=10 camera.distance=1.2");
    let at = window.picture().center() - vec2(125.0, 25.0);
    window.0.hover_at(at);
    window.settle();
    let pixel = window.app().viewport.hovered.unwrap().1;
    let point = crate::ui::orbit::point_at(&window.frame(), pixel).unwrap().unwrap();
    let (scene, owner) = (
        window.0.state().lab.scene(),
        crate::inspect::pixel(&window.frame(), pixel).unwrap().samples[0].owner.unwrap(),
    );
    let instance = &scene.instances[owner as usize];
    let [a, b, c] =
        scene.corners(instance, 0).map(|corner| instance.transform.transform_point3(corner));
    assert!((b - a).cross(c - a).normalize().dot(point - a).abs() < 0.01, "it is on its triangle");
    for pressed in [true, false, true, false] {
        let (button, modifiers) = (PointerButton::Primary, egui::Modifiers::NONE);
        window.0.input_mut().events.push(egui::Event::PointerButton {
            pos: at,
            button,
            pressed,
            modifiers,
        });
    }
    window.settle();
    for _ in 0..2 {
        let seen = window.frame().camera.world_to_clip().project_point3(point);
        assert!(seen.truncate().length() < 1e-3, "{seen}");
        window.drag(PointerButton::Primary, at, at + vec2(70.0, 40.0));
    }
}

#[test]
fn the_wheel_keeps_the_same_pixel_under_the_pointer() {
    let mut window = Window::open("");
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..4 {
        window.press(Key::F);
        let offset = vec2(rng.f32() - 0.5, rng.f32() - 0.5) * 400.0;
        window.0.hover_at(window.picture().center() + offset);
        window.settle();
        let under = window.app().viewport.hovered.unwrap().1;
        wheel(&mut window, 1.0 + 5.0 * rng.f32());
        assert!(window.settings().picture.zoom > 1.0);
        assert_eq!(window.app().viewport.hovered.unwrap().1, under);
    }
    wheel(&mut window, -50.0);
    assert_eq!(window.settings().picture, Picture::default());
}

#[test]
fn a_click_pins_arrows_step_and_escape_lets_go() {
    let mut window = Window::open("");
    let point = window.picture().center() + vec2(1.0, 1.0);
    window.drag(PointerButton::Primary, point, point);
    assert_eq!(window.settings().picture.pinned, Some([32, 24]));
    window.press(Key::ArrowLeft);
    window.press(Key::ArrowDown);
    window.until(|window| window.says("Pixel 31, 25"));
    let history = crate::inspect::pixel(&window.frame(), [31, 25]).unwrap();
    let card = |window: &Window, fragment: &Fragment| window.says(&fragment.object);
    let hidden = history.fragments.iter().filter(|fragment| fragment.owned_mask == 0).count();
    assert!(history.fragments.iter().all(|own| card(&window, own) == (own.owned_mask != 0)));
    window.click(&format!("{hidden} hidden or discarded"));
    assert!(history.fragments.iter().all(|fragment| card(&window, fragment)));
    assert!(window.says("gl_SampleMaskIn") && !window.says("CPU"));
    window.press(Key::Z);
    assert!(window.app().viewport.shows_samples());
    window.press(Key::Escape);
    assert_eq!(window.settings().picture.pinned, None);
}

#[test]
fn the_pin_stays_on_its_part_of_the_scene_when_the_frame_is_reshaped() {
    let point_under_pin = |window: &Window| {
        let (frame, [x, y]) = (&window.frame(), window.settings().picture.pinned.unwrap());
        let share =
            (glam::uvec2(x, y).as_vec2() + 0.5) / glam::UVec2::from(frame.plan.size).as_vec2();
        let ray = frame.camera.projection.inverse().project_point3((2.0 * share - 1.0).extend(0.0));
        (frame.camera.view, ray.normalize())
    };
    // The scene's own camera, and the one that frames any model.
    for camera in [0, 9] {
        let changes = format!("size= picture.pinned=[100,120] camera.index={camera}");
        let mut window = Window::sized([1100.0, 600.0], &changes);
        let (view, ray) = point_under_pin(&window);
        for room in [vec2(1700.0, 640.0), vec2(1000.0, 800.0)] {
            let size = window.frame().plan.size;
            window.0.set_size(room);
            window.settle();
            assert_ne!(window.frame().plan.size, size);
            let now = point_under_pin(&window);
            assert!(now.0 == view && now.1.angle_between(ray) < 0.005, "{camera}, {room}");
        }
    }
}

#[test]
fn the_wipe_follows_the_pointer_without_a_new_frame() {
    let mut window = Window::open("compare.mode=wipe");
    let (drawn, area) = (window.app().lab.serial, window.picture());
    window.drag(PointerButton::Primary, area.center(), area.lerp_inside(vec2(0.25, 0.5)));
    assert!((window.settings().compare.wipe - 0.25).abs() < 0.01);
    assert_eq!(window.app().lab.serial, drawn);
}

#[test]
fn time_stands_still_until_play() {
    let mut window = Window::open("");
    assert_eq!(window.settings().time, 0.0);
    window.press(Key::Space);
    assert!(window.frame().settings.time > 0.0);
    window.clicks(&["Display", "Play"]);
    let paused = window.settings().time;
    window.settle();
    assert_eq!(window.settings().time, paused);
}

#[test]
fn an_automatic_frame_is_a_whole_number_of_screen_pixels_at_any_scale() {
    for (scale, magnified) in [(1.0, 2.0), (1.25, 3.0), (1.5, 3.0), (2.0, 4.0)] {
        let mut window = Window::sized([1103.0, 641.0], "size=");
        window.0.set_pixels_per_point(scale).step();
        window.0.set_size(vec2(1103.0, 641.0));
        window.settle();
        let (placement, area) = (window.app().viewport.panes[0].placement, window.picture());
        assert!((placement.pixel * scale - magnified).abs() < 1e-3, "{placement:?} at {scale}");
        let spare = window.app().viewport.panes[0].area.size() - placement.rect().size();
        assert!(spare.min_elem() > -0.01 && spare.max_elem() < magnified, "{area:?}, {spare:?}");
    }
}

#[test]
fn a_comparison_shows_both_sides_masks_and_marks_those_that_differ() {
    let crossing = "size=[320,180] picture.pinned=[139,95]";
    let mut window = Window::sized(super::SIZES[1], &format!("{crossing} compare.mode=wipe"));
    window.until(|window| window.shows("0xF, unlike the other side"));
    window.press(Key::P);
    window.until(|window| !window.says("unlike the other side"));
    assert!(window.shows("= raster"), "equal masks share a row");
}
