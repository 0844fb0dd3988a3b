//! The files in `tests/data` were written by releases. They must open for ever: never save them again.

use toml::{Table, Value};

use super::{Sandbox, source};

/// Keys and choices that a migration replaces, and files, which an export names in its own way.
const RESPELT: [&str; 10] = [
    "version",
    "import.materials",
    "picture.digits",
    "shader.sample_rules",
    "model",
    "shader.file",
    "shader.source",
    "shader.includes",
    "shader.uniforms",
    "shader.inputs",
];

fn entries(text: &str) -> Vec<(String, Value)> {
    let flatten = |(key, value): (String, Value)| match value {
        Value::Table(table) => table.into_iter().map(|(k, v)| (format!("{key}.{k}"), v)).collect(),
        value => vec![(key, value)],
    };
    text.parse::<Table>().unwrap().into_iter().flat_map(flatten).collect()
}

fn with_copy_of(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(source("tests/data").join(name)).unwrap());
    // Version 2 names it in a folder that is long gone.
    sandbox.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox
}

#[test]
fn settings_and_figures_of_each_version_open_with_every_value() {
    for (version, endings) in [(1, &["toml", "png"][..]), (2, &["toml", "png", "svg", "pdf"])] {
        let saved = std::fs::read_to_string(source(&format!("tests/data/version-{version}.toml")));
        let saved = entries(&saved.unwrap());
        for name in endings.iter().map(|ending| format!("version-{version}.{ending}")) {
            let sandbox = with_copy_of(&name);
            sandbox.ok(&format!("render {name} --embed-shader --out again.png"));
            let now = entries(&sandbox.chunk("again.png", "samplescope settings"));
            for entry in saved.iter().filter(|(key, _)| !RESPELT.contains(&key.as_str())) {
                assert!(now.contains(entry), "{name} has lost {entry:?}");
            }
            // Only text that runs is embedded.
            sandbox.ok(&format!("render {name} --view shader --embed-shader --out again.png"));
            let now = entries(&sandbox.chunk("again.png", "samplescope settings"));
            assert!(now.contains(saved.iter().find(|(key, _)| key == "shader.source").unwrap()));
        }
    }
}

#[test]
fn a_figure_of_version_2_draws_its_own_shader_on_the_model_beside_it() {
    let sandbox = with_copy_of("version-2.png");
    let run = sandbox.run("render version-2.png --style bare --out again.png --stats a.json");
    assert_eq!(sandbox.json("a.json")["triangles"], 1);
    // Red comes from the include that the figure carries, and blue from its uniform.
    assert!(sandbox.image("again.png").pixels().any(|pixel| pixel.0 == [255, 0, 255]));
    assert!(run.stderr.contains("will lack") && run.stderr.contains("tinted.frag"), "{run:?}");
    let saved = sandbox.chunk("again.png", "samplescope settings");
    assert!(!saved.contains("/srv") || saved.contains("../srv"), "{saved}");
}
