//! Samplers that hold each material's own texture, and the uniforms that hold its size.

use std::collections::BTreeMap;

use super::sizes::Sizes;
use super::supply::Supply;
use crate::glsl::as_written;
use crate::gpu::Input;
use crate::render::error::Result;
use crate::render::scene::GpuScene;

/// Gives these samplers each material's base colour texture. Where a material has none, they keep
/// their input.
pub fn follow(scene: &GpuScene, supply: &mut Supply) -> Result<()> {
    for (name, input) in &mut supply.inputs {
        if let Some((_, kind)) = supply.of_material.iter().find(|(sampler, _)| sampler == name) {
            *input = scene.textures.base_colors(kind.is_array, input)?;
        }
    }
    Ok(())
}

/// Makes the size uniforms follow each material's texture; call it after [`follow`]. `values` must
/// add the read-only uniforms and blocks to a supply, for the given sizes.
pub fn follow_sizes(
    supply: &mut Supply,
    mut values: impl FnMut(Sizes, &mut Supply) -> Result<()>,
) -> Result<()> {
    let Some(sets) = supply.inputs.iter().find_map(|(_, input)| match input {
        Input::ByBatch(sets) => Some(sets.clone()),
        _ => None,
    }) else {
        return Ok(());
    };
    let size_of = |held: &Input| match held {
        Input::Sampled(texture, _) => Some(texture.desc().size),
        _ => None,
    };
    let mut by_size = BTreeMap::new();
    for size in sets.iter().filter_map(size_of) {
        if by_size.contains_key(&size) {
            continue;
        }
        let (mut sizes, first_new) = (supply.sizes.clone(), supply.inputs.len());
        let follows =
            |name: &str| supply.of_material.iter().any(|(own, _)| as_written(own) == name);
        sizes.0.iter_mut().filter(|own| follows(&own.sampler)).for_each(|own| own.size = size);
        values(sizes, supply)?;
        by_size.insert(size, BTreeMap::from_iter(supply.inputs.drain(first_new..)));
    }
    for (name, input) in &mut supply.inputs {
        if by_size.values().any(|values| values.contains_key(name)) {
            let of_set = |held| size_of(held).map_or(&*input, |size| &by_size[&size][name]).clone();
            *input = Input::ByBatch(sets.iter().map(of_set).collect());
        }
    }
    Ok(())
}
