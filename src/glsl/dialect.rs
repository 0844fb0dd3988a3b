//! The words of older GLSL, of GLSL ES and of 4.60, as GLSL 4.50 has them.

use std::collections::HashSet;

use super::declaration::{Declaration, is_at, listed, split};
use super::lex::{Place, Token, lines, tokens_of};
use super::sections::UserStage;

/// Goes before each name of the user's that the compiler or the lab has a use for.
const PREFIX: &str = "user_";

/// Goes before the name of the shadow sampler that is declared for a Vulkan texture read with comparison.
pub const TWIN_PREFIX: &str = "userCompared_";

fn prefixed(token: &Token) -> Token {
    token.with(&format!("{PREFIX}{}", token.text))
}

/// A name from the driver, or a whole message, with the names as the user wrote them.
pub fn as_written(text: &str) -> String {
    let pieces = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    pieces
        .map(|piece| {
            piece.strip_prefix(PREFIX).or(piece.strip_prefix(TWIN_PREFIX)).unwrap_or(piece)
        })
        .collect()
}

/// Ordinary names in some dialect, that are keywords or reserved in 4.50.
const LATER_KEYWORDS: &str = "sample patch buffer shared precise resource subroutine smooth flat \
    noperspective coherent volatile restrict readonly writeonly filter active common partition \
    superp input output half fixed";

/// Functions that GLSL 1.30 gave one name, without the suffix of any extension.
const SAMPLING: [(&str, &str); 8] = [
    (
        "texture1D texture2D texture3D textureCube texture2DRect texture1DArray texture2DArray",
        "texture",
    ),
    ("texture1DLod texture2DLod texture3DLod textureCubeLod texture2DArrayLod", "textureLod"),
    ("texture1DProj texture2DProj texture3DProj texture2DRectProj", "textureProj"),
    ("texture1DProjLod texture2DProjLod texture3DProjLod", "textureProjLod"),
    ("texture1DGrad texture2DGrad texture3DGrad textureCubeGrad", "textureGrad"),
    ("texture1DOffset texture2DOffset texture3DOffset texture2DRectOffset", "textureOffset"),
    (
        "texelFetch1D texelFetch2D texelFetch3D texelFetchBuffer texelFetch2DRect \
         texelFetch2DArray texelFetch2DMS",
        "texelFetch",
    ),
    (
        "textureSize1D textureSize2D textureSize3D textureSizeCube textureSize2DRect \
         textureSize2DArray textureSize2DMS textureSizeBuffer",
        "textureSize",
    ),
];

/// New in 4.60, and in ARB extensions before.
const OF_460: &str = "anyInvocation allInvocations allInvocationsEqual gl_BaseVertex \
    gl_BaseInstance gl_DrawID atomicCounterAdd atomicCounterSubtract atomicCounterMin \
    atomicCounterMax atomicCounterAnd atomicCounterOr atomicCounterXor atomicCounterExchange \
    atomicCounterCompSwap";

/// Today's name for an old sampling function.
fn modern_name(word: &str) -> Option<&'static str> {
    let plain =
        word.starts_with("tex").then(|| word.trim_end_matches("EXT").trim_end_matches("ARB"))?;
    SAMPLING.iter().find(|(old, _)| listed(old, plain)).map(|(_, new)| *new)
}

