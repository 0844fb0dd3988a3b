//! The vertex and fragment shaders that are compiled: the user's stages, wrapped in the lab's code.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::guess;
use super::language::{directives, preamble};
use super::outputs::{OutputPart, UserOutput};
use super::report::{
    Binding, BindingKind, Given, ShaderReport, every_element, numbers, refused, used_name,
};
use super::stages::Stages;
use super::varyings::{self, Varying};
use crate::glsl::{LineMap, Unit, as_written, declarations_of, is_variable};
use crate::gpu::{Numeric, Scalar, Type};
use crate::render::error::{RenderError, Result};
use crate::settings::{AlphaRule, Choice, Feed};

/// GLSL for a value of `kind`, from numbers or the name of a *feed*: a function in `user/feeds.glsl`.
fn expression(text: &str, kind: Numeric) -> Option<String> {
    let name = Type::Numeric(kind);
    if let Some(feed) = Feed::named(text) {
        let suits = (feed == Feed::Basis) == (kind.columns > 1);
        return suits.then(|| format!("{name}(lab_{}())", feed.name().replace('-', "_")));
    }
    let values = numbers(text).filter(|all| [1, kind.components()].contains(&all.len()))?;
    let literal = |&value: &f64| match kind.scalar {
        Scalar::Float | Scalar::Double => {
            format!("uintBitsToFloat({:#X}u)", (value as f32).to_bits())
        }
        _ => format!("{}u", value as i64 as u32),
    };
    let plain = |value: &f64| {
        if value.is_finite() && !kind.scalar.is_whole() {
            format!("{value:?}")
        } else {
            literal(value)
        }
    };
    Some(format!("{name}({})", values.iter().map(plain).collect::<Vec<_>>().join(", ")))
}

/// The feed that a pair of numbers must have on the screen, if the code's use of it tells.
fn feed_by_use(unit: &Unit, input: &str) -> Option<&'static str> {
    let uses = [
        ("ivec2(#)", "pixel"),
        ("ivec2(#.xy)", "pixel"),
        ("ivec2(#.x, #.y)", "pixel"),
        ("texture(_, #)", "uv"),
        ("textureLod(_, #,", "uv"),
    ];
    uses.into_iter()
        .find(|(code, _)| unit.has_code(&code.replace('#', input)))
        .map(|(_, feed)| feed)
}

/// If `input` is one of the `vec4` attributes that carry an instance's matrix, its row of the identity.
fn matrix_row(stages: &Stages, input: &str) -> Option<&'static str> {
    fn stem(name: &str) -> &str {
        name.trim_end_matches(|c: char| c.is_ascii_digit())
    }
    let is_vec4 = |kind| matches!(kind, Type::Numeric(Numeric { columns: 1, rows: 4, .. }));
    let vectors = stages.interface.inputs.iter().filter(|other| is_vec4(other.kind));
    let mut rows: Vec<_> =
        vectors.map(|row| &*row.name).filter(|name| stem(name) == stem(input)).collect();
    rows.sort_unstable();
    let at = rows.iter().position(|name| *name == input)?;
    let is_matrix = rows.len() >= 3 && guess::is_part_of_a_matrix(stem(input));
    ["1,0,0,0", "0,1,0,0", "0,0,1,0", "0,0,0,1"].get(at).copied().filter(|_| is_matrix)
}

/// The assignments to the first stage's inputs, by the variable that they are in.
pub type Feeding = BTreeMap<String, String>;

