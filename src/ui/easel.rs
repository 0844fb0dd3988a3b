//! Where the window's frames are drawn and kept: on a thread with a context of its own, so that the
//! panels answer however long a frame takes. The window asks, and gets plain data back.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::figure::{Frames, Side};
use crate::gpu::{GpuError, SameGpu, trim_heaps};
use crate::render::{Frame, LoadedScene, RenderError, Renderer, Result};

/// How long the window waits for an answer before it goes on without. Most come sooner, and so are
/// on screen in the pass that asked.
const PATIENCE: Duration = Duration::from_millis(50);

/// The easel's own state. A question is a closure that is run on it, on the easel's thread.
pub struct Drawer {
    pub renderer: Rc<Renderer>,
    /// The frames of the last picture that was asked for, unless that failed.
    pub frames: Option<Frames>,
}

impl Drawer {
    pub fn frame(&self, side: Side) -> Result<&Frame> {
        let frames = self.frames.as_ref();
        frames
            .map(|it| it.frame(side))
            .ok_or(RenderError::Refused("there is no picture yet".into()))
    }

    /// On an error, the old scene stays.
    pub fn use_scene(&mut self, scene: &LoadedScene) -> Result<()> {
        if !self.renderer.has(scene) {
            self.renderer = Rc::new(Renderer::of(self.renderer.gpu().clone(), scene)?);
            trim_heaps();
        }
        Ok(())
    }
}

type Question = Box<dyn FnOnce(&mut Drawer) + Send>;

/// Questions are answered in the order in which they were put.
pub enum Easel {
    /// Draws on the caller's thread: for a screenshot of the window, or where there is no second context.
    Here(Box<RefCell<Drawer>>),
    Apart(Apart),
}

pub struct Apart {
    questions: Option<Sender<Question>>,
    thread: Option<JoinHandle<()>>,
    news: Arc<News>,
}

#[derive(Default)]
struct News {
    unanswered: AtomicUsize,
    was_reset: AtomicBool,
}

impl Easel {
    pub fn here(renderer: Rc<Renderer>) -> Self {
        Self::Here(Box::new(RefCell::new(Drawer { renderer, frames: None })))
    }

    pub fn apart(gpu: SameGpu, scene: LoadedScene) -> Result<Self> {
        gpu.check_apart_from_window()?;
        let ((questions, asked), (opened, outcome)) = (channel::<Question>(), channel());
        let news = Arc::<News>::default();
        let work = move || {
            let turn = gpu.take_turn();
            let renderer = gpu.open().map_err(RenderError::from);
            let mut drawer = match renderer.and_then(|own| Renderer::of(Rc::new(own), &scene)) {
                Ok(renderer) => Drawer { renderer: Rc::new(renderer), frames: None },
                Err(error) => return drop(opened.send(Err(error))),
            };
            drop((turn, scene, opened.send(Ok(()))));
            for question in asked {
                let _turn = gpu.take_turn();
                question(&mut drawer);
            }
            let _turn = gpu.take_turn();
            drop(drawer);
        };
        let failed = |why: &dyn std::fmt::Display| GpuError::NoContext(why.to_string());
        let thread = std::thread::Builder::new().name("easel".into()).stack_size(8 << 20);
        let thread = thread.spawn(work).map_err(|why| failed(&why))?;
        outcome.recv().map_err(|why| failed(&why))??;
        Ok(Self::Apart(Apart { questions: Some(questions), thread: Some(thread), news }))
    }

    /// The window wakes when the answer comes.
    pub fn ask<T: Send + 'static>(
        &self,
        ctx: &egui::Context,
        question: impl FnOnce(&mut Drawer) -> T + Send + 'static,
    ) -> Answer<T> {
        let ((sender, receiver), ctx) = (channel(), ctx.clone());
        let is_awaited = Arc::new(AtomicBool::new(true));
        let mut patience = PATIENCE;
        match self {
            Self::Here(drawer) => drop(sender.send(question(&mut drawer.borrow_mut()))),
            Self::Apart(Apart { questions, news, .. }) => {
                if news.unanswered.fetch_add(1, SeqCst) > 0 {
                    patience = Duration::ZERO;
                }
                let (is_awaited, news) = (is_awaited.clone(), news.clone());
                let question = move |drawer: &mut Drawer| {
                    let (answer, gpu) = (question(drawer), drawer.renderer.gpu());
                    gpu.finish();
                    news.was_reset.store(gpu.was_reset(), SeqCst);
                    news.unanswered.fetch_sub(1, SeqCst);
                    if sender.send(answer).is_ok() && !is_awaited.load(SeqCst) {
                        ctx.request_repaint();
                    }
                };
                let questions = questions.as_ref().expect("it goes only with the easel");
                questions.send(Box::new(question)).expect(STOPPED);
            }
        }
        Answer { receiver, patience: Cell::new(patience), is_awaited }
    }

    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Apart(apart) if apart.news.unanswered.load(SeqCst) > 0)
    }

    pub fn was_reset(&self) -> bool {
        match self {
            Self::Here(drawer) => drawer.borrow().renderer.gpu().was_reset(),
            Self::Apart(apart) => apart.news.was_reset.load(SeqCst),
        }
    }
}

const STOPPED: &str = "the drawing thread has stopped";

impl Drop for Apart {
    fn drop(&mut self) {
        self.questions = None;
        self.thread.take().map(JoinHandle::join);
    }
}

pub struct Answer<T> {
    receiver: Receiver<T>,
    patience: Cell<Duration>,
    /// True until a poll has come back empty. From then on, the answer must wake the window.
    is_awaited: Arc<AtomicBool>,
}

impl<T> Answer<T> {
    /// Makes the first poll return at once, for an answer that is known to take long.
    pub fn unawaited(self) -> Self {
        self.patience.take();
        self
    }

    /// Only the first call waits, and only briefly. Make it in the pass that asked.
    pub fn poll(&self) -> Option<T> {
        self.receiver.recv_timeout(self.patience.take()).ok().or_else(|| {
            self.is_awaited.store(false, SeqCst);
            self.receiver.try_recv().map_or_else(
                |error| {
                    assert!(error == std::sync::mpsc::TryRecvError::Empty, "{STOPPED}");
                    None
                },
                Some,
            )
        })
    }

    pub fn wait(&self) -> T {
        self.receiver.recv().expect(STOPPED)
    }
}

/// Takes the answer out of its place, if it has come.
pub fn received<T>(place: &mut Option<Answer<T>>) -> Option<T> {
    place.as_ref()?.poll().inspect(|_| *place = None)
}
