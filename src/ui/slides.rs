//! The samples that the microscope shows, fetched from the easel.

use std::cell::RefCell;

use super::easel::{Answer, received};
use super::lab::Lab;
use crate::figure::{Side, Slide, SlideSource};
use crate::gpu::Rect;
use crate::render::Result;
use crate::settings::Dots;

/// The slides that have been asked for, by side, and the `Lab::serial` of their picture.
#[derive(Default)]
pub struct Awaited {
    answers: RefCell<[Option<Answer<Result<Slide>>>; 2]>,
    serial: u64,
}

impl Awaited {
    pub fn source<'a>(&'a mut self, ctx: &'a egui::Context, lab: &'a Lab) -> impl SlideSource + 'a {
        if self.serial != lab.serial {
            *self = Self { serial: lab.serial, ..Self::default() };
        }
        move |side: Side, rect: Rect, dots: Dots| {
            let place = &mut self.answers.borrow_mut()[side as usize];
            if place.is_none() {
                *place = lab.ask(ctx, move |drawer| Slide::read(drawer.frame(side)?, rect, dots));
            }
            // The view may have moved off this slide since it was asked for, so another pass must check.
            received(place).inspect(|_| ctx.request_repaint())
        }
    }
}
