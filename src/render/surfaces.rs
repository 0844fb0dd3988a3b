//! Drawing the scene's solid surfaces, with the pre-pass and the masks that a view asks for.

use std::rc::Rc;

use super::build::Build;
use super::{Draws, Feature, Replay, Result, Stage, Support};
use crate::gpu::{Clear, Compare, DepthTest, Format, Pass, State, Targets, Texture, Work};
use crate::settings::Tests;

/// A geometry pass's targets, by the output locations of `common/record.glsl`.
#[derive(Clone)]
pub struct Surfaces {
    pub color: Option<Texture>,
    /// Each sample's mask is in the low bits of the first channel.
    pub mask: Option<Texture>,
    /// The triangle and the instance, each plus one.
    pub owner: Option<Texture>,
    pub depth_stencil: Texture,
    /// Whether the stencil half of `depth_stencil` means anything.
    pub uses_stencil: bool,
}

/// What each sample keeps of its fragment, besides output 0.
#[derive(Clone, Copy, Default)]
pub struct Keep {
    pub mask: bool,
    pub owner: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Prepass {
    None,
    /// Early tests write depth before `discard` can stop them, so cut-outs lay their depth down
    /// first, with late tests, and are then drawn with `GL_EQUAL`.
    Cutouts,
    Everything,
}

/// The ground of a view with no sky, and of a sample whose depth was written but not its colour.
const UNPAINTED: [f32; 4] = [0.035, 0.045, 0.07, 1.0];

impl Surfaces {
    // These three are for a view that knows that it asked for them.
    pub fn color(&self) -> &Texture {
        self.color.as_ref().expect("this view has a colour target")
    }

    pub fn mask(&self) -> &Texture {
        self.mask.as_ref().expect("this view keeps masks")
    }

    pub fn owner(&self) -> &Texture {
        self.owner.as_ref().expect("this view keeps owners")
    }

    pub fn targets(&self) -> Targets {
        let mut colors = vec![self.color.as_ref(), self.mask.as_ref(), self.owner.as_ref()];
        while colors.pop_if(|last| last.is_none()).is_some() {}
        Targets::new(&colors, Some(&self.depth_stencil))
    }
}

impl Build<'_> {
    /// Post-depth coverage if it is switched on, and otherwise these.
    pub fn tests_or(&self, otherwise: Tests) -> Tests {
        if self.plan.post_depth == Support::Off { otherwise } else { Tests::PostDepth }
    }

    /// Gives a pass the qualifiers of `tests`. Emulated post-depth coverage still tests early.
    pub fn with_tests(&self, pass: Pass, tests: Tests) -> Pass {
        match (tests, self.plan.caps.working(&crate::gpu::Extension::POST_DEPTH)) {
            (Tests::Late, _) => pass,
            (Tests::PostDepth, Some(extension)) => pass.flag(extension.define()),
            _ => pass.flag("EARLY_TESTS"),
        }
    }

    /// Whether stored masks will need [`Self::derive_masks`], and so need owners.
    pub fn emulates_masks(&self) -> bool {
        self.plan.post_depth == Support::Emulated
    }

    /// For the views in which a sample has one owner, and so no place for blending.
    pub fn note_solid_glass(&mut self) {
        if self.scene.has_glass() {
            self.note(
                "This view draws blended materials as solid; the transparency view blends them.",
            );
        }
    }

    /// New targets, cleared.
    pub fn surfaces(
        &mut self,
        color: Option<Format>,
        keep: Keep,
        stencil: Option<u8>,
    ) -> Result<Surfaces> {
        self.surfaces_on(UNPAINTED, color, keep, stencil)
    }

