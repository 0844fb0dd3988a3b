//! What the inspector says of a user's inputs, and the remedies that their shader can take.

use std::collections::BTreeSet;

use super::user_shader::{behind, on_every_driver, report, run};
use super::*;
use crate::inspect::{self, Fragment};

/// A triangle whose right edge leaves the centre of [`PIXEL`] just outside.
fn edge(vertex: Option<&str>, fragment: &str, words: &str) -> Fragment {
    let mut settings = settings(SMALL, 4, &format!("view=shader {words}"));
    (settings.shader.vertex_source, settings.shader.source) =
        (vertex.map(Into::into), Some(fragment.into()));
    let frame = on_every_driver(&Flat::new(SMALL).with_left_half(0.2, WHITE).renderer(), &settings);
    inspect::pixel(&frame.unwrap(), PIXEL).unwrap().fragments.remove(0)
}

fn numbers(all: &[crate::render::Exact]) -> Vec<f32> {
    all.iter().map(|number| (number.0 as f32 * 100.0).round() / 100.0).collect()
}

#[test]
fn an_input_is_outside_its_corners_until_it_is_centroid() {
    let source =
        "in vec3 position; in B { vec3 normal; flat int object; } b; in vec2 idle; out vec4 o;
        void main() { o = vec4(position + b.normal, b.object); }";
    let inputs = edge(None, source, "").inputs;
    assert_eq!(Vec::from_iter(inputs.values.keys()), ["b.normal", "b.object", "position"]);
    assert_eq!(numbers(&inputs.values["position"]), [4.5, 4.5, -0.2]);
    assert_eq!(numbers(&inputs.values["b.object"]), [1.0]);
    assert_eq!(
        inputs.ranges["position"].each_ref().map(|end| numbers(end)),
        [[0.0, 0.0, -0.2], [HALFWAY, 9.0, -0.2]]
    );
    assert_eq!(inputs.outside, ["position"]);

    let cured = edge(None, source, "raster.centroid=on").inputs;
    assert!(
        cured.outside.is_empty() && numbers(&cured.values["position"])[0] < HALFWAY,
        "{cured:?}"
    );
}

#[test]
fn a_vertex_shaders_outputs_give_the_ranges_and_the_outline() {
    let vertex = "in vec3 position; uniform mat4 mvp; layout(location = 2) out float x; out V { vec2 at[2]; } v; out mat2 m;
        void main() { x = 2.0 * position.x; v.at[1] = position.yx; m = mat2(1, 2, 3, position.y);
        gl_Position = mvp * vec4(position.x, position.y * 0.5 + 2.25, position.z, 1); if (x < 1.0) return; }";
    let fragment =
        "layout(location = 2) in float twice; in V { vec2 at[2]; }; in mat2 m; out vec4 o;
        void main() { o = vec4(twice, m * at[1], 1); }";
    let own = edge(Some(vertex), fragment, "");
    let range = |name: &str| own.inputs.ranges[name].each_ref().map(|end| numbers(end));
    assert_eq!(Vec::from_iter(own.inputs.values.keys()), ["at[1]", "m", "twice"]);
    assert_eq!(range("twice"), [[0.0], [2.0 * HALFWAY]]);
    assert_eq!(range("m"), [[1.0, 2.0, 3.0, 0.0], [1.0, 2.0, 3.0, 9.0]]);
    assert_eq!(BTreeSet::from_iter(&own.inputs.outside).len(), 2, "{:?}", own.inputs);
    let mut outline: Vec<_> =
        own.outline.iter().map(|at| at.map(|v| (v * 100.0).round() as i32)).collect();
    outline.sort_unstable();
    assert_eq!(outline, [[0, 1150], [448, 925], [448, 1375]]);
    assert!(edge(Some(vertex), fragment, "raster.centroid=on").inputs.outside.is_empty());
}

#[test]
fn a_shader_can_be_made_to_run_per_sample_or_per_pixel() {
    let plain = "out vec4 o; void main() { o = vec4(1); }";
    assert_eq!(edge(None, plain, "raster.shading=per-sample").given_masks.len(), 2);
    let each =
        "sample in vec3 position; out vec4 o; void main() { o = vec4(position, gl_SampleID); }";
    assert_eq!(edge(None, each, "").given_masks.len(), 2);
    assert_eq!(edge(None, each, "capture.per_pixel=on").given_masks, [left_half(4)]);
}

#[test]
fn a_discard_can_be_turned_into_coverage() {
    // The alpha is exactly at its cut-off in the middle of the pixel.
    let cut = "out vec4 o; void main() { float a = gl_FragCoord.x - 4.0; if (a <= 0.5) discard; o = vec4(1); }";
    assert_eq!(behind(cut, "").2, [0.0; 3]);
    for rule in ["to-coverage", "sharpened"] {
        let color = behind(cut, &format!("raster.alpha={rule}")).2[0];
        assert!((0.5..1.0).contains(&color), "{rule}: {color}");
    }
    let none = run("out vec4 o; void main() { o = vec4(1); }", "raster.alpha=sharpened").unwrap();
    assert!(report(&none).remarks.concat().contains("finds no"));
}
