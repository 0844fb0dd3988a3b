//! What cannot run here, by name, and the way round each.

use std::collections::{BTreeSet, HashSet};

use super::declaration::{Declaration, listed, split};
use super::lex::{Token, lines};
use super::sections::UserStage;

/// Each language, the words that give it away, and the way from it to GLSL.
const LANGUAGES: [(&str, &str, &str); 5] = [
    (
        "HLSL",
        "sv_target sv_target0 sv_position sv_coverage sv_depth cbuffer samplerstate",
        "Compile it with `dxc -spirv`, and turn that into GLSL with `spirv-cross`",
    ),
    (
        "Metal Shading Language",
        "metal_stdlib",
        "Compile it to SPIR-V, and turn that into GLSL with `spirv-cross --version 450`",
    ),
    ("WGSL", "@fragment", "`naga` turns it into GLSL"),
    (
        "a Godot shader",
        "shader_type",
        "Capture the game's frame with `samplescope capture`, or put the body of its fragment() in a main()",
    ),
    ("SPIR-V", "opcapability glsl.std.450", "`spirv-cross --version 450` turns it into GLSL"),
];

/// For a text that did not compile as GLSL.
pub fn other_language(text: &str) -> Option<String> {
    let code = lines(text).ok()?.into_iter().map(|line| line.code.to_ascii_lowercase());
    let code: Vec<_> = code.collect();
    let is_apart = |c: char| !c.is_ascii_alphanumeric() && !"_@#.".contains(c);
    let words: HashSet<_> = code.iter().flat_map(|line| line.split(is_apart)).collect();
    // GLSL may have a branch for another language.
    let is_glsl = |word: &&str| {
        *word == "#version" || word.starts_with("gl_") || word.split('_').any(|part| part == "glsl")
    };
    let is_it = |(_, signs, _): &&(_, &str, _)| signs.split(' ').any(|sign| words.contains(sign));
    let (language, _, way_round) =
        LANGUAGES.iter().find(is_it).filter(|_| !words.iter().any(is_glsl))?;
    Some(format!("this is {language}, and samplescope runs GLSL. {way_round}"))
}

/// The words, what they are, and what to do instead.
const FEATURES: [(&str, &str, &str); 3] = [
    (
        "subpassInput subpassInputMS isubpassInput isubpassInputMS usubpassInput usubpassInputMS",
        "subpass inputs",
        "Declare a sampler2D or sampler2DMS instead, and replace subpassLoad(s) with \
         texelFetch(s, ivec2(gl_FragCoord.xy), 0)",
    ),
    (
        "rayQueryEXT accelerationStructureEXT accelerationStructureNV",
        "ray queries",
        "Put them behind an #ifdef, with a constant for their result",
    ),
    (
        "buffer_reference",
        "buffer references",
        "Declare the data as an ordinary `buffer` block instead",
    ),
];

/// Why a token cannot be part of a stage that runs here.
pub fn of_token(token: &Token, role: UserStage) -> Option<String> {
    let word = &*token.text;
    if word.len() < 11 {
        return None;
    }
    if let Some((_, what, instead)) = FEATURES.iter().find(|(words, ..)| listed(words, word)) {
        return Some(format!("`{word}`: OpenGL has no {what}. {instead}"));
    }
    let stage = match (word, role) {
        ("gl_Position", UserStage::Fragment) => "vertex shader. Give it with --vertex-shader",
        ("gl_FragColor", UserStage::Vertex) => "fragment shader. Give it with --fragment-shader",
        ("local_size_x", _) => "compute shader, and only vertex and fragment shaders can be run",
        _ => return None,
    };
    Some(format!("`{word}` belongs in a {stage}"))
}

/// If a text has words that cannot run here, drops the functions and buffer references that `main`
/// never reaches. An engine's common file often holds such code for its other shaders.
pub fn drop_unused(tokens: &mut Vec<Token>, role: UserStage, remarks: &mut Vec<String>) {
    let is_refused = |code: &[Token]| code.iter().any(|token| of_token(token, role).is_some());
    if !is_refused(tokens) {
        return;
    }
    let all = split(tokens);
    let mut named = HashSet::from(["main", "mainImage"]);
    let is_unused = |declaration: &Declaration, named: &HashSet<&str>| {
        let names = declaration.globals();
        // A function with a refused type in its signature can be called only by code that is refused too.
        let head = declaration.0.split(|token| token.is("{")).next().unwrap_or_default();
        (declaration.is_function() && is_refused(head))
            || ((declaration.is_function() || declaration.has("buffer_reference"))
                && names.iter().all(|name| !named.contains(&**name)))
    };
    loop {
        let before = named.len();
        for declaration in all.iter().rev() {
            if !is_unused(declaration, &named) {
                named.extend(declaration.0.iter().map(|token| &*token.text));
            }
        }
        if named.len() == before {
            break;
        }
    }
    let (unused, kept): (Vec<_>, Vec<_>) = all.iter().partition(|d| is_unused(d, &named));
    let refused = unused.iter().filter(|declaration| is_refused(&declaration.0));
    for name in refused.flat_map(|declaration| declaration.globals().pop()).collect::<BTreeSet<_>>()
    {
        remarks.push(format!(
            "An unused declaration of `{name}` could not run here, and is left out."
        ));
    }
    *tokens = kept.into_iter().flat_map(|declaration| declaration.0.clone()).collect();
}
