//! Several reports as one table, with a column for each.

use super::sections::{Verbosity, status_cell, subject_name, usable_cell};
use crate::check::report::{DriverReport, ProbeStatus};
use crate::table::{Cell, Table, Tone};

/// With `Verbosity::Brief`, a probe has a row only if it fails somewhere, or its status differs where it ran.
pub fn side_by_side(reports: &[(String, DriverReport)], verbosity: Verbosity) -> Table {
    let all = || reports.iter().map(|(_, report)| report);
    let row = |name: &str, cell: &dyn Fn(&DriverReport) -> Option<Cell>| -> Vec<Cell> {
        let cells = all().map(|report| cell(report).unwrap_or_else(|| Tone::Faint.cell("-")));
        [name.into()].into_iter().chain(cells).collect()
    };
    let mut rows = vec![
        row("Renderer", &|report| Some(report.driver.renderer.as_str().into())),
        row("Version", &|report| Some(report.driver.version.as_str().into())),
    ];
    for name in distinct(all().flat_map(|report| report.verdict.iter().map(subject_name))) {
        rows.push(row(name, &|report| {
            let answer = report.verdict.iter().find(|answer| subject_name(answer) == name)?;
            Some(usable_cell(answer.usable))
        }));
    }
    rows.push(row("Probes", &|report| Some(report.summary().into())));
    for id in distinct(all().flat_map(|report| report.probes.iter().map(|probe| &*probe.id))) {
        let status = |report: &DriverReport| Some(report.probe(id)?.status);
        let ran = distinct(all().filter_map(status).filter(|&s| s != ProbeStatus::Unsupported));
        if verbosity == Verbosity::All || ran.len() > 1 || ran == [ProbeStatus::Fail] {
            rows.push(row(id, &|report| status(report).map(status_cell)));
        }
    }
    let names = reports.iter().map(|(name, _)| name.clone());
    Table { header: ["Report".into()].into_iter().chain(names).collect(), rows }
}

/// In the order of their first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(vec![], |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
