//! Vulkan's GLSL, by GL_KHR_vulkan_glsl, as far as it has a meaning in OpenGL.

mod compared;
mod window;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::declaration::{
    Declaration, between_commas, code_at, constant_value, group_end, is_at, listed,
};
use super::dialect::as_written;
use super::extensions::feature;
use super::lex::{Token, words};
use super::preprocess::Expanded;

const SHAPES: &str = "1D 2D 3D Cube 2DRect Buffer 2DMS 1DArray 2DArray CubeArray 2DMSArray";

/// Splits a type's name round `stem`: `utexture2D` with the stem `texture` gives `u` and `2D`.
pub fn opaque_parts<'a>(word: &'a str, stem: &str) -> Option<(&'a str, &'a str)> {
    let (scalar, shape) = word.split_once(stem)?;
    let is_type =
        ["", "i", "u"].contains(&scalar) && listed(SHAPES, shape.trim_end_matches("Shadow"));
    is_type.then_some((scalar, shape))
}

/// Whether a text, in any of its branches, names a type of sampler or image, or Shadertoy's channels.
pub fn may_sample(text: &str) -> bool {
    let is_type = |word| {
        ["sampler", "texture", "image"].iter().any(|stem| opaque_parts(word, stem).is_some())
    };
    words(text)
        .any(|word| is_type(word) || word == "samplerExternalOES" || word.starts_with("iChannel"))
}

/// Whether the text has something that only Vulkan's GLSL allows.
pub fn is_vulkan(Expanded { tokens, extensions, .. }: &Expanded) -> bool {
    let shows_it = |at: usize| match &*tokens[at].text {
        "gl_VertexIndex" | "gl_InstanceIndex" | "nonuniformEXT" => true,
        "layout" if is_at(tokens, at + 1, "(") => {
            let parts = between_commas(tokens, at + 2..group_end(tokens, at + 1) - 1);
            parts
                .iter()
                .any(|part| listed("set push_constant constant_id", &tokens[part.start].text))
        }
        word => {
            let declares = tokens.get(at + 1).is_some_and(Token::is_word);
            declares && opaque_parts(word, "texture").is_some()
        }
    };
    let only_there = "vulkan_glsl nonuniform_qualifier samplerless_texture_functions";
    (0..tokens.len()).any(shows_it)
        || extensions.iter().any(|own| listed(only_there, feature(&own.name)))
}

/// The 32-bit type that holds one of 8 or 16 bits.
fn widened(word: &str) -> Option<String> {
    let (letter, rest) = word.split_at_checked(1)?;
    let shape = ["16", "32", "8"].iter().find_map(|bits| rest.strip_prefix(bits));
    match (letter, shape) {
        ("f" | "i" | "u", Some(shape)) if listed("vec2 vec3 vec4 mat2 mat3 mat4", shape) => {
            Some(format!("{}{shape}", letter.trim_start_matches('f')))
        }
        _ => {
            let stem = ["16_t", "32_t", "8_t"].iter().find_map(|bits| word.strip_suffix(bits))?;
            ["float", "int", "uint"].contains(&stem).then(|| stem.into())
        }
    }
}

