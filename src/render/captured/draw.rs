//! One captured draw as a pass, and the captured frame as a [`Subject`].

use std::ops::Range;
use std::rc::Rc;

use glam::{Mat4, UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::layout::word;
use super::loaded::Loaded;
use super::program::Program;
use crate::capture::frame::Draw;
use crate::capture::state::PolygonMode;
use crate::gpu::{
    Clear, Input, Pass, Primitive, Rasterizer, Rect, Shader, Source, State, Targets, VertexArray,
    Work,
};
use crate::render::error::Result;
use crate::render::frame::{CornerValues, Drawing, Frame, Origin, Subject, side_planes};

/// The size, way up and offset at which a pass is replayed, and the size at which it was captured.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub captured_size: [u32; 2],
    pub size: [u32; 2],
    pub upside_down: bool,
    /// In pixels of `size`.
    pub shift: Vec2,
}

impl Canvas {
    pub fn scale(&self) -> Vec2 {
        UVec2::from(self.size).as_vec2() / UVec2::from(self.captured_size).as_vec2()
    }

    pub fn scissor(&self, own: Option<Rect>) -> Option<Rect> {
        let Rect { x, y, width, height } = own?.within(Rect::whole(self.captured_size));
        let [low, high] = [[x, y], [x + width, y + height]]
            .map(|corner| (UVec2::from(corner).as_vec2() * self.scale()).round().as_uvec2());
        Some(Rect { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y })
    }

    fn viewport(&self, own: &Rasterizer) -> Vec4 {
        let whole = Vec4::new(0.0, 0.0, self.captured_size[0] as f32, self.captured_size[1] as f32);
        own.viewport.map_or(whole, Vec4::from) * self.scale().xyxy()
    }

    /// From a draw's clip space to that of the whole frame.
    fn in_frame(&self, own: &Rasterizer, point: Vec4) -> Vec4 {
        let (viewport, up) = (self.viewport(own), if own.upper_left { -1.0 } else { 1.0 });
        let within = (Vec2::new(point.x, up * point.y) + point.w) / 2.0;
        let pixels = within * viewport.zw() + (viewport.xy() + self.shift) * point.w;
        let depth = if own.zero_to_one { 2.0 * point.z - point.w } else { point.z };
        (2.0 * pixels / UVec2::from(self.size).as_vec2() - point.w).extend(depth).extend(point.w)
    }
}

/// A draw with all that it reads, and any changes made.
pub struct Prepared {
    pub loaded: Rc<Loaded>,
    pub index: u32,
    pub program: Rc<Program>,
    /// In the captured pass's pixels.
    pub state: State,
    pub inputs: Vec<(&'static str, Input)>,
    /// Clears that reset the buffers that the draw writes to their captured contents.
    pub restores: Vec<Clear>,
    pub vertices: Option<VertexArray>,
}

impl Prepared {
    fn own(&self) -> &Draw {
        self.loaded.draw(self.index)
    }

    /// `shader` is one of its program's.
    pub fn pass(&self, shader: &Shader, canvas: &Canvas, targets: Targets) -> Pass {
        let (own, mut state) = (self.own(), self.state.clone());
        let viewport = canvas.viewport(&state.rasterizer);
        state.rasterizer.viewport = Some(viewport.into());
        state.scissor = canvas.scissor(state.scissor);
        let up = Vec2::new(1.0, if state.rasterizer.upper_left { -1.0 } else { 1.0 });

        let [from_top, whole_centres] = self.program.stage.coordinates;
        let (mut scale, mut offset) =
            (canvas.scale().recip(), Vec2::splat(if whole_centres { -0.5 } else { 0.0 }));
        if from_top != canvas.upside_down {
            (scale.y, offset.y) = (-scale.y, offset.y + canvas.captured_size[1] as f32);
        }
        let shader = shader.clone().flag_if("LAB_UPSIDE_DOWN", canvas.upside_down);
        let targets = Targets { upside_down: canvas.upside_down, ..targets };
        let pass = Pass::new(format!("draw {}", self.index), shader, targets, Work::Nothing);
        let pass =
            Pass { inputs: self.inputs.clone(), clears: self.restores.clone(), state, ..pass }
                .input("lab_window", scale.extend(offset.x).extend(offset.y))
                .input("lab_shift", 2.0 * up * canvas.shift / viewport.zw().max(Vec2::ONE))
                .input("lab_corners", own.primitive.corners() as i32)
                .input("lab_alpha_reference", own.alpha_test.map_or(0.0, |test| test.reference));
        self.cut_to(pass, 0..own.primitives)
    }

