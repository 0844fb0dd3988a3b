//! One stage of the user's, from any dialect to the declarations of GLSL 4.50.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use super::declaration::{Declaration, code_at, group_end, is_at, listed, split};
use super::dialect::{self, as_written};
use super::lex::{Place, Token, tokens_of};
use super::preprocess::{Expanded, Request, Version};
use super::sections::UserStage;
use super::{built_ins, extensions, portable, refusals, vulkan};

/// What a stage is translated for.
pub struct Destination<'a> {
    pub renderer: &'a str,
    pub advertised: &'a BTreeSet<String>,
    /// Whether a name is used by the lab's own GLSL, which is wrapped round the user's.
    pub is_ours: &'a dyn Fn(&str) -> bool,
    /// Values for specialisation constants, by name.
    pub constants: &'a BTreeMap<String, String>,
    /// For a text that is to be compiled as GLSL ES.
    pub keeps_precision: bool,
}

#[derive(Clone)]
pub struct Unit {
    pub declarations: Vec<Declaration>,
    /// The names of the files, by [`Place::file`](super::Place::file).
    pub files: Vec<String>,
    /// `None` if the text has no `#version`, which the user's own program then adds.
    pub version: Option<Version>,
    pub is_vulkan: bool,
    pub requests: Vec<Request>,
    /// To be enabled. Post-depth coverage and stencil export are left to the caller.
    pub extensions: BTreeSet<String>,
    /// These two qualifiers are taken out of the text, for the caller to put back.
    pub early_tests: bool,
    pub post_depth: bool,
    /// Specialisation constants, and their values.
    pub constants: Vec<(String, String)>,
    pub undefined: BTreeSet<String>,
    /// Where the translation departs from the text, a sentence each.
    pub remarks: Vec<String>,
    words: HashSet<Rc<str>>,
}

/// Layout identifiers that say how the user's program binds or packs something. The lab binds by
/// name, and asks the driver for offsets.
const OF_THE_HOST: &str = "set binding push_constant constant_id scalar packed offset align \
    bindless_sampler bindless_image commandBindableNV num_views xfb_buffer xfb_offset xfb_stride";

