//! Asks the driver what is attached to a framebuffer, and what an image is.

use super::channels::{Channels, channels, is_srgb, legacy};
use super::images::{Key, Kind, Place, Storage};
use super::{Recorder, Result};
use crate::context::{self, Api};
use crate::formats::Format;
use crate::gl::{self, names::*};

/// What the draw framebuffer writes to.
#[derive(Clone, PartialEq)]
pub struct Targets {
    /// By draw buffer.
    pub colors: Vec<Option<Place>>,
    pub depth_stencil: Option<Place>,
    /// The aspects that are attached, as `glClear`'s bits.
    pub aspects: u32,
    /// Whether `gl_Layer` can reach further layers.
    pub layered: bool,
}

fn attachment(framebuffer: u32, point: u32, key: u32) -> u32 {
    gl::answer(|value| gl::glGetFramebufferAttachmentParameteriv(framebuffer, point, key, value))
}

impl Recorder {
    /// None if the framebuffer is incomplete, so that nothing is drawn.
    pub(super) fn targets(&mut self) -> Option<Targets> {
        const DRAW: u32 = GL_DRAW_FRAMEBUFFER;
        if gl::glCheckFramebufferStatus(DRAW) != GL_FRAMEBUFFER_COMPLETE {
            return None;
        }
        let buffers =
            (0..gl::int(GL_MAX_DRAW_BUFFERS).min(8)).map(|i| gl::int(GL_DRAW_BUFFER0 + i));
        let points: Vec<_> = buffers.chain([GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT]).collect();
        let mut colors: Vec<_> = points.iter().map(|&point| self.attached(DRAW, point)).collect();
        let (stencil, depth) = (colors.pop().flatten(), colors.pop().flatten());
        while colors.pop_if(|last| last.is_none()).is_some() {}
        let depth_stencil = depth.or(stencil);
        if stencil.is_some() && stencil != depth_stencil {
            self.note("A stencil buffer that is apart from its depth buffer is not carried.");
        }
        let bit =
            |place: Option<Place>, bit| place.filter(|_| place == depth_stencil).map_or(0, |_| bit);
        let is_layered =
            |&point: &u32| attachment(DRAW, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0;
        Some(Targets {
            colors,
            depth_stencil,
            aspects: bit(depth, GL_DEPTH_BUFFER_BIT) | bit(stencil, GL_STENCIL_BUFFER_BIT),
            layered: points.iter().filter(|&&point| point != GL_NONE).any(is_layered),
        })
    }

    /// `point` is an attachment, or a buffer as `glDrawBuffer` names it.
    pub(super) fn attached(&self, framebuffer: u32, point: u32) -> Option<Place> {
        let binding = match framebuffer {
            GL_READ_FRAMEBUFFER => GL_READ_FRAMEBUFFER_BINDING,
            _ => GL_DRAW_FRAMEBUFFER_BINDING,
        };
        let ask = |point, key| attachment(framebuffer, point, key);
        let is_there = |point| ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
        if point == GL_NONE {
            return None;
        }
        if gl::int(binding) == 0 {
            let kind = match point {
                GL_DEPTH_ATTACHMENT => is_there(GL_DEPTH).then_some(Kind::WindowDepth)?,
                GL_STENCIL_ATTACHMENT => is_there(GL_STENCIL).then_some(Kind::WindowDepth)?,
                GL_FRONT | GL_FRONT_LEFT if gl::int(GL_DOUBLEBUFFER) != 0 => Kind::Front,
                _ => Kind::Back,
            };
            return Some(self.key(kind, 0).place(0, 0));
        }
        let kind = match ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
            GL_TEXTURE => Kind::Texture,
            GL_RENDERBUFFER => Kind::Renderbuffer,
            _ => return None,
        };
        let key = self.key(kind, ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
        if kind == Kind::Renderbuffer {
            return Some(key.place(0, 0));
        }
        let face = gl::face(ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE));
        let layer = face.unwrap_or_else(|| ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER));
        Some(key.place(ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), layer))
    }
}

/// An image's storage, and its debug label.
pub fn describe(key: Key, api: Api) -> Result<(Storage, String)> {
    let (storage, label) = match key.kind {
        Kind::Texture => (texture(key, api), gl::label(GL_TEXTURE, key.name)),
        Kind::Renderbuffer => (renderbuffer(key), gl::label(GL_RENDERBUFFER, key.name)),
        _ => (window(key, api), String::new()),
    };
    let missing =
        "it uses an image that has been deleted, has no storage, or is of an unknown format";
    Ok((storage.filter(|storage| !storage.size.contains(&0)).ok_or(missing)?, label))
}

