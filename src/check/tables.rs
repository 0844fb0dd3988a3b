//! The report as tables of plain text, which the terminal, Markdown and the panel all show.

use super::lab::list;
use super::probes;
use super::report::{Count, Feature, Outcome, Report, Status};
use crate::gpu::Extension;

pub struct Table {
    pub title: &'static str,
    /// Empty for a list of names and values.
    pub header: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    /// It may have several lines.
    pub text: String,
    /// The status whose colour it takes.
    pub tone: Option<Status>,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), tone: None }
    }
}

fn toned(text: impl Into<String>, status: Status) -> Cell {
    Cell { text: text.into(), tone: Some(status) }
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

fn with_rows(tables: impl IntoIterator<Item = Table>) -> Vec<Table> {
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

impl Report {
    pub fn summary(&self) -> String {
        let statuses = [Status::Pass, Status::Fail, Status::Info, Status::Unsupported];
        let counts = statuses.map(|s| format!("{} {}", self.with_status(s).count(), s.name()));
        counts.join(", ")
    }

    /// All but the sample positions, which each form of the report draws its own way.
    pub fn fact_tables(&self) -> [Table; 4] {
        [self.driver_table(), self.feature_table(), self.format_table(), self.limit_table()]
    }

    /// What every probe found.
    pub fn probe_tables(&self) -> Vec<Table> {
        with_rows([self.probe_table(), self.myth_table()])
    }

    /// What needs attention: failures, and changes from a saved report.
    pub fn finding_tables(&self) -> Vec<Table> {
        with_rows([self.failure_table()].into_iter().chain(self.change_table()))
    }

    pub(super) fn driver_table(&self) -> Table {
        let driver = &self.driver;
        let names =
            |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let facts = [
            ("Vendor", driver.vendor.clone()),
            ("Renderer", driver.renderer.clone()),
            ("Version", driver.version.clone()),
            ("Kind", if driver.software { "software" } else { "hardware" }.into()),
            ("Sample counts", names(&self.counts.iter().map(Count::label).collect::<Vec<_>>())),
            ("Emulated here", names(&self.emulated)),
            ("Disabled on request", names(&self.disabled_extensions)),
        ];
        let rows = facts.map(|(name, value)| vec![name.into(), value.into()]);
        Table { title: "Driver", header: &[], rows: rows.into() }
    }

    pub(super) fn feature_table(&self) -> Table {
        let answer = |answer: Option<bool>, no: Status| match answer {
            Some(true) => toned("yes", Status::Pass),
            Some(false) => toned("no", no),
            None => toned("-", Status::Unsupported),
        };
        let rows = self.features.iter().map(|name| {
            vec![
                name.extension.as_str().into(),
                answer(Some(name.advertised), Status::Unsupported),
                answer(name.compiles, Status::Fail),
                self.faults_of(name).unwrap_or_else(|| answer(name.behaves, Status::Fail)),
            ]
        });
        let header = &["Name", "Advertised", "Compiles", "Behaves"];
        Table { title: "Extensions", header, rows: rows.collect() }
    }

    /// Names the failed probes, since one wrong corner is not the same as a broken feature.
    fn faults_of(&self, feature: &Feature) -> Option<Cell> {
        let failed = feature.own(&self.probes).filter(|probe| probe.status == Status::Fail);
        let names: Vec<_> = failed.filter_map(|probe| probe.id.rsplit('.').next()).collect();
        (!names.is_empty()).then(|| toned(format!("no: fails {}", names.join(", ")), Status::Fail))
    }

    pub(super) fn format_table(&self) -> Table {
        let rows = self.formats.iter().map(|format| {
            let given = format.allocated.iter().map(|(asked, got)| match asked == got {
                true => got.to_string(),
                false => format!("{asked} gives {got}"),
            });
            let given = given.collect::<Vec<_>>().join(", ");
            vec![format.format.as_str().into(), list(&format.listed).into(), given.into()]
        });
        let header = &["Format", "Listed", "Allocated"];
        Table { title: "Sample counts by format", header, rows: rows.collect() }
    }

    pub(super) fn count_table(&self) -> Table {
        let rows = self.counts.iter().map(|count| {
            let positions =
                count.positions.iter().map(|[x, y]| format!("({}, {})", x * 16.0, y * 16.0));
            vec![count.label().into(), list(positions).into()]
        });
        let header = &["Count", "Positions"];
        Table {
            title: "Sample positions, in sixteenths from the lower left",
            header,
            rows: rows.collect(),
        }
    }

    pub(super) fn limit_table(&self) -> Table {
        let limits = self.limits;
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
        let rows = rows.map(|(name, value)| vec![name.into(), value.to_string().into()]);
        Table { title: "Limits", header: &[], rows: rows.into() }
    }

    /// The probes of an extension that cannot run take one row together.
    fn probe_table(&self) -> Table {
        let skipped = |probe: &Outcome| probe.status == Status::Unsupported;
        let groups =
            self.probes.chunk_by(|a, b| skipped(a) && skipped(b) && a.observed == b.observed);
        let rows = groups.map(|group| {
            let first = &group[0];
            let family =
                Extension::ALL.map(probes::prefix).into_iter().find(|p| first.id.starts_with(p));
            let id = match family {
                Some(family) if group.len() > 1 => format!("{family}.*"),
                _ => first.id.clone(),
            };
            let text = match first.status {
                Status::Unsupported => first.observed.clone(),
                Status::Info => format!("{}\n{}", first.claim, first.observed),
                _ => first.claim.clone(),
            };
            vec![toned(first.status.name(), first.status), id.into(), text.into()]
        });
        Table { title: "Probes", header: &["Status", "Probe", "Claim"], rows: rows.collect() }
    }

    fn myth_table(&self) -> Table {
        let rows = MYTHS.iter().filter_map(|(myth, ids)| {
            let tried = self.probes.iter().filter(|probe| ids.contains(&probe.id.as_str()));
            let probe = tried.rev().max_by_key(|probe| probe.status)?;
            let case = probe.cases.iter().max_by_key(|case| (case.status, case.samples == 4));
            let answer = case.map(|case| format!("[{}x] {}", case.samples, case.observed));
            Some(vec![(*myth).into(), answer.unwrap_or_else(|| probe.observed.clone()).into()])
        });
        let title = "Claims that the specification denies";
        Table { title, header: &["Claim", "This driver"], rows: rows.collect() }
    }

    fn failure_table(&self) -> Table {
        let rows = self.with_status(Status::Fail).map(|probe| {
            let mut text = format!("{} ({})", probe.claim, probe.spec);
            for case in probe.cases.iter().filter(|case| case.status == Status::Fail) {
                let count = case.samples;
                text += &format!("\n[{count}x] expected {}", case.expected);
                text += &format!("\n[{count}x] observed {}", case.observed);
            }
            vec![toned(&probe.id, Status::Fail), text.into()]
        });
        Table {
            title: "Failures",
            header: &["Probe", "The rule, and how it was broken"],
            rows: rows.collect(),
        }
    }

    fn change_table(&self) -> Option<Table> {
        let cell = |value: &Option<String>| match value.as_deref() {
            None => toned("absent", Status::Unsupported),
            Some("fail") => toned("fail", Status::Fail),
            Some(text) => text.into(),
        };
        let title = "Changes from the saved report";
        let rows: Vec<_> = (self.changes.as_ref()?.iter())
            .map(|change| {
                vec![change.what.as_str().into(), cell(&change.before), cell(&change.after)]
            })
            .collect();
        Some(match rows.is_empty() {
            true => Table { title, header: &[], rows: vec![vec!["Changes".into(), "none".into()]] },
            false => Table { title, header: &["What", "Before", "Now"], rows },
        })
    }
}

impl Count {
    pub fn label(&self) -> String {
        match self.supersampling {
            Some([across, down]) => {
                format!("{}x (hybrid: {across}x{down} supersampled)", self.samples)
            }
            None => format!("{}x", self.samples),
        }
    }
}
