//! The rules that shape `gl_SampleMaskIn`, through the coverage view. Expected values come from
//! the specification (15.2.2, 14.9, 17.3) and the sample positions that the driver reports.

use super::*;
use crate::render::Replay;
use crate::scene::Alpha;

const LATE: &str = "post_depth=off";
const EARLY: &str = "post_depth=off coverage.early_tests=on";
const POST_DEPTH: &str = "post_depth=on";

fn masks(frame: &Frame) -> Vec<u32> {
    frame.dump().unwrap().mask.unwrap().at(PIXEL[0], PIXEL[1]).to_vec()
}

fn written_depth(frame: &Frame) -> u32 {
    let depth = frame.dump().unwrap().depth.unwrap();
    (0..)
        .zip(depth.at(PIXEL[0], PIXEL[1]))
        .filter(|(_, depth)| **depth < 1.0)
        .map(|(s, _)| 1 << s)
        .sum()
}

/// `inside` in the samples of `which`, and `outside` in the others.
fn spread(samples: u32, which: u32, inside: u32, outside: u32) -> Vec<u32> {
    (0..samples).map(|s| if which >> s & 1 != 0 { inside } else { outside }).collect()
}

fn invocations(frame: &Frame) -> u32 {
    let image = frame.counts.image("invocations").unwrap();
    frame.gpu.read_uint(image, frame.rect_of(PIXEL).unwrap()).unwrap().values[0]
}

fn cover() -> Renderer {
    Flat::new(SMALL).with_cover(0.5, WHITE).renderer()
}

#[test]
fn only_post_depth_coverage_clears_the_bits_that_depth_hides() {
    let left_hidden = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).renderer();
    let right = [[HALFWAY, 0.0, 0.2], [9.0, 4.5, 0.2], [HALFWAY, 9.0, 0.2]];
    let right_hidden = Flat::new(SMALL).with(&right, WHITE).with_cover(0.5, WHITE).renderer();
    for n in plain_counts() {
        for (renderer, hidden) in
            [(&left_hidden, left_half(n)), (&right_hidden, full(n) & !left_half(n))]
        {
            for (words, seen) in
                [(LATE, full(n)), (EARLY, full(n)), (POST_DEPTH, full(n) & !hidden)]
            {
                assert_eq!(
                    masks(&render(renderer, SMALL, n, words)),
                    spread(n, hidden, hidden, seen),
                    "{n}x {words}"
                );
            }
        }
    }
}

#[test]
fn the_mask_table_holds_for_samples_hidden_by_depth() {
    for hidden in [0x3, 0xC] {
        // A speck over each hidden sample, and then a fragment over the whole pixel.
        let positions = gpu::for_test().caps().positions[&4].clone();
        let specks = (0..).zip(positions).filter(|(s, _)| hidden >> s & 1 != 0);
        let scene = specks.fold(Flat::new(SMALL), |scene, (_, [x, y]): (u32, _)| {
            scene.with(
                &[[3.9 + x, 3.9 + y, 0.2], [4.2 + x, 3.9 + y, 0.2], [3.9 + x, 4.2 + y, 0.2]],
                WHITE,
            )
        });
        let renderer = scene.with_cover(0.5, WHITE).renderer();
        let visible = (0xF & !hidden as u32).trailing_zeros() as usize;
        for (words, seen) in [(LATE, 0xF), (EARLY, 0xF), (POST_DEPTH, 0xF & !hidden as u32)] {
            assert_eq!(
                masks(&render(&renderer, SMALL, 4, words))[visible],
                seen,
                "{hidden:#X} {words}"
            );
        }
    }
}

#[test]
fn a_wholly_hidden_fragment_runs_only_with_late_tests() {
    let renderer = Flat::new(SMALL).with_cover(0.2, WHITE).with_cover(0.5, WHITE).renderer();
    let runs =
        [LATE, EARLY, POST_DEPTH].map(|words| invocations(&render(&renderer, SMALL, 4, words)));
    assert_eq!(runs, [2, 1, 1]);
}

#[test]
fn post_depth_coverage_reflects_the_stencil_test_too() {
    for n in plain_counts() {
        let even = 0x5555_5555 & full(n);
        for (words, seen) in [(LATE, full(n)), (EARLY, full(n)), (POST_DEPTH, even)] {
            let frame = render(
                &cover(),
                SMALL,
                n,
                &format!("{words} coverage.stencil_pattern=odd-samples"),
            );
            assert_eq!(masks(&frame), spread(n, even, seen, 0), "{n}x {words}");
        }
    }
}

