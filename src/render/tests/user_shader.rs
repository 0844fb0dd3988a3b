//! Shaders as tutorials print them.

use std::rc::Rc;

use super::*;
use crate::render::{Feature, RenderError, ShaderReport};

/// Draws a triangle over the left of [`PIXEL`], and one behind it over all of it.
pub fn run(source: &str, words: &str) -> Result<Frame, RenderError> {
    let mut settings = settings(SMALL, 4, &format!("view=shader {words}"));
    settings.shader.source = Some(source.into());
    let scene = Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE);
    on_every_driver(&scene.renderer(), &settings)
}

/// Fails the test if a driver that lacks either extension would give something else.
pub fn on_every_driver(renderer: &Renderer, settings: &Settings) -> Result<Frame, RenderError> {
    let frame = renderer.render(settings, Detail::Samples)?;
    let faults = super::fallbacks::faults(renderer, &frame, Detail::Samples);
    assert!(faults.is_empty(), "{:?}\n{faults:#?}", settings.shader.source);
    Ok(frame)
}

/// The mask and stencil value of a sample of the triangle behind, and the pixel's colour.
pub fn behind(source: &str, words: &str) -> (u32, u8, [f32; 3]) {
    let dump =
        run(source, words).unwrap_or_else(|error| panic!("{source}\n{error}")).dump().unwrap();
    let ([x, y], sample) = (PIXEL, left_half(4).trailing_ones() as usize);
    (
        dump.mask.unwrap().at(x, y)[sample],
        dump.stencil.unwrap().at(x, y)[sample],
        dump.color.unwrap().at(x, y)[0],
    )
}

pub fn report(frame: &Frame) -> Rc<ShaderReport> {
    frame.findings.get().unwrap()
}

pub fn refusal(source: &str, words: &str) -> String {
    match run(source, words) {
        Err(RenderError::Shader(message)) => message,
        other => panic!("{source}: {:?}", other.err()),
    }
}

#[test]
fn shaders_of_every_style_run_unchanged() {
    for source in [
        "#version 330 core\nout vec4 FragColor;\nvoid main() { float sample = 0.5; FragColor = vec4(sample); }",
        "\u{feff}// été /* \r\n#version 460\r\nlayout (location = 0) out vec4 c; /* main\r\n */\r\nvoid main(void) { c = vec4(0.5); }\r\n",
        "void main() { gl_FragColor = vec4(0.5); }",
        "void main() { gl_SampleMask[0] = gl_SampleMaskIn[0]; }",
        "#version 400\nconst int SAMPLES = 2; uniform float uSize; uniform int unset;\nout vec4 o;\nvoid half_of(out vec4 v, in float x) { v = vec4(x / SAMPLES); }\nvoid main() { if (uSize == 1.0) { half_of(o, 1.0 + unset); return; } o = vec4(0); }",
        "#version 450\nlayout(location = 2) centroid in vec2 vTexCoord; flat in vec3 vNormal; sample in vec3 vPosition;\nuniform sampler2D uMaskTexture; uniform float uTime;\nout vec4 o;\nvoid main() { o = vec4(0.5 * vNormal.z + uTime * (vPosition.x + texture(uMaskTexture, vTexCoord).r)); }",
    ] {
        let (_, stencil, color) = behind(source, "");
        assert_eq!((stencil, color), (1, [0.5; 3]), "{source}");
    }
}

