//! Shows that each probe can fail, by breaking the state or the shader that it relies on.

use super::Probe;
use crate::check::Status;
use crate::check::worker::run_case;
use crate::gpu::{Compare, Input, Multisample, Pass, Source, Stage, StencilOp, Work};

enum Sabotage {
    /// Replaces text in the fragment shader.
    Edit(&'static str, &'static str),
    /// Takes macros away.
    Undefine(&'static [&'static str]),
    Change(fn(&mut Pass)),
}

use Sabotage::{Change, Edit, Undefine};

const LOSE_A_BIT: Sabotage = Edit("uint(gl_SampleMaskIn[0]);", "uint(gl_SampleMaskIn[0]) & ~1u;");
const PLAIN_STATE: Sabotage = Change(|pass| pass.state.multisample = Multisample::default());
const LATE_TESTS: Sabotage = Undefine(&["EARLY_TESTS", "POST_DEPTH_ARB", "POST_DEPTH_EXT"]);
const EARLY_TESTS: Sabotage = Change(|pass| *pass = pass.clone().flag("EARLY_TESTS"));
const RASTER_MASKS: Sabotage = Edit("layout(post_depth_coverage) in;", "");
const NO_EXPORT: Sabotage = Undefine(&["EXPORT"]);
const NUDGE: Sabotage = Change(|pass| move_corners(pass, |_, corner| corner[0] += 0.01));

fn move_corners(pass: &mut Pass, change: fn(usize, &mut [f32; 4])) {
    for (_, input) in pass.inputs.iter_mut().filter(|(name, _)| *name == "uCorners") {
        if let Input::Vec4(corners) = input {
            corners.iter_mut().enumerate().for_each(|(index, corner)| change(index, corner));
        }
    }
}

/// A new probe needs a line here.
fn sabotage_of(probe: &Probe) -> Sabotage {
    match (probe.id.split('.').next().unwrap(), probe.rule.name) {
        (_, "compiles") => Edit(": require", "_misspelt : require"),
        ("mask", "full" | "min-sample-shading" | "single-sample") => LOSE_A_BIT,
        ("mask", "late-depth" | "late-stencil" | "dropped-late") => EARLY_TESTS,
        ("mask", "early-depth" | "early-stencil" | "dropped-early") => LATE_TESTS,
        ("mask", "sample-id") => Undefine(&["SAMPLE_ID"]),
        ("mask", "sample-position") => Undefine(&["SAMPLE_POSITION"]),
        ("mask", "sample-input") => Undefine(&["SAMPLE_INPUT"]),
        ("mask", "invocations" | "sample-mask" | "sample-coverage") => PLAIN_STATE,
        ("mask", "sample-coverage-pattern") | ("alpha", "ends" | "ramp") => PLAIN_STATE,
        ("mask", "output") => Undefine(&["KEEP"]),
        ("mask" | "post-depth", "multisample-off") => LOSE_A_BIT,
        ("raster", "sample-positions" | "random") => NUDGE,
        ("raster", "shared-edges") => {
            Change(|pass| move_corners(pass, |n, corner| corner[0] += 0.02 * f32::from(n == 32)))
        }
        ("raster", "coplanar") => {
            Change(|pass| pass.state.depth.as_mut().unwrap().compare = Compare::LessEqual)
        }
        ("raster", "scissor") => Change(|pass| pass.state.scissor = None),
        ("raster", "multisample-off") => Change(|pass| pass.state.stencil = None),
        ("raster", "clip-seam") => Edit("uvec2(mask, vId)", "uvec2(pixel.x, vId)"),
        ("alpha", "input-mask") => Change(|pass| pass.state.multisample.mask = Some(1)),
        ("alpha", "integer-target") => Change(|pass| *pass = pass.clone().flag("DISCARD")),
        ("readback", _) => Edit("uint(gl_SampleID)", "0u"),
        ("post-depth", "depth" | "stencil" | "implies-early-tests" | "samples-passed") => {
            RASTER_MASKS
        }
        ("post-depth", "random" | "names-fragment") => RASTER_MASKS,
        ("post-depth", "per-sample" | "frag-depth" | "dropped") => LATE_TESTS,
        ("post-depth", "needs-early-tests") => Undefine(&["ALONE_EXT"]),
        ("post-depth", "centroid") => Edit("packSnorm2x16(vPlace);", "mask;"),
        ("stencil-export", "replace" | "test" | "hidden" | "multisample-off") => NO_EXPORT,
        ("stencil-export", "wraps") => Edit("= uValue + 7", "= clamp(uValue, 0, 255) + 7"),
        ("stencil-export", "per-sample") => Undefine(&["SAMPLE_ID"]),
        ("stencil-export", "write-mask") => {
            Change(|pass| pass.state.stencil.as_mut().unwrap().write_mask = 0xFF)
        }
        ("stencil-export", "other-operations") => {
            Change(|pass| pass.state.stencil.as_mut().unwrap().on_pass = StencilOp::Replace)
        }
        ("stencil-export", "discard") => Undefine(&["DISCARD"]),
        ("stencil-export", "early-tests" | "with-post-depth") => LATE_TESTS,
        ("stencil-export", "never-written") => Change(|pass| *pass = pass.clone().flag("EXPORT")),
        ("stencil-export", "skipped-write") => {
            Edit("if (uAlpha < 0.5) STENCIL_REF = uValue;", "STENCIL_REF = 123;")
        }
        ("sample-locations", _) => Change(|pass| pass.targets.sample_locations = None),
        _ => panic!("{} has no sabotage", probe.id),
    }
}

impl Sabotage {
    fn apply(&self, pass: &mut Pass) {
        match self {
            Edit(from, to) => {
                let (_, text) = pass.shader.texts().pop().unwrap();
                let body = text.split_once('\n').unwrap().1.replace(from, to);
                pass.shader.stages[1] = (Stage::Fragment, Source::Text(body.into()));
            }
            Undefine(names) => pass.shader.defines.retain(|name, _| !names.contains(name)),
            Change(change) => change(pass),
        }
    }
}

/// The rules of a name that this driver lacks are those of its other name, but for the one that
/// only compiles a shader.
#[test]
fn each_probe_notices_its_sabotage() {
    let gpu = crate::gpu::for_test();
    let mut blind = vec![];
    for probe in super::all() {
        let sabotage = sabotage_of(&probe);
        let only_compiles = probe.rule.name == super::post_depth::NEEDS_EARLY.name;
        let Ok(counts) =
            probe.counts(gpu.caps()).or_else(|why| only_compiles.then(|| vec![1]).ok_or(why))
        else {
            assert!(probe.extension.is_some(), "{} needs nothing that a driver may lack", probe.id);
            continue;
        };
        let samples = if counts.contains(&4) { 4 } else { counts[0] };
        let honest = run_case(&gpu, gpu.caps(), &probe, samples, &mut |_| {});
        let broken = run_case(&gpu, gpu.caps(), &probe, samples, &mut |pass| {
            if pass.label == "probe" && !matches!(pass.work, Work::Nothing) {
                sabotage.apply(pass);
            }
        });
        let noticed = match honest.status {
            Status::Info => broken.status == Status::Info && broken.observed != honest.observed,
            _ => broken.status == Status::Fail && broken.expected != "no error",
        };
        if !noticed {
            blind.push(format!("{}: {broken:?}", probe.id));
        }
    }
    assert!(blind.is_empty(), "{blind:#?}");
}
