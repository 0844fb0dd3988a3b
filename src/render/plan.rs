//! What will really run: settings, held against what the driver can do.

use super::error::{RenderError, Result};
use crate::gpu::{Caps, Extension, SAMPLE_COUNTS};
use crate::settings::{DEFAULT_SIZE, Settings, Tests, View, choice};

choice! {
    /// Something that can run on a fallback.
    Feature {
        PostDepth = "post-depth": "Post-depth coverage is emulated: the masks are worked out in a shader, not given by the driver.",
        StencilExport = "stencil-export": "Stencil export is emulated: passes with a fixed reference write the stencil buffer.",
    }
}

/// How post-depth coverage or stencil export is provided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Off,
    Native(Extension),
    Emulated,
}

impl Support {
    pub fn native(self) -> Option<Extension> {
        if let Self::Native(extension) = self { Some(extension) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub size: [u32; 2],
    pub samples: u32,
    /// From the pixel's lower left.
    pub positions: Vec<[f32; 2]>,
    /// Whether `positions` are the user's rather than the driver's.
    pub moved_samples: bool,
    pub footprint: Footprint,
    /// The most that the frame may take, with what grows as it is drawn.
    pub budget_mib: u32,
    pub post_depth: Support,
    pub stencil_export: Support,
    /// Settings that cannot take effect here, and why.
    pub notes: Vec<String>,
    /// The driver, less any disabled extensions.
    pub caps: Caps,
}

/// Why this count cannot be used, if it cannot.
pub fn count_refusal(caps: &Caps, samples: u32) -> Option<String> {
    if caps.positions.contains_key(&samples) {
        return None;
    }
    let short = caps.formats.iter().find(|format| format.allocated.get(&samples) != Some(&samples));
    let why = match short.map(|format| (format.format.name(), format.allocated.get(&samples))) {
        _ if !SAMPLE_COUNTS.contains(&samples) => "it is not one of 1, 2, 4, 8, 16 and 32".into(),
        Some((_, Some(got))) => format!("asked for {samples} samples, the driver allocates {got}"),
        Some((format, None)) => {
            format!("the driver cannot allocate {format} with {samples} samples")
        }
        None => "the driver does not list it".into(),
    };
    let counts: Vec<_> = caps.counts().iter().map(u32::to_string).collect();
    Some(format!(
        "{samples}x is not available: {why}. {} has {}",
        caps.driver.renderer,
        counts.join(", ")
    ))
}

impl Plan {
    pub fn new(settings: &Settings, caps: &Caps, footprint: Footprint) -> Result<Self> {
        settings.validate().map_err(|error| RenderError::Refused(error.0))?;
        let (size, samples) = (settings.size.unwrap_or(DEFAULT_SIZE), settings.samples);
        if let Some(refusal) =
            count_refusal(caps, samples).or_else(|| size_refusal(settings, size, footprint, caps))
        {
            return Err(RenderError::Refused(refusal));
        }
        let caps = caps.without(&settings.disabled_extensions);
        let support = |on, names: &[Extension]| match on {
            true => caps.working(names).map_or(Support::Emulated, Support::Native),
            false => Support::Off,
        };
        let mut notes = vec![];
        if let Some([across, down]) = caps.hybrids.get(&samples) {
            notes.push(format!(
                "{samples}x is a hybrid on this driver: it is supersampled {across}x{down}, so one \
             triangle makes several fragments in a pixel, each with a part of the mask."
            ));
        }
        let moved = moved_positions(settings, &caps).unwrap_or_else(|why| {
            notes.push(format!("The samples are at the driver's own positions: {why}."));
            None
        });
        Ok(Self {
            size,
            samples,
            moved_samples: moved.is_some(),
            positions: moved.unwrap_or_else(|| caps.positions[&samples].clone()),
            footprint,
            budget_mib: settings.memory_budget_mib,
            post_depth: support(settings.post_depth, &Extension::POST_DEPTH),
            stencil_export: support(settings.stencil_export, &Extension::STENCIL_EXPORT),
            notes,
            caps,
        })
    }

    /// [`Tests::PostDepth`] if post-depth coverage is switched on, or else `otherwise`.
    pub fn tests_or(&self, otherwise: Tests) -> Tests {
        if self.post_depth == Support::Off { otherwise } else { Tests::PostDepth }
    }

    /// Whether post-depth masks are wanted, and the driver cannot give them.
    pub fn emulates_masks(&self) -> bool {
        self.post_depth == Support::Emulated
    }
}

/// The most bytes that a view's targets take under any of its settings. A test holds real frames
/// to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub per_sample: u32,
    pub per_pixel: u32,
}

impl Footprint {
    pub fn bytes(self, [width, height]: [u32; 2], samples: u32) -> u64 {
        u64::from(width) * u64::from(height) * u64::from(samples * self.per_sample + self.per_pixel)
    }
}

fn size_refusal(
    settings: &Settings,
    [width, height]: [u32; 2],
    footprint: Footprint,
    caps: &Caps,
) -> Option<String> {
    let most = caps.limits.size;
    if !(1..=most).contains(&width) || !(1..=most).contains(&height) {
        return Some(format!(
            "a frame of {width}x{height} is impossible: each side must be from 1 to {most}"
        ));
    }
    let (samples, mib) =
        (settings.samples, footprint.bytes([width, height], settings.samples).div_ceil(1 << 20));
    (mib > settings.memory_budget_mib.into()).then(|| {
        format!(
            "a frame of {width}x{height} at {samples}x can take {mib} MiB, past the budget of {} MiB. \
             Lower the size or the count, or raise the budget: --set memory_budget_mib={mib}",
            settings.memory_budget_mib
        )
    })
}

/// To the sixteenths that `GL_ARB_sample_locations` promises. On a finer grid, a driver may round
/// again for its rasteriser, unseen.
pub fn snap_position(position: [f32; 2]) -> [f32; 2] {
    position.map(|v| (v * 16.0).round().clamp(0.0, 15.0) / 16.0)
}

/// The user's sample positions, on the grid.
pub fn moved_positions(settings: &Settings, caps: &Caps) -> Result<Option<Vec<[f32; 2]>>, String> {
    let wanted = &settings.coverage.sample_positions;
    if settings.view != View::Coverage || wanted.is_empty() {
        return Ok(None);
    }
    let samples = settings.samples;
    if caps.working(&[Extension::SampleLocations]).is_none() {
        return Err(format!("it lacks {}", Extension::SampleLocations.name()));
    }
    if samples == 1 || caps.hybrids.contains_key(&samples) {
        return Err(format!("they cannot be moved at {samples}x"));
    }
    if wanted.len() != samples as usize {
        return Err(format!("{} positions are set, but there are {samples} samples", wanted.len()));
    }
    Ok(Some(wanted.iter().map(|&position| snap_position(position)).collect()))
}
