//! Setting the whole fixed-function state of a pass, and spelling it as GL calls.

use std::fmt;

use glow::HasContext;

use super::context::Gl;
use crate::capture::state::{
    Blend, DepthTest, Equation, Faces, Factor, GlEnum, Multisample, PolygonMode, Rasterizer, Rect,
    SampleCoverage, State, StencilTest, TargetState,
};
use crate::settings::{Compare, StencilOp};

/// The colour targets that every OpenGL 4.5 driver has.
const MOST_TARGETS: u32 = 8;

impl DepthTest {
    pub const LESS: Self = Self { compare: Compare::Less, write: true };

    pub const fn read_only(compare: Compare) -> Self {
        Self { compare, write: false }
    }
}

impl StencilTest {
    pub const fn read_only(compare: Compare, reference: u8) -> Self {
        let keep = StencilOp::Keep;
        Self {
            compare,
            reference,
            read_mask: 0xFF,
            write_mask: 0,
            on_fail: keep,
            on_depth_fail: keep,
            on_pass: keep,
        }
    }

    /// Adds 1 to the stencil wherever the test against a reference of 0 passes. With `Equal`, only
    /// a sample's first fragment passes.
    pub const fn counting(compare: Compare) -> Self {
        Self { write_mask: 0xFF, on_pass: StencilOp::Increment, ..Self::read_only(compare, 0) }
    }

    /// Always passes, and stores the reference.
    pub const fn replace(reference: u8) -> Self {
        Self {
            write_mask: 0xFF,
            on_pass: StencilOp::Replace,
            ..Self::read_only(Compare::Always, reference)
        }
    }

    fn apply(self, gl: &Gl, face: u32) {
        let [fail, depth_fail, pass] = self.operations().map(GlEnum::gl);
        let (reference, read_mask) = (self.reference.into(), self.read_mask.into());
        // SAFETY: the context is current.
        unsafe {
            gl.stencil_func_separate(face, self.compare.gl(), reference, read_mask);
            gl.stencil_op_separate(face, fail, depth_fail, pass);
            gl.stencil_mask_separate(face, self.write_mask.into());
        }
    }

    fn operations(self) -> [StencilOp; 3] {
        [self.on_fail, self.on_depth_fail, self.on_pass]
    }
}

impl Blend {
    const REST: Factor = Factor::OneMinusSrcAlpha;
    /// Premultiplied alpha.
    pub const OVER: Self = Self::sum([Factor::One, Self::REST, Factor::One, Self::REST]);
    /// Adds the colours, and multiplies alpha by one minus the new alpha.
    pub const ADD_AND_DIM: Self = Self::sum([Factor::One, Factor::One, Factor::Zero, Self::REST]);
    /// Alpha that is not premultiplied.
    pub const ALPHA: Self = Self::sum([Factor::SrcAlpha, Self::REST, Factor::One, Self::REST]);
    pub const ADD: Self = Self::sum([Factor::One; 4]);

    const fn sum(factors: [Factor; 4]) -> Self {
        Self { factors, equations: [Equation::Add; 2] }
    }

    /// Whether the colour that was there has a part in the result.
    pub fn keeps_earlier(self) -> bool {
        use Factor::{DstAlpha, DstColor, OneMinusDstAlpha, OneMinusDstColor, Zero};
        let [source, destination, ..] = self.factors;
        destination != Zero
            || matches!(source, DstAlpha | DstColor | OneMinusDstAlpha | OneMinusDstColor)
            || matches!(self.equations[0], Equation::Min | Equation::Max)
    }
}

/// Which way a batch's front faces wind, and whether its back faces are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cull {
    pub back_faces: bool,
    pub clockwise: bool,
}

fn switch(gl: &Gl, capability: u32, on: bool) {
    // SAFETY: the context is current.
    unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } }
}

pub fn apply_depth(gl: &Gl, depth: Option<DepthTest>) {
    switch(gl, glow::DEPTH_TEST, depth.is_some());
    let DepthTest { compare, write } = depth.unwrap_or(DepthTest::LESS);
    // SAFETY: the context is current.
    unsafe {
        gl.depth_func(compare.gl());
        gl.depth_mask(write);
    }
}

