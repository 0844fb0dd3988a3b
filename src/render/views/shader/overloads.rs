//! In Mesa, a shader's own overload of a built-in function hides all of the built-in ones. GLSL 4.60
//! (6.1) and other drivers keep them. So each that Mesa misses is declared again, as a wrapper.

use std::collections::{BTreeMap, BTreeSet};

use crate::glsl::{Declaration, Unit, declarations_of};
use crate::gpu::{Gpu, GpuError, Shader, ShaderStage, Source};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BuiltIn {
    name: String,
    types: Vec<String>,
    result: String,
}

/// The function and the arguments' types of each call in the log that matched nothing.
fn unmatched_calls(log: &str) -> impl Iterator<Item = (&str, &str)> {
    log.lines().filter_map(|line| {
        line.split_once("no matching function for call to `")?.1.split_once(")'")?.0.split_once('(')
    })
}

/// A scalar's or a vector's type, with another kind of number in it.
fn recast(kind: &str, [scalar, vector]: [&str; 2]) -> String {
    match kind.trim_start_matches(['i', 'u', 'd']).strip_prefix("vec") {
        Some(size) => format!("{vector}{size}"),
        None if ["int", "uint", "float", "double"].contains(&kind) => scalar.into(),
        None => kind.into(),
    }
}

/// The built-in functions that would have served the calls which a compiler's log complains of.
pub fn missed_by(gpu: &Gpu, log: &str) -> BTreeSet<BuiltIn> {
    let mut all = BTreeSet::new();
    for (name, types) in unmatched_calls(log).collect::<BTreeSet<_>>() {
        let types = || types.split(", ").filter(|kind| !kind.is_empty());
        all.extend(BuiltIn::ask(gpu, name, types().map(String::from).collect()));
        // Wrap the integer and float variants too, or a lone float wrapper would capture integer calls.
        for family in [["int", "ivec"], ["uint", "uvec"], ["float", "vec"]] {
            let sibling =
                BuiltIn::ask(gpu, name, types().map(|kind| recast(kind, family)).collect());
            all.extend(sibling.filter(|own| own.result == recast(&own.result, family)));
        }
    }
    all
}

impl BuiltIn {
    /// Finds a built-in's result type by passing its result to a function with no parameters: the
    /// compiler's error names the type.
    fn ask(gpu: &Gpu, name: &str, types: Vec<String>) -> Option<Self> {
        let call = Self { name: name.into(), types, result: String::new() };
        let (parameters, arguments) = call.lists();
        let text = format!(
            "void lab_ask() {{}} void ask({parameters}) {{ lab_ask({name}({arguments})); }}"
        );
        let stages = vec![(ShaderStage::Fragment, Source::Text(text.into()))];
        let shader = Shader { stages, defines: BTreeMap::new() };
        let Err(GpuError::Compile { log, .. }) = gpu.reflect(&shader) else { return None };
        let (asked, result) = unmatched_calls(&log).next()?;
        (asked == "lab_ask" && result != "error").then(|| Self { result: result.into(), ..call })
    }

    fn lists(&self) -> (String, String) {
        let arguments: Vec<_> = (0..self.types.len()).map(|at| format!("a{at}")).collect();
        let parameters =
            self.types.iter().zip(&arguments).map(|(kind, name)| format!("{kind} {name}"));
        (parameters.collect::<Vec<_>>().join(", "), arguments.join(", "))
    }

    /// Whether the stage has a function of its name, and none with its parameters too.
    fn is_hidden_in(&self, unit: &Unit) -> bool {
        let is_namesake = |own: &&Declaration| own.is_function() && own.names() == [&self.name];
        let mut namesakes = unit.declarations.iter().filter(is_namesake).peekable();
        namesakes.peek().is_some() && namesakes.all(|own| own.parameter_types() != self.types)
    }
}

/// Declares the hidden built-ins again. Each calls a `lab_own_` wrapper, which comes first in the
/// text, where the built-in is not yet hidden.
pub fn restore(hidden: &BTreeSet<BuiltIn>, unit: &mut Unit) {
    let (mut inner, mut outer) = (String::new(), String::new());
    for own @ BuiltIn { name, result, .. } in hidden.iter().filter(|own| own.is_hidden_in(unit)) {
        let (parameters, arguments) = own.lists();
        inner +=
            &format!("{result} lab_own_{name}({parameters}) {{ return {name}({arguments}); }}");
        outer +=
            &format!("{result} {name}({parameters}) {{ return lab_own_{name}({arguments}); }}");
    }
    unit.declarations.splice(..0, declarations_of(&(inner + &outer)));
}
