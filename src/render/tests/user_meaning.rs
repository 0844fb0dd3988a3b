//! A valid shader means here what it means at home. Sections are of GLSL 4.60.

use super::user_feeding::color;
use super::user_shader::{behind, on_every_driver, refusal, report, run};
use super::*;

const VULKAN: &str = "layout(set = 0, binding = 0) uniform Look { float exposure; };";

/// One triangle over the lower left half, with the user's vertex stage.
fn with_vertex(vertex: &str, fragment: &str) -> Frame {
    let mut settings = settings(SMALL, 4, "view=shader");
    (settings.shader.vertex_source, settings.shader.source) =
        (Some(vertex.into()), Some(fragment.into()));
    let frame = on_every_driver(&Flat::new(SMALL).with_cover(0.5, WHITE).renderer(), &settings);
    frame.unwrap_or_else(|error| panic!("{vertex}\n{fragment}\n{error}"))
}

fn color_at(frame: &Frame, [x, y]: [u32; 2]) -> [f32; 3] {
    frame.dump().unwrap().color.unwrap().at(x, y)[0]
}

fn shown_at(frame: &Frame, [x, y]: [u32; 2]) -> u8 {
    frame.pixels().unwrap()[4 * (y * SMALL[0] + x) as usize]
}

#[test]
fn outputs_that_share_a_location_are_one_colour() {
    let source =
        "layout(location = 0, component = 2) out vec2 second; layout(location = 0) out float first;
        void main() { first = 0.25; second = vec2(0.75, 0.5); }";
    assert_eq!(behind(source, "").2, [0.25, 0.0, 0.75]);
    assert_eq!(behind(source, "coverage.alpha=to-coverage").2, [0.125, 0.0, 0.375]);
    let frame = run(source, "").unwrap();
    assert!(!report(&frame).remarks.concat().contains("shader.output"));
    let outputs = crate::inspect::pixel(&frame, PIXEL).unwrap().outputs;
    assert_eq!((outputs.len(), &*outputs[0].spelled(0)), (1, "0.25 0 0.75 0.5"));
}

#[test]
fn an_undrawn_sample_has_no_alpha() {
    let mut settings = settings(SMALL, 4, "view=shader shader.show=alpha");
    settings.shader.source = Some("out vec4 o; void main() { o = vec4(1, 1, 1, 0.5); }".into());
    let renderer = Flat::new(SMALL).with_left_half(0.2, WHITE).renderer();
    let frame = on_every_driver(&renderer, &settings).unwrap();
    // 0.5 and 0.25, as sRGB.
    assert_eq!([shown_at(&frame, [3, 11]), shown_at(&frame, PIXEL)], [188, 137]);
}

#[test]
fn in_vulkans_glsl_y_runs_down() {
    let at = "in vec3 position;";
    let slopes = "1.0 -dFdy(position.y), dFdyFine(position).y + dFdx(position.x), gl_FragCoord.y";
    let is_near = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).abs_diff_eq(b.into(), 0.01);
    assert!(is_near(color(at, slopes, ""), [0.0, 2.0, 4.5]));
    assert!(is_near(color(&format!("{VULKAN}{at}"), slopes, ""), [2.0, 0.0, 11.5]));
    let within =
        "interpolateAtOffset(position, vec2(0.25)).xy, abs(gl_SamplePosition.y + fract(p.y) - 1.0)";
    let moved = color(&format!("{VULKAN}{at} sample in vec3 p;"), within, "");
    assert!(is_near(moved, [4.75, 4.25, 0.0]), "{moved:?}");

    // The frame's pictures are stored as OpenGL has them, so their rows keep its numbers.
    let resolve = format!(
        "{VULKAN} uniform sampler2DMS s; out vec4 o; void main() {{ o = texelFetch(s, ivec2(gl_FragCoord.xy), 0); }}"
    );
    let [vulkan, opengl] =
        [&resolve[..], &resolve[VULKAN.len()..]].map(|source| run(source, "").unwrap());
    assert_eq!(differing(&vulkan, &opengl, 0), 0);
    assert!(report(&vulkan).remarks.concat().contains("lower left"));
}

