//! Runs one probe at one sample count, and decides whose fault a wrong result is. A probe of an
//! extension has a control: a core probe that does the same without the extension.

use super::probes::{self, Givens, Probe};
use super::report::{Case, DREW_NOTHING, ProbeStatus};
use super::reproducer::Hints;
use super::script::{Force, Instruction};
use super::trial::{self, ERRORS, Remark};
use crate::gpu::Gpu;

pub fn run(
    gpu: &Gpu,
    probe: &Probe,
    ground: &Givens,
    before: &mut dyn FnMut(&Instruction),
) -> (Case, Hints) {
    let samples = ground.samples();
    let remarks = trial::run(gpu, samples, &probe.script(ground), before);
    // A control can only excuse, so it is run only if there is something to excuse.
    let control = probe.rule.control.filter(|_| remarks.iter().any(breaks_a_rule));
    let control = control.and_then(probes::find).map(|control| {
        let remarks = trial::run(gpu, samples, &control.script(ground), before);
        (control.id, remarks)
    });
    let conformant = gpu.caps().conformant.get(&samples) != Some(&false);
    conclude(samples, &remarks, control, conformant)
}

fn breaks_a_rule(remark: &Remark) -> bool {
    !remark.holds && remark.force == Force::Required
}

/// Whether a wrong result is not the extension's fault, because the control went wrong too. That is
/// no excuse if the control got this same point right. A GL error is excused only by a GL error in
/// the control.
fn excuses(control: &[Remark], remark: &Remark) -> bool {
    let went_wrong = |other: &Remark| {
        !other.holds
            && other.force != Force::Witness
            && (remark.what != ERRORS || other.what == ERRORS)
    };
    let same_and_right = |other: &Remark| other.holds && other.what == remark.what;
    breaks_a_rule(remark) && control.iter().any(went_wrong) && !control.iter().any(same_and_right)
}

pub fn conclude(
    samples: u32,
    remarks: &[Remark],
    control: Option<(String, Vec<Remark>)>,
    conformant: bool,
) -> (Case, Hints) {
    let wrong = || remarks.iter().filter(|remark| !remark.holds);
    let is_excused = |remark: &Remark| control.as_ref().is_some_and(|(_, c)| excuses(c, remark));
    let excused: Vec<_> = wrong().filter(|r| is_excused(r)).map(|r| r.instruction).collect();
    let fails = wrong().any(|remark| remark.force != Force::Usual && !is_excused(remark));
    let excuse = match &control {
        _ if fails && !conformant => Some("the driver declares this count non-conformant".into()),
        Some((id, _)) if !excused.is_empty() => {
            Some(format!("{id} goes wrong too, without the extension"))
        }
        _ => None,
    };

    let told = || remarks.iter().filter(|remark| remark.force != Force::Witness);
    let expected: Vec<_> =
        told().filter_map(|r| Some(format!("{}: {}", r.what, r.expected.as_ref()?))).collect();
    let observed: Vec<_> = told().map(|r| format!("{}: {}", r.what, r.observed)).collect();
    let status = match wrong().next() {
        Some(_) if fails && conformant => ProbeStatus::Fail,
        None if !expected.is_empty() => ProbeStatus::Pass,
        _ => ProbeStatus::Info,
    };
    let case = match wrong().any(|remark| remark.force == Force::Witness) {
        true => Case { status, excuse, ..Case::lost(samples, "something drawn", DREW_NOTHING) },
        false => Case {
            samples,
            status,
            expected: if expected.is_empty() { "anything".into() } else { expected.join("; ") },
            observed: observed.join("; "),
            departures: wrong().map(Remark::to_string).collect(),
            excuse,
        },
    };
    let mispredicted = wrong().map(|remark| (remark.instruction, remark.mispredicted.clone()));
    (case, Hints { excused, mispredicted: mispredicted.collect() })
}
