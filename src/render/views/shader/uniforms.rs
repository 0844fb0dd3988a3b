//! Values for the user's uniforms, and buffers for their blocks and counters.

use std::collections::BTreeMap;

use super::quantities::{evaluate, measure};
use super::report::{Binding, BindingKind, Given, ShaderReport, every_element, refused, used_name};
use super::sizes::Sizes;
use super::stages::Stages;
use super::supply::Supply;
use super::{guess, matrices};
use crate::glsl::as_written;
use crate::gpu::{BufferBlock, Clear, Input, Member, Numeric, Scalar, Type, Variable};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Recorder;
use crate::settings::Quantity;

fn spelled(values: &[f64]) -> String {
    let spell = |&value: &f64| {
        if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() }
    };
    values.iter().map(spell).collect::<Vec<_>>().join(",")
}

/// What a uniform holds whose name suggests nothing. A blank picture is tried again with ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Unnamed {
    Zero,
    One,
}

pub struct Uniforms<'a> {
    frame: &'a Recorder<'a>,
    stages: &'a Stages,
    pub given: Given<'a, String>,
    unnamed: Unnamed,
    /// Whether any uniform's name suggested nothing.
    pub has_unnamed: bool,
    sizes: Sizes,
    /// Guesses that depend on which other matrices there are.
    matrices: BTreeMap<String, String>,
}

/// Where a variable's value comes from, if the user gives none.
#[derive(Clone, Copy, PartialEq)]
enum Fallback<'a> {
    Guess,
    Initial(&'a [f64]),
    Zero,
}

impl<'a> Uniforms<'a> {
    pub fn new(
        frame: &'a Recorder<'a>,
        stages: &'a Stages,
        unnamed: Unnamed,
        on_screen: bool,
        sizes: Sizes,
    ) -> Self {
        let given = Given::new(&frame.settings.shader.uniforms);
        let matrices = matrices::matched(stages, on_screen);
        Self { frame, stages, given, unnamed, has_unnamed: false, sizes, matrices }
    }

    pub fn supply(&mut self, supply: &mut Supply, report: &mut ShaderReport) -> Result<()> {
        let (stages, interface) = (self.stages, &self.stages.interface);
        for (name, value) in stages.units().flat_map(|unit| &unit.constants) {
            self.given.exactly(name);
            report.add(Binding::new(name, BindingKind::Constant, value, false));
        }
        for other in interface.values().filter(|variable| variable.kind == Type::Other) {
            let name = as_written(&other.name);
            report.remarks.push(format!("`{name}` has a type that cannot be set, and is zero."));
        }
        self.supply_unwritten(supply, report)?;
        let storage = interface.storage_blocks.iter().filter(|block| self.is_written(block));
        for block in storage.chain(&interface.counter_buffers).collect::<Vec<_>>() {
            self.block(block, true, supply, report)?;
        }
        Ok(())
    }

    /// The uniforms, and the blocks that the shader only reads.
    pub fn supply_unwritten(
        &mut self,
        supply: &mut Supply,
        report: &mut ShaderReport,
    ) -> Result<()> {
        let (stages, interface) = (self.stages, &self.stages.interface);
        for (variable, initial) in &interface.uniforms {
            let Type::Numeric(kind) = variable.kind else { continue };
            let root = variable.name.split(['.', '[']).next().unwrap_or_default();
            let is_initialised =
                stages.units().flat_map(|unit| unit.variables("uniform")).any(|declaration| {
                    let mut parts =
                        declaration.declarators().into_iter().map(|part| &declaration.0[part]);
                    parts.any(|part| part[0].is(root) && part.iter().any(|token| token.is("=")))
                });
            let fallback =
                if is_initialised { Fallback::Initial(initial) } else { Fallback::Guess };
            let name = as_written(&variable.name);
            let values =
                self.values(&name, None, variable, variable.length.unwrap_or(1), fallback, report)?;
            supply.inputs.push((variable.name.clone(), Input::Numbers(kind, values)));
        }
        let storage = interface.storage_blocks.iter().filter(|block| !self.is_written(block));
        for block in interface.uniform_blocks.iter().chain(storage).collect::<Vec<_>>() {
            self.block(block, false, supply, report)?;
        }
        Ok(())
    }

