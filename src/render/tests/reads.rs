//! Each view's declaration of the settings that it reads, held against its real pictures.

use super::variants::{every_choice, mixed_scene};
use super::*;
use crate::render::{Effect, idle, reads};
use crate::settings::Key;

/// Another value for keys of every table.
const CHANGES: &str = "post_depth=off stencil_export=off lights=9 exposure=1 camera.turn=90 \
    raster.alpha=sharpened raster.centroid=on raster.shading=per-sample raster.tagged=['leaf'] \
    coverage.bit=2 coverage.backdrop=shaded coverage.early_tests=on coverage.cutout_prepass=off \
    coverage.rate=1 coverage.alpha=sharpened coverage.centroid=on coverage.sub_pixel=once \
    deferred.lighting=per-pixel deferred.edge_test=discontinuity deferred.depth_threshold=0.5 \
    resolve.filter=tent resolve.width=5 resolve.weighting=tone-map-first \
    stencil.source=rings stencil.mapping=surface stencil.offset=7 stencil.reference=9 \
    stencil.isolate=2 stencil.mark_mixed=on second_draw.on=on second_draw.on_pass=invert \
    transparency.method=weighted transparency.early_tests=on transparency.mark_overflow=off \
    visibility.show=triangles shader.show=depth";

#[test]
fn settings_said_to_leave_the_picture_alone_do() {
    let renderer = renderer(mixed_scene());
    let (caps, scene) = (renderer.gpu().caps(), renderer.scene());
    let picture =
        |settings: &Settings| renderer.render(settings, Detail::Bare).unwrap().pixels().unwrap();
    for words in every_choice() {
        let before = settings([40, 24], 4, &words);
        let mut after = before.clone();
        for (key, value) in CHANGES.split(' ').map(|change| change.split_once('=').unwrap()) {
            if reads(&after, caps, scene).effect(Key::named(key).unwrap()) != Effect::Picture {
                after.set_named(key, value).unwrap();
            }
        }
        assert!(after != before);
        let off = crate::render::differing_pixels(&picture(&before), &picture(&after), 1);
        assert_eq!(off, 0, "{words}: {:?}", after.changes());
    }
}

#[test]
fn a_key_is_idle_only_if_it_changes_no_side_and_no_frame() {
    let (gpu, scene) = (gpu::for_test(), builtin::build("foliage").unwrap());
    let ignored = |frames: &[&str], given: &[&str]| -> Vec<&str> {
        let given: Vec<_> = given.iter().map(|name| Key::named(name).unwrap()).collect();
        let frames: Vec<_> = frames.iter().map(|words| settings(SMALL, 4, words)).collect();
        let found = idle(&frames, &given, gpu.caps(), &scene);
        found.into_iter().filter(|idle| idle.ignored).map(|idle| idle.key.name()).collect()
    };
    assert_eq!(ignored(&["view=shaded"], &["coverage.alpha", "lights"]), ["coverage.alpha"]);
    assert_eq!(ignored(&[""], &["coverage.alpha", "coverage.rate"]), ["coverage.rate"]);
    assert!(ignored(&["", "time=1"], &["camera.turn"]).is_empty());
    let compared = "view=shaded compare.mode=wipe";
    assert_eq!(ignored(&[compared], &[]), ["post_depth"]);
    assert_eq!(ignored(&[&format!("{compared} compare.b=['samples=4']")], &[]), ["samples"]);
    let two_views = format!("{compared} compare.b=['view=coverage']");
    assert!(ignored(&[&two_views], &["coverage.alpha", "resolve.filter"]).is_empty());
}
