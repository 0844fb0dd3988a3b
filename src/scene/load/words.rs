//! Text as a stream of words that know their line.

use super::{Outcome, is_space, numbers};

#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    /// That of the last word, from 1. Lines end in LF, CRLF or CR.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { rest: text, line }
    }

    /// All that is left of the last word's line.
    pub fn rest_of_line(&mut self) -> &'a str {
        let line;
        (line, self.rest) = self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.left()));
        line.trim_matches(is_space)
    }

    pub fn number(&mut self) -> Outcome<f64> {
        numbers::read(self.next().ok_or("the file is truncated")?)
    }

    /// In bytes.
    pub fn left(&self) -> usize {
        self.rest.len()
    }

    pub fn blame(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (gap, rest) = self.rest.split_at(self.rest.find(|c| !is_space(c))?);
        self.line += line_ends(gap.as_bytes());
        let word;
        (word, self.rest) = rest.split_at(rest.find(is_space).unwrap_or(rest.len()));
        Some(word)
    }
}

pub fn line_ends(text: &[u8]) -> usize {
    let ends = |at: &usize| match text[*at] {
        b'\r' => text.get(at + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    (0..text.len()).filter(ends).count()
}