/// Translates the words that need no declaration. `is_ours` tells the lab's names.
pub fn translate(
    tokens: Vec<Token>,
    role: UserStage,
    is_ours: impl Fn(&str) -> bool,
) -> Vec<Token> {
    let functions = split(&tokens).into_iter().filter(Declaration::is_function);
    let defined: HashSet<String> = functions.flat_map(|function| function.globals()).collect();
    // If a shader calls `texture2D` and defines `texture`, that is its own function, and not an overload.
    let old_calls =
        tokens.windows(2).filter(|two| two[1].is("(") && !defined.contains(&*two[0].text));
    let modern: HashSet<_> = old_calls.filter_map(|two| modern_name(&two[0].text)).collect();
    let translate = |(at, token): (usize, &Token)| {
        let word = &*token.text;
        let is_call = is_at(&tokens, at + 1, "(");
        let is_qualifier = || {
            let before = at.checked_sub(1).map_or("", |before| &tokens[before].text);
            tokens.get(at + 1).is_some_and(Token::is_word)
                || (word == "subroutine" && is_call)
                || (word == "buffer" && before == ")" && is_at(&tokens, at + 1, ";"))
                || (word == "shared" && tokens[..at].iter().rev().take(8).any(|t| t.is("layout")))
        };
        match word {
            _ if !token.is_word() => token.clone(),
            "varying" => token.with(if role == UserStage::Vertex { "out" } else { "in" }),
            "attribute" => token.with("in"),
            "gl_FragDepthEXT" => token.with("gl_FragDepth"),
            "gl_FragStencilRefAMD" => token.with("gl_FragStencilRefARB"),
            "samplerExternalOES" => token.with("sampler2D"),
            "texture" if !is_call => prefixed(token),
            _ if modern.contains(word) && defined.contains(word) => prefixed(token),
            _ if word.starts_with(PREFIX) || is_ours(word) => prefixed(token),
            _ if listed(LATER_KEYWORDS, word) && !is_qualifier() => prefixed(token),
            _ if defined.contains(word) => token.clone(),
            _ if (is_call || word.starts_with("gl_")) && listed(OF_460, word) => {
                token.with(&format!("{word}ARB"))
            }
            _ if is_call => token.with(modern_name(word).unwrap_or(word)),
            _ => token.clone(),
        }
    };
    tokens.iter().enumerate().map(translate).collect()
}

/// Precision has no meaning on the desktop, whose compilers refuse it for some types.
pub fn without_precision(tokens: &[Token]) -> Vec<Token> {
    let is_level = |token: &Token| ["lowp", "mediump", "highp"].contains(&&*token.text);
    let (mut kept, mut rest) = (vec![], tokens);
    while let Some(token) = rest.split_off_first() {
        match rest {
            [level, _, end, after @ ..]
                if token.is("precision") && is_level(level) && end.is(";") =>
            {
                rest = after
            }
            _ if is_level(token) => {}
            _ => kept.push(token.clone()),
        }
    }
    kept
}

/// The declarations of one of the lab's own texts, in every branch.
pub fn declarations_of(text: &str) -> Vec<Declaration> {
    let lines = lines(text).unwrap_or_default();
    let code = lines.iter().filter(|line| !line.code.trim_start().starts_with('#'));
    let tokens = code.flat_map(|line| tokens_of(&line.code, Place::default()));
    split(&tokens.map(|token| Token { place: Place::default(), ..token }).collect::<Vec<_>>())
}

macro_rules! stand_ins {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!("../../shaders/user/stand_ins/", $file))),*)
    };
}

/// Declares what the text uses but expects an older GLSL, or Shadertoy, to supply, such as `gl_TexCoord`.
pub fn add_stand_ins(declarations: &mut Vec<Declaration>, role: UserStage) {
    let mut library = declarations_of(match role {
        UserStage::Vertex => stand_ins!("state.glsl", "vertex.glsl"),
        UserStage::Fragment => stand_ins!("state.glsl", "fragment.glsl"),
    });
    let own: HashSet<String> = declarations.iter().flat_map(Declaration::globals).collect();
    let is_shadertoy = own.contains("mainImage") && !own.contains("main");
    if is_shadertoy {
        library.extend(declarations_of(stand_ins!("shadertoy.glsl")));
    }
    let words_of = |all: &[Declaration]| -> HashSet<String> {
        let words = all.iter().flat_map(|declaration| &declaration.0).filter(|t| t.is_word());
        words.map(|token| token.text.to_string()).collect()
    };
    let mut wanted = words_of(declarations);
    wanted.extend(is_shadertoy.then(|| "main".into()));
    // The library declares before use, so one walk backwards finds all that is needed.
    let mut supplied = HashSet::new();
    for stand_in in library.into_iter().rev() {
        let names = stand_in.globals();
        if names.iter().any(|name| wanted.contains(name) && !own.contains(name)) {
            wanted.extend(words_of(std::slice::from_ref(&stand_in)));
            declarations.insert(if names == ["main"] { declarations.len() } else { 0 }, stand_in);
            supplied.extend(names);
        }
    }
    supplied.retain(|name| {
        name.starts_with("gl_") || name.starts_with("shadow") || name == "ftransform"
    });
    for token in declarations.iter_mut().flat_map(|declaration| &mut declaration.0) {
        if supplied.contains(&*token.text) {
            *token = prefixed(token);
        }
    }
}
