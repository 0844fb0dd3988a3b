//! A fragment shader that does what the texture environments, the colour sum and the fog ask. It
//! goes into the file, so its numbers are ordinary uniforms.

use crate::frame::{Input, Numbers, Value};
use crate::gl::{self, enabled, int, names::*};
use crate::record::channels::Legacy;
use crate::record::textures::Unit;
use crate::record::{Recorder, Result};
use crate::state::{Primitive, Wrap};

/// The first that is enabled wins. Each has its name in GLSL, and the coordinates that it takes.
const TARGETS: [(u32, &str, &str); 5] = [
    (GL_TEXTURE_CUBE_MAP, "Cube", "xyz"),
    (GL_TEXTURE_3D, "3D", "xyz"),
    (GL_TEXTURE_RECTANGLE, "2DRect", "xy"),
    (GL_TEXTURE_2D, "2D", "xy"),
    (GL_TEXTURE_1D, "1D", "x"),
];

#[derive(Default)]
struct Text {
    declarations: String,
    /// Looks up every texture, since any environment may read any of them.
    lookups: String,
    body: String,
    inputs: Vec<Input>,
}

impl Text {
    fn uniform(&mut self, kind: &str, name: &str, value: Value) -> String {
        if !self.inputs.iter().any(|input| input.name == name) {
            self.declarations += &format!("uniform {kind} {name};\n");
            self.inputs.push(Input { name: name.into(), value });
        }
        name.into()
    }

    fn vector(&mut self, name: &str, value: [f32; 4]) -> String {
        let words = value.map(f32::to_bits).into();
        self.uniform("vec4", name, Value::Numbers(Numbers { kind: GL_FLOAT_VEC4, words }))
    }
}

/// Of the active unit.
fn environment(key: u32) -> [f32; 4] {
    gl::first(|values| gl::glGetTexEnvfv(GL_TEXTURE_ENV, key, values))
}

fn setting(key: u32) -> u32 {
    environment(key)[0] as u32
}

impl Recorder {
    pub(in crate::record) fn fixed_fragment(
        &mut self,
        primitive: Primitive,
        fixed_vertex: bool,
    ) -> Result<(String, Vec<Input>)> {
        let (mut text, mut units) = (Text::default(), vec![]);
        for index in 0..int(GL_MAX_TEXTURE_UNITS).min(8) {
            let _active = gl::active_unit(index);
            if let Some(target) = TARGETS.into_iter().find(|target| enabled(target.0)) {
                // A unit with an incomplete texture is off.
                let unit = self.unit(index, target.0)?;
                if let Some(storage) = unit.storage {
                    look_up(&mut text, index, target, unit, primitive);
                    units.push((index, storage));
                }
            }
        }
        let indices: Vec<_> = units.iter().map(|unit| unit.0).collect();
        for (index, storage) in units {
            let _active = gl::active_unit(index);
            let has_alpha = match storage.legacy {
                Some(legacy) => legacy != Legacy::Luminance,
                None => storage.format.channels == 4,
            };
            let (color, alpha) = match setting(GL_TEXTURE_ENV_MODE) {
                GL_COMBINE => combine(&mut text, index, &indices),
                mode => classic(&mut text, index, mode, storage.legacy, has_alpha),
            };
            text.body += &format!("    color = clamp(vec4({color}, {alpha}), 0.0, 1.0);\n");
        }
        let is_separate = int(GL_LIGHT_MODEL_COLOR_CONTROL) == GL_SEPARATE_SPECULAR_COLOR;
        if if fixed_vertex && enabled(GL_LIGHTING) { is_separate } else { enabled(GL_COLOR_SUM) } {
            text.body += "    color.rgb = min(color.rgb + gl_SecondaryColor.rgb, 1.0);\n";
        }
        if enabled(GL_FOG) {
            fog(&mut text);
        }
        let is_filled = primitive == Primitive::Triangles && int(GL_POLYGON_MODE) == GL_FILL;
        if is_filled && enabled(GL_POLYGON_STIPPLE) {
            stipple(&mut text);
        }
        let Text { declarations, lookups, body, inputs } = text;
        let source = format!(
            "#version 120\n// The fixed-function state, as GLSL.\n{declarations}void main() {{\n\
             {lookups}    vec4 color = gl_Color;\n{body}    gl_FragColor = color;\n}}\n"
        );
        Ok((source, inputs))
    }
}