pub fn apply_offset(gl: &Gl, offset: Option<[f32; 2]>) {
    for mode in [glow::POLYGON_OFFSET_FILL, glow::POLYGON_OFFSET_LINE, glow::POLYGON_OFFSET_POINT] {
        switch(gl, mode, offset.is_some());
    }
    let [factor, units] = offset.unwrap_or_default();
    // SAFETY: the context is current.
    unsafe { gl.polygon_offset(factor, units) }
}

impl Cull {
    pub(super) fn apply(self, gl: &Gl) {
        switch(gl, glow::CULL_FACE, self.back_faces);
        // SAFETY: the context is current.
        unsafe { gl.front_face(if self.clockwise { glow::CW } else { glow::CCW }) }
    }
}

impl Faces {
    pub(super) fn apply(self, gl: &Gl) {
        switch(gl, glow::CULL_FACE, self != Self::Neither);
        // SAFETY: the context is current.
        unsafe { gl.cull_face(if self == Self::Neither { glow::BACK } else { self.gl() }) }
    }
}

impl Rasterizer {
    fn apply(&self, gl: &Gl) {
        Cull { back_faces: false, clockwise: self.clockwise }.apply(gl);
        for (capability, on) in [
            (glow::DEPTH_CLAMP, self.depth_clamp),
            (glow::LINE_SMOOTH, self.smooth_lines),
            (glow::PROGRAM_POINT_SIZE, self.point_size.is_none()),
        ] {
            switch(gl, capability, on);
        }
        for plane in 0..8 {
            switch(gl, glow::CLIP_DISTANCE0 + plane, self.clip_distances >> plane & 1 != 0);
        }
        let origin = |upper| if upper { glow::UPPER_LEFT } else { glow::LOWER_LEFT };
        let depths = if self.zero_to_one { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE };
        let [near, far] = self.depth_range;
        apply_offset(gl, self.polygon_offset);
        let extra = &gl.extra;
        // SAFETY: the context is current, and no call passes a pointer.
        unsafe {
            (extra.clip_control)(origin(self.upper_left), depths);
            gl.depth_range_f32(near, far);
            gl.polygon_mode(glow::FRONT_AND_BACK, self.polygon_mode.gl());
            (extra.provoking_vertex)(match self.first_vertex_provokes {
                true => glow::FIRST_VERTEX_CONVENTION,
                false => glow::LAST_VERTEX_CONVENTION,
            });
            gl.line_width(self.line_width);
            (extra.point_size)(self.point_size.unwrap_or(1.0));
            let sprites = origin(!self.points_from_lower_left) as i32;
            (extra.point_parameter)(glow::POINT_SPRITE_COORD_ORIGIN, sprites);
        }
    }
}

impl Multisample {
    fn apply(self, gl: &Gl) {
        for (capability, on) in [
            (glow::MULTISAMPLE, !self.off),
            (glow::SAMPLE_MASK, self.mask.is_some()),
            (glow::SAMPLE_COVERAGE, self.coverage.is_some()),
            (glow::SAMPLE_SHADING, self.shading.is_some()),
            (glow::SAMPLE_ALPHA_TO_COVERAGE, self.alpha_to_coverage),
            (glow::SAMPLE_ALPHA_TO_ONE, self.alpha_to_one),
        ] {
            switch(gl, capability, on);
        }
        let coverage = self.coverage.unwrap_or(SampleCoverage { value: 1.0, inverted: false });
        // SAFETY: the context is current, and no call passes a pointer.
        unsafe {
            gl.sample_coverage(coverage.value, coverage.inverted);
            (gl.extra.sample_mask)(0, self.mask.unwrap_or(u32::MAX));
            (gl.extra.min_sample_shading)(self.shading.unwrap_or(0.0));
        }
    }
}

impl State {
    pub fn with_depth(depth: DepthTest) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn with_stencil(stencil: StencilTest) -> Self {
        Self { stencil: Some(stencil), ..Self::default() }
    }

    /// How the colour target at a location is written.
    pub fn target(&self, location: usize) -> TargetState {
        let usual = TargetState { blend: self.blend, mask: [true; 4] };
        self.targets.get(location).copied().unwrap_or(usual)
    }

    /// The same primitives in the same places, with no test, mask or blending.
    pub fn untested(&self) -> Self {
        let multisample = Multisample { off: self.multisample.off, ..Multisample::default() };
        let Self { cull, rasterizer, seamless_cubes, .. } = *self;
        Self { cull, rasterizer, multisample, seamless_cubes, ..Self::default() }
    }

