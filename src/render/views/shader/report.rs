//! What a frame of the shader view found out, for the panel, `--stats` and the inspector.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::glsl::{GuardedLoop, Unit, as_written};
use crate::gpu::Type;
use crate::render::error::RenderError;
use crate::render::frame::Frame;

/// Names whose values the manual promises, and so are no news.
pub const DOCUMENTED: [&str; 5] = ["vTexCoord", "vNormal", "vPosition", "uTime", "uMaskTexture"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BindingKind {
    Input,
    Uniform,
    Sampler,
    Image,
    Buffer,
    /// A specialisation constant, which is set as a uniform is.
    Constant,
    Define,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Binding {
    /// As the shader uses it. `[]` stands for every element of an array of structures.
    pub name: String,
    pub kind: BindingKind,
    /// As it would be typed.
    pub value: String,
    /// Whether neither the user nor the shader gave it.
    pub guessed: bool,
    #[serde(rename = "type", serialize_with = "spelled")]
    pub glsl_type: Option<Type>,
    /// The block that it is a member of.
    pub block: Option<String>,
    /// What a uniform's value comes to, in its first element.
    #[serde(skip)]
    pub numbers: Vec<f64>,
}

fn spelled<S: serde::Serializer>(kind: &Option<Type>, serializer: S) -> Result<S::Ok, S::Error> {
    kind.map(|kind| kind.to_string()).serialize(serializer)
}

impl Binding {
    pub fn new(name: &str, kind: BindingKind, value: impl ToString, guessed: bool) -> Self {
        let (name, value) = (name.into(), value.to_string());
        Self { name, kind, value, guessed, glsl_type: None, block: None, numbers: vec![] }
    }

    pub fn is_zero(&self) -> bool {
        ["0", "black"].contains(&&*self.value)
    }

    pub fn of_type(self, kind: Type) -> Self {
        Self { glsl_type: Some(kind), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ShaderReport {
    pub bindings: Vec<Binding>,
    /// The location and the name of each output.
    pub outputs: Vec<(u32, String)>,
    /// The macros that its conditionals ask about, and that nothing defines.
    pub switches: BTreeSet<String>,
    /// What its text implies, and where it is run otherwise than written. Unlike a frame's notes,
    /// these are not printed on a figure.
    pub remarks: Vec<String>,
    /// The files that its stages were made from, without those of dead branches.
    pub files: Vec<String>,
    /// Pixels with a NaN or an infinity.
    pub not_finite: u64,
}

impl ShaderReport {
    /// Rows of one name and kind are listed once.
    pub fn add(&mut self, binding: Binding) {
        let same = |known: &Binding| (&known.name, known.kind) == (&binding.name, binding.kind);
        if !self.bindings.iter().any(same) {
            self.bindings.push(binding);
        }
    }

    /// A sentence on the guesses that a loop uses or, if it names none, on those that are zero.
    pub fn guesses_behind(&self, endless: &GuardedLoop) -> String {
        let guesses = self.bindings.iter().filter(|binding| binding.guessed);
        let is_used = |binding: &&Binding| {
            let last = binding.name.rsplit('.').next().unwrap_or_default();
            endless.words.iter().any(|word| as_written(word) == last)
        };
        let mut suspects: Vec<_> = guesses.clone().filter(is_used).collect();
        if suspects.is_empty() {
            suspects.extend(guesses.filter(|binding| binding.is_zero()));
        }
        suspects.sort_by_key(|binding| !binding.is_zero());
        let named = suspects.iter().take(4).map(|own| format!("`{}` = {}", own.name, own.value));
        match named.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            some => format!(" A guess may be the cause: {some}."),
        }
    }

    /// The remarks, and then the guesses in one sentence.
    pub fn sentences(&self) -> Vec<String> {
        const MOST: usize = 24;
        let shown = |binding: &Binding| match &binding.block {
            Some(block) => format!("`{}` (in `{block}`) = {}", binding.name, binding.value),
            None => format!("`{}` = {}", binding.name, binding.value),
        };
        let is_news = |binding: &&Binding| {
            let has_members = self.bindings.iter().any(|m| m.block.as_ref() == Some(&binding.name));
            binding.guessed && !has_members && !DOCUMENTED.contains(&binding.name.as_str())
        };
        let guesses: Vec<_> = self.bindings.iter().filter(is_news).map(shown).collect();
        let more = match guesses.len().saturating_sub(MOST) {
            0 => String::new(),
            more => format!("; and {more} more, which --stats lists"),
        };
        let listed = (!guesses.is_empty()).then(|| {
            let some = guesses[..guesses.len().min(MOST)].join("; ");
            format!("Guessed: {some}{more}. --input, --uniform and --texture NAME=VALUE set them; `samplescope capture` takes the real ones from your program.")
        });
        self.remarks.iter().cloned().chain(listed).collect()
    }
}

/// The macros that conditionals ask about, and that neither the text nor a driver defines.
pub fn switches_of<'a>(units: impl IntoIterator<Item = &'a Unit>) -> BTreeSet<String> {
    let asked = units.into_iter().flat_map(|unit| &unit.undefined);
    asked.filter(|name| !name.starts_with("GL_") && !name.starts_with("__")).cloned().collect()
}

/// The names that the user gave values to, and which of them have been asked for.
pub struct Given<'a, T> {
    values: &'a BTreeMap<String, T>,
    used: BTreeSet<&'a str>,
}

/// `lights[2].color` as `lights[].color`.
pub fn every_element(name: &str) -> String {
    let mut parts = name.split(['[', ']']).step_by(2).collect::<Vec<_>>().join("[]");
    parts.truncate(parts.trim_end_matches("[]").len());
    parts
}

impl<'a, T> Given<'a, T> {
    pub fn new(values: &'a BTreeMap<String, T>) -> Self {
        Self { values, used: BTreeSet::new() }
    }

    pub fn exactly(&mut self, name: &str) -> Option<&'a T> {
        let (key, value) = self.values.get_key_value(name)?;
        self.used.insert(key);
        Some(value)
    }

    /// Looks a value up by the full name, then with `[]` for its indices, then as `block.member`,
    /// then by ever shorter tails of the name.
    pub fn find(&mut self, name: &str, block: Option<&str>) -> Option<&'a T> {
        if self.values.is_empty() {
            return None;
        }
        let general = every_element(name);
        let bare = general.replace("[]", "");
        let tails = bare.match_indices('.').map(|(at, _)| bare[at + 1..].to_owned());
        let tails: Vec<_> = [bare.clone()].into_iter().chain(tails).collect();
        let in_block = block
            .into_iter()
            .flat_map(|block| tails.iter().map(move |tail| format!("{block}.{tail}")));
        let mut spellings =
            [name.to_owned(), general].into_iter().chain(in_block).chain(tails.clone());
        spellings.find_map(|spelling| self.exactly(&spelling))
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a String> {
        self.values.keys().filter(|key| !self.used.contains(key.as_str()))
    }
}

/// How the text refers to what the driver calls `name`: a block's member goes by the block's
/// instance, or by nothing.
pub fn used_name<'a>(
    units: impl Iterator<Item = &'a Unit>,
    storage: &[&str],
    name: &str,
) -> String {
    let Some((head, member)) = name.split_once('.') else { return name.into() };
    let (block, index) = head.split_at(head.find('[').unwrap_or(head.len()));
    let mut declarations = units.flat_map(|unit| &unit.declarations);
    let found = declarations
        .find(|d| d.is_block() && d.type_name() == block && storage.iter().any(|s| d.has(s)));
    match found.map(|block| block.names().first().copied()) {
        Some(Some(instance)) => format!("{instance}{index}.{member}"),
        Some(None) => member.into(),
        None => name.into(),
    }
}

/// Numbers as a user types them: `1,0.5,-2`, `0xF`, `true`.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let number = |word: &str| match (word, word.strip_prefix("0x")) {
        ("true" | "on", _) => Some(1.0),
        ("false" | "off", _) => Some(0.0),
        (_, Some(digits)) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        _ => word.parse().or(word.trim_end_matches(['f', 'u']).parse()).ok(),
    };
    let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
    words.map(number).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

pub fn refused(name: &str, kind: Type, text: &str, wanted: &str) -> RenderError {
    RenderError::Shader(format!(
        "`{kind} {}` cannot be `{text}`: it takes {wanted}",
        as_written(name)
    ))
}

/// What the shader's text implies, and what was guessed for it. Other views have none.
pub fn remarks(frame: &Frame) -> Vec<String> {
    frame.findings.get::<ShaderReport>().map(|report| report.sentences()).unwrap_or_default()
}
