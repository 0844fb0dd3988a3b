//! Reads an image's texels, laid out as its format's `transfer` says.

use super::images::{Key, Kind, Place, Storage};
use super::spool::room_for;
use super::{Result, fetch, targets};
use crate::context::Api;
use crate::formats::Texel;
use crate::gl::{self, Guard, Object, names::*};

#[derive(Clone, Copy, PartialEq)]
pub enum Samples {
    Resolved,
    Each,
}

fn unreadable(why: String) -> String {
    format!("the driver would not read back an image: {why}")
}

/// The texels, and false if each sample was asked for but only their resolve could be read.
pub fn slice(api: Api, storage: &Storage, at: Place, samples: Samples) -> Result<(Vec<u8>, bool)> {
    let wants_each = samples == Samples::Each && storage.is_multisampled();
    match wants_each.then(|| each_sample(api, storage, at)) {
        Some(Ok(texels)) => Ok((texels, true)),
        _ => Ok((picture(api, storage, at).map_err(unreadable)?, !wants_each)),
    }
}

/// All the layers of a level of a texture. OpenGL ES cannot do this.
pub fn level(storage: &Storage, level: u32) -> Result<Vec<u8>> {
    let [width, height, layers] = storage.size_at(level);
    let one = storage.format.bytes([width, height]);
    let mut texels = vec![0; room_for(one * u64::from(layers))?];
    let _state =
        gl::together([gl::tight_packing(), gl::bind_texture(storage.target, storage.key.name)]);
    let is_cube = storage.target == GL_TEXTURE_CUBE_MAP;
    let part = if is_cube { one as usize } else { texels.len() };
    for (face, texels) in (0..).zip(texels.chunks_mut(part)) {
        let target = if is_cube { GL_TEXTURE_CUBE_MAP_POSITIVE_X + face } else { storage.target };
        let ask = |key| gl::answer(|value| gl::glGetTexLevelParameteriv(target, level, key, value));
        let first =
            |key| gl::answer(|v| gl::glGetTexLevelParameteriv(target, storage.levels[0], key, v));
        let fits = ask(GL_TEXTURE_WIDTH) == width
            && (!is_cube || ask(GL_TEXTURE_HEIGHT) == height)
            && ask(GL_TEXTURE_INTERNAL_FORMAT) == first(GL_TEXTURE_INTERNAL_FORMAT);
        let blocks_fit = || ask(GL_TEXTURE_COMPRESSED_IMAGE_SIZE) as usize <= texels.len();
        let is_safe = fits && (storage.format.transfer().is_some() || blocks_fit());
        let to = texels.as_mut_ptr();
        // SAFETY: it is packed tightly, and is of the size and the format that the room was made for.
        gl::checked(|| unsafe {
            match storage.format.transfer() {
                _ if !is_safe => {}
                Some([format, kind]) => gl::glGetTexImage(target, level, format, kind, to),
                None => gl::glGetCompressedTexImage(target, level, to),
            }
        })
        .map_err(unreadable)?;
    }
    Ok(texels)
}

fn picture(api: Api, storage: &Storage, at: Place) -> Result<Vec<u8>> {
    let is_bytes = matches!(storage.format.texel, Texel::Unorm8 | Texel::Srgb8);
    let is_direct = api != Api::Es || is_bytes;
    let is_texture = at.key.kind == Kind::Texture;
    if storage.is_multisampled() || !is_direct && !is_texture {
        match copy(api, storage, at, 1) {
            Ok((_texture, copy)) => return picture(api, &copy, copy.key.place(0, 0)),
            // A window may be read as it is, though Mesa 22 then gives its first sample.
            Err(_) if at.key.is_window() && is_direct => {}
            Err(why) => return Err(why),
        }
    }
    let direct =
        (is_direct && storage.legacy.is_none() || !is_texture).then(|| pixels(api, storage, at));
    match direct {
        Some(result) if result.is_ok() || !is_texture => result,
        _ if api == Api::Es => fetch::texels(api, storage, at, 0),
        _ => {
            let one = storage.format.bytes(storage.area_at(at.level)) as usize;
            Ok(level(storage, at.level)?[at.layer as usize * one..][..one].to_vec())
        }
    }
}

fn pixels(api: Api, storage: &Storage, at: Place) -> Result<Vec<u8>> {
    let [width, height] = storage.area_at(at.level);
    let (format, channels) = (storage.format, usize::from(storage.format.channels));
    // All that OpenGL ES promises for normalised colours.
    let ([layout, kind], bytes) = match api {
        Api::Es => ([GL_RGBA, GL_UNSIGNED_BYTE], u64::from(width) * u64::from(height) * 4),
        _ => (format.transfer().ok_or("it is compressed")?, format.bytes([width, height])),
    };
    let mut texels = vec![0; room_for(bytes)?];
    let _state = gl::together([gl::tight_packing(), attach(GL_READ_FRAMEBUFFER, api, storage, at)]);
    let _raw = gl::switch(GL_FRAMEBUFFER_SRGB, false);
    // SAFETY: there is room for that many, packed tightly.
    gl::checked(|| unsafe {
        gl::glReadPixels(0, 0, width, height, layout, kind, texels.as_mut_ptr())
    })?;
    if api == Api::Es && channels < 4 {
        texels = texels.chunks(4).flat_map(|texel| &texel[..channels]).copied().collect();
    }
    Ok(texels)
}

