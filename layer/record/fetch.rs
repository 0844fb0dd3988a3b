//! Reads a texture with a compute shader: for single samples, and for all that OpenGL ES cannot
//! read otherwise. A dispatch disturbs far less of the program's state than a draw would.

use super::Result;
use super::images::{Place, Storage};
use super::spool::room_for;
use crate::context::Api;
use crate::formats::Texel;
use crate::gl::program::{Builder, Source, uniform_location};
use crate::gl::{self, Object, names::*};

/// The most that one dispatch writes: the least storage block size that a driver may offer.
const BAND_BYTES: u32 = 1 << 24;

pub fn texels(api: Api, storage: &Storage, at: Place, sample: u32) -> Result<Vec<u8>> {
    let format = storage.format;
    let mut out = Vec::with_capacity(room_for(format.bytes(storage.area_at(at.level)))?);
    let (channels, stencil_only) = (usize::from(format.channels), format.texel == Texel::Stencil);
    let values = fetch(api, storage, at, sample, stencil_only)?;
    let stencils = match format.has_stencil() && !stencil_only {
        true => fetch(api, storage, at, sample, true)?,
        false => vec![],
    };
    for (index, texel) in values.iter().enumerate() {
        for (channel, &word) in texel[..channels].iter().enumerate() {
            let stencil = stencils.get(index).map_or(0, |texel| texel[0]);
            pack(&mut out, format.texel, word, channel == 3, stencil);
        }
    }
    Ok(out)
}

fn pack(out: &mut Vec<u8>, texel: Texel, word: u32, is_alpha: bool, stencil: u32) {
    let value = f64::from(f32::from_bits(word));
    let scaled = |most: u32| (value * f64::from(most)).round();
    match texel {
        Texel::Srgb8 if !is_alpha => {
            let curve = 1.055 * value.powf(1.0 / 2.4) - 0.055;
            out.push((if value <= 0.0031308 { 12.92 * value } else { curve } * 255.0).round() as u8);
        }
        Texel::Unorm8 | Texel::Srgb8 => out.push(scaled(255) as u8),
        Texel::Snorm8 => out.push(scaled(127) as i8 as u8),
        Texel::Unorm16 => out.extend((scaled(65535) as u16).to_le_bytes()),
        Texel::Snorm16 => out.extend((scaled(32767) as i16).to_le_bytes()),
        Texel::Half => out.extend((word as u16).to_le_bytes()),
        Texel::Float | Texel::Int | Texel::Uint | Texel::FloatDepth => {
            out.extend(word.to_le_bytes())
        }
        Texel::Depth => {
            // Repeating the top bits makes it the same fraction, whichever way a driver narrows it.
            let depth = scaled(0xFF_FFFF) as u32;
            out.extend((depth << 8 | depth >> 16).to_le_bytes());
        }
        Texel::DepthStencil => {
            out.extend(((scaled(0xFF_FFFF) as u32) << 8 | stencil).to_le_bytes())
        }
        Texel::FloatDepthStencil => out.extend([word, stencil].map(u32::to_le_bytes).concat()),
        Texel::Stencil => out.push(word as u8),
        Texel::Blocks(_) => unreachable!("compressed textures are fetched as what they decode to"),
    }
}

