//! Linked programs, and the binding of a pass's inputs to them by name.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use glow::HasContext;

use super::context::Gl;
use super::error::{GpuError, Result};
use super::pass::{Input, input_named};
use super::reflect::{Resources, counters_name};
use super::shader::{Shader, ShaderStage, Source};
use super::texture::{Holds, Shape, Texture};
use super::types::{Numeric, Scalar, Type};

pub(super) enum Slot {
    Value(glow::UniformLocation),
    Sampler(u32),
    Image(u32),
    UniformBlock(u32),
    StorageBlock(u32),
    Counters(u32),
}

pub struct Program {
    gl: Rc<Gl>,
    raw: glow::Program,
    /// Everything that the linked program reads or writes.
    slots: Vec<(String, Slot)>,
    /// Whether a slot that the pass gives nothing for is a mistake.
    strict: bool,
    is_foreign: bool,
    pub last_used: Cell<Instant>,
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the context is current, and this is the only handle.
        unsafe { self.gl.delete_program(self.raw) }
    }
}

impl Program {
    pub fn link(gl: &Rc<Gl>, shader: &Shader) -> Result<Self> {
        let refused = |log: String| GpuError::Compile {
            shader: shader.name().to_owned(),
            log: log.trim_end().to_owned(),
        };
        let strict = shader.stages.iter().all(|(_, source)| matches!(source, Source::File(_)));
        // SAFETY: the context is current, and glow passes each text with its length.
        unsafe {
            let raw = gl.create_program().map_err(|why| gl.refusal(why))?;
            let mut program = Self {
                gl: gl.clone(),
                raw,
                slots: vec![],
                strict,
                is_foreign: shader.is_foreign(),
                last_used: Instant::now().into(),
            };
            let mut objects = vec![];
            for (stage, text) in shader.texts() {
                let kind = match stage {
                    ShaderStage::Vertex => glow::VERTEX_SHADER,
                    ShaderStage::Fragment => glow::FRAGMENT_SHADER,
                    ShaderStage::Compute => glow::COMPUTE_SHADER,
                };
                let object = gl.create_shader(kind).map_err(|why| gl.refusal(why))?;
                gl.shader_source(object, &text);
                gl.compile_shader(object);
                gl.attach_shader(raw, object);
                // It lives on for as long as it is attached.
                gl.delete_shader(object);
                objects.push(object);
                if !gl.get_shader_compile_status(object) {
                    return Err(refused(gl.get_shader_info_log(object)));
                }
            }
            // So that a fragment stage can be asked about its inputs, with none before it.
            if matches!(shader.stages[..], [(ShaderStage::Fragment, _)]) {
                (gl.extra.program_parameter)(raw.0.get(), glow::PROGRAM_SEPARABLE, 1);
            }
            gl.link_program(raw);
            if !gl.get_program_link_status(raw) {
                return Err(refused(gl.get_program_info_log(raw)));
            }
            objects.into_iter().for_each(|object| gl.detach_shader(raw, object));
            program.slots = program.assign_slots();
            Ok(program)
        }
    }

