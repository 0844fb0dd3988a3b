//! The report as data. Its JSON is a released format: add keys, and change none.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::probes::prefix;
use crate::gpu::{Caps, Driver, Extension, Limits, SAMPLE_COUNTS};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format_version: u32,
    /// The version of the program that wrote it.
    pub samplescope: String,
    pub driver: Driver,
    /// Those that the driver has, but that the check was told to do without.
    pub disabled_extensions: Vec<String>,
    pub features: Vec<Feature>,
    /// The features that samplescope runs on a fallback here.
    pub emulated: Vec<String>,
    pub counts: Vec<Count>,
    pub formats: Vec<FormatFacts>,
    pub limits: Limits,
    pub probes: Vec<Outcome>,
    /// Since the report that this was compared with, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<super::changes::Change>>,
}

/// One name of one extension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub feature: String,
    pub extension: String,
    pub advertised: bool,
    /// Nothing, unless it is advertised.
    pub compiles: Option<bool>,
    /// Whether none of its probes failed; nothing if none ran.
    pub behaves: Option<bool>,
}

impl Feature {
    /// The probes of this name.
    pub(super) fn own<'a>(
        &self,
        probes: &'a [Outcome],
    ) -> impl Iterator<Item = &'a Outcome> + use<'a> {
        let known = Extension::ALL.into_iter().find(|known| known.name() == self.extension);
        probes.iter().filter(move |probe| known.is_some_and(|e| probe.id.starts_with(prefix(e))))
    }
}

/// A sample count that every format really allocates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub samples: u32,
    /// From the pixel's lower left.
    pub positions: Vec<[f32; 2]>,
    /// For NVIDIA's hybrid modes, the factor across and down.
    pub supersampling: Option<[u32; 2]>,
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
pub enum Status {
    Unsupported,
    Info,
    Pass,
    Fail,
}

impl Status {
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
pub struct Outcome {
    pub id: String,
    pub claim: String,
    pub spec: String,
    pub status: Status,
    pub expected: String,
    pub observed: String,
    pub cases: Vec<Case>,
    /// For the first count that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<Reproduction>,
}

/// One probe at one count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub samples: u32,
    pub status: Status,
    pub expected: String,
    pub observed: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reproduction {
    pub samples: u32,
    /// Each pass's targets, uniforms and GL calls, and the numbers of its shaders.
    pub state: String,
    /// Numbered from 1.
    pub shaders: Vec<String>,
}

const POST_DEPTH: &str = "post-depth";
const STENCIL_EXPORT: &str = "stencil-export";

/// What `--require` takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    Feature(String),
    Count(u32),
}

impl FromStr for Requirement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match SAMPLE_COUNTS.into_iter().find(|count| text == format!("{count}x")) {
            Some(count) => Ok(Self::Count(count)),
            None if Extension::ALL.map(feature_of).contains(&text) => {
                Ok(Self::Feature(text.into()))
            }
            None => Err("use post-depth, stencil-export, sample-locations, or one of 1x, 2x, 4x, \
                         8x, 16x and 32x"),
        }
    }
}

fn feature_of(extension: Extension) -> &'static str {
    match extension {
        Extension::ArbPostDepth | Extension::ExtPostDepth => POST_DEPTH,
        Extension::ArbStencilExport | Extension::AmdStencilExport => STENCIL_EXPORT,
        Extension::SampleLocations => "sample-locations",
    }
}

impl Report {
    /// All that is known before any probe runs. `caps` is `real` less the disabled extensions.
    pub(super) fn of_facts(real: &Caps, caps: &Caps) -> Self {
        let feature = |extension: Extension| Feature {
            feature: feature_of(extension).into(),
            extension: extension.name().into(),
            advertised: caps.advertised.contains(extension.name()),
            compiles: caps.compiles.get(&extension).map(Result::is_ok),
            behaves: None,
        };
        let count = |(&samples, positions): (&u32, &Vec<[f32; 2]>)| Count {
            samples,
            positions: positions.clone(),
            supersampling: caps.hybrids.get(&samples).copied(),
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
            probes: vec![],
            changes: None,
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

    /// Works out `behaves` from the probes.
    pub fn judge_features(&mut self) {
        for feature in &mut self.features {
            let worst = feature.own(&self.probes).map(|probe| probe.status).max();
            feature.behaves = worst.filter(|&s| s >= Status::Pass).map(|s| s == Status::Pass);
        }
    }

    /// Whether a name given to `--disable-extension` matched one that the driver has.
    pub fn has_disabled(&self, name: &str) -> bool {
        let advertised = self.disabled_extensions.iter().cloned().collect();
        let disabled = Caps { advertised, ..Caps::default() };
        disabled.without(&[name.to_owned()]) != disabled
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Outcome> {
        self.probes.iter().filter(move |probe| probe.status == status)
    }

    /// Why a requirement is not met. A feature needs one name that passes all its probes.
    pub fn unmet(&self, requirement: &Requirement) -> Option<String> {
        match requirement {
            Requirement::Count(wanted) => {
                let has: Vec<_> = self.counts.iter().map(|c| format!("{}x", c.samples)).collect();
                (self.counts.iter().all(|count| count.samples != *wanted)).then(|| {
                    format!("{wanted}x is required, but the driver has {}", has.join(", "))
                })
            }
            Requirement::Feature(wanted) => {
                let names = || self.features.iter().filter(|name| name.feature == *wanted);
                let why = match names().any(|name| name.advertised) {
                    true => "what the driver advertises fails its probes",
                    false => "the driver lacks it",
                };
                (names().all(|name| name.behaves != Some(true)))
                    .then(|| format!("{wanted} is required, but {why}"))
            }
        }
    }
}
