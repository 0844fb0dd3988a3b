//! A captured fragment shader, translated and changed, and the texts that are made of it.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

use super::layout::{Field, Layout};
use crate::capture::frame::Output;
use crate::capture::state::GlEnum;
use crate::glsl::{
    self, Declaration, Destination, Expanded, LineMap, Unit, UserStage, is_variable,
};
use crate::gpu::{Caps, Compare, Extension, Scalar, Type};

/// What becomes of a `discard` that cuts a shape out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cutting {
    #[default]
    AsWritten,
    ToCoverage,
    Sharpened,
}

/// The changes to a draw that need its shader to be rewritten.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rewrite {
    /// The inputs that are made `centroid`; if the list is empty, all.
    pub centroid: Option<Vec<String>>,
    pub finite: bool,
    pub per_pixel: bool,
    pub cutting: Cutting,
}

pub struct Stage {
    pub unit: Unit,
    /// Whether a cut-out's `discard` or alpha test now makes coverage.
    pub covers: bool,
    /// Whether it declared `gl_FragCoord` with `origin_upper_left`, and with `pixel_center_integer`.
    pub coordinates: [bool; 2],
    cutting: Cutting,
    /// GLSL for output 0, and its type's name.
    first_output: Option<(String, String)>,
    /// What follows the program's `main`.
    ending: String,
}

/// Whether the texts round the program's have a use for a name.
fn is_ours(name: &str) -> bool {
    const MACROS: &str = "vIds SAMPLES COUNT TALLY REPLAY REPLAY_WITHOUT_SAMPLE_MASK STORE_MASK \
        STORE_OWNER EARLY_TESTS POST_DEPTH_ARB POST_DEPTH_EXT LISTED_MASKS SKIP_IF_EMPTY uShades \
        uInvocations uRect uStep uFirstNode Found";
    static RECORDING: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let declared = glsl::declarations_of(include_str!("../../../shaders/common/record.glsl"));
        declared.iter().flat_map(Declaration::globals).collect()
    });
    name.starts_with("lab_")
        || name.starts_with("LAB_")
        || glsl::listed(MACROS, name)
        || RECORDING.contains(name)
}

/// Joins the shader objects of one stage, which may each declare the same things.
pub fn translate(texts: &[Expanded], caps: &Caps, keeps_precision: bool) -> Result<Unit, String> {
    let mut joined = texts.first().cloned().unwrap_or_default();
    for text in texts.iter().skip(1) {
        joined.tokens.extend(text.tokens.iter().cloned());
        joined.extensions.extend(text.extensions.iter().cloned());
    }
    let (renderer, advertised, constants) =
        (&caps.driver.renderer, &caps.advertised, &Default::default());
    let target =
        Destination { renderer, advertised, is_ours: &is_ours, constants, keeps_precision };
    let mut unit = Unit::read(joined, UserStage::Fragment, &target)?;
    if texts.len() > 1 {
        let mut seen = HashSet::new();
        let is_new =
            |own: &Declaration| seen.insert(Vec::from_iter(own.0.iter().map(|t| t.text.clone())));
        unit.declarations.retain(is_new);
    }
    if unit.mentions("gl_FragStencilRefARB") {
        let lacking = "it exports a stencil value, which this driver cannot do";
        let working = caps.working(&Extension::STENCIL_EXPORT).ok_or(lacking)?;
        unit.extensions.insert(working.name().into());
        if working == Extension::AmdStencilExport {
            unit.rename("gl_FragStencilRefARB", "gl_FragStencilRefAMD");
        }
    }
    if unit.post_depth {
        let lacking = "it needs post-depth coverage, which this driver lacks";
        unit.extensions.insert(caps.working(&Extension::POST_DEPTH).ok_or(lacking)?.name().into());
    }
    Ok(unit)
}

