//! Passes as text for a person to take away: their shaders, and the GL calls that `run` makes for
//! them, in its order.

mod calls;
mod objects;

use std::fmt::Write;

use super::device::Gpu;
use super::error::Result;
use super::pass::{Pass, input_named};
use super::shader::ShaderStage;
use calls::{barrier, binding, clearing, targets, work};
use objects::{Bound, Names, Object, uses_of};

pub struct ListedPass {
    pub label: String,
    /// The fragment or compute stage first.
    pub stages: Vec<(ShaderStage, String)>,
    pub calls: String,
}

pub struct PassListing {
    /// What the calls assume, and the objects that they name.
    pub preamble: String,
    pub passes: Vec<ListedPass>,
}

const ASSUMED: &str = "\
// Each pass starts from OpenGL's default state, but with GL_FRAMEBUFFER_SRGB on and GL_DITHER off.
// at(name) stands for glGetUniformLocation, and block(name) for a block's index, in `program`: the
// one in use. Every shader's text is as the driver had it, less macros, counting and unused code.
";

impl PassListing {
    /// The calls of the whole frame.
    pub fn calls(&self) -> String {
        let calls = self.passes.iter().map(|pass| format!("\n{}", pass.calls));
        self.preamble.clone() + &calls.collect::<String>()
    }

    /// The calls of the whole frame, and then each shader once.
    pub fn whole(&self) -> String {
        let (mut text, mut seen) = (self.calls(), vec![]);
        for (number, pass) in (1..).zip(&self.passes) {
            for (stage, source) in &pass.stages {
                let _ = write!(text, "\n// ======== {number}. {}: {stage:?} shader", pass.label);
                let _ = match seen.iter().find(|(_, known)| *known == source) {
                    Some((first, _)) => writeln!(text, ", as in {first}"),
                    None => write!(text, "\n{source}"),
                };
                seen.push((number, source));
            }
        }
        text
    }
}

impl Gpu {
    pub fn listing(&self, passes: &[Pass]) -> Result<PassListing> {
        let has_program = |pass: &Pass| !pass.shader.stages.is_empty();
        let program = |pass| has_program(pass).then(|| self.program(&pass.shader)).transpose();
        let programs = passes.iter().map(program).collect::<Result<Vec<_>>>()?;
        let bound = passes.iter().zip(&programs).map(|(pass, program)| {
            let slots = program.iter().flat_map(|program| program.slots());
            let given = slots.filter_map(|(name, slot)| {
                Some((name.as_str(), slot, input_named(&pass.inputs, name)?))
            });
            given.collect()
        });
        let bound: Vec<Bound> = bound.collect();
        let uses: Vec<_> = passes.iter().zip(&bound).map(|(p, bound)| uses_of(p, bound)).collect();
        let names = Names::new(&uses);

        let mut listed = vec![];
        for (at, (pass, program)) in passes.iter().zip(&programs).enumerate() {
            let mut stages = if program.is_some() { pass.shader.tidy_texts() } else { vec![] };
            stages.reverse();
            let mut lines = vec![format!("// {}. {}", at + 1, pass.label)];
            lines.extend(targets(pass, &names));
            lines.extend(pass.clears.iter().flat_map(|clear| clearing(clear, pass, &names)));
            lines.extend(pass.state.to_string().lines().map(String::from));
            if program.is_some() {
                lines.push(format!("glUseProgram(program{}); // {}", at + 1, pass.shader.name()));
            }
            lines.extend(
                bound[at].iter().map(|&(name, slot, input)| binding(name, slot, input, &names)),
            );
            if pass.may_read_a_target() {
                lines.push("glTextureBarrier(); // it reads a texture that may be attached".into());
            }
            lines.extend(work(pass, &bound[at], &names));
            if program.as_ref().is_some_and(|program| program.has_side_effects()) {
                lines.push(barrier(&bound[at], &stages, &uses[at + 1..]));
            }
            listed.push(ListedPass {
                label: pass.label.clone(),
                stages,
                calls: lines.join("\n") + "\n",
            });
        }
        let objects = names.0.iter().map(|(object, name)| match object {
            Object::Texture(texture) => format!("GLuint {name}; // {texture:?}\n"),
            Object::Buffer(buffer) => format!("GLuint {name}; // {buffer:?}\n"),
        });
        Ok(PassListing {
            preamble: format!("{ASSUMED}\n{}", objects.collect::<String>()),
            passes: listed,
        })
    }
}
