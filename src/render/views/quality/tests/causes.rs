use super::*;
use crate::render::Blame;

fn blame(renderer: &Renderer, samples: u32, words: &str) -> Blame {
    let settings = quality(samples, words);
    let truth = truth_of(renderer, &settings);
    renderer.judge().blame(&settings, &truth, &|_, _| Ok(())).unwrap()
}

#[test]
fn a_scene_with_one_cause_has_its_error_put_down_to_that() {
    let scenes = [
        // A G-buffer would round any other colour, which is an error of shading.
        ("triangles", 0, triangles(0, [1.0, 1.0, 0.0, 1.0]).renderer()),
        ("glass", 0, triangles(1, [0.9, 0.5, 0.2, 0.6]).renderer()),
        ("near leaves", 1, leaves(2.0)),
        ("far leaves", 1, leaves(40.0)),
        ("noise", 2, noise()),
    ];
    let mut short = vec![];
    for (name, cause, renderer) in &scenes {
        for (samples, words) in [
            (4, ""),
            (1, ""),
            (1, "post.filter=fxaa"),
            (1, "post.filter=taa"),
            (4, "raster.shading=per-sample"),
            (4, "raster.alpha=sharpened quality.technique=deferred"),
        ] {
            let well_resolved = format!("resolve.weighting=tone-map-first {words}");
            let shares = blame(renderer, samples, &well_resolved).causes.each();
            println!("{name}, {samples}x {words}: {:.4}", shares[*cause]);
            short.extend((shares[*cause] < 0.99).then_some((name, samples, words, shares)));
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
    assert!(short.is_empty(), "{short:?}");
}

#[test]
fn the_resolves_share_is_what_tone_mapping_first_removes() {
    let renderer = triangles(0, WHITE).renderer();
    let [linear, first] =
        ["linear", "tone-map-first"].map(|w| format!("exposure=3 resolve.weighting={w}"));
    let removed = 1.0 - score(&renderer, 4, &first).flip / score(&renderer, 4, &linear).flip;
    for technique in ["forward", "visibility"] {
        let share =
            blame(&renderer, 4, &format!("{linear} quality.technique={technique}")).causes.resolve;
        assert!(removed > 0.5 && (share - removed).abs() < 0.01, "{technique}: {share} {removed}");
    }
    assert!(blame(&renderer, 4, &first).causes.resolve < 0.01);
    assert_eq!(blame(&renderer, 1, &linear).causes.resolve, 0.0);
}

#[test]
fn a_cut_out_material_that_cuts_nothing_is_no_cause() {
    let mut scene = triangles(0, WHITE).0;
    scene.materials.iter_mut().for_each(|material| material.alpha = Alpha::Mask(0.5));
    assert_eq!(blame(&renderer(scene), 4, "").causes.cutouts, 0.0);
}

#[test]
fn the_object_in_front_is_blamed_and_can_be_shown_alone() {
    let [bright, dim] = [0, 8].map(|cell| random_triangles(0)[cell]);
    let mut scene = backdrop(BLACK).with(&dim, [0.05, 0.05, 0.05, 1.0]).with(&bright, WHITE).0;
    scene.objects = ["wall", "", "lamp"].map(String::from).into();
    let renderer = renderer(scene);
    let Blame { materials, objects, .. } = blame(&renderer, 1, "");
    let names: Vec<_> = objects
        .iter()
        .chain(&materials)
        .filter(|own| own.share > 0.01)
        .map(|own| &own.name)
        .collect();
    assert_eq!(names, ["lamp", "object 1", "material 2", "material 1"]);
    assert!((objects.iter().map(|own| own.share).sum::<f64>() - 1.0).abs() < 1e-9);

    // The lamp is in the lower left, and edges are blue.
    let blue_by_half = |words: &str| {
        let frame = renderer.render(&quality(1, words), Detail::Bare).unwrap();
        let pixels = frame.pixels().unwrap();
        let blue = |half: &[u8]| half.chunks(4).any(|pixel| pixel[2] > 100 && pixel[0] < 80);
        (pixels.chunks(pixels.len() / 2).map(blue).collect::<Vec<_>>(), frame.notes.len())
    };
    assert_eq!(blue_by_half(""), (vec![true, true], 0));
    assert_eq!(blue_by_half("quality.object=lamp"), (vec![false, true], 0));
    assert_eq!(blue_by_half("quality.material=lamp"), (vec![false, false], 1));
}
