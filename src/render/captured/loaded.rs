//! A captured frame on the GPU. Each thing is uploaded or linked when it is first needed, and kept.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::layout::Layout;
use super::program::{Edit, Program, Recipe, Text};
use super::stage::Rewrite;
use crate::capture::flow::Flow;
use crate::capture::frame::{Contents, Draw, Frame, Slice, Texture as StoredTexture};
use crate::capture::state::{GlEnum, TextureTarget};
use crate::capture::{Capture, formats};
use crate::glsl::Loops;
use crate::gpu::{
    Attribute, AttributeKind, Buffer, Caps, Format, Gpu, Pass, Place, Shape, Stored, StoredDesc,
    Stream, Targets, Texture, TextureDesc, VertexArray, Work,
};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Stock;
use crate::scene::Scene;

pub struct Cache<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(known) = self.0.borrow().get(&key) {
            return Ok(known.clone());
        }
        let made = make()?;
        self.0.borrow_mut().insert(key, made.clone());
        Ok(made)
    }
}

/// The shader, its text, the alpha test's comparison, and how it is rewritten.
type ProgramKey = (u32, Text, Option<usize>, Rewrite);

#[derive(Default)]
pub struct Kept {
    programs: Cache<ProgramKey, Result<Rc<Program>, String>>,
    formats: Cache<u32, Format>,
    /// By blob, and whether it is the copy that shaders write to.
    buffers: Cache<(u32, bool), Buffer>,
    /// By blob and stride.
    arrays: Cache<(u32, usize), VertexArray>,
    /// By index, and whether it has been given mipmaps.
    textures: Cache<(u32, bool), Stored>,
    /// By image, level and blob.
    slices: Cache<[u32; 3], Texture>,
    /// By draw: the box round its vertices in normalised device coordinates, if all are in front.
    pub bounds: Cache<u32, Option<[glam::Vec2; 2]>>,
    /// By pass, or for the presented picture: how many pixels an unchanged replay gets wrong.
    pub wrong_pixels: Cache<Option<usize>, Option<u64>>,
}

pub struct Loaded {
    pub capture: Arc<Capture>,
    /// Its objects are the draws, by name.
    pub scene: Arc<Scene>,
    pub loops: RefCell<Loops>,
    pub kept: Kept,
    /// By shader.
    pub layouts: Vec<Result<Layout, String>>,
    gpu: Rc<Gpu>,
    /// Keeps its programs linked.
    owner: Rc<()>,
}

impl Loaded {
    pub fn of(stock: &Stock) -> Result<Rc<Self>> {
        let not_one = || RenderError::Refused("the input is not a captured frame".into());
        let capture = stock.scene.scene.capture.clone().ok_or_else(not_one)?;
        Ok(stock.lasting.get().unwrap_or_else(|| {
            crate::gpu::explain_crashes();
            let (loops, kept, owner) = Default::default();
            let layouts = capture.frame.shaders.iter().map(Layout::of).collect();
            let (gpu, scene) = (stock.gpu.clone(), stock.scene.scene.clone());
            stock.lasting.put(Self { capture, scene, loops, kept, layouts, gpu, owner })
        }))
    }

    pub fn frame(&self) -> &Frame {
        &self.capture.frame
    }

    pub fn flow(&self) -> &Flow {
        &self.capture.flow
    }

    pub fn draw(&self, index: u32) -> &Draw {
        self.flow().draw(self.frame(), index)
    }

    pub fn blob(&self, index: u32) -> &[u8] {
        &self.capture.blobs[index as usize]
    }

    /// How a draw's vertices are laid out, and those vertices.
    pub fn vertices(&self, draw: &Draw) -> Result<(&Layout, &[u8]), String> {
        let layout = self.layouts[draw.shader.ok_or(&draw.reason[..])? as usize].as_ref()?;
        let corners = draw.primitives as usize * draw.primitive.corners() as usize;
        let blob = self.blob(draw.vertices).get(..4 * layout.stride * corners);
        Ok((layout, blob.ok_or("the file lacks some of its vertices")?))
    }

    /// The inner error says why this driver cannot draw with it.
    pub fn program(
        &self,
        draw: &Draw,
        text: &Text,
        edit: Option<&Edit>,
        rewrite: &Rewrite,
        caps: &Caps,
    ) -> Result<Result<Rc<Program>, String>> {
        let (Some(shader), Ok(_)) = (draw.shader, self.vertices(draw)) else {
            return Ok(Err(self.vertices(draw).err().unwrap_or_default()));
        };
        let alpha_test = draw.alpha_test.map(|test| test.compare).filter(|_| *text != Text::Grey);
        self.kept.programs.get(
            (shader, text.clone(), alpha_test.map(GlEnum::place), rewrite.clone()),
            || {
                let (stored, name) =
                    (&self.frame().shaders[shader as usize], self.frame().shader_name(draw));
                let recipe = Recipe { stored, name, text, edit, alpha_test, rewrite };
                let built =
                    recipe.build(&self.gpu, caps, &mut self.loops.borrow_mut(), &self.owner);
                // A reset is no fault of the shader's, and must not be remembered as one.
                self.gpu.check()?;
                Ok(built.map(Rc::new))
            },
        )
    }

