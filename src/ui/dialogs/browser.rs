//! A file browser drawn by the window itself, for a system that has none.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Button, Context, Key, Modal, RichText, ScrollArea, TextEdit, Ui, vec2};

use crate::ui::names::file_name;
use crate::ui::{form, theme};

/// What is asked for.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// The name of a kind of file, and its endings.
    File(&'static str, &'static [&'static str]),
    /// A name to save under, with one of these endings.
    NewFile(&'static [&'static str]),
    Folder,
}

pub enum Outcome {
    Chosen(PathBuf),
    Cancelled,
}

/// Folders sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FolderEntry {
    is_file: bool,
    folded_name: String,
    label: String,
    path: PathBuf,
}

pub struct Browser {
    title: &'static str,
    wanted: Wanted,
    folder: PathBuf,
    entries: Vec<FolderEntry>,
    /// A name in the folder, or any path.
    typed: String,
    all_files: bool,
    problem: Option<String>,
    /// The file that the user has been told is there already.
    to_replace: Option<PathBuf>,
}

impl Browser {
    pub fn new(title: &'static str, wanted: Wanted, folder: &Path) -> Self {
        let (entries, typed, problem, to_replace) = Default::default();
        let folder = folder.to_owned();
        let mut browser =
            Self { title, wanted, folder, entries, typed, all_files: false, problem, to_replace };
        browser.enter(browser.folder.clone());
        browser
    }

