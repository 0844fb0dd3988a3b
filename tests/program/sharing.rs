//! A figure gives nothing away, and travels.

use base64::Engine;

use super::{Run, Sandbox, source};

const SMALL: &str = "--size 24x16";
const LIT: &str = "// CONFIDENTIAL\n#include \"lib.glsl\"\n#ifdef CONSOLE\n#include \"nda.glsl\"\n#endif\n\
    in vec3 normal; in vec2 uv; uniform sampler2D albedo; uniform U { vec3 lightColor; } u; out vec4 c;\n\
    void main() { c = vec4(tint() * u.lightColor * texture(albedo, uv).rgb + normal * 0.2, 1); }";

/// In the folder `work`: a textured model, and a shader with a live include and a dead one.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";
    sandbox.write("work/art/a.obj", format!("mtllib a.mtl\n{triangle}"));
    sandbox.write("work/art/a.mtl", "newmtl m\nmap_Kd wood.png\n");
    for name in ["work/art/wood.png", "work/mask.png"] {
        image::RgbImage::from_pixel(2, 2, [200; 3].into()).save(sandbox.path(name)).unwrap();
    }
    sandbox.write("work/lit.frag", LIT);
    sandbox.write("work/lib.glsl", "// PROPRIETARY\nvec3 tint() { return vec3(1, 0.5, 0.2); }");
    sandbox.write("work/nda.glsl", "// UNRELEASED");
    sandbox.write(
        "work/b/b.frag",
        "// SECOND\n#include \"lib.glsl\"\nout vec4 c; void main() { c = K; }",
    );
    sandbox.write("work/b/lib.glsl", "#define K vec4(0, 1, 0, 1) // OTHER");
    sandbox
}

impl Sandbox {
    /// The messages of a run that must succeed.
    #[track_caller]
    fn notes(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
        run.stderr
    }

    /// A figure's bytes, followed by its settings if those are encoded.
    fn all_text(&self, name: &str) -> String {
        let text = String::from_utf8_lossy(&self.read(name)).into_owned();
        let word =
            text.split("samplescope-settings:").nth(1).and_then(|it| it.split(['<', ')']).next());
        let settings =
            base64::engine::general_purpose::STANDARD.decode(word.unwrap_or("")).unwrap();
        text.clone() + &String::from_utf8_lossy(&settings)
    }

    fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }
}

#[test]
fn no_export_holds_a_path_or_shader_text() {
    let sandbox = project();
    let work = sandbox.path("work").display().to_string().replace('\\', "/");
    let shader =
        format!("{work}/art/a.obj --fragment-shader {work}/lit.frag --include-dir {work}/b");
    let figure = "--style figure --set figure.editable_text=on";
    for (file, more) in [
        ("a.png", format!("--view shaded --texture albedo={work}/mask.png")),
        ("b.svg", format!("{figure} --compare shader.file={work}/b/b.frag")),
        ("c.svg", format!("{figure} --compare 'shader.textures={{albedo=\"{work}/mask.png\"}}'")),
        ("d.svg", format!("{figure} --view stencil --compare stencil.mask_file={work}/mask.png")),
        ("e.pdf", format!("--grid shader.file={work}/lit.frag,{work}/b/b.frag")),
        (
            "f.png",
            format!(
                "--define 'X=\"{work}/nda.glsl\"' --compare shader.file={work}/b/b.frag --set compare.mode=off"
            ),
        ),
        (
            "g.svg",
            format!(
                "{figure} --compare 'shader.source=out vec4 c; void main() {{ c = vec4(1); }}'"
            ),
        ),
    ] {
        sandbox.ok(&format!("render {shader} {SMALL} {more} -o work/{file}"));
        let text = sandbox.all_text(&format!("work/{file}"));
        assert!(text.contains("model = \"art/a.obj\"") && text.contains("sha256:"), "{file}");
        let folder = sandbox.0.path().file_name().unwrap().to_str().unwrap();
        for secret in
            [folder, "CONFIDENTIAL", "PROPRIETARY", "UNRELEASED", "SECOND", "OTHER", "main()"]
        {
            assert!(!text.contains(secret), "{file} holds {secret}");
        }
    }
}

#[test]
fn a_picture_of_the_window_shows_no_folder_and_none_of_the_shaders_text() {
    let [one, other] = ["one", "other"].map(|word| {
        let sandbox = Sandbox::new();
        for name in ["a", "b"] {
            let text = format!("// {word}\nout vec4 c; void main() {{ c = vec4(1, 0, 1, 1); }}");
            sandbox.write(&format!("{word}/{name}.frag"), text);
        }
        let sides = format!("--fragment-shader {word}/a.frag --compare shader.file={word}/b.frag");
        sandbox.ok(&format!("render --scene solids {sides} {SMALL} --style window -o a.png"));
        sandbox.image("a.png")
    });
    assert!(one == other && one.pixels().any(|pixel| pixel.0 == [255, 0, 255]));
}

