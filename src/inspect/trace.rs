//! Finding a pixel's history on the GPU.
//!
//! One replay of each step finds the triangles. They are then drawn one at a time, in order, each
//! first with some stages switched off: a sample that is lost only when a stage is on was lost to
//! that stage.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::history::{Fragment, History, Loss, MOST_FRAGMENTS, Reason, Sample};
use super::inputs::Inputs;
use super::opinion;
use super::outline::outline;
use super::replay::{Noted, Outcomes, Scratch, Trial, Trials};
use crate::gpu::{Clear, Compare, Extension, Multisample, Pass, Source, State};
use crate::render::{
    Drawing, Exact, Feature, Frame, Replay, Result, Role, Step, entries_at, nodes_at, outputs_at,
};

/// A fragment that has been drawn again, and the trials that will tell how it fared.
struct Redrawn<'a> {
    triangle: u32,
    raster_mask: u32,
    pieces: u32,
    role: Role,
    drawing: &'a dyn Drawing,
    /// Whether a later clear took all that it wrote.
    is_erased: bool,
    pass: Pass,
    /// The pass that turns its alpha into coverage, if that is not its own.
    covering: Option<Pass>,
    admitted: Option<Trial>,
    past_stencil: Option<Trial>,
    post_depth: Trial,
    written: Trial,
}

const TRIALS_EACH: usize = 7;

/// `at` counts from the frame's top left.
pub fn pixel(frame: &Frame, at: [u32; 2]) -> Result<History> {
    let rect = frame.rect_of(at)?;
    let scratch = Scratch::new(frame, rect)?;
    let extension = frame.plan.caps.working(&Extension::POST_DEPTH);
    let mut trials = Trials::new(&scratch, TRIALS_EACH * MOST_FRAGMENTS)?;
    let (drawn, fragments_left_out) = draw_one_by_one(&scratch, &mut trials, extension)?;
    let outcomes = trials.outcomes();
    let last_writers = |roles: &[Role]| -> Vec<_> {
        let holds = |own: &Redrawn, sample: u32| {
            roles.contains(&own.role)
                && !own.is_erased
                && outcomes.written(own.written) >> sample & 1 != 0
        };
        (0..frame.plan.samples)
            .map(|sample| Some(drawn.iter().rfind(|own| holds(own, sample))?.triangle))
            .collect()
    };
    let [owners, solid_owners] = match fragments_left_out {
        0 => [last_writers(&[Role::Solid, Role::Blended]), last_writers(&[Role::Solid])],
        _ => {
            let owners: Vec<_> = scratch
                .final_marks()?
                .values
                .iter()
                .map(|[owner, _]| owner.checked_sub(1))
                .collect();
            [owners.clone(), owners]
        }
    };
    let mut fragments = vec![];
    for (place, own) in drawn.iter().enumerate() {
        let (written, later) = (outcomes.written(own.written), &drawn[place + 1..]);
        let replaced = later.iter().filter(|later| later.role == Role::Solid);
        let held = (0..).zip(&solid_owners).filter(|(_, owner)| **owner == Some(own.triangle));
        let owned = match own.role {
            _ if own.is_erased => 0,
            Role::Solid => held.map(|(sample, _)| 1 << sample).sum(),
            Role::Blended | Role::Glass => {
                replaced.fold(written, |left, later| left & !outcomes.written(later.written))
            }
            Role::Prepass | Role::Unseen => 0,
        };
        fragments.push(own.describe(
            &scratch,
            &mut trials,
            &outcomes,
            owned,
            extension.is_some(),
        )?);
    }

    let (dump, colors) = (frame.dump_of(rect)?, frame.sample_colors(rect)?);
    let sample = |(index, owner): (usize, &Option<u32>)| Sample {
        position: frame.plan.positions[index],
        owner: *owner,
        depth: dump.depth.as_ref().map_or(1.0, |depth| depth.values[index]),
        stencil: dump.stencil.as_ref().map(|stencil| stencil.values[index]),
        color: colors.as_ref().map(|colors| colors.values[index]),
    };
    let mut emulated = frame.emulated.clone();
    if extension.is_none() && !emulated.contains(&Feature::PostDepth) {
        emulated.push(Feature::PostDepth);
    }
    let (nodes, nodes_left_out) = nodes_at(frame, at)?;
    let entries = entries_at(frame, at)?;
    frame.gpu.check()?;
    Ok(History {
        pixel: at,
        renderer: frame.plan.caps.driver.renderer.clone(),
        samples: owners.iter().enumerate().map(sample).collect(),
        opinion: opinion::of(frame, at, &fragments),
        fragments,
        fragments_left_out,
        nodes,
        nodes_left_out,
        outputs: outputs_at(frame, at)?,
        entries,
        emulated,
    })
}

