//! Every value of every setting renders, with no GL error, and between them they use every shader.

use std::collections::BTreeSet;

use super::*;
use crate::render::EXAMPLES;
use crate::settings::*;

pub fn each<T: Choice>(before: &str, key: &str) -> Vec<String> {
    T::ALL.iter().map(|value| format!("{before} {key}={}", value.name())).collect()
}

/// Each choice of each view, one at a time.
pub fn every_choice() -> Vec<String> {
    let mut all = [
        each::<Heatmap>("", "coverage.show"),
        each::<Order>("coverage.prepass=on coverage.keep=5 coverage.centroid=on", "coverage.order"),
        each::<StencilPattern>("coverage.backdrop=flat", "coverage.stencil_pattern"),
        each::<Shading>("", "coverage.shading"),
        each::<Backdrop>("", "coverage.backdrop"),
        each::<AlphaRule>("", "coverage.alpha"),
        each::<SubPixel>("", "coverage.sub_pixel"),
        each::<ShadingRate>(
            "view=visibility raster.alpha=sharpened raster.centroid=on",
            "raster.shading",
        ),
        each::<Minification>("view=shaded materials.specular_aa=on", "materials.minification"),
        each::<CutoutMipmaps>("view=visibility", "materials.cutout_mipmaps"),
        each::<ResolveFilter>("view=shaded", "resolve.filter"),
        each::<Weighting>("view=deferred", "resolve.weighting"),
        each::<DeferredShow>("view=deferred", "deferred.show"),
        each::<DeferredShow>("view=deferred deferred.lighting=compact", "deferred.show"),
        each::<ShadingRate>(
            "view=deferred deferred.lighting=compact without=post-depth",
            "raster.shading",
        ),
        each::<Lighting>("view=deferred", "deferred.lighting"),
        each::<EdgeTest>("view=deferred", "deferred.edge_test"),
        each::<StencilShow>("view=stencil stencil.mark_mixed=on", "stencil.show"),
        each::<IdSource>(
            "view=stencil stencil.mapping=surface stencil.discard_below=3",
            "stencil.source",
        ),
        each::<StencilMethod>("view=stencil", "stencil.method"),
        each::<Tests>("view=stencil", "stencil.tests"),
        each::<Oit>("view=transparency transparency.budget_mib=0.25", "transparency.method"),
        each::<TransparencyShow>(
            "view=transparency transparency.budget_mib=0.002",
            "transparency.show",
        ),
        each::<QualityShow>("view=quality quality.samples=16 post.frames=2", "quality.show"),
        each::<Technique>("view=quality quality.samples=16", "quality.technique"),
        each::<PostFilter>("view=shaded post.frames=2", "post.filter"),
        each::<VisibilityShow>("view=visibility", "visibility.show"),
        each::<ShaderShow>("view=shader", "shader.show"),
    ]
    .concat();
    all.extend(each::<View>(
        "post_depth=off stencil_export=off transparency.budget_mib=0.25",
        "view",
    ));
    all.extend(each::<View>(
        "without=post-depth without=export transparency.budget_mib=0.25",
        "view",
    ));
    all
}

/// Textured cut-outs, glass and plain solids, so that every path has something to draw.
pub fn mixed_scene() -> Scene {
    let mut scene = builtin::build("foliage").unwrap();
    let last = scene.instances.len() - 1;
    let glass = Material {
        base_color: [0.2, 0.5, 1.0, 0.5].into(),
        alpha: crate::scene::Alpha::Blend,
        ..Material::default()
    };
    let material = scene.add_material(glass);
    let (mesh, transform) = (scene.instances[last].mesh, scene.instances[last].transform);
    scene.add_object("glass", mesh, material, Mat4::from_translation(Vec3::splat(0.2)) * transform);
    scene
}

