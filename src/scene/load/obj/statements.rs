//! Splits OBJ and MTL text into statements: a keyword and what follows it.

use std::borrow::Cow;
use std::ops::Range;

use super::{LoadLog, Outcome};
use crate::scene::load::{excerpt, is_space, numbers};

pub struct Statement<'a> {
    text: Cow<'a, str>,
    keyword_length: usize,
    line: usize,
    /// How many of the file's bytes come after it, and how many there are.
    bytes_left: (usize, usize),
}

/// Lines end in LF, CRLF or CR, and a backslash at the end of one continues it.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let (mut rest, mut number) = (text, 0);
    let mut lines = std::iter::from_fn(move || {
        let end =
            rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
        let (line, after) = Some(rest).filter(|rest| !rest.is_empty())?.split_at(end);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        number += 1;
        Some((line.trim_matches(is_space), number, after.len()))
    });
    std::iter::from_fn(move || {
        let (first, line, mut left) =
            lines.find(|(line, ..)| !line.is_empty() && !line.starts_with('#'))?;
        let mut joined = Cow::from(first);
        while joined.ends_with('\\') {
            let Some((next, _, after)) = lines.next() else { break };
            joined.to_mut().pop();
            joined.to_mut().extend([" ", next]);
            left = after;
        }
        let keyword_length = joined.find(is_space).unwrap_or(joined.len());
        Some(Statement { text: joined, keyword_length, line, bytes_left: (left, text.len()) })
    })
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        &self.text[..self.keyword_length]
    }

    /// All that follows the keyword, since names may hold spaces and `#`.
    pub fn rest(&self) -> &str {
        self.text[self.keyword_length..].trim_start()
    }

    /// The words after the keyword, up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        numbers::without_comment(self.rest()).split_whitespace()
    }

    /// Up to `N` numbers, padded with zeros, and how many there were.
    pub fn numbers<const N: usize>(&self, least: usize) -> Outcome<([f64; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            *number = numbers::read(word)?;
            count += 1;
        }
        ensure!(count >= least || !self.is_cut_off(), "the file is truncated");
        ensure!(count >= least, "`{}` needs {least} numbers and has {count}", self.keyword());
        Ok((numbers, count))
    }

    /// Whether the file ends here, without a line break.
    pub fn is_cut_off(&self) -> bool {
        self.bytes_left.0 == 0
    }

    pub fn describe(&self) -> String {
        format!("{:?} on line {}", excerpt(self.keyword()), self.line)
    }

    pub fn blame(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line)
    }

    /// Now and then, reports how far into the file this is, as a part of `span`.
    pub fn report_progress(&self, report: &LoadLog, stage: &'static str, span: Range<f32>) {
        if self.line.is_multiple_of(1 << 15) {
            let left = self.bytes_left.0 as f32 / self.bytes_left.1 as f32;
            report.step(stage, span.end - (span.end - span.start) * left);
        }
    }
}
