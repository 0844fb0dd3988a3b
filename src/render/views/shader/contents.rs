//! The pictures that a user's samplers can hold, as the lab's own textures.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glam::{Vec2, Vec3};

use crate::gpu::{Extension, Filter, Format, Shape, Texture, TextureDesc};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{Detail, GeometryPass, Keep, Recorder};
use crate::render::plan::Support;
use crate::render::stages::{forward, glass, id_mask, lights, surfaces};
use crate::settings::{Choice, Content};

const SIDE: u32 = 256;

#[derive(PartialEq)]
enum Upload {
    Made(Content),
    File(PathBuf, Option<(SystemTime, u64)>, Format),
}

/// Those that last from frame to frame, the newest first.
#[derive(Default)]
struct Uploads(RefCell<Vec<(Upload, Texture)>>);

/// Draws each picture of the scene at most once, and only if it is asked for.
pub struct Contents<'a> {
    pub lab: Recorder<'a>,
    drawn: Vec<(Content, Texture)>,
}

impl<'a> Contents<'a> {
    pub fn new(frame: &Recorder<'a>) -> Self {
        let mut lab = frame.another(Detail::Bare);
        if !frame.settings.shader.switches {
            let working = lab.plan.caps.working(&Extension::POST_DEPTH);
            lab.plan.post_depth = working.map_or(Support::Emulated, Support::Native);
        }
        Self { lab, drawn: vec![] }
    }

    /// Of a constant content, its one value.
    pub fn constant(content: Content) -> Option<[f32; 4]> {
        match content {
            Content::White => Some([1.0; 4]),
            Content::Far => Some([1e4; 4]),
            Content::Black => Some([0.0; 4]),
            Content::FlatNormal => Some([0.5, 0.5, 1.0, 1.0]),
            _ => None,
        }
    }

    pub fn is_of_the_scene(content: Content) -> bool {
        content.index() >= Content::Scene.index()
    }

    pub fn get(&mut self, content: Content) -> Result<Texture> {
        if let Some((_, texture)) = self.drawn.iter().find(|(known, _)| *known == content) {
            return Ok(texture.clone());
        }
        let settings = self.lab.settings;
        let texture = match content {
            Content::Noise => {
                self.kept(Upload::Made(content), Format::Rgba8, || Ok(([SIDE; 2], noise())))?
            }
            Content::IdMask => {
                id_mask::offer(&mut self.lab, &settings.stencil)?;
                let (_, mask) = self.lab.shared_inputs.last().expect("the mask was just offered");
                mask.texture().clone()
            }
            Content::Scene | Content::SceneMask => {
                lights::switch_on(&mut self.lab, settings.into())?;
                let (surfaces, color) = forward::opaque(
                    &mut self.lab,
                    &settings.raster,
                    content == Content::SceneMask,
                )?;
                glass::blend_sorted(&mut self.lab, &settings.raster, &color, &surfaces)?;
                surfaces.mask.unwrap_or(color)
            }
            Content::SceneAlbedo => self.channel(0)?.0,
            Content::SceneNormal => self.channel(1)?.0,
            Content::ScenePosition => self.channel(2)?.0,
            Content::SceneObject => self.channel(3)?.0,
            Content::SceneDepth => self.channel(3)?.1,
            _ => self.kept(Upload::Made(Content::Pattern), Format::Rgba8, || {
                Ok(([SIDE; 2], pattern()))
            })?,
        };
        self.drawn.push((content, texture.clone()));
        Ok(texture)
    }

    pub fn file(&self, path: &Path, format: Format) -> Result<Texture> {
        let stamp =
            path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
        self.kept(Upload::File(path.into(), stamp, format), format, || {
            let image = crate::scene::read_image(path)
                .map_err(|error| RenderError::Shader(error.to_string()))?;
            Ok(([image.width, image.height], image.rgba))
        })
    }

    fn kept(
        &self,
        origin: Upload,
        format: Format,
        make: impl FnOnce() -> Result<([u32; 2], Vec<u8>)>,
    ) -> Result<Texture> {
        const MOST: usize = 16;
        let uploads = self.lab.stock.memory.of::<Uploads>();
        let mut uploads = uploads.0.borrow_mut();
        if let Some((_, texture)) = uploads.iter().find(|(known, _)| *known == origin) {
            return Ok(texture.clone());
        }
        let (size, bytes) = make()?;
        let desc = TextureDesc { format, size, shape: Shape::Plain, filter: Filter::Mipmaps };
        let texture = self.lab.gpu.upload(desc, &bytes)?;
        uploads.truncate(MOST - 1);
        uploads.insert(0, (origin, texture.clone()));
        Ok(texture)
    }

    /// Draws one of the channels of `user/channel.frag`, and gives it with the depth buffer.
    fn channel(&mut self, channel: i32) -> Result<(Texture, Texture)> {
        let lab = &mut self.lab;
        let targets =
            surfaces::cleared_to(lab, [0.0; 4], Some(Format::Rgba32F), Keep::default(), None)?;
        let draws = lab.scene.solid(lab.gpu)?;
        let pass =
            GeometryPass::new("a channel of the scene", "user/channel.frag", &draws, &targets);
        surfaces::draw(lab, pass.input("uChannel", channel))?;
        Ok((targets.color().clone(), targets.depth_stencil))
    }
}

fn noise() -> Vec<u8> {
    let mut bytes = vec![0; (4 * SIDE * SIDE) as usize];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

/// Eight squares each way, redder to the right and greener downwards. Every other has a soft hole.
fn pattern() -> Vec<u8> {
    let texel = |at: u32| {
        let squares = (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) * 8.0 / SIDE as f32;
        let is_dark = (squares.floor().element_sum() as u32).is_multiple_of(2);
        let hue = (0.15 + squares.floor() / 8.5).extend(0.9 - squares.floor().element_sum() / 20.0);
        let color: Vec3 = hue * if is_dark { 0.3 } else { 1.0 };
        let alpha =
            if is_dark { squares.fract().distance(Vec2::splat(0.5)) * 4.0 - 0.8 } else { 1.0 };
        color.extend(alpha).to_array().map(|value| (value * 255.0).round() as u8)
    };
    (0..SIDE * SIDE).flat_map(texel).collect()
}
