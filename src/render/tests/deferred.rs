//! Edge-only lighting, held against per-sample lighting and forward MSAA.

use std::collections::BTreeSet;

use super::*;

const SIZE: [u32; 2] = [160, 90];
const EXACT: [&str; 4] = ["edge-branch", "edge-stencil", "per-fragment", "packed"];

fn lit(renderer: &Renderer, samples: u32, lighting: &str, more: &str) -> Frame {
    render(
        renderer,
        SIZE,
        samples,
        &format!("view=deferred deferred.show=lit deferred.lighting={lighting} {more}"),
    )
}

fn assert_exact(renderer: &Renderer, counts: &[u32]) {
    for &n in counts {
        let name = &renderer.scene().name;
        let reference = lit(renderer, n, "per-sample", "");
        for method in EXACT {
            assert_eq!(
                differing(&lit(renderer, n, method, ""), &reference, 1),
                0,
                "{name} {n}x {method}"
            );
        }
        let emulated = lit(renderer, n, "packed", "without=post-depth");
        assert_eq!(differing(&emulated, &reference, 1), 0, "{name} {n}x emulated");
    }
}

#[test]
fn post_depth_methods_match_per_sample_lighting_on_every_scene() {
    for scene in builtin::ALL {
        assert_exact(&built_in(scene.name), &multisampled());
    }
}

#[test]
#[ignore = "needs SAMPLESCOPE_MODELS"]
fn they_match_on_real_models() {
    for scene in showcase_models() {
        assert_exact(&renderer(scene), &multisampled());
    }
}

#[test]
fn they_match_with_many_lights_and_without_stencil_export() {
    let renderer = built_in("solids");
    let small = |words: &str| {
        render(
            &renderer,
            [48, 27],
            4,
            &format!("view=deferred deferred.show=lit lights=1024 {words}"),
        )
    };
    let reference = small("deferred.lighting=per-sample");
    for words in [
        "",
        "deferred.lighting=edge-stencil without=export",
        "deferred.lighting=edge-stencil stencil_export=off",
    ] {
        assert_eq!(differing(&small(words), &reference, 1), 0, "{words}");
    }
    assert!(differing(&small("lights=1023"), &reference, 0) > 0, "the last light counts");
}

#[test]
fn raster_masks_miss_the_line_where_two_surfaces_cross() {
    let slanted = [[0.0, 0.0, 0.5 - 0.0448], [16.0, 0.0, 0.5 + 0.1152], [0.0, 16.0, 0.5 - 0.0448]];
    let renderer =
        Flat::new(SMALL).with_cover(0.5, WHITE).with(&slanted, [1.0, 0.0, 0.0, 1.0]).renderer();
    let green = |words: &str| {
        let frame = render(&renderer, SMALL, 4, &format!("view=deferred {words}"));
        frame.dump().unwrap().color.unwrap().at(PIXEL[0], PIXEL[1])[0][1]
    };
    for method in EXACT {
        assert!((green(&format!("deferred.lighting={method}")) - 0.5).abs() < 0.02, "{method}");
        assert!(
            (green(&format!("deferred.lighting={method} post_depth=off")) - 0.5).abs() > 0.45,
            "{method}"
        );
    }
    let missed = |words| {
        render(&renderer, SMALL, 4, &format!("view=deferred deferred.show=missed {words}"))
            .stats()
            .unwrap()
    };
    assert_eq!(
        (missed("").figure("missed_edges").unwrap(), missed("").figure("wrong_pixels").unwrap()),
        (0, 0)
    );
    assert!(missed("post_depth=off").figure("missed_edges").unwrap() >= 10);
}

#[test]
fn coplanar_surfaces_tie_alike_native_and_emulated() {
    let scene = Flat::new(SMALL).with_left_half(0.5, [1.0, 0.0, 0.0, 1.0]).with_cover(0.5, WHITE);
    let renderer = scene.with_cover(0.5, [0.0, 0.0, 1.0, 1.0]).renderer();
    let [native, emulated] = ["", "without=post-depth"].map(|more| {
        render(&renderer, SMALL, 4, &format!("view=deferred deferred.show=lit {more}"))
    });
    assert_eq!(differing(&native, &emulated, 0), 0);
    let [red, green, _] = native.dump().unwrap().color.unwrap().at(PIXEL[0], PIXEL[1])[0];
    assert!(red > 0.98 && (green - 0.5).abs() < 0.02, "the first drawn stays: {red} {green}");
}

