//! The report as Markdown, to paste into an issue.

use std::fmt::Write;

use super::report::{Report, Reproduction};
use super::tables::Table;
use super::text::draw_positions;

impl Report {
    pub fn to_markdown(&self) -> String {
        let mut out = format!("## samplescope {} driver check\n\n", escape(&self.samplescope));
        let _ = writeln!(out, "{}.\n", self.summary());
        // What a maintainer needs comes first: the driver, and what it got wrong.
        let [driver, facts @ ..] = &self.fact_tables();
        write_table(&mut out, driver);
        self.finding_tables().iter().for_each(|table| write_table(&mut out, table));
        for probe in &self.probes {
            if let Some(steps) = &probe.reproduce {
                write_steps(&mut out, &probe.id, steps);
            }
        }
        self.probe_tables().iter().chain(facts).for_each(|table| write_table(&mut out, table));
        write_table(&mut out, &self.count_table());
        write_code(&mut out, "text", &draw_positions(&self.counts));
        out
    }
}

fn write_table(out: &mut String, table: &Table) {
    let header = if table.header.is_empty() { &["", ""] } else { table.header };
    let _ = writeln!(out, "### {}\n\n| {} |", table.title, header.join(" | "));
    let _ = writeln!(out, "{}|", "|---".repeat(header.len()));
    for row in &table.rows {
        let cells = row.iter().map(|cell| match cell.tone {
            Some(super::Status::Fail) => format!("**{}**", escape(&cell.text)),
            _ => escape(&cell.text),
        });
        let _ = writeln!(out, "| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    out.push('\n');
}

fn write_steps(out: &mut String, id: &str, steps: &Reproduction) {
    let samples = steps.samples;
    let _ = writeln!(out, "<details><summary>To reproduce {id} at {samples}x</summary>\n");
    write_code(out, "sh", &format!("samplescope check --only {id}"));
    write_code(out, "c", &steps.state);
    for (number, shader) in (1..).zip(&steps.shaders) {
        let _ = writeln!(out, "Shader {number}:\n");
        write_code(out, "glsl", shader);
    }
    out.push_str("</details>\n\n");
}

fn write_code(out: &mut String, language: &str, code: &str) {
    let _ = writeln!(out, "```{language}\n{}\n```\n", code.trim_end());
}

/// Keeps text as text inside a table's cell. An underscore within a word needs no escape.
fn escape(text: &str) -> String {
    let mut out = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let in_word = out.ends_with(char::is_alphanumeric)
            && chars.peek().is_some_and(|next| next.is_alphanumeric());
        match c {
            '\n' => out.push_str("<br>"),
            '_' if in_word => out.push(c),
            _ if "\\`*_[]<>|&~#@$".contains(c) => out.extend(['\\', c]),
            _ if c.is_control() => out.push(' '),
            _ => out.push(c),
        }
    }
    out
}
