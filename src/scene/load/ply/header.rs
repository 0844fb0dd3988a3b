//! A PLY file's header.

use crate::scene::load::words::{Words, line_ends};
use crate::scene::load::{Outcome, excerpt};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A type of number, with its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub struct Property {
    /// In lower case.
    pub name: String,
    /// The type of a list's length.
    pub list: Option<Number>,
    pub number: Number,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn has(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name)
    }
}

#[derive(Default)]
pub struct Header {
    pub encoding: Option<Encoding>,
    pub elements: Vec<Element>,
    /// The files of each `comment TextureFile`, as MeshLab writes them.
    pub textures: Vec<String>,
    /// The number of the line after it.
    pub next_line: usize,
}

/// The header, and all that follows it.
pub fn split(bytes: &[u8]) -> Outcome<(Header, &[u8])> {
    let line_end = |from: usize| {
        let length = bytes[from..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        length.map_or(bytes.len(), |length| from + length)
    };
    let mut end = line_end(bytes.len() - bytes.trim_ascii_start().len());
    let first = crate::text::decode(&bytes[..end.min(1024)]).text;
    ensure!(
        first.trim().eq_ignore_ascii_case("ply"),
        "it is not PLY: it does not start with `ply`"
    );
    // If the header's lines end in a lone CR, a line feed after the last one is binary data.
    let lone_cr = bytes[end..].starts_with(b"\r") && !bytes[end..].starts_with(b"\r\n");
    let mut header = Header::default();
    loop {
        ensure!(end < bytes.len(), "the file is truncated: it has no `end_header`");
        let start = end + 1;
        end = line_end(start);
        let line = crate::text::decode(&bytes[start..end]).text;
        if line.trim().eq_ignore_ascii_case("end_header") {
            break;
        }
        header.add(&mut Words::new(&line, 0)).map_err(|cause| match end < bytes.len() {
            true => format!("line {} of its header: {cause}", 1 + line_ends(&bytes[..start])),
            false => "the file is truncated: it has no `end_header`".into(),
        })?;
    }
    header.next_line = 2 + line_ends(&bytes[..end]);
    let two_bytes = !lone_cr && bytes[end..].starts_with(b"\r\n");
    Ok((header, bytes.get(end + 1 + usize::from(two_bytes)..).unwrap_or_default()))
}

impl Header {
    /// A line with no keyword is a comment: old programs sign their files so.
    fn add(&mut self, words: &mut Words) -> Outcome {
        let mut next = || words.next().unwrap_or_default().to_lowercase();
        match next().as_str() {
            "format" => {
                self.encoding = Some(match next().as_str() {
                    "ascii" => Encoding::Text,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    other => return Err(format!("{:?} is not a format", excerpt(other))),
                });
            }
            "element" => {
                let (name, count) = (excerpt(&next()), next());
                let count =
                    count.parse().map_err(|_| format!("{:?} is not a count", excerpt(&count)))?;
                self.elements.push(Element { name, count, properties: vec![] });
            }
            "property" => {
                let element = self.elements.last_mut().ok_or("a property is in no element")?;
                let (list, kind) = match next() {
                    word if word == "list" => (Some(number(&next())?), next()),
                    word => (None, word),
                };
                let name = words.rest_of_line().to_lowercase();
                element.properties.push(Property { name, list, number: number(&kind)? });
            }
            "comment" if next() == "texturefile" => self.textures.push(words.rest_of_line().into()),
            _ => {}
        }
        Ok(())
    }
}

fn number(name: &str) -> Outcome<Number> {
    Ok(match name {
        "char" | "int8" => Number::Signed(1),
        "short" | "int16" => Number::Signed(2),
        "int" | "int32" => Number::Signed(4),
        "int64" => Number::Signed(8),
        "uchar" | "uint8" => Number::Unsigned(1),
        "ushort" | "uint16" => Number::Unsigned(2),
        "uint" | "uint32" => Number::Unsigned(4),
        "uint64" => Number::Unsigned(8),
        "float" | "float32" => Number::Float(4),
        "double" | "float64" => Number::Float(8),
        _ => return Err(format!("{:?} is not a type", excerpt(name))),
    })
}