fn plain(key: Key, format: Format, [width, height]: [u32; 2], samples: u32) -> Storage {
    Storage {
        key,
        target: if samples > 1 { GL_TEXTURE_2D_MULTISAMPLE } else { GL_TEXTURE_2D },
        format,
        legacy: None,
        is_unsized: false,
        size: [width, height, 1],
        levels: [0, 1],
        samples: samples.max(1),
    }
}

/// The name under which the bound default framebuffer has one of its colour buffers.
pub fn window_buffer(kind: Kind, api: Api) -> u32 {
    let _window = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, 0);
    match api {
        Api::Es => GL_BACK,
        _ if kind == Kind::Back && gl::int(GL_DOUBLEBUFFER) != 0 => GL_BACK_LEFT,
        _ => GL_FRONT_LEFT,
    }
}

fn window(key: Key, api: Api) -> Option<Storage> {
    let _window = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, 0);
    let ask = |point, key| attachment(GL_DRAW_FRAMEBUFFER, point, key);
    let mut bits = [0; 6];
    let point = if key.kind == Kind::WindowDepth {
        bits[4] = ask(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
        bits[5] = ask(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
        GL_DEPTH
    } else {
        let point = window_buffer(Kind::Back, api);
        (0..4).for_each(|i| bits[i] = ask(point, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i as u32));
        point
    };
    let kind = ask(point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    let srgb = ask(point, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    let format = Channels { bits, kind, srgb }.format()?;
    Some(plain(key, format, context::surface_size(), gl::int(GL_SAMPLES)))
}

fn renderbuffer(key: Key) -> Option<Storage> {
    let _bound = (gl::glIsRenderbuffer(key.name) != 0).then(|| gl::bind_renderbuffer(key.name))?;
    let ask =
        |key| gl::answer(|value| gl::glGetRenderbufferParameteriv(GL_RENDERBUFFER, key, value));
    let internal = ask(GL_RENDERBUFFER_INTERNAL_FORMAT);
    let format = Format::of(internal).or_else(|| {
        let bits = std::array::from_fn(|channel| ask(GL_RENDERBUFFER_RED_SIZE + channel as u32));
        Channels { bits, kind: GL_UNSIGNED_NORMALIZED, srgb: is_srgb(internal) }.format()
    })?;
    let size = [GL_RENDERBUFFER_WIDTH, GL_RENDERBUFFER_HEIGHT].map(ask);
    Some(plain(key, format, size, ask(GL_RENDERBUFFER_SAMPLES)))
}

fn texture(key: Key, api: Api) -> Option<Storage> {
    let bind = |target| {
        let bound = gl::bind_texture(target, key.name);
        (gl::bound_texture(target) == Some(key.name)).then_some((target, bound))
    };
    let (target, _bound) = match key.name {
        0 => bind(key.default_target())?,
        name if gl::glIsTexture(name) == 0 => return None,
        // A texture can be bound only to its own target.
        _ => gl::TEXTURE_TARGETS.iter().find_map(|row| bind(row.0))?,
    };
    let face = if target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
    let at = |level, key| gl::answer(|value| gl::glGetTexLevelParameteriv(face, level, key, value));
    let size_at = |level| {
        let [width, height, depth] =
            [GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH].map(|key| at(level, key));
        match target {
            GL_TEXTURE_1D_ARRAY => [width, 1, height],
            GL_TEXTURE_CUBE_MAP => [width, height, 6],
            _ => [width, height.max(1), depth.max(1)],
        }
    };
    let first = (0..16).find(|&level| size_at(level)[0] > 0)?;
    let ask = |key| at(first, key);
    let internal = ask(GL_TEXTURE_INTERNAL_FORMAT);
    let legacy = legacy(internal);
    // OpenGL ES cannot give compressed blocks back.
    let listed =
        Format::of(internal).filter(|format| api != Api::Es || format.transfer().is_some());
    let format = listed.or_else(|| channels(internal, legacy, &ask).format())?;
    let [width, height, depth] = size_at(first);
    let grown = |length: u32| if length > 1 { length << first } else { 1 };
    let depth = if target == GL_TEXTURE_3D { grown(depth) } else { depth };
    let mut storage = Storage {
        key,
        target,
        format,
        legacy,
        is_unsized: listed.is_none(),
        size: [
            width << first,
            if width == height { height << first } else { grown(height) },
            depth,
        ],
        levels: [first, first + 1],
        samples: ask(GL_TEXTURE_SAMPLES).max(1),
    };
    if [GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY].contains(&target) {
        storage.size[1] = 1;
    }
    let most = if target == GL_TEXTURE_BUFFER { 1 } else { storage.most_levels() };
    let fits = |&level: &u32| size_at(level) == storage.size_at(level);
    storage.levels[1] += (first + 1..most).take_while(fits).count() as u32;
    Some(storage)
}
