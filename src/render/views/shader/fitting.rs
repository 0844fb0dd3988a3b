//! Adjusts a translated stage so that it links with the lab's code, and with the user's other stage.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use crate::glsl::{self, Unit};
use crate::gpu::{Scalar, Shader, Source, TexelFormat};

/// Whether the lab's text round the user's, or the inspector's, has a use for a name.
pub fn is_ours(name: &str) -> bool {
    static GLOBALS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let flags = ["STORE_MASK", "STORE_OWNER", "STORE_ID", "STORE_BITS", "REPLAY"];
        let texts = ["user/epilogue.glsl", "inspect/find.frag"].map(|fragment| {
            let shader = Shader::new(Source::File("user/feeds.glsl"), Source::File(fragment));
            flags.into_iter().fold(shader, Shader::flag).texts()
        });
        let declared = texts.iter().flatten().flat_map(|(_, text)| glsl::declarations_of(text));
        declared
            .flat_map(|declaration| declaration.globals())
            .filter(|name| name != "main")
            .collect()
    });
    let stems = ["lab_", "LAB_", "STORE_", "REPLAY", "LISTED_MASKS", "POST_DEPTH_", "STENCIL_REF"];
    GLOBALS.contains(name) || stems.iter().any(|stem| name.starts_with(stem))
}

/// A varying with a location in only one stage is matched by its name, as most drivers do.
pub fn match_by_name_or_location(vertex: &mut Unit, fragment: &mut Unit) {
    let names = |own: &glsl::Declaration| -> Vec<String> {
        let names = if own.is_block() { vec![own.type_name()] } else { own.names() };
        names.into_iter().map(String::from).collect()
    };
    let is_placed = |own: &glsl::Declaration| own.0.iter().any(|token| token.is("location"));
    let varyings = vertex.variables("out").chain(fragment.variables("in"));
    let unplaced: HashSet<_> = varyings.filter(|own| !is_placed(own)).flat_map(names).collect();
    for (unit, storage) in [(vertex, "out"), (fragment, "in")] {
        for own in unit.declarations.iter_mut().filter(|own| glsl::is_variable(own, storage)) {
            if names(own).iter().any(|name| unplaced.contains(name)) {
                own.retain_layout(|id| !glsl::listed("location component", id));
            }
        }
    }
}

/// In Vulkan each stage declares its own part of the push constants, often under one block's name.
pub fn part_unlike_blocks(vertex: &mut Unit, fragment: &Unit) {
    let members = |block: &glsl::Declaration| {
        let tokens = block.members().map_or(&[][..], |members| &block.0[members]);
        tokens.iter().map(|token| token.text.clone()).collect::<Vec<_>>()
    };
    let named = |block: &&mut glsl::Declaration| block.is_block() && !block.names().is_empty();
    for block in vertex.declarations.iter_mut().filter(named).filter(|block| block.has("uniform")) {
        let twin = fragment.variables("uniform").find(|twin| twin.type_name() == block.type_name());
        if twin.is_some_and(|twin| members(twin) != members(block)) {
            let name = block.type_at();
            block.0[name] = block.0[name].with(&format!("{}_vertex", block.type_name()));
        }
    }
}

/// Gives each image a format: its own if it is stored to, and otherwise one that holds anything.
pub fn settle_images(unit: &mut Unit, images: &mut BTreeMap<String, (TexelFormat, bool)>) {
    let stores = unit.tokens().any(|t| t.is("imageStore") || t.text.starts_with("imageAtomic"));
    for declaration in unit.declarations.iter_mut().filter(|d| d.has("uniform")) {
        let Some((scalar, shape)) = glsl::opaque_parts(declaration.type_name(), "image") else {
            continue;
        };
        let scalar =
            [("i", Scalar::Int), ("u", Scalar::Uint)].into_iter().find(|(s, _)| *s == scalar);
        let is_written = (stores && !declaration.has("readonly")) || shape == "Buffer";
        let own = declaration.qualifiers().find_map(TexelFormat::named).filter(|_| is_written);
        let format = own.unwrap_or(TexelFormat::widest(scalar.map_or(Scalar::Float, |(_, s)| s)));
        declaration.retain_layout(|id| TexelFormat::named(id).is_none());
        declaration.prepend(&format!("layout({})", format.name));
        images.extend(
            declaration.names().into_iter().map(|name| (name.into(), (format, is_written))),
        );
    }
}
