//! Imports go one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

/// Each module under `folder` with its code, less its comments and its tests.
fn read(folder: &Path, module: &Module, into: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = [module.clone(), vec![name.clone()]].concat();
        if name == "tests" {
        } else if path.is_dir() {
            read(&path, &inner, into);
        } else {
            let text = std::fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
            into.insert(if name == "mod" { module.clone() } else { inner }, code.join(" "));
        }
    }
}

/// `a::{b, c::d}` as `a::b` and `a::c::d`.
fn spelt_out(tree: &str) -> Vec<String> {
    let Some((before, after)) = tree.split_once('}') else { return vec![tree.into()] };
    let (before, inside) = before.rsplit_once('{').unwrap();
    let parts = inside.split(',').filter(|part| !part.is_empty());
    let trees: BTreeSet<_> = parts.map(|part| format!("{before}{part}{after}")).collect();
    trees.iter().flat_map(|tree| spelt_out(tree)).collect()
}

/// The modules that `code` names, in a `use` or in a path.
fn imports(of: &Module, code: &str, all: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let uses = code.split(';').filter_map(|statement| statement.rsplit_once(" use "));
    let uses = uses.filter(|(_, tree)| tree.contains("::") && !tree.contains(['"', '(']));
    let uses = uses.flat_map(|(_, tree)| spelt_out(&tree.replace(' ', "")));
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let paths = words.filter(|word| word.contains("::") && !word.ends_with(':')).map(String::from);
    let resolve = |path: String| {
        let mut module = of.clone();
        for part in path.split("::") {
            let inner = [module.clone(), vec![part.into()]].concat();
            match part {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if all.contains_key(&inner) => module = inner,
                _ => break,
            }
        }
        module
    };
    uses.chain(paths).map(resolve).filter(|module| module != of).collect()
}

#[test]
fn no_files_of_the_window_of_figures_or_of_gpu_import_each_other_in_a_circle() {
    let (source, mut all) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), BTreeMap::new());
    for folder in ["ui", "figure", "gpu"] {
        read(&source.join(folder), &vec![folder.into()], &mut all);
    }
    let mut left: BTreeMap<_, _> =
        all.iter().map(|(module, code)| (module.clone(), imports(module, code, &all))).collect();
    assert!(
        left[&vec!["ui".to_owned(), "lab".into(), "state".into()]]
            .iter()
            .any(|module| module.ends_with(&["gate".into()]))
    );
    // What imports nothing that is left, or is imported by nothing, is in no circle.
    while let Some(free) = left.iter().find(|(module, imports)| {
        !imports.iter().any(|other| left.contains_key(other))
            || !left.values().any(|others| others.contains(*module))
    }) {
        left.remove(&free.0.clone());
    }
    assert!(
        left.is_empty(),
        "{:?}",
        left.keys().map(|module| module.join("::")).collect::<Vec<_>>()
    );
}
