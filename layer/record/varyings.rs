//! What a stored vertex holds, and which output of the vertex stages gives each part of it.

use super::feedback::{Slot, link_for_feedback};
use super::prepare::{inspect, is_declared_with, mentions};
use super::{Result, fixed};
use crate::frame::Varying;
use crate::gl::program::{self, STAGES, Source, Variable};
use crate::gl::{self, names::*};

pub struct Layout {
    pub varyings: Vec<Varying>,
    /// The position, the varyings, and then what only [`fixed::finish`] needs.
    pub slots: Vec<Slot>,
    /// The size of a stored vertex, without the slots that only [`fixed::finish`] needs.
    pub words: usize,
}

fn variable(name: &str, kind: u32, length: Option<u32>) -> Variable {
    Variable { name: name.into(), kind, length, location: -1 }
}

/// Inputs or outputs. Older Mesa lists each element of `gl_TexCoord` under a name of its own.
fn listed(program: u32, interface: u32) -> Vec<Variable> {
    let mut all = program::variables(program, interface);
    let index = |own: &Variable| {
        own.name.strip_prefix("gl_")?.split_once("_TexCoord")?.1.parse::<u32>().ok()
    };
    let last = all.iter().filter_map(index).max();
    all.extend(last.map(|last| variable("gl_TexCoord", GL_FLOAT_VEC4, Some(last + 1))));
    for own in &mut all {
        own.name = own.name.replace("gl_PerVertex.", "").replace("gl_PerFragment.", "");
    }
    all
}

/// The inputs of a fragment stage that was linked alone. Built-in ones get the vertex stage's names.
pub fn inputs(alone: u32) -> Vec<Variable> {
    let named =
        listed(alone, GL_PROGRAM_INPUT).into_iter().filter_map(|input| match &*input.name {
            "gl_Color" => Some(variable("gl_FrontColor", input.kind, None)),
            "gl_SecondaryColor" => Some(variable("gl_FrontSecondaryColor", input.kind, None)),
            "gl_TexCoord" | "gl_FogFragCoord" => Some(input),
            name => (!name.starts_with("gl_")).then_some(input),
        });
    named.collect()
}

/// The outputs of the last vertex stage.
struct Outputs<'a> {
    stages: &'a [&'a Source],
    last: Vec<&'a Source>,
    /// None if the driver will not link that stage alone. Its text then tells.
    listed: Option<Vec<Variable>>,
}

impl Outputs<'_> {
    fn find(&self, wanted: &Variable) -> Option<Variable> {
        let name = &*wanted.name;
        let Some(listed) = &self.listed else {
            return (!name.starts_with("gl_") || mentions(&self.last, name))
                .then(|| wanted.clone());
        };
        // A block's member is listed as `Block.member` only by a stage that names its instance.
        let is_member =
            |long: &str, short| long.split_once('.').is_some_and(|(_, own)| own == short);
        let alike =
            || listed.iter().find(|own| is_member(&own.name, name) || is_member(name, &own.name));
        listed.iter().find(|own| own.name == name).or_else(alike).cloned()
    }

    fn built_in(&self, name: &str, kind: u32) -> Option<Variable> {
        self.find(&variable(name, kind, None))
    }

    fn at_location(&self, wanted: &Variable) -> Option<Variable> {
        let there = self
            .listed
            .iter()
            .flatten()
            .filter(|own| (own.location, own.kind) == (wanted.location, wanted.kind));
        there.max_by_key(|own| own.name == wanted.name).cloned()
    }

    /// Mesa does not list clip and cull distances, so this tries how many can be fed back.
    fn distances(&self, name: &str) -> Option<Variable> {
        let can_feed = |index: &u32| {
            link_for_feedback(self.stages, &[&format!("{name}[{index}]")], &[])
                .map(gl::glDeleteProgram)
                .is_ok()
        };
        let count =
            (0..8).take_while(|index| mentions(&self.last, name) && can_feed(index)).count();
        (count > 0).then(|| variable(name, GL_FLOAT, Some(count as u32)))
    }
}

impl Layout {
    /// `inputs` are those of `fragment`.
    pub fn new(
        vertex: &[&Source],
        fragment: &[&Source],
        inputs: Vec<Variable>,
        needs: fixed::Needs,
    ) -> Result<Self> {
        let last_stage =
            STAGES.into_iter().rfind(|&stage| vertex.iter().any(|own| own.stage == stage));
        let last: Vec<_> =
            vertex.iter().copied().filter(|own| Some(own.stage) == last_stage).collect();
        let listed = inspect(&last, |alone| listed(alone, GL_PROGRAM_OUTPUT)).ok();
        let outputs = Outputs { stages: vertex, last, listed };
        if ["gl_Layer", "gl_ViewportIndex"]
            .iter()
            .any(|name| outputs.built_in(name, GL_INT).is_some())
        {
            return Err("a shader chooses its layer or its viewport".into());
        }

        // Each with its source. Stages are matched by location where they give one.
        let own = |output: Variable| (output.clone(), Some(output));
        let mut stored = vec![own(variable("gl_Position", GL_FLOAT_VEC4, None))];
        stored.extend(inputs.into_iter().map(|input| {
            let has_location = is_declared_with(fragment, &input.name, &["in", "location"]);
            let source = outputs.at_location(&input).filter(|_| has_location);
            (input.clone(), source.or_else(|| outputs.find(&input)))
        }));
        stored.extend(outputs.built_in("gl_PointSize", GL_FLOAT).map(own));
        if last_stage == Some(GL_GEOMETRY_SHADER) && mentions(fragment, "gl_PrimitiveID") {
            stored.extend(outputs.built_in("gl_PrimitiveID", GL_INT).map(own));
        }
        stored.extend(outputs.distances("gl_CullDistance").map(own));
        let helpers =
            needs.helpers().into_iter().filter_map(|name| outputs.built_in(name, GL_FLOAT_VEC4));
        let helpers: Vec<_> = helpers.map(own).collect();
        stored.extend(match helpers.iter().any(|(helper, _)| helper.name == "gl_ClipVertex") {
            true => Some((variable("gl_ClipDistance", GL_FLOAT, Some(8)), None)),
            false => outputs.distances("gl_ClipDistance").map(own),
        });

        let mut slots = vec![];
        let words = add_slots(&mut slots, &stored);
        add_slots(&mut slots, &helpers);
        let varying = |(Variable { name, kind, length, .. }, _)| Varying { name, kind, length };
        Ok(Self { varyings: stored.into_iter().skip(1).map(varying).collect(), slots, words })
    }
}

/// Appends a slot for each element of `variables`. Returns the size of all the slots, in words.
fn add_slots(slots: &mut Vec<Slot>, variables: &[(Variable, Option<Variable>)]) -> usize {
    let mut offset = slots.last().map_or(0, |last| last.offset + last.words);
    for (variable, source) in variables {
        let words = program::shape(variable.kind).words() as usize;
        let mut sources = source.iter().flat_map(Variable::elements);
        for name in variable.elements() {
            slots.push(Slot { name, source: sources.next(), offset, words });
            offset += words;
        }
    }
    offset
}
