//! The user's shader, from its files to a PNG that carries them.

use super::Sandbox;

const RENDER: &str = "render --scene solids --size 24x16";

fn middle(sandbox: &Sandbox, name: &str) -> [u8; 3] {
    sandbox.image(name).get_pixel(12, 8).0
}

#[test]
fn a_png_carries_the_stages_the_includes_and_the_values() {
    let sandbox = Sandbox::new();
    sandbox.write("src/pick.glsl", "#define PICK(v) v.x\n");
    sandbox.write("lib/pick.glsl", "#define PICK_TOO(v) v.y\n");
    sandbox.write("lib/all.glsl", "#pragma once\n#include \"pick.glsl\"\n");
    sandbox.write("src/a.vert", "in vec2 corner; out vec2 v; in vec2 extra;\nvoid main() { v = extra; gl_Position = vec4(corner, 0, 1); }");
    sandbox.write(
        "src/a.frag",
        "#include \"pick.glsl\"\n#include <all.glsl>\nin vec2 v; uniform U { vec2 k; } u; out vec4 o;\n\
         void main() { o = vec4(PICK(v), PICK_TOO(u.k), BLUE, 1); }",
    );
    let flags = "--fragment-shader src/a.frag --vertex-shader src/a.vert --include-dir lib --define BLUE=1 \
                 --uniform u.k=1,0 --input extra=1,0 --input corner=position";
    sandbox.ok(&format!("{RENDER} {flags} --embed-shader --out first.png --stats stats.json"));
    assert_eq!(middle(&sandbox, "first.png"), [255, 0, 255]);
    let stats = sandbox.json("stats.json");
    let member =
        stats["bindings"].as_array().unwrap().iter().find(|row| row["name"] == "u.k").unwrap();
    assert_eq!(
        (&member["kind"], &member["value"], &member["guessed"]),
        (&"uniform".into(), &"1,0".into(), &false.into())
    );
    assert_eq!(stats["not_finite"], 0);

    sandbox.write("lib/pick.glsl", "#error changed\n");
    std::fs::remove_dir_all(sandbox.path("src")).unwrap();
    sandbox.ok("render first.png --out again.png");
    assert_eq!(sandbox.image("again.png"), sandbox.image("first.png"));
}

#[test]
fn includes_are_found_as_engines_name_them() {
    let sandbox = Sandbox::new();
    sandbox.write("shaders/lod/red.glsl", "float red() { return 1.0; }\n");
    sandbox.write("shaders/include/green.glsl", "float green() { return 0.0; }\n");
    sandbox.write("shaders/lod/blue.glsl", "float blue() { return 1.0; }\n");
    sandbox.write(
        "shaders/lod/a.frag",
        "#import <game:lod/red.glsl>\n#import <game:lod/red.glsl>\n#moj_import <green.glsl>\n\
         #pragma include <blue>\nout vec4 o; void main() { o = vec4(red(), green(), blue(), 1); }",
    );
    sandbox.ok(&format!("{RENDER} --fragment-shader shaders/lod/a.frag --out a.png"));
    assert_eq!(middle(&sandbox, "a.png"), [255, 0, 255]);
}

#[test]
fn errors_name_the_included_file_and_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", "#version 330\n#include \"lib/b.glsl\"\nvoid main() {}\n");
    let refusal = |included: &str| {
        sandbox.write("lib/b.glsl", included);
        sandbox
            .refused(&format!("{RENDER} --fragment-shader a.frag --out no.png"))
            .replace('\\', "/")
    };
    assert!(refusal("// One.\r\n\r\nfloat x = nonsense;\r\n").contains("lib/b.glsl:3: "));
    assert!(refusal("#include \"gone.glsl\"").contains("lib/b.glsl:1: the include \"gone.glsl\""));
    assert!(refusal("#include \"b.glsl\"").contains("cycle"));
    assert!(refusal(&" ".repeat(5 << 20)).contains("4 MiB"));
}

#[test]
fn a_view_of_version_1_keeps_its_picture() {
    let sandbox = Sandbox::new();
    let view = "view = 'shader'\nscene = 'solids'\nsize = [24, 16]\ncoverage.sample_mask = 1\n\
                shader.source = 'uniform vec2 resolution; out vec4 o; void main() { o = vec4(resolution, 1, 1); }'";
    sandbox.write("old.toml", format!("version = 1\n{view}"));
    sandbox.write("new.toml", format!("version = 2\n{view}"));
    sandbox.ok("render old.toml --out old.png");
    sandbox.ok("render new.toml --out new.png");
    assert_eq!(
        (middle(&sandbox, "old.png"), middle(&sandbox, "new.png")),
        ([0, 0, 255], [255, 255, 137])
    );
}
