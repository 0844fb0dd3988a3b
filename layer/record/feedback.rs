//! Makes a draw once more, into transform feedback, to learn its primitives.

use super::Result;
use super::prepare::{Stages, is_declared_with, stores_images};
use super::spool::room_for;
use super::textures::target_of;
use crate::formats::Shape;
use crate::gl::program::{self, Builder, Resource, Source, Subroutines, Variable};
use crate::gl::{self, Object, Range, names::*};
use crate::state::{GlEnum, Primitive};

/// Enough for most draws. A larger one is made again, with the room that it needs.
const FIRST_ROOM: u64 = 1 << 20;

/// A varying, or one element of one, in a stored vertex.
#[derive(Clone)]
pub struct Slot {
    pub name: String,
    /// The vertex stage's name for it. With none, nothing writes it, and it is stored as zeros.
    pub source: Option<String>,
    pub offset: usize,
    pub words: usize,
}

/// A copy of the program's vertex stages, which feeds back as many slots as the driver allows.
pub struct Take {
    pub program: u32,
    slots: Vec<Slot>,
    /// For each uniform: the original program, its location there, its location in the copy, and its shape.
    uniforms: Vec<(u32, i32, i32, Shape)>,
    blocks: Vec<Block>,
    counter_bindings: Vec<u32>,
}

struct Block {
    interface: u32,
    original: Resource,
    index: u32,
    is_writable: bool,
}

impl Take {
    pub fn all(stages: &Stages, sources: &[&Source], slots: &[Slot]) -> Result<Vec<Self>> {
        let most = gl::int(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS) as usize;
        let mut parts: Vec<Vec<Slot>> = vec![vec![]];
        for slot in slots.iter().filter(|slot| slot.source.is_some()) {
            match parts.last_mut().filter(|part| words(part) + slot.words <= most) {
                Some(part) => part.push(slot.clone()),
                None => parts.push(vec![slot.clone()]),
            }
        }
        parts.into_iter().map(|slots| Self::new(stages, sources, slots)).collect()
    }

    fn new(stages: &Stages, sources: &[&Source], slots: Vec<Slot>) -> Result<Self> {
        let names: Vec<_> = slots.iter().filter_map(|slot| slot.source.as_deref()).collect();
        let attributes =
            stages.program(GL_VERTEX_SHADER).map(|own| program::variables(own, GL_PROGRAM_INPUT));
        let copy = link_for_feedback(sources, &names, &attributes.unwrap_or_default())?;

        let originals =
            || stages.0.iter().filter(|row| row.0 != GL_FRAGMENT_SHADER).map(|row| row.1.program);
        let mut uniforms = vec![];
        for uniform in program::variables(copy, GL_UNIFORM).into_iter().filter(|u| u.location >= 0)
        {
            if target_of(uniform.kind).is_some_and(|(_, is_image)| is_image)
                && stores_images(sources)
            {
                gl::glDeleteProgram(copy);
                return Err("they store into images, which must not happen twice".into());
            }
            uniforms.extend(uniform.elements().iter().filter_map(|name| {
                let (from, at) =
                    originals().find_map(|p| Some((p, program::uniform_location(p, name)?)))?;
                Some((
                    from,
                    at,
                    program::uniform_location(copy, name)?,
                    program::shape(uniform.kind),
                ))
            }));
        }
        let blocks =
            [GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK].into_iter().flat_map(|interface| {
                program::resources(copy, interface).filter_map(move |block| {
                    let name = block.name();
                    let original =
                        originals().find_map(|p| Resource::named(p, interface, &name))?;
                    let stem = name.split('[').next().unwrap_or_default();
                    let is_writable = interface == GL_SHADER_STORAGE_BLOCK
                        && !is_declared_with(sources, stem, &["readonly", "buffer"]);
                    Some(Block { interface, original, index: block.index, is_writable })
                })
            });
        let counters = program::resources(copy, GL_ATOMIC_COUNTER_BUFFER);
        let counter_bindings =
            counters.map(|buffer| buffer.get(GL_BUFFER_BINDING) as u32).collect();
        Ok(Self { program: copy, slots, uniforms, blocks: blocks.collect(), counter_bindings })
    }

    /// Uses the copy, with the original's values. Gives the buffers that it may write.
    fn imitate(&self, subroutines: &Subroutines) -> Vec<Range> {
        gl::glUseProgram(self.program);
        subroutines.choose();
        for &(original, from, to, shape) in &self.uniforms {
            program::set_uniform(to, shape, &program::uniform(original, from, shape));
        }
        let mut writable: Vec<_> = self
            .counter_bindings
            .iter()
            .map(|&at| Range::bound(GL_ATOMIC_COUNTER_BUFFER, at))
            .collect();
        for block in &self.blocks {
            let binding = block.original.get(GL_BUFFER_BINDING) as u32;
            match block.interface {
                GL_UNIFORM_BLOCK => gl::glUniformBlockBinding(self.program, block.index, binding),
                _ => gl::glShaderStorageBlockBinding(self.program, block.index, binding),
            }
            writable
                .extend(block.is_writable.then(|| Range::bound(GL_SHADER_STORAGE_BUFFER, binding)));
        }
        writable
    }
}

