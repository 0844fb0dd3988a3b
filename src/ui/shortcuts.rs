//! The keyboard: one table that both handles the keys and fills the help sheet.

use egui::{Context, Event, Key, Modifiers, Ui};

use super::action::Action::{self, Toggle};
use super::action::{Switch, Zoom};
use super::dialogs::{Dialog, Document};
use super::orbit::FLIGHT_KEYS;
use super::theme;
use crate::settings::{Choice, View};

struct Shortcut {
    shown: &'static str,
    about: &'static str,
    /// Whether Ctrl is held. Those that need it work while typing too.
    ctrl: bool,
    keys: &'static [Key],
    /// Its argument is the index in `keys` of the key that was pressed.
    run: fn(usize) -> Action,
}

const fn plain(
    shown: &'static str,
    about: &'static str,
    keys: &'static [Key],
    run: fn(usize) -> Action,
) -> Shortcut {
    Shortcut { shown, about, ctrl: false, keys, run }
}

const fn ctrl(
    shown: &'static str,
    about: &'static str,
    keys: &'static [Key],
    run: fn(usize) -> Action,
) -> Shortcut {
    Shortcut { shown, about, ctrl: true, keys, run }
}

const DIGITS: [Key; 9] = {
    use Key::{Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9};
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};
const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

const SHORTCUTS: &[Shortcut] = &[
    plain("1, 2, 3…", "Choose a view", DIGITS.split_at(View::ALL.len()).0, |n| {
        Action::ShowView(View::ALL[n])
    }),
    plain("M", "The next sample count", &[Key::M], |_| Action::NextCount),
    plain("P", "Post-depth coverage", &[Key::P], |_| Toggle(Switch::PostDepth)),
    plain("E", "Stencil export", &[Key::E], |_| Toggle(Switch::StencilExport)),
    plain("C", "Compare", &[Key::C], |_| Toggle(Switch::Compare)),
    plain("G", "Shaders and GL calls", &[Key::G], |_| Toggle(Switch::Passes)),
    plain("L", "The legend", &[Key::L], |_| Toggle(Switch::Legend)),
    plain("B", "The side panels", &[Key::B], |_| Toggle(Switch::SidePanels)),
    plain("Space", "Play or pause", &[Key::Space], |_| Toggle(Switch::Play)),
    plain("+ and -", "Zoom the picture", &[Key::Minus, Key::Plus, Key::Equals], |n| {
        Action::Zoom(if n == 0 { Zoom::Out } else { Zoom::In })
    }),
    plain("Z", "Zoom to the samples", &[Key::Z], |_| Action::Zoom(Zoom::Samples)),
    plain("F", "Fit the picture", &[Key::F], |_| Action::Zoom(Zoom::Fit)),
    plain("V", "Fly, with W, A, S, D, Q and E", &[Key::V], |_| Toggle(Switch::Fly)),
    plain("O", "The list of objects", &[Key::O], |_| Toggle(Switch::Objects)),
    plain("R", "Reset the camera", &[Key::R], |_| Action::ResetCamera),
    plain("Arrows", "Step the pinned pixel", &ARROWS, |n| {
        Action::StepPin([[-1, 0], [1, 0], [0, -1], [0, 1]][n])
    }),
    plain("Esc", "Close what is open, or unpin", &[Key::Escape], |_| Action::Escape),
    plain("T", "Start or leave the tour", &[Key::T], |_| Toggle(Switch::Tour)),
    plain("Page Up, Down", "Back and next on the tour", &[Key::PageUp, Key::PageDown], |n| {
        Action::StepTour([-1, 1][n])
    }),
    plain("S or F12", "Save a PNG", &[Key::S, Key::F12], |_| Action::Save(Document::Figure)),
    ctrl("Ctrl+Z, Ctrl+Y", "Undo and redo", &UNDOING, |n| [Action::Undo, Action::Redo][n].clone()),
    ctrl("Ctrl+S", "Save the settings, or the shader", &[Key::S], |_| {
        Action::Save(Document::Settings)
    }),
    ctrl("Ctrl+E", "Export a figure", &[Key::E], |_| Toggle(Switch::Export)),
    ctrl("Ctrl+O", "Open a file", &[Key::O], |_| Action::Ask(Dialog::Input)),
    plain("F1 or H", "This sheet", &[Key::F1, Key::H], |_| Toggle(Switch::Keys)),
    ctrl("Ctrl+Q", "Quit", &[Key::Q], |_| Action::Quit),
];
const UNDOING: [Key; 2] = [Key::Z, Key::Y];

