//! Once for each program: learns what its fragment stage reads, and links a copy of its vertex
//! stages that feeds exactly that back.

use std::sync::Arc;

use super::feedback::{Slot, Take};
use super::varyings::{self, Layout};
use super::{Recorder, Result, fixed};
use crate::context::{self, Api, Group};
use crate::frame::{Output, Shader};
use crate::gl::program::{self, Builder, Resource, STAGES, Source, Variable};
use crate::gl::{self, names::*};
use crate::hooks::programs::{Linked, linked};

/// All that a [`Prepared`] depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    serials: Vec<(u32, u64)>,
    /// What stands for the fixed-function stages.
    generated: Vec<Source>,
    needs: fixed::Needs,
}

/// The program's stages, each with the link that it comes from.
pub struct Stages(pub Vec<(u32, Arc<Linked>)>);

pub struct Prepared {
    pub shader: u32,
    pub takes: Vec<Take>,
    /// Where each element lies in a vertex. Those past `words` are only for [`fixed::finish`].
    pub slots: Vec<Slot>,
    pub words: usize,
    /// An error says why only the geometry is carried.
    pub fragment: Result<Interface>,
    pub writes_images: bool,
}

/// What the fragment stage reads, besides its varyings.
#[derive(Default)]
pub struct Interface {
    /// The program that has the values.
    pub program: u32,
    pub uniforms: Vec<Variable>,
    /// Each with its interface, such as `GL_UNIFORM_BLOCK`.
    pub blocks: Vec<(u32, String)>,
    pub counter_bindings: Vec<u32>,
    pub built_ins: Option<fixed::BuiltIns>,
}

impl Stages {
    pub fn current(group: Group) -> Result<Self> {
        let mut stages = vec![];
        for (stage, program) in STAGES.map(|stage| (stage, program::running(stage))) {
            if program == 0 {
                continue;
            }
            let has_text = |link: &Arc<Linked>| {
                !link.sources.is_empty()
                    && link.sources.iter().all(|source| !source.text.is_empty())
            };
            let link = linked(group, program).filter(has_text);
            let link =
                link.ok_or("its shaders have no source: they are SPIR-V or another binary")?;
            if link.sources.iter().any(|source| source.stage == stage) {
                stages.push((stage, link));
            }
        }
        Ok(Self(stages))
    }

    pub fn program(&self, stage: u32) -> Option<u32> {
        self.0.iter().find(|row| row.0 == stage).map(|row| row.1.program)
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().flat_map(|(stage, link)| link.sources.iter().filter(|s| s.stage == *stage))
    }
}

/// A program that is linked only to be asked about.
pub fn inspect<T>(sources: &[&Source], ask: impl FnOnce(u32) -> T) -> Result<T> {
    let program = Builder::new(sources.iter().copied())?.separable().link()?;
    let _delete = gl::defer(move || gl::glDeleteProgram(program));
    Ok(ask(program))
}

pub fn mentions(sources: &[&Source], word: &str) -> bool {
    sources.iter().any(|source| source.text.contains(word))
}

/// Whether a statement that names `name` also has all of `words`.
pub fn is_declared_with(sources: &[&Source], name: &str, words: &[&str]) -> bool {
    let statements = sources.iter().flat_map(|source| source.text.split([';', '{']));
    statements.filter(|statement| statement.contains(name)).any(|statement| {
        let own = || statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.iter().chain([&name]).all(|word| own().any(|other| other == *word))
    })
}

fn interface(alone: u32, program: u32, sources: &[&Source]) -> Result<Interface> {
    let key = GL_ACTIVE_SUBROUTINE_UNIFORMS;
    if gl::answer(|count| gl::glGetProgramStageiv(alone, GL_FRAGMENT_SHADER, key, count)) > 0 {
        return Err("subroutines in a fragment shader are not carried".into());
    }
    let loose = program::resources(alone, GL_UNIFORM).filter(|u| u.get(GL_BLOCK_INDEX) < 0);
    let (mut built_in, uniforms): (Vec<_>, Vec<_>) = (loose.map(Resource::variable))
        .filter(|uniform| uniform.kind != GL_UNSIGNED_INT_ATOMIC_COUNTER)
        .partition(|uniform| uniform.name.starts_with("gl_"));
    // Of a structure, drivers list even the members that nothing reads.
    built_in
        .retain(|uniform| mentions(sources, uniform.name.rsplit('.').next().unwrap_or_default()));
    let blocks = [GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK].into_iter().flat_map(|interface| {
        program::resources(alone, interface).map(move |block| (interface, block.name()))
    });
    let counters = program::resources(alone, GL_ATOMIC_COUNTER_BUFFER);
    Ok(Interface {
        program,
        uniforms,
        blocks: blocks.collect(),
        counter_bindings: counters.map(|buffer| buffer.get(GL_BUFFER_BINDING) as u32).collect(),
        built_ins: fixed::BuiltIns::new(built_in)?,
    })
}