#[test]
fn a_file_that_a_view_names_and_does_not_use_is_not_even_hashed() {
    let sandbox = Sandbox::new();
    sandbox.write("pin.txt", "1234");
    let named = "stencil.mask_file = 'pin.txt'\nshader.file = 'pin.txt'";
    sandbox.write("sent.toml", format!("scene = 'solids'\n{named}"));
    sandbox.ok(&format!("render sent.toml {SMALL} -o a.png"));
    assert!(!sandbox.all_text("a.png").contains("[files]"));
}

#[cfg(unix)]
#[test]
fn a_file_in_the_home_folder_is_named_from_the_tilde() {
    let sandbox = project();
    sandbox.rename("work", "homes/kim/work");
    let as_user = |name: &str, arguments: &str| {
        let home = sandbox.path(&format!("homes/{name}"));
        let run = Run::of(sandbox.command(arguments).env("HOME", home).env("USER", name));
        assert_eq!(run.status, Some(0), "{run:?}");
    };
    as_user("kim", &format!("render homes/kim/work/art/a.obj {SMALL} -o a.png"));
    let text = sandbox.chunk("a.png", "samplescope settings");
    assert!(text.contains("\"~/work/art/a.obj\"") && !text.contains("kim"), "{text}");
    sandbox.rename("homes/kim", "homes/lee");
    as_user("lee", "render a.png -o b.png");
    assert!(sandbox.read("a.png") == sandbox.read("b.png"));
}

#[test]
fn embedding_adds_what_ran_and_says_so() {
    for more in
        ["--compare shader.file=work/b/b.frag", "--grid shader.file=work/lit.frag,work/b/b.frag"]
    {
        let sandbox = project();
        let shader =
            "render --scene solids --fragment-shader work/lit.frag --style bare --embed-shader";
        let notes = sandbox.notes(&format!("{shader} {SMALL} {more} -o a.png")).replace('\\', "/");
        let said = notes.lines().find(|line| line.contains("holds the text of")).unwrap();
        let files = ["work/lit.frag", "work/lib.glsl", "b/b.frag", "b/lib.glsl", "nda"];
        assert_eq!(
            files.map(|file| said.contains(file)),
            [true, true, true, true, false],
            "{said}"
        );
        assert!(!sandbox.all_text("a.png").contains("UNRELEASED"));
        std::fs::remove_dir_all(sandbox.path("work")).unwrap();
        sandbox.ok("render a.png -o b.png");
        assert!(sandbox.image("a.png") == sandbox.image("b.png"), "{more}");
    }
    let sandbox = project();
    let unused =
        "render --scene solids --fragment-shader work/lit.frag --view shaded --embed-shader";
    assert!(sandbox.notes(&format!("{unused} {SMALL} -o a.png")).contains("no text is embedded"));
    assert!(!sandbox.all_text("a.png").contains("CONFIDENTIAL"));
}

#[test]
fn my_own_figure_can_embed_its_shader_later() {
    let sandbox = project();
    sandbox.ok(&format!("render --scene solids --fragment-shader work/lit.frag {SMALL} -o a.png"));
    sandbox.ok("render a.png --embed-shader -o b.png");
    let text = sandbox.all_text("b.png");
    assert!(text.contains("CONFIDENTIAL") && text.contains("PROPRIETARY"));
}

#[test]
fn text_that_is_in_no_file_is_said_to_be_lacking_and_is_asked_for() {
    let sandbox = Sandbox::new();
    let text = "out vec4 c; void main() { c = vec4(1); }";
    sandbox.write("a.toml", format!("scene = 'solids'\nview = 'shader'\nshader.source = '{text}'"));
    let notes = sandbox.notes(&format!("render a.toml {SMALL} -o a.png"));
    assert!(notes.contains("will lack") && notes.contains("--embed-shader"), "{notes}");
    assert!(sandbox.refused("render a.png -o b.png").contains("untitled.frag"));
    sandbox.ok("render a.png --view shaded -o b.png");
    sandbox.write("mine.frag", text);
    for remedy in ["--set shader.file=mine.frag", "--fragment-shader mine.frag"] {
        sandbox.ok(&format!("render a.png {remedy} -o b.png"));
        assert!(sandbox.image("a.png") == sandbox.image("b.png"));
    }
}

#[test]
fn our_examples_travel_by_name_with_their_guesses() {
    let sandbox = Sandbox::new();
    let examples = std::fs::read_dir(source("shaders/user/examples")).unwrap().map(|file| {
        let name = file.unwrap().path().file_stem().unwrap().to_str().unwrap().replace('_', "-");
        format!("--scene solids --fragment-shader example:{name}")
    });
    for arguments in examples.chain(["--preset unwritten-export".into()]) {
        let notes = sandbox.notes(&format!("render {arguments} {SMALL} --style bare -o a.png"));
        assert!(
            !notes.contains("lack") && !sandbox.all_text("a.png").contains("main()"),
            "{notes}"
        );
        sandbox.ok("render a.png -o b.png");
        assert!(sandbox.read("a.png") == sandbox.read("b.png"), "{arguments}");
    }
}

