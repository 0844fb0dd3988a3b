//! A report for the terminal, and as Markdown.

use super::report::{Assessment, Cost, Score};
use crate::render::{CAUSES, Culprit};
use crate::table::{Table, markdown_text, terminal_text};

/// Longer rankings are whole only in the JSON.
const MOST_CULPRITS: usize = 5;

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A row for each method. The times are there if they were measured.
pub fn score_table(report: &Assessment) -> Table {
    let header = ["method", "FLIP", "flicker", "fast", "PSNR", "shades", "MiB", "ms", "unbeaten"];
    let columns = if report.is_timed() { header.len() } else { header.len() - 2 };
    let row = |score: &Score| {
        let decimals = if score.ms < 10.0 { 2 } else { 1 };
        let cells = [
            score.method.name.clone(),
            format!("{:.4}", score.flip),
            format!("{:.2}", score.flicker),
            format!("{:.2}", score.flicker_fast),
            format!("{:.1}", score.psnr),
            format!("{:.2}", report.relative_shades(score)),
            format!("{:.1}", score.bytes as f64 / f64::from(1 << 20)),
            format!("{:.decimals$}", score.ms),
            if score.unbeaten { "yes" } else { "" }.into(),
        ];
        cells.into_iter().take(columns)
    };
    Table::new(&header[..columns], report.rows().map(row))
}

/// The worst few.
pub fn culprit_table(kind: &str, culprits: &[Culprit]) -> Table {
    let row = |culprit: &Culprit| {
        let shares = [culprit.share].into_iter().chain(culprit.causes.each());
        [culprit.name.clone()].into_iter().chain(shares.map(percent))
    };
    let header: Vec<_> = [kind, "share"].into_iter().chain(CAUSES.map(|(name, _)| name)).collect();
    Table::new(&header, culprits.iter().take(MOST_CULPRITS).map(row))
}

fn sections(report: &Assessment) -> Vec<(&'static str, Table)> {
    let mut scores = score_table(report);
    scores.header.push("is".into());
    for (row, score) in scores.rows.iter_mut().zip(report.rows()) {
        let twins =
            report.results.iter().filter(|twin| twin.same_as.as_ref() == Some(&score.method.name));
        let names = twins.map(|twin| format!("; the same as {}", twin.method.name));
        row.push((score.method.about.clone() + &names.collect::<String>()).into());
    }
    let points = report.shades_by_distance.iter().flat_map(|curve| {
        let point = |(distance, shades): (&f64, &f64)| (curve.samples, *distance, *shades);
        curve.distances.iter().zip(&curve.shades_per_pixel).map(point)
    });
    let mut distances: Vec<_> = points.clone().map(|(_, distance, _)| distance).collect();
    distances.sort_by(f64::total_cmp);
    distances.dedup();
    let shades = Table {
        header: ["distance".into()]
            .into_iter()
            .chain(distances.iter().map(f64::to_string))
            .collect(),
        rows: Vec::from_iter(report.shades_by_distance.iter().map(|curve| {
            let cell = |&distance: &f64| {
                let found = points.clone().find(|at| (at.0, at.1) == (curve.samples, distance));
                found.map_or("-".into(), |(.., shades)| format!("{shades:.2}").into())
            };
            [format!("{}x", curve.samples).into()]
                .into_iter()
                .chain(distances.iter().map(cell))
                .collect()
        })),
    };
    let all = vec![
        (
            match report.cost {
                Cost::Time => {
                    "Lower FLIP and flicker (slow, then fast) are better. Unbeaten: no row has less FLIP in less time."
                }
                Cost::Counts => {
                    "Lower FLIP and flicker (slow, then fast) are better. Unbeaten: no row has less FLIP for no more\n\
                    shades and MiB. A software driver's times do not count."
                }
            },
            scores,
        ),
        ("Shades in a covered pixel, as the camera backs away.", shades),
        (
            "Causes of the error, with the settings as they stand.",
            Table::new(&CAUSES.map(|(name, _)| name), [report.blame.causes.each().map(percent)]),
        ),
        ("The worst materials.", culprit_table("material", &report.blame.materials)),
        ("The worst objects.", culprit_table("object", &report.blame.objects)),
    ];
    all.into_iter().filter(|(_, table)| !table.rows.is_empty() && table.header.len() > 1).collect()
}

fn write(report: &Assessment, escape: fn(&str) -> String, table: fn(&Table) -> String) -> String {
    let Assessment { driver, size: [width, height], truth_samples, scored_pixels, .. } = report;
    let mut out = escape(&format!(
        "{}, {}, {width}x{height}. {scored_pixels} pixels are scored, with up to {truth_samples} samples each.",
        driver.renderer, driver.version
    )) + "\n";
    for (title, rows) in sections(report) {
        out += &format!("\n{title}\n{}", table(&rows));
    }
    report.summary.iter().fold(out + "\n", |out, sentence| out + &escape(sentence) + "\n")
}

pub fn text(report: &Assessment) -> String {
    write(report, terminal_text, Table::text)
}

pub fn markdown(report: &Assessment) -> String {
    write(report, markdown_text, |table| format!("\n{}", table.markdown()))
}
