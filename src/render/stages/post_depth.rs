//! Post-depth coverage on a driver that lacks it, with the masks that the extension would give.
//!
//! Under early tests, which samples of a fragment pass does not depend on its shader. So the draws are
//! rehearsed on a copy of the depth and stencil: once to count the fragments, once to give each a node
//! in its pixel's list, and once per sample to set that node's bits. The real shader then looks its
//! mask up, in `common/record.glsl`.

use crate::gpu::{Buffer, Clear, Extension, Format, Input, Pass, Source, Targets, Work};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{FragmentStage, GeometryPass, Keep, Recorder, Stage};
use crate::render::plan::Feature;
use crate::settings::Tests;

const NODE_BYTES: u64 = 12;

/// Gives emulated post-depth masks to `passes`, which must run next, in this order, on one depth buffer. Does
/// nothing if the driver has the extension, or if no pass asks for post-depth coverage.
pub fn emulate(frame: &mut Recorder, passes: &mut [GeometryPass]) -> Result<()> {
    let is_native = frame.plan.caps.working(&Extension::POST_DEPTH).is_some();
    if is_native || passes.iter().all(|pass| pass.tests != Tests::PostDepth) {
        return Ok(());
    }
    let rehearsal = rehearsal(frame, passes)?;
    let lists = list_masks(frame, &rehearsal, Stage::Geometry)?;
    for pass in passes {
        pass.defines.push(("LISTED_MASKS", String::new()));
        pass.inputs.extend(lists.clone());
    }
    Ok(())
}

/// Runs a rehearsal, whose passes each say whether they fill the lists. Gives the inputs of a shader
/// that has `LISTED_MASKS`.
pub fn list_masks(
    frame: &mut Recorder,
    rehearsal: &[(Pass, bool)],
    stage: Stage,
) -> Result<[(&'static str, Input); 3]> {
    let [width, height] = frame.plan.size;
    let inputs = |lists: &Buffer| -> [(_, Input); 3] {
        [
            ("lab_MaskLists", lists.into()),
            ("lab_list_width", width.into()),
            ("uFirstNode", (width * height).into()),
        ]
    };
    let rehearse = |frame: &mut Recorder, lists: &Buffer, each_sample: bool| -> Result<()> {
        if !each_sample {
            let clear = Pass::fixed("clear the lists of masks", Targets::default(), Work::Nothing);
            frame.run(stage, clear.clear(Clear::Buffer(lists.clone())))?;
        }
        let with_lists = |pass: &Pass| pass.clone().inputs(&inputs(lists));
        let passes = rehearsal
            .iter()
            .map(|(pass, lists)| with_lists(pass).flag_if("EACH_SAMPLE", each_sample && *lists));
        passes.into_iter().try_for_each(|pass| frame.run(stage, pass))
    };
    let counter = frame.gpu.storage(16)?;
    rehearse(frame, &counter, false)?;
    let lists = allocate(frame, counter.read::<u32>(0..1)[0])?;
    rehearse(frame, &lists, false)?;
    rehearse(frame, &lists, true)?;
    frame.emulate(Feature::PostDepth);
    Ok(inputs(&lists))
}

/// A copy of the depth and stencil, and then all that the passes would do to it. Beside each is
/// whether it fills the lists.
fn rehearsal(frame: &Recorder, passes: &[GeometryPass]) -> Result<Vec<(Pass, bool)>> {
    let depth = frame.per_sample(Format::Depth24Stencil8)?;
    let targets = frame.placed(Targets::new(&[], Some(&depth)));
    let real = passes.first().and_then(|pass| pass.targets.depth_stencil.clone());
    let copy = |real| (Pass::fixed("copy the depth", targets.clone(), Work::Resolve(real)), false);
    let mut all = Vec::from_iter(real.map(copy));
    for pass in passes {
        let covers = pass.alpha.uses_coverage();
        let listing = GeometryPass {
            label: "emulate post-depth masks".into(),
            fragment: FragmentStage::Foreign(Source::File("scene/list_masks.frag")),
            prepass_alpha: covers.then(|| frame.per_sample(Format::R8)).transpose()?,
            targets: targets.clone(),
            keep: Keep::default(),
            export: None,
            blend: None,
            defines: vec![],
            clears: vec![],
            inputs: frame.pass_of(pass).inputs,
            ..pass.clone()
        };
        all.extend(listing.before().map(|before| (frame.pass_of(&before), false)));
        all.push((frame.pass_of(&listing), true));
    }
    Ok(all)
}

fn allocate(frame: &Recorder, nodes: u32) -> Result<Buffer> {
    let plan = &frame.plan;
    let pixels = plan.size.map(u64::from).iter().product::<u64>();
    // Rounded up, so that the next frame is likely to find its buffer in the pool.
    let bytes = (4 * (1 + pixels) + NODE_BYTES * u64::from(nodes)).next_multiple_of(pixels * 4);
    let budget = u64::from(plan.budget_mib) << 20;
    let left = budget.saturating_sub(plan.footprint.bytes(plan.size, plan.samples));
    let most = left.min(plan.caps.limits.storage_block_bytes);
    if bytes > most {
        let limit = if most == left { "`memory_budget_mib` leaves" } else { "this driver allows" };
        return Err(RenderError::Refused(format!(
            "emulating post-depth coverage for {nodes} fragments takes {} MiB, and {limit} {}. \
             Lower the size, or switch `post_depth` off",
            bytes.div_ceil(1 << 20),
            most >> 20
        )));
    }
    Ok(frame.gpu.pooled_storage(bytes as usize)?)
}
