//! Redeclarations of built-in variables, and what OpenGL does with those after a vertex shader.

use super::declaration::{Declaration, constant_value, group_end, is_at, listed};
use super::dialect::as_written;
use super::unit::Unit;

/// The built-in variables that GLSL 4.50 lets a shader redeclare to some purpose.
const REDECLARABLE: &str = "gl_FragCoord gl_FragDepth gl_ClipDistance gl_CullDistance";
const INTERPOLATIONS: &str = "flat smooth noperspective centroid sample";

/// Takes out the redeclarations that some compilers refuse, such as `in int gl_SampleMaskIn[];`,
/// and gives them, for [`restore`]. `gl_PerVertex` is taken apart.
pub fn take_redeclarations(declarations: &mut Vec<Declaration>) -> Vec<Declaration> {
    let apart = |own: Declaration| match own.is_block() && own.type_name().starts_with("gl_") {
        true => {
            let mut members = own.member_declarations();
            members
                .retain(|member| !member.0.windows(2).any(|two| two[0].is("[") && two[1].is("]")));
            members
                .iter_mut()
                .for_each(|member| member.prepend(if own.has("in") { "in" } else { "out" }));
            members
        }
        false => vec![own],
    };
    let is_idle = |own: &Declaration| {
        let mut names = own.names();
        // `invariant gl_Position;` has its name where a type goes.
        if names.is_empty() {
            names.push(own.type_name());
        }
        names.iter().any(|name| name.starts_with("gl_") && !listed(REDECLARABLE, name))
            && !own.has("override_coverage")
    };
    let (idle, kept) = std::mem::take(declarations).into_iter().flat_map(apart).partition(is_idle);
    *declarations = kept;
    idle
}

/// Gives the stand-ins for the compatibility profile's varyings the interpolation that was asked for.
pub fn restore(declarations: &mut [Declaration], taken: &[Declaration]) {
    for own in declarations.iter_mut().filter(|own| own.has("in") || own.has("out")) {
        let Some(name) = own.names().first().map(|name| as_written(name)) else { continue };
        let asked = taken.iter().filter(|asked| asked.names().contains(&&*name));
        let words = asked.flat_map(Declaration::qualifiers);
        for word in words.filter(|word| listed(INTERPOLATIONS, word)) {
            if !own.has(word) {
                own.prepend(word);
            }
        }
    }
}

impl Unit {
    /// `GL_CLAMP_VERTEX_COLOR` is on, unless a program turns it off (OpenGL 4.5 compatibility, 13.1).
    pub(super) fn clamp_vertex_colors(&mut self) {
        let outputs = self.variables("out").flat_map(Declaration::names);
        let colors = outputs
            .filter(|name| listed("gl_FrontColor gl_FrontSecondaryColor", &as_written(name)));
        let code: String =
            colors.map(|name| format!("{name} = clamp({name}, 0.0, 1.0);")).collect();
        if !code.is_empty() {
            self.hook_main("", &code);
        }
    }

    /// A bit for each element of `gl_ClipDistance` that its code may write. None if that cannot be told.
    pub fn clip_distances(&self) -> Option<u8> {
        const NAME: &str = "gl_ClipDistance";
        let index_after = |code: &[_], at: usize| {
            let index = is_at(code, at + 1, "[")
                .then(|| code.get(at + 2..group_end(code, at + 1) - 1))??;
            constant_value(&self.declarations, index).filter(|&index| index <= 8)
        };
        let redeclared = self.declarations.iter().find(|own| own.names() == [NAME]);
        let size = redeclared.and_then(|own| index_after(&own.0, own.declarators()[0].start));
        let mut bits = 0u32;
        for Declaration(code) in self.declarations.iter().filter(|own| own.is_function()) {
            for at in (0..code.len()).filter(|&at| code[at].is(NAME)) {
                let all = size.map(|size| (1 << size) - 1);
                bits |= index_after(code, at).map(|index| 1 << index).or(all)?;
            }
        }
        Some(bits as u8)
    }
}
