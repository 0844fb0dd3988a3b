//! The report and its sentences. The measurements themselves are tested in `render/tests/quality`.

use super::methods::Method;
use super::recipes::Goal;
use super::report::Recipe;
use super::*;
use crate::job::Reporter;
use crate::render::tests::{Flat, WHITE, built_in, renderer, settings};
use crate::render::{Blame, Culprit, Renderer};
use crate::scene::{Image, MinFilter, SampledImage, TextureUse};

const QUICK: &str = "quality.samples=32 post.frames=2";

fn assess(renderer: &Renderer, words: &str) -> Assessment {
    let settings = settings([40, 24], 4, &format!("{QUICK} {words}"));
    measure(renderer, &settings, Scope::Scores, &Reporter::silent(), &mut drop).unwrap()
}

fn measured(scene: &str, words: &str) -> Assessment {
    assess(&built_in(scene), words)
}

fn row<'a>(report: &'a Assessment, name: &str) -> &'a Score {
    report.results.iter().find(|score| score.method.name == name).expect(name)
}

fn spelt(score: &Score) -> Vec<&str> {
    score.method.set.iter().map(|change| change.as_str()).collect()
}

fn names(report: &Assessment) -> Vec<&str> {
    report.results.iter().map(|score| score.method.name.as_str()).collect()
}

/// Rows of a name, a family, a count, FLIP, slow flicker and a time. The last is both recipes.
fn invented(cost: Cost, rows: &[(&str, Family, u32, f64, f64, f64)]) -> Assessment {
    let mut report = Assessment::new(crate::gpu::for_test().caps().driver.clone(), [1, 1], cost);
    for &(name, family, samples, flip, flicker, ms) in rows {
        let set = Vec::from_iter((family != Family::Current).then(|| format!("{name}=on").into()));
        let (name, about, settings) = (name.into(), name.into(), Default::default());
        report.add(Score {
            method: Method { name, about, family, samples, set, settings },
            flip,
            psnr: 30.0,
            flicker,
            flicker_fast: 100.0 * flip,
            ms,
            shades: samples.into(),
            bytes: samples.into(),
            unbeaten: false,
            same_as: None,
        });
    }
    let score = report.results.last().unwrap();
    report.recipes =
        [Goal::Error, Goal::Flicker].map(|goal| Recipe { goal, score: score.clone() }).into();
    let mut blame = Blame::default();
    (blame.causes.shading, blame.causes.edges) = (0.7, 0.3);
    blame.materials =
        vec![Culprit { name: "hull|\x1b[2J".into(), share: 1.0, causes: blame.causes }];
    (report.blame, report.scored_pixels) = (blame, 1);
    report.summary = summary::sentences(&report);
    report
}

const ROWS: [(&str, Family, u32, f64, f64, f64); 5] = [
    ("now", Family::Current, 4, 0.1, 4.0, 2.0),
    ("taa", Family::Baseline, 1, 0.15, 1.0, 1.0),
    ("4x", Family::Msaa, 4, 0.09, 3.9, 2.5),
    ("8x", Family::Msaa, 8, 0.081, 3.9, 1.5),
    ("rough", Family::Remedy, 4, 0.042, 3.0, 3.0),
];

#[test]
fn the_sentences_state_the_rows_and_names_stay_text() {
    let report = invented(Cost::Time, &ROWS);
    let expected = [
        "Most of the error at 4x is shading (70%), mainly on 'hull|\x1b[2J'.",
        "For the least error and flicker at 4x, use rough: 58% less error, 25% less flicker in slow \
         motion and 58% less flicker in fast, for 50% more time and the same memory.",
        "--set rough=on",
        "Against 4x, 8x has 10% less error.",
        "Our temporal AA alone has 50% more error, 75% less flicker in slow motion and 50% more \
         flicker in fast (4 and 60 degrees a second).",
    ];
    assert_eq!(report.summary, expected);
    assert!(!text(&report).contains('\x1b') && !markdown(&report).contains("hull|"));
}

#[test]
fn a_lucky_time_counts_for_nothing_on_a_software_driver() {
    let unbeaten =
        |cost| Vec::from_iter(invented(cost, &ROWS).results.iter().map(|row| row.unbeaten));
    assert_eq!(unbeaten(Cost::Time), [false, true, false, true, true]);
    assert_eq!(unbeaten(Cost::Counts), [false, true, false, false, true]);
    let (renderer, settings) = (built_in("triangles"), settings([16, 16], 4, QUICK));
    let report = measure(&renderer, &settings, Scope::Everything, &Reporter::silent(), &mut drop);
    assert_eq!(report.unwrap().cost == Cost::Counts, renderer.gpu().caps().driver.software);
}

#[test]
fn nothing_is_advised_that_did_not_help() {
    let report = invented(Cost::Time, &ROWS[..1]);
    assert_eq!(
        report.summary[1..],
        ["At 4x, no remedies that were tried remove 1% of the error or flicker."]
    );
    let perfect = invented(Cost::Time, &[("now", Family::Current, 4, 0.0, 0.0, 1.0)]);
    assert_eq!(perfect.summary, ["The picture is the same as the truth."]);
}

