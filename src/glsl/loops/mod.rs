//! A budget for the loops of other people's shaders, so that none can hang the GPU.
//!
//! Each run of a shader counts the turns of all its loops together. A loop that might be long is
//! *guarded*: it breaks once the count has passed the budget. One that is plainly short keeps its
//! shape, so that the driver unrolls it and folds its constants as it would have.
//! `render::stages::loop_budget` supplies the budget, and reads back which loop ran out.

mod counted;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::declaration::{Declaration, code_at, group_end, is_at};
use super::lex::Token;
use counted::Facts;

/// What guarded code calls. It goes after the `#extension` lines.
pub const LOOP_PRELUDE: &str = include_str!("../../../shaders/user/loop_budget.glsl");

/// A loop of at most this many turns, with those of all that it holds and calls, needs no guard.
const SHORT: u64 = 1024;

#[derive(Clone, Debug)]
pub struct GuardedLoop {
    /// As `file:line`.
    pub place: String,
    /// The names that it uses.
    pub words: BTreeSet<String>,
}

/// The guarded loops of one program or of several, by the number that each reports.
#[derive(Clone, Debug, Default)]
pub struct Loops(Vec<GuardedLoop>);

/// A `for`, `while` or `do` among a function's tokens.
struct Statement {
    whole: Range<usize>,
    body: Range<usize>,
    is_short: bool,
}

impl Loops {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The loop that a value of `lab_spent` blames, if it blames any.
    pub fn blamed_by(&self, spent: u32) -> Option<&GuardedLoop> {
        self.0.get(spent as usize & 0xFF_FFFF).filter(|_| spent != 0)
    }

    /// Guards the loops of one preprocessed stage, and says whether it now needs [`LOOP_PRELUDE`].
    /// If not, it is untouched. `files` are the names that its tokens' places refer to.
    pub fn guard(&mut self, stage: &mut [Declaration], files: &[String]) -> bool {
        let found = statements(stage);
        let is_needed = found.iter().flatten().any(|statement| !statement.is_short);
        if is_needed {
            for (Declaration(tokens), statements) in stage.iter_mut().zip(found) {
                *tokens = self.rewritten(tokens, &statements, files);
            }
        }
        is_needed
    }

    /// `code` with its loops counted and guarded. `loops` lists each loop before those that contain it.
    fn rewritten(&mut self, code: &[Token], loops: &[Statement], files: &[String]) -> Vec<Token> {
        let (mut before, mut after) = (vec![String::new(); code.len()], vec![0; code.len()]);
        for Statement { whole, body, is_short } in loops {
            let number = self.0.len();
            let (enter, turn) = match is_short {
                true => (String::new(), "lab_turns++;".into()),
                false => (
                    format!("highp uint lab_run{number} = 0u;"),
                    format!("if (!lab_turn({number}u, ++lab_run{number})) break;"),
                ),
            };
            before[whole.start].insert_str(0, &format!("{{ lab_turns++; {enter} "));
            before[body.start].insert_str(0, &format!("{{ {turn} "));
            after[body.end - 1] += 1;
            after[whole.end - 1] += 1;
            if !is_short {
                let place = code[whole.start].place;
                let words = code[whole.clone()].iter().filter(|token| token.is_word());
                self.0.push(GuardedLoop {
                    place: format!("{}:{}", files[place.file], place.line),
                    words: words.map(|token| token.text.to_string()).collect(),
                });
            }
        }
        let wrap = |((token, before), after): ((&Token, String), usize)| {
            [code_at(token, &before), vec![token.clone()], code_at(token, &"}".repeat(after))]
        };
        code.iter().zip(before).zip(after).flat_map(wrap).flatten().collect()
    }
}

/// The loops of each declaration.
fn statements(stage: &[Declaration]) -> Vec<Vec<Statement>> {
    let facts = Facts::of(stage);
    // A function's turns are known once its last overload has been read, and a subroutine's never.
    let mut known_from = HashMap::new();
    for (at, own) in stage.iter().enumerate() {
        if own.is_function() || own.has("subroutine") {
            let from = if own.has("subroutine") { usize::MAX } else { at };
            known_from.extend(own.names().into_iter().map(|name| (name, from)));
        }
    }
    let (mut turns, mut all) = (HashMap::<&str, u64>::new(), vec![]);
    for (at, own) in stage.iter().enumerate() {
        let of_call = |name: &str| match known_from.get(name) {
            Some(&from) if from > at => SHORT,
            _ => turns.get(name).copied().unwrap_or(0),
        };
        let body = own.0.iter().position(|token| token.is("{")).filter(|_| own.is_function());
        let (found, most) = body.map_or((vec![], 0), |body| walk(&own.0, body, &facts, of_call));
        for name in own.names().into_iter().filter(|_| body.is_some()) {
            turns.entry(name).and_modify(|known| *known = most.max(*known)).or_insert(most);
        }
        all.push(found);
    }
    all
}

/// A function's loops, inner ones first, and the most turns that it takes once the budget is spent.
fn walk(
    code: &[Token],
    start: usize,
    facts: &Facts,
    of_call: impl Fn(&str) -> u64,
) -> (Vec<Statement>, u64) {
    // Each open loop has beside it the turns that had been counted outside it.
    let (mut found, mut open, mut turns) = (vec![], Vec::<(Statement, u64)>::new(), 0u64);
    for at in start..code.len() {
        let ends_a_do = open.last().is_some_and(|(outer, _)| outer.body.end == at);
        let body = match &*code[at].text {
            "do" => Some(at + 1),
            "for" | "while" if !ends_a_do && is_at(code, at + 1, "(") => {
                Some(group_end(code, at + 1))
            }
            _ => None,
        };
        if let Some(body) = body.filter(|&body| body < code.len()) {
            let (whole, body) = (at..statement_end(code, at), body..statement_end(code, body));
            open.push((Statement { whole, body, is_short: false }, std::mem::take(&mut turns)));
        } else if is_at(code, at + 1, "(") {
            turns = turns.saturating_add(of_call(&code[at].text));
        }
        while let Some((mut own, outside)) = open.pop_if(|(own, _)| own.whole.end <= at + 1) {
            let head = &code[own.whole.start..own.body.start];
            let rounds = facts.rounds(head, &code[own.body.clone()]);
            let all = rounds.map(|rounds| rounds.saturating_mul(turns.saturating_add(1)));
            let all = all.filter(|&all| all <= SHORT);
            own.is_short = all.is_some();
            turns = outside.saturating_add(all.unwrap_or(turns));
            found.push(own);
        }
    }
    (found, turns)
}

/// The index after the statement that starts at `at`, or the end.
fn statement_end(code: &[Token], mut at: usize) -> usize {
    let past_group = |at: usize| group_end(code, at.min(code.len()));
    let past_semicolon = |mut at: usize| {
        while at < code.len() && !code[at].is(";") {
            at = past_group(at);
        }
        code.len().min(at + 1)
    };
    // The `if`s that may yet have an `else`, and the `do`s that await their `while`.
    let mut unfinished = vec![];
    loop {
        let word = code.get(at).map_or("", |token| &token.text);
        unfinished.extend(matches!(word, "if" | "do").then_some(word));
        match word {
            "do" => at += 1,
            "if" | "for" | "while" | "switch" => at = past_group(at + 1),
            _ => {
                at = if word == "{" { past_group(at) } else { past_semicolon(at) };
                loop {
                    match unfinished.pop() {
                        None => return at,
                        Some("do") => at = past_semicolon(at),
                        Some(_) if is_at(code, at, "else") => break at += 1,
                        Some(_) => {}
                    }
                }
            }
        }
    }
}
