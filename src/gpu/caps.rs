//! What the driver can do, read once into plain values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::context::Gl;
use super::framebuffer::bind_targets;
use super::pass::Targets;
use super::program::Program;
use super::shader::{Shader, Source};
use super::texture::{Format, Texture, TextureDesc};

/// Every count that can be asked for. 1 is a plain 2D target.
pub const SAMPLE_COUNTS: [u32; 6] = [1, 2, 4, 8, 16, 32];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Driver {
    pub vendor: String,
    pub renderer: String,
    pub version: String,
    /// Whether it draws on the CPU, going by its name.
    pub software: bool,
}

impl Driver {
    /// The first number of Mesa's version, if it is Mesa.
    pub fn mesa(&self) -> Option<u32> {
        self.version.split_once("Mesa ")?.1.split('.').next()?.parse().ok()
    }
}

/// The extensions that samplescope is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extension {
    ArbPostDepth,
    ExtPostDepth,
    ArbStencilExport,
    AmdStencilExport,
    SampleLocations,
}

impl Extension {
    pub const POST_DEPTH: [Self; 2] = [Self::ArbPostDepth, Self::ExtPostDepth];
    pub const STENCIL_EXPORT: [Self; 2] = [Self::ArbStencilExport, Self::AmdStencilExport];
    pub const ALL: [Self; 5] = [
        Self::ArbPostDepth,
        Self::ExtPostDepth,
        Self::ArbStencilExport,
        Self::AmdStencilExport,
        Self::SampleLocations,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ArbPostDepth => "GL_ARB_post_depth_coverage",
            Self::ExtPostDepth => "GL_EXT_post_depth_coverage",
            Self::ArbStencilExport => "GL_ARB_shader_stencil_export",
            Self::AmdStencilExport => "GL_AMD_shader_stencil_export",
            Self::SampleLocations => "GL_ARB_sample_locations",
        }
    }

    /// The macro that makes `common/extensions.glsl` switch this extension on.
    pub fn define(self) -> &'static str {
        match self {
            Self::ArbPostDepth => "POST_DEPTH_ARB",
            Self::ExtPostDepth => "POST_DEPTH_EXT",
            Self::ArbStencilExport => "STENCIL_EXPORT_ARB",
            Self::AmdStencilExport => "STENCIL_EXPORT_AMD",
            Self::SampleLocations => "SAMPLE_LOCATIONS",
        }
    }
}

/// One format's sample counts.
#[derive(Clone, Debug, PartialEq)]
pub struct FormatCounts {
    pub format: Format,
    /// From `glGetInternalformativ(GL_SAMPLES)`, ascending.
    pub listed: Vec<u32>,
    /// What a request for each count really allocated. A refused request is absent.
    pub allocated: BTreeMap<u32, u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The largest width or height that can be both allocated and drawn to.
    pub size: u32,
    pub array_layers: u32,
    pub storage_block_bytes: u64,
    pub subpixel_bits: u32,
    pub samples: u32,
    pub color_samples: u32,
    pub depth_samples: u32,
    pub integer_samples: u32,
    pub image_samples: u32,
    pub sample_mask_words: u32,
    /// At the lowest multisampled count; 0 without `GL_ARB_sample_locations`.
    pub sample_location_bits: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caps {
    pub driver: Driver,
    /// Every extension string.
    pub advertised: BTreeSet<String>,
    /// For each advertised one of [`Extension::ALL`], whether a shader that uses it links, or the log.
    pub compiles: BTreeMap<Extension, Result<(), String>>,
    pub formats: Vec<FormatCounts>,
    /// For each count that every format really allocates, the sample positions as the driver
    /// reports them: from the pixel's lower left.
    pub positions: BTreeMap<u32, Vec<[f32; 2]>>,
    /// Counts that NVIDIA builds partly by supersampling, with the factor across and down.
    pub hybrids: BTreeMap<u32, [u32; 2]>,
    /// `GL_CONFORMANT_NV` of each count, if the driver has it.
    pub conformant: BTreeMap<u32, bool>,
    pub limits: Limits,
}

impl Caps {
    /// The counts that can be used, ascending.
    pub fn counts(&self) -> Vec<u32> {
        self.positions.keys().copied().collect()
    }

    /// The first of `names` that is advertised and compiles.
    pub fn working(&self, names: &[Extension]) -> Option<Extension> {
        names.iter().copied().find(|name| self.compiles.get(name).is_some_and(Result::is_ok))
    }

