//! A finished frame: its picture, its buffers, and the passes that made them.

use std::rc::Rc;
use std::time::Duration;

use super::counts::{Counts, EDGE_PIXELS, SHADES, Stats};
use super::memory::Memory;
use super::palette::Rgb;
use super::show::{Legend, Listing, Show, exposure};
use super::step::{Stage, Step};
use super::subject::Subject;
use super::surfaces::{Colors, Display, SampleDisplay, Surfaces};
use crate::gpu::{Clear, Compare, Format, Gpu, Input, Pass, PassListing, Rect, Samples, Texture};
use crate::render::error::{RenderError, Result};
use crate::render::plan::{Feature, Plan};
use crate::render::scene::GpuScene;
use crate::scene::camera::Camera;
use crate::settings::{Choice, Settings, View};

/// It holds on to all that its passes use, so several frames can exist at once.
pub struct Frame {
    pub gpu: Rc<Gpu>,
    pub scene: Rc<GpuScene>,
    pub subject: Rc<dyn Subject>,
    pub settings: Settings,
    pub plan: Plan,
    pub camera: Camera,
    /// The camera's matrix, unless `scene` is the screen itself.
    pub scene_to_clip: glam::Mat4,
    pub steps: Vec<Step>,
    /// `GL_RGBA8`, already encoded as sRGB.
    pub picture: Texture,
    /// What a viewer should know of this picture, a sentence each.
    pub notes: Vec<String>,
    pub emulated: Vec<Feature>,
    /// Data that the view left for the inspector and the panels, such as its transparency lists.
    pub findings: Memory,
    pub(in crate::render) surfaces: Surfaces,
    pub(in crate::render) colors: Colors,
    pub(super) show: Show,
    pub(in crate::render) counts: Counts,
    pub(super) id_names: Vec<String>,
    /// The passes of the recordings that it was compared with.
    pub(super) compared: Vec<Step>,
}

/// See [`Frame::not_finite_writers`].
pub struct NotFinite {
    /// For each sample, the index plus one of the draw that wrote a NaN or an infinity there, or 0.
    pub marks: Texture,
    /// The ID of each draw's first primitive.
    pub first_primitives: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DepthOrder {
    Untested,
    Tested { is_reversed: bool, format: Format },
}

impl DepthOrder {
    pub fn is_reversed(self) -> bool {
        matches!(self, Self::Tested { is_reversed: true, .. })
    }

    /// From a depth to the next that the buffer can hold.
    pub fn step(self, depth: f64) -> f64 {
        match self {
            Self::Tested { format, .. } if format.bytes() == 2 => 0.5f64.powi(16),
            Self::Tested { format, .. } if format == Format::Depth32F || format.bytes() > 4 => {
                0.5f64.powi(24) * depth.abs()
            }
            _ => 0.5f64.powi(24),
        }
    }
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
    /// What is emulated, or otherwise not as asked.
    pub fn cautions(&self) -> impl Iterator<Item = String> {
        let emulated = self.emulated.iter().map(|feature| feature.about().to_owned());
        emulated.chain(self.notes.iter().cloned())
    }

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

    /// The primitive that each sample is left with, if a captured frame or the shaded view has kept
    /// that. Other views may keep something else in its place, so theirs are found by a replay.
    pub fn recorded_owners(&self, rect: Rect) -> Result<Option<Samples<Option<u32>>>> {
        let is_plain = self.scene.scene.capture.is_some() || self.settings.view == View::Shaded;
        let owner = self.surfaces.owner.as_ref().filter(|_| is_plain);
        let read = owner.map(|owner| self.gpu.read_uint(owner, rect)).transpose()?;
        Ok(read.map(|owners| owners.map(|owner| owner.checked_sub(1))))
    }

    /// For each sample, a primitive of the draw that gave it a NaN or an infinity, whatever the
    /// target made of that. Only a captured frame with `Detail::Samples` knows.
    pub fn not_finite_writers(&self) -> Result<Option<Vec<Option<u32>>>> {
        let Some(own) = self.findings.get::<NotFinite>() else { return Ok(None) };
        let marks = self.gpu.read::<f32>((&own.marks).into(), Rect::whole(self.plan.size))?;
        let writer =
            |&mark: &f32| own.first_primitives.get((mark as usize).checked_sub(1)?).copied();
        Ok(Some(marks.values.iter().map(writer).collect()))
    }

