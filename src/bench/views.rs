//! Transparency, the visibility buffer and the inspector.

use super::timer::{Contender, race};
use super::{Effort, Group, Row};
use crate::render::{Detail, Renderer, Result, Stage, differing_pixels};
use crate::settings::{
    Choice, DeferredShow, Oit, Resolve, Settings, TransparencyShow, View, VisibilityShow,
};

/// A view's plain picture.
pub(super) fn lit(view: View, settings: &Settings) -> Settings {
    let mut settings = Settings { view, resolve: Resolve::default(), ..settings.clone() };
    settings.deferred.show = DeferredShow::Lit;
    settings.visibility.show = VisibilityShow::Lit;
    settings.transparency.show = TransparencyShow::Lit;
    settings.transparency.mark_overflow = false;
    settings
}

pub fn visibility(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let frame = renderer.render(&lit(View::Visibility, settings), Detail::Bare)?;
    let contenders =
        [("store", Stage::Geometry), ("shade", Stage::Lighting)].map(|(name, stage)| {
            Ok(Contender::of_stages(
                renderer.gpu(),
                Row::new(Group::Visibility, name, settings.samples),
                &frame,
                &[stage],
            ))
        });
    race(renderer.gpu(), effort, contenders)
}

/// Everything after the opaque pass, up to the resolved colour.
pub fn transparency(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let render = |method| {
        let mut settings = lit(View::Transparency, settings);
        settings.transparency.method = method;
        renderer.render(&settings, Detail::Bare)
    };
    let reference = render(Oit::PerSampleList)?.pixels()?;
    let contenders = Oit::ALL.iter().map(|&method| {
        let frame = render(method)?;
        let row = Row {
            wrong_pixels: Some(differing_pixels(&frame.pixels()?, &reference, 1) as u64),
            nodes: frame.stats()?.figure("nodes").filter(|&nodes| nodes > 0),
            ..Row::new(Group::Transparency, method.name(), settings.samples)
        };
        Ok(Contender::of_stages(
            renderer.gpu(),
            row,
            &frame,
            &[Stage::Transparency, Stage::Resolve],
        ))
    });
    race(renderer.gpu(), effort, contenders)
}

/// Pins the pixel with the most fragments, of a row across the middle of the frame.
pub(super) fn pin<'a>(
    group: Group,
    renderer: &Renderer,
    settings: &Settings,
) -> Result<Contender<'a>> {
    let frame = renderer.render(settings, Detail::Samples)?;
    let [width, height] = frame.plan.size;
    let depth_of = |k| {
        let at = [k * width / 32, height / 2];
        Ok((crate::inspect::pixel(&frame, at)?.fragments.len(), at))
    };
    let (fragments, at) =
        (0..32).map(depth_of).collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or_default();
    let row =
        Row { case: format!("{fragments} fragments"), ..Row::new(group, "pin", settings.samples) };
    let work = Box::new(move || crate::inspect::pixel(&frame, at).map(drop));
    Ok(Contender { row, work, bytes: 0 })
}

pub fn inspector(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let row = Row::new(Group::Inspector, "frame", settings.samples);
    let frame = Contender::of_rendering(renderer, row, settings.clone());
    race(renderer.gpu(), effort, [Ok(frame), pin(Group::Inspector, renderer, settings)])
}
