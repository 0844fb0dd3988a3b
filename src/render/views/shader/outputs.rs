//! The user's outputs. They become ordinary variables, so that any of them can be shown, and the
//! lab's own can have locations whatever the user's take.

use serde::Serialize;

use super::stages::Stages;
use crate::glsl::{Unit, as_written};
use crate::gpu::{Format, Input, Numeric, Pass, Scalar, State, Targets, TextureDesc, Type};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{Frame, Replay};

/// All that goes to one location.
#[derive(Clone, Debug)]
pub struct UserOutput {
    /// Several, if the shader gives them a `component` each. The first component comes first.
    pub parts: Vec<OutputPart>,
    /// Of the whole, up to the last component that is written.
    pub kind: Numeric,
    pub location: u32,
    /// Whether it is the second source of blending.
    pub is_second: bool,
}

#[derive(Clone, Debug)]
pub struct OutputPart {
    /// As the translated text has it, with any index.
    pub name: String,
    pub kind: Numeric,
    pub component: usize,
}

impl UserOutput {
    pub fn label(&self) -> String {
        self.parts.iter().map(|part| as_written(&part.name)).collect::<Vec<_>>().join(", ")
    }

    pub fn type_name(&self) -> String {
        Type::Numeric(self.kind).to_string()
    }

    /// GLSL for the arguments of a constructor of four components. `rest` has those not written.
    fn arguments(&self, rest: [&str; 4], spell: impl Fn(&str) -> String) -> String {
        let argument = |at: usize| {
            let holds = |part: &&OutputPart| {
                (part.component..part.component + part.kind.rows).contains(&at)
            };
            match self.parts.iter().find(holds) {
                Some(part) => (part.component == at).then(|| spell(&part.name)),
                None => Some(rest[at].into()),
            }
        };
        (0..4).filter_map(argument).collect::<Vec<_>>().join(", ")
    }

    /// GLSL for its value as a `vec4`, filled out as GL does.
    pub fn as_color(&self) -> String {
        format!("vec4({})", self.arguments(["0", "0", "0", "1"], str::to_owned))
    }

    pub fn as_bits(&self) -> String {
        let exact = if self.kind.scalar == Scalar::Float { "floatBitsToUint" } else { "" };
        format!("uvec4({})", self.arguments(["0"; 4], |name| format!("{exact}({name})")))
    }
}

/// In the order of their locations.
pub fn of(stages: &Stages) -> Vec<UserOutput> {
    let unit = &stages.fragment;
    let declared: Vec<_> = unit.variables("out").chain(unit.variables("inout")).collect();
    let mut active = stages.interface.outputs.clone();
    let names: Vec<_> = declared.iter().flat_map(|declaration| declaration.names()).collect();
    active.sort_by_key(|(variable, _)| names.iter().position(|name| *name == variable.name));
    // With no locations in the text the driver may choose any, and programs go by the order.
    let is_placed = declared.iter().any(|declaration| declaration.has("location"));
    let mut outputs: Vec<UserOutput> = vec![];
    for (variable, [first, index, component]) in active {
        let Type::Numeric(kind) = variable.kind else { continue };
        let first = if is_placed { first } else { outputs.len() as u32 };
        let elements = (first..).zip(variable.element_names()).enumerate();
        for (_, (location, name)) in elements
            .filter(|(at, _)| variable.length.is_none() || is_indexed(unit, &variable.name, *at))
        {
            let part = OutputPart { name, kind, component: component as usize };
            let kind = Numeric { rows: part.component + kind.rows, ..kind };
            outputs.push(UserOutput { parts: vec![part], kind, location, is_second: index == 1 });
        }
    }
    outputs.sort_by_key(|output| (output.location, output.is_second, output.kind.rows));
    outputs.dedup_by(|next, whole| {
        let is_part = (next.location, next.is_second) == (whole.location, whole.is_second);
        if is_part {
            whole.parts.append(&mut next.parts);
            whole.kind = next.kind;
        }
        is_part
    });
    outputs
}

/// Whether code may reach this element of an array, as it does few of `gl_FragData`'s.
pub fn is_indexed(unit: &Unit, array: &str, element: usize) -> bool {
    let functions = unit.declarations.iter().filter(|declaration| declaration.is_function());
    let mut uses =
        functions.flat_map(|function| function.0.windows(4)).filter(|code| code[0].is(array));
    uses.any(|code| {
        !code[3].is("]") || code[2].text.parse().map_or(true, |index: usize| index == element)
    })
}

