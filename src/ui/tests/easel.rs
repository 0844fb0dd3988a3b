//! The window with its frames on another thread, as it really runs.

use std::sync::mpsc::{Sender, channel};

use super::Window;
use crate::figure::Side;
use crate::gpu::SameGpu;
use crate::settings::{Settings, View};
use crate::ui::action::Action;
use crate::ui::easel::Easel;
use crate::ui::lab::Studio;

impl Window {
    fn threaded(changes: &str) -> Self {
        let mut window = Self::in_studio([1280.0, 2000.0], changes, |scene| {
            let own = crate::gpu::for_test();
            let gpu = SameGpu::new(&own, None);
            let easel = Easel::apart(gpu.clone(), scene.clone()).unwrap();
            Studio { easel, gpu, caps: own.caps().clone(), scene }
        });
        window.until_drawn();
        window
    }

    fn until_drawn(&mut self) {
        self.settle();
        self.until(|window| window.0.state().lab.is_drawn() && !window.0.state().lab.is_busy());
    }

    /// Keeps the easel from all other work until the result is dropped, as an endless frame would.
    fn stall(&self) -> Sender<()> {
        let (hold, held) = channel();
        self.0.state().lab.easel.ask(&self.0.ctx, move |_| held.recv());
        hold
    }

    fn on_screen(&self) -> &Settings {
        &self.0.state().lab.print().unwrap().side(Side::A).settings
    }
}

#[test]
fn the_panels_answer_while_a_frame_is_drawn_and_the_last_settings_are_the_ones_shown() {
    let mut window = Window::threaded("");
    let (stall, before) = (window.stall(), window.0.state().lab.serial);
    window.choose("View", "Stencil");
    window.until(|window| window.says("Busy"));
    for view in [View::Deferred, View::Visibility, View::Shaded] {
        window.ask(Action::ShowView(view));
    }
    assert_eq!((window.settings().view, window.on_screen().view), (View::Shaded, View::Coverage));
    drop(stall);
    window.until(|window| window.on_screen().view == View::Shaded && !window.says("Busy"));
    assert_eq!(window.0.state().lab.serial, before + 2, "the views between are passed over");
}

#[test]
fn a_pin_is_read_from_the_picture_on_screen_when_the_easel_is_free() {
    let (mut window, here) = (Window::threaded(""), Window::open("picture.pinned=[32,24]"));
    let stall = window.stall();
    window.app().lab.settings.picture.pinned = Some([32, 24]);
    window.settle();
    assert!(!window.says("Pixel 32, 24"));
    drop(stall);
    window.until(|window| window.says("Pixel 32, 24"));
    assert_eq!(window.controls(), here.controls());
}

#[test]
fn a_scene_that_arrives_during_a_frame_is_drawn_and_one_that_is_cancelled_is_not() {
    let mut window = Window::threaded("");
    let is_uploading =
        |window: &Window| window.0.state().lab.loading.as_ref().is_some_and(|it| it.is_uploading());
    for (scene, is_cancelled) in [("wires", false), ("glass", true)] {
        let stall = window.stall();
        window.app().lab.settings.exposure += 1.0;
        window.app().actions.push(Action::ShowScene(scene));
        window.until(is_uploading);
        if is_cancelled {
            window.app().lab.cancel_load();
        }
        drop(stall);
        window.until_drawn();
        let drawn = window
            .0
            .state()
            .lab
            .easel
            .ask(&window.0.ctx, |drawer| drawer.renderer.scene().name.clone());
        assert_eq!((&*drawn.wait(), &*window.on_screen().scene), ("wires", "wires"));
    }
}

#[test]
fn a_failure_that_the_user_has_moved_on_from_undoes_nothing() {
    let mut window = Window::threaded("");
    let stall = window.stall();
    window.app().lab.settings.size = Some([1 << 20; 2]);
    window.settle();
    window.app().lab.settings.size = Some([40, 30]);
    drop(stall);
    window.until(|window| window.on_screen().size == Some([40, 30]));
    assert!(!window.0.state().notices.has_failure());
}

#[test]
fn the_picture_goes_on_while_a_job_has_the_driver() {
    let mut window = Window::threaded("");
    let (ctx, settings) = (window.0.ctx.clone(), window.settings().clone());
    let _job = window.app().lab.start(&ctx, move |renderer, _: &crate::job::Reporter| {
        let mut frames =
            std::iter::repeat_with(|| renderer.render(&settings, crate::render::Detail::Bare));
        frames.try_for_each(|frame| frame.map(drop))
    });
    for lights in 0..20 {
        window.app().lab.settings.lights = lights;
        window.until(|window| window.on_screen().lights == lights);
    }
    assert!(window.0.state().lab.jobs.busy());
}

#[test]
fn a_failure_is_told_though_the_clock_has_moved_on() {
    let mut window = Window::threaded("");
    let stall = window.stall();
    (window.app().playing, window.app().lab.settings.size) = (true, Some([1 << 20; 2]));
    window.settle();
    drop(stall);
    window.until(|window| window.0.state().notices.has_failure());
    assert_eq!(window.settings().size, Some([64, 48]));
}

#[test]
fn only_settings_that_have_been_drawn_count_as_proven() {
    let mut window = Window::threaded("");
    let stall = window.stall();
    for lights in [5, 6] {
        window.app().lab.settings.lights = lights;
        window.settle();
    }
    drop(stall);
    window.until(|window| {
        let is_latest = window.on_screen().lights == 6;
        assert_eq!(window.0.state().lab.is_proven(), is_latest);
        is_latest
    });
}
