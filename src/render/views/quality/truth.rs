//! The ground truth: hundreds of samples a pixel, each shaded and put through the display transform
//! before they are averaged. A pixel takes no more once its mean has settled.

use std::cell::Cell;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::kept::{Kept, Plane, Truth};
use super::motion::Motion;
use super::noise::{self, Means};
use super::owners::Sight;
use super::sampler::{OnFrame, Sampler, content, point};
use crate::gpu::{Blend, Clear, Format, Pass, Rect, Samples, State, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::filtered;
use crate::render::frame::Recorder;
use crate::render::stages::post;
use crate::settings::{Settings, ShadingRate};

/// Every pixel has this many samples before any is taken to have settled, and the frame before in
/// each motion has no more.
const FIRST_SAMPLES: u32 = 32;

/// The truth of the picture that `frame` is for. It records nothing.
pub fn of(frame: &Recorder, on_frame: OnFrame) -> Result<Arc<Truth>> {
    let of = content(frame.settings, &frame.stock.scene.scene);
    let truth = match Kept::of(frame.stock).truth(&of) {
        Some(known) => known,
        None => Arc::new(find(frame, of, on_frame).inspect(|_| frame.gpu.empty_pools())?),
    };
    Kept::keep_truth(frame.stock, &truth);
    Ok(truth)
}

fn find(frame: &Recorder, of: Settings, on_frame: OnFrame) -> Result<Truth> {
    let most = of.quality.samples.next_multiple_of(16);
    let (first, done) = (FIRST_SAMPLES.min(most / 2), Cell::new(0));
    let tick = || on_frame(done.replace(done.get() + 1), (most + 2 * first) as usize);

    let [width, height] = frame.plan.size;
    let values = vec![1; width as usize * height as usize];
    let mut wanted = Samples { size: frame.plan.size, samples: 1, values };
    let (covered, drawn) = first_look(frame, &of, &wanted)?;
    frame.gpu.empty_pools();
    let grid = Sampler::finest_grid(frame, &drawn, first / 2);
    let mut sums = Sums::new(frame, (drawn.clone(), Vec2::ZERO), grid, &wanted)?;
    let mut halfway = sums.up_to(first / 2, &tick)?.0;
    let (mut means, mut linear) = sums.up_to(first, &tick)?;
    let rough = luminances(&means);
    while sums.samples < most {
        if sums.samples >= FIRST_SAMPLES {
            if means.settle(&halfway, [sums.samples, most], grid, &mut wanted.values) {
                break;
            }
            sums.sampler.want(&wanted)?;
        }
        halfway = means;
        (means, linear) = sums.up_to(most.min(2 * sums.samples), &tick)?;
    }

    drop(sums);
    let scored = subject(&covered, &means);
    let before = |motion: Motion| -> Result<_> {
        let mut sums = Sums::new(frame, motion.before(&drawn, 1), grid, &scored)?;
        Ok(luminances(&sums.up_to(first, &tick)?.0))
    };
    let (slow, fast, now) = (before(Motion::Slow)?, before(Motion::Fast)?, luminances(&means));
    let noise = scored.with(rough.iter().zip(&now).map(|(rough, now)| (rough - now).powi(2)));
    let changes =
        (0..now.len()).map(|at| [now[at] - slow[at], now[at] - fast[at], noise.values[at]]);
    Ok(Truth {
        samples: most,
        is_multisampled: drawn.samples > 1,
        shown: means.shown.map(|mean| mean.truncate().into()),
        changes: scored.with(changes),
        linear,
        scored,
        of,
    })
}

/// The pixels whose centres the subject covers, and the settings of the truth's frames.
fn first_look(
    frame: &Recorder,
    of: &Settings,
    all: &Samples<u32>,
) -> Result<(Samples<bool>, Settings)> {
    let sampler = Sampler::new(frame, of.clone(), Vec2::ZERO, 1)?;
    sampler.want(all)?;
    let centre = &mut sampler.frame(Vec2::splat(0.5))?;
    let (sight, mut drawn) = (Sight::drawn(centre)?, of.clone());
    if sight.needs_samples() {
        drawn.samples = frame.plan.caps.counts().into_iter().find(|&count| count >= 4).unwrap_or(1);
        drawn.raster.shading = ShadingRate::PerSample;
    }
    Ok((sight.covered(centre)?, drawn))
}

/// The mean of single-sample frames, as they are shown, at these points of each scored pixel.
pub fn mean_at(
    frame: &Recorder,
    settings: Settings,
    points: &[[f32; 2]],
    truth: &Truth,
) -> Result<Plane> {
    let sums = Sums::new(frame, (settings, Vec2::ZERO), 1, &truth.scored)?;
    points.iter().try_for_each(|&point| sums.add(point.into()))?;
    let means = sums.means()?.0.shown;
    let pixels = means.values.iter().zip(&truth.scored.values).zip(&truth.shown.values);
    Ok(means.with(
        pixels.map(
            |((mean, &scored), &known)| if scored != 0 { mean.truncate().into() } else { known },
        ),
    ))
}

fn luminances(means: &Means) -> Vec<f32> {
    let of = |mean: &Vec4| noise::encoded(noise::luminance(mean.truncate()));
    means.shown.values.iter().map(of).collect()
}

/// The pixels that hold some of the subject, and those within two of them, which a filter reaches.
fn subject(covered: &Samples<bool>, means: &Means) -> Samples<u32> {
    // The centre sample can miss geometry thinner than a pixel. The backdrop is smooth, so any
    // pixel with detail counts as subject too.
    let detailed = means.detailed();
    let held = covered.values.iter().zip(&detailed.values).map(|(&a, &b)| u32::from(a || b));
    let grown = |pixels: &Samples<u32>| noise::around(pixels, |[a, b, c]| a | b | c);
    grown(&grown(&covered.with(held)))
}

/// As `quality/truth.frag` leaves them.
struct Sums<'a> {
    frame: &'a Recorder<'a>,
    sampler: Sampler<'a>,
    images: [Texture; 2],
    samples: u32,
    most: u32,
}

