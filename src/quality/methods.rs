//! The ways of drawing that are scored, each as changes to the settings as they stand.

use serde::{Deserialize, Serialize};

use super::findings::Finding;
use crate::diagnose::Kind;
use crate::render::{self, Effect, Renderer};
use crate::settings::{
    AlphaRule, Change, Choice, CutoutMipmaps, Key, Minification, PostFilter, ResolveFilter,
    Settings, Shading, ShadingRate, Technique, Weighting, key, scored,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// The settings as they stand.
    Current,
    /// One sample a pixel.
    Baseline,
    Msaa,
    Ssaa,
    /// The settings as they stand, with remedies.
    Remedy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub name: String,
    /// As a sentence would name it.
    pub about: String,
    pub family: Family,
    pub samples: u32,
    /// What it changes.
    pub set: Vec<Change>,
    #[serde(skip)]
    pub settings: Settings,
}

impl Method {
    pub fn new(
        (name, about, family): (&str, &str, Family),
        given: &Settings,
        change: impl FnOnce(&mut Settings),
    ) -> Self {
        let mut settings = given.clone();
        change(&mut settings);
        // Only a path that is not UTF-8 has no entry, and no method changes a path.
        let entries = |of: &Settings| Settings { model: None, ..of.clone() }.entries();
        let (before, after) = (entries(given).unwrap_or_default(), entries(&settings));
        let changed = after.into_iter().flatten().filter(|entry| !before.contains(entry));
        let (name, about, samples) = (name.into(), about.into(), settings.samples);
        Self {
            name,
            about,
            family,
            samples,
            set: changed.map(|(key, value)| Change::to(key, &value)).collect(),
            settings,
        }
    }
}

/// A change to one setting. A recipe takes at most one for each key.
#[derive(Clone, Copy)]
pub struct Remedy {
    pub name: &'static str,
    about: &'static str,
    pub key: Key,
    pub apply: fn(&mut Settings),
}

macro_rules! remedies {
    ($($name:literal, $about:literal: $table:ident.$key:ident = $value:expr;)*) => {
        [$(Remedy {
            name: $name,
            about: $about,
            key: key!($table.$key),
            apply: |settings| settings.$table.$key = $value,
        },)*]
    };
}

const REMEDIES: &[Remedy] = &remedies! {
    "tone-map-first", "tone mapping before the resolve": resolve.weighting = Weighting::ToneMapFirst;
    "centroid", "centroid interpolation": raster.centroid = true;
    "alpha-to-coverage", "alpha-to-coverage": raster.alpha = AlphaRule::ToCoverage;
    "sharpened-alpha", "sharpened alpha-to-coverage": raster.alpha = AlphaRule::Sharpened;
    "hashed-alpha", "hashed alpha": raster.alpha = AlphaRule::Hashed;
    "weighted-mipmaps", "weighting mipmaps by alpha": materials.cutout_mipmaps = CutoutMipmaps::Weighted;
    "coverage-mipmaps", "keeping coverage in mipmaps": materials.cutout_mipmaps = CutoutMipmaps::KeepCoverage;
    "trilinear", "trilinear filtering": materials.minification = Minification::Trilinear;
    "anisotropic", "anisotropic filtering": materials.anisotropy = 16;
    "specular-aa", "specular anti-aliasing": materials.specular_aa = true;
};

/// A captured program's tone map comes in a later pass, so its resolve can only be weighted.
const FOR_CAPTURES: &[Remedy] = &remedies! {
    "multisample", "enabling GL_MULTISAMPLE": capture.multisample = true;
    "inverse-luminance", "weighting the resolve": resolve.weighting = Weighting::InverseLuminance;
};

pub fn remedies(renderer: &Renderer) -> impl Iterator<Item = &'static Remedy> + use<> {
    let own = if renderer.scene().capture.is_some() { FOR_CAPTURES } else { &[] };
    own.iter().chain(REMEDIES)
}

/// Rows of the ladder, which a recipe for one sample a pixel may use too.
pub const FILTERS: &[Remedy] = &remedies! {
    "fxaa", "FXAA 3.11": post.filter = PostFilter::Fxaa;
    "smaa", "SMAA 1x": post.filter = PostFilter::Smaa;
    "taa", "our temporal AA": post.filter = PostFilter::Taa;
};

/// It has a row, but is in no recipe, since it may shade every sample.
const TAGGED: &[Remedy] = &remedies! {
    "tagged", "shading tagged materials per sample": raster.shading = ShadingRate::Tagged;
};

