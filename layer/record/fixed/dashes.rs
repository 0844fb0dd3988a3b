//! Line stipple, as a line for each dash.

use crate::gl::{self, names::*};

/// `stride` floats a vertex, of which the first four are its position. A strip's pattern runs on
/// from one line to the next.
pub fn dashes(bytes: &[u8], stride: usize, is_strip: bool) -> Vec<u8> {
    let (pattern, repeat) =
        (gl::int(GL_LINE_STIPPLE_PATTERN), gl::int(GL_LINE_STIPPLE_REPEAT).max(1));
    let [_, _, width, height] = gl::floats(GL_VIEWPORT);
    // A rectangle is measured along itself, and a plain line along its major axis.
    let is_rectangle =
        gl::enabled(GL_LINE_SMOOTH) || gl::enabled(GL_MULTISAMPLE) && gl::int(GL_SAMPLES) > 1;
    let values: Vec<_> = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
    let (mut out, mut counter, mut last_end) = (vec![], 0, &[][..]);
    for line in values.chunks(2 * stride) {
        let (start, end) = line.split_at(stride);
        if !is_strip || start != std::mem::replace(&mut last_end, end) {
            counter = 0;
        }
        let Some([a, b]) = clipped(start, end) else { continue };
        let [across, up] = [(0, width), (1, height)]
            .map(|(i, side)| (b[i] / b[3] - a[i] / a[3]).abs() * side / 2.0);
        let length = if is_rectangle { across.hypot(up) } else { across.max(up) };
        let steps = length.min(width + height).ceil() as u32;
        let is_on =
            |step: u32| step < steps && pattern >> ((counter + step) / repeat % 16) & 1 != 0;
        for step in (0..=steps).filter(|&step| is_on(step) != (step > 0 && is_on(step - 1))) {
            let on_screen = (step as f32 / length).min(1.0);
            let share = on_screen * a[3] / (on_screen * a[3] + (1.0 - on_screen) * b[3]);
            out.extend(between(&a, &b, share).into_iter().flat_map(f32::to_le_bytes));
        }
        counter = (counter + steps) % (16 * repeat);
    }
    out
}

fn between(a: &[f32], b: &[f32], share: f32) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + (b - a) * share).collect()
}

/// The part inside the view volume, by Liang and Barsky's method. The pattern starts there.
fn clipped(a: &[f32], b: &[f32]) -> Option<[Vec<f32>; 2]> {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [from, to] = [a, b].map(|end| end[3] + sign * end[axis]);
        match (from < 0.0, to < 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(from / (from - to)),
            (false, true) => leaves = leaves.min(from / (from - to)),
            (false, false) => {}
        }
    }
    (enters < leaves).then(|| [enters, leaves].map(|share| between(a, b, share)))
}
