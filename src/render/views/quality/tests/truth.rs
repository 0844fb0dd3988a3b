use glam::DVec2;

use super::*;

/// The part of a pixel that a triangle covers, by clipping it to each of the pixel's sides.
fn exact_area(corners: &[[f32; 3]; 3], pixel: DVec2) -> f64 {
    let mut polygon: Vec<_> =
        corners.iter().map(|&[x, y, _]| DVec2::new(x.into(), y.into()) - pixel - 0.5).collect();
    let sides = |polygon: &[DVec2]| -> Vec<_> {
        polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1)).collect()
    };
    for outward in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
        let clip = |(a, b): (DVec2, DVec2)| {
            let [from, to] = [a, b].map(|point| point.dot(outward) - 0.5);
            let crossing = ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)));
            (from < 0.0).then_some(a).into_iter().chain(crossing)
        };
        polygon = sides(&polygon).into_iter().flat_map(clip).collect();
    }
    sides(&polygon).iter().map(|(a, b)| a.perp_dot(*b)).sum::<f64>().abs() / 2.0
}

#[test]
fn edge_pixels_have_their_exact_areas() {
    for (samples, most) in [(256, 1.5), (512, 0.8)] {
        let mut errors = vec![];
        for seed in 0..24 {
            let settings = quality(4, &format!("quality.samples={samples}"));
            let truth = truth_of(&triangles(seed, WHITE).renderer(), &settings);
            for (index, [red, ..]) in (0..).zip(&truth.linear.values) {
                let pixel = DVec2::new(f64::from(index % 48), f64::from(47 - index / 48));
                let area: f64 = random_triangles(seed).iter().map(|t| exact_area(t, pixel)).sum();
                let error = 255.0 * (f64::from(*red) - area);
                match area > 1e-9 && area < 1.0 - 1e-9 {
                    true => errors.push(error),
                    false => assert!(error.abs() < 0.6, "{pixel}: {error}"),
                }
            }
        }
        let rms = (errors.iter().map(|e| e * e).sum::<f64>() / errors.len() as f64).sqrt();
        println!("{samples} samples: RMS {rms:.2}/255 over {} edge pixels", errors.len());
        assert!(errors.len() > 1000 && rms < most, "{samples}: {rms}");
    }
}

#[test]
fn each_sample_is_tone_mapped_before_it_is_averaged() {
    let half = [[-9.0, -9.0, 0.5], [4.5, -9.0, 0.5], [4.5, 99.0, 0.5], [-9.0, 99.0, 0.5]];
    let renderer = backdrop(BLACK).with(&half, WHITE).renderer();
    let settings = quality(4, "exposure=8 quality.show=truth");
    let frame = renderer.render(&settings, Detail::Bare).unwrap();
    // Half of full white is 188 in sRGB. Averaged first, it would still be white.
    let row = &frame.pixels().unwrap()[4 * 48 * 20..];
    assert!(
        row[4 * 3] == 255 && row[4 * 4].abs_diff(188) <= 1 && row[4 * 5] == 0,
        "{:?}",
        &row[..24]
    );
    assert!((frame.dump().unwrap().color.unwrap().at(4, 20)[0][0] - 0.5).abs() < 1e-3);
}

#[test]
fn a_cut_out_keeps_its_coverage_at_any_distance_whatever_the_remedies() {
    for repeats in [8.0, 100.0] {
        let truth = truth_of(&leaves(repeats), &quality(4, ""));
        let green = truth.linear.values.iter().map(|color| color[1]).sum::<f32>() / (48.0 * 48.0);
        assert!((green - 0.29).abs() < 0.012, "{repeats}: {green}");
        let remedies =
            "materials.cutout_mipmaps=keep-coverage raster.alpha=sharpened post.filter=fxaa";
        assert!(truth_of(&leaves(repeats), &quality(1, remedies)).shown == truth.shown);
    }
}

