//! The menus. Whatever is done now and then is here, and not in a panel.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::action::Action::{self, Toggle};
use super::action::{Copied, Measurement, Switch, Zoom};
use super::dialogs::{Dialog, Document};
use super::names::file_name;
use super::store::Store;
use super::undo::Undo;
use super::{form, manual, tour};
use crate::settings::Choice;

/// What the menus show.
pub struct Menus<'a> {
    pub is_on: &'a dyn Fn(Switch) -> bool,
    /// Whether the shader's editor is up, which Ctrl+S then saves.
    pub editing: bool,
    pub pinned: bool,
    pub undo: &'a Undo,
    pub recent: &'a [PathBuf],
    pub store: Option<&'a Store>,
}

/// One open menu, and what is chosen from it.
struct Menu<'a> {
    ui: &'a mut Ui,
    state: &'a Menus<'a>,
    actions: &'a mut Vec<Action>,
}

pub fn show(ui: &mut Ui, state: &Menus, actions: &mut Vec<Action>) {
    let menus: [(_, fn(&mut Menu)); 5] = [
        ("File", file),
        ("Edit", edit),
        ("Display", display),
        ("Measure", measure),
        ("Help", help),
    ];
    egui::containers::menu::menu_style(ui.style_mut());
    ui.spacing_mut().button_padding.x = 7.0;
    for (title, fill) in menus {
        ui.menu_button(title, |ui| fill(&mut Menu { ui, state, actions }));
    }
}

fn file(menu: &mut Menu) {
    let Menus { editing, pinned, recent, store, .. } = *menu.state;
    menu.entry("Open…", "Ctrl+O", Action::Ask(Dialog::Input));
    menu.switch("Capture a program…", "", Switch::Capture);
    menu.files("Recent", recent, "No file has been opened yet.");
    let about = "Shader edits that were replaced, and views that could not be put back, go here.";
    menu.files("Set aside", &store.map(Store::views_set_aside).unwrap_or_default(), about);
    menu.ui.separator();
    menu.switch("Export a figure…", "Ctrl+E", Switch::Export);
    menu.entry("Save a PNG", "F12", Action::Save(Document::Figure));
    let unpinned = (!pinned).then_some("Click a pixel to pin it first.");
    menu.entry_unless(unpinned, "Save the pixel as SVG…", "", Action::SaveAs(Document::Pixel));
    menu.ui.separator();
    let [shader_keys, settings_keys] = [editing, !editing].map(|has| match has {
        true => ["Ctrl+S", "Ctrl+Shift+S"],
        false => ["", ""],
    });
    menu.entry("Save the settings", settings_keys[0], Action::Save(Document::Settings));
    menu.entry("Save the settings as…", settings_keys[1], Action::SaveAs(Document::Settings));
    if editing {
        menu.entry("Save the shader", shader_keys[0], Action::Save(Document::Shader));
        menu.entry("Save the shader as…", shader_keys[1], Action::SaveAs(Document::Shader));
    }
    menu.ui.separator();
    menu.entry("Start afresh", "", Action::StartAfresh);
    menu.entry("Quit", "Ctrl+Q", Action::Quit);
}

fn edit(menu: &mut Menu) {
    let Menus { undo, pinned, .. } = *menu.state;
    let at_the_end = |by| (!undo.can_step(by)).then_some("There is no such step.");
    menu.entry_unless(at_the_end(-1), "Undo", "Ctrl+Z", Action::Undo);
    menu.entry_unless(at_the_end(1), "Redo", "Ctrl+Y", Action::Redo);
    menu.ui.separator();
    menu.entry("Copy the picture", "", Action::Copy(Copied::Picture));
    menu.entry("Copy its command", "", Action::Copy(Copied::Command));
    let unpinned = (!pinned).then_some("Click a pixel to pin it first.");
    menu.entry_unless(unpinned, "Copy the pixel's history", "", Action::Copy(Copied::Pixel));
}

fn display(menu: &mut Menu) {
    menu.entry("Zoom in", "+", Action::Zoom(Zoom::In));
    menu.entry("Zoom out", "-", Action::Zoom(Zoom::Out));
    menu.entry("Zoom to the samples", "Z", Action::Zoom(Zoom::Samples));
    menu.entry("Zoom to fit", "F", Action::Zoom(Zoom::Fit));
    menu.ui.separator();
    menu.switch("Play", "Space", Switch::Play);
    menu.switch("Fly", "V", Switch::Fly);
    menu.entry("Reset the camera", "R", Action::ResetCamera);
    menu.ui.separator();
    menu.switch("Legend", "L", Switch::Legend);
    menu.switch("Side panels", "B", Switch::SidePanels);
    menu.switch("Shaders and GL calls…", "G", Switch::Passes);
}

fn measure(menu: &mut Menu) {
    menu.entry("Score the anti-aliasing", "", Action::Score);
    menu.entry("Find faults", "", Action::Diagnose);
    menu.ui.separator();
    for &what in Measurement::ALL {
        if menu.ui.button(what.name()).on_hover_text(what.about()).clicked() {
            menu.actions.push(Action::Measure(what));
        }
    }
    menu.ui.separator();
    menu.switch("Check the driver…", "", Switch::Driver);
}

fn help(menu: &mut Menu) {
    let name = if (menu.state.is_on)(Switch::Tour) { "Leave the tour" } else { "Take the tour" };
    menu.entry(name, "T", Toggle(Switch::Tour));
    menu.ui.menu_button("Chapters of the tour", |ui| tour::chapter_list(ui, menu.actions));
    menu.ui.separator();
    menu.entry("Glossary", "", Action::Read(manual::GLOSSARY));
    menu.entry("Manual", "", Action::Read(manual::FIRST_PAGE));
    menu.switch("Keys and mouse", "F1", Switch::Keys);
}

impl Menu<'_> {
    fn entry(&mut self, name: &str, keys: &str, action: Action) {
        self.entry_unless(None, name, keys, action);
    }

    fn entry_unless(&mut self, why_not: Option<&str>, name: &str, keys: &str, action: Action) {
        let entry = self.ui.add_enabled(why_not.is_none(), Button::new(name).shortcut_text(keys));
        if entry.accessible_name(name).on_disabled_hover_text(why_not.unwrap_or("")).clicked() {
            self.actions.push(action);
        }
    }

    fn switch(&mut self, name: &str, keys: &str, switch: Switch) {
        let entry = Button::new(name).shortcut_text(keys).selected((self.state.is_on)(switch));
        if self.ui.add(entry).accessible_name(name).clicked() {
            self.actions.push(Toggle(switch));
        }
    }

    fn files(&mut self, title: &str, paths: &[PathBuf], if_none: &str) {
        let entries = |ui: &mut Ui| {
            if paths.is_empty() {
                ui.set_max_width(220.0);
                form::sentence(ui, if_none);
            }
            for path in paths {
                let entry = ui.button(form::fitted(ui, &file_name(path), 320.0));
                if entry.on_hover_text(path.display().to_string()).clicked() {
                    self.actions.push(Action::Open(path.clone()));
                }
            }
        };
        let list = egui::ScrollArea::vertical().max_height(360.0);
        self.ui.menu_button(title, |ui| list.show(ui, entries));
    }
}