/// The ladder falls, no two rows of the table are alike, and each recipe is what it claims.
fn holds_together(renderer: &Renderer, words: &str) -> Assessment {
    let report = assess(renderer, words);
    for family in [Family::Msaa, Family::Ssaa] {
        let rungs = [row(&report, "none")].into_iter().chain(report.of(family));
        assert!(rungs.is_sorted_by(|a, b| a.flip >= b.flip), "{}", text(&report));
    }
    for (at, one) in report.of(Family::Remedy).enumerate() {
        assert!(report.of(Family::Remedy).take(at).all(|other| other.flip != one.flip));
    }
    assert_eq!(report.recipes.len(), 2);
    for Recipe { score: claimed, .. } in &report.recipes {
        let mut settings =
            settings([40, 24], 4, &format!("{QUICK} {words} {}", spelt(claimed).join(" ")));
        settings.view = crate::settings::View::Quality;
        let judge = renderer.judge();
        let scorer = judge.scorer(&judge.truth(&settings, &|_, _| Ok(())).unwrap()).unwrap();
        let still = scorer.still(&settings).unwrap();
        let flicker = scorer.flicker(&settings, &still, crate::render::Motion::Slow).unwrap().rms;
        assert_eq!((still.flip, flicker), (claimed.flip, claimed.flicker));
    }
    report
}

#[test]
fn more_samples_score_better_however_bright_the_edges() {
    let report = holds_together(&built_in("bright"), "");
    assert!(spelt(&report.recipes[0].score).contains(&"resolve.weighting=tone-map-first"));
    assert!(row(&report, "ssaa-4x").shades > 2 * row(&report, "msaa-4x").shades);
}

#[test]
#[ignore = "needs SAMPLESCOPE_MODELS, and many minutes"]
fn on_showcase_models_the_ladder_falls_and_the_recipes_hold() {
    for scene in crate::render::tests::showcase_models() {
        holds_together(&renderer(scene), "size=[160,90] quality.samples=256");
    }
}

/// A tilted card on black, with 16x16 texels from `from` to `to` and no mipmaps.
fn card([from, to]: [f32; 2], texel: impl FnMut(u32) -> [u8; 4]) -> Renderer {
    let wall = [[-9.0, -9.0, 0.9], [120.0, -9.0, 0.9], [-9.0, 120.0, 0.9]];
    let corners = [[9.0, 2.0, 0.5], [33.0, 7.0, 0.5], [30.0, 22.0, 0.5], [6.0, 17.0, 0.5]];
    let mut scene = Flat::new([40, 24]).with(&wall, [0.0, 0.0, 0.0, 1.0]).with(&corners, WHITE).0;
    for (vertex, uv) in
        scene.vertices[3..].iter_mut().zip([[from, from], [to, from], [to, to], [from, to]])
    {
        vertex.uv = [uv; 2];
    }
    scene.images.push(Image { width: 16, height: 16, rgba: (0..256).flat_map(texel).collect() });
    scene.textures.push(SampledImage {
        nearest: true,
        min_filter: MinFilter::Nearest,
        ..SampledImage::plain(0)
    });
    scene.materials[1].base_color_texture = Some(TextureUse::plain(0));
    renderer(scene)
}

#[test]
fn remedies_that_help_only_together_are_found() {
    // The card shows only the green middle of an atlas, so any red has bled in.
    let middle = |n: u32| (4..12).contains(&n);
    let atlas = card([0.25, 0.75], |n| {
        if middle(n % 16) && middle(n / 16) { [0, 255, 0, 255] } else { [255, 0, 0, 255] }
    });
    let report = holds_together(&atlas, "quality.samples=256");
    let best = &report.recipes[0].score;
    assert_eq!(spelt(best), ["raster.centroid=true", "resolve.weighting=tone-map-first"]);
    assert!(
        best.flip
            < 0.8
                * report
                    .of(Family::Remedy)
                    .filter(|row| row.method.set.len() == 1)
                    .map(|row| row.flip)
                    .fold(1.0, f64::min)
    );
    assert!(report.summary.iter().any(|line| line.contains("centroid")));
}

#[test]
fn a_file_without_mipmaps_is_told_so_and_gets_them() {
    let mut rng = fastrand::Rng::with_seed(5);
    let report = holds_together(
        &card([0.0, 9.0], |_| [rng.u8(..), rng.u8(..), rng.u8(..), 255]),
        "quality.samples=256",
    );
    let calmest = &report.recipes[1].score;
    assert!(spelt(calmest).contains(&"materials.minification=trilinear"));
    assert!(calmest.flicker < 0.5 * row(&report, "current").flicker);
    assert!(report.summary.iter().any(|line| line.contains("mipmaps")), "{:?}", report.summary);
}