#[test]
fn every_dialect_means_what_it_means_at_home() {
    for source in [
        "#version 100\nprecision mediump float; uniform sampler2D texture; varying lowp vec2 uv;\nvoid main() {\n#if defined(GL_ES) && defined(GL_OES_standard_derivatives)\n gl_FragColor = vec4(0.5) + floor(0.5 * texture2D(texture, uv));\n#endif\n}",
        "#version 110\nvoid main() { float flat = gl_Color.a; gl_FragData[0] = gl_TexCoord[0].wwww * flat * 0.5; }",
        "#version 310 es\n#extension GL_OES_sample_variables : require\nout highp vec4 oMask; in int gl_SampleMaskIn[];\nconst float REPLAY = 0.5; float place(float user_x, float x) { return user_x - x; }\nvoid main() { oMask = vec4(place(1.0, REPLAY)); }",
        "#version 460\nout vec4 o;;\nvoid main() { o = vec4(anyInvocation(true) ? 0.5 : 0.0); }",
        "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\nlayout(constant_id = 3) const float HALF = 0.5; layout(push_constant, std430) uniform P { layout(offset = 4) uint at; } p;\nlayout(set = 1, binding = 70) uniform texture2D maps[]; layout(set = 0, binding = 0) uniform texture2D sun; layout(set = 0, binding = 0) uniform sampler s;\nlayout(location = 0) out f16vec4 o;\nvoid main() { [[flatten]] if (true) o = vec4(HALF * texture(sampler2DShadow(sun, s), vec3(0.5))) + floor(0.5hf * texture(sampler2D(maps[nonuniformEXT(p.at + 9)], s), vec2(0))); }",
        "[require]\nGLSL >= 1.30\n[vertex shader]\nin vec4 piglit_vertex; out float v; uniform float given;\nvoid main() { gl_Position = piglit_vertex; v = given; }\n[fragment shader]\nin float v;\nvoid main() { gl_FragColor = vec4(v); }\n[test]\nuniform float given 0.5\ndraw rect -1 -1 2 2\nuniform float given 9",
        "#ifdef VERTEX_SHADER\nout float v; in vec3 position; uniform mat4 model, proj;\nvoid main() { v = 0.5; gl_Position = proj * model * vec4(position, 1); }\n#endif\n#ifdef FRAGMENT_SHADER\nin float v; out vec4 o; void main() { o = vec4(v); }\n#endif",
        "#if PASS == 1\nout vec4 o; void main() { o = vec4(NUM_SAMPLES / 8.0); }\n#endif",
        "void mainImage(out vec4 o, vec2 at) { o = vec4(8.0 / iResolution.x); }",
        "-- Vertex\n#version\nin vec2 p; void main() { gl_Position = vec4(p, 0, 1); }\n-- Fragment\n#version // filled in\nout vec4 o; void main() { o = vec4(0.5); }",
        "#extension GL_ARB_bindless_texture : require\nlayout(std140) uniform A { sampler2D ao[2]; float exposure; }; uniform B { sampler2D shadow; } b;\nout vec4 o; void main() { o = 0.5 * exposure * texture(ao[1], vec2(0)) * texture(b.shadow, vec2(0)); }",
        "layout(buffer_reference) buffer Far { float v; }; out vec4 o; void main() { o = vec4(0.5); }",
        "#type vertex\nlayout(push_constant) uniform P { float scale; } p; in vec2 pos; void main() { gl_Position = vec4(pos * p.scale, 0, 1); }\n#type fragment\nlayout(push_constant) uniform P { layout(offset = 4) float exposure; } p; out vec4 o; void main() { o = vec4(0.5 * p.exposure); }",
        "#version 150\nuniform sampler2DMS s; out vec4 o; void main() { o = vec4(8.0 / textureSize2DMS(s).x); }",
        "layout(std430) buffer readonly restrict B { float exposure; }; out vec4 o; void main() { o = vec4(0.5 * exposure); }",
        "layout(r32ui) uniform uimage2D counts, others; out vec4 o;\nvoid add(layout(r32ui) uimage2D to) { imageAtomicOr(to, ivec2(0), 1u); } void idle(layout(r32ui) uimage2D to) { add(to); }\nuint count(layout(r32ui) uimage2D of) { add(of); return imageAtomicOr(of, ivec2(0), 0u); }\nvoid main() { o = vec4(0.25 * (count(counts) + count(others))); }",
        "vec4 load(subpassInput s) { return subpassLoad(s); } vec4 twice(vec4 v) { return 2.0 * v; }\nout vec4 o; void main() { o = twice(vec4(0.25)); }",
    ] {
        assert_eq!(behind(source, "").2, [0.5; 3], "{source}");
    }
}

