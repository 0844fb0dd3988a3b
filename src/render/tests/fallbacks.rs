//! NVIDIA has no stencil export, and older AMD no post-depth coverage. Both must see what others do.
//!
//! Each of the shaders that `user_shader::run` is given is held to the same rule.

use super::variants::{each, mixed_scene};
use super::*;
use crate::render::EXAMPLES;
use crate::settings::*;

/// How a frame differs from the native one, in its picture or in any buffer.
fn differences(native: &Frame, fallback: &Frame) -> Vec<&'static str> {
    let [a, b] = [native, fallback].map(|frame| frame.dump().unwrap());
    let bits = |dump: &crate::render::Dump| -> Vec<u32> {
        dump.color
            .iter()
            .flat_map(|color| color.values.as_flattened())
            .map(|c| c.to_bits())
            .collect()
    };
    let stencil = |dump: &crate::render::Dump| dump.stencil.as_ref().map(|all| all.values.clone());
    let checks = [
        ("picture", differing(native, fallback, 0) == 0),
        ("colour", bits(&a) == bits(&b)),
        ("stencil", stencil(&a) == stencil(&b)),
        ("masks", a.mask.map(|all| all.values) == b.mask.map(|all| all.values)),
        ("depth", a.depth.map(|all| all.values) == b.depth.map(|all| all.values)),
    ];
    checks.into_iter().filter(|(_, is_same)| !is_same).map(|(what, _)| what).collect()
}

/// Draws again without each extension, and describes each way in which that differs from `native`.
pub fn faults(renderer: &Renderer, native: &Frame, detail: Detail) -> Vec<String> {
    let without = |(driver, lacking): (&str, [Extension; 2])| {
        let mut settings = native.settings.clone();
        settings.disabled_extensions.extend(lacking.map(|extension| extension.name().to_owned()));
        match renderer.render(&settings, detail).map(|frame| differences(native, &frame)) {
            Ok(differences) if differences.is_empty() => None,
            Ok(differences) => {
                Some(format!("as {driver}, it differs in its {}", differences.join(", ")))
            }
            Err(error) => Some(format!("as {driver}: {error}")),
        }
    };
    let drivers = [("NVIDIA", Extension::STENCIL_EXPORT), ("older AMD", Extension::POST_DEPTH)];
    drivers.into_iter().filter_map(without).collect()
}

#[track_caller]
fn assert_all_equal(renderer: &Renderer, cases: impl IntoIterator<Item = (String, Settings)>) {
    let of_case = |(name, settings): (String, Settings)| {
        let native =
            renderer.render(&settings, Detail::Bare).unwrap_or_else(|e| panic!("{name}: {e}"));
        faults(renderer, &native, Detail::Bare)
            .into_iter()
            .map(move |fault| format!("{name}: {fault}"))
    };
    let all: Vec<_> = cases.into_iter().flat_map(of_case).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

const SIZE: [u32; 2] = [48, 27];

#[test]
fn every_view_equals_the_native_one() {
    let choices = [
        each::<View>("transparency.budget_mib=0.25 quality.samples=16", "view"),
        each::<Heatmap>("coverage.backdrop=flat", "coverage.show"),
        each::<AlphaRule>("coverage.show=mask coverage.stencil_pattern=stripes", "coverage.alpha"),
        each::<Shading>(
            "coverage.show=mask coverage.sample_mask=7 coverage.keep=5",
            "coverage.shading",
        ),
        each::<SubPixel>("coverage.order=back-to-front", "coverage.sub_pixel"),
        each::<Lighting>("view=deferred deferred.show=lit", "deferred.lighting"),
        each::<DeferredShow>("view=deferred", "deferred.show"),
        each::<ShadingRate>("view=visibility raster.alpha=to-coverage", "raster.shading"),
        each::<IdSource>("view=stencil", "stencil.source"),
        each::<StencilShow>("view=stencil", "stencil.show"),
        vec!["view=shaded resolve.filter=masked-box".into()],
    ];
    let case = |words: String| (words.clone(), settings(SIZE, 4, &words));
    assert_all_equal(&renderer(mixed_scene()), choices.concat().into_iter().map(case));
}

#[test]
fn masks_are_exact_at_every_count_where_surfaces_cut_through_each_other() {
    let case =
        |n| (format!("{n}x"), settings([96, 54], n, "coverage.show=mask coverage.backdrop=flat"));
    assert_all_equal(&built_in("solids"), [1].into_iter().chain(plain_counts()).map(case));
}

/// The specification leaves open what these store.
const UNDEFINED: [&str; 2] = ["A skipped export", "unwritten-export"];

#[test]
fn every_example_shader_equals_the_native_one() {
    let cases = EXAMPLES.iter().filter(|own| !UNDEFINED.contains(&own.name)).map(|example| {
        let mut settings = settings(SIZE, 4, "view=shader");
        settings.shader.source = Some(example.source.into());
        (example.name.to_owned(), settings)
    });
    assert_all_equal(&built_in("solids"), cases);
}

#[test]
fn every_preset_equals_the_native_one() {
    let mut all = vec![];
    for preset in presets::all().iter().filter(|own| !UNDEFINED.contains(&own.name)) {
        let mut own = Settings { size: Some(SIZE), ..preset.settings.clone() };
        (own.quality.samples, own.post.frames) = (16, 2);
        let renderer = built_in(&own.scene);
        let native = renderer.render(&own, Detail::Bare).unwrap();
        all.extend(
            faults(&renderer, &native, Detail::Bare)
                .iter()
                .map(|fault| format!("{}: {fault}", preset.name)),
        );
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}
