//! The whole window, on the real renderer, driven through its accessibility tree.

mod easel;
mod export;
mod files;
mod frame;
mod imports;
mod layout;
mod panels;
mod picture;
mod quality;
mod sharing;
mod tour;
mod work;

use std::cell::Ref;
use std::rc::Rc;

use egui::accesskit::Role;
use egui::{Event, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{NodeT, Queryable};

use super::action::Action;
use super::app::App;
use super::easel::{Drawer, Easel};
use super::lab::Studio;
use super::theme;
use crate::figure::Side;
use crate::render::{Frame, LoadedScene, Renderer};
use crate::settings::Settings;

/// The window's default size, and that of a small laptop.
const SIZES: [[f32; 2]; 2] = [[1500.0, 860.0], [1000.0, 640.0]];

struct Window(egui_kittest::Harness<'static, App>);

/// The harness leaves a margin that a real window lacks.
fn without_margins(ui: &mut egui::Ui, app: &mut App) {
    let whole = ui.ctx().content_rect();
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole));
    ui.set_clip_rect(whole);
    super::app::show(app, ui);
}

impl Window {
    /// A few large triangles in a small frame, changed by `KEY=VALUE` words.
    fn open(changes: &str) -> Self {
        Self::sized([1280.0, 2000.0], changes)
    }

    /// It draws on the test's thread, so that the test can look into its frames.
    fn sized(size: [f32; 2], changes: &str) -> Self {
        Self::in_studio(size, changes, |scene| {
            Studio::here(Rc::new(Renderer::of(crate::gpu::for_test(), &scene).unwrap()), scene)
        })
    }

    fn in_studio(size: [f32; 2], changes: &str, studio: fn(LoadedScene) -> Studio) -> Self {
        let mut settings =
            Settings { scene: "triangles".into(), size: Some([64, 48]), ..Settings::default() };
        for (key, value) in changes.split_whitespace().filter_map(|word| word.split_once('=')) {
            settings.set_named(key, value).unwrap();
        }
        let scene = crate::files::load_scene(&settings, &|_| {}).unwrap();
        let app = App::new(studio(scene.into()), settings, true, crate::ui::screenshot).unwrap();
        let builder =
            egui_kittest::Harness::builder().with_size(size).with_context_setup(theme::apply);
        let mut window = Self(builder.build_ui_state(without_margins, app));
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

    fn drawer(&self) -> Ref<'_, Drawer> {
        let Easel::Here(drawer) = &self.0.state().lab.easel else { panic!("it draws apart") };
        drawer.borrow()
    }

    /// What was really drawn.
    fn side(&self, side: Side) -> Ref<'_, Frame> {
        Ref::map(self.drawer(), |drawer| drawer.frame(side).unwrap())
    }

    fn frame(&self) -> Ref<'_, Frame> {
        self.side(Side::A)
    }

    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    /// Clicks each in turn: down through menus, or through groups that are folded.
    #[track_caller]
    fn clicks(&mut self, labels: &[&str]) {
        for label in labels {
            // A submenu's label ends in its arrow.
            let named = |own: String| own.strip_prefix(label).is_some_and(|rest| rest.len() <= 4);
            let all = self.0.query_all_by(|node| node.label().is_some_and(named));
            all.last().unwrap_or_else(|| panic!("nothing is called {label}")).click();
            self.settle();
        }
    }

    fn rest(&mut self) {
        self.settle();
        self.until(|window| window.0.state().lab.loading.is_none());
    }

    fn ask(&mut self, action: Action) {
        self.app().actions.push(action);
        self.rest();
    }

    /// As a keyboard sends it: the key, and the text that it types.
    fn types(&mut self, text: &str) {
        for letter in text.chars().map(String::from) {
            egui::Key::from_name(&letter).inspect(|&key| self.0.key_press(key));
            self.0.event(Event::Text(letter));
            self.0.step();
        }
        self.settle();
    }

    /// Whether some such text lies wholly inside the window, and so needs no scrolling.
    fn shows(&self, text: &str) -> bool {
        let window = self.0.ctx.content_rect();
        self.0.query_all_by_label_contains(text).any(|node| window.contains_rect(node.rect()))
    }

    /// The names of all that can be clicked, dragged or typed into. The legend's entries, which are
    /// as many as the picture has colours, are not among them.
    fn controls(&self) -> Vec<String> {
        let (window, shot) = (self.0.ctx.content_rect(), self.0.state().lab.print().unwrap());
        let entries = shot.legends().iter().flat_map(|legend| &legend.entries);
        let in_legend = |name: &String| entries.clone().any(|entry| entry.label == *name);
        use Role::*;
        #[rustfmt::skip]
        let roles = [
            Button, CheckBox, ComboBox, DisclosureTriangle, Link, MultilineTextInput, RadioButton,
            Slider, SpinButton, TextInput, MenuItem, Tab,
        ];
        let all = self.0.query_all_by(move |node| roles.contains(&node.role()));
        let seen = all.filter(|node| window.intersects(node.rect()));
        let names = seen.map(|node| node.accesskit_node().label().unwrap_or_default());
        names.filter(|name| !in_legend(name)).collect()
    }

    /// Where a pixel of one side is on screen.
    fn cell(&self, side: Side, pixel: [u32; 2]) -> Rect {
        self.0.state().viewport.panes[side as usize].placement.cell(pixel)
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