fn look_up(
    text: &mut Text,
    index: u32,
    target: (u32, &str, &str),
    unit: Unit,
    primitive: Primitive,
) {
    let ((target, kind, parts), Unit { mut sampled, storage, clamps }) = (target, unit);
    let [replaces] = gl::first(|value| gl::glGetTexEnvfv(GL_POINT_SPRITE, GL_COORD_REPLACE, value));
    let place = format!("place{index}");
    let start = match target {
        _ if primitive == Primitive::Points && enabled(GL_POINT_SPRITE) && replaces != 0.0 => {
            "vec4(gl_PointCoord, 0.0, 1.0)".into()
        }
        _ => format!("gl_TexCoord[{index}]"),
    };
    text.lookups += &format!("    vec4 {place} = {start};\n");
    let is_cube = target == GL_TEXTURE_CUBE_MAP;
    let compares = sampled.sampler.compare.is_some()
        && storage.is_some_and(|s| s.format.has_depth())
        && !is_cube;
    // `GL_CLAMP` clamps the coordinate, and then filters with the border.
    let clamped: Vec<_> = (0..parts.len()).filter(|&axis| clamps[axis] && !is_cube).collect();
    if !clamped.is_empty() {
        text.lookups += &format!("    {place} /= {place}.w;\n");
    }
    for axis in clamped {
        let size = storage.filter(|_| target == GL_TEXTURE_RECTANGLE).map_or(1, |s| s.size[axis]);
        let part = format!("{place}.{}", &parts[axis..=axis]);
        text.lookups += &format!("    {part} = clamp({part}, 0.0, {size}.0);\n");
        sampled.sampler.wrap[axis] = Wrap::Border;
    }
    if target == GL_TEXTURE_RECTANGLE {
        text.declarations.insert_str(0, "#extension GL_ARB_texture_rectangle : enable\n");
    }
    let (function, shadow) = if compares { ("shadow", "Shadow") } else { ("texture", "") };
    let sampler = text.uniform(
        &format!("sampler{kind}{shadow}"),
        &format!("unit{index}"),
        Value::Sampled(sampled),
    );
    let (projective, parts) = if is_cube { ("", ".xyz") } else { ("Proj", "") };
    text.lookups += &format!(
        "    vec4 texel{index} = {function}{kind}{projective}({sampler}, {place}{parts});\n"
    );
}

fn constant(text: &mut Text, index: u32) -> String {
    text.vector(&format!("constant{index}"), environment(GL_TEXTURE_ENV_COLOR))
}

/// GLSL for the colour and the alpha of a texture environment other than `GL_COMBINE`.
fn classic(
    text: &mut Text,
    index: u32,
    mode: u32,
    legacy: Option<Legacy>,
    has_alpha: bool,
) -> (String, String) {
    let texel = format!("texel{index}");
    let color = match mode {
        _ if legacy == Some(Legacy::Alpha) => "color.rgb".into(),
        GL_REPLACE => format!("{texel}.rgb"),
        GL_DECAL => format!("mix(color.rgb, {texel}.rgb, {texel}.a)"),
        GL_BLEND => format!("mix(color.rgb, {}.rgb, {texel}.rgb)", constant(text, index)),
        GL_ADD => format!("color.rgb + {texel}.rgb"),
        _ => format!("color.rgb * {texel}.rgb"),
    };
    let alpha = match (mode, legacy) {
        _ if !has_alpha || mode == GL_DECAL => "color.a".into(),
        (GL_REPLACE, _) => format!("{texel}.a"),
        (GL_BLEND, Some(Legacy::Intensity)) => {
            format!("mix(color.a, {}.a, {texel}.a)", constant(text, index))
        }
        (GL_ADD, Some(Legacy::Intensity)) => format!("color.a + {texel}.a"),
        _ => format!("color.a * {texel}.a"),
    };
    (color, alpha)
}

