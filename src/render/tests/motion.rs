//! Animated scenes, and the motion vectors that they give temporal AA.

use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3};

use super::*;
use crate::scene::animation::{
    Channel, Clip, Deformer, Interpolation, Mount, Node, Posture, Property, Rig,
};
use crate::scene::{Image, SampledImage, TextureUse};

const SIZE: [u32; 2] = [96, 24];

/// A card of fine checks before a black wall. It moves right by a pixel a frame for one second,
/// by its node or else by a morph target.
pub(super) fn sliding(property: Property) -> Scene {
    let card = |x: f32, z| [[2.0, 2.0, z], [x, 2.0, z], [x, 22.0, z], [2.0, 22.0, z]];
    let wall = Flat::new(SIZE).with(&card(94.0, 0.9), [0.0, 0.0, 0.0, 1.0]);
    let mut scene = wall.with(&card(22.0, 0.5), WHITE).0;
    for vertex in &mut scene.vertices {
        vertex.uv = [[vertex.position[0] / 5.3, vertex.position[1] / 5.3]; 2];
    }
    let rgba = [0, 255, 255, 0].into_iter().flat_map(|grey| [grey, grey, grey, 255]).collect();
    scene.images.push(Image { width: 2, height: 2, rgba });
    scene.textures.push(SampledImage { nearest: true, ..SampledImage::plain(0) });
    scene.materials[1].base_color_texture = Some(TextureUse::plain(0));
    let node = Node {
        parent: None,
        matrix: None,
        translation: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
        weights: vec![0.0],
    };
    let morph = Deformer {
        vertices: 4..8,
        base: scene.vertices[4..].iter().map(|at| [at.position.into(), Vec3::Z]).collect(),
        node: 0,
        targets: vec![(0..4).map(|corner| (corner, [Vec3::X, Vec3::ZERO])).collect()],
        skin: None,
        shift: Vec3::ZERO,
    };
    let (values, deformers) = match property {
        Property::Weights => (vec![0.0, 60.0], vec![morph]),
        _ => (vec![0.0, 0.0, 0.0, 60.0, 0.0, 0.0], vec![]),
    };
    let (interpolation, times) = (Interpolation::Linear, vec![0.0, 1.0]);
    let channels = vec![Channel { node: 0, property, interpolation, times, values }];
    scene.rig = Some(Arc::new(Rig {
        clips: vec![Clip { name: "slide".into(), channels }],
        rest: Posture::new(vec![node], vec![0]),
        mounts: vec![None, Some(Mount { node: 0, within: DMat4::IDENTITY })],
        deformers,
        ..Rig::default()
    }));
    scene
}

/// The same card, standing where that one is after half a second.
fn standing() -> Scene {
    let mut scene = Scene { rig: None, ..sliding(Property::Translation) };
    scene.instances[1].transform = Mat4::from_translation(Vec3::X * 30.0);
    scene
}

#[test]
fn every_view_draws_the_pose_of_its_time_whatever_was_drawn_before() {
    let lit = |mut scene: Scene| {
        scene.materials.iter_mut().for_each(|m| (m.unlit, m.base_color) = (false, WHITE.into()));
        renderer(scene)
    };
    let standing = lit(standing());
    for property in [Property::Translation, Property::Weights] {
        let sliding = lit(sliding(property));
        for view in ["shaded", "coverage", "deferred", "visibility", "stencil", "transparency"] {
            let at = |renderer, more| {
                render(renderer, SIZE, 4, &format!("view={view} camera.turn=0 {more}"))
            };
            let (early, expected) = (at(&sliding, "time=0.1"), at(&standing, "time=0.5"));
            assert_eq!(differing(&at(&sliding, "time=0.5"), &expected, 1), 0, "{view}");
            assert!(differing(&early, &expected, 1) > 0, "{view}");
        }
        let unknown = sliding.render(&settings(SIZE, 4, "animation.clip=run"), Detail::Bare);
        assert!(unknown.err().unwrap().to_string().contains("0 \"slide\""));
    }
}

/// With true motion vectors, a card that moves by whole pixels gathers the same samples as one that
/// stands still. Without them its checks are smeared.
#[test]
fn temporal_aa_follows_a_moving_surface() {
    for samples in [1, 4] {
        let inside = |scene: Scene, filter: &str| {
            let words = format!("view=shaded time=0.5 camera.turn=0 post.filter={filter}");
            let color =
                render(&renderer(scene), SIZE, samples, &words).dump().unwrap().color.unwrap();
            Vec::from_iter((0..256).map(|k| color.at(34 + k % 16, 4 + k / 16)[0][0]))
        };
        let expected = inside(standing(), "taa");
        let worst = |found: Vec<f32>| {
            found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
        };
        assert!(worst(inside(standing(), "off")) > 0.2);
        for property in [Property::Translation, Property::Weights] {
            let off = worst(inside(sliding(property), "taa"));
            assert!(off < 0.02, "{samples}x {property:?}: {off}");
        }
    }
}

#[test]
fn compact_lighting_follows_the_pose_of_a_scene_that_it_has_split() {
    let with_cutout = || {
        let mut scene = sliding(Property::Translation);
        scene.materials[1].alpha = crate::scene::Alpha::Mask(0.5);
        renderer(scene)
    };
    let (used, words) = (with_cutout(), "view=deferred deferred.lighting=compact");
    render(&used, SIZE, 4, words);
    let [later, fresh] =
        [&used, &with_cutout()].map(|it| render(it, SIZE, 4, &format!("{words} time=0.5")));
    assert_eq!(differing(&later, &fresh, 0), 0);
}