#[test]
fn draw_order_and_a_prepass_decide_what_post_depth_coverage_can_know() {
    let renderer = Flat::new(SMALL).with_cover(0.5, WHITE).with_left_half(0.2, WHITE).renderer();
    let (left, right) = (left_half(4), 0xF & !left_half(4));
    for (words, behind) in [
        ("coverage.order=as-given", 0xF),
        ("coverage.order=back-to-front", 0xF),
        ("coverage.order=front-to-back", right),
        ("coverage.prepass=on", right),
        ("coverage.prepass=on post_depth=off", 0xF),
    ] {
        assert_eq!(
            masks(&render(&renderer, SMALL, 4, words)),
            spread(4, left, left, behind),
            "{words}"
        );
    }
}

#[test]
fn per_sample_invocations_see_one_bit_each() {
    for n in plain_counts() {
        let frame = render(&cover(), SMALL, n, "coverage.shading=per-sample");
        assert_eq!((masks(&frame), invocations(&frame)), ((0..n).map(|s| 1 << s).collect(), n));
    }
    // At 2x this rate asks for one invocation. That case is the `mask.min-sample-shading` probe's.
    for n in plain_counts().into_iter().filter(|&n| n > 2) {
        let frame = render(&cover(), SMALL, n, "coverage.shading=min-rate coverage.rate=0.5");
        let mut distinct = masks(&frame);
        distinct.sort_unstable();
        distinct.dedup();
        assert_eq!(distinct.iter().sum::<u32>(), full(n), "each bit is in exactly one invocation");
        assert!(invocations(&frame) >= n / 2 && invocations(&frame) as usize == distinct.len());
    }
}

#[test]
fn sample_mask_and_sample_coverage_act_before_the_shader() {
    assert_eq!(masks(&render(&cover(), SMALL, 4, "coverage.sample_mask=5")), [5, 0, 5, 0]);
    let [half, other_half] = ["", "coverage.invert_coverage=on"].map(|more| {
        masks(&render(&cover(), SMALL, 4, &format!("coverage.sample_coverage=0.5 {more}")))
    });
    let kept = *half.iter().max().unwrap();
    assert!(kept != 0 && kept != 0xF);
    assert_eq!((half, other_half), (spread(4, kept, kept, 0), spread(4, kept, 0, 0xF & !kept)));
}

#[test]
fn selective_discard_spares_depth_only_with_late_tests() {
    for (words, depth) in [(LATE, 0xE), (EARLY, 0xF), (POST_DEPTH, 0xF)] {
        let frame = render(&cover(), SMALL, 4, &format!("{words} coverage.keep=0xE"));
        assert_eq!(
            (masks(&frame), written_depth(&frame)),
            (vec![0, 0xF, 0xF, 0xF], depth),
            "{words}"
        );
    }
}

fn cutout(alpha: f32) -> Renderer {
    let mut scene = Flat::new(SMALL).with_cover(0.5, [1.0, 1.0, 1.0, alpha]);
    scene.0.materials[0].alpha = Alpha::Mask(0.5);
    scene.renderer()
}

#[test]
fn alpha_rules_act_after_the_shader_and_leave_its_mask_alone() {
    let kept = |alpha, rule| {
        let masks =
            masks(&render(&cutout(alpha), SMALL, 4, &format!("{LATE} coverage.alpha={rule}")));
        assert!(masks.iter().all(|mask| [0, 0xF].contains(mask)));
        masks.iter().filter(|&&mask| mask != 0).count()
    };
    assert_eq!([kept(0.45, "test"), kept(0.55, "test")], [0, 4]);
    assert_eq!([kept(0.45, "sharpened"), kept(0.55, "sharpened")], [0, 4]);
    assert!((1..4).contains(&kept(0.45, "to-coverage")));

    let single = render(&cutout(0.1), SMALL, 1, "coverage.alpha=to-coverage");
    assert_eq!(masks(&single), [1]);
    assert!(single.notes.iter().any(|note| note.contains("does nothing at 1x")));
}

#[test]
fn cutouts_write_depth_under_early_tests_unless_a_prepass_runs() {
    assert_eq!(written_depth(&render(&cutout(0.1), SMALL, 4, "coverage.cutout_prepass=off")), 0xF);
    assert_eq!(written_depth(&render(&cutout(0.1), SMALL, 4, "")), 0);
}

