//! Exports under way, and what becomes of each: a new file, or the clipboard.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Align2, Context, vec2};

use crate::figure::{self, Export, FileKind, Screenshot};
use crate::files::{self, png::Bitmap};
use crate::job::{Reporter, Running};
use crate::render::{self, Renderer};
use crate::settings::{Choice, Settings};
use crate::ui::lab::Lab;
use crate::ui::notices::Notices;
use crate::ui::{progress, theme};

pub type Outcome<T> = Result<T, Box<dyn Error>>;

enum Made {
    File(PathBuf, FileKind, Vec<u8>),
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

    pub fn save(&mut self, ctx: &Context, lab: &Lab, export: Export, folder: &Path) -> Outcome<()> {
        export.steps()?;
        files::check_writable(&folder.join("samplescope-000").with_extension(export.kind.name()))?;
        let (screenshot, folder) = (self.screenshot, folder.to_owned());
        self.jobs.push(lab.start(
            ctx,
            move |on: &Rc<Renderer>, to: &Reporter| -> render::Result<_> {
                let (bytes, notes) = export.run(on, to, screenshot)?;
                Ok((Made::File(folder, export.kind, bytes), notes))
            },
        ));
        Ok(())
    }

    pub fn copy(&mut self, ctx: &Context, lab: &Lab, settings: Settings) {
        let screenshot = self.screenshot;
        self.jobs.push(lab.start(ctx, move |on: &Rc<Renderer>, to: &Reporter| {
            let still = figure::still(on, &settings, to, screenshot);
            still.map(|still| (Made::Copy(still.bitmap), still.notes))
        }));
    }

    /// Takes in what is ready, and shows how far the rest is.
    pub fn follow(&mut self, ctx: &Context, notices: &mut Notices) {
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
        let Some(job) = self.jobs.first() else { return };
        let card = |ui: &mut egui::Ui| {
            ui.set_width(240.0);
            ui.label(match self.jobs.len() {
                1 => "Exporting".into(),
                count => format!("Exporting, with {} more to come", count - 1),
            });
            progress::show(ui, job)
        };
        let area = egui::Area::new(egui::Id::unique("exporting")).order(egui::Order::Foreground);
        let area = area.anchor(Align2::LEFT_BOTTOM, vec2(6.0, -32.0));
        if area
            .show(ctx, |ui| {
                theme::card().stroke((1.0, theme::ACCENT)).inner_margin(10).show(ui, card).inner
            })
            .inner
        {
            self.jobs.remove(0);
            notices.done("Cancelled; nothing was saved.");
        }
    }

    fn deliver(&mut self, made: Made) -> Outcome<String> {
        match made {
            Made::File(folder, kind, bytes) => {
                Ok(saved(files::write_new(&folder, kind.name(), &bytes)?))
            }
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

pub fn saved(path: PathBuf) -> String {
    format!("Saved {}", path.display())
}