/// Gives the listed fragments in order, and how many more there are.
fn draw_one_by_one<'a>(
    scratch: &Scratch<'a>,
    trials: &mut Trials,
    extension: Option<Extension>,
) -> Result<(Vec<Redrawn<'a>>, usize)> {
    let (frame, mut drawn) = (scratch.frame, Vec::<Redrawn>::new());
    let (pieces, mut left_out) = scratch.find()?;
    let mut found = BTreeMap::<u32, BTreeMap<u32, Vec<u32>>>::new();
    for piece in pieces {
        found.entry(piece.step).or_default().entry(piece.triangle).or_default().push(piece.mask);
    }
    for (index, step) in (0..).zip(&frame.steps) {
        let (role, drawing) = match (step.drawing(), &step.replay) {
            (None, Replay::No) => continue,
            (None, _) => {
                let wipes = step.pass.clears.iter().any(|clear| matches!(clear, Clear::Colors(_)));
                if wipes && !scratch.reach_of(&step.pass).is_empty() {
                    drawn.iter_mut().for_each(|own| own.is_erased = true);
                }
                scratch.set_up(&step.pass)?;
                continue;
            }
            (Some((Role::Prepass, drawing)), _) => {
                scratch.set_up_near(drawing, &step.pass)?;
                continue;
            }
            (Some(listed), _) => listed,
        };
        let Some(own) = found.get(&index) else { continue };
        let mut triangles: Vec<_> = own.keys().copied().collect();
        drawing.sort(frame, &mut triangles);
        triangles.truncate(MOST_FRAGMENTS - drawn.len());
        left_out += own.len() - triangles.len();
        for triangle in triangles {
            let pass = drawing.alone(frame, &step.pass, triangle)?;
            let probe = |tests: &State| Pass {
                shader: drawing.shader_with(Source::File("inspect/probe.frag")),
                state: tests.clone().read_only(),
                ..pass.clone()
            };
            let multisample =
                Multisample { shading: None, alpha_to_coverage: false, ..pass.state.multisample };
            let all = State { multisample, ..pass.state.clone() };
            let (of_stencil, none) = (
                State { depth: None, ..all.clone() },
                State { depth: None, stencil: None, ..all.clone() },
            );
            let thinned = multisample.mask.is_some() || multisample.coverage.is_some();
            let can_fail = all
                .stencil
                .iter()
                .chain(&all.back_stencil)
                .any(|test| test.compare != Compare::Always);
            let tested = extension.iter().fold(probe(&all), |pass, name| pass.flag(name.define()));
            drawn.push(Redrawn {
                triangle,
                raster_mask: own[&triangle].iter().fold(0, |all, mask| all | mask)
                    & frame.full_mask(),
                pieces: own[&triangle].len() as u32,
                role,
                drawing,
                is_erased: false,
                admitted: thinned.then(|| trials.run(probe(&none))).transpose()?,
                past_stencil: can_fail.then(|| trials.run(probe(&of_stencil))).transpose()?,
                post_depth: trials.run(tested)?,
                written: trials.run_noting(pass.clone(), true)?,
                covering: covering_of(frame, step)
                    .map(|before| Pass { work: pass.work.clone(), ..before.clone() }),
                pass,
            });
        }
    }
    Ok((drawn, left_out))
}

/// The pre-pass that turns a step's alpha into coverage, if it does not do that itself.
fn covering_of<'a>(frame: &'a Frame, step: &Step) -> Option<&'a Pass> {
    let (Replay::Solid(own) | Replay::Glass(own)) = &step.replay else { return None };
    let is_it = |step: &&Step| matches!(&step.replay, Replay::Prepass(before) if Rc::ptr_eq(&before.draws, &own.draws));
    own.prepass_alpha.as_ref().and(frame.steps.iter().find(is_it)).map(|step| &step.pass)
}

