//! The explained pass once more, for its masks and owners in place of its colours. These are the
//! steps that the inspector replays.

use std::rc::Rc;

use super::chain::{Event, Outcome, blitting, clearing};
use super::draw::{Canvas, Prepared, Recorded};
use super::surface::{Form, Resolve, Surface};
use crate::capture::frame;
use crate::capture::state::Equation;
use crate::gpu::{
    Blend, Blit, Clear, Compare, DepthTest, Extension, Format, Pass, Source, State, TargetState,
    Targets, TextureDesc, Work,
};
use crate::render::error::Result;
use crate::render::frame::{
    Detail, INVOCATIONS, NotFinite, Recorder, Replay, Role, SHADES, Stage, Surfaces,
};
use crate::render::stages::post_depth;
use crate::settings::Tests;

/// What a draw does to the samples that it writes, by its state.
fn role_of(state: &State, has_color: bool, has_solids: bool) -> Role {
    let first = state.target(0);
    let is_blended = first.blend.is_some_and(|blend| blend.keeps_earlier());
    match (is_blended && has_color, state.depth.is_some_and(|test| test.write)) {
        _ if has_color && first.mask[..3] == [false; 3] => Role::Unseen,
        (false, _) => Role::Solid,
        (true, false) if has_solids => Role::Glass,
        (true, _) => Role::Blended,
    }
}

struct Recording<'a> {
    canvas: Canvas,
    targets: Targets,
    /// When the depth and stencil tests should run. `Late` leaves each draw as its shader declares.
    tests: Tests,
    outcome: &'a Outcome,
    steps: Vec<(Pass, Replay)>,
}

impl Recording<'_> {
    fn add_draw(
        &mut self,
        frame: &mut Recorder,
        draw: &Rc<Prepared>,
        has_solids: bool,
    ) -> Result<()> {
        let (stage, state) = (&draw.program.stage, &draw.state);
        let role = role_of(state, self.outcome.colors.iter().any(Option::is_some), has_solids);
        let own = match (stage.unit.post_depth, stage.unit.early_tests) {
            (true, _) => Tests::PostDepth,
            (_, true) => Tests::Early,
            _ => Tests::Late,
        };
        // Early tests ignore a depth or stencil value that the shader writes, so the picture would change.
        let must_be_late =
            ["gl_FragDepth", "gl_FragStencilRefARB"].iter().any(|word| stage.unit.mentions(word));
        let is_moved = own != Tests::PostDepth && self.tests != Tests::Late && self.tests != own;
        if is_moved && must_be_late {
            frame.note("Draws whose shaders write depth or stencil keep their late tests, and so their raster masks.");
        }
        let tests = if is_moved && !must_be_late { self.tests } else { own };

        let mut pass = draw.pass(&draw.program.recording, &self.canvas, self.targets.clone());
        let is_kept = matches!(role, Role::Solid | Role::Blended);
        let mut masks = vec![TargetState { blend: None, mask: [is_kept; 4] }; 3];
        // A NaN stays under whatever is blended over it.
        let greatest = Blend { equations: [Equation::Max; 2], ..Blend::ADD };
        masks[0] = TargetState {
            blend: (role != Role::Solid).then_some(greatest),
            mask: [role != Role::Unseen; 4],
        };
        pass.state = State { blend: None, targets: masks, logic_op: None, ..pass.state };
        let drawing = Rc::new(Recorded { draw: draw.clone(), canvas: self.canvas });
        let may_drop = stage.may_drop() || state.multisample.alpha_to_coverage;
        let writes_depth =
            state.depth.is_some_and(|test| test.write) && self.targets.depth_stencil.is_some();
        let writes_stencil = state.stencil.is_some_and(|test| test.write_mask != 0);
        if own == Tests::Late
            && tests != Tests::Late
            && may_drop
            && (writes_depth || writes_stencil)
        {
            if writes_depth {
                // Early tests write depth before a discard can stop them, so late ones lay it down.
                let mut before = pass.clone();
                before.state.targets.iter_mut().for_each(|target| target.mask = [false; 4]);
                self.steps.push((before, Replay::Other(Role::Prepass, drawing.clone())));
                (pass.state.depth, pass.state.stencil) =
                    (Some(DepthTest::read_only(Compare::Equal)), None);
            } else {
                return self.add_pass(frame, pass, Tests::Late, Replay::Other(role, drawing));
            }
        }
        self.add_pass(frame, pass, tests, Replay::Other(role, drawing))
    }

    fn add_pass(
        &mut self,
        frame: &mut Recorder,
        pass: Pass,
        tests: Tests,
        replay: Replay,
    ) -> Result<()> {
        let pass = match (tests, frame.plan.caps.working(&Extension::POST_DEPTH)) {
            (Tests::Late, _) => pass,
            (Tests::PostDepth, Some(extension)) => pass.flag(extension.define()),
            _ => pass.flag("EARLY_TESTS").flag_if("LISTED_MASKS", tests == Tests::PostDepth),
        };
        let pass =
            frame.counting(pass.flag("STORE_MASK").flag("STORE_OWNER"), &[SHADES, INVOCATIONS])?;
        self.steps.push((pass, replay));
        Ok(())
    }

    /// A cleared colour leaves no owner.
    fn add_clear(&mut self, clear: &frame::Clear) {
        let others = frame::Clear { colors: vec![], ..clear.clone() };
        let mut pass = clearing(&others, &self.canvas, self.targets.clone());
        let has_color = self.outcome.colors.iter().any(Option::is_some);
        let wipes = clear
            .colors
            .iter()
            .flatten()
            .next()
            .map_or(!has_color, |own| own.mask[..3] == [true; 3]);
        pass.clears.extend(wipes.then_some(Clear::Colors([0.0; 4])));
        self.steps.push((pass, Replay::SetUp));
    }

    /// Where the driver lacks post-depth coverage, gives the draws the masks that it would have.
    fn emulate_masks(&mut self, frame: &mut Recorder) -> Result<()> {
        let is_listed = |pass: &Pass| pass.shader.defines.contains_key("LISTED_MASKS");
        if !self.steps.iter().any(|(pass, _)| is_listed(pass)) {
            return Ok(());
        }
        // The rehearsal may use the real targets, since the first step clears them again.
        let rehearse = |(own, replay): &(Pass, Replay)| {
            let mut pass = own.clone();
            pass.shader.defines.remove("COUNT");
            if let (Replay::Other(_, drawing), true) = (replay, is_listed(own)) {
                pass.shader = drawing.shader_with(Source::File("scene/list_masks.frag"));
                pass.state.multisample.alpha_to_coverage = false;
            }
            (pass, is_listed(own))
        };
        let rehearsal: Vec<_> = self.steps.iter().map(rehearse).collect();
        let lists = post_depth::list_masks(frame, &rehearsal, Stage::Analysis)?;
        self.steps.iter_mut().for_each(|(pass, _)| pass.inputs.extend(lists.iter().cloned()));
        Ok(())
    }
}

