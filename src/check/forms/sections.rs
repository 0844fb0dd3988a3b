//! The report as tables of plain text, which the terminal, Markdown and the panel all show.

use std::fmt::Display;

use crate::check::probes;
use crate::check::report::{
    Answer, Case, CountFacts, DriverReport, ExtensionFacts, ProbeResult, ProbeStatus, Reproduction,
    Usable, by_count,
};
use crate::gpu::Extension;
use crate::table::{Cell, Table, Tone};

pub struct ReportSection {
    pub title: &'static str,
    pub table: Table,
    /// Whether each row is a heading and a paragraph, which are best shown one above the other.
    pub stacked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// Passes are only counted.
    Brief,
    All,
}

/// What articles claim and the specification denies, and the probes that try each.
const MYTHS: [(&str, &[&str]); 3] = [
    ("Early tests may clear bits of the mask.", &["mask.early-depth"]),
    ("Per-sample shading sees the whole pixel's coverage.", &["mask.sample-id"]),
    (
        "A path that skips the export gets the fixed reference.",
        &["stencil-export.arb.skipped-write", "stencil-export.amd.skipped-write"],
    ),
];

fn section<Row: IntoIterator<Item: Into<Cell>>>(
    title: &'static str,
    header: &[&str],
    rows: impl IntoIterator<Item = Row>,
) -> ReportSection {
    ReportSection { title, table: Table::new(header, rows), stacked: false }
}

fn with_rows(sections: impl IntoIterator<Item = ReportSection>) -> Vec<ReportSection> {
    sections.into_iter().filter(|section| !section.table.rows.is_empty()).collect()
}

fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

pub fn status_cell(status: ProbeStatus) -> Cell {
    let tone = match status {
        ProbeStatus::Pass => Tone::Good,
        ProbeStatus::Fail => Tone::Bad,
        ProbeStatus::Info => Tone::Plain,
        ProbeStatus::Unsupported => Tone::Faint,
    };
    tone.cell(status.name())
}

pub fn usable_cell(usable: Usable) -> Cell {
    match usable {
        Usable::Yes => Tone::Good.cell("yes"),
        Usable::WithCare => Tone::Caution.cell("with care"),
        Usable::No => Tone::Faint.cell("no"),
    }
}

pub fn subject_name(answer: &Answer) -> &str {
    match &*answer.subject {
        "post-depth" => "Post-depth coverage",
        "stencil-export" => "Stencil export",
        "sample-locations" => "Sample locations",
        count => count,
    }
}

pub fn driver_name(report: &DriverReport) -> String {
    format!("{}, {}", report.driver.renderer, report.driver.version)
}

/// The verdict, then what needs attention.
pub fn leading(report: &DriverReport) -> Vec<ReportSection> {
    with_rows(
        [verdict(report), failures(report), unusual(report)].into_iter().chain(changes(report)),
    )
}

/// What every probe found.
pub fn probes(report: &DriverReport) -> Vec<ReportSection> {
    with_rows([statuses(report), myths(report)])
}

/// All but the sample positions, which each form of the report draws its own way.
pub fn facts(report: &DriverReport) -> [ReportSection; 4] {
    [driver(report), extensions(report), formats(report), limits(report)]
}

/// If the driver draws nothing, the first probe to show it stands for all.
pub fn reproductions(report: &DriverReport) -> impl Iterator<Item = (&str, &Reproduction)> {
    let blank = report.probes.iter().find(|probe| report.is_blank(probe));
    let shown = report.probes.iter().filter(|probe| !report.is_blank(probe)).chain(blank);
    shown.filter_map(|probe| Some((&*probe.id, probe.reproduce.as_ref()?)))
}

/// Counts with the same answer share a row.
fn verdict(report: &DriverReport) -> ReportSection {
    let is_count = |answer: &Answer| subject_name(answer) == answer.subject;
    let mut rows: Vec<(String, &Answer)> = vec![];
    for answer in &report.verdict {
        let same = |(_, other): &&mut (String, &Answer)| {
            is_count(other)
                && **other == Answer { subject: other.subject.clone(), ..answer.clone() }
        };
        match rows.iter_mut().find(same) {
            Some((names, _)) => *names += &format!(", {}", answer.subject),
            None => rows.push((subject_name(answer).into(), answer)),
        }
    }
    rows.sort_by_key(|(_, answer)| is_count(answer) && answer.usable == Usable::No);
    let rows = rows.into_iter().map(|(names, answer)| {
        let remark = Some(answer.remark.clone()).filter(|remark| !remark.is_empty());
        let avoid = answer.avoid.iter().map(|thing| format!("avoid {thing}"));
        [
            names.into(),
            usable_cell(answer.usable),
            joined(remark.into_iter().chain(avoid), "\n").into(),
        ]
    });
    section("Can I use it here?", &[], rows)
}