impl Redrawn<'_> {
    fn describe(
        &self,
        scratch: &Scratch,
        trials: &mut Trials,
        outcomes: &Outcomes,
        owned_mask: u32,
        native: bool,
    ) -> Result<Fragment> {
        let frame = scratch.frame;
        let passed = outcomes.written(self.post_depth);
        // With `GL_MULTISAMPLE` off, a fragment has every sample, whatever its mask says.
        let is_whole = self.pass.state.multisample.off;
        let raster_mask = if is_whole { frame.full_mask() } else { self.raster_mask };
        let written_mask = outcomes.written(self.written);
        let written_by =
            |trial: Option<Trial>| trial.map_or(u32::MAX, |trial| outcomes.written(trial));

        let scissored = if scratch.reach_of(&self.pass).is_empty() { 0 } else { u32::MAX };
        let mut stages =
            vec![(Reason::Scissor, scissored), (Reason::SampleMask, written_by(self.admitted))];
        // After a pre-pass, what a shader cuts out would otherwise seem to have failed GL_EQUAL.
        let after_prepass =
            self.pass.state.depth.is_some_and(|test| test.compare == Compare::Equal);
        if written_mask != passed || (after_prepass && written_mask != raster_mask) {
            stages.extend(self.shader_stages(trials)?);
        }
        stages.push((Reason::Stencil, written_by(self.past_stencil)));
        let unseen = if self.role == Role::Unseen { Reason::ColorMask } else { Reason::Overdraw };

        let mut lost: Vec<Loss> = vec![];
        let mut left = raster_mask;
        let before_write = stages.into_iter().map(|(reason, kept)| (reason, kept | written_mask));
        for (reason, kept) in
            before_write.chain([(Reason::Depth, written_mask), (unseen, owned_mask)])
        {
            match (left & !kept, lost.iter_mut().find(|loss| loss.reason == reason)) {
                (0, _) => {}
                (mask, Some(loss)) => loss.mask |= mask,
                (mask, None) => lost.push(Loss { reason, mask }),
            }
            left &= kept;
        }

        let origin = frame.subject.origin(self.triangle);
        let as_color =
            |words: &&[u32]| words.iter().map(|&word| Exact(f32::from_bits(word).into())).collect();
        let given = outcomes.given(self.written).into_iter().map(|mask| mask & frame.full_mask());
        Ok(Fragment {
            triangle: self.triangle,
            object: origin.object_name,
            material: origin.material_name,
            draw: origin.draw,
            blended: matches!(self.role, Role::Blended | Role::Glass),
            raster_mask,
            post_depth_mask: match native && !is_whole {
                true => outcomes.mask_in(self.post_depth) & frame.full_mask(),
                false => passed,
            },
            given_masks: given.collect(),
            written_mask,
            owned_mask,
            lost,
            pieces: self.pieces,
            inputs: Inputs::of(
                self.drawing.inputs(self.triangle),
                &outcomes.noted(self.written, Noted::Inputs),
            ),
            color: outcomes.noted(self.written, Noted::Color).first().map(as_color),
            outline: outline(frame, self.triangle, scratch.rect),
            state: self.pass.state.clone(),
        })
    }

    /// What gets past `discard`, `gl_SampleMask` and alpha-to-coverage, with no test on.
    fn shader_stages(&self, trials: &mut Trials) -> Result<[(Reason, u32); 3]> {
        let untested = |pass: &Pass, covers: bool| {
            let own = pass.state.multisample;
            let multisample =
                Multisample { alpha_to_coverage: covers && own.alpha_to_coverage, ..own };
            pass.clone().state(State { multisample, ..pass.state.untested() })
        };
        let cutting = self.covering.as_ref().unwrap_or(&self.pass);
        let stages = [
            (
                Reason::Discard,
                trials.run(untested(cutting, false).flag("REPLAY_WITHOUT_SAMPLE_MASK"))?,
            ),
            (Reason::SampleMask, trials.run(untested(cutting, false))?),
            (Reason::AlphaToCoverage, trials.run(untested(cutting, true))?),
        ];
        let outcomes = trials.outcomes();
        Ok(stages.map(|(reason, trial)| (reason, outcomes.written(trial))))
    }
}
