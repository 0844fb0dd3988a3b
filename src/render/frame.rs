//! A finished frame: its picture, its buffers, and the passes that made them.

use std::rc::Rc;
use std::time::Duration;

use super::build::Colors;
use super::display::Show;
use super::stats::Counts;
use super::surfaces::Surfaces;
use super::transparency::Lists;
use super::{Draws, Feature, GpuScene, Plan, Result};
use crate::gpu::{Clear, DepthTest, Gpu, Input, Pass, Rect, Samples, Texture};
use crate::scene::camera::Camera;
use crate::settings::Settings;

/// What part of the frame a pass belongs to. Benchmarks time a stage at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Geometry,
    /// With its classification and compaction.
    Lighting,
    /// What stands in for stencil export, and the second draw.
    Stencil,
    Transparency,
    Sky,
    Resolve,
    /// Counters, heatmaps and references, which an engine would not run.
    Analysis,
    Display,
}

/// What the inspector does with a pass.
#[derive(Clone)]
pub enum Replay {
    No,
    /// Runs it as it is, for what it leaves in the depth and stencil buffers.
    Whole,
    /// Lists its fragments.
    Fragments {
        draws: Rc<Draws>,
        cutout_depth: Option<DepthTest>,
    },
    /// Lists its fragments, which hide nothing behind them.
    Glass(Rc<Draws>),
}

#[derive(Clone)]
pub struct Step {
    pub pass: Pass,
    pub stage: Stage,
    pub replay: Replay,
}

/// It holds on to all that its passes use, so several frames can exist at once.
pub struct Frame {
    pub gpu: Rc<Gpu>,
    pub scene: Rc<GpuScene>,
    pub settings: Settings,
    pub plan: Plan,
    pub camera: Camera,
    pub steps: Vec<Step>,
    /// `GL_RGBA8`, already encoded as sRGB.
    pub picture: Texture,
    /// What a viewer should know of this picture, a sentence each.
    pub notes: Vec<String>,
    pub emulated: Vec<Feature>,
    pub(super) surfaces: Surfaces,
    pub(super) colors: Colors,
    pub(super) show: Show,
    pub(super) counts: Counts,
    pub(super) lists: Option<Lists>,
}

/// The buffers that a view has, over some of its pixels.
pub struct Dump {
    pub mask: Option<Samples<u32>>,
    pub stencil: Option<Samples<u8>>,
    pub depth: Option<Samples<f32>>,
    /// Resolved and linear, one "sample" a pixel.
    pub color: Option<Samples<[f32; 3]>>,
}

impl Frame {
    /// The picture as RGBA, top row first.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        Ok(self.gpu.read_rgba8(&self.picture)?)
    }

    pub fn dump(&self) -> Result<Dump> {
        self.dump_of(Rect::whole(self.plan.size))
    }

    pub fn dump_of(&self, rect: Rect) -> Result<Dump> {
        let Surfaces { depth_stencil, uses_stencil, .. } = &self.surfaces;
        Ok(Dump {
            mask: self.masks(rect)?,
            stencil: uses_stencil
                .then(|| self.gpu.read_stencil(depth_stencil, rect))
                .transpose()?,
            depth: Some(self.gpu.read_depth(depth_stencil, rect)?),
            color: Some(self.gpu.read((&self.colors.resolved).into(), rect)?),
        })
    }

    /// The stored masks, if the view stores any.
    pub fn masks(&self, rect: Rect) -> Result<Option<Samples<u32>>> {
        let read =
            self.surfaces.mask.as_ref().map(|mask| self.gpu.read_uint(mask, rect)).transpose()?;
        Ok(read.map(|masks| masks.map(|word| word & self.full_mask())))
    }

    /// A count, divided among the frame's pixels.
    pub fn per_pixel(&self, count: u64) -> f64 {
        count as f64 / self.plan.size.map(f64::from).iter().product::<f64>()
    }

    pub fn full_mask(&self) -> u32 {
        u32::MAX >> (32 - self.plan.samples)
    }

    /// Each sample's linear colour, if this frame kept it, as one with `Detail::Samples` does.
    pub fn sample_colors(&self, rect: Rect) -> Result<Option<Samples<[f32; 3]>>> {
        Ok(self
            .colors
            .samples
            .as_ref()
            .map(|colors| self.gpu.read(colors.into(), rect))
            .transpose()?)
    }

    /// One pixel, counted from the top left, in GL's coordinates.
    pub fn rect_of(&self, [x, y]: [u32; 2]) -> Result<Rect> {
        let [width, height] = self.plan.size;
        if x >= width || y >= height {
            let (right, bottom) = (width - 1, height - 1);
            return Err(super::RenderError::Refused(format!(
                "pixel {x},{y} is outside the frame, which runs from 0,0 to {right},{bottom}"
            )));
        }
        Ok(Rect { x, y, width: 1, height: 1 }.flipped(height))
    }

    /// The passes of some stages, in order.
    pub fn passes(&self, stages: &[Stage]) -> Vec<Pass> {
        let wanted = self.steps.iter().filter(|step| stages.contains(&step.stage));
        wanted.map(|step| step.pass.clone()).collect()
    }

    /// Runs the frame again, waiting after each pass. Neighbours with one label count as one.
    pub fn pass_times(&self) -> Result<Vec<(String, Duration)>> {
        let runs = self.steps.chunk_by(|a, b| a.pass.label == b.pass.label);
        runs.map(|run| {
            let passes: Vec<_> = run.iter().map(|step| step.pass.clone()).collect();
            let times = if run.len() > 1 { format!(" (x{})", run.len()) } else { String::new() };
            Ok((format!("{}{times}", passes[0].label), self.gpu.time(&passes, 1)?))
        })
        .collect()
    }

    /// The memory that its passes write to, before any compression or padding by the driver.
    pub fn bytes(&self) -> u64 {
        let (mut textures, mut buffers) = (vec![], vec![]);
        for pass in self.steps.iter().map(|step| &step.pass) {
            let images = pass.inputs.iter().filter_map(|(_, input)| match input {
                Input::Texture(texture) if texture.desc().size == self.plan.size => Some(texture),
                _ => None,
            });
            for texture in pass.targets.textures().chain(images) {
                if !textures.contains(&texture) {
                    textures.push(texture);
                }
            }
            for clear in &pass.clears {
                match clear {
                    Clear::Counters(buffer, _) if !buffers.contains(&buffer) => {
                        buffers.push(buffer)
                    }
                    _ => {}
                }
            }
        }
        let textures = textures.iter().map(|texture| texture.desc().bytes());
        textures.chain(buffers.iter().map(|buffer| buffer.bytes() as u64)).sum()
    }
}

/// How many pixels of two RGBA pictures differ by more than `tolerance` in some channel.
pub fn differing_pixels(a: &[u8], b: &[u8], tolerance: u8) -> usize {
    let differs =
        |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance);
    a.chunks_exact(4).zip(b.chunks_exact(4)).filter(differs).count()
}
