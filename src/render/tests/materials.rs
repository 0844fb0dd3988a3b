//! Normal and occlusion maps, texture filters and their remedies, against values worked out apart
//! from the shaders.

use glam::{Affine2, Vec2, vec3};

use super::*;
use crate::scene::{Alpha, Image, MinFilter, SampledImage, TextureUse};

const LIT_VIEWS: [&str; 3] = ["view=shaded", "view=deferred deferred.show=lit", "view=visibility"];
const SIDE: u32 = 32;
const SIZE: [u32; 2] = [SIDE; 2];

fn image(side: u32, texel: impl FnMut(u32) -> [u8; 4]) -> Image {
    Image { width: side, height: side, rgba: (0..side * side).flat_map(texel).collect() }
}

/// An unlit square that fills the frame, with texture 0 upright on it and in no slot yet.
fn square(image: Image) -> Scene {
    let side = SIDE as f32;
    let corners = [[0.0, 0.0, 0.5], [side, 0.0, 0.5], [side, side, 0.5], [0.0, side, 0.5]];
    let mut scene = Flat::new(SIZE).with(&corners, WHITE).0;
    for vertex in &mut scene.vertices {
        vertex.uv = [[vertex.position[0] / side, 1.0 - vertex.position[1] / side]; 2];
    }
    Scene { images: vec![image], textures: vec![SampledImage::plain(0)], ..scene }
}

fn painted(image: Image, repeats: Vec2) -> Scene {
    let mut scene = square(image);
    let transform = Affine2::from_scale(repeats);
    scene.materials[0].base_color_texture = Some(TextureUse { transform, ..TextureUse::plain(0) });
    scene
}

fn satin() -> Material {
    Material { metallic: 0.6, roughness: 0.5, double_sided: true, ..Material::default() }
}

fn colors(renderer: &Renderer, samples: u32, words: &str) -> Vec<Vec3> {
    let color = render(renderer, SIZE, samples, words).dump().unwrap().color.unwrap();
    color.values.into_iter().map(Vec3::from).collect()
}

#[track_caller]
fn assert_close(found: &[Vec3], expected: &[Vec3], tolerance: f32, what: &str) {
    for (found, expected) in found.iter().zip(expected) {
        let tolerance = tolerance * expected.max_element().max(1.0);
        assert!(found.abs_diff_eq(*expected, tolerance), "{what}: {found} for {expected}");
    }
}

#[test]
fn a_normal_map_lights_as_the_normal_that_it_stands_for() {
    let side = SIDE as f32;
    let mirror = Mat4::from_translation(Vec3::X * side) * Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    let turned =
        Mat4::from_translation(vec3(side, 0.0, -1.0)) * Mat4::from_rotation_y(std::f32::consts::PI);
    let bump = (vec3(190.0, 170.0, 229.0) / 127.5 - 1.0) * vec3(0.5, 0.5, 1.0);
    let none = [0.0; 4];
    for (what, tangent, normal, transform, signs) in [
        ("the file's tangents", [1.0, 0.0, 0.0, 1.0], Vec3::Z, Mat4::IDENTITY, [1.0, 1.0]),
        ("a left-handed frame", [-1.0, 0.0, 0.0, -1.0], Vec3::Z, Mat4::IDENTITY, [-1.0, 1.0]),
        ("no tangents", none, Vec3::Z, Mat4::IDENTITY, [1.0, 1.0]),
        ("no normals", none, Vec3::ZERO, Mat4::IDENTITY, [1.0, 1.0]),
        ("a mirrored node", [1.0, 0.0, 0.0, 1.0], Vec3::Z, mirror, [-1.0, 1.0]),
        ("a mirrored node, no tangents", none, Vec3::Z, mirror, [-1.0, 1.0]),
        ("the back", [1.0, 0.0, 0.0, 1.0], Vec3::Z, turned, [1.0, -1.0]),
        ("the back, no normals", none, Vec3::ZERO, turned, [1.0, -1.0]),
    ] {
        let mut plain = square(image(2, |_| [190, 170, 229, 255]));
        plain.materials[0] = satin();
        let mut mapped = plain.clone();
        let expected = (bump * Vec2::from(signs).extend(1.0)).normalize();
        plain.vertices.iter_mut().for_each(|vertex| vertex.normal = expected.into());
        mapped.vertices.iter_mut().for_each(|vertex| vertex.normal = normal.into());
        mapped.tangents = vec![tangent; 4];
        mapped.instances[0].transform = transform;
        mapped.materials[0] =
            Material { normal_texture: Some(TextureUse::plain(0)), normal_scale: 0.5, ..satin() };
        let (expected, mapped) = (colors(&renderer(plain), 4, "view=shaded"), renderer(mapped));
        for view in LIT_VIEWS {
            assert_close(&colors(&mapped, 4, view), &expected, 0.02, &format!("{what}, {view}"));
        }
        let without = colors(&mapped, 4, "view=shaded materials.normal_maps=off");
        assert!(without.iter().zip(&expected).any(|(a, b)| a.distance(*b) > 0.1), "{what}");
    }
}

