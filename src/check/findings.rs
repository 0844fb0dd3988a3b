//! The faults that have been seen, and where. `docs/drivers.md` describes each.

use std::ops::RangeInclusive;

use super::report::ProbeResult;
use crate::gpu::Driver;

pub struct KnownFault {
    pub id: &'static str,
    seen_on: SeenOn,
    /// A failure is this fault only if each of its departures contains one of these strings.
    symptoms: &'static [&'static str],
}

enum SeenOn {
    /// How the renderer's name starts, and Mesa's major versions.
    Mesa(&'static str, RangeInclusive<u32>),
    Nvidia,
}

use SeenOn::{Mesa, Nvidia};

const LLVMPIPE: &str = "llvmpipe";
const ZINK: &str = "zink (llvmpipe";

const fn fault(id: &'static str, seen_on: SeenOn, symptoms: &'static [&'static str]) -> KnownFault {
    KnownFault { id, seen_on, symptoms }
}

pub const KNOWN: &[KnownFault] = &[
    fault("raster.scissor", Mesa(LLVMPIPE, 22..=22), &["samples written outside:"]),
    fault("raster.scissor", Mesa(ZINK, 22..=22), &["samples written outside:"]),
    fault("raster.multisample-off", Mesa(LLVMPIPE, 22..=26), &["depth written:", "stencil:"]),
    fault("mask.multisample-off", Mesa(ZINK, 22..=22), &["mask:"]),
    fault("mask.multisample-off", Nvidia, &["mask:"]),
    fault("mask.min-sample-shading", Nvidia, &["rate 0.25:", "rate 0.5:"]),
    fault("alpha.integer-target", Mesa(LLVMPIPE, 26..=26), &["written at 0:"]),
    fault("alpha.integer-target", Nvidia, &["written at 0:"]),
    fault("sample-locations.arb.evaluate-depth", Mesa(LLVMPIPE, 26..=26), &["crashed"]),
];

pub fn is_known(driver: &Driver, failure: &ProbeResult) -> bool {
    let mesa = driver.mesa();
    KNOWN.iter().filter(|fault| fault.id == failure.id).any(|fault| {
        let here = match &fault.seen_on {
            Mesa(renderer, versions) => {
                driver.renderer.starts_with(renderer) && mesa.is_some_and(|n| versions.contains(&n))
            }
            Nvidia => driver.version.contains("NVIDIA"),
        };
        let mut departures = failure.failed_cases().flat_map(|case| &case.departures);
        here && departures.all(|line| fault.symptoms.iter().any(|symptom| line.contains(symptom)))
    })
}