    /// The same tests, but depth and stencil stay as they are.
    pub fn read_only(mut self) -> Self {
        self.depth = self.depth.map(|test| DepthTest::read_only(test.compare));
        self.stencil.iter_mut().chain(&mut self.back_stencil).for_each(|test| test.write_mask = 0);
        self
    }

    /// What draws the same picture into targets of this height whose first row is the top one.
    pub(super) fn upside_down(&self, height: u32) -> Self {
        let own = self.rasterizer;
        let rasterizer = Rasterizer {
            viewport: own.viewport.map(|[x, y, w, h]| [x, height as f32 - y - h, w, h]),
            upper_left: !own.upper_left,
            points_from_lower_left: !own.points_from_lower_left,
            ..own
        };
        let whole = Rect::whole([u32::MAX >> 1, height]);
        let scissor = self.scissor.map(|rect| rect.within(whole).flipped(height));
        Self { rasterizer, scissor, ..self.clone() }
    }

    /// Sets everything, so that nothing is left over from the pass before. With a test off, its
    /// write mask is open, as a clear needs it. Without a viewport, it leaves that of the targets.
    pub(super) fn apply(&self, gl: &Gl) {
        if let Some([x, y, width, height]) = self.rasterizer.viewport {
            // SAFETY: the context is current.
            unsafe { (gl.extra.viewport)(0, x, y, width, height) };
        }
        // Most of a captured frame's draws have the state of the one before.
        if gl.applied.borrow().as_ref() == Some(self) {
            return;
        }
        gl.applied.replace(Some(self.clone()));
        apply_depth(gl, self.depth);
        self.rasterizer.apply(gl);
        self.multisample.apply(gl);
        self.cull.unwrap_or(Faces::Neither).apply(gl);
        for (capability, on) in [
            (glow::STENCIL_TEST, self.stencil.is_some()),
            (glow::BLEND, self.blend.is_some()),
            (glow::COLOR_LOGIC_OP, self.logic_op.is_some()),
            (glow::SCISSOR_TEST, self.scissor.is_some()),
            (glow::FRAMEBUFFER_SRGB, !self.unencoded),
            (glow::DITHER, self.dither),
            (glow::TEXTURE_CUBE_MAP_SEAMLESS, self.seamless_cubes),
        ] {
            switch(gl, capability, on);
        }
        self.stencil.unwrap_or(StencilTest::replace(0)).apply(gl, glow::FRONT_AND_BACK);
        self.stencil.and(self.back_stencil).inspect(|test| test.apply(gl, glow::BACK));
        let [red, green, blue, alpha] = self.blend_color;
        // SAFETY: the context is current, and no call passes a pointer.
        unsafe {
            gl.color_mask(true, true, true, true);
            gl.blend_color(red, green, blue, alpha);
            if let Some(Blend { factors, equations }) = self.blend {
                let [a, b, c, d] = factors.map(GlEnum::gl);
                gl.blend_equation_separate(equations[0].gl(), equations[1].gl());
                gl.blend_func_separate(a, b, c, d);
            }
            for (at, TargetState { blend, mask }) in (0..MOST_TARGETS).zip(&self.targets) {
                gl.color_mask_draw_buffer(at, mask[0], mask[1], mask[2], mask[3]);
                let Some(Blend { factors, equations }) = blend else {
                    gl.disable_draw_buffer(glow::BLEND, at);
                    continue;
                };
                let [a, b, c, d] = factors.map(GlEnum::gl);
                gl.enable_draw_buffer(glow::BLEND, at);
                gl.blend_equation_separate_draw_buffer(at, equations[0].gl(), equations[1].gl());
                gl.blend_func_separate_draw_buffer(at, a, b, c, d);
            }
            if let Some(operation) = self.logic_op {
                (gl.extra.logic_op)(operation.gl());
            }
            if let Some(r) = self.scissor {
                gl.scissor(r.x as i32, r.y as i32, r.width as i32, r.height as i32);
            }
        }
    }
}

impl fmt::Display for DepthTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "glDepthFunc({}); glDepthMask({});", self.compare.gl_name(), truth(self.write))
    }
}

impl fmt::Display for Blend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let factors = self.factors.map(GlEnum::gl_name).join(", ");
        write!(f, "glEnable(GL_BLEND); glBlendFuncSeparate({factors});")?;
        match self.equations {
            [Equation::Add, Equation::Add] => Ok(()),
            own => write!(f, " glBlendEquationSeparate({});", own.map(GlEnum::gl_name).join(", ")),
        }
    }
}

