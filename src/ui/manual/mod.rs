//! The manual and its glossary, from the same Markdown as the repository's.

mod markdown;

use egui::{Panel, Ui};
use include_dir::{Dir, include_dir};

use super::{form, theme};

pub const FIRST_PAGE: &str = "README.md";
pub const GLOSSARY: &str = "glossary.md";

/// Each page's file name and text. The first page leads, and the others go by their titles.
fn pages() -> Vec<(&'static str, &'static str)> {
    static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs");
    let files =
        DOCS.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    let mut pages: Vec<_> = files.filter(|(name, _)| name.ends_with(".md")).collect();
    pages.sort_by_key(|(_, text)| title_of(text));
    pages.insert(0, (FIRST_PAGE, include_str!("../../../README.md")));
    pages
}

fn title_of(page: &str) -> &str {
    page.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
}

#[derive(Default)]
pub struct Manual {
    /// Its place among the pages.
    page: usize,
    search: String,
    /// The heading to scroll to, as a link spells it.
    wanted: Option<String>,
}

impl Manual {
    /// `link` is a page's file, a `#heading`, or both.
    pub fn turn_to(&mut self, link: &str) {
        let (file, heading) = link.split_once('#').map_or((link, None), |(f, h)| (f, Some(h)));
        let page = pages().iter().position(|(name, _)| file.rsplit('/').next() == Some(name));
        (self.page, self.wanted) = (page.unwrap_or(self.page), heading.map(Into::into));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let pages = pages();
        let list = Panel::left("pages").frame(theme::panel(4, 0)).exact_size(190.0);
        list.resizable(false).show(ui, |ui| {
            let field = egui::TextEdit::singleline(&mut self.search).hint_text("Pages with…");
            ui.add(field).accessible_name("Search the manual");
            let sought = self.search.trim().to_lowercase();
            form::scrolling(ui, "pages", |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (index, (_, text)) in pages.iter().enumerate() {
                    let entry = egui::Button::selectable(index == self.page, title_of(text));
                    let listed = sought.is_empty() || text.to_lowercase().contains(&sought);
                    if listed && ui.add(entry.truncate()).clicked() {
                        self.page = index;
                    }
                }
            });
        });
        let ((name, text), mut followed) = (pages[self.page], None);
        theme::panel(10, 0).show(ui, |ui| {
            form::scrolling(ui, name, |ui| followed = markdown::show(ui, text, self.wanted.take()));
        });
        followed.inspect(|link| self.turn_to(link));
    }
}
