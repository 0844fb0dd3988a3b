//! Exports under way, and what becomes of each: a new file, or the clipboard.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Context, ProgressBar, Ui};

use crate::figure::{self, Export, Screenshot};
use crate::files::{self, png::Bitmap};
use crate::job::{Reporter, Running};
use crate::render::Renderer;
use crate::settings::Settings;
use crate::ui::lab::Lab;
use crate::ui::notices::Notices;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// Where a file goes.
pub enum Target {
    /// Under the next free number in this folder, with this ending.
    Numbered(PathBuf, &'static str),
    Named(PathBuf),
}

impl Target {
    /// Its name, or one like it.
    fn example(&self) -> PathBuf {
        match self {
            Self::Numbered(folder, ending) => folder.join("samplescope-000").with_extension(ending),
            Self::Named(path) => path.clone(),
        }
    }

    pub fn ending(&self) -> String {
        self.example().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn write(self, bytes: &[u8]) -> Outcome<PathBuf> {
        Ok(match self {
            Self::Numbered(folder, ending) => files::write_new(&folder, ending, bytes)?,
            Self::Named(path) => files::write(&path, bytes).map(|()| path)?,
        })
    }
}

enum Made {
    File(Target, Vec<u8>),
    Copy(Bitmap),
}

pub struct Saving {
    pub screenshot: Screenshot,
    /// The oldest first, each with its notes.
    jobs: Vec<Running<(Made, Vec<String>)>>,
    /// On X11, what was copied lasts only as long as this.
    clipboard: Option<arboard::Clipboard>,
}

impl Saving {
    pub fn new(screenshot: Screenshot) -> Self {
        Self { screenshot, jobs: vec![], clipboard: None }
    }

    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub fn save(
        &mut self,
        ctx: &Context,
        lab: &Lab,
        export: Export,
        target: Target,
    ) -> Outcome<()> {
        export.steps()?;
        files::check_writable(&target.example())?;
        let screenshot = self.screenshot;
        self.jobs.push(lab.start(ctx, move |on: &Rc<Renderer>, to: &Reporter| {
            let made = export.run(on, to, screenshot);
            made.map(|(bytes, notes)| (Made::File(target, bytes), notes))
        }));
        Ok(())
    }

    pub fn copy(&mut self, ctx: &Context, lab: &Lab, settings: Settings) {
        let screenshot = self.screenshot;
        self.jobs.push(lab.start(ctx, move |on: &Rc<Renderer>, to: &Reporter| {
            let still = figure::still(on, &settings, to, screenshot);
            still.map(|still| (Made::Copy(still.bitmap), still.notes))
        }));
    }

    /// Takes in what is ready.
    pub fn follow(&mut self, notices: &mut Notices) {
        while let Some(outcome) = self.jobs.first_mut().and_then(Running::poll) {
            self.jobs.remove(0);
            match outcome
                .map_err(Box::<dyn Error>::from)
                .and_then(|(made, notes)| Ok((self.deliver(made)?, notes)))
            {
                Ok((message, notes)) if notes.is_empty() => notices.done(message),
                Ok((message, notes)) => notices.warn(format!("{message}\n{}", notes.join("\n"))),
                Err(error) => notices.fail(error),
            }
        }
    }

    /// In the status bar: how far the oldest job is, and a button that cancels it.
    pub fn show(&mut self, ui: &mut Ui, notices: &mut Notices) {
        let Some(job) = self.jobs.first() else { return };
        let cancelled = ui.small_button("Cancel").clicked();
        let bar = ProgressBar::new(job.headway.fraction.unwrap_or(0.0));
        ui.add(bar.desired_width(110.0).desired_height(6.0));
        ui.small(match self.jobs.len() - 1 {
            0 => format!("Exporting: {}", job.headway.doing),
            more => format!("Exporting, with {more} more to come"),
        });
        ui.separator();
        if cancelled {
            self.jobs.remove(0);
            notices.done("Cancelled; nothing was saved.");
        }
    }

    fn deliver(&mut self, made: Made) -> Outcome<String> {
        match made {
            Made::File(target, bytes) => Ok(saved(&target.write(&bytes)?)),
            Made::Copy(Bitmap { size, rgba }) => {
                let [width, height] = size.map(|side| side as usize);
                let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok)?;
                let image = arboard::ImageData { width, height, bytes: rgba.into() };
                self.clipboard.insert(clipboard).set_image(image)?;
                Ok(format!("Copied the picture, {width} × {height}"))
            }
        }
    }
}

pub fn saved(path: &Path) -> String {
    format!("Saved {}", path.display())
}
