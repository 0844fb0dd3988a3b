//! The job: the truth, each method's row, the causes, the recipes, and the shades against distance.

use std::time::Duration;

use super::methods::{self, Family, Method};
use super::recipes::Goal;
use super::report::{Assessment, Cost, Curve, Recipe, Score};
use super::{findings, recipes, summary};
use crate::files::png::Bitmap;
use crate::gpu::{Gpu, Pass, Thrift};
use crate::job::Reporter;
use crate::render::{
    self, Detail, Flicker, Frame, Judged, Kept, Motion, RenderError, Renderer, Result, Scorer,
    Truth,
};
use crate::settings::{DEFAULT_SIZE, PostFilter, Quality, Settings, Shading, ShadingRate, View};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// No times, and so the same report on every run.
    Scores,
    Everything,
    /// Everything, after a few rough rows from few samples.
    EstimateFirst,
}

/// The report so far, and what the view needs to draw its pictures at once.
pub struct Partial {
    pub report: Assessment,
    pub kept: Kept,
}

/// A picture exactly as it was scored.
pub struct Plate {
    pub name: String,
    pub bitmap: Bitmap,
    /// What draws it again.
    pub settings: Settings,
}

/// Scores every method, taking `settings` as the quality view's whichever view they name.
/// `on_plate` gets each row's picture.
pub fn measure(
    renderer: &Renderer,
    settings: &Settings,
    scope: Scope,
    reporter: &Reporter<Partial>,
    on_plate: &mut dyn FnMut(Plate),
) -> Result<Assessment> {
    let given = Settings { view: View::Quality, ..settings.clone() };
    let judge = renderer.judge();
    let part = |from, to, what| part(reporter, [from, to], what);
    if scope == Scope::EstimateFirst && !judge.has_truth(&given) {
        estimate(renderer, &given, reporter)?;
    }
    // Each of these has large images of its own, so none is kept while the next runs.
    let shed = || renderer.gpu().shed();
    shed();
    reporter.step(5, 100, "faults")?;
    let found = unless_refused(findings::find(&given, renderer))?;
    shed();
    let truth = judge.truth(&given, &part(10, 40, "the truth"))?;
    shed();
    let blame = judge.blame(&given, &truth, &part(40, 45, "the causes"))?;
    shed();

    let mut job = Job::new(renderer, &truth, scope, reporter)?;
    if Thrift::is_roomy() {
        job.scorer =
            job.scorer.reusing((u64::from(given.memory_budget_mib) << 20) / 16, given.samples);
    }
    (job.report.notes, job.report.blame) = (findings::limits(&given, renderer, &truth), blame);
    match found {
        Ok(findings) => job.report.findings = findings,
        Err(why) => job.report.notes.push(format!("No faults were looked for: {why}.")),
    }
    let methods = [
        methods::ladder(&given, renderer, &job.report.findings),
        methods::remedied(&given, renderer),
    ]
    .concat();
    let rows = methods.len();
    for (done, method) in methods.into_iter().enumerate() {
        reporter.step(45 * rows + 35 * done, 100 * rows, &method.name)?;
        renderer.gpu().keep_few_programs();
        job.add(method, on_plate)?;
    }
    let (progress, mut tried) = (part(80, 95, "recipes"), 0);
    let recipes = recipes::find(&given, renderer, &mut |settings, goal| {
        // How many there will be is not known.
        tried += 1;
        progress(tried, tried + 8)?;
        renderer.gpu().keep_few_programs();
        job.figures(settings, goal)
    })?;
    for (goal, method) in recipes {
        if let Some(score) = job.add(method.clone(), on_plate)? {
            let method = Method { name: score.method.name.clone(), ..method };
            job.report.recipes.push(Recipe { goal, score: Score { method, ..score } });
        }
    }
    reporter.step(95, 100, "costs")?;
    job.time_again()?;
    if scope != Scope::Scores && renderer.scene().capture.is_none() {
        job.report.shades_by_distance = curves(renderer, &given)?;
    }
    job.report.summary = summary::sentences(&job.report);
    drop(job.scorer);
    shed();
    Ok(job.report)
}