    fn is_written(&self, block: &BufferBlock) -> bool {
        let stem = block.name.split('[').next().unwrap_or_default();
        self.stages.units().any(|unit| {
            let mut own =
                unit.variables("buffer").filter(|d| d.type_name() == stem && !d.has("readonly"));
            own.any(|declaration| declaration.globals().iter().any(|name| unit.writes(name)))
        })
    }

    /// The numbers of `length` elements.
    fn values(
        &mut self,
        name: &str,
        block: Option<&str>,
        variable: &Variable,
        length: usize,
        fallback: Fallback,
        report: &mut ShaderReport,
    ) -> Result<Vec<f64>> {
        let kind = numeric(variable);
        let (frame, components) = (self.frame, kind.components());
        let sizes = self.sizes.clone();
        let read = |text: &str, length| {
            evaluate(frame, &sizes, text, kind, length).ok_or_else(|| {
                let each = if length > 1 {
                    format!(" for each of up to {length} elements")
                } else {
                    String::new()
                };
                let wanted =
                    format!("one number, or {components}{each}, or a quantity that suits it");
                refused(name, variable.kind, text, &wanted)
            })
        };
        let of_test = self.stages.test_uniforms.iter().rfind(|(known, _)| known == name);
        let (text, guessed) =
            match (self.given.find(name, block).or(of_test.map(|(_, text)| text)), fallback) {
                (Some(text), _) => (text.clone(), false),
                (None, Fallback::Initial(values)) => (spelled(values), false),
                (None, Fallback::Zero) => ("0".into(), true),
                (None, Fallback::Guess) => (self.guess(name, kind), true),
            };
        let mut values = read(&text, length)?;
        let is_one = values.len() == components;
        values = if is_one { values.repeat(length) } else { values };
        values.resize(components * length, 0.0);
        for (index, element) in
            values.chunks_mut(components).enumerate().filter(|_| variable.length.is_some())
        {
            let name = format!("{name}[{index}]");
            let measures = guessed && fallback == Fallback::Guess && frame.settings.shader.guess;
            if let Some(text) = self.given.exactly(&name) {
                element.copy_from_slice(&read(text, 1)?);
            } else if let Some(text) = self.size_guess(&name, kind).filter(|_| measures) {
                element.copy_from_slice(&read(&text, 1)?);
                let row = Binding::new(&name, BindingKind::Uniform, text, true);
                report.add(Binding { numbers: element.into(), ..row.of_type(variable.kind) });
            }
        }
        // An element that the user singled out has a row of its own.
        let listed =
            if self.given.exactly(name).is_some() { name.into() } else { every_element(name) };
        report.add(Binding {
            block: block.map(String::from),
            numbers: values.iter().take(components).copied().collect(),
            ..Binding::new(&listed, BindingKind::Uniform, text, guessed).of_type(variable.kind)
        });
        Ok(values)
    }

    fn guess(&mut self, name: &str, kind: Numeric) -> String {
        if !self.frame.settings.shader.guess && !["uTime", "uWorldToClip"].contains(&name) {
            return "0".into();
        }
        if let Some(size) = self.size_guess(name, kind) {
            return size;
        }
        let matrix = self.matrices.get(&every_element(name)).map(String::as_str);
        let known = matrix.or(guess::uniform(name, kind));
        self.has_unnamed |= known.is_none();
        let text = known.unwrap_or(if self.unnamed == Unnamed::One { "1" } else { "0" });
        text.split(',').take(kind.rows).collect::<Vec<_>>().join(",")
    }

    fn size_guess(&self, name: &str, kind: Numeric) -> Option<String> {
        let can_hold = kind.columns == 1 && kind.scalar != Scalar::Bool;
        can_hold.then(|| self.sizes.guess(name, kind.rows)).flatten()
    }

