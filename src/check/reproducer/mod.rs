//! A probe as a stand-alone C program: a heading, its shaders, its GL calls, and as much of
//! `plumbing.c` as those use.
//!
//! Its triangles are placed for the sample positions and sub-pixel bits of the run that wrote it. Of
//! a whole predicted frame it holds up to 8 values that were wrong and 16 others. A result that the
//! probe's control excused is printed, but not judged.

mod calls;
mod hints;

use std::fmt::Write;

use calls::Calls;
pub use hints::Hints;

use super::probes::{Givens, Probe};
use super::report::{Case, Reproduction};
use super::script::{FRACTION, Instruction, PLACE, SIDE, WATCHED};
use crate::gpu::Driver;
use crate::table::terminal_text;

/// Functions, with an empty line between them and none inside. Each has its signature on one line.
const PLUMBING: &str = include_str!("plumbing.c");

/// What a reproducer is of.
pub struct Reproduced<'a> {
    pub probe: &'a Probe,
    pub ground: &'a Givens,
    /// What came of it here, if it ran.
    pub case: Option<&'a Case>,
    pub hints: Hints,
    pub driver: &'a Driver,
    pub device: usize,
}

pub fn write(subject: &Reproduced, script: &[Instruction]) -> Reproduction {
    let Reproduced { probe, ground, .. } = subject;
    let samples = ground.samples();
    let mut calls = Calls::new(&subject.hints, probe.rule.control);
    probe.needs(ground).into_iter().for_each(|extension| calls.require(extension));
    script.iter().enumerate().for_each(|(index, instruction)| calls.add(index, instruction));
    let (state, shaders) = calls.finish();

    let functions = plumbing_for(&state);
    let signatures = functions.iter().flat_map(|text| text.lines()).filter_map(|line| {
        Some(format!("{};\n", line.strip_suffix(" {").filter(|_| line.starts_with("static"))?))
    });
    let texts = (1..).zip(&shaders).map(|(number, text)| shader(number, text));
    let program = format!(
        "{heading}
#define _DEFAULT_SOURCE
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {{ SAMPLES = {samples}, SIDE = {SIDE} }};
// Squares of pixels, as x, y and side.
#define WATCHED {x}, {y}, 1
#define WHOLE 0, 0, SIDE

// Every result is a list of numbers, in one of these units.
enum {{ LINKS = -1, MASK, NUMBER, PLACE = {PLACE}, FRACTION = {FRACTION:#X} }};
typedef struct {{ unsigned count, *at; }} List;
#define LIST(...) ((List){{sizeof((unsigned[]){{__VA_ARGS__}}) / sizeof(unsigned), (unsigned[]){{__VA_ARGS__}}}})
#define NOTHING ((List){{0, NULL}})

{signatures}
{texts}// Returns 1 if the driver is wrong.
static int probe(void) {{
{body}}}

// The rest is plumbing.

{functions}",
        heading = heading(subject),
        x = WATCHED.x,
        y = WATCHED.y,
        signatures = signatures.collect::<String>(),
        texts = texts.collect::<String>(),
        body = indented(&state),
        functions = functions.join("\n\n"),
    );
    Reproduction { samples, state, shaders, program }
}

fn heading(Reproduced { probe, ground, case, driver, device, .. }: &Reproduced) -> String {
    let mut lines = vec![
        format!(
            "{} at {}x, from samplescope {}",
            probe.id,
            ground.samples(),
            env!("CARGO_PKG_VERSION")
        ),
        String::new(),
        format!("The rule: {}", probe.rule.claim),
        format!("Specification: {}", probe.spec()),
        String::new(),
    ];
    let status = case.map_or("unsupported", |case| case.status.name());
    lines.push(format!("On {}, {}: {status}", driver.renderer, driver.version));
    // The full stop keeps a driver's backslash from joining the next line to the comment.
    lines.extend(case.iter().flat_map(|case| &case.departures).map(|line| format!("  {line}.")));
    lines.extend([
        String::new(),
        "Build with `cc THIS.c -lEGL -lGL -lm`. It needs no display, and an argument chooses the".into(),
        "EGL device. It exits with 0 if the driver is right, 1 if it is wrong, and 2 if it cannot run."
            .into(),
    ]);
    lines.extend(
        (*device > 0)
            .then(|| format!("This was GPU {device}, so run it there with that argument.")),
    );
    let comment =
        |line: &String| format!("// {}", terminal_text(line)).trim_end().to_owned() + "\n";
    lines.iter().map(comment).collect()
}

fn shader(number: usize, text: &str) -> String {
    let mut out = format!("static const char *shader_{number} =");
    for line in text.lines().filter(|line| !line.is_empty()) {
        let _ = write!(out, "\n    \"{}\\n\"", line.replace('\\', "\\\\").replace('"', "\\\""));
    }
    out + ";\n\n"
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

/// `main`, and the functions that it or `body` reach.
fn plumbing_for(body: &str) -> Vec<&'static str> {
    let all: Vec<_> = PLUMBING.split("\n\n").collect();
    let name = |function: &'static str| {
        let signature = function.lines().find(|line| !line.starts_with("//"))?;
        signature.split('(').next()?.rsplit(' ').next()
    };
    let uses = |code: &str, name: &str| {
        code.match_indices(name).any(|(at, _)| {
            let (before, after) = (&code[..at], &code[at + name.len()..]);
            let alone = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            alone && (after.starts_with('(') || before.ends_with('&') && after.starts_with(')'))
        })
    };
    let (mut reached, mut left) = (vec![body, "main()"], all.clone());
    loop {
        let is_used = |function: &mut &'static str| {
            name(function).is_some_and(|name| reached.iter().any(|code| uses(code, name)))
        };
        let more: Vec<_> = left.extract_if(.., is_used).collect();
        if more.is_empty() {
            return all.into_iter().filter(|function| !left.contains(function)).collect();
        }
        reached.extend(more);
    }
}
