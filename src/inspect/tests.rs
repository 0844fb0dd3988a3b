use super::*;
use crate::gpu::Rect;
use crate::render::tests::*;
use crate::render::{Detail, Feature, Renderer};
use crate::scene::Alpha;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

fn history(renderer: &Renderer, samples: u32, words: &str) -> History {
    pixel(&renderer.render(&settings(SMALL, samples, words), Detail::Samples).unwrap(), PIXEL)
        .unwrap()
}

fn masks(fragment: &Fragment) -> [u32; 4] {
    [fragment.raster_mask, fragment.post_depth_mask, fragment.written_mask, fragment.owned_mask]
}

fn losses(fragment: &Fragment) -> Vec<(Reason, u32)> {
    fragment.lost.iter().map(|loss| (loss.reason, loss.mask)).collect()
}

#[test]
fn every_fragment_is_listed_in_order_with_its_fate_in_any_view() {
    let scene =
        Flat::new(SMALL).with_cover(0.8, WHITE).with_left_half(0.2, RED).with_cover(0.5, WHITE);
    let renderer = scene.with_cover(0.9, WHITE).renderer();
    let views = [
        "",
        "post_depth=off",
        "without=post-depth",
        "view=shaded",
        "view=deferred",
        "view=stencil",
        "view=visibility",
        "view=transparency",
        "view=shader",
    ];
    for (samples, words) in multisampled().into_iter().flat_map(|n| views.map(|words| (n, words))) {
        let (all, left) = (full(samples), left_half(samples));
        let right = all & !left;
        let history = history(&renderer, samples, words);
        let listed: Vec<_> =
            history.fragments.iter().map(|f| (f.triangle, masks(f), losses(f))).collect();
        let expected = [
            (0, [all, all, all, 0], vec![(Reason::Overdraw, all)]),
            (1, [left; 4], vec![]),
            (2, [all, right, right, right], vec![(Reason::Depth, left)]),
            (3, [all, 0, 0, 0], vec![(Reason::Depth, all)]),
        ];
        assert_eq!(listed, expected, "{samples}x {words}");
        assert_eq!(history.emulated.contains(&Feature::PostDepth), words == "without=post-depth");
        for (index, sample) in history.samples.iter().enumerate() {
            let (owner, depth) = if left >> index & 1 != 0 { (1, 0.2) } else { (2, 0.5) };
            assert_eq!(sample.owner, Some(owner));
            assert!((sample.depth - depth).abs() < 1e-5, "{words}: {sample:?}");
            let green = sample.color.unwrap()[1];
            assert!(
                words == "view=shader" || (green < 0.01) == (owner == 1),
                "{words}: {sample:?}"
            );
        }
    }
}

#[test]
fn each_rule_is_named_as_the_reason_for_what_it_takes() {
    let solid = Flat::new(SMALL).with_cover(0.5, WHITE).renderer();
    for (words, reason, lost) in [
        ("coverage.sample_mask=5", Reason::SampleMask, 0xA),
        ("coverage.keep=3", Reason::SampleMask, 0xC),
        ("coverage.keep=0", Reason::SampleMask, 0xF),
        ("coverage.sample_coverage=0", Reason::SampleMask, 0xF),
        ("coverage.stencil_pattern=odd-samples", Reason::Stencil, 0xA),
        ("view=stencil stencil.discard_below=9", Reason::Discard, 0xF),
    ] {
        assert_eq!(losses(&history(&solid, 4, words).fragments[0]), [(reason, lost)], "{words}");
    }

    let mut faint = Flat::new(SMALL).with_cover(0.5, [1.0, 1.0, 1.0, 0.45]);
    faint.0.materials[0].alpha = Alpha::Mask(0.5);
    let faint = faint.renderer();
    for words in ["", "post_depth=off", "view=deferred"] {
        assert_eq!(
            losses(&history(&faint, 4, words).fragments[0]),
            [(Reason::Discard, 0xF)],
            "{words}"
        );
        let covered =
            history(&faint, 4, &format!("{words} view=coverage coverage.alpha=to-coverage"));
        let fragment = &covered.fragments[0];
        assert!(![0, 0xF].contains(&fragment.owned_mask));
        assert_eq!(
            losses(fragment),
            [(Reason::AlphaToCoverage, 0xF & !fragment.owned_mask)],
            "{words}"
        );
    }
}

#[test]
fn the_halves_of_a_clipped_triangle_are_one_fragment() {
    let huge = [[-1e5, -1e5, 0.5], [3e5, -1e5, 0.5], [-1e5, 3e5, 0.5]];
    let frame = render(&Flat::new(SMALL).with(&huge, WHITE).renderer(), SMALL, 4, "");
    for at in (0..16).flat_map(|k| [[k, k], [k, 15 - k]]) {
        let listed: Vec<_> = pixel(&frame, at).unwrap().fragments.iter().map(masks).collect();
        assert_eq!(listed, [[0xF; 4]], "{at:?}");
    }
}

