//! Lines and tokens, by section 3 of the GLSL 4.60 specification.

use std::rc::Rc;

/// A line of one of the files that a text was made from. Lines count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: usize,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub text: Rc<str>,
    pub place: Place,
    /// Whether white space comes before it.
    pub spaced: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    /// An identifier or a keyword.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    /// Other text in the same place.
    pub fn with(&self, text: &str) -> Self {
        Self { text: text.into(), ..*self }
    }
}

/// A line as the preprocessor sees it: a backslash or a block comment carries it on.
pub struct Line<'a> {
    pub number: usize,
    /// As it was written.
    pub raw: &'a str,
    /// Without comments and backslashes. It has a line feed for each that `raw` has.
    pub code: String,
}

/// Splits text whose lines end in line feeds. Fails with the line of a comment that never ends.
pub fn lines(text: &str) -> Result<Vec<Line<'_>>, usize> {
    let (mut lines, mut rest, mut number) = (vec![], text, 1);
    while !rest.is_empty() {
        let (length, code) = first_line(rest).ok_or(number)?;
        let raw = &rest[..length];
        lines.push(Line { number, raw, code });
        number += 1 + raw.matches('\n').count();
        rest = rest.get(length + 1..).unwrap_or("");
    }
    Ok(lines)
}

fn first_line(text: &str) -> Option<(usize, String)> {
    // A line feed after a backslash must not split a word, so it is held back until the next space.
    let (mut code, mut at, mut owed) = (String::new(), 0, 0);
    let bytes = text.as_bytes();
    loop {
        let is_special =
            |&byte: &u8| matches!(byte, b'\n' | b'\\' | b'/' | b'"') || (owed > 0 && byte == b' ');
        let plain = bytes[at..].iter().position(is_special).unwrap_or(bytes.len() - at);
        code.push_str(&text[at..at + plain]);
        at += plain;
        let rest = &text[at..];
        at += match rest.as_bytes() {
            [] | [b'\n', ..] => return Some((at, code)),
            [b'\\', b'\n', ..] => {
                owed += 1;
                2
            }
            [b' ', ..] => {
                code.push_str(&"\n".repeat(std::mem::take(&mut owed)));
                1
            }
            [b'/', b'/', ..] => {
                let mut ends = rest.match_indices('\n').map(|(end, _)| end);
                ends.find(|&end| !rest[..end].ends_with('\\')).unwrap_or(rest.len())
            }
            [b'/', b'*', ..] => {
                let length = rest[2..].find("*/")? + 4;
                code.push(' ');
                code.extend(rest[..length].matches('\n'));
                length
            }
            _ => {
                let length = quoted_length(rest).unwrap_or(1);
                code.push_str(&rest[..length]);
                length
            }
        };
    }
}

/// The length of the string that `text` starts with, if it ends on its line.
fn quoted_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?;
    inside.find(['"', '\n']).filter(|&end| inside[end..].starts_with('"')).map(|end| end + 2)
}

const MARKS: [&str; 23] = [
    "<<=", ">>=", "...", "##", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
    "+=", "-=", "*=", "/=", "%=", "&=", "^=", "|=",
];

/// The tokens of text that has no comments.
pub fn tokens_of(code: &str, mut place: Place) -> Vec<Token> {
    let (mut tokens, mut rest, mut spaced) = (vec![], code, true);
    while let Some(first) = rest.chars().next() {
        // Editors leave byte-order marks, and DOS its end-of-file mark, where files were joined.
        if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{1a}' | '\0') {
            place.line += usize::from(first == '\n');
            (rest, spaced) = (&rest[first.len_utf8()..], true);
            continue;
        }
        let length = match rest.as_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest.as_bytes()),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                rest.bytes().take_while(|&byte| is_in_word(byte)).count()
            }
            _ => (MARKS.iter().find(|&mark| rest.starts_with(mark)).map(|mark| mark.len()))
                .or_else(|| quoted_length(rest))
                .unwrap_or(first.len_utf8()),
        };
        tokens.push(Token { text: rest[..length].into(), place, spaced });
        (rest, spaced) = (&rest[length..], false);
    }
    tokens
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The identifiers, keywords and runs of digits of any text.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_ascii() || !is_in_word(c as u8)).filter(|word| !word.is_empty())
}

fn number_length(text: &[u8]) -> usize {
    let hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let carries_on = |&at: &usize| match text[at] {
        b'+' | b'-' => !hexadecimal && matches!(text[at - 1], b'e' | b'E'),
        byte => byte == b'.' || is_in_word(byte),
    };
    1 + (1..text.len()).take_while(carries_on).count()
}