#[test]
fn occlusion_takes_its_share_of_the_sky_and_nothing_from_the_lamps() {
    let occluded = |red: u8, occlusion_strength: f32| {
        let mut scene = square(image(1, |_| [red, 0, 0, 255]));
        let occlusion_texture = Some(TextureUse::plain(0));
        scene.materials[0] = Material { occlusion_texture, occlusion_strength, ..satin() };
        renderer(scene)
    };
    let (black, grey) = (occluded(0, 1.0), occluded(51, 0.5));
    let open = colors(&black, 4, "view=shaded materials.occlusion_maps=off");
    let shut = colors(&black, 4, "view=shaded");
    assert!(open.iter().zip(&shut).all(|(open, shut)| (open - shut).min_element() > 0.1));
    let expected = Vec::from_iter(open.iter().zip(&shut).map(|(open, shut)| open.lerp(*shut, 0.4)));
    for view in
        LIT_VIEWS.into_iter().chain(["view=deferred deferred.show=lit deferred.lighting=compact"])
    {
        assert_close(&colors(&grey, 4, view), &expected, 0.03, view);
    }
    let lamps = |lit: &[Vec3], words: &str| {
        let dark = colors(&black, 4, &format!("view=shaded lights=0 {words}"));
        Vec::from_iter(lit.iter().zip(dark).map(|(lit, dark)| lit - dark))
    };
    assert_close(&lamps(&shut, ""), &lamps(&open, "materials.occlusion_maps=off"), 0.004, "lamps");
}

/// Section 8.14 of the OpenGL 4.5 specification, for a repeating row of texels.
fn by_the_specification(row: &[f32], filter: MinFilter, u: f32, lod: f32) -> f32 {
    use MinFilter::*;
    let at_level = |level: f32| {
        let texels =
            row.chunks(1 << level as u32).map(|run| run.iter().sum::<f32>() / run.len() as f32);
        let texels = Vec::from_iter(texels);
        let texel = |x: f32| texels[(x.floor() as i32).rem_euclid(texels.len() as i32) as usize];
        let x = u * texels.len() as f32;
        match filter {
            Nearest | NearestMipmapNearest | NearestMipmapLinear => texel(x),
            _ => texel(x - 0.5) + (texel(x + 0.5) - texel(x - 0.5)) * (x - 0.5).rem_euclid(1.0),
        }
    };
    match filter {
        Nearest | Linear => at_level(0.0),
        NearestMipmapNearest | LinearMipmapNearest => at_level(lod.round()),
        _ => at_level(lod.floor()) * (1.0 - lod.fract()) + at_level(lod.ceil()) * lod.fract(),
    }
}

