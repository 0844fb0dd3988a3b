//! Directives: conditionals, includes, definitions, the version and extensions.
//!
//! The `glsl-lang-pp` crate is not used: it leaves the inner call of `MAX(MAX(a, b), c)`
//! unexpanded, has no bound on includes or macros, and cannot leave macros as they were written.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::condition::evaluate;
use super::lex::{self, Line, Place, Token, tokens_of};
use super::macros::{Fault, Macros};

/// For a shader with all that it includes, counting a file each time.
pub const MOST_BYTES: usize = 4 << 20;
pub const MOST_INCLUDES: usize = 4096;
const MOST_DEPTH: usize = 32;
/// The directives that include a file. All but the first include it only once.
const INCLUDES: [&str; 3] = ["include", "import", "moj_import"];

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Tells it from other files, and names it in errors.
    pub name: String,
    pub text: Rc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub number: u32,
    pub es: bool,
}

/// What a text's surroundings decide.
pub trait Host {
    /// Whether every file acts as if it had `#pragma once`.
    const INCLUDES_ONCE: bool = false;

    /// The file that `#include "name"` means, in the file `from`.
    fn include(&mut self, name: &str, from: &str) -> Result<File, String>;

    /// Whether the macro of this extension is defined.
    fn has_extension(&self, _name: &str, _version: Option<Version>) -> bool {
        false
    }
}

/// A live `#extension` line that does not disable.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub name: String,
    pub required: bool,
    pub place: Place,
}

/// A text with no directive, macro or comment left in it.
#[derive(Clone, Debug, Default)]
pub struct Expanded {
    pub tokens: Vec<Token>,
    /// The names of the files, by [`Place::file`].
    pub files: Vec<String>,
    pub version: Option<Version>,
    pub extensions: Vec<Request>,
    /// The names that conditionals asked about, and that were not defined then.
    pub undefined: BTreeSet<String>,
}

impl Expanded {
    /// As `file:line`.
    pub fn name(&self, place: Place) -> String {
        format!("{}:{}", self.files[place.file], place.line)
    }
}

/// Preprocesses `file` whole. Each of `defines` is what would follow `#define`.
pub fn expand(file: &File, defines: &[String], host: &mut impl Host) -> Result<Expanded, String> {
    Walk::new(host, None).run(file, defines)
}

/// What a line came to.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Code,
    Defines(Rc<str>),
    /// A conditional, or a line in a branch that is not taken.
    Dropped,
    Included,
}

/// Is told of each line in turn, with how many includes deep it is.
pub type Listener<'a> = &'a mut dyn FnMut(&Line, usize, Fate);

struct Branch {
    opened: Place,
    live: bool,
    /// Whether no later branch of this conditional can be live.
    settled: bool,
}

pub struct Walk<'a, H> {
    host: &'a mut H,
    /// If set, it is given each line of code, whose macros are then not expanded.
    listener: Option<Listener<'a>>,
    macros: Macros,
    /// Code since the macros last changed. A call may span lines, and conditionals too.
    pending: Vec<Token>,
    open_files: Vec<usize>,
    once: HashSet<String>,
    bytes: usize,
    includes: usize,
    out: Expanded,
}

impl<'a, H: Host> Walk<'a, H> {
    pub fn new(host: &'a mut H, listener: Option<Listener<'a>>) -> Self {
        let (macros, pending, open_files, once, out) = Default::default();
        Self { host, listener, macros, pending, open_files, once, bytes: 0, includes: 0, out }
    }

    pub fn run(mut self, file: &File, defines: &[String]) -> Result<Expanded, String> {
        // A text with no #version is one whose program adds it, so the lab's own is assumed.
        self.set_version(Version { number: 450, es: false }, "core");
        for define in defines {
            let tokens = tokens_of(define, Place::default());
            self.macros.define(&tokens).map_err(|_| format!("cannot define `{define}`"))?;
        }
        match self.file(file, Place { file: 0, line: 1 }).and_then(|()| self.flush()) {
            Ok(()) => Ok(self.out),
            Err((place, fault)) => Err(format!("{}: {fault}", self.out.name(place))),
        }
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let tokens = self.macros.expand(std::mem::take(&mut self.pending))?;
        self.out.tokens.extend(tokens);
        Ok(())
    }

    fn tell(&mut self, line: &Line, fate: Fate) {
        if let Some(listener) = &mut self.listener {
            listener(line, self.open_files.len() - 1, fate);
        }
    }

