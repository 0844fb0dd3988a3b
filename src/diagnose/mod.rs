//! What is wrong in a frame, in which draw, and the cure.
//!
//! Each kind of fault has a function that looks for it in the driver's samples, or in the same frame
//! drawn again with one thing changed. All draws are changed at once, and owners tell them apart,
//! so the number of replays does not grow with the frame.

mod case;
mod cracks;
mod edges;
mod fighting;
mod hits;
mod plane;
mod report;
mod shading;
mod shot;
#[cfg(test)]
mod tests;
mod textures;

pub use case::looked_at;
pub use report::{Finding, Kind, Report};

use crate::job::Reporter;
use crate::render::{Renderer, Result};
use crate::settings::{Choice, Settings};
use case::Case;

/// Looks at the lit picture that these settings describe, whichever view they name.
pub fn run(renderer: &Renderer, settings: &Settings, reporter: &Reporter) -> Result<Report> {
    reporter.step(0, Kind::ALL.len(), "drawing the frame")?;
    let mut case = Case::open(renderer, settings)?;
    let mut findings = vec![];
    // A pixel is booked to the first kind that explains it. Hard cut-outs come first, since they
    // need a frame of which extrapolation needs only the samples.
    let mut kinds = Kind::ALL.to_vec();
    kinds.sort_by_key(|&kind| kind != Kind::HardCutout);
    for (done, kind) in kinds.iter().enumerate() {
        reporter.step(done, Kind::ALL.len(), format_args!("looking for {}", kind.name()))?;
        let look = match kind {
            Kind::Extrapolation => shading::extrapolation,
            Kind::NotFinite => shading::not_finite,
            Kind::HardCutout => edges::hard_cutout,
            Kind::BrightEdge => edges::bright_edge,
            Kind::ZFighting => fighting::z_fighting,
            Kind::Crack => cracks::cracks,
            Kind::MsaaOff => edges::msaa_off,
            Kind::NoMipmaps => textures::no_mipmaps,
            Kind::PerSampleCost => shading::per_sample_cost,
        };
        findings.extend(look(&mut case)?);
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    Ok(case.close(findings))
}