#[test]
fn each_minification_filter_does_what_the_specification_says() {
    use MinFilter::*;
    const TEXELS_A_PIXEL: f32 = 2.61;
    let mut rng = fastrand::Rng::with_seed(4);
    let row = Vec::from_iter((0..32).map(|_| f32::from(rng.u8(..2))));
    let stripes = image(32, |k| [(255.0 * row[k as usize % 32]) as u8; 4]);
    let own = [Nearest, Linear, NearestMipmapNearest, LinearMipmapNearest, NearestMipmapLinear];
    let forced = [(Trilinear, Linear, "no-mipmaps"), (Trilinear, Nearest, "nearest")];
    for (files, used, setting) in
        own.map(|filter| (filter, filter, "file")).into_iter().chain(forced)
    {
        let mut scene = painted(stripes.clone(), Vec2::splat(TEXELS_A_PIXEL));
        scene.textures[0].min_filter = files;
        let expected = Vec::from_iter((0..SIDE).map(|x| {
            let u = (x as f32 + 0.5) / SIDE as f32 * TEXELS_A_PIXEL;
            Vec3::splat(by_the_specification(&row, used, u, TEXELS_A_PIXEL.log2()))
        }));
        let renderer = renderer(scene);
        for view in ["shaded", "visibility"] {
            let words = format!("view={view} materials.minification={setting}");
            let found = colors(&renderer, 1, &words);
            assert_close(&found, &expected, 0.03, &format!("{files:?}, {words}"));
        }
    }
}

#[test]
fn anisotropic_filtering_keeps_stripes_that_are_squeezed_along_their_length() {
    let stripes = image(32, |k| [if k % 8 < 4 { 255 } else { 0 }; 4]);
    let renderer = renderer(painted(stripes, Vec2::new(1.0, 8.0)));
    let contrast = |words: &str| {
        let row = colors(&renderer, 1, words);
        row[9].x - row[13].x
    };
    for view in LIT_VIEWS {
        assert!(contrast(view).abs() < 0.05, "{view}");
        let sharp = contrast(&format!("{view} materials.anisotropy=16"));
        assert!(sharp > 0.5, "{view}: {sharp}");
    }
    let mut lacking = settings(SIZE, 1, "view=shaded materials.anisotropy=16");
    lacking.disabled_extensions =
        ["ARB", "EXT"].map(|maker| format!("GL_{maker}_texture_filter_anisotropic")).into();
    let frame = renderer.render(&lacking, Detail::Bare).unwrap();
    assert!(frame.notes.iter().any(|note| note.contains("no anisotropic")), "{:?}", frame.notes);
    assert_eq!(differing(&frame, &render(&renderer, SIZE, 1, "view=shaded"), 0), 0);
}

#[test]
fn cutout_mipmaps_keep_a_distant_leafs_coverage_and_colour() {
    let mut rng = fastrand::Rng::with_seed(6);
    let texel = |leaf: bool| if leaf { [0, 255, 0, 255] } else { [0; 4] };
    let specks = image(256, |_| texel(rng.f32() < 0.29));
    let fence = image(256, |k| texel(k % 4 == 0));
    for (card, share) in [(specks, 0.29), (fence, 0.25)] {
        let mut scene = painted(card, Vec2::splat(0.93));
        scene.materials[0].alpha = Alpha::Mask(0.5);
        let renderer = renderer(scene);
        for view in LIT_VIEWS {
            let leaves = |kind: &str| {
                let all = colors(&renderer, 1, &format!("{view} materials.cutout_mipmaps={kind}"));
                Vec::from_iter(all.into_iter().filter(|color| color.z < 0.01))
            };
            let (kept, pixels) = (leaves("keep-coverage"), (SIDE * SIDE) as f32);
            assert!((leaves("plain").len() as f32) < 0.02 * pixels, "{view}");
            assert!((kept.len() as f32 / pixels - share).abs() < 0.05, "{view}: {}", kept.len());
            assert!(kept.iter().all(|color| color.y > 0.97), "{view}");
        }
    }
}