#[test]
fn a_strangers_view_gets_none_of_my_text_into_an_export() {
    let sandbox = Sandbox::new();
    sandbox.write("private/a.frag", "out vec4 c; void main() { c = vec4(1); } // PRIVATE");
    let include = "source = '#include \"private/a.frag\"'";
    for shader in [
        "file = '../private/a.frag'".to_owned(),
        "file = '../private/a.frag'\n[files]\n'../private/a.frag' = 'own-text:00'".into(),
        format!("file = 'x.frag'\n{include}"),
        format!("include_dirs = ['..']\n{include}"),
        "file = 'x.frag'\nsource = '#include X'\ndefines = ['X=\"../private/a.frag\"']".into(),
        "[compare]\nmode = 'wipe'\nb = ['shader.file=../private/a.frag']".into(),
        "[figure]\ngrid = ['shader.file=../private/a.frag,../private/a.frag']".into(),
    ] {
        sandbox
            .write("sent/a.toml", format!("scene = 'solids'\nview = 'shader'\n[shader]\n{shader}"));
        let notes = sandbox.notes(&format!("render sent/a.toml {SMALL} --embed-shader -o a.png"));
        assert!(notes.contains("only a saved view named"), "{shader}: {notes}");
        // The first export's hash must not vouch for the file in a second.
        sandbox.ok("render a.png --embed-shader -o b.png");
        assert!(
            !(sandbox.all_text("a.png") + &sandbox.all_text("b.png")).contains("PRIVATE"),
            "{shader}"
        );
    }
}

#[test]
fn a_figure_uses_the_files_that_travelled_with_it_and_notes_a_change() {
    let sandbox = project();
    let flags =
        "work/art/a.obj --fragment-shader work/lit.frag --compare shader.file=work/b/b.frag";
    sandbox.ok(&format!("render {flags} {SMALL} -o work/a.png"));
    sandbox.rename("work", "else/where, now");
    let again = || sandbox.notes("render 'else/where, now/a.png' -o b.png");
    assert!(!again().contains("changed"));
    assert!(sandbox.image("else/where, now/a.png") == sandbox.image("b.png"));
    for name in ["a.obj", "a.mtl", "wood.png"] {
        sandbox.rename(&format!("else/where, now/art/{name}"), &format!("else/where, now/{name}"));
    }
    sandbox.write("else/where, now/lit.frag", LIT.replace('\n', "\r\n"));
    assert!(!again().contains("changed"));
    assert!(sandbox.image("else/where, now/a.png") == sandbox.image("b.png"));
    for name in ["a.obj", "a.mtl", "lib.glsl", "b/b.frag"] {
        let path = format!("else/where, now/{name}");
        sandbox.write(&path, [sandbox.read(&path), b"\n\n".into()].concat());
        assert!(again().replace('\\', "/").contains(&format!("{name} has changed")), "{name}");
    }

    sandbox.rename("else/where, now/a.obj", "moved.obj");
    let message = sandbox.refused("render 'else/where, now/a.png'");
    assert!(message.contains("a.obj") && message.contains("--set model="), "{message}");
    sandbox.ok("render 'else/where, now/a.png' --set model=moved.obj -o b.png");
}

#[test]
fn guesses_are_stored_and_give_way_to_what_is_typed() {
    let sandbox = project();
    sandbox.ok(&format!("render work/art/a.obj --fragment-shader work/lit.frag {SMALL} -o a.png"));
    sandbox.ok("render a.png --set shader.guess=off -o b.png --stats b.json");
    assert!(sandbox.image("a.png") == sandbox.image("b.png"));
    let stats = sandbox.json("b.json");
    let bindings = stats["bindings"].as_array().unwrap().iter().filter(|it| it["kind"] != "buffer");
    assert_eq!(bindings.map(|it| it["guessed"].as_bool().unwrap()).collect::<Vec<_>>(), [false; 4]);
    sandbox.ok("render a.png --uniform lightColor=0 -o b.png");
    assert!(sandbox.image("a.png") != sandbox.image("b.png"));
    sandbox.ok("render a.png --fragment-shader work/b/b.frag -o b.png");
    assert!(!sandbox.all_text("b.png").contains("lightColor"));
}

#[test]
fn settings_of_many_megabytes_open_again_under_any_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        format!("scene = 'triangles'\ncompare.label_a = '{}'", "x".repeat(9 << 20)),
    );
    for (from, to) in
        [("a.toml", "a.apng"), ("a.apng", "a.svg"), ("a.svg", "plain"), ("plain", "b.png")]
    {
        sandbox.ok(&format!("render {from} {SMALL} --style bare -o {to}"));
    }
    assert!(sandbox.read("b.png").len() > 9 << 20);
}
