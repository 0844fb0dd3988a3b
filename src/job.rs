//! Long work, the same for the command line and the window.
//!
//! A job is a plain function: it takes a renderer, settings and a [`Reporter`], and returns plain
//! data. The command line calls it. The window hands it to [`Jobs`], which gives it a thread and
//! a context of its own. A job need not look for a cancel: from then on each pass that it runs,
//! and each step that it reports, fails with [`GpuError::Cancelled`].

use std::cell::RefCell;
use std::error::Error;
use std::fmt::Display;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::gpu::{Gpu, GpuError, SameGpu, trim_heaps};
use crate::render::{LoadedScene, Renderer};

/// How far a job is.
#[derive(Clone, Debug, PartialEq)]
pub struct Headway {
    pub doing: String,
    /// From 0 to 1, once it has begun.
    pub fraction: Option<f32>,
}

/// Where a job says how far it is, and hands over results of type `P` before it is done.
pub struct Reporter<'a, P = ()> {
    on_headway: Box<dyn Fn(Headway) + 'a>,
    on_partial: Box<dyn Fn(P) + 'a>,
    cancelled: Arc<AtomicBool>,
}

impl<'a, P: 'a> Reporter<'a, P> {
    /// For a job that is called directly. Its partial results are dropped.
    pub fn new(on_headway: impl Fn(Headway) + 'a) -> Self {
        let cancelled = Arc::default();
        Self { on_headway: Box::new(on_headway), on_partial: Box::new(drop), cancelled }
    }

    pub fn with_partials(self, on_partial: impl Fn(P) + 'a) -> Self {
        Self { on_partial: Box::new(on_partial), ..self }
    }

    pub fn silent() -> Self {
        Self::new(drop)
    }

    /// Says that `done` of `total` steps are behind it, and what comes next.
    pub fn step(&self, done: usize, total: usize, doing: impl Display) -> Result<(), GpuError> {
        self.doing(done as f32 / total.max(1) as f32, doing);
        if self.cancelled.load(Ordering::Relaxed) { Err(GpuError::Cancelled) } else { Ok(()) }
    }

    /// As [`Self::step`], for a caller that cannot fail.
    pub fn doing(&self, fraction: f32, doing: impl Display) {
        (self.on_headway)(Headway { doing: doing.to_string(), fraction: Some(fraction) });
    }

    pub fn partial(&self, result: P) {
        (self.on_partial)(result);
    }
}

/// Runs jobs away from the caller's thread, one at a time, so that none is timed against another.
/// Dropping it cancels them, and waits for the pass that is under way.
pub struct Jobs {
    gpu: SameGpu,
    turn: Arc<Mutex<()>>,
    threads: RefCell<Vec<(JoinHandle<()>, Arc<AtomicBool>)>>,
}

enum News<T, P> {
    Headway(Headway),
    Partial(P),
    Done(Result<T, String>),
}

impl Jobs {
    pub fn new(gpu: SameGpu) -> Self {
        Self { gpu, turn: Arc::default(), threads: RefCell::default() }
    }

    /// `job` gets a renderer of `scene`. `wake` is called on the job's thread, with each piece of news.
    pub fn start<T: Send + 'static, P: Send + 'static, E: Display>(
        &self,
        scene: LoadedScene,
        wake: impl Fn() + Send + 'static,
        job: impl FnOnce(&Rc<Renderer>, &Reporter<P>) -> Result<T, E> + Send + 'static,
    ) -> Running<T, P> {
        let (gpu, turn, (sender, news)) = (self.gpu.clone(), self.turn.clone(), channel());
        let cancelled = Arc::<AtomicBool>::default();
        let flag = cancelled.clone();
        let work = move || {
            let tell = |news| sender.send(news).map_or((), |()| wake());
            let reporter = Reporter {
                on_headway: Box::new(|headway| tell(News::Headway(headway))),
                on_partial: Box::new(|result| tell(News::Partial(result))),
                cancelled: flag.clone(),
            };
            let _alone = turn.lock().unwrap_or_else(PoisonError::into_inner);
            let renderer = || -> Result<_, Box<dyn Error>> {
                reporter.step(0, 1, "starting")?;
                let own_turn = Rc::new(gpu.take_turn());
                let shared = own_turn.clone();
                let gpu = gpu.open()?.before_each_pass(move |gpu: &Gpu| {
                    shared.share(|| gpu.finish());
                    if flag.load(Ordering::Relaxed) { Err(GpuError::Cancelled) } else { Ok(()) }
                });
                // A tuple drops in order, so the context is gone before the turn is given up.
                Ok((Rc::new(Renderer::of(Rc::new(gpu), &scene)?), own_turn))
            };
            let outcome = (renderer().map_err(|error| error.to_string()))
                .and_then(|held| job(&held.0, &reporter).map_err(|error| error.to_string()));
            trim_heaps();
            tell(News::Done(outcome));
        };
        // Without a thread, `Running::poll` finds that the work has stopped.
        let thread = std::thread::Builder::new().name("job".into()).spawn(work);
        let mut threads = self.threads.borrow_mut();
        threads.retain(|(thread, _)| !thread.is_finished());
        threads.extend(thread.map(|thread| (thread, cancelled.clone())));
        let headway = Headway { doing: "waiting for other work to end".into(), fraction: None };
        Running { headway, partial: vec![], began: Instant::now(), news, cancelled }
    }

