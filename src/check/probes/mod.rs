//! Every probe, in the order of the report.
//!
//! # Adding one
//!
//! A probe is a script: draws, readings and what each must be, as data. `trial.rs` runs it, and
//! `reproducer/` writes the same script as C.
//!
//! 1. Add a `Rule` to the fitting file here, with a name, a one-line claim, the section of the
//!    specification, and advice. A rule of an extension runs under each of its names, and names its
//!    control.
//! 2. In `write`, start from `ProbeDraw::plain()` or `rig.extended()`, and set state or a macro of
//!    `shaders/check/probe.frag`. Give what the specification requires to `rig.expect`, what is only
//!    usual to `rig.judge` with `Force::Usual`, and what it leaves open to `rig.note`.
//! 3. A new way of working on readings is a function in `script/measure.rs`, and its twin in
//!    `reproducer/plumbing.c`.
//! 4. Add a line to `sabotage_of` in `tests/sabotage.rs` that breaks what the probe relies on.
//! 5. If a driver fails it, read the specification again. If the driver is wrong, add the finding to
//!    `findings.rs` and `docs/drivers.md`. The tests accept only known findings.
//!
//! # What is only usual
//!
//! The sections are those of OpenGL 4.5.
//!
//! - `post-depth.*.centroid`: early tests may move the centroid to any covered point (15.1). It fails
//!   only if the qualifier makes a difference from early tests alone.
//! - `raster.sample-positions`: the points that decide coverage need not be those that are reported
//!   (14.3.1). Where they are not, the `random` probes predict nothing.
//! - `stencil-export.*.early-tests`, `with-post-depth`: that the export is ignored is an inference
//!   from 14.9.4.
//! - `mask.shading-rate`: a driver may run the shader up to once for each covered sample (7.12.1), so
//!   other probes join a fragment's masks, and require only that no bit is in two.
//! - `mask.dropped-early`, `post-depth.*.dropped`: depth "may" be written for samples that
//!   alpha-to-coverage drops (14.9.4).
//! - `resolve.srgb`: how colours are combined is the driver's choice (18.3.1), unless they are equal.
//!
//! The `samples-passed` probes accept any count from the covered samples to all of each fragment's
//! (17.3.5). Interpolated places may be off by 1/32 of a pixel. One reading is strict: 14.9.3 only
//! "intends" that a coverage or alpha of 0 keeps no sample and 1 keeps all, but the probes require it.

mod alpha;
mod early;
mod interpolation;
mod mask;
mod positions;
mod post_depth;
mod raster;
mod readback;
mod resolve;
mod rule;
mod scatter;
mod stencil;
mod stencil_export;

pub use rule::TriedAt;
use rule::{Advice, Rule};

use super::script::{Instruction, ProbeValue, SIDE, TestRig};
use crate::gpu::{Caps, Extension};
use crate::reference::SampleGrid;

/// A rule, for one name of its extension.
pub struct Probe {
    pub id: String,
    pub extension: Option<Extension>,
    pub rule: &'static Rule,
}

/// The first probe of each extension. The others run only where it would pass.
const COMPILES: Rule = Rule {
    name: "compiles",
    claim: "A shader that uses the advertised name compiles and links.",
    spec: "OpenGL Shading Language 4.50, 3.3",
    advice: Advice(
        "the extension string alone",
        "compile a small shader at start-up, and fall back if it is refused",
    ),
    control: Some("mask.full"),
    counts: TriedAt::Single,
    write: |rig| {
        let exports = rig.extension.is_some_and(|name| Extension::STENCIL_EXPORT.contains(&name));
        rig.expect(
            "shader",
            1,
            ProbeValue::links(rig.extended().shader.flag_if("EXPORT", exports)),
        );
    },
};

/// The first parts of the ids of an extension's probes.
pub fn prefix(extension: Extension) -> &'static str {
    match extension {
        Extension::ArbPostDepth => "post-depth.arb",
        Extension::ExtPostDepth => "post-depth.ext",
        Extension::ArbStencilExport => "stencil-export.arb",
        Extension::AmdStencilExport => "stencil-export.amd",
        Extension::SampleLocations => "sample-locations.arb",
    }
}

