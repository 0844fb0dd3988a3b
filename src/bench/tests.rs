//! What the measurements count. No test here looks at a time, beyond that there is one.

use super::*;
use crate::render::tests::{built_in, multisampled, render, settings};
use crate::settings::Choice;

#[test]
fn quartiles_interpolate_between_sorted_values() {
    assert_eq!(timer::quartiles(vec![5.0, 1.0, 3.0, 2.0, 4.0]), [2.0, 3.0, 4.0]);
    assert_eq!(timer::quartiles(vec![2.0, 4.0]), [2.5, 3.0, 3.5]);
}

#[test]
fn a_race_holds_only_so_many_contenders_at_once_and_keeps_their_order() {
    let (gpu, token) = (crate::gpu::for_test(), std::rc::Rc::new(()));
    let contenders = (0..7).map(|samples| {
        let held = token.clone();
        assert!(std::rc::Rc::strong_count(&token) - 1 <= 3, "at contender {samples}");
        let work = Box::new(move || {
            let _ = &held;
            Ok(())
        });
        Ok(timer::Contender { row: Row::new(Group::Frame, "", samples), work, bytes: 40 })
    });
    let effort = Effort { most_bytes: 100, ..Effort::QUICK };
    let rows = timer::race(&gpu, &effort, contenders).unwrap();
    assert!(rows.iter().map(|row| row.samples).eq(0..7));
}

#[test]
fn the_headline_case_has_eight_to_ten_percent_edge_pixels() {
    let frame =
        render(&built_in(&default_settings().scene), [640, 360], 4, "view=deferred lights=0");
    let stats = frame.stats().unwrap();
    assert!((0.08..=0.10).contains(&frame.per_pixel(stats.edge_pixels)), "{}", stats.edge_pixels);
    assert!(
        frame.dump().unwrap().mask.unwrap().values.iter().all(|&mask| mask != 0),
        "it shows sky"
    );
}

#[test]
fn every_group_gives_rows_and_the_exact_methods_are_exact() {
    let (renderer, settings) = (built_in("spheres"), settings([64, 36], 4, "scene=spheres"));
    let groups = Group::ALL.iter().filter(|&&group| group != Group::Replay);
    let rows: Vec<_> = (groups.clone())
        .flat_map(|&group| run(group, &renderer, &settings, &Effort::QUICK).unwrap())
        .collect();
    assert!(groups.clone().all(|&group| rows.iter().any(|row| row.group == group)));
    assert!(rows.iter().all(|row| row.ms > 0.0 && row.rounds == 3));

    let lighting: Vec<_> = rows.iter().filter(|row| row.group == Group::Lighting).collect();
    assert_eq!(lighting.len(), 4 + 4 * 4);
    let wrong_with = |test| {
        lighting
            .iter()
            .filter(|row| row.edge_test == test)
            .map(|row| row.wrong_pixels.unwrap())
            .sum::<u64>()
    };
    assert!(wrong_with(Some("post-depth-mask")) == 0 && wrong_with(None) > 0);
    let frame =
        |name| rows.iter().find(|row| row.group == Group::Frame && row.name == name).unwrap();
    let [packed, compact, single] = ["deferred", "deferred-compact", "deferred-no-msaa"].map(frame);
    assert_eq!(
        (compact.wrong_pixels, compact.shades_per_pixel),
        (Some(0), packed.shades_per_pixel)
    );
    assert_eq!((single.samples, single.shades_per_pixel), (1, Some(1.0)));
    assert_eq!(compact.over_no_msaa, Some(compact.ms / single.ms));
    let [named, unmasked] = ["visibility", "visibility-no-masks"].map(frame);
    assert!(unmasked.bytes < named.bytes && unmasked.wrong_pixels < single.wrong_pixels);
    assert!(frame("msaa-floor").ms >= single.ms);
    let error = |case| {
        rows.iter().find(|row| row.name == "box" && row.case == case).unwrap().error.unwrap()
    };
    assert!(
        error("tone-map-first") < error("linear") && error("inverse-luminance") < error("linear")
    );

    let report = BenchReport::new(renderer.gpu().caps().driver.clone(), [64, 36], rows);
    assert!(report.text().contains("post-depth-mask") && report.markdown().contains("| packed "));
}

#[test]
fn a_captured_frame_is_timed_alone_through_its_later_passes_and_under_the_pin() {
    let settings = settings([640, 360], 4, "scene=sparkles");
    let scene = crate::files::load_scene(&settings, &|_| {}).unwrap();
    let usual: Vec<_> = Group::ALL.iter().filter(|group| group.is_usual(&scene)).collect();
    assert_eq!(usual, [&Group::Replay]);
    let renderer = Renderer::new(crate::gpu::for_test(), scene).unwrap();
    let rows = run(Group::Replay, &renderer, &settings, &Effort::QUICK).unwrap();
    assert_eq!(rows.iter().map(|row| &row.name).collect::<Vec<_>>(), ["pass", "final", "pin"]);
    assert!(rows[0].draws < rows[1].draws && rows.iter().all(|row| row.ms > 0.0));
    assert!(run(Group::Replay, &built_in("triangles"), &settings, &Effort::QUICK).is_err());
}

#[test]
fn the_stencil_case_holds_all_256_ids() {
    let rows =
        stencil::all_ids(&crate::gpu::for_test(), &settings([640, 24], 4, ""), &Effort::QUICK)
            .unwrap();
    let draws: Vec<_> =
        rows.iter().rev().take(2).map(|row| (row.name.as_str(), row.draws)).collect();
    assert_eq!(draws, [("per-id", Some(257)), ("bit-planes", Some(9))]);
}

#[test]
fn alpha_to_coverage_keeps_none_at_zero_and_all_at_one_but_does_nothing_at_1x() {
    let gpu = crate::gpu::for_test();
    for samples in multisampled() {
        let ramp = alpha_ramp(&gpu, samples).unwrap();
        assert_eq!((ramp[0].most, ramp[ramp.len() - 1].fewest), (0, samples));
        assert!(ramp.iter().any(|step| step.mean > 0.0 && step.mean < samples as f32));
    }
    assert!(alpha_ramp(&gpu, 1).unwrap().iter().all(|step| step.fewest == 1));
}