#[test]
fn weighted_colours_leave_no_dark_fringe_on_a_magnified_cutout() {
    let half = image(4, |k| if k % 4 < 2 { [0, 255, 0, 255] } else { [0; 4] });
    let mut scene = painted(half, Vec2::ONE);
    scene.materials[0].alpha = Alpha::Mask(0.3);
    let renderer = renderer(scene);
    let [plain, weighted] = ["plain", "weighted"].map(|kind| {
        let all = colors(&renderer, 1, &format!("view=shaded materials.cutout_mipmaps={kind}"));
        Vec::from_iter(all.into_iter().filter(|color| color.z < 0.01).map(|color| color.y))
    });
    assert_eq!(plain.len(), weighted.len());
    assert!(plain.iter().any(|&green| green < 0.6) && weighted.iter().all(|&green| green > 0.98));
}

#[test]
fn specular_anti_aliasing_widens_roughness_as_the_paper_says() {
    const SLOPE: f32 = 0.12;
    let scene = |roughness: f32| {
        let mut scene = square(image(1, |_| [0; 4]));
        for vertex in &mut scene.vertices {
            vertex.normal = [SLOPE * (vertex.position[0] - 17.0), 0.3, 1.0];
        }
        scene.materials[0] = Material { roughness, metallic: 1.0, ..satin() };
        renderer(scene)
    };
    // The normals of columns 16 and 17, which are one quad.
    let step =
        vec3(0.5 * SLOPE, 0.3, 1.0).normalize().distance(vec3(-0.5 * SLOPE, 0.3, 1.0).normalize());
    let widened = (0.2f32.powi(4) + 2.0 * step * step / std::f32::consts::TAU).powf(0.25);
    let column =
        |colors: Vec<Vec3>| Vec::from_iter(colors.into_iter().skip(16).step_by(SIDE as usize));
    let (expected, sharp) = (column(colors(&scene(widened), 4, "view=shaded")), scene(0.2));
    let unfiltered = column(colors(&sharp, 4, "view=shaded"));
    assert!(unfiltered.iter().zip(&expected).any(|(a, b)| a.distance(*b) > 0.1));
    for view in LIT_VIEWS {
        let found = column(colors(&sharp, 4, &format!("{view} materials.specular_aa=on")));
        for (found, expected) in found.iter().zip(&expected) {
            assert!(
                found.distance(*expected) < 0.03 * expected.length(),
                "{view}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn the_metal_scene_shimmers_at_any_count_and_less_with_specular_anti_aliasing() {
    let renderer = built_in("metal");
    let flicker = |samples: u32, words: &str| {
        let [a, b] = [0.0, 0.5].map(|yaw| {
            render(&renderer, [320, 180], samples, &format!("view=shaded camera.yaw={yaw} {words}"))
        });
        differing(&a, &b, 64)
    };
    let most = *plain_counts().last().unwrap();
    let [without, with, smooth, filtered] = [
        (1, ""),
        (most, ""),
        (most, "materials.normal_maps=off"),
        (most, "materials.specular_aa=on"),
    ]
    .map(|(samples, words)| flicker(samples, words));
    assert!(with > 3 * without / 4 && with > 10 * smooth, "{with}, {without}, {smooth}");
    assert!(filtered < 2 * with / 3, "{filtered} of {with}");
}

#[test]
fn deferred_lighting_stays_exact_with_every_map_and_remedy() {
    let mut scene = builtin::build("metal").unwrap();
    scene.materials.iter_mut().for_each(|m| m.occlusion_texture = m.normal_texture);
    let renderer = renderer(scene);
    let lit = |method: &str| {
        let words =
            "view=deferred deferred.show=lit materials.specular_aa=on materials.anisotropy=4";
        render(&renderer, [96, 54], 4, &format!("{words} deferred.lighting={method}"))
    };
    let reference = lit("per-sample");
    for method in ["edge-branch", "per-fragment", "packed", "compact"] {
        assert_eq!(differing(&lit(method), &reference, 1), 0, "{method}");
    }
}
