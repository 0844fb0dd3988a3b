//! Timing several things against each other.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::Row;
use crate::gpu::{Gpu, Pass};
use crate::render::{Detail, Frame, Renderer, Result, Stage};
use crate::settings::Settings;

/// How long to measure, and whom to tell meanwhile.
pub struct Effort<'a> {
    pub rounds: u32,
    /// Something that has been timed for this long, and at least three times, sits out the rest.
    pub patience: Duration,
    /// Contenders race together until they hold this much memory; the rest race after them.
    pub most_bytes: u64,
    /// Called often, with what is being measured.
    pub progress: &'a dyn Fn(&str),
    /// Called with the share of a race that is behind it.
    pub advance: &'a dyn Fn(f32),
}

impl Effort<'static> {
    /// For a panel, where someone is waiting.
    pub const QUICK: Self = Self {
        rounds: 3,
        patience: Duration::ZERO,
        most_bytes: 64 << 20,
        progress: &|_| {},
        advance: &|_| {},
    };
}

/// A row whose times are still to be filled in, and the work to time for it.
pub struct Contender<'a> {
    pub row: Row,
    pub work: Box<dyn Fn() -> Result<()> + 'a>,
    /// The memory that it holds on to.
    pub bytes: u64,
}

impl<'a> Contender<'a> {
    pub fn of_passes(gpu: &'a Gpu, row: Row, passes: Vec<Pass>, bytes: u64) -> Self {
        let work = move || Ok(passes.iter().try_for_each(|pass| gpu.run(pass))?);
        Self { row, work: Box::new(work), bytes }
    }

    /// Some stages of a bare frame.
    pub fn of_stages(gpu: &'a Gpu, mut row: Row, frame: &Frame, stages: &[Stage]) -> Self {
        row.emulated.clone_from(&frame.emulated);
        Self::of_passes(gpu, row, frame.passes(stages), frame.bytes())
    }

    /// A whole bare frame, with the work of recording it.
    pub fn of_rendering(renderer: &'a Renderer, row: Row, settings: Settings) -> Self {
        let work = move || renderer.render(&settings, Detail::Bare).map(drop);
        Self { row, work: Box::new(work), bytes: 0 }
    }

    fn time(&self, gpu: &Gpu, repeats: u32) -> Result<Duration> {
        gpu.finish();
        let start = Instant::now();
        (0..repeats).try_for_each(|_| (self.work)())?;
        gpu.finish();
        Ok(start.elapsed())
    }
}

/// Times the contenders in turn, round after round, so that a busy moment slows them all alike.
pub fn race<'a>(
    gpu: &Gpu,
    effort: &Effort,
    contenders: impl IntoIterator<Item = Result<Contender<'a>>>,
) -> Result<Vec<Row>> {
    let (mut rows, mut heat) = (vec![], vec![]);
    let contenders = contenders.into_iter();
    // Each contender is drawn, warmed up, and timed in each round.
    let (steps, done) =
        (contenders.size_hint().0 as f32 * (2 + effort.rounds) as f32, Cell::new(0.0));
    let progress = |name: &str| {
        (effort.advance)((done.replace(done.get() + 1.0) / steps.max(1.0)).min(1.0));
        (effort.progress)(name);
    };
    let effort = &Effort { progress: &progress, ..*effort };
    for contender in contenders {
        let contender = contender?;
        (effort.progress)(&contender.row.name);
        heat.push(contender);
        if heat.iter().map(|contender| contender.bytes).sum::<u64>() > effort.most_bytes {
            rows.extend(run_heat(gpu, effort, std::mem::take(&mut heat))?);
            gpu.keep_few_programs();
        }
    }
    rows.extend(run_heat(gpu, effort, heat)?);
    Ok(rows)
}

fn run_heat(gpu: &Gpu, effort: &Effort, heat: Vec<Contender>) -> Result<Vec<Row>> {
    /// Quicker work is repeated for about this long, so that the wait for the GPU is a small part.
    const LEAST: Duration = Duration::from_millis(10);
    let warm_up = |contender: &Contender| {
        (effort.progress)(&contender.row.name);
        let once = match contender.time(gpu, 1)? {
            long if long > Duration::from_secs(1) => long,
            _ => contender.time(gpu, 1)?,
        };
        Ok(LEAST.div_duration_f64(once).clamp(1.0, 200.0) as u32)
    };
    let repeats = heat.iter().map(warm_up).collect::<Result<Vec<_>>>()?;
    let mut times = vec![Vec::<Duration>::new(); heat.len()];
    for round in 0..effort.rounds {
        for ((contender, &repeats), times) in heat.iter().zip(&repeats).zip(&mut times) {
            if round < 3 || times.iter().sum::<Duration>() * repeats < effort.patience {
                (effort.progress)(&contender.row.name);
                times.push(contender.time(gpu, repeats)? / repeats);
            }
        }
    }
    gpu.check()?;
    let summarise = |(contender, times): (Contender, Vec<Duration>)| {
        let [low, ms, high] =
            quartiles(times.iter().map(|time| 1e3 * time.as_secs_f64()).collect());
        Row { ms, ms_quartiles: [low, high], rounds: times.len(), ..contender.row }
    };
    Ok(heat.into_iter().zip(times).map(summarise).collect())
}

pub(super) fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|share| {
        let at = share * (values.len() - 1) as f64;
        let (below, above) = (values[at.floor() as usize], values[at.ceil() as usize]);
        below + (above - below) * at.fract()
    })
}
