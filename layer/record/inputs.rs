//! The values that a fragment shader reads.

use super::prepare::Interface;
use super::textures::target_of;
use super::{Recorder, Result};
use crate::formats::Shape;
use crate::frame::{BoundImage, Input, Numbers, Value};
use crate::gl::program::{self, Resource, Variable};
use crate::gl::{self, Range, names::*};

/// The inner error says why a draw is only partly recorded. The outer error ends the capture.
pub type Partly<T> = Result<Result<T>>;

impl Recorder {
    pub(super) fn inputs(&mut self, interface: &Interface) -> Partly<Vec<Input>> {
        let (program, mut inputs) = (interface.program, vec![]);
        for uniform in &interface.uniforms {
            if let Some(shape) = Shape::of(uniform.kind) {
                inputs.push(numbers(program, uniform, shape));
                continue;
            }
            let Some((target, is_image)) = target_of(uniform.kind) else {
                return Ok(Err(format!("the type of its uniform {} is not carried", uniform.name)));
            };
            for name in uniform.elements() {
                let Some(location) = program::uniform_location(program, &name) else { continue };
                let unit = program::uniform(program, location, program::shape(GL_INT)).0[0];
                let value =
                    if is_image { self.image(unit, target)? } else { self.sampled(unit, target)? };
                inputs.push(Input { name, value });
            }
        }
        for (kind, name) in &interface.blocks {
            let Some(block) = Resource::named(program, *kind, name) else { continue };
            let binding = block.get(GL_BUFFER_BINDING) as u32;
            let value = match *kind {
                GL_UNIFORM_BLOCK => {
                    let size = block.get(GL_BUFFER_DATA_SIZE) as u64;
                    let mut bytes =
                        Range { size, ..Range::bound(GL_UNIFORM_BUFFER, binding) }.read()?;
                    bytes.resize(size as usize, 0);
                    Value::Block(self.spool.add(&bytes)?)
                }
                _ => self.storage(GL_SHADER_STORAGE_BUFFER, binding)?,
            };
            inputs.push(Input { name: name.clone(), value });
        }
        for &binding in &interface.counter_bindings {
            let value = self.storage(GL_ATOMIC_COUNTER_BUFFER, binding)?;
            inputs.push(Input { name: format!("counters at binding {binding}"), value });
        }
        let built_ins = interface.built_ins.as_ref().map(|probe| probe.values()).transpose();
        Ok(built_ins
            .map(|built_ins| inputs.into_iter().chain(built_ins.into_iter().flatten()).collect()))
    }

    fn sampled(&mut self, unit: u32, target: u32) -> Result<Value> {
        let unit = self.unit(unit, target)?;
        if unit.storage.is_some() && unit.clamps[..2].contains(&true) {
            self.note("GL_CLAMP is drawn as GL_CLAMP_TO_EDGE in the program's own shaders.");
        }
        Ok(Value::Sampled(unit.sampled))
    }

    fn image(&mut self, unit: u32, target: u32) -> Result<Value> {
        let ask = |key| gl::int_at(key, unit);
        let name = ask(GL_IMAGE_BINDING_NAME);
        gl::glMemoryBarrier(GL_ALL_BARRIER_BITS);
        // One layer of an array may be bound as a plain image, so the shader's type does not tell.
        let own = self.known(self.key(super::Kind::Texture, name)).ok().filter(|_| name != 0);
        let target = own.map_or(target, |known| known.storage.target);
        let _bound = gl::bind_texture(target, name);
        Ok(Value::Image(BoundImage {
            texture: self.bound_texture(target, false)?.0,
            level: ask(GL_IMAGE_BINDING_LEVEL),
            layer: (ask(GL_IMAGE_BINDING_LAYERED) == 0).then(|| ask(GL_IMAGE_BINDING_LAYER)),
            format: ask(GL_IMAGE_BINDING_FORMAT),
        }))
    }

    fn storage(&mut self, target: u32, binding: u32) -> Result<Value> {
        gl::glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        Ok(Value::Storage(self.spool.add(&Range::bound(target, binding).read()?)?))
    }
}

/// A uniform's value. Elements that the linked program has optimised away are zero.
fn numbers(program: u32, uniform: &Variable, shape: Shape) -> Input {
    let words = uniform.elements().into_iter().flat_map(|name| {
        let value = program::uniform_location(program, &name)
            .map(|at| program::uniform(program, at, shape));
        value.unwrap_or_default().0.into_iter().take(shape.words() as usize)
    });
    let value = Value::Numbers(Numbers { kind: uniform.kind, words: words.collect() });
    Input { name: uniform.name.clone(), value }
}
