//! GL frames together with their [`Print`]. A figure is painted on the thread that drew its frames,
//! so the microscope reads samples straight from them.

use egui::Context;

use super::frames::{Frames, Side};
use super::microscope::Slide;
use super::print::{Print, SlideSource};
use crate::render::{Frame, Result};

pub(super) struct Shot {
    pub frames: Frames,
    pub print: Print,
}

impl Shot {
    pub fn new(ctx: &Context, frames: Frames) -> Result<Self> {
        let named = frames.frame(Side::A).settings.figure.names;
        Ok(Self { print: Print::of(ctx, &frames, true, named)?, frames })
    }

    pub fn frame(&self, side: Side) -> &Frame {
        self.frames.frame(side)
    }

    pub fn slides(&self) -> impl SlideSource {
        |side, rect, dots| Some(Slide::read(self.frame(side), rect, dots))
    }
}
