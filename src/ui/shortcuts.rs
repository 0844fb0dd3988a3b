//! The keyboard: one table that both handles the keys and fills the help sheet.

use egui::{Event, Key, Modifiers, Ui};

use super::app::App;
use super::capture::Output;
use super::dialogs::Dialog;
use super::viewport::Zoom;
use super::{Action, orbit, panels, theme, top_bar};
use crate::settings::{Choice, View, presets};

struct Shortcut {
    shown: &'static str,
    about: &'static str,
    /// Whether Ctrl is held. Those that need it work while typing too.
    ctrl: bool,
    keys: &'static [Key],
    /// Takes the pressed key's place in `keys`.
    run: fn(&mut App, usize),
}

const fn plain(
    shown: &'static str,
    about: &'static str,
    keys: &'static [Key],
    run: fn(&mut App, usize),
) -> Shortcut {
    Shortcut { shown, about, ctrl: false, keys, run }
}

const fn ctrl(
    shown: &'static str,
    about: &'static str,
    keys: &'static [Key],
    run: fn(&mut App, usize),
) -> Shortcut {
    Shortcut { shown, about, ctrl: true, keys, run }
}

const DIGITS: [Key; View::ALL.len()] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7];
const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

const SHORTCUTS: &[Shortcut] = &[
    plain("1 to 7", "Choose a view", &DIGITS, |app, n| app.lab.settings.view = View::ALL[n]),
    plain("M", "The next sample count", &[Key::M], |app, _| next_count(app)),
    plain("P", "Post-depth coverage", &[Key::P], |app, _| app.lab.settings.post_depth ^= true),
    plain("E", "Stencil export", &[Key::E], |app, _| app.lab.settings.stencil_export ^= true),
    plain("C", "Compare", &[Key::C], |app, _| panels::compare::toggle(&mut app.lab.settings)),
    plain("G", "Show the shader", &[Key::G], |app, _| app.windows.passes ^= true),
    plain("L", "The legend", &[Key::L], |app, _| app.lab.settings.figure.legend ^= true),
    plain("B", "The side panels", &[Key::B], |app, _| app.panels_hidden ^= true),
    plain("Space", "Play or pause", &[Key::Space], |app, _| app.playing ^= true),
    plain("+ and -", "Zoom the picture", &[Key::Minus, Key::Plus, Key::Equals], |app, n| {
        app.actions.push(Action::Zoom(if n == 0 { Zoom::Out } else { Zoom::In }));
    }),
    plain("Z", "Zoom to the samples", &[Key::Z], |app, _| {
        app.actions.push(Action::Zoom(Zoom::Samples));
    }),
    plain("F", "Fit the picture", &[Key::F], |app, _| app.actions.push(Action::Zoom(Zoom::Fit))),
    plain("R", "Reset the camera", &[Key::R], |app, _| orbit::reset(&mut app.lab.settings.camera)),
    plain("Arrows", "Step the pinned pixel", &ARROWS, |app, n| {
        app.viewport.step_pin(&mut app.lab.settings.picture, [[-1, 0], [1, 0], [0, -1], [0, 1]][n]);
    }),
    plain("Esc", "Close what is open, or unpin", &[Key::Escape], |app, _| app.escape()),
    plain("T", "Start or leave the tour", &[Key::T], |app, _| app.actions.push(Action::ToggleTour)),
    plain("Page Up, Down", "Back and next on the tour", &[Key::PageUp, Key::PageDown], |app, n| {
        let to = app.tour.and_then(|at| (at + 2 * n).checked_sub(1));
        app.actions.extend(to.filter(|&to| to < presets::all().len()).map(Action::Visit));
    }),
    plain("S or F12", "Save a PNG", &[Key::S, Key::F12], |app, _| {
        app.actions.push(Action::Capture(Output::Png));
    }),
    ctrl("Ctrl+S", "Save the settings", &[Key::S], |app, _| {
        app.actions.push(Action::Capture(Output::Settings));
    }),
    ctrl("Ctrl+O", "Open a file", &[Key::O], |app, _| app.actions.push(Action::Ask(Dialog::Input))),
    plain("F1 or H", "This sheet", &[Key::F1, Key::H], |app, _| app.windows.help ^= true),
    ctrl("Ctrl+Q", "Quit", &[Key::Q], |app, _| app.quit = true),
];

const MOUSE: [(&str, &str); 10] = [
    ("Drag", "Orbit the camera, or paint with the brush"),
    ("Shift+drag", "Pan the camera"),
    ("Ctrl+wheel, Ctrl+drag", "Move the camera in and out"),
    ("Wheel", "Zoom the picture"),
    ("Right or middle drag", "Pan a zoomed picture, or else the camera"),
    ("Hover", "Preview a pixel"),
    ("Click", "Pin a pixel"),
    ("Double-click", "Zoom to its samples, and back"),
    ("Drop a file", "Open a model, a saved view or a shader"),
    ("Ctrl with + or -", "Scale the whole interface"),
];

fn next_count(app: &mut App) {
    let higher = app.lab.caps().counts().into_iter().find(|&n| n > app.lab.settings.samples);
    top_bar::set_count(&mut app.lab.settings, higher.unwrap_or(1));
}

pub fn handle(ctx: &egui::Context, app: &mut App) {
    let elsewhere = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
    // A control that was reached with Tab has its own use for these.
    let focused = ctx.egui_wants_keyboard_input();
    let taken = |key: Key| match key {
        Key::F1 | Key::F12 => false,
        _ => elsewhere || focused && (ARROWS.contains(&key) || key == Key::Space),
    };
    let press = |event: &Event| match *event {
        // A key that is held steps the pin, but does not flicker a switch or fill a folder.
        Event::Key { key, pressed: true, repeat, modifiers, .. }
            if !repeat || ARROWS.contains(&key) =>
        {
            Some((key, modifiers))
        }
        _ => None,
    };
    let presses: Vec<(Key, Modifiers)> = ctx.input(|i| i.events.iter().filter_map(press).collect());
    for (key, held) in presses.into_iter().filter(|(_, held)| !held.alt) {
        for shortcut in SHORTCUTS.iter().filter(|s| s.ctrl == held.command) {
            let place = shortcut.keys.iter().position(|&own| own == key);
            if let Some(place) = place.filter(|_| shortcut.ctrl || !taken(key)) {
                (shortcut.run)(app, place);
            }
        }
    }
}

pub fn help(ui: &mut Ui) {
    fn table(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'static str, &'static str)>) {
        ui.vertical(|ui| {
            ui.colored_label(theme::ACCENT, title);
            egui::Grid::new(title).min_row_height(16.0).spacing([14.0, 3.0]).show(ui, |ui| {
                for (input, about) in rows {
                    ui.label(input);
                    ui.weak(about);
                    ui.end_row();
                }
            });
        });
    }
    ui.horizontal_top(|ui| {
        table(ui, "Keys", SHORTCUTS.iter().map(|shortcut| (shortcut.shown, shortcut.about)));
        ui.add_space(18.0);
        table(ui, "Mouse", MOUSE.into_iter());
    });
}