/// Links vertex stages so that they feed these outputs back. The caller is to delete the program.
pub fn link_for_feedback(
    sources: &[&Source],
    outputs: &[&str],
    attributes: &[Variable],
) -> Result<u32> {
    // OpenGL ES links no program without a fragment stage, and that must be of the same version.
    let mut lines = sources.last().ok_or("it has no vertex stage")?.text.lines().map(str::trim);
    let is_version = |line: &&str| {
        line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version"))
    };
    let version = lines.find(is_version).and_then(|line| line.split('/').next()).unwrap_or("");
    let idle = Source { stage: GL_FRAGMENT_SHADER, text: format!("{version}\nvoid main() {{}}") };
    // Beside a fragment stage, Mesa 22 feeds back garbage for the compatibility profile's varyings.
    let legacy = ["gl_Front", "gl_Back", "gl_TexCoord", "gl_FogFragCoord"];
    let has_legacy =
        outputs.iter().any(|output| legacy.iter().any(|name| output.starts_with(name)));
    let builder = Builder::new(sources.iter().copied().chain((!has_legacy).then_some(&idle)))?;
    for attribute in
        attributes.iter().filter(|own| own.location >= 0 && !own.name.starts_with("gl_"))
    {
        builder.bind_attribute(&attribute.name, attribute.location as u32);
    }
    builder.feeding_back(outputs.iter().copied()).link()
}

fn words(slots: &[Slot]) -> usize {
    slots.iter().map(|slot| slot.words).sum()
}

/// Every corner of every primitive, each of `stride` words.
pub fn corners(
    takes: &[Take],
    stride: usize,
    primitive: Primitive,
    draw: &dyn Fn(),
) -> Result<Vec<u8>> {
    let subroutines = Subroutines::current();
    let _own = gl::own_programs();
    let mut vertices = vec![];
    for take in takes {
        let writable = take.imitate(&subroutines);
        let barrier = || (!writable.is_empty()).then(|| gl::glMemoryBarrier(GL_ALL_BARRIER_BITS));
        barrier();
        let saved = writable.iter().map(|range| range.read()).collect::<Result<Vec<_>>>()?;
        let undo = || {
            barrier();
            for (range, old) in writable.iter().zip(&saved) {
                if range.read().ok().as_ref() != Some(old) {
                    range.write(old);
                }
            }
        };
        let fed = feed(primitive, words(&take.slots), draw, &undo)?;
        if words(&take.slots) == stride {
            return Ok(fed);
        }
        let fed = fed.chunks(4 * words(&take.slots));
        vertices.resize(room_for(fed.len() as u64 * stride as u64 * 4)?, 0);
        for (vertex, mut from) in vertices.chunks_mut(4 * stride).zip(fed) {
            for slot in &take.slots {
                let (value, rest) = from.split_at(4 * slot.words);
                vertex[4 * slot.offset..][..value.len()].copy_from_slice(value);
                from = rest;
            }
        }
    }
    Ok(vertices)
}

/// What the program in use feeds back during `draw`, which may run several times. `undo` follows each run.
pub fn feed(
    primitive: Primitive,
    words: usize,
    draw: &dyn Fn(),
    undo: &dyn Fn(),
) -> Result<Vec<u8>> {
    const COUNTERS: [u32; 2] = [GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
    let (feedback, queries) = (Object::feedback(), COUNTERS.map(|_| Object::query()));
    let _state = gl::together([
        gl::bind_feedback(feedback.name),
        gl::switch(GL_RASTERIZER_DISCARD, true),
        gl::switch(GL_PROGRAM_POINT_SIZE, true),
    ]);
    let (one, mut room) = (4 * words as u64 * u64::from(primitive.corners()), FIRST_ROOM);
    loop {
        let buffer = Object::buffer(room, None);
        gl::glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer.name);
        COUNTERS
            .iter()
            .zip(&queries)
            .for_each(|(&target, query)| gl::glBeginQuery(target, query.name));
        let drawn = gl::checked(|| {
            gl::glBeginTransformFeedback(primitive.gl());
            draw();
            gl::glEndTransformFeedback();
        });
        COUNTERS.into_iter().for_each(gl::glEndQuery);
        undo();
        drawn.map_err(|error| format!("the driver refused to draw it into feedback: {error}"))?;
        let [generated, written] =
            queries.each_ref().map(|query| u64::from(gl::query_result(query.name)));
        if (written + 1) * one <= room {
            return buffer.bytes(written * one);
        }
        room = if generated > written { (generated + 1) * one } else { room * 4 };
        room_for(room)?;
    }
}
