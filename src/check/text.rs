//! The report for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::report::{Count, Report, Status};
use super::tables::{Cell, Table};

const BOLD: Style = Style::new().bold();
/// Longer cells are wrapped.
const WIDEST_CELL: usize = 86;

fn style(tone: Option<Status>) -> Style {
    match tone {
        Some(Status::Pass) => AnsiColor::Green.on_default(),
        Some(Status::Fail) => AnsiColor::Red.on_default().bold(),
        Some(Status::Info) => AnsiColor::Cyan.on_default(),
        Some(Status::Unsupported) => Style::new().dimmed(),
        None => Style::new(),
    }
}

impl Report {
    /// With ANSI colours. `in_full` adds each failure's state and shaders.
    pub fn to_text(&self, in_full: bool) -> String {
        let mut out = String::new();
        self.fact_tables().iter().for_each(|table| write_table(&mut out, table));
        let _ = writeln!(out, "{BOLD}Sample positions{BOLD:#}\n{}", draw_positions(&self.counts));
        // In a terminal, the end is what stays in sight.
        let results = self.probe_tables().into_iter().chain(self.finding_tables());
        results.for_each(|table| write_table(&mut out, &table));
        let failures = self.probes.iter().filter_map(|p| Some((&p.id, p.reproduce.as_ref()?)));
        for (id, steps) in failures.clone().filter(|_| in_full) {
            let _ = writeln!(out, "{BOLD}{id} at {}x{BOLD:#}\n{}", steps.samples, steps.state);
            for (number, shader) in (1..).zip(&steps.shaders) {
                let _ = writeln!(out, "{BOLD}Shader {number}{BOLD:#}\n{shader}");
            }
        }
        if let Some((id, _)) = failures.clone().next().filter(|_| !in_full) {
            let _ =
                writeln!(out, "For a failure's state and shaders: samplescope check --only {id}");
        }
        out + &self.summary()
    }
}

fn write_table(out: &mut String, table: &Table) {
    let header: Vec<Cell> = table.header.iter().map(|&text| text.into()).collect();
    let rows = || std::iter::once(&header).chain(&table.rows);
    let width = |column: usize| {
        let lines = rows().filter_map(|row| row.get(column)).flat_map(|cell| wrap(&cell.text));
        lines.map(|line| line.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let _ = writeln!(out, "{BOLD}{}{BOLD:#}", table.title);
    for (index, row) in rows().enumerate() {
        let cells: Vec<_> = row.iter().map(|cell| wrap(&cell.text)).collect();
        for n in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for ((lines, cell), width) in cells.iter().zip(row).zip(&widths) {
                let text = lines.get(n).map_or("", String::as_str);
                let style = if index == 0 { Style::new().underline() } else { style(cell.tone) };
                let style = if text.is_empty() { Style::new() } else { style };
                let padding = width - text.chars().count();
                let _ = write!(line, "  {style}{text}{style:#}{:padding$}", "");
            }
            let _ = writeln!(out, "{}", line.trim_end());
        }
    }
    out.push('\n');
}

/// Breaks at spaces. Control characters in a driver's text do not reach the terminal.
fn wrap(text: &str) -> Vec<String> {
    let mut lines = vec![];
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split(|c: char| c == ' ' || c.is_control()) {
            if !line.is_empty() && line.len() + word.len() > WIDEST_CELL {
                lines.push(std::mem::replace(&mut line, "  ".into()).trim_end().to_owned());
            }
            line.extend([word, " "]);
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
}

/// Each multisampled pixel as a box with its samples' numbers in it, three to a row.
pub fn draw_positions(counts: &[Count]) -> String {
    let boxes: Vec<_> = counts.iter().filter(|count| count.samples > 1).map(draw_pixel).collect();
    let mut out = String::new();
    for row in boxes.chunks(3) {
        for n in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = row.iter().map(|lines| {
                format!("  {:1$}", lines.get(n).map_or("", String::as_str), lines[1].len())
            });
            let _ = writeln!(out, "{}", parts.collect::<String>().trim_end());
        }
    }
    out
}

fn draw_pixel(count: &Count) -> Vec<String> {
    let cells = if count.samples > 8 { 16 } else { 8 };
    let mut grid = vec![vec![" .".to_owned(); cells]; cells];
    for (sample, position) in count.positions.iter().enumerate() {
        let [x, y] = position.map(|share| ((share * cells as f32) as usize).min(cells - 1));
        grid[cells - 1 - y][x] = format!("{sample:2}");
    }
    let edge = format!("+{}+", "-".repeat(2 * cells + 1));
    let rows = grid.iter().map(|row| format!("|{} |", row.concat()));
    [count.label(), edge.clone()].into_iter().chain(rows).chain([edge]).collect()
}
