//! The visibility view, held against forward shading.

use super::*;
use crate::scene::Alpha;

const SIZE: [u32; 2] = [96, 54];

#[test]
fn the_visibility_buffer_matches_forward_shading() {
    assert_rebuilt_alike(["foliage", "centroid", "metal", "showcase"].into_iter().map(built_in));
}

#[test]
#[ignore = "needs SAMPLESCOPE_MODELS"]
fn it_does_so_on_real_models() {
    assert_rebuilt_alike(showcase_models().map(renderer));
}

fn assert_rebuilt_alike(renderers: impl Iterator<Item = Renderer>) {
    for renderer in renderers {
        let forward = render(&renderer, [320, 180], 4, "view=shaded");
        for words in ["", "post_depth=off", "without=post-depth"] {
            let rebuilt = render(&renderer, [320, 180], 4, &format!("view=visibility {words}"));
            let share = rebuilt.per_pixel(differing(&rebuilt, &forward, 2) as u64);
            assert!(share <= 0.005, "{} {words}: {share}", renderer.scene().name);
        }
    }
}

#[test]
fn the_visibility_buffer_shades_each_fragment_once() {
    let renderer = built_in("showcase");
    let shades = render(&renderer, SIZE, 4, "view=visibility").stats().unwrap().shades;
    assert_eq!(
        shades,
        render(&renderer, SIZE, 4, "view=deferred deferred.lighting=per-fragment")
            .stats()
            .unwrap()
            .shades
    );
}

fn bare(renderer: &Renderer, size: [u32; 2], words: &str) -> Frame {
    renderer.render(&settings(size, 4, words), Detail::Bare).unwrap()
}

#[test]
fn a_frame_that_keeps_no_masks_has_the_same_picture_and_no_pre_pass() {
    let renderer = built_in("foliage");
    for rules in ["", "raster.alpha=hashed", "raster.centroid=on", "raster.shading=per-sample"] {
        let words = format!("view=visibility post_depth=off {rules}");
        let (without, with) = (bare(&renderer, SIZE, &words), render(&renderer, SIZE, 4, &words));
        assert_eq!(differing(&without, &with, 0), 0, "{rules}");
        let has_prepass =
            |frame: &Frame| frame.steps.iter().any(|it| it.pass.label.contains("pre-pass"));
        assert!(has_prepass(&with) && !has_prepass(&without), "{rules}");
    }
}

#[test]
fn coplanar_cut_outs_and_solids_tie_as_in_forward_shading() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..12 {
        let mut flat = Flat::new(SMALL);
        for layer in 0..4 {
            let color = [layer as f32 / 4.0, rng.f32(), rng.f32(), 1.0];
            flat = match rng.bool() {
                true => flat.with_cover(0.5, color),
                false => flat.with_left_half(0.5, color),
            };
        }
        for material in &mut flat.0.materials {
            (material.alpha, material.base_color.w) =
                [(Alpha::Opaque, 1.0), (Alpha::Mask(0.5), 0.9), (Alpha::Mask(0.5), 0.1)]
                    [rng.usize(..3)];
        }
        let renderer = flat.renderer();
        let [forward, stored] = ["view=shaded", "view=visibility post_depth=off"]
            .map(|words| bare(&renderer, SMALL, words));
        assert_eq!(differing(&forward, &stored, 1), 0);
    }
}

#[test]
fn an_overfull_list_loses_no_fragment_with_one_set_of_textures_or_many() {
    const SIZE: [u32; 2] = [60, 60];
    let mut one_set = super::textures::tiles();
    one_set.materials.iter_mut().for_each(|material| material.base_color_texture = None);
    for scene in [one_set, super::textures::tiles()] {
        let renderer = renderer(scene);
        let words = |view| format!("view={view} raster.shading=per-sample camera.yaw=20");
        let [forward, stored, again] = ["shaded", "visibility", "visibility"]
            .map(|view| render(&renderer, SIZE, 4, &words(view)));
        let shades = stored.stats().unwrap().shades;
        assert!(stored.per_pixel(shades) > 2.0, "the list holds {shades} shades");
        assert_eq!(shades, forward.stats().unwrap().shades);
        let share = stored.per_pixel(differing(&forward, &stored, 2) as u64);
        assert!(share <= 0.005, "{share}");
        let [a, b] = [stored, again].map(|frame| frame.dump().unwrap().color.unwrap().values);
        assert!(a == b);
    }
}