impl Unit {
    pub fn read(mut text: Expanded, role: UserStage, target: &Destination) -> Result<Self, String> {
        let refused = |token: &Token| Some((token.place, refusals::of_token(token, role)?));
        let lacks = |request: &&Request| {
            let name = &request.name;
            request.required && !target.advertised.contains(name) && !extensions::is_optional(name)
        };
        let lacking = text.extensions.iter().find(lacks).map(|Request { name, place, .. }| {
            (*place, format!("the shader needs {name}, which {} lacks", target.renderer))
        });
        let mut remarks = vec![];
        refusals::drop_unused(&mut text.tokens, role, &mut remarks);
        if let Some((place, why)) = text.tokens.iter().find_map(refused).or(lacking) {
            return Err(format!("{}: {why}", text.name(place)));
        }

        let is_vulkan = vulkan::is_vulkan(&text);
        let mut tokens =
            vulkan::translate(&std::mem::take(&mut text.tokens), is_vulkan, &mut remarks);
        if !target.keeps_precision {
            tokens = dialect::without_precision(&tokens);
        }
        tokens = dialect::translate(tokens, role, target.is_ours);
        if role == UserStage::Fragment {
            for token in tokens.iter_mut().filter(|t| t.is("gl_Color") || t.is("gl_SecondaryColor"))
            {
                *token = token.with(&token.text.replace("gl_", "gl_Front"));
            }
        }
        let mut unit = Self {
            declarations: split(&tokens),
            files: text.files,
            version: text.version,
            is_vulkan,
            requests: text.extensions,
            extensions: BTreeSet::new(),
            early_tests: false,
            post_depth: false,
            constants: vec![],
            undefined: text.undefined,
            remarks,
            words: HashSet::new(),
        };
        let redeclared = built_ins::take_redeclarations(&mut unit.declarations);
        vulkan::merge_overloads(&mut unit.declarations);
        portable::rewrite(&mut unit.declarations);
        dialect::add_stand_ins(&mut unit.declarations, role);
        built_ins::restore(&mut unit.declarations, &redeclared);
        if role == UserStage::Vertex {
            unit.clamp_vertex_colors();
        }
        unit.words = unit.tokens().filter(|t| t.is_word()).map(|t| t.text.clone()).collect();
        unit.specialise(target.constants)?;
        vulkan::shrink_descriptor_arrays(&mut unit.declarations, is_vulkan, &mut unit.remarks);
        unit.choose_extensions(target);
        unit.filter_layouts();
        Ok(unit)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.declarations.iter().flat_map(|declaration| &declaration.0)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether these tokens stand together anywhere in it. `_` stands for any one.
    pub fn has_code(&self, code: &str) -> bool {
        let wanted = tokens_of(code, Place::default());
        let is_it =
            |found: &[Token]| found.iter().zip(&wanted).all(|(a, b)| b.is("_") || a.text == b.text);
        self.declarations.iter().any(|own| own.0.windows(wanted.len()).any(is_it))
    }

    /// The variables and blocks of one storage qualifier, other than the built-in ones.
    pub fn variables<'a>(&'a self, storage: &'a str) -> impl Iterator<Item = &'a Declaration> {
        self.declarations.iter().filter(move |declaration| is_variable(declaration, storage))
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        let tokens = self.declarations.iter_mut().flat_map(|declaration| &mut declaration.0);
        tokens.filter(|token| token.is(from)).for_each(|token| *token = token.with(to));
    }

    /// Whether any code assigns to this variable or a part of it, or hands it to a function that
    /// stores.
    pub fn writes(&self, name: &str) -> bool {
        let written = |tokens: &[Token], at: usize| {
            let mut end = at + 1;
            while is_at(tokens, end, ".") || is_at(tokens, end, "[") {
                end = if tokens[end].is(".") { end + 2 } else { group_end(tokens, end) };
            }
            let after = tokens.get(end).map_or("", |token| &token.text);
            let before = |back| at.checked_sub(back).map_or("", |at| &tokens[at].text);
            let stores = ["atomic", "imageAtomic", "imageStore"];
            listed("= += -= *= /= %= &= |= ^= <<= >>= ++ --", after)
                || listed("++ --", before(1))
                || (before(1) == "(" && stores.iter().any(|call| before(2).starts_with(call)))
        };
        self.declarations.iter().any(|Declaration(tokens)| {
            (0..tokens.len()).any(|at| tokens[at].is(name) && written(tokens, at))
        })
    }

    /// Whether it has a counter, or a storage block that is not `readonly` and that it assigns to.
    pub fn may_write_buffers(&self) -> bool {
        let mut writable = self.variables("buffer").filter(|block| !block.has("readonly"));
        self.mentions("atomic_uint")
            || writable.any(|block| block.globals().iter().any(|name| self.writes(name)))
    }

    /// Runs `start` first in `main`, and `finish` wherever it returns. It is not wrapped in another
    /// function, since an interlock is allowed only in `main` itself.
    pub fn hook_main(&mut self, start: &str, finish: &str) {
        let is_main = |declaration: &&mut Declaration| declaration.names() == ["main"];
        for Declaration(tokens) in self.declarations.iter_mut().filter(is_main) {
            let Some(open) = tokens.iter().position(|token| token.is("{")) else { continue };
            let last = tokens.len() - 1;
            tokens.splice(last..last, code_at(&tokens[last], finish));
            for at in (open..last).rev() {
                if tokens[at].is("return") && tokens[at + 1].is(";") {
                    tokens.splice(
                        at..at + 2,
                        code_at(&tokens[at], &format!("{{ {finish} return; }}")),
                    );
                }
            }
            tokens.splice(open + 1..open + 1, code_at(&tokens[open], start));
        }
    }

    /// Makes ordinary variables of those of one storage qualifier. The code that `set` gives for a
    /// name runs right after its declaration, since later globals' initialisers may use it.
    pub fn make_ordinary(&mut self, storage: &str, set: impl Fn(&str) -> String) {
        for at in (0..self.declarations.len()).rev() {
            let own = &mut self.declarations[at];
            if is_variable(own, storage) {
                let code: String = own.names().into_iter().map(&set).collect();
                let name = format!("lab_set_{storage}{at}");
                let code =
                    format!("bool {name}() {{ {code} return true; }} bool {name}_ran = {name}();");
                own.drop_qualifiers();
                self.declarations.splice(at + 1..at + 1, dialect::declarations_of(&code));
            }
        }
    }

    fn specialise(&mut self, given: &BTreeMap<String, String>) -> Result<(), String> {
        for constant in self.declarations.iter_mut().filter(|d| d.has("constant_id")) {
            let Some(part) = constant.declarators().pop().filter(|part| part.len() > 2) else {
                continue;
            };
            let (name, value) =
                (as_written(&constant.0[part.start].text), part.start + 2..part.end);
            let text = match given.get(&name) {
                Some(text) if text.parse::<f64>().is_err() && !listed("true false", text) => {
                    return Err(format!("the constant `{name}` takes one number, not `{text}`"));
                }
                Some(text) => {
                    let code = format!("{}({text})", constant.type_name());
                    constant.0.splice(value, code_at(&constant.0[part.start], &code));
                    text.clone()
                }
                None => constant.0[value].iter().map(|token| &*token.text).collect(),
            };
            self.constants.push((name, text));
        }
        Ok(())
    }

    fn choose_extensions(&mut self, target: &Destination) {
        let asked = self.requests.iter().map(|request| request.name.as_str());
        let wanted = (asked.filter(|name| !extensions::is_needless(name)))
            .chain(extensions::implied_by(|word| self.mentions(word)).map(|name| -> &str { name }));
        let (had, lacking): (BTreeSet<String>, _) =
            wanted.map(String::from).partition(|name| target.advertised.contains(name));
        self.extensions = had;
        for name in lacking {
            match extensions::feature(&name) {
                "fragment_shader_interlock" => {
                    self.drop_interlock();
                    self.remarks.push(format!(
                        "This driver lacks {name}, so the interlock is left out: the fragments of \
                         one pixel may race."
                    ));
                }
                "demote_to_helper_invocation" => {
                    self.rename("demote", "discard");
                    self.remarks.push(format!("This driver lacks {name}, so `discard` stands in."));
                }
                // The extension lets a driver answer false for any pixel.
                "shader_samples_identical" => {
                    self.replace_calls("textureSamplesIdenticalEXT", "false");
                    self.remarks.push(format!(
                        "This driver lacks {name}, so `textureSamplesIdenticalEXT` is always false."
                    ));
                }
                _ => {}
            }
        }
    }

    fn replace_calls(&mut self, function: &str, code: &str) {
        for Declaration(tokens) in &mut self.declarations {
            for at in (0..tokens.len()).rev() {
                if tokens[at].is(function) && is_at(tokens, at + 1, "(") {
                    let (end, code) = (group_end(tokens, at + 1), code_at(&tokens[at], code));
                    tokens.splice(at..end, code);
                }
            }
        }
    }

    fn drop_interlock(&mut self) {
        for declaration in &mut self.declarations {
            declaration.retain_layout(|id| !id.contains("_interlock_"));
        }
        for [end, vendor] in [["begin", "ARB"], ["end", "ARB"], ["begin", "NV"], ["end", "NV"]] {
            self.replace_calls(&format!("{end}InvocationInterlock{vendor}"), "");
        }
    }

    fn filter_layouts(&mut self) {
        for declaration in &mut self.declarations {
            let (is_uniform, is_counter) =
                (declaration.has("uniform"), declaration.type_name() == "atomic_uint");
            self.early_tests |= declaration.has("early_fragment_tests");
            self.post_depth |= declaration.has("post_depth_coverage");
            declaration.retain_layout(|id| match id {
                "binding" | "offset" if is_counter => true,
                "std430" | "location" => !is_uniform,
                "early_fragment_tests" | "post_depth_coverage" => false,
                _ => !listed(OF_THE_HOST, id) && !id.starts_with("blend_support"),
            });
        }
        // Drop the bare `in;` that is left of a `layout(...) in;` whose identifiers have all gone.
        self.declarations
            .retain(|declaration| declaration.0.len() != 2 || declaration.type_at() != 1);
    }
}

pub fn is_variable(declaration: &Declaration, storage: &str) -> bool {
    declaration.has(storage)
        && !declaration.type_name().is_empty()
        && !declaration.names().iter().any(|name| name.starts_with("gl_"))
}