    pub fn format(&self, internal: u32) -> Result<Format> {
        self.kept.formats.get(internal, || Ok(self.gpu.format(internal)?))
    }

    pub fn buffer(&self, blob: u32, is_written: bool) -> Result<Buffer> {
        self.kept.buffers.get((blob, is_written), || Ok(self.gpu.buffer(self.blob(blob))?))
    }

    pub fn array(&self, blob: u32, layout: &Layout) -> Result<VertexArray> {
        self.kept.arrays.get((blob, layout.stride), || {
            let attribute = |first: usize| Attribute {
                kind: AttributeKind::Uint,
                components: (layout.stride - first).min(4) as u32,
            };
            let attributes: Vec<_> = (0..layout.stride).step_by(4).map(attribute).collect();
            let buffer = &self.buffer(blob, false)?;
            let stream = Stream { buffer, attributes: &attributes, per_instance: false };
            Ok(self.gpu.vertex_array(&[stream], None)?)
        })
    }

    /// A plain texture of a blob or, if that has several samples, an array with a layer for each.
    pub fn slice(&self, slice: &Slice, blob: u32) -> Result<Texture> {
        self.kept.slices.get([slice.image, slice.level, blob], || {
            let (image, texels) = (self.frame().image_of(slice), self.blob(blob));
            let compressed =
                || RenderError::Refused("a compressed image cannot be drawn into".into());
            let transfer = image.transfer.ok_or_else(compressed)?;
            let mut desc =
                TextureDesc::target(self.format(image.format)?, image.size_at(slice.level), 1);
            let one =
                formats::Format::of(image.format).map_or(0, |own| own.bytes(desc.size)) as usize;
            let layers = if texels.len() > one { image.samples } else { 1 };
            if layers > 1 {
                desc.shape = Shape::Layers(layers);
            }
            let texture = self.gpu.texture(desc)?;
            for (layer, texels) in (0..layers).zip(texels.chunks(one.max(1))) {
                self.gpu.fill(&texture, layer, transfer, texels)?;
            }
            Ok(texture)
        })
    }

    /// A texture as it was stored. With `mipmaps`, it has all that are made from its first level.
    pub fn texture(&self, index: u32, mipmaps: bool) -> Result<Stored> {
        self.kept.textures.get((index, mipmaps), || {
            let texture =
                self.new_texture(&self.frame().textures[index as usize], mipmaps, |_| true)?;
            let work = Work::Assemble { texture: texture.clone(), parts: vec![], mipmaps };
            self.gpu.run(&Pass::fixed("make mipmaps", Targets::default(), work))?;
            Ok(texture)
        })
    }

    /// It has only the levels in use, and the stored contents of the slices that are `wanted`.
    pub fn new_texture(
        &self,
        own: &StoredTexture,
        mipmaps: bool,
        wanted: impl Fn(&Slice) -> bool,
    ) -> Result<Stored> {
        let (image, base) = (&self.frame().images[own.image as usize], own.levels[0]);
        let [width, height] = image.size_at(base);
        let is_volume = image.target == TextureTarget::D3;
        let depth = if is_volume {
            image.size[2].checked_shr(base).unwrap_or(0).max(1)
        } else {
            image.size[2]
        };
        let longest = width.max(height).max(if is_volume { depth } else { 1 });
        let last = own.slices.iter().map(|slice| slice.level).max().unwrap_or(base);
        let desc = StoredDesc {
            target: image.target,
            format: image.format,
            size: [width, height, depth],
            levels: 1 + if mipmaps { longest.ilog2() } else { last.saturating_sub(base) },
            samples: image.samples,
            swizzle: own.swizzle,
            reads_stencil: own.reads_stencil,
        };
        let mut stored = own.slices.iter().filter_map(|slice| match slice.contents {
            Contents::Stored(blob) if wanted(slice) => {
                Some((place_of(own, slice), self.blob(blob)))
            }
            _ => None,
        });
        if image.target == TextureTarget::Buffer {
            return Ok(self.gpu.stored(desc, stored.next().map_or(&[], |(_, texels)| texels))?);
        }
        let texture = self.gpu.stored(desc, &[])?;
        stored.try_for_each(|(place, texels)| {
            self.gpu.fill_stored(&texture, place, image.transfer, texels)
        })?;
        Ok(texture)
    }
}

/// Where [`Loaded::new_texture`] has a slice.
pub fn place_of(texture: &StoredTexture, slice: &Slice) -> Place {
    Place { level: slice.level.saturating_sub(texture.levels[0]), layer: slice.layer }
}