/// What a probe got wrong, at each count. A report of version 0.1.0 lists no departures, so for its
/// failures this gives all that was expected and observed.
pub fn departures(probe: &ProbeResult) -> String {
    by_count(&probe.cases, |case: &Case| match (&case.departures[..], &case.excuse) {
        ([], _) if case.status == ProbeStatus::Fail => {
            format!("expected {}, observed {}", case.expected, case.observed)
        }
        (lines, None) => lines.join("; "),
        (lines, Some(excuse)) => format!("{}; not judged, since {excuse}", lines.join("; ")),
    })
}

pub fn novelty(failure: &ProbeResult) -> &'static str {
    if failure.known == Some(true) { "a known finding for this driver" } else { "a new finding" }
}

fn failures(report: &DriverReport) -> ReportSection {
    let (blank, others): (Vec<_>, Vec<_>) =
        report.with_status(ProbeStatus::Fail).partition(|probe| report.is_blank(probe));
    let (unrun, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|probe| probe.never_ran());
    let name = |probe: &ProbeResult| Tone::Bad.cell(format!("{}: {}", probe.id, novelty(probe)));
    let rows = others.into_iter().map(|probe| {
        let rule = format!("The rule: {} ({})", probe.claim, probe.spec);
        let lines = probe.advice.clone().into_iter().chain([rule, departures(probe)]);
        [name(probe), joined(lines, "\n").into()]
    });
    let blank = blank.split_first().map(|(first, rest)| {
        let text = format!(
            "The driver drew nothing, in this probe and {} more, so they were not tried. Any \
             program would meet it; use another GPU or driver.",
            rest.len()
        );
        [name(first), text.into()]
    });
    let unrun = unrun.split_first().and_then(|(first, rest)| {
        let name = Tone::Bad.cell(match rest.len() {
            0 => first.id.clone(),
            more => format!("{} and {more} more", first.id),
        });
        Some([name, first.lost()?.observed.as_str().into()])
    });
    let rows = blank.into_iter().chain(rows).chain(unrun);
    ReportSection { stacked: true, ..section("Failures", &[], rows) }
}

/// What is allowed but may surprise, or is another probe's fault. The verdict names the counts that
/// are not judged at all.
fn unusual(report: &DriverReport) -> ReportSection {
    let rows = report.probes.iter().filter(|probe| probe.status != ProbeStatus::Fail).filter_map(
        |probe| {
            let cases =
                probe.cases.iter().filter(|case| report.judges(case.samples)).cloned().collect();
            let how = departures(&ProbeResult { cases, ..probe.clone() });
            let text = format!("{}\n{how}", probe.advice.as_ref()?);
            (!how.is_empty()).then(|| [Tone::Caution.cell(&probe.id), text.into()])
        },
    );
    ReportSection { stacked: true, ..section("Unusual, but no failure", &[], rows) }
}

fn changes(report: &DriverReport) -> Option<ReportSection> {
    let cell = |value: &Option<String>| match value.as_deref() {
        None => Tone::Faint.cell("absent"),
        Some("fail") => Tone::Bad.cell("fail"),
        Some(text) => text.into(),
    };
    let title = "Changes from the saved report";
    let changes = report.changes.as_ref()?;
    let rows = changes.iter().map(|c| [c.what.as_str().into(), cell(&c.before), cell(&c.after)]);
    Some(match changes.is_empty() {
        true => section(title, &[], [["Changes", "none"]]),
        false => section(title, &["What", "Before", "Now"], rows),
    })
}

fn driver(report: &DriverReport) -> ReportSection {
    let driver = &report.driver;
    let names = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
    let facts = [
        ("Vendor", driver.vendor.clone()),
        ("Renderer", driver.renderer.clone()),
        ("Version", driver.version.clone()),
        ("Kind", if driver.software { "software" } else { "hardware" }.into()),
        ("Sample counts", joined(report.counts.iter().map(CountFacts::label), ", ")),
        ("Emulated here", names(&report.emulated)),
        ("Disabled on request", names(&report.disabled_extensions)),
    ];
    section("Driver", &[], facts.map(|(name, value)| [name.into(), value]))
}