    fn block(
        &mut self,
        block: &BufferBlock,
        is_written: bool,
        supply: &mut Supply,
        report: &mut ShaderReport,
    ) -> Result<()> {
        let title = as_written(&block.name);
        let stride_of = |member: &Member| match (member.outer, member.variable.length) {
            (Some((0, stride)), _) => Some(stride),
            (_, Some(0)) => Some(member.array_stride),
            _ => None,
        };
        let stride = block.members.iter().find_map(stride_of);
        let count = stride.map_or(Ok(1), |stride| self.open_length(&title, stride, is_written))?;
        let bytes = block.bytes.max(4) + stride.unwrap_or(0) as u64 * (count as u64 - 1);
        supply.spend(bytes, &title)?;
        let most = self.frame.plan.caps.limits.storage_block_bytes;
        if bytes > most {
            return Err(RenderError::Refused(format!(
                "`{title}` takes {bytes} bytes; this driver allows {most}"
            )));
        }

        let (mut data, stem) = (vec![], block.name.split('[').next().unwrap_or_default());
        for member in block.members.iter().filter(|member| member.variable.kind != Type::Other) {
            let units = self.stages.units();
            // The blocks of an array share their members' names.
            let own =
                member.variable.name.replacen(&format!("{stem}."), &format!("{}.", block.name), 1);
            let name = as_written(&used_name(units, &["uniform", "buffer"], &own));
            let length =
                member.variable.length.map_or(1, |length| if length == 0 { count } else { length });
            let fallback = if is_written { Fallback::Zero } else { Fallback::Guess };
            let values = self.values(
                &name,
                Some(&title),
                &member.variable,
                length.min(MOST_SET),
                fallback,
                report,
            )?;
            if values.iter().any(|&value| value != 0.0) {
                data.resize(bytes as usize, 0);
                let (outer, stride) = member.outer.unwrap_or((1, 0));
                for copy in 0..if outer == 0 { count } else { outer }.min(MOST_SET) {
                    store(&mut data, member, copy * stride, &values);
                }
            }
        }
        let buffer = match data.is_empty() {
            true => self.frame.gpu.pooled_storage((bytes as usize).next_multiple_of(4))?,
            false => self.frame.gpu.buffer(&data)?,
        };
        supply.clears.extend(data.is_empty().then(|| Clear::Buffer(buffer.clone())));
        supply.inputs.push((block.name.clone(), (&buffer).into()));
        if stride.is_some() {
            let name = format!("{title}.length");
            let guessed = self.given.exactly(&name).is_none();
            report.add(Binding {
                numbers: vec![count as f64],
                ..Binding::new(&name, BindingKind::Constant, count, guessed)
            });
        }
        report.add(Binding::new(&title, BindingKind::Buffer, format!("{bytes} bytes"), true));
        Ok(())
    }

    /// The length of a block's array of no size. One that is written has room for four entries at
    /// each sample, as a list of fragments needs.
    fn open_length(&mut self, block: &str, stride: usize, is_written: bool) -> Result<usize> {
        const MOST_BYTES: usize = 64 << 20;
        if let Some(text) = self.given.exactly(&format!("{block}.length")) {
            let length = text.parse::<u32>().ok().filter(|&length| length > 0);
            let refusal = || {
                RenderError::Shader(format!(
                    "`{block}.length` is `{text}`, but must be a whole number from 1"
                ))
            };
            return length.map(|length| length as usize).ok_or_else(refusal);
        }
        let samples = measure(self.frame, Quantity::AllSamples)[0] as usize;
        Ok(match (is_written, stride) {
            (true, _) => (4 * samples).max(MOST_SET).min(MOST_BYTES / stride.max(1)).max(1),
            (false, ..=16) => MOST_SET,
            (false, _) => 16,
        })
    }
}

/// The elements of an array in a block that are given a value. Any more are zero.
const MOST_SET: usize = 4096;

fn numeric(variable: &Variable) -> Numeric {
    match variable.kind {
        Type::Numeric(kind) => kind,
        _ => Numeric { scalar: Scalar::Uint, columns: 1, rows: 1 },
    }
}

fn store(data: &mut [u8], member: &Member, start: usize, values: &[f64]) {
    let kind = numeric(&member.variable);
    for (at, &value) in values.iter().enumerate() {
        let (element, column, row) =
            (at / kind.components(), at / kind.rows % kind.columns, at % kind.rows);
        let (vector, within) =
            if member.row_major && kind.columns > 1 { (row, column) } else { (column, row) };
        let bytes = kind.scalar.bytes_of(value);
        let offset = start
            + member.offset
            + element * member.array_stride
            + vector * member.matrix_stride
            + within * bytes.len();
        if let Some(place) = data.get_mut(offset..offset + bytes.len()) {
            place.copy_from_slice(&bytes);
        }
    }
}
