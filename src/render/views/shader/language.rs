//! Post-depth coverage and stencil export in the user's text: which of their names this driver
//! has, and what the text implies by the specification.

use std::fmt::Write;

use crate::glsl::{LOOP_PRELUDE, Unit, is_variable};
use crate::gpu::{Caps, Extension};
use crate::settings::Tests;

pub const EXPORT: &str = "gl_FragStencilRefARB";
/// Takes the export where the driver has no place for it.
pub const EXPORT_STAND_IN: &str = "lab_stencil";

/// Redirects `gl_SampleMaskIn` where post-depth coverage is emulated. `user/epilogue.glsl`
/// undefines the macro, and brings in `lab_listed_mask`.
const LISTED_MASK: &str = "layout(early_fragment_tests) in;
int[1] lab_listed_mask();
int lab_users_mask_in[1] = lab_listed_mask();
#define gl_SampleMaskIn lab_users_mask_in
";

/// Enables whichever name of each extension the driver has, preferring the one asked for.
pub fn settle_extensions(unit: &mut Unit, caps: &Caps, remarks: &mut Vec<String>) {
    let mut choose = |unit: &Unit, names: [Extension; 2]| {
        let is_asked = |name: &Extension| unit.requests.iter().any(|r| r.name == name.name());
        let asked: Vec<_> = names.into_iter().filter(is_asked).collect();
        let used = caps.working(&asked).or(caps.working(&names))?;
        if let Some(missing) = asked.first().filter(|_| !asked.contains(&used)) {
            let (missing, used) = (missing.name(), used.name());
            remarks.push(format!("This driver lacks {missing}, so {used} stands in for it."));
        }
        Some(used)
    };
    if unit.post_depth {
        let used = choose(unit, Extension::POST_DEPTH);
        unit.extensions.extend(used.map(|used| used.name().into()));
    }
    if unit.mentions(EXPORT) {
        let used = choose(unit, Extension::STENCIL_EXPORT);
        unit.extensions.extend(used.map(|used| used.name().into()));
        match used {
            Some(Extension::AmdStencilExport) => unit.rename(EXPORT, "gl_FragStencilRefAMD"),
            Some(_) => {}
            None => unit.rename(EXPORT, EXPORT_STAND_IN),
        }
    }
}

pub fn tests_of(unit: &Unit) -> Tests {
    match (unit.post_depth, unit.early_tests) {
        (true, _) => Tests::PostDepth,
        (_, true) => Tests::Early,
        _ => Tests::Late,
    }
}

/// What a stage of either kind starts with.
pub fn directives(unit: &Unit) -> String {
    let enabled = unit.extensions.iter().map(|name| format!("#extension {name} : enable\n"));
    let has_guards = unit.tokens().any(|token| token.is("lab_turn"));
    enabled.chain(has_guards.then(|| LOOP_PRELUDE.into())).collect()
}

/// What goes before the user's first line.
pub fn preamble(unit: &Unit) -> String {
    let mut text = directives(unit);
    // The ARB extension implies early tests, and the EXT one must be told.
    let is_native = Extension::POST_DEPTH.iter().any(|name| unit.extensions.contains(name.name()));
    text.push_str(match tests_of(unit) {
        Tests::PostDepth if !is_native => LISTED_MASK,
        Tests::PostDepth => "layout(early_fragment_tests) in;\nlayout(post_depth_coverage) in;\n",
        Tests::Early => "layout(early_fragment_tests) in;\n",
        Tests::Late => "",
    });
    if unit.mentions(EXPORT) {
        let _ = writeln!(text, "int {EXPORT_STAND_IN} = 0;");
    }
    text
}

/// For Vulkan's GLSL. Pictures of the frame are stored from the bottom up, so a shader that reads one
/// must count its rows that way too.
pub fn point_y_down(unit: &mut Unit, reads_a_frame: bool, remarks: &mut Vec<String>) {
    if unit.point_y_down() {
        remarks.push("It is Vulkan's GLSL, so y runs down for `dFdy` and within a pixel.".into());
    }
    if unit.mentions("gl_FragCoord") && unit.frag_coord().is_none() {
        remarks.push(match reads_a_frame {
            true => "`gl_FragCoord` starts at the lower left, as the frame's pictures do, and not at the upper left as in Vulkan.".into(),
            false => {
                unit.count_rows_from_the_top();
                "It is Vulkan's GLSL, so `gl_FragCoord` starts at the upper left.".into()
            }
        });
    }
}