    fn file(&mut self, File { name, text }: &File, from: Place) -> Result<(), Fault> {
        let files = &mut self.out.files;
        let file = files.iter().position(|known| known == name).unwrap_or_else(|| {
            files.push(name.clone());
            files.len() - 1
        });
        (self.bytes, self.includes) = (self.bytes + text.len(), self.includes + 1);
        self.check_limits(file).map_err(|fault| (from, fault))?;
        if H::INCLUDES_ONCE {
            self.once.insert(name.clone());
        }
        self.open_files.push(file);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let unclosed = |line| (Place { file, line }, "a comment has no `*/`".into());
        let mut branches: Vec<Branch> = vec![];
        for line in lex::lines(&text).map_err(unclosed)? {
            let place = Place { file, line: line.number };
            let live = branches.last().is_none_or(|branch| branch.live);
            if let Some(directive) = line.code.trim_start().strip_prefix('#') {
                let tokens = tokens_of(directive, place);
                if self.conditional(&tokens, &mut branches, place)? || !live {
                    self.tell(&line, Fate::Dropped);
                } else {
                    self.directive(&line, &tokens, place)?;
                }
            } else if self.listener.is_some() {
                self.tell(&line, if live { Fate::Code } else { Fate::Dropped });
            } else if live {
                self.pending.extend(tokens_of(&line.code, place));
            }
        }
        self.open_files.pop();
        branches.pop().map_or(Ok(()), |branch| Err((branch.opened, "#if has no #endif".into())))
    }

    fn check_limits(&self, file: usize) -> Result<(), String> {
        // A guarded file may be met again inside itself, so only depth shows a cycle.
        if self.open_files.len() > MOST_DEPTH {
            let Some(start) = self.open_files.iter().rposition(|&open| open == file) else {
                return Err(format!("includes nest over {MOST_DEPTH} deep"));
            };
            let cycle = self.open_files[start..].iter().chain([&file]);
            let names: Vec<_> = cycle.map(|&file| self.out.files[file].as_str()).collect();
            Err(format!("the includes form a cycle: {}", names.join(" includes ")))
        } else if self.bytes > MOST_BYTES {
            Err(format!("the shader and its includes pass the limit of {} MiB", MOST_BYTES >> 20))
        } else if self.includes > MOST_INCLUDES {
            Err(format!("the shader passes the limit of {MOST_INCLUDES} includes"))
        } else {
            Ok(())
        }
    }

