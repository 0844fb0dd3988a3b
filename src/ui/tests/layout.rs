//! The window stays calm, and its panels stay off the picture.

use egui::accesskit::Role;
use egui::{Key, Rect};
use egui_kittest::kittest::Queryable;

use super::{SIZES, Window};
use crate::figure::Side;
use crate::settings::{Choice, CompareMode, View};
use crate::ui::action::Action;
use crate::ui::form;

const MOST_CONTROLS: usize = 25;

#[test]
fn every_view_has_few_controls_in_sight_and_the_three_switches_once_each() {
    for size in SIZES {
        let mut window =
            Window::sized(size, "picture.pinned=[32,24] quality.samples=16 post.frames=2");
        for (&view, mode) in
            View::ALL.iter().flat_map(|view| [(view, CompareMode::Off), (view, CompareMode::Wipe)])
        {
            window.app().lab.settings.compare.mode = mode;
            window.choose("View", &form::capitalised(view.name()));
            window.until(|window| window.says("Pixel 32, 24") && !window.0.state().lab.jobs.busy());
            assert_eq!(window.frame().settings.view, view);
            let controls = window.controls();
            assert!(controls.len() <= MOST_CONTROLS, "{view:?}, {mode:?}, {size:?}: {controls:?}");
            for switch in ["Samples", "Post-depth coverage", "Stencil export"] {
                assert_eq!(controls.iter().filter(|name| *name == switch).count(), 1, "{switch}");
            }
        }
    }
}

#[test]
fn the_toolbar_is_one_row_in_the_least_window_even_with_both_extensions_emulated() {
    let names = crate::gpu::Extension::ALL.map(|it| format!("'{}'", it.name())).join(",");
    let window = Window::sized([900.0, 540.0], &format!("disabled_extensions=[{names}]"));
    let last_badge = window.0.get_all_by_label("emulated").last().unwrap().rect();
    let [first, last] = ["Magnify", "Export"].map(|name| window.0.get_by_label(name).rect());
    assert!(last_badge.right() < first.left() && last.right() <= 900.0, "{last_badge:?} {first:?}");
    assert!(last.y_range().contains(last_badge.center().y));
}

#[test]
fn no_panel_changes_the_frame_or_the_pin_and_nothing_covers_the_pin() {
    for size in SIZES {
        let mut window = Window::sized(size, "size=");
        let [width, height] = window.frame().plan.size;
        let pin = [3, height - 2];
        window.app().lab.settings.picture.pinned = Some(pin);
        let changes: [&dyn Fn(&mut Window); 6] = [
            &|window| window.ask(Action::ShowView(View::Shader)),
            &|window| window.ask(Action::ShowView(View::Stencil)),
            &|window| window.press(Key::B),
            &|window| window.app().notices.fail("Bad news, at some length. ".repeat(12)),
            &|window| window.press(Key::B),
            &|window| window.app().notices.done("Good news"),
        ];
        for change in changes {
            change(&mut window);
            window.settle();
            assert_eq!(window.frame().plan.size, [width, height]);
            assert_eq!(window.settings().picture.pinned, Some(pin));
            let (cell, picture) = (window.cell(Side::A, pin), window.picture());
            assert!(picture.expand(0.5).contains_rect(cell), "{cell:?} is outside {picture:?}");
            let words = window.0.query_all_by(|it| matches!(it.role(), Role::Label | Role::Button));
            let over: Vec<Rect> =
                words.map(|it| it.rect()).filter(|it| it.intersects(picture.shrink(1.0))).collect();
            assert!(over.is_empty(), "{over:?} lie over the picture");
        }
    }
}