#[test]
fn centroid_keeps_attributes_inside_the_triangle() {
    // Red rises steeply to 0.5 at the triangle's right edge, just short of the pixel's centre.
    let mut scene =
        Flat::new(SMALL).with(&[[4.0, 4.5, 0.5], [4.4, 0.0, 0.5], [4.4, 9.0, 0.5]], WHITE);
    for (vertex, red) in scene.0.vertices.iter_mut().zip([0, 0x8000, 0x8000]) {
        vertex.color[0] = red;
    }
    let renderer = scene.renderer();
    let [centre, centroid] = ["", "coverage.centroid=on"].map(|words| {
        let frame = render(&renderer, SMALL, 4, words);
        let colors = frame.sample_colors(frame.rect_of(PIXEL).unwrap()).unwrap().unwrap();
        assert_eq!(masks(&frame), spread(4, left_half(4), left_half(4), 0));
        colors.values[left_half(4).trailing_zeros() as usize][0]
    });
    assert!((centre - 0.625).abs() < 0.01 && centroid <= 0.5, "{centre} {centroid}");
}

#[test]
fn moved_samples_change_the_mask_or_a_note_says_why_not() {
    let renderer = Flat::new(SMALL).with_left_half(0.5, WHITE).renderer();
    let frame = render(
        &renderer,
        SMALL,
        4,
        "coverage.sample_positions=[[0.1,0.2],[0.2,0.8],[0.3,0.5],[0.9,0.5]]",
    );
    let movable = frame.plan.caps.working(&[Extension::SampleLocations]).is_some();
    assert_eq!(frame.plan.caps.limits.sample_location_bits >= 4, movable);
    let expected = if movable { 0x7 } else { left_half(4) };
    assert_eq!(masks(&frame), spread(4, expected, expected, 0));
    assert_eq!(frame.notes.iter().any(|note| note.contains("GL_ARB_sample_locations")), !movable);
    // And they do not stay moved.
    assert_eq!(masks(&render(&renderer, SMALL, 4, "")), spread(4, left_half(4), left_half(4), 0));
}

#[test]
fn the_loop_gives_the_picture_of_per_sample_shading_for_fewer_evaluations() {
    let scene =
        Flat::new([64, 64]).with(&[[0.0, 5.0, 0.2], [60.0, 0.0, 0.2], [20.0, 40.0, 0.7]], WHITE);
    let renderer =
        scene.with(&[[0.0, 0.0, 0.5], [64.0, 9.0, 0.5], [9.0, 64.0, 0.5]], WHITE).renderer();
    let [looped, per_sample, once] =
        ["loop", "once coverage.shading=per-sample", "once"].map(|words| {
            render(
                &renderer,
                [64, 64],
                4,
                &format!("coverage.show=color coverage.prepass=on coverage.sub_pixel={words}"),
            )
        });
    // A sample within rounding of a ring's edge may fall either way.
    let off = [&looped, &once].map(|frame| differing(frame, &per_sample, 1));
    assert!(off[0] <= 8 && off[1] > 500, "{off:?}");
    let (ours, theirs) = (looped.stats().unwrap(), per_sample.stats().unwrap());
    assert_eq!(
        ours.figure("pattern_evaluations").unwrap(),
        theirs.figure("pattern_evaluations").unwrap()
    );
    assert!(
        3 * ours.figure("invocations").unwrap() < theirs.figure("invocations").unwrap()
            && ours.figure("evaluations_saved").unwrap() > 0
    );
}

#[test]
fn post_depth_bits_add_up_to_samples_passed() {
    let frame = render(&built_in("solids"), [96, 54], 4, "coverage.sub_pixel=loop");
    let mut passed = 0;
    for step in &frame.steps {
        let samples = frame.gpu.samples_passed(&step.pass).unwrap();
        passed += if matches!(step.replay, Replay::Solid(_)) { samples } else { 0 };
    }
    assert_eq!(frame.stats().unwrap().figure("pattern_evaluations").unwrap(), passed);
}

#[test]
fn heatmaps_show_what_their_legends_say() {
    let renderer = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).renderer();
    let first = if left_half(4) & 1 != 0 { left_half(4) } else { 0xF & !left_half(4) };
    for (show, label) in [
        ("covered", "2 of 4"),
        ("mask", &format!("{first:#X}")),
        ("bit", "set"),
        ("fragments", "2"),
        ("removed", "2"),
        ("surviving", "2 of 4"),
        ("invocations", "2"),
    ] {
        let frame = render(&renderer, SMALL, 4, &format!("coverage.show={show}"));
        let entries = frame.legend().unwrap().unwrap().entries;
        let entry = entries
            .iter()
            .find(|entry| entry.label == label)
            .unwrap_or_else(|| panic!("{show}: {entries:?}"));
        let pixels = frame.pixels().unwrap();
        let is_it =
            |pixel: &[u8]| pixel.iter().zip(entry.color.unwrap()).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_it(&pixels[4 * (PIXEL[1] * SMALL[0] + PIXEL[0]) as usize..][..3]), "{show}");
        assert_eq!(
            Some(pixels.chunks(4).filter(|pixel| is_it(pixel)).count() as u64),
            entry.count,
            "{show}"
        );
    }
}