/// The one at the location that the user chose, or else the first.
pub fn shown(outputs: &[UserOutput], location: Option<u32>) -> Result<Option<usize>> {
    match (location, outputs.iter().position(|output| Some(output.location) == location)) {
        (Some(location), None) if location > 0 || !outputs.is_empty() => {
            let known =
                outputs.iter().map(|output| format!("`{}` at {}", output.label(), output.location));
            let known = if outputs.is_empty() {
                "none".into()
            } else {
                known.collect::<Vec<_>>().join(", ")
            };
            Err(RenderError::Shader(format!(
                "`shader.output` is {location}, but the shader writes no output there. It writes {known}"
            )))
        }
        (_, found) => Ok(found.or((!outputs.is_empty()).then_some(0))),
    }
}

/// What a frame keeps so that its outputs can be read.
pub struct Written(pub Vec<UserOutput>);

/// The location of `oBits` in `user/epilogue.glsl`.
pub const BITS_LOCATION: usize = 4;

/// A number that JSON may have no way to write: NaN and the infinities are strings there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exact(pub f64);

impl Serialize for Exact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if !value.is_finite() => serializer.collect_str(&value),
            value if value.fract() == 0.0 && value.abs() < 1e15 => {
                serializer.serialize_i64(value as i64)
            }
            value => serializer.serialize_f32(value as f32),
        }
    }
}

/// What the shader wrote to one output in one pixel, before any blending.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OutputValues {
    pub name: String,
    pub location: u32,
    #[serde(rename = "type")]
    pub type_name: String,
    /// For each sample that some fragment wrote, the last such fragment's value.
    pub samples: Vec<Option<Vec<Exact>>>,
}

impl OutputValues {
    pub fn spelled(&self, sample: usize) -> String {
        let spell = |&Exact(value): &Exact| {
            if value.fract() == 0.0 && value.abs() < 1e15 {
                value.to_string()
            } else {
                format!("{:?}", value as f32)
            }
        };
        let values = self.samples[sample].as_ref();
        values.map_or("-".into(), |values| values.iter().map(spell).collect::<Vec<_>>().join(" "))
    }
}

/// Draws the pixel again for each output, into a target that keeps every bit. Other views have none.
pub fn outputs_at(frame: &Frame, pixel: [u32; 2]) -> Result<Vec<OutputValues>> {
    let Some(written) = frame.findings.get::<Written>() else { return Ok(vec![]) };
    let (gpu, rect) = (&frame.gpu, frame.rect_of(pixel)?);
    let target =
        |format| gpu.target(TextureDesc::target(format, frame.plan.size, frame.plan.samples));
    let (mask, bits) = (target(Format::for_mask(frame.plan.samples))?, target(Format::Rgba32Ui)?);
    let (color, depth_stencil) = (target(Format::Rgba16F)?, target(Format::Depth24Stencil8)?);
    let targets =
        Targets::new(&[Some(&color), Some(&mask), None, None, Some(&bits)], Some(&depth_stencil));
    let read = |(which, output): (i32, &UserOutput)| {
        for step in frame.steps.iter().filter(|step| !matches!(step.replay, Replay::No)) {
            let state = State { scissor: Some(rect), ..step.pass.state.clone() };
            let pass = Pass { targets: targets.clone(), state, ..step.pass.clone() };
            gpu.run(&pass.flag("STORE_BITS").input("uWhichOutput", which))?;
        }
        let (masks, words) =
            (gpu.read_uint(&mask, rect)?, gpu.read::<[u32; 4]>(Input::from(&bits), rect)?);
        let number = |&word: &u32| match output.kind.scalar {
            Scalar::Float => Exact(f32::from_bits(word).into()),
            Scalar::Int => Exact((word as i32).into()),
            _ => Exact(word.into()),
        };
        let value = |(mask, words): (&u32, &[u32; 4])| {
            (*mask != 0).then(|| words[..output.kind.rows].iter().map(number).collect())
        };
        let samples = masks.values.iter().zip(&words.values).map(value).collect();
        Ok(OutputValues {
            name: output.label(),
            location: output.location,
            type_name: output.type_name(),
            samples,
        })
    };
    (0..).zip(&written.0).map(read).collect()
}
