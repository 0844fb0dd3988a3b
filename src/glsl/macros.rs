//! Macros and their expansion, as in C.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::lex::{Place, Token, tokens_of};

/// How many tokens macros may make in all, and how deeply their calls may nest.
const MOST_TOKENS: usize = 1 << 20;
const MOST_DEPTH: usize = 100;

pub type Fault = (Place, String);

struct MacroBody {
    /// None for a macro that is not called with parentheses.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

#[derive(Clone)]
enum Scanned {
    Token(Token),
    /// A macro's name inside its own expansion, which is never replaced.
    Spent(Token),
    /// Where a macro's expansion ends, and its name can be replaced again.
    End(Rc<str>),
}

impl Scanned {
    fn token(&self) -> Option<&Token> {
        match self {
            Self::Token(token) | Self::Spent(token) => Some(token),
            Self::End(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Macros {
    table: HashMap<Rc<str>, Rc<MacroBody>>,
    active: HashSet<Rc<str>>,
    made: usize,
    /// What `#line` adds to `__LINE__`.
    pub line_offset: i64,
}

impl Macros {
    pub fn has(&self, name: &str) -> bool {
        self.table.contains_key(name) || matches!(name, "__LINE__" | "__FILE__")
    }

    pub fn remove(&mut self, name: &str) {
        self.table.remove(name);
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let body = tokens_of(value, Place::default());
        self.table.insert(name.into(), Rc::new(MacroBody { parameters: None, body }));
    }

    /// Takes what follows `#define`. A later definition replaces an earlier one.
    pub fn define(&mut self, tokens: &[Token]) -> Result<(), String> {
        let (name, mut body) = (tokens.split_first())
            .filter(|(name, _)| name.is_word())
            .ok_or("#define needs a name")?;
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && !open.spaced) {
            let close = (body.iter().position(|token| token.is(")")))
                .ok_or_else(|| format!("the parameters of `{}` have no `)`", name.text))?;
            let names = body[1..close].iter().filter(|token| !token.is(","));
            let name_of = |t: &Token| if t.is("...") { VARIADIC.into() } else { t.text.clone() };
            parameters = Some(names.map(name_of).collect());
            body = &body[close + 1..];
        }
        self.table
            .insert(name.text.clone(), Rc::new(MacroBody { parameters, body: body.to_vec() }));
        Ok(())
    }

    /// The tokens of an expansion get the source position of the macro's call.
    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Fault> {
        let items = self.scan(tokens.into_iter().map(Scanned::Token).collect(), 0)?;
        Ok(items.iter().filter_map(Scanned::token).cloned().collect())
    }

    fn scan(&mut self, mut input: Vec<Scanned>, depth: usize) -> Result<Vec<Scanned>, Fault> {
        input.reverse();
        let mut output = vec![];
        while let Some(item) = self.next(&mut input) {
            let Scanned::Token(name) = item else {
                output.push(item);
                continue;
            };
            let is_called =
                || input.iter().rev().find_map(Scanned::token).is_some_and(|t| t.is("("));
            match self.table.get(&name.text).cloned() {
                Some(found) if found.parameters.is_none() || is_called() => {
                    let made = self.call(&name, &found, &mut input, depth)?;
                    self.active.insert(name.text.clone());
                    input.push(Scanned::End(name.text));
                    input.extend(made.into_iter().rev());
                }
                _ => output.push(Scanned::Token(match &*name.text {
                    "__LINE__" => {
                        name.with(&(name.place.line as i64 + self.line_offset).to_string())
                    }
                    "__FILE__" => name.with("0"),
                    _ => name,
                })),
            }
        }
        Ok(output)
    }

    fn next(&mut self, input: &mut Vec<Scanned>) -> Option<Scanned> {
        loop {
            match input.pop()? {
                Scanned::End(name) => drop(self.active.remove(&name)),
                Scanned::Token(name) if self.active.contains(&name.text) => {
                    return Some(Scanned::Spent(name));
                }
                item => return Some(item),
            }
        }
    }

    fn arguments(
        &mut self,
        name: &Token,
        parameters: &[Rc<str>],
        input: &mut Vec<Scanned>,
    ) -> Result<Vec<Vec<Scanned>>, Fault> {
        let variadic = parameters.last().is_some_and(|last| &**last == VARIADIC);
        let (mut arguments, mut current, mut nesting) = (vec![], vec![], 0);
        self.next(input);
        loop {
            let unclosed = || (name.place, format!("the call of macro `{}` has no `)`", name.text));
            let item = self.next(input).ok_or_else(unclosed)?;
            self.made += 1;
            match item.token().map_or("", |token| &token.text) {
                ")" if nesting == 0 => break,
                "," if nesting == 0 && !(variadic && arguments.len() + 1 == parameters.len()) => {
                    arguments.push(std::mem::take(&mut current));
                }
                mark => {
                    nesting += i32::from(mark == "(") - i32::from(mark == ")");
                    current.push(item);
                }
            }
        }
        if !(parameters.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(vec![]);
        }
        let (wanted, given) = (parameters.len(), arguments.len());
        if wanted != given {
            let text = format!("macro `{}` takes {wanted} arguments, not {given}", name.text);
            return Err((name.place, text));
        }
        Ok(arguments)
    }

    fn call(
        &mut self,
        name: &Token,
        MacroBody { parameters, body }: &MacroBody,
        input: &mut Vec<Scanned>,
        depth: usize,
    ) -> Result<Vec<Scanned>, Fault> {
        if depth > MOST_DEPTH {
            return Err((name.place, format!("macro calls nest over {MOST_DEPTH} deep")));
        }
        let arguments = match parameters {
            Some(parameters) => self.arguments(name, parameters, input)?,
            None => vec![],
        };
        let (mut made, mut left_is_empty) = (Vec::<Scanned>::new(), true);
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let joins_left = index > 0 && body[index - 1].is("##");
            let joins = joins_left || body.get(index + 1).is_some_and(|next| next.is("##"));
            let mut part = match parameters.iter().flatten().position(|p| *p == token.text) {
                Some(which) if joins => arguments[which].clone(),
                Some(which) => self.scan(arguments[which].clone(), depth + 1)?,
                None => vec![Scanned::Token(token.clone())],
            };
            self.made += part.len() + 1;
            if self.made > MOST_TOKENS {
                return Err((name.place, format!("macros make over {MOST_TOKENS} tokens")));
            }
            if let Some(Scanned::Token(first) | Scanned::Spent(first)) = part.first_mut() {
                first.spaced = if made.is_empty() { name.spaced } else { token.spaced };
            }
            let is_empty = part.is_empty();
            if joins_left
                && !left_is_empty
                && let Some(right) = part.first().and_then(Scanned::token)
                && let Some(left) = made.pop().as_ref().and_then(Scanned::token)
            {
                self.made += left.text.len() + right.text.len();
                part[0] = Scanned::Token(left.with(&format!("{}{}", left.text, right.text)));
            }
            left_is_empty = is_empty && (left_is_empty || !joins_left);
            made.append(&mut part);
        }
        for item in &mut made {
            if let Scanned::Token(token) | Scanned::Spent(token) = item {
                token.place = name.place;
            }
        }
        Ok(made)
    }
}

const VARIADIC: &str = "__VA_ARGS__";
