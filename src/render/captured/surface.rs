//! The images that a replay draws into, and copies between those that differ.

use glam::{UVec2, Vec2};

use crate::capture::frame::Image;
use crate::gpu::{
    Blit, Caps, Clear, Compare, DepthTest, Format, Holds, Input, Pass, Shader, Shape, Source,
    State, StencilTest, Targets, Texture, TextureDesc, Work,
};
use crate::render::error::Result;
use crate::render::frame::{Recorder, Stage};

#[derive(Clone)]
pub struct Surface {
    pub texture: Texture,
    /// See [`Targets::upside_down`].
    pub upside_down: bool,
}

/// Drivers draw a window upside down, unless its sample positions show that this one did not.
pub fn is_upside_down(image: &Image, caps: &Caps) -> bool {
    let is_plain =
        image.samples > 1 && caps.positions.get(&image.samples) == Some(&image.sample_positions);
    image.is_window && !is_plain
}

/// The count that this driver has in place of one of the program's.
pub fn nearest_count(caps: &Caps, samples: u32) -> u32 {
    let counts = caps.counts().into_iter().filter(|&count| (count > 1) == (samples > 1));
    counts.min_by_key(|count| count.abs_diff(samples)).unwrap_or(1)
}

impl Surface {
    pub fn new(frame: &Recorder, desc: TextureDesc, upside_down: bool) -> Result<Self> {
        Ok(Self { texture: frame.gpu.target(desc)?, upside_down })
    }

    pub fn upright(texture: Texture) -> Self {
        Self { texture, upside_down: false }
    }

    pub fn desc(&self) -> TextureDesc {
        self.texture.desc()
    }

    pub fn is_color(&self) -> bool {
        !self.desc().format.has_depth() && !self.desc().format.has_stencil()
    }

    fn targets(&self) -> Targets {
        match self.is_color() {
            true => Targets::color(&self.texture),
            false => Targets::new(&[], Some(&self.texture)),
        }
    }

    /// To black, the far plane and stencil 0.
    pub fn clear(&self, frame: &mut Recorder, stage: Stage) -> Result<()> {
        let clear =
            if self.is_color() { Clear::Color(0, [0; 4]) } else { Clear::DepthStencil(1.0, 0) };
        frame.run(stage, Pass::fixed("clear", self.targets(), Work::Nothing).clear(clear))
    }

    /// Upright, with one sample a pixel.
    pub fn resolved(
        &self,
        frame: &mut Recorder,
        size: [u32; 2],
        resolve: Resolve,
        stage: Stage,
    ) -> Result<Texture> {
        Ok(self
            .converted(frame, Form { size, samples: 1, upside_down: false, resolve }, stage)?
            .texture)
    }

    /// Itself, if it has that form already.
    pub fn converted(&self, frame: &mut Recorder, form: Form, stage: Stage) -> Result<Self> {
        let desc = TextureDesc::target(self.desc().format, form.size, form.samples);
        if (desc, form.upside_down) == (self.desc(), self.upside_down) {
            return Ok(self.clone());
        }
        self.copied(frame, form, stage)
    }

    pub fn copied(&self, frame: &mut Recorder, form: Form, stage: Stage) -> Result<Self> {
        let (own, Form { size, samples, upside_down, resolve }) = (self.desc(), form);
        let copy = Self::new(frame, TextureDesc::target(own.format, size, samples), upside_down)?;
        let is_aligned = (own.size, self.upside_down) == (size, upside_down);
        let is_layered = matches!(own.shape, Shape::Layers(_));
        // A blit may resolve or turn a picture, but not both.
        if own.samples() > 1 && own.samples() != samples && !(samples == 1 && is_aligned) {
            let plain = Form { size: own.size, samples: 1, upside_down: self.upside_down, resolve };
            return self.copied(frame, plain, stage)?.converted(frame, form, stage);
        }
        if resolve.is_weighted && own.format.holds() == Holds::Float && own.samples() > samples {
            frame.run(stage, self.copying(&copy, false).flag("WEIGHTED"))?;
            return Ok(copy);
        }
        if is_layered || samples > 1 && !(own.samples() == samples && is_aligned) {
            self.draw_into(frame, &copy, stage)?;
            return Ok(copy);
        }
        let [width, height] = size.map(|side| side as i32);
        let to = if upside_down == self.upside_down {
            [0, 0, width, height]
        } else {
            [0, height, width, 0]
        };
        let linear = own.size != size && self.is_color() && !own.format.is_integer();
        let blit = Work::Blit(Blit { to, linear, ..Blit::whole(&self.texture) });
        let state = State { unencoded: resolve.unencoded, ..State::default() };
        frame.run(stage, Pass::fixed("copy", copy.targets(), blit).state(state))?;
        Ok(copy)
    }

