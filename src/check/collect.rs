//! Builds the report from workers' messages.

use std::fmt::Write;

use super::probes::Probe;
use super::report::{Case, Outcome, Report, Reproduction, Status};
use super::supervisor::CheckError;
use super::worker::{Job, Message};

/// What a pass's own text leaves unsaid. A driver's fault can depend on it.
const SET_UP: &str = "\
// Each set of targets gets a framebuffer by glCreateFramebuffers, glNamedFramebufferTexture,
// glNamedFramebufferDrawBuffers and glCheckNamedFramebufferStatus, before it is first bound.
// Each step starts from the default state, with the viewport over all of its targets.

";

pub struct Collector {
    probes: Vec<Probe>,
    facts: Option<Report>,
    outcomes: Vec<Outcome>,
    /// Of the current probe.
    cases: Vec<Case>,
    steps: Reproduction,
    first_failure: Option<Reproduction>,
}

impl Collector {
    pub fn new(job: &Job) -> Self {
        let (facts, outcomes, cases, steps, first_failure) = Default::default();
        Self { probes: job.probes(), facts, outcomes, cases, steps, first_failure }
    }

    /// How many probes are over.
    pub fn done(&self) -> usize {
        self.outcomes.len()
    }

    pub fn is_complete(&self) -> bool {
        self.outcomes.len() == self.probes.len()
    }

    pub fn take(&mut self, message: Message) -> Result<(), CheckError> {
        match message {
            Message::NoContext(why) => return Err(CheckError::Driver(why)),
            Message::NoSuchGpu(why) => return Err(CheckError::NoSuchGpu(why)),
            Message::Facts(report) => self.facts = Some(*report),
            Message::Begins(samples) => self.steps = Reproduction { samples, ..Default::default() },
            Message::Step { fresh, state, shaders } => self.add_step(fresh, &state, shaders),
            Message::Case(case) => self.add_case(case),
            Message::Done(unsupported) => self.end_probe(unsupported),
        }
        Ok(())
    }

    /// Fails the current probe, whose worker is gone.
    pub fn lose_probe(&mut self, why: &str) {
        let (samples, expected) = (self.steps.samples.max(1), "the probe to finish".into());
        self.add_case(Case { samples, status: Status::Fail, expected, observed: why.into() });
        self.end_probe(None);
    }

    fn add_step(&mut self, fresh: bool, state: &str, shaders: Vec<String>) {
        let steps = &mut self.steps;
        if fresh {
            *steps = Reproduction { samples: steps.samples, ..Reproduction::default() };
        }
        let (label, calls) = state.split_once('\n').unwrap_or((state, ""));
        steps.state += label;
        for text in shaders {
            let known = steps.shaders.iter().position(|known| *known == text);
            let _ = write!(steps.state, ", shader {}", known.unwrap_or(steps.shaders.len()) + 1);
            steps.shaders.extend(known.is_none().then_some(text));
        }
        let _ = writeln!(steps.state, "\n{calls}");
    }

    fn add_case(&mut self, case: Case) {
        let mut steps = std::mem::take(&mut self.steps);
        if case.status == Status::Fail && !steps.state.is_empty() {
            steps.state.insert_str(0, SET_UP);
            self.first_failure.get_or_insert(steps);
        }
        self.cases.push(case);
    }

    fn end_probe(&mut self, unsupported: Option<String>) {
        let Some(probe) = self.probes.get(self.outcomes.len()) else { return };
        let cases = std::mem::take(&mut self.cases);
        self.outcomes.push(Outcome {
            id: probe.id.clone(),
            claim: probe.rule.claim.into(),
            spec: probe.rule.spec.into(),
            status: cases.iter().map(|case| case.status).max().unwrap_or(Status::Unsupported),
            expected: by_count(&cases, |case| &case.expected),
            observed: unsupported.unwrap_or_else(|| by_count(&cases, |case| &case.observed)),
            cases,
            reproduce: self.first_failure.take(),
        });
    }

    pub fn finish(self) -> Report {
        Report { probes: self.outcomes, ..self.facts.unwrap_or_default() }
    }
}

/// A line for each run of counts that gave the same text.
fn by_count(cases: &[Case], text: fn(&Case) -> &String) -> String {
    let line = |same: &[Case]| {
        let counts: Vec<_> = same.iter().map(|case| format!("{}x", case.samples)).collect();
        format!("[{}] {}", counts.join(", "), text(&same[0]))
    };
    cases.chunk_by(|a, b| text(a) == text(b)).map(line).collect::<Vec<_>>().join("\n")
}
