//! The report as data. Its JSON is a released format: add keys, and change none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::probes::prefix;
use crate::gpu::{Caps, Driver, Extension, Limits};

pub const FORMAT_VERSION: u32 = 1;
/// What a case observes if its first, plain draw leaves no mark.
pub const DREW_NOTHING: &str = "the driver drew nothing";
/// What a case expects if its worker is lost.
pub const TO_FINISH: &str = "the probe to finish";
/// How a case's observation starts if no worker could be had for it.
pub const NOT_RUN: &str = "not run: ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DriverReport {
    pub format_version: u32,
    /// The version of the program that wrote it.
    pub samplescope: String,
    pub driver: Driver,
    /// Empty, unless every probe was run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verdict: Vec<Answer>,
    /// How the ids of the probes start, if only some were run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// Those that the driver has, but that the check was told to do without.
    pub disabled_extensions: Vec<String>,
    pub features: Vec<ExtensionFacts>,
    /// The features that samplescope runs on a fallback here.
    pub emulated: Vec<String>,
    pub counts: Vec<CountFacts>,
    pub formats: Vec<FormatFacts>,
    pub limits: Limits,
    pub probes: Vec<ProbeResult>,
    /// Since the report that this was compared with, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ReportChange>>,
}

/// One name of one extension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtensionFacts {
    pub feature: String,
    pub extension: String,
    pub advertised: bool,
    /// Nothing, unless it is advertised.
    pub compiles: Option<bool>,
    /// Whether none of its probes failed; nothing if none ran.
    pub behaves: Option<bool>,
}

impl ExtensionFacts {
    /// The probes of this name.
    pub(super) fn own<'a>(
        &self,
        probes: &'a [ProbeResult],
    ) -> impl Iterator<Item = &'a ProbeResult> + use<'a> {
        let known = Extension::ALL.into_iter().find(|known| known.name() == self.extension);
        probes.iter().filter(move |probe| known.is_some_and(|e| probe.id.starts_with(prefix(e))))
    }
}

/// A sample count that every format really allocates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountFacts {
    pub samples: u32,
    /// From the pixel's lower left.
    pub positions: Vec<[f32; 2]>,
    /// For NVIDIA's hybrid modes, the factor across and down.
    pub supersampling: Option<[u32; 2]>,
    /// `GL_CONFORMANT_NV`, where the driver has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conformant: Option<bool>,
}

impl CountFacts {
    pub fn label(&self) -> String {
        match self.supersampling {
            Some([across, down]) => {
                format!("{}x (hybrid: {across}x{down} supersampled)", self.samples)
            }
            None => format!("{}x", self.samples),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormatFacts {
    pub format: String,
    pub listed: Vec<u32>,
    /// What a request for each count gave.
    pub allocated: BTreeMap<u32, u32>,
}

/// In order of precedence: a probe has the greatest status of its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProbeStatus {
    Unsupported,
    Info,
    Pass,
    Fail,
}

impl ProbeStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unsupported => "unsupported",
            Self::Info => "info",
            Self::Pass => "pass",
            Self::Fail => "fail",
        }
    }
}

/// One probe, over all counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbeResult {
    pub id: String,
    pub claim: String,
    pub spec: String,
    pub status: ProbeStatus,
    pub expected: String,
    pub observed: String,
    pub cases: Vec<Case>,
    /// Who would meet a departure, and how to work round it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// Of a failure: whether it has been seen before on this driver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<bool>,
    /// For the first count that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<Reproduction>,
}

impl ProbeResult {
    pub fn failed_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.status == ProbeStatus::Fail)
    }

    /// Whether it failed, and only because the driver drew nothing.
    pub fn drew_nothing(&self) -> bool {
        self.status == ProbeStatus::Fail
            && self.failed_cases().all(|case| case.observed == DREW_NOTHING)
    }

    /// The case in which its worker was lost. No higher count was tried.
    pub fn lost(&self) -> Option<&Case> {
        self.cases.last().filter(|case| case.expected == TO_FINISH)
    }

    pub fn never_ran(&self) -> bool {
        self.lost().is_some_and(|case| case.observed.starts_with(NOT_RUN))
    }
}

/// One probe at one count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub samples: u32,
    pub status: ProbeStatus,
    pub expected: String,
    pub observed: String,
    /// Each result that departed from what was expected, as a line of text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub departures: Vec<String>,
    /// Why a departure from the specification is not held against this probe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excuse: Option<String>,
}

impl Case {
    /// One that failed before it had any result.
    pub fn lost(samples: u32, expected: &str, why: &str) -> Self {
        let (expected, observed, departures) = (expected.into(), why.into(), vec![why.into()]);
        Self { samples, status: ProbeStatus::Fail, expected, observed, departures, excuse: None }
    }
}

