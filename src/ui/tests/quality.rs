//! The quality view: an estimate at once, and the full answer from a job.

use egui_kittest::kittest::Queryable;

use super::Window;
use crate::settings::{CompareMode, QualityShow};

/// Without drawing meanwhile, which Mesa 22 may not survive.
pub(super) fn wait_for_jobs(window: &mut Window) {
    window.settle();
    while window.app().lab.jobs.busy() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    window.settle();
}

#[test]
fn an_estimate_refines_and_a_click_shows_a_material_or_a_method() {
    let mut window = Window::open("view=quality quality.samples=256 post.frames=2");
    wait_for_jobs(&mut window);
    assert_eq!(window.frame().settings.quality.samples, 256);
    assert!(window.says("of the error at 4x is") && !window.says("An estimate"));

    window.click("Causes and methods");
    let green = window.0.get_all_by_label_contains("% green").next().unwrap();
    green.click();
    window.settle();
    assert_eq!(window.frame().settings.quality.material.as_deref(), Some("green"));
    window.click("fxaa");
    let settings = window.frame().settings.clone();
    assert_eq!(
        (settings.compare.mode, settings.quality.show),
        (CompareMode::Wipe, QualityShow::Picture)
    );
    assert!(!window.app().lab.jobs.busy(), "neither needs a new measurement");

    window.app().lab.settings.quality.show = QualityShow::Error;
    window.app().lab.settings.camera.yaw = 20.0;
    window.0.step();
    assert_eq!(window.frame().settings.quality.show, QualityShow::Picture, "no truth is awaited");
    assert!(window.says("Busy"));
    assert_eq!(window.app().lab.shown().quality.samples, 256, "an export has the full truth");
}

#[test]
fn a_truth_on_side_b_is_refined_too() {
    let mut window = Window::open("view=shaded quality.show=truth compare.b=[\"view=quality\"]");
    window.app().lab.settings.compare.mode = CompareMode::Wipe;
    window.0.step();
    assert_eq!(window.frame().settings.quality.samples, 16);
    wait_for_jobs(&mut window);
    assert_eq!(window.frame().settings.quality, window.settings().quality);
}

#[test]
fn finished_scores_survive_a_restart_but_not_a_change() {
    let folder = tempfile::tempdir().unwrap();
    let run = |opening| Window::run_in(folder.path(), opening);
    let mut window = run(crate::ui::Opening::AsGiven);
    for (key, value) in
        [("size", "[24,16]"), ("quality.samples", "16"), ("quality.show", "picture")]
    {
        window.app().lab.settings.set_named(key, value).unwrap();
    }
    window.clicks(&["Measure", "Score the anti-aliasing"]);
    wait_for_jobs(&mut window);
    assert!(window.says("of the error at 4x is"));
    window.quit();

    let mut window = run(crate::ui::Opening::AsItWasLeft);
    assert!(
        window.says("of the error at 4x is")
            && !window.app().lab.jobs.busy()
            && !window.says("Cancel")
    );
    window.app().lab.settings.camera.yaw = 9.0;
    window.0.run_steps(2);
    assert!(window.says("Measuring starts") || window.says("Cancel"));
}