fn rules_of(extension: Extension) -> &'static [&'static [Rule]] {
    match extension {
        Extension::ArbPostDepth => &[&[COMPILES, post_depth::IMPLIES_EARLY], post_depth::RULES],
        Extension::ExtPostDepth => &[&[COMPILES, post_depth::NEEDS_EARLY], post_depth::RULES],
        Extension::ArbStencilExport | Extension::AmdStencilExport => {
            &[&[COMPILES], stencil_export::RULES]
        }
        Extension::SampleLocations => &[positions::PROGRAMMED],
    }
}

pub fn all() -> Vec<Probe> {
    let core = [
        ("mask", mask::RULES),
        ("early", early::RULES),
        ("raster", &[positions::REPORTED]),
        ("raster", raster::RULES),
        ("interpolation", interpolation::RULES),
        ("stencil", stencil::RULES),
        ("alpha", alpha::RULES),
        ("readback", readback::RULES),
        ("resolve", resolve::RULES),
    ];
    let extended = Extension::ALL.into_iter().flat_map(|extension| {
        rules_of(extension).iter().map(move |&rules| (prefix(extension), Some(extension), rules))
    });
    let groups = core.into_iter().map(|(prefix, rules)| (prefix, None, rules)).chain(extended);
    let probes = groups.flat_map(|(prefix, extension, rules)| {
        let id = move |rule: &Rule| format!("{prefix}.{}", rule.name);
        rules.iter().map(move |rule| Probe { id: id(rule), extension, rule })
    });
    probes.collect()
}

pub fn ids() -> impl Iterator<Item = String> {
    all().into_iter().map(|probe| probe.id)
}

pub fn find(id: &str) -> Option<Probe> {
    all().into_iter().find(|probe| probe.id == id)
}

/// All that a script takes from the driver.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Givens {
    pub positions: Vec<[f32; 2]>,
    pub subpixel_bits: u32,
    /// Whether post-depth coverage goes only by its EXT name.
    pub only_ext: bool,
}

impl Givens {
    pub fn of(caps: &Caps, samples: u32) -> Self {
        Self {
            positions: caps.positions[&samples].clone(),
            subpixel_bits: caps.limits.subpixel_bits,
            only_ext: caps.working(&Extension::POST_DEPTH) == Some(Extension::ExtPostDepth),
        }
    }

    pub fn samples(&self) -> u32 {
        self.positions.len() as u32
    }

    fn post_depth(&self) -> Extension {
        if self.only_ext { Extension::ExtPostDepth } else { Extension::ArbPostDepth }
    }
}

impl Probe {
    pub fn spec(&self) -> String {
        let name = self.extension.map_or("", Extension::name);
        self.rule.spec.replace("{}", name.trim_start_matches("GL_"))
    }

    pub fn script(&self, ground: &Givens) -> Vec<Instruction> {
        let (positions, subpixel_bits) = (ground.positions.clone(), ground.subpixel_bits);
        let grid = SampleGrid { size: [SIDE; 2], subpixel_bits, positions };
        let mut rig = TestRig::new(grid, self.extension, ground.post_depth());
        (self.rule.write)(&mut rig);
        rig.finish()
    }

    /// The extensions that its script uses.
    pub fn needs(&self, ground: &Givens) -> Vec<Extension> {
        let second = self.needs_post_depth().then(|| ground.post_depth());
        self.extension.into_iter().chain(second).collect()
    }

    fn needs_post_depth(&self) -> bool {
        self.rule.name == stencil_export::WITH_POST_DEPTH
    }

    /// The counts to run it at.
    pub fn counts(&self, caps: &Caps) -> Vec<u32> {
        let mut counts = caps.counts();
        counts.retain(|&count| match self.rule.counts {
            TriedAt::All => true,
            TriedAt::Multisampled => count > 1,
            TriedAt::Plain => count > 1 && !caps.hybrids.contains_key(&count),
            TriedAt::Single => count == 1,
        });
        counts
    }

    /// Why it cannot run on this driver.
    pub fn obstacle(&self, caps: &Caps) -> Option<String> {
        if let Some(extension) = self.extension {
            let name = extension.name();
            match caps.compiles.get(&extension) {
                None => return Some(format!("no {name}")),
                Some(Err(_)) if self.rule.name != COMPILES.name => {
                    return Some(format!("{name} does not compile"));
                }
                Some(_) => {}
            }
        }
        if self.needs_post_depth() && caps.working(&Extension::POST_DEPTH).is_none() {
            return Some("no post-depth coverage".into());
        }
        self.counts(caps).is_empty().then(|| "no multisampling".into())
    }
}
