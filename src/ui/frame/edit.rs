//! Editing a draw's fragment shader. On a frame, any `shader.source` is such an edit.

use egui::{Sides, Ui};

use crate::capture::Capture;
use crate::capture::frame::Shader;
use crate::settings::{Settings, UserShader, View};

pub const HOLDS_THE_CHOICE: &str =
    "The edited shader is for the chosen draws. Discard it to choose others.";

/// Several shader objects become one text, under one `#version`.
fn text_of(shader: &Shader) -> String {
    let is_version = |line: &str| {
        line.trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| rest.trim_start().starts_with("version"))
    };
    let Some((first, others)) = shader.sources.split_first() else {
        return "#version 450 core\n// The program had no fragment shader here.\nvoid main() {}\n"
            .into();
    };
    let implied = if shader.es { "#version 100\n" } else { "#version 110\n" };
    let start = if first.lines().any(is_version) { "" } else { implied };
    let rest = others.iter().flat_map(|text| text.lines()).filter(|line| !is_version(line));
    rest.fold(format!("{start}{first}"), |text, line| text + "\n" + line)
}

/// Brings up the editor on a draw's shader, or on the edit that it has already.
pub fn begin(settings: &mut Settings, capture: &Capture, draw: u32) {
    let Some(shader) = capture.draw(draw).and_then(|own| own.shader) else { return };
    if settings.shader.source.is_none() || settings.capture.draws != draw.to_string() {
        let source = Some(text_of(&capture.frame.shaders[shader as usize]));
        settings.shader =
            UserShader { source, output: settings.shader.output, ..UserShader::default() };
        settings.capture.draws = draw.to_string();
    }
    settings.view = View::Shader;
}

pub fn discard(settings: &mut Settings) {
    settings.shader = UserShader { output: settings.shader.output, ..UserShader::default() };
    settings.capture.draws.clear();
}

/// The row above the code.
pub fn heading(ui: &mut Ui, settings: &mut Settings) {
    let whose = match &settings.capture.draws[..] {
        "" => "The shader of every draw".into(),
        draws => format!("The shader of draw {draws}"),
    };
    let buttons = |ui: &mut Ui| {
        let kept = ui.button("Keep").on_hover_text("Back to the frame, with this edit in place");
        (
            kept.clicked(),
            ui.button("Discard").on_hover_text("Back to the program's own shader").clicked(),
        )
    };
    let (_, (is_kept, is_discarded)) =
        Sides::new().shrink_left().truncate().show(ui, |ui| ui.strong(whose), buttons);
    if is_discarded {
        discard(settings);
    }
    if is_kept || is_discarded {
        settings.view = View::Shaded;
    }
    ui.separator();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_has_one_version_whatever_the_program_gave() {
        let text = |es, sources: &[&str]| {
            let (name, varyings, outputs) = Default::default();
            let sources = sources.iter().map(|&text| text.into()).collect();
            text_of(&Shader { name, sources, es, varyings, outputs })
        };
        assert_eq!(text(true, &["void main() {}"]), "#version 100\nvoid main() {}");
        assert_eq!(text(false, &["#version 330\nA", " # version 330\nB"]), "#version 330\nA\nB");
    }
}