#[test]
fn the_inspector_finds_a_fragment_whatever_its_origin() {
    for (layout, y) in [
        ("origin_upper_left", 11.5),
        ("pixel_center_integer", 4.0),
        ("origin_upper_left, pixel_center_integer", 11.0),
    ] {
        let source = format!(
            "layout({layout}) in vec4 gl_FragCoord; out vec4 o; void main() {{ o = gl_FragCoord; }}"
        );
        let frame = run(&source, "").unwrap();
        assert_eq!(color_at(&frame, PIXEL)[1], y);
        let history = crate::inspect::pixel(&frame, PIXEL).unwrap();
        assert_eq!(history.fragments[1].given_masks, [0xF], "{layout}");
    }
}

#[test]
fn a_colour_that_is_encoded_already_is_shown_as_written() {
    let (toy, plain) = (
        "void mainImage(out vec4 o, vec2 at) { o = vec4(0.5); }",
        "out vec4 o; void main() { o = vec4(0.5); }",
    );
    for (source, words, shown) in [
        (toy, "", 128),
        (toy, "shader.encoding=linear", 188),
        (plain, "", 188),
        (plain, "shader.encoding=srgb", 128),
    ] {
        let frame = run(source, words).unwrap();
        assert_eq!(
            (shown_at(&frame, PIXEL), frame.shown_color([0.5; 3])[0]),
            (shown, shown),
            "{words}"
        );
    }
    // A channel that is only passed through looks the same either way.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("grey.png");
    image::GrayImage::from_pixel(2, 2, image::Luma([100])).save(&file).unwrap();
    let copy =
        "void mainImage(out vec4 o, vec2 at) { o = texture(iChannel0, at / iResolution.xy); }";
    for held in [file.to_str().unwrap(), "scene"] {
        let [encoded, linear] = ["auto", "linear"].map(|encoding| {
            run(copy, &format!("shader.encoding={encoding} shader.textures={{iChannel0='{held}'}}"))
                .unwrap()
        });
        assert_eq!(differing(&encoded, &linear, 1), 0, "{held}");
    }
}

/// llvmpipe clips whether or not a distance is enabled, so the pass's state is asked too.
#[test]
fn the_clip_distances_that_are_written_are_enabled() {
    let block = "out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[3]; };";
    for (head, code, enabled) in [
        (block, "gl_ClipDistance[0] = 6.0 - position.x;", 0b001),
        (
            "const int SIDE = 1;",
            "gl_ClipDistance[0] = 1.0; gl_ClipDistance[SIDE] = 6.0 - position.x;",
            0b011,
        ),
        (block, "for (int i = 0; i < 3; i++) gl_ClipDistance[i] = 6.0 + i - position.x;", 0b111),
        (block, "", 0),
    ] {
        let vertex = format!(
            "in vec3 position; uniform mat4 mvp; {head} void main() {{ gl_Position = mvp * vec4(position, 1); {code} }}"
        );
        let frame = with_vertex(&vertex, "out vec4 o; void main() { o = vec4(1); }");
        let pass = &frame.steps.iter().find(|step| step.pass.label == "your shader").unwrap().pass;
        assert_eq!(pass.state.rasterizer.clip_distances, enabled, "{code}");
        let beyond = crate::inspect::pixel(&frame, [8, 13]).unwrap().fragments.len();
        assert_eq!(
            (color_at(&frame, PIXEL)[0], color_at(&frame, [8, 13])[0]),
            (1.0, beyond as f32)
        );
        assert_eq!(beyond == 0, enabled != 0, "{code}");
    }
}

#[test]
fn shadertoy_has_all_its_inputs() {
    let toy = "void mainImage(out vec4 o, vec2 at) { o = vec4(iFrameRate, iSampleRate / 100.0, iChannelTime[3], 1); }";
    assert_eq!(behind(toy, "time=2").2, [60.0, 441.0, 2.0]);
}

