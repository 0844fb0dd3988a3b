//! A control for each thing that feeds the user's shader: inputs, uniforms, samplers and macros.

use std::collections::BTreeMap;
use std::path::Path;

use egui::{DragValue, RichText, Ui};

use crate::gpu::{Scalar, Type};
use crate::render::{Binding, BindingKind, ShaderReport};
use crate::settings::{Choice, Content, Feed, Quantity, Settings, UserShader};
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::names::file_name;
use crate::ui::panels::{Offer, mask_file};
use crate::ui::{form, theme};

pub fn show(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    use BindingKind::{Buffer, Constant, Image, Input, Sampler, Uniform};
    let report = offer.shader.clone().unwrap_or_default();
    for (title, kinds) in [
        ("Inputs", &[Input][..]),
        ("Uniforms", &[Uniform, Constant, Buffer]),
        ("Samplers and images", &[Sampler, Image]),
    ] {
        let rows = report.bindings.iter().enumerate().filter(|(_, row)| kinds.contains(&row.kind));
        if rows.clone().next().is_some() {
            form::folded(ui, title, true, |ui| {
                for (index, binding) in rows {
                    ui.push_id(&binding.name, |ui| {
                        row(ui, index, binding, &mut settings.shader, offer)
                    });
                }
            });
        }
    }
    if report.bindings.iter().any(|binding| binding.value == Content::IdMask.name()) {
        mask_file::show(ui, &mut settings.stencil, offer);
    }
    let shader = &mut settings.shader;
    let has_macros = !(report.switches.is_empty() && shader.defines.is_empty());
    form::folded(ui, "Macros", has_macros, |ui| macros(ui, &mut shader.defines, &report));
    form::folded(ui, "Files", false, |ui| files(ui, shader, offer));
    form::check(
        ui,
        "Guess uniforms by name",
        &mut shader.guess,
        "Off, a uniform that you have not set is zero.",
    );
    let is_set =
        !(shader.inputs.is_empty() && shader.uniforms.is_empty() && shader.textures.is_empty());
    if ui.add_enabled(is_set, egui::Button::new("Reset every value")).clicked() {
        (shader.inputs, shader.uniforms, shader.textures) = Default::default();
    }
}

fn row(ui: &mut Ui, index: usize, binding: &Binding, shader: &mut UserShader, offer: &mut Offer) {
    let name = &binding.name;
    let is_set = shader.inputs.contains_key(name)
        || shader.uniforms.contains_key(name)
        || shader.textures.contains_key(name);
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        binding
            .glsl_type
            .map(|kind| ui.label(RichText::new(kind.to_string()).monospace().color(theme::DIM)));
        ui.label(RichText::new(name).monospace());
        if binding.kind == BindingKind::Buffer {
            ui.label(RichText::new(&binding.value).color(theme::DIM));
        } else if binding.guessed {
            form::badge(ui, "guessed", theme::DIM);
        } else if is_set && ui.small_button("Reset").clicked() {
            shader.inputs.remove(name);
            shader.uniforms.remove(name);
            shader.textures.remove(name);
        }
    });
    match binding.kind {
        BindingKind::Buffer | BindingKind::Define => {}
        BindingKind::Input => drop(ui.horizontal(|ui| {
            let is_matrix =
                matches!(binding.glsl_type, Some(Type::Numeric(kind)) if kind.columns > 1);
            named_or_typed(ui, binding, &mut shader.inputs, |feed: Feed| {
                (feed == Feed::Basis) == is_matrix
            });
        })),
        BindingKind::Constant => {
            shader.uniforms.extend(
                form::typed(ui, &binding.value, "a number").map(|text| (name.clone(), text)),
            );
        }
        BindingKind::Uniform => {
            drop(ui.horizontal(|ui| uniform(ui, binding, &mut shader.uniforms)))
        }
        BindingKind::Sampler | BindingKind::Image => {
            form::list(ui, &file_name(Path::new(&binding.value)), |ui| {
                let chosen = choices(ui, &binding.value, |_: Content| true);
                shader.textures.extend(chosen.map(|content| (name.clone(), content.into())));
                if ui.selectable_label(false, "Open an image…").clicked() {
                    offer.actions.push(Action::Ask(Dialog::Texture(index)));
                }
            });
        }
    }
}

/// The name of the one that was clicked.
fn choices<C: Choice>(
    ui: &mut Ui,
    current: &str,
    suits: impl Fn(C) -> bool,
) -> Option<&'static str> {
    let mut clicked = None;
    for &option in C::ALL.iter().filter(|&&option| suits(option)) {
        let entry = ui.selectable_label(option.name() == current, option.name());
        clicked = clicked.or(entry.on_hover_text(option.about()).clicked().then(|| option.name()));
    }
    clicked
}

