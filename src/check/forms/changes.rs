//! What changed between two reports.

use super::sections;
use crate::check::report::{DriverReport, ProbeResult, ProbeStatus, ReportChange};

pub fn changes(old: &DriverReport, new: &DriverReport) -> Vec<ReportChange> {
    let mut changes = differences(
        &facts(old),
        &facts(new),
        |(name, _)| name,
        |old, new| [old, new].map(|fact| fact.map(|(_, value)| value.clone())),
    );
    changes.extend(differences(&old.probes, &new.probes, |probe| &probe.id, probe_change));
    changes
}

/// Every fact, by name.
fn facts(report: &DriverReport) -> Vec<(String, String)> {
    let [driver, extensions, formats, limits] = sections::facts(report);
    let mut facts = vec![];
    for section in [driver, extensions, formats, sections::positions(report), limits] {
        for row in &section.table.rows {
            for (column, cell) in row.iter().enumerate().skip(1) {
                let heading = section.table.header.get(column).map_or("", String::as_str);
                let name = format!("{} {}", row[0].text, heading.to_lowercase());
                facts.push((name.trim_end().to_owned(), cell.text.clone()));
            }
        }
    }
    facts
}

/// Pairs items by name, and keeps those that `describe` tells apart.
fn differences<T>(
    before: &[T],
    after: &[T],
    name: fn(&T) -> &String,
    describe: fn(Option<&T>, Option<&T>) -> [Option<String>; 2],
) -> Vec<ReportChange> {
    let find = |items: &'_ [T], like: &T| items.iter().position(|item| name(item) == name(like));
    let kept =
        after.iter().map(|new| (name(new), find(before, new).map(|n| &before[n]), Some(new)));
    let gone = before.iter().filter(|old| find(after, old).is_none());
    let pairs = kept.chain(gone.map(|old| (name(old), Some(old), None)));
    let changes = pairs.map(|(what, old, new)| {
        let [before, after] = describe(old, new);
        ReportChange { what: what.clone(), before, after }
    });
    changes.filter(|change| change.before != change.after).collect()
}

/// How a probe changed, as before and after: its status or, if that is the same and not a pass,
/// what it observed, where that differs at a sample count that both runs tried.
fn probe_change(old: Option<&ProbeResult>, new: Option<&ProbeResult>) -> [Option<String>; 2] {
    let shared = old
        .zip(new)
        .filter(|(old, new)| old.status == new.status && new.status != ProbeStatus::Pass);
    let differs = shared.is_some_and(|(old, new)| {
        let mut pairs = old.cases.iter().flat_map(|a| new.cases.iter().map(move |b| (a, b)));
        pairs.any(|(a, b)| a.samples == b.samples && a.observed != b.observed)
    });
    let describe = |probe: &ProbeResult| match differs {
        true => probe.observed.clone(),
        false => probe.status.name().into(),
    };
    [old.map(describe), new.map(describe)]
}
