//! The changes to a fragment stage that "what if" asks for, as its author would have made them.

use super::declaration::{Declaration, code_at, group_end, is_at, listed};
use super::dialect::as_written;
use super::lex::Token;
use super::unit::{Unit, is_variable};

/// The comparison of an `if (value < limit) discard;`, or of one with another of [`COMPARISONS`].
struct Cut<'a> {
    value: &'a [Token],
    limit: &'a [Token],
    /// Its place in [`COMPARISONS`].
    comparison: usize,
}

/// In the order that `lab_cuts` in `common/cuts.glsl` knows them by.
const COMPARISONS: [&str; 4] = ["<", "<=", ">", ">="];

impl<'a> Cut<'a> {
    fn of(condition: &'a [Token]) -> Option<Self> {
        let is_operator = |at: &usize| listed("< <= > >= == != || ^^ ? , =", &condition[*at].text);
        let operators: Vec<_> = outermost(condition).filter(is_operator).collect();
        let &[at] = &operators[..] else { return None };
        let comparison = COMPARISONS.iter().position(|known| condition[at].is(known))?;
        let (left, right) = (&condition[..at], &condition[at + 1..]);
        Some(match is_alpha(right) && (!is_alpha(left) || left.len() < right.len()) {
            true => Self { value: right, limit: left, comparison: comparison ^ 2 },
            false => Self { value: left, limit: right, comparison },
        })
    }
}

/// A variable, or anything with a colour's fourth channel in it.
fn is_alpha(code: &[Token]) -> bool {
    matches!(code, [name] if name.is_word())
        || code.windows(2).any(|two| two[0].is(".") && listed("a w", &two[1].text))
}

/// The indices of the tokens that are in no bracket.
fn outermost(code: &[Token]) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| Some(group_end(code, at)).filter(|&next| next < code.len());
    std::iter::successors((!code.is_empty()).then_some(0), next)
}

impl Unit {
    /// Qualifies the `in`s or the `out`s that are interpolated at the pixel's centre: those that are
    /// named, or else all.
    pub fn make_centroid(&mut self, storage: &str, only: &[String]) {
        let words: Vec<_> = only.iter().flat_map(|name| name.split(['.', '['])).collect();
        let is_named = |name: &str| words.contains(&&*as_written(name).replace("gl_Front", "gl_"));
        let is_settled = |own: &Declaration| {
            ["flat", "centroid", "sample"].iter().any(|qualifier| own.has(qualifier))
                || !only.is_empty() && !own.names().into_iter().any(is_named)
        };
        let qualify = |own: &mut Declaration| {
            let at = own.0[..own.type_at()].iter().position(|token| token.is(storage));
            let at = at.unwrap_or(own.type_at()).min(own.0.len() - 1);
            if !is_settled(own) {
                own.0.splice(at..at, code_at(&own.0[at], "centroid"));
            }
        };
        for input in self.declarations.iter_mut().filter(|own| is_variable(own, storage)) {
            let Some(braces) = input.members().filter(|_| input.is_block()) else {
                qualify(input);
                continue;
            };
            let mut members = input.member_declarations();
            members.iter_mut().for_each(qualify);
            input.0.splice(
                braces.start + 1..braces.end - 1,
                members.into_iter().flat_map(|own| own.0),
            );
        }
    }

    pub fn drop_sample_qualifiers(&mut self, storage: &str) {
        for input in self.declarations.iter_mut().filter(|own| is_variable(own, storage)) {
            input.0.retain(|token| !token.is("sample"));
        }
    }

    /// Takes out all that makes it run for each sample.
    pub fn shade_once(&mut self) {
        self.drop_sample_qualifiers("in");
        self.rename("gl_SampleID", "0");
        self.rename("gl_SamplePosition", "vec2(0.5)");
    }

    /// Has each `if (a < b) discard;` ask `lab_cuts(a, b, 0)` instead, and says whether there was
    /// one. With `only_alphas`, `a` must be something that could serve as an alpha.
    pub fn reroute_discards(&mut self, only_alphas: bool) -> bool {
        let mut found = false;
        for Declaration(code) in &mut self.declarations {
            for at in (0..code.len()).rev() {
                if !code[at].is("if") || !is_at(code, at + 1, "(") {
                    continue;
                }
                let after = group_end(code, at + 1);
                if !is_at(code, after + usize::from(is_at(code, after, "{")), "discard") {
                    continue;
                }
                // The last term of a conjunction, without any parentheses round it.
                let (mut start, mut end) = (at + 1, after);
                loop {
                    let own = &code[start..end];
                    match outermost(own).filter(|&at| own[at].is("&&")).last() {
                        Some(and) => start += and + 1,
                        None if own.len() > 2
                            && own[0].is("(")
                            && group_end(own, 0) == own.len() =>
                        {
                            (start, end) = (start + 1, end - 1)
                        }
                        None => break,
                    }
                }
                let is_wanted =
                    |cut: &Cut| !only_alphas || cut.comparison < 2 && is_alpha(cut.value);
                let Some(cut) = Cut::of(&code[start..end]).filter(is_wanted) else { continue };
                let text = |text: &str| code_at(&code[at], text);
                let last = text(&format!(", {})", cut.comparison));
                let call =
                    [&text("lab_cuts(")[..], cut.value, &text(","), cut.limit, &last].concat();
                code.splice(start..end, call);
                found = true;
            }
        }
        found
    }
}