pub fn has_side_effects(unit: &Unit) -> bool {
    let stems = ["imageStore", "imageAtomic", "atomic"];
    let mut stored = unit.variables("buffer").flat_map(|block| block.globals());
    unit.tokens().any(|token| stems.iter().any(|stem| token.text.starts_with(stem)))
        || stored.any(|name| unit.writes(&name))
}

/// A sentence for each thing that follows from the text. Sections are of OpenGL 4.5 core.
pub fn implications(unit: &Unit) -> Vec<String> {
    let tests = tests_of(unit);
    let early = match tests {
        Tests::PostDepth => "post-depth coverage",
        _ => "early tests",
    };
    let is_early = tests != Tests::Late;
    let has_sample_input = (unit.declarations.iter())
        .any(|input| is_variable(input, "in") && input.0.iter().any(|token| token.is("sample")));
    let per_sample =
        (["gl_SampleID", "gl_SamplePosition"].into_iter().find(|name| unit.has_code(name)))
            .map(|name| format!("reads `{name}`"))
            .or(has_sample_input.then(|| "has a `sample` input".into()));
    let reads_mask = unit.mentions("gl_SampleMaskIn");
    let mut found = vec![];
    let mut say = |holds: bool, what: &str, sections: &str| {
        found.extend(holds.then(|| format!("The shader {what} ({sections}).")));
    };
    if let Some(why) = &per_sample {
        let bit = if reads_mask {
            ", and each run sees only its own bit of `gl_SampleMaskIn`"
        } else {
            ""
        };
        say(
            true,
            &format!("{why}, so it runs per sample{bit}"),
            "OpenGL 4.5, 15.2.2; GLSL 4.50, 7.1",
        );
    }
    say(
        reads_mask && tests == Tests::PostDepth,
        "has post-depth coverage, so `gl_SampleMaskIn` holds only the samples that passed the tests",
        "ARB_post_depth_coverage, on 15.2.2",
    );
    say(
        reads_mask && tests == Tests::Early,
        "has early tests but no post-depth coverage, so `gl_SampleMaskIn` still holds the samples that failed",
        "OpenGL 4.5, 15.2.2",
    );
    let asks_for = |name: Extension| unit.requests.iter().any(|asked| asked.name == name.name());
    say(
        unit.post_depth
            && !unit.early_tests
            && asks_for(Extension::ExtPostDepth)
            && !asks_for(Extension::ArbPostDepth),
        "lacks `layout(early_fragment_tests) in;`, which is added here; without it, it would not link",
        "EXT_post_depth_coverage",
    );
    for (word, what, so) in [
        (EXPORT, "exports stencil", "the export is ignored"),
        ("gl_FragDepth", "writes `gl_FragDepth`", "that value is ignored"),
        ("discard", "discards", "depth is written anyway"),
        ("gl_SampleMask", "writes `gl_SampleMask`", "the samples that it drops write depth anyway"),
    ] {
        say(
            is_early && unit.mentions(word),
            &format!("{what} under {early}, so {so}"),
            "OpenGL 4.5, 14.9",
        );
    }
    say(
        !is_early && unit.mentions("gl_FragDepth"),
        "writes `gl_FragDepth`, so it must on every path, and that value meets the depth test",
        "OpenGL 4.5, 15.2.3",
    );
    say(
        !is_early && unit.mentions(EXPORT),
        "exports stencil, so a path that does not gives an undefined value, not the fixed reference",
        "ARB_shader_stencil_export",
    );
    say(
        !is_early && has_side_effects(unit),
        "stores to memory under late tests, so hidden fragments store too",
        "OpenGL 4.5, 15.2.4",
    );
    found
}
