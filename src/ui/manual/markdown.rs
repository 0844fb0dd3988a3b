//! As much of Markdown as the manual uses. Pictures are left out.

use egui::{Color32, RichText, Ui, vec2};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::ui::theme;

/// A run of text, and the page or heading that it links to.
type Span = (RichText, Option<String>);

#[derive(Default)]
struct Page {
    /// The block that is being read.
    spans: Vec<Span>,
    /// The cells of the table row that is being read.
    cells: Vec<Vec<Span>>,
    /// The tags that are open, the innermost last.
    open: Vec<Tag<'static>>,
    followed: Option<String>,
}

/// Scrolls to the `wanted` heading, and gives the link that was clicked.
pub fn show(ui: &mut Ui, text: &'static str, wanted: Option<String>) -> Option<String> {
    let mut page = Page::default();
    ui.spacing_mut().interact_size.y = 15.0;
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => {
                if tag == Tag::Item {
                    page.paragraph(ui);
                    page.add("•  ", false);
                }
                page.open.push(tag);
            }
            Event::Text(text) => page.add(&text, false),
            Event::Code(text) => page.add(&text, true),
            Event::SoftBreak | Event::HardBreak => page.add(" ", false),
            Event::End(tag) => {
                page.end(ui, tag, wanted.as_deref());
                page.open.pop();
            }
            _ => {}
        }
    }
    page.followed
}

impl Page {
    fn add(&mut self, text: &str, is_code: bool) {
        let in_listing = matches!(self.open.last(), Some(Tag::CodeBlock(_)));
        let text = RichText::new(if in_listing { text.trim_end() } else { text });
        let (mut text, mut link) = (if is_code || in_listing { text.code() } else { text }, None);
        for tag in &self.open {
            match tag {
                Tag::Image { .. } => return,
                Tag::Heading { level, .. } => {
                    text = text.size(23.0 - 3.0 * *level as usize as f32).color(theme::ACCENT);
                }
                Tag::Emphasis => text = text.italics(),
                Tag::Strong => text = text.color(Color32::WHITE),
                Tag::TableHead => text = text.weak(),
                Tag::Link { dest_url: to, .. } => {
                    let is_page = to.starts_with('#') || to.contains(".md") && !to.contains("://");
                    link = is_page.then(|| to.to_string());
                }
                _ => {}
            }
        }
        self.spans.push((text, link));
    }

    fn end(&mut self, ui: &mut Ui, tag: TagEnd, wanted: Option<&str>) {
        match tag {
            TagEnd::Heading(_) => {
                let words: String = self.spans.iter().map(|(text, _)| text.text()).collect();
                let kept = words.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
                if wanted == Some(&kept.collect::<String>().to_lowercase().replace(' ', "-")) {
                    ui.scroll_to_cursor(Some(egui::Align::Min));
                }
                self.paragraph(ui);
            }
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Item => self.paragraph(ui),
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.spans)),
            TagEnd::TableRow | TagEnd::TableHead => {
                let cells = std::mem::take(&mut self.cells);
                ui.columns(cells.len(), |columns| {
                    for (ui, cell) in columns.iter_mut().zip(cells) {
                        self.write(ui, cell);
                    }
                });
                ui.add(egui::Separator::default().spacing(0.0));
            }
            _ => {}
        }
    }

    fn paragraph(&mut self, ui: &mut Ui) {
        let spans = std::mem::take(&mut self.spans);
        if !spans.is_empty() {
            self.write(ui, spans);
            ui.add_space(3.0);
        }
    }

    fn write(&mut self, ui: &mut Ui, spans: Vec<Span>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            for (text, link) in spans {
                match link {
                    Some(link) => {
                        self.followed =
                            ui.link(text).clicked().then_some(link).or(self.followed.take())
                    }
                    None => drop(ui.add(egui::Label::new(text).selectable(true))),
                }
            }
        });
    }
}