    /// How most of its draws compare depths.
    pub fn depth_order(&self) -> DepthOrder {
        let drawn = self.steps.iter().filter(|step| step.drawing().is_some());
        let tests = drawn
            .filter_map(|step| step.pass.state.depth.zip(step.pass.targets.depth_stencil.as_ref()));
        let lean = tests.fold(None, |lean, (test, target)| {
            let own = match test.compare {
                Compare::Less | Compare::LessEqual => 1,
                Compare::Greater | Compare::GreaterEqual => -1,
                _ => return lean,
            };
            Some((own + lean.map_or(0, |(sum, _)| sum), target.desc().format))
        });
        lean.map_or(DepthOrder::Untested, |(sum, format)| DepthOrder::Tested {
            is_reversed: sum < 0,
            format,
        })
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
            return Err(RenderError::Refused(format!(
                "pixel {x},{y} is outside the frame, which runs from 0,0 to {right},{bottom}"
            )));
        }
        Ok(Rect { x, y, width: 1, height: 1 }.flipped(height))
    }

    /// Whether the picture is the stencil buffer.
    pub fn shows_ids(&self) -> bool {
        matches!(&self.show, Show::Heat(heat) if heat.listing == Listing::Ids)
    }

    /// Whether the picture is the samples' own colours, resolved.
    pub fn shows_colors(&self) -> bool {
        match &self.show {
            Show::Lit | Show::Plain(_, None) => true,
            Show::Heat(heat) => heat.listing == Listing::Exceptions,
            Show::Plain(_, Some(_)) => false,
        }
    }

    /// One sample's colour, as `common/color.glsl` would show it.
    pub fn shown_color(&self, linear: [f32; 3]) -> Rgb {
        let exposure = exposure(&self.settings);
        let display = self.findings.get::<SampleDisplay>().map_or(self.colors.display, |own| own.0);
        linear.map(|value| {
            let x = (value * exposure).clamp(0.0, 100.0);
            let mapped = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
            match display {
                Display::ToneMapped => egui::ecolor::gamma_u8_from_linear_f32(mapped),
                Display::Linear => egui::ecolor::gamma_u8_from_linear_f32(value),
                Display::Encoded => (255.0 * value).round() as u8,
            }
        })
    }

    /// The key to a false-colour picture.
    pub fn legend(&self) -> Result<Option<Legend>> {
        self.show.legend(&self.gpu)
    }

    /// The stencil IDs in a pixel, each with what it stands for, if that is known.
    pub fn stencil_at(&self, pixel: [u32; 2]) -> Result<Vec<(u8, String)>> {
        if !self.surfaces.uses_stencil {
            return Ok(vec![]);
        }
        let mut ids =
            self.gpu.read_stencil(&self.surfaces.depth_stencil, self.rect_of(pixel)?)?.values;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids.into_iter().map(|id| (id, self.stencil_name(id))).collect())
    }

    /// What a stencil ID stands for; empty if it is only a number.
    pub fn stencil_name(&self, id: u8) -> String {
        self.id_names.get(usize::from(id)).cloned().unwrap_or_default()
    }

    pub fn stats(&self) -> Result<Stats> {
        let working = self
            .steps
            .iter()
            .filter(|step| !matches!(step.stage, Stage::Analysis | Stage::Display));
        let stats = Stats {
            renderer: self.gpu.caps().driver.renderer.clone(),
            samples: self.plan.samples,
            sample_positions: self.plan.positions.clone(),
            triangles: self.subject.triangles(),
            edge_pixels: 0,
            shades: 0,
            draw_calls: working.map(|step| step.pass.work.draw_calls()).sum(),
            emulated: self.emulated.clone(),
            gbuffer_bytes: None,
            figures: self.counts.read(&self.gpu)?,
        };
        self.gpu.check()?;
        Ok(Stats {
            edge_pixels: stats.figure(EDGE_PIXELS.key).unwrap_or(0),
            shades: stats.figure(SHADES.key).unwrap_or(0),
            gbuffer_bytes: stats.figure("gbuffer_bytes"),
            ..stats
        })
    }

    /// The steps that an engine would have too, without those that only count or measure.
    pub fn own_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.stage != Stage::Analysis)
    }

    /// The listing of [`Self::own_steps`], with the shaders' counters left out.
    pub fn listing(&self) -> Result<PassListing> {
        let mut passes: Vec<_> = self.own_steps().map(|step| step.pass.clone()).collect();
        passes.iter_mut().for_each(|pass| drop(pass.shader.defines.remove("COUNT")));
        Ok(self.gpu.listing(&passes)?)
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
        for pass in self.steps.iter().chain(&self.compared).map(|step| &step.pass) {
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