/// Reports progress within a part of the work, which runs between these percentages.
fn part(
    reporter: &Reporter<Partial>,
    [from, to]: [usize; 2],
    what: &'static str,
) -> impl Fn(usize, usize) -> Result<()> {
    move |done, of| Ok(reporter.step(from * of + done * (to - from), 100 * of, what)?)
}

/// Publishes two rough rows, and rough causes.
fn estimate(renderer: &Renderer, given: &Settings, reporter: &Reporter<Partial>) -> Result<()> {
    let (judge, mut rough) = (renderer.judge(), given.clone());
    rough.quality.samples = Quality::FEWEST_SAMPLES;
    let truth = judge.truth(&rough, &part(reporter, [0, 3], "a first estimate"))?;
    let mut job = Job::new(renderer, &truth, Scope::Scores, reporter)?;
    let is_first = |method: &Method| method.family == Family::Current || method.name == "none";
    // The quicker row first.
    for method in methods::ladder(&rough, renderer, &[]).into_iter().filter(is_first).rev() {
        job.add(method, &mut drop)?;
    }
    let Job { mut report, scorer, .. } = job;
    drop(scorer);
    renderer.gpu().shed();
    report.blame = judge.blame(&rough, &truth, &part(reporter, [3, 5], "a first estimate"))?;
    reporter.partial(Partial { report, kept: judge.kept() });
    Ok(())
}

struct Job<'a, 'r> {
    renderer: &'a Renderer,
    scorer: Scorer<'a>,
    scope: Scope,
    reporter: &'a Reporter<'r, Partial>,
    report: Assessment,
    /// Every method that was measured, with those that got no row.
    known: Vec<Score>,
    /// The slow flicker of the recipes' trials, some of which become rows.
    tried: Vec<(Settings, Flicker)>,
    /// The rows that are to be timed again, by their places, with their passes.
    to_time: Vec<(usize, Vec<Pass>)>,
}

/// The settings that decide a method's cost. Methods that differ here get separate rows, even with
/// equal pictures.
fn work(settings: &Settings) -> impl PartialEq + use<> {
    (
        settings.samples,
        settings.quality.technique,
        settings.raster.shading,
        settings.coverage.shading,
    )
}

/// Turns a refusal into an inner error with its reason. One can come mid-frame, when lists outgrow
/// the budget.
fn unless_refused<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Err(RenderError::Refused(why)) => Ok(Err(why)),
        other => other.map(Ok),
    }
}

impl<'a, 'r> Job<'a, 'r> {
    fn new(
        renderer: &'a Renderer,
        truth: &Truth,
        scope: Scope,
        reporter: &'a Reporter<'r, Partial>,
    ) -> Result<Self> {
        let (caps, size) = (renderer.gpu().caps(), truth.of.size.unwrap_or(DEFAULT_SIZE));
        let by_counts = caps.driver.software || scope == Scope::Scores;
        let cost = if by_counts { Cost::Counts } else { Cost::Time };
        let mut report = Assessment::new(caps.driver.clone(), size, cost);
        (report.truth_samples, report.scored_pixels) = (truth.samples, truth.scored_pixels());
        let scorer = renderer.judge().scorer(truth)?;
        Ok(Self {
            renderer,
            scorer,
            scope,
            reporter,
            report,
            known: vec![],
            tried: vec![],
            to_time: vec![],
        })
    }

    fn publish(&self) {
        let (report, kept) = (self.report.clone(), self.renderer.judge().kept());
        self.reporter.partial(Partial { report, kept });
    }

    fn known(&self, settings: &Settings) -> Option<&Score> {
        self.known.iter().find(|score| score.method.settings == *settings)
    }