#[test]
fn a_dead_branch_says_nothing() {
    let early = "#ifdef EARLY\nlayout(early_fragment_tests) in;\n#endif\nvoid main() { gl_FragStencilRefARB = 7; }";
    assert_eq!(behind(early, "without=export").1, 7);
    assert_eq!(behind(early, "without=export shader.defines=['EARLY']").1, 1);
    assert_eq!(
        behind("void main() {\n#if 0\ngl_FragStencilRefARB = 7;\n#endif\n}", "without=export").1,
        1
    );
}

#[test]
fn the_switches_override_the_text_on_request() {
    let (with, right) = ("layout(post_depth_coverage) in; void main() {}", 0xF & !left_half(4));
    assert_eq!(behind("void main() {}", "shader.switches=on").0, right);
    assert_eq!(behind(with, "shader.switches=on post_depth=off").0, 0xF);
    let export =
        run("void main() { gl_FragStencilRefARB = 7; }", "shader.switches=on stencil_export=off");
    assert_eq!(export.unwrap().emulated, [Feature::StencilExport]);
}

#[test]
fn the_state_is_the_users() {
    let glass = "out vec4 o; void main() { o = vec4(1, 1, 1, 0.5); }";
    let depth = "out vec4 o; void main() { o = vec4(gl_FragCoord.z > 0.3); }";
    assert_eq!(behind(glass, "coverage.sample_mask=1").2, [0.25; 3]);
    assert_eq!(behind(glass, "coverage.alpha=to-coverage").2, [0.5; 3]);
    assert_eq!(behind(glass, "coverage.shading=per-sample").0.count_ones(), 1);
    assert_eq!(behind(glass, "shader.blend=alpha").2, [0.5; 3]);
    assert_eq!(behind(glass, "shader.blend=add shader.depth_write=off").2, [1.5; 3]);
    assert_eq!(behind(glass, "shader.cull=front").2, [0.0; 3]);
    assert_eq!(behind(depth, "").2, [0.5; 3]);
    assert_eq!(behind(depth, "shader.depth_compare=greater").2, [1.0; 3]);
    let failing = "shader.clear_stencil=6 shader.stencil_compare=equal shader.on_fail=invert shader.write_mask=3";
    assert_eq!(behind(glass, failing).1, 5);
}

#[test]
fn a_blank_picture_says_why() {
    for (body, words, why) in [
        ("discard;", "", "discarded every fragment"),
        ("o = vec4(1); gl_SampleMask[0] = 0;", "", "`gl_SampleMask` dropped"),
        (
            "o = vec4(1); gl_FragDepth = 1.0;",
            "",
            "far plane, so every sample failed the depth test, GL_LESS",
        ),
        ("o = vec4(1);", "shader.stencil_compare=never", "stencil test, GL_NEVER"),
        ("o = vec4(1, 1, 1, 0);", "coverage.alpha=to-coverage", "alpha is zero"),
        ("o = vec4(1, 1, 1, 0);", "shader.blend=alpha", "blended by its alpha"),
        ("o = vec4(1);", "coverage.sample_mask=0", "sample mask"),
        ("o = vec4(1);", "shader.cull=front", "culled"),
        ("o = vec4(0);\n#ifdef GLOW\no += 1.0;\n#endif\n", "", "asks about `GLOW`"),
        ("o = vec4(0); other = vec4(1);", "", "Not shown: `other` at 1"),
    ] {
        let frame = run(&format!("out vec4 o, other; void main() {{ {body} }}"), words).unwrap();
        assert!(frame.notes.concat().contains(why), "{body} {words}: {:?}", frame.notes);
    }
}

