//! The one row under the menus: the view, and the three switches that every view has.

use egui::{Align, Button, ComboBox, Layout, Ui};

use super::action::{Action, Switch, Zoom};
use super::{form, theme};
use crate::gpu::{Caps, Extension, SAMPLE_COUNTS};
use crate::render::{count_refusal, view_refusal};
use crate::scene::Scene;
use crate::settings::{Choice, CompareMode, Settings, View};

/// What the row shows besides the settings.
pub struct Tools<'a> {
    pub caps: &'a Caps,
    pub scene: &'a Scene,
    pub exporting: bool,
    pub magnified: bool,
}

pub fn show(ui: &mut Ui, settings: &mut Settings, tools: &Tools, actions: &mut Vec<Action>) {
    views(ui, settings.view, tools.scene, actions);
    ui.separator();
    samples(ui, settings, tools.caps);
    ui.add_space(4.0);
    post_depth(ui, settings, tools.caps);
    ui.add_space(4.0);
    let native = tools.caps.working(&Extension::STENCIL_EXPORT);
    let about = "The fragment shader chooses the value that goes into the stencil buffer (E).";
    let fallback = "IDs go to an integer attachment, and further passes copy them.";
    if tools.scene.capture.is_none() {
        feature(ui, "Stencil export", &mut settings.stencil_export, native, [about, fallback]);
    }

    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut button = |name, on, about, action| {
            if ui.add(Button::new(name).selected(on)).on_hover_text(about).clicked() {
                actions.push(action);
            }
        };
        let about = "Figures and animations (Ctrl+E)";
        button("Export", tools.exporting, about, Action::Toggle(Switch::Export));
        let comparing = settings.compare.mode != CompareMode::Off;
        let about = "Two settings in one picture (C)";
        button("Compare", comparing, about, Action::Toggle(Switch::Compare));
        if !tools.exporting {
            let zoom = if tools.magnified { Zoom::Fit } else { Zoom::Samples };
            let about = "In until each pixel shows its samples (Z), and out again (F)";
            button("Magnify", tools.magnified, about, Action::Zoom(zoom));
        }
    });
}

fn views(ui: &mut Ui, shown: View, scene: &Scene, actions: &mut Vec<Action>) {
    let name = |view: View| form::capitalised(view.name());
    let list = ComboBox::from_id_salt("view").width(146.0).selected_text(name(shown) + " view");
    let list = list.show_ui(ui, |ui| {
        for (&view, key) in
            View::ALL.iter().zip(1..).filter(|(view, _)| view_refusal(**view, scene).is_none())
        {
            let entry =
                Button::selectable(view == shown, name(view)).shortcut_text(key.to_string());
            if ui.add(entry).accessible_name(name(view)).on_hover_text(view.about()).clicked() {
                actions.push(Action::ShowView(view));
            }
        }
    });
    list.response.accessible_name("View").on_hover_text(shown.about());
}

/// A count that the driver does not really allocate is greyed out, with the reason.
pub fn samples(ui: &mut Ui, settings: &mut Settings, caps: &Caps) {
    let name = |count| if count == 1 { "1 sample".into() } else { format!("{count} samples") };
    let list = ComboBox::from_id_salt("samples").width(100.0).selected_text(name(settings.samples));
    let list = list.show_ui(ui, |ui| {
        for count in SAMPLE_COUNTS {
            let refusal = count_refusal(caps, count);
            let entry = Button::selectable(settings.samples == count, name(count));
            let mut entry = ui.add_enabled(refusal.is_none(), entry);
            if let Some([across, down]) = caps.hybrids.get(&count) {
                entry = entry.on_hover_text(format!("Partly supersampled, {across} by {down}"));
            }
            let refusal = form::capitalised(&refusal.unwrap_or_default());
            if entry.on_disabled_hover_text(refusal).clicked() {
                set_count(settings, count);
            }
        }
    });
    list.response.accessible_name("Samples").on_hover_text("How many each pixel has (M)");
}

pub fn post_depth(ui: &mut Ui, settings: &mut Settings, caps: &Caps) {
    let about = "Samples that fail the depth or stencil test leave gl_SampleMaskIn (P).";
    let fallback = "Masks are derived from each sample's triangle, as after a depth pre-pass.";
    let native = caps.working(&Extension::POST_DEPTH);
    feature(ui, "Post-depth coverage", &mut settings.post_depth, native, [about, fallback]);
}

fn feature(
    ui: &mut Ui,
    name: &str,
    on: &mut bool,
    native: Option<Extension>,
    [about, fallback]: [&str; 2],
) {
    let how = match native {
        Some(extension) => format!("Through {}.", extension.name()),
        None => format!("The extension is missing or disabled. {fallback}"),
    };
    ui.checkbox(on, name).on_hover_text(format!("{about}\n{how}"));
    if native.is_none() {
        form::badge(ui, "emulated", theme::WARNING).on_hover_text(how);
    }
}

pub fn set_count(settings: &mut Settings, count: u32) {
    if std::mem::replace(&mut settings.samples, count) != count {
        // Custom positions and the chosen bit are valid only for the count that they were set at.
        settings.coverage.sample_positions.clear();
        settings.coverage.bit = settings.coverage.bit.min(count - 1);
    }
}
