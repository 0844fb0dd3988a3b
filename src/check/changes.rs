//! What changed between two reports.

use serde::{Deserialize, Serialize};

use super::report::{Outcome, Report};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// A probe's id, or the name of a fact.
    pub what: String,
    /// Nothing, where one of the reports lacks it.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Report {
    /// Fills in `changes`.
    pub fn compare_with(&mut self, old: &Self) {
        let (before, after) = (old.facts(), self.facts());
        let mut changes = differences(
            &before,
            &after,
            |(name, _)| name,
            |old, new| [old, new].map(|fact| fact.map(|(_, value)| value.clone())),
        );
        changes.extend(differences(&old.probes, &self.probes, |probe| &probe.id, probe_change));
        self.changes = Some(changes);
    }

    /// Every fact, by name.
    fn facts(&self) -> Vec<(String, String)> {
        let tables = [self.driver_table(), self.feature_table(), self.format_table()];
        let tables = tables.into_iter().chain([self.count_table(), self.limit_table()]);
        let mut facts = vec![];
        for table in tables {
            for row in &table.rows {
                for (column, cell) in row.iter().enumerate().skip(1) {
                    let heading = table.header.get(column).unwrap_or(&"");
                    let name = format!("{} {}", row[0].text, heading.to_lowercase());
                    facts.push((name.trim_end().to_owned(), cell.text.clone()));
                }
            }
        }
        facts
    }
}

/// Pairs items by name, and keeps those that `describe` tells apart.
fn differences<T>(
    before: &[T],
    after: &[T],
    name: fn(&T) -> &String,
    describe: fn(Option<&T>, Option<&T>) -> [Option<String>; 2],
) -> Vec<Change> {
    let find = |items: &'_ [T], like: &T| items.iter().position(|item| name(item) == name(like));
    let kept =
        after.iter().map(|new| (name(new), find(before, new).map(|n| &before[n]), Some(new)));
    let gone = before.iter().filter(|old| find(after, old).is_none());
    let pairs = kept.chain(gone.map(|old| (name(old), Some(old), None)));
    let changes = pairs.map(|(what, old, new)| {
        let [before, after] = describe(old, new);
        Change { what: what.clone(), before, after }
    });
    changes.filter(|change| change.before != change.after).collect()
}

/// A change of status or else, where the status is not a pass, of what a count that both have gave.
fn probe_change(old: Option<&Outcome>, new: Option<&Outcome>) -> [Option<String>; 2] {
    use super::Status::Pass;
    let shared = old.zip(new).filter(|(old, new)| old.status == new.status && new.status != Pass);
    let differs = shared.is_some_and(|(old, new)| {
        let mut pairs = old.cases.iter().flat_map(|a| new.cases.iter().map(move |b| (a, b)));
        pairs.any(|(a, b)| a.samples == b.samples && a.observed != b.observed)
    });
    let describe = |probe: &Outcome| match differs {
        true => probe.observed.clone(),
        false => probe.status.name().into(),
    };
    [old.map(describe), new.map(describe)]
}