#[test]
fn a_black_colour_gives_way_to_the_exported_values() {
    let source = "out vec4 o; void main() { o = vec4(0); gl_FragStencilRefARB = 7; }";
    assert!(run(source, "").unwrap().shows_ids());
    assert!(run(source, "shader.show=color").unwrap().shows_colors());
}

#[test]
fn every_output_can_be_read_and_nothing_is_clamped() {
    let source = "layout(location = 0) out vec3 a; layout(location = 7) out ivec2 b; layout(location = 2) out uint c;\nvoid main() { a = vec3(-1, uintBitsToFloat(0x7F800000u), uintBitsToFloat(0x7FC00000u)); b = ivec2(-3, gl_SampleID); c = 0xFFFFFFFFu; }";
    let frame = run(source, "").unwrap();
    let dump = frame.dump().unwrap();
    let [red, green, blue] = dump.color.unwrap().at(PIXEL[0], PIXEL[1])[0];
    assert!(red == -1.0 && green == f32::INFINITY && blue.is_nan());
    let masks = dump.mask.unwrap();
    let written = masks.pixels().filter(|masks| masks.iter().any(|&mask| mask != 0));
    assert_eq!(report(&frame).not_finite, written.count() as u64);
    let at = 4 * (PIXEL[1] * SMALL[0] + PIXEL[0]) as usize;
    assert_eq!(frame.pixels().unwrap()[at..at + 3], crate::render::frame::palette::MAGENTA);

    let outputs = crate::inspect::pixel(&frame, PIXEL).unwrap().outputs;
    let third: Vec<_> = outputs.iter().map(|output| output.spelled(2)).collect();
    assert_eq!(third, ["-1 inf NaN", "4294967295", "-3 2"]);
    assert_eq!(behind(source, "shader.output=7").2, [-3.0, 1.5, 0.0]);
    assert!(refusal(source, "shader.output=1").contains("`c` at 2"));
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    for (source, why) in [
        (
            "\nuniform subpassInput s; void main() {}",
            ":2: `subpassInput`: OpenGL has no subpass inputs",
        ),
        ("void main() { rayQueryEXT q; }", "ray queries"),
        ("void a() { rayQueryEXT q; } void b() { a(); } void main() { b(); }", "ray queries"),
        ("float4 main() : SV_Target { return 1; }", "HLSL"),
        ("#version 450\n// Was SV_Target.\nvoid main() { oops; }", ":3: "),
        ("void main() { gl_Position = vec4(0); }", "--vertex-shader"),
        ("void main() { float x = TINT; }", "--define TINT"),
    ] {
        assert!(refusal(source, "").contains(why), "{}", refusal(source, ""));
    }
}

#[test]
fn the_shaders_qualifiers_decide_and_either_extension_name_will_do() {
    let right = 0xF & !left_half(4);
    assert_eq!(behind("void main() {}", "post_depth=on").0, 0xF);
    for (name, early) in [("ARB", ""), ("EXT", "layout(early_fragment_tests) in;")] {
        let source = format!(
            "#version 450\n#extension GL_{name}_post_depth_coverage : require\n{early}\nlayout(post_depth_coverage) in;\nvoid main() {{}}"
        );
        let caps = gpu::for_test().caps().clone();
        for only in
            Extension::POST_DEPTH.into_iter().filter(|&name| caps.working(&[name]).is_some())
        {
            let other = Extension::POST_DEPTH.into_iter().find(|&other| other != only).unwrap();
            let words = format!("post_depth=off disabled_extensions=['{}']", other.name());
            assert_eq!(behind(&source, &words).0, right, "{name} on {only:?}");
            let remarks = report(&run(&source, &words).unwrap()).remarks.join(" ");
            assert_eq!(remarks.contains("stands in"), !only.name().contains(name));
        }
        let emulated = run(&source, "without=post-depth").unwrap();
        assert_eq!(emulated.emulated, [Feature::PostDepth]);
        let history = crate::inspect::pixel(&emulated, PIXEL).unwrap();
        assert_eq!(history.fragments[1].given_masks, [right]);
    }
}

