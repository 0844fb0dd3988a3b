//! The verdict. Each sentence states rows of the report, and so nothing that was not measured.

use super::methods::Family;
use super::recipes::{Goal, WORTHWHILE};
use super::report::{Assessment, Cost, Score};
use crate::render::{CAUSES, Motion};

pub fn sentences(report: &Assessment) -> Vec<String> {
    let Some(current) = report.current() else { return vec![] };
    let found = |is_first| {
        let own = report.findings.iter().filter(move |own| own.is_beyond_remedies() == is_first);
        own.map(|finding| finding.text.clone())
    };
    let mut all: Vec<_> = found(true).collect();
    all.push(match (report.scored_pixels, current.flip) {
        (0, _) => "Nothing is in view, so nothing is scored.".into(),
        (_, 0.0) => "The picture is the same as the truth.".into(),
        _ => cause(report, current),
    });
    all.extend(found(false));
    if current.flip > 0.0 {
        all.extend(recipes(report, current));
        all.extend(ladder(report, current));
        all.extend(temporal(report, current));
    }
    all
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share.abs())
}

/// Such as "12% less error".
fn change(now: f64, then: f64, what: &str) -> String {
    match then / now - 1.0 {
        change if change.is_infinite() => format!("more {what}"),
        change if change >= WORTHWHILE => format!("{} more {what}", percent(change)),
        change if change <= -WORTHWHILE => format!("{} less {what}", percent(change)),
        _ => format!("the same {what}"),
    }
}

/// A blur would flicker little too, so flicker is never given without the error.
fn effects(current: &Score, other: &Score) -> String {
    format!(
        "{}, {} in slow motion and {} in fast",
        change(current.flip, other.flip, "error"),
        change(current.flicker, other.flicker, "flicker"),
        change(current.flicker_fast, other.flicker_fast, "flicker"),
    )
}

fn price(report: &Assessment, current: &Score, other: &Score) -> String {
    let work = match report.cost {
        Cost::Time => change(current.ms, other.ms, "time"),
        Cost::Counts => change(current.shades as f64, other.shades as f64, "shading"),
    };
    format!("{work} and {}", change(current.bytes as f64, other.bytes as f64, "memory"))
}

fn cause(report: &Assessment, current: &Score) -> String {
    let shares = report.blame.causes.each();
    let main = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
    let parts = report.blame.materials.iter().map(|own| (own.causes.each()[main], &own.name));
    let all: f64 = parts.clone().map(|(part, _)| part).sum();
    let place = match parts.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((part, name)) if part > 0.5 * all => format!(", mainly on '{name}'"),
        Some((part, name)) if part > 0.0 => format!(", worst on '{name}'"),
        _ => String::new(),
    };
    format!(
        "{} of the error at {}x is {} ({}){place}.",
        if shares[main] > 0.5 { "Most" } else { "The largest part" },
        current.method.samples,
        if CAUSES[main].0 == "resolve" { "the resolve" } else { CAUSES[main].0 },
        percent(shares[main])
    )
}

/// Each with its `--set` line.
fn recipes(report: &Assessment, current: &Score) -> Vec<String> {
    let mut lines = vec![];
    for alike in report.recipes.chunk_by(|a, b| a.score.method.set == b.score.method.set) {
        let goal = match (alike.len(), alike[0].goal) {
            (1, Goal::Error) => "error",
            (1, Goal::Flicker) => "flicker in slow motion",
            _ => "error or flicker",
        };
        let best = &alike[0].score;
        let (samples, about) = (best.method.samples, &best.method.about);
        if best.method.set.is_empty() {
            let enough = percent(WORTHWHILE);
            lines.push(format!(
                "At {samples}x, no remedies that were tried remove {enough} of the {goal}."
            ));
            continue;
        }
        lines.push(format!(
            "For the least {} at {samples}x, use {about}: {}, for {}.",
            goal.replace(" or ", " and "),
            effects(current, best),
            price(report, current, best)
        ));
        lines.push(alike[0].set_line());
    }
    lines
}

/// The next steps up from the present count.
fn ladder(report: &Assessment, current: &Score) -> Option<String> {
    let samples = current.method.samples;
    let mut rungs = report.of(Family::Baseline).chain(report.of(Family::Msaa));
    let from = rungs.find(|rung| rung.method.samples == samples)?;
    let more = report.of(Family::Msaa).find(|rung| rung.method.samples > samples);
    let each = report.of(Family::Ssaa).find(|rung| rung.method.samples >= samples);
    let step =
        |to: &Score| format!("{} has {}", to.method.about, change(from.flip, to.flip, "error"));
    let steps: Vec<_> = more.into_iter().chain(each).map(step).collect();
    (!steps.is_empty()).then(|| format!("Against {}, {}.", from.method.about, steps.join(", and ")))
}

/// A sentence on temporal AA, whose worth depends on the motion more than any other method's does.
fn temporal(report: &Assessment, current: &Score) -> Option<String> {
    let taa =
        report.results.iter().find(|row| row.method.name == "taa" && row.same_as.is_none())?;
    let [slow, fast] = [Motion::Slow, Motion::Fast].map(Motion::turn);
    Some(format!(
        "Our temporal AA alone has {} ({slow} and {fast} degrees a second).",
        effects(current, taa)
    ))
}
