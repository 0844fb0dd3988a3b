//! The coverage view: a heatmap, and every rule that shapes a mask.

use egui::Ui;

use super::depth_tests;
use super::offer::Offer;
use crate::gpu::Extension;
use crate::settings::{
    Choice, CompareMode, Comparison, Coverage, Heatmap, Settings, Shading, Tests,
};
use crate::ui::action::Measurement;
use crate::ui::{dots, form};

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let standard = offer.caps.positions.get(&settings.samples).cloned().unwrap_or_default();
    let rules = &mut settings.coverage;
    let positions = match rules.sample_positions.len() == standard.len() {
        true => rules.sample_positions.clone(),
        false => standard,
    };
    form::section(ui, "Heatmap", |ui| heatmap(ui, rules, settings.samples));
    form::section(ui, "Depth and stencil tests", |ui| tests(ui, rules, &mut settings.post_depth));
    form::section(ui, "Shading", |ui| shading(ui, rules));
    form::section(ui, "Masks", |ui| masks(ui, rules, &positions, &mut settings.compare));
    form::section(ui, "Cut-out alpha", |ui| {
        alpha(ui, rules, settings.samples);
        let pair = [Heatmap::Covered, Heatmap::Surviving];
        beside(ui, "Incoming mask beside surviving", pair, rules, &mut settings.compare);
        offer.measure_button(ui, Measurement::AlphaRamp);
    });
    form::section(ui, "Sample positions", |ui| sample_positions(ui, rules, positions, offer));
    let Coverage { show, bit, backdrop, .. } = *rules;
    let plain = Coverage { show, bit, backdrop, ..Coverage::default() };
    if ui.add_enabled(*rules != plain, egui::Button::new("Reset the rules")).clicked() {
        *rules = plain;
    }
    ui.separator();
}

fn heatmap(ui: &mut Ui, rules: &mut Coverage, samples: u32) {
    form::choice(ui, "Show", &mut rules.show);
    if rules.show == Heatmap::Bit {
        form::slider(ui, "Bit", &mut rules.bit, 0..=samples.saturating_sub(1));
    }
    if !matches!(rules.show, Heatmap::Color | Heatmap::Depth) {
        form::choice(ui, "Backdrop", &mut rules.backdrop);
    }
}

fn tests(ui: &mut Ui, rules: &mut Coverage, post_depth: &mut bool) {
    let about = match depth_tests::show(ui, post_depth, &mut rules.early_tests) {
        Tests::Late => {
            "The shader runs before the tests: hidden fragments run too, and see all that they cover."
        }
        Tests::Early => {
            "Wholly hidden fragments no longer run, but the others' masks keep their hidden samples."
        }
        Tests::PostDepth => {
            "Samples that fail a test leave the mask: look where surfaces cut through each other."
        }
    };
    form::sentence(ui, about);
    form::choice(ui, "Draw order", &mut rules.order);
    form::check(
        ui,
        "Depth pre-pass",
        &mut rules.prepass,
        "With depth laid down first, a post-depth mask holds only the samples that stay visible.",
    );
    form::choice(ui, "Stencil", &mut rules.stencil_pattern);
}

fn shading(ui: &mut Ui, rules: &mut Coverage) {
    form::choice(ui, "Invocations", &mut rules.shading);
    if rules.shading == Shading::MinRate {
        form::slider(ui, "Rate", &mut rules.rate, 0.0..=1.0);
    }
    form::check(
        ui,
        "Centroid interpolation",
        &mut rules.centroid,
        "The pixel's centre can lie outside the triangle, where values overshoot; the centroid cannot. Try the centroid scene.",
    );
    form::choice(ui, "Fine pattern", &mut rules.sub_pixel);
}

fn masks(ui: &mut Ui, rules: &mut Coverage, positions: &[[f32; 2]], compare: &mut Comparison) {
    optional_mask(ui, "GL_SAMPLE_MASK", &mut rules.sample_mask, positions);
    form::sentence(
        ui,
        "It acts before the shader, so the bits that are off never reach gl_SampleMaskIn.",
    );
    optional_mask(ui, "Selective discard", &mut rules.keep, positions);
    form::sentence(
        ui,
        "Writes gl_SampleMask[0] = gl_SampleMaskIn[0] & keep. Under early tests a dropped sample still writes depth.",
    );
    if rules.keep.is_some() {
        beside(ui, "Colour beside depth", [Heatmap::Color, Heatmap::Depth], rules, compare);
    }
    form::slider(ui, "Coverage", &mut rules.sample_coverage, 0.0..=1.0);
    form::check(
        ui,
        "Invert it",
        &mut rules.invert_coverage,
        "GL_SAMPLE_COVERAGE keeps this share of the samples before the shader, in a pattern that the driver chooses.",
    );
}

fn optional_mask(ui: &mut Ui, name: &str, mask: &mut Option<u32>, positions: &[[f32; 2]]) {
    const EVEN_SAMPLES: u32 = 0x5555_5555;
    let mut on = mask.is_some();
    if ui.checkbox(&mut on, name).changed() {
        *mask = on.then_some(EVEN_SAMPLES);
    }
    if let Some(mask) = mask {
        dots::edit_mask(ui, name, positions, mask);
    }
}

fn alpha(ui: &mut Ui, rules: &mut Coverage, samples: u32) {
    form::choice(ui, "Alpha", &mut rules.alpha);
    if samples == 1 && rules.alpha.uses_coverage() {
        form::caution(
            ui,
            "At 1x the target is not multisampled, so OpenGL skips alpha-to-coverage.",
        );
    }
    form::check(
        ui,
        "Pre-pass for cut-outs",
        &mut rules.cutout_prepass,
        "Without it, early tests write depth where the shader discards. Try the foliage scene.",
    );
}

/// A button that puts two heatmaps side by side, and back.
fn beside(
    ui: &mut Ui,
    name: &str,
    [a, b]: [Heatmap; 2],
    rules: &mut Coverage,
    compare: &mut Comparison,
) {
    let change = vec![format!("coverage.show={}", b.name())];
    let on = compare.mode != CompareMode::Off && compare.b == change && rules.show == a;
    if form::wide(ui, egui::Button::new(name).selected(on)).clicked() {
        *compare = Comparison::default();
        if !on {
            (compare.mode, compare.b, rules.show) = (CompareMode::SideBySide, change, a);
        }
    }
}

fn sample_positions(
    ui: &mut Ui,
    rules: &mut Coverage,
    mut positions: Vec<[f32; 2]>,
    offer: &Offer,
) {
    let refusal = match offer.caps.working(&[Extension::SampleLocations]) {
        None => Some("This driver lacks GL_ARB_sample_locations, so its samples cannot move."),
        Some(_) if positions.len() == 1 => Some("At 1x the one sample is at the pixel's centre."),
        Some(_) => None,
    };
    ui.horizontal(|ui| {
        let board = |ui: &mut Ui| dots::edit_positions(ui, &mut positions);
        if ui.add_enabled_ui(refusal.is_none(), board).inner {
            rules.sample_positions = positions;
        }
        if !rules.sample_positions.is_empty() && ui.button("Reset").clicked() {
            rules.sample_positions.clear();
        }
    });
    let about =
        "Drag the samples into a row, and edges that run along it lose their anti-aliasing.";
    form::sentence(ui, refusal.unwrap_or(about));
}