fn picker<C: Choice>(
    ui: &mut Ui,
    binding: &Binding,
    set: &mut BTreeMap<String, String>,
    suits: impl Fn(C) -> bool,
) {
    let current = C::named(&binding.value).map_or("numbers", C::name);
    let list = egui::ComboBox::from_id_salt("named").width(120.0).truncate().selected_text(current);
    let chosen = list.show_ui(ui, |ui| choices(ui, current, suits)).inner.flatten();
    set.extend(chosen.map(|value| (binding.name.clone(), value.into())));
}

fn named_or_typed<C: Choice>(
    ui: &mut Ui,
    binding: &Binding,
    set: &mut BTreeMap<String, String>,
    suits: impl Fn(C) -> bool,
) {
    picker(ui, binding, set, suits);
    let numbers = if C::named(&binding.value).is_some() { "" } else { &binding.value };
    let typed =
        form::typed(ui, numbers, "or numbers: 1,0.5").filter(|text| !text.trim().is_empty());
    set.extend(typed.map(|text| (binding.name.clone(), text)));
}

/// A scalar or a vector is dragged; a matrix, or an array with values of its own, is typed.
fn uniform(ui: &mut Ui, binding: &Binding, set: &mut BTreeMap<String, String>) {
    let Some(Type::Numeric(kind)) = binding.glsl_type else { return };
    let suits = |quantity: Quantity| quantity.is_matrix() == (kind.columns > 1);
    if kind.columns > 1 || binding.value.split(',').count() > kind.rows {
        return named_or_typed(ui, binding, set, suits);
    }
    picker(ui, binding, set, suits);
    let (mut numbers, mut changed) = (binding.numbers.clone(), false);
    let label = format!("Value of {}", binding.name);
    ui.spacing_mut().item_spacing.x = 3.0;
    for number in &mut numbers {
        let step = if kind.scalar.is_whole() { 0.1 } else { 0.005 * number.abs().max(1.0) };
        changed |= if kind.scalar == Scalar::Bool {
            let mut on = *number != 0.0;
            let response = ui.checkbox(&mut on, "").accessible_name(&label);
            *number = f64::from(on);
            response.changed()
        } else {
            let decimals = if kind.scalar.is_whole() { 0 } else { 3 };
            ui.add(DragValue::new(number).speed(step).min_decimals(0).max_decimals(decimals))
                .accessible_name(&label)
                .changed()
        };
    }
    if changed {
        let spelled: Vec<_> = numbers.iter().map(f64::to_string).collect();
        set.insert(binding.name.clone(), spelled.join(","));
    }
}

fn macros(ui: &mut Ui, defines: &mut Vec<String>, report: &ShaderReport) {
    let mut all: Vec<_> = defines.iter().chain(&report.switches).cloned().collect();
    all.sort();
    all.dedup();
    for define in all {
        let mut on = defines.contains(&define);
        if ui.checkbox(&mut on, RichText::new(&define).monospace()).changed() {
            defines.retain(|other| *other != define);
            defines.extend(on.then_some(define));
        }
    }
    for guessed in report.bindings.iter().filter(|binding| binding.kind == BindingKind::Define) {
        form::sentence(
            ui,
            &format!("{} is not defined, and was guessed to be {}.", guessed.name, guessed.value),
        );
    }
    form::row(ui, "Define", |ui| {
        let Some(new) = form::typed(ui, "", "NAME=VALUE").filter(|text| !text.trim().is_empty())
        else {
            return;
        };
        defines.retain(|other| other.split('=').next() != new.split('=').next());
        defines.push(new.trim().into());
    });
}

fn files(ui: &mut Ui, shader: &mut UserShader, offer: &mut Offer) {
    form::row(ui, "Vertex stage", |ui| {
        let own = shader
            .vertex_source
            .as_ref()
            .map(|_| shader.vertex_file.as_deref().map_or("your own".into(), file_name));
        form::list(ui, own.as_deref().unwrap_or("automatic"), |ui| {
            if ui.selectable_label(own.is_none(), "automatic").clicked() {
                (shader.vertex_source, shader.vertex_file) = (None, None);
            }
            if ui.selectable_label(false, "Open a file…").clicked() {
                offer.actions.push(Action::Ask(Dialog::VertexShader));
            }
        });
    });
    shader.include_dirs.retain(|folder| {
        let line = |ui: &mut Ui| {
            (
                ui.small_button("Remove").clicked(),
                ui.add(egui::Label::new(folder.display().to_string()).truncate()),
            )
        };
        !ui.horizontal(line).inner.0
    });
    if ui.button("Add an include folder…").clicked() {
        offer.actions.push(Action::Ask(Dialog::IncludeFolder));
    }
    if !shader.includes.is_empty() {
        let names: Vec<_> =
            shader.includes.iter().map(|included| file_name(&included.file)).collect();
        form::sentence(ui, &format!("Included, and reloaded when saved: {}.", names.join(", ")));
    }
}
