//! Brings older settings up to today's version. `tests/data` has files of each.

use toml::{Table, Value};

use super::key::{split_assignment, split_list};

/// The newest format that this build reads, and the one that it writes.
pub const VERSION: i64 = 3;

/// What version 3 no longer has.
const RETIRED_IN_3: Retired = Retired { keys: RETIRED_KEYS, values: RETIRED_VALUES };

/// Dotted keys that are dropped, whatever their value.
const RETIRED_KEYS: &[&str] = &["import.materials", "shader.sample_rules"];

/// A dotted key, a choice that it no longer has, and the one that takes its place.
const RETIRED_VALUES: &[[&str; 3]] = &[["picture.digits", "middle", "clear"]];

/// Keys that are new in version 2 and whose default would change a version 1 picture, each with
/// the value, as TOML, that keeps it.
const KEEPS_VERSION_1: &[(&str, &str)] =
    &[("figure.inset_rows", "6"), ("figure.names", "false"), ("shader.guess", "false")];

/// The same, for keys that matter only if the settings name a model.
const KEEPS_VERSION_1_MODEL: &[(&str, &str)] = &[
    ("materials.normal_maps", "false"),
    ("materials.occlusion_maps", "false"),
    ("materials.minification", "'trilinear'"),
    ("import.framing", "'box'"),
];

/// Before version 3 a model was drawn at rest, and without its lines and points. A figure's camera,
/// pin and insets were placed by that.
const KEEPS_VERSION_2_MODEL: &[(&str, &str)] =
    &[("animation.clip", "'none'"), ("import.lines_and_points", "false")];

/// A file with no version has today's defaults, but may have been written for any release.
pub fn migrate(file: &mut Table, version: Option<i64>) {
    if version == Some(1) {
        let for_model = if file.contains_key("model") { KEEPS_VERSION_1_MODEL } else { &[] };
        for (key, value) in KEEPS_VERSION_1.iter().chain(for_model) {
            supply(file, key, value.parse().expect("a TOML value"));
        }
    }
    if matches!(version, Some(1 | 2)) && file.contains_key("model") {
        for (key, value) in KEEPS_VERSION_2_MODEL {
            supply(file, key, value.parse().expect("a TOML value"));
        }
    }
    if version.is_none_or(|version| version < 3) {
        drop_ignored_sample_rules(file, version != Some(1));
        RETIRED_IN_3.remove_from(file);
    }
}

/// Before version 3, the shader view ignored these keys of `[coverage]` unless `shader.sample_rules`
/// was on. Each side of a comparison keeps them only if it obeyed them.
fn drop_ignored_sample_rules(file: &mut Table, was_on_by_default: bool) {
    const RULES: [&str; 6] =
        ["alpha", "shading", "rate", "sample_mask", "sample_coverage", "invert_coverage"];
    let is_on = file.get("shader").and_then(|own| own.get("sample_rules")?.as_bool());
    let is_on = is_on.unwrap_or(was_on_by_default);
    let is_shader = file.get("view").and_then(Value::as_str) == Some("shader");
    let mut ignored = vec![];
    if let Some(Value::Table(coverage)) = file.get_mut("coverage").filter(|_| is_shader && !is_on) {
        let take = |rule| Some(format!("coverage.{rule}={}", coverage.remove(rule)?).into());
        ignored.extend(RULES.into_iter().filter_map(take));
    }
    let side_b = file.get_mut("compare").and_then(|own| own.get_mut("b")?.as_array_mut());
    let Some(changes) = side_b else { return };
    let assigned = |entry: &Value, wanted: &str| {
        let (key, value) = split_assignment(entry.as_str()?).ok()?;
        (key == wanted).then(|| value.trim_matches(['"', '\'']).to_owned())
    };
    let last = |key| changes.iter().rev().find_map(|entry| assigned(entry, key));
    let is_shader = last("view").map_or(is_shader, |view| view == "shader");
    if is_shader && !last("shader.sample_rules").map_or(is_on, |on| on == "on" || on == "true") {
        changes.retain(|entry| {
            RULES.iter().all(|rule| assigned(entry, &format!("coverage.{rule}")).is_none())
        });
    } else {
        changes.splice(..0, ignored);
    }
}

struct Retired {
    keys: &'static [&'static str],
    values: &'static [[&'static str; 3]],
}

impl Retired {
    /// From the file's own keys, from side B's changes and from a grid's axes.
    fn remove_from(&self, file: &mut Table) {
        self.remove_below("", file);
        for (section, key) in [("compare", "b"), ("figure", "grid")] {
            let list = file.get_mut(section).and_then(|table| table.get_mut(key)?.as_array_mut());
            if let Some(list) = list {
                list.retain_mut(|entry| self.keeps_assignment(entry));
            }
        }
    }

    fn remove_below(&self, prefix: &str, table: &mut Table) {
        table.retain(|name, value| {
            let key = format!("{prefix}{name}");
            match value {
                Value::Table(inner) => self.remove_below(&format!("{key}."), inner),
                Value::String(choice) => *choice = self.successor(&key, choice).into(),
                _ => {}
            }
            !self.keys.contains(&key.as_str())
        });
    }

