//! Records a draw.

use super::inputs::Partly;
use super::passes::Access;
use super::prepare::Stages;
use super::targets::Targets;
use super::{Recorder, Result, feedback, fixed, state};
use crate::context::Api;
use crate::frame::{AlphaTest, Carried, Draw, Step};
use crate::gl::program::{self, Source};
use crate::gl::{self, names::*};
use crate::hooks::queries;
use crate::state::{Primitive, State};

pub struct Call<'a> {
    pub name: &'static str,
    pub mode: u32,
    /// None if it is several draws in one.
    pub instances: Option<u32>,
    /// Makes the call, and may be used many times.
    pub run: &'a dyn Fn(),
}

pub fn primitive_of(mode: u32) -> Primitive {
    match mode {
        GL_POINTS => Primitive::Points,
        GL_LINES..=GL_LINE_STRIP | GL_LINES_ADJACENCY | GL_LINE_STRIP_ADJACENCY | GL_ISOLINES => {
            Primitive::Lines
        }
        _ => Primitive::Triangles,
    }
}

/// What leaves the last vertex stage.
fn last_primitive(stages: &Stages, mode: u32) -> Primitive {
    primitive_of(
        match (stages.program(GL_GEOMETRY_SHADER), stages.program(GL_TESS_EVALUATION_SHADER)) {
            (Some(program), _) => program::parameter(program, GL_GEOMETRY_OUTPUT_TYPE),
            (_, Some(program)) if program::parameter(program, GL_TESS_GEN_POINT_MODE) != 0 => {
                GL_POINTS
            }
            (_, Some(program)) => program::parameter(program, GL_TESS_GEN_MODE),
            _ => mode,
        },
    )
}

impl Recorder {
    pub fn draw(&mut self, call: &Call) -> Result {
        self.add_draw(call.name, |recorder, draw, state| recorder.carry(call, draw, state))
    }

    /// A call that draws, and that has no primitives to carry.
    pub fn opaque(&mut self, call: &str) -> Result {
        self.add_draw(call, |_, _, _| Ok(Err(format!("{call} is not carried"))))
    }

    /// Adds a draw, of which `carry` records as much as it can. Its inner error says why some is left out.
    pub(super) fn add_draw(
        &mut self,
        call: &str,
        carry: impl FnOnce(&mut Self, &mut Draw, &mut State) -> Partly<()>,
    ) -> Result {
        let targets =
            self.targets().filter(|targets| !targets.colors.is_empty() || targets.aspects != 0);
        let Some(targets) =
            targets.filter(|_| !gl::enabled(GL_RASTERIZER_DISCARD) && !queries::is_dropped())
        else {
            self.note(
                "Draws that could write no pixel are left out: under GL_RASTERIZER_DISCARD, under \
                 a failed condition, or with no complete framebuffer.",
            );
            return self.forget_writable_images();
        };
        let group = Some(queries::open_groups()).filter(|group| !group.is_empty());
        let mut state = state::current(self.api, &targets);
        let mut draw = Draw {
            call: call.into(),
            name: group
                .unwrap_or_else(|| gl::label(GL_VERTEX_ARRAY, gl::int(GL_VERTEX_ARRAY_BINDING))),
            carried: Carried::Nothing,
            reason: String::new(),
            shader: None,
            state: 0,
            alpha_test: gl::enabled(GL_ALPHA_TEST).then(|| AlphaTest {
                compare: state::choice(gl::int(GL_ALPHA_TEST_FUNC)),
                reference: gl::float(GL_ALPHA_TEST_REF),
            }),
            primitive: Primitive::Triangles,
            primitives: 0,
            primitives_per_instance: 0,
            vertices: self.spool.add(&[])?,
            inputs: vec![],
        };
        draw.reason = carry(self, &mut draw, &mut state)?.err().unwrap_or_default();
        if draw.carried == Carried::Nothing {
            self.forget_writable_images()?;
        }
        draw.state = self.intern(state.clone(), |frame| &mut frame.states);
        self.draws += 1;
        self.push(targets, draw, &state)
    }

