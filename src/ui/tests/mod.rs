//! The whole window, on the real renderer, driven through its accessibility tree.

mod export;
mod files;
mod imports;
mod panels;
mod picture;
mod quality;
mod sharing;
mod work;

use std::rc::Rc;

use egui::accesskit::Role;
use egui::{Event, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::Queryable;

use super::app::App;
use super::theme;
use crate::figure::Side;
use crate::render::{Frame, Renderer};
use crate::settings::Settings;

struct Window(egui_kittest::Harness<'static, App>);

impl Window {
    /// A few large triangles in a small frame, changed by `KEY=VALUE` words.
    fn open(changes: &str) -> Self {
        Self::sized([1280.0, 2000.0], changes)
    }

    fn sized(size: [f32; 2], changes: &str) -> Self {
        let mut settings =
            Settings { scene: "triangles".into(), size: Some([64, 48]), ..Settings::default() };
        for (key, value) in changes.split_whitespace().filter_map(|word| word.split_once('=')) {
            settings.set(key, value).unwrap();
        }
        let scene = crate::files::load_scene(&settings, &|_| {}).unwrap();
        let renderer = Rc::new(Renderer::new(crate::gpu::for_test(), scene).unwrap());
        let app = App::new(renderer, settings, true, crate::ui::screenshot).unwrap();
        let builder =
            egui_kittest::Harness::builder().with_size(size).with_context_setup(theme::apply);
        let mut window =
            Self(builder.build_ui_state(|ui, app: &mut App| super::app::show(app, ui), app));
        window.settle();
        window
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    /// For what another thread does, or what is paced by the clock.
    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            if done(self) {
                return self.settle();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.0.step();
        }
        panic!("gave up waiting");
    }

    fn app(&mut self) -> &mut App {
        self.0.state_mut()
    }

    fn settings(&self) -> &Settings {
        &self.0.state().lab.settings
    }

    /// What was really drawn.
    fn frame(&self) -> &Frame {
        self.0.state().lab.shot.as_ref().unwrap().frame(Side::A)
    }

    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn choose(&mut self, list: &str, entry: &str) {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.settle();
        self.click(entry);
    }

    fn press(&mut self, key: egui::Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn picture(&self) -> Rect {
        self.0.get_by_label("Picture").rect()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    /// A click, if the two are the same.
    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.button(from, button, true);
        for share in [0.5, 1.0].into_iter().filter(|_| from != to) {
            self.0.hover_at(from.lerp(to, share));
        }
        self.button(to, button, false);
        self.settle();
    }
}