/// Gives each output the location that its program bound it to, and returns the one at 0.
fn place_outputs(unit: &mut Unit, bound: &[Output]) -> Option<(String, String)> {
    let mut first = None;
    for own in &mut unit.declarations {
        if !is_variable(own, "out") && !is_variable(own, "inout") {
            continue;
        }
        let (name, is_array) = (own.names().first()?.to_string(), own.0.iter().any(|t| t.is("[")));
        let place = bound.iter().find(|output| output.name == glsl::as_written(&name));
        let value_of = |id| own.0.windows(3).find(|three| three[0].is(id)).map(|three| &three[2]);
        let is_first = match place {
            Some(place) => place.location == 0 && place.index == 0,
            None => ["location", "index"]
                .iter()
                .all(|id| value_of(id).is_none_or(|value| value.is("0"))),
        };
        if is_first && first.is_none() {
            first = Some((name + if is_array { "[0]" } else { "" }, own.type_name().into()));
        }
        if let Some(Output { location, index, .. }) =
            place.filter(|_| !own.has("location") && own.names().len() == 1)
        {
            let index = if *index == 0 { String::new() } else { format!(", index = {index}") };
            own.prepend(&format!("layout(location = {location}{index})"));
        }
    }
    first
}

/// GLSL for an output, filled out as GL does.
fn as_vec4(name: &str, kind: &str) -> String {
    let rows = kind.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1).clamp(1, 4);
    format!("vec4({name}{})", [", 0, 0, 1", ", 0, 1", ", 1", ""][rows as usize - 1])
}

/// The names and types of the outputs that hold floats. Of an array, only the first element.
fn float_outputs(unit: &Unit) -> impl Iterator<Item = (String, String)> {
    let floats =
        unit.variables("out").filter(|own| glsl::listed("float vec2 vec3 vec4", own.type_name()));
    floats.flat_map(|own| {
        let index = if own.0.iter().any(|token| token.is("[")) { "[0]" } else { "" };
        own.names().into_iter().map(move |name| (format!("{name}{index}"), own.type_name().into()))
    })
}

impl Stage {
    pub fn new(
        mut unit: Unit,
        bound: &[Output],
        alpha_test: Option<Compare>,
        rewrite: &Rewrite,
    ) -> Self {
        let is_coordinate = |own: &Declaration| own.names() == ["gl_FragCoord"];
        let declares = |id| unit.declarations.iter().any(|own| is_coordinate(own) && own.has(id));
        let coordinates = ["origin_upper_left", "pixel_center_integer"].map(declares);
        unit.declarations.retain(|own| !is_coordinate(own));
        // An input may not be invariant in ES 3, and need not be elsewhere.
        unit.declarations.iter_mut().for_each(|own| own.0.retain(|token| !token.is("invariant")));
        unit.declarations.retain(|own| own.0.len() > 2);
        if let Some(only) = &rewrite.centroid {
            unit.make_centroid("in", only);
        }
        if rewrite.per_pixel {
            unit.shade_once();
        }
        for name in ["dFdy", "dFdyFine", "dFdyCoarse", "interpolateAtOffset"] {
            unit.rename(name, &format!("LAB_{name}"));
        }
        unit.rename("gl_FragCoord", "LAB_FRAG_COORD");
        unit.rename("gl_SamplePosition", "LAB_SAMPLE_POSITION");
        unit.rename("gl_PrimitiveID", "LAB_PRIMITIVE_ID");
        unit.rename("main", "lab_main");

        let first_output = place_outputs(&mut unit, bound);
        let alpha = first_output
            .iter()
            .find(|(_, kind)| kind == "vec4")
            .map(|(name, _)| format!("{name}.a"));
        let cutting = if alpha.is_some() { rewrite.cutting } else { Cutting::AsWritten };
        let may_cover = cutting != Cutting::AsWritten;
        let mut covers = may_cover && unit.reroute_discards(cutting == Cutting::ToCoverage);
        let mut ending = String::new();
        if let Some(alpha) = alpha {
            let tested = format!("clamp({alpha}, 0.0, 1.0)");
            ending = match alpha_test {
                None | Some(Compare::Always) => String::new(),
                Some(Compare::Never) => "discard;".into(),
                Some(test @ (Compare::GreaterEqual | Compare::Greater)) if may_cover => {
                    covers = true;
                    let comparison = u8::from(test == Compare::Greater);
                    format!("if (lab_cuts({tested}, lab_alpha_reference, {comparison})) discard;")
                }
                Some(test) => {
                    let operator = ["", "<", "==", "<=", ">", "!=", ">="][test.place()];
                    format!("if (!({tested} {operator} lab_alpha_reference)) discard;")
                }
            };
            ending += &match cutting {
                Cutting::ToCoverage if covers => format!(" {alpha} = min({alpha}, lab_alpha);"),
                Cutting::Sharpened if covers => format!(" {alpha} = lab_alpha;"),
                _ => String::new(),
            };
        }
        if rewrite.finite {
            let guard = |(name, kind): (String, String)| {
                format!("{name} = {kind}(LAB_FINITE({}));", as_vec4(&name, &kind))
            };
            ending = float_outputs(&unit).map(guard).collect::<String>() + &ending;
        }
        Self { unit, covers, coordinates, cutting, first_output, ending }
    }