/// GLSL for the colour and the alpha of a `GL_COMBINE` environment. `units` are the enabled texture units.
fn combine(text: &mut Text, index: u32, units: &[u32]) -> (String, String) {
    let mut function = |kind, [combiner, sources, operands]: [u32; 3], scale: f32| {
        let [a, b, c] = [0, 1, 2].map(|argument| {
            let source = match setting(sources + argument) {
                GL_TEXTURE => format!("texel{index}"),
                GL_CONSTANT => constant(text, index),
                GL_PRIMARY_COLOR => "gl_Color".into(),
                GL_PREVIOUS => "color".into(),
                unit if units.contains(&unit.wrapping_sub(GL_TEXTURE0)) => {
                    format!("texel{}", unit - GL_TEXTURE0)
                }
                _ => "vec4(0.0)".into(),
            };
            match setting(operands + argument) {
                GL_SRC_COLOR => format!("{source}.rgb"),
                GL_ONE_MINUS_SRC_COLOR => format!("(1.0 - {source}.rgb)"),
                GL_SRC_ALPHA => format!("{kind}({source}.a)"),
                _ => format!("{kind}(1.0 - {source}.a)"),
            }
        });
        let value = match setting(combiner) {
            GL_REPLACE => a,
            GL_ADD => format!("{a} + {b}"),
            GL_ADD_SIGNED => format!("{a} + {b} - 0.5"),
            GL_INTERPOLATE => format!("mix({b}, {a}, {c})"),
            GL_SUBTRACT => format!("{a} - {b}"),
            GL_DOT3_RGB | GL_DOT3_RGBA => format!("vec3(4.0 * dot({a} - 0.5, {b} - 0.5))"),
            _ => format!("{a} * {b}"),
        };
        format!("({value}) * {scale:?}")
    };
    let color = function(
        "vec3",
        [GL_COMBINE_RGB, GL_SRC0_RGB, GL_OPERAND0_RGB],
        environment(GL_RGB_SCALE)[0],
    );
    let alpha = match setting(GL_COMBINE_RGB) {
        GL_DOT3_RGBA => format!("({color}).r"),
        _ => function(
            "float",
            [GL_COMBINE_ALPHA, GL_SRC0_ALPHA, GL_OPERAND0_ALPHA],
            environment(GL_ALPHA_SCALE)[0],
        ),
    };
    (color, alpha)
}

fn stipple(text: &mut Text) {
    let (_packing, mut rows) = (gl::tight_packing(), [0; 128]);
    gl::glGetPolygonStipple(&mut rows);
    let words = rows.map(|byte| f32::from(byte).to_bits()).into();
    text.uniform("float[128]", "stipple", Value::Numbers(Numbers { kind: GL_FLOAT, words }));
    text.body += "    vec2 cell = mod(floor(gl_FragCoord.xy), 32.0);
    float bits = stipple[int(cell.y * 4.0 + cell.x / 8.0)];
    if (mod((bits + 0.5) / exp2(7.0 - mod(cell.x, 8.0)), 2.0) < 1.0) discard;\n";
}

fn fog(text: &mut Text) {
    let [density, start, end] = [GL_FOG_DENSITY, GL_FOG_START, GL_FOG_END].map(gl::float);
    text.vector("fog_color", gl::floats(GL_FOG_COLOR));
    text.vector("fog", [density, end, if end == start { 1.0 } else { 1.0 / (end - start) }, 0.0]);
    let clear = match int(GL_FOG_MODE) {
        GL_LINEAR => "(fog.y - gl_FogFragCoord) * fog.z",
        GL_EXP => "exp(-fog.x * gl_FogFragCoord)",
        _ => "exp(-fog.x * fog.x * gl_FogFragCoord * gl_FogFragCoord)",
    };
    text.body +=
        &format!("    color.rgb = mix(fog_color.rgb, color.rgb, clamp({clear}, 0.0, 1.0));\n");
}
