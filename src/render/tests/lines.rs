//! A model's lines and points, against the shapes that OpenGL gives them under multisampling.

use glam::Vec2;

use super::*;
use crate::scene::Topology;

const ENDS: [Vec2; 2] = [Vec2::new(1.3, 2.6), Vec2::new(14.2, 9.9)];
const POINT: Vec2 = Vec2::new(4.3, 12.8);

/// A line from this grey to white, and then a point, with a material that would be lit.
fn scene(start: f32) -> Scene {
    let mut scene = Flat::new(SMALL).0;
    let vertex = |at: Vec2, grey: f32| Vertex {
        color: Vertex::packed_color(Vec3::splat(grey)),
        ..Vertex::new(at.extend(-0.5), Vec3::ZERO, [0.0; 2])
    };
    let line = scene.add_mesh(&[vertex(ENDS[0], start), vertex(ENDS[1], 1.0)], &[0, 1, 1]);
    let point = scene.add_mesh(&[vertex(POINT, 1.0)], &[0; 3]);
    let material = scene.add_material(Material { base_color: WHITE.into(), ..Material::default() });
    for (mesh, topology) in [(line, Topology::Lines), (point, Topology::Points)] {
        scene.meshes[mesh as usize].topology = topology;
        scene.add_object("", mesh, material, Mat4::IDENTITY);
    }
    scene
}

/// A line is a rectangle one pixel wide, and a point a square (OpenGL 4.5, 14.5.4 and 14.4.3).
/// Samples within a sixteenth of a pixel of an edge are not judged: drivers snap to that.
#[test]
fn masks_hold_the_samples_inside_a_lines_rectangle_and_a_points_square() {
    let renderer = renderer(scene(1.0));
    let (along, middle) = ((ENDS[1] - ENDS[0]).normalize(), ENDS[0].midpoint(ENDS[1]));
    let outside = |at: Vec2| {
        let past_end = along.dot(at - middle).abs() - ENDS[0].distance(middle);
        let line = past_end.max(along.perp_dot(at - middle).abs() - 0.5);
        line.min((at - POINT).abs().max_element() - 0.5)
    };
    for samples in plain_counts() {
        for words in ["view=coverage", "view=coverage without=post-depth"] {
            let frame = render(&renderer, SMALL, samples, words);
            let (masks, positions) = (frame.dump().unwrap().mask.unwrap(), &frame.plan.positions);
            for (x, y) in (0..256).map(|k| (k % 16, k / 16)) {
                for (sample, &position) in positions.iter().enumerate() {
                    let distance = outside(Vec2::new(x as f32, y as f32) + Vec2::from(position));
                    let has = masks.at(x, 15 - y)[sample] >> sample & 1 == 1;
                    let is_right = has == (distance < 0.0) || distance.abs() < 1.0 / 16.0;
                    assert!(is_right, "{samples}x {words}: {x},{y} sample {sample}, {distance}");
                }
            }
        }
    }
}

#[test]
fn every_lit_view_draws_them_alike_and_unlit() {
    let renderer = renderer(scene(1.0));
    let forward = render(&renderer, SMALL, 4, "view=shaded");
    assert!(
        differing(&forward, &render(&Flat::new(SMALL).renderer(), SMALL, 4, "view=shaded"), 2) > 15
    );
    assert_eq!(differing(&forward, &render(&renderer, SMALL, 4, "view=shaded lights=0"), 0), 0);
    for view in ["view=visibility", "view=deferred deferred.show=lit", "view=transparency"] {
        assert_eq!(differing(&forward, &render(&renderer, SMALL, 4, view), 3), 0, "{view}");
    }
}

/// By the specification's equation. A rasteriser may go by the major axis instead, as llvmpipe does.
#[test]
fn the_visibility_view_interpolates_along_a_line() {
    let frame = render(&renderer(scene(0.0)), SMALL, 1, "view=visibility");
    let (dump, along) = (frame.dump().unwrap(), ENDS[1] - ENDS[0]);
    let (color, depth) = (dump.color.unwrap(), dump.depth.unwrap());
    let pixels = (0..16 * 11).map(|k| (k % 16, k / 16));
    let drawn = Vec::from_iter(pixels.filter(|&(x, y)| depth.at(x, 15 - y)[0] < 1.0));
    assert!(drawn.len() >= 12);
    for (x, y) in drawn {
        let share = (Vec2::new(x as f32, y as f32) + 0.5 - ENDS[0]).dot(along) / along.dot(along);
        assert!((color.at(x, 15 - y)[0][0] - share.clamp(0.0, 1.0)).abs() < 0.002, "{x},{y}");
    }
}

#[test]
fn the_inspector_finds_a_line_and_a_point_and_neither_counts_as_a_triangle() {
    let frame = renderer(scene(1.0)).render(&settings(SMALL, 4, ""), Detail::Samples).unwrap();
    let masks = frame.dump().unwrap().mask.unwrap();
    for [x, y] in [[7, 10], [4, 3]] {
        let mask = masks.at(x, y).iter().fold(0, |all, mask| all | mask);
        let found = crate::inspect::pixel(&frame, [x, y]).unwrap();
        let owned = Vec::from_iter(found.fragments.iter().map(|fragment| fragment.owned_mask));
        assert!(mask != 0 && owned == [mask], "{x},{y}: {owned:?} for {mask}");
        assert_eq!(found.opinion.predictions, [None]);
    }
    assert_eq!(frame.stats().unwrap().triangles, 0);
}
