//! Asks the driver for the fixed-function state of a draw.

use super::targets::Targets;
use crate::context::Api;
use crate::gl::{self, enabled, float, floats, int, names::*};
use crate::state::*;

/// The variant for a GL constant, or the first variant if the constant is unknown.
pub fn choice<T: GlEnum>(value: u32) -> T {
    T::from_gl(value).unwrap_or(T::TABLE[0].0)
}

/// OpenGL ES has no switch for some things, which are then always on.
fn is_off(key: u32) -> bool {
    gl::checked(|| enabled(key)) == Ok(false)
}

pub fn unencoded() -> bool {
    is_off(GL_FRAMEBUFFER_SRGB)
}

pub fn scissor() -> Option<Rect> {
    let [x, y, width, height] = gl::ints(GL_SCISSOR_BOX).map(i64::from);
    let clamp = |value: i64| value.clamp(0, 1 << 20) as u32;
    let (width, height) = (clamp(x + width) - clamp(x), clamp(y + height) - clamp(y));
    enabled(GL_SCISSOR_TEST).then_some(Rect { x: clamp(x), y: clamp(y), width, height })
}

/// Of one draw buffer. A driver with no state for each leaves the common value.
fn of_buffer<const N: usize>(key: u32, buffer: u32) -> [u32; N] {
    let values = gl::first(|values| {
        gl::glGetIntegerv(key, values);
        if buffer > 0 {
            gl::glGetIntegeri_v(key, buffer, values);
        }
    });
    values.map(|value| value as u32)
}

pub fn color_mask(buffer: u32) -> [bool; 4] {
    of_buffer(GL_COLOR_WRITEMASK, buffer).map(|bit| bit != 0)
}

fn blend(buffer: u32) -> Option<Blend> {
    let own = gl::checked(|| gl::glIsEnabledi(GL_BLEND, buffer) != 0);
    let factors = [GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA];
    let equations = [GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA];
    own.unwrap_or_else(|_| enabled(GL_BLEND)).then(|| Blend {
        factors: factors.map(|key| choice(of_buffer::<1>(key, buffer)[0])),
        equations: equations.map(|key| choice(of_buffer::<1>(key, buffer)[0])),
    })
}

fn stencil(keys: [u32; 7]) -> StencilTest {
    let [compare, reference, read_mask, write_mask, on_fail, on_depth_fail, on_pass] =
        keys.map(int);
    StencilTest {
        compare: choice(compare),
        reference: (reference as i32).clamp(0, 255) as u8,
        read_mask: read_mask as u8,
        write_mask: write_mask as u8,
        on_fail: choice(on_fail),
        on_depth_fail: choice(on_depth_fail),
        on_pass: choice(on_pass),
    }
}

fn cull() -> Faces {
    if enabled(GL_CULL_FACE) { choice(int(GL_CULL_FACE_MODE)) } else { Faces::Neither }
}