#[test]
fn a_textures_size_comes_from_that_texture() {
    let folder = tempfile::tempdir().unwrap();
    let [wide, tall] = [(8, 4), (2, 32)].map(|(width, height)| {
        let file = folder.path().join(format!("{width}.png"));
        image::RgbImage::new(width, height).save(&file).unwrap();
        file
    });
    for ([first, second], declared, value, expected) in [
        (
            ["u_tex0", "u_tex1"],
            "vec2 u_tex0Resolution, u_tex1Resolution",
            "u_tex0Resolution, u_tex1Resolution.y",
            [8.0, 4.0, 32.0],
        ),
        (
            ["iChannel0", "iChannel1"],
            "vec3 iChannelResolution[4]",
            "iChannelResolution[1].xy, iChannelResolution[0].x",
            [2.0, 32.0, 8.0],
        ),
        (
            ["_MainTex", "detailMap"],
            "B { vec4 _MainTex_TexelSize; int detailHeight; }",
            "_MainTex_TexelSize.xw, detailHeight",
            [0.125, 4.0, 32.0],
        ),
        (
            ["uTexture", "other"],
            "vec2 uTexSize, resolution",
            "uTexSize, resolution.x",
            [8.0, 4.0, 16.0],
        ),
    ] {
        let mut settings = settings(SMALL, 4, "view=shader shader.geometry=screen");
        settings.shader.textures =
            [(first.into(), wide.clone()), (second.into(), tall.clone())].into();
        settings.shader.source = Some(format!(
            "uniform sampler2D {first}, {second}; uniform {declared}; out vec4 o;
            void main() {{ o = vec4({value}, 1) + texture({first}, vec2(0)) * texture({second}, vec2(0)); }}"
        ));
        let frame = on_every_driver(&Flat::new(SMALL).with_cover(0.5, WHITE).renderer(), &settings);
        assert_eq!(color_at(&frame.unwrap(), PIXEL), expected, "{declared}");
    }
}

#[test]
fn the_size_of_a_materials_texture_follows_the_material() {
    let mut scene = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).0;
    for (index, width) in (0..).zip([2, 8]) {
        scene.images.push(crate::scene::Image {
            width,
            height: 1,
            rgba: vec![255; 4 * width as usize],
        });
        scene.textures.push(crate::scene::SampledImage::plain(index));
        scene.materials[index as usize].base_color_texture =
            Some(crate::scene::TextureUse::plain(index));
    }
    let mut settings = settings(SMALL, 4, "view=shader");
    settings.shader.source = Some(
        "uniform sampler2D wood; uniform vec2 woodSize; uniform B { float woodWidth; }; in vec2 uv; out vec4 o;
        void main() { o = vec4(woodSize.x, woodWidth, textureSize(wood, 0).x, 1); }".into(),
    );
    let frame = on_every_driver(&renderer(scene), &settings).unwrap();
    assert_eq!([color_at(&frame, [3, 11]), color_at(&frame, [6, 11])], [[2.0; 3], [8.0; 3]]);
}

/// 4.3: a global's initialiser need not be constant.
#[test]
fn a_global_initialiser_sees_the_attributes_and_may_write_an_output() {
    let vertex = "in vec3 position; uniform mat4 mvp; vec4 clip = mvp * vec4(position, 1);
        in vec3 normal; out vec3 v; vec3 half_of = normal / 2.0; void main() { gl_Position = clip; v = half_of; }";
    let fragment = "in vec3 v; out vec4 o; float paint() { o = vec4(v, 1); return 0.25; }
        float red = paint(); void main() { o.r = red; }";
    assert_eq!(color_at(&with_vertex(vertex, fragment), PIXEL), [0.25, 0.0, 0.5]);
}

#[test]
fn each_constructor_decides_whether_a_vulkan_texture_is_compared() {
    let declared = "layout(set = 0) uniform texture2D map, others[2]; uniform sampler plain; uniform samplerShadow cmp;
        float lit(texture2D, float);
        float lit(texture2D t, float z) { return texture(sampler2DShadow(t, cmp), vec3(0.5, 0.5, z)); }
        float depth(texture2D t) { return textureGather(sampler2D(t, plain), vec2(0.5), 0).x; }";
    let value = "depth(map) + textureSize(map, 0).x, lit(map, 0.0) + 2.0 * lit(map, 0.5), lit(others[1], 0.5)";
    assert_eq!(color(declared, value, "shader.textures={map='black'}"), [16.0, 1.0, 1.0]);
    assert_eq!(color(declared, value, ""), [17.0, 3.0, 1.0]);
}

#[test]
fn an_array_keeps_its_elements_and_its_length() {
    let value = "texture(t[0], vec2(0)).r, texture(t[11], vec2(0)).r, t.length()";
    let given = "shader.textures={'t[0]'='white','t[11]'='black'}";
    assert_eq!(color("uniform sampler2D t[12];", value, given), [1.0, 0.0, 12.0]);
    assert_eq!(
        color("layout(set = 0) uniform sampler2D t[1000];", value, given),
        [1.0, 1.0, 1000.0]
    );
    assert_eq!(
        color("uniform float w[];", "w[0], w[2], 0", "shader.uniforms={w='1,2,3'}"),
        [1.0, 3.0, 0.0]
    );
}

