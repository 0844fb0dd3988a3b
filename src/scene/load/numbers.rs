//! Numbers as exporters write them in text.

use super::{Outcome, excerpt};

pub fn read(word: &str) -> Outcome<f64> {
    parse(word).ok_or_else(|| match looks_like_one(word) && word.contains(',') {
        true => format!("{:?} is not a number; export with decimal points", excerpt(word)),
        false => format!("{:?} is not a number", excerpt(word)),
    })
}

/// Whether a word starts as a number does, even one with a decimal comma, or spells one such as `nan`.
pub fn looks_like_one(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c)) || parse(word).is_some()
}

/// Also reads what C libraries print for a value that is not finite: `-1.#IND00`, `1.#INF`,
/// `-nan(ind)` and their kin. All of those give NaN.
fn parse(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        let bare = word.trim_start_matches(['-', '+']);
        let nan = bare.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("nan"));
        (nan || is_microsofts(bare)).then_some(f64::NAN)
    })
}

/// Whether it starts like Microsoft's `1.#INF` or `1.#QNAN`. With few decimals the letters are
/// rounded: `1.#J`.
fn is_microsofts(text: &str) -> bool {
    text.strip_prefix("1.#").is_some_and(|rest| rest.starts_with(['I', 'J', 'Q', 'R', 'S']))
}

/// A line of numbers up to its comment, which starts at a `#` that is not part of one.
pub fn without_comment(line: &str) -> &str {
    let in_number = |at: usize| line.get(at.saturating_sub(2)..).is_some_and(is_microsofts);
    line.match_indices('#').find(|&(at, _)| !in_number(at)).map_or(line, |(at, _)| &line[..at])
}

/// Exporters leave NaN in the normals and coordinates of degenerate faces.
pub fn finite(value: f64) -> f32 {
    Some(value as f32).filter(|value| value.is_finite()).unwrap_or(0.0)
}