    fn keeps_assignment(&self, entry: &mut Value) -> bool {
        let Some(Ok((key, values))) = entry.as_str().map(split_assignment) else { return true };
        let is_kept = !self.keys.contains(&key);
        if self.values.iter().any(|[retired, ..]| *retired == key) {
            let values = split_list(values);
            let values = values.iter().map(|it| self.successor(key, it.trim_matches(['"', '\''])));
            *entry = format!("{key}={}", values.collect::<Vec<_>>().join(",")).into();
        }
        is_kept
    }

    fn successor<'a>(&self, key: &str, choice: &'a str) -> &'a str {
        let row = self.values.iter().find(|row| row[..2] == [key, choice]);
        row.map_or(choice, |row| row[2])
    }
}

/// A key that the file does have is left alone.
fn supply(table: &mut Table, key: &str, value: Value) {
    match key.split_once('.') {
        None => drop(table.entry(key).or_insert(value)),
        Some((section, rest)) => {
            // Anything but a table is refused later, by name.
            if let Value::Table(inner) = table.entry(section).or_insert(Table::new().into()) {
                supply(inner, rest, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Key, Settings};

    fn changed(text: &str) -> Vec<(Key, Value)> {
        Settings::from_toml(text).unwrap().changes().unwrap()
    }

    #[test]
    fn version_1_gets_each_value_that_keeps_its_picture_and_no_other() {
        let changes = changed("version = 1\nmodel = 'a.glb'");
        let kept = [KEEPS_VERSION_1, KEEPS_VERSION_1_MODEL, KEEPS_VERSION_2_MODEL].concat();
        for (key, value) in &kept {
            assert!(changes.contains(&(Key::named(key).unwrap(), value.parse().unwrap())), "{key}");
        }
        assert_eq!(changes.len(), 1 + kept.len());
        assert_eq!(changed("version = 1").len(), KEEPS_VERSION_1.len());
    }

    #[test]
    fn version_2_keeps_its_model_as_it_stood_and_loses_what_kept_old_pixels() {
        let old =
            "version = 2\nmodel = 'a.glb'\nimport.materials = 'basic'\npicture.digits = 'middle'";
        let today = "model = 'a.glb'\nanimation.clip = 'none'\nimport.lines_and_points = false";
        assert_eq!(Settings::from_toml(old).unwrap(), Settings::from_toml(today).unwrap());
    }

    #[test]
    fn a_migrated_file_is_saved_as_todays_version_and_reads_back_the_same() {
        let old = "version = 1\nmodel = 'a.glb'\n[materials]\nnormal_maps = true";
        let old = Settings::from_toml(old).unwrap();
        assert!(old.materials.normal_maps && !old.materials.occlusion_maps);
        let saved = old.to_toml().unwrap();
        assert!(saved.starts_with("version = 3\n"));
        assert_eq!(Settings::from_toml(&saved), Ok(old));
    }

    #[test]
    fn a_file_of_todays_version_or_of_none_has_todays_defaults() {
        assert_eq!(changed("version = 3\nmodel = 'a.glb'").len(), 1);
        assert_eq!(changed("model = 'a.glb'").len(), 1);
    }

    #[test]
    fn what_is_retired_leaves_the_keys_side_b_and_the_grid() {
        let retired = Retired { keys: &["a.gone"], values: &[["a.kept", "old", "new"]] };
        let mut file: Table = "a = { gone = 1, kept = 'old', other = 'old' }
            compare.b = ['a.gone=2', 'a.kept = \"old\"', 'a.other=old']
            figure.grid = ['a.kept=x,old', 'a.gone=1,2']"
            .parse()
            .unwrap();
        retired.remove_from(&mut file);
        let expected = "a = { kept = 'new', other = 'old' }
            compare.b = ['a.kept=new', 'a.other=old']
            figure.grid = ['a.kept=x,new']";
        assert_eq!(file, expected.parse().unwrap());
    }

    #[test]
    fn an_old_shader_view_gets_only_the_sample_rules_that_it_obeyed() {
        let masks = |head: &str, b: &str| {
            let text = format!("{head}\ncoverage.sample_mask = 5\ncompare.b = [{b}]");
            let mut settings = Settings::from_toml(&text).unwrap();
            let a = settings.coverage.sample_mask;
            for change in settings.compare.b.clone() {
                change.apply(&mut settings).unwrap();
            }
            [a, settings.coverage.sample_mask]
        };
        let off = "version = 2\nview = 'shader'\nshader.sample_rules = false";
        assert_eq!(masks("version = 1\nview = 'shader'", "'samples=1'"), [None; 2]);
        assert_eq!(masks("version = 1", "'samples=1'"), [Some(5); 2]);
        assert_eq!(masks("version = 2\nview = 'shader'", "'samples=1'"), [Some(5); 2]);
        assert_eq!(masks(off, "'coverage.sample_mask=3'"), [None; 2]);
        assert_eq!(masks(off, "'view=coverage'"), [None, Some(5)]);
        assert_eq!(masks(off, "'shader.sample_rules=on'"), [None, Some(5)]);
    }

    /// What a migration supplied would be laid over the user's own settings with the preset.
    #[test]
    fn no_preset_needs_migrating() {
        for file in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/presets")).unwrap()
        {
            let path = file.unwrap().path();
            let table: Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
            assert_eq!(table["version"].as_integer(), Some(VERSION), "{path:?}");
        }
    }
}
