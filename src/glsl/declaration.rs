//! The outermost declarations of a preprocessed text, read just far enough to be rewritten. What
//! their types and sizes come to is for the driver to say.

use std::ops::Range;

use super::lex::{Token, tokens_of};

const QUALIFIERS: &str = "const in out inout attribute varying uniform buffer shared flat smooth \
    noperspective centroid sample patch invariant precise coherent volatile restrict readonly \
    writeonly lowp mediump highp";

/// Whether `word` is one of the words of `list`.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// The index after the bracket that closes the one at `open`, or the end.
pub fn group_end(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |close| open + close + 1)
}

/// The parts of `range` between the commas that are in no bracket.
pub fn between_commas(tokens: &[Token], range: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut at) = (vec![], range.start, range.start);
    while at < range.end {
        if tokens[at].is(",") {
            parts.push(start..at);
            start = at + 1;
        }
        at = group_end(tokens, at);
    }
    parts.push(start..range.end);
    parts.retain(|part| !part.is_empty());
    parts
}

pub fn is_at(tokens: &[Token], at: usize, text: &str) -> bool {
    tokens.get(at).is_some_and(|token| token.is(text))
}

/// The tokens of `code`, each given the source position of `like`.
pub fn code_at(like: &Token, code: &str) -> Vec<Token> {
    let placed = |token| Token { place: like.place, ..token };
    tokens_of(code, like.place).into_iter().map(placed).collect()
}

/// The value of a whole number, or of the name of a constant that is one.
pub fn constant_value(declarations: &[Declaration], code: &[Token]) -> Option<u32> {
    let [word] = code else { return None };
    let is_it =
        |constant: &&Declaration| constant.has("const") && constant.names() == [&*word.text];
    let literal = match declarations.iter().find(is_it).map(|found| &found.0[..]) {
        Some([.., equals, literal, _]) if equals.is("=") => literal,
        _ => word,
    };
    literal.text.trim_end_matches('u').parse().ok()
}

/// A function, or a statement with its semicolon. It has at least one token.
#[derive(Clone, Debug)]
pub struct Declaration(pub Vec<Token>);

pub fn split(tokens: &[Token]) -> Vec<Declaration> {
    let (mut all, mut start, mut at) = (vec![], 0, 0);
    while at < tokens.len() {
        let is_body = tokens[at].is("{") && at > start && tokens[at - 1].is(")");
        let ends = is_body || tokens[at].is(";");
        at = group_end(tokens, at);
        if ends || at == tokens.len() {
            // GLSL 4.60 allows a stray semicolon, and 4.50 does not.
            if !tokens[start].is(";") {
                all.push(Declaration(tokens[start..at].to_vec()));
            }
            start = at;
        }
    }
    all
}

impl Declaration {
    /// Where its type, or its block's name, stands: after the qualifiers.
    pub fn type_at(&self) -> usize {
        let mut at = 0;
        loop {
            match self.0.get(at).map_or("", |token| &token.text) {
                "layout" | "subroutine" if is_at(&self.0, at + 1, "(") => {
                    at = group_end(&self.0, at + 1)
                }
                word if word == "subroutine" || listed(QUALIFIERS, word) => at += 1,
                _ => return at,
            }
        }
    }

    /// Its type, its block's name, or its structure's.
    pub fn type_name(&self) -> &str {
        let at = self.type_at();
        let at = at + usize::from(is_at(&self.0, at, "struct"));
        self.0.get(at).filter(|token| token.is_word()).map_or("", |token| &token.text)
    }

    /// Whether it has this qualifier, in a `layout` or outside.
    pub fn has(&self, qualifier: &str) -> bool {
        self.0[..self.type_at()].iter().any(|token| token.is(qualifier))
    }

    pub fn qualifiers(&self) -> impl Iterator<Item = &str> {
        self.0[..self.type_at()].iter().map(|token| &*token.text)
    }