    /// Handles the directive if it is a conditional, and returns whether it was.
    fn conditional(
        &mut self,
        tokens: &[Token],
        branches: &mut Vec<Branch>,
        place: Place,
    ) -> Result<bool, Fault> {
        let Some((word, rest)) = tokens.split_first() else { return Ok(false) };
        let unopened = || (place, format!("#{} has no #if", word.text));
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let settled = branches.last().is_some_and(|outer| !outer.live);
                branches.push(Branch { opened: place, live: false, settled });
            }
            "elif" | "else" => {}
            "endif" => return branches.pop().map(|_| true).ok_or_else(unopened),
            _ => return Ok(false),
        }
        let branch = branches.last_mut().ok_or_else(unopened)?;
        branch.live = !branch.settled
            && match (&*word.text, rest.first()) {
                ("else", _) => true,
                ("if" | "elif", _) => self.value(rest, place)? != 0,
                (test, Some(name)) => self.is_defined(&name.text) == (test == "ifdef"),
                (test, None) => return Err((place, format!("#{test} needs a name"))),
            };
        branch.settled |= branch.live;
        Ok(true)
    }

    fn is_defined(&mut self, name: &str) -> bool {
        let defined = self.macros.has(name) || self.host.has_extension(name, self.out.version);
        if !defined {
            self.out.undefined.insert(name.into());
        }
        defined
    }

    fn value(&mut self, tokens: &[Token], place: Place) -> Result<i64, Fault> {
        let tokens = self.answer_defined(tokens);
        let tokens = self.macros.expand(tokens)?;
        let mut tokens = self.answer_defined(&tokens);
        for token in tokens.iter_mut().filter(|token| token.is_word()) {
            if self.is_defined(&token.text) && !self.macros.has(&token.text) {
                *token = token.with("1");
            }
        }
        evaluate(&tokens).map_err(|fault| (place, fault))
    }

    fn answer_defined(&mut self, mut tokens: &[Token]) -> Vec<Token> {
        let mut answered = vec![];
        while let Some(token) = tokens.split_off_first() {
            let (name, rest) = match tokens {
                [open, name, close, rest @ ..] if open.is("(") && close.is(")") => (name, rest),
                [name, rest @ ..] => (name, rest),
                [] => (token, tokens),
            };
            if token.is("defined") {
                answered.push(token.with(if self.is_defined(&name.text) { "1" } else { "0" }));
                tokens = rest;
            } else {
                answered.push(token.clone());
            }
        }
        answered
    }

    fn directive(&mut self, line: &Line, tokens: &[Token], place: Place) -> Result<(), Fault> {
        let tokens = match tokens {
            [pragma, word, ..] if pragma.is("pragma") && word.is("include") => &tokens[1..],
            _ => tokens,
        };
        let words: Vec<&str> = tokens.iter().map(|token| &*token.text).collect();
        let mut fate = Fate::Code;
        if matches!(words[..], ["define" | "undef" | "line" | "version", ..]) {
            self.flush()?;
        }
        match words[..] {
            ["define", ..] => {
                self.macros.define(&tokens[1..]).map_err(|fault| (place, fault))?;
                fate = Fate::Defines(tokens[1].text.clone());
            }
            ["undef", name, ..] => self.macros.remove(name),
            [word, ..] if INCLUDES.contains(&word) => {
                self.tell(line, Fate::Included);
                return self.include(&tokens[1..], place, word != "include");
            }
            ["pragma", "once"] => {
                self.once.insert(self.out.files[place.file].clone());
                fate = Fate::Dropped;
            }
            // A bare `#version`, whose number the user's own program adds.
            ["version"] => {}
            ["version", number, ref profile @ ..] => {
                let bad = |_| (place, format!("`{number}` is not a version of GLSL"));
                let number = number.parse().map_err(bad)?;
                let version = Version { number, es: number == 100 || profile == ["es"] };
                self.set_version(version, profile.first().unwrap_or(&"core"));
                self.out.version = Some(version);
            }
            ["extension", name, ":", behaviour, ..] if name != "all" && behaviour != "disable" => {
                let (name, required) = (name.into(), behaviour == "require");
                self.out.extensions.push(Request { name, required, place });
            }
            // Errors name the line of the file, whatever this says.
            ["line", number, ..] => {
                let next = place.line as i64 + 1;
                self.macros.line_offset = number.parse().map_or(0, |n: i32| i64::from(n) - next);
            }
            [] | ["pragma" | "warning", ..] | ["extension", _, ":", _, ..] => {}
            ["error", ..] => return Err((place, line.code.trim().into())),
            _ => return Err((place, format!("`{}` is not a GLSL directive", line.code.trim()))),
        }
        self.tell(line, fate);
        Ok(())
    }

    fn set_version(&mut self, Version { number, es }: Version, profile: &str) {
        self.macros.set("__VERSION__", &number.to_string());
        for (name, defined) in [
            ("GL_ES", es),
            ("GL_es_profile", es && number >= 300),
            ("GL_core_profile", !es && number >= 150),
            ("GL_compatibility_profile", profile == "compatibility"),
            ("GL_FRAGMENT_PRECISION_HIGH", es || number >= 130),
        ] {
            if defined { self.macros.set(name, "1") } else { self.macros.remove(name) }
        }
    }

    fn include(&mut self, tokens: &[Token], place: Place, once: bool) -> Result<(), Fault> {
        let tokens = match tokens {
            [name] if name.is_word() => self.macros.expand(tokens.to_vec())?,
            _ => tokens.to_vec(),
        };
        let spaced = tokens.iter().flat_map(|t| [if t.spaced { " " } else { "" }, &t.text]);
        let written: String = spaced.collect();
        let name = included_name(&written).ok_or((place, "#include needs a \"file\"".into()))?;
        let from = &self.out.files[place.file];
        let file = self.host.include(name, from).map_err(|fault| (place, fault))?;
        let is_new = if once {
            self.once.insert(file.name.clone())
        } else {
            !self.once.contains(&file.name)
        };
        if is_new { self.file(&file, place) } else { Ok(()) }
    }
}

/// The file that is named after `#include`: in quotes, in angle brackets, or bare.
fn included_name(written: &str) -> Option<&str> {
    match written.trim_start().strip_prefix(['"', '<']) {
        Some(rest) => Some(rest.split_once(['"', '>'])?.0),
        None => written.split_whitespace().next(),
    }
}

/// Every file that `text` might include, in any branch or through a macro.
pub fn named_files(text: &str) -> Vec<String> {
    let named = |line: &str| {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        let directive = directive.strip_prefix("pragma").map_or(directive, str::trim_start);
        let written = match directive.strip_prefix("define") {
            Some(definition) => &definition[definition.find('"')?..],
            None => INCLUDES.iter().find_map(|word| directive.strip_prefix(word))?,
        };
        included_name(written).map(String::from)
    };
    text.split(['\n', '\r']).filter_map(named).collect()
}