/// A line for each run of counts that gave the same text, but none for no text.
pub fn by_count(cases: &[Case], text: impl Fn(&Case) -> String) -> String {
    let line = |same: &[Case]| {
        let counts: Vec<_> = same.iter().map(|case| format!("{}x", case.samples)).collect();
        let text = text(&same[0]);
        (!text.is_empty()).then(|| format!("[{}] {text}", counts.join(", ")))
    };
    cases.chunk_by(|a, b| text(a) == text(b)).filter_map(line).collect::<Vec<_>>().join("\n")
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reproduction {
    pub samples: u32,
    /// The probe's GL calls, which name the shaders by their numbers.
    pub state: String,
    /// Numbered from 1.
    pub shaders: Vec<String>,
    /// All of it, as a C program.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub program: String,
}

/// Whether a feature or a count can be used here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// As `--require` takes it.
    pub subject: String,
    pub usable: Usable,
    /// The names that work, or the reason for the answer.
    pub remark: String,
    pub avoid: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Usable {
    Yes,
    WithCare,
    No,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportChange {
    /// A probe's id, or the name of a fact.
    pub what: String,
    /// Nothing, where one of the reports lacks it.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub fn feature_of(extension: Extension) -> &'static str {
    match extension {
        Extension::ArbPostDepth | Extension::ExtPostDepth => "post-depth",
        Extension::ArbStencilExport | Extension::AmdStencilExport => "stencil-export",
        Extension::SampleLocations => "sample-locations",
    }
}

impl DriverReport {
    /// All that is known before any probe runs. `caps` is `real` less the disabled extensions.
    pub(super) fn of_facts(real: &Caps, caps: &Caps) -> Self {
        let feature = |extension: Extension| ExtensionFacts {
            feature: feature_of(extension).into(),
            extension: extension.name().into(),
            advertised: caps.advertised.contains(extension.name()),
            compiles: caps.compiles.get(&extension).map(Result::is_ok),
            behaves: None,
        };
        let count = |(&samples, positions): (&u32, &Vec<[f32; 2]>)| CountFacts {
            samples,
            positions: positions.clone(),
            supersampling: caps.hybrids.get(&samples).copied(),
            conformant: caps.conformant.get(&samples).copied(),
        };
        let formats = caps.formats.iter().map(|counts| FormatFacts {
            format: counts.format.name().into(),
            listed: counts.listed.clone(),
            allocated: counts.allocated.clone(),
        });
        let lacking = [Extension::POST_DEPTH, Extension::STENCIL_EXPORT]
            .into_iter()
            .filter(|names| caps.working(names).is_none());
        Self {
            format_version: FORMAT_VERSION,
            samplescope: env!("CARGO_PKG_VERSION").into(),
            driver: caps.driver.clone(),
            disabled_extensions: real.advertised.difference(&caps.advertised).cloned().collect(),
            features: Extension::ALL.map(feature).into(),
            emulated: lacking.map(|names| feature_of(names[0]).into()).collect(),
            counts: caps.positions.iter().map(count).collect(),
            formats: formats.collect(),
            limits: caps.limits,
            ..Self::default()
        }
    }

    /// Reads a saved report.
    pub fn from_json(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            format_version: u32,
        }
        let refuse = |error| format!("it is not a report from `check --format json` ({error})");
        let Head { format_version } = serde_json::from_str(text).map_err(refuse)?;
        if format_version > FORMAT_VERSION {
            return Err(format!(
                "it has format version {format_version}, and this program reads up to \
                 {FORMAT_VERSION}; use a newer samplescope"
            ));
        }
        serde_json::from_str(text).map_err(refuse)
    }

    /// Whether a name given to `--disable-extension` matched one that the driver has.
    pub fn has_disabled(&self, name: &str) -> bool {
        let advertised = self.disabled_extensions.iter().cloned().collect();
        let disabled = Caps { advertised, ..Caps::default() };
        disabled.without(&[name.to_owned()]) != disabled
    }

    pub(super) fn probe(&self, id: &str) -> Option<&ProbeResult> {
        self.probes.iter().find(|probe| probe.id == id)
    }

    /// Whether this probe left no mark on a driver where even the plainest shader leaves none.
    pub(super) fn is_blank(&self, probe: &ProbeResult) -> bool {
        probe.drew_nothing() && self.probe("mask.full").is_some_and(ProbeResult::drew_nothing)
    }

    /// False for a count that the driver declares non-conformant.
    pub(super) fn judges(&self, samples: u32) -> bool {
        self.counts.iter().all(|c| c.samples != samples || c.conformant != Some(false))
    }

    pub fn with_status(&self, status: ProbeStatus) -> impl Iterator<Item = &ProbeResult> {
        self.probes.iter().filter(move |probe| probe.status == status)
    }

    pub fn summary(&self) -> String {
        let statuses =
            [ProbeStatus::Pass, ProbeStatus::Fail, ProbeStatus::Info, ProbeStatus::Unsupported];
        let counts = statuses.map(|s| format!("{} {}", self.with_status(s).count(), s.name()));
        counts.join(", ")
    }
}