    /// FLIP and slow flicker for the recipe search: see [`recipes::Measure`].
    fn figures(&mut self, settings: &Settings, goal: Goal) -> Result<Option<[f64; 2]>> {
        if let Some(known) = self.known(settings) {
            return Ok(Some([known.flip, known.flicker]));
        }
        let measured = self.scorer.still(settings).and_then(|still| {
            let flicker = match goal {
                Goal::Error => f64::INFINITY,
                Goal::Flicker => {
                    let slow = self.scorer.flicker(settings, &still, Motion::Slow)?;
                    self.tried.push((settings.clone(), slow));
                    slow.rms
                }
            };
            Ok([still.flip, flicker])
        });
        Ok(unless_refused(measured)?.ok())
    }

    /// Gives the row that stands for this method, which may be an earlier one. A method that is
    /// refused has none.
    fn add(&mut self, method: Method, on_plate: &mut dyn FnMut(Plate)) -> Result<Option<Score>> {
        let (name, is_current) = (method.name.clone(), method.family == Family::Current);
        match unless_refused(self.row(method, on_plate))? {
            Ok(score) => return Ok(Some(score)),
            Err(why) if is_current => return Err(RenderError::Refused(why)),
            Err(why) => self.report.notes.push(format!("{name} is left out: {why}.")),
        }
        Ok(None)
    }

    fn row(&mut self, method: Method, on_plate: &mut dyn FnMut(Plate)) -> Result<Score> {
        // Only a remedy's row may be dropped as a duplicate. Scripts rely on the other names being there.
        let (settings, is_optional) = (&method.settings.clone(), method.family == Family::Remedy);
        let mut rows = self.report.results.iter();
        let same = rows.find(|row| row.method.settings == *settings).cloned();
        if let Some(same) = same.as_ref().filter(|_| is_optional) {
            return Ok(same.clone());
        }
        let still = self.scorer.still(settings)?;
        let mut rows = self.report.results.iter();
        // Tags that leave the picture as it was have tagged nothing.
        let mut untagged = settings.clone();
        if untagged.raster.shading == ShadingRate::Tagged {
            untagged.raster.shading = ShadingRate::PerPixel;
        }
        let alike =
            rows.find(|row| work(&row.method.settings) == work(&untagged) && row.is_like(&still));
        let score = match (same, alike.filter(|_| is_optional).cloned()) {
            (Some(same), _) => Score { method, same_as: Some(same.method.name.clone()), ..same },
            (_, Some(alike)) => {
                self.known.push(Score { method, ..alike.clone() });
                return Ok(alike);
            }
            _ => self.score(method, &still)?,
        };
        let (name, frame) = (&score.method.name, still.frame);
        for note in &frame.notes {
            if !self.report.notes.iter().any(|known| known.ends_with(note)) {
                self.report.notes.push(format!("{name}: {note}"));
            }
        }
        let bitmap = Bitmap { size: frame.plan.size, rgba: frame.pixels()? };
        on_plate(Plate { name: name.clone(), bitmap, settings: frame.settings });
        self.known.push(score.clone());
        self.report.add(score.clone());
        let held: u64 = self.to_time.iter().map(|(row, _)| self.report.results[*row].bytes).sum();
        if held >> 20 > u64::from(settings.memory_budget_mib / 8) {
            self.time_again()?;
        }
        self.publish();
        Ok(score)
    }

    fn score(&mut self, method: Method, still: &Judged) -> Result<Score> {
        let flicker = |motion| self.scorer.flicker(&method.settings, still, motion);
        let tried = self.tried.iter().find(|(settings, _)| *settings == method.settings);
        let slow = tried.map_or_else(|| flicker(Motion::Slow), |&(_, slow)| Ok(slow))?;
        let fast = flicker(Motion::Fast)?;
        let ms = match (self.scope, self.report.cost) {
            (Scope::Scores, _) => 0.0,
            // Rows are ranked by counts here, so the flicker frames' times will do.
            (_, Cost::Counts) => 1e3 * slow.frame_time.min(fast.frame_time).as_secs_f64(),
            (_, Cost::Time) => self.time(&still.frame)?,
        };
        Ok(Score {
            flip: still.flip,
            psnr: still.psnr,
            flicker: slow.rms,
            flicker_fast: fast.rms,
            shades: self.shades(&method.settings, &still.frame)?,
            bytes: still.frame.bytes(),
            ms,
            unbeaten: false,
            same_as: None,
            method,
        })
    }

