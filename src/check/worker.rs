//! The worker's side: it runs probes, and tells of each step before it takes it, so that what it
//! has said by the time of a crash is enough to reproduce the crash.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lab::{Lab, Watcher};
use super::probes::{self, Probe};
use super::report::{Case, Report, Status};
use crate::gpu::{Caps, Clear, Extension, Gpu, GpuError, Pass};

/// What to check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub gpu: Option<usize>,
    pub disabled_extensions: Vec<String>,
    /// Only probes whose id starts with one of these; all, if there is none.
    pub only: Vec<String>,
    /// Which of those probes are one worker's.
    pub share: Option<Range<usize>>,
    /// Stand-ins for a driver that crashes, or hangs, in the probe with this id.
    pub crash_in: Option<String>,
    pub hang_in: Option<String>,
}

impl Job {
    pub fn selects(&self, id: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|start| id.starts_with(start))
    }

    pub(super) fn probes(&self) -> Vec<Probe> {
        let share = self.share.clone().unwrap_or(0..usize::MAX);
        let selected = probes::all().into_iter().filter(|probe| self.selects(&probe.id));
        selected.take(share.end).skip(share.start).collect()
    }
}

/// One line of a worker's output.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    NoContext(String),
    NoSuchGpu(String),
    Facts(Box<Report>),
    /// The current probe begins at this count.
    Begins(u32),
    /// A pass is about to run. After a `fresh` one, those before it do not matter.
    Step {
        fresh: bool,
        state: String,
        shaders: Vec<String>,
    },
    Case(Case),
    /// The current probe is over; if it could not run, why.
    Done(Option<String>),
}

/// Does a job, and gives each message to `send` as a line.
pub fn serve(job: &Job, send: &mut dyn FnMut(&str)) {
    let mut send = |message: Message| {
        send(&serde_json::to_string(&message).expect("a message is plain data"));
    };
    match Gpu::headless(job.gpu) {
        Ok(gpu) => run(&gpu, job, &mut send),
        Err(GpuError::Limit(why)) => send(Message::NoSuchGpu(why)),
        Err(error) => send(Message::NoContext(error.to_string())),
    }
}

pub(super) fn run(gpu: &Gpu, job: &Job, send: &mut dyn FnMut(Message)) {
    let caps = gpu.caps().without(&job.disabled_extensions);
    send(Message::Facts(Box::new(Report::of_facts(gpu.caps(), &caps))));
    for probe in &job.probes() {
        let counts = probe.counts(&caps);
        for &samples in counts.iter().flatten() {
            send(Message::Begins(samples));
            let case = run_case(gpu, &caps, probe, samples, &mut |pass| {
                send(step(pass));
                if pass.work.draw_calls() > 0 {
                    misbehave(job, &probe.id);
                }
            });
            send(Message::Case(case));
        }
        send(Message::Done(counts.err()));
    }
}

fn step(pass: &Pass) -> Message {
    Message::Step {
        fresh: pass.clears.iter().any(|clear| matches!(clear, Clear::Colors(_))),
        state: pass.to_string(),
        shaders: pass.shader.texts().into_iter().map(|(_, text)| text).collect(),
    }
}

fn misbehave(job: &Job, id: &str) {
    if job.crash_in.as_deref() == Some(id) {
        std::process::abort();
    }
    while job.hang_in.as_deref() == Some(id) {
        std::thread::park();
    }
}

/// A GL error, or a shader that does not compile, fails the case.
pub(super) fn run_case(
    gpu: &Gpu,
    caps: &Caps,
    probe: &Probe,
    samples: u32,
    watcher: Watcher,
) -> Case {
    let attempt = Lab::new(gpu, samples, watcher).and_then(|mut lab| {
        (lab.extension, lab.post_depth) = (probe.extension, caps.working(&Extension::POST_DEPTH));
        (probe.rule.run)(&mut lab).map(|()| lab.finish())
    });
    // Asked in any case, so that no error is left for the next probe to find.
    let errors = gpu.check();
    attempt.and_then(|case| errors.map(|()| case)).unwrap_or_else(|error| Case {
        samples,
        status: Status::Fail,
        expected: "no error".into(),
        observed: error.to_string(),
    })
}
