//! The rules that turn a cut-out's alpha into samples.

use super::*;
use crate::scene::Alpha;

const SIZE: [u32; 2] = [64, 64];

/// White cards of one alpha, stacked before a black one.
fn cards(count: u32, alpha: f32, cutoff: f32) -> Renderer {
    let card = |z| [[0.0, 0.0, z], [64.0, 0.0, z], [64.0, 64.0, z], [0.0, 64.0, z]];
    let mut scene =
        Flat::new(SIZE).with(&card(0.9), [0.0, 0.0, 0.0, 1.0]).with(&card(0.8), WHITE).0;
    (scene.materials[1].alpha, scene.materials[1].base_color.w) = (Alpha::Mask(cutoff), alpha);
    for copy in 1..count {
        scene.add_object("copy", 1, 1, Mat4::from_translation(Vec3::Z * 0.1 * copy as f32));
    }
    renderer(scene)
}

fn mean(renderer: &Renderer, samples: u32, words: &str) -> f32 {
    let color = render(renderer, SIZE, samples, words).dump().unwrap().color.unwrap();
    color.values.iter().map(|color| color[0]).sum::<f32>() / color.values.len() as f32
}

#[test]
fn alpha_at_the_cutoff_is_opaque() {
    for (alpha, cutoff, kept) in
        [(1.0, 1.0, 1.0), (0.3, 0.3, 1.0), (0.0, 0.0, 1.0), (0.29, 0.3, 0.0)]
    {
        for rule in ["test", "sharpened"] {
            let found =
                mean(&cards(1, alpha, cutoff), 4, &format!("view=shaded raster.alpha={rule}"));
            assert!((found - kept).abs() < 1e-3, "{rule}: {alpha} at {cutoff} gives {found}");
        }
    }
}

/// The noise has about 1,000 cells here, so a share's standard error is at most 0.016.
#[test]
fn hashed_layers_let_through_the_product_of_what_each_does() {
    for (count, alpha) in [(1, 0.0f32), (1, 0.2), (1, 0.9), (1, 1.0), (2, 0.5), (3, 0.3)] {
        let (cards, expected) = (cards(count, alpha, 0.5), 1.0 - (1.0 - alpha).powi(count as i32));
        for (samples, more) in [(1, ""), (4, ""), (4, "camera.distance=0.7")] {
            let found = mean(&cards, samples, &format!("view=shaded raster.alpha=hashed {more}"));
            let tolerance = if alpha.fract() == 0.0 { 1e-3 } else { 0.05 };
            assert!((found - expected).abs() < tolerance, "{count} of {alpha} {more}: {found}");
        }
    }
    let to_coverage = mean(&cards(2, 0.5, 0.5), 4, "view=shaded raster.alpha=to-coverage");
    assert!((to_coverage - 0.5).abs() < 0.05, "{to_coverage}");
}

#[test]
fn every_lit_view_cuts_the_same_hashed_holes() {
    let cards = cards(2, 0.5, 0.5);
    for rules in ["", "raster.centroid=on", "raster.shading=tagged", "without=post-depth"] {
        let draw = |view: &str| {
            render(&cards, SIZE, 4, &format!("{view} {rules} raster.alpha=hashed camera.yaw=9"))
        };
        let forward = draw("view=shaded");
        for view in ["view=visibility", "view=deferred deferred.show=lit deferred.lighting=compact"]
        {
            assert_eq!(differing(&forward, &draw(view), 2), 0, "{view} {rules}");
        }
    }
}

/// Sharpening takes the derivative of a texture's alpha, so helper invocations must read it too.
#[test]
fn the_coverage_view_sharpens_as_the_lit_views_do() {
    let foliage = built_in("foliage");
    let [coverage, lit] = ["view=coverage coverage.alpha", "view=shaded raster.alpha"].map(|key| {
        render(&foliage, [96, 54], 4, &format!("{key}=sharpened"))
            .dump()
            .unwrap()
            .depth
            .unwrap()
            .values
    });
    assert!(coverage == lit);
}