const MOUSE: [(&str, &str); 11] = [
    ("Drag", "Orbit, look around in flight, or paint"),
    ("Shift+drag", "Pan the camera"),
    ("Ctrl+wheel, Ctrl+drag", "Move the camera in and out"),
    ("Wheel", "Zoom the picture"),
    ("Right or middle drag", "Pan a zoomed picture, or else the camera"),
    ("Hover", "Preview a pixel"),
    ("Click", "Pin a pixel"),
    ("Double-click", "Orbit around that point from now on"),
    ("Shift+double-click", "Zoom to its samples, and back"),
    ("Drop a file", "Open a model, a saved view or a shader"),
    ("Ctrl with + or -", "Scale the whole interface"),
];

/// What changes the meaning of the keys.
#[derive(Clone, Copy)]
pub struct Mode {
    /// The keys that fly do nothing else.
    pub flying: bool,
    /// Ctrl+S saves the shader.
    pub editing: bool,
    /// The user may be typing into a field that they missed, so no key that types is a shortcut.
    pub writing: bool,
}

/// Whether this pass had a click that no control took. To be asked once all are laid out.
pub fn missed_click(ctx: &Context) -> bool {
    let taken = ctx.output(|output| !output.events.is_empty()) || ctx.text_edit_focused();
    ctx.input(|input| input.pointer.primary_clicked()) && !taken
}

/// Whether this pass has typed anything.
pub fn has_text(ctx: &Context) -> bool {
    ctx.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
}

/// What the keys of this pass ask for.
pub fn pressed(ctx: &Context, mode: Mode) -> Vec<Action> {
    let elsewhere = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
    // A control that was reached with Tab has its own use for these.
    let focused = ctx.egui_wants_keyboard_input();
    let taken = |key: Key| match key {
        Key::F1 | Key::F12 => false,
        Key::Escape | Key::PageUp | Key::PageDown => elsewhere,
        _ if ARROWS.contains(&key) => elsewhere || focused,
        _ if mode.flying && FLIGHT_KEYS.iter().any(|(own, _)| *own == key) => true,
        _ => elsewhere || mode.writing || focused && key == Key::Space,
    };
    let press = |event: &Event| match *event {
        // Only arrows and undo repeat: a held key must not flicker a switch or save file after file.
        Event::Key { key, pressed: true, repeat, modifiers, .. }
            if !repeat || ARROWS.contains(&key) || modifiers.command && UNDOING.contains(&key) =>
        {
            Some((key, modifiers))
        }
        _ => None,
    };
    let presses: Vec<(Key, Modifiers)> = ctx.input(|i| i.events.iter().filter_map(press).collect());
    // A text field has a history of its own, which would undo the same edit a second time.
    let undoes = |event: &Event| {
        press(event).is_some_and(|(key, held)| held.command && UNDOING.contains(&key))
    };
    ctx.input_mut(|input| input.events.retain(|event| !undoes(event)));
    let mut actions = vec![];
    for (key, held) in presses.into_iter().filter(|(_, held)| !held.alt) {
        let key = if held.command && held.shift && key == Key::Z { Key::Y } else { key };
        for shortcut in SHORTCUTS.iter().filter(|s| s.ctrl == held.command) {
            let place = shortcut.keys.iter().position(|&own| own == key);
            let action = place.filter(|_| shortcut.ctrl || !taken(key)).map(shortcut.run);
            actions.extend(action.map(|action| match action {
                Action::Save(Document::Settings) => {
                    let save = if held.shift { Action::SaveAs } else { Action::Save };
                    save(if mode.editing { Document::Shader } else { Document::Settings })
                }
                other => other,
            }));
        }
    }
    actions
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
