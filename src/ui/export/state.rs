//! What an export has besides the settings, and how each output is made.

use std::path::PathBuf;

use egui::Context;

use super::embedding::Embedding;
use super::preview::Preview;
use super::saving::{Outcome, Saving, saved};
use super::tools::Drafting;
use crate::figure::{self, Animation, Export, Screenshot, Side, Tile};
use crate::files::Sharing;
use crate::settings::Settings;
use crate::ui::action::Output;
use crate::ui::lab::Lab;
use crate::ui::notices::Notices;
use crate::{files, inspect};

pub struct Exporter {
    pub folder: PathBuf,
    pub saving: Saving,
    pub embedding: Embedding,
    /// The frame's size in exports, if not that on screen.
    pub(super) size: Option<[u32; 2]>,
    pub(super) sweep: String,
    pub frames: u32,
    pub(super) delay_ms: u16,
    /// Where the preview's pictures and insets were last on screen.
    pub tiles: Vec<Tile>,
    pub(super) preview: Preview,
    pub(super) drafting: Drafting,
}

impl Exporter {
    pub fn new(screenshot: Screenshot) -> Self {
        Self {
            folder: std::env::current_dir().unwrap_or_default(),
            saving: Saving::new(screenshot),
            embedding: Embedding::default(),
            size: None,
            sweep: "camera.yaw=0..360".into(),
            frames: 36,
            delay_ms: 80,
            tiles: vec![],
            preview: Preview::default(),
            drafting: Drafting::default(),
        }
    }

    /// For each pass in which the panel is closed.
    pub fn rest(&mut self) {
        self.preview.pause();
    }

    fn settings(&self, lab: &Lab) -> Settings {
        let mut settings = lab.shown();
        if let Some(size) = self.size {
            settings.resize(size, lab.renderer.scene().aspect_of(settings.camera.index));
        }
        settings
    }

    pub fn perform(
        &mut self,
        ctx: &Context,
        output: Output,
        lab: &Lab,
        side: Side,
        notices: &mut Notices,
    ) {
        match self.attempt(ctx, output, lab, side) {
            Ok(Some(message)) => notices.done(message),
            Ok(None) => {}
            Err(error) => notices.fail(error),
        }
    }

    /// What to tell the user, unless a job has been started that will.
    fn attempt(
        &mut self,
        ctx: &Context,
        output: Output,
        lab: &Lab,
        side: Side,
    ) -> Outcome<Option<String>> {
        self.preview.pause();
        let settings = self.settings(lab);
        let is_as_typed = matches!(output, Output::Settings | Output::Command);
        let at_stake = if is_as_typed { &lab.settings } else { &settings };
        let Some(embed) = self.embedding.decide(output, at_stake) else { return Ok(None) };
        let sharing = Sharing { folder: self.folder.clone(), embed, own: lab.own_shaders.clone() };
        let (kind, animation) = match output {
            Output::Picture(kind) => (kind, None),
            Output::Animation(kind) => {
                let (sweep, delay_ms) = (self.sweep.parse()?, Some(self.delay_ms));
                (kind, Some(Animation { sweep, frames: self.frames, delay_ms }))
            }
            Output::Clipboard => {
                self.saving.copy(ctx, lab, settings);
                return Ok(None);
            }
            Output::Pixel => return self.save_pixel(lab, side).map(saved).map(Some),
            Output::Settings => {
                return self
                    .save_settings(lab, &sharing)
                    .map(|(file, notes)| Some(saved(file) + &notes));
            }
            Output::Command => return self.copy_command(ctx, lab, &sharing).map(Some),
        };
        self.saving
            .save(ctx, lab, Export { settings, kind, animation, sharing }, &self.folder)
            .map(|()| None)
    }

    fn save_pixel(&self, lab: &Lab, side: Side) -> Outcome<PathBuf> {
        let pixel = lab.shown().picture.pinned.ok_or("click a pixel to pin it first")?;
        let frame = lab.shot.as_ref().ok_or("there is no picture yet")?.frame(side);
        let svg = figure::svg(frame, &inspect::pixel(frame, pixel)?, &lab.settings.figure);
        Ok(files::write_new(&self.folder, "svg", svg.as_bytes())?)
    }

    /// With the shader as it was typed, even if it does not compile yet. Each note starts a line.
    fn save_settings(&self, lab: &Lab, sharing: &Sharing) -> Outcome<(PathBuf, String)> {
        let settings = Settings { shader: lab.settings.shader.clone(), ..self.settings(lab) };
        let frames =
            lab.shot.iter().flat_map(|shot| [Side::A, Side::B].map(|side| shot.frame(side)));
        let frames: Vec<_> = frames.collect();
        let view = figure::saved_view_of(&frames, lab.renderer.scene(), &settings, sharing)?;
        let notes =
            view.notes.iter().map(|note| format!("\n{}", crate::ui::form::capitalised(note)));
        Ok((files::write_new(&self.folder, "toml", view.text.as_bytes())?, notes.collect()))
    }

    fn copy_command(&self, ctx: &Context, lab: &Lab, sharing: &Sharing) -> Outcome<String> {
        let (command, message) = match figure::command_line(&self.settings(lab)) {
            Some(command) => (command, "Copied the command".to_owned()),
            None => {
                let (file, notes) = self.save_settings(lab, sharing)?;
                let message =
                    format!("Copied the command. It reads {}, just saved.{notes}", file.display());
                (figure::command_line_for(&file), message)
            }
        };
        ctx.copy_text(command);
        Ok(message)
    }
}