/// The variable that `name`, with its indices and members, is a part of.
fn root(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

pub fn feed(
    stages: &Stages,
    given: &mut Given<String>,
    on_screen: bool,
    report: &mut ShaderReport,
) -> Result<Feeding> {
    let first = stages.vertex.as_ref().unwrap_or(&stages.fragment);
    let mut feeding = Feeding::new();
    for variable in &stages.interface.inputs {
        let target = used_name([first].into_iter(), &["in"], &variable.name);
        let name = as_written(&target);
        let Type::Numeric(kind) = variable.kind else {
            return Err(RenderError::Shader(format!(
                "the input `{name}` has a type that cannot be fed"
            )));
        };
        let own = given.find(&name, variable.name.split_once('.').map(|(block, _)| block));
        let row = matrix_row(stages, &variable.name);
        let text = match (own, row.unwrap_or(guess::input(&name, kind, on_screen))) {
            (Some(text), _) => text,
            // A vertex shader's only attribute must be its position, whatever it is called.
            (None, _)
                if stages.vertex.is_some()
                    && stages.interface.inputs.len() == 1
                    && !kind.scalar.is_whole()
                    && kind.rows > 1
                    && !on_screen =>
            {
                "position"
            }
            (None, guess @ ("uv" | "position" | "clip-position"))
                if on_screen && stages.vertex.is_none() && kind.rows == 2 =>
            {
                feed_by_use(first, &target).unwrap_or(guess)
            }
            (None, guess) => guess,
        };
        let value = expression(text, kind).ok_or_else(|| {
            let feeds = "position, normal, uv, color, tangent or another feed that suits it";
            refused(
                &name,
                variable.kind,
                text,
                &format!("{feeds}, or one number, or {}", kind.components()),
            )
        })?;
        let code = feeding.entry(root(&target).into()).or_default();
        for element in variable.element_names() {
            let _ = writeln!(code, "    {target}{} = {value};", &element[variable.name.len()..]);
        }
        report.add(
            Binding::new(&every_element(&name), BindingKind::Input, text, own.is_none())
                .of_type(variable.kind),
        );
    }
    Ok(feeding)
}

/// `own` is the user's vertex stage. Without one, ours gives `fragment` its inputs.
pub fn vertex(
    own: Option<Unit>,
    fragment: &Unit,
    feeding: &Feeding,
    varyings: &[Varying],
    lines: &mut LineMap,
) -> String {
    let mut unit = match own {
        Some(mut unit) => {
            unit.make_ordinary("in", |name| feeding.get(name).cloned().unwrap_or_default());
            unit
        }
        None => {
            let (mut unit, all) =
                (mirrored(fragment), String::from_iter(feeding.values().cloned()));
            let main = format!("void main() {{ {all} gl_Position = lab_clip_position(); }}");
            unit.declarations.extend(declarations_of(&main));
            unit
        }
    };
    unit.hook_main("vIds = iIds;", "lab_finish();");
    let mut words = varyings::words(varyings, |own| &own.output);
    words.resize(words.len().next_multiple_of(4), "0u".into());
    let groups: String =
        words.chunks(4).map(|four| format!(", uvec4({})", four.join(", "))).collect();
    format!(
        "{}#include \"user/feeds.glsl\"\n{}void lab_finish() {{\n#ifdef LAB_FEED_BACK\n    \
         uvec4 lab_groups[] = {{floatBitsToUint(gl_Position){groups}}};\n    \
         lab_fed_back = lab_groups[lab_group];\n#endif\n}}\n",
        directives(&unit),
        lines.write(&unit)
    )
}

/// A fragment shader's inputs as outputs, with the structures and constants that they may need.
/// Their qualifiers are kept, since some drivers refuse any that differ between the stages.
fn mirrored(fragment: &Unit) -> Unit {
    let mut unit = fragment.clone();
    unit.extensions.retain(|name| name.contains("int64"));
    unit.declarations.retain(|declaration| {
        let is_type = declaration.members().is_some()
            && !declaration.is_block()
            && declaration.names().is_empty();
        is_variable(declaration, "in")
            || is_type
            || (declaration.has("const") && !declaration.is_function())
    });
    unit.rename("in", "out");
    unit
}

/// Alpha-to-coverage takes its alpha from output 0, whichever is shown.
pub fn fragment(
    own: &Unit,
    outputs: &[UserOutput],
    shown: Option<&UserOutput>,
    varyings: &[Varying],
    covers: bool,
    cuts: Option<AlphaRule>,
    lines: &mut LineMap,
) -> String {
    let mut unit = own.clone();
    let fetched = shown.filter(|_| own.variables("inout").next().is_some());
    let start = |variable: &str| {
        let parts =
            outputs.iter().flat_map(|output| output.parts.iter().map(move |part| (output, part)));
        let start = |(output, part): (&UserOutput, &OutputPart)| {
            let is_fetched = fetched.is_some_and(|shown| shown.location == output.location);
            let value = match is_fetched {
                true => format!("lab_fetched().{}", &"xyzw"[part.component..]),
                false => "0".into(),
            };
            format!("{} = {}({value});", part.name, Type::Numeric(part.kind))
        };
        parts.filter(|(_, part)| root(&part.name) == variable).map(start).collect()
    };
    unit.make_ordinary("out", start);
    unit.make_ordinary("inout", start);
    unit.hook_main("lab_start();", "lab_finish();");

    let mut text = preamble(&unit);
    text.extend((cuts == Some(AlphaRule::Sharpened)).then_some("#define LAB_SHARPEN\n"));
    text.extend(cuts.map(|_| "#include \"common/cuts.glsl\"\n"));
    text += "vec4 lab_fetched();\nvoid lab_start();\nvoid lab_finish();\n";
    text += &lines.write(&unit);
    let origin = |qualifier| unit.frag_coord().is_some_and(|own| own.has(qualifier));
    for (flag, is_on) in [
        ("STORE_FETCHED", fetched.is_some()),
        ("REPLAY_UPPER_LEFT", origin("origin_upper_left")),
        ("REPLAY_INTEGER_CENTRE", origin("pixel_center_integer")),
    ] {
        text.extend(is_on.then(|| format!("#define {flag}\n")));
    }
    text.push_str("#include \"user/epilogue.glsl\"\n");
    let words = varyings::words(varyings, |own| &own.input);
    let _ = writeln!(
        text,
        "\nvoid lab_start() {{\n#ifdef REPLAY\n    uint lab_at = lab_reserve(0u, {}u);",
        words.len()
    );
    text += "    if (lab_at == 0u) return;\n";
    text.extend(words.iter().map(|word| format!("    lab_values[lab_at++] = {word};\n")));
    text += "#endif\n}\n";

    let mut color = shown.map_or("vec4(0.5, 0.5, 0.5, 1.0)".into(), UserOutput::as_color);
    let first = outputs.first().filter(|own| own.location == 0 && own.kind.scalar == Scalar::Float);
    let own_alpha = first.map_or("1.0".into(), |first| first.as_color() + ".a");
    let alpha = match cuts {
        Some(AlphaRule::Sharpened) => Some("lab_alpha".into()),
        Some(_) => Some(format!("min({own_alpha}, lab_alpha)")),
        None => covers.then_some(own_alpha),
    };
    if let Some(alpha) = alpha {
        color = format!("vec4({color}.rgb, {alpha})");
    }
    let _ =
        writeln!(text, "\nvec4 lab_shown() {{ return {color}; }}\n\nuvec4 lab_bits(int which) {{");
    for (which, output) in outputs.iter().enumerate() {
        let _ = writeln!(text, "    if (which == {which}) return {};", output.as_bits());
    }
    text + "    return uvec4(0u);\n}\n"
}
