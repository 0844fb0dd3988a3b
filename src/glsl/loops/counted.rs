//! Proving how often a `for` goes round. Where there is any doubt, there is no answer.

use std::collections::{HashMap, HashSet};

use crate::glsl::declaration::{Declaration, listed};
use crate::glsl::lex::Token;

const ASSIGNMENTS: &str = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";
/// The built-in functions that have an `out` parameter, and the keywords that look like a call.
const MAY_WRITE: &str = "modf frexp uaddCarry usubBorrow umulExtended imulExtended else do return";

pub struct Facts<'a> {
    /// The value of each declared name; `None` unless every declaration makes it the same constant number.
    constants: HashMap<&'a str, Option<f64>>,
    /// The functions that may write to an argument.
    writers: HashSet<&'a str>,
}

fn words_of<'a>(code: impl IntoIterator<Item = &'a Token>) -> Vec<&'a str> {
    let words = code.into_iter().map(|token| &*token.text);
    words.filter(|word| !listed("lowp mediump highp", word)).collect()
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

fn literal(word: &str) -> Option<f64> {
    word.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok().filter(|_| !is_name(word))
}

impl<'a> Facts<'a> {
    pub fn of(stage: &'a [Declaration]) -> Self {
        let words = words_of(stage.iter().flat_map(|declaration| &declaration.0));
        let mut constants = HashMap::new();
        for at in (1..words.len()).filter(|&at| is_name(words[at])) {
            let value = match (&words[..at], &words[at + 1..]) {
                ([.., "const", "int" | "float"], ["=", value, ";", ..]) => literal(value),
                ([.., ","], ["=" | "," | ";", ..]) => None,
                ([.., before], _) if is_name(before) && !listed("return case", before) => None,
                _ => continue,
            };
            let known = constants.entry(words[at]).or_insert(value);
            *known = known.filter(|_| *known == value);
        }
        let writes = |own: &&Declaration| {
            let mut head = own.0.iter().take_while(|token| !token.is("{"));
            own.has("subroutine")
                || (own.is_function() && head.any(|token| token.is("out") || token.is("inout")))
        };
        let writers = stage.iter().filter(writes).flat_map(Declaration::names);
        Self { constants, writers: writers.chain(MAY_WRITE.split(' ')).collect() }
    }

    fn number(&self, words: &[&str]) -> Option<f64> {
        match words {
            [word] => literal(word).or_else(|| *self.constants.get(word)?),
            ["-", word] => Some(-self.number(&[word])?),
            _ => None,
        }
    }

    /// The most turns of a loop with a head such as `for (int i = 0; i < 8; i++)`, if its body
    /// leaves `i` alone.
    pub fn rounds(&self, head: &[Token], body: &[Token]) -> Option<u64> {
        let head = words_of(head);
        let ["for", "(", inside @ .., ")"] = &head[..] else { return None };
        let parts: Vec<_> = inside.split(|word| *word == ";").collect();
        let [[kind, name, "=", first @ ..], [tested, test, last @ ..], change] = parts[..] else {
            return None;
        };
        let step = match change {
            [own, "++"] | ["++", own] if own == name => 1.0,
            [own, "--"] | ["--", own] if own == name => -1.0,
            [own, "+=", step @ ..] if own == name => self.number(step)?,
            [own, "-=", step @ ..] if own == name => -self.number(step)?,
            _ => return None,
        };
        let (first, last) = (self.number(first)?, self.number(last)?);
        let is_unsigned = inside
            .iter()
            .any(|word| *word == "uint" || (!is_name(word) && word.ends_with(['u', 'U'])));
        // Even a counter of 16 bits must neither overflow nor lose the step in rounding.
        let reach = first.abs().max(last.abs()).max(step.abs());
        let arrives = listed(if step > 0.0 { "< <=" } else { "> >=" }, test)
            && step.abs() * 512.0 >= reach.max(1.0)
            && reach <= 8192.0
            && !(is_unsigned && first.min(last).min(step) < 0.0);
        let is_plain = listed("int uint float", kind) && tested == name;
        (arrives && is_plain && !self.may_change(name, &words_of(body)))
            .then(|| ((last - first) / step) as u64 + 1)
    }

    fn may_change(&self, name: &str, code: &[&str]) -> bool {
        // The word before each bracket that is open.
        let mut callees = vec![];
        (0..code.len()).any(|at| {
            let before = at.checked_sub(1).map_or("", |before| code[before]);
            let after = code.get(at + 1).copied().unwrap_or("");
            match code[at] {
                "(" => callees.push(before),
                ")" => drop(callees.pop()),
                _ => {}
            }
            let is_handed_over = || {
                let only_reads = |callee: &&str| {
                    is_name(callee)
                        && !self.writers.contains(callee)
                        && !callee.starts_with("sparse")
                };
                listed("( ,", before)
                    && listed(") ,", after)
                    && !callees.last().is_some_and(only_reads)
            };
            code[at] == name
                && (listed(ASSIGNMENTS, after)
                    || after == "."
                    || listed("++ --", before)
                    || is_handed_over())
        })
    }
}
