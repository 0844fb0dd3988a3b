//! From the probes' results to the answers that an application's author wants.

use super::findings::is_known;
use super::probes::{self, TriedAt};
use super::report::{
    Answer, DREW_NOTHING, DriverReport, ExtensionFacts, ProbeResult, ProbeStatus, Usable,
};
use crate::gpu::SAMPLE_COUNTS;

/// An extension is unusable if one of its probes with one of these endings fails.
const ESSENTIAL: [&str; 4] = [".compiles", ".depth", ".replace", ".moves"];

/// Fills in all that follows from the probes' results.
pub fn judge(report: &mut DriverReport) {
    for name in &mut report.features {
        let worst = name.own(&report.probes).map(|probe| probe.status).max();
        name.behaves = worst.filter(|&s| s >= ProbeStatus::Pass).map(|s| s == ProbeStatus::Pass);
    }
    for result in &mut report.probes {
        let failed = result.status == ProbeStatus::Fail;
        let departs = failed || result.cases.iter().any(|case| !case.departures.is_empty());
        let probe = departs.then(|| probes::find(&result.id)).flatten();
        result.advice = probe.map(|probe| probe.rule.advice.sentence());
        result.known = failed.then(|| is_known(&report.driver, result));
    }
    let features = report.features.chunk_by(|a, b| a.feature == b.feature);
    let answers = (features.map(|names| feature(report, names)))
        .chain(SAMPLE_COUNTS.into_iter().map(|samples| count(report, samples)));
    report.verdict = if is_whole(report) { answers.collect() } else { vec![] };
}

/// Version 0.1.0 did not record `--only`, so the probes must tell.
fn is_whole(report: &DriverReport) -> bool {
    report.only.is_empty()
        && report.probe("mask.full").is_some()
        && report.features.iter().all(|name| name.own(&report.probes).next().is_some())
}

fn is_essential(probe: &ProbeResult) -> bool {
    ESSENTIAL.iter().any(|end| probe.id.ends_with(end))
}

/// The control to blame, if an essential probe of this extension went wrong but was excused by it.
pub(super) fn spoilt_by(report: &DriverReport, name: &ExtensionFacts) -> Option<&'static str> {
    let is_excused = |probe: &&ProbeResult| {
        probe.cases.iter().any(|case| case.excuse.is_some() && report.judges(case.samples))
    };
    let probe = name.own(&report.probes).filter(is_excused).find(|probe| is_essential(probe))?;
    probes::find(&probe.id)?.rule.control
}

fn answer(subject: &str, usable: Usable, remark: impl Into<String>) -> Answer {
    Answer { subject: subject.into(), usable, remark: remark.into(), avoid: vec![] }
}

/// What these failures rule out, each thing once.
fn to_avoid<'a>(failures: impl IntoIterator<Item = &'a ProbeResult>) -> Vec<String> {
    let mut things = vec![];
    for failure in failures.into_iter().filter(|failure| !failure.never_ran()) {
        let thing = probes::find(&failure.id).map_or(&*failure.id, |probe| probe.rule.advice.0);
        if !things.contains(&thing) {
            things.push(thing);
        }
    }
    things.into_iter().map(String::from).collect()
}

/// The answer for a feature, judged by the best of the extensions that offer it.
fn feature(report: &DriverReport, names: &[ExtensionFacts]) -> Answer {
    let subject = &names[0].feature;
    let failures = |name: &ExtensionFacts| -> Vec<_> {
        name.own(&report.probes).filter(|probe| probe.status == ProbeStatus::Fail).collect()
    };
    let basic = |name: &ExtensionFacts| failures(name).into_iter().find(|p| is_essential(p));
    let advertised = || names.iter().filter(|name| name.advertised);
    let Some(best) = advertised().min_by_key(|name| (basic(name).is_some(), failures(name).len()))
    else {
        let disabled =
            names.iter().any(|name| report.disabled_extensions.contains(&name.extension));
        let why = if disabled { "disabled on request" } else { "the driver lacks it" };
        return answer(subject, Usable::No, why);
    };
    if let Some(broken) = basic(best) {
        return match broken {
            _ if broken.never_ran() => answer(subject, Usable::WithCare, "its probes did not run"),
            _ if broken.drew_nothing() => answer(subject, Usable::No, DREW_NOTHING),
            _ => answer(subject, Usable::No, format!("{} fails", broken.id)),
        };
    }
    let own = failures(best);
    let (good, worse): (Vec<_>, Vec<_>) =
        advertised().partition(|name| basic(name).is_none() && failures(name).len() == own.len());
    let good: Vec<_> = good.iter().map(|name| &*name.extension).collect();
    let mut avoid = to_avoid(own.iter().copied());
    avoid.extend(worse.iter().map(|name| format!("the name {}", name.extension)));
    let doubt = match spoilt_by(report, best) {
        Some(control) => {
            Some(format!("its results are wrong, as are those of {control} without it"))
        }
        None => untried(own.iter().filter(|probe| probe.never_ran()).count()),
    };
    let usable = if own.is_empty() && doubt.is_none() { Usable::Yes } else { Usable::WithCare };
    Answer { avoid, ..answer(subject, usable, doubt.unwrap_or_else(|| good.join(", "))) }
}

fn untried(probes: usize) -> Option<String> {
    (probes > 0).then(|| format!("{probes} of its probes did not run"))
}

/// The answer for a sample count, judged by the core probes. An extension's faults are in its own answer.
fn count(report: &DriverReport, samples: u32) -> Answer {
    let subject = &format!("{samples}x");
    if report.counts.iter().all(|count| count.samples != samples) {
        return answer(subject, Usable::No, "the driver lacks it");
    }
    if !report.judges(samples) {
        let why = "the driver declares it non-conformant, so it is not judged";
        return answer(subject, Usable::WithCare, why);
    }
    let extended: Vec<_> =
        report.features.iter().flat_map(|name| name.own(&report.probes)).collect();
    let fails_here = |probe: &&ProbeResult| probe.failed_cases().any(|c| c.samples == samples);
    let core =
        report.probes.iter().filter(|probe| extended.iter().all(|other| other.id != probe.id));
    let stopped_short = |probe: &&ProbeResult| {
        let is_single = probes::find(&probe.id).is_some_and(|p| p.rule.counts == TriedAt::Single);
        probe.never_ran() || !is_single && probe.lost().is_some_and(|case| case.samples < samples)
    };
    let doubt = untried(core.clone().filter(stopped_short).count());
    let failures: Vec<_> = core.filter(fails_here).collect();
    match failures.iter().find(|probe| probe.id == "mask.full") {
        Some(basic) if basic.drew_nothing() => answer(subject, Usable::No, DREW_NOTHING),
        _ if failures.is_empty() && doubt.is_none() => answer(subject, Usable::Yes, ""),
        _ => {
            let remark = doubt.unwrap_or_default();
            Answer { avoid: to_avoid(failures), ..answer(subject, Usable::WithCare, remark) }
        }
    }
}
