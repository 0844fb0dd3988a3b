use super::*;

/// The legend's entries for solids, with their pixels.
fn legend(flat: Flat, samples: u32, show: &str) -> (Vec<(String, u64)>, Frame) {
    let words = format!("view=quality quality.show={show}");
    let frame = render(&flat.renderer(), SIZE, samples, &words);
    let entries =
        frame.legend().unwrap().unwrap().entries.into_iter().filter(|e| e.color.is_some());
    (entries.map(|entry| (entry.label, entry.count.unwrap())).collect(), frame)
}

/// A right triangle at a pixel's corner.
fn corner(flat: Flat, at: f32, side: f32) -> Flat {
    flat.with(&[[at, at, 0.5], [at + side, at, 0.5], [at, at + side, 0.5]], WHITE)
}

#[test]
fn a_triangle_in_one_pixel_runs_four_lanes_and_a_large_one_wastes_none() {
    let lanes = |frame: &Frame| {
        ["lanes_run", "lanes_kept"].map(|key| frame.stats().unwrap().figure(key).unwrap())
    };
    let (entries, frame) = legend(backdrop(WHITE), 4, "overshading");
    assert_eq!((entries, lanes(&frame)), (vec![("1".into(), 48 * 48)], [48 * 48; 2]));
    let (entries, frame) = legend(corner(Flat::new(SIZE), 4.0, 1.0), 4, "overshading");
    assert_eq!((entries, lanes(&frame)), (vec![("4".into(), 4)], [4, 1]));
    // Over the backdrop, whose own four lanes are all kept: eight for five.
    let (entries, frame) = legend(corner(backdrop(WHITE), 4.0, 1.0), 4, "overshading");
    assert_eq!((&entries[1], lanes(&frame)), (&("1.5 to 2".into(), 4), [48 * 48 + 4, 48 * 48 + 1]));
}

#[test]
fn triangles_are_classed_by_their_area_in_pixels() {
    // Areas of 0.72, 8.82 and 84.5, with 1, 10 and 91 pixel centres inside.
    let flat = corner(corner(corner(Flat::new(SIZE), 2.0, 1.2), 8.0, 4.2), 20.0, 13.1);
    let expected = [("under 1", 1), ("4 to 16", 10), ("64 to 256", 91)];
    assert_eq!(legend(flat, 1, "triangle-size").0, expected.map(|(name, n)| (name.to_owned(), n)));
}

#[test]
fn shades_in_a_covered_pixel_are_those_that_deferred_lighting_counts() {
    let renderer = triangles(0, WHITE).renderer();
    let frame = render(&renderer, SIZE, 4, "view=deferred deferred.lighting=per-fragment");
    let counted = frame.per_pixel(frame.stats().unwrap().shades);
    let [fragments, pixels] = renderer.judge().fragments(&quality(4, "")).unwrap().map(f64::from);
    let ours = fragments / pixels;
    // Where the backdrop is clipped, its halves are two fragments of one triangle.
    assert!(ours > 1.05 && (0.0..0.03).contains(&(counted - ours)), "{ours} {counted}");
}