    /// The braces of a block or a structure.
    pub fn members(&self) -> Option<Range<usize>> {
        let start = self.type_at();
        let reach = if is_at(&self.0, start, "struct") { 2 } else { 1 };
        let open = (start + 1..=start + reach).find(|&at| is_at(&self.0, at, "{"))?;
        Some(open..group_end(&self.0, open))
    }

    pub fn is_block(&self) -> bool {
        self.members().is_some() && !is_at(&self.0, self.type_at(), "struct")
    }

    /// A definition or a prototype.
    pub fn is_function(&self) -> bool {
        self.declarators().first().is_some_and(|first| is_at(&self.0, first.start + 1, "("))
    }

    /// Each name with what follows it: an array's size, an initial value, parameters and a body.
    pub fn declarators(&self) -> Vec<Range<usize>> {
        let mut start = self.members().map_or(self.type_at() + 1, |members| members.end);
        while is_at(&self.0, start, "[") {
            start = group_end(&self.0, start);
        }
        let end = self.0.len() - usize::from(is_at(&self.0, self.0.len() - 1, ";"));
        between_commas(&self.0, start..end)
    }

    /// Its variables, its block's instance, or its function.
    pub fn names(&self) -> Vec<&str> {
        self.declarators().into_iter().map(|part| &*self.0[part.start].text).collect()
    }

    /// Of a function.
    pub fn parameter_types(&self) -> Vec<String> {
        let open =
            self.declarators().first().map_or(self.0.len(), |own| own.start + 1).min(self.0.len());
        let parts = between_commas(&self.0, open + 1..group_end(&self.0, open) - 1);
        parts.into_iter().map(|part| Self(self.0[part].to_vec()).type_name().to_owned()).collect()
    }

    /// The declarations inside a block or a structure.
    pub fn member_declarations(&self) -> Vec<Declaration> {
        let inside = |braces: Range<usize>| self.0.get(braces.start + 1..braces.end - 1);
        split(self.members().and_then(inside).unwrap_or_default())
    }

    /// Every name that it adds to the outermost scope.
    pub fn globals(&self) -> Vec<String> {
        let mut names: Vec<String> = self.names().into_iter().map(Into::into).collect();
        if self.is_block() && names.is_empty() {
            names.extend(self.member_declarations().iter().flat_map(|member| {
                member.names().into_iter().map(String::from).collect::<Vec<_>>()
            }));
        }
        names.extend(self.members().map(|_| self.type_name().to_owned()));
        names
    }

    /// Makes it an ordinary global variable.
    pub fn drop_qualifiers(&mut self) {
        let at = self.type_at().min(self.0.len() - 1);
        self.0.drain(..at);
    }

    pub fn prepend(&mut self, code: &str) {
        self.0.splice(..0, code_at(&self.0[0], code));
    }

    /// Keeps the identifiers of its `layout`s that `keep` accepts, those of its members too.
    pub fn retain_layout(&mut self, mut keep: impl FnMut(&str) -> bool) {
        let (tokens, mut kept, mut at) = (&self.0, vec![], 0);
        while at < tokens.len() {
            if !(tokens[at].is("layout") && is_at(tokens, at + 1, "(")) {
                kept.push(tokens[at].clone());
                at += 1;
                continue;
            }
            let end = group_end(tokens, at + 1);
            let mut parts = between_commas(tokens, at + 2..end - 1);
            parts.retain(|part| keep(&tokens[part.start].text));
            for (index, part) in parts.iter().enumerate() {
                let mut lead = code_at(&tokens[at], if index == 0 { "layout(" } else { "," });
                lead[0].spaced = index == 0;
                kept.extend(lead.into_iter().chain(tokens[part.clone()].iter().cloned()));
            }
            kept.extend(parts.first().map(|_| tokens[end - 1].clone()));
            at = end;
        }
        if !kept.is_empty() {
            self.0 = kept;
        }
    }
}
