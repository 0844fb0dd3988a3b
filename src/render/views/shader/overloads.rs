//! In Mesa, a shader's own overload of a built-in function hides all of the built-in ones. GLSL 4.60
//! (6.1) and other drivers keep them. So each that Mesa misses is declared again, as a wrapper.

use std::collections::BTreeMap;

use crate::glsl::{Unit, declarations_of};
use crate::gpu::{Gpu, GpuError, Shader, ShaderStage, Source};

#[derive(Clone, PartialEq)]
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

/// The built-in functions that would have served the calls which a compiler's log complains of.
pub fn missed_by(gpu: &Gpu, log: &str) -> Vec<BuiltIn> {
    let found = |(name, types): (&str, &str)| {
        let types = types.split(", ").filter(|kind| !kind.is_empty()).map(String::from).collect();
        let call = BuiltIn { name: name.into(), types, result: String::new() };
        // The compiler tells the result's type, when a function that takes nothing is given it.
        let (parameters, arguments) = call.lists();
        let text = format!("void lab_ask() {{}} void ask({parameters}) {{ lab_ask({name}({arguments})); }}");
        let stages = vec![(ShaderStage::Fragment, Source::Text(text.into()))];
        let Err(GpuError::Compile { log, .. }) = gpu.reflect(&Shader { stages, defines: BTreeMap::new() }) else {
            return None;
        };
        let (_, result) = unmatched_calls(&log).next().filter(|(asked, _)| *asked == "lab_ask")?;
        Some(BuiltIn { result: result.into(), ..call }).filter(|_| result != "error")
    };
    let calls: std::collections::BTreeSet<_> = unmatched_calls(log).collect();
    calls.into_iter().filter_map(found).collect()
}

impl BuiltIn {
    fn lists(&self) -> (String, String) {
        let arguments: Vec<_> = (0..self.types.len()).map(|at| format!("a{at}")).collect();
        let parameters = self.types.iter().zip(&arguments).map(|(kind, name)| format!("{kind} {name}"));
        (parameters.collect::<Vec<_>>().join(", "), arguments.join(", "))
    }
}

/// Declares those that the stage overloads. The inner wrappers go first, where nothing is hidden yet.
pub fn restore(hidden: &[BuiltIn], unit: &mut Unit) {
    let is_overloaded = |name: &str| unit.declarations.iter().any(|own| own.is_function() && own.names() == [name]);
    let (mut inner, mut outer) = (String::new(), String::new());
    for own @ BuiltIn { name, result, .. } in hidden.iter().filter(|own| is_overloaded(&own.name)) {
        let (parameters, arguments) = own.lists();
        inner += &format!("{result} lab_own_{name}({parameters}) {{ return {name}({arguments}); }}");
        outer += &format!("{result} {name}({parameters}) {{ return lab_own_{name}({arguments}); }}");
    }
    unit.declarations.splice(..0, declarations_of(&(inner + &outer)));
}
