//! Builds the report from workers' lines.

use super::job::{CheckError, CheckJob, WorkerLine};
use super::probes::{Givens, Probe};
use super::report::{Case, DriverReport, ProbeResult, ProbeStatus, TO_FINISH, by_count};
use super::reproducer::{self, Hints};
use crate::gpu::Driver;

pub struct Collector {
    job: CheckJob,
    probes: Vec<Probe>,
    facts: DriverReport,
    /// The driver that every worker must report. After a hang, a new worker may land on another GPU.
    only_from: Option<Driver>,
    results: Vec<ProbeResult>,
    /// The givens of the current probe, for each sample count that it has begun.
    grounds: Vec<Givens>,
    cases: Vec<Case>,
    hints: Vec<Hints>,
}

impl Collector {
    pub fn new(job: &CheckJob) -> Self {
        let (facts, only_from, results, grounds, cases, hints) = Default::default();
        let (job, probes) = (job.clone(), job.probes());
        Self { job, probes, facts, only_from, results, grounds, cases, hints }
    }

    /// Refuses a worker that is on any other driver.
    pub fn only_from(self, driver: &Driver) -> Self {
        Self { only_from: Some(driver.clone()), ..self }
    }

    /// How many probes are over.
    pub fn done(&self) -> usize {
        self.results.len()
    }

    pub fn is_complete(&self) -> bool {
        self.results.len() == self.probes.len()
    }

    pub fn take(&mut self, line: WorkerLine) -> Result<(), CheckError> {
        match line {
            WorkerLine::NoContext(why) => return Err(CheckError::Driver(why)),
            WorkerLine::NoSuchGpu(why) => return Err(CheckError::NoSuchGpu(why)),
            WorkerLine::Facts(report) => {
                if self.only_from.as_ref().is_some_and(|driver| *driver != report.driver) {
                    let why = format!("the GPU is gone, and {} answers", report.driver.renderer);
                    return Err(CheckError::Driver(why));
                }
                self.facts = *report;
            }
            WorkerLine::Begins(ground) => self.grounds.push(ground),
            WorkerLine::Alive => {}
            WorkerLine::Case(case, hints) => {
                self.cases.push(*case);
                self.hints.push(hints);
            }
            WorkerLine::Done(obstacle) => self.end_probe(obstacle),
        }
        Ok(())
    }

    /// Fails the current probe, whose worker is gone.
    pub fn lose_probe(&mut self, why: &str) {
        let samples = self.grounds.last().map_or(1, Givens::samples);
        self.cases.push(Case::lost(samples, TO_FINISH, why));
        self.end_probe(None);
    }

    fn end_probe(&mut self, obstacle: Option<String>) {
        use std::mem::take;
        let Some(probe) = self.probes.get(self.results.len()) else { return };
        let (grounds, cases) = (take(&mut self.grounds), take(&mut self.cases));
        let hints = take(&mut self.hints);
        let usual = || grounds.iter().position(|ground| ground.samples() == 4).unwrap_or(0);
        let failed = cases.iter().position(|case| case.status == ProbeStatus::Fail);
        let shown = failed.or_else(|| self.job.reproduce.is_some().then(usual));
        let reproduce = shown.and_then(|n| {
            let subject = reproducer::Reproduced {
                probe,
                ground: grounds.get(n)?,
                case: cases.get(n),
                hints: hints.get(n).cloned().unwrap_or_default(),
                driver: &self.facts.driver,
                device: self.job.gpu.unwrap_or(0),
            };
            Some(reproducer::write(&subject, &probe.script(subject.ground)))
        });
        self.results.push(ProbeResult {
            id: probe.id.clone(),
            claim: probe.rule.claim.into(),
            spec: probe.spec(),
            status: cases.iter().map(|case| case.status).max().unwrap_or(ProbeStatus::Unsupported),
            expected: by_count(&cases, |case| case.expected.clone()),
            observed: obstacle.unwrap_or_else(|| by_count(&cases, |case| case.observed.clone())),
            cases,
            advice: None,
            known: None,
            reproduce,
        });
    }

    pub fn finish(self) -> DriverReport {
        DriverReport { probes: self.results, only: self.job.only, ..self.facts }
    }
}
