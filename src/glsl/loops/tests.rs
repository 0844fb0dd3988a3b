use super::*;
use crate::glsl::declaration::split;
use crate::glsl::lex::{Place, tokens_of};

/// The guarded text, and the line of each guarded loop.
fn guarded(text: &str) -> (String, Vec<String>) {
    let (mut stage, mut loops) =
        (split(&tokens_of(text, Place { file: 0, line: 1 })), Loops::default());
    loops.guard(&mut stage, &["a".into()]);
    let words: Vec<_> = stage.iter().flat_map(|own| &own.0).map(|token| &*token.text).collect();
    (words.join(" "), loops.0.into_iter().map(|own| own.place).collect())
}

fn guards(code: &str) -> usize {
    let around = "const int N = 8; const int M = 8; uniform int U; void set(out int v) { v = 0; }
        int sum(int M) { for (int k = 0; k < 100; k++) M++; return M; } int later();";
    guarded(&format!("{around} void main() {{ {code} }} int later() {{ return 1; }}")).1.len()
}

#[test]
fn a_plainly_short_loop_is_left_alone() {
    for code in [
        "for (int i = 0; i < N; ++i) x += a[i] * float(i) + sum(i);",
        "for (highp float x = -1.5; x <= 1.5; x += 0.5) for (int y = N; y > -N; y--) { z++; }",
        "const int K = 3; for (uint i = 0u; i < K; i++) if (i == 2u) continue; else break;",
    ] {
        assert_eq!(guards(code), 0, "{code}");
    }
    let text = "void main ( ) { for ( int i = 0 ; i < 4 ; i ++ ) x ++ ; }";
    assert_eq!(guarded(text).0, text);
}

#[test]
fn a_loop_that_might_be_long_is_guarded() {
    for code in [
        "while (true) {}",
        "do x++; while (x > 0);",
        "for (;;);",
        "for (int i = 0; i < U; i++);",
        "for (int i = 0; i < M; i++);",
        "for (int i = 0; i < 4; i--);",
        "for (int i = 0; j < 4; i++);",
        "for (int i = 0; i < 4; j++);",
        "for (int i = 0; i < 4; i += 0);",
        "for (int i = 0; i < 100000; i++);",
        "for (uint i = 4u; i >= 0; i--);",
        "for (int i = 4; i >= 0u; i--);",
        "for (float t = 1e9; t <= 1e9; t++);",
        "for (int i = 0; i < 4; i++) i = 0;",
        "for (int i = 0; i < 4; i++) { if (a) b(); else --i; }",
        "for (int i = 0; i < 4; i++) (i) = 0;",
        "for (int i = 0; i < 4; i++) set(i);",
        "for (float i = 0.0; i < 4.0; i++) modf(0.5, i);",
        "for (int i = 0; i < 99; i++) for (int j = 0; j < 99; j++);",
        "for (int i = 0; i < 99; i++) sum(i);",
        "for (int i = 0; i < 4; i++) later();",
    ] {
        assert_eq!(guards(code), 1, "{code}");
    }
}

#[test]
fn each_loop_is_wrapped_whole_and_named_by_its_line() {
    let (text, places) = guarded("void f() { if (a) do\nwhile (b) c(); while (d); else e(); }");
    let expected = "void f() { if (a) { lab_turns++; highp uint lab_run1 = 0u; do {
        if (!lab_turn(1u, ++lab_run1)) break; { lab_turns++; highp uint lab_run0 = 0u; while (b) {
        if (!lab_turn(0u, ++lab_run0)) break; c(); } } } while (d); } else e(); }";
    assert_eq!(text.replace(' ', ""), expected.replace([' ', '\n'], ""));
    assert_eq!(places, ["a:2", "a:1"]);
}

#[test]
fn no_jumble_of_statements_panics_or_loses_a_token() {
    let pieces = ["for", "(;;)", "while", "do", "if", "else", "(", ")", "{", "}", ";", "x", "(x)"];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let body: Vec<_> =
            (0..random.usize(1..12)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let text = format!("void f() {{ {}", body.join(" "));
        assert_eq!(guarded(&text).0.matches('x').count(), text.matches('x').count(), "{text}");
    }
}
