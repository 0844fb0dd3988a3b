//! What a user's inputs, uniforms, buffers and samplers are given.

use super::user_shader::{behind, on_every_driver, report, run};
use super::*;
use crate::render::RenderError;

pub fn color(declarations: &str, value: &str, words: &str) -> [f32; 3] {
    behind(&format!("{declarations}\nout vec4 o; void main() {{ o = vec4({value}, 1); }}"), words).2
}

fn with_source(source: &str, samples: u32, words: &str) -> Settings {
    let mut settings = settings([48, 27], samples, &format!("view=shader {words}"));
    settings.shader.source = Some(source.into());
    settings
}

#[test]
fn names_suggest_values_and_each_guess_is_listed() {
    let expected = [
        ("in vec3", "v_normal", "normal"),
        ("centroid in vec2", "fragUV", "uv"),
        ("in vec2", "vs_texcoord", "uv"),
        ("in vec2", "lightmapTexCoord", "uv"),
        ("in vec4", "shadowTexCoord", "clip-position"),
        ("in vec3", "inViewVec", "to-camera"),
        ("in mat3", "TBN", "basis"),
        ("uniform mat4", "u_mvp", "view-projection"),
        ("uniform mat4", "invProj", "inverse-projection"),
        ("uniform vec2", "u_resolution", "resolution"),
        ("uniform vec3", "lightPos", "light-position"),
        ("uniform int", "uNumSamples", "samples"),
        ("uniform float", "exposure", "1"),
        ("uniform float", "k", "0"),
        ("uniform float", "linearFalloff", "0"),
        ("uniform float", "zNear", "near"),
        ("uniform float", "LowThreshold", "0"),
        ("uniform float", "HighThreshold", "1"),
    ];
    let declared: String =
        expected.iter().map(|(kind, name, _)| format!("{kind} {name};")).collect();
    let used: String =
        expected.iter().map(|(_, name, _)| format!(" + abs(float({name}))")).collect();
    let report = report(
        &run(&format!("{declared} out vec4 o; void main() {{ o = vec4(1{used}); }}"), "").unwrap(),
    );
    for (_, name, value) in expected {
        let binding = report.bindings.iter().find(|binding| binding.name == name).unwrap();
        assert_eq!((&*binding.value, binding.guessed), (value, true), "{name}");
        assert!(report.sentences().concat().contains(name));
    }
}

#[test]
fn a_guess_gives_way_to_the_shader_and_that_to_the_user() {
    let (declared, value) =
        ("uniform float scale = 0.25; uniform vec2 resolution;", "scale, resolution / 32.0");
    assert_eq!(
        color(declared, value, "shader.uniforms={scale='2',resolution='8,4'}"),
        [2.0, 0.25, 0.125]
    );
    assert_eq!(color(declared, value, ""), [0.25, 0.5, 0.5]);
    assert_eq!(color(declared, value, "shader.guess=off"), [0.25, 0.0, 0.0]);
    assert_eq!(color("uniform vec3 k;", "k", ""), [1.0; 3], "zero would be black");
    assert_eq!(
        color("layout(constant_id = 0) const int N = 1;", "N, 0, 0", "shader.uniforms={N='3'}")[0],
        3.0
    );
    let block = "in B { flat int n; vec2 at[2]; } b;";
    assert_eq!(
        color(block, "b.n, b.at[1]", "shader.inputs={'b.n'='-2',at='0.5,4'}"),
        [-2.0, 0.5, 4.0]
    );

    let source = "uniform vec3 tint; out vec4 o; void main() { o = tint.xyzz; }";
    assert!(
        run(source, "shader.uniforms={tint='1,2'}")
            .err()
            .unwrap()
            .to_string()
            .contains("`vec3 tint`")
    );
    let remarks = report(&run(source, "shader.uniforms={tnit='1'}").unwrap()).remarks.concat();
    assert!(remarks.contains("no uniform `tnit`"), "{remarks}");
}

