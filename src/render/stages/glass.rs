//! Glass, blended over the samples' colours.

use std::rc::Rc;

use glam::{UVec2, Vec2};

use super::solids;
use crate::gpu::{Blend, Compare, DepthTest, Rect, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::{
    GeometryPass, RasterRules, Recorder, Replay, SHADES, Stage, Surfaces, Tally,
};
use crate::render::scene::Draws;
use crate::settings::{Raster, Tests};

pub const LAYERS: Tally =
    Tally { uniform: "uLayers", key: "glass_fragments", label: "Transparent fragments" };

/// A pass over glass that is tested early against the opaque depth, and writes none.
pub fn pass(
    label: &str,
    fragment: &'static str,
    draws: &Rc<Draws>,
    targets: Targets,
) -> GeometryPass {
    GeometryPass {
        tests: Tests::Early,
        depth: Some(DepthTest::read_only(Compare::Less)),
        tallies: vec![SHADES, LAYERS],
        ..GeometryPass::onto(label, fragment, draws, targets)
    }
}

/// The pixels that any glass may touch.
pub fn reach(frame: &Recorder) -> Rect {
    let (scene, size) = (&frame.scene, UVec2::from(frame.plan.size).as_vec2());
    let panes = scene.items().filter(|item| scene.is_glass(item));
    let boxes = panes.filter_map(|item| {
        scene
            .on_screen(&scene.scene.instances[item.instance as usize], frame.camera.world_to_clip())
    });
    let [low, high] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    let pixel = |at: Vec2, margin: f32| {
        ((at + 1.0) / 2.0 * size + margin).clamp(Vec2::ZERO, size).as_uvec2()
    };
    let (low, high) = (pixel(low, -2.0), pixel(high, 3.0));
    Rect {
        x: low.x,
        y: low.y,
        width: high.x.saturating_sub(low.x),
        height: high.y.saturating_sub(low.y),
    }
}

/// Blends the glass as most engines do: object by object, from the back.
pub fn blend_sorted(
    frame: &mut Recorder,
    raster: &Raster,
    color: &Texture,
    surfaces: &Surfaces,
) -> Result<()> {
    let scene = frame.scene.clone();
    let mut items =
        scene.nearest_first(scene.items().filter(|item| scene.is_glass(item)), &frame.camera);
    if items.is_empty() {
        return Ok(());
    }
    items.reverse();
    blend(
        frame,
        &scene.draws(frame.gpu, items)?,
        solids::rules(raster, frame.plan.samples),
        color,
        surfaces,
    )
}

pub fn blend(
    frame: &mut Recorder,
    draws: &Rc<Draws>,
    raster: RasterRules,
    color: &Texture,
    surfaces: &Surfaces,
) -> Result<()> {
    let targets = Targets::new(&[Some(color)], Some(&surfaces.depth_stencil));
    let pass = pass("blend glass", "forward/forward.frag", draws, targets).flag_if("BLENDED", true);
    frame.run_geometry(
        Stage::Transparency,
        GeometryPass { raster, blend: Some(Blend::OVER), ..pass },
        Replay::Glass,
    )
}
