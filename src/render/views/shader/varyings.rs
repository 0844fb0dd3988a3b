//! The fragment stage's inputs, as each stage names them, for the inspector.

use super::outputs::is_indexed;
use super::report::used_name;
use crate::glsl::{Declaration, Unit, as_written};
use crate::gpu::{Numeric, Scalar, Type, Variable};

#[derive(Clone)]
pub struct Varying {
    /// GLSL for it in the fragment stage, and in the vertex stage.
    pub input: String,
    pub output: String,
    pub kind: Numeric,
}

/// The tokens that give a declaration its `location` and `component`, if it has the first.
fn place(own: &Declaration) -> Option<[Option<&str>; 2]> {
    let value_of = |id| own.0.windows(3).find(|three| three[0].is(id)).map(|three| &*three[2].text);
    Some(["location", "component"].map(value_of)).filter(|_| own.has("location"))
}

/// GLSL for what feeds the input that the driver calls `name`.
fn output_for(name: &str, fragment: &Unit, vertex: &Unit) -> Option<String> {
    let key = |own: &'_ Declaration| -> Vec<String> {
        let names = if own.is_block() { vec![own.type_name()] } else { own.names() };
        names.into_iter().map(String::from).collect()
    };
    // A member of a block with no instance may be listed without the block's name.
    let first = name.split(['.', '[']).next()?;
    let is_its_block = |own: &&Declaration| {
        own.is_block()
            && own.names().is_empty()
            && own.type_name() != first
            && own.globals().iter().any(|member| member == first)
    };
    let block = fragment.variables("in").find(is_its_block);
    let name = block.map_or(name.into(), |block| format!("{}.{name}", block.type_name()));
    let (root, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
    let input = fragment.variables("in").find(|own| key(own).iter().any(|key| key == root))?;
    let (output, root) = vertex.variables("out").find_map(|own| match place(input) {
        Some(_) => Some((own, key(own).pop()?)).filter(|_| place(own) == place(input)),
        None => Some((own, key(own).into_iter().find(|key| key == root)?)),
    })?;
    let members = |own: &Declaration| {
        Vec::from_iter(own.member_declarations().iter().flat_map(Declaration::globals))
    };
    let is_alike = members(input) == members(output);
    is_alike.then(|| used_name([vertex].into_iter(), &["out"], &format!("{root}{rest}")))
}

/// `active` is what the driver lists for the fragment stage. With no vertex stage, ours mirrors it.
pub fn of(active: &[Variable], fragment: &Unit, vertex: Option<&Unit>) -> Vec<Varying> {
    let mut all = vec![];
    for variable in active {
        let Type::Numeric(kind) = variable.kind else { continue };
        let input = used_name([fragment].into_iter(), &["in"], &variable.name);
        let output =
            vertex.map_or(Some(input.clone()), |own| output_for(&variable.name, fragment, own));
        let Some(output) = output.filter(|_| kind.scalar != Scalar::Double) else { continue };
        // A driver may list inputs that no code reads, and reading one could change the shading rate.
        let array = input.rsplit('.').next().unwrap_or(&input);
        let mut code = fragment.declarations.iter().filter(|own| !own.has("in"));
        if !code.any(|own| own.0.iter().any(|token| array.split('[').next() == Some(&token.text))) {
            continue;
        }
        for (at, element) in variable.element_names().iter().enumerate() {
            let index = &element[variable.name.len()..];
            if variable.length.is_none() || is_indexed(fragment, array, at) {
                all.push(Varying {
                    input: format!("{input}{index}"),
                    output: format!("{output}{index}"),
                    kind,
                });
            }
        }
    }
    all
}

impl Varying {
    pub fn label(&self) -> String {
        as_written(&self.input).replace("gl_Front", "gl_")
    }
}

/// GLSL for the bits of every component of these, in one of the stages.
pub fn words(all: &[Varying], path: fn(&Varying) -> &str) -> Vec<String> {
    let words = all.iter().flat_map(|own| {
        let Numeric { scalar, columns, rows } = own.kind;
        let bits = if scalar == Scalar::Float { "floatBitsToUint" } else { "uint" };
        (0..columns * rows).map(move |at| match (columns, rows) {
            (1, 1) => format!("{bits}({})", path(own)),
            (1, _) => format!("{bits}({}[{at}])", path(own)),
            _ => format!("{bits}({}[{}][{}])", path(own), at / rows, at % rows),
        })
    });
    words.collect()
}