#[test]
fn a_users_shader_is_scored_with_its_own_jagged_edge() {
    let disc = "#version 450\nin vec2 uv; out vec4 color;\n\
        void main() { color = vec4(vec3(step(length(uv - 0.5), 0.37)), 1.0); }";
    let mut settings =
        settings([40, 24], 4, &format!("{QUICK} quality.samples=128 quality.technique=shader"));
    settings.shader.source = Some(disc.into());
    // One triangle, since a pixel where the disc's outline crosses a seam is partly an edge's.
    let wall = [[-9.0, -9.0, 0.9], [120.0, -9.0, 0.9], [-9.0, 120.0, 0.9]];
    let mut scene = Flat::new([40, 24]).with(&wall, WHITE).0;
    for (vertex, [x, y, _]) in scene.vertices.iter_mut().zip(wall) {
        vertex.uv = [[(x - 8.0) / 24.0, (y - 4.0) / 15.0]; 2];
    }
    let renderer = renderer(scene);
    let report =
        measure(&renderer, &settings, Scope::Scores, &Reporter::silent(), &mut drop).unwrap();
    let [current, each, smaa] = ["current", "ssaa-4x", "smaa"].map(|name| row(&report, name));
    assert!(current.flip > 0.0 && each.flip < 0.7 * current.flip, "{}", text(&report));
    assert!(smaa.psnr > current.psnr && each.shades > 3 * current.shades, "{}", text(&report));
    assert!(report.blame.causes.shading > 0.99, "{:?}", report.blame.causes);
}

#[test]
fn a_remedy_has_a_row_only_where_it_changes_something() {
    let (plain, leafy) = (measured("triangles", ""), measured("foliage", "raster.centroid=on"));
    for name in ["alpha-to-coverage", "sharpened-alpha", "coverage-mipmaps", "tagged"] {
        assert!(names(&leafy).contains(&name) && !names(&plain).contains(&name), "{name}");
    }
    assert!(!names(&leafy).contains(&"centroid"));
    assert_eq!(plain, measured("triangles", ""));
}

#[test]
fn a_count_past_the_memory_budget_is_left_out_with_a_note() {
    let settings = settings([44, 44], 1, "quality.samples=16 post.frames=2 memory_budget_mib=1");
    let renderer = built_in("triangles");
    let report =
        measure(&renderer, &settings, Scope::Scores, &Reporter::silent(), &mut drop).unwrap();
    assert_eq!(names(&report)[..4], ["current", "none", "fxaa", "smaa"]);
    assert!(
        report.notes.iter().any(|note| note.starts_with("msaa-4x is left out")),
        "{:?}",
        report.notes
    );
}

#[test]
fn a_hidden_object_is_in_no_row_and_not_in_the_truth() {
    let near = [[3.0, 2.0, 0.2], [37.0, 5.0, 0.2], [9.0, 22.0, 0.2]];
    let far = [[30.0, 1.0, 0.5], [39.0, 23.0, 0.5], [2.0, 19.0, 0.5]];
    let flips = |flat: Flat, words: &str| {
        let settings = settings([40, 24], 4, &format!("quality.samples=16 post.frames=2 {words}"));
        let report =
            measure(&flat.renderer(), &settings, Scope::Scores, &Reporter::silent(), &mut drop);
        report.unwrap().results.iter().map(|row| row.flip).collect::<Vec<_>>()
    };
    let one = || Flat::new([40, 24]).with(&far, WHITE);
    let hidden = flips(one().with(&near, [1.0, 0.0, 0.0, 1.0]), "objects.hidden=['#1']");
    let alone = flips(one(), "");
    assert_eq!(hidden.len(), alone.len());
    assert!(
        hidden.iter().zip(&alone).all(|(a, b)| (a - b).abs() < 0.01 * b),
        "{hidden:?} {alone:?}"
    );
}

#[test]
fn two_sides_that_hide_other_objects_both_keep_their_truths() {
    let renderer = built_in("triangles");
    let sides = ["", "objects.hidden=['#1']"]
        .map(|words| settings([16, 16], 4, &format!("view=quality quality.samples=16 {words}")));
    assert!(sides.iter().all(|side| renderer.render(side, crate::render::Detail::Bare).is_ok()));
    assert!(sides.iter().all(|side| renderer.judge().kept().serves(side, renderer.scene())));
}

#[test]
fn a_rows_shades_are_those_that_its_own_shader_counts() {
    let renderer = renderer(crate::render::tests::variants::mixed_scene());
    let report = assess(&renderer, "");
    assert!(names(&report).contains(&"tagged") && names(&report).contains(&"ssaa-4x"));
    for Score { method, shades, .. } in &report.results {
        let mut lit = renderer.judge().picture(&method.settings);
        lit.post.filter = crate::settings::PostFilter::Off;
        let frame = renderer.render(&lit, crate::render::Detail::Counted).unwrap();
        assert_eq!(*shades, frame.stats().unwrap().shades, "{}", method.name);
    }
}