#[test]
fn a_picture_that_has_settled_takes_no_more_samples() {
    let frames = |renderer: Renderer| {
        let drawn = std::cell::Cell::new(0);
        let count = |done, _| {
            drawn.set(done + 1);
            Ok(())
        };
        renderer.judge().truth(&quality(4, ""), &count).unwrap();
        drawn.get()
    };
    // Each has 32 more for each motion.
    assert_eq!(frames(backdrop(WHITE).renderer()), 32 + 64);
    assert_eq!(frames(triangles(0, WHITE).renderer()), 256 + 64);
}

#[test]
fn more_samples_take_no_more_memory() {
    let renderer = triangles(0, WHITE).renderer();
    let objects = |samples: u32| {
        let most = std::cell::Cell::new(0);
        let count = |_, _| {
            most.set(most.get().max(renderer.gpu().live_objects()));
            Ok(())
        };
        renderer.judge().truth(&quality(4, &format!("quality.samples={samples}")), &count).unwrap();
        most.get()
    };
    // The first also makes the programs, which then stay.
    objects(64);
    assert_eq!(objects(128), objects(400));
}

#[test]
fn what_is_kept_or_handed_over_changes_no_picture() {
    let (used, other) = (built_in("foliage"), built_in("foliage"));
    let changes =
        ["", "exposure=1", "camera.yaw=5", "time=1", "lights=0", "raster.alpha=sharpened"];
    for change in changes {
        let settings = quality(4, &format!("quality.samples=16 {change}"));
        assert!(!other.judge().kept().serves(&settings, other.scene()), "{change}");
        used.judge().prepare(&settings, &|_, _| Ok(())).unwrap();
        other.judge().keep(used.judge().kept());
        assert!(other.judge().kept().serves(&settings, other.scene()));
        let [kept, fresh] =
            [&other, &built_in("foliage")].map(|r| r.render(&settings, Detail::Bare));
        assert_eq!(differing(&kept.unwrap(), &fresh.unwrap(), 0), 0, "{change}");
    }
}

#[test]
fn a_job_is_handed_only_what_either_side_of_its_picture_may_need() {
    let renderer = built_in("triangles");
    let [rough, full, unlit] = ["quality.samples=16", "quality.samples=32", "lights=0"]
        .map(|words| quality(4, &format!("quality.samples=16 {words}")));
    for settings in [&rough, &full, &unlit] {
        renderer.judge().prepare(settings, &|_, _| Ok(())).unwrap();
    }
    let served = |wanted: &Settings| {
        let kept = renderer.judge().kept().only_for(wanted, renderer.scene());
        [&rough, &full, &unlit].map(|settings| kept.serves(settings, renderer.scene()))
    };
    assert_eq!(served(&full), [true, true, false]);
    assert_eq!(served(&unlit), [false, false, true]);
    assert_eq!(served(&quality(4, "compare.mode=wipe compare.b=['lights=0']")), [true; 3]);
}

#[test]
fn an_edge_just_inside_a_pixels_side_is_not_taken_for_settled() {
    for inside in [0.02, 0.05, 0.95, 0.98] {
        let x = 4.0 + inside;
        let part = [[-9.0, -9.0, 0.5], [x, -9.0, 0.5], [x, 99.0, 0.5], [-9.0, 99.0, 0.5]];
        let renderer = backdrop(BLACK).with(&part, WHITE).renderer();
        let truth = truth_of(&renderer, &quality(4, "quality.samples=512"));
        // The first samples leave a sixteenth of the pixel unseen at each side.
        let found = truth.linear.at(4, 20)[0][0];
        assert!((found - inside).abs() < 1.0 / 64.0, "{inside}: {found}");
    }
}

#[test]
fn of_two_surfaces_at_one_depth_the_truth_has_the_first_as_the_picture_does() {
    let wall = [[-9.0, -9.0, 0.5], [199.0, -9.0, 0.5], [-9.0, 199.0, 0.5]];
    let renderer = backdrop(BLACK).with(&wall, WHITE).with(&wall, [1.0, 0.0, 0.0, 1.0]).renderer();
    assert_eq!(truth_of(&renderer, &quality(4, "")).linear.at(20, 20), [[1.0; 3]]);
}