    pub(super) fn resources(&self) -> Resources<'_> {
        Resources { gl: &self.gl, program: self.raw }
    }

    /// Gives each sampler, image and block a binding point, so that no shader needs a `binding` qualifier.
    fn assign_slots(&self) -> Vec<(String, Slot)> {
        let (gl, raw, resources) = (&self.gl, self.raw, self.resources());
        let (mut slots, mut units) = (vec![], [0, 0]);
        let indices = |interface| (0..resources.count(interface)).map(move |at| (interface, at));
        // SAFETY: the context is current, and every index is below the count that GL gave.
        unsafe {
            for (interface, index) in indices(glow::UNIFORM) {
                let uniform = resources.variable(interface, index);
                let Type::Opaque(kind) = uniform.kind else {
                    let location = gl.get_uniform_location(raw, &uniform.name);
                    slots.extend(location.map(|location| (uniform.name, Slot::Value(location))));
                    continue;
                };
                for name in uniform.element_names() {
                    let next = &mut units[usize::from(kind.is_image)];
                    let unit = std::mem::replace(next, *next + 1);
                    gl.program_uniform_1_i32(
                        raw,
                        gl.get_uniform_location(raw, &name).as_ref(),
                        unit as i32,
                    );
                    slots.push((
                        name,
                        if kind.is_image { Slot::Image(unit) } else { Slot::Sampler(unit) },
                    ));
                }
            }
            for (interface, index) in indices(glow::UNIFORM_BLOCK) {
                gl.uniform_block_binding(raw, index, index);
                slots.push((resources.name(interface, index), Slot::UniformBlock(index)));
            }
            for (interface, index) in indices(glow::SHADER_STORAGE_BLOCK) {
                gl.shader_storage_block_binding(raw, index, index);
                slots.push((resources.name(interface, index), Slot::StorageBlock(index)));
            }
        }
        // Only the text can give a counter its binding point.
        for (interface, index) in indices(glow::ATOMIC_COUNTER_BUFFER) {
            let [point] = resources.get(interface, index, [glow::BUFFER_BINDING]).map(|n| n as u32);
            slots.push((counters_name(point), Slot::Counters(point)));
        }
        slots
    }

    pub(super) fn slots(&self) -> &[(String, Slot)] {
        &self.slots
    }

    /// Whether it can write to a buffer or an image.
    pub fn has_side_effects(&self) -> bool {
        self.slots.iter().any(|(_, slot)| {
            matches!(slot, Slot::Image(_) | Slot::StorageBlock(_) | Slot::Counters(_))
        })
    }

    /// Inputs that the program does not use are passed over.
    pub fn bind(&self, inputs: &[(&'static str, Input)]) -> Result<()> {
        // SAFETY: the context is current.
        unsafe { self.gl.use_program(Some(self.raw)) };
        for (name, slot) in &self.slots {
            match (input_named(inputs, name), slot) {
                (Some(input), _) if self.bind_one(slot, input) => {}
                (None, Slot::Value(_)) if !self.strict => {}
                // The captured program had no complete texture on this unit either.
                (None, Slot::Sampler(unit)) if self.is_foreign => {
                    // SAFETY: the context is current.
                    unsafe { self.gl.bind_texture_unit(*unit, None) }
                }
                // A driver may list a name that the code never reaches. That must not stop a user.
                (None, _) if self.strict && !cfg!(debug_assertions) => {}
                _ => return Err(GpuError::Unbound(name.clone())),
            }
        }
        Ok(())
    }

    /// Returns a function that binds each `Input::ByBatch` to its value for a set. Call it after
    /// [`Self::bind`].
    pub(super) fn set_switch(&self, inputs: &[(&'static str, Input)]) -> impl Fn(u32) {
        let by_batch =
            self.slots.iter().filter_map(|(name, slot)| match input_named(inputs, name) {
                Some(Input::ByBatch(values)) => Some((slot, values)),
                _ => None,
            });
        let by_batch = Vec::from_iter(by_batch);
        move |set| {
            for (slot, values) in &by_batch {
                values.get(set as usize).map(|value| self.bind_one(slot, value));
            }
        }
    }

    fn bind_one(&self, slot: &Slot, input: &Input) -> bool {
        let gl = &self.gl;
        // SAFETY: the context is current, the objects are alive, and glow passes slices' lengths.
        unsafe {
            let sample = |unit, texture: &Texture, aspect: u32, sampler| {
                if texture.desc().format.holds() == Holds::DepthStencil {
                    gl.texture_parameter_i32(
                        texture.raw(),
                        glow::DEPTH_STENCIL_TEXTURE_MODE,
                        aspect as i32,
                    );
                }
                gl.bind_texture_unit(unit, Some(texture.raw()));
                gl.bind_sampler_of(unit, sampler);
            };
            match (slot, input) {
                (_, Input::ByBatch(values)) => return self.bind_one(slot, &values[0]),
                (Slot::Value(at), Input::Int(v)) => gl.uniform_1_i32(Some(at), *v),
                (Slot::Value(at), Input::Uint(v)) => gl.uniform_1_u32(Some(at), *v),
                (Slot::Value(at), Input::Float(v)) => gl.uniform_1_f32(Some(at), *v),
                (Slot::Value(at), Input::Int4(v)) => gl.uniform_4_i32_slice(Some(at), v),
                (Slot::Value(at), Input::Vec2(v)) => {
                    gl.uniform_2_f32_slice(Some(at), v.as_flattened())
                }
                (Slot::Value(at), Input::Vec3(v)) => {
                    gl.uniform_3_f32_slice(Some(at), v.as_flattened())
                }
                (Slot::Value(at), Input::Vec4(v)) => {
                    gl.uniform_4_f32_slice(Some(at), v.as_flattened())
                }
                (Slot::Value(at), Input::Mat4(v)) => {
                    gl.uniform_matrix_4_f32_slice(Some(at), false, v)
                }
                (Slot::Sampler(unit), Input::Texture(t)) => {
                    sample(*unit, t, glow::DEPTH_COMPONENT, None)
                }
                (Slot::Sampler(unit), Input::Sampled(t, sampler)) => {
                    sample(*unit, t, glow::DEPTH_COMPONENT, Some(sampler))
                }
                (Slot::Sampler(unit), Input::Stencil(t)) => {
                    sample(*unit, t, glow::STENCIL_INDEX, None)
                }
                (Slot::Sampler(unit), Input::Stored(t, sampler)) => {
                    gl.bind_texture_unit(*unit, Some(t.raw()));
                    gl.bind_sampler_of(*unit, Some(sampler));
                }
                (Slot::Image(unit), Input::StoredImage(t, how)) => gl.bind_image_texture(
                    *unit,
                    Some(t.raw()),
                    how.level as i32,
                    how.layer.is_none(),
                    how.layer.unwrap_or(0) as i32,
                    glow::READ_WRITE,
                    how.format,
                ),
                (Slot::Image(unit), Input::Texture(t)) => {
                    let layered = matches!(t.desc().shape, Shape::Layers(_));
                    let format = t.desc().format.gl();
                    gl.bind_image_texture(
                        *unit,
                        Some(t.raw()),
                        0,
                        layered,
                        0,
                        glow::READ_WRITE,
                        format,
                    );
                }
                (Slot::UniformBlock(at), Input::Buffer(b)) => {
                    gl.bind_buffer_base(glow::UNIFORM_BUFFER, *at, Some(b.raw()));
                }
                (Slot::StorageBlock(at), Input::Buffer(b)) => {
                    gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, *at, Some(b.raw()));
                }
                (Slot::Counters(at), Input::Buffer(b)) => {
                    gl.bind_buffer_base(glow::ATOMIC_COUNTER_BUFFER, *at, Some(b.raw()));
                }
                (Slot::Value(at), Input::Numbers(kind, values)) => {
                    set_numbers(gl, at, *kind, values)
                }
                (Slot::Image(unit), Input::Supplied(t)) => t.bind(*unit),
                (Slot::Sampler(unit), Input::Supplied(t)) => {
                    t.bind(*unit);
                    gl.bind_sampler_of(*unit, None);
                }
                _ => return false,
            }
        }
        true
    }
}

/// Sets a uniform of the program in use.
fn set_numbers(gl: &Gl, location: &glow::UniformLocation, kind: Numeric, values: &[f64]) {
    let floats: Vec<_> = values.iter().map(|&value| value as f32).collect();
    let words: Vec<_> = values.iter().map(|&value| value as i64 as u32).collect();
    let (ints, at) = (bytemuck::cast_slice(&words), Some(location));
    // SAFETY: the context is current, glow passes the slices' lengths, and the doubles are counted.
    unsafe {
        match (kind.scalar, kind.columns, kind.rows) {
            (Scalar::Double, _, rows) => {
                let extra = &gl.extra;
                let set = [extra.uniform_1d, extra.uniform_2d, extra.uniform_3d, extra.uniform_4d];
                set[rows - 1](location.0 as i32, (values.len() / rows) as i32, values.as_ptr());
            }
            (Scalar::Int, _, 1) => gl.uniform_1_i32_slice(at, ints),
            (Scalar::Int, _, 2) => gl.uniform_2_i32_slice(at, ints),
            (Scalar::Int, _, 3) => gl.uniform_3_i32_slice(at, ints),
            (Scalar::Int, ..) => gl.uniform_4_i32_slice(at, ints),
            (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(at, &words),
            (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(at, &words),
            (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(at, &words),
            (Scalar::Uint, ..) => gl.uniform_4_u32_slice(at, &words),
            // A `bool` takes floats too.
            (_, 1, 1) => gl.uniform_1_f32_slice(at, &floats),
            (_, 1, 2) => gl.uniform_2_f32_slice(at, &floats),
            (_, 1, 3) => gl.uniform_3_f32_slice(at, &floats),
            (_, 1, _) => gl.uniform_4_f32_slice(at, &floats),
            (_, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, &floats),
            (_, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, &floats),
            (_, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, &floats),
            (_, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, &floats),
            (_, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, &floats),
            (_, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, &floats),
            (_, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, &floats),
            (_, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, &floats),
            _ => gl.uniform_matrix_4_f32_slice(at, false, &floats),
        }
    }
}