/// 4.4.1: by location where both stages give one, and otherwise by name.
#[test]
fn varyings_match_by_location_or_by_name_one_by_one() {
    let vertex = "in vec3 position; uniform mat4 mvp; layout(location = 0) out float a; out float fog; layout(location = 3) out float c;
        void main() { a = 0.25; fog = 0.5; c = 0.75; gl_Position = mvp * vec4(position, 1); }";
    let fragment = "layout(location = 0) in float b; in float fog; in float c; out vec4 o; void main() { o = vec4(b, fog, c, 1); }";
    assert_eq!(color_at(&with_vertex(vertex, fragment), PIXEL), [0.25, 0.5, 0.75]);
}

/// 6.1
#[test]
fn an_overload_hides_no_built_in_and_a_polyfill_does_not_call_itself() {
    let given = "shader.textures={s='white'}";
    let overload = "#version 450\nuniform sampler2D s; vec4 texture(sampler2D t, vec2 uv, vec4 k) { return k * texture(t, uv); }";
    assert_eq!(
        color(overload, "texture(s, vec2(0), vec4(0.5)).rg, texture(s, vec2(0)).b", given),
        [0.5, 0.5, 1.0]
    );
    let of_its_own = "struct P { float v; }; P mix(P a, P b, float t) { return P(mix(a.v, b.v, t)); }
        float max(vec3 v) { return max(max(v.x, v.y), v.z); } uint max(uint a, uint b) { return 0u; }";
    let value = "mix(P(0.0), P(1.0), 0.25).v, max(mix(vec3(0), vec3(0, 1, 0), 0.5)), max(3, 2) / 2 + max(5u, 6u)";
    assert_eq!(color(of_its_own, value, ""), [0.25, 0.5, 1.0]);
    assert!(refusal(&format!("{of_its_own} void main() {{ max(1.0); }}"), "").contains("max"));
    let polyfills =
        "uniform sampler2D s; vec4 texture(sampler2D t, vec2 uv) { return 0.5 * texture2D(t, uv); }
        vec4 textureLod(sampler2D t, vec2 uv, float l) { return 0.25 * texture2DLod(t, uv, l); }";
    let value = "texture(s, vec2(0)).r, textureLod(s, vec2(0), 0.0).g, texture2D(s, vec2(0)).b";
    assert_eq!(color(polyfills, value, given), [0.5, 0.25, 1.0]);
}

#[test]
fn the_old_colours_are_clamped_and_may_be_flat() {
    let vertex = |head: &str| {
        format!(
            "#version 130\n{head} void main() {{ gl_Position = ftransform();
        gl_FrontColor = vec4(3, -1, gl_Vertex.y / 16.0, 1); gl_FrontSecondaryColor = vec4(2); }}"
        )
    };
    let fragment = |head: &str| {
        format!(
            "#version 130\n{head} void main() {{ gl_FragColor = 0.25 * gl_Color * gl_SecondaryColor; }}"
        )
    };
    let smooth = color_at(&with_vertex(&vertex(""), &fragment("")), PIXEL);
    assert!(
        Vec3::from(smooth).abs_diff_eq(Vec3::new(0.25, 0.0, 0.25 * 4.5 / 16.0), 1e-3),
        "{smooth:?}"
    );
    // The last vertex provokes.
    let flat =
        with_vertex(&vertex("flat out vec4 gl_FrontColor;"), &fragment("flat in vec4 gl_Color;"));
    assert_eq!(color_at(&flat, PIXEL), [0.25, 0.0, 0.25]);
}

#[test]
fn a_number_is_guessed_whatever_else_the_shader_declares() {
    assert_eq!(
        color("in vec3 vNormal; uniform float exposure;", "exposure, vNormal.z, 0", ""),
        [1.0, 1.0, 0.0]
    );
    assert!(
        refusal(
            "uniform vec2 s; out vec2 o; void main() { o = s; }",
            "shader.uniforms={s='resolution@no'}"
        )
        .contains("resolution@no")
    );
}