    /// Whether the shader decides which samples are written.
    pub fn may_drop(&self) -> bool {
        ["discard", "demote", "gl_SampleMask"].iter().any(|word| self.unit.mentions(word))
            || self.ending.contains("discard")
    }

    /// A name of the program's, such as `light.sample[2]`, as the translated text spells it.
    pub fn spelled(&self, name: &str) -> String {
        let pieces = name.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let spell = |piece: &str| {
            let word = piece.trim_end_matches(['.', '[', ']']);
            let is_renamed = self.unit.mentions(&format!("user_{word}"));
            if is_renamed { format!("user_{piece}") } else { piece.into() }
        };
        pieces.map(spell).collect()
    }

    /// GLSL for a varying, if the stage declares it.
    fn path_of(&self, field: &Field) -> Option<String> {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_.[]".contains(c);
        let name = Some(self.spelled(&field.name)).filter(|name| name.chars().all(is_name))?;
        let (root, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
        self.unit.variables("in").find_map(|input| match input.names()[..] {
            [instance] if input.is_block() && input.type_name() == root => {
                Some(format!("{instance}{rest}"))
            }
            [] if input.type_name() == root => rest.strip_prefix('.').map(String::from),
            _ => input.globals().iter().any(|own| own == root).then(|| name.clone()),
        })
    }

    /// The varyings that it declares and the inspector can show.
    pub fn shown_fields<'a>(
        &self,
        layout: &'a Layout,
    ) -> impl Iterator<Item = (&'a Field, String)> {
        let numbers = layout.fields.iter().filter(|field| field.kind.scalar != Scalar::Double);
        numbers.filter_map(|field| Some((field, self.path_of(field)?)))
    }

    /// An input that its code reads, and that the vertices do not have.
    pub fn missing_input(&self, layout: &Layout) -> Option<String> {
        let given: Vec<_> = layout.fields.iter().filter_map(|field| self.path_of(field)).collect();
        let is_given =
            |name: &str| given.iter().any(|path| path.split(['.', '[']).next() == Some(name));
        let is_read = |name: &str| self.unit.tokens().filter(|token| token.is(name)).count() > 1;
        let mut names = self.unit.variables("in").flat_map(Declaration::names);
        names.find(|name| is_read(name) && !is_given(name)).map(glsl::as_written)
    }

    fn opening(&self, after_directives: &str) -> String {
        let directives =
            self.unit.extensions.iter().map(|name| format!("#extension {name} : enable\n"));
        let cuts = match self.cutting {
            Cutting::Sharpened if self.covers => "#define LAB_CUTS\n#define LAB_SHARPEN\n",
            _ if self.covers => "#define LAB_CUTS\n",
            _ => "",
        };
        directives.collect::<String>()
            + after_directives
            + cuts
            + "#include \"captured/prologue.glsl\"\n"
    }

    /// The fragment stage that draws the program's picture. `prelude` is the loop budget's.
    pub fn painting(&self, prelude: &str, lines: &mut LineMap) -> String {
        let tests = match (self.unit.post_depth, self.unit.early_tests) {
            (true, _) => "layout(early_fragment_tests) in;\nlayout(post_depth_coverage) in;\n",
            (_, true) => "layout(early_fragment_tests) in;\n",
            _ => "",
        };
        let (opening, own, ending) = (self.opening(tests), lines.write(&self.unit), &self.ending);
        format!("{opening}{prelude}{own}void main() {{\n    lab_main();\n    {ending}\n}}\n")
    }

