//! Which scene is shown, from which camera, in what light and at what size.

use egui::{DragValue, Slider, Ui};

use super::Offer;
use crate::figure::grouped;
use crate::scene::builtin;
use crate::settings::{MAX_LIGHTS, Settings};
use crate::ui::dialogs::Dialog;
use crate::ui::{Action, form, orbit};

pub fn picker(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    form::row(ui, "Scene", |ui| {
        form::list(ui, &super::scene_name(settings), |ui| {
            for scene in builtin::ALL {
                let current = settings.model.is_none() && settings.scene == scene.name;
                if ui.selectable_label(current, scene.name).on_hover_text(scene.about).clicked() {
                    offer.actions.push(Action::ShowScene(scene.name));
                }
            }
        });
    });
    if offer.scene.cameras.len() > usize::from(settings.model.is_none()) {
        cameras(ui, settings, offer);
    }
    ui.columns_const(|[left, right]| {
        let about = "A glTF, GLB or OBJ model, saved settings, or a PNG that samplescope wrote. \
                     You can also drop it on the window. On Linux the dialog needs \
                     xdg-desktop-portal or zenity. (Ctrl+O)";
        let open = left.vertical_centered_justified(|ui| ui.button("Open a file…")).inner;
        if open.on_hover_text(about).clicked() {
            offer.actions.push(Action::Ask(Dialog::Input));
        }
        if right.vertical_centered_justified(|ui| ui.button("Reset camera")).inner.clicked() {
            orbit::reset(&mut settings.camera);
        }
    });
    let about = builtin::ALL.iter().find(|scene| scene.name == settings.scene);
    let about =
        about.filter(|_| settings.model.is_none()).map(|scene| format!("{}. ", scene.about));
    let triangles = grouped(offer.scene.triangles());
    let noun = if offer.scene.triangles() == 1 { "triangle" } else { "triangles" };
    form::sentence(ui, &format!("{}{triangles} {noun}.", about.unwrap_or_default()));
    for note in &offer.scene.notes {
        form::caution(ui, &form::capitalised(note));
    }
}

fn cameras(ui: &mut Ui, settings: &mut Settings, offer: &Offer) {
    let cameras = &offer.scene.cameras;
    let name = |index: usize| match cameras.get(index) {
        Some(camera) if camera.name.is_empty() => format!("camera {}", index + 1),
        Some(camera) => camera.name.clone(),
        None => "the whole scene".to_owned(),
    };
    let current = (settings.camera.index as usize).min(cameras.len());
    form::row(ui, "Camera", |ui| {
        form::list(ui, &name(current), |ui| {
            for index in 0..=cameras.len() {
                if ui.selectable_label(index == current, name(index)).clicked() {
                    settings.camera.index = index as u32;
                    orbit::reset(&mut settings.camera);
                }
            }
        });
    });
}

pub fn light_and_frame(ui: &mut Ui, settings: &mut Settings, offer: &Offer) {
    let lights = Slider::new(&mut settings.lights, 0..=MAX_LIGHTS).logarithmic(true);
    form::slide(ui, "Point lights", lights);
    form::slide(ui, "Exposure", Slider::new(&mut settings.exposure, -6.0..=6.0).max_decimals(1));
    form::row(ui, "Time", |ui| {
        let time = DragValue::new(&mut settings.time).range(-1e6..=1e6).speed(0.02);
        ui.add(time.max_decimals(2).suffix(" s"));
        let turn = DragValue::new(&mut settings.camera.turn).range(-360.0..=360.0).speed(0.1);
        let turn = ui.add(turn.max_decimals(1).suffix("°/s")).accessible_name("Camera turn");
        turn.on_hover_text("How fast the camera turns as time passes");
    });
    form::row(ui, "Frame", |ui| {
        let mut size = settings.size.unwrap_or(offer.auto_size);
        if form::size(ui, &mut size, offer.caps.limits.size) {
            settings.resize(size, offer.scene.aspect_of(settings.camera.index));
        }
        let about = "Half the viewport's resolution, so that single pixels can be seen";
        let auto = ui.add(egui::Button::new("Auto").selected(settings.size.is_none()));
        if auto.on_hover_text(about).clicked() {
            settings.size = settings.size.xor(Some(size));
        }
    });
    ui.checkbox(&mut settings.figure.legend, "Show the legend");
    form::row(ui, "Memory", |ui| {
        let budget = DragValue::new(&mut settings.memory_budget_mib).range(1..=1 << 20).speed(16);
        let budget = ui.add(budget.suffix(" MiB").update_while_editing(false));
        budget.on_hover_text("The most that one frame's targets may take");
    });
}