#[test]
fn every_choice_renders_and_fits_the_memory_estimate() {
    const SIZE: [u32; 2] = [48, 27];
    let renderer = renderer(mixed_scene());
    let most = *multisampled().last().unwrap();
    for words in every_choice() {
        let frame = renderer.render(&settings(SIZE, most, &words), Detail::Samples);
        let frame = frame.unwrap_or_else(|error| panic!("{words}: {error}"));
        assert!(frame.colors.samples.is_some(), "{words}");
        assert!(frame.stats().unwrap().draw_calls > 0, "{words}");
        assert!(frame.legend().unwrap().is_none_or(|legend| !legend.title.is_empty()));
        let estimate = frame.plan.footprint.bytes(SIZE, most);
        // Each pool of nodes, the reference's too, has a budget of its own.
        let own = &frame.settings.transparency;
        let pools = match frame.settings.view {
            View::Transparency => 1 + u8::from(own.show == TransparencyShow::Difference),
            _ => 0,
        };
        let estimate = estimate + (f32::from(pools) * own.budget_mib * 1048576.0) as u64;
        assert!(frame.bytes() <= estimate, "{words}: {} > {estimate}", frame.bytes());
        crate::inspect::pixel(&frame, [24, 14]).unwrap();
    }
    for example in crate::render::EXAMPLES {
        let mut settings = settings(SIZE, most, "view=shader");
        settings.shader.source = Some(example.source.into());
        renderer.render(&settings, Detail::Bare).unwrap();
    }
    let gpu = renderer.gpu();
    crate::bench::alpha_ramp(gpu, most).unwrap();
    crate::bench::early_stencil(&renderer, &settings(SIZE, most, ""), &crate::bench::Effort::QUICK)
        .unwrap();
    let small = Settings { scene: "sparkles".into(), ..settings(SIZE, most, "view=shaded") };
    let captured = super::built_in("sparkles");
    let frame = captured.render(&Settings { post_depth: false, ..small.clone() }, Detail::Samples);
    crate::inspect::pixel(&frame.unwrap(), [24, 14]).unwrap();
    let weighted = settings(SIZE, most, "view=shaded resolve.weighting=inverse-luminance");
    crate::diagnose::run(&captured, &weighted, &crate::job::Reporter::silent()).unwrap();
    let cut = settings(SIZE, most, "view=shaded raster.alpha=sharpened");
    let mut edited = Settings { view: View::Shader, ..cut };
    let discards = "in vec2 uv; out vec4 o; void main() { o = uv.xyxy; if (o.a < 0.5) discard; }";
    edited.shader.source = Some(discards.into());
    renderer.render(&edited, Detail::Bare).unwrap();
    let moving = super::motion::sliding(crate::scene::animation::Property::Translation);
    let temporal = settings(SIZE, 1, "view=shaded post.filter=taa post.frames=2 time=0.5");
    super::renderer(moving).render(&temporal, Detail::Bare).unwrap();
    let shaded = settings(SIZE, most, "view=shaded");
    let still = renderer.render(&shaded, Detail::Bare).unwrap();
    renderer.judge().forward_shades(&shaded, &still).unwrap();
    renderer.judge().fragments(&shaded).unwrap();
    // The probes' shaders have tests of their own, and the last is linked only to be dropped.
    let mut unused = gpu.unused_shader_files();
    unused.retain(|path| !path.starts_with("check"));
    // The prelude is pasted in, and not included. Only a software driver is tried for long loops.
    unused.retain(|path| !path.contains("loop"));
    assert_eq!(unused, ["gpu/extension.frag"]);
}

#[test]
fn every_view_renders_at_every_count_and_detail_changes_no_pixel() {
    let renderer = built_in("solids");
    for samples in gpu::for_test().caps().counts() {
        for words in each::<View>("", "view") {
            let settings = settings([33, 19], samples, &words);
            let [bare, detailed] = [Detail::Bare, Detail::Samples]
                .map(|detail| renderer.render(&settings, detail).unwrap());
            assert_eq!(differing(&bare, &detailed, 0), 0, "{samples}x {words}");
            assert!(
                bare.pixels().unwrap().chunks(4).collect::<BTreeSet<_>>().len() > 2,
                "{samples}x {words}"
            );
        }
    }
}

#[test]
fn every_example_shader_runs() {
    let renderer = built_in("solids");
    for example in EXAMPLES {
        let mut settings = settings([32, 18], 4, "view=shader");
        settings.shader.source = Some(example.source.into());
        let frame = renderer
            .render(&settings, Detail::Counted)
            .unwrap_or_else(|e| panic!("{}: {e}", example.name));
        assert!(frame.stats().unwrap().edge_pixels > 0);
    }
}