    /// The fragment stage that records masks, owners and inputs instead. A pass's macros say when
    /// its tests run.
    pub fn recording(&self, prelude: &str, layout: &Layout, lines: &mut LineMap) -> String {
        let mut unit = self.unit.clone();
        let is_output =
            |own: &&mut Declaration| is_variable(own, "out") || is_variable(own, "inout");
        unit.declarations.iter_mut().filter(is_output).for_each(|own| own.drop_qualifiers());
        let (mut notes, mut count) = (String::new(), 0);
        for (field, path) in self.shown_fields(layout) {
            let bits = if field.kind.scalar == Scalar::Float { "floatBitsToUint" } else { "uint" };
            for (column, row) in
                (0..field.kind.columns).flat_map(|c| (0..field.kind.rows).map(move |r| (c, r)))
            {
                let part = match (field.kind.columns, field.kind.rows) {
                    (1, 1) => String::new(),
                    (1, _) => format!("[{row}]"),
                    _ => format!("[{column}][{row}]"),
                };
                let _ = writeln!(
                    notes,
                    "        lab_values[lab_at + {count}u] = {bits}({path}{part});"
                );
                count += 1;
            }
        }
        let color = self
            .first_output
            .as_ref()
            .map_or("vec4(0, 0, 0, 1)".into(), |(name, kind)| as_vec4(name, kind));
        let (mut zeros, mut faults) = (String::new(), String::from("false"));
        for (name, kind) in float_outputs(&self.unit) {
            zeros += &format!(" {name} = {kind}(0);");
            faults += &format!(" || any(LAB_NOT_FINITE({}))", as_vec4(&name, &kind));
        }
        let opening = self.opening("#include \"common/extensions.glsl\"\n");
        let (own, ending) = (lines.write(&unit), &self.ending);
        format!(
            "{opening}{prelude}{own}#include \"captured/epilogue.glsl\"\n\
             void main() {{\n    lab_start();{zeros}\n\
             #ifdef REPLAY\n    uint lab_at = lab_reserve(0u, {count}u);\n    if (lab_at != 0u) {{\n{notes}    }}\n#endif\n\
             \x20   lab_main();\n    {ending}\n    lab_finish({color}, {faults});\n}}\n"
        )
    }

    /// A vertex stage that hands the stored values on. It declares them in the fragment stage's
    /// own words, so that the two match on any driver.
    pub fn vertex(&self, layout: &Layout, lines: &mut LineMap) -> String {
        let mut unit = self.unit.clone();
        unit.declarations.retain(|own| {
            let is_structure = own.0[0].is("struct") && own.names().is_empty();
            is_variable(own, "in") || is_structure || own.has("const") && !own.is_function()
        });
        unit.rename("in", "out");
        let mut text = format!("{}#include \"captured/vertex.glsl\"\n", lines.write(&unit));
        let word = |at: usize| match layout.fits_attributes() {
            true => format!("lab_words{}[{}]", at / 4, at % 4),
            false => format!("lab_words[gl_VertexID * {} + {at}]", layout.stride),
        };
        if layout.fits_attributes() {
            for at in 0..layout.stride.div_ceil(4) {
                let _ = writeln!(text, "layout(location = {at}) in uvec4 lab_words{at};");
            }
        } else {
            text += "layout(std430) readonly buffer lab_Vertices { uint lab_words[]; };\n";
        }
        let float = |at| format!("uintBitsToFloat({})", word(at));
        let _ = writeln!(
            text,
            "void main() {{\n    lab_place(vec4({}));",
            [0, 1, 2, 3].map(float).join(", ")
        );
        for field in &layout.fields {
            let component = |at: usize| match field.kind.scalar {
                Scalar::Float => float(field.offset + at),
                Scalar::Double => {
                    let [low, high] = [0, 1].map(|half| word(field.offset + 2 * at + half));
                    format!("packDouble2x32(uvec2({low}, {high}))")
                }
                _ => word(field.offset + at),
            };
            let components: Vec<_> = (0..field.kind.components()).map(component).collect();
            let value = format!("{}({})", Type::Numeric(field.kind), components.join(", "));
            let is_plane = (0..8).any(|at| {
                ["Clip", "Cull"].iter().any(|kind| field.name == format!("gl_{kind}Distance[{at}]"))
            });
            let _ = match &field.name[..] {
                "gl_PrimitiveID" => writeln!(text, "    vIds.w = uint({value});"),
                name if is_plane || name == "gl_PointSize" => {
                    writeln!(text, "    {name} = {value};")
                }
                _ => self
                    .path_of(field)
                    .map_or(Ok(()), |path| writeln!(text, "    {path} = {value};")),
            };
        }
        text + "}\n"
    }
}
