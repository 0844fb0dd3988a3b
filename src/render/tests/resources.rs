//! Limits, draw calls, textures and the lifetimes of GL objects.

use super::*;
use crate::scene::{Image, SampledImage, TextureUse, Wrap};
use crate::settings::{Choice, View};

#[test]
fn five_hundred_switches_leak_no_gl_object() {
    let gpu = gpu::for_test();
    let counts = gpu.caps().counts();
    let mut renderer = built_in("triangles");
    let mut switch = |round: usize| {
        if round.is_multiple_of(5) {
            renderer = built_in(["triangles", "centroid", "glass"][round % 3]);
        }
        let words = format!("view={}", View::ALL[round % 7].name());
        let frame = render(
            &renderer,
            [20 + round as u32 % 11, 12],
            counts[round / 7 % counts.len().min(2)],
            &words,
        );
        crate::inspect::pixel(&frame, [10, 6]).unwrap();
        frame.stats().unwrap();
    };
    // Programs are kept, so every variant is met first; 210 rounds then bring the same state back.
    (0..210).for_each(&mut switch);
    let before = gpu.live_objects();
    (210..840).for_each(&mut switch);
    assert!(gpu.live_objects() <= before, "{} after {before}", gpu.live_objects());
}

#[test]
fn ten_thousand_nodes_of_alternating_materials_are_one_draw() {
    let mut scene = Flat::new(SMALL).with_cover(0.5, WHITE).with_cover(0.4, [1.0, 0.0, 0.0, 1.0]).0;
    for node in 0..10_000 {
        scene.add_object(
            "",
            node % 2,
            node % 2,
            Mat4::from_translation(Vec3::X * (16.0 + node as f32)),
        );
    }
    let frame = render(&renderer(scene), SMALL, 4, "view=stencil");
    assert_eq!(
        frame
            .steps
            .iter()
            .find(|step| step.pass.label == "draw IDs")
            .unwrap()
            .pass
            .work
            .draw_calls(),
        1
    );
}

#[test]
fn impossible_frames_are_refused_with_what_to_do() {
    let renderer = built_in("triangles");
    let refusal = |size, samples, words| {
        renderer.render(&settings(size, samples, words), Detail::Bare).err().unwrap().to_string()
    };
    assert!(refusal([0, 10], 4, "").contains("from 1 to"));
    assert!(refusal([1 << 20, 10], 4, "").contains("from 1 to"));
    assert!(refusal([16000, 16000], 4, "").contains("memory_budget_mib"));
    assert!(refusal([640, 360], 4, "memory_budget_mib=1").contains("budget of 1 MiB"));
    assert!(refusal([8, 8], 3, "").contains("has 1, "));
}

#[test]
fn triangle_indices_hold_through_a_large_mesh() {
    // A strip of tiny triangles, two to a pixel, long enough for a driver to split the draw.
    const SIZE: [u32; 2] = [256, 160];
    let mut scene = Flat::new(SIZE).with_cover(0.9, WHITE).0;
    let cells = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x as f32, y as f32)));
    let corners =
        cells.flat_map(|(x, y)| [(x + 0.1, y + 0.1), (x + 1.0, y + 0.1), (x + 0.5, y + 1.0)]);
    let vertices: Vec<_> =
        corners.map(|(x, y)| Vertex::new(Vec3::new(x, y, -0.5), Vec3::Z, [0.0; 2])).collect();
    let mesh = scene.add_mesh(&vertices, &(0..vertices.len() as u32).collect::<Vec<_>>());
    scene.add_object("", mesh, 0, Mat4::IDENTITY);
    let frame = render(&renderer(scene), SIZE, 1, "");
    let owners = crate::inspect::region(&frame, crate::gpu::Rect::whole(SIZE)).unwrap().owners;
    let expected =
        (0..SIZE[1]).rev().flat_map(|y| (0..SIZE[0]).map(move |x| Some(1 + y * SIZE[0] + x)));
    assert!(owners.values == expected.collect::<Vec<_>>());
}

#[test]
fn textures_wrap_as_their_samplers_say() {
    let mut scene = Flat::new(SMALL)
        .with(&[[0.0, 0.0, 0.5], [16.0, 0.0, 0.5], [16.0, 16.0, 0.5], [0.0, 16.0, 0.5]], WHITE)
        .0;
    // u runs from -1 to 1 across the frame, over a black texel and a white one.
    scene
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.uv[0] = [vertex.position[0] / 8.0 - 1.0, 0.5]);
    scene.images =
        vec![Image { width: 2, height: 1, rgba: vec![0, 0, 0, 255, 255, 255, 255, 255] }];
    scene.materials[0].base_color_texture = Some(TextureUse::plain(0));
    for (wrap, expected) in
        [(Wrap::Repeat, [0, 1, 0, 1]), (Wrap::Mirror, [1, 0, 0, 1]), (Wrap::Clamp, [0, 0, 0, 1])]
    {
        scene.textures =
            vec![SampledImage { wrap: [wrap; 2], nearest: true, ..SampledImage::plain(0) }];
        let color = render(&renderer(scene.clone()), SMALL, 1, "view=shaded")
            .dump()
            .unwrap()
            .color
            .unwrap();
        assert_eq!(
            [1, 5, 9, 13].map(|x| (100.0 * color.at(x, 8)[0][0]).round() as u32),
            expected.map(|v| 100 * v),
            "{wrap:?}"
        );
    }
}

#[test]
fn a_scene_looks_the_same_at_any_scale_and_mirrored_faces_stay_visible() {
    let scaled = |scale: Vec3| {
        let mut scene = Scene { cameras: vec![], focus: None, ..builtin::build("solids").unwrap() };
        // The mesh is mirrored back, so that only the winding differs.
        let flip = scale.signum();
        for vertex in &mut scene.vertices {
            (vertex.position, vertex.normal) = (
                (Vec3::from(vertex.position) * flip).into(),
                (Vec3::from(vertex.normal) * flip).into(),
            );
        }
        for mesh in &mut scene.meshes {
            mesh.bounds =
                crate::scene::Bounds::around([mesh.bounds.min * flip, mesh.bounds.max * flip]);
        }
        if flip.x < 0.0 {
            scene.indices.chunks_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        for instance in &mut scene.instances {
            instance.transform =
                Mat4::from_scale(scale.abs()) * instance.transform * Mat4::from_scale(flip);
        }
        render(&renderer(scene), [160, 90], 4, "view=shaded camera.distance=0.2")
    };
    let plain = scaled(Vec3::ONE);
    for scale in [Vec3::splat(1e-4), Vec3::splat(1e5), Vec3::new(-1.0, 1.0, 1.0)] {
        let off = differing(&scaled(scale), &plain, 2);
        assert!(off < 30, "{scale}: {off}");
    }
}