#[test]
fn members_land_where_the_driver_keeps_them() {
    let declared = "struct L { float pad; vec2 w[2]; };
        layout(std140) uniform A { bool on; layout(row_major) mat3x2 m; L ls[3]; double d; } a;
        layout(std430) readonly buffer B { uint head; L open[]; };";
    let given = "shader.uniforms={'a.m'='1,2,3,4,5,6','a.ls[2].w[1]'='7,8',on='true',d='0.5','open[].w'='9','B.length'='5'}";
    assert_eq!(
        color(declared, "a.m[2][0], a.ls[2].w[1].y + a.ls[1].w[1].y, a.on", given),
        [5.0, 8.0, 1.0]
    );
    assert_eq!(color(declared, "a.d, open[4].w[1].x, open.length()", given), [0.5, 9.0, 5.0]);
}

#[test]
fn each_block_of_an_array_has_its_own_values() {
    let given = "shader.uniforms={'p[].c'='1','p[1].c'='2'}";
    assert_eq!(color("uniform P { float c; } p[2];", "p[0].c, p[1].c, 0", given), [1.0, 2.0, 0.0]);
}

#[test]
fn what_the_shader_writes_starts_at_zero_in_every_frame() {
    let source = "layout(early_fragment_tests) in; layout(r32ui, binding = 5) uniform uimage2DArray seen;
        buffer Counts { uint count[]; }; layout(binding = 1) uniform atomic_uint tickets; out vec4 o;
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy);
            uint first = atomicCounterIncrement(tickets);
            o = vec4(imageAtomicAdd(seen, ivec3(at, 3), 1u), atomicAdd(count[16 * at.y + at.x], 1u), first < 512u && atomicCounterIncrement(tickets) > first, 1);
        }";
    for _ in 0..3 {
        // The second of two fragments has half of the samples.
        assert_eq!(behind(source, "").2, [0.5, 0.5, 1.0]);
    }
    let wrapping = "buffer B { vec4 v[268435457]; }; void main() { v[int(gl_FragCoord.x)].x = 1; }";
    assert!(run(wrapping, "").is_err(), "its size is 16 in 32 bits");
    let huge = run(source, "shader.uniforms={'Counts.length'='4000000000'}");
    assert!(
        matches!(huge, Err(RenderError::Refused(why)) if why.contains("`Counts`") && why.contains("budget"))
    );
}

#[test]
fn samplers_of_every_shape_hold_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("red.png");
    image::RgbImage::from_pixel(4, 2, image::Rgb([255, 0, 0])).save(&file).unwrap();
    let reads = [
        ("sampler1D", "texture(#, 0.5)"),
        ("sampler2D", "texture(#, vec2(0.5))"),
        ("sampler3D", "texture(#, vec3(0.7))"),
        ("sampler2DRect", "texture(#, vec2(1))"),
        ("samplerCube", "texture(#, vec3(0, 0, -1))"),
        ("sampler1DArray", "texture(#, vec2(0.5, 2))"),
        ("sampler2DArray", "texture(#, vec3(0.5, 0.5, 2))"),
        ("samplerCubeArray", "texture(#, vec4(1, 0, 0, 1))"),
        ("sampler2DMSArray", "texelFetch(#, ivec3(3, 3, 0), 1)"),
        ("isampler2D", "vec4(texelFetch(#, ivec2(1), 0)) / 255.0"),
        ("usampler2DMS", "vec4(texelFetch(#, ivec2(3), 1)) / 255.0"),
        ("layout(rgba8) readonly image2D", "imageLoad(#, ivec2(1))"),
    ];
    let name = |at| format!("t{at}");
    let declared: String =
        (0..).zip(reads).map(|(at, (kind, _))| format!("uniform {kind} {};", name(at))).collect();
    let sum: String = (0..)
        .zip(reads)
        .map(|(at, (_, read))| format!(" + {}", read.replace('#', &name(at))))
        .collect();
    let lit =
        "uniform samplerCubeShadow a; uniform sampler2DArrayShadow b[2]; uniform samplerBuffer c;";
    let source = format!(
        "{declared}{lit} out vec4 o; void main() {{ o = vec4(0, texture(a, vec4(0.5)) + texture(b[1], vec4(0.5)), texelFetch(c, 9).x, 0){sum}; }}"
    );
    let mut settings = with_source(&source, 4, "shader.geometry=screen");
    settings.shader.textures = (0..reads.len()).map(|at| (name(at), file.clone())).collect();
    let frame = on_every_driver(&built_in("solids"), &settings).unwrap();
    assert_eq!(frame.dump().unwrap().color.unwrap().at(9, 9)[0], [12.0, 2.0, 1.0]);
}

