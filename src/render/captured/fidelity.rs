//! Holding a replay against the program's own pixels.

use super::chain::{Chain, Flaw, Outcome};
use super::changes::Changes;
use super::loaded::Loaded;
use super::surface::{Resolve, Surface, is_upside_down};
use crate::capture::frame::{Contents, Slice};
use crate::gpu::{Holds, Rect};
use crate::render::error::Result;
use crate::render::frame::{Detail, Recorder, Stage};

/// For each pixel, whether a replay is off by over 1/255 from the stored blob.
fn differences(
    frame: &mut Recorder,
    loaded: &Loaded,
    drawn: &Surface,
    slice: &Slice,
    blob: u32,
) -> Result<Vec<bool>> {
    let (size, holds) = (drawn.desc().size, drawn.desc().format.holds());
    if holds == Holds::Stencil {
        return Ok(vec![]);
    }
    let mut read = |surface: &Surface| -> Result<Vec<[u32; 4]>> {
        let resolved = surface.resolved(frame, size, Resolve::PLAIN, Stage::Analysis)?;
        Ok(frame.gpu.read((&resolved).into(), Rect::whole(size))?.values)
    };
    let (ours, theirs) = (read(drawn)?, read(&Surface::upright(loaded.slice(slice, blob)?))?);
    // Nobody sees a window's alpha.
    let channels = if loaded.frame().image_of(slice).is_window { 3 } else { 4 };
    let is_off = |channel: usize, a: u32, b: u32| {
        let [a, b] = [a, b].map(f32::from_bits).map(|value| match holds {
            Holds::Srgb if channel < 3 => egui::ecolor::gamma_from_linear(value),
            _ => value,
        });
        match holds {
            Holds::Int | Holds::Uint => true,
            _ if !a.is_finite() || !b.is_finite() => !(a.is_nan() && b.is_nan()),
            // The limit is 1/255, plus half a step for rounding. For values above 1, it is relative.
            _ => (a - b).abs() > 1.5 / 255.0 * b.abs().max(1.0),
        }
    };
    let differs = |(a, b): (&[u32; 4], &[u32; 4])| {
        a != b && (0..channels).any(|c| a[c] != b[c] && is_off(c, a[c], b[c]))
    };
    Ok(ours.iter().zip(&theirs).map(differs).collect())
}

/// The pixels that are wrong in any colour or, in a pass with none, in depth. Nothing, if the file
/// has no pixels to compare with.
pub fn count(
    frame: &mut Recorder,
    loaded: &Loaded,
    changes: &Changes,
    outcome: &Outcome,
    presented: Option<&Surface>,
) -> Result<Option<u64>> {
    let pass = &loaded.frame().passes[changes.pass];
    let mut pairs: Vec<(&Surface, Slice, u32)> = vec![];
    if changes.presented {
        if let Some((drawn, slice @ Slice { contents: Contents::Stored(blob), .. })) =
            presented.zip(loaded.frame().presented)
        {
            pairs.push((drawn, slice, blob));
        }
    } else {
        let colors = outcome.colors.iter().zip(&pass.colors);
        let depth = pass
            .colors
            .iter()
            .all(Option::is_none)
            .then_some((&outcome.depth_stencil, &pass.depth_stencil));
        let stored = colors
            .chain(depth)
            .filter_map(|(drawn, own)| Some((drawn.as_ref()?, (*own)?.before, (*own)?.after?)));
        pairs.extend(stored);
    }
    let mut wrong: Option<Vec<bool>> = None;
    for (drawn, slice, blob) in pairs {
        let (found, all) =
            (differences(frame, loaded, drawn, &slice, blob)?, wrong.get_or_insert_default());
        all.resize(all.len().max(found.len()), false);
        all.iter_mut().zip(found).for_each(|(any, here)| *any |= here);
    }
    Ok(wrong.map(|wrong| wrong.into_iter().filter(|&is_wrong| is_wrong).count() as u64))
}

/// How an unchanged replay compares with the program's own pixels.
pub struct Fidelity {
    /// Nothing, if the file has none to compare with.
    pub wrong_pixels: Option<u64>,
    pub flaws: Vec<Flaw>,
}

pub fn of_unchanged(
    frame: &Recorder,
    loaded: &std::rc::Rc<Loaded>,
    pass: usize,
    presented: bool,
) -> Result<Fidelity> {
    let (mut aside, changes) =
        (frame.another(Detail::Bare), Changes::none(loaded, pass, presented)?);
    let mut chain = Chain::new(&mut aside, loaded, &changes);
    let (outcome, presented) = chain.run()?;
    let flaws = chain.flaws;
    Ok(Fidelity {
        wrong_pixels: count(&mut aside, loaded, &changes, &outcome, presented.as_ref())?,
        flaws,
    })
}

/// A sentence on wrong pixels, with their cause if that is known.
pub fn explain(
    frame: &Recorder,
    loaded: &Loaded,
    pass: usize,
    wrong: u64,
    has_flaws: bool,
) -> String {
    let (own, caps) = (loaded.frame(), &frame.plan.caps);
    let image = own.passes[pass].attachments().next().map(|first| own.image_of(&first.before));
    let has_other_samples = image.is_some_and(|image| {
        let turned =
            |&[x, y]: &[f32; 2]| [x, if is_upside_down(image, caps) { 1.0 - y } else { y }];
        let ours = caps
            .positions
            .get(&image.samples)
            .map(|all| all.iter().map(turned).collect::<Vec<_>>());
        image.samples > 1
            && !image.sample_positions.is_empty()
            && ours.as_ref() != Some(&image.sample_positions)
    });
    let cause = match () {
        _ if has_flaws => "some draws are not carried whole".into(),
        _ if own.driver != caps.driver.renderer && has_other_samples => {
            format!("it was captured on {}, whose samples lie elsewhere", own.driver)
        }
        _ if own.driver != caps.driver.renderer => format!("it was captured on {}", own.driver),
        _ => "the cause is not known".into(),
    };
    format!(
        "Unchanged, the replay is over 1/255 off the program's own picture in {wrong} pixels: {cause}."
    )
}