    /// Upright floats: depth as grey, and integers in 255ths.
    pub fn as_floats(&self, frame: &mut Recorder, size: [u32; 2], samples: u32) -> Result<Texture> {
        let floats = Self::new(frame, TextureDesc::target(Format::Rgba32F, size, samples), false)?;
        let only_stencil = self.desc().format.holds() == Holds::Stencil;
        let pass = self.copying(&floats, only_stencil).flag("AS_FLOATS");
        frame.run(Stage::Display, pass).map(|()| floats.texture)
    }

    fn draw_into(&self, frame: &mut Recorder, target: &Self, stage: Stage) -> Result<()> {
        let format = self.desc().format;
        if self.is_color() {
            return frame.run(stage, self.copying(target, false));
        }
        target.clear(frame, stage)?;
        if format.has_depth() {
            let state = State::with_depth(DepthTest { compare: Compare::Always, write: true });
            frame.run(stage, self.copying(target, false).state(state))?;
        }
        for bit in (0..8).map(|place| 1u8 << place).filter(|_| format.has_stencil()) {
            let state =
                State::with_stencil(StencilTest { write_mask: bit, ..StencilTest::replace(0xFF) });
            frame.run(
                stage,
                self.copying(target, true).input("uBit", u32::from(bit)).state(state),
            )?;
        }
        Ok(())
    }

    fn copying(&self, target: &Self, of_stencil: bool) -> Pass {
        let (own, size) = (self.desc(), UVec2::from(self.desc().size).as_vec2());
        let scale = size / UVec2::from(target.desc().size).as_vec2();
        let (scale, offset) = match self.upside_down == target.upside_down {
            true => (scale, Vec2::ZERO),
            false => (scale * Vec2::new(1.0, -1.0), size * Vec2::Y),
        };
        let source =
            if of_stencil { Input::Stencil(self.texture.clone()) } else { (&self.texture).into() };
        let shader = Shader::fullscreen(Source::File("captured/copy.frag"));
        Pass::new("copy", shader, target.targets(), Work::Fullscreen)
            .define("SAMPLES", own.samples())
            .flag_if("LAYERS", matches!(own.shape, Shape::Layers(_)))
            .flag_if("SIGNED", own.format.holds() == Holds::Int)
            .flag_if("UNSIGNED", own.format.holds() == Holds::Uint)
            .flag_if("STENCIL", of_stencil)
            .flag_if("DEPTH", !of_stencil && own.format.has_depth())
            .input("uSource", source)
            .input("uMapping", scale.extend(offset.x).extend(offset.y))
    }
}

/// What an image is converted to.
#[derive(Clone, Copy)]
pub struct Form {
    pub size: [u32; 2],
    pub samples: u32,
    pub upside_down: bool,
    pub resolve: Resolve,
}

/// How samples are averaged.
#[derive(Clone, Copy)]
pub struct Resolve {
    /// Whether those of sRGB are taken as they are stored, as without `GL_FRAMEBUFFER_SRGB`.
    pub unencoded: bool,
    /// Whether floats are weighed by inverse luminance.
    pub is_weighted: bool,
}

impl Resolve {
    /// How the capture layer resolves. A window is assumed to be resolved in the same way.
    pub const PLAIN: Self = Self { unencoded: true, is_weighted: false };
}