    /// This driver as if it lacked the named extensions. `GL_` and letter case are optional.
    pub fn without(&self, names: &[String]) -> Self {
        let named = |full: &str| {
            let bare = full.trim_start_matches("GL_");
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(full) || name.eq_ignore_ascii_case(bare))
        };
        let mut caps = self.clone();
        caps.advertised.retain(|name| !named(name));
        caps.compiles.retain(|extension, _| !named(extension.name()));
        caps
    }

    pub(super) fn read(gl: &Rc<Gl>) -> Self {
        // Read first, before anything can reset the GPU: glow panics if a lost context gives it no string.
        let driver = driver(gl);
        let advertised: BTreeSet<String> = gl.supported_extensions().iter().cloned().collect();
        let has_hybrids = advertised.contains("GL_NV_internalformat_sample_query");
        // First, since merely allocating a count that does not conform may bring a warning.
        let conformant = if has_hybrids { conformance(gl) } else { BTreeMap::new() };
        let formats: Vec<_> = Format::MULTISAMPLED.iter().map(|&f| format_counts(gl, f)).collect();
        let usable = |count: &u32| {
            let exact = |f: &FormatCounts| {
                f.listed.contains(count) && f.allocated.get(count) == Some(count)
            };
            *count == 1 || formats.iter().all(exact)
        };
        let counts = SAMPLE_COUNTS.into_iter().filter(usable);
        let has_locations = advertised.contains(Extension::SampleLocations.name());
        let movable = counts.clone().find(|&n| has_locations && n > 1);
        Self {
            driver,
            compiles: (Extension::ALL.into_iter())
                .filter(|extension| advertised.contains(extension.name()))
                .map(|extension| (extension, compiles(gl, extension)))
                .collect(),
            positions: counts.clone().filter_map(|n| Some((n, positions(gl, n)?))).collect(),
            hybrids: (counts.filter(|&n| has_hybrids && n > 1))
                .filter_map(|n| Some((n, supersampling(gl, n)?)))
                .collect(),
            limits: limits(gl, movable.and_then(|n| location_bits(gl, n)).unwrap_or(0)),
            conformant,
            formats,
            advertised,
        }
    }
}

fn driver(gl: &Gl) -> Driver {
    // SAFETY: the context is current.
    let text = |name| unsafe { gl.get_parameter_string(name) };
    let renderer = text(glow::RENDERER);
    let software = ["llvmpipe", "softpipe", "SwiftShader", "Basic Render"];
    Driver {
        vendor: text(glow::VENDOR),
        version: text(glow::VERSION),
        software: software.iter().any(|name| renderer.contains(name)),
        renderer,
    }
}

fn limits(gl: &Gl, sample_location_bits: u32) -> Limits {
    // SAFETY: the context is current, and each name asked for has one value.
    let wide = |name| unsafe { gl.get_parameter_i64(name) };
    let get = |name| wide(name) as u32;
    let sizes = [glow::MAX_TEXTURE_SIZE, glow::MAX_FRAMEBUFFER_WIDTH, glow::MAX_FRAMEBUFFER_HEIGHT];
    Limits {
        size: sizes.map(get).into_iter().fold(u32::MAX, u32::min),
        array_layers: get(glow::MAX_ARRAY_TEXTURE_LAYERS),
        storage_block_bytes: wide(glow::MAX_SHADER_STORAGE_BLOCK_SIZE) as u32 as u64,
        subpixel_bits: get(glow::SUBPIXEL_BITS),
        samples: get(glow::MAX_SAMPLES),
        color_samples: get(glow::MAX_COLOR_TEXTURE_SAMPLES),
        depth_samples: get(glow::MAX_DEPTH_TEXTURE_SAMPLES),
        integer_samples: get(glow::MAX_INTEGER_SAMPLES),
        image_samples: get(glow::MAX_IMAGE_SAMPLES),
        sample_mask_words: get(glow::MAX_SAMPLE_MASK_WORDS),
        sample_location_bits,
    }
}

/// Binds a framebuffer of this count, for as long as the texture is kept.
fn bind_scratch(gl: &Rc<Gl>, count: u32) -> Option<Texture> {
    let texture =
        Texture::allocate(gl, TextureDesc::target(Format::Rgba16F, [4, 4], count)).ok()?;
    bind_targets(gl, &Targets::color(&texture)).ok()?;
    Some(texture)
}