impl Outcome {
    /// Draws the pass again at the frame's size, for its masks and owners. `tests` can move each
    /// draw's depth and stencil tests before its shader, where that leaves the picture the same.
    pub fn record(&self, frame: &mut Recorder, tests: Tests) -> Result<Surfaces> {
        let (size, samples) = (frame.plan.size, frame.plan.samples);
        let canvas = Canvas { size, ..self.canvas };
        let draws = || {
            self.events
                .iter()
                .filter_map(|event| if let Event::Draw(draw) = event { Some(draw) } else { None })
        };
        let new = |format| {
            Surface::new(frame, TextureDesc::target(format, size, samples), canvas.upside_down)
        };
        let covers = draws().any(|draw| draw.state.multisample.alpha_to_coverage);
        let alpha =
            (covers || frame.detail == Detail::Samples).then(|| new(Format::R32F)).transpose()?;
        let (mask, owner) = (new(Format::for_mask(samples))?, new(Format::Rg32Ui)?);
        let depth = self.depth_stencil.as_ref().map(|own| new(own.desc().format)).transpose()?;
        let colors =
            [alpha.as_ref().map(|own| &own.texture), Some(&mask.texture), Some(&owner.texture)];
        let targets = Targets::new(&colors, depth.as_ref().map(|depth| &depth.texture));
        let targets = Targets { upside_down: canvas.upside_down, ..targets };
        let mut recording =
            Recording { canvas, targets: targets.clone(), tests, outcome: self, steps: vec![] };

        let start = Pass::fixed("clear", targets.clone(), Work::Nothing);
        recording.steps.push((
            start.clear(Clear::Colors([0.0; 4])).clear(Clear::DepthStencil(1.0, 0)),
            Replay::SetUp,
        ));
        let form = Form { size, samples, upside_down: canvas.upside_down, resolve: Resolve::PLAIN };
        if let Some(first) = &self.first_depth_stencil {
            let copy =
                Work::Blit(Blit::whole(&first.converted(frame, form, Stage::Analysis)?.texture));
            recording.steps.push((Pass::fixed("copy", targets.clone(), copy), Replay::SetUp));
        }
        let has_solids =
            draws().any(|draw| draw.state.depth.is_some_and(|test| test.write)) && depth.is_some();
        for event in &self.events {
            match event {
                Event::Draw(draw) => recording.add_draw(frame, draw, has_solids)?,
                Event::Clear(clear) => recording.add_clear(clear),
                Event::Blit(blit, source) => recording
                    .steps
                    .push((blitting(blit, source, &canvas, targets.clone()), Replay::SetUp)),
            }
        }
        recording.emulate_masks(frame)?;
        for (pass, replay) in recording.steps {
            frame.run_step(Stage::Analysis, pass, replay)?;
        }

        let uses_stencil = draws().any(|draw| draw.state.stencil.is_some())
            && depth.as_ref().is_some_and(|depth| depth.desc().format.has_stencil());
        let form = Form { upside_down: false, ..form };
        let mut upright = |surface: &Surface| {
            surface.converted(frame, form, Stage::Analysis).map(|own| own.texture)
        };
        let (mask, owner) = (Some(upright(&mask)?), Some(upright(&owner)?));
        let (marks, depth) = (
            alpha.as_ref().map(&mut upright).transpose()?,
            depth.as_ref().map(upright).transpose()?,
        );
        if let Some((marks, draw)) = marks.zip(draws().next()) {
            let flow = draw.loaded.flow();
            let first_primitives =
                (0..flow.draw_count()).map(|draw| flow.first_primitive(draw)).collect();
            frame.findings.put(NotFinite { marks, first_primitives });
        }
        let depth_stencil = depth.map_or_else(|| super::far_plane(frame), Ok)?;
        Ok(Surfaces { color: None, mask, owner, depth_stencil, uses_stencil })
    }
}
