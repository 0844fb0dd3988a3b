//! A benchmark's results, and their tables.

use serde::Serialize;

use super::Group;
use crate::gpu::Driver;
use crate::render::Feature;
use crate::settings::Choice;

/// One measurement. What does not apply to it is absent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub group: Group,
    pub name: String,
    pub case: String,
    pub samples: u32,
    /// The median.
    pub ms: f64,
    /// The first and third quartiles.
    pub ms_quartiles: [f64; 2],
    pub rounds: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_test: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shades_per_pixel: Option<f64>,
    /// Off by more than 1/255 from the group's reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong_pixels: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_pixels: Option<u64>,
    /// The root mean square, in 255ths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetches_per_pixel: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// Of the targets that the technique writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    pub emulated: Vec<Feature>,
}

impl Row {
    pub(super) fn new(group: Group, name: &str, samples: u32) -> Self {
        Self {
            group,
            name: name.into(),
            case: "default".into(),
            samples,
            ms: 0.0,
            ms_quartiles: [0.0; 2],
            rounds: 0,
            edge_test: None,
            shades_per_pixel: None,
            wrong_pixels: None,
            edge_pixels: None,
            error: None,
            fetches_per_pixel: None,
            draws: None,
            nodes: None,
            bytes: None,
            emulated: vec![],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub version: u32,
    pub driver: Driver,
    pub size: [u32; 2],
    pub results: Vec<Row>,
}

type Column = (&'static str, fn(&Row) -> Option<String>);

const COLUMNS: [Column; 14] = [
    ("name", |row| Some(row.name.clone())),
    ("case", |row| Some(row.case.clone()).filter(|case| case != "default")),
    ("edge test", |row| row.edge_test.map(String::from)),
    ("ms", |row| Some(significant(row.ms))),
    ("quartiles", |row| Some(row.ms_quartiles.map(significant).join(" to "))),
    ("shades/pixel", |row| row.shades_per_pixel.map(|n| format!("{n:.3}"))),
    ("edge pixels", |row| row.edge_pixels.map(|n| n.to_string())),
    ("wrong pixels", |row| row.wrong_pixels.map(|n| n.to_string())),
    ("RMS error", |row| row.error.map(|n| format!("{n:.2}"))),
    ("fetches/pixel", |row| row.fetches_per_pixel.map(|n| format!("{n:.2}"))),
    ("draws", |row| row.draws.map(|n| n.to_string())),
    ("nodes", |row| row.nodes.map(|n| n.to_string())),
    ("MiB", |row| row.bytes.map(|n| format!("{:.1}", n as f64 / f64::from(1 << 20)))),
    ("emulated", |row| {
        row.emulated.iter().map(|f| f.name().to_owned()).reduce(|a, b| a + ", " + &b)
    }),
];

/// At least three digits.
fn significant(ms: f64) -> String {
    format!("{ms:.0$}", (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize)
}

/// The heading and the rows, with each column padded to one width. Empty columns are left out.
pub fn cells(rows: &[Row]) -> Vec<Vec<String>> {
    let mut lines = vec![vec![]; rows.len() + 1];
    for (heading, cell) in
        COLUMNS.iter().filter(|(_, cell)| rows.iter().any(|row| cell(row).is_some()))
    {
        let column: Vec<_> = [heading.to_string()]
            .into_iter()
            .chain(rows.iter().map(|row| cell(row).unwrap_or_default()))
            .collect();
        let width = column.iter().map(String::len).max().unwrap_or(0);
        lines.iter_mut().zip(column).for_each(|(line, cell)| line.push(format!("{cell:width$}")));
    }
    lines
}

impl Report {
    pub fn new(driver: Driver, size: [u32; 2], results: Vec<Row>) -> Self {
        Self { version: 1, driver, size, results }
    }

    fn tables(&self, driver: &str, table: impl Fn(&str, Vec<Vec<String>>) -> String) -> String {
        let [width, height] = self.size;
        let groups = self.results.chunk_by(|a, b| a.group == b.group).map(|rows| {
            let Row { group, samples, .. } = rows[0];
            table(&format!("{}, {samples}x. {}", group.name(), group.about()), cells(rows))
        });
        let heading = format!("{driver}, {width}x{height}. Median wall-clock times.");
        [heading].into_iter().chain(groups).collect::<Vec<_>>().join("\n\n")
    }

    pub fn text(&self) -> String {
        self.tables(
            &format!("{}, {}", self.driver.renderer, self.driver.version),
            |title, lines| {
                let lines = lines.iter().map(|line| format!("\n  {}", line.join("  ").trim_end()));
                title.to_owned() + &lines.collect::<String>()
            },
        )
    }

    pub fn markdown(&self) -> String {
        // As a code block, in which the driver's name is only text.
        let driver =
            format!("    {}, {}", self.driver.renderer, self.driver.version).replace('\n', " ");
        self.tables(&driver, |title, mut lines| {
            lines.insert(1, lines[0].iter().map(|heading| "-".repeat(heading.len())).collect());
            let lines = lines.iter().map(|line| format!("\n| {} |", line.join(" | ")));
            format!("{title}\n{}", lines.collect::<String>())
        })
    }
}