fn bound_outputs(program: u32) -> Vec<Output> {
    let outputs = program::resources(program, GL_PROGRAM_OUTPUT).filter_map(|output| {
        let Variable { name, location, .. } = output.variable();
        let location = u32::try_from(location).ok().filter(|_| !name.starts_with("gl_"))?;
        Some(Output { name, location, index: output.get(GL_LOCATION_INDEX).max(0) as u32 })
    });
    outputs.collect()
}

impl Recorder {
    pub(super) fn prepared(
        &mut self,
        stages: &Stages,
        generated: Vec<Source>,
        needs: fixed::Needs,
    ) -> Result<Arc<Prepared>> {
        let serials = stages.0.iter().map(|(stage, link)| (*stage, link.serial)).collect();
        let signature = Signature { serials, generated, needs };
        let key = (self.group, signature);
        if !self.programs.contains_key(&key) {
            // Nothing can be linked for feedback while the program's own feedback is active.
            let feedback = gl::Object::feedback();
            let _own = gl::together([gl::own_programs(), gl::bind_feedback(feedback.name)]);
            let prepared = self.prepare(stages, &key.1).map(Arc::new);
            self.programs.insert(key.clone(), prepared);
        }
        self.programs[&key].clone()
    }

    fn prepare(&mut self, stages: &Stages, signature: &Signature) -> Result<Prepared> {
        let (fragment, vertex): (Vec<_>, Vec<_>) = (stages.sources().chain(&signature.generated))
            .partition(|source| source.stage == GL_FRAGMENT_SHADER);
        if mentions(&vertex, "xfb_offset") {
            return Err("its shaders lay out transform feedback of their own".into());
        }
        let own = stages.program(GL_FRAGMENT_SHADER);
        let asked = match fragment.is_empty() {
            true => Ok((vec![], Ok(Interface::default()))),
            false => inspect(&fragment, |alone| {
                (varyings::inputs(alone), interface(alone, own.unwrap_or(0), &fragment))
            }),
        };
        let (inputs, interface) = asked.unwrap_or_else(|log| {
            (vec![], Err(format!("its fragment stage does not link alone: {}", log.trim())))
        });
        let Layout { varyings, slots, words } =
            Layout::new(&vertex, &fragment, inputs, signature.needs)?;
        let takes = Take::all(stages, &vertex, &slots)
            .map_err(|log| format!("its vertex stages could not be fed back: {}", log.trim()))?;

        let shader = Shader {
            name: gl::label(GL_PROGRAM, own.or(stages.program(GL_VERTEX_SHADER)).unwrap_or(0)),
            sources: fragment.iter().map(|source| source.text.clone()).collect(),
            es: self.api == Api::Es,
            varyings,
            outputs: own.map(bound_outputs).unwrap_or_default(),
        };
        Ok(Prepared {
            shader: self.intern(shader, |frame| &mut frame.shaders),
            takes,
            slots,
            words,
            fragment: interface,
            writes_images: stores_images(&fragment),
        })
    }

    /// Those of another group of contexts cannot be reached now, and are left.
    pub(super) fn delete_programs(&mut self) {
        let own = self.programs.drain().filter(|(key, _)| Some(key.0) == context::group());
        for prepared in own.filter_map(|(_, prepared)| prepared.ok()) {
            let built_ins = prepared.fragment.iter().flat_map(|interface| &interface.built_ins);
            let programs = prepared.takes.iter().map(|take| take.program);
            programs.chain(built_ins.map(|probe| probe.program)).for_each(gl::glDeleteProgram);
        }
    }
}

pub fn stores_images(sources: &[&Source]) -> bool {
    mentions(sources, "imageStore") || mentions(sources, "imageAtomic")
}
