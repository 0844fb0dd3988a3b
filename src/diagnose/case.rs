//! The frame under diagnosis, the replays that are spent on it, and the pixels already explained.

use std::rc::Rc;

use super::hits::{Group, Hit, Origins};
use super::report::{Cure, Finding, Kind, Report};
use super::shot::{Picture, Readout, Shot};
use crate::inspect::{self, History};
use crate::render::{Detail, Frame, RenderError, Renderer, Result};
use crate::settings::{
    Change, Choice, DEFAULT_SIZE, PostFilter, Settings, ShaderShow, ShadingRate, View, change,
    draw_list,
};

pub const MOST_REPLAYS: u32 = 30;
/// The most replays that finding every kind of fault takes. The rest are for narrowing cures down.
const REPLAYS_TO_FIND: u32 = 25;
const MOST_FINDINGS_OF_A_KIND: usize = 8;

/// A difference that can be seen at an edge, in 255ths.
pub const VISIBLE: u32 = 16;

/// The settings of the picture that is diagnosed: the lit one, with raster masks and no filter after.
pub fn looked_at(given: &Settings) -> Settings {
    let mut settings = Settings {
        view: if given.view == View::Shader { View::Shader } else { View::Shaded },
        size: Some(given.size.unwrap_or(DEFAULT_SIZE)),
        post_depth: false,
        compare: Default::default(),
        ..given.clone()
    };
    (settings.post.filter, settings.shader.show) = (PostFilter::Off, ShaderShow::Color);
    settings.capture.presented = false;
    settings
}

pub struct Case<'a> {
    renderer: &'a Renderer,
    pub settings: Settings,
    pub base: Rc<Shot>,
    /// In a captured frame.
    pub pass: Option<u32>,
    /// Of the frame with every sample shaded, between the two searches that use it.
    per_sample: Option<Rc<Readout>>,
    is_explained: Vec<bool>,
    replays: u32,
    spare_replays: u32,
    notes: Vec<String>,
}

impl<'a> Case<'a> {
    pub fn open(renderer: &'a Renderer, given: &Settings) -> Result<Self> {
        let capture = renderer.scene().capture.as_ref();
        let settings = looked_at(given);
        let base = Shot::of(renderer.render_for_reading(&settings, Detail::Samples)?)?;
        Ok(Self {
            renderer,
            pass: capture.map(|capture| capture.pass(&settings) as u32),
            per_sample: None,
            is_explained: vec![false; base.pixels().len()],
            // Two for `base`, and one for the unchanged replay that checks a captured frame's fidelity.
            replays: 3,
            spare_replays: MOST_REPLAYS - REPLAYS_TO_FIND,
            notes: base.frame.cautions().collect(),
            base: Rc::new(base),
            settings,
        })
    }

    pub fn close(self, findings: Vec<Finding>) -> Report {
        let plan = &self.base.frame.plan;
        let (driver, size, samples) = (plan.caps.driver.renderer.clone(), plan.size, plan.samples);
        Report {
            version: 1,
            driver,
            size,
            samples,
            replays: self.replays,
            findings,
            notes: self.notes,
        }
    }

