//! What an export has besides the settings.

use std::path::PathBuf;

use egui::Context;

use super::embedding::Embedding;
use super::preview::Preview;
use super::saving::{Outcome, Saving, Target};
use super::tools::Drafting;
use crate::figure::{Animation, Export, FileKind, Screenshot, Tile};
use crate::files::Sharing;
use crate::settings::Choice;
use crate::ui::lab::Lab;

pub struct Exporter {
    /// Where the last file was saved, and where numbered ones go.
    pub folder: PathBuf,
    pub saving: Saving,
    pub embedding: Embedding,
    /// The file format that the save dialog suggests for a figure.
    pub(super) kind: FileKind,
    pub(super) sweep: String,
    pub frames: u32,
    pub(super) delay_ms: u16,
    /// Where the preview's pictures and insets were last on screen.
    pub tiles: Vec<Tile>,
    pub preview: Preview,
    pub(super) drafting: Drafting,
}

impl Exporter {
    pub fn new(screenshot: Screenshot) -> Self {
        Self {
            folder: std::env::current_dir().unwrap_or_default(),
            saving: Saving::new(screenshot),
            embedding: Embedding::default(),
            kind: FileKind::Png,
            sweep: "camera.yaw=0..360".into(),
            frames: 36,
            delay_ms: 80,
            tiles: vec![],
            preview: Preview::default(),
            drafting: Drafting::default(),
        }
    }

    /// To be called in each pass in which the export panel is closed.
    pub fn rest(&mut self) {
        self.preview.pause();
    }

    pub fn ending(&self) -> &'static str {
        self.kind.name()
    }

    /// Starts a job on the settings that the preview has.
    pub fn start(
        &mut self,
        ctx: &Context,
        lab: &Lab,
        animated: bool,
        to: Target,
        sharing: Sharing,
    ) -> Outcome<()> {
        self.preview.pause();
        let kind = FileKind::named(&to.ending()).ok_or("a figure cannot have that ending")?;
        let (frames, delay_ms) = (self.frames, Some(self.delay_ms));
        let sweep = animated.then(|| self.sweep.parse()).transpose()?;
        let animation = sweep.map(|sweep| Animation { sweep, frames, delay_ms });
        self.saving.save(ctx, lab, Export { settings: lab.shown(), kind, animation, sharing }, to)
    }

    pub fn copy(&mut self, ctx: &Context, lab: &Lab) {
        self.preview.pause();
        self.saving.copy(ctx, lab, lab.shown());
    }
}
