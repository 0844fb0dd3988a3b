//! Makes the tables of `docs/settings.md` from the declarations, and tests that the page has them.

use std::fmt::Write;

use super::{Checked, Content, Feed, Quantity, Settings};

pub enum Shape {
    Plain,
    /// Each value's name and sentence.
    Choice(Vec<[&'static str; 2]>),
    Table(&'static str, Vec<Key>),
}

pub struct Key {
    pub name: &'static str,
    pub about: &'static str,
    /// As JSON, which spells a default as TOML does.
    pub default: String,
    pub range: Option<[String; 2]>,
    pub shape: Shape,
}

impl Key {
    /// A table of the file, and not a list of tables.
    fn section(&self) -> Option<(&str, &[Key])> {
        match &self.shape {
            Shape::Table(about, keys) if self.default.starts_with('{') => Some((about, keys)),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// Each choice whose values have been explained, and the key where.
    explained: Vec<(Vec<[&'static str; 2]>, String)>,
}

impl Page {
    fn table<'a>(
        &mut self,
        title: &str,
        about: &str,
        prefix: &str,
        keys: impl Iterator<Item = &'a Key>,
    ) {
        let about = if about.is_empty() { String::new() } else { format!("{about}\n\n") };
        write!(self.text, "\n## {title}\n\n{about}| key | default | meaning |\n|---|---|---|\n")
            .unwrap();
        keys.for_each(|key| self.row(prefix, key));
    }

    fn row(&mut self, prefix: &str, key: &Key) {
        let name = format!("{prefix}{}", key.name);
        let range = key.range.as_ref().map(|[low, high]| format!("From {low} to {high}."));
        let opening = format!("{} {}", key.about, range.unwrap_or_default());
        let mut lines = Vec::from_iter(Some(opening.trim().to_owned()).filter(|it| !it.is_empty()));
        if let Shape::Choice(values) = &key.shape {
            if let Some((_, there)) = self.explained.iter().find(|(known, _)| known == values) {
                let names: Vec<_> = values.iter().map(|[name, _]| format!("`{name}`")).collect();
                lines.push(format!("As `{there}`: {}.", names.join(", ")));
            } else {
                lines.extend(values.iter().map(|[name, about]| format!("`{name}`: {about}")));
                self.explained.push((values.clone(), name.clone()));
            }
        }
        assert!(!lines.is_empty(), "`{name}` needs a doc comment");
        let meaning = lines.join("<br>").replace('|', "\\|").replace("[`", "`").replace("`]", "`");
        let default =
            if key.default == "null" { "none".into() } else { format!("`{}`", key.default) };
        writeln!(self.text, "| `{name}` | {default} | {meaning} |").unwrap();
        if let Shape::Table(_, keys) = &key.shape {
            keys.iter().for_each(|key| self.row(&format!("{name}[]."), key));
        }
    }

    fn values(&mut self, title: &str, key: &str, shape: Shape) {
        let Shape::Choice(values) = shape else { panic!("{title} are no choice") };
        write!(self.text, "\n## {title}\n\n| in `{key}` | meaning |\n|---|---|\n").unwrap();
        for [name, about] in values {
            writeln!(self.text, "| `{name}` | {about} |").unwrap();
        }
    }
}

fn tables() -> String {
    let (Shape::Table(_, keys), mut page) = (Settings::shape(), Page::default()) else { panic!() };
    page.table("General", "", "", keys.iter().filter(|key| key.section().is_none()));
    for (name, (about, keys)) in keys.iter().filter_map(|key| Some((key.name, key.section()?))) {
        page.table(&format!("`[{name}]`"), about, &format!("{name}."), keys.iter());
    }
    page.values("Feeds", "shader.inputs", Feed::shape());
    page.values("Quantities", "shader.uniforms", Quantity::shape());
    page.values("Contents", "shader.textures", Content::shape());
    page.text
}

#[test]
fn the_manuals_reference_is_that_of_the_code() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (opening, _) = page.split_once("-->\n").expect("a comment ends the page's opening");
    let expected = format!("{opening}-->\n{}", tables());
    match std::env::var_os("SAMPLESCOPE_WRITE_DOCS") {
        Some(_) => std::fs::write(path, expected).unwrap(),
        None => assert!(
            page == expected,
            "run this test with SAMPLESCOPE_WRITE_DOCS=1 to update {path}"
        ),
    }
}