impl<'a> Sums<'a> {
    fn new(
        frame: &'a Recorder<'a>,
        (settings, shift): (Settings, Vec2),
        grid: u32,
        wanted: &Samples<u32>,
    ) -> Result<Self> {
        let images = [frame.per_pixel(Format::Rgba32F)?, frame.per_pixel(Format::Rgba32F)?];
        let most = settings.quality.samples.next_multiple_of(16);
        let sums = Self {
            most,
            frame,
            sampler: Sampler::new(frame, settings, shift, grid)?,
            images,
            samples: 0,
        };
        sums.sampler.want(wanted)?;
        let clear = Pass::fixed("clear the truth", sums.targets(), Work::Nothing);
        frame.gpu.run(&clear.clear(Clear::Colors([0.0; 4])))?;
        Ok(sums)
    }

    fn targets(&self) -> Targets {
        Targets::new(&self.images.each_ref().map(Some), None)
    }

    fn add(&self, point: Vec2) -> Result<()> {
        let mut one = self.sampler.frame(point)?;
        let colors = filtered::draw(&mut one)?.colors;
        let add = post::pass_over(&one, "add", "quality/truth.frag", &colors, self.targets())
            .define("GRID", self.sampler.grid)
            .state(State { blend: Some(Blend::ADD), ..State::default() });
        Ok(one.gpu.run(&self.sampler.only_wanted(add))?)
    }

    /// Draws on until the wanted pixels have this many samples.
    fn up_to(&mut self, samples: u32, tick: &dyn Fn() -> Result<()>) -> Result<(Means, Plane)> {
        let each = self.sampler.grid.pow(2);
        for number in self.samples / each..samples / each {
            (0..each).try_for_each(|_| tick())?;
            self.add(point(number, self.most / each))?;
        }
        self.samples = samples;
        self.means()
    }

    /// Each pixel's mean so far: after the display transform, and before it.
    fn means(&self) -> Result<(Means, Plane)> {
        let whole = Rect::whole(self.frame.plan.size);
        let read = |image: &Texture| self.frame.gpu.read::<[f32; 4]>(image.into(), whole);
        let (shown, drawn) = (read(&self.images[0])?, read(&self.images[1])?);
        let mean = |(&sum, drawn): (&[f32; 4], &[f32; 4])| Vec4::from(sum) / drawn[3].max(1.0);
        let shown = shown.with(shown.values.iter().zip(&drawn.values).map(mean));
        let linear = drawn.map(|[r, g, b, count]| (Vec3::new(r, g, b) / count.max(1.0)).into());
        Ok((Means { shown }, linear))
    }
}