#[test]
fn the_users_box_resolve_gives_the_shaded_views_colours() {
    let source = "uniform sampler2DMS image; uniform int samples; out vec4 o;
        void main() { o = vec4(0); for (int s = 0; s < samples; s++) o += texelFetch(image, ivec2(gl_FragCoord.xy), s) / samples; }";
    let renderer = built_in("solids");
    for samples in [1, 4] {
        let own = on_every_driver(&renderer, &with_source(source, samples, "")).unwrap();
        let labs = render(&renderer, [48, 27], samples, "view=shaded");
        let [own_colors, labs] =
            [&own, &labs].map(|frame| frame.dump().unwrap().color.unwrap().values.concat());
        assert!(
            own_colors.iter().zip(labs).all(|(a, b)| (a - b).abs() <= 2e-3 * b.max(1.0)),
            "{samples}x"
        );
        let history = crate::inspect::pixel(&own, [3, 20]).unwrap();
        assert_eq!(history.fragments[0].object, "the screen");
        assert_eq!(history.opinion.predictions[0].unwrap().disagreeing_mask, 0);
    }
}

#[test]
fn a_vertex_shader_puts_the_scene_where_the_camera_does_and_the_inspector_follows_it() {
    let fragment =
        "layout(location = 1) in vec3 inNormal; out vec4 o; void main() { o = vec4(inNormal, 1); }";
    let vertex = |shift| {
        format!("layout(set = 0, binding = 0) uniform U {{ mat4 projection, modelView; }} u; in vec3 aPosition, aNormal; layout(location = 1) out vec3 outNormal;
            out gl_PerVertex {{ vec4 gl_Position; }};
            void main() {{ outNormal = aNormal; gl_Position = u.projection * u.modelView * vec4(aPosition, 1); gl_Position.x += {shift} * gl_Position.w; }}")
    };
    let renderer = Flat::new([48, 27]).with_cover(0.5, WHITE).renderer();
    let draw = |vertex| {
        let mut settings = with_source(fragment, 4, "");
        settings.shader.vertex_source = vertex;
        on_every_driver(&renderer, &settings).unwrap()
    };
    assert_eq!(differing(&draw(None), &draw(Some(vertex(0))), 0), 0);
    let moved = draw(Some(vertex(1)));
    let [here, there] = [2, 26].map(|x| crate::inspect::pixel(&moved, [x, 24]).unwrap());
    assert_eq!((here.fragments.len(), there.fragments[0].owned_mask), (0, 0xF));
    assert!(there.fragments[0].outline.iter().any(|[x, _]| (x - 24.0).abs() < 0.01));
    assert!(there.opinion.notes[0].contains("vertex shader"));
}

#[test]
fn a_sampler_follows_the_material() {
    let mut scene = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).0;
    for (index, rgba) in (0..).zip([[255, 0, 0, 255], [0, 0, 255, 255]]) {
        scene.images.push(crate::scene::Image { width: 1, height: 1, rgba: rgba.into() });
        scene.textures.push(crate::scene::SampledImage::plain(index));
        scene.materials[index as usize].base_color_texture =
            Some(crate::scene::TextureUse::plain(index));
    }
    let mut settings = settings(SMALL, 4, "view=shader");
    settings.shader.source = Some(
        "uniform sampler2D wood; in vec2 uv; void main() { gl_FragColor = texture(wood, uv); }"
            .into(),
    );
    let frame = on_every_driver(&renderer(scene), &settings).unwrap();
    assert_eq!(frame.dump().unwrap().color.unwrap().at(PIXEL[0], PIXEL[1])[0], [0.5, 0.0, 0.5]);
}