fn rasterizer(api: Api) -> Rasterizer {
    let [front, back] = gl::ints(GL_POLYGON_MODE).map(|mode| mode as u32);
    let polygon_mode = choice(if cull() == Faces::Front && back != 0 { back } else { front });
    let offset = match polygon_mode {
        PolygonMode::Fill => GL_POLYGON_OFFSET_FILL,
        PolygonMode::Line => GL_POLYGON_OFFSET_LINE,
        PolygonMode::Point => GL_POLYGON_OFFSET_POINT,
    };
    let sized_by_shader = api == Api::Es || enabled(GL_PROGRAM_POINT_SIZE);
    Rasterizer {
        viewport: Some(floats(GL_VIEWPORT)),
        depth_range: floats(GL_DEPTH_RANGE),
        upper_left: int(GL_CLIP_ORIGIN) == GL_UPPER_LEFT,
        zero_to_one: int(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE,
        depth_clamp: enabled(GL_DEPTH_CLAMP),
        clip_distances: clip_distances(),
        clockwise: int(GL_FRONT_FACE) == GL_CW,
        polygon_mode,
        polygon_offset: enabled(offset)
            .then(|| [GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS].map(float)),
        first_vertex_provokes: int(GL_PROVOKING_VERTEX) == GL_FIRST_VERTEX_CONVENTION,
        line_width: float(GL_LINE_WIDTH),
        smooth_lines: enabled(GL_LINE_SMOOTH),
        point_size: (!sized_by_shader).then(point_size),
        points_from_lower_left: int(GL_POINT_SPRITE_COORD_ORIGIN) == GL_LOWER_LEFT,
    }
}

pub fn point_size() -> f32 {
    Some(float(GL_POINT_SIZE)).filter(|&size| size > 0.0).unwrap_or(1.0)
}

pub fn clip_distances() -> u8 {
    (0..8).map(|index| u8::from(enabled(GL_CLIP_DISTANCE0 + index)) << index).sum()
}

fn multisample() -> Multisample {
    Multisample {
        off: is_off(GL_MULTISAMPLE),
        mask: enabled(GL_SAMPLE_MASK).then(|| gl::int_at(GL_SAMPLE_MASK_VALUE, 0)),
        coverage: enabled(GL_SAMPLE_COVERAGE).then(|| SampleCoverage {
            value: float(GL_SAMPLE_COVERAGE_VALUE),
            inverted: int(GL_SAMPLE_COVERAGE_INVERT) != 0,
        }),
        shading: enabled(GL_SAMPLE_SHADING).then(|| float(GL_MIN_SAMPLE_SHADING_VALUE)),
        alpha_to_coverage: enabled(GL_SAMPLE_ALPHA_TO_COVERAGE),
        alpha_to_one: enabled(GL_SAMPLE_ALPHA_TO_ONE),
    }
}

/// A test of a buffer that is not attached is off.
pub fn current(api: Api, targets: &Targets) -> State {
    let tests = |key, aspect| enabled(key) && targets.aspects & aspect != 0;
    let has_stencil = tests(GL_STENCIL_TEST, GL_STENCIL_BUFFER_BIT);
    let front = stencil([
        GL_STENCIL_FUNC,
        GL_STENCIL_REF,
        GL_STENCIL_VALUE_MASK,
        GL_STENCIL_WRITEMASK,
        GL_STENCIL_FAIL,
        GL_STENCIL_PASS_DEPTH_FAIL,
        GL_STENCIL_PASS_DEPTH_PASS,
    ]);
    let back = stencil([
        GL_STENCIL_BACK_FUNC,
        GL_STENCIL_BACK_REF,
        GL_STENCIL_BACK_VALUE_MASK,
        GL_STENCIL_BACK_WRITEMASK,
        GL_STENCIL_BACK_FAIL,
        GL_STENCIL_BACK_PASS_DEPTH_FAIL,
        GL_STENCIL_BACK_PASS_DEPTH_PASS,
    ]);
    let target = |buffer| TargetState { blend: blend(buffer), mask: color_mask(buffer) };
    State {
        depth: tests(GL_DEPTH_TEST, GL_DEPTH_BUFFER_BIT).then(|| DepthTest {
            compare: choice(int(GL_DEPTH_FUNC)),
            write: int(GL_DEPTH_WRITEMASK) != 0,
        }),
        stencil: has_stencil.then_some(front),
        back_stencil: (has_stencil && back != front).then_some(back),
        blend: None,
        targets: (0..targets.colors.len() as u32).map(target).collect(),
        blend_color: floats(GL_BLEND_COLOR),
        logic_op: enabled(GL_COLOR_LOGIC_OP).then(|| choice(int(GL_LOGIC_OP_MODE))),
        unencoded: unencoded(),
        dither: enabled(GL_DITHER),
        cull: Some(cull()),
        rasterizer: rasterizer(api),
        multisample: multisample(),
        scissor: scissor(),
        seamless_cubes: api == Api::Es || enabled(GL_TEXTURE_CUBE_MAP_SEAMLESS),
    }
}

/// State that changes a draw's pixels, and that the file has no place for.
pub fn not_carried(primitive: Primitive, mode: u32, fixed_fragment: bool) -> Option<&'static str> {
    let [front, back] = gl::ints(GL_POLYGON_MODE).map(|mode| mode as u32);
    let is_triangles = primitive == Primitive::Triangles;
    let has_own_lines = primitive == Primitive::Lines && !fixed_fragment;
    let is_outlined = is_triangles && front == GL_LINE;
    let is_quads = [GL_QUADS, GL_QUAD_STRIP, GL_POLYGON].contains(&mode);
    let is_advanced = enabled(GL_BLEND) && Equation::from_gl(int(GL_BLEND_EQUATION_RGB)).is_none();
    let is_multisampled = int(GL_SAMPLES) > 1 && !is_off(GL_MULTISAMPLE);
    let smooths = |key| enabled(key) && !is_multisampled;
    let cases = [
        (is_advanced, "advanced blend equations are not carried"),
        (
            (has_own_lines || is_outlined) && enabled(GL_LINE_STIPPLE),
            "line stipple is not carried under a shader, or on outlines",
        ),
        (
            is_triangles && !fixed_fragment && enabled(GL_POLYGON_STIPPLE),
            "polygon stipple is not carried under a shader",
        ),
        (is_triangles && smooths(GL_POLYGON_SMOOTH), "GL_POLYGON_SMOOTH is not carried"),
        (
            primitive == Primitive::Points && smooths(GL_POINT_SMOOTH) && !enabled(GL_POINT_SPRITE),
            "GL_POINT_SMOOTH is not carried",
        ),
        (is_quads && front == GL_LINE, "outlined quads and polygons would gain diagonals"),
        (
            is_triangles && back != 0 && front != back && cull() == Faces::Neither,
            "a polygon mode for each face is not carried",
        ),
        (enabled(GL_DEPTH_BOUNDS_TEST_EXT), "the depth bounds test is not carried"),
        (enabled(GL_CONSERVATIVE_RASTERIZATION_NV), "conservative rasterisation is not carried"),
        (
            enabled(GL_FRAGMENT_PROGRAM_ARB) && int(GL_CURRENT_PROGRAM) == 0,
            "its fragment program is assembly",
        ),
    ];
    cases.into_iter().find(|case| case.0).map(|case| case.1)
}