/// The sub-pixel bits of programmable sample locations. The query gives 0 without a complete framebuffer.
fn location_bits(gl: &Rc<Gl>, count: u32) -> Option<u32> {
    const SAMPLE_LOCATION_SUBPIXEL_BITS: u32 = 0x933D;
    let _bound = bind_scratch(gl, count)?;
    // SAFETY: the context is current, and the name has one value.
    Some(unsafe { gl.get_parameter_i32(SAMPLE_LOCATION_SUBPIXEL_BITS) } as u32)
}

fn compiles(gl: &Rc<Gl>, extension: Extension) -> Result<(), String> {
    let shader = Shader::fullscreen(Source::File("gpu/extension.frag")).flag(extension.define());
    Program::link(gl, &shader).map(drop).map_err(|error| error.to_string())
}

fn listed_counts(gl: &Gl, format: Format) -> Vec<u32> {
    let query = |name, values: &mut [i32]| {
        // SAFETY: the context is current, and glow passes the slice's length.
        unsafe {
            gl.get_internal_format_i32_slice(
                glow::TEXTURE_2D_MULTISAMPLE,
                format.gl(),
                name,
                values,
            )
        }
    };
    let mut number = [0];
    query(glow::NUM_SAMPLE_COUNTS, &mut number);
    let mut listed = vec![0; number[0].max(0) as usize];
    query(glow::SAMPLES, &mut listed);
    listed.into_iter().rev().map(|count| count as u32).collect()
}

/// Drivers round a request up without a word, so each count is allocated and read back.
fn format_counts(gl: &Rc<Gl>, format: Format) -> FormatCounts {
    let listed = listed_counts(gl, format);
    let most = listed.iter().copied().max().unwrap_or(0);
    let allocate = |count| {
        let texture = Texture::allocate(gl, TextureDesc::target(format, [4, 4], count)).ok()?;
        // SAFETY: the context is current, and the texture is alive.
        let got =
            unsafe { gl.get_texture_level_parameter_i32(texture.raw(), 0, glow::TEXTURE_SAMPLES) };
        Some((count, got as u32))
    };
    let requests = SAMPLE_COUNTS.into_iter().filter(|count| (2..=most).contains(count));
    FormatCounts { format, allocated: requests.filter_map(allocate).collect(), listed }
}

fn positions(gl: &Rc<Gl>, count: u32) -> Option<Vec<[f32; 2]>> {
    if count == 1 {
        return Some(vec![[0.5; 2]]);
    }
    let _bound = bind_scratch(gl, count)?;
    let position = |index| {
        let mut position = [0.0; 2];
        // SAFETY: the context is current, and GL_SAMPLE_POSITION writes two floats.
        unsafe { (gl.extra.get_multisample)(glow::SAMPLE_POSITION, index, position.as_mut_ptr()) };
        position
    };
    Some((0..count).map(position).collect())
}

/// One answer of `GL_NV_internalformat_sample_query`, which the caller has found advertised.
fn ask_nvidia(gl: &Gl, format: Format, count: u32, name: u32) -> u32 {
    let mut value = 1;
    if let Some(query) = gl.extra.format_sample_nv {
        // SAFETY: the context is current, the extension is advertised, and one value is asked for.
        unsafe {
            query(glow::TEXTURE_2D_MULTISAMPLE, format.gl(), count as i32, name, 1, &mut value)
        };
    }
    value as u32
}

fn supersampling(gl: &Gl, count: u32) -> Option<[u32; 2]> {
    const SUPERSAMPLE_SCALE_NV: [u32; 2] = [0x9372, 0x9373];
    let scale = SUPERSAMPLE_SCALE_NV.map(|name| ask_nvidia(gl, Format::Rgba16F, count, name));
    (scale != [1, 1]).then_some(scale)
}

/// A count conforms if it does in every format. The driver warns of undefined behaviour in one that
/// does not, and nothing tells that warning from others, so from then on none is an error.
fn conformance(gl: &Gl) -> BTreeMap<u32, bool> {
    const CONFORMANT_NV: u32 = 0x9374;
    gl.tolerate_undefined(true);
    let mut conformant = BTreeMap::new();
    for format in Format::MULTISAMPLED {
        for count in listed_counts(gl, format).into_iter().filter(|&count| count > 1) {
            let conforms = ask_nvidia(gl, format, count, CONFORMANT_NV) != 0;
            *conformant.entry(count).or_insert(true) &= conforms;
        }
    }
    gl.tolerate_undefined(conformant.values().any(|conforms| !conforms));
    conformant
}
