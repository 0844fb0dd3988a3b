//! Which scene is shown, from which camera, in what light and at what size.

use egui::{Button, DragValue, Slider, SliderClamping, Ui};

use super::offer::Offer;
use crate::figure::grouped;
use crate::files::{FRAME_EXTENSION, MODEL_EXTENSIONS, built_in_scenes};
use crate::gpu::Caps;
use crate::render::Reads;
use crate::scene::{Scene, Topology};
use crate::settings::{Animation, Import, MAX_LIGHTS, Settings, key};
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::names::{ends_in, file_name, scene_name};
use crate::ui::{form, orbit};

pub fn picker(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let about = built_in_scenes().find(|(name, _)| *name == settings.scene);
    let about = about.filter(|_| settings.model.is_none()).map(|(_, about)| about.to_owned());
    let mut about = about.unwrap_or(scene_name(settings));
    if let Some(own) = &offer.scene.capture {
        about += &format!("\nCaptured from {} on {}", own.frame.program, own.frame.driver);
    }
    for kind in [Topology::Triangles, Topology::Lines, Topology::Points] {
        let count = Some(offer.scene.count_of(kind)).filter(|&count| count > 0);
        about.extend(count.map(|count| format!("\n{kind:?}: {}", grouped(count))));
    }
    let entries = |ui: &mut Ui| {
        own_models(ui, settings, offer);
        for (name, about) in built_in_scenes() {
            let current = settings.model.is_none() && settings.scene == name;
            if ui.selectable_label(current, name).on_hover_text(about).clicked() {
                offer.actions.push(Action::ShowScene(name));
            }
        }
        ui.separator();
        if ui.selectable_label(false, "Open a file…").clicked() {
            offer.actions.push(Action::Ask(Dialog::Input));
        }
    };
    form::row(ui, "Scene", |ui| form::list(ui, &scene_name(settings), entries))
        .on_hover_text(about);
    for note in &offer.scene.notes {
        form::caution(ui, &form::capitalised(note));
    }
}

/// The models that the user has opened stay in the list, above the built-in scenes.
fn own_models(ui: &mut Ui, settings: &Settings, offer: &mut Offer) {
    let current = settings.model.as_deref().and_then(|path| std::path::absolute(path).ok());
    let models: Vec<_> = offer
        .recent
        .iter()
        .filter(|path| ends_in(path, &MODEL_EXTENSIONS) || ends_in(path, &[FRAME_EXTENSION]))
        .collect();
    for &path in &models {
        let name = form::fitted(ui, &file_name(path), 280.0);
        let entry = ui.selectable_label(current.as_ref() == Some(path), name);
        if entry.on_hover_text(path.display().to_string()).clicked() {
            offer.actions.push(Action::Open(path.clone()));
        }
    }
    if !models.is_empty() {
        ui.separator();
    }
}

pub fn cameras(ui: &mut Ui, settings: &mut Settings, offer: &Offer) {
    let cameras = &offer.scene.cameras;
    if cameras.len() <= usize::from(settings.model.is_none()) {
        return;
    }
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

/// Which clip plays, and a scrubber over it.
pub fn clips(ui: &mut Ui, settings: &mut Settings, scene: &Scene) {
    let (clips, Animation { clip: wanted, loops }) = (scene.clips(), &mut settings.animation);
    // A clip goes by its index if its name is empty, shared, or a keyword of `animation.clip`.
    let entries = clips.iter().enumerate().map(|(index, clip)| {
        match !clip.name.is_empty() && scene.chosen_clips(&clip.name) == Ok(index..index + 1) {
            true => (clip.name.clone(), clip.name.clone()),
            false => (index.to_string(), format!("clip {index} {}", clip.name)),
        }
    });
    let all = (clips.len() > 1).then_some((Animation::ALL, "all at once"));
    let others = all.into_iter().chain([(Animation::NONE, "none: the rest pose")]);
    let entries =
        Vec::from_iter(entries.chain(others.map(|(value, name)| (value.into(), name.into()))));
    let chosen = scene.chosen_clips(wanted);
    let current = entries.iter().find(|(value, _)| scene.chosen_clips(value) == chosen);
    form::row(ui, "Clip", |ui| {
        form::list(ui, current.map_or("", |(_, name)| name), |ui| {
            for entry in &entries {
                if ui.selectable_label(Some(entry) == current, &entry.1).clicked() {
                    wanted.clone_from(&entry.0);
                }
            }
        });
    });
    let longest =
        clips[chosen.unwrap_or(0..0)].iter().max_by(|a, b| a.length().total_cmp(&b.length()));
    if let Some(clip) = longest.filter(|clip| clip.length() > 0.0) {
        let mut time = clip.time_at(settings.time.into(), *loops) as f32;
        let scrubber = Slider::new(&mut time, 0.0..=clip.length().min(1e6)).suffix(" s");
        let scrubber = scrubber.clamping(SliderClamping::Edits).max_decimals(2);
        if form::slide(ui, "Clip time", scrubber).changed() {
            settings.time = time;
        }
        form::check(ui, "Loop", loops, "Otherwise the last pose holds.");
    }
}

pub fn import(ui: &mut Ui, import: &mut Import) {
    form::choice(ui, "Up", &mut import.up);
    form::choice(ui, "Framing", &mut import.framing);
    form::check(
        ui,
        "Lines and points",
        &mut import.lines_and_points,
        "Draws those of the model too.",
    );
}

pub fn light_and_frame(ui: &mut Ui, settings: &mut Settings, offer: &Offer, reads: &Reads) {
    if reads.offers(key!(lights)) {
        let lights = Slider::new(&mut settings.lights, 0..=MAX_LIGHTS).logarithmic(true);
        form::slide(ui, "Point lights", lights);
    }
    if reads.offers(key!(exposure)) {
        form::slide(
            ui,
            "Exposure",
            Slider::new(&mut settings.exposure, -6.0..=6.0).max_decimals(1),
        );
    }
    form::row(ui, "Time", |ui| {
        let time = DragValue::new(&mut settings.time).range(-1e6..=1e6).speed(0.02);
        ui.add(time.max_decimals(2).suffix(" s"));
        let turn = DragValue::new(&mut settings.camera.turn).range(-360.0..=360.0).speed(0.1);
        let turn = ui.add(turn.max_decimals(1).suffix("°/s")).accessible_name("Camera turn");
        turn.on_hover_text("How fast the camera turns as time passes");
    });
    frame_size(ui, settings, offer.auto_size, offer.caps, offer.scene);
    form::row(ui, "Memory", |ui| {
        let budget = DragValue::new(&mut settings.memory_budget_mib).range(1..=1 << 20).speed(16);
        let budget = ui.add(budget.suffix(" MiB").update_while_editing(false));
        budget.on_hover_text("The most that one frame's targets may take");
    });
}

pub fn frame_size(
    ui: &mut Ui,
    settings: &mut Settings,
    auto: [u32; 2],
    caps: &Caps,
    scene: &Scene,
) {
    form::row(ui, "Frame", |ui| {
        let mut size = settings.size.unwrap_or(auto);
        if form::size(ui, &mut size, caps.limits.size) {
            settings.size.get_or_insert(auto);
            settings.resize(size, scene.aspect_of(settings.camera.index));
        }
        let about = match scene.capture {
            Some(_) => "The size that the program drew",
            None => "Half the picture's resolution on screen, so that single pixels can be seen",
        };
        let automatic = ui.add(Button::new("Auto").selected(settings.size.is_none()));
        if automatic.on_hover_text(about).clicked() {
            settings.size = settings.size.xor(Some(size));
        }
    });
}
