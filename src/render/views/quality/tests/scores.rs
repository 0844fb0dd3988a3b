use super::*;
use crate::gpu::{Format, TextureDesc};
use crate::render::frame::Recorder;
use crate::render::views::quality::scores::{Filtered, sums};
use crate::render::{Motion, Scorer};

#[test]
fn flip_agrees_with_nvidias_evaluator() {
    const SIZE: [u32; 2] = [64, 48];
    let patterns: [fn(u32, u32, u32) -> u32; 4] = [
        |x, y, c| 4 * x + 2 * y * c,
        |x, y, c| 4 * x + 2 * y * c + (x * y + c) % 7,
        |x, y, c| if (x / 5 + y / 3 + c / 2) % 2 == 0 { 230 } else { 20 },
        |x, y, c| 7 * x * x + 13 * y * y + x * y * (c + 3),
    ];
    let (renderer, settings) = (built_in("triangles"), settings(SIZE, 1, ""));
    let plan = crate::render::plan(&settings, renderer.gpu().caps()).unwrap();
    let mut frame = Recorder::new(&renderer.0, &settings, plan, Detail::Bare, glam::Vec2::ZERO);
    let all = crate::gpu::Samples { size: SIZE, samples: 1, values: vec![1; 64 * 48] };
    let all = renderer.gpu().upload_integers(&all).unwrap();
    let images = patterns.map(|pattern| {
        let bytes: Vec<_> =
            (0..64 * 48 * 4).map(|n| pattern(n / 4 % 64, n / 256, n % 4) as u8).collect();
        let picture = renderer.gpu().upload(TextureDesc::target(Format::Rgba8, SIZE, 1), &bytes);
        Filtered::new(&frame, picture.unwrap(), (&all, crate::gpu::Rect::whole(SIZE))).unwrap()
    });
    // The means that flip-evaluator 1.7 gives for the same patterns.
    for (a, b, theirs) in [(0, 1, 0.120_940), (0, 2, 0.821_307), (2, 3, 0.535_817), (3, 3, 0.0)] {
        let errors = images[a].against(&mut frame, &images[b], &all).unwrap();
        let ours = sums(&frame, &errors).unwrap()[0] / (64.0 * 48.0);
        assert!((ours - theirs).abs() <= 1e-3 * theirs, "{a} and {b}: {ours}");
    }
}

