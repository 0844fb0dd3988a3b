//! The coverage view: a heatmap, and every rule that shapes a mask.

use egui::Ui;

use super::depth_tests;
use super::offer::Offer;
use crate::gpu::Extension;
use crate::settings::{CompareMode, Comparison, Coverage, Heatmap, Settings, Shading, change};
use crate::ui::{dots, form};

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let rules = &mut settings.coverage;
    form::choice(ui, "Show", &mut rules.show);
    if rules.show == Heatmap::Bit {
        form::slider(ui, "Bit", &mut rules.bit, 0..=settings.samples.saturating_sub(1));
    }
    depth_tests::show(ui, settings.post_depth, &mut rules.early_tests);
}

pub fn more(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let standard = offer.caps.positions.get(&settings.samples).cloned().unwrap_or_default();
    let (rules, compare) = (&mut settings.coverage, &mut settings.compare);
    let positions = match rules.sample_positions.len() == standard.len() {
        true => rules.sample_positions.clone(),
        false => standard,
    };
    if !matches!(rules.show, Heatmap::Color | Heatmap::Depth) {
        form::choice(ui, "Backdrop", &mut rules.backdrop);
    }
    form::folded(ui, "Depth and stencil tests", false, |ui| tests(ui, rules));
    form::folded(ui, "Shading", false, |ui| shading(ui, rules));
    form::folded(ui, "Masks", false, |ui| masks(ui, rules, &positions, compare));
    form::folded(ui, "Cut-out alpha", false, |ui| {
        alpha(ui, rules, settings.samples);
        let pair = [Heatmap::Covered, Heatmap::Surviving];
        beside(ui, "Incoming mask beside surviving", pair, rules, compare);
    });
    form::folded(ui, "Sample positions", false, |ui| sample_positions(ui, rules, positions, offer));
    let Coverage { show, bit, backdrop, .. } = *rules;
    let plain = Coverage { show, bit, backdrop, ..Coverage::default() };
    if *rules != plain && ui.button("Reset the rules").clicked() {
        *rules = plain;
    }
}

fn tests(ui: &mut Ui, rules: &mut Coverage) {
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
    let about = "It acts before the shader, so the bits that are off never reach gl_SampleMaskIn.";
    optional_mask(ui, ["GL_SAMPLE_MASK", about], &mut rules.sample_mask, positions);
    let about = "Writes gl_SampleMask[0] = gl_SampleMaskIn[0] & keep. Under early tests a dropped \
                 sample still writes depth.";
    optional_mask(ui, ["Selective discard", about], &mut rules.keep, positions);
    if rules.keep.is_some() {
        beside(ui, "Colour beside depth", [Heatmap::Color, Heatmap::Depth], rules, compare);
    }
    form::slider(ui, "Coverage", &mut rules.sample_coverage, 0.0..=1.0);
    form::check(
        ui,
        "Invert the coverage",
        &mut rules.invert_coverage,
        "GL_SAMPLE_COVERAGE keeps this share of the samples before the shader, in a pattern that the driver chooses.",
    );
}

fn optional_mask(
    ui: &mut Ui,
    [name, about]: [&str; 2],
    mask: &mut Option<u32>,
    positions: &[[f32; 2]],
) {
    const EVEN_SAMPLES: u32 = 0x5555_5555;
    let mut on = mask.is_some();
    if ui.checkbox(&mut on, name).on_hover_text(about).changed() {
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
    let change = vec![change!(coverage.show = b)];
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
    refusal.inspect(|why| form::sentence(ui, why));
}
