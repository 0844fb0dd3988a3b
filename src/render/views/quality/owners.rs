//! What each sample of a frame shows, whatever the subject: its owner, the glass over it, and what
//! was cut away in front of it. The last two come from drawing the frame's own steps again.

use std::rc::Rc;

use glam::Vec2;

use crate::gpu::{
    Blend, Clear, Compare, DepthTest, Format, Input, Pass, Rect, Samples, Source, State, Targets,
    Texture, Work,
};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Drawing, Recorder, Role, Step, Subject};
use crate::settings::{Settings, View};

pub struct Sight {
    pub colors: Colors,
    /// The primitive and its instance, each plus one.
    pub owner: Texture,
    pub subject: Rc<dyn Subject>,
    depth: Texture,
    steps: Vec<Step>,
}

/// A step's pass with another fragment shader, and none of its tests.
fn again(pass: &Pass, drawing: &dyn Drawing, fragment: &'static str) -> Pass {
    let shader = drawing.shader_with(Source::File(fragment));
    let mut pass = Pass { shader, state: pass.state.untested(), clears: vec![], ..pass.clone() };
    if let Work::Batches { batches, .. } = &mut pass.work {
        batches.iter_mut().for_each(|batch| batch.depth = None);
    }
    pass
}

impl Sight {
    /// Draws into an empty recording, of the shaded view or the shader view.
    pub fn drawn(frame: &mut Recorder) -> Result<Self> {
        frame.keeps_owners = true;
        let drawn = (frame.stock.draw_view)(frame)?;
        let owner = match drawn.surfaces.owner {
            Some(owner) => owner,
            None => cleared(frame, [Format::Rg32Ui])?[0].clone(),
        };
        let (depth, steps) = (drawn.surfaces.depth_stencil, frame.steps().to_vec());
        Ok(Self { colors: drawn.colors, owner, subject: frame.subject(), depth, steps })
    }

    /// Draws the picture that `frame` is for. The shaded view stands in for the other techniques,
    /// whose owners are the same.
    pub fn of(frame: &Recorder) -> Result<Self> {
        let view = if frame.settings.view == View::Shader { View::Shader } else { View::Shaded };
        let settings = Settings { view, ..frame.settings.clone() };
        let plan = frame.plan.clone();
        Self::drawn(&mut Recorder::new(frame.stock, &settings, plan, Detail::Bare, Vec2::ZERO))
    }

    fn drawings(&self) -> impl Iterator<Item = (Role, &dyn Drawing, &Pass)> {
        self.steps
            .iter()
            .filter_map(|step| step.drawing().map(|(role, own)| (role, own, &step.pass)))
    }

    /// Whether some draw turns alpha into coverage, which one sample cannot show.
    pub fn needs_samples(&self) -> bool {
        self.drawings().any(|(.., pass)| pass.state.multisample.alpha_to_coverage)
    }

    /// What the files that include `quality/seen.glsl` must know of the subject.
    pub fn describe(&self, pass: Pass) -> Pass {
        let is_reversed =
            |test: DepthTest| matches!(test.compare, Compare::Greater | Compare::GreaterEqual);
        let any = |holds: &dyn Fn(Role, &Pass) -> bool| {
            self.drawings().any(|(role, _, own)| holds(role, own))
        };
        pass.flag_if("GLASS", any(&|role, _| role == Role::Glass))
            .flag_if("UPSIDE_DOWN", any(&|_, own| own.targets.upside_down))
            .flag_if("REVERSED_DEPTH", any(&|_, own| own.state.depth.is_some_and(is_reversed)))
    }

    /// The owners, the depth, and the two images of `quality/panes.frag`, under these names.
    pub fn inputs(
        &self,
        frame: &Recorder,
        names: [&'static str; 4],
    ) -> Result<Vec<(&'static str, Input)>> {
        let panes = self.panes(frame)?;
        let images = [&self.owner, &self.depth].into_iter().chain(panes.iter().flatten());
        Ok(names.into_iter().zip(images.map(Input::from)).collect())
    }

    fn panes(&self, frame: &Recorder) -> Result<Option<[Texture; 2]>> {
        let mut glass = self.drawings().filter(|(role, ..)| *role == Role::Glass).peekable();
        if glass.peek().is_none() {
            return Ok(None);
        }
        let images = cleared(frame, [Format::Rgba16F, Format::R32Ui])?;
        for (_, drawing, own) in glass {
            let mut pass = again(own, drawing, "quality/panes.frag");
            pass.targets.colors = images.clone().map(Some).into();
            pass.state = State { depth: own.state.depth, blend: Some(Blend::ADD), ..pass.state };
            frame.gpu.run(&pass)?;
        }
        Ok(Some(images))
    }

    /// For a single-sample frame: whether each pixel holds anything but the backdrop.
    pub fn covered(&self, frame: &Recorder) -> Result<Samples<bool>> {
        let covered = frame.per_pixel(Format::R32Ui)?;
        let pass = frame.screen_pass("covered", "quality/covered.frag", Targets::color(&covered));
        let pass =
            pass.inputs(&self.inputs(frame, ["uOwner", "uDepth", "uPanes", "uNearestPane"])?);
        frame.gpu.run(&self.describe(pass))?;
        Ok(frame.gpu.read_uint(&covered, Rect::whole(frame.plan.size))?.map(|held| held != 0))
    }

    /// For a single-sample frame, with `grid` pixels across one of theirs: adds to the outlines of
    /// `quality/cuts.frag`.
    pub fn mark_cuts(&self, frame: &Recorder, outlines: &Texture, grid: u32) -> Result<()> {
        let resets = |clear: &Clear| matches!(clear, Clear::Depth(_) | Clear::DepthStencil(..));
        let unused = frame.per_pixel(Format::R8)?;
        // What was drawn before depth was last cleared cannot be held against it.
        for step in self.steps.iter().rev().take_while(|step| !step.pass.clears.iter().any(resets))
        {
            let writes = step
                .pass
                .state
                .depth
                .is_some_and(|test| test.write && test.compare != Compare::Always);
            let Some((_, drawing)) = step.drawing().filter(|_| writes) else { continue };
            let mut pass = again(&step.pass, drawing, "quality/cuts.frag").define("GRID", grid);
            (pass.targets.colors, pass.targets.depth_stencil) = (vec![Some(unused.clone())], None);
            let pass = pass.input("uOwner", &self.owner).input("uDepth", &self.depth);
            frame.gpu.run(&self.describe(pass.input("uOutlines", outlines)))?;
        }
        Ok(())
    }
}

fn cleared<const N: usize>(frame: &Recorder, formats: [Format; N]) -> Result<[Texture; N]> {
    let images =
        formats.iter().map(|&format| frame.per_sample(format)).collect::<Result<Vec<_>>>()?;
    let targets = Targets::new(&Vec::from_iter(images.iter().map(Some)), None);
    frame.gpu.run(&Pass::fixed("clear", targets, Work::Nothing).clear(Clear::Colors([0.0; 4])))?;
    Ok(images.try_into().expect("there are N"))
}
