//! The quality view's measurements, as numbers. Each takes that view's settings.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

use super::blame::Blame;
use super::kept::{self, Kept, Truth};
use super::motion::Motion;
use super::sampler::{OnFrame, picture};
use super::scores::{self, Flicker, Yardstick};
use super::{causes, cost, truth};
use crate::gpu::Caps;
use crate::render::error::Result;
use crate::render::filtered;
use crate::render::frame::{Detail, Frame, Recorder, Stock};
use crate::render::plan::Plan;
use crate::render::stages::present;
use crate::render::stages::reuse::Reuse;
use crate::settings::{QualityShow, Settings, View};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub(in crate::render) stock: &'a Stock,
    /// [`crate::render::plan`], which knows every view.
    pub(in crate::render) plan: fn(&Settings, &Caps) -> Result<Plan>,
}

/// Holds pictures against one truth.
pub struct Scorer<'a> {
    judge: Judge<'a>,
    yardstick: Yardstick,
    _reuse: Option<Rc<Reuse>>,
}

/// A picture against the truth.
pub struct Judged {
    /// A bare frame of the view that was scored.
    pub frame: Frame,
    pub flip: f64,
    /// In decibels, up to 100 for equal pictures.
    pub psnr: f64,
}

impl Scorer<'_> {
    /// Keeps up to this many bytes of forward frames, of at most so many samples, for the methods
    /// that share them.
    pub fn reusing(self, bytes: u64, samples: u32) -> Self {
        Self { _reuse: Some(Reuse::start(self.judge.stock, bytes, samples)), ..self }
    }

    pub fn still(&self, settings: &Settings) -> Result<Judged> {
        self.judge.with(settings, |mut frame| {
            let drawn = filtered::draw(&mut frame)?;
            let errors = self.yardstick.errors(&mut frame.another(Detail::Bare), &drawn.colors)?;
            let [flip, square] = self.yardstick.means(&frame, &errors)?;
            let psnr = (10.0 * (255.0 * 255.0 / square).log10()).min(100.0);
            Ok(Judged { flip, psnr, frame: present::finish(frame, drawn)? })
        })
    }

    /// `still` is of the same settings.
    pub fn flicker(&self, settings: &Settings, still: &Judged, motion: Motion) -> Result<Flicker> {
        self.judge.with(settings, |mut frame| {
            self.yardstick.flicker(&mut frame, &still.frame.colors, motion)
        })
    }
}

impl<'a> Judge<'a> {
    /// Counts the shades of `still`. `None` unless it is the shaded view of one of the lab's scenes
    /// or a model.
    pub fn forward_shades(&self, settings: &Settings, still: &Frame) -> Result<Option<u64>> {
        let is_forward = still.settings.view == View::Shaded && still.scene.scene.capture.is_none();
        let count = || self.with(settings, |frame| cost::forward_shades(&frame, &still.steps));
        is_forward.then(count).transpose()
    }

    /// The settings of the picture that is scored.
    pub fn picture(&self, settings: &Settings) -> Settings {
        picture(settings, &self.stock.scene.scene)
    }

    fn with<T>(&self, settings: &Settings, work: impl FnOnce(Recorder) -> Result<T>) -> Result<T> {
        let (gpu, lit) = (&self.stock.gpu, self.picture(settings));
        let plan = (self.plan)(&Settings { view: View::Quality, ..settings.clone() }, gpu.caps())?;
        kept::show_objects(self.stock, &settings.objects);
        self.stock.scene.at(gpu, settings)?;
        gpu.age_targets();
        let result = work(Recorder::new(self.stock, &lit, plan, Detail::Bare, Vec2::ZERO));
        gpu.check()?;
        result
    }

    pub fn truth(&self, settings: &Settings, on_frame: OnFrame) -> Result<Arc<Truth>> {
        self.with(settings, |frame| truth::of(&frame, on_frame))
    }

    /// As eight-bit RGBA, top row first.
    pub fn pixels(&self, truth: &Truth) -> Result<Vec<u8>> {
        self.with(&truth.of, |mut frame| {
            let shown = scores::as_shown(&frame.gpu.upload_colors(&truth.shown)?);
            let mut rgba = frame.gpu.read_rgba8(&scores::picture(&mut frame, &shown)?)?;
            rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
            Ok(rgba)
        })
    }

    pub fn scorer(&self, truth: &Truth) -> Result<Scorer<'a>> {
        let yardstick = self.with(&truth.of, |mut frame| Yardstick::new(&mut frame, truth))?;
        Ok(Scorer { judge: *self, yardstick, _reuse: None })
    }

    pub fn blame(&self, settings: &Settings, truth: &Truth, on_frame: OnFrame) -> Result<Blame> {
        self.with(settings, |frame| Ok(Blame::of(&*causes::of(&frame, truth, on_frame)?)))
    }

    /// How many fragments own a sample, and how many pixels have such a fragment.
    pub fn fragments(&self, settings: &Settings) -> Result<[u32; 2]> {
        self.with(settings, |mut frame| cost::fragments(&mut frame))
    }

    /// Does the slow part of drawing these settings, if they have one.
    pub fn prepare(&self, settings: &Settings, on_frame: OnFrame) -> Result<()> {
        if settings.view == View::Quality && settings.quality.show.needs_truth() {
            let truth = self.truth(settings, on_frame)?;
            if settings.quality.show == QualityShow::Causes {
                self.with(settings, |frame| causes::of(&frame, &truth, on_frame))?;
            }
        }
        Ok(())
    }

    pub fn has_truth(&self, settings: &Settings) -> bool {
        self.kept().has_truth(settings, &self.stock.scene.scene)
    }

    pub fn kept(&self) -> Kept {
        Kept::of(self.stock)
    }

    /// Takes over what another renderer of the same scene has worked out, in place of its own.
    pub fn keep(&self, kept: Kept) {
        kept.put_in(self.stock);
    }
}