    fn shades(&self, settings: &Settings, still: &Frame) -> Result<u64> {
        // With nothing cut out, no remedy changes which of a forward frame's fragments are shaded.
        let scene = self.renderer.scene();
        let is_settled = still.settings.view == View::Shaded
            && scene.capture.is_none()
            && scene.materials.iter().all(|material| render::cutoff(material).is_none());
        let same =
            self.report.results.iter().find(|row| work(&row.method.settings) == work(settings));
        if let Some(same) = same.filter(|_| is_settled) {
            return Ok(same.shades);
        }
        if let Some(counted) = self.renderer.judge().forward_shades(settings, still)? {
            return Ok(counted);
        }
        let mut plain = self.renderer.judge().picture(settings);
        plain.post.filter = PostFilter::Off;
        let counted = self.renderer.render(&plain, Detail::Counted)?.stats()?.shades;
        if counted > 0 {
            return Ok(counted);
        }
        // A user's shader keeps no count, so its hidden fragments are left out.
        let [fragments, pixels] = self.renderer.judge().fragments(settings)?.map(u64::from);
        let is_per_sample = settings.coverage.shading == Shading::PerSample
            || settings.raster.shading == ShadingRate::PerSample;
        Ok(if is_per_sample { pixels * u64::from(settings.samples) } else { fragments })
    }

    /// Times the next row's frame. It keeps the passes for more rounds.
    fn time(&mut self, frame: &Frame) -> Result<f64> {
        let passes: Vec<_> = frame.own_steps().map(|step| step.pass.clone()).collect();
        let ms = time(&frame.gpu, &passes)?;
        self.to_time.push((self.report.results.len(), passes));
        Ok(ms)
    }

    /// Times the waiting rows twice more, in turn, so that a busy moment cannot spoil every time of one row.
    fn time_again(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.to_time);
        for (row, passes) in rows.iter().chain(&rows) {
            self.report.retime(*row, time(self.renderer.gpu(), passes)?);
        }
        Ok(())
    }
}

/// One round, in milliseconds.
fn time(gpu: &Gpu, passes: &[Pass]) -> Result<f64> {
    /// Quicker work is repeated for about this long, so that the wait for the GPU is a small part.
    const LEAST: Duration = Duration::from_millis(10);
    let once = gpu.time(passes, 1)?;
    let repeats = LEAST.div_duration_f64(once).min(200.0) as u32;
    Ok(1e3 * if repeats > 1 { gpu.time(passes, repeats)? } else { once }.as_secs_f64())
}

fn curves(renderer: &Renderer, given: &Settings) -> Result<Vec<Curve>> {
    let caps = renderer.gpu().caps();
    let at = |samples| Settings { samples, ..given.clone() };
    let counts = caps.counts().into_iter().filter(|&n| n > 1 && render::plan(&at(n), caps).is_ok());
    let curve = |samples| {
        let mut curve = Curve { samples, distances: vec![], shades_per_pixel: vec![] };
        for distance in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0] {
            let mut moved = at(samples);
            moved.camera.distance *= distance;
            if moved.validate().is_ok()
                && let [fragments, pixels @ 1..=u32::MAX] = renderer.judge().fragments(&moved)?
            {
                curve.distances.push(distance.into());
                curve.shades_per_pixel.push(f64::from(fragments) / f64::from(pixels));
            }
        }
        Ok(curve)
    };
    counts.map(curve).collect()
}