/// Whether this key matters to the picture that these settings have scored.
pub fn matters(key: Key, settings: &Settings, renderer: &Renderer) -> bool {
    let lit = scored(settings);
    render::reads(&lit, renderer.gpu().caps(), renderer.scene()).effect(key) == Effect::Picture
}

pub fn shade(settings: &mut Settings, rate: ShadingRate, renderer: &Renderer) {
    let is_per_sample = rate == ShadingRate::PerSample;
    // A user's shader on a model has the rules of the coverage view.
    if settings.quality.technique == Technique::Shader && renderer.scene().capture.is_none() {
        settings.raster.shading = ShadingRate::PerPixel;
        settings.coverage.shading =
            if is_per_sample { Shading::PerSample } else { Shading::PerPixel };
    } else {
        settings.raster.shading = rate;
    }
}

/// Chooses the resolve that a good engine would, so that its error does not hide what more samples gain.
fn resolve_well(settings: &mut Settings, renderer: &Renderer) {
    if matters(key!(resolve.filter), settings, renderer) {
        settings.resolve.filter = ResolveFilter::Box;
    }
    let is_ours = renderer.scene().capture.is_none();
    if is_ours && settings.samples > 1 && matters(key!(resolve.weighting), settings, renderer) {
        settings.resolve.weighting = Weighting::ToneMapFirst;
    }
}

/// The settings as they stand, and then the *ladder*: the standard rows, from no anti-aliasing,
/// through the post filters, to MSAA and per-sample shading at each of the driver's counts.
pub fn ladder(given: &Settings, renderer: &Renderer, findings: &[Finding]) -> Vec<Method> {
    let how = if renderer.scene().capture.is_some() {
        "captured"
    } else {
        given.quality.technique.name()
    };
    let current = format!("{}x, {how}", given.samples);
    let mut methods = vec![Method::new(("current", &current, Family::Current), given, |_| {})];
    // With one of these faults left in, more samples could score worse.
    let has = |kind| findings.iter().any(|own| own.kind == kind);
    let must_mend = |kind| renderer.scene().capture.is_some() && has(kind);
    let mut add = |what: (&str, &str, Family), samples, change: &dyn Fn(&mut Settings)| {
        methods.push(Method::new(what, given, |settings| {
            (settings.samples, settings.post.filter) = (samples, PostFilter::Off);
            if settings.quality.technique != Technique::Shader {
                settings.quality.technique = Technique::Forward;
            }
            settings.capture.multisample |= samples > 1 && must_mend(Kind::MsaaOff);
            if samples > 1 && must_mend(Kind::BrightEdge) {
                settings.resolve.weighting = Weighting::InverseLuminance;
            }
            resolve_well(settings, renderer);
            change(settings);
            if has(Kind::Extrapolation) && matters(key!(raster.centroid), settings, renderer) {
                settings.raster.centroid = true;
            }
        }));
    };
    add(("none", "no anti-aliasing", Family::Baseline), 1, &|_| {});
    for filter in FILTERS {
        add((filter.name, filter.about, Family::Baseline), 1, &filter.apply);
    }
    for (family, prefix, about, rate) in [
        (Family::Msaa, "msaa", " MSAA", ShadingRate::PerPixel),
        (Family::Ssaa, "ssaa", " shaded per sample", ShadingRate::PerSample),
    ] {
        for count in renderer.gpu().caps().counts().into_iter().filter(|&count| count > 1) {
            let (name, about) = (format!("{prefix}-{count}x"), format!("{count}x{about}"));
            add((&name, &about, family), count, &|settings| shade(settings, rate, renderer));
        }
    }
    methods
}

/// The settings as they stand, with each remedy that could change something here.
pub fn remedied(given: &Settings, renderer: &Renderer) -> Vec<Method> {
    let alone = |remedy: &Remedy| {
        let method = Method::new((remedy.name, remedy.about, Family::Remedy), given, remedy.apply);
        (!method.set.is_empty() && matters(remedy.key, &method.settings, renderer))
            .then_some(method)
    };
    let mut methods: Vec<_> = remedies(renderer).chain(TAGGED).filter_map(alone).collect();
    // Mipmaps blur what the truth shows, and no count of samples brings that back. A captured frame's
    // truth keeps its own.
    let has_mipmaps = renderer.scene().capture.is_none()
        && matters(key!(materials.minification), given, renderer);
    if given.samples > 1 && has_mipmaps {
        let what = ("supersampled", "supersampling as the truth does", Family::Remedy);
        methods.push(Method::new(what, given, |settings| {
            shade(settings, ShadingRate::PerSample, renderer);
            resolve_well(settings, renderer);
            settings.materials.minification = Minification::NoMipmaps;
        }));
    }
    methods
}
