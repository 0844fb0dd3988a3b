//! What if the program had done something else.

use egui::{Slider, Ui};

use super::edit;
use crate::capture::Capture;
use crate::render::{Effect, Reads};
use crate::settings::{
    AlphaRule, CaptureSettings, Minification, Settings, ShadingRate, View, Weighting, key,
};
use crate::ui::form;

const AS_CAPTURED: &str = "as captured";

/// The settings with every change to the frame taken back, except the sample count.
fn unchanged(settings: &Settings) -> Settings {
    let (mut plain, CaptureSettings { pass, presented, .. }) =
        (settings.clone(), settings.capture.clone());
    if plain.shader.source.is_some() {
        edit::discard(&mut plain);
    }
    (plain.raster, plain.materials, plain.objects, plain.resolve) = Default::default();
    Settings { capture: CaptureSettings { pass, presented, ..CaptureSettings::default() }, ..plain }
}

/// Says so while the picture is not the program's own, and offers the way back.
pub fn reminder(
    ui: &mut Ui,
    capture: &Capture,
    settings: &mut Settings,
    nearest_count: impl Fn(u32) -> u32,
) {
    let samples =
        capture.as_captured(settings).map_or(settings.samples, |(_, own)| nearest_count(own));
    let plain = Settings { samples, ..unchanged(settings) };
    let words = |ui: &mut Ui| form::caution(ui, "This is not the frame as captured.");
    let reset = |ui: &mut Ui| ui.button("Reset").on_hover_text("Takes back every change").clicked();
    if plain != *settings && egui::Sides::new().shrink_left().show(ui, words, reset).1 {
        *settings = plain;
    }
}

/// One of a few values, under names that suit a program.
fn pick<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, entries: &[(T, &str)]) {
    let name = entries.iter().find(|(own, _)| own == value).map_or(AS_CAPTURED, |(_, name)| name);
    form::row(ui, label, |ui| {
        form::list(ui, name, |ui| {
            entries.iter().for_each(|&(own, name)| drop(ui.selectable_value(value, own, name)))
        });
    });
}

pub fn show(ui: &mut Ui, capture: &Capture, settings: &mut Settings, reads: &Reads) {
    if let Some((_, samples)) = capture.as_captured(settings) {
        form::sentence(ui, &format!("The pass had {samples}x. The toolbar has the other counts."));
    }
    let Settings { raster, materials, resolve, capture, shader, view, .. } = settings;
    let why_not = match reads.effect(key!(raster.centroid)) {
        Effect::Nothing(why) => Some(form::capitalised(&why) + "."),
        _ => None,
    };
    let of_samples = |ui: &mut Ui| {
        let about = "`centroid` on every input, which keeps it inside its primitive";
        form::check(ui, "Centroid interpolation", &mut raster.centroid, about);
        form::check(ui, "GL_MULTISAMPLE on", &mut capture.multisample, "For draws that had it off");
        let (plain, mut rate) = (ShadingRate::PerPixel, (raster.shading, capture.per_pixel));
        let rates = [
            ((plain, false), AS_CAPTURED),
            ((ShadingRate::PerSample, false), "for each sample"),
            ((plain, true), "once a pixel"),
        ];
        pick(ui, "Shading", &mut rate, &rates);
        (raster.shading, capture.per_pixel) = rate;
        let rules = [
            (AlphaRule::Test, AS_CAPTURED),
            (AlphaRule::ToCoverage, "alpha-to-coverage"),
            (AlphaRule::Sharpened, "sharpened coverage"),
        ];
        pick(ui, "Cut-outs", &mut raster.alpha, &rules);
        let weights = [
            (Weighting::Linear, AS_CAPTURED),
            (Weighting::InverseLuminance, "by inverse luminance"),
        ];
        pick(ui, "Resolve", &mut resolve.weighting, &weights);
    };
    ui.add_enabled_ui(why_not.is_none(), of_samples);
    why_not.inspect(|why| form::sentence(ui, why));

    form::check(ui, "0 for NaN and infinity", &mut capture.finite, "In all that the shader writes");
    let filters = [
        (Minification::File, AS_CAPTURED),
        (Minification::Trilinear, "with mipmaps"),
        (Minification::NoMipmaps, "without mipmaps"),
        (Minification::Nearest, "nearest texel"),
    ];
    pick(ui, "Textures", &mut materials.minification, &filters);
    form::slide(ui, "Anisotropy", Slider::new(&mut materials.anisotropy, 1..=16))
        .on_hover_text("At 1, each texture keeps its own.");
    form::slide(
        ui,
        "Depth offset",
        Slider::new(&mut capture.depth_offset, -8.0..=8.0).max_decimals(1),
    )
    .on_hover_text("Both arguments of glPolygonOffset. At 0, each draw keeps its own.");

    let typed = |ui: &mut Ui| form::typed(ui, &capture.draws, "all, or such as 2,14-20");
    let row = form::row(ui, "In draws", |ui| ui.add_enabled_ui(shader.source.is_none(), typed));
    row.response.on_disabled_hover_text(edit::HOLDS_THE_CHOICE);
    // The next picture refuses a list that is wrong, and says why.
    row.inner.into_iter().for_each(|draws| capture.draws = draws);
    if shader.source.is_some() && ui.button("Back to the edited shader").clicked() {
        *view = View::Shader;
    }
}
