//! The slow results that a renderer keeps. They are plain data, so that a job on another thread
//! can work them out for it.

use std::cell::RefCell;
use std::sync::Arc;

use super::sampler::{content, picture};
use crate::gpu::Samples;
use crate::render::frame::{Origin, Stock};
use crate::scene::Scene;
use crate::settings::{Objects, QualityShow, Settings, View};

/// Three channels a pixel, top row first.
pub type Plane = Samples<[f32; 3]>;

pub struct Truth {
    /// All that it depends on.
    pub of: Settings,
    /// The most samples that any pixel may take.
    pub samples: u32,
    /// Whether its frames had several samples, for alpha-to-coverage.
    pub is_multisampled: bool,
    /// The mean of the samples as they are shown, not yet encoded as sRGB.
    pub shown: Plane,
    /// The mean of the samples as they were drawn.
    pub linear: Plane,
    /// 1 on the subject and just around it, and 0 on the backdrop.
    pub scored: Samples<u32>,
    /// For flicker, in 255ths of encoded luminance: the truth's change since the frame before, in slow and in
    /// fast motion. Third is the squared noise of those earlier frames, which have few samples.
    pub(super) changes: Plane,
}

impl Truth {
    pub fn scored_pixels(&self) -> usize {
        self.scored.values.iter().filter(|&&scored| scored != 0).count()
    }
}

pub struct Causes {
    pub of: Settings,
    /// Each pixel's part in the picture's FLIP, for each cause.
    pub(super) amounts: Samples<[f32; 4]>,
    /// The origins to blame for its coverage and for its shading, each plus one.
    pub(super) owners: Samples<[u32; 2]>,
    pub(super) origins: Vec<Origin>,
}

/// Chooses the objects to draw. A change clears the caches, such as the shadow map, but keeps the
/// truths and causes, since their keys include the objects.
pub fn show_objects(stock: &Stock, objects: &Objects) {
    if stock.scene.show(objects) {
        let truths = Kept::of(stock);
        stock.memory.clear();
        truths.put_in(stock);
    }
}

/// The newest of each kind first.
#[derive(Clone, Default)]
pub struct Kept {
    truths: Vec<Arc<Truth>>,
    causes: Vec<Arc<Causes>>,
}

impl Kept {
    /// Enough for an estimate and its refinement, on both sides of a comparison.
    const MOST: usize = 4;

    pub fn of(stock: &Stock) -> Self {
        stock.memory.of::<RefCell<Self>>().borrow().clone()
    }

    pub fn truth(&self, of: &Settings) -> Option<Arc<Truth>> {
        self.truths.iter().find(|truth| truth.of == *of).cloned()
    }

    pub fn causes(&self, of: &Settings) -> Option<Arc<Causes>> {
        self.causes.iter().find(|causes| causes.of == *of).cloned()
    }

    pub fn has_truth(&self, settings: &Settings, scene: &Scene) -> bool {
        self.truth(&content(&picture(settings, scene), scene)).is_some()
    }

    /// Whether it has all that is slow in drawing these settings.
    pub fn serves(&self, settings: &Settings, scene: &Scene) -> bool {
        let show = settings.quality.show;
        let has_causes = || self.causes(&picture(settings, scene)).is_some();
        settings.view != View::Quality
            || !show.needs_truth()
            || self.has_truth(settings, scene) && (show != QualityShow::Causes || has_causes())
    }

    /// Leaves what either side of these settings may need, with any number of samples.
    pub fn only_for(mut self, settings: &Settings, scene: &Scene) -> Self {
        let sides = [settings.clone()].into_iter().chain(settings.side_b().ok().flatten());
        let pictures: Vec<_> = sides.map(|side| picture(&side, scene)).collect();
        let is_like = |mut own: Settings, of: &Settings| {
            own.quality.samples = of.quality.samples;
            own == *of
        };
        self.truths
            .retain(|truth| pictures.iter().any(|own| is_like(content(own, scene), &truth.of)));
        self.causes.retain(|causes| pictures.iter().any(|own| is_like(own.clone(), &causes.of)));
        self
    }

    pub(super) fn keep_truth(stock: &Stock, truth: &Arc<Truth>) {
        Self { truths: vec![truth.clone()], causes: vec![] }.add_to(stock);
    }

    pub(super) fn keep_causes(stock: &Stock, causes: &Arc<Causes>) {
        Self { truths: vec![], causes: vec![causes.clone()] }.add_to(stock);
    }

    /// The stock must be of the same scene.
    pub(super) fn put_in(self, stock: &Stock) {
        stock.memory.put(RefCell::new(self));
    }

    fn add_to(self, stock: &Stock) {
        stock.memory.of::<RefCell<Self>>().borrow_mut().add(self);
    }

    fn add(&mut self, newer: Self) {
        fn merge<T>(new: Vec<Arc<T>>, old: &mut Vec<Arc<T>>, of: fn(&T) -> &Settings) {
            old.retain(|old| new.iter().all(|new| of(new) != of(old)));
            old.splice(0..0, new);
            old.truncate(Kept::MOST);
        }
        merge(newer.truths, &mut self.truths, |truth| &truth.of);
        merge(newer.causes, &mut self.causes, |causes| &causes.of);
    }
}