fn truth(value: bool) -> &'static str {
    if value { "GL_TRUE" } else { "GL_FALSE" }
}

/// The calls that lead to this state from GL's default one.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Multisample { off, mask, coverage, shading, alpha_to_coverage, alpha_to_one } =
            self.multisample;
        if let Some(depth) = self.depth {
            writeln!(f, "glEnable(GL_DEPTH_TEST); {depth}")?;
        }
        let operations = |test: StencilTest| test.operations().map(GlEnum::gl_name).join(", ");
        let function = |test: StencilTest| {
            format!("{}, {}, {:#04X}", test.compare.gl_name(), test.reference, test.read_mask)
        };
        if let Some(test) = self.stencil {
            writeln!(f, "glEnable(GL_STENCIL_TEST); glStencilMask({:#04X});", test.write_mask)?;
            writeln!(f, "glStencilFunc({});", function(test))?;
            writeln!(f, "glStencilOp({});", operations(test))?;
        }
        if let Some(test) = self.stencil.and(self.back_stencil) {
            writeln!(f, "glStencilMaskSeparate(GL_BACK, {:#04X});", test.write_mask)?;
            writeln!(f, "glStencilFuncSeparate(GL_BACK, {});", function(test))?;
            writeln!(f, "glStencilOpSeparate(GL_BACK, {});", operations(test))?;
        }
        if let Some(blend) = self.blend {
            writeln!(f, "{blend}")?;
        }
        for (at, TargetState { blend, mask }) in self.targets.iter().enumerate() {
            if let Some(blend) = blend {
                writeln!(f, "{blend} // for draw buffer {at}")?;
            }
            if mask.contains(&false) {
                writeln!(f, "glColorMaski({at}, {});", mask.map(truth).join(", "))?;
            }
        }
        if let Some(operation) = self.logic_op {
            writeln!(f, "glEnable(GL_COLOR_LOGIC_OP); glLogicOp({});", operation.gl_name())?;
        }
        if let Some(faces @ (Faces::Front | Faces::Both)) = self.cull {
            writeln!(f, "glCullFace({});", faces.gl_name())?;
        }
        if off {
            writeln!(f, "glDisable(GL_MULTISAMPLE);")?;
        }
        if let Some(mask) = mask {
            writeln!(f, "glEnable(GL_SAMPLE_MASK); glSampleMaski(0, {mask:#X});")?;
        }
        if let Some(SampleCoverage { value, inverted }) = coverage {
            let inverted = truth(inverted);
            writeln!(f, "glEnable(GL_SAMPLE_COVERAGE); glSampleCoverage({value}, {inverted});")?;
        }
        if let Some(rate) = shading {
            writeln!(f, "glEnable(GL_SAMPLE_SHADING); glMinSampleShading({rate});")?;
        }
        let own = &self.rasterizer;
        let planes = (0..8).filter(|plane| own.clip_distances >> plane & 1 != 0);
        let switches = [
            (alpha_to_coverage, "GL_SAMPLE_ALPHA_TO_COVERAGE"),
            (alpha_to_one, "GL_SAMPLE_ALPHA_TO_ONE"),
            (own.depth_clamp, "GL_DEPTH_CLAMP"),
            (own.smooth_lines, "GL_LINE_SMOOTH"),
        ];
        let enabled = switches.into_iter().filter(|(on, _)| *on).map(|(_, name)| name.to_owned());
        for name in enabled.chain(planes.map(|plane| format!("GL_CLIP_DISTANCE{plane}"))) {
            writeln!(f, "glEnable({name});")?;
        }
        if let Some([x, y, width, height]) = own.viewport {
            writeln!(f, "glViewportIndexedf(0, {x}, {y}, {width}, {height});")?;
        }
        if let Some([factor, units]) = own.polygon_offset {
            writeln!(f, "glEnable(GL_POLYGON_OFFSET_FILL); glPolygonOffset({factor}, {units});")?;
        }
        if own.polygon_mode != PolygonMode::Fill {
            writeln!(f, "glPolygonMode(GL_FRONT_AND_BACK, {});", own.polygon_mode.gl_name())?;
        }
        if let Some(Rect { x, y, width, height }) = self.scissor {
            writeln!(f, "glEnable(GL_SCISSOR_TEST); glScissor({x}, {y}, {width}, {height});")?;
        }
        Ok(())
    }
}
