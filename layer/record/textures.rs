//! A texture as a shader finds it.

use super::channels::Legacy;
use super::images::{Key, Storage};
use super::state::choice;
use super::{Recorder, Result};
use crate::context::Api;
use crate::formats::{Format, Texel};
use crate::frame::{Contents, Image, Sampled, Slice, Texture};
use crate::gl::{self, Range, names::*};
use crate::state::{GlEnum, Sampler, Swizzle, TexelFilter, Wrap};

/// What is on a texture unit.
pub struct Unit {
    pub sampled: Sampled,
    /// None if it is incomplete.
    pub storage: Option<Storage>,
    /// For each axis, whether it has `GL_CLAMP` with a filter that reaches the border. The sampler
    /// has `Edge` in its place.
    pub clamps: [bool; 3],
}

/// The target that a type of sampler or image reads, and whether it is an image.
pub fn target_of(kind: u32) -> Option<(u32, bool)> {
    const IMAGES: [u32; 11] = [
        GL_TEXTURE_1D,
        GL_TEXTURE_2D,
        GL_TEXTURE_3D,
        GL_TEXTURE_RECTANGLE,
        GL_TEXTURE_CUBE_MAP,
        GL_TEXTURE_BUFFER,
        GL_TEXTURE_1D_ARRAY,
        GL_TEXTURE_2D_ARRAY,
        GL_TEXTURE_CUBE_MAP_ARRAY,
        GL_TEXTURE_2D_MULTISAMPLE,
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
    ];
    // Samplers of floats, shadows, signed and unsigned integers.
    let target = match kind {
        0x8B5D | 0x8B61 | 0x8DC9 | 0x8DD1 => GL_TEXTURE_1D,
        0x8B5E | 0x8B62 | 0x8DCA | 0x8DD2 => GL_TEXTURE_2D,
        0x8B5F | 0x8DCB | 0x8DD3 => GL_TEXTURE_3D,
        0x8B60 | 0x8DC5 | 0x8DCC | 0x8DD4 => GL_TEXTURE_CUBE_MAP,
        0x8B63 | 0x8B64 | 0x8DCD | 0x8DD5 => GL_TEXTURE_RECTANGLE,
        0x8DC0 | 0x8DC3 | 0x8DCE | 0x8DD6 => GL_TEXTURE_1D_ARRAY,
        0x8DC1 | 0x8DC4 | 0x8DCF | 0x8DD7 => GL_TEXTURE_2D_ARRAY,
        0x8DC2 | 0x8DD0 | 0x8DD8 => GL_TEXTURE_BUFFER,
        0x900C..=0x900F => GL_TEXTURE_CUBE_MAP_ARRAY,
        0x9108..=0x910A => GL_TEXTURE_2D_MULTISAMPLE,
        0x910B..=0x910D => GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
        GL_IMAGE_1D..=GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY => {
            return Some((IMAGES[(kind - GL_IMAGE_1D) as usize % IMAGES.len()], true));
        }
        _ => return None,
    };
    Some((target, false))
}

/// Of the active unit, with [`Unit::clamps`].
fn sampler(target: u32, api: Api) -> (Sampler, [bool; 3]) {
    let object = gl::int(GL_SAMPLER_BINDING);
    let all = |key| {
        gl::first::<f32, 4>(|values| match object {
            0 => gl::glGetTexParameterfv(target, key, values),
            _ => gl::glGetSamplerParameterfv(object, key, values),
        })
    };
    let (number, name) = (|key| all(key)[0], |key| all(key)[0] as u32);
    let wraps = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R].map(name);
    let [unit_bias] = match api {
        Api::Compatibility => {
            gl::first(|v| gl::glGetTexEnvfv(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, v))
        }
        _ => [0.0],
    };
    let compares = name(GL_TEXTURE_COMPARE_MODE) != GL_NONE;
    let sampler = Sampler {
        minify: choice(name(GL_TEXTURE_MIN_FILTER)),
        magnify: choice(name(GL_TEXTURE_MAG_FILTER)),
        wrap: wraps.map(|wrap| Wrap::from_gl(wrap).unwrap_or(Wrap::Edge)),
        border: all(GL_TEXTURE_BORDER_COLOR),
        compare: compares.then(|| choice(name(GL_TEXTURE_COMPARE_FUNC))),
        anisotropy: number(GL_TEXTURE_MAX_ANISOTROPY).max(1.0),
        lod_bias: number(GL_TEXTURE_LOD_BIAS) + unit_bias,
        lod_range: [GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD].map(number),
        skip_srgb_decode: name(GL_TEXTURE_SRGB_DECODE_EXT) == GL_SKIP_DECODE_EXT,
    };
    let blends = sampler.magnify == TexelFilter::Linear;
    (sampler, wraps.map(|wrap| wrap == GL_CLAMP && blends))
}

impl Recorder {
    pub(super) fn unit(&mut self, unit: u32, target: u32) -> Result<Unit> {
        let _active = gl::active_unit(unit);
        let (sampler, clamps) = sampler(target, self.api);
        let mipmaps = ![TexelFilter::Nearest, TexelFilter::Linear].contains(&sampler.minify);
        let (texture, storage) = self.bound_texture(target, mipmaps)?;
        Ok(Unit { sampled: Sampled { texture, sampler }, storage, clamps })
    }