fn shader(api: Api, storage: &Storage, stencil: bool) -> String {
    let version = match api {
        Api::Es if gl::version() >= (3, 2) => "320 es",
        Api::Es => "310 es",
        _ => "430",
    };
    let (prefix, words) = match storage.format.texel {
        _ if stencil => ("u", "t"),
        Texel::Uint => ("u", "t"),
        Texel::Int => ("i", "uvec4(t)"),
        Texel::Half => ("", "uvec4(HALF(t.r), HALF(t.g), HALF(t.b), HALF(t.a))"),
        _ => ("", "floatBitsToUint(t)"),
    };
    let (kind, read) = match storage.target {
        GL_TEXTURE_2D_MULTISAMPLE => ("2DMS", "texelFetch(source, p, at.y)"),
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY => {
            ("2DMSArray", "texelFetch(source, ivec3(p, at.x), at.y)")
        }
        GL_TEXTURE_2D_ARRAY => ("2DArray", "texelFetch(source, ivec3(p, at.x), 0)"),
        GL_TEXTURE_3D => ("3D", "texelFetch(source, ivec3(p, at.x), 0)"),
        GL_TEXTURE_CUBE_MAP => ("Cube", "textureLod(source, towards(p), 0.0)"),
        GL_TEXTURE_CUBE_MAP_ARRAY => {
            ("CubeArray", "textureLod(source, vec4(towards(p), at.x / 6), 0.0)")
        }
        _ => ("2D", "texelFetch(source, p, 0)"),
    };
    format!(
        "#version {version}
        #define HALF(x) packHalf2x16(vec2(x, 0.0))
        precision highp float;
        precision highp int;
        layout(local_size_x = 64) in;
        layout(binding = 0) uniform highp {prefix}sampler{kind} source;
        layout(std430, binding = 0) writeonly buffer Out {{ uvec4 texels[]; }};
        uniform ivec4 at; // The layer, the sample, the first row and the width.
        vec3 towards(ivec2 p) {{
            vec2 c = (vec2(p) + 0.5) / float(at.w) * 2.0 - 1.0;
            return vec3[](vec3(1, -c.y, -c.x), vec3(-1, -c.y, c.x), vec3(c.x, 1, c.y),
                vec3(c.x, -1, -c.y), vec3(c.x, -c.y, 1), vec3(-c.x, -c.y, -1))[at.x % 6];
        }}
        void main() {{
            ivec2 id = ivec2(gl_GlobalInvocationID.xy), p = id + ivec2(0, at.z);
            if (id.x >= at.w) return;
            {prefix}vec4 t = {read};
            texels[id.y * at.w + id.x] = {words};
        }}"
    )
}

fn fetch(
    api: Api,
    storage: &Storage,
    at: Place,
    sample: u32,
    stencil: bool,
) -> Result<Vec<[u32; 4]>> {
    let source = Source { stage: GL_COMPUTE_SHADER, text: shader(api, storage, stencil) };
    let program = Builder::new([&source])?.link()?;
    let _delete = gl::defer(move || gl::glDeleteProgram(program));
    let (target, [width, height]) = (storage.target, storage.area_at(at.level));
    let rows = (BAND_BYTES / 16 / width).clamp(1, height);
    let (sampler, band) = (Object::sampler(), Object::buffer(u64::from(width * rows * 16), None));
    for filter in [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER] {
        gl::glSamplerParameteri(sampler.name, filter, GL_NEAREST);
    }
    let set = |key, value| gl::set_texture_parameter(target, key, value);
    let _state = gl::together([
        gl::own_programs(),
        gl::active_unit(0),
        gl::bind_texture(target, at.key.name),
        gl::bind_sampler(sampler.name),
        gl::bind_storage(band.name),
        set(GL_TEXTURE_BASE_LEVEL, at.level),
        set(
            GL_DEPTH_STENCIL_TEXTURE_MODE,
            if stencil { GL_STENCIL_INDEX } else { GL_DEPTH_COMPONENT },
        ),
        gl::together((0..4).map(|channel| set(GL_TEXTURE_SWIZZLE_R + channel, GL_RED + channel))),
    ]);
    gl::glUseProgram(program);
    let (location, mut texels) = (uniform_location(program, "at").unwrap_or(-1), vec![]);
    for first in (0..height).step_by(rows as usize) {
        let rows = rows.min(height - first);
        gl::glUniform4i(location, at.layer, sample, first, width);
        gl::checked(|| gl::glDispatchCompute(width.div_ceil(64), rows, 1))?;
        gl::glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        let bytes = band.bytes(u64::from(width * rows * 16))?;
        let (words, _) = bytes.as_chunks::<4>();
        texels.extend(words.as_chunks::<4>().0.iter().map(|texel| texel.map(u32::from_le_bytes)));
    }
    Ok(texels)
}