#[test]
fn a_pixel_with_more_fragments_than_fit_says_so_and_still_knows_its_owner() {
    let layers = MOST_FRAGMENTS + 20;
    let stack = (0..layers)
        .fold(Flat::new(SMALL), |scene, k| scene.with_cover(0.9 - k as f32 / 1000.0, WHITE));
    let history = history(&stack.renderer(), 4, "");
    assert_eq!((history.fragments.len(), history.fragments_left_out), (MOST_FRAGMENTS, 20));
    assert!(history.fragments.iter().all(|fragment| fragment.owned_mask == 0));
    assert_eq!(history.samples[0].owner, Some(layers as u32 - 1));
    assert!(history.to_string().contains("20 more fragments do not fit"));
}

#[test]
fn histories_and_regions_agree_with_the_frame_and_leave_it_unchanged() {
    let mut rng = fastrand::Rng::with_seed(11);
    for (scene, words) in
        [("showcase", "coverage.order=front-to-back"), ("foliage", ""), ("dense", "")]
    {
        let size = [96, 54];
        let frame = render(&built_in(scene), size, 4, words);
        let (stored, stats) = (frame.dump().unwrap().mask.unwrap(), frame.stats().unwrap());
        let whole = region(&frame, Rect::whole(size)).unwrap();
        for _ in 0..25 {
            let [x, y] = [rng.u32(20..76), rng.u32(10..50)];
            let history = pixel(&frame, [x, y]).unwrap();
            let owners: Vec<_> = history.samples.iter().map(|sample| sample.owner).collect();
            assert_eq!(owners, whole.owners.at(x, y), "{scene} {x},{y}");
            for fragment in history.fragments.iter().filter(|fragment| fragment.pieces == 1) {
                let held = (0..4).filter(|s| fragment.owned_mask >> s & 1 != 0);
                held.for_each(|s| {
                    assert_eq!(stored.at(x, y)[s], fragment.post_depth_mask, "{scene} {x},{y}")
                });
            }
        }
        assert_eq!((frame.dump().unwrap().mask.unwrap(), frame.stats().unwrap()), (stored, stats));
    }
}

#[test]
fn an_outline_is_the_triangle_in_pixels_from_the_top_left() {
    let frame = render(&Flat::new(SMALL).with_left_half(0.5, WHITE).renderer(), SMALL, 4, "");
    let outline = &pixel(&frame, PIXEL).unwrap().fragments[0].outline;
    let expected = [[0.0, 11.5], [HALFWAY, 16.0], [HALFWAY, 7.0]];
    assert!(
        outline
            .as_flattened()
            .iter()
            .zip(expected.as_flattened())
            .all(|(a, b)| (a - b).abs() < 1e-4),
        "{outline:?}"
    );
    assert!(pixel(&frame, [16, 0]).unwrap_err().to_string().contains("outside the frame"));
}

#[test]
fn glass_is_listed_with_its_nodes_nearest_first() {
    let scene = Flat::new(SMALL).with_left_half(0.2, RED).with_cover(0.7, [0.0, 1.0, 0.0, 0.5]);
    let history =
        history(&scene.with_cover(0.4, [0.0, 0.0, 1.0, 0.25]).renderer(), 4, "view=transparency");
    let right = 0xF & !left_half(4);
    let nodes: Vec<_> =
        history.nodes.iter().map(|node| (node.triangle, node.mask, node.color[3])).collect();
    assert_eq!(nodes, [(2, right, 0.25), (1, right, 0.5)]);
    let listed: Vec<_> = history.fragments.iter().map(|f| (f.blended, f.owned_mask)).collect();
    assert_eq!(listed, [(false, left_half(4)), (true, right), (true, right)]);
}

#[test]
fn given_masks_are_those_that_the_invocations_had() {
    let renderer = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).renderer();
    let (left, right) = (left_half(4), 0xF & !left_half(4));
    let given = |words: &str| -> Vec<Vec<u32>> {
        let history = pixel(&render(&renderer, SMALL, 4, words), PIXEL).unwrap();
        history.fragments.into_iter().map(|fragment| fragment.given_masks).collect()
    };
    assert_eq!(given(""), [[left], [right]]);
    // Late tests let the shader run for hidden samples too, and dropping them changes no input.
    assert_eq!(given("post_depth=off coverage.keep=0")[1], [0xF]);
    assert_eq!(given("post_depth=off coverage.shading=per-sample")[1], [1, 2, 4, 8]);
    assert_eq!(given("post_depth=off coverage.sample_mask=0x6")[1], [0x6]);
    assert_eq!(given(&format!("coverage.sample_mask={left}")), [vec![left], vec![]]);
}

#[test]
fn blended_fragments_take_no_sample_from_each_other() {
    let scene = Flat::new(SMALL).with_cover(0.8, WHITE).with_cover(0.5, RED);
    let renderer = scene.with_cover(0.9, WHITE).renderer();
    let mut settings = settings(SMALL, 4, "view=shader shader.blend=add shader.depth_test=off");
    settings.shader.source = Some("out vec4 o; void main() { o = vec4(0.25); }".into());
    settings.set_named("shader.geometry", "scene").unwrap();
    let history = pixel(&renderer.render(&settings, Detail::Samples).unwrap(), PIXEL).unwrap();
    let fates: Vec<_> =
        history.fragments.iter().map(|f| (f.blended, f.owned_mask, losses(f))).collect();
    assert_eq!(fates, vec![(true, 0xF, vec![]); 3]);
    assert!(history.samples.iter().all(|sample| sample.color == Some([0.75; 3])));
}