    fn push(&mut self, targets: Targets, draw: Draw, state: &State) -> Result {
        self.step(targets, Step::Draw(draw), |buffer, _| match buffer {
            Some(index) => Access {
                needs: GL_COLOR_BUFFER_BIT,
                replaces: 0,
                writes: state.targets[index].mask != [false; 4],
            },
            None => Access {
                needs: state.depth.map_or(0, |_| GL_DEPTH_BUFFER_BIT)
                    | state.stencil.map_or(0, |_| GL_STENCIL_BUFFER_BIT),
                replaces: 0,
                writes: state.depth.is_some_and(|test| test.write) || state.stencil.is_some(),
            },
        })
    }

    fn carry(&mut self, call: &Call, draw: &mut Draw, state: &mut State) -> Partly<()> {
        macro_rules! or_reason {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(reason) => return Ok(Err(reason)),
                }
            };
        }
        let stages = or_reason!(Stages::current(self.group));
        let is_fixed = |stage| self.api == Api::Compatibility && stages.program(stage).is_none();
        let (fixed_vertex, fixed_fragment) =
            (is_fixed(GL_VERTEX_SHADER), is_fixed(GL_FRAGMENT_SHADER));
        if fixed_vertex && gl::enabled(GL_VERTEX_PROGRAM_ARB) {
            return Ok(Err("its vertex program is assembly".into()));
        }
        draw.primitive = last_primitive(&stages, call.mode);
        let (mut generated, mut fixed_inputs) = (vec![], None);
        if fixed_vertex {
            let text = fixed::vertex_shader(draw.primitive);
            generated.push(Source { stage: GL_VERTEX_SHADER, text });
        }
        if fixed_fragment {
            let (text, inputs) = self.fixed_fragment(draw.primitive, fixed_vertex)?;
            generated.push(Source { stage: GL_FRAGMENT_SHADER, text });
            fixed_inputs = Some(inputs);
        }
        let needs = fixed::Needs::current(self.api, fixed_vertex, draw.primitive);
        let prepared = or_reason!(self.prepared(&stages, generated, needs));

        let stride = prepared.slots.iter().map(|slot| slot.words).sum();
        let mut vertices =
            or_reason!(feedback::corners(&prepared.takes, stride, draw.primitive, call.run));
        if self.api == Api::Compatibility {
            fixed::split_quads_as_drawn(&mut vertices, stride, call);
            vertices = fixed::finish(vertices, &prepared, draw.primitive, &state.rasterizer);
        }
        if fixed_fragment && draw.primitive == Primitive::Lines && gl::enabled(GL_LINE_STIPPLE) {
            vertices = fixed::dashes(&vertices, prepared.words, call.mode != GL_LINES);
        }
        draw.primitives = (vertices.len() / (4 * prepared.words)) as u32 / draw.primitive.corners();
        draw.vertices = self.spool.add(&vertices)?;
        draw.primitives_per_instance =
            call.instances.filter(|&n| n > 1).map_or(0, |n| draw.primitives / n);
        (draw.shader, draw.carried) = (Some(prepared.shader), Carried::Geometry);

        let has = |name: &str| prepared.slots.iter().any(|slot| slot.name == name);
        let raster = &mut state.rasterizer;
        raster.clip_distances &=
            (0..8).map(|i| u8::from(has(&format!("gl_ClipDistance[{i}]"))) << i).sum::<u8>();
        raster.point_size = match has("gl_PointSize") {
            true => raster.point_size.filter(|_| !fixed_vertex),
            false => Some(state::point_size()),
        };

        let inputs = match (fixed_inputs, &prepared.fragment) {
            (_, Err(reason)) => Err(reason.clone()),
            (Some(inputs), _) => Ok(inputs),
            (None, Ok(interface)) => self.inputs(interface)?,
        };
        if prepared.writes_images {
            self.forget_writable_images()?;
        }
        or_reason!(
            state::not_carried(draw.primitive, call.mode, fixed_fragment)
                .map_or(Ok(()), |why| Err(why.into()))
        );
        (draw.inputs, draw.carried) = (or_reason!(inputs), Carried::Whole);
        Ok(Ok(()))
    }
}
