//! An export as a job, the same for the command line and the window: settings in, a file's bytes
//! and notes out.

use std::rc::Rc;

use egui::Vec2;

use super::annotations::Tile;
use super::frames::Frames;
use super::grid::Grid;
use super::page::Proof;
use super::placement::extent;
use super::plates::crop_of;
use super::sweep::{MAX_BYTES, Sweep};
use super::vector;
use super::view::saved_view;
use super::words::refused;
use crate::files::png::{self, Bitmap};
use crate::files::{Embed, FileError, Kind, Sharing, gif, stamp};
use crate::job::Reporter;
use crate::render::{Detail, RenderError, Renderer, Result};
use crate::settings::{Settings, Style, choice};

choice! {
    FileKind {
        Png = "png": "Pixels, still or animated.",
        Svg = "svg": "Exact pixels under vector text, samples and edges, for the web and for editing.",
        Pdf = "pdf": "Exact pixels under vector text, samples and edges, for print.",
        Gif = "gif": "An animation that plays anywhere, in 256 colours.",
    }
}

impl FileKind {
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Svg | Self::Pdf)
    }
}

impl From<FileKind> for Kind {
    fn from(kind: FileKind) -> Self {
        match kind {
            FileKind::Png => Self::Png,
            FileKind::Svg => Self::Svg,
            FileKind::Pdf => Self::Pdf,
            FileKind::Gif => Self::Gif,
        }
    }
}

impl From<FileError> for RenderError {
    fn from(error: FileError) -> Self {
        refused(error)
    }
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub sweep: Sweep,
    /// How many frames a swept range has. A list has one for each value.
    pub frames: u32,
    /// Without it, a list goes slowly and a range fast.
    pub delay_ms: Option<u16>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub settings: Settings,
    pub kind: FileKind,
    pub animation: Option<Animation>,
    pub sharing: Sharing,
}

/// Makes a picture of the whole window, which only `ui` can.
pub type Screenshot = fn(&Rc<Renderer>, &Settings) -> Result<Bitmap>;

pub struct Still {
    pub bitmap: Bitmap,
    pub notes: Vec<String>,
    /// Where a figure has its pictures, and its size in the same units.
    pub tiles: Vec<Tile>,
    pub points: Vec2,
}

impl Still {
    pub fn plain(bitmap: Bitmap, notes: Vec<String>) -> Self {
        Self { points: extent(bitmap.size), bitmap, notes, tiles: vec![] }
    }
}

impl Export {
    /// The settings of each frame. It refuses what it can without a driver, and so quickly.
    pub fn steps(&self) -> Result<Vec<Settings>> {
        let Self { settings, kind, animation, .. } = self;
        if kind.is_vector() && animation.is_some() {
            return Err(refused(
                "an animation is a PNG or a GIF; a grid shows the values on one page",
            ));
        }
        if kind.is_vector() && settings.figure.style == Style::Window {
            return Err(refused("the whole window is only ever a PNG or a GIF"));
        }
        if *kind == FileKind::Gif && settings.figure.is_transparent() {
            return Err(refused("a GIF cannot have a transparent ground; a PNG can"));
        }
        Grid::of(settings).and(crop_of(settings))?;
        match animation {
            Some(Animation { sweep, frames, .. }) => {
                sweep.frames(settings, *frames).map_err(refused)
            }
            None => Ok(vec![settings.clone()]),
        }
    }

    /// The settings of every picture in the file.
    pub fn pictures(&self) -> Result<Vec<Settings>> {
        let grids = self.steps()?.iter().map(Grid::of).collect::<Result<Vec<_>>>()?;
        Ok(grids.into_iter().flat_map(|grid| grid.cells).collect())
    }