    /// Whether any job, even a cancelled one, is still at work.
    pub fn busy(&self) -> bool {
        self.threads.borrow().iter().any(|(thread, _)| !thread.is_finished())
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        let threads = self.threads.take();
        threads.iter().for_each(|(_, cancelled)| cancelled.store(true, Ordering::Relaxed));
        threads.into_iter().for_each(|(thread, _)| drop(thread.join()));
    }
}

/// A job that has been started. Dropping this cancels it.
pub struct Running<T, P = ()> {
    pub headway: Headway,
    /// What it has handed over so far.
    pub partial: Vec<P>,
    began: Instant,
    news: Receiver<News<T, P>>,
    cancelled: Arc<AtomicBool>,
}

impl<T, P> Running<T, P> {
    /// Takes in the news, and gives the outcome if there is one by now. It gives that once.
    pub fn poll(&mut self) -> Option<Result<T, String>> {
        loop {
            match self.news.try_recv() {
                Ok(News::Headway(headway)) => self.headway = headway,
                Ok(News::Partial(result)) => self.partial.push(result),
                Ok(News::Done(outcome)) => return Some(outcome),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    return Some(Err("the work stopped on an error in samplescope".into()));
                }
            }
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

impl<T, P> Drop for Running<T, P> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::{Detail, RenderError};
    use crate::settings::Settings;

    fn setup() -> (Jobs, Settings) {
        let jobs = Jobs::new(SameGpu::new(&crate::gpu::for_test(), None));
        let settings = Settings { size: Some([32, 24]), ..Settings::default() };
        (jobs, settings)
    }

    fn scene() -> LoadedScene {
        crate::scene::builtin::build("triangles").unwrap().into()
    }

    fn outcome<T, P>(running: &mut Running<T, P>) -> Result<T, String> {
        loop {
            match running.poll() {
                Some(outcome) => return outcome,
                None => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    #[test]
    fn a_job_gives_the_same_on_its_own_thread_as_when_it_is_called() {
        let (jobs, settings) = setup();
        let job = move |renderer: &Rc<Renderer>, reporter: &Reporter<u8>| {
            reporter.partial(7);
            reporter.step(1, 4, "drawing")?;
            renderer.render(&settings, Detail::Bare)?.pixels()
        };
        let renderer = Rc::new(Renderer::of(crate::gpu::for_test(), &scene()).unwrap());
        let called = job(&renderer, &Reporter::silent()).unwrap();
        let mut running = jobs.start(scene(), || {}, job);
        assert_eq!(outcome(&mut running), Ok(called));
        assert_eq!(running.partial, [7]);
        assert_eq!(running.headway, Headway { doing: "drawing".into(), fraction: Some(0.25) });
    }

    #[test]
    fn a_cancel_ends_a_job_that_never_looks_for_one_and_the_next_has_its_turn() {
        let (jobs, settings) = setup();
        let (began, under_way) = channel();
        let endless = move |renderer: &Rc<Renderer>, _: &Reporter| -> Result<(), RenderError> {
            loop {
                renderer.render(&settings, Detail::Bare)?;
                began.send(()).unwrap();
            }
        };
        let first = jobs.start(scene(), || {}, endless);
        under_way.recv().unwrap();
        let mut second =
            jobs.start(scene(), || {}, |_, _: &Reporter| Err::<(), _>("its own error"));
        assert!(jobs.busy() && second.poll().is_none());
        drop(first);
        assert_eq!(outcome(&mut second), Err("its own error".into()));
    }
}
