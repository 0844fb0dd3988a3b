//! What is shown of the user's shader, and the state that it runs under.

use egui::Ui;

use crate::settings::{AlphaRule, Compare, Coverage, Settings, Shading, UserShader};
use crate::ui::form;
use crate::ui::panels::Offer;

pub fn picture(ui: &mut Ui, shader: &mut UserShader, offer: &Offer) {
    form::choice(ui, "Show", &mut shader.show);
    let outputs = offer.shader.as_ref().map_or(&[][..], |report| &report.outputs);
    if outputs.len() < 2 && shader.output.is_none() {
        return;
    }
    let label = |(location, name): &(u32, String)| format!("{location}: {name}");
    let shown =
        outputs.iter().find(|(location, _)| Some(*location) == shader.output).or(outputs.first());
    form::row(ui, "Output", |ui| {
        form::list(ui, &shown.map(label).unwrap_or_default(), |ui| {
            for (index, output) in outputs.iter().enumerate() {
                ui.selectable_value(
                    &mut shader.output,
                    (index > 0).then_some(output.0),
                    label(output),
                );
            }
        });
    });
}

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    picture(ui, &mut settings.shader, offer);
    form::choice(ui, "Geometry", &mut settings.shader.geometry);
}

pub fn more(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let (shader, plain) = (&mut settings.shader, UserShader::default());
    form::folded(ui, "Drawing", false, |ui| {
        form::choice(ui, "Encoding", &mut shader.encoding);
        form::choice(ui, "Culling", &mut shader.cull);
        form::choice(ui, "Blending", &mut shader.blend);
        ui.checkbox(&mut shader.float32, "32-bit target");
        form::check(
            ui,
            "Follow the toolbar's switches",
            &mut shader.switches,
            "They then override the shader's text, so that Compare shows it with and without post-depth coverage.",
        );
    });
    form::folded(ui, "Depth", false, |ui| {
        ui.checkbox(&mut shader.depth_test, "Depth test");
        if shader.depth_test {
            form::choice(ui, "Passes if", &mut shader.depth_compare);
            ui.checkbox(&mut shader.depth_write, "Depth writes");
        }
        let mut depth = shader.cleared_depth();
        if form::slide(ui, "Cleared to", egui::Slider::new(&mut depth, 0.0..=1.0)).changed() {
            shader.clear_depth = Some(depth);
        }
    });
    let has_stencil = (shader.stencil_compare, shader.operation, shader.reference)
        != (plain.stencil_compare, plain.operation, plain.reference);
    form::folded(ui, "Stencil", has_stencil, |ui| {
        stencil(ui, shader);
        ui.checkbox(&mut settings.stencil.mark_mixed, "Mark pixels with several IDs");
    });
    let in_use =
        settings.coverage != Coverage { show: settings.coverage.show, ..Coverage::default() };
    form::folded(ui, "Samples", in_use, |ui| samples(ui, &mut settings.coverage, settings.samples));
}

fn stencil(ui: &mut Ui, shader: &mut UserShader) {
    form::choice(ui, "Stencil test", &mut shader.stencil_compare);
    form::slide(ui, "Reference", egui::Slider::new(&mut shader.reference, 0..=255))
        .on_hover_text("The fixed reference, for a shader that exports none.");
    form::choice(ui, "On pass", &mut shader.operation);
    if shader.depth_test {
        form::choice(ui, "Depth fails", &mut shader.on_depth_fail);
    }
    if shader.stencil_compare != Compare::Always {
        form::choice(ui, "On fail", &mut shader.on_fail);
        form::byte(ui, "Read mask", &mut shader.read_mask);
    }
    form::byte(ui, "Write mask", &mut shader.write_mask);
    form::slider(ui, "Starts at", &mut shader.clear_stencil, 0..=255);
}

fn samples(ui: &mut Ui, rules: &mut Coverage, count: u32) {
    let mut covers = rules.alpha.uses_coverage();
    if ui.checkbox(&mut covers, "Alpha-to-coverage").changed() {
        rules.alpha = if covers { AlphaRule::ToCoverage } else { AlphaRule::Test };
    }
    form::choice(ui, "Invocations", &mut rules.shading);
    if rules.shading == Shading::MinRate {
        form::slider(ui, "Rate", &mut rules.rate, 0.0..=1.0);
    }
    form::row(ui, "Sample mask", |ui| {
        let full = u32::MAX >> (32 - count.clamp(1, 32));
        let mut mask = rules.sample_mask.unwrap_or(full) & full;
        let field = egui::DragValue::new(&mut mask).range(0..=full).hexadecimal(1, false, true);
        if ui.add(field.prefix("0x")).changed() {
            rules.sample_mask = (mask != full).then_some(mask);
        }
    });
    form::slider(ui, "Coverage", &mut rules.sample_coverage, 0.0..=1.0);
    ui.checkbox(&mut rules.invert_coverage, "Invert the coverage");
}
