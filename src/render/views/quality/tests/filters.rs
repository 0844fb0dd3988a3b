use super::*;

#[test]
fn the_filters_leave_a_flat_picture_alone() {
    let renderer = backdrop([0.7, 0.3, 0.02, 1.0]).renderer();
    let draw = |filter| render(&renderer, SIZE, 1, &format!("view=shaded post.filter={filter}"));
    for filter in ["fxaa", "smaa", "taa"] {
        assert_eq!(differing(&draw("off"), &draw(filter), 0), 0, "{filter}");
    }
}

#[test]
fn smaa_gives_a_straight_edge_its_true_areas() {
    // It passes through the middle of every step, so the line that SMAA draws is the edge itself.
    // A run of 8 lies between the table's entries.
    for (run, most) in [(2.0, 0.02), (8.0, 0.05)] {
        let corner = |x: f32| [x, 20.5 + (x - 24.0) / run, 0.5];
        let under = [corner(-48.0), [96.0, -99.0, 0.5], corner(96.0)];
        let renderer = backdrop(BLACK).with(&under, WHITE).renderer();
        let truth = renderer.judge().pixels(&truth_of(&renderer, &quality(1, ""))).unwrap();
        let smaa = render(&renderer, SIZE, 1, "view=shaded post.filter=smaa").pixels().unwrap();
        let light = |byte: u8| egui::ecolor::linear_f32_from_gamma_u8(byte);
        for at in (0..48 * 48).filter(|at| (16..32).contains(&(at % 48))).map(|at| 4 * at) {
            assert!(
                (light(smaa[at]) - light(truth[at])).abs() < most,
                "{run}: {} {}",
                smaa[at],
                truth[at]
            );
        }
    }
}
