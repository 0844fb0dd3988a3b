//! No shader hangs the GPU, and the budget changes none that ends.

use super::user_feeding::color;
use super::user_shader::{on_every_driver, run};
use super::*;

fn note(frame: &Frame) -> &str {
    frame.notes.iter().find(|note| note.starts_with("The loop at")).map_or("", |note| note)
}

#[test]
fn an_endless_loop_ends_and_is_named_with_the_guess_that_it_used() {
    let list = "buffer List { uint next[]; }; uniform float uStep; uniform int count;";
    for (code, line, guess) in [
        ("\nfor (float t = 0.0; t < 1.0; t += uStep) o.r++;", 2, "`uStep` = 0"),
        (
            "#define WALK while (at != ~0u)\nuint at = 0u;\nWALK { at = next[at]; o.r++; }",
            4,
            "`next`",
        ),
        (
            "do {\nfor (int i = 0; i < count; i++) o.r++;\ncontinue; } while (uStep < 1.0);",
            1,
            "`uStep`",
        ),
        ("for (int i = 0; i < count + 1; i++)\nwhile (uStep < 1.0) o.r++;", 2, "`uStep`"),
    ] {
        let break_for_directive = if code.starts_with('#') { "\n" } else { "" };
        let source = format!(
            "{list} out vec4 o; void main() {{ o = vec4(1); {break_for_directive}{code} }}"
        );
        let frame = run(&source, "").unwrap();
        let note = note(&frame);
        assert!(
            note.contains(&format!("shader:{line} ")) && note.contains(guess),
            "{code}: {note}"
        );
        // Every pixel is stopped at the same turn, in the picture and in the inspector.
        let colors = frame.dump().unwrap().color.unwrap();
        let red = colors.at(PIXEL[0], PIXEL[1])[0][0];
        assert!(red > 1.0 && red <= 256.0 && red == colors.at(9, 14)[0][0], "{code}: {red}");
        let outputs = crate::inspect::pixel(&frame, PIXEL).unwrap().outputs;
        assert_eq!(outputs[0].spelled(0), format!("{red} 1 1 1"));
    }
}

#[test]
fn a_vertex_shaders_loop_has_the_budget_too() {
    let mut settings = settings(SMALL, 4, "view=shader");
    settings.shader.source = Some("out vec4 o; void main() { o = vec4(1); }".into());
    settings.shader.vertex_source = Some(
        "in vec3 position; uniform mat4 mvp; uniform float k; void main() {\n\
         gl_Position = mvp * vec4(position, 1);\nwhile (k == 0.0) gl_Position.z *= 0.999; }"
            .into(),
    );
    let frame = on_every_driver(&Flat::new(SMALL).with_cover(0.5, WHITE).renderer(), &settings);
    assert!(note(&frame.unwrap()).contains("the vertex shader:3 "));
}

#[test]
fn a_long_loop_that_ends_takes_every_turn() {
    let sum = "uniform int n = 60000; float sum() { int all = 0, i = 0;
        while (bool more = i < n) { if (i++ % 2 == 0) continue; all += 2; } return all; }";
    assert_eq!(color(sum, "sum(), 0, 0", "shader.float32=on")[0], 60000.0);
}

#[test]
fn a_sampler_that_only_a_guard_keeps_alive_is_fed() {
    let idle = "uniform sampler2D wood; float idle() {
        for (int i = 0; i < textureSize(wood, 0).x; i++) {} return 0.5; }";
    assert_eq!(color(idle, "vec3(idle())", ""), [0.5; 3]);
}

/// A captured frame's shader may be compiled so, and llvmpipe then works `mediump` out in 16 bits.
#[test]
fn the_budget_holds_in_glsl_es() {
    use crate::glsl::{LOOP_PRELUDE, Loops, declarations_of};
    use crate::gpu::{Foreign, Format, Pass, Shader, Targets, TextureDesc, Work};
    let mut stage =
        declarations_of("out vec4 o; void main() { while (gl_FragCoord.x > -1.0) o.r += 0.5; }");
    let (mut loops, owner, gpu) = (Loops::default(), std::rc::Rc::new(()), gpu::for_test());
    assert!(loops.guard(&mut stage, &["es".into()]));
    let words: Vec<_> = stage.iter().flat_map(|own| &own.0).map(|token| &*token.text).collect();
    let fragment = format!("precision mediump float;\n{LOOP_PRELUDE}{}", words.join(" "));
    let vertex = "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
    let [vertex, fragment] =
        [vertex.into(), fragment].map(|text| Foreign::source("310 es", text, &owner));
    let target = gpu.target(TextureDesc::target(Format::Rgba8, [4, 4], 1)).unwrap();
    let pass = Pass::new(
        "endless",
        Shader::new(vertex, fragment),
        Targets::color(&target),
        Work::Fullscreen,
    );
    let mut budget = crate::render::stages::loop_budget::LoopBudget::new(&gpu).unwrap();
    gpu.run(&pass.inputs(&budget.inputs())).unwrap();
    assert!(budget.ran_out(&gpu, &loops).unwrap().is_some());
}
