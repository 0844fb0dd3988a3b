//! Reads the clips. A broken one is left out with a warning: the model is still worth seeing.

use super::accessor::Accessor;
use super::document::Document;
use super::{LoadLog, Outcome, excerpt, json};
use crate::scene::animation::{Channel, Clip, Interpolation, Property};
use crate::scene::load::limits;

pub fn clips(document: &Document, report: &mut LoadLog) -> Vec<Clip> {
    let (mut clips, mut numbers) = (vec![], 0);
    for (index, animation) in document.root.animations.iter().enumerate() {
        let name = excerpt(animation.name.as_deref().unwrap_or_default());
        let read = |json| channel(document, animation, json, &mut numbers).transpose();
        // A broken clip stays in the list, empty, so that the others keep their numbers.
        let channels = animation.channels.iter().filter_map(read).collect::<Outcome<_>>();
        let channels = channels.unwrap_or_else(|cause| {
            report.warn(format!("Animation {index} {name:?} is left out: {cause}."));
            vec![]
        });
        clips.push(Clip { name, channels });
    }
    clips
}

/// `None` for a channel whose target only an extension defines. `numbers` counts the floats read so far.
fn channel(
    document: &Document,
    animation: &json::Animation,
    channel: &json::Channel,
    numbers: &mut usize,
) -> Outcome<Option<Channel>> {
    let Some(node) = channel.target.node else { return Ok(None) };
    node.of(&document.root.nodes, "node")?;
    let (property, kind, width) = match channel.target.path.as_str() {
        "translation" => (Property::Translation, "VEC3", 3),
        "rotation" => (Property::Rotation, "VEC4", 4),
        "scale" => (Property::Scale, "VEC3", 3),
        "weights" => (Property::Weights, "SCALAR", 1),
        _ => return Ok(None),
    };
    let sampler = channel.sampler.of(&animation.samplers, "sampler")?;
    let mut read = |index, kind, width: usize| {
        let accessor = Accessor::open_counted(document, index, &[kind])?;
        limits::KEYFRAMES.check(*numbers + accessor.count * width)?;
        *numbers += accessor.count * width;
        let values = accessor.to_vec::<4>().into_iter().flat_map(|v| v.into_iter().take(width));
        let values = Vec::from_iter(values.map(|value| value as f32));
        ensure!(values.iter().all(|value| value.is_finite()), "a keyframe is not finite");
        Ok(values)
    };
    let (times, values) = (read(sampler.input, "SCALAR", 1)?, read(sampler.output, kind, width)?);
    ensure!(!times.is_empty() && times.is_sorted(), "its times are missing or out of order");
    let interpolation = sampler.interpolation;
    let needed =
        times.len() * width * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    ensure!(
        values.len() == needed || property == Property::Weights && values.len() % needed == 0,
        "a sampler has {} values for {} times",
        values.len() / width,
        times.len()
    );
    Ok(Some(Channel { node: node.0, property, interpolation, times, values }))
}