    /// `primitives` count from the draw's first.
    fn cut_to(&self, pass: Pass, primitives: Range<u32>) -> Pass {
        let (own, corners) = (self.own(), self.own().primitive.corners());
        let first = self.loaded.flow().first_primitive(self.index).wrapping_add(primitives.start);
        let per_instance = Some(own.primitives_per_instance as i32).filter(|&count| count > 0);
        let ids = [
            first as i32,
            own.shader.unwrap_or(0) as i32,
            self.index as i32,
            per_instance.unwrap_or(i32::MAX),
        ];
        let range = primitives.start * corners..primitives.end * corners;
        let work =
            Work::Arrays { primitive: own.primitive, vertices: self.vertices.clone(), range };
        Pass { work, ..pass }.input("lab_ids", Input::Int4(ids))
    }
}

fn position(blob: &[u8], stride: usize, vertex: usize) -> Vec4 {
    Vec4::from(bytemuck::pod_read_unaligned::<[f32; 4]>(&blob[4 * stride * vertex..][..16]))
}

/// A captured draw as a [`Drawing`], so that the inspector can draw parts of it again.
pub struct Recorded {
    pub draw: Rc<Prepared>,
    pub canvas: Canvas,
}

impl Recorded {
    /// From its first to its last primitive that may touch `rect`.
    fn primitives_near(&self, rect: Rect) -> Result<Option<Range<u32>>> {
        let Prepared { loaded, index, state, .. } = &*self.draw;
        let (own, rasterizer) = (self.draw.own(), &state.rasterizer);
        let Ok((layout, blob)) = loaded.vertices(own) else { return Ok(None) };
        let reach = match (own.primitive, rasterizer.point_size) {
            (Primitive::Points, None) => return Ok(Some(0..own.primitives)),
            // Only snapping can carry a filled triangle past its corners.
            (Primitive::Triangles, _) if rasterizer.polygon_mode == PolygonMode::Fill => 0.125,
            (_, size) => 2.0 + f64::from(rasterizer.line_width.max(size.unwrap_or(1.0))),
        };
        // From a point of the draw's clip space to its distances from the four sides.
        let sides = Mat4::from_cols_array_2d(
            &side_planes(self.canvas.size, rect, reach).map(|plane| plane.as_vec4().into()),
        );
        let [x, y, z, w] = Vec4::AXES.map(|axis| self.canvas.in_frame(rasterizer, axis));
        let distances = sides.transpose() * Mat4::from_cols(x, y, z, w);
        let beyond = |point: Vec4| (distances * point).cmplt(Vec4::ZERO).bitmask();
        let (corners, place) =
            (own.primitive.corners() as usize, |at| position(blob, layout.stride, at));
        let bounds = loaded.kept.bounds.get(*index, || {
            let grow = |[low, high]: [Vec2; 2], point: Vec4| {
                (point.w > 0.0)
                    .then(|| [low.min(point.xy() / point.w), high.max(point.xy() / point.w)])
            };
            let mut points = (0..own.primitives as usize * corners).map(place);
            Ok(points.try_fold([Vec2::INFINITY, Vec2::NEG_INFINITY], grow))
        })?;
        let sides = bounds.map(|ends| ends.map(|end| beyond(end.extend(0.0).extend(1.0))));
        if sides.is_some_and(|[low, high]| low & high != 0) {
            return Ok(None);
        }
        let is_near = |&at: &u32| {
            let first = at as usize * corners;
            (first..first + corners).fold(0xF, |sides, corner| sides & beyond(place(corner))) == 0
        };
        let mut near = (0..own.primitives).filter(is_near);
        Ok(near.next().map(|first| first..near.next_back().unwrap_or(first) + 1))
    }

    fn place_of(&self, primitive: u32) -> u32 {
        primitive.wrapping_sub(self.draw.loaded.flow().first_primitive(self.draw.index))
    }
}

impl Drawing for Recorded {
    fn near(&self, _: &Frame, pass: &Pass, rect: Rect) -> Result<Option<Pass>> {
        Ok(self.primitives_near(rect)?.map(|near| self.draw.cut_to(pass.clone(), near)))
    }

    fn alone(&self, _: &Frame, pass: &Pass, primitive: u32) -> Result<Pass> {
        let place = self.place_of(primitive);
        Ok(self.draw.cut_to(pass.clone(), place..place + 1))
    }

    fn shader_with(&self, fragment: Source) -> Shader {
        Shader::new(self.draw.program.recording.stages[0].1.clone(), fragment)
    }

    fn inputs(&self, primitive: u32) -> Vec<CornerValues> {
        let (own, corners) = (self.draw.own(), self.draw.own().primitive.corners() as usize);
        let Ok((layout, blob)) = self.draw.loaded.vertices(own) else { return vec![] };
        let first = self.place_of(primitive) as usize * corners;
        let values = |(field, _): (&super::layout::Field, _)| {
            let at_corner = |corner: usize| {
                let start = (first + corner) * layout.stride + field.offset;
                (start..start + field.words()).map(|at| word(blob, at)).collect()
            };
            let name = field.name.replace("gl_Front", "gl_");
            CornerValues {
                name,
                scalar: field.kind.scalar,
                corners: (0..corners).map(at_corner).collect(),
            }
        };
        self.draw.program.stage.shown_fields(layout).map(values).collect()
    }
}

/// A captured frame, with one of its passes on a canvas.
pub struct PlacedCapture {
    pub loaded: Rc<Loaded>,
    pub canvas: Canvas,
    pub pass: usize,
}

impl Subject for PlacedCapture {
    fn primitives(&self) -> u64 {
        self.loaded.frame().passes[self.pass].draws().map(|draw| u64::from(draw.primitives)).sum()
    }

    fn corners(&self, primitive: u32) -> Option<[Vec4; 3]> {
        let (index, place) = self.loaded.flow().locate(primitive)?;
        let (own, frame) = (self.loaded.draw(index), self.loaded.frame());
        let (layout, blob) = self.loaded.vertices(own).ok()?;
        let (count, rasterizer) =
            (own.primitive.corners() as usize, &frame.states[own.state as usize].rasterizer);
        let corner =
            |at: usize| position(blob, layout.stride, place as usize * count + at.min(count - 1));
        Some([0, 1, 2].map(|at| self.canvas.in_frame(rasterizer, corner(at))))
    }

    fn has(&self, primitive: u32) -> bool {
        self.loaded.flow().locate(primitive).is_some()
    }

    fn origin(&self, primitive: u32) -> Origin {
        let Some((index, _)) = self.loaded.flow().locate(primitive) else {
            return Origin::default();
        };
        let own = self.loaded.draw(index);
        Origin {
            object: index,
            object_name: self.loaded.scene.objects[index as usize].clone(),
            material: own.shader.unwrap_or(0),
            material_name: self.loaded.frame().shader_name(own),
            draw: Some(index),
        }
    }
}