fn extensions(report: &DriverReport) -> ReportSection {
    let answer = |answer: Option<bool>, no: Tone| match answer {
        Some(true) => Tone::Good.cell("yes"),
        Some(false) => no.cell("no"),
        None => Tone::Faint.cell("-"),
    };
    // It names the failed probes, since one wrong corner is not the same as a broken feature.
    let faults = |name: &ExtensionFacts| {
        let failed = name.own(&report.probes).filter(|probe| probe.status == ProbeStatus::Fail);
        let names = joined(failed.filter_map(|probe| probe.id.rsplit('.').next()), ", ");
        (!names.is_empty()).then(|| Tone::Bad.cell(format!("no: fails {names}")))
    };
    let rows = report.features.iter().map(|name| {
        [
            name.extension.as_str().into(),
            answer(Some(name.advertised), Tone::Faint),
            answer(name.compiles, Tone::Bad),
            faults(name).unwrap_or_else(|| answer(name.behaves, Tone::Bad)),
        ]
    });
    section("Extensions", &["Name", "Advertised", "Compiles", "Behaves"], rows)
}

fn formats(report: &DriverReport) -> ReportSection {
    let rows = report.formats.iter().map(|format| {
        let given = format.allocated.iter().map(|(asked, got)| match asked == got {
            true => got.to_string(),
            false => format!("{asked} gives {got}"),
        });
        [format.format.clone(), joined(&format.listed, " "), joined(given, ", ")]
    });
    section("Sample counts by format", &["Format", "Listed", "Allocated"], rows)
}

pub fn positions(report: &DriverReport) -> ReportSection {
    let rows = report.counts.iter().map(|count| {
        let positions =
            count.positions.iter().map(|[x, y]| format!("({}, {})", x * 16.0, y * 16.0));
        [count.label(), joined(positions, " ")]
    });
    section("Sample positions, in sixteenths from the lower left", &["Count", "Positions"], rows)
}

fn limits(report: &DriverReport) -> ReportSection {
    let limits = report.limits;
    let rows = [
        ("GL_MAX_SAMPLES", limits.samples.into()),
        ("GL_MAX_COLOR_TEXTURE_SAMPLES", limits.color_samples.into()),
        ("GL_MAX_DEPTH_TEXTURE_SAMPLES", limits.depth_samples.into()),
        ("GL_MAX_INTEGER_SAMPLES", limits.integer_samples.into()),
        ("GL_MAX_IMAGE_SAMPLES", limits.image_samples.into()),
        ("GL_MAX_SAMPLE_MASK_WORDS", limits.sample_mask_words.into()),
        ("GL_SUBPIXEL_BITS", limits.subpixel_bits.into()),
        ("GL_SAMPLE_LOCATION_SUBPIXEL_BITS_ARB", limits.sample_location_bits.into()),
        ("GL_MAX_SHADER_STORAGE_BLOCK_SIZE", limits.storage_block_bytes),
        ("GL_MAX_ARRAY_TEXTURE_LAYERS", limits.array_layers.into()),
        ("Largest frame", limits.size.into()),
    ];
    section("Limits", &[], rows.map(|(name, value)| [name.into(), value.to_string()]))
}

/// The probes of an extension that cannot run take one row together.
fn statuses(report: &DriverReport) -> ReportSection {
    let skipped = |probe: &ProbeResult| probe.status == ProbeStatus::Unsupported;
    let groups =
        report.probes.chunk_by(|a, b| skipped(a) && skipped(b) && a.observed == b.observed);
    let rows = groups.map(|group| {
        let first = &group[0];
        let family =
            Extension::ALL.map(probes::prefix).into_iter().find(|p| first.id.starts_with(p));
        let id = match family {
            Some(family) if group.len() > 1 => format!("{family}.*"),
            _ => first.id.clone(),
        };
        let text = match first.status {
            ProbeStatus::Unsupported => first.observed.clone(),
            ProbeStatus::Info => format!("{}\n{}", first.claim, first.observed),
            ProbeStatus::Pass
                if first.cases.iter().any(|case| case.status == ProbeStatus::Info) =>
            {
                format!("{}\n{}", first.claim, departures(first))
            }
            _ => first.claim.clone(),
        };
        [status_cell(first.status), id.into(), text.into()]
    });
    section("Probes", &["Status", "Probe", "Claim"], rows)
}

fn myths(report: &DriverReport) -> ReportSection {
    let rows = MYTHS.iter().filter_map(|(myth, ids)| {
        let tried = report.probes.iter().filter(|probe| ids.contains(&probe.id.as_str()));
        let probe = tried.rev().max_by_key(|probe| probe.status)?;
        let case = probe.cases.iter().max_by_key(|case| (case.status, case.samples == 4));
        let answer = case.map(|case| format!("[{}x] {}", case.samples, case.observed));
        Some([(*myth).into(), answer.unwrap_or_else(|| probe.observed.clone())])
    });
    section("Claims that the specification denies", &["Claim", "This driver"], rows)
}
