//! What the window has of the frames on its easel: their pixels, and what is shown beside them.

use std::time::{Duration, Instant};

use egui::Context;

use super::easel::Drawer;
use crate::figure::{Frames, Print};
use crate::render::{Detail, Feature, Kept, LoadedScene, Result, Stats};
use crate::settings::Settings;

pub struct Picture {
    pub print: Print,
    /// One for each side. `None` for a `Detail::Bare` picture, which counts nothing.
    pub counts: Option<Result<Vec<Counts>>>,
    /// What its frames took.
    pub time: Duration,
    /// What reading its counts and legends took.
    pub reading_time: Duration,
}

pub struct Counts {
    pub stats: Stats,
    pub bytes: u64,
    pub notes: Vec<String>,
    pub emulated: Vec<Feature>,
}

/// All that a picture is drawn from.
pub struct Order {
    pub scene: LoadedScene,
    pub truths: Kept,
    pub settings: Settings,
    pub detail: Detail,
}

impl Order {
    /// The last picture's frames go first, so that their targets serve again.
    pub fn draw(self, ctx: &Context, drawer: &mut Drawer) -> Result<Picture> {
        drawer.frames = None;
        drawer.use_scene(&self.scene)?;
        let (renderer, began) = (&drawer.renderer, Instant::now());
        renderer.gpu().age_programs();
        renderer.judge().keep(self.truths);
        let frames = Frames::render(renderer, &self.settings, self.detail)?;
        renderer.gpu().finish();
        let (time, is_counted) = (began.elapsed(), self.detail > Detail::Bare);
        let print = Print::of(ctx, &frames, is_counted, true)?;
        let of_side = |&side| {
            let frame = frames.frame(side);
            let (notes, emulated) = (frame.notes.clone(), frame.emulated.clone());
            Ok(Counts { stats: frame.stats()?, bytes: frame.bytes(), notes, emulated })
        };
        let counts = is_counted.then(|| frames.sides().iter().map(of_side).collect());
        drawer.frames = Some(frames);
        Ok(Picture { print, counts, time, reading_time: began.elapsed() - time })
    }
}
