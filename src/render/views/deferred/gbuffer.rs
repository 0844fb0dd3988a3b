//! The multisampled G-buffer, and the edge test on it.

use crate::gpu::{Format, Pass, Texture};
use crate::render::error::Result;
use crate::render::frame::{Count, Keep, Recorder, Surfaces};
use crate::render::stages::{solids, surfaces};
use crate::settings::EdgeTest;

/// The widest mask that fits beside the rest of a G-buffer entry.
pub const PACKED_MASK_BITS: u32 = 16;

pub struct GBuffer {
    entries: Texture,
    /// `entries` again, unless the masks are too wide.
    mask: Texture,
    /// Of all its multisampled textures but the depth and stencil.
    pub bytes: u64,
    pub surfaces: Surfaces,
}

impl GBuffer {
    /// With `judged`, each sample's triangle is kept too, as the truth to hold an edge test against.
    pub fn draw(frame: &mut Recorder, judged: bool) -> Result<Self> {
        let keep = Keep { mask: frame.plan.samples > PACKED_MASK_BITS, owner: judged };
        let mut surfaces = surfaces::cleared(frame, Some(Format::Rgba32Ui), keep, None)?;
        let pass = solids::pass(
            frame,
            &frame.settings.raster,
            "G-buffer",
            "deferred/gbuffer.frag",
            &surfaces,
        )?;
        solids::draw(frame, &frame.settings.raster, pass)?;

        let stored = surfaces.color.iter().chain(&surfaces.mask);
        let bytes: u32 = stored.map(|texture| texture.desc().format.bytes()).sum();
        let entries = surfaces.color().clone();
        let mask = surfaces.mask.get_or_insert_with(|| entries.clone()).clone();
        frame.counts.add(
            "gbuffer_bytes_per_sample",
            "G-buffer bytes a sample",
            Count::Known(bytes.into()),
        );
        let bytes = entries.desc().bytes() / u64::from(Format::Rgba32Ui.bytes()) * u64::from(bytes);
        count_bytes(frame, bytes);
        Ok(Self { entries, mask, bytes, surfaces })
    }

    /// Gives a pass what `deferred/edges.glsl` needs.
    pub fn attach(&self, frame: &Recorder, pass: Pass) -> Pass {
        let own = &frame.settings.deferred;
        pass.flag_if("DISCONTINUITY", own.edge_test == EdgeTest::Discontinuity)
            .flag_if("MERGED", own.edge_test == EdgeTest::Merged)
            .input(
                "uThresholds",
                glam::Vec2::new(own.depth_threshold, own.normal_threshold.to_radians().cos()),
            )
            .input("uGBuffer", &self.entries)
            .input("uMask", &self.mask)
    }
}

pub fn count_bytes(frame: &mut Recorder, bytes: u64) {
    frame.counts.add("gbuffer_bytes", "G-buffer bytes", Count::Known(bytes));
}
