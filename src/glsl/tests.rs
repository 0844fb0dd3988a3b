use super::lex::{Place, Token, tokens_of};
use super::*;

struct Folder(Vec<(&'static str, String)>);

impl Host for Folder {
    fn include(&mut self, name: &str, _: &str) -> Result<File, String> {
        let found = self.0.iter().find(|(known, _)| *known == name);
        found.map(|(name, text)| file(name, text)).ok_or(format!("no {name}"))
    }

    fn has_extension(&self, name: &str, _: Option<Version>) -> bool {
        name == "GL_ARB_here"
    }
}

fn file(name: &str, text: &str) -> File {
    File { name: name.into(), text: text.into() }
}

fn with(text: &str, files: &[(&'static str, &str)]) -> Result<Expanded, String> {
    let files = files.iter().map(|(name, text)| (*name, text.to_string())).collect();
    expand(&file("main", text), &["GIVEN 3".into()], &mut Folder(files))
}

fn spelled(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn gives(text: &str, expected: &str) {
    let expected = spelled(&tokens_of(expected, Place::default()));
    assert_eq!(spelled(&with(text, &[]).unwrap().tokens), expected);
}

#[test]
fn macros_expand_as_in_c() {
    gives("#define M(a, b) (a > b ? a : b)\nM(M(1, 2), 3)", "((1>2?1:2)>3?(1>2?1:2):3)");
    gives("#define a a + b\n#define b a\na", "a + a");
    gives("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    gives("#define F(x) [x]\n#define G F\nG(1) F + F\n(2)", "[1] F + [2]");
    gives(
        "#define J(a, b) a ## b\n#define K(a) J(a, 1)\nJ(GIVEN, 1) K(GIVEN) J(, x)",
        "GIVEN1 31 x",
    );
    gives("#define V(a, ...) a(__VA_ARGS__)\n#define N() 0\nV(f, 1, (2, 3)) N()", "f(1,(2,3)) 0");
    gives("#define P (x)\nP\n#undef P\nP __LINE__\n#line 70\n__LINE__", "(x) P 4 70");
    gives("#define F(a) a\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2");
    gives("#define e 9\n1e+5 0xe+e", "1e+5 0xe + 9");
}

#[test]
fn only_live_branches_count() {
    gives("#if 0\n#if 1\na\n#else\nb\n#endif\n#bad\n#elif GIVEN == 3\nc\n#else\nd\n#endif", "c");
    gives("#if defined GIVEN && !defined(NO) && 1 + 2 * 3 == 7 && 010 == 0x8u\na\n#endif", "a");
    gives("#if NO != 0 && 4 / NO\na\n#elif GL_ARB_here && !GL_ARB_gone\nb\n#endif", "b");
    gives("/*\n#error no\n*/ a // \\\n b\nlo\\\nng", "a long");
    let version = "\n#ifdef GL_ES\nes\n#endif\n__VERSION__";
    gives(&format!("#version 300 es{version}"), "es 300");
    gives(&format!("#version 100{version}"), "es 100");
    gives(&format!("#version 330 core{version}"), "330");
}

#[test]
fn tokens_keep_their_file_and_line_under_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "a /*\n*/ b \\\n c\n#include <dir/x.glsl>\nM".replace('\n', ending);
        let out = with(&text, &[("dir/x.glsl", "#define M m\nx")]).unwrap();
        let places: Vec<_> = out.tokens.iter().map(|token| out.name(token.place)).collect();
        assert_eq!(places, ["main:1", "main:2", "main:3", "dir/x.glsl:2", "main:5"]);
    }
}

#[test]
fn guarded_files_may_include_each_other() {
    let a = "#ifndef A\n#define A\n#include \"b\"\na\n#endif";
    let b = "#pragma once\n#include \"a\"\nb";
    let out = with("#include \"a\"\n#include \"b\"", &[("a", a), ("b", b)]).unwrap();
    assert_eq!(spelled(&out.tokens), "b a");
}

#[test]
fn faults_name_their_place_and_growth_is_bounded() {
    let doubling = |n| format!("#define M{} M{n} M{n}\n", n + 1);
    let bomb = (0..40).map(doubling).collect::<String>() + "M40";
    let big = " ".repeat(1 << 20);
    let files = [("a", "\n#include \"b\""), ("b", "#include \"a\""), ("big", &big)];
    for (text, expected) in [
        ("\n#error too old", "main:2: #error too old"),
        ("#if 1\n", "main:1: #if has no #endif"),
        ("#else", "main:1: #else has no #if"),
        ("#if 1 +\n#endif", "lacks a value"),
        ("\n/* ", "main:2: a comment has no"),
        ("#define F(a) a\nF(1, 2)", "main:2: macro `F` takes 1 arguments, not 2"),
        ("#include \"c\"", "main:1: no c"),
        ("#include \"a\"", "cycle: a includes b includes a"),
        (&"#include \"big\"\n".repeat(5), "limit of 4 MiB"),
        (&bomb, "macros make over"),
        (&format!("#if {}", "(".repeat(9999)), "nests over"),
        (&format!("#define F(a) a\n{}{}", "F(".repeat(200), ")".repeat(200)), "nest over"),
    ] {
        let error = with(text, &files).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn resolved_text_keeps_comments_and_the_macros_in_use() {
    let text = "// Why.\n#include \"x\"\n\n\n#ifdef ON\nB // so\n#else\nno\n#endif\n";
    let mut folder = Folder(vec![("x", "#define B A\n#define IDLE 1".into())]);
    let defines = ["A 2".into(), "ON".into()];
    let resolved = resolve(&file("main", text), &defines, Lines::Resolved, &mut folder);
    assert_eq!(resolved.unwrap(), "#define A 2\n// Why.\n\n#define B A\n\nB // so\n");
}

#[test]
fn mangled_shaders_never_panic() {
    let pieces = [
        "(",
        ")",
        "{",
        "}",
        "[",
        "]",
        ";",
        ",",
        "/*",
        "#",
        "é",
        " out ",
        " in ",
        "layout",
        " uniform ",
        " struct ",
        "sampler2D(",
        "layout(constant_id=0)const ",
        "return;",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(4), 0);
    let (advertised, constants) = Default::default();
    let target = Destination {
        keeps_precision: false,
        renderer: "",
        advertised: &advertised,
        is_ours: &|_| false,
        constants: &constants,
    };
    let whole = "layout(set=0) uniform B { mat4 m[2]; } b[]; uniform texture2D t; in struct S { int a; } s; out vec4 o;\nvoid main() { o = texture(sampler2D(t, p), b[1].m[0][0].xy); return; }";
    for _ in 0..400 {
        let mut text: Vec<char> = whole.chars().collect();
        for _ in 0..random.u32(1..6) {
            let at = random.usize(..=text.len());
            let end = if random.u8(..8) == 0 {
                text.len()
            } else {
                (at + random.usize(..9)).min(text.len())
            };
            text.splice(at..end, pieces[random.usize(..pieces.len())].chars());
        }
        let read = with(&String::from_iter(text), &[])
            .and_then(|t| Unit::read(t, UserStage::Fragment, &target));
        let Ok(mut unit) = read else { continue };
        unit.hook_main("a();", "b();");
        unit.writes("b");
        unit.declarations.iter_mut().for_each(Declaration::drop_qualifiers);
        accepted += usize::from(LineMap::default().write(&unit).contains("b();"));
    }
    assert!(accepted > 50 && accepted < 400, "{accepted}");
}

/// Resolving must not change what a text means, and no text may panic.
#[test]
fn random_texts_expand_the_same_once_resolved() {
    let lines = [
        "#define A B + 1",
        "#define B(x) x ## A x",
        "#define B 2",
        "#undef A",
        "#ifdef A",
        "#if B > 1",
        "#else",
        "#endif",
        "#endif",
        "A B(A) é",
        "B(",
        ")",
        "/* A",
        "*/ \" \\",
        "",
    ];
    let (mut random, mut sound) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let text: Vec<_> = (0..6).map(|_| lines[random.usize(..lines.len())]).collect();
        let text = file("main", &(text.join("\n") + "\n\n"));
        let mut folder = Folder(vec![]);
        let Ok(direct) = expand(&text, &[], &mut folder) else { continue };
        let resolved = resolve(&text, &[], Lines::Resolved, &mut folder).unwrap();
        let again = expand(&file("main", &resolved), &[], &mut folder).unwrap();
        assert_eq!(spelled(&again.tokens), spelled(&direct.tokens), "{text:?}");
        sound += 1;
    }
    assert!(sound > 100, "{sound}");
}
