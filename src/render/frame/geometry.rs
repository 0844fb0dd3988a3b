//! The one description of a geometry pass. Its shader's macros, its GL state, its pre-pass, the
//! inspector's replay and the CPU's prediction are all derived from it.

use std::rc::Rc;

use super::counts::Tally;
use super::subject::CornerValues;
use super::surfaces::{Keep, Surfaces};
use crate::gpu::{
    Blend, Caps, Clear, Compare, DepthTest, Extension, Faces, Input, Multisample, Pass, Rasterizer,
    SampleCoverage, Shader, Source, State, StencilTest, Targets, Texture, Work,
};
use crate::render::scene::{DrawKind, Draws};
use crate::settings::{AlphaRule, Tests};

/// A vertex shader. It must have the output `flat out uvec4 vIds`, which identifies its triangles.
#[derive(Clone)]
pub struct VertexStage {
    pub source: Source,
    pub defines: Vec<(&'static str, String)>,
    /// A bit for each `GL_CLIP_DISTANCE` that is enabled.
    pub clip_distances: u8,
    /// Gives the stage's outputs at a primitive's corners. Set only if the fragment shader records
    /// its inputs for the inspector.
    pub outputs: Option<Rc<dyn Fn(u32) -> Vec<CornerValues>>>,
}

#[derive(Clone)]
pub enum FragmentStage {
    /// A file that starts with `common/geometry.glsl`, and so obeys the pass's rules.
    Lab(&'static str),
    /// Source that declares its own tests and interpolation; the pass's rules only describe them.
    /// It is given none of the lab's shared macros and uniforms, which could clash with its names.
    Foreign(Source),
}

/// How often the fragment shader runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rate {
    #[default]
    Pixel,
    /// `glMinSampleShading`.
    AtLeast(f32),
    /// For each sample, with its inputs there.
    Sample,
    /// For each sample, with its inputs at the pixel's centre.
    SampleFromCentre,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RasterRules {
    pub centroid: bool,
    /// Keeps a cut-out's alpha and a flat normal at the pixel's centre, in spite of `centroid`.
    pub shape_at_centre: bool,
    pub rate: Rate,
    /// `GL_SAMPLE_MASK`.
    pub sample_mask: Option<u32>,
    /// `GL_SAMPLE_COVERAGE`, and whether it is inverted.
    pub coverage: Option<(f32, bool)>,
    /// The samples that the shader keeps through `gl_SampleMask`.
    pub kept: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prepass {
    None,
    /// Early tests write depth before `discard` can stop them, so cut-outs lay their depth down
    /// first, with late tests, and are then drawn with `GL_EQUAL`.
    Cutouts,
    Everything,
}

/// Where the shader's `export_stencil` puts its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportTo {
    Native(Extension),
    /// In the colour target at location 2.
    Attachment,
}

/// What a shader may do to samples besides cutting out, which the CPU reference cannot know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unknown {
    /// The shader may discard. The text names what is unknown, for the inspector's note.
    Discards(&'static str),
    /// The shader may discard, write `gl_SampleMask`, and write depth.
    Anything,
    /// As `Anything`, and the pass is culled or tested in a way that the reference does not model.
    State,
    /// As `State`, and the vertex stage may put triangles anywhere.
    Positions,
}

#[derive(Clone)]
pub struct GeometryPass {
    pub label: String,
    pub vertex: VertexStage,
    pub fragment: FragmentStage,
    pub draws: Rc<Draws>,
    /// Skips the draws of the other kind.
    pub only: Option<DrawKind>,
    pub raster: RasterRules,
    pub tests: Tests,
    /// For the draws that have no pre-pass.
    pub depth: Option<DepthTest>,
    pub stencil: Option<StencilTest>,
    pub export: Option<ExportTo>,
    pub blend: Option<Blend>,
    /// In place of each material's own.
    pub cull: Option<Faces>,
    pub alpha: AlphaRule,
    /// A target for the pre-pass's output 0. If it is set, only the pre-pass uses
    /// alpha-to-coverage, and the main pass shades the samples that survived. The main pass's masks
    /// are then exact, and its outputs may be integers.
    pub prepass_alpha: Option<Texture>,
    pub prepass: Prepass,
    pub keep: Keep,
    pub targets: Targets,
    pub unknown: Option<Unknown>,
    /// Every tally that the fragment shader adds to.
    pub tallies: Vec<Tally>,
    /// The technique's own macros. They must not change any behaviour that the fields above describe.
    pub defines: Vec<(&'static str, String)>,
    pub inputs: Vec<(&'static str, Input)>,
    pub clears: Vec<Clear>,
}

const EQUAL: DepthTest = DepthTest::read_only(Compare::Equal);

impl GeometryPass {
    /// Fills `surfaces`, under the usual depth test.
    pub fn new(
        label: &str,
        fragment: &'static str,
        draws: &Rc<Draws>,
        surfaces: &Surfaces,
    ) -> Self {
        let keep = Keep { mask: surfaces.mask.is_some(), owner: surfaces.owner.is_some() };
        Self { keep, ..Self::onto(label, fragment, draws, surfaces.targets()) }
    }

    /// Keeps nothing but its shader's own outputs.
    pub fn onto(label: &str, fragment: &'static str, draws: &Rc<Draws>, targets: Targets) -> Self {
        Self {
            label: label.into(),
            vertex: VertexStage {
                source: Source::File("common/scene.vert"),
                defines: vec![],
                clip_distances: 0,
                outputs: None,
            },
            fragment: FragmentStage::Lab(fragment),
            draws: draws.clone(),
            only: None,
            raster: RasterRules::default(),
            tests: Tests::Late,
            depth: Some(DepthTest::LESS),
            stencil: None,
            export: None,
            blend: None,
            cull: None,
            alpha: AlphaRule::Test,
            prepass_alpha: None,
            prepass: Prepass::None,
            keep: Keep::default(),
            targets,
            unknown: None,
            tallies: vec![],
            defines: vec![],
            inputs: vec![],
            clears: vec![],
        }
    }

    pub fn define(mut self, name: &'static str, value: impl ToString) -> Self {
        self.defines.push((name, value.to_string()));
        self
    }

    pub fn flag_if(self, name: &'static str, on: bool) -> Self {
        if on { self.define(name, "") } else { self }
    }

    pub fn input(mut self, name: &'static str, value: impl Into<Input>) -> Self {
        self.inputs.push((name, value.into()));
        self
    }

    pub fn clear(mut self, clear: Clear) -> Self {
        self.clears.push(clear);
        self
    }

    pub fn moves_vertices(&self) -> bool {
        self.unknown == Some(Unknown::Positions)
    }

    /// Whether it leaves out a cut-out, or any other draw.
    pub fn skips(&self, cutout: bool) -> bool {
        self.only.is_some_and(|kind| (kind == DrawKind::Cutout) != cutout)
    }

    /// The depth test that a cut-out, or any other draw, meets.
    pub fn depth_of(&self, cutout: bool) -> Option<DepthTest> {
        match self.prepass {
            Prepass::Everything => Some(EQUAL),
            Prepass::Cutouts if cutout => Some(EQUAL),
            _ => self.depth,
        }
    }

    /// The draw commands for `draws`, which are some or all of this pass's own.
    pub fn work(&self, draws: &Draws) -> Work {
        match self.only {
            Some(kind) => draws.only(kind),
            None => draws.work_with((self.prepass == Prepass::Cutouts).then_some(EQUAL)),
        }
    }

    /// Its pre-pass, if it has one.
    pub fn before(&self) -> Option<Self> {
        match self.prepass {
            Prepass::Everything => Some(self.depth_alone()),
            Prepass::Cutouts if self.draws.has_cutouts() => {
                Some(Self { only: Some(DrawKind::Cutout), ..self.depth_alone() })
            }
            _ => None,
        }
    }

    /// A copy of this pass that writes only depth. It keeps the raster and alpha rules, so that it
    /// cuts out exactly the same samples.
    pub fn depth_alone(&self) -> Self {
        // Alpha-to-coverage needs somewhere for output 0 to go.
        let own = self.targets.colors.first().filter(|_| self.alpha.uses_coverage()).cloned();
        let colors = self.prepass_alpha.clone().map(Some).or(own).into_iter().collect();
        let targets = Targets { colors, ..self.targets.clone() };
        // A solid's depth is the same however often it is shaded.
        let rate = if self.draws.has_cutouts() { self.raster.rate } else { Rate::Pixel };
        Self {
            vertex: self.vertex.clone(),
            raster: RasterRules { kept: None, rate, ..self.raster },
            depth: self.depth,
            stencil: self.stencil.map(|test| StencilTest { write_mask: 0, ..test }),
            alpha: self.alpha,
            ..Self::onto("depth pre-pass", "scene/depth_only.frag", &self.draws, targets)
        }
    }

    /// Its vertex stage, with another fragment shader that reads only `vIds`.
    pub fn shader_with(&self, fragment: Source) -> Shader {
        let shader = Shader::new(self.vertex.source.clone(), fragment);
        self.vertex.defines.iter().fold(shader, |shader, (name, value)| shader.define(name, value))
    }

    fn state(&self) -> State {
        let RasterRules { rate, sample_mask, coverage, .. } = self.raster;
        let multisample = Multisample {
            mask: sample_mask,
            coverage: coverage.map(|(value, inverted)| SampleCoverage { value, inverted }),
            shading: if let Rate::AtLeast(share) = rate { Some(share) } else { None },
            alpha_to_coverage: self.alpha.uses_coverage() && self.prepass_alpha.is_none(),
            ..Multisample::default()
        };
        let (depth, stencil, blend) = (self.depth_of(false), self.stencil, self.blend);
        let rasterizer =
            Rasterizer { clip_distances: self.vertex.clip_distances, ..Rasterizer::default() };
        State {
            depth,
            stencil,
            blend,
            multisample,
            cull: self.cull,
            rasterizer,
            ..State::default()
        }
    }

    /// The macros of `common/geometry.glsl`. Emulated post-depth coverage still tests early.
    fn ruled(&self, mut pass: Pass, caps: &Caps) -> Pass {
        let RasterRules { centroid, shape_at_centre, rate, kept, .. } = self.raster;
        pass = match (self.tests, caps.working(&Extension::POST_DEPTH)) {
            (Tests::Late, _) => pass,
            (Tests::PostDepth, Some(extension)) => pass.flag(extension.define()),
            _ => pass.flag("EARLY_TESTS"),
        };
        // Only `sample` obliges a driver to move the inputs to each sample.
        if rate == Rate::Sample {
            pass = pass.define("INTERPOLATION", "sample");
        } else if centroid {
            pass = pass
                .define("INTERPOLATION", "centroid")
                .flag_if("SHAPE_AT_CENTRE", shape_at_centre);
        }
        if let Some(kept) = kept {
            pass = pass.flag("KEEP").input("uKeep", kept);
        }
        pass.flag_if("CUT_OUT", self.draws.has_cutouts() && !self.skips(true))
            .flag_if("PER_SAMPLE", matches!(rate, Rate::Sample | Rate::SampleFromCentre))
            .flag_if("INPUTS_MOVED", centroid || rate == Rate::Sample)
            .flag_if("SHADE_AT_CENTRE", rate == Rate::SampleFromCentre)
            .flag_if("ALPHA_TO_COVERAGE", self.alpha == AlphaRule::ToCoverage)
            .flag_if("COVERED_BEFORE", self.prepass_alpha.is_some())
            .flag_if("HASHED_ALPHA", self.alpha == AlphaRule::Hashed)
            .flag_if("SHARPEN_ALPHA", self.alpha == AlphaRule::Sharpened)
    }

    /// The pass itself. `share` gives one of the lab's shaders what all of them have.
    pub(super) fn pass(&self, caps: &Caps, share: impl FnOnce(Pass) -> Pass) -> Pass {
        let work = self.work(&self.draws);
        let plain =
            |source| Pass::new(&self.label, self.shader_with(source), self.targets.clone(), work);
        let mut pass = match &self.fragment {
            FragmentStage::Lab(path) => self.ruled(share(plain(Source::File(path))), caps),
            FragmentStage::Foreign(source) => plain(source.clone()),
        };
        pass = match self.export {
            Some(ExportTo::Native(extension)) => pass.flag(extension.define()),
            Some(ExportTo::Attachment) => pass.flag("STORE_ID"),
            None => pass,
        };
        pass.clears.clone_from(&self.clears);
        (self.defines.iter().fold(pass, |pass, (name, value)| pass.define(name, value)))
            .flag_if("STORE_MASK", self.keep.mask)
            .flag_if("STORE_OWNER", self.keep.owner)
            .inputs(&self.inputs)
            .state(self.state())
    }
}