#[test]
fn vertex_shaders_of_every_habit_put_the_scene_where_the_lab_does() {
    let renderer = built_in("solids");
    let depths = |vertex: Option<String>| {
        let mut settings = with_source("out vec4 o; void main() { o = vec4(1); }", 1, "");
        settings.shader.vertex_source = vertex;
        on_every_driver(&renderer, &settings).unwrap().dump().unwrap().depth.unwrap().values
    };
    let expected = depths(None);
    for (declared, place) in [
        ("uniform mat4 world, view, projection;", "vec4(pos, 1) * world * view * projection"),
        ("uniform U { mat4 model, viewProj; } u;", "(vec4(pos, 1) * u.model) * u.viewProj"),
        ("uniform U { mat4 view, proj; } u;", "(u.proj * u.view) * vec4(pos, 1)"),
        (
            "uniform mat4 viewProj; in vec4 modelRow1, modelRow2, modelRow3, modelRow4;",
            "viewProj * mat4(modelRow1, modelRow2, modelRow3, modelRow4) * vec4(pos, 1)",
        ),
    ] {
        let own = depths(Some(format!(
            "in vec3 pos; {declared} void main() {{ gl_Position = {place}; }}"
        )));
        let off = own.iter().zip(&expected).filter(|(a, b)| (*a - *b).abs() > 1e-4).count();
        assert!(off * 100 < own.len(), "{place}: {off} pixels");
    }
}

#[test]
fn a_vertex_shader_that_splits_its_index_covers_the_screen_once() {
    for scale in [2, 4] {
        let mut settings = with_source(
            "out vec4 o; void main() { o = vec4(0.25); }",
            4,
            "shader.blend=add shader.depth_test=off",
        );
        let corner = format!("vec2(gl_VertexID & 1, gl_VertexID >> 1) * {scale} - 1");
        settings.shader.vertex_source =
            Some(format!("void main() {{ gl_Position = vec4({corner}, 0, 1); }}"));
        let dump = on_every_driver(&built_in("triangles"), &settings).unwrap().dump().unwrap();
        assert!(dump.color.unwrap().values.iter().all(|color| *color == [0.25; 3]), "{scale}");
    }
}

#[test]
fn a_point_lights_shadow_map_shadows_nothing() {
    let lit = "vec3(0.5 * float(texture(shadowCube, vec3(1)).r > 500.0))";
    assert_eq!(color("uniform samplerCube shadowCube;", lit, ""), [0.5; 3]);
}

#[test]
fn what_the_code_does_with_a_name_can_decide_its_guess() {
    let guess = |source: &str, name: &str| {
        let report = report(&run(source, "").unwrap());
        report.bindings.iter().find(|binding| binding.name == name).unwrap().value.clone()
    };
    let fetch = |to: &str, at: &str| {
        format!(
            "uniform sampler2DMS s; in vec2 uv; void main() {{ {to} = texelFetch(s, ivec2({at}), 0).r; }}"
        )
    };
    assert_eq!(guess(&fetch("gl_FragColor.r", "uv"), "s"), "scene");
    assert_eq!(guess(&fetch("gl_FragDepth", "uv"), "s"), "scene-depth");
    assert_eq!(guess(&fetch("gl_FragDepth", "uv"), "uv"), "pixel");
    assert_eq!(guess(&fetch("gl_FragDepth", "uv.x * 8, uv.y * 8"), "uv"), "uv");
    let filter = "uniform sampler2D sceneColor; in vec2 screenPosition;\n\
                  void main() { gl_FragColor = texture(sceneColor, screenPosition); }";
    assert_eq!(guess(filter, "screenPosition"), "uv");
    let sized = fetch("gl_FragDepth", "tex_dims * abs(uv)");
    assert_eq!(guess(&format!("uniform vec2 tex_dims; {sized}"), "uv"), "uv");
}
