//! Which of the scene's objects are drawn.

use std::collections::HashSet;

use super::section;

section! {
    /// An entry is a name, for every object that has it, or `#` and an object's place, from 0.
    Objects {
        /// Objects that are not drawn, and cast no shadow. The camera, the lights and the
        /// triangles' numbers stay as they were.
        hidden: Vec<String> = vec![],
        /// If there are any, the others are not drawn.
        only: Vec<String> = vec![],
        /// Drawn with `glPolygonOffset(-2, -2)`, so that they win against what lies in their plane.
        raised: Vec<String> = vec![],
    }
}

/// For each of `names`, whether an entry stands for it.
pub fn among(entries: &[String], names: &[String]) -> Vec<bool> {
    let listed: HashSet<&String> =
        entries.iter().filter(|entry| place_in(entry, names).is_none()).collect();
    let mut found: Vec<_> = names.iter().map(|name| listed.contains(name)).collect();
    for place in entries.iter().filter_map(|entry| place_in(entry, names)) {
        found[place] = true;
    }
    found
}

fn place_in(entry: &str, names: &[String]) -> Option<usize> {
    entry.strip_prefix('#')?.parse().ok().filter(|&place| place < names.len())
}

/// The entry for one object alone. A name outlasts a new export of the model; a place may not.
pub fn entry_for(place: usize, names: &[String]) -> String {
    let name = &names[place];
    let shared = names.iter().filter(|other| *other == name).count() > 1;
    if shared || name.is_empty() || name.starts_with('#') {
        format!("#{place}")
    } else {
        name.clone()
    }
}

/// Makes `entries` stand for this object or not, and for each of the others as before.
pub fn enter(entries: &mut Vec<String>, place: usize, names: &[String], wanted: bool) {
    let before = among(entries, names);
    entries
        .retain(|entry| place_in(entry, names).map_or(*entry != names[place], |own| own != place));
    let after = among(entries, names);
    let missing =
        |&other: &usize| if other == place { wanted } else { before[other] && !after[other] };
    entries.extend((0..names.len()).filter(missing).map(|other| entry_for(other, names)));
}

impl Objects {
    /// For each of a scene's objects, whether it is drawn.
    pub fn shown(&self, names: &[String]) -> Vec<bool> {
        let pairs = among(&self.hidden, names).into_iter().zip(among(&self.only, names));
        pairs.map(|(hidden, listed)| !hidden && (listed || self.only.is_empty())).collect()
    }

    /// A sentence for each entry that stands for no object.
    pub fn notes(&self, names: &[String]) -> Vec<String> {
        let entries = self.hidden.iter().chain(&self.only).chain(&self.raised);
        let unknown =
            entries.filter(|entry| place_in(entry, names).is_none() && !names.contains(entry));
        unknown
            .map(|entry| format!("the scene has no object {entry:?} to hide, isolate or raise"))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entering_one_object_leaves_every_other_as_it_was() {
        let names = ["wall", "", "wall", "#0", "door", "wall"].map(String::from);
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..50 {
            let mut entries = vec!["wall".to_owned()];
            let mut expected = vec![true, false, true, false, false, true];
            for _ in 0..6 {
                let (place, wanted) = (rng.usize(..names.len()), rng.bool());
                enter(&mut entries, place, &names, wanted);
                expected[place] = wanted;
                assert_eq!(among(&entries, &names), expected, "{entries:?}");
            }
        }
    }
}