#[test]
fn export_works_with_the_extension_or_without_and_not_under_early_tests() {
    let export = |more| {
        format!(
            "#version 330 core\n#extension GL_ARB_shader_stencil_export : require\n{more}\nvoid main() {{ gl_FragStencilRefARB = 300; }}"
        )
    };
    for words in ["stencil_export=off", "without=export"] {
        assert_eq!(behind(&export(""), words).1, 44);
        assert_eq!(behind(&export("out int gl_FragStencilRefARB;"), words).1, 44);
        assert_eq!(behind("void main() { gl_FragStencilRefAMD = 7; }", words).1, 7);
        assert_eq!(
            behind(
                &export("layout(early_fragment_tests) in;"),
                &format!("{words} shader.reference=9")
            )
            .1,
            9
        );
        assert_eq!(behind(&export(""), &format!("{words} shader.operation=invert")).1, 255);
    }
    assert_eq!(run(&export(""), "without=export").unwrap().emulated, [Feature::StencilExport]);
}

#[test]
fn an_exported_value_may_come_from_anything_that_the_shader_is_fed() {
    let source = "uniform sampler2D ids; uniform B { int base; }; uniform int more; in float part;
        void main() { gl_FragStencilRefARB = base + more + int(part + texture(ids, vec2(0)).r); }";
    let given = "shader.textures={ids='white'} shader.uniforms={base='30',more='8'} shader.inputs={part='3.5'}";
    for words in ["", "without=export", "shader.switches=on post_depth=off stencil_export=off"] {
        assert_eq!(behind(source, &format!("{given} {words}")).1, 42, "{words}");
    }
}

#[test]
fn an_emulated_mask_is_exact_for_fragments_that_are_covered_later() {
    let source =
        "layout(post_depth_coverage) in; out vec4 o; int seen = bitCount(gl_SampleMaskIn[0]);
        void main() { o = vec4(seen, gl_SampleMaskIn.length(), 0, 1); }";
    let mut settings = settings(SMALL, 4, "view=shader shader.blend=add without=post-depth");
    settings.shader.source = Some(source.into());
    let scene =
        Flat::new(SMALL).with_left_half(0.2, WHITE).with_cover(0.5, WHITE).with_cover(0.1, WHITE);
    let frame = scene.renderer().render(&settings, Detail::Bare).unwrap();
    // Each sample is written by a fragment of two samples, and then by one of four.
    assert_eq!(frame.dump().unwrap().color.unwrap().at(PIXEL[0], PIXEL[1])[0], [6.0, 2.0, 0.0]);
}

#[test]
fn errors_name_the_users_own_line_or_what_is_missing() {
    let message = refusal(
        "#version 330 core\n/* two\n lines */\n#extension GL_ARB_shader_stencil_export : enable\nvoid main() {\n  oops = 1;\n}",
        "",
    );
    assert!(
        message.contains(":6(") || message.contains("(6)") || message.contains(":6:"),
        "{message}"
    );
    assert!(
        refusal("#extension GL_XX_made_up : require\nvoid main() {}", "")
            .contains("needs GL_XX_made_up")
    );
    assert!(refusal("", "").contains("no main"));
}

#[test]
fn the_inspector_shows_what_the_shader_did() {
    let frame = run("void main() { if (gl_FragCoord.z < 0.3) discard; gl_SampleMask[0] = 3; }", "")
        .unwrap();
    let history = crate::inspect::pixel(&frame, PIXEL).unwrap();
    let reasons: Vec<_> = history
        .fragments
        .iter()
        .map(|f| (f.owned_mask, f.lost[0].reason, f.lost[0].mask))
        .collect();
    use crate::inspect::Reason::{Discard, SampleMask};
    assert_eq!(reasons, [(0, Discard, left_half(4)), (3, SampleMask, 0xC)]);
}