    /// The index in the frame's textures, and the storage if it is complete.
    pub(super) fn bound_texture(
        &mut self,
        target: u32,
        mipmaps: bool,
    ) -> Result<(u32, Option<Storage>)> {
        let key = self.bound_key(target);
        let found = self.known(key).ok().map(|known| (known.storage, known.index));
        let levels = found.and_then(|(storage, _)| levels_in_use(&storage, mipmaps));
        let storage = levels.and(found).map(|found| found.0);
        let texture = Texture {
            image: match found {
                Some((_, index)) => index,
                None => self.intern(nothing(target), |frame| &mut frame.images),
            },
            slices: match storage.zip(levels) {
                Some(_) if target == GL_TEXTURE_BUFFER => vec![self.buffer_slice(key)?],
                Some((storage, levels)) => self.slices(&storage, levels)?,
                None => vec![],
            },
            levels: levels.unwrap_or_default(),
            generated_mipmaps: self.mipmapped.contains(&key),
            swizzle: swizzle(target, storage, self.api),
            reads_stencil: reads_stencil(target),
        };
        Ok((self.intern(texture, |frame| &mut frame.textures), storage))
    }

    fn slices(&mut self, storage: &Storage, [first, last]: [u32; 2]) -> Result<Vec<Slice>> {
        let unread =
            if reads_stencil(storage.target) { GL_DEPTH_BUFFER_BIT } else { GL_STENCIL_BUFFER_BIT };
        let aspects = Some(storage.aspects() & !unread).filter(|&left| left != 0).unwrap_or(unread);
        let mut slices = vec![];
        for level in first..=last {
            self.read_level(storage.key, level)?;
            for layer in 0..storage.size_at(level)[2] {
                slices.push(self.source(storage.key.place(level, layer), aspects)?);
            }
        }
        Ok(slices)
    }

    /// Nothing tells when a buffer changes, so it is read each time.
    fn buffer_slice(&mut self, key: Key) -> Result<Slice> {
        let ask = |key| {
            gl::answer(|value| gl::glGetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, key, value))
        };
        let [start, size] =
            [GL_TEXTURE_BUFFER_OFFSET, GL_TEXTURE_BUFFER_SIZE].map(ask).map(u64::from);
        let bytes =
            Range { buffer: ask(GL_TEXTURE_BUFFER_DATA_STORE_BINDING), start, size }.read()?;
        let blob = self.spool.add(&bytes)?;
        let slice = self.slice(key.place(0, 0), Contents::Stored(blob));
        self.images.remove(&key);
        slice
    }
}

fn reads_stencil(target: u32) -> bool {
    gl::texture_parameter(target, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX
}

/// Of the bound texture; none if it is incomplete.
fn levels_in_use(storage: &Storage, mipmaps: bool) -> Option<[u32; 2]> {
    let ask = |key| gl::texture_parameter(storage.target, key);
    if storage.is_multisampled()
        || [GL_TEXTURE_BUFFER, GL_TEXTURE_RECTANGLE].contains(&storage.target)
    {
        return Some([0, 0]);
    }
    let (base, most, [first, end]) =
        (ask(GL_TEXTURE_BASE_LEVEL), ask(GL_TEXTURE_MAX_LEVEL), storage.levels);
    if ask(GL_TEXTURE_IMMUTABLE_FORMAT) != 0 {
        let base = base.min(end - 1);
        return Some([base, most.clamp(base, end - 1)]);
    }
    let has_chain = base <= most && end > most.min(storage.most_levels() - 1);
    ((first..end).contains(&base) && (has_chain || !mipmaps))
        .then(|| [base, most.clamp(base, end - 1)])
}

fn swizzle(target: u32, storage: Option<Storage>, api: Api) -> [Swizzle; 4] {
    use Swizzle::*;
    let ask = |key| gl::texture_parameter(target, key);
    let legacy = storage.and_then(|storage| match (api, ask(GL_DEPTH_TEXTURE_MODE)) {
        _ if !storage.format.has_depth() || reads_stencil(target) => {
            storage.legacy.map(|l| (l, Alpha))
        }
        (Api::Compatibility, GL_INTENSITY) => Some((Legacy::Intensity, Red)),
        (Api::Compatibility, GL_ALPHA) => Some((Legacy::Alpha, Red)),
        (Api::Compatibility, GL_LUMINANCE) => Some((Legacy::Luminance, Red)),
        (Api::Es, _) if storage.is_unsized => Some((Legacy::Luminance, Red)),
        _ => None,
    });
    let channels = match legacy {
        None => [Red, Green, Blue, Alpha],
        Some((Legacy::Alpha, alpha)) => [Zero, Zero, Zero, alpha],
        Some((Legacy::Luminance, _)) => [Red, Red, Red, One],
        Some((Legacy::LuminanceAlpha, _)) => [Red, Red, Red, Alpha],
        Some((Legacy::Intensity, _)) => [Red; 4],
    };
    std::array::from_fn(|channel| {
        match gl::checked(|| choice::<Swizzle>(ask(GL_TEXTURE_SWIZZLE_R + channel as u32))) {
            Ok(own) => channels.get(own.place()).copied().unwrap_or(own),
            Err(_) => channels[channel],
        }
    })
}

/// Stands for a texture that has no storage.
fn nothing(target: u32) -> Image {
    let format = Format::holding(Texel::Unorm8, 4).expect("RGBA8 is listed");
    let is_cube = [GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY].contains(&target);
    plain_image(target, format, [1, 1, if is_cube { 6 } else { 1 }])
}

pub fn plain_image(target: u32, format: Format, size: [u32; 3]) -> Image {
    Image {
        name: String::new(),
        target: choice(target),
        format: format.internal,
        size,
        levels: 1,
        samples: 1,
        sample_positions: vec![],
        is_window: false,
        transfer: format.transfer().filter(|_| target != GL_TEXTURE_BUFFER),
    }
}