/// A separate texture becomes a whole sampler, and a separate sampler an `int` that nothing reads.
pub fn translate(tokens: &[Token], is_vulkan: bool, remarks: &mut Vec<String>) -> Vec<Token> {
    let tokens = &compared::add_twins(tokens)[..];
    let (mut kept, mut at, mut skips) = (vec![], 0, vec![]);
    let mut is_widened = false;
    while let Some(token) = tokens.get(at) {
        if let Some((_, end)) = skips.pop_if(|(start, _)| *start == at) {
            at = end;
            continue;
        }
        let (word, is_call) = (&*token.text, is_at(tokens, at + 1, "("));
        // Outside Vulkan's GLSL, `sampler` and `texture2D` may be the names of variables.
        let is_type = tokens.get(at + 1).is_some_and(Token::is_word) || (is_vulkan && !is_call);
        let call_end = || group_end(tokens, at + 1);
        match word {
            "[" if is_at(tokens, at + 1, "[") => at = group_end(tokens, at) - 1,
            "debugPrintfEXT" if is_call => at = call_end() - 1,
            "nonuniformEXT" => {}
            "gl_VertexIndex" => kept.push(token.with("gl_VertexID")),
            "gl_InstanceIndex" => kept.push(token.with("gl_InstanceID")),
            "terminateInvocation" => kept.push(token.with("discard")),
            "sampler" | "samplerShadow" if is_type => kept.push(token.with("int")),
            _ if is_call && opaque_parts(word, "sampler").is_some() => {
                match &between_commas(tokens, at + 2..call_end() - 1)[..] {
                    [texture, _] => {
                        skips.push((texture.end, call_end()));
                        at += 1;
                    }
                    _ => kept.push(token.clone()),
                }
            }
            _ if !token.is_word() => {
                let is_half = word.contains('.') && word.to_ascii_lowercase().ends_with("hf");
                kept.push(if is_half {
                    token.with(&word[..word.len() - 2])
                } else {
                    token.clone()
                });
            }
            _ => kept.push(
                match (opaque_parts(word, "texture").filter(|_| is_type), widened(word)) {
                    (Some((scalar, shape)), _) => token.with(&format!("{scalar}sampler{shape}")),
                    (_, Some(wide)) => {
                        is_widened |= !word.contains("32");
                        token.with(&wide)
                    }
                    _ => token.clone(),
                },
            ),
        }
        at += 1;
    }
    if is_widened {
        remarks.push("Its 8-bit and 16-bit types are run with 32 bits.".into());
    }
    kept
}

/// Drops duplicate functions: overloads for a `texture2D` and a `sampler2D` can translate to the same text.
pub fn merge_overloads(declarations: &mut Vec<Declaration>) {
    let mut seen = HashSet::new();
    declarations.retain(|own| {
        let mut head = own.0.iter().take_while(|token| !token.is("{"));
        !(own.is_function() && head.any(|token| opaque_parts(&token.text, "sampler").is_some()))
            || seen.insert(own.0.iter().map(|token| token.text.clone()).collect::<Vec<_>>())
    });
}

/// Gives each array of descriptors that OpenGL cannot hold a single element, which every index
/// reaches. Outside Vulkan, an array of no size is as long as its indices make it.
pub fn shrink_descriptor_arrays(
    declarations: &mut [Declaration],
    is_vulkan: bool,
    remarks: &mut Vec<String>,
) {
    // OpenGL promises a stage 16 samplers and 8 of the other kinds. No driver has over 32.
    let most = if is_vulkan { 8 } else { 32 };
    let mut arrays = BTreeMap::new();
    for declaration in declarations.iter().filter(|d| d.has("uniform") || d.has("buffer")) {
        let is_opaque = |stem| opaque_parts(declaration.type_name(), stem).is_some();
        let holds_descriptors =
            declaration.is_block() || is_opaque("sampler") || is_opaque("image");
        for part in declaration.declarators() {
            if let [name, open, size @ .., close] = &declaration.0[part]
                && open.is("[")
                && close.is("]")
                && let length = constant_value(declarations, size)
                && ((size.is_empty() && is_vulkan) || (holds_descriptors && length > Some(most)))
            {
                arrays.insert(name.text.clone(), length);
            }
        }
    }
    for declaration in declarations {
        let declared: Vec<_> = match declaration.has("uniform") || declaration.has("buffer") {
            true => declaration.names().into_iter().map(String::from).collect(),
            false if declaration.members().is_some() => continue,
            false => vec![],
        };
        let mut at = declaration.members().map_or(0, |members| members.end);
        let tokens = &mut declaration.0;
        while at < tokens.len() {
            let is_member = at > 0 && tokens[at - 1].is(".");
            match arrays.get(&tokens[at].text).filter(|_| !is_member) {
                Some(_) if is_at(tokens, at + 1, "[") => {
                    let is_declared = declared.iter().any(|name| tokens[at].is(name));
                    let index = code_at(&tokens[at], if is_declared { "[1]" } else { "[0]" });
                    tokens.splice(at + 1..group_end(tokens, at + 1), index);
                }
                Some(Some(length))
                    if is_at(tokens, at + 2, "length") && is_at(tokens, at + 4, ")") =>
                {
                    tokens.splice(at..at + 5, code_at(&tokens[at], &length.to_string()));
                }
                _ => {}
            }
            at += 1;
        }
    }
    for name in arrays.keys().map(|name| as_written(name)).collect::<BTreeSet<_>>() {
        remarks
            .push(format!("The array `{name}` is given one element, which every index reaches."));
    }
}
