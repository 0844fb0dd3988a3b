//! Every probe, in the order of the report.

mod alpha;
mod mask;
mod positions;
mod post_depth;
mod raster;
mod readback;
#[cfg(test)]
mod sabotage;
mod stencil_export;

use super::lab::Lab;
use crate::gpu::{Caps, Extension, Result};

/// One claim, and the code that tries it at one sample count.
pub struct Rule {
    /// The last part of the id. It is a promise: saved reports are compared by it.
    pub name: &'static str,
    pub claim: &'static str,
    pub spec: &'static str,
    pub counts: Counts,
    pub run: fn(&mut Lab) -> Result<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    All,
    Multisampled,
    /// Those of them that are no supersampled hybrid.
    Plain,
    /// Only the single-sample target.
    Single,
}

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
    counts: Counts::Single,
    run: |lab| {
        let exports = lab.extension.is_some_and(|name| Extension::STENCIL_EXPORT.contains(&name));
        let pass = lab.announce(lab.extended().flag_if("EXPORT", exports));
        let result = lab.gpu.compile(&pass.shader);
        lab.expect(
            "shader",
            "links",
            result.map_or_else(|log| log.to_string(), |()| "links".into()),
        );
        Ok(())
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
        Extension::SampleLocations => &[&[positions::PROGRAMMED]],
    }
}

pub fn all() -> Vec<Probe> {
    let core = [
        ("mask", mask::RULES),
        ("raster", &[positions::REPORTED]),
        ("raster", raster::RULES),
        ("alpha", alpha::RULES),
        ("readback", readback::RULES),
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

impl Probe {
    /// The counts to run it at, or why it cannot run on this driver.
    pub fn counts(&self, caps: &Caps) -> Result<Vec<u32>, String> {
        if let Some(extension) = self.extension {
            let name = extension.name();
            match caps.compiles.get(&extension) {
                None => return Err(format!("no {name}")),
                Some(Err(_)) if self.rule.name != COMPILES.name => {
                    return Err(format!("{name} does not compile"));
                }
                Some(_) => {}
            }
        }
        let needs_post_depth = self.rule.name == stencil_export::WITH_POST_DEPTH;
        if needs_post_depth && caps.working(&Extension::POST_DEPTH).is_none() {
            return Err("no post-depth coverage".into());
        }
        let mut counts = caps.counts();
        counts.retain(|&count| match self.rule.counts {
            Counts::All => true,
            Counts::Multisampled => count > 1,
            Counts::Plain => count > 1 && !caps.hybrids.contains_key(&count),
            Counts::Single => count == 1,
        });
        if counts.is_empty() { Err("no multisampling".into()) } else { Ok(counts) }
    }
}