#[test]
fn counts_are_those_that_the_dumped_masks_imply() {
    // The dense mesh has more extra fragments than the packed list holds.
    for (scene, n) in ["showcase", "dense"]
        .into_iter()
        .flat_map(|scene| multisampled().into_iter().map(move |n| (scene, n)))
    {
        let renderer = built_in(scene);
        let masks = lit(&renderer, n, "per-sample", "").dump().unwrap().mask.unwrap();
        let total = |of: &dyn Fn(&[u32]) -> usize| masks.pixels().map(of).sum::<usize>() as u64;
        let drawn = |pixel: &[u32]| pixel.iter().filter(|&&mask| mask != 0).count();
        let is_edge = |pixel: &[u32]| pixel.iter().any(|&mask| mask != pixel[0]);
        let fragments =
            total(&|pixel| pixel.iter().filter(|&&mask| mask != 0).collect::<BTreeSet<_>>().len());
        let on_edges =
            total(&|pixel| if is_edge(pixel) { drawn(pixel) } else { drawn(pixel).min(1) });
        for (method, shades) in [
            ("per-sample", total(&drawn)),
            ("per-pixel", total(&|pixel| drawn(&pixel[..1]))),
            ("edge-branch", on_edges),
            ("edge-stencil", on_edges),
            ("per-fragment", fragments),
            ("packed", fragments),
        ] {
            let stats = lit(&renderer, n, method, "").stats().unwrap();
            assert_eq!(
                (stats.shades, stats.edge_pixels),
                (shades, total(&|pixel| is_edge(pixel).into())),
                "{scene} {n}x {method}"
            );
            assert_eq!(
                stats.figure("gbuffer_bytes_per_sample").unwrap(),
                if n <= 16 { 16 } else { 20 }
            );
        }
    }
}

#[test]
fn merging_and_discontinuities_light_less_of_a_dense_mesh() {
    let renderer = built_in("dense");
    let shades = |words| lit(&renderer, 4, "packed", words).stats().unwrap().shades;
    let exact = shades("");
    assert!(
        shades("deferred.edge_test=merged") < exact
            && shades("deferred.edge_test=discontinuity") < exact
    );
    assert!(
        shades("deferred.edge_test=merged deferred.normal_threshold=60")
            < shades("deferred.edge_test=merged")
    );
}

#[test]
fn the_reference_matches_forward_shading_within_the_gbuffers_precision() {
    for scene in builtin::ALL {
        let renderer = built_in(scene.name);
        let (deferred, forward) =
            (lit(&renderer, 4, "per-sample", ""), render(&renderer, SIZE, 4, "view=shaded"));
        // Twelve-bit normals move a sharp highlight, and rounded depths the edge of a shadow.
        let off = [2, 8].map(|tolerance| differing(&deferred, &forward, tolerance));
        assert!(off[0] <= 14 && off[1] <= 2, "{}: {off:?} of 14400", scene.name);
    }
}

#[test]
fn an_overfull_list_still_lights_each_fragment_once_and_alike_on_every_run() {
    const SIZE: [u32; 2] = [45, 27];
    let renderer = built_in("dense");
    let [packed, again, looped, reference] = ["packed", "packed", "per-fragment", "per-sample"]
        .map(|method| {
            let words = format!(
                "view=deferred deferred.show=lit camera.distance=0.6 deferred.lighting={method}"
            );
            render(&renderer, SIZE, 4, &words)
        });
    let shades = packed.stats().unwrap().shades;
    assert!(
        packed.per_pixel(shades) > 2.0,
        "{} shades a pixel fit the list",
        packed.per_pixel(shades)
    );
    assert_eq!(shades, looped.stats().unwrap().shades);
    assert_eq!(differing(&packed, &reference, 1), 0);
    assert!(
        packed.dump().unwrap().color.unwrap().values == again.dump().unwrap().color.unwrap().values
    );
}