    pub fn renderer(&self) -> &'a Renderer {
        self.renderer
    }

    fn render(&mut self, changes: &[Change], detail: Detail) -> Result<Frame> {
        let mut settings = self.settings.clone();
        for change in changes {
            change.apply(&mut settings).map_err(|why| RenderError::Refused(why.0))?;
        }
        self.replays += if detail == Detail::Bare { 1 } else { 2 };
        self.renderer.render_for_reading(&settings, detail)
    }

    /// Takes one replay.
    pub fn picture(&mut self, changes: &[Change]) -> Result<Picture> {
        Picture::of(&self.render(changes, Detail::Bare)?)
    }

    /// Takes two: one for the colours, and one for the owners.
    pub fn shot(&mut self, changes: &[Change]) -> Result<Shot> {
        Shot::of(self.render(changes, Detail::Samples)?)
    }

    /// Counts a replay that was drawn without [`Self::picture`] or [`Self::shot`].
    pub fn count_replay(&mut self) {
        self.replays += 1;
    }

    /// Takes one of the replays that are kept for narrowing a cure down, if any is left.
    pub fn can_spare_a_replay(&mut self) -> bool {
        self.spare_replays.checked_sub(1).map(|left| self.spare_replays = left).is_some()
    }

    /// As [`Self::shot`], where the frame is not wanted.
    pub fn readout(&mut self, changes: &[Change]) -> Result<Readout> {
        let readout = self.shot(changes)?.readout;
        self.renderer.gpu().empty_pools();
        Ok(readout)
    }

    pub fn shade_each_sample(&mut self) -> Result<Shot> {
        self.shot(&[change!(raster.shading = ShadingRate::PerSample)])
    }

    /// Frees the frame of [`Self::shade_each_sample`], and keeps the rest for [`Self::per_sample`].
    pub fn keep_per_sample(&mut self, shot: Shot) -> Rc<Readout> {
        self.per_sample.insert(Rc::new(shot.readout)).clone()
    }

    pub fn per_sample(&mut self) -> Result<Rc<Readout>> {
        let known = self.per_sample.take();
        known.map_or_else(|| Ok(Rc::new(self.shade_each_sample()?.readout)), Ok)
    }

    /// What the program presented, if the pass leads to a picture of its own size.
    pub fn presented(&mut self, changes: &[Change]) -> Result<Option<Picture>> {
        let frame = self.renderer.scene().capture.as_ref().map(|capture| &capture.frame);
        let size =
            frame.and_then(|frame| Some(frame.image_of(frame.presented.as_ref()?).size_at(0)));
        let changes = [changes, &[change!(capture.presented = true)]].concat();
        (size == Some(self.base.picture.size)).then(|| self.picture(&changes)).transpose()
    }

    pub fn inspect(shot: &Shot, hit: &Hit) -> Result<History> {
        inspect::pixel(&shot.frame, shot.picture.place(hit.pixel))
    }

    pub fn is_explained(&self, pixel: usize) -> bool {
        self.is_explained[pixel]
    }

    /// The worst groups that have at least so many pixels and so much error.
    pub fn groups(
        &mut self,
        kind: Kind,
        origins: &Origins,
        hits: Vec<Hit>,
        pixels: usize,
        error: u64,
    ) -> Vec<Group> {
        let mut groups = origins.groups(hits);
        groups.retain(|group| group.hits.len() >= pixels && group.severity() >= error);
        if groups.len() > MOST_FINDINGS_OF_A_KIND {
            let (count, kind) = (groups.len(), kind.name());
            self.notes.push(format!("Of {count} suspects for {kind}, the worst {MOST_FINDINGS_OF_A_KIND} were looked into."));
            groups.truncate(MOST_FINDINGS_OF_A_KIND);
        }
        groups
    }

    /// These changes, for only these draws if the frame is a captured one.
    pub fn only_for(
        &self,
        draws: impl IntoIterator<Item = u32>,
        changes: &[Change],
    ) -> Vec<Change> {
        let scope = self.pass.map(|_| change!(capture.draws = draw_list(&Vec::from_iter(draws))));
        changes.iter().cloned().chain(scope).collect()
    }

    pub fn finding(&mut self, kind: Kind, group: &Group, text: String, cure: Cure) -> Finding {
        group.hits.iter().for_each(|hit| self.is_explained[hit.pixel] = true);
        Finding {
            kind,
            pass: self.pass,
            draws: group.objects.keys().copied().collect(),
            names: group.objects.values().cloned().collect(),
            pixels: group.hits.len() as u64,
            at: self.base.picture.place(group.hits[0].pixel),
            text,
            cure,
            severity: group.severity(),
        }
    }

    /// A cure that applies `changes` to the group's draws. `left` is how many of the group's pixels
    /// were still faulty when the changes were tried on all draws at once.
    pub fn cure(
        &self,
        group: &Group,
        changes: &[Change],
        left: u64,
        text: impl Into<String>,
    ) -> Cure {
        let set = self.only_for(group.objects.keys().copied(), changes);
        Cure { set, pixels_left: Some(left), text: text.into() }
    }
}
