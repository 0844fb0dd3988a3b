//! The kinds of file that samplescope writes, and how to know one on the disk.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Png,
    Svg,
    Pdf,
    Gif,
    Npy,
    Json,
    Junit,
    Markdown,
    Text,
    C,
    Frame,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Png => "a PNG",
            Self::Svg => "an SVG",
            Self::Pdf => "a PDF",
            Self::Gif => "a GIF",
            Self::Npy => "a NumPy array",
            Self::Json => "a JSON report",
            Self::Junit => "a JUnit report",
            Self::Markdown => "Markdown",
            Self::Text => "a text report",
            Self::C => "a C program",
            Self::Frame => "a captured frame",
        }
    }

    /// By what the file holds. Plain text has no mark of its own, so there its ending counts too.
    pub(super) fn describes(self, path: &Path) -> bool {
        let mut start = vec![];
        if File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_err() {
            return false;
        }
        let text = crate::text::decode(&start).text;
        let has_tag = |tag| text.trim_start().starts_with('<') && text.contains(tag);
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_text = |endings: &[&str]| endings.contains(&&*ending) && !text.contains('\0');
        match self {
            Self::Png => start.starts_with(b"\x89PNG"),
            Self::Svg => has_tag("<svg") && !has_tag("<html"),
            Self::Pdf => start.starts_with(b"%PDF"),
            Self::Gif => start.starts_with(b"GIF8"),
            Self::Npy => start.starts_with(b"\x93NUMPY"),
            Self::Json => ending != "gltf" && is_json_but_no_model(path),
            Self::Junit => has_tag("<testsuite"),
            Self::Markdown => is_text(&["md", "markdown"]) || text.starts_with("## samplescope "),
            Self::Text => is_text(&["txt", "log"]) || is_check_report(&text),
            Self::C => is_text(&["c"]),
            Self::Frame => crate::capture::is_frame(&start),
        }
    }
}

/// Every glTF has an `asset`.
fn is_json_but_no_model(path: &Path) -> bool {
    const MOST_BYTES: u64 = 16 << 20;
    let parse = |file: File| serde_json::from_reader(BufReader::new(file.take(MOST_BYTES))).ok();
    let value: Option<serde_json::Value> = File::open(path).ok().and_then(parse);
    value.is_some_and(|value| value.get("asset").is_none())
}

/// A `check` report opens with the driver's name, on a line of its own.
fn is_check_report(text: &str) -> bool {
    let first = text.split_once("\n\n").map_or("", |(first, _)| first);
    first.starts_with(char::is_alphabetic) && first.contains(", 4.") && !first.contains('\n')
}
