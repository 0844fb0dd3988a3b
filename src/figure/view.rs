//! The settings that an export carries, completed with what drawing them showed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::frames::{FrameFacts, Frames};
use super::grid::Grid;
use crate::files::{FileError, SavedView, Sharing, Used};
use crate::glsl::UserStage;
use crate::job::Reporter;
use crate::render::{Binding, BindingKind, Detail, Renderer, ShaderReport, stage_name};
use crate::scene::Scene;
use crate::settings::{Included, Settings, UserShader, View, scored};

/// Draws the pictures again if a user's shader may be in them, to learn what ran.
pub fn saved_view(
    renderer: &Renderer,
    settings: &Settings,
    sharing: &Sharing,
) -> Result<SavedView, FileError> {
    let has_shader = |side: &Settings| side.view == View::Shader || side.shader.source.is_some();
    let in_cell = |cell: &Settings| cell.side_b().iter().flatten().chain([cell]).any(has_shader);
    // The quality view runs the shader in the picture that it scores.
    let view = if settings.view == View::Quality { scored(settings).view } else { settings.view };
    let grid = Grid::of(&Settings { view, ..settings.clone() })
        .ok()
        .filter(|grid| grid.cells.iter().any(in_cell));
    // An error is ignored: a sweep's frames may draw even if the settings that it starts from do not.
    let cells =
        grid.and_then(|it| it.render(renderer, settings, Detail::Bare, &Reporter::silent()).ok());
    let frames: Vec<_> = cells.iter().flatten().flat_map(Frames::facts).collect();
    saved_view_of(&frames, renderer.scene(), settings, sharing)
}

pub fn saved_view_of(
    frames: &[FrameFacts],
    scene: &Scene,
    settings: &Settings,
    sharing: &Sharing,
) -> Result<SavedView, FileError> {
    let mut used = Used { texts: vec![], files: scene.files.clone() };
    // By kind and name: the guess, if every frame that has this binding made the same.
    let mut guesses = BTreeMap::new();
    for frame in frames {
        if scene.capture.is_some() {
            let UserShader { file, source, includes, .. } = frame.settings.shader.clone();
            let edit = source.map(|text| Included {
                file: file.unwrap_or_default(),
                text,
                ..Included::default()
            });
            used.texts.extend(
                edit.into_iter().flat_map(|edit| [edit].into_iter().chain(includes.clone())),
            );
        }
        let Some(report) = &frame.shader else { continue };
        for text in texts_run(&frame.settings.shader, report) {
            used.texts.extend((!used.texts.contains(&text)).then_some(text));
        }
        for binding in &report.bindings {
            // A define that counts the samples must go on following them.
            let follows = binding.kind == BindingKind::Define
                && binding.value == frame.settings.samples.to_string();
            let guess = Some(binding.clone()).filter(|it| it.guessed && !follows);
            let known = guesses.entry((binding.kind as u8, binding.name.clone()));
            let known = known.or_insert(guess.clone());
            known.take_if(|known| guess.is_none_or(|guess| guess.value != known.value));
        }
    }
    let mut settings = settings.clone();
    guesses.into_values().flatten().for_each(|guess| store(&mut settings.shader, guess));
    sharing.save(&settings, &used)
}

fn texts_run(shader: &UserShader, report: &ShaderReport) -> Vec<Included> {
    let stage = |file: &Option<PathBuf>, text: &Option<String>, role| {
        let text =
            text.clone().filter(|_| report.files.contains(&stage_name(file.as_deref(), role)))?;
        Some(Included { file: file.clone().unwrap_or_default(), names: vec![], text })
    };
    let stages = [
        stage(&shader.file, &shader.source, UserStage::Fragment),
        stage(&shader.vertex_file, &shader.vertex_source, UserStage::Vertex),
    ];
    let is_live = |it: &&Included| report.files.contains(&it.file.display().to_string());
    let includes = shader.includes.iter().filter(|it| !it.names.is_empty()).filter(is_live);
    stages.into_iter().flatten().chain(includes.cloned()).collect()
}

fn store(shader: &mut UserShader, Binding { name, kind, value, .. }: Binding) {
    let key = name.clone();
    match kind {
        BindingKind::Input => _ = shader.inputs.entry(key).or_insert(value),
        BindingKind::Uniform => _ = shader.uniforms.entry(key).or_insert(value),
        BindingKind::Sampler | BindingKind::Image => {
            shader.textures.entry(key).or_insert(value.into());
        }
        BindingKind::Define => shader.defines.push(format!("{name}={value}")),
        // A guess for these depends on the frame's size, so it is not stored.
        BindingKind::Buffer | BindingKind::Constant => return,
    }
    shader.guessed.extend((!shader.guessed.contains(&name)).then_some(name));
}
