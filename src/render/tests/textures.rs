//! Each image has its own size and sampler, held against section 8.14 of the OpenGL 4.5 specification.

use glam::{Affine2, UVec2, Vec2};

use super::*;
use crate::scene::{Alpha, Image, MinFilter, SampledImage, TextureUse, Wrap, linear_from_srgb};

const SIDE: u32 = 12;
/// Several times what a driver has texture units for.
const TILES: u32 = 100;
const SIZE: [u32; 2] = [10 * SIDE; 2];

/// A grid of unlit squares. Each has an image of its own, magnified, under a sampler of its own.
pub fn tiles() -> Scene {
    let (mut rng, mut flat) = (fastrand::Rng::with_seed(8), Flat::new(SIZE));
    for tile in 0..TILES {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let at = |uv: Vec2| (UVec2::new(tile % 10, tile / 10).as_vec2() + uv) * SIDE as f32;
        flat = flat.with(&corners.map(|uv| at(uv).extend(0.5).into()), WHITE);
        let scene = &mut flat.0;
        for (vertex, uv) in scene.vertices[4 * tile as usize..].iter_mut().zip(corners) {
            vertex.uv = [uv.into(); 2];
        }
        let (width, height) = (3 + 2 * rng.u32(..2), 3 + 2 * rng.u32(..2));
        let rgba = (0..width * height).flat_map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        scene.images.push(Image { width, height, rgba: rgba.collect() });
        let wrap = [[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][tile as usize % 3]; 2];
        let (nearest, min_filter) = (tile % 2 == 0, MinFilter::Trilinear);
        scene.textures.push(SampledImage { image: tile, wrap, nearest, min_filter });
        let transform = Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, OFFSET);
        scene.materials[tile as usize].base_color_texture =
            Some(TextureUse { transform, ..TextureUse::plain(tile) });
    }
    flat.0
}

/// No pixel's centre then falls between two texels.
const OFFSET: Vec2 = Vec2::splat(-0.507);

fn magnified(scene: &Scene, texture: SampledImage, uv: Vec2) -> Vec3 {
    let image = &scene.images[texture.image as usize];
    let size = UVec2::new(image.width, image.height);
    let texel = |at: Vec2| {
        let [x, y] = [0, 1].map(|axis| {
            let (k, count) = (at[axis].floor() as i32, size[axis] as i32);
            match texture.wrap[axis] {
                Wrap::Repeat => k.rem_euclid(count),
                Wrap::Mirror => k.rem_euclid(2 * count).min((-1 - k).rem_euclid(2 * count)),
                Wrap::Clamp => k.clamp(0, count - 1),
            }
        });
        let texel = image.texel(x as u32, y as u32);
        Vec3::from_slice(&texel.map(|code| linear_from_srgb(f32::from(code) / 255.0)))
    };
    let at = uv * size.as_vec2();
    let share = (at - 0.5).fract_gl();
    let row = |y: f32| texel(at + Vec2::new(-0.5, y)).lerp(texel(at + Vec2::new(0.5, y)), share.x);
    if texture.nearest { texel(at) } else { row(-0.5).lerp(row(0.5), share.y) }
}

/// `expected` is given a tile's texture and a point on it.
fn assert_tiles(frame: &Frame, what: &str, expected: impl Fn(usize, Vec2) -> Vec3) {
    let color = frame.dump().unwrap().color.unwrap();
    for (x, y) in (0..SIZE[0] * SIZE[1]).map(|k| (k % SIZE[0], k / SIZE[0])) {
        let uv = (UVec2::new(x % SIDE, y % SIDE).as_vec2() + 0.5) / SIDE as f32;
        let expected = expected((y / SIDE * 10 + x / SIDE) as usize, 2.0 * uv + OFFSET);
        let found = Vec3::from_slice(&color.at(x, SIZE[1] - 1 - y)[0]);
        assert!(found.abs_diff_eq(expected, 0.02), "{what} at {x},{y}: {found} for {expected}");
    }
}

#[test]
fn every_view_reads_each_image_at_its_own_size_through_its_own_sampler() {
    let mut scene = tiles();
    scene.materials.iter_mut().step_by(5).for_each(|material| material.alpha = Alpha::Mask(0.5));
    let renderer = renderer(scene.clone());
    for words in ["view=shaded", "view=shaded materials.cutout_mipmaps=weighted", "view=visibility"]
    {
        let frame = render(&renderer, SIZE, 4, words);
        assert_tiles(&frame, words, |tile, uv| magnified(&scene, scene.textures[tile], uv));
    }
}

#[test]
fn a_users_shader_gets_the_materials_own_image_and_sampler() {
    let scene = tiles();
    let renderer = renderer(scene.clone());
    let run = |kind: &str, color: &str| {
        let mut settings = settings(SIZE, 4, "view=shader shader.geometry=scene");
        let text = format!(
            "#version 450\nuniform {kind} map; in vec2 uv; out vec4 color;\n\
             void main() {{ vec2 at = 2.0 * uv + {}; color = {color}; }}",
            OFFSET.x
        );
        settings.shader.source = Some(text);
        settings.shader.textures.insert("map".into(), "material".into());
        renderer.render(&settings, Detail::Counted).unwrap()
    };
    let texel = |tile: usize, uv| magnified(&scene, scene.textures[tile], uv);
    assert_tiles(&run("sampler2D", "texture(map, at)"), "sampler2D", texel);
    assert_tiles(&run("sampler2DArray", "texture(map, vec3(at, 0))"), "an array", texel);
    assert_tiles(&run("sampler2D", "vec4(textureSize(map, 0), 0, 1)"), "size", |tile, _| {
        Vec3::new(scene.images[tile].width as f32, scene.images[tile].height as f32, 0.0)
    });
}

#[test]
fn the_visibility_view_shades_each_fragment_once_where_textures_meet_in_a_pixel() {
    let renderer = renderer(tiles());
    let [forward, visibility] = ["shaded", "visibility"].map(|view| {
        render(&renderer, SIZE, 4, &format!("view={view} camera.yaw=20 camera.pitch=10"))
    });
    assert_eq!(differing(&forward, &visibility, 2), 0);
    assert_eq!(forward.stats().unwrap().shades, visibility.stats().unwrap().shades);
}