#[test]
fn psnr_is_that_of_the_two_eight_bit_pictures() {
    let renderer = triangles(1, [0.9, 0.4, 0.1, 1.0]).renderer();
    let judged = score(&renderer, 1, "");
    let truth = renderer.judge().pixels(&truth_of(&renderer, &quality(1, ""))).unwrap();
    let pixels = judged.frame.pixels().unwrap();
    let squares: f64 =
        pixels.iter().zip(truth).map(|(a, b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    assert!(
        (judged.psnr - 10.0 * (255.0 * 255.0 * 48.0 * 48.0 * 3.0 / squares).log10()).abs() < 1e-3
    );
}

#[test]
fn a_picture_with_no_error_has_no_flicker_however_much_it_changes() {
    // A steep ramp of colour moves with the pan, and so does its truth.
    let mut scene = backdrop(WHITE).0;
    scene.vertices[0].color = [9000, 9000, 9000, u16::MAX];
    let ramp = renderer(scene);
    let slow = flicker(&ramp, 4, "", Motion::Slow);
    assert!(slow < 0.05 && score(&ramp, 4, "").psnr > 55.0, "{slow}");
    let flat = backdrop(BLACK).renderer();
    let judged = score(&flat, 1, "");
    assert_eq!((judged.flip, judged.psnr, flicker(&flat, 1, "", Motion::Slow)), (0.0, 100.0, 0.0));
}

#[test]
fn flicker_is_what_one_sample_on_a_moving_edge_must_give() {
    // In each frame a steep edge takes 0.16 of every row's pixel, and flips that share of them.
    // Both colours are so near that sRGB is a straight line between them.
    let left = [[-9.0, -9.0, 0.5], [20.0, -9.0, 0.5], [22.25, 99.0, 0.5], [-9.0, 99.0, 0.5]];
    let renderer = backdrop([0.2, 0.2, 0.2, 1.0]).with(&left, [0.24, 0.24, 0.24, 1.0]).renderer();
    let judged = score(&renderer, 1, "");
    let pixels = judged.frame.pixels().unwrap();
    let contrast = f64::from(pixels[0].abs_diff(pixels[4 * 47]));
    let expected = contrast * (0.16f64 * 0.84 / 48.0).sqrt();
    let slow = flicker(&renderer, 1, "", Motion::Slow);
    assert!((slow / expected - 1.0).abs() < 0.15, "{slow} {expected}");
}

#[test]
fn every_method_comes_nearer_the_truth_than_none() {
    let renderer = triangles(2, [0.5, 0.5, 0.5, 1.0]).renderer();
    let both = |samples, words| {
        (score(&renderer, samples, words).psnr, flicker(&renderer, samples, words, Motion::Slow))
    };
    let none = both(1, "");
    for (samples, words, gain) in [
        (4, "resolve.weighting=tone-map-first", 8.0),
        (1, "post.filter=fxaa", 1.0),
        (1, "post.filter=smaa", 3.0),
        (1, "post.filter=taa", 8.0),
        (1, "post.filter=taa quality.technique=deferred", 8.0),
        (4, "post.filter=taa quality.technique=visibility", 6.0),
    ] {
        let own = both(samples, words);
        assert!(own.0 > none.0 + gain && own.1 < 0.8 * none.1, "{words}: {own:?} {none:?}");
    }
}

#[test]
fn temporal_aa_follows_a_fast_camera_and_leaves_no_trail() {
    // Each frame is half a degree on, and the clamp alone would leave a pixel's worth of smear.
    let renderer = built_in("solids");
    let [none, taa] = ["off", "taa"]
        .map(|f| score(&renderer, 1, &format!("lights=0 camera.turn=30 post.filter={f}")));
    assert!(taa.psnr > none.psnr + 3.0, "{} {}", taa.psnr, none.psnr);
}

#[test]
fn temporal_aa_is_calmer_than_msaa_only_in_slow_motion() {
    let renderer = built_in("solids");
    let ratio = |motion| {
        let msaa = flicker(&renderer, 4, "lights=0 resolve.weighting=tone-map-first", motion);
        flicker(&renderer, 1, "lights=0 post.filter=taa", motion) / msaa
    };
    let [slow, fast] = [Motion::Slow, Motion::Fast].map(ratio);
    assert!(slow < 1.0 && fast > 1.0, "{slow} {fast}");
}

#[test]
fn more_backdrop_changes_no_score() {
    let [small, large] = [[24, 24], [72, 24]].map(|size| {
        let corners = [[4.0, 5.0, 0.5], [19.0, 7.5, 0.5], [9.0, 19.0, 0.5]];
        let renderer = Flat::new(size).with(&corners, WHITE).renderer();
        let settings = settings(size, 1, "quality.samples=64 post.filter=taa camera.turn=0");
        let truth = truth_of(&renderer, &settings);
        let judged = renderer.judge().scorer(&truth).unwrap().still(&settings).unwrap();
        (truth.scored_pixels(), judged.flip)
    });
    // The triangle's 99 pixels, with those that it touches and two more all round.
    assert!(small.0 == large.0 && (200..300).contains(&small.0), "{small:?} {large:?}");
    assert!((small.1 / large.1 - 1.0).abs() < 0.02, "{small:?} {large:?}");
}

#[test]
fn methods_that_share_their_samples_score_as_when_each_draws_its_own() {
    let renderer = built_in("showcase");
    let truth = truth_of(&renderer, &quality(4, "quality.samples=16"));
    let methods = [
        (4, ""),
        (1, ""),
        (1, "post.filter=fxaa"),
        (4, "raster.centroid=on"),
        (4, "resolve.weighting=tone-map-first"),
        (4, "resolve.filter=masked-box"),
        (4, "resolve.filter=tent raster.centroid=on"),
    ];
    let all = |scorer: Scorer| {
        let stills = methods.map(|(samples, words)| {
            let settings = quality(samples, &format!("quality.samples=16 {words}"));
            let still = scorer.still(&settings).unwrap();
            let flicker = [Motion::Slow, Motion::Fast]
                .map(|motion| scorer.flicker(&settings, &still, motion).unwrap().rms);
            let shades = renderer.judge().forward_shades(&settings, &still.frame).unwrap();
            ((still.flip, flicker, shades, still.frame.bytes()), still.frame)
        });
        let samples = |row: usize| &stills[row].1.colors.samples;
        (samples(0) == samples(4), stills.map(|(figures, _)| figures))
    };
    let scorer = || renderer.judge().scorer(&truth).unwrap();
    let (shared, (is_shared, alone)) = (all(scorer().reusing(u64::MAX, 4)), all(scorer()));
    assert_eq!((shared, is_shared), ((true, alone), false));
    assert_eq!(all(scorer().reusing(0, 4)), (false, alone));
}
