//! Forward frames that differ only in their resolve or their post filter have the same samples, so
//! a measurement of many such frames draws those once.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use glam::Vec2;

use crate::gpu::Texture;
use crate::render::error::Result;
use crate::render::frame::{Recorder, Step, Stock, Surfaces};
use crate::render::scene::is_trilinear;
use crate::settings::{Minification, PostFilter, Settings, ShadingRate};

struct Entry {
    of: (Settings, Vec2),
    steps: Vec<Step>,
    drawn: (Surfaces, Texture),
    time: Duration,
}

impl Entry {
    fn bytes(&self) -> u64 {
        self.drawn.0.targets().textures().map(|texture| texture.desc().bytes()).sum()
    }
}

/// For as long as it lives, its stock's frames are reused.
pub struct Reuse {
    /// The last used first.
    entries: RefCell<Vec<Entry>>,
    most_bytes: u64,
    /// Frames of more samples are not kept.
    most_samples: u32,
    saved: Cell<Duration>,
}

impl Reuse {
    pub fn start(stock: &Stock, most_bytes: u64, most_samples: u32) -> Rc<Self> {
        let (entries, saved) = Default::default();
        let reuse = Rc::new(Self { entries, most_bytes, most_samples, saved });
        stock.lasting.put(Rc::downgrade(&reuse));
        reuse
    }

    fn of(stock: &Stock) -> Option<Rc<Self>> {
        stock.lasting.get::<Weak<Self>>()?.upgrade()
    }

    /// What the frames that have been reused so far took to draw.
    pub fn time_saved(stock: &Stock) -> Duration {
        Self::of(stock).map_or(Duration::ZERO, |reuse| reuse.saved.get())
    }

    /// The others keep more than their colours, or have no like among the methods.
    fn is_for(&self, frame: &Recorder) -> bool {
        !frame.keeps_owners
            && frame.settled.is_none()
            && frame.plan.samples <= self.most_samples
            && frame.settings.raster.shading == ShadingRate::PerPixel
            && frame.settings.post.filter != PostFilter::Taa
    }
}

/// Runs `draw` in an empty, bare recording, or records the steps of an earlier run. It must keep no masks.
pub fn or_draw(
    frame: &mut Recorder,
    draw: impl FnOnce(&mut Recorder) -> Result<(Surfaces, Texture)>,
) -> Result<(Surfaces, Texture)> {
    let Some(reuse) = Reuse::of(frame.stock).filter(|reuse| reuse.is_for(frame)) else {
        return draw(frame);
    };
    let (resolve, post) = Default::default();
    let mut of = (Settings { resolve, post, ..frame.settings.clone() }, frame.shift);
    if is_trilinear(&frame.scene.scene, &of.0.materials) {
        of.0.materials.minification = Minification::Trilinear;
    }
    let mut entries = reuse.entries.borrow_mut();
    let entry = match entries.iter().position(|entry| entry.of == of) {
        Some(known) => {
            let entry = entries.remove(known);
            frame.record(&entry.steps);
            reuse.saved.update(|saved| saved + entry.time);
            entry
        }
        None => {
            frame.gpu.finish();
            let began = Instant::now();
            let drawn = draw(frame)?;
            frame.gpu.finish();
            Entry { of, steps: frame.steps().to_vec(), drawn, time: began.elapsed() }
        }
    };
    let (drawn, mut bytes) = (entry.drawn.clone(), 0);
    entries.insert(0, entry);
    entries.retain(|entry| {
        bytes += entry.bytes();
        bytes <= reuse.most_bytes
    });
    Ok(drawn)
}