    /// The file's bytes, and what its maker should know.
    pub fn run(
        &self,
        renderer: &Rc<Renderer>,
        reporter: &Reporter,
        screenshot: Screenshot,
    ) -> Result<(Vec<u8>, Vec<String>)> {
        let steps = self.steps()?;
        if self.kind.is_vector() {
            return self.vectors(renderer, reporter);
        }
        let (mut bitmaps, mut notes, silent) = (vec![], vec![], Reporter::silent());
        for (k, step) in steps.iter().enumerate() {
            reporter.step(k, steps.len(), "rendering")?;
            let within = if steps.len() == 1 { reporter } else { &silent };
            let Still { bitmap, notes: own, .. } = still(renderer, step, within, screenshot)?;
            if steps.len() > 1 && bitmap.rgba.len() as u64 * steps.len() as u64 > MAX_BYTES {
                return Err(refused(
                    "these frames would take over 4 GiB; use fewer, or a smaller size",
                ));
            }
            bitmaps.push(bitmap);
            add_new(&mut notes, own);
        }
        let delay =
            self.animation.as_ref().map_or(1000, |Animation { sweep, delay_ms, .. }| {
                delay_ms.unwrap_or(if sweep.is_list() { 1000 } else { 80 })
            });
        let encoding = |k| -> Result<()> { Ok(reporter.step(k, steps.len(), "encoding")?) };
        if self.kind == FileKind::Png {
            let driver = &renderer.gpu().caps().driver;
            let view = saved_view(renderer, &self.settings, &self.sharing)?;
            notes.extend(view.notes);
            return Ok((
                png::encode_frames(
                    &bitmaps,
                    delay,
                    &self.settings.figure,
                    &view.text,
                    driver,
                    encoding,
                )?,
                notes,
            ));
        }
        let gif::Gif { bytes, colors } = gif::encode(&bitmaps, delay, encoding)?;
        if self.sharing.embed != Embed::Nothing {
            notes.push("a GIF carries no settings, and so no shader".into());
        }
        if colors > 256 {
            let colors = super::words::grouped(colors as u64);
            notes.push(format!("the GIF has 256 of the {colors} colours; a PNG has them all"));
        }
        if gif::nearest_delay(delay) != delay {
            notes.push(format!(
                "a GIF cannot wait {delay} ms, so it waits {}",
                gif::nearest_delay(delay)
            ));
        }
        Ok((bytes, notes))
    }

    fn vectors(&self, renderer: &Renderer, reporter: &Reporter) -> Result<(Vec<u8>, Vec<String>)> {
        let settings = &self.settings;
        let (drawing, notes) = if settings.figure.style == Style::Bare {
            let Still { bitmap, notes, .. } = bare(renderer, settings, reporter)?;
            (vector::Drawing::of_bitmap(&bitmap), notes)
        } else {
            let proof = Proof::new(renderer, settings, reporter)?;
            (proof.drawing()?, proof.notes)
        };
        let write = if self.kind == FileKind::Svg { vector::svg } else { vector::pdf };
        let view = saved_view(renderer, settings, &self.sharing)?;
        let bytes = write(&drawing, &settings.figure, &stamp::of(&view.text))?;
        Ok((bytes, [notes, view.notes].concat()))
    }
}

/// One picture, in the style that `settings.figure` says.
pub fn still(
    renderer: &Rc<Renderer>,
    settings: &Settings,
    reporter: &Reporter,
    screenshot: Screenshot,
) -> Result<Still> {
    if settings.figure.style != Style::Window {
        return capture(renderer, settings, reporter);
    }
    let mut notes = notes_of(&Frames::render(renderer, settings, Detail::Bare)?);
    if !settings.figure.grid.is_empty() || settings.figure.crop.is_some() {
        notes.push("a picture of the window has no grid and no crop".into());
    }
    Ok(Still::plain(screenshot(renderer, settings)?, notes))
}

/// The bare frame, or else the figure.
pub(super) fn capture(
    renderer: &Renderer,
    settings: &Settings,
    reporter: &Reporter,
) -> Result<Still> {
    if settings.figure.style == Style::Bare {
        return bare(renderer, settings, reporter);
    }
    let mut proof = Proof::new(renderer, settings, reporter)?;
    let (bitmap, points) = (proof.bitmap()?, proof.points());
    Ok(Still { bitmap, points, notes: proof.notes, tiles: proof.tiles })
}

fn bare(renderer: &Renderer, settings: &Settings, reporter: &Reporter) -> Result<Still> {
    let (grid, crop) = (Grid::of(settings)?, crop_of(settings)?);
    let (mut tiles, mut notes) = (vec![], vec![]);
    for frames in grid.render(renderer, settings, Detail::Bare, reporter)? {
        tiles.push(frames.bare(crop)?);
        add_new(&mut notes, notes_of(&frames));
    }
    let several = tiles.len() > 1;
    let bitmap = if several { Bitmap::tiled(&tiles, grid.heads[0].len()) } else { tiles.remove(0) };
    Ok(Still::plain(bitmap, notes))
}

/// What is emulated, or otherwise not as asked, on either side.
pub fn notes_of(frames: &Frames) -> Vec<String> {
    let mut notes = frames.scene_notes.clone();
    for frame in frames.sides().iter().map(|&side| frames.frame(side)) {
        add_new(&mut notes, frame.cautions().chain(crate::render::remarks(frame)));
    }
    notes
}

fn add_new(notes: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for note in more {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}