    pub fn surfaces_on(
        &mut self,
        ground: [f32; 4],
        color: Option<Format>,
        keep: Keep,
        stencil: Option<u8>,
    ) -> Result<Surfaces> {
        let optional =
            |format: Option<Format>| format.map(|format| self.per_sample(format)).transpose();
        let surfaces = Surfaces {
            color: optional(color)?,
            mask: optional(keep.mask.then_some(Format::for_mask(self.plan.samples)))?,
            owner: optional(keep.owner.then_some(Format::Rg32Ui))?,
            depth_stencil: self.per_sample(Format::Depth24Stencil8)?,
            uses_stencil: stencil.is_some(),
        };
        let clear = Pass::fixed("clear", self.placed(surfaces.targets()), Work::Nothing)
            .clear(Clear::Colors(ground))
            .clear(Clear::DepthStencil(1.0, stencil.unwrap_or(0)));
        self.run_step(Stage::Geometry, clear, Replay::Whole)?;
        Ok(surfaces)
    }

    /// A geometry pass that fills `surfaces`, under the usual depth test.
    pub fn surface_pass(
        &self,
        label: &str,
        fragment: &'static str,
        draws: &Draws,
        surfaces: &Surfaces,
    ) -> Pass {
        self.scene_pass(label, fragment, draws, surfaces.targets())
            .flag_if("STORE_MASK", surfaces.mask.is_some())
            .flag_if("STORE_OWNER", surfaces.owner.is_some())
            .state(State::with_depth(DepthTest::LESS))
    }

    /// Runs a [`Self::surface_pass`], after its pre-pass.
    pub fn draw_surfaces(
        &mut self,
        mut pass: Pass,
        draws: &Rc<Draws>,
        prepass: Prepass,
    ) -> Result<()> {
        const EQUAL: DepthTest = DepthTest::read_only(Compare::Equal);
        let mut cutout_depth = None;
        match prepass {
            Prepass::Everything => {
                self.prepass(&pass, draws, draws.work())?;
                pass.state.depth = Some(EQUAL);
            }
            Prepass::Cutouts if draws.has_cutouts() => {
                self.prepass(&pass, draws, draws.cutouts_only())?;
                cutout_depth = Some(EQUAL);
            }
            _ => {}
        }
        pass.work = draws.work_with(cutout_depth);
        self.run_step(
            Stage::Geometry,
            pass,
            Replay::Fragments { draws: draws.clone(), cutout_depth },
        )
    }

    /// It must cut out exactly what `main` will, so it takes that pass's rules.
    fn prepass(&mut self, main: &Pass, draws: &Draws, work: Work) -> Result<()> {
        // Alpha-to-coverage needs somewhere for output 0 to go.
        let color =
            main.targets.colors.first().filter(|_| main.state.multisample.alpha_to_coverage);
        let targets =
            Targets { colors: color.cloned().into_iter().collect(), ..main.targets.clone() };
        let mut pass = self.scene_pass("depth pre-pass", "scene/depth_only.frag", draws, targets);
        for rule in ["ALPHA_TO_COVERAGE", "SHARPEN_ALPHA", "INTERPOLATION", "PER_SAMPLE"] {
            pass.shader
                .defines
                .extend(main.shader.defines.get(rule).map(|value| (rule, value.clone())));
        }
        self.run_step(
            Stage::Geometry,
            Pass { work, ..pass.state(main.state.clone()) },
            Replay::Whole,
        )
    }

    /// Where post-depth coverage is emulated, replaces the stored raster masks.
    pub fn derive_masks(&mut self, surfaces: &mut Surfaces) -> Result<()> {
        let (true, Some(raster), Some(owner)) =
            (self.emulates_masks(), &surfaces.mask, &surfaces.owner)
        else {
            return Ok(());
        };
        let derived = self.per_sample(Format::for_mask(self.plan.samples))?;
        let pass = self.screen_pass(
            "emulate post-depth masks",
            "scene/derive_masks.frag",
            Targets::color(&derived),
        );
        self.run(Stage::Geometry, pass.input("uMask", raster).input("uOwner", owner))?;
        self.emulate(Feature::PostDepth);
        surfaces.mask = Some(derived);
        Ok(())
    }
}