    /// In the folder of `suggested`, with its name typed in.
    pub fn naming(title: &'static str, wanted: Wanted, suggested: &Path) -> Self {
        let browser = Self::new(title, wanted, suggested.parent().unwrap_or(suggested));
        Self { typed: file_name(suggested), ..browser }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Outcome> {
        let modal = Modal::new(egui::Id::unique("browser")).show(ctx, |ui| {
            ui.set_width(520.0);
            ui.heading(self.title);
            self.place(ui).or(self.list(ui)).or(self.controls(ui))
        });
        if modal.should_close() { Some(Outcome::Cancelled) } else { modal.inner }
    }

    fn place(&mut self, ui: &mut Ui) -> Option<Outcome> {
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            let mut chosen = None;
            for (label, folder) in [("Up", parent), ("Home", std::env::home_dir())] {
                if ui.add_enabled(folder.is_some(), Button::new(label)).clicked() {
                    chosen = folder;
                }
            }
            let here = RichText::new(self.folder.to_string_lossy()).color(theme::DIM);
            ui.add(egui::Label::new(here).truncate());
            self.follow(chosen?)
        })
        .inner
    }

    fn list(&mut self, ui: &mut Ui) -> Option<Outcome> {
        let (mut clicked, row) = (None, ui.spacing().interact_size.y);
        let height = (ui.ctx().content_rect().height() - 240.0).clamp(100.0, 340.0);
        theme::card().fill(theme::WELL).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
            let area = area.min_scrolled_height(height).max_height(height);
            area.show_rows(ui, row, self.entries.len(), |ui, rows| {
                for entry in &self.entries[rows] {
                    let color = if entry.is_file { theme::TEXT } else { theme::ACCENT };
                    let text = (RichText::new(&entry.label).color(color), egui::Atom::grow());
                    let button = Button::selectable(false, text).truncate();
                    if ui.add(button.min_size(vec2(ui.available_width(), row))).clicked() {
                        clicked = Some(entry.path.clone());
                    }
                }
                if self.entries.is_empty() {
                    form::sentence(ui, "Nothing of this kind is here.");
                }
            });
        });
        self.follow(clicked?)
    }

    fn controls(&mut self, ui: &mut Ui) -> Option<Outcome> {
        let field = TextEdit::singleline(&mut self.typed).hint_text("Or type or paste a path");
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Path");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // With the focus here, no key reaches the lab's shortcuts.
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
            form::select_all(ui.ctx(), field.id, &self.typed);
        }
        if let Some(problem) = &self.problem {
            form::caution(ui, problem);
        }
        let buttons = ui.horizontal(|ui| {
            let typed = self.typed_path();
            let confirmed = match self.wanted {
                Wanted::File(..) => ui.add_enabled(typed.is_some(), Button::new("Open")),
                Wanted::NewFile(_) => {
                    let replaces = typed.is_some() && typed == self.to_replace;
                    let name = if replaces { "Replace" } else { "Save" };
                    ui.add_enabled(typed.is_some(), Button::new(name))
                }
                Wanted::Folder => ui.button("Choose this folder"),
            };
            if ui.button("Cancel").clicked() {
                return Some(Outcome::Cancelled);
            }
            if let Wanted::File(_, endings) | Wanted::NewFile(endings) = self.wanted {
                let all = ui.checkbox(&mut self.all_files, "All files");
                if all.on_hover_text(format!("Not only .{}", endings.join(", ."))).changed() {
                    self.enter(self.folder.clone());
                }
            }
            match (confirmed.clicked() || entered, self.wanted) {
                (false, _) => None,
                (true, Wanted::File(..) | Wanted::NewFile(_)) => self.follow(typed?),
                (true, Wanted::Folder) => {
                    let folder = typed.unwrap_or_else(|| self.folder.clone());
                    self.enter(folder).then(|| Outcome::Chosen(self.folder.clone()))
                }
            }
        });
        buttons.inner
    }

    /// Takes a path as file managers copy it, too: in quotes, or as a `file://` address.
    fn typed_path(&self) -> Option<PathBuf> {
        let text = self.typed.trim().trim_matches(['"', '\'']);
        if let Some(address) = text.strip_prefix("file://") {
            let path = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
            return Some(path.as_ref().into());
        }
        match Path::new(text).strip_prefix("~") {
            Ok(rest) => Some(std::env::home_dir()?.join(rest)),
            Err(_) => (!text.is_empty()).then(|| self.folder.join(text)),
        }
    }

    /// Chooses a file, or goes into a folder.
    fn follow(&mut self, path: PathBuf) -> Option<Outcome> {
        match self.wanted {
            Wanted::NewFile(_) if path.is_dir() => {
                let name =
                    Some(self.typed.clone()).filter(|_| self.typed_path() != Some(path.clone()));
                self.enter(path);
                self.typed = name.unwrap_or_default();
            }
            Wanted::NewFile(_) if path.exists() && self.to_replace.as_ref() != Some(&path) => {
                self.problem = Some(format!("There is a {} already.", file_name(&path)));
                (self.typed, self.to_replace) = (path.display().to_string(), Some(path));
            }
            Wanted::NewFile(_) => return Some(Outcome::Chosen(path)),
            _ if path.is_file() => return Some(Outcome::Chosen(path)),
            _ => drop(self.enter(path)),
        }
        None
    }

    /// Says whether the folder could be read. If not, the old one stays.
    fn enter(&mut self, folder: PathBuf) -> bool {
        match folder.read_dir() {
            Ok(entries) => {
                self.entries = entries.flatten().filter_map(|e| self.listed(e.path())).collect();
                self.entries.sort();
                // After a typed `..`, Up must still lead up.
                let climbs = folder.components().any(|part| part.as_os_str() == "..");
                self.folder = folder.canonicalize().ok().filter(|_| climbs).unwrap_or(folder);
                (self.typed, self.problem) = Default::default();
            }
            Err(error) => self.problem = Some(format!("Cannot open {}: {error}", folder.display())),
        }
        self.problem.is_none()
    }

    fn listed(&self, path: PathBuf) -> Option<FolderEntry> {
        let (name, is_file) = (path.file_name()?.to_string_lossy(), !path.is_dir());
        let ending = path.extension().unwrap_or_default();
        let fits = match self.wanted {
            Wanted::File(..) | Wanted::NewFile(_) if self.all_files => true,
            _ if name.starts_with('.') => false,
            Wanted::File(_, endings) | Wanted::NewFile(endings) if is_file => {
                endings.iter().any(|own| ending.eq_ignore_ascii_case(own))
            }
            _ => !is_file,
        };
        let label = if is_file { name.to_string() } else { format!("{name}{MAIN_SEPARATOR}") };
        let folded_name = name.to_lowercase();
        fits.then_some(FolderEntry { is_file, folded_name, label, path })
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    type Dialog = Harness<'static, (Browser, Option<PathBuf>)>;

    fn browse(wanted: Wanted) -> (Dialog, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("inner")).unwrap();
        for name in ["inner/a b.GLB", "inner/notes.txt"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let show = |ui: &mut Ui, (browser, chosen): &mut (Browser, Option<PathBuf>)| {
            if let Some(Outcome::Chosen(path)) = browser.show(ui.ctx()) {
                *chosen = Some(path);
            }
        };
        let state = (Browser::new("Pick", wanted, folder.path()), None);
        (Harness::builder().build_ui_state(show, state), folder)
    }

    fn click(dialog: &mut Dialog, label: &str) {
        dialog.get_by_label_contains(label).click();
        dialog.run_steps(4);
    }

    fn enter(dialog: &mut Dialog, text: &str) -> Option<PathBuf> {
        dialog.state_mut().0.typed.clear();
        dialog.run_steps(2);
        dialog.event(egui::Event::Text(text.into()));
        dialog.key_press(Key::Enter);
        dialog.run_steps(4);
        dialog.state_mut().1.take()
    }

    #[test]
    fn clicks_lead_to_a_file_of_the_wanted_kind() {
        let (mut dialog, folder) = browse(Wanted::File("Models", &["glb"]));
        click(&mut dialog, "inner");
        assert!(dialog.query_by_label("notes.txt").is_none());
        click(&mut dialog, "All files");
        assert!(dialog.query_by_label("notes.txt").is_some());
        click(&mut dialog, "a b.GLB");
        assert_eq!(dialog.state().1, Some(folder.path().join("inner/a b.GLB")));
    }

    #[test]
    fn a_path_can_be_typed_or_pasted_and_a_wrong_one_is_explained() {
        let (mut dialog, folder) = browse(Wanted::File("Models", &["glb"]));
        let file = folder.path().join("inner/a b.GLB");
        assert_eq!(enter(&mut dialog, "missing.glb"), None);
        assert!(dialog.query_by_label_contains("Cannot open").is_some());
        let address = format!("file://{}", file.display()).replace(' ', "%20");
        for text in ["inner/a b.GLB", &format!("\"{}\"", file.display()), &address] {
            assert_eq!(enter(&mut dialog, text).as_ref(), Some(&file), "{text}");
        }
    }

    #[test]
    fn a_new_name_is_taken_at_once_and_that_of_a_file_only_after_a_warning() {
        let (mut dialog, folder) = browse(Wanted::NewFile(&["txt"]));
        assert_eq!(enter(&mut dialog, "new.txt"), Some(folder.path().join("new.txt")));
        assert_eq!(enter(&mut dialog, "inner/notes.txt"), None);
        click(&mut dialog, "Replace");
        assert_eq!(dialog.state().1, Some(folder.path().join("inner/notes.txt")));
    }

    #[test]
    fn a_folder_can_be_chosen() {
        let (mut dialog, folder) = browse(Wanted::Folder);
        click(&mut dialog, "inner");
        click(&mut dialog, "Choose this folder");
        assert_eq!(dialog.state().1, Some(folder.path().join("inner")));
    }
}