/// A picture for each sample in turn, or just one if they are all alike.
fn each_sample(api: Api, storage: &Storage, at: Place) -> Result<Vec<u8>> {
    if at.key.kind != Kind::Texture {
        let (_texture, copy) = copy(api, storage, at, storage.samples)?;
        return each_sample(api, &copy, copy.key.place(0, 0));
    }
    room_for(storage.format.bytes(storage.area_at(0)) * u64::from(storage.samples))?;
    let pictures = (0..storage.samples).map(|sample| fetch::texels(api, storage, at, sample));
    let mut pictures = pictures.collect::<Result<Vec<_>>>()?;
    if pictures.iter().all(|picture| *picture == pictures[0]) {
        pictures.truncate(1);
    }
    Ok(pictures.concat())
}

/// A new texture with the slice's contents, and with as many samples or one.
fn copy(api: Api, from: &Storage, at: Place, samples: u32) -> Result<(Object, Storage)> {
    let (texture, [width, height]) = (Object::texture(), from.area_at(at.level));
    let target = if samples > 1 { GL_TEXTURE_2D_MULTISAMPLE } else { GL_TEXTURE_2D };
    let key = Key::scratch(texture.name);
    let to = Storage { key, target, size: [width, height, 1], levels: [0, 1], samples, ..*from };
    let _state = gl::together([
        gl::bind_texture(target, texture.name),
        gl::switch(GL_SCISSOR_TEST, false),
        gl::switch(GL_RASTERIZER_DISCARD, false),
        gl::switch(GL_FRAMEBUFFER_SRGB, false),
    ]);
    // An sRGB format with no alpha need not be renderable, and its bytes are the same as these.
    let internal = if from.format.internal == GL_SRGB8 { GL_RGB8 } else { from.format.internal };
    gl::checked(|| match samples {
        1 => gl::glTexStorage2D(target, 1, internal, width, height),
        _ => gl::glTexStorage2DMultisample(target, samples, internal, width, height, 1),
    })?;
    if samples > 1 && at.key.kind == Kind::Renderbuffer && api == Api::Es {
        // OpenGL ES does not blit to a multisampled image.
        let (source, name) = (at.key.name, texture.name);
        gl::checked(|| {
            gl::glCopyImageSubData(
                source,
                GL_RENDERBUFFER,
                0,
                0,
                0,
                0,
                name,
                target,
                0,
                0,
                0,
                0,
                width,
                height,
                1,
            )
        })?;
    } else {
        let _from = attach(GL_READ_FRAMEBUFFER, api, from, at);
        let _to = attach(GL_DRAW_FRAMEBUFFER, api, &to, key.place(0, 0));
        gl::checked(|| {
            gl::glBlitFramebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                from.aspects(),
                GL_NEAREST,
            )
        })?;
    }
    Ok((texture, to))
}

/// Binds a framebuffer that has only this slice.
fn attach(binding: u32, api: Api, storage: &Storage, at: Place) -> Guard {
    let Place { key: Key { kind, name, .. }, level, layer } = at;
    if at.key.is_window() {
        let window = gl::bind_framebuffer(binding, 0);
        return gl::together([window, gl::read_buffer(targets::window_buffer(kind, api))]);
    }
    let framebuffer = Object::framebuffer();
    let bound = gl::bind_framebuffer(binding, framebuffer.name);
    let point = match (storage.format.has_depth(), storage.format.has_stencil()) {
        (true, true) => GL_DEPTH_STENCIL_ATTACHMENT,
        (true, false) => GL_DEPTH_ATTACHMENT,
        (false, true) => GL_STENCIL_ATTACHMENT,
        (false, false) => GL_COLOR_ATTACHMENT0,
    };
    match storage.target {
        _ if kind == Kind::Renderbuffer => {
            gl::glFramebufferRenderbuffer(binding, point, GL_RENDERBUFFER, name)
        }
        GL_TEXTURE_1D => gl::glFramebufferTexture1D(binding, point, GL_TEXTURE_1D, name, level),
        GL_TEXTURE_CUBE_MAP => {
            let face = GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer;
            gl::glFramebufferTexture2D(binding, point, face, name, level)
        }
        GL_TEXTURE_2D | GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_RECTANGLE => {
            gl::glFramebufferTexture2D(binding, point, storage.target, name, level)
        }
        _ => gl::glFramebufferTextureLayer(binding, point, name, level, layer),
    }
    gl::together([gl::defer(move || drop(framebuffer)), bound])
}
