//! What would have had a sample, had it been a little nearer.

use crate::gpu::{
    Clear, Compare, DepthTest, Format, Pass, Rect, Samples, Source, Targets, TextureDesc, Work,
};
use crate::render::{Frame, Result, Role};

/// For the first sample of each pixel, the last primitive other than its owner that passes the
/// frame's final depth under a polygon offset of this size. `owners` are those of the same samples.
pub fn rivals(
    frame: &Frame,
    owners: &[Option<u32>],
    [factor, units]: [f32; 2],
) -> Result<Vec<Option<u32>>> {
    let (gpu, size, whole) = (&frame.gpu, frame.plan.size, Rect::whole(frame.plan.size));
    let values = owners.iter().map(|owner| owner.map_or(0, |id| id + 1)).collect();
    let owners = gpu.upload_integers(&Samples { size, samples: 1, values })?;
    let marks = gpu.target(TextureDesc::target(Format::R32Ui, size, frame.plan.samples))?;
    gpu.run(
        &Pass::fixed("clear", Targets::color(&marks), Work::Nothing).clear(Clear::Colors([0.0; 4])),
    )?;
    let (compare, towards) = match frame.depth_order().is_reversed() {
        true => (Compare::GreaterEqual, 1.0),
        false => (Compare::LessEqual, -1.0),
    };
    let mut upside_down = false;
    for step in &frame.steps {
        let is_seen = |role| matches!(role, Role::Solid | Role::Blended | Role::Glass);
        let is_tested =
            step.pass.state.depth.is_some() && step.pass.targets.depth_stencil.is_some();
        let Some((_, drawing)) = step.drawing().filter(|(role, _)| is_seen(*role) && is_tested)
        else {
            continue;
        };
        let mut pass = step.pass.clone();
        if let Work::Batches { batches, .. } = &mut pass.work {
            batches.iter_mut().for_each(|batch| batch.depth = None);
        }
        pass.state = step.pass.state.untested();
        (pass.state.depth, pass.state.scissor) =
            (Some(DepthTest::read_only(compare)), step.pass.state.scissor);
        let [own_factor, own_units] = pass.state.rasterizer.polygon_offset.unwrap_or_default();
        pass.state.rasterizer.polygon_offset =
            Some([own_factor + towards * factor, own_units + towards * units]);
        pass.shader = drawing.shader_with(Source::File("inspect/rival.frag"));
        (pass.targets.colors, pass.clears) = (vec![Some(marks.clone())], vec![]);
        upside_down = pass.targets.upside_down;
        gpu.run(&pass.input("uOwners", &owners).input("uUpsideDown", upside_down))?;
    }
    let found = gpu.read_uint(&marks, whole)?;
    let firsts: Vec<_> = found
        .values
        .iter()
        .step_by(found.samples as usize)
        .map(|mark| mark.checked_sub(1))
        .collect();
    Ok(if upside_down {
        firsts.rchunks_exact(size[0] as usize).flatten().copied().collect()
    } else {
        firsts
    })
}
